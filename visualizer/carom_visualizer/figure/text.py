"""The font, its measures, and text of several colours wrapped to a width."""

import importlib.util
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from PIL import ImageFont

from carom_visualizer.figure.primitives import Text

LINE_HEIGHT = 1.28
ASCENT = 0.928
EXTENT = 1.172
"""Roboto's ascent, and its ascent plus descent, in ems."""

_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_UNITS = 2048


class Span(NamedTuple):
    text: str
    role: str = "text"
    bold: bool = False


Line = list[Span]


@cache
def font_folder() -> Path:
    """imgui-bundle's fonts, found without importing it: a figure needs no OpenGL."""
    spec = importlib.util.find_spec("imgui_bundle")
    assert spec is not None
    assert spec.origin is not None
    return Path(spec.origin).parent / "assets" / "fonts"


def font_file(bold: bool = False) -> str:
    return str(font_folder() / "Roboto" / f"Roboto-{'Bold' if bold else 'Regular'}.ttf")


@cache
def _font(bold: bool, size: int = _UNITS) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_file(bold), size, layout_engine=ImageFont.Layout.BASIC)


@cache
def has_glyph(letter: str) -> bool:
    def drawn(text: str) -> bytes:
        return bytes(_font(False, 24).getmask(text))

    return letter.isspace() or drawn(letter) != drawn("\U0010fffd")


class _Advances(dict[str, float]):
    def __init__(self, bold: bool) -> None:
        self.bold = bold

    def __missing__(self, letter: str) -> float:
        foreign = ord(letter) > 0x2300 and not has_glyph(letter)
        self[letter] = 1.0 if foreign else _font(self.bold).getlength(letter) / _UNITS
        return self[letter]


_ADVANCES = {False: _Advances(False), True: _Advances(True)}


@lru_cache(maxsize=4096)
def _ems(text: str, bold: bool) -> float:
    return sum(map(_ADVANCES[bold].__getitem__, text))


def _drawn(size: float) -> float:
    """ImGui draws type only in whole pixels of line height, so both painters do."""
    return max(1, round(size * EXTENT)) / EXTENT


def text_width(text: str, size: float, bold: bool = False) -> float:
    return _ems(text, bold) * _drawn(size)


def line_width(line: Sequence[Span], size: float) -> float:
    return sum(_ems(span.text, span.bold) for span in line) * _drawn(size)


def block_size(lines: Sequence[Line], size: float) -> tuple[float, float]:
    return max((line_width(line, size) for line in lines), default=0), len(
        lines
    ) * size * LINE_HEIGHT


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def wrap(spans: Sequence[Span], size: float, width: float, most_lines: int = 200) -> list[Line]:
    """Break at spaces and line ends, and inside a word only if it is wider than a line."""
    lines: list[Line] = [[]]
    used = 0.0
    for span in spans:
        for word in _words(printable(span.text), size, width, span.bold):
            if word == "\n" or (
                used and used + text_width(word.rstrip(" "), size, span.bold) > width
            ):
                if len(lines) == most_lines:
                    last = lines[-1].pop() if lines[-1] else span._replace(text="")
                    lines[-1].append(last._replace(text=last.text.rstrip()[:-2] + "…"))
                    return lines
                lines.append([])
                used = 0.0
                if word == "\n":
                    continue
            line = lines[-1]
            joined = line.pop().text if line and line[-1][1:] == span[1:] else ""
            line.append(Span(joined + word, span.role, span.bold))
            used += text_width(word, size, span.bold)
    return lines


def _words(text: str, size: float, width: float, bold: bool) -> Iterator[str]:
    for match in re.finditer(r"\n|[^ \n]{1,200} *| +", text):
        word = match[0]
        if word == "\n" or text_width(word.rstrip(" "), size, bold) <= width:
            yield word
        else:
            yield from word


def set_lines(lines: Sequence[Line], x: float, top: float, size: float) -> Iterator[Text]:
    for number, line in enumerate(lines):
        left = x
        baseline = top + size * (number * LINE_HEIGHT + (LINE_HEIGHT - EXTENT) / 2 + ASCENT)
        for text, role, bold in line:
            if bare := text.strip(" "):
                indent = text_width(text[: len(text) - len(text.lstrip(" "))], size, bold)
                yield Text(left + indent, baseline, bare, role, _drawn(size), bold)
            left += text_width(text, size, bold)
