"""The game's time zone: the player's own by hand and in its replay, and else UTC."""

from __future__ import annotations

import ctypes
import os
import sys
import time

from .tape import Tape

_local_time = time.localtime


class TimeZone:
    """It is set for the whole process, so that every way to a local time agrees."""

    def __init__(self, tape: Tape, is_real: bool) -> None:
        self._tape, self._is_real = tape, is_real
        self._offset: int | None = None
        """Seconds east of UTC."""

    def follow_tape(self) -> None:
        offset = self._tape.state("time zone", self._read)
        if not self._is_real and offset != self._offset:
            self._offset = offset
            _set_offset(offset)

    def _read(self) -> int | None:
        if self._is_real:
            return _local_time().tm_gmtoff
        return self._offset if self._tape.plays or self._tape.is_over else 0


def _set_offset(seconds: int) -> None:
    hours, minutes = divmod(abs(seconds) // 60, 60)
    # POSIX counts westwards.
    west = f"{'-' if seconds > 0 else '+'}{hours}:{minutes:02}"
    os.environ["TZ"] = f"LOC{west}" if seconds else "UTC0"
    if sys.platform == "win32":
        ctypes.cdll.ucrtbase._tzset()
    else:
        time.tzset()
