"""Remember what Carom wrote at each path, so that it can tell whether a file has changed since.

A receipt is a size and a checksum. It is kept in the user's Carom folder, so it suits any format
and adds nothing to the file or to the file's folder. Trouble with a receipt is never an error:
without one, the file is taken for the user's.
"""

import contextlib
import hashlib
import os
import time
from pathlib import Path
from typing import BinaryIO, Literal, Self

from carom.files.home import home
from carom.files.shared_file import open_movable

Kind = Literal["export", "recording"]

_KEPT_SECONDS = 366 * 24 * 3600
_CHUNK = 1 << 20
_LOOKS = 3


class Receipt:
    """The size and checksum of some bytes, which may still grow."""

    def __init__(self, kind: Kind, data: bytes | bytearray = b"") -> None:
        self._kind, self._size, self._hash = kind, len(data), hashlib.sha256(data)
        self._line = self._as_line()
        self._store: BinaryIO | None = None

    @classmethod
    def read_from(cls, path: Path, kind: Kind, size: int) -> Self:
        """Make the receipt for the first `size` bytes of a file."""
        receipt = cls(kind)
        with path.open("rb") as file:
            while chunk := file.read(min(_CHUNK, size - receipt._size)):
                receipt.add(chunk)
        return receipt

    def matches(self, path: Path) -> bool:
        """Tell whether the file holds just these bytes."""
        with contextlib.suppress(OSError):
            if path.stat().st_size == self._size:
                return self.read_from(path, self._kind, self._size)._line == self._line
        return False

    def is_stored_for(self, path: Path) -> bool:
        return self._line in _stored_lines(path)

    def store(self, path: Path) -> None:
        self.open(path)
        self.close()

    def open(self, path: Path) -> None:
        """Store the receipt for `path`, and keep it up to date until `close`."""
        with contextlib.suppress(OSError):
            place = _make_room(path)
            place.unlink(missing_ok=True)  # another game may still write to that one
            self._store = open_movable(place)
        self._write(self._line)

    def add(self, data: bytes) -> None:
        """Count bytes that are about to be appended to the file.

        The store holds the receipts from before and after, so one of them is right at any moment
        at which the game is killed, or another game looks.
        """
        self._size += len(data)
        self._hash.update(data)
        before, self._line = self._line, self._as_line()
        self._write(before)

    def close(self) -> None:
        self._write(self._line)
        store, self._store = self._store, None
        if store:
            with contextlib.suppress(OSError):
                store.close()

    def _as_line(self) -> bytes:
        return f"{self._kind} {self._size:020} {self._hash.hexdigest()}\n".encode()

    def _write(self, before: bytes) -> None:
        if self._store:
            with contextlib.suppress(OSError):
                self._store.seek(0)
                self._store.write(self._line + before)


def has_receipt(path: Path, kind: Kind) -> bool:
    """Tell whether the file is just as Carom wrote it. A game may still be appending to it."""
    # A receipt that is read while its game writes it can be torn, and is whole at the next look.
    return any(_has_receipt_now(path, kind) for _ in range(_LOOKS))


def _has_receipt_now(path: Path, kind: Kind) -> bool:
    with contextlib.suppress(OSError, ValueError):
        size = path.stat().st_size  # first, since a receipt grows ahead of its file
        for line in dict.fromkeys(_stored_lines(path)):
            stored_kind, stored_size, _ = line.decode().split()
            may_match = stored_kind == kind and int(stored_size) >= size
            if may_match and Receipt.read_from(path, kind, int(stored_size))._line == line:
                return True
    return False


def move(path: Path, new_path: Path) -> None:
    """Let a receipt follow its file to a new name."""
    with contextlib.suppress(OSError):
        _place(path).replace(_make_room(new_path))


def forget(path: Path) -> None:
    with contextlib.suppress(OSError):
        _place(path).unlink()


def _stored_lines(path: Path) -> list[bytes]:
    try:
        return _place(path).read_bytes().splitlines(keepends=True)
    except OSError:
        return []


def _place(path: Path) -> Path:
    name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()
    return home() / "receipts" / name[:2] / name[2:32]


def _make_room(path: Path) -> Path:
    """Make the folder for a file's receipt, and delete the expired ones there. Give its place."""
    place = _place(path)
    place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for other in place.parent.iterdir():
        with contextlib.suppress(OSError):
            if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                other.unlink()
    return place
