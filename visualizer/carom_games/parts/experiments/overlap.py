"""Compare the boxes of things that may be one thing under two names."""

from carom_games.boxes import Box

_SAME_PLACE = 0.2
"""Of the smaller box. One whose centre was taken for its corner still shares a quarter."""
_MARGIN, _MARGIN_SHARE = 3.0, 0.12
"""On each side, by which a picture may differ from what is kept: in pixels, and of its length."""


def gap(a: Box, b: Box, axis: int) -> float:
    """Give the space between two boxes along an axis. It is below 0 if they overlap there."""
    return abs(a[axis] - b[axis]) - (a[2 + axis] + b[2 + axis]) / 2


def is_near(a: Box, b: Box, margin: float = 0.0) -> bool:
    return gap(a, b, 0) < margin and gap(a, b, 1) < margin


def is_same_place(a: Box, b: Box) -> bool:
    if not is_near(a, b):
        return False
    width, height = (min(-gap(a, b, axis), a[2 + axis], b[2 + axis]) for axis in (0, 1))
    return width * height >= _SAME_PLACE * min(a[2] * a[3], b[2] * b[3])


def is_alike(a: Box, b: Box) -> bool:
    """Tell whether each side of one is about where the other's is."""
    return all(
        abs(a[axis] - b[axis]) + abs(a[2 + axis] - b[2 + axis]) / 2
        <= max(_MARGIN, _MARGIN_SHARE * a[2 + axis])
        for axis in (0, 1)
    )
