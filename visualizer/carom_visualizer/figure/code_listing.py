"""The lines at fault in the order of their files, as a picture and a page both list them."""

from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import NamedTuple

from carom_games.recording.watched_run import CodeLine
from carom_visualizer.figure.code_colours import coloured
from carom_visualizer.figure.text import Line, Span, one_line

INDENT = 4
_MOST_VALUES = 8
_MOST_LETTERS = 600


class Row(NamedTuple):
    number: int
    indent: int
    spans: Line


class Statement(NamedTuple):
    file: str
    """Its file's name, if it is the first of that file."""
    rows: list[Row]
    values: list[Line]
    why: str
    is_lit: bool
    is_apart: bool
    """It is not known to go on from the statement above it."""


def list_statements(lines: Sequence[CodeLine]) -> list[Statement]:
    """List each file's in the order of their numbers. The first of `lines` is the one at fault.

    A run keeps no indentation, so only the line that comes straight after a ":" is indented.
    """
    files = list(dict.fromkeys(line.file for line in lines))
    statements: list[Statement] = []
    before = None
    for line in sorted(lines, key=lambda one: (files.index(one.file), one.line)):
        above = before if before and before.file == line.file else None
        is_body = above is not None and _opens(above, line)
        indent = statements[-1].rows[0].indent + INDENT if is_body else 0
        is_lit = line is lines[0]
        values = list(line.values.items())[:_MOST_VALUES]
        statements.append(
            Statement(
                "" if above else one_line(PureWindowsPath(line.file).name),  # either separator
                _rows(line, indent),
                [_value(name, value) for name, value in values],
                one_line(f"This line {line.why}." if is_lit and line.why else line.why),
                is_lit,
                above is not None and not is_body,
            )
        )
        before = line
    return statements


def _opens(above: CodeLine, line: CodeLine) -> bool:
    code = "".join(
        s.text for s in coloured((above.text, *above.rest)[-1], above.file) if s.role != "muted"
    )
    return above.line + len(above.rest) + 1 == line.line and code.rstrip().endswith((":", "{"))


def _rows(line: CodeLine, indent: int) -> list[Row]:
    rows = []
    for count, text in enumerate((line.text, *line.rest)):
        is_inner = count > 0 and not text.startswith(tuple(")]}"))
        spans = list(coloured(_shortened(text), line.file))
        rows.append(Row(line.line + count, indent + INDENT * is_inner, spans))
    return rows


def _value(name: str, value: str) -> Line:
    words = _shortened(value).replace(" -> ", " → ")
    return [Span(f"{_shortened(name)} = ", "muted"), Span(words, "ball")]


def _shortened(text: str) -> str:
    return one_line(text[:_MOST_LETTERS]) + "…" * (len(text) > _MOST_LETTERS)
