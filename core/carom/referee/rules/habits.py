"""Faults of speed that only a run's bounces together can tell from what a game does on purpose."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from carom.referee import messages
from carom.referee.rebounds import Rebound, measure_rebound
from carom.referee.records import Encounter
from carom.referee.rules.ruling import Ruling
from carom.run import Run
from carom.run.run import get_steps
from carom.tolerances import TOLERANCES

_FEWEST_SMALL_GAINS = 8
"""A game that gains and loses by chance has so many gains in a row once in 256 runs."""
_LONGEST = 1.02
"""A normal that is written as (0.71, 0.71) is near enough."""
_LONGEST_KICK = 1.25
"""A bumper may give back twice the speed, as a normal of about this length would."""


def faults_of_habit(run: Run, encounters: Sequence[Encounter]) -> dict[int, Ruling]:
    """Give the first such fault of each encounter that has one, by its place in the list."""
    rules, falls = run.scene.rules, any(run.scene.gravity)
    is_free = run.house_rules.speed_may_change
    if rules.speed == "free" or "speed" in rules.ignore or not (falls or is_free):
        return {}
    groups: dict[tuple[bool, bool], dict[Rebound, int]] = defaultdict(dict)
    for at, encounter in enumerate(encounters):
        turns = (turn for turn in encounter.turns if falls or turn.is_slanted)
        for rebound in filter(None, map(measure_rebound, turns)):
            block = rebound.face.block  # each kind of thing has code of its own
            groups[block.paddle, bool(block.wall)][rebound] = at
    found: dict[int, Ruling] = {}
    for group in groups.values():
        for rebound, message in (*_wrong_lengths(list(group)), *_rising(list(group), is_free)):
            turn, face = rebound.turn, rebound.face
            ruling = Ruling(
                "speed", turn.step.frame, turn.step, [face.block], face.point, message, face, turn
            )
            found.setdefault(group[rebound], ruling)
    return found


def _rising(rebounds: list[Rebound], is_free: bool) -> Iterator[tuple[Rebound, str]]:
    """Find the bounces that gain height.

    If the speed `is_free` to change, that is a fault only where the game means to reverse the ball
    and no more.
    """
    held_up = list(filter(_is_from_above, rebounds))
    mirrored = [rebound for rebound in held_up if not is_free or is_mirrored(rebound)]
    is_launch = is_free and _is_steady([rebound.leaving for rebound in held_up])
    if len(mirrored) < TOLERANCES.most * len(held_up) or is_launch:
        return
    gains = [rebound.height_gained for rebound in mirrored]
    errors = [_error_of_height(rebound) for rebound in mirrored]
    pairs = list(zip(gains, errors, strict=True))
    never_loses = all(gain > -error for gain, error in pairs)
    is_habit = never_loses and sum(gain > error for gain, error in pairs) >= _FEWEST_SMALL_GAINS
    # A game that bounces at a frame's end is out by up to one step, either way.
    rising = [
        (rebound, gain)
        for rebound, (gain, error) in zip(mirrored, pairs, strict=True)
        if gain > error + (0 if is_habit else rebound.arriving) and not rebound.turn.is_exact
    ]
    if is_habit or len(rising) >= TOLERANCES.misfit * len(mirrored):
        for rebound, gain in rising:
            yield rebound, messages.gained_height(rebound.face, gain)


def _is_from_above(rebound: Rebound) -> bool:
    """A game may also lift a ball that meets a paddle's end on to its top."""
    step = rebound.turn.step
    is_lifted = (step.p1 - step.p0).dot(rebound.normal) > rebound.arriving + step.radius / 2
    return rebound.weight > step.gravity.length / 2 and rebound.face.is_flat and not is_lifted


def is_mirrored(rebound: Rebound) -> bool:
    """Tell whether the game reversed the velocity, with none, half or all of a frame's gravity."""
    extra, step = (rebound.leaving - rebound.arriving) / rebound.weight, rebound.turn.step
    paces = get_steps(step.run).paces(max(0, step.frame - TOLERANCES.rest), step.frame)
    unevenness = float(paces.max() / paces.min()) - 1
    allowed = TOLERANCES.pace + 2 * (unevenness + step.run.velocity_error / rebound.weight)
    return any(abs(extra - frames) <= allowed for frames in (0, 1, 2))


def _error_of_height(rebound: Rebound) -> float:
    step = rebound.turn.step
    unsure = 2 * rebound.arriving * step.run.velocity_error / rebound.weight
    return step.slack + step.run.rounding_error + unsure


def _wrong_lengths(rebounds: list[Rebound]) -> Iterator[tuple[Rebound, str]]:
    """Find the bounces off a slant that a normal of the wrong length accounts for.

    A game may take a share of the speed on purpose, and a bumper may add to it.
    """
    slanted = [r for r in rebounds if all(r.normal) and not r.face.block.paddle]
    odd = list(filter(has_wrong_length, slanted))
    kicks = [r.leaving for r in odd], [r.leaving - r.arriving for r in odd]
    if not odd or any(map(_is_steady, kicks)):
        return
    known = list(filter(_is_divided_wrongly, odd))
    if len(known) < max(2, TOLERANCES.most * len(odd)):
        known = []  # restitution may fit by chance
    # A game that speeds the ball up scales all of its velocity.
    keeps_the_rest = sum(r.is_along_normal for r in slanted) >= TOLERANCES.most * len(slanted)
    for rebound in odd:
        is_plain = keeps_the_rest and rebound.face.is_flat and len(odd) > 1
        if rebound in known or rebound.normal_length > (_LONGEST if is_plain else _LONGEST_KICK):
            step = rebound.turn.step
            yield rebound, messages.speed_at_bounce(rebound.face, step.v0.length, step.v1.length)


def has_wrong_length(rebound: Rebound) -> bool:
    """Tell whether a bounce off a slant changed the speed along the normal, and only that."""
    step = rebound.turn.step
    noise = 2 * abs(rebound.weight) + 2 * step.run.velocity_error
    allowed = TOLERANCES.speed * rebound.arriving + noise
    is_changed = abs(rebound.leaving - rebound.arriving) > allowed
    is_lost = abs(rebound.leaving) < TOLERANCES.unseen * rebound.arriving  # that is a slide
    return all(rebound.normal) and rebound.is_along_normal and is_changed and not is_lost


def _is_divided_wrongly(rebound: Rebound) -> bool:
    """Tell whether n was divided by the ball's radius, or by |x| + |y|, and not by its length."""
    step, (x, y) = rebound.turn.step, rebound.normal
    shape = rebound.face.block.grown_by(step.ball)
    over_radius = 1 + shape.distance(step.p0 + step.v0) / (shape.radius or step.radius)
    lengths = over_radius, 1 / (abs(x) + abs(y))
    return any(abs(rebound.normal_length - k) <= TOLERANCES.speed / 5 for k in lengths)


def _is_steady(values: list[float]) -> bool:
    """Tell whether there are two or more, and most are the same."""
    if len(values) < 2:
        return False
    usual = median(values)
    alike = sum(abs(value - usual) <= TOLERANCES.speed * abs(usual) for value in values)
    return alike >= TOLERANCES.most * len(values)
