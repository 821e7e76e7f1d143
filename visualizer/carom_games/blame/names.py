"""The game's own names for the ball's velocity and for its bricks."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from carom_games.blame.steps import Step, axis_in, sign
from carom_games.layout import Layout
from carom_games.tables import Table

_WORD = re.compile(r"[^\W\d]\w*")
_LAST_AXIS = re.compile(r"[xyXY01](?=[^xyXY01]*$)")
_OTHER_AXIS = str.maketrans("xyXY01", "yxYX10")


class Variable(NamedTuple):
    name: str
    sign: int
    """1 if it is positive while the ball's x or y grows, and else -1."""

    def test(self, way: int) -> str:
        """Write the condition that the ball moves this way."""
        return f"`{self.name} {'>' if way * self.sign > 0 else '<'} 0`"


def last_name(name: str) -> str:
    return name.rpartition(".")[2].replace('"', "'")


class Names:
    def __init__(self, layout: Layout, tables: Mapping[str, Table], source: str) -> None:
        self._velocity: list[Variable] = []
        speeds = next((ball.velocity for ball in layout.balls if ball.velocity), ())
        for speed in (speed for speed in speeds if speed.form == "plain"):
            if table := tables.get(speed.value[0]):
                column = speed.value[1]
                # One of many balls has no name of its own.
                is_bare = table.kind == "names" or (table.kind == "many" and column[0] == ".")
                name = column if is_bare else table.name + column
                # A library may keep the velocity under a name that the game never writes.
                if set(_WORD.findall(name)[-1:]) <= set(_WORD.findall(source)):
                    self._velocity.append(Variable(name.lstrip("."), sign(speed.scale)))
        held = [body.name for body in layout.blocks if not body.is_drawn]
        self.bricks = f"any brick in `{last_name(held[0])}`" if len(held) == 1 else "any brick"

    @property
    def has_velocity(self) -> bool:
        """Whether the game has a variable for each axis, and does not steer by an angle."""
        return len(self._velocity) == 2

    def reads_velocity(self, step: Step) -> bool:
        own = {last_name(variable.name) for variable in self._velocity}
        return not own.isdisjoint(map(last_name, step.line.values))

    def velocity(self, axis: int, turn: Step | None, at: Step | None) -> Variable | None:
        """Name the velocity along an axis as the line `at` would, from what `turn` assigns.

        There is no name if the game steers by an angle.
        """
        if not self.has_velocity:
            return None
        own, other = self._velocity[axis], self._velocity[1 - axis]
        if turn is None or at is None:
            return own
        levels = turn.line.depth - at.line.depth
        for target, change in turn.line.assigned.items():
            name = [target, *change.names_in_callers][levels : levels + 1]
            if levels >= 0 and name and (found := _match(name[0], own.name, other.name, axis)):
                return own._replace(name=found)
        return own


def _match(target: str, own: str, other: str, axis: int) -> str:
    """Rewrite an assigned name to stand for the velocity `own`, if it is any part of that.

    >>> [_match(name, "game.ball.v[0]", "game.ball.v[1]", 0) for name in ("b.v[1]", "b.v", "hp")]
    ['b.v[0]', 'b.v[0]', '']
    >>> _match("velocity.y", "velocity[0]", "velocity[1]", 0)
    'velocity.x'
    """
    tail = last_name(target)
    if tail in (last_name(own), last_name(other)):
        return target[: -len(tail)] + last_name(own)
    if found := re.search(rf"\b{re.escape(tail)}(\W\w+\W?)$", own):
        return target + found[1]
    holder = last_name(target.rpartition(".")[0])
    if holder and last_name(own).startswith(holder) and axis_in(target) is not None:
        is_own = axis_in(target) == axis
        return target if is_own else _LAST_AXIS.sub(lambda m: m[0].translate(_OTHER_AXIS), target)
    return ""
