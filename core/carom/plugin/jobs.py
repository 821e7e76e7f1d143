"""Run a task in a worker process, and take its results as they come, without ever hanging."""

import atexit
import contextlib
import os
import pickle
import queue
import re
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from typing import Any

from carom.plugin.deadline import LOADING
from carom.plugin.process_group import ProcessGroup
from carom.run.solver_call import NotLoaded, SolverError

DEADLINE = 2.0
"""Seconds that a solver may take over one frame."""

ANSWER_MARK = b"\0"
"""Comes before each answer. Any other bytes in the pipe are `faulthandler`'s report of a crash."""

_GRACE = 0.25
"""How long a worker may go on with a job that nobody wants, before it is replaced."""


class Stopped(SolverError):
    """The solver hung, or crashed its process."""


class Reservation:
    """Jobs that share one run in the same worker. Dropping it frees the worker."""


class _Worker:
    def __init__(self) -> None:
        code = (
            "import sys; sys.path[:] = sys.argv[1:]; from carom.plugin.worker import serve; serve()"
        )
        self.group = ProcessGroup([sys.executable, "-P", "-c", code, *filter(None, sys.path)])
        self.process = self.group.process
        self.answers: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self.owner: Callable[[], Job | Reservation | None] = lambda: None
        self.busy = False
        self.heard_from = False
        self.dead = False
        self.last_file = ""
        self.unwanted_since: float | None = None
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        report = bytearray()
        with self.process.stdout as pipe, contextlib.suppress(Exception):
            while byte := pipe.read(1):
                if byte != ANSWER_MARK:
                    report += byte
                    continue
                kind, value = pickle.load(pipe)
                report.clear()
                self.heard_from = True
                answers = self.answers
                # Before the answer, since its reader may at once give this worker another job.
                self.busy = kind == "item"
                answers.put((kind, value))
        self.dead = True
        self.answers.put(("died", report.decode(errors="replace")))

    def start(self, job: "Job", request: bytes) -> None:
        self.owner = weakref.ref(job.reservation or job)
        self.busy, self.unwanted_since, self.last_file = True, None, job.file
        self.answers = queue.SimpleQueue()
        if self.dead:
            self.answers.put(("died", ""))
        elif self.heard_from:
            self._send(request)
        else:  # it is still starting, and a large scene would fill the pipe
            threading.Thread(target=self._send, args=(request,), daemon=True).start()

    def _send(self, request: bytes) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError, ValueError):
            self.process.stdin.write(request)
            self.process.stdin.flush()

    def stop(self) -> None:
        self.group.kill()
        assert self.process.stdin
        with contextlib.suppress(OSError):
            self.process.stdin.close()


_workers: list[_Worker] = []
_lock = threading.Lock()


@atexit.register
def stop_workers() -> None:
    with _lock:
        while _workers:
            _workers.pop().stop()


if sys.platform != "win32":

    def _forget_workers() -> None:
        """After a fork they belong to the parent."""
        global _lock
        _lock = threading.Lock()
        while _workers:
            _workers.pop().group.release()

    os.register_at_fork(after_in_child=_forget_workers)


def _assign_worker(job: "Job", request: bytes) -> _Worker | None:
    """An idle worker or a new one. None while one is about to come free."""
    with _lock:
        for worker in _workers:
            if job.reservation and worker.owner() is job.reservation:
                worker.start(job, request)
                return worker
        unowned = [worker for worker in _workers if worker.owner() is None]
        # First those that ran this file last, since it may be slow to load.
        for worker in sorted(unowned, key=lambda worker: worker.last_file != job.file):
            if worker.process.poll() is None and not worker.busy:
                worker.start(job, request)
                return worker
        for worker in unowned:
            worker.unwanted_since = worker.unwanted_since or time.monotonic()
            grace = _GRACE if worker.heard_from else 8 * _GRACE
            if worker.process.poll() is None and time.monotonic() - worker.unwanted_since < grace:
                return None
            _workers.remove(worker)
            worker.stop()
        _workers.append(worker := _Worker())
        worker.start(job, request)
        return worker


class Job:
    """`task(*arguments)` is a generator. Dropping the job cancels it."""

    def __init__(
        self,
        task: Callable[..., Iterator[Any]],
        arguments: tuple[Any, ...],
        file: str,
        deadline: float = DEADLINE,
    ) -> None:
        self.done = False
        self.error: SolverError | None = None
        self.reservation: Reservation | None = None
        self._request = pickle.dumps((task, arguments, file, deadline))
        self.file, self._deadline = file, deadline
        self._worker: _Worker | None = None

    def take(self, timeout: float | None = None) -> list[Any]:
        """The results that come before the job ends or `timeout` runs out."""
        items = []
        until = time.monotonic() + (1e9 if timeout is None else timeout)
        while not self.done:
            left = until - time.monotonic()
            self._worker = self._worker or _assign_worker(self, self._request)
            if self._worker is None:
                if left <= 0:
                    break
                time.sleep(0.001)
                continue
            try:
                kind, value = self._worker.answers.get(timeout=max(0.0, min(left, 0.2)))
            except queue.Empty:
                if left <= 0:
                    break
                continue
            if kind == "item":
                items.append(value)
                if left < -0.01:
                    break
            else:
                self._finish(self._worker, kind, value)
        return items

    def _finish(self, worker: _Worker, kind: str, value: Any) -> None:
        self.done, self.error = True, value
        if kind == "died":
            with _lock:
                if worker in _workers:
                    _workers.remove(worker)
            worker.stop()
            self.error = self._explain_crash(value)
        if self.reservation is None:
            worker.owner = lambda: None
        self.reservation = None

    def _explain_crash(self, report: str) -> SolverError:
        spelled = self.file.encode("ascii", "backslashreplace").decode()
        place = re.search(rf'File "{re.escape(spelled)}", line (\d+)', report)
        line, timed_out = int(place[1]) if place else None, report.startswith("Timeout")
        cause = "it crashed the Python that ran it"
        if re.search(r'loading\.py", line \d+ in load_solver', report):
            slow = f"it was still running after {LOADING * self._deadline:g} s of loading"
            return NotLoaded(slow if timed_out else cause, self.file, line)
        if timed_out:
            cause = f"it was still running after {self._deadline:g} s: an endless loop?"
        return Stopped(cause, self.file, line)
