"""The timer that ends a worker whose solver hangs. Outside a worker it does nothing."""

import contextlib
import faulthandler
import math
import time
from collections.abc import Iterator
from typing import IO

LOADING = 15
"""A file may take so many deadlines to load, since it may import large libraries."""

_RENEW_EVERY = 0.05


class _Timer:
    def __init__(self) -> None:
        self._report: IO[bytes] | None = None
        self._seconds = 0.0
        self._renew_at = math.inf

    @contextlib.contextmanager
    def running(self, seconds: float, report: IO[bytes]) -> Iterator[None]:
        self._report, self._seconds = report, seconds
        self._set(seconds)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
            self._report, self._renew_at = None, math.inf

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
            # This timer needs no lock from the interpreter, so it ends even a loop in C.
            faulthandler.dump_traceback_later(seconds + _RENEW_EVERY, exit=True, file=self._report)
            self._renew_at = time.monotonic() + _RENEW_EVERY


timer = _Timer()
