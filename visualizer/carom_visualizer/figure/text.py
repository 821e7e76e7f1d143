"""The font, its measures, and text of several colours wrapped to a width."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from carom_visualizer.figure.fonts import glyph
from carom_visualizer.figure.maths import EM, FORMULA, Formula, typeset
from carom_visualizer.figure.primitives import Maths, Text

LINE_HEIGHT = 1.28
ASCENT = 0.928
EXTENT = 1.172
"""Roboto's ascent, and its ascent plus descent, in ems."""
CELL = 0.5
"""The width of a letter of code, in ems."""

_BASELINE = (LINE_HEIGHT - EXTENT) / 2 + ASCENT
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Span(NamedTuple):
    text: str
    role: str = "text"
    bold: bool = False
    formula: Formula | None = None
    """If it is set as maths. Its text is then TeX."""


Line = list[Span]


def with_maths(spans: Iterable[Span]) -> Line:
    """Each "$…$" as a span of its own. One that cannot be set stays as it was typed."""
    line: Line = []
    for span in spans:
        if "$" not in span.text or span.formula:
            line.append(span)
            continue
        for count, part in enumerate(FORMULA.split(span.text)):
            if count % 2:
                formula = typeset(part)
                line.append(span._replace(text=part if formula else f"${part}$", formula=formula))
            elif part:
                line.append(span._replace(text=part.replace("\\$", "$")))
    return line


def without_maths(text: str) -> str:
    """Escape the dollar signs of a text that its reader did not write, such as a run's."""
    return text.replace("$", "\\$")


def unset_formulas(text: str) -> list[str]:
    """A sentence on each."""
    bad = [tex for tex in FORMULA.findall(text) if typeset(tex) is None] if "$" in text else []
    return [f"${tex}$ cannot be set as maths, so it is shown as text." for tex in bad]


@lru_cache(maxsize=4096)
def _ems(text: str, bold: bool) -> float:
    return sum(one.bold if bold else one.regular for one in map(glyph, text))


def _drawn(size: float) -> float:
    """ImGui draws type only in whole pixels of line height, so both painters do."""
    return max(1, round(size * EXTENT)) / EXTENT


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    return _ems(text, bold) * _drawn(size)


def cells(text: str) -> int:
    """Count the columns that it takes in monospace."""
    if text.isascii():
        return len(text)
    spacing = (letter for letter in text if not unicodedata.combining(letter))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in spacing)


def line_width(line: Sequence[Span], size: float) -> float:
    ems = (s.formula.width / EM if s.formula else _ems(s.text, s.bold) for s in line)
    return sum(ems) * _drawn(size)


def _room(line: Sequence[Span]) -> tuple[float, float]:
    """Above and below its baseline, in ems. A tall formula takes more."""
    above, below = _BASELINE, LINE_HEIGHT - _BASELINE
    for span in line:
        if span.formula:
            above = max(above, span.formula.ascent / EM + 0.1)
            below = max(below, span.formula.descent / EM + 0.05)
    return above, below


def block_size(lines: Sequence[Line], size: float) -> tuple[float, float]:
    width = max((line_width(line, size) for line in lines), default=0)
    return width, sum(sum(_room(line)) for line in lines) * size


def printable(text: str) -> str:
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def wrap(spans: Sequence[Span], size: float, width: float, most_lines: int = 200) -> list[Line]:
    """Break at spaces and line ends, and inside a word only if it is wider than a line."""
    lines: list[Line] = [[]]
    used = 0.0
    for span in spans:
        for word in _words(span, size, width):
            is_break = word.text == "\n"
            bare = word._replace(text=word.text.rstrip(" "))
            if is_break or (used and used + line_width([bare], size) > width):
                if len(lines) == most_lines:
                    last = lines[-1].pop() if lines[-1] else span._replace(text="")
                    kept = "" if last.formula else last.text.rstrip()[:-2]
                    lines[-1].append(Span(kept + "…", last.role, last.bold))
                    return lines
                lines.append([])
                used = 0.0
                if is_break:
                    continue
            line = lines[-1]
            joins = line and line[-1][1:] == word[1:] and not word.formula
            line.append(word._replace(text=line.pop().text + word.text) if joins else word)
            used += line_width([word], size)
    return lines


def _words(span: Span, size: float, width: float) -> Iterator[Span]:
    if span.formula:
        yield span
        return
    for word in re.findall(r"\n|[^ \n]{1,200} *| +", printable(span.text)):
        fits = word == "\n" or text_width(word.rstrip(" "), size, span.bold) <= width
        yield from (Span(part, span.role, span.bold) for part in ([word] if fits else word))


def set_lines(lines: Sequence[Line], x: float, top: float, size: float) -> Iterator[Text | Maths]:
    for line in lines:
        above, below = _room(line)
        left, baseline = x, top + above * size
        top = baseline + below * size
        for text, role, bold, formula in line:
            if formula:
                yield Maths(left, baseline, text, role, _drawn(size))
                left += formula.width / EM * _drawn(size)
                continue
            # A run of its own for letters that Roboto lacks, so that only they change font.
            runs = (
                [text]
                if text.isascii()
                else ["".join(run) for _, run in groupby(text, lambda letter: glyph(letter).font)]
            )
            for run in runs:
                if bare := run.strip(" "):
                    indent = text_width(run[: len(run) - len(run.lstrip(" "))], size, bold)
                    yield Text(left + indent, baseline, bare, role, _drawn(size), bold)
                left += text_width(run, size, bold)
