"""Every docked panel, made with the parts of the controller that it needs."""

from collections.abc import Callable
from functools import partial

from carom_visualizer.controller.controller import Controller
from carom_visualizer.controller.panel_set import Layout
from carom_visualizer.window.docking import Panel
from carom_visualizer.window.fields import Fields
from carom_visualizer.window.panels.code import CodePanel
from carom_visualizer.window.panels.compare import draw_compare
from carom_visualizer.window.panels.editor import Editor
from carom_visualizer.window.panels.export import ExportPanel
from carom_visualizer.window.panels.export_preview import PreviewPane
from carom_visualizer.window.panels.faults import FaultsPanel
from carom_visualizer.window.panels.figure import draw_figure_panel
from carom_visualizer.window.panels.findings import FindingsPanel
from carom_visualizer.window.panels.fix import draw_fix
from carom_visualizer.window.panels.gallery import Gallery
from carom_visualizer.window.panels.game_code import GameCodePanel
from carom_visualizer.window.panels.game_hunt import draw_game_hunt
from carom_visualizer.window.panels.hunt import HuntPanel
from carom_visualizer.window.panels.inspector import Inspector
from carom_visualizer.window.panels.layers import draw_layers
from carom_visualizer.window.panels.parts import draw_parts
from carom_visualizer.window.panels.plot import Plot
from carom_visualizer.window.panels.solver import SolverControls
from carom_visualizer.window.retained import Retained


def make_panels(
    c: Controller, fields: Fields, retained: Retained, wake: Callable[[], None]
) -> dict[Layout, dict[str, Panel]]:
    bench, debugger = c.bench, c.debugger
    findings, editor = FindingsPanel(bench), Editor(bench, fields, c.own_game)
    solver = SolverControls(bench, fields, c.files, c.panels, c.watcher, c.play.play_on)
    preview = PreviewPane(retained, wake)
    export = ExportPanel(bench, fields, c.exports, preview, c.files, c.prompts, c.panels, c.pointer)

    def in_a_lesson() -> bool:
        """Its text takes the left side."""
        return c.lessons.course is not None

    def is_asking() -> bool:
        """The step has not been run, so there is nothing to compare."""
        return bool(c.lessons.course and c.lessons.course.is_asking)

    def left_out(name: str) -> bool:
        course = c.lessons.course
        if course is None or course.is_asking or name in c.panels.asked_for:
            return is_asking()
        return not (course.lesson.shows_inspector and bench.scene.all_blocks.parts)

    def if_on_show(draw: Callable[[], None]) -> None:
        if c.own_game.is_on_show:
            draw()

    scene = {
        "Presets": Panel(Gallery(c.files).draw, "left", in_a_lesson),
        "Layers": Panel(partial(draw_layers, bench), "left", in_a_lesson),
        "Edit": Panel(editor.draw, "lower left", in_a_lesson),
        "Inspector": Panel(
            Inspector(bench, c.pointer, solver.draw).draw, "right", partial(left_out, "Inspector")
        ),
        "Compare": Panel(partial(draw_compare, bench), "right", is_asking),
        "Hunt": Panel(
            HuntPanel(c.explorer, c.hunter, fields, c.files, bench.messages).draw, "right"
        ),
        "Figure": Panel(partial(draw_figure_panel, bench, c.canvas, c.marks), "right"),
        "Findings": Panel(
            findings.draw, "lower right", partial(left_out, "Findings"), findings.height.restore
        ),
        "Code": Panel(CodePanel(bench, c.walk).draw, "below"),
        "Plot": Panel(Plot(bench).draw, "below"),
        "Export": Panel(export.draw, "", lambda: c.pointer.wants_box),
    }
    game = {
        "Faults": Panel(FaultsPanel(debugger, c.walk, c.panels).draw, "left"),
        "Parts": Panel(partial(draw_parts, debugger), "left"),
        "Hunt": Panel(partial(draw_game_hunt, debugger), "left"),
        "Code": Panel(GameCodePanel(bench, c.walk, debugger).draw, "right"),
        "Fix": Panel(partial(draw_fix, debugger.fixer), "right"),
        "Layers": Panel(scene["Layers"].draw, "right"),
        "Edit": Panel(editor.draw, "lower left"),
        **{name: scene[name] for name in ("Figure", "Plot", "Export")},
    }
    # A click in one of them may open a scene, and the rest of that frame has no game to show.
    game = {name: p._replace(draw=partial(if_on_show, p.draw)) for name, p in game.items()}
    return {"scene": scene, "game": game}
