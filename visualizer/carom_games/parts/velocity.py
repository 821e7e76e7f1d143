"""Find the values that hold the ball's velocity: their signs follow its steps."""

import math
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal

import numpy as np
from msgspec.structs import replace

from carom.run.game_log import Flags, Floats, crosses, lengths
from carom_games.layout import BallLayout, Ref, Speed
from carom_games.parts.flight import Flight
from carom_games.parts.values import MOSTLY_KNOWN, Values, sample
from carom_games.parts.words import is_on_axis, suggests

_AGREES = 0.95
_FALLING_FRAMES = 10
_SPIKE = 5.0
_FORMS: tuple[Literal["cos", "sin"], ...] = ("cos", "sin")


def find_velocity(
    ball: BallLayout, flight: Flight, values: Values, table: str | None
) -> BallLayout:
    """With a `table`, the direction is looked for only there."""
    at = _free_frames(flight)
    steps = flight.next_steps[at]
    pool = {
        ref: s[at] for ref, s in values.varying.items() if np.isfinite(s[at]).mean() > MOSTLY_KNOWN
    }
    pool = {ref: series for ref, series in pool.items() if ref[0] != "clock"}
    factors = {
        ref: series
        for ref, series in pool.items()
        if not (series <= 0).any()
        and not _spikes(values.varying[ref])
        and _changes(values.varying[ref]) < 0.1
        and not _is_time(ref, values)
    }
    pool |= {ref: np.full(len(at), value) for ref, value in values.constant.items()}
    pool = {ref: series for ref, series in pool.items() if table in (None, ref[0])}
    for ref in (*ball.places[0], *ball.places[1]):
        pool.pop(ref, None)
    home = ball.body.table
    pool = dict(sorted(pool.items(), key=lambda item: -kinship(item[0], home)))
    x, y = (list(_directions(steps[:, axis], pool, axis, home, values)) for axis in (0, 1))
    # A ball that only jitters along an axis goes one way in all of its straight frames.
    turned = {axis for _, axis, _ in flight.turns}
    x, y = (
        [speed for speed in found if axis not in turned or speed.value in values.varying]
        for axis, found in enumerate((x, y))
    )
    options = [(a, b) for a in x[:4] for b in y[:4] if a.value != b.value]
    options += _angles(steps, {r: s for r, s in pool.items() if _may_be_angle(r, s, values)})
    if not options:
        return ball
    fits = [_fit(option, steps, factors, pool) for option in options]
    least = min(error for error, _ in fits)
    # The first that is about as good as any, since they stand in order of their names.
    velocity = next(pair for error, pair in fits if error <= 1.1 * least + 0.02)
    x_refs, y_refs = (
        tuple(speed.value for speed in found if speed.value in values.varying) for found in (x, y)
    )
    is_sure = gives_steps(velocity, flight, values)
    return replace(ball, velocity=velocity, directions=(x_refs, y_refs), is_velocity_sure=is_sure)


def gives_steps(velocity: tuple[Speed, Speed], flight: Flight, values: Values) -> bool:
    """Tell whether it gives the ball's steps well enough to be logged."""
    at = _free_frames(flight)
    steps = flight.next_steps[at]
    given = np.stack([v.of(lambda ref: values.capture.series(*ref)[at, 0]) for v in velocity], 1)
    off_line = np.abs(crosses(given, steps)) / np.maximum(lengths(given), 1e-9)
    return bool(
        (off_line <= 1.5 + 0.05 * lengths(steps)).sum() >= 0.9 * np.isfinite(off_line).sum()
    )


def _free_frames(flight: Flight) -> np.ndarray:
    # A ball that rides on the paddle moves along one axis, and not by its velocity.
    is_aslant = flight.straight & flight.next_steps.all(axis=1)
    is_enough = is_aslant.sum() > flight.straight.sum() / 4
    return sample(np.flatnonzero(is_aslant if is_enough else flight.straight), 600)


