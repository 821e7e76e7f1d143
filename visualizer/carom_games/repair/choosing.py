"""Split a game's faults into problems, and choose a cure for each."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from carom.referee import Finding
from carom.run.recording import Recording, last_played
from carom_games.judge_run import JudgedRun
from carom_games.patches import Editor, Node
from carom_games.recording.watched_run import key_of
from carom_games.repair import more_shots
from carom_games.repair.contacts import Contact, find_contacts, thing_of, trace_flight, turns_in
from carom_games.repair.cures import clinging, motion, reflection
from carom_games.repair.cures.cure import Cure
from carom_games.repair.play_checks import Cases, Harm
from carom_games.repair.recipes import CureMaker, Recipe
from carom_games.repair.search import Candidate, Files, Search
from carom_games.repair.tracing import Hit
from carom_games.repair.trials import DRIFT, Fired, Trial, Trials, is_long
from carom_games.shots.rig import Rig

_MOST_PLAYED, _MOST_TRACED = 4, 8


@dataclass(eq=False)
class Problem:
    """Faults that one hunk may cure."""

    owns: Callable[[Fired], bool]
    """Tells whether a shot bears on it."""
    is_its_fault: Callable[[Fired], bool]
    """Tells whether it may be why one of those fails."""
    source: Contact | Callable[[], Iterator[Cure]]
    played: Sequence[Finding] = ()
    """Some that play met. They are tried if no shot meets the problem."""
    chosen: Candidate | None = None
    why_none: str = ""
    recipe: Recipe | None = None
    harmed: list[Fired] = field(default_factory=list)
    """Shots that an earlier choice made worse."""
    caused: Harm | None = None
    """What an earlier choice did wrong in play."""
    surface: str = ""
    """Empty if it is one of the ball's motion."""

    def may_cause(self, fired: Fired) -> bool:
        return self.owns(fired) and self.is_its_fault(fired)


def _is_a_flight(fired: Fired) -> bool:
    return fired.shot.aim == more_shots.FREE_FLIGHT


def _resized(play: Recording) -> Iterator[str]:
    last = last_played(play)
    for block in (block for block in play.block_log.index().blocks if block.paddle):
        sizes = play.history.rects(block, 0, last)[:, 2:]
        sizes = sizes[np.isfinite(sizes).all(axis=1)]
        yield from ["paddle"] if len(sizes) and np.ptp(sizes, axis=0).max() > 1 else []


