"""Send reports to Carom, and take its requests. `carom_games/protocol.py` gives their fields."""

from __future__ import annotations

import json
import os
from typing import Any

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_APPEND = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)


class Channel:
    """By hand, reports go to a file, so that the game keeps its terminal and never waits.

    An unattended game talks through its standard input and output, which the game does not get.
    """

    def __init__(self, job: dict[str, Any]) -> None:
        self._unsent: list[str] = []
        if job["mode"] == "hand":
            self._reports = os.open(job["report_file"], _APPEND)
            return
        self._requests, self._reports = os.fdopen(os.dup(0), "rb"), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(os.open(job["output_file"], _APPEND), 1)

    def add(self, report: str, **fields: Any) -> None:
        """Queue a report, to go with the next that is sent."""
        self._unsent.append(_encode({"type": report, **fields}))

    def send(self, report: str, **fields: Any) -> None:
        self.add(report, **fields)
        self.flush()

    def flush(self) -> None:
        lines, self._unsent = self._unsent, []
        if not lines:
            return
        data = memoryview(("\n".join(lines) + "\n").encode("utf-8", "replace"))
        try:
            while data and self._reports >= 0:
                data = data[os.write(self._reports, data) :]
        except OSError:  # the disk is full; the game goes on, unrecorded
            self._reports = -1

    def receive(self) -> list[dict[str, Any]]:
        """Wait for a line of requests. It is empty if Carom has gone."""
        self.flush()
        return json.loads(self._requests.readline() or "[]")  # type: ignore[no-any-return]
