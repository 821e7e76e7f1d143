"""Replay some frames of a run, and list the lines that ran in them."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import NamedTuple

import numpy as np

from carom_games.capture import Capture
from carom_games.lab.lab import NotReached
from carom_games.recording.log_lines import values_of
from carom_games.recording.stored_shots import Shot
from carom_games.replay.replayer import Replayer, Writes
from carom_games.replay.shooter import CannotShoot, Shooter


class Changed(NamedTuple):
    """How a replay was made to differ from the recording."""

    writes: Writes
    aims_until: int | None = None
    shots: Sequence[tuple[Shot, range]] | None = None
    """The test shots that it has, each with its frames. With None, those of the run."""
    shooter: Shooter | None = None
    """One that is ready, to save starting the game."""


def trace(
    replayer: Replayer, frames: set[int], changed: Changed | None, problems: list[str]
) -> Capture:
    """With no `changed`, the ball is kept on its recorded path if the replay leaves that."""
    shots = changed.shots if changed else None
    if shots is None:
        shots = list(dict.fromkeys(filter(None, map(replayer.run.shot_of, sorted(frames)))))
    played = {frame for frame in frames if not any(frame in span for _, span in shots)}
    is_as_recorded = changed is None or (changed.shooter is not None and changed.shots is None)
    capture = _trace_play(replayer, played, None if is_as_recorded else changed, problems)
    if shots := [(shot, span) for shot, span in shots if not frames.isdisjoint(span[1:])]:
        assert replayer.run.shots
        ready = changed and changed.shooter
        with (
            nullcontext(ready) if ready else Shooter(replayer, replayer.run.shots.frame) as shooter
        ):
            for shot, span in shots:
                traced = [frame for frame in span[1:] if frame in frames]
                with suppress(NotReached, CannotShoot):
                    shooter.replay(
                        shot, span[: traced[-1] - span.start + 1], capture, traced=traced
                    )
    return capture


def _trace_play(
    replayer: Replayer, frames: set[int], changed: Changed | None, problems: list[str]
) -> Capture:
    run, capture, replayed = replayer.run, Capture(), []
    writes, aims_until, *_ = changed or Changed({})
    for play in run.plays:
        if own := [frame for frame in frames if play.first_frame < frame <= run.end_of(play)]:
            advance = replayer.advance(play, max(own), writes, own)
            if trouble := replayer.replay(play, advance, capture, aims_until=aims_until):
                problems.append(f"in the replay, {trouble}")
            replayed.append(range(play.first_frame, capture.count))
    if changed is None and (differs := _first_difference(replayer, capture, replayed)) is not None:
        problems.append(
            f"the replay differs from the recording from frame {differs}, "
            "so the ball was kept on its recorded path"
        )
        return _trace_play(replayer, frames, Changed(replayer.script(range(max(frames) + 1))), [])
    return capture


def _first_difference(replayer: Replayer, capture: Capture, spans: list[range]) -> int | None:
    for span in filter(None, spans):
        now, then = (
            values_of(capture, replayer.layout, span),
            replayer.values[span.start : span.stop],
        )
        rows = min(now.shape[2], then.shape[2])
        now, then = (np.where(np.isfinite(v), v, 0)[..., :rows] for v in (now, then))
        if len(differs := np.flatnonzero(~np.isclose(now, then).all(axis=(1, 2)))):
            return span.start + int(differs[0])
    return None
