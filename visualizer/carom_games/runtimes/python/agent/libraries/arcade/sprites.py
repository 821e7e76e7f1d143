"""arcade's sprites and rects, as the boxes that its collision functions test."""

from __future__ import annotations

import sys
from functools import wraps
from typing import Any, Iterator

from ...session import Session
from ...values.fields import SHAPES, Field, Shape, hide_attributes
from ...values.tables import Row

_VELOCITY = tuple(Field("{}." + name, ("." + name,)) for name in ("change_x", "change_y"))
_HIDDEN = frozenset(
    (
        *("velocity", "change_angle", "force", "pymunk", "physics_engines", "sprite_lists"),
        *("textures", "cur_texture_index"),
    )
)
_ROUND = 0.78
"""Most of |x| + |y| over a round hit box, in widths. A circle's is 0.71, and a square's is 1."""
_NEARBY = (
    *("get_objects_for_box", "get_objects_for_point"),
    *("get_sprites_near_sprite", "get_sprites_near_point", "get_sprites_near_rect"),
)
_MOST_MEASURED = 10_000
_measured: dict[tuple[int, float, float, bool], Row] = {}
"""Each hit box, which keeps its id from being used again, and what `_measure` gave for it."""


def adapt_sprites(session: Session, arcade: Any) -> None:
    is_version_3 = hasattr(arcade, "BasicSprite")
    read = _read_version_3 if is_version_3 else _read_version_2
    SHAPES.append(Shape(arcade.Sprite, read, _move, _VELOCITY, _HIDDEN, owns_x_and_y=False))
    if is_version_3:
        SHAPES.append(Shape(arcade.BasicSprite, read, _move, (), _HIDDEN, owns_x_and_y=False))
        SHAPES.append(Shape(arcade.Rect, _read_rect, arcade.Rect.move))
    hide_attributes(arcade.SpriteList, "sprite_list", "sprite_slot", "is_static")
    hide_attributes(arcade.Scene, "sprite_lists", "name_mapping")
    module = sys.modules["arcade.sprite_list.spatial_hash"]
    spatial_hash = module.SpatialHash if is_version_3 else module._SpatialHash
    for name in _NEARBY:
        if hasattr(spatial_hash, name):
            setattr(spatial_hash, name, _in_steady_order(getattr(spatial_hash, name)))
    if session.may_rewind:
        _upload_in_full(arcade.SpriteList)


def _upload_in_full(sprite_list: Any) -> None:
    """Some collision tests run in OpenGL, whose copy of a list is out of date after a rewind."""
    upload = sprite_list._write_sprite_buffers_to_gpu

    def uploading(sprites: Any) -> None:
        vars(sprites).update({name: True for name in vars(sprites) if name.endswith("_changed")})
        upload(sprites)

    sprite_list._write_sprite_buffers_to_gpu = uploading


def _measure(points: Any, scale_x: float, scale_y: float, is_on_its_side: bool) -> Row:
    """Give a hit box's offset from the sprite's centre, its size, and whether it is round."""
    scaled = [(x * scale_x, y * scale_y) for x, y in points]
    xs, ys = zip(*scaled)
    x, y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    reach = max(abs(px - x) + abs(py - y) for px, py in scaled)
    is_round = abs(width - height) <= 0.1 * width and reach <= _ROUND * width
    return (0, 0, height, width, is_round) if is_on_its_side else (x, y, width, height, is_round)


def _read(sprite: Any, points: Any, scale_x: float, scale_y: float, is_shown: bool) -> Row:
    centre_x, centre_y = sprite._position
    if not points:
        return centre_x, centre_y, sprite._width, sprite._height, False, is_shown
    key = id(points), scale_x, scale_y, sprite._angle % 180 == 90
    known = _measured.get(key)
    if known is None:
        if len(_measured) > _MOST_MEASURED:
            _measured.clear()
        known = _measured[key] = (points, *_measure(points, *key[1:]))
    _, x, y, width, height, is_round = known
    return centre_x + x, centre_y + y, width, height, is_round, is_shown


def _read_version_2(sprite: Any) -> Row:
    """`hit_box` is not asked for, since that would fix it at the sprite's present size."""
    points = sprite._points or (sprite._texture and sprite._texture.hit_box_points)
    return _read(sprite, points, sprite._scale, sprite._scale, sprite._alpha > 0)


def _read_version_3(sprite: Any) -> Row:
    box = sprite._hit_box
    return _read(sprite, box._points, box._scale[0], box._scale[1], sprite._visible)


def _read_rect(rect: Any) -> Row:
    return rect.x, rect.y, rect.width, rect.height, False, True


def _move(sprite: Any, x: float, y: float) -> None:
    sprite.position = sprite.center_x + x, sprite.center_y + y


class _SortedSprites(set):  # type: ignore[type-arg]
    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__(), key=lambda sprite: tuple(sprite.position)))


def _in_steady_order(real: Any) -> Any:
    """Sort a spatial hash's sets. Their own order, and so that of the hits, differs in each run."""

    @wraps(real)
    def find(*args: Any, **options: Any) -> Any:
        found = real(*args, **options)
        return _SortedSprites(found) if isinstance(found, set) else found

    return find
