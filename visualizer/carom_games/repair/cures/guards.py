"""Turn the ball at a paddle or a wall only while it moves toward that, and push it out."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from carom_games.patches import (
    Assign,
    CannotSpell,
    Code,
    Expr,
    Insert,
    Name,
    Node,
    Op,
    op,
)
from carom_games.repair.contacts import Contact, entry_of, operands
from carom_games.repair.cures.cure import Draft, Reason
from carom_games.repair.cures.hitboxes import near_names, runs_by_operand
from carom_games.repair.places import Span, holder_of
from carom_games.repair.sums import Sum
from carom_games.repair.terms import Terms
from carom_games.repair.tracing import Ran
from carom_games.shots.rig import Rig

Guard = Literal["", "first", "last"]
"""Which of the hit's tests it joins. Around the turn alone, it would leave the rest of the hit,
such as a gain in speed, to happen in every frame."""


def add_guard(draft: Draft, rig: Rig, contact: Contact, where: Guard) -> None:
    """Add none if one of the hit's tests already reads the velocity."""
    near = near_names(contact)
    if _is_guarded(rig, contact):
        return
    tests = list(contact.entries.items()) if where == "first" else list(contact.tests.items())[-1:]
    for (node, is_true), runs in tests:
        if node.kind != "test" or node.value is None:
            raise CannotSpell("the hit has no test to add to")
        old = draft.tests.get(node)
        if not is_true:
            away = op("not", _toward(Terms(rig, runs, near), contact, runs))
            draft.tests[node] = op("or", old or node.value, away)
            continue
        groups = runs_by_operand(node, runs)
        parts: Sequence[Expr] = [clause for clause, _ in groups]
        if old:
            parts = old.args if isinstance(old, Op) and len(groups) > 1 else [old]
        guarded = [
            op("and", part, _toward(Terms(rig, own, near), contact, own)) if own else part
            for part, (_, own) in zip(parts, groups, strict=True)
        ]
        draft.tests[node] = op("or", *guarded)
    if not tests:
        raise CannotSpell("the hit has no test to add to")
    draft.reasons.append((_reason(contact), tests[0][0][0]))


def _is_guarded(rig: Rig, contact: Contact) -> bool:
    for (node, _), runs in contact.tests.items():
        with suppress(CannotSpell):
            name, _ = Terms(rig, runs).velocity(contact.things[runs[0].hit][1])
            if node.value and all(name.text in part.reads for part in operands(node.value)):
                return True
    return False


def _toward(terms: Terms, contact: Contact, runs: Sequence[Ran]) -> Expr:
    """One test may serve two opposite sides. The ball then moves toward the side that it is on."""
    fronts = sorted({contact.things[ran.hit][1:] for ran in runs})
    if len({axis for axis, _ in fronts}) > 1:
        raise CannotSpell("one test serves sides on both axes")
    axis, way = fronts[-1]
    if len(fronts) == 1:
        return terms.goes(axis, way)
    is_beyond = op(">", _plainest(terms.ball[axis]).expr, terms.middle(axis).expr)
    return op("==", terms.goes(axis, 1), is_beyond)


def _plainest(span: Span) -> Sum:
    return min((span.centre, span.low, span.high), key=lambda s: (len(s.terms), bool(s.constant)))


def own_turns(contact: Contact) -> dict[Node, list[Ran]]:
    """Give the statements inside the hit's test that turn the ball, or call what does."""
    found: dict[Node, list[Ran]] = {}
    for turn in contact.turns:
        entry, axis = entry_of(turn), contact.things[turn.hit][1]
        if entry and (axis in turn.turns or contact.surface == "brick"):
            found.setdefault(entry[0].node, []).append(entry[0])
    if not found:
        raise CannotSpell("no statement turns the ball")
    return found


def place_variable(terms: Terms, runs: Sequence[Ran], axis: int) -> Name:
    """Pick the variable to move the ball by. The best is the one that its own move adds to."""
    span, flight = terms.ball[axis], runs[0].hit.flight
    moved = {_ending(text) for ran in flight if ran.node.adds for text in ran.node.assigns}
    edges = [e.expr.text for e in (span.low, span.centre, span.high) if isinstance(e.expr, Name)]
    names = [
        text for text in (*edges, *terms.in_order(span.names)) if not _is_a_copy(text, runs[0].node)
    ]
    if not names:
        raise CannotSpell("the ball cannot be moved from there")
    return Name(min(names, key=lambda text: _ending(text) not in moved))


def _ending(text: str) -> str:
    """Leave out the first name, which differs from one function to another."""
    return text.partition(".")[2] or text


def _is_a_copy(text: str, node: Node) -> bool:
    """Tell whether it was unpacked from a call, as in `x1, y1, x2, y2 = canvas.coords(ball)`."""
    root = text.replace("[", ".").partition(".")[0]
    return any(other.copies_a_place and root in other.assigns for other in node.function.walk())


def push_out(terms: Terms, runs: Sequence[Ran], axis: int, way: int) -> Code:
    """Put the ball against the face that it meets when it goes this way."""
    ball, face = terms.ball[axis], terms.thing[axis].edge(-way)
    name = place_variable(terms, runs, axis)
    edge = ball.edge(way).expr
    if isinstance(edge, Name) and holder_of(edge.text) == holder_of(name.text) in terms.boxes:
        return Assign(edge, face.expr)
    if name in dict(ball.edge(way).terms):
        return Assign(name, (Sum.of(name) + face - ball.edge(way)).expr)
    return Assign(name, (face - ball.edge(way)).expr, "+=")


def add_push(draft: Draft, rig: Rig, contact: Contact) -> None:
    """It follows all else that the hit does, which may steer by where the ball is."""
    fronts = {thing[1:] for thing in contact.things.values()}
    if len(fronts) > 1 or contact.surface != "paddle" or not contact.tests:
        raise CannotSpell("the test serves more than one side")
    (axis, way), ((test, is_true), _) = fronts.pop(), list(contact.tests.items())[-1]
    runs = [ran for own in own_turns(contact).values() for ran in own]
    last = [node for node in test.body if node.kind not in ("exit", "return")][-1:]
    if not (is_true and last):
        raise CannotSpell("the hit has no block of its own")
    code = push_out(Terms(rig, runs, near_names(contact)), runs, axis, way)
    draft.changes.append(Insert(last[0], [code], is_after=True))
    why = "The ball could stay inside the paddle after a bounce. Now it is put back on the face."
    comment = "Put the ball back on the paddle's face."
    draft.reasons.append((Reason("Push the ball out", comment, why, 8), test))


def _reason(contact: Contact) -> Reason:
    surface = contact.surface
    return Reason(
        f"Bounce only while the ball moves toward the {surface}",
        f"Bounce only while the ball moves toward the {surface}.",
        f"The ball turned in every frame in which it touched the {surface}, so one that was still "
        "inside turned back in, and rattled. A ball that is already leaving is now left alone.",
        8,
    )
