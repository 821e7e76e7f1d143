"""A run: the state at every frame, whether a solver made it or a game did."""

import copy
import math
from collections.abc import Iterator
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from carom.errors import CaromError
from carom.geometry import Point, Vec
from carom.run.block_history import BlockHistory, BlockHistoryAt
from carom.run.game_log import BrokenBall
from carom.run.house_rules import HouseRules
from carom.run.solver_call import SolverError
from carom.run.stepping import SourceLine
from carom.run.steps import Steps
from carom.scene import Ball, Blocks, Scene, View
from carom.scene.annotations import with_annotations
from carom.scene.model import replace_unchecked
from carom.trace import FullTrace

_NO_HOUSE_RULES = HouseRules()
_R = TypeVar("_R", bound="Run")


class Run:
    """The state at every frame, from `simulate` or `load_recording`.

    Frame 0 is the start. What happens in the step from n − 1 to n belongs to frame n.

    Attributes:
        states: An array by frame and ball: x, y (pixels), vx, vy. NaN while out of play.
        hits: For each frame that has any, the ids of the blocks struck.
        error: The `SolverError` that ended it early, or None.
        warnings: What may make it unreliable, in words.
    """

    can_rerun = True
    """Its scene gives these frames again, so it can be edited or run under another solver."""
    has_solver = True
    """A solver that Carom can call made the moves."""
    knows_health = True
    """A block with no health is known to be unbreakable."""
    knows_block_motion = True
    """Each block moves at its velocity throughout a step, and in no other way."""
    may_be_interrupted = False
    """Something other than the solver may stop or place a ball, or take a block away."""
    first_frame = 0
    """The number of the scene's own state. Before it, no ball is in play."""
    timeout: float | None = None
    """How many seconds to wait for a solver that runs elsewhere. None is as long as it takes."""

    def __init__(self, scene: Scene, solver: str, history: BlockHistory) -> None:
        self.scene = scene
        self.solver = solver
        self.history = history
        self.parts = scene.all_blocks.parts
        """Every block that ever stands, indexed."""
        self.states: NDArray[np.float64] = np.array([[_row(ball) for ball in scene.balls]])
        """By frame and ball: x, y, vx, vy. A ball that is out of play is NaN."""
        self.warnings: list[str] = []
        self.hits: dict[int, list[str]] = {}
        """The ids of the blocks struck, for each frame that has any, in order."""
        self.bends: dict[int, dict[int, list[Point]]] = {}
        """By frame and ball, where the centre was at each bounce, if the solver said."""
        self.error: SolverError | None = None
        """Why the run ends early, if it does. It belongs to the frame after the last."""
        self.house_rules = _NO_HOUSE_RULES
        self.broken_balls: list[BrokenBall] = []
        self.rounding_error = float(scene.rounding != "none")
        """How far rounding may have moved the ball from where it was meant to be."""
        self.velocity_error = 0.0
        """How far out a velocity may be, if it was fitted to the path."""

    @property
    def last_frame(self) -> int:
        """The number of its last frame."""
        return len(self.states) - 1

    @property
    def can_extend(self) -> bool:
        """Can `extend` add frames?"""
        return False

    def extend(self, last_frame: int, until: float = math.inf) -> None:
        """Go on to `last_frame` if it can, unless `time.perf_counter()` passes `until` first."""

    def __repr__(self) -> str:
        return f"<Run of {self.last_frame} frames under {self.solver}>"

    def ball_at(self, frame: int, number: int = 0) -> Ball | None:
        """Ball `number` in this `frame`, or None if it is out of play.

        Its velocity is in pixels a frame. A frame that the run lacks raises `CaromError`.
        """
        self._check(frame)
        x, y, vx, vy = self.states[frame, number].tolist()
        if x != x:
            return None
        return self._ball(frame, number, x, y, vx, vy)

    def balls_at(self, frame: int) -> list[Ball]:
        """The balls that are in play in this `frame`."""
        balls = (self.ball_at(frame, number) for number in range(self.states.shape[1]))
        return [ball for ball in balls if ball]

    def blocks_at(self, frame: int) -> Blocks:
        """The blocks that stand in this `frame`, with their places and health then."""
        self._check(frame)
        return Blocks(self.parts, BlockHistoryAt(self.history, frame))

    def traces(self, frame: int) -> dict[int, FullTrace]:
        """By ball number, how the step into this `frame` was worked out. Frame 0 has none."""
        raise NotImplementedError

    def lines(self, frame: int, ball: int) -> list[SourceLine]:
        """The lines of the solver's code that moved ball number `ball` into this `frame`."""
        return []

    def scene_at(self, frame: int) -> Scene:
        """A new scene whose frame 0 is this `frame`."""
        raise NotImplementedError

    def turns(self, first: int = 1, last: int | None = None) -> list[int]:
        """The frames from `first` to `last` in which a ball's velocity changes.

        A ball that the game placed does not count, and nor does gravity. `last` defaults to the
        last frame.
        """
        last = self.last_frame if last is None else last
        velocities = self.states[first - 1 : last + 1, :, 2:]
        changed = (np.abs(np.diff(velocities, axis=0)) > 0).any(axis=2)
        if any(self.scene.gravity):
            changed = self._steps().turned(first, last)
        changed = changed & ~self._steps().placed(first, last)
        frames: list[int] = (np.flatnonzero(changed.any(axis=1)) + first).tolist()
        return frames

    def path(self, number: int, first: int, last: int) -> list[Point]:
        """The centres of ball `number` from frame `first` to `last`, with those at its bounces."""
        places = self.states[first : last + 1, number, :2].tolist()
        points: list[Point] = []
        for frame, (x, y) in enumerate(places, first):
            if frame > first and frame in self.bends:
                points += self.bends[frame].get(number, ())
            points.append((x, y))
        return points

    def to_dict(self) -> dict[str, Any]:
        """What `carom run --json` prints."""
        error = {"error": str(self.error)} if self.error else {}
        return {"solver": self.solver, "frames": list(list_frames(self)), **error}

    def _steps(self) -> Steps:
        return Steps(self.states, self.scene.balls, Vec(*self.scene.gravity))

    def _blocks_in_motion(self, frame: int) -> Blocks:
        return self.blocks_at(frame)

    def _as_logged(self) -> "Run":
        return self

    def _is_waiting(self) -> bool:
        return False

    def _kept_findings(self) -> list[dict[str, Any]] | None:
        return None

    def _excerpt(self) -> str:
        return ""

    def _snapshot(self) -> Self:
        snapshot = copy.copy(self)
        snapshot.hits, snapshot.timeout = dict(self.hits), None
        snapshot.history = copy.copy(self.history)
        snapshot.history.tracks = dict(self.history.tracks)
        return snapshot

    def _ball(self, frame: int, number: int, x: float, y: float, vx: float, vy: float) -> Ball:
        first = self.scene.balls[number]
        return Ball(x, y, vx, vy, first.width, first.height, first.shape)

    def _as_given(self) -> NDArray[np.float64]:
        return self.states

    def _check(self, frame: int) -> None:
        if not 0 <= frame < len(self.states):
            raise CaromError(f"there is no frame {frame}: this run has 0 to {self.last_frame}")

    def _scene_from(self, frame: int, **changes: Any) -> Scene:
        """With its view and its notes as they are for a scene that starts at `frame`."""
        view = self.scene.view
        view = View(area=view.area, layers=view.layers, compare=view.compare)
        scene = replace_unchecked(self.scene, view=view, excerpt="", **changes)
        return with_annotations(scene, scene, frame - self.first_frame)


