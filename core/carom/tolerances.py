"""Every margin by which a run is judged. None is in pixels, so no verdict depends on scale.

A radius is half the ball's short side. A step is one frame in which the ball does not stand still.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tolerances:
    # In radii
    touch: float = 1e-5
    """Less overlap than this is none."""
    same_state: float = 2.5e-4
    """A step that ends this near to where `exact` ends is the same step."""
    straight: float = 0.01
    """A path that keeps this near to a line is straight."""
    seam: float = 1 / 32
    """A block this near, at the moment when another is struck, is struck as well."""
    near_miss: float = 1 / 8
    """A miss by this much counts as a touch. In a rounded log, so does one by the rounding."""
    graze: float = 0.5
    """A pass that is less deep than this is only a note."""
    in_the_open: float = 2.0
    """A turn this far from every block is not the work of a hitbox that is too large."""
    paddle_depth: float = 6.0
    """How far behind its front a paddle that was not logged may reach."""

    # In steps
    early_or_late: int = 1
    """A game may turn the ball, or damage a block, so long before or after the touch."""
    repeat: int = 2
    """Turns that follow each other so quickly belong together."""
    quiet: int = 3
    """An encounter ends after so long with no contact and no turn."""
    slide: int = 3
    """A ball slides if it keeps to a face for so long, and until a bounce would have cleared it."""
    ride: int = 2
    """A ball that keeps its place on a paddle for so long rides it."""
    flight: int = 5
    """The shortest flight in which drift can be measured."""
    rest: int = 10
    """A ball that stands still for so many frames is held, or the game is paused."""
    escape: int = 600
    """A ball beyond a wall has so long to turn back."""
    stall: int = 600
    """The shortest time away from the paddle that can be a stall."""
    weight: float = 4.0
    """A change of velocity that undoes no more than so many frames of gravity is no bounce."""

    # As shares
    speed: float = 0.005
    """Of the speed: a smaller change is none."""
    turn: float = 0.009
    """In radians, half a degree: a smaller change of direction is none."""
    unseen: float = 0.05
    """Of the speed: a smaller component can reverse or vanish without a player seeing it."""
    soft: float = 0.25
    """Of the usual speed: a smaller change of velocity may be part of a curve."""
    deflection: float = 0.5
    """Of the speed toward a corner: a turn that takes off less is no bounce."""
    along_normal: float = 0.8
    """A cosine: a change of velocity this near to a corner's normal is a true reflection."""
    off_normal: float = 0.17
    """A sine, of 10°: a change of velocity this near to a slant's normal is a bounce off it."""
    pace: float = 0.1
    """Of the logged velocity: steps that differ from it by more are in other units."""
    long_frame: float = 2.0
    """Of the usual frame's length."""
    stall_crossings: float = 8.0
    """Of the arena's long side: the shortest way that can be a stall."""

    # How much evidence it takes to learn a rule from the whole run
    most: float = 0.8
    """The share of cases that makes a house rule."""
    misfit: float = 0.25
    """The share of bounces that must miss the logged hitbox before another is tried."""
    several: int = 3
    """The fewest cases that make a pattern."""

    def slack(self, radius: float, rounding: float) -> float:
        """A gap that no player could see, or that rounding can hide."""
        return min(max(self.near_miss * radius, rounding), self.graze * radius)


TOLERANCES = Tolerances()
