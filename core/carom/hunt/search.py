"""A hunt: run the shots, count the faults by cause, and shrink one example of each."""

import contextlib
import itertools
from array import array
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from carom.hunt.parallel import BatchResult, batches, run_batches
from carom.hunt.shots import ShotSource
from carom.hunt.shrinking import Shrinker, as_example
from carom.hunt.verdicts import Cause, FreshSolver, Outcome, examine
from carom.plugin import FileSolver, Picked
from carom.referee import Finding
from carom.scene import Scene

DEFAULT_SHOTS = 10_000
STATUSES = ("new", "still", "mended")
"""Of a shot that is faulty: only now, both before and now, or only before."""

_BATCH = 125
_MOST_HANGS = 2
_NOT_FIRED, _CLEAN = 0, 1


class Example(NamedTuple):
    """The shots with one cause and one status, and the smallest scene that shows it."""

    cause: Cause
    status: str
    """One of `STATUSES`, or "" if the shots were not fired at another solver."""
    shots: int
    scene: Scene
    finding: Finding
    name: str
    """For its files. The commonest cause of a kind has the kind's name, and the rest a number."""

    @property
    def is_a_fault(self) -> bool:
        """Of the solver as it is now."""
        return self.status != "mended" and not self.cause.is_note


@dataclass
class FoundFault:
    """One kind of fault: how often it was found, and the scene of its commonest cause."""

    kind: str
    count: int
    scene: Scene
    finding: Finding


class _Group(NamedTuple):
    status: str
    cause: Cause


class _Verdict(NamedTuple):
    cause: Cause
    rank: int
    """The lowest makes the plainest example: nothing but the ball moves, and it is over soon."""


def _verdict_on(shots: ShotSource, number: int, solver: FreshSolver) -> _Verdict | None:
    if found := examine(shots.shot(number), solver):
        moves = any(block.moves for block in found.shot.scene.blocks)
        return _Verdict(found.cause, 2 if found.shot.is_flight else int(moves))
    return None


