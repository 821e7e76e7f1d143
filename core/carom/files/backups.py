"""The one rule for writing over a file.

Carom silently replaces only what it wrote and nobody has changed. Any other file is the user's: it
is kept as a backup, the user is told, and no backup is ever deleted.
"""

import contextlib
import hashlib
import itertools
import os
import re
import shutil
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from carom.files import disk, receipts
from carom.files.receipts import Kind, Receipt

Warn = Callable[[str], None]
"""Shows the user a sentence."""

_LARGEST_READ_WHOLE = 100_000_000
_CHECKSUM_IN_PNG = re.compile(rb"\0\0\0.tEXtcarom-checksum\0([0-9a-f]{16}).{4}", re.DOTALL)
_CHECKSUM_IN_TEXT = re.compile(
    rb"\n(?:#|<!--) Written by Carom; checksum ([0-9a-f]{16})(?: -->)?\n\Z"
)


def warn_caller(sentence: str) -> None:
    """Tell a program that called one of the public save functions."""
    warnings.warn(sentence, stacklevel=2)


def write(path: disk.PathLike, data: bytes | str, warn: Warn, kind: Kind = "export") -> None:
    """Write a whole file under the rule. Text is written as UTF-8."""
    with replacing(path, warn, kind) as file:
        file.write(data.encode("utf-8", "replace") if isinstance(data, str) else data)


@contextlib.contextmanager
def replacing(path: disk.PathLike, warn: Warn, kind: Kind = "export") -> Iterator[BinaryIO]:
    """Write a file under the rule, and atomically. If the backup fails, nothing is replaced."""
    target, backup = Path(path), None
    try:
        with disk.replacing(path) as file:
            yield file
            file.flush()
            draft = Path(file.name)
            receipt = Receipt.read_from(draft, kind, draft.stat().st_size)
            if is_the_users(target, kind) and not receipt.matches(target):
                backup = back_up(target)
        receipt.store(target)
    finally:
        if backup:
            warn(describe(target, backup))


def is_the_users(path: Path, kind: Kind) -> bool:
    """Tell whether the file holds anything but Carom's unchanged output of this kind."""
    if not (path.is_file() and (size := path.stat().st_size)) or receipts.has_receipt(path, kind):
        return False
    if kind == "recording" or size > _LARGEST_READ_WHOLE:
        return True
    data = path.read_bytes()
    text = data.replace(b"\r\n", b"\n")  # Git may change the line ends, which is not an edit
    return not (
        Receipt(kind, text).is_stored_for(path)
        or _has_own_checksum(path, text, _CHECKSUM_IN_TEXT)
        or _has_own_checksum(path, data, _CHECKSUM_IN_PNG)
    )


def back_up(path: Path) -> Path:
    """Copy a file to a free backup name, and give that name."""
    backup = free_name(path)
    with disk.replacing(backup) as copy, path.open("rb") as original:
        shutil.copymode(path, copy.name)  # first, since the file may be private
        shutil.copyfileobj(original, copy)
    return backup


def names_for(path: Path) -> Iterator[Path]:
    """Give the names of a file's backups. With no extra dot or dash, pytest can import a test's."""
    # TypeScript compiles every file in a folder, and would find each name declared twice.
    ending = path.suffix + ".txt" * (path.suffix in (".ts", ".mts", ".tsx"))
    for number in itertools.count(1):
        yield path.with_name(
            f"{disk.short_stem(path)}_backup{number if number > 1 else ''}{ending}"
        )


def free_name(path: Path) -> Path:
    return next(name for name in names_for(path) if not os.path.lexists(name))


def describe(path: Path, backup: Path) -> str:
    return f"{path} may contain your work, so it is kept as {backup}"


def _has_own_checksum(path: Path, data: bytes, pattern: re.Pattern[bytes]) -> bool:
    """Recognise a stored hunt or lesson file that has a checksum of its name and other bytes."""
    if (found := pattern.search(data)) is None:
        return False
    rest = os.fsencode(path.name.lower()) + data[: found.start()] + data[found.end() :]
    return hashlib.sha256(rest).hexdigest()[:16].encode() == found[1]
