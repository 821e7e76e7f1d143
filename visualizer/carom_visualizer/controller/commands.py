"""Every command, once. The menus, the keys and the F1 page are all made from these tables."""

from functools import partial
from pathlib import Path

from carom import Vec
from carom_visualizer import system
from carom_visualizer.controller import panel_set
from carom_visualizer.controller.debugging.debugger import Debugger
from carom_visualizer.controller.debugging.recorder import AUTOMATICALLY, BY_HAND
from carom_visualizer.controller.exports import Exports
from carom_visualizer.controller.files import Files
from carom_visualizer.controller.game_mode import GameMode
from carom_visualizer.controller.keys import Command, Menu
from carom_visualizer.controller.lesson_mode import LessonMode, the_course
from carom_visualizer.controller.mark_menu import MarkMenu
from carom_visualizer.controller.modes import Modes
from carom_visualizer.controller.panel_set import Layout, PanelSet
from carom_visualizer.controller.prompts import Action, KeyList, nothing
from carom_visualizer.figure.theme import THEMES
from carom_visualizer.lessons.lesson import Lesson
from carom_visualizer.lessons.reading import numbered_title
from carom_visualizer.workbench import editing, navigation, objects, reshaping
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.code_walk import CodeWalk
from carom_visualizer.workbench.game_views import View
from carom_visualizer.workbench.settings import Settings

_POINTER = {
    "Drag": "The ball, its rim, the tip of v, a block, its edge, or a label",
    "Click a block": "Show the handles that turn it and move its points",
    "Shift+drag": "Snap: whole pixels, 15°, exact touching",
    "Wheel": "Zoom at the pointer",
    "Right drag": "Pan (or middle drag, or drag empty space)",
    "Right click": "Hide, rename or recolour a mark; draw; add or delete",
}


def _panel(panels: PanelSet, title: str, name: str, *keys: str) -> Command:
    return Command(title, keys, partial(panels.toggle, name), checked=lambda: name in panels.open)


def _only_in(layout: Layout, panels: PanelSet, *commands: Command) -> Menu:
    return [command._replace(offered=lambda: panels.layout == layout) for command in commands]


def may_edit(bench: Workbench, panels: PanelSet) -> bool:
    """Can the selection be copied or deleted? A game's ball and blocks are its code's."""
    return panels.layout == "scene" or bench.selection.kind in ("note", "drawing")


def file_menu(
    files: Files,
    exports: Exports,
    panels: PanelSet,
    modes: Modes,
    settings: Settings,
    debugger: Debugger,
) -> Menu:
    def recent() -> Menu:
        paths = map(Path, settings.recent)
        return [Command(path.name, (), partial(files.open, path), tip=str(path)) for path in paths]

    return [
        Command("Debug my game…", (), debugger.introduce),
        Command("New scene", ("Ctrl+N",), files.new),
        Command("Open…", ("Ctrl+O",), files.pick_and_open),
        Command("Open recent", (), nothing, enabled=lambda: bool(settings.recent), submenu=recent),
        None,
        Command("Save", ("Ctrl+S",), files.save),
        Command("Save as…", ("Ctrl+Shift+S",), files.save_as),
        *_only_in("scene", panels, Command("Use a solver file…", (), files.pick_solver_file)),
        None,
        _panel(panels, "Export a picture…", "Export", "Ctrl+E"),
        Command("Save a PNG of the figure", ("F12",), exports.quick_save),
        Command("Save a PNG of the window", ("Shift+F12",), exports.save_window),
        None,
        Command("Quit", ("Ctrl+Q",), modes.ask_to_quit),
    ]


def edit_menu(bench: Workbench, files: Files, marks: MarkMenu, panels: PanelSet) -> Menu:
    def can_undo() -> bool:
        return bool(bench.document.undo_stack.done)

    def can_redo() -> bool:
        return bool(bench.document.undo_stack.undone)

    is_free = partial(may_edit, bench, panels)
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
        *_only_in(
            "scene",
            panels,
            Command("Add a block", ("B",), partial(objects.add_block, bench)),
            Command("Add a round block", (), partial(objects.add_block, bench, "bumper")),
            Command("Add a paddle", (), partial(objects.add_block, bench, "paddle")),
            Command("Add a shape", (), nothing, submenu=partial(_shapes, bench, None)),
            Command("Add a ball", ("Shift+B",), partial(objects.add_ball, bench)),
        ),
        Command("Add a note", ("T",), partial(objects.add_note, bench)),
        Command("Draw", (), nothing, submenu=marks.drawings),
        None,
        Command("Duplicate", ("Ctrl+D",), partial(objects.duplicate, bench), offered=is_free),
        Command(
            "Delete",
            ("Delete",),
            partial(objects.delete, bench),
            more_keys=backspace,
            offered=is_free,
        ),
    ]


def canvas_menu(bench: Workbench, at: Vec, marks: MarkMenu, panels: PanelSet) -> Menu:
    return [
        Command("Draw", (), nothing, submenu=marks.drawings),
        Command("Add a note here", (), partial(objects.add_note, bench, at)),
        *_only_in(
            "scene",
            panels,
            Command("Add a block here", (), partial(objects.add_block, bench, "block", at)),
            Command("Add a round block here", (), partial(objects.add_block, bench, "bumper", at)),
            Command("Add a paddle here", (), partial(objects.add_block, bench, "paddle", at)),
            Command("Add a shape here", (), nothing, submenu=partial(_shapes, bench, at)),
            Command("Add a ball here", (), partial(objects.add_ball, bench, at)),
        ),
    ]


