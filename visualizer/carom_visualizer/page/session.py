"""One figure of a page: a thin shell on the controller, as the window is.

Events go in, and named regions of HTML come out. The same class draws the stills when a page is
written, and the live figure in the browser.
"""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from carom import Block, Recording, Rect, Run, Scene, Vec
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
from carom_visualizer.page import figure_regions, in_process
from carom_visualizer.page.colours import page_theme
from carom_visualizer.page.description import describe
from carom_visualizer.page.handles import Grip, grips_html, grips_of
from carom_visualizer.page.lesson_regions import lesson_regions, line_stepper
from carom_visualizer.page.markup import button, escaped
from carom_visualizer.page.spec import Spec
from carom_visualizer.play.drawing import game_figure
from carom_visualizer.sources import Source
from carom_visualizer.workbench import editing, navigation, objects, reshaping
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import Document
from carom_visualizer.workbench.handles import show_the_parts_of_v
from carom_visualizer.workbench.revision import Revision
from carom_visualizer.workbench.snapping import ANGLE_STEP

LAYOUTS = ("wide", "narrow")
_WIDE, _NARROW = 720, 360
_LEAST_NUDGE = 2.5
"""In the picture's pixels. A shorter move would not begin a drag."""


class Session:
    def __init__(
        self, spec: Spec, fixed: tuple[Scene, Run] | None = None, lesson: Lesson | None = None
    ) -> None:
        """`fixed` is a run that the page cannot make again: a recording's, or a solver file's."""
        self.spec, self.layout, self._is_fixed = spec, "wide", fixed is not None
        self.store, self._keys = ProgressStore(), Vec(0, 0)
        self._held: dict[str, Grip] = {}
        """During a drag the page needs only this grip, to keep its focus."""
        self.is_live = False
        """Set in the browser, once it has caught up with the still that was on show."""
        if fixed:
            scene, run = fixed
            # To draw a finished run, the workbench asks of it only what any Run can do.
            revision = Revision(scene, cast(Recording, run), None, run.first_frame)
        elif spec.opening:
            revision = Revision(
                Scene.from_dict(spec.opening.scene), None, None, spec.opening.first_frame
            )
        else:
            assert lesson
            revision = Revision(lesson.steps[0].scene)
        document = Document(Source("figure", revision.scene))
        document.revise(revision)
        self.bench = bench = Workbench(document)
        if fixed:
            run.timeout = None  # a still has to wait for its trace
        bench.messages.clear()  # the page has its own words for a solver that stands in
        desk = Desk(Path("/exercises", str(id(self))), in_process.InProcessSolver)
        self.controller = CanvasController(bench, self.store, desk)
        if lesson and spec.lesson:
            self.controller.lessons.begin(lesson, spec.lesson.step)
        bench.compare(bench.compared, spec.split)
        bench.select(ball=min(spec.ball, bench.run.states.shape[1] - 1))
        bench.restyle(
            theme=page_theme(spec.theme), decimals=spec.decimals, table=spec.table, legend=False
        )
        self._home, self._handles = bench.viewport.area, navigation.HandleKeeper(bench)
        self.frames = bench.run.first_frame, bench.length
        """The first and the last that its buttons step to."""

    # Events

    def handle(self, kind: str, *values: Any) -> None:
        """Places are shares of the picture's width and height."""
        pointer, play, size = self.controller.pointer, self.controller.play, self._place()
        at = Vec(values[0] * size.x, values[1] * size.y) if kind in ("press", "move") else None
        if kind == "act":
            self.act(*values)
        elif play.active:
            self._keys = Vec(*values) if kind == "keys" else self._keys
            play.steer(play.camera(Rect(0, 0, *size)), at, self._keys, 0.0)
            if kind == "press":
                play.serve()
        elif at and kind == "press":
            self._press(at, *values[2:])
        elif at:
            pointer.move(at, shift=values[2])
        elif kind == "nudge":
            self._nudge(values[0], Vec(*values[1:]))
        elif kind == "key":
            self._key(*values)
        elif kind == "zoom":
            navigation.zoom(self.bench, values[0])
        elif kind in ("undo", "redo"):
            self.bench.undo() if kind == "undo" else self.bench.redo()
        elif kind == "cancel":
            pointer.cancel_drag()
        elif kind in ("release", "leave"):
            pointer.let_go()
            pointer.leave()

    def _press(self, at: Vec, grip_name: str | None, is_mouse: bool) -> None:
        pointer, grip = self.controller.pointer, grips_of(self.bench).get(grip_name or "")
        self._held = {grip_name: grip} if grip_name and grip else {}
        if self.controller.canvas.figure is None:
            self._compose()
        pointer.move(at)
        is_aimed = is_mouse and pointer.hover is not None and pointer.hover.kind != "label"
        # A ball's grip is larger than the ball, and may lie over a block.
        is_aimed &= not (
            grip and grip.handle.kind != "block" and pointer.hover and pointer.hover.block
        )
        pointer.press(at, handle=grip.handle if grip and not is_aimed else None)

    def _nudge(self, grip_name: str, way: Vec) -> None:
        """By a round distance in the scene."""
        pointer, zoom = self.controller.pointer, self.bench.camera.zoom
        grip = grips_of(self.bench).get(grip_name)
        if grip and grip.handle.kind == "turn":
            self._turn(way.x + way.y)
        elif grip:
            power = 10.0 ** math.floor(math.log10(_LEAST_NUDGE / zoom))
            step = next(n * power for n in (1, 2, 5, 10) if n * power * zoom >= _LEAST_NUDGE)
            pointer.press(grip.rect.centre, handle=grip.handle)
            pointer.move(grip.rect.centre + way * (step * zoom))
            pointer.let_go()

    def _turn(self, steps: float) -> None:
        """Clockwise on the screen: by a degree, or with Shift to the next multiple of 15."""
        bench = self.bench
        sense = math.copysign(1, steps) * (-1 if bench.camera.y_up else 1)

        def turn(block: Block) -> Block:
            angle = reshaping.angle_of(block)
            if abs(steps) == 1:
                return reshaping.with_angle(block, angle + sense)
            passed = math.floor(angle * sense / ANGLE_STEP + 1e-4)
            return reshaping.with_angle(block, (passed + 1) * ANGLE_STEP * sense)

        show_the_parts_of_v(bench)
        objects.reshape(bench, turn)

    def _key(self, grip_name: str, key: str) -> None:
        """Enter chooses a block, or adds a point after a point. Delete removes a point."""
        bench = self.bench
        if (grip := grips_of(bench).get(grip_name)) is None:
            return
        kind, number = grip.handle.kind, grip.handle.number
        if (kind, key) == ("block", "Enter"):
            bench.select(block=grip.handle.block)
        elif kind == "point":
            change = reshaping.with_edge_split if key == "Enter" else reshaping.without_point
            objects.reshape(bench, lambda block: change(block, number))

    def act(self, act: str, code: str = "") -> None:
        """What a button's `data-act` says."""
        bench, course = self.bench, self.controller.lessons.course
        word, *rest = act.split(" ")
        place = None if rest[1:] in ([], ["all"]) else int(rest[1])
        self._place()
        bench.messages.clear()
        if word in ("go", "line"):
            self._go(int(rest[0]))
            if word == "line" and course:
                course.show_line(place)
            elif rest[1:]:
                navigation.show_stage(bench, place)
        elif word == "solver":
            editing.use_solver(bench, pick_solver(rest[0]))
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

    def _go(self, frame: int) -> None:
        bench = self.bench
        if not self.is_live:
            bench.show(self._home)  # so that a still does not depend on the way to it
        if frame == bench.run.first_frame + (bench.scene.view.frame or 0):
            bench.go(frame)
            navigation.show_stage(bench, bench.scene.view.stage)
            if navigation.is_ball_in_view(bench):
                return
        navigation.go_to_frame(bench, frame)

    def tick(self, seconds: float) -> bool:
        """True while the picture will go on changing by itself."""
        bench, play = self.bench, self.controller.play
        if play.active:
            play.steer(play.camera(Rect(0, 0, *self._place())), None, self._keys, seconds)
        else:
            self._handles.tick()
        is_busy = self.controller.tick(seconds)
        if not self._is_fixed:
            self.frames = bench.run.first_frame, bench.length
        return is_busy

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
            return game_figure(play.game, play.camera(Rect(0, 0, *size)), self.bench.look)
        return self.controller.canvas.compose(self.controller.pointer.highlights)

    def _verdict(self) -> str:
        """Panes side by side have one each."""
        bench, is_lesson = self.bench, self.controller.lessons.course is not None
        if self.controller.play.active or (bench.rivals and bench.split):
            return ""
        return figure_regions.verdict_html(bench, is_lesson)

    def regions(self) -> dict[str, str]:
        bench, course, figure = self.bench, self.controller.lessons.course, self._compose()
        play, is_asking = self.controller.play, bool(course and course.is_asking)
        grips = {} if play.active or is_asking else self._held if bench.gesture else grips_of(bench)
        picture = f'<div aria-hidden="true">{to_svg(figure, transparent=True)}</div>'
        regions = {
            self.layout: picture + grips_html(grips, figure),
            "controls": "" if is_asking else self._controls(),
            "verdict": self._verdict(),
            "notices": figure_regions.notices_html(bench),
            "legend": figure_regions.legend_html(figure) * self._has_legend,
        }
        if bench.gesture is None:  # a screen reader would otherwise speak at every move
            words = describe(bench.moment(), bench.viewport.area, bench.look.decimals)
            regions["description"] = escaped(words)
        if course is None or course.lesson.shows_inspector:
            regions["numbers"] = figure_regions.numbers_html(bench)
        if course and not play.active:
            regions |= lesson_regions(course)
            regions["printed"] = escaped(in_process.printed.getvalue()) * bool(course.trial)
        return regions

    @property
    def _has_legend(self) -> bool:
        return self.spec.legend and not self.bench.look.hides("legend")

    def _controls(self) -> str:
        bench, course, game = self.bench, self.controller.lessons.course, self.controller.play.game
        if self.controller.play.active and game:
            score, lives, _ = game.tally
            back, serve = (
                button("back", "Back to the lesson", key="Escape"),
                button("serve", "Serve", key=" "),
            )
            return f"{serve}{back}<span>Lives {lives}, score {score:,}</span>"
        parts = [figure_regions.frame_stepper(bench, *self.frames)]
        if course and course.walk:
            parts.append(line_stepper(course))
        elif course is None or course.lesson.shows_inspector:
            parts.append(figure_regions.stage_stepper(bench))
        if course is None or course.lesson.shows_inspector:
            parts.append(figure_regions.solver_choice(bench.run.solver))
        return "".join([*parts, button("reset", "Reset", "Put the picture back", id="reset")])