def kinship(ref: Ref, home: str) -> int:
    """How many of the first parts of their names they share."""
    pairs = zip(*(re.split(r"[:.\[]", key) for key in (ref[0], home)), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _is_time(ref: Ref, values: Values) -> bool:
    """It is the length of a frame. That is no part of the ball's state, and jitters by hand."""
    if suggests("time", values.name(ref).rpartition(".")[2]):
        return True
    series, clock = values.varying[ref], values.varying.get(("clock", "dt"))
    if clock is None:
        return False
    with np.errstate(divide="ignore"):
        ratios = [series / np.roll(clock, lag) for lag in (0, 1)]
    is_odd = clock != np.nanmedian(clock)
    for lag, ratio in enumerate(ratios):
        odd = ratio[np.roll(is_odd, lag) & np.isfinite(ratio)]
        if len(odd) > 3 and np.isclose(odd, np.nanmedian(ratio), rtol=1e-3).mean() > 0.7:
            return True
    return False


def _changes(series: Floats) -> float:
    """The share of frames in which it changes."""
    return float((np.abs(np.diff(series)) > 0).mean())


def _spikes(series: Floats) -> bool:
    """It leaps for one frame and comes back, as an acceleration does at a bounce, and no speed."""
    before, now, after = series[:-2], series[1:-1], series[2:]
    usual = np.maximum(np.abs(before), np.abs(after))
    return bool(((before > 0) & (after > 0) & ((now < 0) | (now > _SPIKE * usual))).any())


def _sign(series: Floats, steps: Floats) -> int:
    """1 if it goes the way of the steps, −1 if always the other way, and else 0."""
    series, steps = series[np.isfinite(series)], steps[np.isfinite(series)]
    agreement = np.sign(series) * np.sign(steps)
    # Each way counts apart, or a constant would do for a ball that seldom goes left.
    ways = [agreement[way] for way in (steps > 0, steps < 0) if way.sum() > 2]
    for sign in (1, -1) if ways else ():
        is_mostly = (agreement[steps != 0] == sign).mean() >= _AGREES
        if is_mostly and all((way == sign).mean() > 0.7 for way in ways):
            return sign
    return 0


def _directions(
    steps: Floats, pool: dict[Ref, Floats], axis: int, home: str, values: Values
) -> Iterator[Speed]:
    """The likeliest first. If the ball never turned on this axis, only a name can tell."""
    has_turned = min((steps > 0).sum(), (steps < 0).sum()) > 2

    def is_named(ref: Ref) -> bool:
        name, headings = values.name(ref), values.capture.tables[ref[0]].info.headings
        is_still_heading = ref[1] in headings and ref not in values.varying
        return is_on_axis(axis, name) and suggests("velocity", name) and not is_still_heading

    def rank(ref: Ref) -> tuple[int, ...]:
        return suggests("old", values.name(ref)), -kinship(ref, home), not is_named(ref)

    for ref in sorted(pool, key=rank):
        if has_turned or is_named(ref):
            sign = _sign(pool[ref], steps) if steps.any() else int(not pool[ref].any())
            if sign:
                yield Speed(ref, sign)


def _may_be_angle(ref: Ref, series: Floats, values: Values) -> bool:
    """Any number that has changed only once or twice has a sine that fits."""
    is_named = suggests("angle", values.name(ref))
    return ref in values.varying and (is_named or len(np.unique(series[np.isfinite(series)])) > 3)


def _angles(steps: Floats, pool: dict[Ref, Floats]) -> Iterator[tuple[Speed, Speed]]:
    if min((steps > 0).any(axis=0).sum(), (steps < 0).any(axis=0).sum()) == 0:
        return
    for ref, series in pool.items():
        for unit in (1.0, math.pi / 180) if _changes(series) < 0.7 else ():
            with np.errstate(invalid="ignore"):
                parts = {"cos": np.cos(unit * series), "sin": np.sin(unit * series)}
            for forms in (_FORMS, _FORMS[::-1]):
                x, y = (
                    Speed(ref, _sign(parts[form], steps[:, axis]), None, form, unit)
                    for axis, form in enumerate(forms)
                )
                if x.scale and y.scale:
                    yield x, y


def _differs_by_gravity(given: Floats, wanted: Floats) -> Flags:
    """Mark the steps that have one pull added to a velocity, as that velocity changes."""
    pulls = (wanted - given)[~np.isclose(given, wanted)]
    is_pulled: Flags = np.isclose(wanted - given, np.median(pulls) if len(pulls) else 0.0)
    return is_pulled & (len(np.unique(given[is_pulled])) > _FALLING_FRAMES)


def _fit(
    pair: tuple[Speed, Speed], steps: Floats, factors: dict[Ref, Floats], pool: dict[Ref, Floats]
) -> tuple[float, tuple[Speed, Speed]]:
    """Scale it to the steps, with a speed that is kept apart if that helps. Gives its error too."""
    plain = [speed.of(pool.__getitem__) for speed in pair]

    def scaled(axes: tuple[int, ...], factor: Ref | None) -> tuple[float, float]:
        given = np.concatenate([plain[a] * (factors[factor] if factor else 1) for a in axes])
        wanted = np.concatenate([steps[:, a] for a in axes])[np.isfinite(given)]
        given = given[np.isfinite(given)]
        if not len(given):
            return math.inf, 1.0
        # By hand a frame may take many times as long as the others.
        ratios = np.abs(wanted[given != 0] / given[given != 0])
        is_usual = np.abs(wanted) <= 2 * np.abs(given) * np.median(ratios if len(ratios) else 1) + 1
        given, wanted = (given[is_usual], wanted[is_usual]) if is_usual.any() else (given, wanted)
        scale = float(given @ wanted / (given @ given)) if given.any() else 1.0
        # Whole pixels shorten each step by up to one, and that is no reason to scale.
        is_rounded = (np.abs(given - wanted) <= 1) & np.isclose(2 * wanted, np.round(2 * wanted))
        is_same = is_rounded | np.isclose(given, wanted) | _differs_by_gravity(given, wanted)
        scale = 1.0 if is_same.mean() >= _AGREES else scale
        return float(np.abs(given * scale - wanted).mean()), scale

    def best(axes: tuple[int, ...]) -> tuple[float, float, Ref | None]:
        alone = (*scaled(axes, None), None)
        others = [(*scaled(axes, ref), ref) for ref in factors] if alone[0] > 0.05 else []
        helped = min(others, key=lambda fit: fit[0], default=alone)
        return helped if helped[0] < 0.7 * alone[0] else alone

    fits = [best((0, 1))] * 2
    if pair[0].form == "plain" and fits[0][0] > 0.2:
        apart = [best((0,)), best((1,))]
        fits = apart if apart[0][0] + apart[1][0] < fits[0][0] else fits
    x, y = (
        replace(speed, scale=float(f"{speed.scale * scale:.6g}"), factor=factor)
        for speed, (_, scale, factor) in zip(pair, fits, strict=True)
    )
    return (fits[0][0] + fits[1][0]) / 2, (x, y)
