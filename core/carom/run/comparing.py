"""Where runs of one scene stop agreeing."""

from collections.abc import Sequence

import numpy as np

from carom.run.run import Run


def first_difference(runs: Sequence[Run]) -> int | None:
    """The first frame at which any two differ in a ball's state, or in what was struck."""
    frames = min(len(run.states) for run in runs)
    first, parts = runs[0], []
    for other in runs[1:]:
        differs = (np.abs(other.states[:frames] - first.states[:frames]) > 1e-6).any(axis=(1, 2))
        parts += np.flatnonzero(differs)[:1].tolist()
        struck = first.hits.keys() | other.hits.keys()
        parts += [f for f in struck if f < frames and first.hits.get(f) != other.hits.get(f)]
    return min(parts, default=None)
