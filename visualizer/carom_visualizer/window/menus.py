"""The menu bar."""

from functools import partial

from imgui_bundle import imgui

from carom_visualizer.controller.commands import built_in_lessons
from carom_visualizer.controller.game_mode import GameMode
from carom_visualizer.controller.keys import Command, Menu
from carom_visualizer.controller.modes import Modes
from carom_visualizer.controller.panel_set import PanelSet
from carom_visualizer.controller.prompts import Action
from carom_visualizer.key_labels import key_label
from carom_visualizer.window import widgets
from carom_visualizer.window.style import Icon, ink


class MenuBar:
    def __init__(
        self, menus: dict[str, Menu], panels: PanelSet, modes: Modes, play: GameMode
    ) -> None:
        self._menus, self._modes = menus, modes
        self._shortcuts: dict[str, tuple[str, Action]] = {
            f"{Icon.COMPARE}  Compare##go to Compare": (
                "Other solvers on this shot (C)",
                partial(panels.reveal, "Compare"),
            ),
            f"{Icon.HUNT}  Hunt##go to Hunt": (
                "Find the faults that you have not thought of (H)",
                partial(panels.reveal, "Hunt"),
            ),
            f"{Icon.CAMERA}  Export##go to Export": (
                f"A picture for a post ({key_label('Ctrl+E')}, or F12 at once)",
                partial(panels.reveal, "Export"),
            ),
            f"{Icon.LEARN}  Learn##go to Learn": (
                "Nine short lessons, from vectors on",
                modes.learn,
            ),
            f"{Icon.GAME}  Play##go to Play": ("Arkanoid, on the same core", play.enter),
        }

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
        """The ways into the other uses, where a newcomer will see them."""
        width = sum(
            imgui.calc_text_size(label.partition("##")[0]).x + 22 for label in self._shortcuts
        )
        if imgui.get_content_region_avail().x < width:
            return
        imgui.set_cursor_pos_x(imgui.get_window_width() - width - 6)
        imgui.push_style_color(imgui.Col_.button, ink("panel", 0.0))
        imgui.push_style_var(imgui.StyleVar_.frame_padding, (8, 7))
        pressed = [
            act for label, (tip, act) in self._shortcuts.items() if widgets.button(label, tip)
        ]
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
    for count, command in enumerate(menu):
        if command is None:
            imgui.separator()
        elif command.offered and not command.offered():
            continue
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
