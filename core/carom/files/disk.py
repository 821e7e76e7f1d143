"""Read text however it was saved, and write files whole or not at all."""

import codecs
import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from carom.errors import CaromError

PathLike = str | os.PathLike[str]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@contextlib.contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the file's name before whatever goes wrong with it."""
    try:
        yield
    except CaromError as error:
        raise CaromError(f"{source}: {error}") from None
    except OSError as error:
        # For a missing file, Windows has several wordings of its own.
        reason = "no such file or directory" if isinstance(error, FileNotFoundError) else None
        raise CaromError(f"{source}: {(reason or error.strerror or str(error)).lower()}") from None


def open_to_read(path: Path, limit: int, what: str) -> BinaryIO:
    if "\0" in str(path):
        raise CaromError("a file's name cannot hold a NUL")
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


def encoding_of(start: bytes) -> str:
    """By the byte-order mark, or by the zero bytes that UTF-16 puts beside ASCII."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if len(start) >= 2 and (start[0] == 0) != (start[1] == 0):
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8-sig"


def decode(data: bytes) -> str:
    encoding = encoding_of(data)
    try:
        return tidy(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise CaromError(
            f"line {line}: this is not UTF-8 or UTF-16 text; save it as UTF-8"
        ) from None


def tidy(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@contextlib.contextmanager
def replacing(path: PathLike, sync: bool = True) -> Iterator[BinaryIO]:
    """Write beside `path`, then rename. If anything fails, an existing file stays as it was."""
    with naming(f"cannot write {path}"):
        if "\0" in str(path):
            raise CaromError("a file's name cannot hold a NUL")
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
            draft.replace(target)
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()


def write_bytes(path: PathLike, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def write_text(path: PathLike, text: str) -> None:
    write_bytes(path, text.encode("utf-8", "replace"))
