"""Every command, once. The menus, the keys and the F1 page are all made from these tables."""

from functools import partial
from pathlib import Path

from carom import Vec
from carom_visualizer import system
from carom_visualizer.controller import panel_set
from carom_visualizer.controller.exports import Exports
from carom_visualizer.controller.files import Files
from carom_visualizer.controller.game_mode import GameMode
from carom_visualizer.controller.keys import Command, Menu
from carom_visualizer.controller.lesson_mode import LessonMode, the_course
from carom_visualizer.controller.mark_menu import MarkMenu
from carom_visualizer.controller.modes import Modes
from carom_visualizer.controller.panel_set import PanelSet
from carom_visualizer.controller.prompts import KeyList, nothing
from carom_visualizer.figure.solid_map import map_of
from carom_visualizer.figure.theme import THEMES
from carom_visualizer.lessons.lesson import Lesson
from carom_visualizer.lessons.reading import numbered_title
from carom_visualizer.workbench import editing, navigation, objects
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.code_walk import CodeWalk
from carom_visualizer.workbench.own_game import OwnGame
from carom_visualizer.workbench.settings import Settings

_POINTER = {
    "Drag": "The ball, its rim, the tip of v, a block, its edge, or a label",
    "Shift+drag": "Snap: whole pixels, 15°, exact touching",
    "Wheel": "Zoom at the pointer",
    "Right drag": "Pan (or middle drag, or drag empty space)",
    "Right click": "Hide, rename or recolour a mark; draw; add or delete",
}


def _panel(panels: PanelSet, title: str, name: str, *keys: str) -> Command:
    return Command(title, keys, partial(panels.toggle, name), checked=lambda: name in panels.open)


def file_menu(
    files: Files, exports: Exports, panels: PanelSet, modes: Modes, settings: Settings
) -> Menu:
    def recent() -> Menu:
        paths = map(Path, settings.recent)
        return [Command(path.name, (), partial(files.open, path), tip=str(path)) for path in paths]

    return [
        Command("New scene", ("Ctrl+N",), files.new),
        Command("Open…", ("Ctrl+O",), files.pick_and_open),
        Command("Open recent", (), nothing, enabled=lambda: bool(settings.recent), submenu=recent),
        None,
        Command("Save", ("Ctrl+S",), files.save),
        Command("Save as…", ("Ctrl+Shift+S",), files.save_as),
        None,
        Command("Use a solver file…", (), files.pick_solver_file),
        None,
        _panel(panels, "Export a picture…", "Export", "Ctrl+E"),
        Command("Save a PNG of the figure", ("F12",), exports.quick_save),
        Command("Save a PNG of the window", ("Shift+F12",), exports.save_window),
        None,
        Command("Quit", ("Ctrl+Q",), modes.ask_to_quit),
    ]


def edit_menu(bench: Workbench, files: Files, marks: MarkMenu) -> Menu:
    def can_undo() -> bool:
        return bool(bench.document.undo_stack.done)

    def can_redo() -> bool:
        return bool(bench.document.undo_stack.undone)

    redo, other_redo = ("Ctrl+Shift+Z", "Ctrl+Y")[:: 1 if system.is_macos() else -1]
    # The key that a Mac's keyboard calls Delete is Backspace elsewhere.
    backspace = ("Backspace", "Ctrl+Backspace") if system.is_macos() else ()
    return [
        Command("Undo", ("Ctrl+Z",), partial(editing.undo, bench), True, enabled=can_undo),
        Command(
            "Redo",
            (redo,),
            partial(editing.redo, bench),
            True,
            enabled=can_redo,
            more_keys=(other_redo,),
        ),
        None,
        Command("Copy the scene as text", ("Ctrl+C",), files.copy),
        Command("Paste a scene", ("Ctrl+V",), files.paste),
        None,
        Command("Add a block", ("B",), partial(objects.add_block, bench)),
        Command("Add a round block", (), partial(objects.add_block, bench, "bumper")),
        Command("Add a paddle", (), partial(objects.add_block, bench, "paddle")),
        Command("Add a ball", ("Shift+B",), partial(objects.add_ball, bench)),
        Command("Add a note", ("T",), partial(objects.add_note, bench)),
        Command("Draw", (), nothing, submenu=marks.drawings),
        None,
        Command("Duplicate", ("Ctrl+D",), partial(objects.duplicate, bench)),
        Command("Delete", ("Delete",), partial(objects.delete, bench), more_keys=backspace),
    ]


