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

_CODE_SIZE = 1.1
"""Of code among words. Its font has smaller letters than Roboto."""
_CODE = r"(?<![\\`])`([^`\n]+)`(?!`)"
_CODE_OR_FORMULA = re.compile(f"{_CODE}|{FORMULA.pattern}")
_BASELINE = (LINE_HEIGHT - EXTENT) / 2 + ASCENT
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Span(NamedTuple):
    text: str
    role: str = "text"
    bold: bool = False
    formula: Formula | None = None
    """If it is set as maths. Its text is then TeX."""
    is_code: bool = False


Line = list[Span]


def with_maths(spans: Iterable[Span]) -> Line:
    """Make a span of each "$…$" as maths, and of each "`…`" as code.

    A formula that cannot be set, and a sign that has no partner, stay as they were typed.
    """
    line: Line = []
    for span in spans:
        if span.formula or span.is_code or not ("$" in span.text or "`" in span.text):
            line.append(span)
            continue
        for count, part in enumerate(_CODE_OR_FORMULA.split(span.text)):
            if not part:
                continue
            if count % 3 == 1:
                line.append(Span(part, span.role, is_code=True))
            elif count % 3 == 2:
                formula = typeset(part)
                line.append(span._replace(text=part if formula else f"${part}$", formula=formula))
            else:
                line.append(span._replace(text=re.sub(r"\\([$`])", r"\1", part)))
    return line


def without_maths(text: str) -> str:
    """Escape the dollar signs and backticks of a text that its reader did not write."""
    return re.sub(r"[$`]", r"\\\g<0>", text)


def split_outside_code(text: str, separator: str) -> list[str]:
    """Split a text, but not between backticks.

    >>> split_outside_code("`a // b` // c", " // ")
    ['`a // b`', 'c']
    """
    masked = re.sub(_CODE, lambda code: "`" * len(code[0]), text) if "`" in text else text
    parts, start = [], 0
    for part in masked.split(separator):
        parts.append(text[start : start + len(part)])
        start += len(part) + len(separator)
    return parts


def unset_formulas(text: str) -> list[str]:
    """A sentence on each."""
    found = _CODE_OR_FORMULA.findall(text) if "$" in text else ()
    bad = (tex for _, tex in found if tex and typeset(tex) is None)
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


def _span_ems(span: Span) -> float:
    if span.formula:
        return span.formula.width / EM
    return cells(span.text) * CELL * _CODE_SIZE if span.is_code else _ems(span.text, span.bold)


def line_width(line: Sequence[Span], size: float) -> float:
    return sum(map(_span_ems, line)) * _drawn(size)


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
                    lines[-1].append(last._replace(text=kept + "…", formula=None))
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
        fits = word == "\n" or line_width([span._replace(text=word.rstrip(" "))], size) <= width
        yield from (span._replace(text=part) for part in ([word] if fits else word))


def set_lines(lines: Sequence[Line], x: float, top: float, size: float) -> Iterator[Text | Maths]:
    em = _drawn(size)
    for line in lines:
        above, below = _room(line)
        left, baseline = x, top + above * size
        top = baseline + below * size
        for span in line:
            for run in _runs(span):
                text, role, bold, formula, is_code = run
                if formula:
                    yield Maths(left, baseline, text, role, em)
                elif bare := text.strip(" "):
                    spaces = text.index(bare)
                    indent = _span_ems(run._replace(text=" " * spaces)) * em if spaces else 0.0
                    own_size = em * _CODE_SIZE if is_code else em
                    yield Text(left + indent, baseline, bare, role, own_size, bold, is_code)
                left += _span_ems(run) * em


def _runs(span: Span) -> list[Span]:
    """Set apart the letters that the font may lack, so that only they change font."""
    if span.formula or span.text.isascii():
        return [span]
    runs = groupby(span.text, str.isascii if span.is_code else lambda letter: glyph(letter).font)
    return [span._replace(text="".join(letters)) for _, letters in runs]