def _shapes(bench: Workbench, at: Vec | None) -> Menu:
    return [
        Command(shape.title, (), partial(objects.add_shape, bench, kind, at))
        for kind, shape in objects.SHAPES.items()
    ]


def _points_menu(bench: Workbench, at: Vec, point: int | None) -> Menu:
    block = bench.chosen_block
    if not (block and reshaping.has_points(block)):
        return []
    if point is None:
        edge = reshaping.nearest_edge(block, at)
        title, change = "Add a point here", partial(reshaping.with_edge_split, after=edge, near=at)
    else:
        title, change = "Remove this point", partial(reshaping.without_point, number=point)
    return [Command(title, (), partial(objects.reshape, bench, change))]


def selection_menu(bench: Workbench, at: Vec, point: int | None) -> Menu:
    """`point` is the number of the chosen block's point that is `at` the pointer, if one is."""
    kind = bench.selection.kind
    return [
        None,
        *_points_menu(bench, at, point),
        Command(f"Duplicate the {kind}", (), partial(objects.duplicate, bench)),
        Command(f"Delete the {kind}", (), partial(objects.delete, bench)),
    ]


def view_menu(bench: Workbench, panels: PanelSet, modes: Modes, debugger: Debugger) -> Menu:
    own, views = debugger.own, debugger.views

    def view(title: str, name: View, key: str) -> Command:
        return Command(
            title,
            (key,),
            partial(views.toggle, name),
            checked=lambda: views.current == name,
            offered=lambda: not views.why_not(name),
        )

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
        toggles = (_panel(panels, name, name) for name in panel_set.NAMES[panels.layout])
        return [*toggles, Command("Reset the layout", (), panels.reset)]

    zoom = partial(navigation.zoom, bench)
    return [
        Command("Fit the scene", ("F",), partial(navigation.fit, bench)),
        Command("Zoom to the contact", ("Z",), partial(navigation.zoom_to_contact, bench)),
        Command("Zoom in", ("+",), partial(zoom, 1.25), True, more_keys=("Shift++",)),
        Command("Zoom out", ("-",), partial(zoom, 0.8), True),
        None,
        Command(
            "Every test, or only the fault",
            ("W",),
            partial(navigation.toggle_story, bench),
            checked=lambda: "story" not in bench.look.layers,
        ),
        layer("Pixel grid", "grid", "G"),
        layer("Grown outline", "grown", "M"),
        view("The game's solid map", "solid", "S"),
        view("The game's test shots", "shots", "X"),
        Command(
            "The game's own picture",
            ("I",),
            lambda: own.set_picture(not own.shows_picture),
            checked=lambda: own.shows_picture,
            offered=lambda: own.is_live,
        ),
        inset("Legend", "legend"),
        *_only_in("scene", panels, inset("Table of dot products", "table")),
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


def go_menu(
    bench: Workbench, panels: PanelSet, walk: CodeWalk, lessons: LessonMode, files: Files
) -> Menu:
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
        None,
        Command(
            "Back to what was open",
            ("Ctrl+B",),
            files.go_back,
            offered=lambda: bool(files.history.previous),
        ),
    ]


def tools_menu(panels: PanelSet, play: GameMode, debugger: Debugger) -> Menu:
    def for_the_game(title: str, action: Action) -> Command:
        return Command(title, (), action, enabled=lambda: debugger.is_free)

    fixer = debugger.fixer
    return [
        *_only_in("scene", panels, _panel(panels, "Compare solvers", "Compare", "C")),
        _panel(panels, "Hunt for faults", "Hunt", "H"),
        _panel(panels, "Step through the code", "Code", "L"),
        _panel(panels, "Plot", "Plot"),
        _panel(panels, "Marks and symbols", "Figure"),
        None,
        *_only_in(
            "game",
            panels,
            for_the_game("Fix the game", fixer.start),
            Command("Undo the fix", (), fixer.undo, enabled=lambda: fixer.can_undo),
            for_the_game(AUTOMATICALLY, partial(debugger.play_again, by_hand=False)),
            for_the_game(BY_HAND, partial(debugger.play_again, by_hand=True)),
            Command("Copy to a scene", (), debugger.copy_to_scene),
        ),
        *_only_in("scene", panels, Command("Play on from this frame", ("P",), play.play_on)),
        Command("New game of Arkanoid", (), play.new_game),
    ]


def lessons_menu(modes: Modes) -> Menu:
    return [
        None,
        Command("Open a lesson file…", (), modes.pick_lesson),
        Command("Save my progress…", (), modes.progress.save),
        Command("Load my progress…", (), modes.progress.load),
        Command("Clear for the next student…", (), modes.progress.clear),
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

    has_begun = any(modes.record_of(lesson).results for lesson in the_course())
    start = Command("Go on with the course" if has_begun else "Start the course", (), modes.learn)
    return [start, None, *map(item, the_course())]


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
