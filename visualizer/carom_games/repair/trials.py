"""Fire the same shots at the old code and at a patch, and sort them by what became of each."""

import dataclasses
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from carom.errors import CaromError
from carom.geometry import Vec
from carom.run.measured import Measured
from carom_games.lab.lab import NotReached
from carom_games.recording.stored_shots import Outcome, Shot, Step, Steps
from carom_games.repair.effects import Comparison, Effects
from carom_games.repair.more_shots import FREE_FLIGHT
from carom_games.replay.replayer import Replayer
from carom_games.replay.shooter import Shooter
from carom_games.shots.field import Field
from carom_games.shots.judging import Judged, Volley, judge_shots
from carom_games.shots.rig import Rig
from carom_games.shots.summary import describe_mishap
from carom_games.verify.refiring import CRAWL, retarget, what_is_wrong
from carom_games.verify.remeasuring import remeasure

DRIFT = "drift flight"
"""The class of a shot whose ball loses the fractions of its steps."""
_MOST_SLIP, _PLAIN = 1.5, 24
_MOST_UNJUDGED = 0.2
"""The share of the good shots that may be left unjudged on a patch."""


class Fired(NamedTuple):
    shot: Shot
    outcome: Outcome
    effects: Effects
    judge_alone: Callable[[], Judged]
    """Gives it a recording of its own, for a picture."""


def is_long(fired: Fired) -> bool:
    return any(step.delay for step in fired.shot.steps)


@dataclass
class Trial:
    """Shots on a patch. Each is known by what it did on the old code."""

    fixed: list[tuple[Fired, Fired]] = field(default_factory=list)
    """These have what it does now, too."""
    failing: list[Fired] = field(default_factory=list)
    """They still fail, or can no longer be judged."""
    failing_now: list[Fired] = field(default_factory=list)
    """What those do now, as far as the referee finds a fault in it."""
    unchanged: int = 0
    """Good ones, with the same path and the same numbers in the whole game."""
    moved: int = 0
    """Good ones, in which the ball now takes another good path."""
    unjudged: int = 0
    played: int = 0
    played_left: int = 0
    """Faults that only play met: how many were tried, and how many of those are not fixed."""
    harms: list[str] = field(default_factory=list)
    """What went wrong, for each shot that the patch makes worse."""
    harmed: list[Fired] = field(default_factory=list)

    def only(self, is_kept: Callable[[Fired], bool]) -> "Trial":
        """Leave out the failing shots that are no concern of one cure."""
        return dataclasses.replace(self, failing=list(filter(is_kept, self.failing)))

    @property
    def failed(self) -> int:
        return len(self.fixed) + len(self.failing)

    @property
    def fixed_in_play(self) -> int:
        return self.played - self.played_left

    @property
    def total(self) -> int:
        return self.failed + self.unchanged + self.moved

    @property
    def fired(self) -> int:
        return self.total + self.unjudged + len(self.harms)

    @property
    def harm(self) -> str:
        """The commonest reason to refuse the patch, if there is any."""
        if self.unjudged > _MOST_UNJUDGED * (self.total + self.unjudged):
            return "Too many shots could no longer be judged"
        return Counter(self.harms).most_common(1)[0][0] if self.harms else ""


