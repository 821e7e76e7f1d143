"""What the names and custom properties in a Tiled map say that a thing is."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from carom import limits
from carom.files.levels.colors import color_in
from carom.files.levels.tiled_classes import Classes, inherit
from carom.files.levels.tiled_schema import Named

Role = Literal["brick", "wall", "ball", "paddle", "decoration"]

# The first match wins, so "background wall" is a decoration and "bonus brick" is a brick.
_ROLES: tuple[tuple[Role, str], ...] = (
    ("decoration", "background backdrop bg deco decor decoration decorative shadow sky hud ui"),
    ("wall", "unbreakable indestructible"),
    ("brick", "brick breakable destructible"),
    ("wall", "wall border boundary boundaries bound solid collision collider obstacle"),
    ("brick", "block"),
    ("decoration", "power powerup pickup bonus item trigger zone sensor goal camera"),
)
_MOVERS: dict[str, Role] = dict.fromkeys(("paddle", "player", "bat", "racket"), "paddle")
_MOVERS["ball"] = "ball"
_PLACE_WORDS = frozenset(
    ("start", "spawn", "spawner", "point", "position", "pos", "layer", "object", "left", "right")
) | {"top", "bottom", "one", "two", "a", "b"}
_AMOUNT = (
    "(?:max|maximum|initial|start|starting|base|total|default|current|brick|block|tile|object"
    "|num|number|of|n|count|value|amount|left|remaining|required|needed"
    "|(?:to|until|before)(?:break|destroy|kill|die))*"
)
# The whole name must fit, since `points_per_hit` and `health_bonus` are something else.
_HEALTH = [
    re.compile(f"{_AMOUNT}{word}s?(?:points?)?{_AMOUNT}")
    for word in ("health", "hp", "hit", "live", "life", "durability", "hardness", "strength")
]
_OF_ANOTHER_THING = frozenset(("drop", "loot", "reward", "score", "bonus", "powerup", "pickup"))
_UNBREAKABLE = frozenset(("unbreakable", "indestructible"))
_NAMING_PROPERTIES = ("type", "class", "kind", "name", "entity")


class Meaning(NamedTuple):
    role: Role | None = None
    health: int | None = None
    color: str | None = None

    def over(self, other: "Meaning") -> "Meaning":
        """What this one does not say comes from `other`."""
        return Meaning(
            self.role or other.role, self.health or other.health, self.color or other.color
        )


class _Member(NamedTuple):
    name: str
    owner: str
    """The property that it is a member of, or ""."""
    value: Any


def meaning_of(classes: Classes, *things: Named) -> Meaning:
    """Read a thing, followed by the tile that it inherits from, if it has one.

    As in Tiled, an inherited property counts as the thing's own. A property beats a name.
    """
    class_name = next(filter(None, (thing.class_ or thing.type for thing in things)), "")
    tables = [*map(classes.values_of, things), classes.defaults(class_name)]
    values = inherit(*tables)
    names: list[str] = []
    for thing, table in zip(things, tables, strict=False):
        names += thing.class_, thing.type, thing.name
        names += [str(values[key]) for key in table if key.lower() in _NAMING_PROPERTIES]
    role = next(filter(None, map(_role_in, names)), None)
    words = [word for name in names for word in _words(name)]
    members = list(_members(values))
    color = _color_among(members) or _first_color(words)
    if role in ("ball", "paddle", "decoration"):
        return Meaning(role, None, color)
    hits = _hits_among(tables)
    breaks = _breaks(members)
    if breaks is None and role == "wall" and not _UNBREAKABLE.isdisjoint(words):
        breaks = False
    if breaks is False or (hits or 0) < 0:
        return Meaning("wall", None, color)
    return Meaning("brick" if hits or breaks else role, hits and min(hits, limits.HEALTH), color)


def _members(values: Mapping[str, Any], owner: str = "") -> Iterator[_Member]:
    """Yield each property, and each member of one that is of a class."""
    for name, value in values.items():
        if not isinstance(value, Mapping):
            yield _Member(name, owner, value)
    for name, value in values.items():
        if isinstance(value, Mapping) and _OF_ANOTHER_THING.isdisjoint(_words(name)):
            yield from _members(value, name)


def _hits_among(tables: list[dict[str, Any]]) -> int | None:
    """Take the plainest name in the first table that gives a health. A 0 gives none."""
    values = inherit(*tables)
    for table in tables:
        found = [
            (bool(member.owner), rank, len(member.name), hits)
            for member in _members({name: values[name] for name in table})
            if (hits := _whole(member.value))
            and (rank := _health_rank(member.name, member.owner)) is not None
        ]
        if found:
            return min(found)[-1]
    return None


@lru_cache(maxsize=1024)
def _health_rank(name: str, owner: str) -> int | None:
    """Give the place in `_HEALTH` of a name such as "maxHP", or "max" in the class "health"."""
    texts = ["".join(_words(name)), "".join(_words(owner) + _words(name))]
    fits = (rank for rank, form in enumerate(_HEALTH) if any(map(form.fullmatch, texts)))
    return next(fits, None)


def _breaks(members: list[_Member]) -> bool | None:
    for member in members:
        words, flag = set(_words(member.name)), str(member.value).lower()
        if flag in ("true", "false") and words & {"breakable", "destructible"}:
            return (flag == "true") == words.isdisjoint(("not", "non", "un"))
        if flag == "true" and words & _UNBREAKABLE:
            return False
    return None


def _color_among(members: list[_Member]) -> str | None:
    """Take `color` before a longer name, such as `particle_color`."""
    named = [m for m in members if not {"color", "colour"}.isdisjoint(_words(m.name))]
    return _first_color(str(m.value) for m in sorted(named, key=lambda m: len(_words(m.name))))


@lru_cache(maxsize=1024)
def _words(name: str) -> tuple[str, ...]:
    """In the singular: "BlueBricks_2" gives "blue" and "brick"."""
    found = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name[:200])
    return tuple(re.sub(r"(?<![su])s$", "", word.lower()) for word in found)


@lru_cache(maxsize=1024)
def _role_in(name: str) -> Role | None:
    words = _words(name)
    for role, known in _ROLES:
        if any(word in words for word in _words(known)):
            return role
    # Only the last word counts, since a "paddle blocker" is not a paddle.
    main = [word for word in words if word not in _PLACE_WORDS and not color_in(word)]
    if main:
        return _MOVERS.get(main[-1])
    return "decoration" if words in (("start",), ("spawn",)) else None


def _first_color(words: Iterable[str]) -> str | None:
    return next(filter(None, map(color_in, words)), None)


def _whole(value: Any) -> int | None:
    with contextlib.suppress(ValueError, TypeError, OverflowError):
        return None if isinstance(value, bool) else int(float(value))
    return None
