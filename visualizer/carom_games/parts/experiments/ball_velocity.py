"""Find the ball's velocity: the values that steer it when they are written."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from msgspec.structs import replace

from carom.geometry import Vec
from carom_games.boxes import boxes, read
from carom_games.lab.lab import Lab
from carom_games.layout import BallLayout, Ref, Speed
from carom_games.parts.values import Values
from carom_games.parts.velocity import kinship
from carom_games.parts.words import suggests
from carom_games.protocol import RunOn, Write

_HEADINGS = (Vec(2, 4), Vec(-4, 2), Vec(4, -2), Vec(-2, -4))
"""One in each quarter. They are whole numbers, since a game may round its steps."""
_AGREES = 0.97
"""The cosine of the angle by which a step may miss its heading."""
_MOST_VALUES, _MOST_OPTIONS = 40, 12
_UNITS = (1.0, math.pi / 180)


class _Effects(NamedTuple):
    """The ball's step, after each change to one value."""

    value: float
    negated: Vec
    doubled: Vec
    toggled: Vec
    """0 is made 1, and anything else 0."""
    turned: tuple[Vec, Vec]
    """By a right angle, in each of the units."""


class VelocitySearch:
    def __init__(self, lab: Lab, ball: BallLayout, values: Values, period: int) -> None:
        self._lab, self._ball, self._values, self._period = lab, ball, values, period
        self._state = lab.state()

    def find(self) -> BallLayout | None:
        """Give the ball with a velocity that steers it, or None if there is none."""
        ball = self._ball
        if ball.velocity and self._steers(ball):
            return ball
        for x, y in islice(self._options(), _MOST_OPTIONS):
            is_angle = x.value == y.value
            directions = ((), ()) if is_angle else ((x.value,), (y.value,))
            if self._steers(option := replace(ball, velocity=(x, y), directions=directions)):
                return option
        return None

    def _steps(self, changes: Sequence[Mapping[Ref, float]]) -> list[Vec]:
        """Give the ball's mean step after each of these. NaN if it is gone."""
        body, frames = self._ball.body, 2 * self._period
        writes = (
            [Write(k, 0, c, v) for (k, c), v in one.items() if math.isfinite(v)] for one in changes
        )
        steps = []
        for result in self._lab.run([[RunOn(w, body.lag + 1 + frames)] for w in writes], (), 2):
            ends = [boxes(state, body) for state in result.frames[body.lag :: frames]]
            if len(ends) == 2 and all(ends):
                steps.append((Vec(*ends[1][0][:2]) - Vec(*ends[0][0][:2])) / frames)
            else:
                steps.append(Vec(math.nan, math.nan))
        return steps

    def _steers(self, ball: BallLayout) -> bool:
        """The ball may strike something on one of the headings."""
        changes = [ball.values_for(h, lambda ref: read(self._state, ref)) for h in _HEADINGS]
        is_two_way = any(speed.is_two_way for speed in ball.velocity or ())
        followed = [
            min(step.x * heading.x, step.y * heading.y) > 0
            and (is_two_way or _cosine(step, heading) >= _AGREES)
            for step, heading in zip(self._steps(changes), _HEADINGS, strict=True)
        ]
        return sum(followed) >= len(_HEADINGS) - 1

    def _suspects(self) -> list[Ref]:
        """List the ball's own numbers, and likely others: writing just any might end the game."""
        ball, values = self._ball, self._values
        own = {key for key, _ in ball.refs if values.capture.tables[key].kind != "names"}
        places = {*ball.places[0], *ball.places[1]}

        def is_named(ref: Ref) -> bool:
            return any(suggests(role, values.name(ref)) for role in ("velocity", "angle", "way"))

        def is_suspect(ref: Ref) -> bool:
            if ref in places or ref[0].startswith(("hints:", "clock")):
                return False
            has_turned = ref in values.varying and ref[0] in {key for key, _ in places}
            is_own = ref[0].startswith(tuple(own)) or ref in ball.refs
            return math.isfinite(read(self._state, ref)) and (is_own or is_named(ref) or has_turned)

        def rank(ref: Ref) -> tuple[object, ...]:
            is_likely = is_named(ref) or ref[0] in own
            kin = kinship(ref, ball.body.table)
            return not is_likely, ref not in values.varying, -kin, not is_named(ref)

        suspects = filter(is_suspect, (*values.varying, *values.constant))
        return sorted(suspects, key=rank)[:_MOST_VALUES]

    def _options(self) -> Iterator[tuple[Speed, Speed]]:
        known = {ref: read(self._state, ref) for ref in self._suspects()}
        changes = [
            {ref: new}
            for ref, old in known.items()
            for new in (-old, 2 * old, float(not old), *(old + math.pi / 2 / u for u in _UNITS))
        ]
        usual, *steps = self._steps([{}, *changes])
        step = iter(steps).__next__
        effects = {
            ref: _Effects(old, step(), step(), step(), (step(), step()))
            for ref, old in known.items()
        }
        yield from _angles(usual, effects)
        x, y = (list(_speeds(axis, usual, effects)) for axis in (0, 1))
        pairs = [(a, b) for a, b in product(x, y) if a.value != b.value and a.form == b.form]
        yield from sorted(pairs, key=lambda pair: pair[0].is_two_way)