class Chooser:
    def __init__(
        self, judged: JudgedRun, rig: Rig, shots: Trials, editor: Editor, sources: Files
    ) -> None:
        self._judged, self._rig, self._trials = judged, rig, shots
        self._editor, self._sources = editor, sources
        plain = more_shots.plain_hits(rig, [fired.shot for fired in shots.first])
        (parked,) = shots.fire_all([more_shots.from_parking(rig)])
        self._flight = trace_flight(rig, editor, parked) if parked else []
        self._contacts = find_contacts(
            rig, editor, [f for f in shots.fire_all(plain) if f], self._flight
        )
        resized = set(_resized(judged.recording))
        for hit in (hit for contact in self._contacts for hit in contact.things):
            hit.resized = resized
        shots.comparison.ignore(name for contact in self._contacts for name in contact.scratch)
        self._thing_of = cache(partial(thing_of, rig))

    def list_problems(self) -> list[Problem]:
        """List them in the order in which they are tried."""
        return [
            *map(self._of_contact, sorted(self._contacts, key=lambda contact: contact.surface)),
            *map(self._of_normals, ("wall", "brick", "paddle", "ball")),
            Problem(is_long, is_long, self._limit_time),
            Problem(
                lambda fired: not is_long(fired),
                lambda fired: fired.outcome.fault.startswith("tunnel"),
                self._take_small_steps,
            ),
            Problem(
                lambda fired: True, lambda fired: fired.outcome.fault == DRIFT, self._keep_fractions
            ),
        ]

    def _of_contact(self, contact: Contact) -> Problem:
        things = set(contact.things.values())
        surfaces = {surface for surface, _, _ in things}

        def owns(fired: Fired) -> bool:
            is_by_a_wall = (
                "wall" in surfaces and "wall" in fired.shot.aim and "at once" in fired.shot.aim
            )
            return not _is_a_flight(fired) and (
                is_by_a_wall or self._thing_of(fired.shot) in things
            )

        def is_its_fault(fired: Fired) -> bool:
            surface = fired.outcome.fault.partition(" ")[2]
            is_plain = not (is_long(fired) or fired.shot.normal)
            return is_plain and (surface in surfaces or fired.shot.surface in surfaces)

        lines, (run, faults, recording, _) = {(n.file, n.line) for n in contact.nodes}, self._judged
        played = [
            fault
            for fault in faults
            if fault.frame <= last_played(recording) and fault.surface in surfaces
            for line in run.code.get(key_of(fault), ())[:1]
            if (os.path.realpath(line.file), line.line) in lines
        ]
        return Problem(owns, is_its_fault, contact, played[:_MOST_PLAYED], surface=contact.surface)

    def _of_normals(self, surface: str) -> Problem:
        """Make the problem of the shots at slants of this surface, or at another ball."""

        def owns(fired: Fired) -> bool:
            return fired.shot.normal is not None and fired.shot.surface == surface

        def cures() -> Iterator[Cure]:
            hits = self._trace_alike([fired for fired in self._trials.first if owns(fired)])
            if not hits:
                return iter(())
            return (
                clinging.guard_pair(hits) if surface == "ball" else reflection.reflect_truly(hits)
            )

        return Problem(owns, lambda fired: not is_long(fired), cures, surface=surface)

    def _trace_alike(self, shots: Sequence[Fired]) -> list[Hit]:
        """Trace some plain hits, and keep those that the code at fault turns."""
        plain = [f for f in shots if f.shot.is_square_on and f.effects.frame and not is_long(f)]
        plain = [fired for fired in plain if fired.outcome.fault] or plain
        by_code: dict[tuple[Node, ...], list[Hit]] = {}
        for fired in plain[:: 1 + len(plain) // _MOST_TRACED]:
            hit = self._trace(fired, fired.effects.frame or 0)
            for turn in turns_in(hit)[:1]:
                by_code.setdefault((*turn.way, turn.node), []).append(hit)
        return max(by_code.values(), key=len, default=[])

    def choose(self, problem: Problem, shots: Sequence[Fired], cured: set[int]) -> None:
        """Search among its cures. `cured` has the ids of the shots that other cures have fixed."""
        own = [fired for fired in shots if problem.owns(fired)]
        own += [fired for fired in problem.harmed if not problem.owns(fired)]
        failing = [f for f in own if f.outcome.fault and problem.may_cause(f)]
        if failing:
            problem.played = ()
        if not (problem.played or any(id(fired) not in cured for fired in failing)):
            return
        search = Search(self._editor, self._sources, partial(self._try, problem, own))
        if isinstance(contact := problem.source, Contact):
            contact.inspect()
            others = [other for other in self._contacts if other is not contact]
            maker = CureMaker(self._rig, contact, others, self._rig.outlines)
            guesses = [problem.recipe] if problem.recipe else maker.first_guesses(failing)
            problem.recipe = search.climb(maker, guesses)
        else:
            search.try_cures(contact())
        problem.chosen, problem.why_none = search.best, search.why_none

    def _try(self, problem: Problem, shots: Sequence[Fired], files: Files) -> Trial:
        trial, played = self._trials.try_patch(files, shots).only(problem.may_cause), problem.played
        game = self._rig.shooter.replayer.game.with_sources(files)
        if played and not trial.harm:
            fixed = Cases(self._judged, played).fixed_by(game)
            trial.played, trial.played_left = len(played), len(played) - len(fixed)
        words, cases = problem.caused or ("", None)
        if cases and not trial.harm:
            trial.harms += [words] * (len(cases.faults) - len(cases.fixed_by(game)))
        return trial

    def _trace(self, fired: Fired, frame: int) -> Hit:
        hit = Hit(self._rig.shooter, self._editor, fired, frame)
        hit.trace(self._rig.frames_per_step, self._flight)
        return hit

    def _limit_time(self) -> Iterator[Cure]:
        for fired in filter(is_long, self._trials.first):
            path = fired.effects.path
            frames = range(self._rig.frames_per_step, len(path))
            if frames and self._contacts:
                frame = max(frames, key=lambda n: (path[n] - path[n - 1]).length)
                return motion.limit_time(
                    next(iter(self._contacts[0].things)), self._trace(fired, frame)
                )
        return iter(())

    def _take_small_steps(self) -> Iterator[Cure]:
        field, size = self._rig.field(self._rig.settle), self._rig.shooter.ball.size
        sizes = [min(b.box[2:]) for b in field.bricks] + [min(p.box[2:]) for p in field.paddles]
        return motion.take_small_steps(self._rig, self._contacts, max(1.0, min(*sizes, *size)))

    def _keep_fractions(self) -> Iterator[Cure]:
        for fired in self._trials.first:
            if fired.outcome.fault == DRIFT and min(map(abs, fired.shot.placement.velocity)) >= 1:
                return motion.keep_fractions(self._trace(fired, 2 * self._rig.frames_per_step))
        return iter(())
