"""Replay some frames of a run, and list the lines that ran in them."""

from typing import NamedTuple

import numpy as np

from carom_games.capture import Capture
from carom_games.recording.log_lines import values_of
from carom_games.replay.replayer import Replayer, Writes


class Changed(NamedTuple):
    """How a replay was made to differ from the recording."""

    writes: Writes
    aims_until: int | None = None


def trace(
    replayer: Replayer, frames: set[int], changed: Changed | None, problems: list[str]
) -> Capture:
    run, capture, replayed = replayer.run, Capture(), []
    writes, aims_until = changed or Changed({})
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
        return trace(replayer, frames, Changed(replayer.script(range(max(frames) + 1))), [])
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
