"""Replace a test of a centre, a corner or a distance with a test of the whole shapes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal

from carom_games.patches import CannotSpell, Clause, Expr, Name, Node, Op, op
from carom_games.repair.contacts import Contact, operands
from carom_games.repair.cures import overlaps
from carom_games.repair.cures.cure import Draft, Reason
from carom_games.repair.places import holder_of
from carom_games.repair.terms import Terms
from carom_games.repair.tracing import Branch, Ran
from carom_games.shots.rig import Rig

Hitbox = Literal["", "along", "box", "touch", "circle", "swept"]
"""With "along", the test of a paddle's face stays. With "touch", edges that only meet count too.
"swept" also catches a fast ball."""


def runs_by_operand(node: Node, runs: Sequence[Ran]) -> list[tuple[Clause, list[Ran]]]:
    """Split a test at its "or", and give each part the runs that it let through."""
    assert node.value
    parts = operands(node.value)
    if len(parts) == 1:
        return [(node.value, list(runs))]
    passed = [(ran, ran.scope.tests) for ran in runs if ran.scope]
    return [
        (part, [r for r, own in passed if own[n : n + 1] == [True]]) for n, part in enumerate(parts)
    ]


def near_names(contact: Contact) -> set[str]:
    """List what the contact's tests read, and what they work those values out from."""
    nodes = [node for node, _ in (*contact.entries, *contact.tests, *contact.helpers)]
    return {text for node in nodes for text in _sources_of(node.reads, node)}


def _sources_of(reads: Sequence[str], node: Node) -> set[str]:
    found = set(reads)
    for around in (node, *node.ancestors()):
        if around.kind == "function":
            break
        for earlier in reversed(around.block[: around.block.index(around)]):
            is_worked_out = earlier.kind == "assign" and not earlier.adds
            if is_worked_out and any(n in found and n.isidentifier() for n in earlier.assigns):
                found.update(earlier.reads)
    return found


def change_hitbox(draft: Draft, rig: Rig, contact: Contact, form: Hitbox, fact: str) -> None:
    """Change the tests in a helper if they can be written there, since it has the geometry."""
    for tests in (contact.helpers, contact.tests):
        with suppress(CannotSpell):
            if new := _new_tests(rig, contact, tests, form):
                draft.tests |= new
                draft.reasons.append((_reason(contact.surface, form, fact), next(iter(new))))
                return
    raise CannotSpell("its test could not be rewritten")


def _new_tests(
    rig: Rig, contact: Contact, tests: Mapping[Branch, list[Ran]], form: Hitbox
) -> dict[Node, Expr]:
    new: dict[Node, Expr] = {}
    near = near_names(contact)
    for (node, is_true), runs in tests.items():
        if node.value is None or any(ran.called for ran in runs if tests is contact.helpers):
            continue
        parts: list[Expr] = []
        for clause, own in runs_by_operand(node, runs) if is_true else [(node.value, runs)]:
            own = [ran for ran in own if ran.hit.shot.surface == contact.surface]
            if own and clause.reads:
                thing = contact.things[own[0].hit]
                rewriter = _Rewriter(Terms(rig, own, near), node, form, thing[1:])
                parts.append(rewriter.rewrite(clause, is_true))
            else:
                parts.append(clause)
        if any(not isinstance(part, Clause) for part in parts):
            new[node] = op("or", *parts)
    return new


class _Rewriter:
    def __init__(self, terms: Terms, node: Node, form: Hitbox, front: tuple[int, ...]) -> None:
        self._terms, self._node, self._form, self._front = terms, node, form, front

    def rewrite(self, clause: Clause, is_true: bool) -> Expr:
        """Replace the parts that test the ball's place. Others stay, such as `brick.alive`."""
        joins = "and" if is_true else "or"
        parts = clause.parts if clause.joins == joins else (clause,)
        wanted = {1 - self._front[0]} if self._form == "along" else {0, 1}
        replaced = [part for part in parts if (axes := self._axes_of(part)) and axes <= wanted]
        if not replaced:
            return clause
        test = self._test(sorted({axis for part in replaced for axis in self._axes_of(part)}))
        boxes = test.args if isinstance(test, Op) and test.name == "overlaps" else ()
        if boxes and len(replaced) == 1 and {*map(Name, replaced[0].reads)}.issuperset(boxes):
            return clause  # it already tests those two
        new = [test if is_true else op("not", test)]
        at = parts.index(replaced[0])
        return op(joins, *parts[:at], *new, *(part for part in parts[at:] if part not in replaced))

    def _axes_of(self, clause: Clause) -> set[int]:
        ball, thing = self._terms.ball, self._terms.thing
        reads = set(clause.reads)
        for wider in (reads, _sources_of(clause.reads, self._node)):
            if axes := {axis for axis in (0, 1) if wider & ball[axis].names}:
                return axes
            owners = [
                {o for s in spans for n in s.names for o in _owners(n)} for spans in (ball, thing)
            ]
            if wider & owners[0] and wider & (owners[1] | thing[0].names | thing[1].names):
                return {0, 1}
        return set()

    def _test(self, axes: list[int]) -> Expr:
        terms, (across, way) = self._terms, self._front
        if self._form == "circle":
            if len(axes) < 2:
                raise CannotSpell("a circle cannot be tested one axis at a time")
            return overlaps.circle_test(terms)
        if self._form == "touch":
            return overlaps.or_equal(
                overlaps.overlap(*((terms.ball[a], terms.thing[a]) for a in axes))
            )
        if self._form != "swept":
            return overlaps.box_test(terms, axes)
        parts = (
            overlaps.swept_test(terms, across, way)
            if axis == across
            else overlaps.box_test(terms, [axis])
            for axis in axes
        )
        return op("and", *parts)


def _owners(text: str) -> list[str]:
    holder = holder_of(text)
    return [holder, f"{holder}.center", *_owners(holder)] if holder else []


def _reason(surface: str, form: Hitbox, fact: str) -> Reason:
    if form == "swept":
        return Reason(
            "Test all of the ball's step against the paddle",
            "Look back one step too, so that a fast ball cannot jump the paddle.",
            "A fast ball could be short of the paddle in one frame, and past its test in the next. "
            "The test now covers the whole step.",
            7,
        )
    was = fact or f"The test did not cover all of the ball and all of the {surface}."
    now = (
        "its nearest point is within the ball's radius"
        if form == "circle"
        else "their edges overlap"
    )
    return Reason(
        f"Test the whole ball against the whole {surface}",
        f"Test the whole ball against the whole {surface}.",
        f"{was} Now the ball touches the {surface} when {now}.",
        4,
    )
