"""Run a recorded play again, on the code as it is now."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from carom.errors import CaromError
from carom.run.game_log import Floats
from carom.run.recording import Recording, logged_positions
from carom_games.capture import Capture, Play
from carom_games.game import Game
from carom_games.layout import Layout, Ref
from carom_games.recording.run_file import WatchedRun
from carom_games.runtimes.python.process import GameProcess

Writes = dict[int, list[tuple[str, int, str, float]]]
"""By frame of the whole run: a table, a row, a column, and the value to put there."""


class Replayer:
    """Frames are numbered as in the whole run."""

    def __init__(self, run: WatchedRun, game: Game) -> None:
        self.run, self.game = run, game
        self.layout, self.values = run.layout, run.values
        """For the code as it is now, which may hold the ball in other variables."""
        self.is_cancelled = False
        self.waits: dict[int, int] = {}
        """In each of these frames, a ball that is led waits where it was in an earlier one."""

    def lead(self, frames: Iterable[int]) -> Writes:
        """What puts the ball and the paddles where they were recorded, in these frames."""
        refs, led = self.layout.refs, set(frames)
        # The frame in which it is let go is always the true one.
        taken = {f: self.waits.get(f, f) if f + 1 in led else f for f in sorted(led)}
        return {frame: list(writes_of(refs, self.values[at])) for frame, at in taken.items()}

    def job(self, play: Play, last_frame: int, **options: Any) -> dict[str, Any]:
        """With the options of `request`."""
        job = {"mode": "replay", "seed": play.seed, "has_real_time": self.run.by_hand}
        job |= {"tape": play.tape, "tables": self.layout.tables}
        return job | self.request(play, last_frame, **options)

    def request(
        self,
        play: Play,
        last_frame: int,
        writes: Writes | None = None,
        traced: Iterable[int] = (),
        in_full: bool = False,
    ) -> dict[str, Any]:
        """A frame that is traced `in_full` has each line's locals, and the picture before it."""
        first, layout = play.first_frame, self.layout
        trace = {"frames": [frame - first for frame in traced], "locals": in_full}
        held = [body.table for body in layout.blocks if not body.table.startswith("drawn:")]
        trace |= {"ball": layout.ball_tables, "blocks": held}
        own = {str(f - first): w for f, w in (writes or {}).items() if first <= f <= last_frame}
        picture = {"picture": last_frame - first - 1} if in_full else {}
        return {"last_frame": last_frame - first, "writes": own, "trace": trace, **picture}

    def replay(self, play: Play, job: dict[str, Any], capture: Capture | None = None) -> Capture:
        """Before the play, a new capture is empty. One that is given may hold earlier plays."""
        if self.is_cancelled:
            raise CaromError("the replay was cancelled")
        capture = capture or Capture()
        capture.skip_to(play.first_frame)
        with GameProcess(self.game, job, capture) as process:
            return process.finish()


def writes_of(refs: list[Ref], values: Floats) -> Iterator[tuple[str, int, str, float]]:
    """`values` are by ref and row."""
    for (table, column), rows in zip(refs, values.tolist(), strict=True):
        yield from ((table, n, column, value) for n, value in enumerate(rows) if np.isfinite(value))


def first_difference(recorded: Recording, replayed: Recording | None) -> int | None:
    """The first frame in which a ball is somewhere else, or other blocks are struck."""
    if replayed is None:
        return 0
    then, now = logged_positions(recorded), logged_positions(replayed)
    frames, balls = min(len(then), len(now)), min(then.shape[1], now.shape[1])
    differs = ~np.isclose(then[:frames, :balls], now[:frames, :balls], equal_nan=True).all((1, 2))
    for one in (then, now):
        differs |= ~np.isnan(one[:frames, balls:]).all(axis=(1, 2))
    hits = recorded.hits, replayed.hits
    found = [frame for frame in {*hits[0], *hits[1]} if hits[0].get(frame) != hits[1].get(frame)]
    found += np.flatnonzero(differs)[:1].tolist() + [frames] * (len(now) < len(then))
    return min(found, default=None)


def reader_at(capture: Capture, frame: int, row: int) -> Callable[[Ref], float]:
    """Gives the game's values in one frame. A table with one row serves every ball."""

    def read(ref: Ref) -> float:
        table = capture.tables.get(ref[0])
        if table is None:
            return np.nan
        rows = table.column(ref[1])[table.changes_at(np.array([frame]))[0]]
        return float(rows[min(row, len(rows) - 1)])

    return read


def ball_slot(layout: Layout, capture: Capture, frame: int, number: int) -> tuple[int, int] | None:
    """Which of the layout's balls, and which of its rows, is the recording's ball in a frame."""
    slots = []
    for place, ball in enumerate(layout.balls):
        boxes = ball.body.by_change(capture)[ball.body.changes(capture)[frame]]
        slots += [(place, int(row)) for row in np.flatnonzero(~np.isnan(boxes).any(axis=1))]
    return slots[number] if number < len(slots) else None
