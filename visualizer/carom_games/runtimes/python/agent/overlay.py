"""Run other source in place of some of the game's files, which stay as they are."""

from __future__ import annotations

import base64
import io
import linecache
import os
from importlib.util import decode_source

_sources: dict[str, bytes] = {}
"""By real path."""


def install_overlay(encoded: dict[str, str]) -> None:
    _sources.update({path: base64.b64decode(source) for path, source in encoded.items()})


def read_source(path: str) -> bytes:
    source = _sources.get(os.path.realpath(path))
    if source is None:
        with open(path, "rb") as file:
            return file.read()
    # With no time of change, linecache never looks at the file.
    linecache.cache[path] = len(source), None, io.StringIO(decode_source(source)).readlines(), path
    return source
