"""A game's list of blocks or paddles as JSON, each known from frame to frame."""

import itertools
import math
import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import msgspec

from carom import limits
from carom.errors import CaromError
from carom.files.game_objects import (
    UNREADABLE,
    block_place_of,
    has_unread_angle,
    is_one,
    reader_for,
)
from carom.files.game_places import Corners, Place, Reader, number
from carom.geometry import Rect
from carom.scene import Block
from carom.scene.checks import check_count

_MOST = limits.COORDINATE
_PLAIN = {int, float}
_Entry = dict[str, Any]
_Place = Place | Corners


class Listing(NamedTuple):
    json: bytes = b""
    ids: tuple[str, ...] = ()


def as_text(value: object) -> str:
    """JSON cannot hold half of a surrogate pair, which a file name may have."""
    return str(value).encode("utf-8", "replace").decode()


class KeyIds:
    """An id for each key of the game's dicts. No two are the same, though 1 and "1" print alike."""

    def __init__(self) -> None:
        self.taken: set[str] = set()
        self._ids: dict[tuple[str, object], str] = {}

    def get(self, list_name: str, key: object) -> str | None:
        try:
            return self._ids.get((list_name, key))
        except TypeError:  # not hashable, so not a key
            return None

    def give(self, list_name: str, key: object) -> str:
        if known := self.get(list_name, key):
            return known
        name = as_text(key)
        # Keep clear of the ids of walls, and of what the other list numbers by itself.
        if list_name == "paddles" and (not name or name.isdigit() or name.startswith("wall-")):
            name = f"paddle-{name}"
        elif list_name == "blocks" and (not name or name.startswith(("wall-", "paddle-"))):
            name = f"block {name}"
        copies = (f"{name} ({count})" for count in itertools.count(2))
        name = next(n for n in itertools.chain([name], copies) if n not in self.taken)
        self.taken.add(name)
        self._ids[list_name, key] = name
        return name


class BlockList:
    """`name` is "blocks" or "paddles". A list in which nothing has changed costs little."""

    def __init__(self, name: str, key_ids: KeyIds, warn: Callable[[str], None]) -> None:
        self.y_up = False
        """Some object was of a library whose y points up."""
        self._name, self._key_ids, self._warn = name, key_ids, warn
        self._listing = Listing()
        self._things: list[Any] = []  # held, so that no new object can take an old one's id()
        self._readers: list[Reader] = []
        self._state_getters: list[Callable[[Any], object]] = []
        self._health_getters: list[Callable[[Any], object]] = []
        self._states: list[object] | None = None
        self._health: list[object] = []
        self._keys: list[Any] | None = None
        self._entries: list[_Entry | None] = []
        self._places: list[_Place] = []
        self._ids: list[str] = []
        self._numbers = map(str, itertools.count())

    def update(self, group: Any) -> Listing:
        if group is None:
            return self._listing
        keys = None
        if isinstance(group, Mapping):
            keys, group = list(group), group.values()
        things = _listed(group)
        same = len(things) == len(self._things) and all(map(operator.is_, things, self._things))
        # Until this call succeeds, nothing of the last one is reused.
        states_before, self._states = self._states, None
        if not same or states_before is None:
            self._choose_readers(things)
        states: list[object] | None
        try:
            states = list(map(operator.call, self._state_getters, things))
            health = list(map(operator.call, self._health_getters, things))
            changed = states != states_before or health != self._health
        except UNREADABLE:  # an object has other attributes than it had, or none that will do
            self._choose_readers(things)
            states, health, same, changed = None, [], False, True
        if changed or keys != self._keys:
            if same and states and states_before and keys == self._keys:
                self._read_changed(states, states_before, health)
            else:
                self._read_all(things, keys)
        self._things, self._states, self._health, self._keys = things, states, health, keys
        return self._listing

    def ids_of(self, removed: Any) -> list[str]:
        """Each may be an object, its rect, its key or its id. One never listed is skipped."""
        things = list(removed) if isinstance(removed, tuple | list) else _listed(removed)
        if not things:
            return []
        if is_one(things) and not self._key_ids.get(self._name, things[0]):
            things = [removed]  # the numbers of one rect
        by_place = dict(zip(self._places, self._ids, strict=True))
        by_object = dict(zip(map(id, self._things), self._ids, strict=True))
        ids = [
            by_object.get(id(thing))
            or self._key_ids.get(self._name, thing)
            or (as_text(thing) if isinstance(thing, str) else by_place.get(block_place_of(thing)))
            for thing in things
        ]
        return [name for name in ids if name]

    def _choose_readers(self, things: list[Any]) -> None:
        self._readers = list(map(reader_for, things))
        self._state_getters = [reader.state for reader in self._readers]
        self._health_getters = [reader.health for reader in self._readers]

    def _read_all(self, things: list[Any], keys: list[Any] | None) -> None:
        places = list(map(block_place_of, things, self._readers))
        if keys is not None:
            ids = [self._key_ids.give(self._name, key) for key in keys]
        elif self._name == "paddles":
            ids = [f"paddle-{count}" for count in range(len(things))]
        else:
            ids = self._identify(things, places)
        self._list(ids, places, list(map(self._entry, ids, things, places, self._readers)))
        self.y_up = self.y_up or any(reader.y_up for reader in self._readers)

    def _read_changed(self, states: list[Any], before: list[Any], health: list[object]) -> None:
        places, entries = self._places.copy(), self._entries.copy()
        for i, state in enumerate(states):
            same_health = health[i] is self._health[i]
            if same_health and state == before[i]:
                continue
            thing, reader, entry, old = self._things[i], self._readers[i], entries[i], places[i]
            # A whole wall of bricks may slide, so a plain move has a short cut.
            if (
                same_health
                and entry
                and reader.state is reader.place
                and isinstance(old, tuple)
                and _is_move(old, state)
            ):
                places[i] = rect = state[0], state[1], old[2], old[3]
                entries[i] = {**entry, "rect": rect}
            else:
                places[i] = block_place_of(thing, reader)
                entries[i] = self._entry(self._ids[i], thing, places[i], reader)
        self._list(self._ids, places, entries)

    def _list(self, ids: list[str], places: list[_Place], entries: list[_Entry | None]) -> None:
        live = list(filter(None, entries))
        check_count(self._name, len(live), limits.BLOCKS)
        self._listing = Listing(msgspec.json.encode(live), tuple(itertools.compress(ids, entries)))
        self._places, self._ids, self._entries = places, ids, entries

    def _identify(self, things: list[Any], places: list[_Place]) -> list[str]:
        """By the object itself; else by its rect; else as what it overlaps at its list index."""
        by_object = dict(zip(map(id, self._things), self._ids, strict=True))
        known = [by_object.pop(id(thing), None) for thing in things]
        free = set(self._ids).difference(known)
        before = list(zip(self._places, self._ids, strict=True))
        by_place = {place: name for place, name in before if name in free}
        known = [name or by_place.pop(at, None) for name, at in zip(known, places, strict=True)]
        if len(places) == len(before) and (free := free.difference(known)):
            for index, (old_place, name) in enumerate(before):
                if not known[index] and name in free and _has_slid(old_place, places[index]):
                    known[index] = name
        unused = (name for name in self._numbers if name not in self._key_ids.taken)
        return [name or next(unused) for name in known]

    def _entry(self, name: str, thing: Any, place: _Place, reader: Reader) -> _Entry | None:
        """None for one that is dead, or that a recording cannot hold."""
        if isinstance(place, tuple) and len(place) == 2:
            raise CaromError(
                f"{self._name}: {thing!r:.60} has no size, or is neither a box nor a circle; "
                'give (x, y, width, height), or {"points": […]}'
            )
        given = reader.health(thing)
        health = None if given is None else _health(given)
        has_no_size = isinstance(place, tuple) and (not place or min(place[2:4]) <= 0)
        if has_no_size or health == 0 or getattr(thing, "wall", None):
            return None
        if not _is_in_range(place):
            self._warn(
                f"one of the {self._name} is left out while its place is not finite, "
                f"or is past ±{_MOST:,.0f}"
            )
            return None
        if has_unread_angle(thing, reader):
            self._warn(
                f"the angle of a {type(thing).__name__} is not read, since its unit and its "
                'direction are not known; if it is turned, give {"rect": …, "angle": degrees}'
            )
        try:
            entry: _Entry = {"id": name, **_shape_keys(place)}
        except CaromError as error:
            raise CaromError(f"{self._name}: {error}") from None
        if health is not None:
            entry["health"] = health
        return entry


