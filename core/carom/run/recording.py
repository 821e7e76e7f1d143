"""A run that a game made. It is built frame by frame, and can go on growing."""

import copy
from array import array
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carom import limits
from carom.errors import CaromError
from carom.geometry import Vec
from carom.run.block_log import BlockLog
from carom.run.calibration import Calibration, calibrate_hitbox, calibrate_units
from carom.run.recorded_trace import trace_step
from carom.run.run import Run
from carom.scene import Ball, Block, Blocks, Scene
from carom.scene.blocks import Overlay
from carom.scene.checks import check_count
from carom.trace import FullTrace

_COLUMNS = 8  # x, y, vx, vy, width, height, is round, is held


class BrokenBall(NamedTuple):
    """The first frame of a stretch in which a ball's numbers cannot be used."""

    frame: int
    ball: int
    what: str
    """Such as "Its velocity is (NaN, NaN), which is not finite"."""


class Recording(Run):
    """Call `add_frame` for each frame, then `settle` before looking at it.

    `states` holds velocities in the game's own units; `ball_at` gives pixels a frame.
    """

    recorded = True
    calibrates = True
    """False for a game whose units and hitbox are known to be right."""

    def __init__(self, settings: Scene) -> None:
        self.block_log = BlockLog()
        super().__init__(settings, "recording", self.block_log.history)
        self.speed_is_given = True
        """False if the log has no rule on speed, so that it is learnt."""
        self.broken_balls: list[BrokenBall] = []
        self.unknown_keys: dict[str, set[str]] = {}
        """Keys that change the geometry and are not read, each with the ids of its blocks."""
        self.events: dict[int, str] = {}
        self.calibration = Calibration()
        self._settings = settings
        self._rows = array("d")
        self._ball_counts = array("q")
        self._durations = array("d")
        self._most_balls = 1
        self._calibrated_at = 0

    @property
    def frames_added(self) -> int:
        return len(self._ball_counts)

    def start_with(self, blocks: Iterable[Block], paddles: Iterable[Block]) -> None:
        """The blocks that stand until a frame lists others."""
        self.block_log.add_frame(0, blocks, paddles)

    def add_frame(
        self,
        balls: Sequence[tuple[Ball, bool]],
        blocks: Iterable[Block] | None = None,
        paddles: Iterable[Block] | None = None,
        *,
        dt: float | None = None,
        event: str | None = None,
        removed: Collection[str] = (),
    ) -> None:
        """Each ball comes with whether it is held. Lists that are left out stay as they were.

        A velocity of NaN is one that was not logged. A ball at NaN is out of play.
        """
        frame = self.frames_added
        self._most_balls = max(self._most_balls, len(balls))
        if frame * self._most_balls > limits.BALL_FRAMES or len(balls) > limits.BALLS:
            check_count("balls", len(balls), limits.BALLS)
            limits.check_frames(frame, self._most_balls)
        self.block_log.add_frame(frame, blocks, paddles, removed)
        for b, held in balls:
            self._rows.extend((b.x, b.y, b.vx, b.vy, b.width, b.height, b.shape == "round", held))
        self._ball_counts.append(len(balls))
        self._durations.append(np.nan if dt is None else dt)
        if event is not None:
            self.events[frame] = event

    def settle(self) -> None:
        """Take in the frames added so far."""
        counts = np.array(self._ball_counts)
        if not counts.any():
            raise CaromError("no frame has a ball in it")
        self._table = np.full((len(counts), self._most_balls, _COLUMNS), np.nan)
        in_play = np.arange(self._most_balls) < counts[:, None]
        self._table[in_play] = np.frombuffer(self._rows).reshape(-1, _COLUMNS)
        self._placed: NDArray[np.bool_] = self._table[:, :, 7] == 1
        self._placed[list(self.events)] = True
        # Balls are known by their place in the list, so when it changes they may have swapped.
        self._placed[1:] |= (counts[1:] != counts[:-1])[:, None]
        self.hits = self.history.damaged

        self.parts = [self.block_log.index(), *self._settings.all_blocks.parts]

        self._calibrate()
        first = int(np.argmax(counts > 0))
        self.scene = self._settings.replace(
            balls=tuple(self.balls_at(first)), frames=len(counts) - 1
        )

    def _calibrate(self) -> None:
        self.states, self._sizes = self._table[:, :, :4], self._table[:, :, 4:6]
        durations = np.array(self._durations)
        timed = ~np.isnan(durations)
        usual = float(np.median(durations[timed])) if timed.any() else 1.0
        # A line's dt is the time before it; a velocity is spent in the time after.
        self._paces = np.append(np.where(timed, durations, usual)[1:], usual)
        if not self.calibrates:
            return
        scale, units = calibrate_units(self.states, self._paces, self._placed, bool(timed.any()))
        self._paces = self._paces * scale
        if self.last_frame >= 1.25 * self._calibrated_at:
            self._calibrated_at = self.last_frame
            self.calibration = calibrate_hitbox(self)
        self._apply(self.calibration._replace(units=units))

    def _apply(self, calibration: Calibration) -> None:
        self.calibration = calibration
        self.states = self._table[:, :, :4] + (*calibration.shift, 0.0, 0.0)
        self._sizes = np.maximum(self._table[:, :, 4:6] + calibration.growth, limits.SMALLEST_BALL)

    def recalibrated(self, calibration: Calibration) -> "Recording":
        """The same frames, read with another hitbox."""
        other = copy.copy(self)
        other._apply(calibration._replace(units=self.calibration.units))
        return other

    def paces(self, first: int, last: int) -> NDArray[np.float64]:
        return self._paces[first : last + 1]

    def sizes(self, first: int, last: int) -> NDArray[np.float64]:
        return self._sizes[first : last + 1]

    def placed(self, first: int, last: int) -> NDArray[np.bool_]:
        return self._placed[first : last + 1]

    def blocks_in_motion(self, frame: int) -> Blocks:
        now, then = self.blocks_at(frame), self.blocks_at(min(frame + 1, self.last_frame))
        moving = Overlay(now)
        for number in self.parts[0].roaming:
            name = self.parts[0].blocks[number].id
            if (block := now.get(name)) and (later := then.get(name)):
                vx, vy = later.rect.centre - block.rect.centre
                moving[name] = block.replace(vx=vx, vy=vy)
        return Blocks(self.parts, moving)

    def traces(self, frame: int) -> dict[int, FullTrace]:
        traces = {}
        for number in range(self.states.shape[1] if frame else 0):
            before, after = self.ball_at(frame - 1, number), self.ball_at(frame, number)
            if before and after and not self._placed[frame, number]:
                after = after.going(
                    Vec(*self.states[frame, number, 2:].tolist()) * float(self._paces[frame - 1])
                )
                traces[number] = trace_step(before, after, self.blocks_in_motion(frame - 1))
        return traces

    def scene_at(self, frame: int) -> Scene:
        balls = self.balls_at(frame)
        if not balls:
            raise CaromError(f"frame {frame} has no ball in play, so it cannot become a scene")
        breaks = {name for names in self.history.damaged.values() for name in names}
        blocks = tuple(
            block.replace(health=1) if block.health is None and block.id in breaks else block
            for block in self.blocks_in_motion(frame)
            if not block.wall
        )
        return self._settings.replace(
            balls=tuple(balls), blocks=blocks, frames=60, view=self._view_from_start()
        )

    def _ball(self, frame: int, number: int, x: float, y: float, vx: float, vy: float) -> Ball:
        pace = float(self._paces[frame])
        width, height = self._sizes[frame, number].tolist()
        if self._table[frame, number, 6]:
            return Ball(x, y, vx * pace, vy * pace, width, width, "round")
        return Ball(x, y, vx * pace, vy * pace, width, height, "box")

    def _as_given(self) -> NDArray[np.float64]:
        return self._table[:, :, :4]
