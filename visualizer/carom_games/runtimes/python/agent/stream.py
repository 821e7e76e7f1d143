"""Messages to Carom, through a file. Each is written at once, so a killed game loses none."""

from __future__ import annotations

import contextlib
import marshal
import struct
from typing import Any

SIZE = struct.Struct("<I")
_VERSION = 4  # read alike by every Python from 3.4 on
_open = open  # before the file guard replaces it


class Stream:
    def __init__(self, path: str) -> None:
        self._file = _open(path, "ab", buffering=0)

    def send(self, *message: Any) -> None:
        data = marshal.dumps(message, _VERSION)
        if not self._file.closed:
            with contextlib.suppress(OSError):
                if self._file.write(SIZE.pack(len(data)) + data) == SIZE.size + len(data):
                    return
            self._file.close()  # the disk is full; the game goes on, unrecorded
