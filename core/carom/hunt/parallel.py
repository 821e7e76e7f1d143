"""Judge many shots on every core. The results come in order, so cores make no difference."""

import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from typing import NamedTuple, Protocol

from carom.plugin import FileSolver, Picked
from carom.plugin.jobs import Stopped
from carom.plugin.loading import load_solver
from carom.referee import Finding, Referee
from carom.run import simulate
from carom.run.world import AnySolver
from carom.scene import Scene

CLEAN = "clean"

_MOST_ON_WINDOWS = 61
"""The limit of `ProcessPoolExecutor` there."""


class Shots(Protocol):
    def __getitem__(self, number: int, /) -> Scene: ...


class BatchResult(NamedTuple):
    """A verdict for each shot. If the solver hung, the shots after that were not run."""

    numbers: range
    verdicts: list[str]
    hung: bool = False


def first_fault(scene: Scene, solver: AnySolver) -> Finding | None:
    referee = Referee(run := simulate(scene, solver))
    referee.advance(run.last_frame)
    return next((f for f in referee.findings(whole=False) if f.severity == "fault"), None)


def _verdict(scene: Scene, solver: AnySolver) -> str:
    fault = first_fault(scene, solver)
    return fault.kind if fault else CLEAN


def _verdicts_in_worker(file: str, function: str, shots: Shots, numbers: range) -> Iterator[str]:
    for number in numbers:
        yield _verdict(shots[number], load_solver(file, function))


def run_batch(shots: Shots, numbers: range, solver: Picked) -> BatchResult:
    if not isinstance(solver, FileSolver):
        return BatchResult(numbers, [_verdict(shots[number], solver) for number in numbers])
    job = solver.job(_verdicts_in_worker, shots, numbers)
    verdicts = job.take()
    if job.error and not isinstance(job.error, Stopped):
        raise job.error
    return BatchResult(numbers, verdicts + ["error"] * bool(job.error), hung=bool(job.error))


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def pool_size(cores: int | None) -> int:
    """More processes than cores would only take memory, and make a solver miss its deadline."""
    most = min(core_count(), _MOST_ON_WINDOWS) if sys.platform == "win32" else core_count()
    return min(cores or most, most)


def _start_worker(low_priority: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A thread is enough: no user's file runs here, so no loop in C can block it.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if low_priority and hasattr(os, "nice"):
        os.nice(10)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def run_batches(
    shots: Shots,
    batches: Iterable[range],
    solver: Picked,
    cores: int | None = None,
    low_priority: bool = False,
) -> Generator[BatchResult]:
    """With `low_priority`, a window stays responsive while the shots run."""
    cores, waiting = pool_size(cores), iter(batches)
    pool: Executor
    if isinstance(solver, FileSolver):
        # Its code already runs in processes, which can be stopped one by one when it hangs.
        pool = ThreadPoolExecutor(cores)
    elif cores == 1:
        yield from (run_batch(shots, numbers, solver) for numbers in waiting)
        return
    else:
        # Spawned, not forked: the parent may hold threads and an OpenGL context.
        pool = ProcessPoolExecutor(
            cores, multiprocessing.get_context("spawn"), _start_worker, (low_priority,)
        )
    under_way: deque[Future[BatchResult]] = deque()
    try:
        while True:
            for numbers in itertools.islice(waiting, 2 * cores - len(under_way)):
                under_way.append(pool.submit(run_batch, shots, numbers, solver))
            if not under_way:
                return
            yield under_way.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def batches(count: int, size: int) -> list[range]:
    return [range(first, min(count, first + size)) for first in range(0, count, size)]
