"""One figure of a page: a thin shell on the controller, as the window is.

Events go in, and named regions of HTML come out. The same class draws the stills when a page is
written, and the live figure in the browser.
"""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from carom import FileSolver, Rect, Scene, Vec
from carom.names import SOLVERS
from carom.plugin import pick_solver
from carom_visualizer.controller.canvas_controller import CanvasController
from carom_visualizer.export.svg import to_svg
from carom_visualizer.figure.look import Look
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.lessons import card
from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.desk import Desk, whole_file
from carom_visualizer.lessons.lesson import Lesson
from carom_visualizer.lessons.progress import ProgressStore
from carom_visualizer.page import controls, figure_regions, gestures, in_process
from carom_visualizer.page.colours import page_theme
from carom_visualizer.page.description import describe
from carom_visualizer.page.handles import Grip, grips_html, grips_of
from carom_visualizer.page.kept_run import open_kept_run
from carom_visualizer.page.lesson_regions import lesson_regions, line_acts
from carom_visualizer.page.markup import button, escaped
from carom_visualizer.page.solver_lines import SolverLines
from carom_visualizer.page.spec import Opening, Spec
from carom_visualizer.page.stepping import Place, Stepper
from carom_visualizer.play.drawing import PROMPTS_WITH_NO_KEYS, game_figure
from carom_visualizer.sources import Source
from carom_visualizer.workbench import editing, navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import Document
from carom_visualizer.workbench.revision import Revision

LAYOUTS = ("wide", "narrow")
_WIDE, _NARROW = 720, 360
_PASSING = ("move", "release", "leave", "keys")
"""Events that leave a message standing."""


def _document_of(opening: Opening, solver: FileSolver | None) -> Document:
    scene = Scene.from_dict(opening.scene)
    if scene.excerpt:
        return Document(Source("figure", scene, open_kept_run(scene, opening.working)))
    document = Document(Source("figure", scene))
    document.revise(Revision(scene, plugin=solver, first_frame=opening.first_frame))
    return document


