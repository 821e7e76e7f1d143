"""Read a game's own objects by their attributes. No game library is imported."""

from collections.abc import Callable, Iterable
from numbers import Real
from operator import attrgetter
from typing import Any

from carom.errors import CaromError
from carom.files.game_libraries import library_reader
from carom.files.game_places import Corners, Place, Reader, number
from carom.geometry import Rect, rotate
from carom.scene import Block
from carom.scene.shaping import own_rect

UNREADABLE = (AttributeError, TypeError, ValueError, LookupError, ArithmeticError)
"""What a reader raises on an object that is not of its kind."""


def reader_for(thing: Any) -> Reader:
    """Chosen for each object, since two of one class may have different attributes."""
    if reader := _FIXED_CLASSES.get(type(thing)):
        return reader
    if type(thing).__module__ == "pygame.rect":
        _FIXED_CLASSES[type(thing)] = _RECT
    if isinstance(thing, dict):
        return _POINTS_TABLE if _has_only_points(thing.get) else _TABLE
    if reader := library_reader(thing):
        return reader
    if isinstance(thing, tuple | list):
        return _NUMBERS
    if hasattr(thing, "points") and _has_only_points(lambda name: getattr(thing, name, None)):
        return _POINTS_OWNER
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
            'something with a .rect, or {"points": […]}'
        ) from None
    shape = getattr(thing, "shape", None)
    if isinstance(shape, str) and len(place) == 4 and shape == "round":  # as Carom's own are
        x, y, width, height = place
        return x + width / 2, y + height / 2, width / 2
    return place


def block_place_of(thing: Any, reader: Reader | None = None) -> Place | Corners:
    """Read it as `place_of` does, unless it is a segment or a polygon."""
    reader = reader or reader_for(thing)
    try:
        return reader.corners(thing) or place_of(thing, reader)
    except UNREADABLE:
        raise CaromError(
            f"cannot read the points of {thing!r:.60}: give a list of (x, y), and a number as "
            "any radius"
        ) from None


def has_unread_angle(thing: Any, reader: Reader) -> bool:
    """Tell whether an object of the game's own class is turned, in a way that only it knows."""
    angle = getattr(thing, "angle", None)
    return reader in _UPRIGHT and isinstance(angle, Real) and bool(angle)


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
    radius = 0.0
    if "rect" in table:
        place, radius = place_of(table["rect"]), _number_or_0(table.get("radius"))
    elif "radius" in table:
        return table["x"], table["y"], table["radius"]
    else:
        keys = ("x", "y", "width", "height") if "width" in table else ("x", "y", "w", "h")
        place = tuple(table[key] for key in keys)
    angle = _number_or_0(table.get("angle"))
    return (*place, angle, radius) if len(place) == 4 and (angle or radius) else place


def _number_or_0(value: Any) -> float:
    """A key such as `angle` may hold something of the game's own."""
    if value is None or isinstance(value, bool) or not isinstance(value, Real):
        return 0
    return number(value)


def _has_only_points(get: Callable[[str], Any]) -> bool:
    """Beside another place, `points` are a score, or may be measured from that place."""
    return hasattr(get("points"), "__len__") and get("rect") is None and get("x") is None


def _corners_in(table: dict[str, Any]) -> Corners:
    corners = Corners.of(table["points"], table.get("radius") or 0)
    if not (angle := _number_or_0(table.get("angle"))):
        return corners
    centre = Rect.around(*corners.points).centre
    return Corners.of((rotate(point, angle, centre) for point in corners.points), corners.radius)


def _corners_of(owner: Any) -> Corners:
    return Corners.of(owner.points, getattr(owner, "radius", None) or 0)


def _from_block(block: Block) -> Place:
    rect = own_rect(block) if block.outline else None
    return (*rect, block.angle, block.radius) if rect else block.rect


def _corners_of_block(block: Block) -> Corners | None:
    return _corners_of(block) if block.outline and not block.outline.rect else None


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
_UPRIGHT = (_RECT, _SHORT_RECT, _ANCHORED, _RECT_OWNER, _NUMBERS_OWNER)
_POINTS_TABLE = Reader(_corners_in, _from_dict, corners=_corners_in)
_POINTS_OWNER = Reader(_corners_of, _POINT.place, corners=_corners_of)
_BLOCK = Reader(lambda block: block, _from_block, corners=_corners_of_block)
_FIXED_CLASSES: dict[type, Reader] = {tuple: _NUMBERS, list: _NUMBERS, Block: _BLOCK}
"""Those whose objects cannot have attributes of their own. Games make them afresh each frame."""
