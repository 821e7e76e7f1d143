"""When the ball touches several bricks in one step: turn it once, and off the nearest."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from carom_games.patches import (
    Assign,
    Break,
    CannotSpell,
    If,
    Insert,
    Keep,
    Local,
    NearestFirst,
    Node,
    Replace,
    op,
)
from carom_games.repair.contacts import Contact
from carom_games.repair.cures import overlaps
from carom_games.repair.cures.cure import Draft, Reason
from carom_games.repair.cures.guards import own_turns
from carom_games.repair.cures.hitboxes import near_names
from carom_games.repair.cures.sides import first_runs
from carom_games.repair.sums import Sum, length_of
from carom_games.repair.terms import Terms
from carom_games.repair.tracing import Ran
from carom_games.shots.rig import Rig

_LONG_NAME = 18
Once = Literal["", "break", "flag"]
"""With "flag", every brick that is touched is still damaged."""
Nearest = Literal["", "now", "before"]
"""From where the ball is, or from where it was a step ago."""


def find_loop(contact: Contact) -> tuple[Node, Node] | None:
    """Find a loop that goes on after a hit; and the last statement of the hit's block."""
    with suppress(CannotSpell):
        first, _ = first_runs(contact)
        loop = next((n for n in first.ancestors() if n.kind in ("loop", "function")), None)
        is_endless = loop is None or loop.kind != "loop" or not loop.assigns
        if loop and not is_endless and first.block[-1].kind not in ("exit", "return"):
            return loop, first.block[-1]
    return None


def turn_once(draft: Draft, contact: Contact, how: Once) -> None:
    if (found := find_loop(contact)) is None:
        raise CannotSpell("no loop goes on after a hit")
    loop, last = found
    if how == "break":
        draft.changes.append(Insert(last, [Break()], is_after=True))
        comment, now = (
            "One bounce in a step is enough: a second would undo it.",
            "The loop now stops at",
        )
    else:
        _add_flag(draft, contact, loop)
        comment, now = "Turn only once, however many bricks are hit.", "Now it turns only at"
    why = f"The ball turned once for each brick it touched, and two turns cancel. {now} the first."
    draft.reasons.append(
        (Reason("Turn once, however many bricks are touched", comment, why, 6), loop)
    )


def _add_flag(draft: Draft, contact: Contact, loop: Node) -> None:
    flag, turns = Local("bounced"), own_turns(contact)
    loops = [n for n in (loop, *loop.ancestors()) if n.kind == "loop" and n.assigns]
    outer = [n for n in loops if n.function is loop.function][-1]
    draft.changes.append(Insert(outer, [Assign(flag, False)]))
    inside = set(loop.walk())
    replaced = [c for c in draft.changes if isinstance(c, Replace) and c.first in inside]
    if not replaced and (len(turns) > 1 or draft.tests.keys() - contact.nodes):
        raise CannotSpell("the turn is not one statement")
    for change in replaced or [Replace(node, node, [Keep(node, node)]) for node in turns]:
        draft.changes[:] = [other for other in draft.changes if other is not change]
        once = If(op("not", flag), [*change.code, Assign(flag, True)])
        draft.changes.append(change._replace(code=[once]))


def take_nearest(draft: Draft, rig: Rig, contact: Contact, when: Nearest) -> None:
    """Sort the bricks by their distance from the ball, in the statement that picks one."""
    near = near_names(contact)
    for picker, runs in (
        (picker, runs) for first, runs in _inside(contact) for picker in _pickers(first)
    ):
        with suppress(CannotSpell):
            known = (name for span in Terms(rig, runs, near).thing for name in span.names)
            others = {name for name in known if not _has_any(name, picker.assigns)}
            hidden = _assigned_between(picker, runs[0].node)
            terms = Terms(rig, runs, near, {*others, *hidden})
            thing = terms.thing
            if when == "before":  # that is worked out before any brick is picked
                terms = Terms(rig, runs, near, {*picker.assigns, *hidden})
            ball = [span.centre for span in terms.ball]
            is_early = not any(_has_any(name, picker.assigns) for name in terms.ball[0].names)
            if when == "before":
                ball = [at - terms.step(axis) for axis, at in enumerate(ball)]
            if when == "before" or (is_early and length_of(ball[0].expr) > _LONG_NAME):
                names = [Local(f"{'last' if when == 'before' else 'mid'} {axis}") for axis in "xy"]
                code = [Assign(name, at.expr) for name, at in zip(names, ball, strict=True)]
                draft.changes.append(Insert(picker, code))
                ball = [Sum.of(name) for name in names]
            draft.changes.append(NearestFirst(picker, overlaps.distance(ball, thing)))
            why = "Of two bricks, the first in the list took the hit. Now the nearer one does."
            reason = Reason(
                "Take the nearest brick",
                "The nearest brick is the one that was struck first.",
                why,
                6,
            )
            draft.reasons.append((reason, picker))
            return
    raise CannotSpell("the statement that picks the brick was not found")


def _inside(contact: Contact) -> Iterator[tuple[Node, list[Ran]]]:
    """Yield statements that run with the struck brick at hand, and runs to read its names from."""
    with suppress(CannotSpell):
        first, runs = first_runs(contact)
        is_picking = first.kind == "assign"
        yield first, [r for own in own_turns(contact).values() for r in own] if is_picking else runs
    by_node: dict[Node, list[Ran]] = {}
    for ran in (ran for act in contact.acts for ran in act.stack if ran.scope):
        by_node.setdefault(ran.node, []).append(ran)
    yield from ((node, runs) for node, runs in by_node.items() if len(runs) > 2)


def _pickers(first: Node) -> list[Node]:
    """List the statements that may pick the brick: in the hit's block, around it, and before it."""
    found = [first] * (first.kind == "assign")
    for around in first.ancestors():
        if around.kind == "function" or (around.kind == "loop" and not around.assigns):
            break
        earlier = around.block[: around.block.index(around)][-3:]
        found += (
            [around] if around.kind == "loop" else [n for n in earlier[::-1] if n.kind == "assign"]
        )
    found.sort(key=lambda node: node.kind != "loop")
    return [node for node in found if all(map(str.isidentifier, node.assigns))]


def _has_any(text: str, names: tuple[str, ...]) -> bool:
    parts = "".join(c if c.isalnum() or c in "_." else " " for c in text).split()
    return any(part.partition(".")[0] in names for part in parts)


def _assigned_between(picker: Node, first: Node) -> set[str]:
    later = (n for n in picker.function.walk() if picker.line < n.line < first.line)
    return {
        name for node in later if node.kind == "assign" and not node.adds for name in node.assigns
    }
