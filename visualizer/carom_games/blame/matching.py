"""Tell from a line's values whether it concerns this ball and this block."""

import math
import re
from collections.abc import Iterable, Sequence

from carom.geometry import Rect
from carom_games.blame.case import Case
from carom_games.blame.steps import Step
from carom_games.shapes import anchors_of

_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?")
_SAME = 1.0
"""Pixels: a rect of whole numbers is so near to the place that it stands for."""
_INSET = 4.0
"""Pixels, over both axes: a block may be drawn so far from where the game keeps it."""


def numbers_in(texts: Iterable[str]) -> set[float]:
    return {float(found) for text in texts for found in _NUMBER.findall(text)}


def _off(numbers: set[float], wanted: float) -> float:
    return min((abs(number - wanted) for number in numbers), default=math.inf)


def _distance(numbers: set[float], rect: Rect) -> float:
    """Measure how far these numbers are from holding a rect's corner, or its centre."""
    anchors = (rect.left, rect.top), rect.centre
    return min(_off(numbers, x) + _off(numbers, y) for x, y in anchors)


def _ball_rect(step: Step) -> Rect:
    """Find where the ball was when the line read its values."""
    x, y, width, height = step.box
    return Rect(x - step.shift[0] - width / 2, y - step.shift[1] - height / 2, width, height)


def is_place_of_ball(step: Step, numbers: set[float]) -> bool:
    ball = _ball_rect(step)
    places = ball.left, ball.right, ball.top, ball.bottom, *ball.centre
    return any(_off(numbers, place) < _SAME for place in places)


def reads_ball(step: Step) -> bool:
    return is_place_of_ball(step, numbers_in(step.line.values.values()))


def count_block_numbers(case: Case, step: Step) -> int:
    """Count the block's edges and centre lines that are among the line's values."""
    numbers = numbers_in(step.line.values.values())
    return max(
        (
            sum(
                _off(numbers, n) < _SAME / 10 for n in {r.left, r.top, r.right, r.bottom, *r.centre}
            )
            for r in case.rects(step.frame)
        ),
        default=0,
    )


def _numbers_about(case: Case, step: Step) -> tuple[set[float], set[float]]:
    """Gather its numbers, and those of the lines that led to it, such as its loop's item.

    The second set can tell blocks apart. It lacks the ball, and lines that led to every run.
    """
    flow, ball = case.flow(step), _ball_rect(step)

    def context(run: Step) -> dict[int, Step]:
        return {line.place: line for line in (run, *flow.sources_of(run), *flow.path_to(run))}

    runs = flow.runs_of(step.where)
    shared = context(runs[0]).keys() & context(runs[-1]).keys() if len(runs) > 1 else set()
    every, telling = set[float](), set[float]()
    for place, line in context(step).items():
        others = [run for run in flow.runs_of(line.where)[:2] if run is not line]
        for name, text in line.line.values.items():
            numbers = numbers_in([text])
            every |= numbers
            is_constant = any(run.line.values.get(name) == text for run in others)
            is_ball = _distance(numbers, ball) <= 2 * _SAME or (
                len(numbers) == 1 and is_constant and is_place_of_ball(line, numbers)
            )
            if place not in shared and not is_ball:
                telling |= numbers
    return every, telling


def concerns_block(case: Case, step: Step) -> bool:
    numbers = _numbers_about(case, step)[1]
    return _distance_to_block(case, numbers, case.rects(step.frame)) <= _INSET


def _distance_to_block(case: Case, numbers: set[float], rects: Sequence[Rect]) -> float:
    """Do as `_distance`. A slanted block may be kept as its points, or as a rect and an angle."""
    anchors = anchors_of(case.block) if case.block and case.block.outline else ()
    to_points = (_off(numbers, x) + _off(numbers, y) for x, y in anchors)
    return min((*(_distance(numbers, rect) for rect in rects), *to_points), default=math.inf)


def gap(case: Case, step: Step) -> float:
    """Measure the gap between the ball and the block at this line. It is negative inside."""
    ball = _ball_rect(step)
    if case.block and case.block.outline and not case.block.paddle:
        return (case.block.nearest(ball.centre) - ball.centre).length - ball.width / 2
    return min(
        (
            max(abs(ball.centre[a] - r.centre[a]) - (ball[2 + a] + r[2 + a]) / 2 for a in (0, 1))
            for r in case.rects(step.frame)
        ),
        default=abs(step.frame - case.fault.key_frame),
    )


def fit_to_wall(case: Case, step: Step) -> tuple[bool, float]:
    """Say whether it reads the ball's place, and how near to the wall its other number is."""
    assert case.block
    assert case.face
    axis, wall = case.face.axis, case.block.rect
    centre, half = step.box[axis], step.box[2 + axis] / 2
    own = {float(f"{centre + side * half:.6g}") for side in (-1, 0, 1)}
    used = numbers_in(step.line.values.values())
    others = (used | numbers_in([case.flow(step).sources.text(step.where)])) - own
    return bool(used & own), -_off(
        others, wall[axis] + wall[2 + axis] * (case.face.normal[axis] > 0)
    )


def pick_run(case: Case, runs: Sequence[Step]) -> Step:
    """Pick the run that is about this block and this ball, when the ball was deepest in it."""

    def rank(step: Step) -> tuple[float, ...]:
        with_ball, numbers = _numbers_about(case, step)
        rects = case.rects(step.frame) or [_ball_rect(step)]
        to_block = _distance_to_block(case, numbers, rects)
        # Bricks that touch share two or three of their edges, but never all four.
        edges = max(
            sum(_off(numbers, n) < _SAME for n in (r.left, r.top, r.right, r.bottom)) for r in rects
        )
        is_this_ball = _distance(with_ball, _ball_rect(step)) <= 2 * _SAME
        is_touching = gap(case, step) < 0
        return (
            -(to_block <= _INSET),
            -is_this_ball,
            -is_touching,
            round(to_block) if to_block <= _INSET else 0,
            -edges * (case.block is not None and not case.block.paddle),
            gap(case, step),
            to_block,
            -step.place,
        )

    return runs[0] if len(runs) == 1 else min(runs, key=rank)


def own_values(case: Case, step: Step) -> dict[str, str]:
    """Give a line's values, less any that are of another block than the one in this fault."""
    runs = case.flow(step).runs_of(step.where)
    if len(runs) < 2 or not case.block or case.block.wall or concerns_block(case, step):
        return step.line.values
    return {
        name: value
        for name, value in step.line.values.items()
        if all(run.line.values.get(name) == value for run in runs)
    }
