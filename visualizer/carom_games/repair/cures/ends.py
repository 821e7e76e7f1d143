"""Make a ball that meets a paddle's end bounce off that end, and not jump to the face."""

from carom_games.patches import Assign, CannotSpell, Code, Expr, If, Keep, Replace, op
from carom_games.repair.contacts import Contact
from carom_games.repair.cures import overlaps
from carom_games.repair.cures.cure import Draft, Reason
from carom_games.repair.cures.hitboxes import near_names
from carom_games.repair.cures.sides import first_runs
from carom_games.repair.sums import compare
from carom_games.repair.terms import Terms
from carom_games.shots.rig import Rig

_REASON = Reason(
    "Bounce off the paddle's ends",
    "A ball that was already level with the paddle has struck its end.",
    "Every touch counted as a hit on the paddle's face, so a ball that met an end jumped there. "
    "Where the ball was a step ago tells the two apart, and an end now sends it away.",
    3,
)


def bounce_off_ends(draft: Draft, rig: Rig, contact: Contact) -> None:
    """The hit's whole block is kept for the face."""
    first, runs = first_runs(contact)
    axes = {axis for surface, axis, _ in contact.things.values() if surface == "paddle"}
    if len(axes) != 1 or any(thing[0] != "paddle" for thing in contact.things.values()):
        raise CannotSpell("the test serves more than paddles")
    along, terms = 1 - axes.pop(), Terms(rig, runs, near_names(contact))
    last = [node for node in first.block if node.kind not in ("exit", "return")][-1:]
    if not last:
        raise CannotSpell("the hit has no block of its own")
    choice = If(overlaps.was_level(terms, along), [_away(terms, along)], [Keep(first, last[0])])
    draft.changes.append(Replace(first, last[0], [choice]))
    draft.reasons.insert(0, (_REASON, first))


def _away(terms: Terms, axis: int) -> Code:
    """A paddle may catch up with the ball, so the direction is set, and not reversed."""
    name, sign = terms.velocity(axis)
    is_beyond = compare(terms.ball[axis].centre, ">" if sign > 0 else "<", terms.thing[axis].centre)
    if terms.is_flag(axis):
        return Assign(name, is_beyond)
    size: Expr = op("abs", name)
    return Assign(name, op("if", is_beyond, size, op("-", size)))
