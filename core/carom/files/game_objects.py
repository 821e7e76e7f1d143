"""Read a game's own objects by their shape. No game library is imported."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from carom.errors import CaromError

Place = tuple[float, ...]
"""Four numbers for a rect; three for a circle; two for a point."""

_readers: dict[type, Callable[[Any], Place]] = {}
_rect_of = attrgetter("x", "y", "width", "height")


def places_of(things: list[Any]) -> list[Place]:
    try:
        return [_readers[type(thing)](thing) for thing in things]
    except (KeyError, AttributeError, TypeError):
        return [place_of(thing) for thing in things]


def place_of(thing: Any) -> Place:
    try:
        reader = _readers[type(thing)] = _reader_for(thing)
        place = tuple(map(float, reader(thing)))
    except (AttributeError, TypeError, ValueError, KeyError):
        place = ()
    if not 2 <= len(place) <= 4:
        raise CaromError(
            f"cannot read a place from {thing!r:.60}: give (x, y, width, height), a Rect, "
            "or something with a .rect"
        )
    return place


def _reader_for(thing: Any) -> Callable[[Any], Place]:
    if isinstance(thing, tuple | list):
        return _flat
    if isinstance(thing, dict):
        return _from_dict
    if getattr(thing, "rect", None) is not None:
        if hasattr(thing.rect, "width"):
            return attrgetter("rect.x", "rect.y", "rect.width", "rect.height")
        return lambda owner: _flat(owner.rect)
    if not hasattr(thing, "width"):
        if hasattr(thing, "radius"):
            return attrgetter("x", "y", "radius")
        return attrgetter("x", "y", "w", "h") if hasattr(thing, "w") else tuple
    if hasattr(thing, "anchor_x"):
        return lambda shape: (
            shape.x - shape.anchor_x,
            shape.y - shape.anchor_y,
            shape.width,
            shape.height,
        )
    return _from_sprite if hasattr(getattr(thing, "image", None), "anchor_x") else _rect_of


def _flat(numbers: Any) -> Place:
    if len(numbers) == 2 and hasattr(numbers[0], "__len__"):
        return (*numbers[0], *numbers[1])
    return tuple(numbers)


def _from_dict(table: dict[str, Any]) -> Place:
    if "rect" in table:
        return place_of(table["rect"])
    if "radius" in table:
        return table["x"], table["y"], table["radius"]
    keys = ("x", "y", "width", "height") if "width" in table else ("x", "y", "w", "h")
    return tuple(table[key] for key in keys)


def _from_sprite(sprite: Any) -> Place:
    """A pyglet sprite stands on its image's anchor."""
    image, width, height = sprite.image, sprite.width, sprite.height
    x = sprite.x - image.anchor_x * width / image.width
    return x, sprite.y - image.anchor_y * height / image.height, width, height


def is_one(thing: Any) -> bool:
    """One object, not a list or a group of them?"""
    if isinstance(thing, tuple | list):
        return bool(thing) and hasattr(thing[0], "__float__")
    return hasattr(thing, "rect") or hasattr(thing, "x")
