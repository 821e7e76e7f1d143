"""What happened between a ball and the blocks, as plain facts. The rules read only these."""

from msgspec import Struct

from carom.geometry import Vec
from carom.referee.steps import BallStep
from carom.scene import Block
from carom.solvers.contacts import contact_point


class Contact(Struct, frozen=True, eq=False):
    """A ball's contact with one block, from the first touch until it is clear again."""

    block: Block
    step: BallStep
    """That of the first touch, which came at time `t` with the ball at `centre`."""
    t: float
    centre: Vec
    normal: Vec
    hidden: bool = False
    """The face lies behind another block: the ball reached it only by sinking into that."""
    started_inside: bool = False
    turns: int = 0
    """How often the ball has turned while on it."""
    turns_off_others: int = 0
    """How many of those turns other blocks account for in full."""
    bounced: bool = False
    depth: float = 0.0
    """The deepest that it went before any bounce, between frames too."""
    sunk: float = 0.0
    """The deepest that it stood at a frame's end."""
    first_sunk: int = 0
    """The first frame that it ended inside, or 0."""
    deep_frames: int = 0
    """How many frames it ended with its centre inside."""
    escaped: BallStep | None = None
    """The step that took it beyond this wall for good."""
    left: BallStep | None = None
    """The step that took it clear."""
    follows_a_bounce: bool = False
    """The ball met it in what was left of a step after a bounce."""

    @property
    def frame(self) -> int:
        return self.step.frame

    @property
    def point(self) -> Vec:
        return contact_point(self.step.ball.at(self.centre), self.block, self.normal)

    @property
    def is_flat(self) -> bool:
        if self.block.outline:
            return any(self.normal.dot(face.normal) > 1 - 1e-9 for face in self.block.faces())
        return not (self.normal[0] and self.normal[1])


class Turn(Struct, frozen=True, eq=False):
    """A change of direction. Its contacts are as they stood before it."""

    step: BallStep
    bounced_off: list[Contact]
    """The faces that account for it."""
    reached: list[Contact]
    unexplained: list[Vec]
    """The normals along which the ball was reversed with no face to account for it."""
    corner: Contact | None = None
    """A corner that it bounced off along an axis, not along its true normal."""
    is_exact: bool = False
    """`exact` takes the same step."""
    is_slanted: bool = False
    """It was judged among faces that may look any way, and not axis by axis."""


class Meeting(Struct, frozen=True):
    """A step in which the ball was turned or pushed, with another ball in reach."""

    step: BallStep
    other: int
    turns_back: bool
    """The two were parting, and were turned toward each other."""
    has_clung: bool
    """They have overlapped for long. In a log of positions alone, that is all that shows."""


class Damage(Struct, frozen=True):
    step: BallStep
    block: Block
    in_reach: bool


class Wedge(Struct, frozen=True):
    """A step in which no bounce can be right."""

    step: BallStep
    blocks: list[Block]
    reason: str
    """One of "inside", "crushed" and "pushed"."""


class SpeedChange(Struct, frozen=True):
    step: BallStep
    before: float
    after: float
    blocks: list[Block]


class Encounter(Struct):
    """From a ball's first contact or turn until some steps pass with neither."""

    number: int
    first_frame: int
    last_frame: int
    last_step: BallStep
    cut_short: bool = False
    """The flight ends here, so a late bounce could still have come."""
    contacts: list[Contact] = []
    turns: list[Turn] = []
    damage: list[Damage] = []
    wedges: list[Wedge] = []
    jumps: list[BallStep] = []
    speed_changes: list[SpeedChange] = []
    crowded: list[tuple[BallStep, int]] = []
    """Steps that held several bounces, and how many."""
    meetings: list[Meeting] = []
