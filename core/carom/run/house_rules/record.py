"""What was learnt about a game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from carom.geometry import Vec
from carom.run.measured import Measured
from carom.scene import Arena

UNREAD_SHAPE = "near a shape that Carom does not read"


class Remark(NamedTuple):
    """Something said once, of the whole run."""

    kind: str
    text: str


class Hitbox(NamedTuple):
    """What is added to each logged position and size."""

    shift: Vec = Vec(0.0, 0.0)
    growth: Vec = Vec(0.0, 0.0)


@dataclass(frozen=True)
class HouseRules:
    """The defaults excuse nothing, and hold for a solver's run."""

    arena: Arena | None = None
    """With the walls where the ball turns."""
    learnt_walls: tuple[str, ...] = ()
    """The sides whose place is known only to within a step."""
    hitbox: Hitbox = field(default_factory=Hitbox)
    speed_may_change: bool = False
    damage_reach: float = 0.0
    """The ball breaks blocks from this far off."""
    others_break_blocks: bool = False
    bricks_hide_health: bool = False
    """Bricks take several hits, and the log does not show them."""
    broken_blocks_may_stand: bool = False
    """The ball is never seen to fly where a block stood."""
    balls_collide: bool = False
    loses_speed: bool = False
    """Each bounce takes the same share of the speed, so the ball may come to rest."""
    excused_turns: Mapping[tuple[int, int], str] = field(default_factory=dict)
    """By frame and ball, the turns that cannot be judged, each with a few words on why."""
    remarks: tuple[Remark, ...] = ()
    measured: Measured | None = None
