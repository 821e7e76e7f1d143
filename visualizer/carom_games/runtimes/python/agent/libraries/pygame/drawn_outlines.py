"""The lines and polygons that pygame's drawing calls make, and its turned pictures."""

from __future__ import annotations

import contextlib
import functools
import weakref
from typing import Any

from ...values.tables import Row
from ..drawn_shapes import of_path, of_polygon, of_turned_box

# These take the arguments of pygame's functions, less the surface, and give the rows.


def of_line(color: Any, start_pos: Any, end_pos: Any, width: float = 1) -> list[Row]:
    return of_path((start_pos, end_pos), width)


def of_lines(color: Any, closed: bool, points: Any, width: float = 1) -> list[Row]:
    return of_path(list(points), width, bool(closed))


def of_filled(color: Any, points: Any, width: float = 0) -> list[Row]:
    return of_polygon(list(points), width)


def of_gfx_polygon(points: Any, color: Any) -> list[Row]:
    return of_polygon(list(points))


class TurnedPictures:
    """Remembers the size and the angle of each surface that `transform` has turned."""

    def __init__(self, transform: Any) -> None:
        self._turned: Any = weakref.WeakKeyDictionary()
        transform.rotate = self._noting(transform.rotate)
        transform.rotozoom = self._noting(transform.rotozoom)

    def _noting(self, real: Any) -> Any:
        def size_of(surface: Any, angle: float, scale: float = 1) -> tuple[float, ...]:
            width, height = surface.get_size()
            return width * scale, height * scale, -angle  # pygame turns anticlockwise

        @functools.wraps(real)
        def turn(*args: Any, **options: Any) -> Any:
            turned = real(*args, **options)
            with contextlib.suppress(TypeError):  # a form of arguments that is not known here
                self._turned[turned] = size_of(*args, **options)
            return turned

        return turn

    def __bool__(self) -> bool:
        return bool(self._turned)

    def of_group(self, group: Any) -> list[Row]:
        return [row for sprite in group for row in self.of_blit(sprite.image, sprite.rect)]

    def of_blit(self, source: Any, dest: Any = (0, 0), *rest: Any, **options: Any) -> list[Row]:
        if source not in self._turned:
            return []
        width, height = source.get_size()
        return of_turned_box(dest[0] + width / 2, dest[1] + height / 2, *self._turned[source])
