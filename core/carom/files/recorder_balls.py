"""A game's balls, as the entries of one frame's line."""

from collections.abc import Callable, Mapping
from typing import Any

from carom import limits
from carom.errors import CaromError
from carom.files.game_objects import UNREADABLE, is_one, place_of, reader_for
from carom.files.game_places import Place, number
from carom.scene.checks import check_count


class BallList:
    """A position or velocity is written whatever it is: a NaN is the game's bug, and a finding."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self.y_up = False
        """Some ball was of a library whose y points up."""
        self._warn = warn

    def entries(self, ball: Any, velocity: Any, radius: Any, held: bool) -> list[dict[str, Any]]:
        if ball is None:
            return []
        if radius is not None:
            radius = _checked_radius(radius)
        found = []
        for thing, its_velocity in _with_velocities(ball, velocity):
            reader = reader_for(thing)
            self.y_up |= reader.y_up
            if entry := self._entry(place_of(thing, reader), its_velocity, radius):
                found.append(entry | {"held": True} if held else entry)
        check_count("balls", len(found), limits.BALLS)
        return found

    def _entry(
        self, place: Place, velocity: Place | None, radius: float | None
    ) -> dict[str, Any] | None:
        if not place:
            return None
        x, y, *size = place[:4]  # a ball's spin is left out
        if len(size) == 2:
            x, y = x + size[0] / 2, y + size[1] / 2
        if radius is not None:
            size = [radius]
        if not size:
            raise CaromError(
                "ball: a bare position needs radius=, and so does a shape that is neither a box "
                "nor a circle"
            )
        if not all(map(_is_ball_size, size)):
            self._warn(f"a ball is left out while its size is not {_BALL_SIZES}")
            return None
        entry: dict[str, Any] = {"position": (x, y)}
        if velocity is not None:
            entry["velocity"] = velocity
        return entry | ({"size": size} if len(size) == 2 else {"radius": size[0]})


_BALL_SIZES = f"from {limits.SMALLEST_BALL} to {limits.COORDINATE:,.0f}"


def _is_ball_size(size: float) -> bool:
    return limits.SMALLEST_BALL <= size <= limits.COORDINATE


def _checked_radius(radius: Any) -> float:
    try:
        if _is_ball_size(checked := number(radius)):
            return checked
    except UNREADABLE:
        pass
    raise CaromError(f"radius: must be a number {_BALL_SIZES}, not {radius!r:.60}")


def _with_velocities(ball: Any, velocity: Any) -> list[tuple[Any, Place | None]]:
    one = is_one(ball) or isinstance(ball, Mapping)
    things = [ball] if one else list(ball)
    if velocity is None or not things:
        return [(thing, None) for thing in things]
    try:
        velocities = map(_velocity, [velocity] if one else velocity)
        return list(zip(things, velocities, strict=True))
    except UNREADABLE:
        raise CaromError(
            f"velocity: must be (vx, vy), one for each ball, not {velocity!r:.60}"
        ) from None


def _velocity(pair: Any) -> Place | None:
    if pair is None:
        return None
    vx, vy = pair
    return number(vx), number(vy)