def _cosine(a: Vec, b: Vec) -> float:
    return (a.x * b.x + a.y * b.y) / (math.hypot(*a) * math.hypot(*b) or math.nan)


def _factor(axis: int, usual: Vec, effects: Mapping[Ref, _Effects], but: Ref) -> Ref | None:
    """Find a value that is above 0, and doubles the step when it is doubled."""
    found = (
        ref
        for ref, effect in effects.items()
        if ref != but and effect.value > 0 and round(effect.doubled[axis] / usual[axis], 0) == 2
    )
    return next(found, None) if usual[axis] else None


def _scaled(speed: Speed, step: float, effects: Mapping[Ref, _Effects]) -> Speed:
    """Fit it to the step. Whole pixels shorten a step by up to one, which is no reason to scale."""
    given = float(speed.of(lambda ref: effects[ref].value))
    if not given or (given * step > 0 and abs(given - step) < min(1, abs(step) / 2)):
        return speed
    return replace(speed, scale=speed.scale * step / given)


def _speeds(axis: int, usual: Vec, effects: Mapping[Ref, _Effects]) -> Iterator[Speed]:
    """List the values that turn the ball on this axis alone."""

    def turns(step: Vec) -> bool:
        is_kept = step[1 - axis] * usual[1 - axis] > 0 or step[1 - axis] == usual[1 - axis]
        return is_kept and step[axis] * usual[axis] < 0

    for ref, effect in effects.items():
        factor = _factor(axis, usual, effects, ref)
        if effect.value in (0, 1) and turns(effect.toggled):
            yield _scaled(Speed(ref, 1, factor, "flag"), usual[axis], effects)
        if turns(effect.negated):
            if abs(effect.value) == 1:
                yield _scaled(Speed(ref, 1, factor, "sign"), usual[axis], effects)
            yield _scaled(Speed(ref, 1, factor), usual[axis], effects)
        elif not (effect.value or usual[axis]) and abs(effect.turned[0][axis]) > 0:
            yield Speed(ref, effect.toggled[axis] or effect.turned[0][axis] / (math.pi / 2))
        elif abs(effect.value) < 1 and not usual[axis] and abs(effect.turned[1][axis]) > 0:
            yield Speed(ref, math.copysign(1, effect.turned[1][axis]))  # rounding has hidden it


def _angles(usual: Vec, effects: Mapping[Ref, _Effects]) -> Iterator[tuple[Speed, Speed]]:
    """List the values that turn the ball by a right angle when one is added to them."""
    for (ref, effect), (place, unit) in product(effects.items(), enumerate(_UNITS)):
        factor = _factor(int(abs(usual.y) > abs(usual.x)), usual, effects, ref)
        angles = effect.value, effect.value + math.pi / 2 / unit
        for is_swapped, x_sign, y_sign in product((False, True), (1, -1), (1, -1)):
            x = Speed(ref, x_sign, None, "sin" if is_swapped else "cos", unit)
            y = Speed(ref, y_sign, None, "cos" if is_swapped else "sin", unit)
            ways = (Vec(*(float(s.of({ref: a}.__getitem__)) for s in (x, y))) for a in angles)
            if all(c >= _AGREES for c in map(_cosine, ways, (usual, effect.turned[place]))):
                scale = math.hypot(*usual) / (effects[factor].value if factor else 1)
                yield (
                    replace(x, scale=x_sign * scale, factor=factor),
                    replace(y, scale=y_sign * scale, factor=factor),
                )
