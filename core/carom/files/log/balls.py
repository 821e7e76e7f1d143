"""A frame's balls."""

import math
import reprlib
from typing import Any

import msgspec
from msgspec import Raw, Struct

from carom import limits
from carom.errors import CaromError
from carom.files.log import values
from carom.files.log.keys import Fields, Warn
from carom.files.log.records import NOT_JSON
from carom.files.log.unread_keys import unread_keys
from carom.run.game_log import BrokenBall
from carom.scene import Ball
from carom.scene.checks import check_ball, check_count
from carom.scene.schema import Pair

_MOST = limits.COORDINATE
_NOT_LOGGED = (math.nan, math.nan)


class _Entry(Struct, forbid_unknown_fields=True):
    """A ball in the format's own words."""

    position: Pair
    velocity: Pair | None = None
    radius: float | None = None
    size: Pair | None = None
    held: bool = False


_decode = msgspec.json.Decoder(list[_Entry]).decode


class BallRemarks(Struct):
    """What was found in the balls of one frame."""

    broken: list[BrokenBall] = []
    unread: list[str] = []
    """Keys that change a ball's shape, and are not read."""


class BallReader:
    def __init__(self, remarks: BallRemarks, warn: Warn, y_up: bool) -> None:
        self._remarks = remarks
        self._warn = warn
        self._y_up = y_up
        self._last_broken: dict[int, int] = {}

    def read(self, raw: Raw, key: str, frame: int) -> list[tuple[Ball, bool]]:
        """A frame's balls, each with whether it is held."""
        try:
            entries = _decode(raw)
        except NOT_JSON:
            entries = self._entries(values.plain(raw), key)
        balls = []
        for number, entry in enumerate(entries):
            (x, y), (vx, vy) = entry.position, entry.velocity or _NOT_LOGGED
            if entry.radius is not None:
                ball = Ball(x, y, vx, vy, 2 * entry.radius, 2 * entry.radius, "round")
            elif entry.size is not None:
                ball = Ball(x, y, vx, vy, *entry.size, "box")
            else:
                raise CaromError(
                    f"{key}[{number}]: give either radius (a round ball) or size (a box)"
                )
            # The full check is slow, and nearly every ball is far within the limits.
            speed = abs(vx) + abs(vy) if entry.velocity else 0.0
            if not (
                abs(x) + abs(y) + speed + ball.width + ball.height <= _MOST
                and ball.width >= 1
                and ball.height >= 1
            ):
                ball = self._checked(ball, frame, number, key, entry.velocity or (0.0, 0.0))
            balls.append((ball, entry.held))
        return balls

    def _checked(self, ball: Ball, frame: int, number: int, key: str, velocity: Pair) -> Ball:
        size = ball.width, ball.height
        what = _what_is_broken((ball.x, ball.y), velocity, size)
        if not all(map(math.isfinite, size)):
            size = 1.0, 1.0
        check_ball(f"{key}[{number}]", Ball(0, 0, 0, 0, *size, ball.shape))
        if what is None:
            return ball
        if self._last_broken.get(number) != frame - 1:
            self._remarks.broken.append(BrokenBall(frame, number, what))
        self._last_broken[number] = frame
        return Ball(*_NOT_LOGGED, *_NOT_LOGGED, *size, ball.shape)

    def _entries(self, data: Any, key: str) -> list[_Entry]:
        if isinstance(data, list):
            check_count("balls", len(data), limits.BALLS)
            if data and isinstance(data[0], int | float):
                return [self._entry(data, key)]
            return [self._entry(item, f"{key}[{n}]") for n, item in enumerate(data) if item]
        # Lua's encoders write an empty list as {}.
        return [] if data is None or data == {} else [self._entry(data, key)]

    def _entry(self, data: Any, name: str) -> _Entry:
        if not isinstance(data, dict):
            raise CaromError(
                f'{name}: must name its numbers, as in {{"position": [50, 60], "radius": 8}}, '
                f"not {reprlib.repr(data)}"
            )
        fields = Fields(data, name, self._warn)
        radius = _radius(fields)
        position, size, centred = self._place(fields, radius is not None)
        if radius is None and size is None and ("radius" in fields or "size" in fields):
            radius = math.nan
        for key in unread_keys(fields, is_round=radius is not None, centred=centred, ball=True):
            self._remarks.unread.append(key)
        return _Entry(position, _velocity(fields), radius, size, values.is_set(fields.get("held")))

    def _place(self, fields: Fields, is_round: bool) -> tuple[Pair, Pair | None, bool]:
        """Its centre; its size, if it has one; and whether the log gave the centre itself."""
        # An x and y are a corner only beside a width and a height, as in a rect.
        if "width" in fields or "left" in fields or "rect" in fields:
            centre = values.pair_at(fields, "position") or values.centre_of(fields)
        else:
            centre = _agreed_pair(fields, "position", "x", "y") or values.centre_of(fields)
            centre = centre or values.flat_pair(fields, "x", "y")
        if centre and is_round:
            return centre, None, True
        size = values.size_of(fields)
        if centre and (size or "rect" not in fields):
            return centre, size, True
        if (written := fields.get("rect")) is not None:
            box = values.rect(written, fields.path("rect"), self._warn, self._y_up)
        elif flat := values.flat_rect(fields, self._y_up):
            box = flat
        elif "position" in fields:  # it is null
            return _NOT_LOGGED, size, True
        elif is_round and (centre := values.flat_pair(fields, "x", "y")):
            return centre, None, True
        else:
            raise CaromError(f"{fields.name}: give its centre as position, or as x and y")
        x, y, width, height = box
        return centre or (x + width / 2, y + height / 2), (width, height), False


