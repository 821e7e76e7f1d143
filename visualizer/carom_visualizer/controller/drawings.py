"""What is drawn under and over a run, on the canvas and in an exported picture alike."""

from collections.abc import Sequence
from typing import NamedTuple

from carom.geometry import Point
from carom_visualizer.figure.draw_game import draw_fixed_path, draw_game_picture
from carom_visualizer.figure.draw_motion import draw_earlier_path
from carom_visualizer.figure.glossary import Entry
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.vector_drawings import VectorDrawing
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.exploring import Explorer, HuntDrawing
from carom_visualizer.workbench.game_answers import GamePicture
from carom_visualizer.workbench.own_game import OwnGame
from carom_visualizer.workbench.revision import EarlierPath


class Drawings(NamedTuple):
    earlier: tuple[EarlierPath, ...]
    hunt: HuntDrawing | None
    vectors: VectorDrawing | None
    picture: GamePicture | None
    fixed_path: Sequence[Point]

    def under(self, sketch: Sketch) -> None:
        if self.picture:
            draw_game_picture(sketch, *self.picture)
        if self.hunt:
            self.hunt.draw(sketch)

    def over(self, sketch: Sketch) -> None:
        if self.earlier and sketch.shows("trail"):
            first = self.earlier[-1].last_frame - sketch.look.path_ahead
            for run, last in self.earlier:
                draw_earlier_path(sketch, run, first, last)
        if self.fixed_path:
            draw_fixed_path(sketch, self.fixed_path)
        if self.vectors:
            self.vectors.draw(sketch)

    def legend(self) -> list[Entry]:
        return self.hunt.legend() if self.hunt else []


def drawings_of(
    bench: Workbench,
    explorer: Explorer,
    course: Course | None,
    own: OwnGame,
    stretch: float | None = None,
) -> Drawings:
    vectors = course.drawing(stretch) if course else None
    verdict = own.verdict(fault) if own.recheck and (fault := bench.fault_on_show) else None
    path = verdict.path if verdict else ()
    return Drawings(bench.revision.earlier, explorer.drawing(), vectors, own.picture, path)
