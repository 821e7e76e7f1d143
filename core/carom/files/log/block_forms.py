"""Blocks and paddles in the forms that games write them, put into the format's own words."""

import reprlib
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, structs

from carom.errors import CaromError
from carom.files.log import values
from carom.files.log.keys import Fields, Warn
from carom.files.log.outlines import number_or_none, read_points
from carom.files.log.unread_keys import unread_keys
from carom.scene.schema import Four, Pair

_ALIVE = ("alive", "visible", "active", "status", "exists", "enabled")
_DEAD = ("dead", "destroyed", "broken", "hidden", "removed", "killed")
_FLAGS = {prefix + word: word in _ALIVE for word in (*_ALIVE, *_DEAD) for prefix in ("", "is")}
"""For each flag, the value that a standing block has."""
_TRUE, _FALSE = ("true", "1", "1.0"), ("false", "0", "0.0")
_DEEPEST = 4
_PLACES = ("rect", "circle", "position", "center", "x", "cx", "left")


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    """A block in the format's own words."""

    id: str | int | float | None = None
    rect: Four | None = None
    circle: tuple[float, float, float] | None = None
    health: float | None = None
    steer: float = 0.0
    color: str | None = None
    paddle: bool = False
    points: tuple[Pair, ...] | None = None
    angle: float = 0.0
    radius: float = 0.0

    @property
    def place(self) -> object:
        return self.rect or self.circle or self.points


class OddEntry(Entry, frozen=True):
    """One with keys that change its geometry and are not read."""

    unread: tuple[str, ...] = ()


DEAD = Entry(health=0.0)


def entries(data: Any, name: str, warn: Warn, y_up: bool, depth: int = 0) -> Iterator[Entry]:
    """From one block, a list of them, rows of them, or an object that has them by id."""
    if not data:  # a gap in a row; and Lua's encoders write an empty list as {}
        if depth:
            yield DEAD
    elif depth > _DEEPEST:
        raise CaromError(f"{name}: it is nested too deeply")
    elif isinstance(data, dict):
        fields = Fields(data, name, warn)
        if depth or not _is_by_id(fields):
            yield _entry(fields, y_up)
            return
        for key, item in data.items():
            for entry in (found := list(entries(item, f"{name}.{key}", warn, y_up, 1))):
                named = entry.id is None and len(found) == 1
                yield structs.replace(entry, id=key) if named else entry
    elif not isinstance(data, list):
        raise CaromError(f"{name}: must be a block or a list of blocks, not {reprlib.repr(data)}")
    elif any(isinstance(item, list | dict) for item in data) or not any(data):
        for number, item in enumerate(data):
            yield from entries(item, f"{name}[{number}]", warn, y_up, depth + 1)
    else:
        yield Entry(rect=values.rect(data, name, warn, y_up))


def _is_by_id(fields: Fields) -> bool:
    own_keys = ("rect", "circle", "position", "center", "size", "points")
    lists = all(item is None or isinstance(item, list | dict) for item in fields.data.values())
    return lists and not any(key in fields for key in own_keys)


def _entry(fields: Fields, y_up: bool) -> Entry:
    if _is_dead(fields):
        return DEAD
    health = _health(fields)
    try:
        points = None if _has_other_place(fields) else read_points(fields)
        rect, circle = _shape(fields, y_up) if points is None else (None, None)
    except CaromError:
        if health is None or health > 0:
            raise
        return DEAD  # one with no health left needs no place
    if not (rect or circle or points):
        return DEAD
    name, color = fields.get("id"), fields.get("color")
    # Beside four edges, an angle is that of a picture which the edges already hold.
    may_turn = points or (rect and ("rect" in fields or "right" not in fields))
    angle = number_or_none(fields, "angle") if may_turn else None
    # Beside x, y, w and h, a radius is often the game's own. So is an `r`, which may be a row.
    may_round = points or (fields.get("rect") is not None and "radius" in fields.data)
    radius = number_or_none(fields, "radius") if may_round else None
    own = (
        name if name is None or type(name) in (str, int, float) else str(name),
        rect,
        circle,
        health,
        0.0 if fields.get("steer") is None else values.number_at(fields, "steer"),
        color if isinstance(color, str) else None,
        values.is_set(fields.data.get("paddle")),
        points,
        angle or 0.0,
        radius or 0.0,
    )
    centred = circle is not None or "center" in fields or "cx" in fields
    read = {"angle": angle is not None, "points": bool(points), "shape": bool(points or radius)}
    unread = unread_keys(fields, is_round=circle is not None, centred=centred)
    unread = [key for key in unread if not read.get(key.lower())]
    return OddEntry(*own, tuple(unread)) if unread else Entry(*own)


def _has_other_place(fields: Fields) -> bool:
    """Tell whether anything but `points` gives its place. Points may then be measured from that."""
    return any(fields.get(key) is not None for key in _PLACES)


def _health(fields: Fields) -> float | None:
    written = fields.get("health")
    if written is None or isinstance(written, bool):
        return None if written in (None, True) else 0.0
    try:
        return values.number_at(fields, "health")
    except CaromError:
        if "health" in fields.data:
            raise
        return None  # the game's own `hp`, of some other kind


def _is_dead(fields: Fields) -> bool:
    for meaning, (key, *_) in fields.keys.items():
        if meaning in _FLAGS or meaning == "state":
            word = str(fields.data[key]).lower()
            if word in _DEAD:
                return True
            if meaning in _FLAGS and word in (_FALSE if _FLAGS[meaning] else _TRUE):
                return True
    return False


def _shape(fields: Fields, y_up: bool) -> tuple[Four | None, tuple[float, float, float] | None]:
    """Its rect or its circle; neither if that is null."""
    if (written := fields.get("rect")) is not None:
        return values.rect(written, fields.path("rect"), fields.warn, y_up), None
    if isinstance(written := fields.get("circle"), dict):
        return _shape(Fields(written, fields.path("circle"), fields.warn), y_up)
    if isinstance(written, list):
        x, y, radius = values.numbers(written, 3, fields.path("circle"))
        return None, (x, y, radius)
    if flat := values.flat_rect(fields, y_up):
        return flat, None
    position = values.pair_at(fields, "position")
    centre = position or values.centre_of(fields) or values.flat_pair(fields, "x", "y")
    if position and values.size_of(fields):
        raise CaromError(
            f"{fields.path('position')}: this may be its corner or its centre; "
            "write rect as [x, y, width, height], or center and size"
        )
    if centre and "radius" in fields:
        return None, (*centre, values.number_at(fields, "radius"))
    if "rect" in fields or "circle" in fields:
        return None, None
    if isinstance(fields.get("points"), list):
        raise CaromError(
            f"{fields.path('points')}: these may be measured from the block's own place; "
            "write them as they lie in the level, with no other place beside them"
        )
    missing = "it has no size; " if centre or "x" in fields or "y" in fields else ""
    raise CaromError(f"{fields.name}: {missing}give either rect or circle")
