"""Find the variables that must be written to put the ball somewhere else."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from carom.geometry import Vec
from carom_games.boxes import Tables, boxes, read
from carom_games.lab.ball import BallHandle
from carom_games.lab.lab import Lab
from carom_games.lab.results import Result
from carom_games.layout import BallLayout, Ref, Sum
from carom_games.parts.values import Values
from carom_games.parts.words import suggests
from carom_games.protocol import RunOn

_SHIFTS = (Vec(13, 9), Vec(-13, -9), Vec(13, -9), Vec(-13, 9))
"""They are tried in turn, since something may be in the way."""
_AXIS_NAMES = (("x", "X", "[0]"), ("y", "Y", "[1]"))
_CLOSE = 2.5
"""Pixels. It allows for rounding, and is well short of a shift."""


def find_places(lab: Lab, ball: BallLayout, values: Values, period: int) -> BallLayout | None:
    """Keep the proposed places that matter. Give None if the ball does not fly on when put."""
    ball = _with_both_axes(ball, lab.state())
    handle, body = BallHandle.of(lab, ball), ball.body
    if handle is None:
        return None
    start, frames = handle.centre(lab.state()), 2 * period + body.lag

    def run(shifts: Sequence[Vec], left_out: Sequence[Ref | None] = (None,)) -> list[Result]:
        writes = (
            [w for w in handle.put(start + shift) if (w.table, w.column) != ref]
            for shift in shifts
            for ref in left_out
        )
        return lab.run([[RunOn(some, frames)] for some in writes], most_starts=2)

    def end_of(result: Result) -> Vec:
        found = boxes(result.frames[-1], body) if len(result.frames) == frames else []
        return Vec(*found[0][:2]) if found else Vec(math.nan, math.nan)

    usual, *shifted = run([Vec(0, 0), *_SHIFTS])

    def flies_on(result: Result, shift: Vec) -> bool:
        return math.dist(end_of(result), end_of(usual) + shift) <= _CLOSE

    shift = next(
        (s for s, result in zip(_SHIFTS, shifted, strict=True) if flies_on(result, s)), None
    )
    if shift is None:
        return None
    refs = [*ball.places[0], *ball.places[1]]
    without = dict(zip(refs, run([shift], refs), strict=True))

    def is_needed(ref: Ref, axis: int) -> bool:
        if not flies_on(without[ref], shift):
            return True
        moved = read(without[ref].frames[-1], ref) - read(usual.frames[-1], ref)
        if abs(moved - shift[axis]) > _CLOSE:
            return True  # the game moves it step by step, beside the one that is shown
        # The game works it out from the others, but may test it first.
        is_shown = ref[0] == body.table and ref[1] in dict(body.box[axis].terms)
        return is_shown or any(suggests(role, values.name(ref)) for role in ("ball", "old"))

    x, y = (tuple(ref for ref in ball.places[a] if is_needed(ref, a)) for a in (0, 1))
    return replace(ball, places=(x or ball.places[0], y or ball.places[1]))


def _with_both_axes(ball: BallLayout, state: Tables) -> BallLayout:
    """Propose the y beside an x, or the x beside a y, for a ball that has flown along one axis."""
    box, places = list(ball.body.box), list(ball.places)
    for axis in (0, 1):
        swaps = zip(_AXIS_NAMES[1 - axis], _AXIS_NAMES[axis], strict=True)
        names = [
            (column.rpartition(old), new)
            for old, new in swaps
            for column, _ in box[1 - axis].terms[:1]
        ]
        beside = ((ball.body.table, head + new + tail) for (head, old, tail), new in names if old)
        ref = next((ref for ref in beside if math.isfinite(read(state, ref))), None)
        if ref and places[1 - axis] and not places[axis]:
            places[axis] = (ref,)
            if not box[axis].terms:
                box[axis] = Sum(box[axis].constant - read(state, ref), ((ref[1], 1.0),))
    body = replace(ball.body, box=(box[0], box[1], box[2], box[3]))
    return replace(ball, body=body, places=(places[0], places[1]))
