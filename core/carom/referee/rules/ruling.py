"""What a rule finds, and the one excuse that all the rules share."""

from msgspec import Struct

from carom.geometry import Vec
from carom.referee.records import Contact, Encounter, Turn
from carom.referee.steps import BallStep
from carom.scene import Block


class Ruling(Struct, frozen=True, eq=False):
    kind: str
    frame: int
    step: BallStep
    """The step that shows it best, unless `key_frame` is set."""
    blocks: list[Block]
    point: Vec
    message: str
    """Only what happened."""
    contact: Contact | None = None
    turn: Turn | None = None
    key_frame: int = 0
    clarity: float = 0.0
    """Of several with one cause, the highest is shown."""


def is_excused(encounter: Encounter, contact: Contact) -> bool:
    """The ball was put inside this block, or had no room while on it."""
    last = contact.left.frame if contact.left else encounter.last_step.frame
    return contact.started_inside or any(
        wedge.reason == "crushed" and contact.frame <= last >= wedge.step.frame >= contact.frame - 1
        for wedge in encounter.wedges
    )
