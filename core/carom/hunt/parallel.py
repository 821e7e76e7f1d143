"""Judge many shots on every core. The results come in order, so cores make no difference."""

import dataclasses
import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any, NamedTuple, Protocol

from carom.hunt.verdicts import FreshSolver, fault_in
from carom.plugin import FileSolver, Picked
from carom.plugin.deadline import timer
from carom.plugin.file_solver import make_job
from carom.plugin.jobs import Stopped
from carom.plugin.loading import load_solver
from carom.referee import Finding
from carom.run import simulate
from carom.run.world import AnySolver
from carom.scene import Blocks, MovingBall, Scene
from carom.solvers import Solver
from carom.trace import Trace

CLEAN = "clean"

_MOST_ON_WINDOWS = 61
"""The limit of `ProcessPoolExecutor` there."""


Judge = Callable[[Any, int, FreshSolver], Any]
"""The verdict on one of some shots, by its number. It is sent to other processes by its name."""


class Shots(Protocol):
    def __getitem__(self, number: int, /) -> Scene: ...


class BatchResult(NamedTuple):
    """A verdict for each shot. If the solver hung, that is "error", and the rest were not run."""

    numbers: range
    verdicts: list[Any]
    hung: bool = False


def first_fault(scene: Scene, solver: AnySolver) -> Finding | None:
    return fault_in(simulate(scene, solver))[0]


def _kind_of_fault(shots: Shots, number: int, solver: FreshSolver) -> str:
    fault = first_fault(shots[number], solver())
    return fault.kind if fault else CLEAN


def _verdicts_in_worker(
    file: str, function: str, shots: object, numbers: range, judge: Judge
) -> Iterator[Any]:
    def load() -> Solver:
        solver = load_solver(file, function)

        # The deadline is for one frame, and a shot may have thousands.
        def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> Any:
            timer.renew()
            return solver.step(ball, blocks, trace)

        return dataclasses.replace(solver, step=step)

    return (judge(shots, number, load) for number in numbers)


def run_batch(
    shots: object, numbers: range, solver: Picked, judge: Judge = _kind_of_fault
) -> BatchResult:
    if not isinstance(solver, FileSolver):
        return BatchResult(numbers, [judge(shots, number, lambda: solver) for number in numbers])
    job = make_job(solver, _verdicts_in_worker, shots, numbers, judge)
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
    shots: object,
    batches: Iterable[range],
    solver: Picked,
    cores: int | None = None,
    low_priority: bool = False,
    judge: Judge = _kind_of_fault,
) -> Generator[BatchResult]:
    """With `low_priority`, a window stays responsive while the shots run."""
    cores, waiting = pool_size(cores), iter(batches)
    pool: Executor
    if isinstance(solver, FileSolver):
        # Its code already runs in processes, which can be stopped one by one when it hangs.
        pool = ThreadPoolExecutor(cores)
    elif cores == 1:
        yield from (run_batch(shots, numbers, solver, judge) for numbers in waiting)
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
                under_way.append(pool.submit(run_batch, shots, numbers, solver, judge))
            if not under_way:
                return
            yield under_way.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def batches(count: int, size: int) -> list[range]:
    return [range(first, min(count, first + size)) for first in range(0, count, size)]
