"""A learner's solver where there is no second process to run it in."""

import contextlib
import io
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from carom import FileSolver
from carom.plugin.jobs import Job, Stopped
from carom.plugin.own_modules import package_root
from carom.run.solver_call import to_solver_error

_MOST_PRINTED = 2000


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, _MOST_PRINTED - self.tell())])
        return len(text)


printed = _Printed()
"""The start of what the code has printed."""


class _TooSlow(BaseException):
    """Not an Exception, so that the learner's `except Exception` lets it pass."""


class InProcessSolver(FileSolver):
    def _make_job(self, task: Any, *arguments: Any) -> Job:
        return _InProcessJob(task(self.file, self.function, *arguments), self.file, self.deadline)


class _InProcessJob(Job):
    """The clock is read at each line of the user's modules.

    A hang in C is left to the page's own timer.
    """

    def __init__(self, work: Iterator[Any], file: str, deadline: float) -> None:
        self.done, self.error, self.reservation = False, None, None
        self._work, self.file, self._deadline, self._until = work, file, deadline, 0.0
        self._folder = str(package_root(Path(file)).parent)

    def take(self, timeout: float | None = None) -> list[Any]:
        items, before = [], sys.gettrace()
        self._until = time.monotonic() + self._deadline
        try:
            sys.settrace(self._watch)
            with contextlib.redirect_stdout(printed):
                for item in self._work:
                    items.append(item)
                    self._until = time.monotonic() + self._deadline
        except _TooSlow as stopped:
            cause = f"it was still running after {self._deadline:g} s: an endless loop?"
            self.error = Stopped(cause, *stopped.args)
        except BaseException as error:
            self.error = to_solver_error(error, self.file)
        finally:
            sys.settrace(before)
        self.done = True
        return items

    def _watch(self, frame: FrameType, event: str, argument: Any) -> Any:
        file = frame.f_code.co_filename
        # An exercise's given code is no module, and watching it would slow the check.
        if not (file.startswith(self._folder) and file == frame.f_globals.get("__file__")):
            return None
        if time.monotonic() > self._until:
            raise _TooSlow(file, frame.f_lineno)
        return self._watch
