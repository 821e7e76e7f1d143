"""Write each row of a table as the game would, such as `bricks[2][5]`."""

from __future__ import annotations

import re
from collections import deque
from itertools import repeat
from typing import Any, Iterable

from .fields import is_sprite_list
from .tables import Objects
from .variables import Variables

_LAST_PART = re.compile(r"\w+(\[[^\]]*\])*$")
_WORD = re.compile(r"\w+")
_KEY = re.compile(r"'(.*?)'")
_BY_PLACE = (list.__getitem__, tuple.__getitem__, deque.__getitem__)


def name_rows(variables: Variables, keys: Iterable[str]) -> dict[str, list[str]]:
    """Give the protocol's `row_names`, for these tables as they are now."""
    lists = {key: table for key in keys for table in _as_list(variables.tables.get(key))}
    holders = {key: _find_holders(table, variables) for key, table in lists.items()}
    short = _shorten({holder.name for own in holders.values() for holder in own})
    named = {}
    for key, table in lists.items():
        try:
            members = [
                pair
                for holder in holders[key]
                for pair in _name_members(holder, short[holder.name], variables.scopes)
            ]
            if table.scope == "hints":
                names = _look_up(_name_members(table, "", variables.scopes), members)
            else:
                names = [name for name, _ in members]
        except Exception:  # the list is gone, or is something else now
            continue
        if any(names):
            named[key] = names
    return named


def _as_list(table: object) -> list[Objects]:
    return [table] if isinstance(table, Objects) and table.loops else []


def _find_holders(table: Objects, variables: Variables) -> list[Objects]:
    """A hint may filter or join the game's lists, so its own indices mean nothing to the game."""
    if table.scope != "hints":
        return [table]
    words = set(_WORD.findall(variables.hints["blocks"]))
    return [
        other
        for known in variables.tables.values()
        for other in _as_list(known)
        if other.scope != "hints" and _is_named_by(other.name, words)
    ]


def _is_named_by(name: str, words: set[str]) -> bool:
    """A hint may reach a list by another way. But it must spell each key, which may be typed."""
    return words.issuperset(_WORD.findall(_last_part(name)) + _KEY.findall(name))


def _last_part(name: str) -> str:
    found = _LAST_PART.search(name)
    return found[0] if found else name


def _shorten(names: set[str]) -> dict[str, str]:
    """Keep the last part of each, unless another ends alike."""
    last = {name: _last_part(name) for name in names}
    parts = list(last.values())
    return {name: part if parts.count(part) == 1 else name for name, part in last.items()}


def _name_members(table: Objects, name: str, scopes: dict[str, Any]) -> list[tuple[str, Any]]:
    """List a table's objects in the order of its rows. One with no index has an empty name."""
    level = [(name, table.find(scopes))]
    for loop in table.loops:
        level = [
            (outer and index and f"{outer}[{index}]", item)
            for outer, holder in level
            for index, item in _index_items(holder, loop)
        ]
    return [pair for pair in level if type(pair[1]) is table.member_class]


def _index_items(holder: Any, loop: str) -> Iterable[tuple[str, Any]]:
    lookup = getattr(type(holder), "__getitem__", None)
    if loop == ".values()":
        indices = map(_write_key, holder) if lookup is dict.__getitem__ else repeat("")
        return zip(indices, holder.values())
    if lookup in _BY_PLACE or is_sprite_list(holder):
        return zip(map(str, range(len(holder))), holder)
    return zip(repeat(""), holder)


def _write_key(key: object) -> str:
    """Write only whole numbers, since a text may have been typed."""
    numbers = key if isinstance(key, tuple) and len(key) > 1 else (key,)
    return ", ".join(map(str, numbers)) if all(type(n) is int for n in numbers) else ""


def _look_up(wanted: list[tuple[str, Any]], members: list[tuple[str, Any]]) -> list[str]:
    """Name each object after the member that it is, or whose attribute it is, as a rect may be."""
    names = {id(item): name for name, item in members if name}
    if wanted and id(wanted[0][1]) not in names:
        kind = type(wanted[0][1])
        for name, item in members:
            parts = getattr(item, "__dict__", {}).values()
            names.update({id(part): name for part in parts if name and type(part) is kind})
    return [names.get(id(item), "") for _, item in wanted]
