"""Move the ball from nearly the case that a task asks for, to exactly that case."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import carom
from carom import Ball, Scene
from carom_visualizer.figure.moment import Moment
from carom_visualizer.lessons.expressions import Expression
from carom_visualizer.lessons.facts import Facts, facts_of
from carom_visualizer.lessons.lesson import LessonStep
from carom_visualizer.workbench.bench import Workbench

_ZERO = 1e-9
_JUST_ABOVE = 1e-12
"""So small that it is written as 0."""
_PROBE = 1e-4
"""In radii."""
_MOST_ROUNDS = 12

Measure = Callable[[Ball], float | None]


def is_zero(snap: Expression, facts: Facts) -> bool:
    return (miss := _miss_of(snap, facts)) is not None and abs(miss) <= _ZERO


def _miss_of(snap: Expression, facts: Facts) -> float | None:
    """Give the number that should be 0, if the frame has it."""
    value = snap.fact(facts).value
    return value if isinstance(value, int | float) else None


class Snapper:
    """Finishes each edit that brings a task's `snap` near to 0, whatever made that edit."""

    def __init__(self, bench: Workbench, step: LessonStep, snap: Expression) -> None:
        self._bench, self._step, self._snap = bench, step, snap
        self._revision, self._ball = bench.revision, bench.chosen_ball
        self._miss: float | None = None
        self._was_held = False

    def tick(self, facts: Facts, is_near: bool) -> bool:
        """Give True if it has moved the ball."""
        bench, miss, before = self._bench, _miss_of(self._snap, facts), self._miss
        is_held = bench.gesture is not None
        # A key's step may be too small to get clear, so one that leads away is left alone.
        is_leaving = miss is not None and before is not None and _is_further(miss, before)
        is_wanted = is_near and (is_held or self._was_held or not is_leaving)
        is_edited = bench.revision is not self._revision
        scene = self._true_case() if is_edited and is_wanted and miss else None
        if scene:
            bench.revise(replace(bench.revision, scene=scene))
        self._miss, self._was_held = 0.0 if scene else miss, is_held
        self._revision = bench.revision
        if not is_held:
            self._ball = bench.chosen_ball
        return scene is not None

    def _true_case(self) -> Scene | None:
        """Change one number of the ball: of its velocity if it was aimed, else of its position."""
        bench, step = self._bench, self._step
        scene, number = bench.scene, bench.selection.ball
        frame = bench.frame - bench.run.first_frame

        def having(ball: Ball) -> Scene:
            return scene.replace(balls=(*scene.balls[:number], ball, *scene.balls[number + 1 :]))

        @cache
        def measure(ball: Ball) -> float | None:
            moment = Moment(carom.simulate(having(ball), frames=frame), frame, ball=number)
            facts = facts_of(moment, (), step.shadow, step.edge_in(moment.blocks))
            return _miss_of(self._snap, facts)

        ball, pairs = scene.balls[number], [("x", "y"), ("vx", "vy")]
        was_aimed = self._ball is not None and self._ball.velocity != ball.velocity
        for pair in reversed(pairs) if was_aimed else pairs:
            steepest = max(pair, key=lambda name: abs(_slope(measure, ball, name)))
            if solved := _solved(measure, ball, steepest, bench.viewport.area.width / 4):
                return having(solved)
        return None


def _is_further(miss: float, before: float) -> bool:
    return abs(miss) > abs(before) and (miss * before > 0 or abs(before) <= _ZERO)


def _moved(ball: Ball, name: str, by: float) -> Ball:
    return ball.replace(**{name: getattr(ball, name) + by})


def _slope(measure: Measure, ball: Ball, name: str) -> float:
    probe = _PROBE * ball.radius
    here, there = measure(ball), measure(_moved(ball, name, probe))
    return 0.0 if here is None or there is None else (there - here) / probe


def _solved(measure: Measure, start: Ball, name: str, reach: float) -> Ball | None:
    """Use Newton's method. Rounding gives a whole number, such as 0, where that is the answer."""
    ball = start
    for _ in range(_MOST_ROUNDS):
        rounded = ball.replace(**{name: round(getattr(ball, name), 6) + 0.0})
        if measure(rounded) == 0:
            return rounded
        miss, slope = measure(ball), _slope(measure, ball, name)
        if miss is None or not slope:
            return None
        if 0 <= miss <= 5 * _JUST_ABOVE:
            return ball
        # It aims just above 0, so that "d - r" gives a ball that touches and does not overlap.
        ball = _moved(ball, name, (_JUST_ABOVE - miss) / slope)
        if abs(getattr(ball, name) - getattr(start, name)) > reach:
            return None
    return ball if (miss := measure(ball)) is not None and abs(miss) <= _ZERO else None
