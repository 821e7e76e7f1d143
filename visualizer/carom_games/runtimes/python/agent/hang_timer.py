"""Write the game's stack to a file when it shows no frame, so that Carom can name the line."""

from __future__ import annotations

import _thread
import faulthandler
import math
import os
from time import sleep

from .clock import real_time

_WAIT_FOR_GIL = 0.5
_LONGEST_SLEEP = 1.0


class HangTimer:
    """A thread writes the stack while it holds the GIL, so that the game stands still.

    faulthandler's own timer takes no GIL, and can crash on a stack that changes as it reads. So
    it comes later, for a loop in C, which never gives the GIL up.
    """

    def __init__(self, path: str, seconds: float) -> None:
        self._file = os.open(path, os.O_WRONLY | os.O_CREAT)
        self.restart(seconds)
        # Not through `threading`, where a game that joins all its threads would see it.
        _thread.start_new_thread(self._watch, ())

    def restart(self, seconds: float) -> None:
        self._due = real_time() + seconds
        faulthandler.dump_traceback_later(seconds + _WAIT_FOR_GIL, file=self._file)

    def _watch(self) -> None:
        while True:
            if (left := self._due - real_time()) > 0:
                sleep(min(left, _LONGEST_SLEEP))
            else:
                self._due = math.inf
                faulthandler.cancel_dump_traceback_later()
                faulthandler.dump_traceback(self._file)
