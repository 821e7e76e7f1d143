"""Numbers, points and rects in the forms that games write them."""

import json
import math
import re
import reprlib
from typing import Any

import msgspec
from msgspec import Raw

from carom.errors import CaromError
from carom.files.disk import NOT_TEXT
from carom.files.log.keys import Fields, Warn
from carom.files.log.records import NOT_JSON
from carom.files.log.repair import DECIMAL_COMMA_HINT, repaired
from carom.scene.schema import Four, Pair

_NO = ("", "0", "false", "no", "none", "null", "nil", "undefined")
_COMMA_NUMBER = re.compile(r"\s*-?[\d.]+,[\d.]+\s*")


def plain(raw: Raw | bytes) -> Any:
    try:
        return msgspec.json.decode(raw)
    except NOT_JSON:
        pass
    try:  # it takes numbers that are too large
        return json.loads(bytes(raw), parse_int=float)
    except UnicodeError:
        raise CaromError(NOT_TEXT) from None
    except (ValueError, RecursionError):
        raise CaromError("it is nested too deeply") from None


def is_set(value: object) -> bool:
    """Truth, with the words for "no" that languages print."""
    return value.strip().lower() not in _NO if isinstance(value, str) else bool(value)


def number(value: Any, name: str) -> float:
    """JavaScript writes null for a number that is not finite."""
    if type(value) is float:
        return value
    if value is None:
        return math.nan
    if isinstance(value, int | str) and not isinstance(value, bool):
        try:
            return float(value)
        except OverflowError:
            return math.inf
        except ValueError:
            if (word := repaired(str(value)[:40]).strip('"')) in ("NaN", "Infinity", "-Infinity"):
                return float(word)
    comma = isinstance(value, str) and _COMMA_NUMBER.fullmatch(value)
    hint = "; write it with a decimal point, and no comma" if comma else ""
    raise CaromError(f"{name}: must be a number, not {reprlib.repr(value)}{hint}")


def number_at(fields: Fields, meaning: str) -> float:
    value = fields.get(meaning)
    return float(value) if type(value) is float else number(value, fields.path(meaning))


def numbers(value: Any, count: int, name: str) -> list[float]:
    if isinstance(value, str) and value.startswith(("(", "[")):  # as Godot writes a vector
        value = re.split(r", " if ", " in value else ",", value.strip("()[] "))
    if isinstance(value, list) and len(value) == count:
        return [number(item, name) for item in value]
    split = isinstance(value, list) and count < len(value) <= 2 * count
    hint = DECIMAL_COMMA_HINT if split else ""
    raise CaromError(f"{name}: must be {count} numbers, not {reprlib.repr(value)}{hint}")


def pair(value: Any, name: str, warn: Warn) -> Pair:
    """From [x, y], [x, y, 0], {x, y} or {width, height}."""
    if isinstance(value, dict):
        fields = Fields(value, name, warn)
        found = flat_pair(fields, "x", "y") or flat_pair(fields, "vx", "vy")
        if found := found or flat_pair(fields, "width", "height"):
            return found
    elif isinstance(value, list) and len(value) == 3 and value[2] == 0:
        value = value[:2]
    x, y = numbers(value, 2, name)
    return x, y


def pair_at(fields: Fields, meaning: str) -> Pair | None:
    value = fields.get(meaning)
    return None if value is None else pair(value, fields.path(meaning), fields.warn)


def flat_pair(fields: Fields, first: str, second: str) -> Pair | None:
    if first in fields and second in fields:
        return number_at(fields, first), number_at(fields, second)
    return None


def centre_of(fields: Fields) -> Pair | None:
    return pair_at(fields, "center") or flat_pair(fields, "cx", "cy")


def size_of(fields: Fields) -> Pair | None:
    """From `size` as a pair, from `width` and `height`, or from `size` as one number."""
    size = fields.get("size")
    if isinstance(size, list | dict) or (isinstance(size, str) and size.startswith("(")):
        return pair_at(fields, "size")
    if flat := flat_pair(fields, "width", "height"):
        return flat
    return None if size is None else (number_at(fields, "size"),) * 2


def rect(value: Any, name: str, warn: Warn, y_up: bool) -> Four:
    """From [x, y, width, height], [[x, y], [width, height]] or an object."""
    if isinstance(value, dict):
        fields = Fields(value, name, warn)
        corner, size = pair_at(fields, "position"), size_of(fields)
        if found := flat_rect(fields, y_up) or (corner and size and (*corner, *size)):
            return found
    elif isinstance(value, list) and len(value) == 2 and isinstance(value[0], list | dict):
        return (*pair(value[0], name, warn), *pair(value[1], name, warn))
    x, y, width, height = numbers(value, 4, name)
    return x, y, width, height


def flat_rect(fields: Fields, y_up: bool) -> Four | None:
    """Edges come first, since an engine that gives both may mean the centre by x and y."""
    across, down = flat_pair(fields, "left", "right"), flat_pair(fields, "top", "bottom")
    if across and down:
        return min(across), min(down), abs(across[1] - across[0]), abs(down[1] - down[0])
    size = size_of(fields)
    if size is None:
        return None
    width, height = size
    least, greatest = ("bottom", "top") if y_up else ("top", "bottom")
    if corner := flat_pair(fields, "left", least):
        return (*corner, width, height)
    if corner := flat_pair(fields, "left", greatest):
        return corner[0], corner[1] - height, width, height
    if centre := centre_of(fields):
        return centre[0] - width / 2, centre[1] - height / 2, width, height
    corner = flat_pair(fields, "x", "y")
    return corner and (*corner, width, height)
