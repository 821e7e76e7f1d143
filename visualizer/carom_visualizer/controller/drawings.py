"""What is drawn under and over a run, on the canvas and in an exported picture alike."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from carom.geometry import Point
from carom.run.measured import Measured
from carom_visualizer.figure.draw_game import draw_fixed_path, draw_game_picture
from carom_visualizer.figure.draw_motion import draw_earlier_path
from carom_visualizer.figure.draw_shots import LEGEND, ShotsDrawing
from carom_visualizer.figure.glossary import Entry
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.vector_drawings import VectorDrawing
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.exploring import Explorer, HuntDrawing
from carom_visualizer.workbench.game_answers import GamePicture
from carom_visualizer.workbench.game_views import GameViews
from carom_visualizer.workbench.own_game import OwnGame
from carom_visualizer.workbench.revision import EarlierPath


class Drawings(NamedTuple):
    earlier: tuple[EarlierPath, ...]
    hunt: HuntDrawing | None
    vectors: VectorDrawing | None
    picture: GamePicture | None
    fixed_path: Sequence[Point]
    shots: ShotsDrawing | None
    solid_map: Measured | None
    block_names: Mapping[str, str] | None
    frame: int
    """The one that `block_names` are of."""
    lit_shot: int | None = None

    def adjust(self, moment: Moment) -> Moment:
        """Give a moment of the run on show what its game's code has added."""
        if self.shots:
            return dataclasses.replace(moment, finding=None, traced=False)
        if self.fixed_path:  # in place of what should have happened
            moment = dataclasses.replace(
                moment, finding=None, beside=moment.finding, is_outdated=True
            )
        names = self.block_names
        names = {} if names and moment.frame != self.frame else names
        return dataclasses.replace(moment, solid_map=self.solid_map, block_names=names)

    def under(self, sketch: Sketch) -> None:
        if self.shots:
            self.shots.draw(sketch, self.lit_shot)
        elif self.picture:
            draw_game_picture(sketch, *self.picture)
        if self.hunt:
            self.hunt.draw(sketch)

    def over(self, sketch: Sketch) -> None:
        if self.earlier and sketch.shows("trail"):
            first = self.earlier[-1].last_frame - sketch.look.path_ahead
            for run, last in self.earlier:
                draw_earlier_path(sketch, run, first, last)
        if self.fixed_path and not self.shots:
            draw_fixed_path(sketch, self.fixed_path)
        if self.vectors:
            self.vectors.draw(sketch)

    def legend(self) -> list[Entry]:
        return list(LEGEND) if self.shots else self.hunt.legend() if self.hunt else []


def drawings_of(
    bench: Workbench,
    explorer: Explorer,
    course: Course | None,
    own: OwnGame,
    views: GameViews,
    stretch: float | None = None,
) -> Drawings:
    vectors = course.drawing(stretch) if course else None
    verdict = (
        own.verdict(fault) if own.is_recorded_on_show and (fault := bench.fault_on_show) else None
    )
    path = verdict.path if verdict else ()
    of_the_game = own.picture, path, views.drawing, own.solid_map, own.block_names, bench.frame
    return Drawings(bench.revision.earlier, explorer.drawing(), vectors, *of_the_game)
