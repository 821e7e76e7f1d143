"""The shapes that an arcade game draws with `draw_*`, as a table for each line that draws them."""

from __future__ import annotations

import contextlib
import re
import sys
from functools import partial, wraps
from types import FrameType
from typing import Any, Callable

from ...own_code import is_own
from ...session import Session
from ...values.tables import Row
from ..drawn_shapes import of_path, of_polygon, of_turned_box
from ..drawn_tables import THICK, DrawnTables, describe_line
from ..pyglet.drawing import skip_drawing, skippable

# These take the arguments of arcade's functions, by the same names, and give the box.


def _centred(
    center_x: float, center_y: float, width: float, height: float, *_: Any, **__: Any
) -> Row:
    return center_x - width / 2, center_y - height / 2, width, height


def _circle(center_x: float, center_y: float, radius: float, *_: Any, **__: Any) -> Row:
    return _centred(center_x, center_y, 2 * radius, 2 * radius)


def _point(x: float, y: float, color: Any, size: float = 1) -> Row:
    return _centred(x, y, size, size)


def _lbwh(left: float, bottom: float, width: float, height: float, *_: Any, **__: Any) -> Row:
    return left, bottom, width, height


def _xywh(bottom_left_x: float, bottom_left_y: float, *rest: Any, **options: Any) -> Row:
    return _lbwh(bottom_left_x, bottom_left_y, *rest, **options)


def _lrbt(left: float, right: float, bottom: float, top: float, *_: Any, **__: Any) -> Row:
    return left, bottom, right - left, top - bottom


def _lrtb(left: float, right: float, top: float, bottom: float, *_: Any, **__: Any) -> Row:
    return _lrbt(left, right, bottom, top)


def _rect(rect: Any, *_: Any, **__: Any) -> Row:
    return rect.left, rect.bottom, rect.width, rect.height


def _texture_rect(texture: Any, rect: Any, **_: Any) -> Row:
    return _rect(rect)


def _scaled_texture(
    center_x: float, center_y: float, texture: Any, scale: float = 1, *_: Any, **__: Any
) -> Row:
    return _centred(center_x, center_y, texture.width * scale, texture.height * scale)


def _line(
    start_x: float, start_y: float, end_x: float, end_y: float, color: Any, line_width: float = 1
) -> Row | None:
    if line_width < THICK or (start_x != end_x and start_y != end_y):
        return None
    width, height = abs(end_x - start_x) or line_width, abs(end_y - start_y) or line_width
    return _centred((start_x + end_x) / 2, (start_y + end_y) / 2, width, height)


_BOXES: dict[str, tuple[Callable[..., Row | None], str]] = {
    "circle": (_circle, "round"),
    "ellipse": (_centred, "round"),
    "rectangle": (_centred, "box"),
    "rect": (_rect, "box"),
    "lbwh_rectangle": (_lbwh, "box"),
    "xywh_rectangle": (_xywh, "box"),
    "lrbt_rectangle": (_lrbt, "box"),
    "lrtb_rectangle": (_lrtb, "box"),
    "point": (_point, "box"),
    "line": (_line, "box"),
    "texture_rect": (_texture_rect, "picture"),
    "texture_rectangle": (_centred, "picture"),
    "scaled_texture_rectangle": (_scaled_texture, "picture"),
    "lrwh_rectangle_textured": (_xywh, "picture"),
}
"""By the function's name, less "draw_", "_filled" and "_outline"."""

# These give the rows of lines and polygons.


def _segment(
    start_x: float, start_y: float, end_x: float, end_y: float, color: Any, line_width: float = 1
) -> list[Row]:
    return of_path([(start_x, start_y), (end_x, end_y)], line_width)


def _strip(point_list: Any, color: Any, line_width: float = 1) -> list[Row]:
    return of_path(list(point_list), line_width)


def _polygon(point_list: Any, color: Any, line_width: float = 0) -> list[Row]:
    return of_polygon(list(point_list), line_width)


def _triangle(
    x1: float, y1: float, x2: float, y2: float, x3: float, y3: float, *_: Any, **__: Any
) -> list[Row]:
    return of_polygon([(x1, y1), (x2, y2), (x3, y3)])


def _tilted_rect(rect: Any, color: Any, tilt_angle: float = 0) -> list[Row]:
    return of_turned_box(rect.x, rect.y, rect.width, rect.height, -tilt_angle) if tilt_angle else []


_SHAPES: dict[str, Callable[..., list[Row]]] = {
    "draw_line": _segment,
    "draw_line_strip": _strip,
    "draw_polygon_filled": _polygon,
    "draw_polygon_outline": _polygon,
    "draw_triangle_filled": _triangle,
    "draw_triangle_outline": _triangle,
    "draw_rect_filled": _tilted_rect,
}


class Drawing:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._sites: dict[tuple[Any, ...], list[Row] | None] = {}
        self._tables = DrawnTables(session)
        self._frame = -1

    def install(self, arcade: Any) -> None:
        session = self._session
        for name, real in list(vars(arcade).items()):
            if name.startswith("draw_") and callable(real):
                draw = skippable(session, real)
                box = _BOXES.get(name[5:].replace("_filled", "").replace("_outline", ""))
                outline = _SHAPES.get(name)
                if box or outline:
                    place, shape = box or (None, "")
                    draw = self._noting(draw, place, shape, outline)
                setattr(arcade, name, draw)
        shapes = getattr(arcade, "shape_list", arcade)
        for kind in (arcade.Sprite, arcade.SpriteList, arcade.Text, shapes.ShapeElementList):
            skip_drawing(session, kind, "draw", "draw_hit_box", "draw_hit_boxes")
        skip_drawing(session, arcade.Texture, "draw_sized", "draw_scaled")
        clear = skippable(session, arcade.Window.clear)

        @wraps(clear)
        def clearing(*args: Any, **options: Any) -> None:
            self._begin_picture()
            clear(*args, **options)

        arcade.Window.clear = clearing
        session.rewinder.skip(Drawing)
        session.rewinder.add_parts(lambda: partial(setattr, self, "_frame", self._frame))

    def _begin_picture(self) -> None:
        """Forget the last picture. It stays until then, since some frames draw none."""
        self._frame = self._session.frame
        for rows in self._tables.by_key.values():
            rows.clear()

    def _noting(
        self,
        real: Any,
        place: Callable[..., Row | None] | None,
        shape: str,
        outline: Callable[..., list[Row]] | None,
    ) -> Any:
        @wraps(real)
        def draw(*args: Any, **options: Any) -> Any:
            frame: Any = sys._getframe(1)
            with contextlib.suppress(Exception):  # a form of arguments that is not known here
                if place and (rows := self._find_rows(frame, shape)) is not None:
                    rows += filter(None, [place(*args, **options)])
                new = outline(*args, **options) if outline else []
                if new and (rows := self._find_rows(frame, "shape")) is not None:
                    rows += new
            return real(*args, **options)

        return draw

    def _find_rows(self, frame: Any, shape: str) -> list[Row] | None:
        back = frame.f_back
        key = shape, id(frame.f_code), frame.f_lasti, id(back.f_code), back.f_lasti
        if key not in self._sites:
            self._sites[key] = self._rows_of(frame, shape)
        if self._sites[key] is not None and self._frame != self._session.frame:
            self._begin_picture()
        return self._sites[key]

    def _rows_of(self, frame: FrameType, shape: str) -> list[Row] | None:
        if not is_own(frame.f_code.co_filename):
            return None
        line = describe_line(frame, shape)
        words = re.sub(r"arcade\.|draw_\w+", "", line.text)
        return self._tables.rows_for(line, holds=shape, words=words)