def canvas_menu(bench: Workbench, at: Vec, marks: MarkMenu) -> Menu:
    return [
        Command("Draw", (), nothing, submenu=marks.drawings),
        Command("Add a note here", (), partial(objects.add_note, bench, at)),
        Command("Add a block here", (), partial(objects.add_block, bench, "block", at)),
        Command("Add a round block here", (), partial(objects.add_block, bench, "bumper", at)),
        Command("Add a paddle here", (), partial(objects.add_block, bench, "paddle", at)),
        Command("Add a ball here", (), partial(objects.add_ball, bench, at)),
    ]


def selection_menu(bench: Workbench) -> Menu:
    kind = bench.selection.kind
    return [
        None,
        Command(f"Duplicate the {kind}", (), partial(objects.duplicate, bench)),
        Command(f"Delete the {kind}", (), partial(objects.delete, bench)),
    ]


def view_menu(bench: Workbench, panels: PanelSet, modes: Modes, own: OwnGame) -> Menu:
    def inset(title: str, field: str) -> Command:
        def is_on() -> bool:
            return bool(getattr(bench.look, field))

        return Command(title, (), lambda: bench.restyle(**{field: not is_on()}), checked=is_on)

    def layer(title: str, name: str, key: str) -> Command:
        def toggle() -> None:
            bench.restyle(layers=bench.look.layers ^ {name})

        return Command(title, (key,), toggle, checked=lambda: name in bench.look.layers)

    def theme(name: str) -> Command:
        use = partial(bench.restyle, theme=THEMES[name])
        return Command(name.title(), (), use, checked=lambda: bench.look.theme.name == name)

    def each_panel() -> Menu:
        toggles = (_panel(panels, name, name) for name in panel_set.NAMES)
        return [*toggles, Command("Reset the layout", (), panels.reset)]

    zoom = partial(navigation.zoom, bench)
    return [
        Command("Fit the scene", ("F",), partial(navigation.fit, bench)),
        Command("Zoom to the contact", ("Z",), partial(navigation.zoom_to_contact, bench)),
        Command("Zoom in", ("+",), partial(zoom, 1.25), True, more_keys=("Shift++",)),
        Command("Zoom out", ("-",), partial(zoom, 0.8), True),
        None,
        Command(
            "Every test, or one story",
            ("W",),
            partial(navigation.toggle_story, bench),
            checked=lambda: "story" not in bench.look.layers,
        ),
        layer("Pixel grid", "grid", "G"),
        layer("Grown outline", "grown", "M"),
        Command(
            "The game's solid map",
            ("S",),
            partial(navigation.toggle_solid_map, bench),
            checked=partial(navigation.shows_solid_map, bench),
            offered=lambda: map_of(bench.run) is not None,
        ),
        Command(
            "The game's own picture",
            ("I",),
            lambda: own.set_picture(not own.shows_picture),
            checked=lambda: own.shows_picture,
            enabled=lambda: own.is_live,
        ),
        inset("Legend", "legend"),
        inset("Table of dot products", "table"),
        None,
        Command("Hide the panels", ("Tab",), panels.toggle_hidden, checked=lambda: panels.hidden),
        Command(
            "Present, full screen",
            ("F5", "F11"),
            modes.toggle_presenting,
            checked=lambda: modes.presenting,
        ),
        None,
        Command("Theme", (), nothing, submenu=lambda: [*map(theme, THEMES)]),
        Command("Panels", (), nothing, submenu=each_panel),
    ]


