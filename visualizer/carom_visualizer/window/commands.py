"""Every command, once. The menus, the keys and the F1 page are all made from this table."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from imgui_bundle import imgui

from carom_visualizer.window import widgets
from carom_visualizer.window.dialogs import Action, Dialog, entered, nothing
from carom_visualizer.workbench import navigation, objects

if TYPE_CHECKING:
    from carom_visualizer.window.app import App

_KEY_NAMES = {
    "Left": "left_arrow",
    "Right": "right_arrow",
    "Up": "up_arrow",
    "Down": "down_arrow",
    ",": "comma",
    ".": "period",
    "+": "equal",
    "-": "minus",
    "Esc": "escape",
    "PageUp": "page_up",
    "PageDown": "page_down",
}
_POINTER = {
    "Drag": "The ball, its rim, the tip of v, a block or its edge",
    "Shift+drag": "Snap: whole pixels, 15°, exact touching",
    "Wheel": "Zoom at the pointer",
    "Right drag": "Pan (or middle drag, or drag empty space)",
    "Right click": "Add, duplicate or delete",
}


class Command(NamedTuple):
    title: str
    keys: tuple[str, ...]
    action: Action
    repeats: bool = False
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], bool] | None = None


def commands_of(app: App) -> dict[str, list[Command]]:
    bench, files = app.bench, app.documents

    def panel(title: str, name: str, *keys: str) -> Command:
        return Command(
            title, keys, partial(app.panels.toggle, name), checked=lambda: name in app.panels.open
        )

    def look(title: str, field: str) -> Command:
        def now() -> bool:
            return bool(getattr(bench.look, field))

        return Command(title, (), lambda: bench.restyle(**{field: not now()}), checked=now)

    def layer(title: str, name: str, key: str) -> Command:
        return Command(
            title,
            (key,),
            lambda: bench.restyle(layers=bench.look.layers ^ {name}),
            checked=lambda: name in bench.look.layers,
        )

    return {
        "File": [
            Command("New scene", ("Ctrl+N",), files.new),
            Command("Open…", ("Ctrl+O",), files.pick_and_open),
            Command("Save", ("Ctrl+S",), files.save),
            Command("Save as…", ("Ctrl+Shift+S",), files.save_as),
            Command("Use a solver file…", (), files.pick_solver_file),
            panel("Export a picture…", "Export", "Ctrl+E"),
            Command("Save a PNG of the figure", ("F12",), app.exports.quick_save),
            Command("Save a PNG of the window", ("Shift+F12",), app.exports.save_window),
            Command("Quit", ("Ctrl+Q",), app.ask_to_quit),
        ],
        "Edit": [
            Command(
                "Undo", ("Ctrl+Z",), bench.undo, True, enabled=lambda: bool(bench.history.done)
            ),
            Command(
                "Redo",
                ("Ctrl+Y", "Ctrl+Shift+Z"),
                bench.redo,
                True,
                enabled=lambda: bool(bench.history.undone),
            ),
            Command("Copy the scene as text", ("Ctrl+C",), files.copy),
            Command("Paste a scene", ("Ctrl+V",), files.paste),
            Command("Add a block", ("B",), partial(objects.add_block, bench)),
            Command("Add a round block", (), partial(objects.add_block, bench, "bumper")),
            Command("Add a paddle", (), partial(objects.add_block, bench, "paddle")),
            Command("Add a ball", ("Shift+B",), partial(objects.add_ball, bench)),
            Command("Add a note", ("T",), partial(objects.add_note, bench)),
            Command("Duplicate", ("Ctrl+D",), partial(objects.duplicate, bench)),
            Command("Delete", ("Delete",), partial(objects.delete, bench)),
        ],
        "View": [
            Command("Fit the scene", ("F",), partial(navigation.fit, bench)),
            Command("Zoom to the contact", ("Z",), partial(navigation.zoom_to_contact, bench)),
            Command("Zoom in", ("+", "Shift++"), partial(navigation.zoom, bench, 1.25), True),
            Command("Zoom out", ("-",), partial(navigation.zoom, bench, 0.8), True),
            layer("Pixel grid", "grid", "G"),
            layer("Grown outline", "grown", "M"),
            look("Legend", "legend"),
            look("Table of dot products", "table"),
            Command(
                "Hide the panels",
                ("Tab",),
                app.panels.toggle_hidden,
                checked=lambda: app.panels.hidden,
            ),
            Command(
                "Present, full screen",
                ("F5", "F11"),
                app.toggle_presenting,
                checked=lambda: app.presenting,
            ),
        ],
        "Go": [
            Command("Play or pause", ("Space",), partial(navigation.toggle_play, bench)),
            Command("Next frame", ("Right", "."), partial(navigation.step, bench, 1), True),
            Command("Previous frame", ("Left", ","), partial(navigation.step, bench, -1), True),
            Command(
                "Ten frames on",
                ("Shift+Right", "Shift+."),
                partial(navigation.step, bench, 10),
                True,
            ),
            Command(
                "Ten frames back",
                ("Shift+Left", "Shift+,"),
                partial(navigation.step, bench, -10),
                True,
            ),
            Command("Next stage, or line of code", ("Down",), partial(app.step_within, 1), True),
            Command("Previous stage, or line", ("Up",), partial(app.step_within, -1), True),
            Command("Next hit", ("N",), partial(navigation.jump_to_event, bench, 1), True),
            Command(
                "Previous hit", ("Shift+N",), partial(navigation.jump_to_event, bench, -1), True
            ),
            Command("Restart", ("R", "Home"), lambda: navigation.step(bench, -bench.frame)),
            Command(
                "Last frame", ("End",), lambda: navigation.step(bench, bench.length - bench.frame)
            ),
        ],
        "Tools": [
            panel("Compare solvers", "Compare", "C"),
            panel("Hunt for faults", "Hunt", "H"),
            panel("Step through the code", "Code", "L"),
            panel("Plot", "Plot"),
            Command("Play on from this frame", ("P",), app.play.play_on),
            Command("New game of Arkanoid", (), app.play.new_game),
        ],
        "Lessons": [
            Command("Next step", ("PageDown",), partial(app.turn_page, 1)),
            Command("Previous step", ("PageUp",), partial(app.turn_page, -1)),
        ],
        "Help": [Command("Keys", ("F1",), lambda: app.ask(KeysPage(app.commands)))],
    }


def _chord(spelled: str) -> tuple[imgui.Key, bool, bool]:
    name = spelled.removeprefix("Ctrl+").removeprefix("Shift+")
    return (
        getattr(imgui.Key, _KEY_NAMES.get(name, name.lower())),
        "Ctrl+" in spelled,
        "Shift+" in spelled,
    )


class Shortcuts:
    def __init__(self, menus: dict[str, list[Command]]) -> None:
        self._bound = [
            (*_chord(keys), command)
            for menu in menus.values()
            for command in menu
            for keys in command.keys
        ]

    def pressed(self) -> Command | None:
        io = imgui.get_io()
        ctrl, shift = io.key_ctrl, io.key_shift
        for key, with_ctrl, with_shift, command in self._bound:
            if (
                with_ctrl == ctrl
                and with_shift == shift
                and imgui.is_key_pressed(key, command.repeats)
            ):
                return command
        return None


class KeysPage(Dialog):
    title = "Keys"
    width = 1060.0

    def __init__(self, menus: dict[str, list[Command]]) -> None:
        def listed(name: str) -> dict[str, str]:
            return {
                "  ".join(
                    k for k in c.keys if k not in ("Shift++", "Shift+.", "Shift+,", "Ctrl+Shift+Z")
                ): c.title.rstrip("…")
                for c in menus[name]
                if c.keys
            }

        self.columns = [
            {"Pointer": _POINTER, "Go": listed("Go")},
            {
                "View": listed("View"),
                "Tools": listed("Tools"),
                "Lessons": listed("Lessons"),
                "In the game": {"Space": "Serve", "Esc  D": "Freeze into the debugger"},
            },
            {"File": listed("File"), "Edit": listed("Edit")},
        ]

    def body(self) -> Action | None:
        if imgui.begin_table("keys", len(self.columns)):
            for column in self.columns:
                imgui.table_next_column()
                for name, keys in column.items():
                    widgets.heading(name)
                    for chord, meaning in keys.items():
                        widgets.text(chord, "ball", wrapped=False)
                        imgui.same_line(96)
                        widgets.text(meaning)
            imgui.end_table()
        return (
            nothing
            if widgets.button("Close", width=110)
            or entered()
            or imgui.is_key_pressed(imgui.Key.f1, False)
            else None
        )