class Trials:
    """Fires at the old code through `rig`, and starts a game for each patch."""

    def __init__(self, rig: Rig, shots: Sequence[Shot], misses: Sequence[Shot]) -> None:
        self._rig, self._replayer, self._misses = rig, rig.shooter.replayer, misses
        self._speed = min(math.hypot(*shot.placement.velocity) for shot in shots)
        self._known: dict[object, dict[object, Outcome]] = {}
        """The old code's verdicts, by solid map, and then by shot and path."""
        self.first = self.fire_old(shots)
        self._usual_faults = {f.outcome.fault for f in self.first if not is_long(f)} - {""}
        good = [(one.shot, one.effects) for one in self.first if not one.outcome.fault]
        self.comparison = Comparison(rig.shooter, good)

    def fire_all(self, shots: Sequence[Shot]) -> list[Fired | None]:
        """Fire them at the old code. Each gets a seed, as a patch may shift random numbers."""
        shots = [replace(shot, steps=tuple(map(_seeded, shot.steps))) for shot in shots]
        return self._fire(self._rig.shooter, shots, self._replayer.measured or Measured())

    def fire_old(self, shots: Sequence[Shot]) -> list[Fired]:
        """Give those that can be judged."""
        return [
            one
            for one in self.fire_all(shots)
            if one and one.outcome.is_judged and one.effects.path
        ]

    def try_patch(self, files: Mapping[str, bytes], old: Sequence[Fired]) -> Trial:
        """It may be called from several threads. A shot that goes as it did keeps its verdict."""
        replayer = Replayer(self._replayer.run, self._replayer.game.with_sources(files))
        trial = Trial()
        with Shooter(replayer, self._rig.shooter.frame, all_tables=True) as shooter:
            try:
                fired = self._fire(shooter, [one.shot for one in old], remeasure(shooter))
                if self._returns_a_miss(shooter):
                    trial.harms.append("A ball that the paddle misses now bounces back.")
            except CaromError as why:
                return Trial(failing=[one for one in old if one.outcome.fault], harms=[str(why)])
        for then, now in zip(old, fired, strict=True):
            count = len(trial.harms)
            self._sort(trial, then, now)
            trial.harmed += [then] * (len(trial.harms) > count)
        return trial

    def _fire(
        self, shooter: Shooter, shots: Sequence[Shot], measured: Measured
    ) -> list[Fired | None]:
        """Give None for a shot whose target is no longer there."""
        rig, aimed = self._rig, dict(_fire_in_order(shooter, shots))
        shapes = measured.outlines, tuple(ball.body.is_round for ball in shooter.layout.balls)
        known = self._known.setdefault(shapes, {})
        keys = {n: (shot, one.course) for n, (shot, one) in aimed.items()}
        # The referee learns what the game does on purpose from the plain hits, so it gets some.
        plain = [n for n, (shot, _) in aimed.items() if shot.is_square_on]
        plain = plain[:: 1 + len(plain) // _PLAIN]
        new = [n for n in aimed if keys[n] not in known or n in plain]
        judged = judge_shots(self._volley(shooter, [aimed[n] for n in new]), measured)
        verdicts = {keys[n]: outcome for n, outcome in zip(new, judged.outcomes, strict=True)}
        if shooter is rig.shooter:  # never a patch's, so that no verdict depends on the threads
            known.update(verdicts.items())
        fired: list[Fired | None] = [None] * len(shots)
        for number, (shot, effects) in aimed.items():
            outcome = verdicts.get(keys[number]) or known[keys[number]]
            if shot.aim == FREE_FLIGHT and self._drifts(shot, effects):
                outcome = replace(outcome, fault=DRIFT)
            volley = self._volley(shooter, [(shot, effects)])
            fired[number] = Fired(shot, outcome, effects, partial(judge_shots, volley, measured))
        return fired

    def _returns_a_miss(self, shooter: Shooter) -> bool:
        rig, misses = self._rig, self._misses
        volley = Volley(shooter, misses, shooter.fire(misses), rig.pace, rig.frames_per_step)
        judged = judge_shots(volley, self._replayer.measured or Measured())
        return any(outcome.has_turned for outcome in judged.outcomes)

    def _volley(self, shooter: Shooter, fired: Sequence[tuple[Shot, Effects]]) -> Volley:
        shots, results = [shot for shot, _ in fired], [effects.result for _, effects in fired]
        return Volley(shooter, shots, results, self._rig.pace, self._rig.frames_per_step)

    def _drifts(self, shot: Shot, effects: Effects) -> bool:
        rig, path = self._rig, effects.path[:: self._rig.frames_per_step]
        if effects.frame is not None or not path:
            return False
        meant = Vec(*shot.placement.velocity) * (rig.pace * (len(path) - 1))
        return max(map(abs, path[-1] - path[0] - meant)) > _MOST_SLIP

    def _sort(self, trial: Trial, old: Fired, new: Fired | None) -> None:
        if new is None or new.effects.bricks_near != old.effects.bricks_near:
            # Among other bricks it is another shot, so a pass proves nothing.
            if old.outcome.fault and (new is None or new.outcome.fault):
                trial.failing.append(old)
                trial.failing_now.append(new or old)
            else:
                trial.unjudged += 1
            return
        shot, then, now = new.shot, old.outcome, new.outcome
        if now.ending in ("crashes", "hangs"):
            trial.harms.append(describe_mishap(self._replayer.game, shot, new.effects.result))
            return
        is_same = old.effects.course == new.effects.course
        kind, words = what_is_wrong(shot, then, now, CRAWL * self._rig.pace * self._speed)
        is_bad = bool(kind or now.fault) and not is_same
        if then.fault and (is_bad or not now.is_judged or is_same):
            if kind in ("speed", "teleport", "error") and now.ending != "flies":
                trial.harms.append(words.format(aim=shot.aim))
            trial.failing.append(old)
            trial.failing_now.append(new if now.fault else old)
        elif is_bad and not kind and (old.judge_alone().faults or not new.judge_alone().faults):
            trial.unjudged += 1  # the verdict came of what the referee learnt from other shots
        elif is_bad and is_long(old) and now.fault in self._usual_faults:
            trial.unjudged += 1  # with its frame cut short, it meets what any other shot there does
        elif is_bad:
            words = words or f"A good shot at {{aim}} now fails ({now.fault.split()[0]})."
            trial.harms.append(words.format(aim=shot.aim))
        elif not now.is_judged:
            trial.unjudged += 1
        elif what := self.comparison.difference(shot, old.effects, new.effects, then, now):
            trial.harms.append(f"It changes {what}, in a shot at {shot.aim}.")
        elif then.fault:
            trial.fixed.append((old, new))
        elif is_same:
            trial.unchanged += 1
        else:
            trial.moved += 1


def _fire_in_order(
    shooter: Shooter, shots: Sequence[Shot]
) -> Iterator[tuple[int, tuple[Shot, Effects]]]:
    """Fire them one setup at a time, so that the game is set up once for each."""
    by_setup: dict[Steps, list[int]] = {}
    for number in sorted(range(len(shots)), key=lambda number: shots[number].aim):
        by_setup.setdefault(shots[number].setup, []).append(number)
    for setup, numbers in by_setup.items():
        with suppress(NotReached):
            place = Field(shooter.layout, shooter.state(setup), shooter.ball.size)
            reached = {n: shot for n in numbers if (shot := retarget(place, shots[n]))}
            results = shooter.fire(list(reached.values()))
            standing = [brick.box for brick in place.bricks]
            for (number, shot), result in zip(reached.items(), results, strict=True):
                yield number, (shot, Effects(shooter, shot, result, standing))


def _seeded(step: Step) -> Step:
    return replace(step, seed=0) if step.ball and step.seed is None else step
