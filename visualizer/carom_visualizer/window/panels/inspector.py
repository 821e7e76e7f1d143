"""The solver, and each test that it made in this frame: a formula, its numbers and its verdict."""

from __future__ import annotations

from typing import TYPE_CHECKING

from imgui_bundle import imgui

from carom import names
from carom.plugin import pick_solver
from carom.solvers import BUILT_IN
from carom.trace import Check, Stage
from carom.wording import surface_name
from carom_visualizer.figure.formulas import has_dots, shown, verdict_role, worked
from carom_visualizer.figure.moment import CheckKey
from carom_visualizer.figure.text import Span
from carom_visualizer.window import widgets
from carom_visualizer.window.style import Icon, ink
from carom_visualizer.workbench import edits, navigation

if TYPE_CHECKING:
    from carom_visualizer.window.app import App

_FROM_A_FILE = "From a file…"
_MOST_STAGES, _MOST_CHECKS = 40, 30
_ROUNDING_TIPS = (
    "Floats throughout",
    "The corner goes to the nearest whole pixel, as in pygame 2.6",
    "The corner drops its fraction, as in pygame-ce",
    "The step drops its fraction, as in Rect.move",
)
_FLIP_TIPS = ("Negate vy at a hit, as in Breakout", "Negate vx at a hit, as in Pong")
_TUNING_WORDS = {
    "threshold": ("k", "A side counts if the edges are closer than this"),
    "distance": ("Limit", "It is a hit if the centres are closer than this"),
    "flip": ("Flip", ""),
}


def solver_choice(current: str, width: float = -1, with_files: bool = True) -> str | None:
    options = [*BUILT_IN, *[_FROM_A_FILE] * with_files]
    tips = [*(solver.summary for solver in BUILT_IN.values()), "Your own step(ball, blocks)"]
    return widgets.choice("solver", current, options, tips, width)


class Inspector:
    def __init__(self) -> None:
        self._unfolded: set[CheckKey] = set()
        self._last_stage: int | None = None

    def draw(self, app: App) -> None:
        if app.bench.run.recorded:
            _recording(app)
        else:
            _solver(app)
        imgui.separator()
        if imgui.begin_child("stages"):
            self._stages(app)
        imgui.end_child()

    def _stages(self, app: App) -> None:
        bench = app.bench
        moment, head = bench.moment(), bench.playhead
        if moment.trace is None or not moment.trace.stages:
            widgets.text(_why_empty(app), "muted")
            return
        for number, stage in enumerate(moment.trace.stages[:_MOST_STAGES]):
            ahead = head.stage is not None and number > head.stage
            imgui.push_style_var(imgui.StyleVar_.item_spacing, (6, 3))
            if widgets.row(
                f"stage {number}",
                f"{number + 1}   {stage.name}",
                number == head.stage,
                "muted" if ahead else "ball",
            ):
                head.stage, head.t = None if head.stage == number else number, None
            widgets.tooltip(
                f"{stage.note}\nClick to show the step only this far (Up and Down).".strip()
            )
            if number == head.stage != self._last_stage:
                imgui.set_scroll_here_y(0.2)
            if not ahead:
                imgui.indent(4)
                self._stage(app, number, stage)
                imgui.unindent(4)
            imgui.pop_style_var()
            imgui.dummy((0, 1))
        if len(moment.trace.stages) > _MOST_STAGES:
            widgets.text(
                f"And {len(moment.trace.stages) - _MOST_STAGES} more "
                f"stages. {moment.trace.stages[-1].note}",
                "muted",
            )
        self._last_stage = head.stage

    def _stage(self, app: App, number: int, stage: Stage) -> None:
        if stage.note and (number == app.bench.playhead.stage or not stage.checks):
            widgets.rich([Span(stage.note[:600], "muted")], 12.8)
        for count, check in enumerate(stage.checks[:_MOST_CHECKS]):
            key, (x, top) = (number, count), imgui.get_cursor_screen_pos()
            width = imgui.get_content_region_avail().x
            imgui.begin_group()
            self._check(app, key, check)
            imgui.end_group()
            widgets.mark(f"check {number} {count}")
            if imgui.is_item_hovered():
                app.canvas.lit = key
            if check.marks and key in (app.canvas.lit, app.canvas.pointed_at):
                corner, far = (x - 2, top - 1), (x + width, imgui.get_item_rect_max().y + 1)
                imgui.get_window_draw_list().add_rect_filled(corner, far, ink("ball", 0.12), 4)
        if len(stage.checks) > _MOST_CHECKS:
            widgets.text(f"And {len(stage.checks) - _MOST_CHECKS} more tests.", "muted")

    def _check(self, app: App, key: CheckKey, check: Check) -> None:
        decimals = app.bench.look.decimals
        if check.passed is not None or check.why:
            icon = "" if check.passed is None else Icon.PASS if check.passed else Icon.FAIL
            bench = app.bench
            block = bench.run.blocks_at(max(0, bench.frame - 1)).get(check.name)
            is_an_id = block and not block.wall
            name = check.name if is_an_id else surface_name(check.name, bench.camera.y_up)
            words = ": ".join(filter(None, (name, check.why)))
            if widgets.row(f"test {key}", words, False, verdict_role(check), icon):
                self._unfolded ^= {key}
            widgets.tooltip(words + "\nClick to fold or unfold its working")
        # The test that passed shows its working. One that failed shows its last line, until asked.
        rows = worked(check, decimals)
        folded = (check.passed is False and (check.minor or has_dots(check))) != (
            key in self._unfolded
        )
        imgui.indent(21)
        if folded and has_dots(check):
            dot1, dot2, ratio = (
                shown(check.values.get(name), decimals) for name in ("dot1", "dot2", "ratio")
            )
            widgets.rich(
                [
                    Span(f"dot1 {dot1}", "dot1"),
                    Span(" / "),
                    Span(f"dot2 {dot2}", "dot2"),
                    Span(" = "),
                    Span(ratio, verdict_role(check), True),
                ]
            )
        else:
            for symbols, numbers in rows[-1:] if folded else rows:
                widgets.rich([*symbols, *numbers], 12.8)
        imgui.unindent(21)


