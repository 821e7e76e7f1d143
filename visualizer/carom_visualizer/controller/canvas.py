"""The picture in the middle of the window."""

import dataclasses
from collections.abc import Sequence
from functools import partial

from carom import Rect, Vec
from carom_visualizer.controller.banners import verdict_of
from carom_visualizer.controller.drawings import Drawings, drawings_of
from carom_visualizer.controller.grips import Highlights, draw_grips
from carom_visualizer.controller.lesson_mode import LessonMode
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.compose import Layout, Memory, compose, split
from carom_visualizer.figure.draw_game import draw_hand
from carom_visualizer.figure.moment import Moment, side_by_side
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.code_walk import CodeWalk
from carom_visualizer.workbench.exploring import Explorer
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
    ) -> None:
        self._own = own
        self._bench, self._explorer, self._walk, self._lessons = bench, explorer, walk, lessons
        self.rect = self.above_legend = Rect(0, 0, 800, 600)
        self.panes = [self.rect]
        self.figure: Figure | None = None
        """The last that was composed, with the moment of its first pane."""
        self.moment: Moment | None = None
        self._memory: Memory = {}

    def place(self, rect: Rect) -> None:
        bench, self.rect = self._bench, rect
        # The legend's room is fixed, so that the view does not jump as its entries change.
        legend = min(_LEGEND_ROOM * bench.look.scale, rect.height / 4) if bench.look.legend else 0
        self.above_legend = rect._replace(height=max(1.0, rect.height - legend))
        count = 1 + len(bench.rivals) if bench.split else 1
        self.panes = split(self.above_legend, count, bench.look.markup.columns)
        bench.viewport.place(self.panes[0], bench.scene.y_axis == "up")

    def camera_at(self, point: Vec) -> Camera:
        pane = next((pane for pane in self.panes if pane.contains(point)), self.panes[0])
        return self._bench.camera._replace(viewport=pane)

    def compose(self, highlights: Highlights, covered: Sequence[Rect] = ()) -> Figure:
        """Labels keep off the places that are `covered`."""
        bench, look, rect = self._bench, self._bench.look, self.rect
        drawings = drawings_of(
            bench, self._explorer, self._lessons.course, self._own, highlights.stretch
        )
        moments = self._moments(drawings, highlights)
        top = self.above_legend.bottom
        legend = Rect(rect.x, top, rect.width, rect.bottom - top)
        entries = (drawings.legend() or None) if look.legend else ()
        layout = Layout(self.panes, legend, legend, entries, [])
        cameras = (bench.camera._replace(viewport=pane) for pane in self.panes)
        views = list(zip(moments, cameras, strict=False))
        self.moment = moments[0]
        size = rect.right, rect.bottom
        self.figure = compose(size, layout, views, look, self._memory, covered, bench.is_changing)
        return self.figure

    def _moments(self, drawings: Drawings, highlights: Highlights) -> list[Moment]:
        bench, walk, rivals = self._bench, self._walk, self._bench.rivals
        line = walk.line if walk.active and walk.frame == bench.frame else None
        course = self._lessons.course
        own = dataclasses.replace(
            bench.moment(),
            focus=highlights.check
            or (course.step.test_in_focus(bench.moment()) if course else None),
            stretch=highlights.stretch,
            underlay=drawings.under,
            overlay=partial(self._draw_over, drawings, highlights, line.blocks if line else []),
            rivals=() if bench.split else [rival.run for rival in rivals],
        )
        if drawings.fixed_path:  # in place of what should have happened
            own = dataclasses.replace(own, finding=None, beside=own.finding)
        if line:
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

    def _draw_over(
        self, drawings: Drawings, highlights: Highlights, named: Sequence[str], sketch: Sketch
    ) -> None:
        drawings.over(sketch)
        if hand := self._own.dragged_ball:
            draw_hand(sketch, hand, highlights.stretch or self._bench.stretch_of(-1, hand))
        draw_grips(sketch, self._bench, highlights, named)
