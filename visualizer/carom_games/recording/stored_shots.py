"""Test shots as a run stores them, so that they can be fired again at changed code.

A shot says where the ball is put, and not which variables are written. So it outlives a renaming.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from carom_games.protocol import Controls

Pair = tuple[float, float]
Box = tuple[float, float, float, float]
"""The centre's x and y, the width and the height."""
Surface = Literal["brick", "paddle", "wall", "ball", "miss"]


class _Data(Struct, frozen=True, omit_defaults=True):
    pass


class Placement(_Data, frozen=True, array_like=True):
    centre: Pair
    velocity: Pair
    like: int
    """A recorded frame in which the ball went as fast. Its other variables are taken from there."""


class Step(_Data, frozen=True):
    frames: int = 1
    ball: Placement | None = None
    controls: Controls | None = None
    is_parked: bool = False
    """The ball is put back before each frame."""
    delay: float = 0.0
    """Seconds by which the next frame is longer."""
    seed: int | None = None
    other: Placement | None = None
    """Where a second ball is put."""


Steps = tuple[Step, ...]


class Shot(_Data, frozen=True):
    aim: str
    """What it is fired at, as in "the left face of a brick"."""
    surface: Surface
    steps: Steps
    within: Box
    """It ends early once the ball's centre has left this."""
    setup: Steps = ()
    """What is done first, such as moving the paddle to a wall."""
    target: Box | None = None
    axis: int = 1
    """That of the normal of the face that it is fired at."""
    is_square_on: bool = False
    """It strikes so far from any corner that only one result can be right."""
    normal: Pair | None = None
    """That of what it is fired at, if this need not be along `axis`."""

    @property
    def placement(self) -> Placement:
        return next(step.ball for step in self.steps if step.ball)


Ending = Literal["flies", "lost", "stops", "jumps", "quits", "crashes", "hangs", "untried"]


class Outcome(_Data, frozen=True):
    ending: Ending = "flies"
    is_judged: bool = True
    fault: str = ""
    """Its kind and what it was on, as in "stuck paddle"."""
    has_turned: bool = False
    """Along the shot's `normal`, or else its `axis`."""
    has_damaged: bool = False
    leaves: Pair = (0.0, 0.0)
    """How far the ball goes in a step at the end, along each axis."""
    gain: float = 1.0
    """Its speed at the end, as a multiple of that at the start."""


class StoredShots(_Data, frozen=True):
    frame: int
    """They are all fired from this frame of the play."""
    setups: list[Steps]
    shots: list[tuple[int, Shot, Outcome]]
    """Each with the number of its setup, which is left out of the shot itself."""
    kept: list[tuple[int, int, int]]
    """The shots that follow the play in the log: each one's number, first frame and length."""
    pace: float = 1.0
    """A shot's step, as a multiple of its velocity."""
    frames_per_step: int = 1
    costly_sides: tuple[str, ...] = ()
    """A ball that is lost there ends the game."""

    def shot(self, number: int) -> Shot:
        setup, shot, _ = self.shots[number]
        return replace(shot, setup=self.setups[setup])