def _listed(group: Any) -> list[Any]:
    return [group] if is_one(group) else list(group)


def _shape_keys(place: _Place) -> _Entry:
    """Put it in the log's words. Points that make no shape raise `CaromError`."""
    if isinstance(place, Corners):
        Block.from_points("any", place.points, place.radius)
        return {"points": place.points} | ({"radius": place.radius} if place.radius else {})
    keys: _Entry = {"circle" if len(place) == 3 else "rect": place[:4]}
    return keys | {key: n for key, n in zip(("angle", "radius"), place[4:], strict=False) if n}


def _is_move(before: Place, now: Any) -> bool:
    """A rect of the same size, at plain numbers that are in range?"""
    if len(before) != 4 or len(now) != 4:
        return False
    x, y, width, height = now
    is_sound = type(x) in _PLAIN and type(y) in _PLAIN and abs(x) <= _MOST and abs(y) <= _MOST
    return is_sound and (width, height) == before[2:]


def _has_slid(before: _Place, now: _Place) -> bool:
    """Tell whether it has the same size, or as many points, and is less than its size away."""
    if isinstance(before, Corners) and isinstance(now, Corners):
        if not now.points or len(before.points) != len(now.points):
            return False
        size = max(Rect.around(*now.points)[2:])
        return max(map(math.dist, before.points, now.points)) < size
    if isinstance(before, Corners) or isinstance(now, Corners):
        return False
    if len(now) < 3 or before[2:4] != now[2:4]:
        return False
    width, height = now[2:4] if len(now) > 3 else (now[2], now[2])
    return abs(now[0] - before[0]) < width and abs(now[1] - before[1]) < height


def _is_in_range(place: _Place) -> bool:
    if isinstance(place, Corners):
        return all(abs(n) <= _MOST for n in itertools.chain([place.radius], *place.points))
    # A circle's centre is worked out again on reading, and may round to just past the limit.
    most = _MOST - 1 if len(place) == 3 else _MOST
    return sum(map(abs, place)) <= most or all(abs(n) <= most for n in place)


def _health(value: Any) -> float | None:
    """0 for a dead block. None if it is no count of blows, such as text, NaN or infinity."""
    try:
        health = math.nan if isinstance(value, str | bytes) else number(value)
    except UNREADABLE:
        return None
    return max(0, min(health, limits.HEALTH)) if health < math.inf else None
