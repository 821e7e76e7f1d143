"""A temporary folder that is removed even if this process is killed."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

_PREFIX = "carom-game-"

if sys.platform == "win32":

    class Scratch:
        """Windows does not delete an open file, so the next one can tell which were left."""

        def __init__(self) -> None:
            for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/lock"):
                with contextlib.suppress(OSError):
                    os.remove(lock)
                    _remove(lock.parent)
            self.folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
            self._lock = (self.folder / "lock").open("wb")

        def remove(self) -> None:
            self._lock.close()
            _remove(self.folder)

    def _remove(folder: Path) -> None:
        """A process that is being killed may still hold a file. Then it is left for the next."""
        shutil.rmtree(folder, ignore_errors=True)
        with contextlib.suppress(OSError):
            (folder / "lock").touch()

else:
    _CLEAN_UP = """
    read game; read line; [ -z "$game" ] || kill -s KILL "$game"
    rm -rf "$1" || { sleep 1; rm -rf "$1"; }
    """

    class Scratch:
        """A shell waits for our end of a pipe to close."""

        def __init__(self) -> None:
            self.folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
            self._cleaner = subprocess.Popen(
                ["/bin/sh", "-c", _CLEAN_UP, "sh", self.folder],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )

        def end_with_it(self, process: subprocess.Popen[bytes]) -> None:
            """For one that is in no group of its own."""
            assert self._cleaner.stdin
            os.write(self._cleaner.stdin.fileno(), b"%d\n" % process.pid)

        def remove(self) -> None:
            self._cleaner.kill()
            self._cleaner.wait()
            with contextlib.suppress(OSError):
                assert self._cleaner.stdin
                self._cleaner.stdin.close()
            shutil.rmtree(self.folder, ignore_errors=True)
