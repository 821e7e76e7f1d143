"""What the names and custom properties in a Tiled map say that a thing is."""

import contextlib
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from carom import limits
from carom.files.levels.colors import color_in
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
_HEALTH = frozenset(
    ("health", "hp", "hit", "hitpoint", "live", "life", "strength", "durability", "hardness")
)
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


def meaning_of(thing: Named) -> Meaning:
    values = thing.values
    names = [thing.class_, thing.type, thing.name]
    names += [str(value) for key, value in values.items() if key.lower() in _NAMING_PROPERTIES]
    role = next(filter(None, map(_role_in, names)), None)
    health, color = None, _first_color(word for name in names for word in _words(name))
    for key, value in values.items():
        words, flag = set(_words(key)), str(value).lower()
        if words & {"color", "colour"}:
            color = color_in(str(value)) or color
        elif words & _HEALTH and (hits := _whole(value)):
            role, health = ("wall", None) if hits < 0 else (role, min(hits, limits.HEALTH))
        elif words & {"breakable", "destructible"} and flag in ("true", "false"):
            role = "brick" if flag == "true" else "wall"
        elif words & {"unbreakable", "indestructible"} and flag == "true":
            role = "wall"
    return Meaning("brick" if health and not role else role, health, color)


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
