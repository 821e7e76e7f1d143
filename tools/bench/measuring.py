"""Timing, and a row of the report."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    ours: float
    beside: str
    theirs: float
    most: float | None
    """The target for ours / theirs. None if the row is only for information."""
    unit: str = "ms"

    @property
    def missed(self) -> bool:
        return self.most is not None and self.ours > self.most * self.theirs

    def __str__(self) -> str:
        factor = {"ms": 1e3, "µs": 1e6, "ns": 1e9, "%": 100, "MB": 1e-6}[self.unit]
        target = "none" if self.most is None else f"{self.most:.3g}×" + " **missed**" * self.missed
        ours, theirs = (
            f"{float(f'{value * factor:.3g}'):g} {self.unit}" for value in (self.ours, self.theirs)
        )
        return (
            f"| {self.work} | {ours} | {self.beside} | {theirs} | "
            f"{self.ours / self.theirs:.2g}× | {target} |"
        )


def in_turn(*works: Callable[[], object], rounds: int = 7) -> list[float]:
    """The median seconds of each. They take turns, so that a busy spell slows them all alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            began = time.perf_counter()
            work()
            taken.append(time.perf_counter() - began)
    return [statistics.median(taken) for taken in times]