def get_steps(run: Run) -> Steps:
    """Return what is known of the steps that the run has so far."""
    return run._steps()


def blocks_in_motion(run: Run, frame: int) -> Blocks:
    """Return the blocks at `frame`, each with the velocity that takes it to its next place."""
    return run._blocks_in_motion(frame)


def as_logged(run: Run) -> Run:
    """Return the same frames, with the ball neither moved nor resized to suit its bounces."""
    return run._as_logged()


def is_waiting(run: Run) -> bool:
    """Is something that was asked for still on its way from a worker?"""
    return run._is_waiting()


def kept_findings(run: Run) -> list[dict[str, Any]] | None:
    """Return the fields of each finding, if the run was cut from a longer one that was judged."""
    return run._kept_findings()


def excerpt_of(run: Run) -> str:
    """Return the scene's excerpt that the run was read from, or ""."""
    return run._excerpt()


def take_snapshot(run: _R) -> _R:
    """Copy the frames so far, for another thread to read while the run goes on."""
    return run._snapshot()


def list_frames(run: Run) -> Iterator[dict[str, Any]]:
    """Yield each frame as plain data, as `Run.to_dict` lists them."""
    for frame, balls in enumerate(run._as_given()):
        rows = (balls + 0.0).tolist()  # adding 0 turns −0 into 0
        yield {
            "frame": frame,
            "balls": [{"position": r[:2], "velocity": r[2:]} for r in rows if r[0] == r[0]],
            "hits": list(run.hits.get(frame, ())),
        }


def _row(ball: Ball) -> tuple[float, float, float, float]:
    return float(ball.x), float(ball.y), float(ball.vx), float(ball.vy)