class Hunt:
    """`before` is a hunt with the same shots, at the solver that this one is compared with.

    If it has not been fired, the two are fired together. If it has, its solver is taken to be
    gone, as a file that has since been saved is.
    """

    def __init__(
        self,
        shots: ShotSource,
        solver: Picked,
        count: int = DEFAULT_SHOTS,
        before: "Hunt | None" = None,
    ) -> None:
        self.shots, self.solver, self.count, self.before = shots, solver, count, before
        self.fired = self.hangs = self.compared = 0
        self.counts: Counter[str] = Counter()
        """Of this solver's faulty shots, by kind."""
        self.changes: Counter[str] = Counter()
        """Of shots, by status."""
        self._old_solver = before.solver if before and not before.fired else None
        self._verdicts = array("H")
        self._codes: dict[_Verdict | None, int] = {None: _CLEAN}
        self._sizes: Counter[_Group] = Counter()
        self._plainest: dict[_Group, tuple[int, int]] = {}
        self._shrinkers: dict[_Group, Shrinker] = {}
        self._finished: dict[_Group, tuple[Scene, Finding]] = {}

    @property
    def changes_in_words(self) -> str:
        new, still, mended = (self.changes[status] for status in STATUSES)
        among = f", of {self.compared:,} shots compared" * (self.compared < self.fired)
        return f"{mended:,} mended, {still:,} still there, {new:,} new{among}"

    def fire(self, cores: int | None = None, low_priority: bool = False) -> Generator[None]:
        """Yields after each batch. Each hang costs seconds, so a few end the hunt."""
        is_short = self.count <= 4 * _BATCH and not isinstance(self.solver, FileSolver)
        with contextlib.ExitStack() as stack:
            beside: Iterator[None] = iter(())
            if self.before and self._old_solver:
                beside = stack.enter_context(
                    contextlib.closing(self.before.fire(cores, low_priority))
                )
            results = run_batches(
                self.shots,
                batches(self.count, _BATCH),
                self.solver,
                1 if is_short else cores,
                low_priority,
                _verdict_on,
            )
            for batch in stack.enter_context(contextlib.closing(results)):
                next(beside, None)
                self._count(batch)
                if self.hangs >= _MOST_HANGS:
                    return
                yield None

    def _count(self, batch: BatchResult) -> None:
        verdicts: list[_Verdict | None] = batch.verdicts
        if batch.hung:
            verdicts[-1] = _Verdict(Cause("error"), 0)
        codes = [self._codes.setdefault(verdict, len(self._codes) + 1) for verdict in verdicts]
        self._verdicts.extend(codes + [_NOT_FIRED] * (len(batch.numbers) - len(codes)))
        earlier = self.before._faults_among(batch.numbers) if self.before else {}
        for number, verdict in zip(batch.numbers, verdicts, strict=False):
            old, is_compared = earlier.get(number), number in earlier
            if verdict and not verdict.cause.is_note:
                self.counts[verdict.cause.kind] += 1
                self._add(("still" if old else "new") if is_compared else "", verdict, number)
            elif old:
                self._add("mended", old, number)
            if verdict and verdict.cause.is_note:
                self._add("", verdict, number)
            self.compared += is_compared
            self.fired += 1
        self.hangs += batch.hung

    def _faults_among(self, numbers: range) -> dict[int, _Verdict | None]:
        """For each of these shots that was fired."""
        faults = {code: v for v, code in self._codes.items() if v and not v.cause.is_note}
        codes = zip(numbers, self._verdicts[numbers.start : numbers.stop], strict=False)
        return {number: faults.get(code) for number, code in codes if code != _NOT_FIRED}

    def _add(self, status: str, verdict: _Verdict, number: int) -> None:
        group, place = _Group(status, verdict.cause), (verdict.rank, number)
        self._plainest[group] = min(self._plainest.get(group, place), place)
        self._sizes[group] += 1
        if status:
            self.changes[status] += 1

    def shrink(self) -> Generator[float]:
        """Yields the share that is done after each try."""
        self._finished.clear()
        for done, group in enumerate(groups := self._groups()):
            if group.status != "mended" or self._old_solver:
                yield from (done / len(groups) for _ in self._shrinker(group).run())

    def examples(self) -> list[Example]:
        """By status, and the commonest kind first. Each is as far as it has been shrunk."""
        examples: dict[str, Example] = {}
        for group in self._groups():
            status, cause = group
            name = f"{status}-{cause.kind}" if status in ("new", "mended") else cause.kind
            numbered = (f"{name}-{number}" for number in itertools.count(2))
            name = next(n for n in itertools.chain([name], numbered) if n not in examples)
            examples[name] = Example(cause, status, self._sizes[group], *self._finish(group), name)
        return list(examples.values())

    def found_faults(self) -> list[FoundFault]:
        """Commonest first."""
        faulty = [example for example in self.examples() if example.is_a_fault]
        commonest: dict[str, Example] = {}
        for example in sorted(faulty, key=lambda e: -e.shots):
            commonest.setdefault(example.cause.kind, example)
        return [
            FoundFault(kind, count, commonest[kind].scene, commonest[kind].finding)
            for kind, count in self.counts.most_common()
        ]

    def _groups(self) -> list[_Group]:
        kinds: Counter[tuple[str, str]] = Counter()
        for (status, cause), size in self._sizes.items():
            kinds[status, cause.kind] += size

        def order(group: _Group) -> tuple[bool, int, int, str, int]:
            status, cause = group
            place, size = STATUSES.index(status or "still"), kinds[status, cause.kind]
            return cause.is_note, place, -size, cause.kind, -self._sizes[group]

        return sorted(self._sizes, key=order)

    def _finish(self, group: _Group) -> tuple[Scene, Finding]:
        if group.status == "mended" and not self._old_solver:
            return self._as_it_was(group)
        if group not in self._finished:
            self._finished[group] = self._shrinker(group).finish()
        return self._finished[group]

    def _as_it_was(self, group: _Group) -> tuple[Scene, Finding]:
        """With the old solver gone, its own example serves if that is now clean; else the shot."""
        assert self.before
        shot = self.shots.shot(self._plainest[group][1])
        for (status, cause), (scene, finding) in self.before._finished.items():
            is_alike = cause == group.cause and status != "mended"
            if is_alike and not examine(
                shot._replace(scene=scene, usual=None), lambda: self.solver
            ):
                return scene, finding
        finding = _stand_in(group.cause, "The solver had this fault here before it was saved.")
        return as_example(shot, finding, self.solver)

    def _shrinker(self, group: _Group) -> Shrinker:
        if group not in self._shrinkers:
            solver, sound = self.solver, self._old_solver if group.status == "new" else None
            if group.status == "mended" and self._old_solver:
                solver, sound = self._old_solver, self.solver
            shot = self.shots.shot(self._plainest[group][1])
            found = examine(shot, lambda: solver)
            if found is None or found.cause.kind != group.cause.kind:
                # A solver that uses random numbers need not do it again. The shot is still kept.
                finding = _stand_in(
                    group.cause, "It did not happen again when the shot was repeated."
                )
                found = Outcome(shot, group.cause, finding)
            self._shrinkers[group] = Shrinker(found, solver, sound)
        return self._shrinkers[group]


def _stand_in(cause: Cause, message: str) -> Finding:
    return Finding(cause.kind, 1, 1, [], message, 0, 1)
