"""Read what the agent sends, with a time limit: from a pipe, or from a file that grows."""

import contextlib
import os
import queue
import select
import subprocess
import sys
import threading
from pathlib import Path

_CHUNK = 1 << 20


class FileReader:
    def __init__(self, path: Path, process: subprocess.Popen[bytes]) -> None:
        self._path, self._process, self._offset = path, process, 0

    def read(self, seconds: float) -> bytes | None:
        """Give the new bytes, or None once no more can come."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        has_exited, data = self._process.poll() is not None, b""
        with contextlib.suppress(FileNotFoundError), self._path.open("rb") as file:
            file.seek(self._offset)
            data = file.read()
        self._offset += len(data)
        return None if has_exited and not data else data


if sys.platform == "win32":

    class PipeReader:
        """Windows cannot wait on a pipe with a time limit, so a thread does the waiting."""

        def __init__(self, pipe: int) -> None:
            self._chunks: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
            threading.Thread(target=self._pump, args=[os.dup(pipe)], daemon=True).start()

        def _pump(self, pipe: int) -> None:
            with contextlib.suppress(OSError), open(pipe, "rb", buffering=0) as file:
                while chunk := file.read(_CHUNK):
                    self._chunks.put(chunk)
            self._chunks.put(None)

        def read(self, seconds: float) -> bytes | None:
            try:
                return self._chunks.get(timeout=seconds)
            except queue.Empty:
                return b""

else:

    class PipeReader:
        def __init__(self, pipe: int) -> None:
            self._pipe = pipe

        def read(self, seconds: float) -> bytes | None:
            """Give the new bytes, or None once no more can come."""
            is_ready = select.select([self._pipe], [], [], seconds)[0]
            return (os.read(self._pipe, 1 << 16) or None) if is_ready else b""
