"""The constants that a game picks for its method."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """The constants of some built-in solvers: `threshold` and `distance` in pixels, and `flip`.

    A solver that has no such constant ignores it.
    """

    threshold: float = 10.0
    """For `threshold`: a side counts if the two edges are closer than this."""
    distance: float = 40.0
    """For `distance`: it is a hit if the two centres are closer than this."""
    flip: str = "y"
    """The axis that a solver negates if it never finds the side: y in Breakout, x in Pong."""


DEFAULT_TUNING = Tuning()


def list_changes(tuning: Tuning) -> dict[str, float | str]:
    """Return the keys whose values are not the defaults."""
    defaults = vars(DEFAULT_TUNING)
    return {key: value for key, value in vars(tuning).items() if value != defaults[key]}
