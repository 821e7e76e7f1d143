"""The timer that ends a worker whose solver hangs. Outside a worker it does nothing."""

import contextlib
import faulthandler
import math
import os
import threading
import time
from collections.abc import Iterator
from typing import IO

LOADING = 15
"""A file may take so many deadlines to load, since it may import large libraries."""

_RENEW_EVERY = 0.05
_WAIT_FOR_GIL = 0.5
_LONGEST_SLEEP = 0.25
_exit = os._exit
"""The real one. A worker replaces `os._exit`."""


class _Timer:
    """A thread reports the stack while it holds the GIL, so that the solver stands still.

    faulthandler's own timer takes no GIL, and can crash on a stack that changes as it reads. So
    it comes later, for a loop in C, which never gives the GIL up.
    """

    def __init__(self) -> None:
        self._report: IO[bytes] | None = None
        self._seconds = 0.0
        self._renew_at = self._due = math.inf

    def start(self, report: IO[bytes]) -> None:
        self._report = report
        threading.Thread(target=self._watch, args=(report.fileno(),), daemon=True).start()

    @contextlib.contextmanager
    def running(self, seconds: float) -> Iterator[None]:
        self._seconds = seconds
        self._set(seconds)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
            self._renew_at = self._due = math.inf

    @contextlib.contextmanager
    def loading(self) -> Iterator[None]:
        self._set(LOADING * self._seconds)
        try:
            yield
        finally:
            self._set(self._seconds)

    def renew(self) -> None:
        """Quick enough to call in every frame."""
        if time.monotonic() > self._renew_at:
            self._set(self._seconds)

    def _set(self, seconds: float) -> None:
        if self._report:
            self._renew_at = time.monotonic() + _RENEW_EVERY
            self._due = self._renew_at + seconds
            faulthandler.dump_traceback_later(seconds + _WAIT_FOR_GIL, exit=True, file=self._report)

    def _watch(self, report: int) -> None:
        while (left := self._due - time.monotonic()) > 0:
            time.sleep(min(left, _LONGEST_SLEEP))
        faulthandler.cancel_dump_traceback_later()
        os.write(report, b"Timeout\n")
        faulthandler.dump_traceback(report)
        _exit(1)


timer = _Timer()
