"""A hunt: run the shots, count the faults by kind, and shrink the first of each."""

from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass

from carom.hunt.parallel import CLEAN, batches, first_fault, run_batches
from carom.hunt.shots import AimedShots
from carom.hunt.shrinking import Shrinker
from carom.plugin import FileSolver, Picked
from carom.referee import Finding
from carom.scene import Scene

DEFAULT_SHOTS = 10_000
_BATCH = 125
_MOST_HANGS = 2


@dataclass
class FoundFault:
    """One kind of fault: how often it was found, and its smallest scene."""

    kind: str
    count: int
    scene: Scene
    finding: Finding


class Hunt:
    def __init__(self, shots: AimedShots, solver: Picked, count: int = DEFAULT_SHOTS) -> None:
        self.shots, self.solver, self.count = shots, solver, count
        self.fired = self.hangs = 0
        self.counts: Counter[str] = Counter()
        self._first: dict[str, int] = {}
        self._shrinkers: dict[str, Shrinker] = {}

    def fire(self, cores: int | None = None, low_priority: bool = False) -> Generator[None]:
        """Yields after each batch. Each hang costs seconds, so a few end the hunt."""
        cores = 1 if self.count <= 4 * _BATCH and not isinstance(self.solver, FileSolver) else cores
        for batch in run_batches(
            self.shots, batches(self.count, _BATCH), self.solver, cores, low_priority
        ):
            for number, verdict in zip(batch.numbers, batch.verdicts, strict=False):
                if verdict != CLEAN:
                    self._first.setdefault(verdict, number)
                    self.counts[verdict] += 1
                self.fired += 1
            self.hangs += batch.hung
            if self.hangs >= _MOST_HANGS:
                return
            yield None

    def shrink(self) -> Generator[str]:
        """Yields the kind at hand after each try."""
        for kind in self.counts:
            yield from (kind for _ in self._shrinker(kind).run())

    def found_faults(self) -> list[FoundFault]:
        """Commonest first, each as far as it has been shrunk."""
        found = [(kind, count, self._shrinker(kind)) for kind, count in self.counts.most_common()]
        return [FoundFault(kind, count, s.finish(), s.fault) for kind, count, s in found]

    def _shrinker(self, kind: str) -> Shrinker:
        if kind not in self._shrinkers:
            scene = self.shots[self._first[kind]]
            fault = first_fault(scene, self.solver)
            if fault is None or fault.kind != kind:
                # A solver that uses random numbers need not do it again. The shot is still kept.
                fault = Finding(
                    kind, 1, 1, [], "It did not happen again when the shot was repeated.", 0, 1
                )
            self._shrinkers[kind] = Shrinker(scene, self.solver, fault)
        return self._shrinkers[kind]
