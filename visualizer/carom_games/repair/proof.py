"""Choose the cures on one set of test shots. Then confirm them on fresh shots, and in fresh play."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

from carom.referee import Finding, judge
from carom.run.recording import last_played
from carom_games.game import Game
from carom_games.judge_run import JudgedRun
from carom_games.patches import CannotSpell
from carom_games.recording.watched_run import key_of
from carom_games.repair import more_shots
from carom_games.repair.choosing import Chooser, Problem
from carom_games.repair.cures.cure import Cure
from carom_games.repair.search import Candidate, Files, is_proven
from carom_games.repair.trials import DRIFT, Fired, Range, Trial
from carom_games.replay.replayer import Replayer
from carom_games.replay.shooter import CannotShoot, Shooter
from carom_games.shots.judging import class_of
from carom_games.shots.reach import find_reach
from carom_games.shots.rig import Rig
from carom_games.verify.recheck import recheck

_ROUNDS, _FRESH_SETS, _TRIED_OF_A_KIND = 3, 2, 3


class Tested(NamedTuple):
    """A play of a game, with its own test shots."""

    judged: JudgedRun | None
    trouble: str
    """How the game crashed or hung, if it did."""


class Hunk(NamedTuple):
    cure: Cure
    files: Files
    """With this cure alone."""
    trial: Trial
    """Of this cure alone."""


@dataclass
class Repair:
    after: Tested
    """A fresh play of the patched game; with no patch, the play that the search began from."""
    hunks: list[Hunk] = field(default_factory=list)
    files: Files = field(default_factory=dict)
    trial: Trial = field(default_factory=Trial)
    """These two are of all the hunks together."""
    refusals: dict[str, str] = field(default_factory=dict)
    """By surface, or "" for any other: why no cure is offered for its faults."""


def needs_repair(judged: JudgedRun) -> bool:
    return bool(judged.faults) or _drifts(judged)


def _drifts(judged: JudgedRun) -> bool:
    return any(finding.kind == "drift" for finding in judge(judged.recording))


def find_repair(
    game: Game,
    sources: Files,
    before: Tested,
    play: Callable[[Game], Tested],
    only: Sequence[int] = (),
    on_progress: Callable[[float], None] = lambda done: None,
) -> Repair:
    """Find a patch for `game`, which runs from these `sources`. It may raise `CannotShoot`.

    `play` tests a game afresh. `only` picks hunks, by their numbers from 1.
    """
    judged = before.judged
    assert judged
    run, reach = judged.run, find_reach(judged.run)
    if not (run.shots and run.measured and reach):
        raise CannotShoot(run.measured.untested if run.measured else "the run has no test shots")
    with Shooter(Replayer(run, game), run.shots.frame, all_tables=True) as shooter:
        rig = Rig.of(shooter, reach)
        rig.outlines = list(run.measured.outlines)
        return _Prover(rig, sources, before, play, on_progress).prove(only)


class _Prover:
    def __init__(
        self,
        rig: Rig,
        sources: Files,
        before: Tested,
        play: Callable[[Game], Tested],
        on_progress: Callable[[float], None],
    ) -> None:
        assert before.judged
        stored, self._judged = before.judged.run.shots, before.judged
        assert stored
        self._rig, self._before, self._play, self._on_progress = rig, before, play, on_progress
        self._game = rig.shooter.replayer.game
        self._editor = self._game.runtime.open_editor()
        every = map(stored.shot, range(len(stored.shots)))
        self._planned = [shot for shot in every if shot.surface != "miss"]
        flights = more_shots.free_flights(rig) if _drifts(self._judged) else ()
        misses = [s for s in map(stored.shot, range(len(stored.shots))) if s.surface == "miss"]
        self._range = Range(
            rig, [*self._planned, *more_shots.shifted(rig, self._planned, 0), *flights], misses
        )
        self._shots = list(self._range.first)
        self._chooser = Chooser(self._judged, rig, self._range, self._editor, sources)
        self._problems = self._chooser.list_problems()

    def prove(self, only: Sequence[int]) -> Repair:
        pending, hunks = self._problems, dict[Problem, Hunk]()
        for number in range(_ROUNDS):
            self._choose(pending)
            fresh = self._fresh_shots(number)
            self._shots += fresh
            chosen = {problem: problem.chosen for problem in pending if problem.chosen}
            with ThreadPoolExecutor(2) as pool:
                hunks |= zip(chosen, pool.map(self._confirm, chosen.values()), strict=True)
            # The fresh shots join those to choose on, and the next round gets others.
            pending = [
                problem
                for problem in chosen
                if not is_proven(hunks[problem].trial.only(problem.may_cause))
            ]
            for problem in pending:
                trial = hunks.pop(problem).trial
                problem.harmed += trial.harmed
                problem.why_none = _refusal(trial.harm)
                problem.chosen = None
            if not pending:
                break
        self._on_progress(0.8)
        ordered = sorted(hunks, key=lambda p: (hunks[p].cure.node.file, hunks[p].cure.node.line))
        repair = self._combine({problem: hunks[problem] for problem in ordered}, only)
        for problem in reversed(self._problems):
            if problem.why_none and not problem.chosen:
                repair.refusals[getattr(problem.source, "surface", "")] = problem.why_none
        return repair

    def _choose(self, problems: Sequence[Problem]) -> None:
        for count, problem in enumerate(problems):
            self._on_progress(0.1 + 0.5 * count / len(problems))
            trials = (other.chosen.trial for other in self._problems if other.chosen)
            cured = {id(old) for trial in trials for old, _ in trial.fixed}
            self._chooser.choose(problem, self._shots, cured)

    def _fresh_shots(self, number: int) -> list[Fired]:
        seeds, known = (
            range(1 + number * _FRESH_SETS, 1 + (number + 1) * _FRESH_SETS),
            {f.shot for f in self._shots},
        )
        shots = (
            shot for seed in seeds for shot in more_shots.shifted(self._rig, self._planned, seed)
        )
        is_needed = any(problem.chosen for problem in self._problems)
        return (
            self._range.fire_old([s for s in dict.fromkeys(shots) if s not in known])
            if is_needed
            else []
        )

    def _confirm(self, candidate: Candidate) -> Hunk:
        cure, files, chosen_on, _ = candidate
        trial = self._range.try_patch(files, self._shots)
        trial.played, trial.played_left = chosen_on.played, chosen_on.played_left
        return Hunk(cure, files, trial)

    def _combine(self, hunks: dict[Problem, Hunk], only: Sequence[int]) -> Repair:
        """Leave out hunks, the least useful first, until the rest pass together."""
        for kept in _subsets(hunks):
            repair, harm = self._try_together([hunks[problem] for problem in kept])
            if harm and len(kept) == len(hunks) and (spares := self._spares(kept)):
                other, other_harm = self._try_together([spares.get(p, hunks[p]) for p in kept])
                if not other_harm:
                    repair, harm, hunks = other, "", hunks | spares
            if not harm:
                picked = [hunk for number, hunk in enumerate(repair.hunks, 1) if number in only]
                if only and picked != repair.hunks:
                    return self._combine({p: h for p, h in hunks.items() if h in picked}, ())
                for problem in hunks.keys() - set(kept):
                    problem.chosen = None
                return repair
            for problem in kept:
                problem.why_none = _refusal(harm)
        for problem in hunks:
            problem.chosen = None
        return Repair(self._before)

    def _spares(self, problems: Sequence[Problem]) -> dict[Problem, Hunk]:
        spares = {p: self._confirm(p.spare) for p in problems if p.spare}
        return {p: hunk for p, hunk in spares.items() if is_proven(hunk.trial.only(p.may_cause))}

    def _try_together(self, hunks: list[Hunk]) -> tuple[Repair, str]:
        try:
            files = self._editor.apply([change for hunk in hunks for change in hunk.cure.changes])
        except CannotSpell:
            return Repair(self._before), "It changes the same lines as another cure"
        trial = hunks[0].trial if len(hunks) == 1 else self._range.try_patch(files, self._shots)
        if trial.harm:
            return Repair(self._before), trial.harm
        after = self._play(self._game.with_sources(files))
        return Repair(after, hunks, files, trial), self._harm_in_play(after)

    def _harm_in_play(self, after: Tested) -> str:
        """Say what goes wrong in a fresh play that the old code would have got right."""
        error, old_error = (t.trouble.rpartition(": ")[2] for t in (after, self._before))
        if after.judged is None or (error and error != old_error):
            return f"In a fresh play, {after.trouble or 'no ball was found'}"
        run, faults, recording, _ = after.judged
        if not run.shots:
            return f"In a fresh play, {run.measured.untested if run.measured else 'nothing was tested'}"
        known = {*map(class_of, self._judged.faults), *(f.outcome.fault for f in self._shots)}
        then, now = _count_played(self._judged), _count_played(after.judged)
        doubted: dict[str, list[Finding]] = {}
        for fault in faults:
            is_played, kind = fault.frame <= last_played(recording), class_of(fault)
            if kind not in known or (is_played and now[kind] > max(1, then[kind])):
                doubted.setdefault(kind, []).append(fault)
        tried = [fault for alike in doubted.values() for fault in alike[:_TRIED_OF_A_KIND]]
        verdicts = recheck(Replayer(run, self._game), recording, tried).verdicts if tried else {}
        caused = [fault for fault in tried if verdicts[key_of(fault)].status == "mended"]
        return f"In a fresh play, it causes a fault ({caused[0].kind})" if caused else ""


def _count_played(judged: JudgedRun) -> Counter[str]:
    last = last_played(judged.recording)
    return Counter(class_of(fault) for fault in judged.faults if fault.frame <= last)


def _subsets(hunks: dict[Problem, Hunk]) -> Iterator[list[Problem]]:
    """Yield all of them; then all but one; and last the most useful alone."""
    by_use = sorted(hunks, key=lambda problem: len(hunks[problem].trial.fixed))
    subsets = [
        tuple(hunks),
        *(tuple(p for p in hunks if p is not out) for out in by_use),
        tuple(by_use[-1:]),
    ]
    return (list(subset) for subset in dict.fromkeys(subsets) if subset)


def _refusal(harm: str) -> str:
    if not harm:
        return "The best cure did not hold on fresh shots."
    return f"The best cure that was tried is refused. {harm[0].upper()}{harm[1:].rstrip('.')}."
