"""A logged block's `angle`, `radius` and `points`. Games also use these words for other things."""

import math
from typing import Any

from carom.errors import CaromError
from carom.files.log import values
from carom.files.log.keys import Fields
from carom.scene.schema import Pair

_WHOLE_DEGREE = 0.01
"""Radians with four decimals come this near to the whole degrees that they stand for."""


def number_or_none(fields: Fields, meaning: str) -> float | None:
    """Read a key as a finite number. Anything else there is the game's own."""
    try:
        number = values.number_at(fields, meaning) if meaning in fields else math.nan
    except CaromError:
        return None
    return number if math.isfinite(number) else None


def read_points(fields: Fields) -> tuple[Pair, ...] | None:
    """Read `points` from a list of pairs, or from x, y, x, y… None if it is no list, as a score."""
    written: Any = fields.get("points")
    if not isinstance(written, list):
        return None
    name = fields.path("points")
    if not any(isinstance(item, list | dict | str) for item in written) and len(written) % 2 == 0:
        written = [written[at : at + 2] for at in range(0, len(written), 2)]
    return tuple(values.pair(item, f"{name}[{n}]", fields.warn) for n, item in enumerate(written))


def looks_like_radians(angle: float) -> bool:
    """Tell whether an angle is a whole multiple of 5° only if it is taken as radians."""
    degrees = math.degrees(angle)
    return 1 < abs(degrees) < 361 and abs(degrees - 5 * round(degrees / 5)) < _WHOLE_DEGREE
