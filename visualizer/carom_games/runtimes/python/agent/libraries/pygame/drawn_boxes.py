"""The box that each of pygame's drawing calls covers."""

from __future__ import annotations

from typing import Any

from ...values.tables import Row
from ..drawn_tables import THICK


def _box(rect: Any) -> Row:
    rect = getattr(rect, "rect", rect)
    return (*rect,) if len(rect) == 4 else (*rect[0], *rect[1])


def of_disc(x: float, y: float, radius: float) -> Row:
    return x - radius, y - radius, 2 * radius, 2 * radius


# These take the arguments of pygame's functions, less the surface, and give the box.


def of_rect(color: Any, rect: Any = None, *rest: Any, **options: Any) -> Row | None:
    return None if rect is None else _box(rect)


def of_circle(color: Any, center: Any, radius: float, *rest: Any, **options: Any) -> Row:
    return of_disc(center[0], center[1], radius)


def of_line(color: Any, start_pos: Any, end_pos: Any, width: int = 1) -> Row | None:
    if width < THICK:
        return None
    (left, right), (top, bottom) = map(sorted, zip(start_pos, end_pos))
    if top == bottom:
        return left, top - width / 2, right - left, width
    return (left - width / 2, top, width, bottom - top) if left == right else None


def of_blit(source: Any, dest: Any = (0, 0), area: Any = None, *rest: Any, **options: Any) -> Row:
    return (dest[0], dest[1], *(_box(area)[2:] if area else source.get_size()))
