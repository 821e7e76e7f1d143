"""A run that a game made. It is built frame by frame, and can go on growing."""

import copy
import dataclasses
from array import array
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carom import limits
from carom.errors import CaromError
from carom.geometry import Vec
from carom.run.block_history import BlockHistory, BlockHistoryAt
from carom.run.block_log import BlockLog
from carom.run.game_log import GameLog
from carom.run.house_rules import HouseRules, Learnt, learn_house_rules
from carom.run.measured import Measured, find_test_shots
from carom.run.motion import fit_motion, gravity_per_frame
from carom.run.recorded_trace import trace_step
from carom.run.run import Run
from carom.run.steps import LoggedSteps
from carom.scene import Ball, Block, Blocks, Scene
from carom.scene.checks import check_count
from carom.scene.model import replace_unchecked
from carom.scene.possible import require_ball
from carom.tolerances import TOLERANCES
from carom.trace import FullTrace

_COLUMNS = 8  # x, y, vx, vy, width, height, is round, is held


class Recording(Run):
    """A run that a game made, as `load_recording` returns it.

    To build one in code, give the scene of its `settings`, call `add_frame` for each frame, and
    then `settle`. `states` holds velocities in the game's own units, fitted to the path if none
    were logged. `ball_at` gives pixels a frame. Under gravity they are as in a scene, whenever the
    game adds it: a step is the velocity before it, plus `scene.gravity`.
    """

    may_be_interrupted = True
    can_rerun = has_solver = knows_health = knows_block_motion = False
    learns = True
    """False for a game whose log is known to be right and to have every hint."""

    def __init__(self, settings: Scene) -> None:
        self.block_log = BlockLog()
        super().__init__(settings, "recording", self.block_log.history)
        self.speed_is_given = True
        """False if the log has no rule on speed, so that it is learnt."""
        self.unknown_keys: dict[str, set[str]] = {}
        """Keys that change the geometry and are not read, each with the ids of its blocks."""
        self.events: dict[int, str] = {}
        self.measured: Measured | None = None
        """What experiments on the game have shown, if `carom record` made any."""
        self.changed_from = -1
        """The first frame that the latest `settle` added, or reads otherwise than before."""
        self._settings = settings
        self._rows = array("d")
        self._ball_counts = array("q")
        self._durations = array("d")
        self._most_balls = 1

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
        """Add the next frame. Call `settle` before reading it.

        Args:
            balls: Each ball, with whether it is held. A velocity of NaN was not logged, and a
                ball at NaN is out of play.
            blocks, paddles: The whole lists. Left out, they are as before.
            dt: Seconds since the frame before. With it, velocities are per second.
            event: Any text. The game placed the ball on purpose, so this step is not judged.
            removed: The ids of blocks that something other than a ball took away.
        """
        frame = len(self._ball_counts)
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
        """Work out the run from the frames added so far. An impossible ball raises `CaromError`."""
        counts = np.array(self._ball_counts)
        table = np.full((len(counts), self._most_balls, _COLUMNS), np.nan)
        table[np.arange(self._most_balls) < counts[:, None]] = np.reshape(
            self._rows, (-1, _COLUMNS)
        )
        if not counts.any():
            raise CaromError("no frame has a ball in it")
        _require_possible(table)
        marked = table[..., 7] == 1
        marked[list(self.events)] = True
        # Balls are known by their place in the list, so when it changes they may have swapped.
        marked[1:] |= (counts[1:] != counts[:-1])[:, None]
        self._log = GameLog(
            self._settings,
            table[..., :2],
            table[..., 2:4],
            table[..., 4:6],
            table[..., 6] == 1,
            marked,
            np.array(self._durations),
            self.block_log,
            self.speed_is_given,
            self.unknown_keys,
            self.measured,
        )
        before = copy.copy(self) if self.changed_from >= 0 else None
        self.motion = fit_motion(self._log)
        self.hits = self.history.damaged
        self._read_with(self._learn(keeps_hitbox=False))
        self.changed_from = self._first_difference(before) if before else 0

    def _first_difference(self, before: "Recording") -> int:
        old, new, last = before.house_rules, self.house_rules, before.last_frame
        if (
            dataclasses.replace(old, excused_turns=new.excused_turns, remarks=new.remarks) != new
            or before.rounding_error != self.rounding_error
            or before.motion.gravity != self.motion.gravity
            or before.states.shape[1] != self.states.shape[1]
        ):
            return 0
        differs = ~np.isclose(before.states, self.states[: last + 1], equal_nan=True).all(axis=2)
        then, now = before._steps(), self._steps()
        differs |= ~np.isclose(then.paces(0, last), now.paces(0, last), TOLERANCES.pace)[:, None]
        for flags in (LoggedSteps.placed, LoggedSteps.skipped, LoggedSteps.turned):
            differs |= flags(then, 0, last) != flags(now, 0, last)
        excused = [frame for frame, _ in old.excused_turns.keys() ^ new.excused_turns.keys()]
        return min([last + 1, *excused, *np.flatnonzero(differs.any(axis=1))[:1].tolist()])

    def _learn(self, keeps_hitbox: bool) -> Learnt:
        if self.learns and not np.isnan(self._log.positions).all():
            return learn_house_rules(self._log, self.motion, keeps_hitbox)
        marked = self._log.marked
        return Learnt(HouseRules(self._settings.arena), self._log, marked, np.zeros_like(marked))

    def _read_with(self, learnt: Learnt) -> None:
        self._learnt, self.house_rules = learnt, learnt.rules
        self.rounding_error = max(
            self.motion.rounding, self.measured.margin if self.measured else 0
        )
        self.velocity_error = self.motion.velocity_error
        self.states = np.concatenate([learnt.log.positions, self.motion.velocities], axis=2)
        self._logged_steps = LoggedSteps(self.motion, learnt)
        settings = replace_unchecked(
            self._settings,
            arena=learnt.rules.arena,
            gravity=gravity_per_frame(self.motion, self.first_frame),
            balls_collide=self._settings.balls_collide or learnt.rules.balls_collide,
        )
        self.parts = [self.block_log.index(), *settings.all_blocks.parts]
        first = int(np.argmax(~np.isnan(self.states[..., 0]).all(axis=1)))
        # A scene needs a ball, even if every one that was logged is NaN.
        balls = tuple(self.balls_at(first)) or (Ball(0.0, 0.0, 0.0, 0.0, 1.0, 1.0, "round"),)
        self.scene = replace_unchecked(settings, balls=balls, frames=self.last_frame)

    def _as_logged(self) -> "Recording":
        other = copy.copy(self)
        other._read_with(self._learn(keeps_hitbox=True))
        return other

    def _steps(self) -> LoggedSteps:
        return self._logged_steps

    def turns(self, first: int = 1, last: int | None = None) -> list[int]:
        frames = super().turns(first, last)
        return [frame for frame in frames if self.motion.turns[frame].any()]

    def _blocks_in_motion(self, frame: int) -> Blocks:
        self._check(frame)
        return Blocks(self.parts, _InMotion(self.history, frame))

    def traces(self, frame: int) -> dict[int, FullTrace]:
        traces = {}
        for number in range(self.states.shape[1] if frame else 0):
            before, after = self.ball_at(frame - 1, number), self.ball_at(frame, number)
            if before and after and not self._learnt.placed[frame, number]:
                pace = float(self.motion.paces[frame - 1])
                before = before.going(before.velocity + self.motion.gravity * pace**2)
                after = after.going(Vec(*self.states[frame, number, 2:].tolist()) * pace)
                traces[number] = trace_step(self, frame, number, before, after)
        return traces

    def scene_at(self, frame: int) -> Scene:
        balls = self.balls_at(frame)
        if not balls:
            raise CaromError(f"frame {frame} has no ball in play, so it cannot become a scene")
        breaks = {name for names in self.history.damaged.values() for name in names}
        blocks = tuple(
            block.replace(health=1) if block.health is None and block.id in breaks else block
            for block in self._blocks_in_motion(frame)
            if not block.wall
        )
        return self._scene_from(frame, balls=tuple(balls), blocks=blocks, frames=60)

    def _ball(self, frame: int, number: int, x: float, y: float, vx: float, vy: float) -> Ball:
        pace, log = float(self.motion.paces[frame]), self._learnt.log
        width, height = log.sizes[frame, number].tolist()
        if log.is_round[frame, number]:
            return Ball(x, y, vx * pace, vy * pace, width, width, "round")
        return Ball(x, y, vx * pace, vy * pace, width, height, "box")

    def _as_given(self) -> NDArray[np.float64]:
        absent = self.motion.source == "absent"
        velocities = self.motion.velocities if absent else self._log.velocities
        return np.concatenate([self._log.positions, velocities], axis=2)


