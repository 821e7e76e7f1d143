"""pyglet's shapes and sprites, as boxes that Carom can read and move."""

from __future__ import annotations

from typing import Any

from ...session import Session
from ...values.fields import SHAPES, Shape
from ...values.tables import Row
from .drawing import reads_pixels, skip_drawing

_BOXES = ("Rectangle", "BorderedRectangle", "RoundedRectangle", "Box")


def adapt(session: Session, module: Any) -> None:
    if module.__name__ == "pyglet.sprite":
        base = module.Sprite
        SHAPES.append(Shape(base, _read_sprite, _move))
    else:
        base = module.Circle.__base__
        SHAPES.append(Shape(module.Circle, _read_circle, _move))
        SHAPES.extend(
            Shape(getattr(module, n), _read_box, _move) for n in _BOXES if hasattr(module, n)
        )
    if not session.by_hand:
        session.rewinder.skip(getattr(module, "SpriteGroup", None) or module._ShapeGroup)
        base._vertex_list = property(lambda shape: vars(shape).get("_vertex_list"), _drop_vertices)
        for kind in (base, *base.__subclasses__()):
            skip_drawing(session, kind, "draw")


def _read_circle(shape: Any) -> Row:
    size = 2 * shape._radius
    return shape._x, shape._y, size, size, True, shape._visible


def _read_box(shape: Any) -> Row:
    width, height = shape._width, shape._height
    x, y = shape._x - shape._anchor_x + width / 2, shape._y - shape._anchor_y + height / 2
    return x, y, width, height, False, shape._visible


def _read_sprite(sprite: Any) -> Row:
    image, width, height = sprite._texture, sprite.width, sprite.height
    x = sprite.x + width * (0.5 - image.anchor_x / image.width)
    y = sprite.y + height * (0.5 - image.anchor_y / image.height)
    return x, y, width, height, False, sprite.visible


def _move(shape: Any, x: float, y: float) -> None:
    shape.x, shape.y = shape.x + x, shape.y + y


class _NoVertices:
    """Takes every call and assignment that a vertex list takes, and keeps nothing."""

    __slots__ = ()

    def _give_self(self, *args: Any, **options: Any) -> _NoVertices:
        return self

    __call__ = __getattr__ = _give_self

    def __setattr__(self, name: Any, value: Any) -> None:
        pass

    __setitem__ = __setattr__


_NO_VERTICES = _NoVertices()


def _drop_vertices(shape: Any, vertices: Any) -> None:
    """Keep an unattended shape out of OpenGL's buffers, which a rewind cannot restore."""
    if vertices is not None and not reads_pixels():
        vertices.delete()
        vertices = _NO_VERTICES
    vars(shape)["_vertex_list"] = vertices
