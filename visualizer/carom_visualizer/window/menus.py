"""The menu bar."""

from __future__ import annotations

from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from carom_visualizer.figure.theme import THEMES
from carom_visualizer.lessons.reading import built_in_lessons, load_lesson
from carom_visualizer.window import widgets
from carom_visualizer.window.commands import Command
from carom_visualizer.window.dialogs import Action, FilePicker
from carom_visualizer.window.style import Icon, ink

if TYPE_CHECKING:
    from carom_visualizer.window.app import App

_RULED_ABOVE = {
    "Save",
    "Use a solver file…",
    "Export a picture…",
    "Quit",
    "Copy the scene as text",
    "Add a block",
    "Duplicate",
    "Pixel grid",
    "Hide the panels",
    "Next stage, or line of code",
    "Next hit",
    "Play on from this frame",
    "Next step",
}


def draw_menu_bar(app: App) -> None:
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (8, 7))
    imgui.set_next_window_bg_alpha(0)
    shown = imgui.begin_main_menu_bar()
    imgui.pop_style_var()
    if not shown:
        return
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (14, 7))
    for name, commands in app.commands.items():
        if _menu(name):
            if name == "Lessons":
                _lessons(app)
            for command in commands:
                _item(command)
                if command.title == "Open…":
                    _recent(app)
            if name == "View":
                _looks(app)
            imgui.end_menu()
    imgui.pop_style_var()
    _doors(app)
    imgui.end_main_menu_bar()


def _menu(name: str, enabled: bool = True) -> bool:
    opened = imgui.begin_menu(name, enabled)
    if not opened:
        widgets.mark(f"menu {name}")
    return opened


def _item(command: Command) -> None:
    if command.title in _RULED_ABOVE:
        imgui.separator()
    checked, enabled = (
        bool(command.checked and command.checked()),
        not command.enabled or command.enabled(),
    )
    if imgui.menu_item(command.title, command.keys[0] if command.keys else "", checked, enabled)[0]:
        command.action()
    widgets.mark(command.title)


def _recent(app: App) -> None:
    if _menu("Open recent", bool(app.settings.recent)):
        imgui.dummy((300, 0))
        for count, path in enumerate(app.settings.recent):
            if widgets.row(f"recent {count}", Path(path).name):
                app.documents.open(Path(path))
            widgets.tooltip(path)
        imgui.end_menu()


def _looks(app: App) -> None:
    imgui.separator()
    if _menu("Theme"):
        for name in THEMES:
            _item(
                Command(
                    name.title(),
                    (),
                    partial(app.use_theme, name),
                    checked=partial(name.__eq__, app.settings.theme),
                )
            )
        imgui.end_menu()
    if _menu("Panels"):
        for name in app.panels.names:
            _item(
                Command(
                    name,
                    (),
                    partial(app.panels.toggle, name),
                    checked=partial(app.panels.open.__contains__, name),
                )
            )
        _item(Command("Reset the layout", (), app.panels.reset))
        imgui.end_menu()


@cache
def _titles() -> dict[str, str]:
    return {name: load_lesson(path).title for name, path in built_in_lessons().items()}


def _lessons(app: App) -> None:
    for number, (name, title) in enumerate(_titles().items(), start=1):
        _item(Command(f"{number}. {title}", (), partial(app.learn, name)))
    picker = partial(
        FilePicker, "Open a lesson", [".toml", ".json"], lambda path: app.learn(str(path))
    )
    _item(Command("Open a lesson file…", (), lambda: app.ask(picker(app.documents.folder))))


def _doors(app: App) -> None:
    """The ways into the other uses, where a newcomer will see them."""
    doors: dict[str, tuple[str, Action]] = {
        f"{Icon.COMPARE}  Compare##door Compare": (
            "Other solvers on this shot (C)",
            partial(app.panels.reveal, "Compare"),
        ),
        f"{Icon.HUNT}  Hunt##door Hunt": (
            "Find the faults that you have not thought of (H)",
            partial(app.panels.reveal, "Hunt"),
        ),
        f"{Icon.CAMERA}  Export##door Export": (
            "A picture for a post (Ctrl+E, or F12 at once)",
            partial(app.panels.reveal, "Export"),
        ),
        f"{Icon.LEARN}  Learn##door Learn": (
            "Nine short lessons, from vectors on",
            partial(app.learn, "1"),
        ),
        f"{Icon.GAME}  Play##door Play": ("Arkanoid, on the same core", app.play.enter),
    }
    width = sum(imgui.calc_text_size(label, True).x + 22 for label in doors)
    if imgui.get_content_region_avail().x < width:
        return
    imgui.set_cursor_pos_x(imgui.get_window_width() - width - 6)
    imgui.push_style_color(imgui.Col_.button, ink("panel", 0.0))
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (8, 7))
    pressed = [action for label, (tip, action) in doors.items() if widgets.button(label, tip)]
    imgui.pop_style_var()
    imgui.pop_style_color()
    for action in pressed:
        action()
