"""Write a file that Carom makes, without losing what a user wrote in its place.

Each such file contains a checksum of its name and its other bytes. One whose checksum is missing
or wrong is the user's, and gets a backup before it is replaced.
"""

import hashlib
import itertools
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from carom.files import disk
from carom_visualizer import embedding

OnBackup = Callable[[Path, Path], None]
"""Called with a file of the user's, and with its backup."""

_COMMENTS = {
    ".md": b"<!-- %b -->\n",
    ".html": b"<!-- %b -->\n",
    ".py": b"# %b\n",
    ".toml": b"# %b\n",
}
_PNG_KEYWORD = b"carom-checksum\0"
_PNG_CHECKSUM = re.compile(rb"\0\0\0.tEXt" + _PNG_KEYWORD + rb"[0-9a-f]{16}.{4}", re.DOTALL)
_TEXT_CHECKSUM = re.compile(rb"\n(?:#|<!--) Written by Carom; checksum [0-9a-f]{16}(?: -->)?\n\Z")
_LARGEST_COMPARED = 100_000_000
"""Bytes. A larger file is taken for the user's without being read."""


def write_generated(path: Path, data: bytes, on_backup: OnBackup) -> None:
    """`path` ends in .md, .html, .py, .toml or .png."""
    with disk.replacing(path) as file:
        file.write(_with_checksum(path, data))
        if path.exists() and _is_the_users(path, data):
            on_backup(path, back_up(path))


def _with_checksum(path: Path, data: bytes) -> bytes:
    # With the name, so that a file which the user copied over another one counts as an edit.
    checksum = hashlib.sha256(os.fsencode(path.name.lower()) + data).hexdigest()[:16].encode()
    if _is_png(path):
        return embedding.png_with_chunk(data, b"tEXt", _PNG_KEYWORD + checksum)
    return (
        data + b"\n" + _COMMENTS[path.suffix.lower()] % (b"Written by Carom; checksum " + checksum)
    )


def _is_the_users(path: Path, new: bytes) -> bool:
    if path.stat().st_size > _LARGEST_COMPARED:
        return True
    old = path.read_bytes()
    if _is_png(path):
        bare = _PNG_CHECKSUM.sub(b"", old, count=1)
    else:
        old = old.replace(b"\r\n", b"\n")  # Git may change the line ends, which is not an edit
        bare = _TEXT_CHECKSUM.sub(b"", old)
    return bare != new and _with_checksum(path, bare) != old


def _is_png(path: Path) -> bool:
    return path.suffix.lower() == ".png"


def back_up(path: Path) -> Path:
    """The name has no extra dot or dash, so that pytest can still import a test file."""
    names = (
        path.with_stem(f"{path.stem}_backup{number if number > 1 else ''}")
        for number in itertools.count(1)
    )
    backup = next(name for name in names if not os.path.lexists(name))
    with disk.replacing(backup) as copy, path.open("rb") as original:
        shutil.copyfileobj(original, copy)
    return backup
