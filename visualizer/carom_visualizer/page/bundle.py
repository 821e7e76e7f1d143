"""What a page carries for its Python: the sources, and the measures of its text."""

import base64
import bz2
import importlib.metadata
import json
import string
import zlib
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec

from carom_visualizer.figure.fonts import glyph
from carom_visualizer.figure.maths import FORMULA, typeset
from carom_visualizer.page.own_sources import files_of, own_sources

_FOR_LESSONS = {"markdown_it": "markdown-it-py", "mdurl": "mdurl"}
"""Each package, and the distribution whose licence goes with it."""


def packed(data: Any) -> str:
    """JSON, deflated, in base64. No text of a user's can end the element that holds it."""
    text = json.dumps(msgspec.to_builtins(data), separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def _packed_for_python(files: dict[str, str]) -> str:
    """Use bzip2, which is a quarter smaller than `packed`. Python can undo it; a browser cannot."""
    return base64.b64encode(bz2.compress(json.dumps(files).encode())).decode()


@cache
def own_code() -> str:
    return _packed_for_python(own_sources())


@cache
def lesson_code() -> str:
    paths = sorted(item for package in _FOR_LESSONS for item in files_of(package).items())
    files = {name: path.read_text("utf-8") for name, path in paths}
    for package, distribution in _FOR_LESSONS.items():
        for file in importlib.metadata.files(distribution) or ():
            if file.name.startswith("LICENSE"):
                files[f"{package}/{file.name}"] = file.read_text("utf-8")
    return _packed_for_python(files)


def measures(data: Any) -> dict[str, Any]:
    """The letters' widths and the formulas' outlines that a figure of `data` can need."""
    texts = list(_texts_in(msgspec.to_builtins(data)))
    letters = {*string.printable, *"\xa0".join([*texts, *own_sources().values()])}
    formulas = (tex for text in texts if "$" in text for tex in FORMULA.findall(text))
    return {
        "glyphs": {
            letter: glyph(letter)
            for letter in sorted(letters)
            if letter.isprintable() or letter.isspace()
        },
        "formulas": {tex: typeset(tex) for tex in formulas},
    }


def _texts_in(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list | tuple):
        for part in data.items() if isinstance(data, dict) else data:
            yield from _texts_in(part)