def _radius(fields: Fields) -> float | None:
    if isinstance(fields.data.get("size"), list) and "radius" not in fields.data:
        return None  # the format's own key wins over `r`
    if fields.get("radius") is not None:
        return values.number_at(fields, "radius")
    return None if fields.get("diameter") is None else values.number_at(fields, "diameter") / 2


def _velocity(fields: Fields) -> Pair | None:
    # One number is a speed, which says nothing without its direction.
    if not isinstance(fields.get("velocity"), int | float | None):
        return _agreed_pair(fields, "velocity", "vx", "vy")
    if ("vx" in fields) != ("vy" in fields):
        raise CaromError(f"{fields.name}: its velocity needs both vx and vy")
    if isinstance(fields.get("speed"), list | dict) and "vx" not in fields:
        return values.pair_at(fields, "speed")
    return values.flat_pair(fields, "vx", "vy")


def _agreed_pair(fields: Fields, meaning: str, x: str, y: str) -> Pair | None:
    """A pair that the log may also give as two keys."""
    found, flat = values.pair_at(fields, meaning), (fields.get(x), fields.get(y))
    comparable = all(isinstance(n, int | float) for n in flat)
    if found and comparable and found != flat and math.isfinite(sum(found)):
        fields.settle(meaning, f"{fields.keys[x][0]}, {fields.keys[y][0]}")
    return found


def _what_is_broken(position: Pair, velocity: Pair, size: Pair) -> str | None:
    for name, (a, b) in (("velocity", velocity), ("position", position), ("size", size)):
        if not (math.isfinite(a) and math.isfinite(b)):
            return f"Its {name} is {_shown(a, b)}, which is not finite"
    if max(map(abs, position)) > _MOST:
        return f"Its position is {_shown(*position)}, which is out of range"
    if max(map(abs, velocity)) > _MOST:
        return f"Its velocity is {_shown(*velocity)}, which is out of range"
    return None


def _shown(a: float, b: float) -> str:
    return f"({a:g}, {b:g})".replace("nan", "NaN").replace("inf", "Infinity")