class Session:
    def __init__(
        self, spec: Spec, lesson: Lesson | None = None, solver: FileSolver | None = None
    ) -> None:
        """`solver` is the author's own, unpacked."""
        self.spec, self.layout = spec, "wide"
        self.store, self._keys = ProgressStore(), Vec(0, 0)
        self._held: dict[str, Grip] = {}
        """During a drag the page needs only this grip, to keep its focus."""
        if opening := spec.opening:
            document = _document_of(opening, solver)
        else:
            assert lesson
            document = Document(Source("figure", lesson.steps[0].scene))
        self.bench = bench = Workbench(document)
        bench.messages.clear()  # they are about files, which a page has none of
        desk = Desk(Path("/exercises", str(id(self))), in_process.InProcessSolver)
        self.controller = CanvasController(bench, self.store, desk)
        if lesson and spec.lesson:
            self.controller.lessons.begin(lesson, spec.lesson.step)
        bench.compare(bench.compared, spec.split)
        bench.select(ball=min(spec.ball, bench.run.states.shape[1] - 1))
        bench.restyle(
            theme=page_theme(spec.theme), decimals=spec.decimals, table=spec.table, legend=False
        )
        self._handles = navigation.HandleKeeper(bench)
        self.stepper = Stepper(bench, opening.frames if opening else None, lesson is None)
        self._own = solver and SolverLines(solver, bench, self.controller.walk, self.stepper)

    @property
    def course(self) -> Course | None:
        return self.controller.lessons.course

    # Events

    def handle(self, kind: str, *values: Any) -> None:
        """Places are shares of the picture's width and height."""
        messages, before = self.bench.messages, self.bench.revision
        if kind not in _PASSING:
            messages.clear()
        said = messages.current
        with messages.reporting():
            self._handle(kind, *values)
        if (new := messages.current) and new is not said and not new.is_error:
            messages.clear()  # it names the window's keys, and a page has its own notice of an edit
        if self.bench.revision is not before or self.bench.playhead.playing:
            self.controller.walk.stop()
        if kind != "move":
            self._handles.tick()

    def _handle(self, kind: str, *values: Any) -> None:
        bench, size = self.bench, self._place()
        pointer, play = self.controller.pointer, self.controller.play
        at = Vec(values[0] * size.x, values[1] * size.y) if kind in ("press", "move") else None
        if kind == "act":
            self.act(*values)
        elif play.active:
            self._keys = Vec(*values) if kind == "keys" else self._keys
            play.steer(play.camera(Rect(0, 0, *size)), at, self._keys, 0.0)
            if kind == "press":
                play.serve()
        elif kind == "step":
            self._step(*values)
        elif at and kind == "press":
            self._press(at, *values[2:])
        elif at:
            pointer.move(at, shift=values[2])
        elif kind == "nudge":
            self.stepper.pause()
            gestures.nudge(bench, pointer, values[0], Vec(*values[1:]))
        elif kind == "key":
            gestures.press_key(bench, *values)
        elif kind == "zoom":
            navigation.zoom(bench, values[0])
        elif kind == "cancel":
            pointer.cancel_drag()
        elif kind in ("release", "leave"):
            pointer.let_go()
            pointer.leave()

    def _press(self, at: Vec, grip_name: str | None, is_mouse: bool) -> None:
        self.stepper.pause()
        self._compose()  # the events before this one may not have been drawn
        grip = grips_of(self.bench).get(grip_name or "")
        self._held = {grip_name: grip} if grip_name and grip else {}
        gestures.press(self.controller.pointer, at, grip, is_mouse)

    def _step(self, what: str, by: int) -> None:
        """Do what that button would do if it were drawn now."""
        self.stepper.pause()
        if what == "line" and self._own:
            acts = self._own.acts()
        elif what == "line":
            acts = line_acts(self.course) if self.course else ("", "")
        else:
            acts = self.stepper.frame_acts() if what == "frame" else self.stepper.stage_acts()
        if act := acts[by > 0]:
            self.act(act)

    def act(self, act: str, code: str = "") -> None:
        """Do what a button's `data-act` says."""
        bench, course, stepper = self.bench, self.course, self.stepper
        word, _, rest = act.partition(" ")
        self._place()
        if word in ("go", "near", "line"):
            place = Place.of(act)
            if course and course.line is not None:
                course.show_line(None)
            stepper.go(place._replace(stage="") if word == "line" else place)
            if word == "line" and course:
                course.show_line(place.number)
            elif self._own:
                self._own.show(place.line)
        elif word in ("watch", "pause"):
            stepper.watch() if word == "watch" else stepper.pause()
        elif word in ("undo", "redo"):
            self.controller.pointer.let_go()
            bench.undo() if word == "undo" else bench.redo()
        elif word == "solver":
            stepper.pause()
            own = self._own and self._own.solver
            editing.use_solver(bench, own if own and rest not in SOLVERS else pick_solver(rest))
        elif course:
            self._act_in_a_lesson(course, act, code)

    def _act_in_a_lesson(self, course: Course, act: str, code: str) -> None:
        play, place = self.controller.play, self.spec.lesson
        if act in ("serve", "back"):
            if play.active:
                play.serve() if act == "serve" else play.freeze()
            return
        play.leave()
        if act == "play" and place:
            play.try_exercise([Scene.from_dict(level) for level in place.levels])
        elif act == "reset":
            course.reset()
        else:
            if act == "run" and course.step.exercise:
                in_process.printed.truncate(in_process.printed.seek(0))
                course.desk.write(course.exercise_file, whole_file(course.step.exercise, code))
            card.press(course, act)

    def tick(self, seconds: float) -> bool:
        """True while the picture will go on changing by itself."""
        play = self.controller.play
        if play.active:
            play.steer(play.camera(Rect(0, 0, *self._place())), None, self._keys, seconds)
        else:
            self._handles.tick()
        is_busy = self.controller.tick(seconds)
        self.stepper.tick()
        return is_busy

    def is_judging(self) -> bool:
        """Work on a lesson's verdict, and tell whether the next event must wait for it."""
        bench = self.bench
        goes_on = bench.gesture or bench.playhead.playing or self.controller.play.active
        return self.course is not None and not goes_on and self.tick(0.0)

    # Regions

    def _place(self) -> Vec:
        """Lay the panes out, and give the picture's size."""
        bench, is_wide = self.bench, self.layout == "wide"
        panes = 1 + len(bench.rivals) * bench.split
        columns = (
            min(panes, bench.scene.markup.columns or (2 if panes in (2, 4) else 3))
            if is_wide
            else 1
        )
        rows, width = math.ceil(panes / columns), _WIDE if is_wide else _NARROW
        shape = (0.58 if is_wide else 0.95) if panes == 1 else rows * 0.9 / columns
        size = Vec(width, round(width * ((is_wide and self.spec.shape) or shape)))
        markup = replace(bench.scene.markup, columns=columns)
        # As in a picture, the path ends with the scene.
        ahead = max(1, min(Look.path_ahead, bench.length - bench.frame))
        bench.restyle(scale=1.0 if is_wide and panes == 1 else 0.9, markup=markup, path_ahead=ahead)
        self.controller.canvas.place(Rect(0, 0, *size))
        return size

    def _compose(self) -> Figure:
        size, play = self._place(), self.controller.play
        if play.active and play.game:
            camera = play.camera(Rect(0, 0, *size))
            return game_figure(play.game, camera, self.bench.look, PROMPTS_WITH_NO_KEYS)
        return self.controller.canvas.compose(self.controller.pointer.highlights)

    def regions(self) -> dict[str, str]:
        bench, course, figure = self.bench, self.course, self._compose()
        play, is_asking = self.controller.play, bool(course and course.is_asking)
        grips = {} if play.active or is_asking else self._held if bench.gesture else grips_of(bench)
        picture = f'<div aria-hidden="true">{to_svg(figure, transparent=True)}</div>'
        regions = {
            self.layout: picture + grips_html(grips, figure),
            "controls": "" if is_asking else self._controls(),
            "verdict": "" if play.active else self._verdict(),
            "notices": figure_regions.notices_html(bench, bench.document.source.recording),
            "legend": figure_regions.legend_html(figure) * self._has_legend,
        }
        if self._own:
            regions["solver"] = self._own.source_html()
        # A screen reader would otherwise speak at every move.
        if bench.gesture is None and not bench.playhead.playing:
            words = describe(bench.moment(), bench.viewport.area, bench.look.decimals)
            regions["description"] = escaped(words)
            has_blocks = any(grip.handle.block for grip in grips.values())
            keys = controls.keys_html(self._stepped_within_a_frame, has_blocks)
            regions["keys"] = "" if is_asking or play.active else keys
        if self._shows_inspector:
            regions["numbers"] = figure_regions.numbers_html(bench)
        if course and not play.active:
            regions |= lesson_regions(course)
            regions["printed"] = escaped(in_process.printed.getvalue()) * bool(course.trial)
        return regions

    @property
    def _has_legend(self) -> bool:
        return self.spec.legend and not self.bench.look.hides("legend")

    @property
    def _shows_inspector(self) -> bool:
        return self.course is None or self.course.lesson.shows_inspector

    @property
    def _stepped_within_a_frame(self) -> str:
        """Name what the second pair of buttons steps, if there is one."""
        has_lines = self._own.is_running if self._own else self.course and self.course.walk
        return "line" if has_lines else "stage" * self._shows_inspector

    def _verdict(self) -> str:
        bench, opening = self.bench, self.spec.opening
        has_more = bool(opening and opening.leaves_faults_out and bench.revision.recording)
        return controls.verdict_html(bench, self.stepper, self.course is not None, has_more)

    def _controls(self) -> str:
        bench, course, game = self.bench, self.course, self.controller.play.game
        if self.controller.play.active and game:
            score, lives, _ = game.tally
            back, serve = (
                button("back", "Back to the lesson", key="Escape"),
                button("serve", "Serve", key=" "),
            )
            return f"{serve}{back}<span>Lives {lives}, score {score:,}</span>"
        parts = [controls.time_controls(bench, self.stepper)]
        own = self._own.solver.name if self._own else ""
        if course and course.walk:
            parts.append(controls.line_stepper(course.line, course.line_count, line_acts(course)))
        elif self._own and self._own.is_running:
            parts.append(self._own.stepper_html())
        elif self._shows_inspector:
            parts.append(controls.stage_stepper(bench, self.stepper))
        if self._shows_inspector:
            parts.append(controls.solver_choice(bench.run.solver, own))
        return "".join([*parts, controls.ways_back(bench, bool(course and course.step.exercise))])
