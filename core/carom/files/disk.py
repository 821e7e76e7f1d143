"""Read text however it was saved, and write files whole or not at all."""

import codecs
import contextlib
import errno
import json
import os
import shutil
import stat
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from carom.errors import CaromError

PathLike = str | os.PathLike[str]

_LOCKS_OPEN_FILES = os.name == "nt"
_PAUSES = (0.001, 0.002, 0.005, 0.01, 0.02, *[0.05] * 40)
"""Seconds between tries: about 2 in all."""
NOT_TEXT = "this is not UTF-8 or UTF-16 text; save it as UTF-8"


@contextlib.contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the file's name before the message of any error."""
    try:
        yield
    except CaromError as error:
        raise CaromError(f"{source}: {error}") from None
    except OSError as error:
        # Windows words a missing file in several ways, and in the user's language.
        cause = os.strerror(errno.ENOENT) if error.errno == errno.ENOENT else error.strerror
        raise CaromError(f"{source}: {(cause or str(error)).lower()}") from None


def open_to_read(path: Path, limit: int, what: str) -> BinaryIO:
    if "\0" in str(path):
        raise CaromError("a file's name cannot contain a NUL")
    if path.is_dir():
        raise CaromError("this is a folder, not a file")
    check_size(path.stat().st_size, limit, what)
    return path.open("rb")


def read_bytes(path: Path, limit: int, what: str) -> bytes:
    with open_to_read(path, limit, what) as file:
        data = file.read(path.stat().st_size or limit + 1)  # a pipe has no size to ask for
    check_size(len(data), limit, what)
    return data


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        amount = f"{limit / 1e9:g} GB" if limit >= 1e9 else f"{limit / 1e6:g} MB"
        raise CaromError(f"it is past the limit of {amount} for a {what}")


class Decoder:
    """Turns UTF-8 or UTF-16 into text, a piece at a time. `start` is the file's first bytes."""

    def __init__(self, start: bytes, errors: str = "strict") -> None:
        self._codec = codecs.getincrementaldecoder(json.detect_encoding(start))(errors)
        self._line = 1

    def decode(self, data: bytes, final: bool = False) -> str:
        try:
            text = self._codec.decode(data, final)
        except UnicodeDecodeError as error:
            line = self._line + error.object[: error.start].count(b"\n")
            raise CaromError(f"line {line}: {NOT_TEXT}") from None
        self._line += text.count("\n")
        return text


def decode(data: bytes, errors: str = "strict") -> str:
    """Return the text of a whole file, with \\n for each line end."""
    return tidy(Decoder(data, errors).decode(data, final=True))


def tidy(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def stamp_of(path: Path) -> tuple[int, ...] | None:
    """The size, and the rest of what changes with a file. None for a missing one or a pipe."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        return None
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def short_stem(path: Path) -> str:
    """Cut a file's stem to 200 bytes, so that an ending fits in the 255 that a name may have."""
    return os.fsencode(path.stem)[:200].decode("utf-8", "ignore")


def retry(action: Callable[[], object], passing: type[OSError]) -> None:
    """Try again for a short time while the action fails with this error."""
    for pause in _PAUSES:
        try:
            action()
        except passing:
            time.sleep(pause)
        else:
            return
    action()


def rename(source: Path, target: Path, wait: bool = True) -> None:
    """Windows refuses while either file is open, as in a virus scanner or in Carom's window."""
    if not _LOCKS_OPEN_FILES:
        source.replace(target)
        return
    try:
        if wait:
            retry(lambda: source.replace(target), PermissionError)
        else:
            source.replace(target)
    except PermissionError as error:
        raise PermissionError(error.errno, "another program has it open, or it is locked") from None


@contextlib.contextmanager
def replacing(path: PathLike, sync: bool = True, wait: bool = True) -> Iterator[BinaryIO]:
    """Write beside `path`, then rename. If anything fails, an existing file stays as it was.

    `sync` waits until the bytes are on the disk, and `wait` until another program closes the file.
    It keeps no backup: for a file that could be the user's, call `backups.replacing`.
    """
    with naming(f"cannot write {path}"):
        if "\0" in str(path):
            raise CaromError("a file's name cannot contain a NUL")
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise CaromError("it is a folder" if target.is_dir() else "it is not a plain file")
        if target.exists() and not os.access(target, os.W_OK):
            raise CaromError("the file is read-only")
        if not target.parent.is_dir():
            raise CaromError("its folder does not exist")
        draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                if sync:
                    os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            rename(draft, target, wait)
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()


def write_bytes(path: PathLike, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def write_text(path: PathLike, text: str) -> None:
    write_bytes(path, text.encode("utf-8", "replace"))
