"""What a page carries for its Python: the sources, and the measures of its text."""

import base64
import importlib.metadata
import importlib.util
import json
import string
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from carom_visualizer.figure.fonts import glyph
from carom_visualizer.figure.maths import FORMULA, typeset

_OWN = ("carom", "carom_visualizer", "carom_presets")
_FOR_LESSONS = {"markdown_it": "markdown-it-py", "mdurl": "mdurl"}
"""Each package, and the distribution whose licence goes with it."""
_ONLY_ON_THE_DESKTOP = ("carom_visualizer/window/", "carom_visualizer/cli/")


def packed(data: Any) -> str:
    """JSON, deflated, in base64. No text of a user's can end the element that holds it."""
    text = json.dumps(msgspec.to_builtins(data), separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


@cache
def _own_sources() -> dict[str, str]:
    sources = {name: text for package in _OWN for name, text in _sources_of(package)}
    return {
        name: text for name, text in sources.items() if not name.startswith(_ONLY_ON_THE_DESKTOP)
    }


@cache
def own_code() -> str:
    return packed(_own_sources())


@cache
def lesson_code() -> str:
    files = {name: text for package in _FOR_LESSONS for name, text in _sources_of(package)}
    for package, distribution in _FOR_LESSONS.items():
        for file in importlib.metadata.files(distribution) or ():
            if file.name.startswith("LICENSE"):
                files[f"{package}/{file.name}"] = file.read_text("utf-8")
    return packed(files)


def _sources_of(package: str) -> Iterator[tuple[str, str]]:
    spec = importlib.util.find_spec(package)
    assert spec
    assert spec.origin
    folder = Path(spec.origin).parent
    for path in sorted(folder.rglob("*.py")):
        yield path.relative_to(folder.parent).as_posix(), path.read_text("utf-8")


def measures(data: Any) -> dict[str, Any]:
    """The width of each letter, and the outline of each formula, that a figure of `data` can have."""
    texts = list(_texts_in(msgspec.to_builtins(data)))
    letters = {*string.printable, *"\xa0".join([*texts, *_own_sources().values()])}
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
