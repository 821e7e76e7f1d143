"""Cure how the ball moves: a frame that is too long, a step that is too long, or lost fractions."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from carom_games.parts.words import suggests
from carom_games.patches import (
    Assign,
    CannotSpell,
    Clause,
    DivideMove,
    Expr,
    Insert,
    Keep,
    Local,
    Name,
    Node,
    Repeat,
    Replace,
    SetValue,
    op,
)
from carom_games.repair.contacts import Contact
from carom_games.repair.cures.cure import Cure, Draft, Reason, run_of, where_they_part
from carom_games.repair.places import holder_of
from carom_games.repair.terms import Terms
from carom_games.repair.tracing import Hit, Ran
from carom_games.shots.rig import Rig

_LONGER = 3
"""A variable holds the frame's length if it is so many times as large in a long frame."""


def moves_of(hit: Hit) -> list[Ran]:
    """List the statements that move the ball in free flight, as they ran in the hit's frame."""
    usual = {ran.node for ran in hit.flight if ran.moves}
    feeds = {t for node in usual for t in node.reads}
    usual |= {r.node for r in hit.flight if r.node.adds and feeds.intersection(r.node.assigns)}
    return [ran for ran in hit.lines if ran.node in usual]


def _inspect_stacks(hit: Hit) -> list[Ran]:
    moves = moves_of(hit)
    hit.inspect({ran.step.place: [] for move in moves for ran in move.stack})
    return moves


def limit_time(usual: Hit, long: Hit) -> Iterator[Cure]:
    """Cap the variable that holds the frame's length, at twice its usual value."""
    pairs = zip(_inspect_stacks(usual)[:1], _inspect_stacks(long)[:1], strict=False)
    for then, now in (pair for a, b in pairs for pair in zip(a.stack, b.stack, strict=False)):
        if not (then.scope and now.scope):
            continue
        for text in (t for t in _sources(now) if then.scope.numbers.get(t, 0) > 0):
            value = then.scope.numbers[text]
            if now.scope.numbers.get(text, 0) > _LONGER * value:
                yield _capped(now, text, value)


def _sources(ran: Ran) -> list[str]:
    timed = [t for t in ran.scope.numbers if suggests("time", t)] if ran.scope else []
    return list(dict.fromkeys((*ran.node.reads, *timed)))


def _capped(ran: Ran, text: str, usual: float) -> Cure:
    most: Expr = (
        op("/", 1.0, round(0.5 / usual, -1) or 1.0) if usual < 0.1 else float(round(2 * usual))
    )
    function, draft = ran.node.function, Draft()
    earlier = (r.node for r in ran.hit.lines if r.step.place < ran.step.place)
    setters = [n for n in earlier if n.assigns == (text,) and n.function is function and not n.adds]
    setters = setters or [
        n for n in function.walk() if n.assigns == (text,) and n.function is function
    ]
    if setters and (node := setters[-1]).value:
        draft.changes.append(SetValue(node, op("min", node.value, most)))
    else:
        node = next(n for n in function.body if n.kind != "other")
        draft.changes.append(Insert(node, [Assign(Name(text), op("min", Name(text), most))]))
    reason = Reason(
        "Limit the length of a frame",
        "After a pause, do not let the ball jump all that time at once.",
        f"The ball's step grows with `{text}`, so one slow frame took it past whatever was in its "
        f"way. `{text}` is now at most about two usual frames.",
        7,
    )
    draft.reasons.append((reason, node))
    return draft.finish()


def take_small_steps(rig: Rig, contacts: Sequence[Contact], thinnest: float) -> Iterator[Cure]:
    """Repeat the move and the tests, with steps that are shorter than the thinnest thing."""
    hits = [hit for contact in contacts for hit in contact.things]
    moves = [move for hit in hits[:8] for move in _inspect_stacks(hit)]
    tests = [ran for c in contacts for runs in c.entries.values() for ran in runs]
    function = moves[0].node.function if moves else None
    inside = [r.node for ran in (*moves, *tests) for r in ran.stack if r.node.function is function]
    apart = where_they_part(inside)
    if not apart or len({id(node.block) for node in apart}) > 1:
        return
    first, *_, last = sorted(apart, key=lambda node: node.line)
    first_moves = [move for move in moves if move.node is moves[0].node]
    with suppress(CannotSpell):
        terms, draft, steps = Terms(rig, first_moves), Draft(), Local("steps")
        if any(node.kind != "test" and node not in apart for node in run_of(first, last)):
            return  # it would be repeated too
        longest = op("max", *(op("abs", terms.step(axis).expr) for axis in (0, 1)))
        count = op("+", op("int", op("/", longest, float(math.floor(thinnest)))), 1.0)
        draft.changes += [
            DivideMove(node, steps) for node in dict.fromkeys(m.node for m in moves if _steps(m))
        ]
        draft.changes.append(
            Replace(first, last, [Assign(steps, count), Repeat(steps, [Keep(first, last)])])
        )
        reason = Reason(
            "Move a fast ball in small steps",
            "Take small steps, so that a fast ball cannot jump over anything.",
            "A fast ball could be short of a thing in one frame, and past it in the next. "
            f"It now goes at most {math.floor(thinnest)} px between two tests.",
            7,
        )
        draft.reasons.append((reason, first))
        yield draft.finish()


def _steps(move: Ran) -> bool:
    """Tell a move from a statement that only copies the ball's place."""
    return move.node.adds or any(suggests("velocity", text) for text in move.node.reads)


def keep_fractions(hit: Hit) -> Iterator[Cure]:
    """Carry what is left of each step over to the next."""
    moves = {min(ran.moves): ran.node for ran in moves_of(hit) if len(ran.moves) == 1}
    if len(moves) < 2 or not all(node.adds and node.value for node in moves.values()):
        return
    owner, start = _place_to_start(moves[0])
    if start is None:
        return
    draft, rests = Draft(), [Local(f"rest {axis}", owner) for axis in "xy"]
    draft.changes.append(Insert(start, [Assign(rest, 0.0) for rest in rests], is_after=True))
    for axis, node in moves.items():
        rest, step = rests[axis], node.value or Clause("", (), ())
        draft.changes += [
            Insert(node, [Assign(rest, op("+", op("%", rest, 1.0), step))]),
            SetValue(node, op("//", rest, 1.0)),
        ]
    reason = Reason(
        "Keep the fractions of each step",
        "A Rect holds whole numbers, so carry the fraction over to the next frame.",
        "A Rect drops the fraction of every step, which bends the ball's path up and to the left. "
        "What is dropped is now kept, and added to the next step.",
        1,
    )
    draft.reasons.append((reason, min(moves.values(), key=lambda node: node.line)))
    yield draft.finish()


def _place_to_start(move: Node) -> tuple[str, Node | None]:
    """Find who can hold a value between two moves, and the statement that makes the ball there."""
    target, function = move.assigns[0], move.function
    owner = target.replace("[", ".").partition(".")[0]
    if owner in ("self", "this") and function.parent:
        made = (n for n in function.parent.walk() if holder_of(target) in n.assigns and not n.adds)
        return owner, next((node for node in made if node.parent is node.function), None)
    made = (
        node
        for top in (function, *function.ancestors())
        for node in top.body
        if owner in node.assigns
    )
    return "", next(made, None)
