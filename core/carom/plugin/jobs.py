"""Run a task in a worker process, and take its results as they come, without ever hanging."""

import atexit
import contextlib
import os
import pickle
import queue
import re
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from carom.run.solver_call import SolverError

DEADLINE = 2.0
"""Seconds that a solver may take over one frame."""

_GRACE = 0.25
"""How long a worker may go on with a job that nobody wants, before it is replaced."""


class Stopped(SolverError):
    """The solver hung, or took its process down."""


class _Worker:
    def __init__(self) -> None:
        handle, self.report = tempfile.mkstemp(prefix="carom-", suffix=".log")
        os.close(handle)
        code = (
            "import sys; sys.path[:] = sys.argv[2:]; "
            "from carom.plugin.worker import serve; serve(sys.argv[1])"
        )
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", code, self.report, *filter(None, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.answers: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self.owner: Callable[[], Job | None] = lambda: None
        self.busy = False
        self.heard_from = False
        self.unwanted_since: float | None = None
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            while True:
                try:
                    kind, value = pickle.load(pipe)
                except Exception:
                    self.answers.put(("died", None))
                    return
                self.heard_from = True
                self.answers.put((kind, value))
                if kind != "item":
                    self.busy = False

    def start(self, job: "Job", request: bytes) -> None:
        self.owner, self.busy, self.unwanted_since = weakref.ref(job), True, None
        self.answers = queue.SimpleQueue()
        if self.heard_from:
            self._send(request)
        else:  # it is still starting, and a large scene would fill the pipe
            threading.Thread(target=self._send, args=(request,), daemon=True).start()

    def _send(self, request: bytes) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError, ValueError):
            self.process.stdin.write(request)
            self.process.stdin.flush()

    def stop(self) -> str:
        """Gives what it wrote as it died."""
        self.process.kill()
        self.process.wait()
        report = ""
        with contextlib.suppress(OSError):
            assert self.process.stdin
            report = Path(self.report).read_text(errors="replace")
            os.unlink(self.report)
            self.process.stdin.close()
        return report


_workers: list[_Worker] = []
_lock = threading.Lock()


@atexit.register
def stop_workers() -> None:
    with _lock:
        while _workers:
            _workers.pop().stop()


def _hire(job: "Job", request: bytes) -> _Worker | None:
    """An idle worker or a new one. None while one is about to come free."""
    with _lock:
        unowned = [worker for worker in _workers if worker.owner() is None]
        for worker in unowned:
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
        self._request = pickle.dumps((task, arguments, file, deadline))
        self._file, self._deadline = file, deadline
        self._worker: _Worker | None = None

    def take(self, timeout: float | None = None) -> list[Any]:
        """The results that come before the job ends or `timeout` runs out."""
        items = []
        until = time.monotonic() + (1e9 if timeout is None else timeout)
        while not self.done:
            left = until - time.monotonic()
            self._worker = self._worker or _hire(self, self._request)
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
            self.error = self._cause_of_death(worker.stop())
        worker.busy, worker.owner = False, lambda: None

    def _cause_of_death(self, report: str) -> Stopped:
        spelled = self._file.encode("ascii", "backslashreplace").decode()
        place = re.search(rf'File "{re.escape(spelled)}", line (\d+)', report)
        cause = "it crashed the Python that ran it"
        if report.startswith("Timeout"):
            cause = f"it was still running after {self._deadline:g} s: an endless loop?"
        return Stopped(cause, self._file, int(place[1]) if place else None)
