"""Which cells of a level can be reached from others."""

import numpy as np

from carom.run.game_log import Flags, stretches


def flood(free: Flags, start: Flags) -> Flags:
    """The free cells that are joined to a free `start` cell, a row's unbroken stretch at a time."""
    reached, waiting = np.zeros_like(free), [stretches(cells) for cells in free]
    edge = [(row, *stretch) for row, cells in enumerate(start) for stretch in stretches(cells)]
    while edge:
        row, low, high = edge.pop()
        for first, stop in [s for s in waiting[row] if s[0] < high and s[1] > low]:
            waiting[row].remove((first, stop))
            reached[row, first:stop] = True
            edge += [(near, first, stop) for near in (row - 1, row + 1) if 0 <= near < len(free)]
    return reached
