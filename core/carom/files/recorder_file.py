"""The file of one recorder. It never writes over another run, even one that is still going."""

import contextlib
import itertools
import os
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from carom.errors import CaromError
from carom.files import backups, disk, old_runs, receipts
from carom.files.receipts import Receipt
from carom.files.shared_file import open_movable


class RecorderFile:
    """One run: `append` to it, `replace` it, or do both in any order.

    What `path` holds is left alone until then. An earlier run there becomes an old run, and any
    other file a backup.
    """

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._stream: BinaryIO | None = None
        self._written: os.stat_result | None = None
        """The file as this recorder left it. A newer recorder may have renamed it since."""
        self._receipt = Receipt("recording")
        self._was_appended = False
        self._copied: tuple[int, int] | None = None
        self._is_device = path.exists() and not path.is_file()
        self.path = path if self._is_device else Path(os.path.realpath(path))
        # Opened now, so that a wrong path fails at the start of the game.
        file = self.path.open("ab", buffering=0)
        if self._is_device:
            self._stream = file
        else:
            file.close()

    def append(self, text: bytes) -> None:
        if self._stream is None and (own := self.find()):
            self._stream, self._was_appended = open_movable(own, appends=True), True
            self._receipt.open(own)
        if self._stream is not None:
            self._receipt.add(text)  # first, so that a killed game's run has one
            self._stream.write(text)
            return
        with old_runs.one_game_at_a_time(self.path):
            self._keep_earlier_run()
            self._stream, self._was_appended = open_movable(self.path), True
            self._receipt = Receipt("recording", text)
            self._receipt.open(self.path)
            self._stream.write(text)

    def replace(self, text: bytes | bytearray, *, asked: bool = False, last: bool = False) -> Path:
        """Write the whole file, and say where.

        A save that the game `asked` for, or the `last` one, must not be lost. The others must not
        delay the game. Text that was appended is replaced where it is, even under an old name.
        """
        if self._is_device:
            raise CaromError(f"cannot write {self.path}: it is not a plain file")
        matters = asked or last
        with old_runs.one_game_at_a_time(self.path):
            if self._stream:
                self.close()  # Windows cannot replace an open file
            target = self.find()
            if target and (matters or self._was_appended) and not self._receipt.matches(target):
                target = None  # the user has edited it
            if target is None or (asked and target != self.path and not self._was_appended):
                with disk.naming(f"cannot write {self.path}"):
                    self._keep_earlier_run()
                target = self.path
            try:
                self._write(target, text, matters)
            except CaromError as error:
                if not matters:
                    raise
                target = old_runs.free_name(self.path, time.time())
                try:
                    self._write(target, text, matters)
                except CaromError:
                    raise error from None
                self._warn(f"{error}. The frames are in {target}")
        return target

    def find(self) -> Path | None:
        """Where this recorder's run is now."""
        if self._is_device:
            return self.path
        own = os.fstat(self._stream.fileno()) if self._stream else self._written
        if own is None:
            return None
        for path in self._places():
            with contextlib.suppress(OSError):
                status = path.stat()
                # Once a file is closed and deleted, a new one may get its inode.
                is_unchanged = self._stream or _size_and_time(own) == _size_and_time(status)
                if os.path.samestat(own, status) and is_unchanged:
                    return path
        return None

    def close(self) -> None:
        own, stream, self._stream = self.find(), self._stream, None
        if stream:
            self._receipt.close()
            stream.close()
        if own and not self._is_device:
            old_runs.mark_as_old(self.path, own)
            with contextlib.suppress(OSError):
                self._written = own.stat()

    def remove_if_empty(self) -> None:
        if not self._is_device:
            with old_runs.one_game_at_a_time(self.path), contextlib.suppress(OSError):
                if not self.path.stat().st_size:
                    self.path.unlink()

    def _places(self) -> Iterator[Path]:
        yield self.path
        yield from (run.path for run in old_runs.named_as_old(self.path))
        # With no receipts, as when the home folder is read-only, a run becomes a backup.
        yield from itertools.takewhile(os.path.lexists, backups.names_for(self.path))

    def _write(self, target: Path, text: bytes | bytearray, matters: bool) -> None:
        with disk.replacing(target, sync=matters, wait=matters) as file:
            file.write(text)
        self._receipt = Receipt("recording", text)
        self._receipt.store(target)
        with disk.naming(f"cannot write {target}"):
            self._written = target.stat()

    def _keep_earlier_run(self) -> None:
        path = self.path
        if not (path.is_file() and (status := path.stat()).st_size):
            return
        if self._copied == _size_and_time(status):
            return
        is_users = backups.is_the_users(path, "recording")
        old = backups.free_name(path) if is_users else old_runs.free_name(path, status.st_mtime)
        try:
            disk.rename(path, old)
        except OSError:
            # Another program has it open, or the folder is read-only. It may still be writable.
            old = self._copy_earlier_run(old, may_expire=not is_users)
            self._copied = _size_and_time(status)
        if is_users:
            self._warn(backups.describe(path, old))
            return
        if old.parent != path.parent:
            self._warn(f"cannot write in {path.parent}, so the earlier run is kept as {old}")
        receipts.move(path, old)
        old_runs.delete_oldest(path)

    def _copy_earlier_run(self, old: Path, may_expire: bool) -> Path:
        """Give the copy. If it `may_expire`, the temporary folder is a place for it too."""
        import tempfile  # few games pay for this import

        try:
            shutil.copyfile(self.path, old)
            shutil.copystat(self.path, old)
        except OSError:
            with contextlib.suppress(OSError):
                old.unlink()
            if not may_expire:
                raise
            old = Path(tempfile.mkdtemp(prefix="carom-"), old.name)
            shutil.copyfile(self.path, old)
        return old


def _size_and_time(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns
