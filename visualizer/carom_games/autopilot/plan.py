"""What the autopilot knows of a game, and what it is to try."""

from dataclasses import dataclass
from functools import cached_property

from carom_games.layout import Layout, PaddleControl


@dataclass(frozen=True)
class StartPlan:
    """How to get past a menu, and serve."""

    keys: tuple[str, ...] = ()
    """To try after space and return."""
    clicks: bool = False
    banned: tuple[str, ...] = ()
    """The names of the ways that end the game."""


@dataclass(frozen=True)
class TrialPlan:
    """How to get a ball flying, in a game that is not known yet."""

    start: StartPlan
    insists: bool = False
    """Try to start the game even while things move, since a menu may be animated."""
    serves: bool = False


@dataclass(frozen=True)
class PlayPlan:
    start: StartPlan
    layout: Layout
    ends: float = 0.2
    """How often to meet the ball with an end of the paddle."""
    aims: bool = False
    """Shift the ball so that it flies at corners and seams, as a hunt does."""

    @cached_property
    def controls(self) -> tuple[PaddleControl, ...]:
        """Those to steer with: one for each paddle, along its main axis."""
        main: dict[int, PaddleControl] = {}
        for control in self.layout.controls:
            main.setdefault(control.paddle, control)
        return tuple(main.values())