def _why_empty(app: App) -> str:
    bench = app.bench
    if bench.playhead.playing:
        return "Pause, or slow down, to see the tests of a frame."
    if bench.frame == 0:
        return (
            "Frame 0 is the start, so nothing has been tested yet. "
            "Right takes a step, and N jumps to the next hit."
        )
    if bench.run.waiting:
        return "Waiting for the solver…"
    if bench.run.recorded:
        return "Nothing was tested here: play began or went on in this frame, or the ball is out."
    return (
        "This solver writes no trace. Give step a third argument, trace; "
        "or press L to walk through its lines."
    )


def _solver(app: App) -> None:
    bench = app.bench
    widgets.caption("Solver")
    picked = solver_choice(bench.run.solver, -36)
    if picked == _FROM_A_FILE:
        app.documents.pick_solver_file()
    elif picked:
        bench.use_solver(pick_solver(picked))
    imgui.same_line()
    if widgets.button(f"{Icon.CODE}##code", "Step through its code (L)", -1):
        app.panels.toggle("Code")
    widgets.caption("Rounding")
    if rounding := widgets.choice(
        "rounding", bench.scene.rounding, names.ROUNDINGS, _ROUNDING_TIPS
    ):
        bench.amend(lambda scene: scene.replace(rounding=rounding))
    if bench.scene.rounding != "none" and getattr(bench.solver, "sweeps", False):
        widgets.text("This solver ignores rounding.", "muted")
    for key in getattr(bench.solver, "reads", ()):
        _tuning(app, key)
    if forked := bench.forked_from:
        widgets.text(str(forked), "fail" if forked.fault and not forked.reproduced else "muted")


def _tuning(app: App, key: str) -> None:
    bench, (caption, tip) = app.bench, _TUNING_WORDS[key]
    now = getattr(bench.scene.tuning, key)
    widgets.caption(caption)
    with bench.reporting():
        if key == "flip":
            new: str | float | None = widgets.choice(key, now, ("y", "x"), _FLIP_TIPS)
        else:
            new = app.fields.number(key, now, imgui.get_content_region_avail().x, tip=tip)
        if new is not None:
            gesture = imgui.internal.get_active_id() or None  # one drag is one step to undo
            bench.amend(lambda scene: edits.with_tuning(scene, key, new), gesture)


def _fork(app: App, solver: str | None) -> None:
    app.bench.fork(solver)
    navigation.keep_ball_in_view(app.bench)


def _recording(app: App) -> None:
    bench = app.bench
    from_a_game = bench.run.solver != "recording"
    match = bench.solver_match
    title = f"Played under {bench.run.solver}." if from_a_game else "A recording of a game."
    widgets.text(title, bold=True, wrapped=from_a_game)
    if bench.source.reader and not from_a_game:
        imgui.same_line(spacing=16)
        imgui.push_style_var(imgui.StyleVar_.frame_padding, (0, 0))
        tip = "Read new frames as the game writes them"
        app.watcher.follow = widgets.checkbox("Follow the file", app.watcher.follow, tip)
        imgui.pop_style_var()
    if match:
        widgets.text(match.in_short, "muted")
        widgets.tooltip(str(match))
    solver = bench.run.solver if from_a_game else match.solver if match and match.fits else None
    # Finding the fork of a fault takes a moment, so it is not done while the frames go by.
    if bench.fault_on_show and not from_a_game and not bench.playhead.playing:
        with bench.reporting():
            forked = bench.planned_fork()
            widgets.text(forked.verdict, "text" if forked.reproduced else "fail")
            solver = forked.scene.solver if forked.reproduced else None
    tip = "Make this step, or the approach to this fault, an editable scene"
    label = f"Fork under {solver}##Fork" if solver and not from_a_game else "Fork"
    if widgets.button(label, tip, primary=True):
        _fork(app, None)
    if solver != "exact":
        imgui.same_line()
        if widgets.button("Fork under exact", tip):
            _fork(app, "exact")
    if from_a_game:
        imgui.same_line()
        if widgets.button(f"{Icon.PLAY}  Play on", "From the frame on show (P)"):
            app.play.play_on()
