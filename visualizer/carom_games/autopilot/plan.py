"""What the autopilot knows of a game, and what it is to try."""

from dataclasses import dataclass

from carom_games.layout import Body, Layout, PaddleControl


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
    """How to try out the controls."""

    start: StartPlan
    keys: tuple[str, ...]
    insists: bool = False
    """Try to start the game even while things move, since a menu may be animated."""
    serves: bool = False
    ball: Body | None = None


@dataclass(frozen=True)
class PlayPlan:
    start: StartPlan
    layout: Layout
    controls: tuple[PaddleControl, ...]
    ends: float = 0.2
    """How often to meet the ball with an end of the paddle."""
    aims: bool = False
    """Shift the ball so that it flies at corners and seams, as a hunt does."""