def count_frames(recording: Recording) -> int:
    """Count the frames that were added, whether or not they are settled."""
    return len(recording._ball_counts)


def last_played(run: Run) -> int:
    """Give the last frame of play. In a watched run, test shots may follow it."""
    shots = find_test_shots(run.events) if isinstance(run, Recording) else {}
    return min(shots, default=run.last_frame + 1) - 1


def logged_positions(recording: Recording) -> NDArray[np.float64]:
    """Return each ball's centre as it was logged, by frame and ball. NaN is out of play."""
    return recording._log.positions


def as_learnt(recording: Recording) -> Learnt:
    """Return its log as the house rules read it."""
    return recording._learnt


def begin_at(recording: Recording, frame: int) -> None:
    """Give the first frame that is added this number. Before it, no ball is in play."""
    recording.first_frame = frame
    recording._ball_counts.extend([0] * frame)
    recording._durations.extend([np.nan] * frame)


def _require_possible(table: NDArray[np.float64]) -> None:
    """All the balls at once, since a recording has very many. A NaN means "not known" here."""
    sizes, in_play = table[..., 4:6], ~np.isnan(table[..., 0])
    possible = ((sizes > 0) & (sizes < np.inf)).all(axis=2) & ~np.isinf(table[..., :4]).any(axis=2)
    for frame, number in np.argwhere(in_play & ~possible)[:1].tolist():
        row = table[frame, number].tolist()
        x, y, vx, vy = (value if value == value else 0.0 for value in row[:4])
        require_ball(f"frame {frame}: balls[{number}]", Ball(x, y, vx, vy, row[4], row[5], "box"))


class _InMotion(NamedTuple):
    """One frame's blocks, each with the velocity that takes it to its place in the next."""

    history: BlockHistory
    frame: int

    def get(self, block_id: str, original: Block, /) -> Block | None:
        block = BlockHistoryAt(self.history, self.frame).get(block_id, original)
        later = block and BlockHistoryAt(self.history, self.frame + 1).get(block_id, original)
        if block is None or later is None or later is block:
            return block
        vx, vy = later.rect.centre - block.rect.centre
        return block.replace(vx=vx, vy=vy)
