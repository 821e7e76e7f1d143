"""Bounce two balls off each other only while they are closing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from carom_games.patches import CannotSpell, Expr, op
from carom_games.repair.contacts import entry_of, turns_in
from carom_games.repair.cures.cure import Cure, Draft, Reason
from carom_games.repair.tracing import Branch, Hit, Ran
from carom_games.repair.vectors import Vectors

_REASON = Reason(
    "Bounce two balls only while they are closing",
    "Balls that are already parting must not bounce again.",
    "The balls bounced in every frame in which they overlapped, so two that had not yet come apart "
    "turned back in, and clung. Balls that are already parting are now left alone.",
    8,
)


def guard_pair(hits: Sequence[Hit]) -> Iterator[Cure]:
    """Add the guard to each test in turn that leads to the bounce, the outermost first."""
    tests: dict[Branch, list[Ran]] = {}
    for hit in hits:
        turn = turns_in(hit)[0]
        branches, entry = list(turn.branches()), entry_of(turn)
        runs = (
            {b: ran.run_of(b[0]) for ran, b in branches[branches.index(entry) :]} if entry else {}
        )
        for branch, run in runs.items():
            if run and branch[0].kind == "test":
                tests.setdefault(branch, []).append(run)
        hit.inspect({run.step.place: [] for run in runs.values() if run})
    for (node, is_true), own in tests.items():
        with suppress(CannotSpell):
            if node.value:
                closing = _closing_speed(Vectors(own))
                joins, how = ("and", "<") if is_true else ("or", ">=")
                test = op(joins, node.value, op(how, closing, 0.0))
                yield Draft(tests={node: test}, reasons=[(_REASON, node)]).finish()


def _closing_speed(vectors: Vectors) -> Expr:
    """Write (p − q)·(v − u), which is negative while the gap shrinks."""
    place, velocity = vectors.other_ball()
    return vectors.place().minus(place).dot(vectors.velocity().minus(velocity))
