"""The menu bar."""

from functools import partial
from typing import NamedTuple

from imgui_bundle import imgui

from carom_visualizer.controller.commands import built_in_lessons
from carom_visualizer.controller.debugging.debugger import Debugger
from carom_visualizer.controller.debugging.recorder import AUTOMATICALLY, BY_HAND
from carom_visualizer.controller.files import Files
from carom_visualizer.controller.game_mode import GameMode
from carom_visualizer.controller.keys import Command, Menu
from carom_visualizer.controller.modes import Modes
from carom_visualizer.controller.panel_set import PanelSet
from carom_visualizer.controller.prompts import Action
from carom_visualizer.figure.text import one_line
from carom_visualizer.key_labels import key_label
from carom_visualizer.window import widgets
from carom_visualizer.window.style import Icon, ink

_LONGEST_NAME = 18


class _Shortcut(NamedTuple):
    label: str
    tip: str
    action: Action
    is_enabled: bool = True
    is_primary: bool = False


class MenuBar:
    def __init__(
        self,
        menus: dict[str, Menu],
        panels: PanelSet,
        modes: Modes,
        play: GameMode,
        files: Files,
        debugger: Debugger,
    ) -> None:
        self._menus, self._panels, self._modes, self._play = menus, panels, modes, play
        self._files, self._debugger = files, debugger

    def _shortcuts(self) -> list[_Shortcut]:
        """List the ways into the other uses, the least needed first."""
        reveal, debugger = self._panels.reveal, self._debugger
        tip = f"A picture for a post ({key_label('Ctrl+E')}, or F12 at once)"
        export = _Shortcut(f"{Icon.CAMERA}  Export##go to Export", tip, partial(reveal, "Export"))
        hunt, tip = f"{Icon.HUNT}  Hunt##go to Hunt", "Find faults that you have not thought of"
        if self._panels.layout == "game":
            auto, by_hand = (partial(debugger.play_again, way) for way in (False, True))
            return [
                _Shortcut(hunt, f"{tip}, in many plays of this game", debugger.hunt),
                _Shortcut(
                    f"{Icon.GAME}  {BY_HAND}##play by hand",
                    "Record a new run. This one is kept",
                    by_hand,
                    debugger.is_free,
                ),
                _Shortcut(
                    f"{Icon.PLAY}  {AUTOMATICALLY}##play automatically",
                    "Record a new run, with no window. This one is kept",
                    auto,
                    debugger.is_free,
                ),
                export,
            ]
        return [
            _Shortcut(
                f"{Icon.COMPARE}  Compare##go to Compare",
                "Other solvers on this shot (C)",
                partial(reveal, "Compare"),
            ),
            _Shortcut(hunt, f"{tip} (H)", partial(reveal, "Hunt")),
            _Shortcut(
                f"{Icon.GAME}  Play##go to Play", "Arkanoid, on the same core", self._play.enter
            ),
            export,
            _Shortcut(
                f"{Icon.BUG}  Debug my game…##go to Debug",
                "Find the line at fault in your own game, and fix it",
                debugger.introduce,
                is_primary=True,
            ),
        ]

    def draw(self) -> None:
        imgui.push_style_var(imgui.StyleVar_.frame_padding, (8, 7))
        imgui.set_next_window_bg_alpha(0)
        shown = imgui.begin_main_menu_bar()
        imgui.pop_style_var()
        if not shown:
            return
        imgui.push_style_var(imgui.StyleVar_.item_spacing, (14, 7))
        for name, menu in self._menus.items():
            if _begin_menu(name):
                draw_items(built_in_lessons(self._modes) + menu if name == "Lessons" else menu)
                imgui.end_menu()
        imgui.pop_style_var()
        self._draw_shortcuts()
        imgui.end_main_menu_bar()

    def _draw_shortcuts(self) -> None:
        """They stand where a newcomer will see them. A narrow window leaves the first out."""
        imgui.push_style_color(imgui.Col_.button, ink("panel", 0.0))
        imgui.push_style_var(imgui.StyleVar_.frame_padding, (8, 7))
        pressed, shortcuts = list[Action](), self._shortcuts()
        if name := self._files.history.previous:
            short = one_line(name).replace("#", "")
            short = short if len(short) <= _LONGEST_NAME else f"{short[: _LONGEST_NAME - 1]}…"
            tip = f"Back to {name}, as you left it ({key_label('Ctrl+B')})"
            if widgets.button(f"{Icon.LEAVE}  {short}##go back", tip):
                pressed.append(self._files.go_back)
        widths = [imgui.calc_text_size(one.label.partition("##")[0]).x + 22 for one in shortcuts]
        while shortcuts and sum(widths) > imgui.get_content_region_avail().x + 6:
            del shortcuts[0], widths[0]
        if shortcuts:
            imgui.set_cursor_pos_x(imgui.get_window_width() - sum(widths))
        for label, tip, action, is_enabled, is_primary in shortcuts:
            if widgets.button(label, tip, 0, is_enabled, is_primary):
                pressed.append(action)
        imgui.pop_style_var()
        imgui.pop_style_color()
        for action in pressed:
            action()


def _begin_menu(name: str, enabled: bool = True) -> bool:
    opened = imgui.begin_menu(name, enabled)
    if not opened:
        widgets.mark(f"menu {name}")
    return opened


def draw_items(menu: Menu) -> None:
    menu = [command for command in menu if command is None or command.is_offered]
    for count, command in enumerate(menu):
        if command is None:
            if count + 1 < len(menu) and menu[count + 1]:
                imgui.separator()
        elif command.submenu:
            if _begin_menu(command.title, not command.enabled or command.enabled()):
                draw_items(command.submenu())
                imgui.end_menu()
        elif command.tip:
            _file_item(count, command)
        else:
            _item(command)


def _item(command: Command) -> None:
    checked = bool(command.checked and command.checked())
    enabled, keys = not command.enabled or command.enabled(), "".join(command.key_labels[:1])
    if imgui.menu_item(command.title, keys or command.aside, checked, enabled)[0]:
        command.action()
    widgets.mark(command.title)


def _file_item(count: int, command: Command) -> None:
    """Its title is a user's text, which cannot be an ImGui label."""
    if not count:
        imgui.dummy((300, 0))
    if widgets.row(f"recent {count}", command.title):
        command.action()
    widgets.tooltip(command.tip)
