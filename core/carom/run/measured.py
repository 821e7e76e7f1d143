"""What experiments have shown of a game: its solid map, its serves and its randomness.

A watched run has this in its header, and the referee then learns less from the log.
"""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from carom.geometry import Rect, Vec
from carom.scene import Block

Pair = tuple[float, float]
TEST_SHOT = "test shot: "
"""The event of a test shot's first frame begins so, and goes on to say what it was fired at."""

Form = Literal[
    "whole",
    "centre-only",
    "corner-only",
    "misses-the-ends",
    "centre-distance",
    "other-size",
    "not-solid",
    "unknown",
]
"""How a thing is tested. Any but "whole" and "unknown" is also the name of a cause."""


class Outline(Struct, frozen=True, omit_defaults=True):
    """Where the ball's centre makes the game react to one brick or paddle."""

    surface: Literal["brick", "paddle"]
    rect: tuple[float, float, float, float]
    """The thing as it is drawn, where it stood when it was measured."""
    form: Form
    points: tuple[Pair, ...] = ()
    """The corners of a polygon, in order."""
    fact: str = ""
    """A sentence on how it differs from what is drawn, if it does."""
    is_harmless: bool = False
    """The difference may never matter, as at the back of a paddle."""

    def around(self, block: Block) -> list[Vec]:
        """Move the polygon to a like block. Each point keeps its distance from the nearer edge."""
        old, new = Rect(*self.rect), block.rect

        def moved(point: Pair, axis: int) -> float:
            side = (point[axis] > old.centre[axis]) - (point[axis] < old.centre[axis])
            growth = (new[2 + axis] - old[2 + axis]) / 2
            return point[axis] + new.centre[axis] - old.centre[axis] + side * growth

        return [Vec(moved(point, 0), moved(point, 1)) for point in self.points]


class Measured(Struct, frozen=True, omit_defaults=True):
    outlines: tuple[Outline, ...] = ()
    dots: tuple[Pair, ...] = ()
    """Places where the ball turns off something that is no known brick, paddle or wall."""
    spacing: float = 0.0
    """Between the places that were tried for `dots`."""
    margin: float = 0.0
    """Hitboxes are so much larger than what is drawn, which is too little for a player to see."""
    lost_at: dict[str, float] = {}
    """By open side: the x or y of the ball's centre at which the game takes it for lost."""
    random: tuple[str, ...] = ()
    """The surfaces that give the ball a random direction along themselves."""
    broken_bricks_stand: bool = False
    """A brick is still solid after it has gone."""
    names: dict[str, dict[str, str]] | None = None
    """By a fault's frame, and id: what the code calls the bricks. None if it has no index."""
    tested: str = ""
    """A sentence or two on what the test shots covered."""
    untested: str = ""
    """Why the paddle or the bricks could not be tested. With this, there is no all-clear."""

    def outline_of(self, block: Block) -> Outline | None:
        """Find the measurement of the most similar thing: by size, and then by place."""

        def difference(outline: Outline) -> tuple[float, float]:
            rect = Rect(*outline.rect)
            sizes = abs(rect.width - block.width) + abs(rect.height - block.height)
            return round(sizes), (rect.centre - block.rect.centre).length

        surface = "" if block.wall else "paddle" if block.paddle else "brick"
        return min((o for o in self.outlines if o.surface == surface), key=difference, default=None)


def find_test_shots(events: Mapping[int, str]) -> dict[int, str]:
    """Give each test shot's first frame, with what it was fired at. They follow all the play."""
    return {
        frame: event.removeprefix(TEST_SHOT)
        for frame, event in events.items()
        if event.startswith(TEST_SHOT)
    }


def shot_at(events: Mapping[int, str], frame: int) -> str:
    """Say what the test shot that has this frame was fired at. Empty if the frame is of play."""
    shots = find_test_shots(events)
    return shots.get(max((first for first in shots if first <= frame), default=-1), "")
