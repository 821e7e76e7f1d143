"""The picture in the middle of the window."""

import dataclasses
from collections.abc import Sequence
from functools import partial

from carom import Ball, Rect, Vec
from carom.run.stepping import SourceLine
from carom.scene.arrangement import Arrangement, LabelBoxes
from carom_visualizer.controller.banners import verdict_of
from carom_visualizer.controller.drawings import Drawings, drawings_of
from carom_visualizer.controller.grips import Highlights, draw_grips
from carom_visualizer.controller.lesson_mode import LessonMode
from carom_visualizer.export.arranging import arrangement_of
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.compose import Layout, Memory, compose, set_caption, split
from carom_visualizer.figure.draw_game import draw_ball_at_line, draw_dragged
from carom_visualizer.figure.moment import Moment, side_by_side
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.workbench.analysis import Analysis
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.code_walk import CodeWalk
from carom_visualizer.workbench.exploring import Explorer
from carom_visualizer.workbench.game_views import GameViews
from carom_visualizer.workbench.own_game import OwnGame

_LEGEND_ROOM = 50


class Canvas:
    def __init__(
        self,
        bench: Workbench,
        explorer: Explorer,
        walk: CodeWalk,
        lessons: LessonMode,
        own: OwnGame,
        views: GameViews,
    ) -> None:
        self._own, self._views = own, views
        self.patched: Analysis | None = None
        """The path on show under a patch. It gets a second pane."""
        self._bench, self._explorer, self._walk, self._lessons = bench, explorer, walk, lessons
        self.rect = self.above_legend = Rect(0, 0, 800, 600)
        self.panes = [self.rect]
        self.columns: int | None = None
        """Of the panes, if the scene does not say. None is whatever suits the canvas."""
        self.figure: Figure | None = None
        """The last that was composed, with the moment of its first pane."""
        self.moment: Moment | None = None
        self._memory: Memory = {}
        self._covered: Sequence[Rect] = ()
        self._drawn: object = None

    def place(self, rect: Rect) -> None:
        bench, self.rect = self._bench, rect
        # The legend's room is fixed, so that the view does not jump as its entries change.
        legend = min(_LEGEND_ROOM * bench.look.scale, rect.height / 4) if bench.look.legend else 0
        caption = set_caption(bench.look, rect.width, rect.height)[1]
        self.above_legend = rect._replace(height=max(1.0, rect.height - legend - caption))
        count = 2 if self.patched else 1 + len(bench.rivals) if bench.split else 1
        self.panes = split(self.above_legend, count, bench.look.markup.columns or self.columns)
        bench.viewport.place(self.panes[0], bench.scene.y_axis == "up")

    def camera_at(self, point: Vec) -> Camera:
        pane = next((pane for pane in self.panes if pane.contains(point)), self.panes[0])
        return self._bench.camera._replace(viewport=pane)

    def compose(self, highlights: Highlights, covered: Sequence[Rect] = ()) -> Figure:
        """Labels keep off the places that are `covered`."""
        bench, look, rect = self._bench, self._bench.look, self.rect
        course, stretch = self._lessons.course, highlights.stretch
        drawings = drawings_of(bench, self._explorer, course, self._own, self._views, stretch)
        drawings = drawings._replace(lit_shot=highlights.shot)
        moments = self._moments(drawings, highlights)
        top = self.above_legend.bottom
        lines, height = set_caption(look, rect.width, rect.height)
        caption = Rect(rect.x, rect.bottom - height, rect.width, height)
        legend = Rect(rect.x, top, rect.width, caption.top - top)
        entries = (drawings.legend() or None) if look.legend else ()
        layout = Layout(self.panes, legend, caption, entries, lines)
        cameras = (bench.camera._replace(viewport=pane) for pane in self.panes)
        views = list(zip(moments, cameras, strict=False))
        self.moment = moments[0]
        size = rect.right, rect.bottom
        if boxes := self._stored_boxes():
            look = dataclasses.replace(look, boxes=boxes)
        self.figure = compose(size, layout, views, look, self._memory, covered, bench.is_changing)
        self._covered, self._drawn = covered, self._state()
        return self.figure

    def arrangement(self) -> Arrangement:
        """Measure the figure on show, for a picture that is to look the same."""
        if self.figure is None or self._drawn != self._state():
            self.place(self.rect)
            return arrangement_of(self.compose(Highlights(), self._covered))
        return arrangement_of(self.figure)

    def _state(self) -> object:
        bench = self._bench
        shown = bench.compared, bench.split, self.patched
        return bench.revision, bench.playhead, bench.selection, bench.camera, bench.look, shown

    def _stored_boxes(self) -> tuple[LabelBoxes, ...]:
        """Give those of the picture that was opened, while its run and its view are on show."""
        bench, head, saved = self._bench, self._bench.playhead, self._bench.document.saved
        view = bench.scene.view
        if not (view.arrangement and saved and saved.key(0) == bench.revision.key(0)):
            return ()
        shown = bench.frame - bench.run.first_frame, head.stage, head.t, bench.viewport.area
        is_same = shown == (view.frame, view.stage, view.t, view.area)
        boxes = view.arrangement.labels
        return boxes if is_same and len(boxes) == len(self.panes) else ()

    def _moments(self, drawings: Drawings, highlights: Highlights) -> list[Moment]:
        bench, walk, rivals = self._bench, self._walk, self._bench.rivals
        line = walk.line if walk.active and walk.frame == bench.frame else None
        course = self._lessons.course
        own = dataclasses.replace(
            drawings.adjust(bench.moment()),
            focus=highlights.check
            or (course.step.test_in_focus(bench.moment()) if course else None),
            stretch=highlights.stretch,
            underlay=drawings.under,
            overlay=partial(self._draw_over, drawings, highlights, line),
            rivals=() if bench.split else [rival.run for rival in rivals],
        )
        if self.patched:
            return self._before_and_after(own, self.patched)
        if line and not self._tells_a_story(own):
            own = dataclasses.replace(
                own,
                known_traces={},
                posed=line.ball,
                finding=None,
                beside=None,
                explains=own.finding,
                t=None,
                stage=None,
            )
        if not (bench.split and rivals):
            return [own]
        others = (
            dataclasses.replace(bench.moment(r), stretch=highlights.stretch, overlay=drawings.over)
            for r in rivals
        )
        return [
            dataclasses.replace(moment, heading=f"{one.run.solver}\t{verdict_of(bench, one).text}")
            for moment, one in zip(
                side_by_side([own, *others]), [bench.analysis, *rivals], strict=True
            )
        ]

    def _tells_a_story(self, moment: Moment) -> bool:
        """A game's lines are stepped through with the fault's paths in sight."""
        is_of_a_fault = moment.finding is not None and moment.finding.severity == "fault"
        return self._own.is_live and is_of_a_fault and "story" in self._bench.look.layers

    def _before_and_after(self, before: Moment, patched: Analysis) -> list[Moment]:
        bench = self._bench
        after = dataclasses.replace(
            bench.moment(patched),
            stretch=before.stretch,
            overlay=before.overlay,
            block_names=before.block_names,
        )
        moments = side_by_side([dataclasses.replace(before, underlay=None), after])
        return [
            dataclasses.replace(moment, heading=f"{title}\t{verdict_of(bench, one).text}")
            for moment, title, one in zip(
                moments, ("Before", "After"), (bench.analysis, patched), strict=True
            )
        ]

    def _draw_over(
        self, drawings: Drawings, highlights: Highlights, line: SourceLine | None, sketch: Sketch
    ) -> None:
        bench = self._bench
        drawings.over(sketch)
        if drawings.shots:
            return
        if line and sketch.tells_a_story and not self.patched:
            draw_ball_at_line(sketch, line.ball, line.number, bench.stretch_of(-1, line.ball))
        if dragged := self._own.paths.dragged:
            usual = bench.stretch_of(-1, dragged) if isinstance(dragged, Ball) else 1.0
            draw_dragged(sketch, dragged, highlights.stretch or usual)
        draw_grips(sketch, bench, highlights, line.blocks if line else (), not self._own.is_on_show)
