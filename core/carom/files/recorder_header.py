"""The first line of a recording. Which way y points may not be known until the first ball."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import msgspec

from carom import limits, names
from carom.errors import CaromError
from carom.files import disk
from carom.files.game_libraries import screen_reader
from carom.files.game_objects import UNREADABLE, place_of, reader_for
from carom.files.game_places import number
from carom.files.recorder_blocks import as_text
from carom.scene.checks import named
from carom.scene.reading import build_parts, read_table
from carom.scene.schema import FORMAT
from carom.scene.writing import plain


class Header:
    """Its arguments are checked at once."""

    def __init__(
        self,
        arena: Any,
        open: Iterable[str],
        rules: Mapping[str, Any] | None,
        y_axis: str | None,
        title: str | None,
        gravity: Any,
        balls_collide: bool,
    ) -> None:
        self._table: dict[str, Any] = {
            "format": FORMAT,
            "title": as_text(title) if isinstance(title, str) else title,
            "rules": dict(rules) if isinstance(rules, Mapping) else rules,
            "y_axis": y_axis,
            "gravity": None if gravity is None else _pair(gravity),
            "balls_collide": bool(balls_collide) or None,
        }
        self._y_axis = build_parts(read_table(plain(self._table))).y_axis if y_axis else None
        self._y_up, self._rect = False, None
        self._open: list[str] = []
        if arena is not None:
            with disk.naming("arena"):
                reader = screen_reader(arena) or reader_for(arena)
                place = place_of(arena, reader)
            self._y_up, self._rect = reader.y_up, (0, 0, *place) if len(place) == 2 else place
            sides = open if isinstance(open, Iterable) and not isinstance(open, str) else [open]
            known = (*names.SIDES, "floor", "ceiling")
            self._open = [named("arena.open", "side", str(side), known) for side in sides]
        build_parts(read_table(self._filled_in("down")))
        if len(self.text(False, lambda _: None)) > limits.SCENE_BYTES:
            raise CaromError("title: it is past the limit of 20 MB a line")

    def text(self, objects_are_y_up: bool, warn: Callable[[str], None]) -> bytes:
        y_axis = self._y_axis or ("up" if self._y_up or objects_are_y_up else "down")
        if y_axis == "up" and not self._y_axis and {"top", "bottom"} & {*self._open} == {"bottom"}:
            warn('y points up here, so the open "bottom" is the ceiling; "floor" names the floor')
        table = self._filled_in(y_axis)
        return msgspec.json.encode(table, enc_hook=lambda n: n.tolist()) + b"\n"

    def _filled_in(self, y_axis: str) -> dict[str, Any]:
        # In a file, "top" is the side of least y, whichever way it is drawn.
        floor, ceiling = ("top", "bottom") if y_axis == "up" else ("bottom", "top")
        sides = [{"floor": floor, "ceiling": ceiling}.get(side, side) for side in self._open]
        arena = None if self._rect is None else {"rect": self._rect, "open": sides}
        table: dict[str, Any] = plain(self._table | {"y_axis": y_axis, "arena": arena})
        return table


def _pair(gravity: Any) -> tuple[float, float]:
    try:
        x, y = gravity
        return number(x), number(y)
    except UNREADABLE:
        raise CaromError(f"gravity: must be (x, y), as in (0, 0.3), not {gravity!r:.60}") from None