def go_menu(bench: Workbench, panels: PanelSet, walk: CodeWalk, lessons: LessonMode) -> Menu:
    def step(title: str, frames: int, *keys: str, also: tuple[str, ...] = ()) -> Command:
        return Command(title, keys, partial(navigation.step, bench, frames), True, more_keys=also)

    def step_within(by: int) -> None:
        if "Code" in panels.visible:
            walk.step(by)
        elif (course := lessons.course) and course.walk:
            course.show_line(course.line_after(by))
        else:
            navigation.step_stage(bench, by)

    return [
        Command("Play or pause", ("Space",), partial(navigation.toggle_play, bench)),
        step("Next frame", 1, "Right", "."),
        step("Previous frame", -1, "Left", ","),
        step("Ten frames on", 10, "Shift+Right", also=("Shift+.",)),
        step("Ten frames back", -10, "Shift+Left", also=("Shift+,",)),
        None,
        Command("Next stage, or line of code", ("Down",), partial(step_within, 1), True),
        Command("Previous stage, or line", ("Up",), partial(step_within, -1), True),
        Command(
            "Next line that changes the ball",
            ("Shift+Down",),
            partial(walk.step_to_change, 1),
            True,
        ),
        Command("Previous such line", ("Shift+Up",), partial(walk.step_to_change, -1), True),
        None,
        Command("Next hit", ("N",), partial(navigation.jump_to_event, bench, 1), True),
        Command("Previous hit", ("Shift+N",), partial(navigation.jump_to_event, bench, -1), True),
        Command("Restart", ("R", "Home"), partial(navigation.restart, bench)),
        Command("Last frame", ("End",), partial(navigation.go_to_end, bench)),
    ]


def tools_menu(panels: PanelSet, play: GameMode) -> Menu:
    return [
        _panel(panels, "Compare solvers", "Compare", "C"),
        _panel(panels, "Hunt for faults", "Hunt", "H"),
        _panel(panels, "Step through the code", "Code", "L"),
        _panel(panels, "Plot", "Plot"),
        _panel(panels, "Marks and symbols", "Figure"),
        None,
        Command("Play on from this frame", ("P",), play.play_on),
        Command("New game of Arkanoid", (), play.new_game),
    ]


def lessons_menu(modes: Modes) -> Menu:
    return [
        None,
        Command("Open a lesson file…", (), modes.pick_lesson),
        Command("Save my progress…", (), modes.save_progress),
        None,
        Command("Next step", ("PageDown",), partial(modes.turn_page, 1)),
        Command("Previous step", ("PageUp",), partial(modes.turn_page, -1)),
    ]


def built_in_lessons(modes: Modes) -> Menu:
    """Apart from the menu, since their files need not be read until it is opened."""

    def item(lesson: Lesson) -> Command:
        record, begin = modes.record_of(lesson), partial(modes.learn, lesson.name)
        title, aside = numbered_title(lesson), record.in_words if record.results else ""
        return Command(title, (), begin, checked=lambda: record.is_finished, aside=aside)

    return [item(lesson) for lesson in the_course()]


def game_keys(play: GameMode, exports: Exports, modes: Modes) -> Menu:
    return [
        Command("Serve", ("Space",), play.serve),
        Command("Freeze into the debugger", ("Esc", "D"), play.freeze),
        Command("Save a PNG", (), exports.save_window, more_keys=("F12", "Shift+F12")),
        Command("Full screen", (), modes.toggle_presenting, more_keys=("F5", "F11")),
        Command("Quit", (), modes.ask_to_quit, more_keys=("Ctrl+Q",)),
    ]


def key_list(menus: dict[str, Menu], in_the_game: Menu) -> KeyList:
    def listed(menu: Menu) -> dict[str, str]:
        return {"  ".join(c.key_labels): c.title.rstrip("…") for c in menu if c and c.keys}

    def column(*names: str) -> dict[str, dict[str, str]]:
        return {name: listed(menus[name]) for name in names}

    middle = column("View", "Tools", "Lessons") | {"In the game": listed(in_the_game)}
    return KeyList("Keys", [{"Pointer": _POINTER} | column("Go"), middle, column("File", "Edit")])
