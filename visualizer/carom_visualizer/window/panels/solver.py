"""The top of the Inspector: the solver and its constants, or a recording and its fork."""

from collections.abc import Callable

from imgui_bundle import imgui

from carom import names
from carom.plugin import pick_solver
from carom.solvers import BUILT_IN
from carom_visualizer.controller.files import Files
from carom_visualizer.controller.panel_set import PanelSet
from carom_visualizer.window import widgets
from carom_visualizer.window.fields import Fields, gesture
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench import editing, edits, navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.watching import Watcher

_FROM_A_FILE = "From a file…"
_SOLVER_TIPS = [*(solver.summary for solver in BUILT_IN.values()), "Your own step(ball, blocks)"]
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
    return widgets.choice("solver", current, options, _SOLVER_TIPS, width)


class SolverControls:
    def __init__(
        self,
        bench: Workbench,
        fields: Fields,
        files: Files,
        panels: PanelSet,
        watcher: Watcher,
        play_on: Callable[[], None],
    ) -> None:
        self._bench, self._fields, self._files = bench, fields, files
        self._panels, self._watcher, self._play_on = panels, watcher, play_on

    def draw(self) -> None:
        run = self._bench.run
        if run.can_rerun:
            self._solver()
        elif run.has_solver:
            self._played_game()
        else:
            self._log()

    def _solver(self) -> None:
        bench = self._bench
        widgets.caption("Solver")
        picked = solver_choice(bench.run.solver, -36)
        if picked == _FROM_A_FILE:
            self._files.pick_solver_file()
        elif picked:
            editing.use_solver(bench, pick_solver(picked))
        imgui.same_line()
        if widgets.button(f"{Icon.CODE}##code", "Step through its code (L)", -1):
            self._panels.toggle("Code")
        widgets.caption("Rounding")
        now, solver = bench.scene.rounding, bench.revision.solver
        if rounding := widgets.choice("rounding", now, names.ROUNDINGS, _ROUNDING_TIPS):
            editing.amend(bench, lambda scene: scene.replace(rounding=rounding))
        if now != "none" and getattr(solver, "sweeps", False):
            widgets.text("This solver ignores rounding.", "muted")
        for key in getattr(solver, "reads", ()):
            self._tuning(key)
        if forked := bench.revision.forked_from:
            widgets.text(str(forked), "fail" if forked.fault and not forked.reproduced else "muted")

    def _tuning(self, key: str) -> None:
        bench, (caption, tip) = self._bench, _TUNING_WORDS[key]
        now = getattr(bench.scene.tuning, key)
        widgets.caption(caption)
        with bench.messages.reporting():
            if key == "flip":
                new: str | float | None = widgets.choice(key, now, ("y", "x"), _FLIP_TIPS)
            else:
                new = self._fields.number(key, now, imgui.get_content_region_avail().x, tip=tip)
            if new is not None:
                editing.amend(bench, lambda scene: edits.with_tuning(scene, key, new), gesture())

    def _played_game(self) -> None:
        solver = self._bench.run.solver
        widgets.text(f"Played under {solver}.", bold=True)
        self._fork_buttons(solver)
        if widgets.button(f"{Icon.PLAY}  Play on", "From the frame on show (P)"):
            self._play_on()

    def _log(self) -> None:
        bench, watcher = self._bench, self._watcher
        widgets.text("A recording of a game.", bold=True, wrapped=False)
        if bench.document.source.reader:
            imgui.same_line(spacing=16)
            imgui.push_style_var(imgui.StyleVar_.frame_padding, (0, 0))
            tip = "Read new frames as the game writes them"
            watcher.set_following(widgets.checkbox("Follow the file", watcher.follows, tip))
            imgui.pop_style_var()
        if match := next(iter(bench.derived.ranking), None):
            widgets.text(match.in_short, "muted")
            widgets.tooltip(str(match))
        solver = match.solver if match and match.fits else None
        # Finding the fork of a fault takes a moment, so it is not done while the frames go by.
        if bench.fault_on_show and not bench.playhead.playing:
            with bench.messages.reporting():
                forked = editing.planned_fork(bench)
                widgets.text(forked.verdict, "text" if forked.reproduced else "fail")
                solver = forked.scene.solver if forked.reproduced else None
        self._fork_buttons(solver)

    def _fork_buttons(self, solver: str | None) -> None:
        tip = "Make this step, or the approach to this fault, a scene that you can edit"
        tip += f", under {solver}" * bool(solver)
        if widgets.button("Copy to a scene##Fork", tip, primary=True):
            self._fork(None)
        if solver != "exact":
            imgui.same_line()
            if widgets.button(
                "Under exact##Fork under exact", "The same, under the solver that is right"
            ):
                self._fork("exact")

    def _fork(self, solver: str | None) -> None:
        editing.fork(self._bench, solver)
        navigation.keep_ball_in_view(self._bench)
