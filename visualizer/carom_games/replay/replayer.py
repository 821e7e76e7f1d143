"""Run a recorded play again, on the code as it is now."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from carom.run.game_log import Floats
from carom.run.recording import Recording, last_played, logged_positions
from carom_games.capture import Capture, Play
from carom_games.exit_messages import trouble_with
from carom_games.game import Game
from carom_games.layout import Ref
from carom_games.protocol import Advance, Job, Tracing, Write
from carom_games.recording.watched_run import TYPED, WatchedRun
from carom_games.running_game import RunningGame

Writes = dict[int, list[Write]]
"""By frame of the whole run."""


class Replayer:
    """Frames are numbered as in the whole run."""

    def __init__(self, run: WatchedRun, game: Game) -> None:
        self.run, self.game = run, game
        self.layout, self.values = run.layout, run.values
        """For the code as it is now, which may hold the ball in other variables."""
        self.measured = run.measured
        self.waits: dict[int, int] = {}
        """In each of these frames, a scripted ball waits where it was in an earlier one."""
        self.held_back: list[str] = []

    def script(self, frames: Iterable[int]) -> Writes:
        """List the writes that put the ball and the paddles where they were, in these frames."""
        refs, held = self.layout.refs, set(frames)
        # The frame in which it is let go is always the true one.
        taken = {f: self.waits.get(f, f) if f + 1 in held else f for f in sorted(held)}
        return {frame: list(_writes_of(refs, self.values[at])) for frame, at in taken.items()}

    def start(
        self,
        play: Play,
        capture: Capture,
        *,
        all_tables: bool = False,
        aims_until: int | None = None,
        may_rewind: bool = False,
    ) -> RunningGame:
        """Start the game, paused before this play. `capture` may hold earlier plays."""
        job = Job(
            "replay",
            play.seed,
            tape=play.tape,
            saved_files=play.saved_files,
            has_real_time=self.run.by_hand,
            moves_until=None if aims_until is None else aims_until - play.first_frame,
            tables=None if all_tables else self.layout.tables,
            may_rewind=may_rewind,
        )
        capture.skip_to(play.first_frame)
        capture.needed = self.layout.tables
        return RunningGame(self.game, job, capture)

    def advance(
        self,
        play: Play,
        last_frame: int,
        writes: Writes | None = None,
        traced: Iterable[int] = (),
        in_full: bool = False,
    ) -> Advance:
        """Make a request. With `in_full`, each line has its locals, and there is a picture."""
        first = play.first_frame
        frames = [frame - first for frame in traced]
        return Advance(
            last_frame - first,
            writes={
                f - first: own for f, own in (writes or {}).items() if first <= f <= last_frame
            },
            tracing=self.tracing(frames, in_full) if frames else None,
            picture=last_frame - first - 1 if in_full else None,
        )

    def tracing(self, frames: list[int], in_full: bool) -> Tracing:
        held = [body.table for body in self.layout.blocks if not body.is_drawn]
        held += [b.holder.table for b in self.layout.blocks if b.holder and not b.is_wall]
        return Tracing(frames, self.layout.ball_tables, held, in_full)

    def replay(
        self,
        play: Play,
        advance: Advance,
        capture: Capture,
        *,
        all_tables: bool = False,
        aims_until: int | None = None,
    ) -> str:
        """Replay into `capture`. Say how the game failed, if it did before the last frame."""
        with self.start(play, capture, all_tables=all_tables, aims_until=aims_until) as running:
            has_arrived = running.ask(advance)
        self.held_back += capture.held_back
        return "" if has_arrived else self.describe_trouble(capture)

    def describe_trouble(self, capture: Capture) -> str:
        if capture.ending and capture.ending.reason == "typed" and TYPED in self.run.lacks:
            return f"{self.game.name} waits for typed input, which this recording does not hold"
        return trouble_with(self.game, capture.ending, capture.count)


def _writes_of(refs: list[Ref], values: Floats) -> Iterator[Write]:
    """`values` are by ref and row."""
    for (table, column), rows in zip(refs, values.tolist(), strict=True):
        yield from (Write(table, n, column, v) for n, v in enumerate(rows) if math.isfinite(v))


def first_difference(recorded: Recording, replayed: Recording | None) -> int | None:
    """Find the first frame in which a ball is somewhere else, or other blocks are struck."""
    if replayed is None:
        return 0
    last = last_played(recorded)
    then, now = logged_positions(recorded)[: last + 1], logged_positions(replayed)
    frames, balls = min(len(then), len(now)), min(then.shape[1], now.shape[1])
    differs = ~np.isclose(then[:frames, :balls], now[:frames, :balls], equal_nan=True).all((1, 2))
    for one in (then, now):
        differs |= ~np.isnan(one[:frames, balls:]).all(axis=(1, 2))
    hits = recorded.hits, replayed.hits
    found = [
        frame
        for frame in {*hits[0], *hits[1]}
        if frame <= last and hits[0].get(frame) != hits[1].get(frame)
    ]
    found += np.flatnonzero(differs)[:1].tolist() + [frames] * (len(now) < len(then))
    return min(found, default=None)
