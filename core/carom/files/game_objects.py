"""Read a game's own objects by their attributes. No game library is imported."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any

from carom.errors import CaromError
from carom.files.game_libraries import library_reader
from carom.files.game_places import Place, Reader, number

UNREADABLE = (AttributeError, TypeError, ValueError, LookupError, ArithmeticError)
"""What a reader raises on an object that is not of its kind."""


def reader_for(thing: Any) -> Reader:
    """Chosen for each object, since two of one class may have different attributes."""
    if reader := _FIXED_CLASSES.get(type(thing)):
        return reader
    if type(thing).__module__ == "pygame.rect":
        _FIXED_CLASSES[type(thing)] = _RECT
    if isinstance(thing, dict):
        return _TABLE
    if reader := library_reader(thing):
        return reader
    if isinstance(thing, tuple | list):
        return _NUMBERS
    if (rect := getattr(thing, "rect", None)) is not None:
        return _RECT_OWNER if hasattr(rect, "width") else _NUMBERS_OWNER
    if hasattr(thing, "width"):
        return _ANCHORED if hasattr(thing, "anchor_x") else _RECT
    if hasattr(thing, "radius"):
        return _CIRCLE
    if hasattr(thing, "w"):
        return _SHORT_RECT
    return _NUMBERS if hasattr(thing, "__len__") or hasattr(thing, "__iter__") else _POINT


def place_of(thing: Any, reader: Reader | None = None) -> Place:
    try:
        place = tuple(map(number, (reader or reader_for(thing)).place(thing)))
    except UNREADABLE:
        raise CaromError(
            f"cannot read a place from {thing!r:.60}: give (x, y, width, height), a Rect, "
            "or something with a .rect"
        ) from None
    shape = getattr(thing, "shape", None)
    if isinstance(shape, str) and len(place) == 4 and shape == "round":  # as Carom's own are
        x, y, width, height = place
        return x + width / 2, y + height / 2, width / 2
    return place


def is_one(thing: Any) -> bool:
    """One object, not a list or a group of them?"""
    if isinstance(thing, tuple | list):
        return bool(thing) and hasattr(thing[0], "__float__") and not hasattr(thing[0], "__len__")
    if hasattr(thing, "ndim"):  # numpy's
        return bool(thing.ndim == 0 or (thing.ndim == 1 and is_one(list(thing[:1]))))
    if isinstance(thing, str) or hasattr(thing, "rect") or hasattr(thing, "x"):
        return True
    return not isinstance(thing, Iterable) and not hasattr(thing, "__getitem__")


def _flat(numbers: Any) -> Place:
    place = tuple(numbers)
    if len(place) == 2 and hasattr(place[0], "__len__"):
        place = (*place[0], *place[1])
    if not 2 <= len(place) <= 4 or isinstance(numbers, bytes):
        raise ValueError(numbers)
    return place


def _from_dict(table: dict[str, Any]) -> Place:
    if "rect" in table:
        return place_of(table["rect"])
    if "radius" in table:
        return table["x"], table["y"], table["radius"]
    keys = ("x", "y", "width", "height") if "width" in table else ("x", "y", "w", "h")
    return tuple(table[key] for key in keys)


def _from_anchor(shape: Any) -> Place:
    return shape.x - shape.anchor_x, shape.y - shape.anchor_y, shape.width, shape.height


def _simple(place: Callable[[Any], Place]) -> Reader:
    return Reader(place, place)


_NUMBERS = _simple(_flat)
_TABLE = _simple(_from_dict)
_RECT = _simple(attrgetter("x", "y", "width", "height"))
_SHORT_RECT = _simple(attrgetter("x", "y", "w", "h"))
_CIRCLE = _simple(attrgetter("x", "y", "radius"))
_POINT = _simple(attrgetter("x", "y"))
_ANCHORED = _simple(_from_anchor)
_RECT_OWNER = _simple(attrgetter("rect.x", "rect.y", "rect.width", "rect.height"))
_NUMBERS_OWNER = _simple(lambda owner: _flat(owner.rect))
_FIXED_CLASSES: dict[type, Reader] = {tuple: _NUMBERS, list: _NUMBERS}
"""Those whose objects cannot have attributes of their own. Games make them afresh each frame."""
