"""Choose cures on one set of test shots. Then confirm them on fresh shots, and in fresh play."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

from carom.errors import CaromError
from carom.referee import judge
from carom.wording import counted
from carom_games.game import Game
from carom_games.judge_run import JudgedRun
from carom_games.patches import CannotSpell
from carom_games.repair import more_shots
from carom_games.repair.choosing import Chooser, Problem
from carom_games.repair.cures.cure import Cure
from carom_games.repair.play_checks import Harm, Tested, find_crash, find_harm
from carom_games.repair.search import Candidate, Files, describe_refusal, is_proven
from carom_games.repair.trials import Trial, Trials
from carom_games.replay.replayer import Replayer
from carom_games.replay.shooter import CannotShoot, Shooter
from carom_games.shots.reach import find_reach
from carom_games.shots.rig import Rig
from carom_games.shots.testing import Progress

_ROUNDS, _FRESH_SETS = 3, 2


class Hunk(NamedTuple):
    cure: Cure
    files: Files
    trial: Trial
    """These two are of this cure alone."""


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
    on_progress: Progress = lambda done: None,
) -> Repair:
    """Find a patch for `game`, which runs from these `sources`. It may raise `CannotShoot`.

    `play` tests a game afresh. `only` picks hunks, by their numbers from 1.
    """
    assert before.judged
    run, reach = before.judged.run, find_reach(before.judged.run)
    if not (run.shots and run.measured and reach):
        raise CannotShoot("no test shot could be fired")
    with Shooter(Replayer(run, game), run.shots.frame, all_tables=True) as shooter:
        rig = Rig.of(shooter, reach)
        rig.outlines = list(run.measured.outlines)
        prover = _Prover(rig, sources, before, play, on_progress)
        repair = prover.prove()
        return prover.pick(repair, only) if only and repair.hunks else repair


class _Prover:
    def __init__(
        self,
        rig: Rig,
        sources: Files,
        before: Tested,
        play: Callable[[Game], Tested],
        on_progress: Progress,
    ) -> None:
        assert before.judged
        stored = before.judged.run.shots
        assert stored
        self._rig, self._before, self._play, self._on_progress = rig, before, play, on_progress
        self._game = rig.shooter.replayer.game
        self._editor = self._game.runtime.open_editor()
        every = [stored.shot(number) for number in range(len(stored.shots))]
        self._planned = [shot for shot in every if shot.surface != "miss"]
        shots = [*self._planned, *more_shots.shifted(rig, self._planned, 0)]
        shots += more_shots.free_flights(rig) if _drifts(before.judged) else ()
        self._trials = Trials(rig, shots, [shot for shot in every if shot.surface == "miss"])
        self._shots = list(self._trials.first)
        self._chooser = Chooser(before.judged, rig, self._trials, self._editor, sources)
        self._problems = self._chooser.list_problems()
        self._hunks: dict[Problem, Hunk] = {}

    def prove(self) -> Repair:
        """Whatever refutes a cure joins what the next round chooses on."""
        pending, repair, harm = self._problems, None, None
        for number in range(_ROUNDS):
            self._choose(pending)
            self._add_fresh_shots(number)
            pending = self._confirm_each(pending)
            if pending and number < _ROUNDS - 1:
                continue
            self._on_progress(0.8)
            self._drop_needless()
            repair, harm = self._try_together(list(self._hunks))
            pending = self._refuted_by(harm) if harm and number < _ROUNDS - 1 else []
            if not pending:
                break
        for kept in _subsets(self._hunks) if harm else ():
            assert harm
            for problem in self._hunks.keys() - set(kept):
                problem.why_none = describe_refusal(harm.words)
            repair, other_harm = self._try_together(kept)
            if not other_harm:
                break
            harm = other_harm
        assert repair
        for problem in reversed(self._problems):
            if problem.why_none and self._hunks.get(problem) not in repair.hunks:
                repair.refusals[problem.surface] = problem.why_none
        return repair

    def pick(self, whole: Repair, numbers: Sequence[int]) -> Repair:
        """Prove some of a patch's hunks by themselves."""
        if max(numbers) > len(whole.hunks):
            fixes = counted(len(whole.hunks), "fix", "es")
            raise CaromError(f"--only {max(numbers)}: the patch has {fixes}")
        picked = [hunk for number, hunk in enumerate(whole.hunks, 1) if number in numbers]
        if picked == whole.hunks:
            return whole
        repair, harm = self._try_together([p for p, hunk in self._hunks.items() if hunk in picked])
        left_out = (p.surface for p in self._hunks)
        why = describe_refusal(harm.words) if harm else "Its fix was left out by --only."
        repair.refusals = dict.fromkeys(left_out, why) | whole.refusals
        return Repair(self._before, refusals=repair.refusals) if harm else repair

    def _choose(self, problems: Sequence[Problem]) -> None:
        for count, problem in enumerate(problems):
            self._on_progress(0.1 + 0.5 * count / len(problems))
            trials = (other.chosen.trial for other in self._problems if other.chosen)
            cured = {id(old) for trial in trials for old, _ in trial.fixed}
            self._chooser.choose(problem, self._shots, cured)

    def _add_fresh_shots(self, number: int) -> None:
        if any(problem.chosen for problem in self._problems):
            seeds = range(1 + number * _FRESH_SETS, 1 + (number + 1) * _FRESH_SETS)
            shots = (
                s for seed in seeds for s in more_shots.shifted(self._rig, self._planned, seed)
            )
            self._shots += self._trials.fire_old(list(shots))

    def _confirm_each(self, problems: Sequence[Problem]) -> list[Problem]:
        """Fire all the shots at each cure alone. List the problems to choose for again."""
        chosen = {problem: problem.chosen for problem in problems if problem.chosen}
        with ThreadPoolExecutor(2) as pool:
            hunks = dict(zip(chosen, pool.map(self._confirm, chosen.values()), strict=True))
        again = []
        for problem, hunk in hunks.items():
            own = hunk.trial.only(problem.may_cause)
            if is_proven(own):
                self._hunks[problem] = hunk
            else:
                problem.harmed += own.harmed
                problem.chosen, problem.why_none = None, describe_refusal(own.harm)
            if not is_proven(own) or (own.failing and not chosen[problem].cost[0]):
                again.append(problem)
        return again

    def _confirm(self, candidate: Candidate) -> Hunk:
        cure, files, chosen_on, _ = candidate
        trial = self._trials.try_patch(files, self._shots)
        trial.played, trial.played_left = chosen_on.played, chosen_on.played_left
        return Hunk(cure, files, trial)

    def _drop_needless(self) -> None:
        """Leave out a cure if another fixes all the shots that it does."""
        fixed = {p: {id(old) for old, _ in hunk.trial.fixed} for p, hunk in self._hunks.items()}
        for problem in reversed(fixed):
            others = (fixed[other] for other in self._hunks if other is not problem)
            if not problem.played and any(fixed[problem] <= shots for shots in others):
                del self._hunks[problem]
                problem.chosen, problem.why_none = None, ""

    def _refuted_by(self, harm: Harm) -> list[Problem]:
        """Take back the cure at the surface where play has met a new fault."""
        surfaces = {fault.surface for fault in harm.cases.faults} if harm.cases else set()
        own = [p for p in self._hunks if p.surface in surfaces]
        for problem in own:
            del self._hunks[problem]
            problem.chosen, problem.caused = None, harm
        return own

    def _play_old(self) -> Tested:
        return self._before if self._before.trouble else self._play(self._game)

    def _try_together(self, problems: Sequence[Problem]) -> tuple[Repair, Harm | None]:
        own = (self._hunks[problem] for problem in problems)
        hunks = sorted(own, key=lambda hunk: (hunk.cure.node.file, hunk.cure.node.line))
        nothing = Repair(self._before)
        if not hunks:
            return nothing, None
        try:
            files = self._editor.apply([change for hunk in hunks for change in hunk.cure.changes])
        except CannotSpell:
            return nothing, Harm("It changes the same lines as another cure")
        is_known = len(hunks) == 1 and hunks[0].trial.fired == len(self._shots)
        trial = hunks[0].trial if is_known else self._trials.try_patch(files, self._shots)
        if trial.harm:
            return nothing, Harm(trial.harm)
        trial.played, trial.played_left = (
            sum(hunk.trial.played for hunk in hunks),
            sum(hunk.trial.played_left for hunk in hunks),
        )
        after = self._play(self._game.with_sources(files))
        known = {fired.outcome.fault for fired in self._shots}
        harm = find_crash(after, self._play_old) or find_harm(
            self._game, self._before, after, known
        )
        return nothing if harm else Repair(after, hunks, files, trial), harm


def _subsets(hunks: dict[Problem, Hunk]) -> Iterator[list[Problem]]:
    """Yield all but one, the least useful left out first; then the most useful alone; then none."""
    by_use = sorted(hunks, key=lambda problem: len(hunks[problem].trial.fixed))
    subsets = [
        *(tuple(p for p in by_use if p is not out) for out in by_use),
        tuple(by_use[-1:]),
        (),
    ]
    return (list(subset) for subset in dict.fromkeys(subsets) if len(subset) < len(hunks))
