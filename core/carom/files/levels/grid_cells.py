"""Split lines of text into cells, and tell cells from prose, code and tables."""

import csv
import math
import re
from collections import Counter

from carom.errors import CaromError
from carom.files.levels.colors import NAMED

Rows = list[list[str]]

MOST_CELLS = 1_000_000
_EMPTY_MARKS = "0.-_ "
_EMPTY_WORDS = ("gap", "empty", "none", "null")
WORDS = frozenset((*_EMPTY_WORDS, *NAMED, "wall", "brick"))
"""The only long words that a cell may be."""

_WHOLE_NUMBER = re.compile(r"\+?(-?)0*(\d{1,10})(?:\.0+)?", re.ASCII)
_FRACTION = re.compile(r"\s*-?\d+\.\d+\s*")
_CODE = re.compile(r"""(?!\d*\.\d)[^\s(){}\[\]"',;\x00-\x1f０-９]{0,3}|-?[0-9]{1,10}""")


class NotAGrid(CaromError):
    """The text is something else. The message says what shows that."""


def split(lines: list[str]) -> Rows:
    """One row for each line."""
    filled = [line for line in lines if line.strip()]
    if not filled:
        return [[] for _ in lines]
    if all(map(_FRACTION.fullmatch, filled)):
        raise NotAGrid("its numbers are not whole")
    for separator in ",;":
        if 2 * sum(separator in line for line in filled) >= len(filled):
            return _without_final_separators(_tidied(_split_at(separator, lines)))
    lines = [line.rstrip() for line in lines]
    if any("\t" in line.lstrip() for line in lines):
        rows = _tidied(_split_at("\t", lines))
        has_spaces = any(" " in cell for row in rows for cell in row)
        return _tidied(_words_in(lines)) if has_spaces else rows
    return _split_at_spaces(lines)


def _split_at(separator: str, lines: list[str]) -> Rows:
    """Each line has a reader of its own, so that a stray quote cannot join two rows."""
    try:
        return [
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines
        ]
    except csv.Error:
        raise NotAGrid("a cell is too long, or has a line end in it") from None


def _words_in(lines: list[str]) -> Rows:
    return _split_at(" ", [line.replace("\t", " ") for line in lines])


def _tidied(rows: Rows) -> Rows:
    return [list(map(tidy_cell, row)) for row in rows]


def tidy_cell(text: str) -> str:
    """A spreadsheet may write 3 as 03 or 3.0."""
    cell = text.strip()
    number = _WHOLE_NUMBER.fullmatch(cell)
    return number[1] + number[2] if number else cell


def is_number(cell: str) -> bool:
    return bool(_WHOLE_NUMBER.fullmatch(cell))


def is_empty(cell: str) -> bool:
    return not cell.strip(_EMPTY_MARKS) or cell.lower() in _EMPTY_WORDS


def _without_final_separators(rows: Rows) -> Rows:
    """Many programs end each line with one, or each but the last."""
    if not any(row and row[-1] for row in rows[:-1] or rows):
        return [row if row and row[-1] else row[:-1] for row in rows]
    return rows


def _split_at_spaces(lines: list[str]) -> Rows:
    """A space is either a separator or an empty cell."""
    parts = _words_in(lines)
    kinds = {part for row in parts for part in row}
    counts = [len(row) for row in parts if row]
    is_even = len(set(counts)) == 1
    has_marks = any(map(is_empty, kinds))
    if all(len(kind) == 1 for kind in kinds):
        if has_marks or (is_even and all(map(is_number, kinds))):
            return parts
        places = {part.start() for line in lines for part in re.finditer(r"\S", line)}
        first = min(places)
        pitch = math.gcd(*(place - first for place in places)) or 1
        return [list(line[first % pitch :: pitch]) for line in lines]
    are_cells = all(_is_cell(tidy_cell(kind)) for kind in kinds)
    are_runs = all(len(set(kind)) == 1 for kind in kinds)
    are_short_numbers = all(len(kind) <= 2 and is_number(kind) for kind in kinds)
    is_separated = 2 * sum(count > 1 for count in counts) > len(counts) and (
        not are_runs or (are_short_numbers and (is_even or has_marks))
    )
    # Where 0 stands for a gap, a space does not.
    if (is_separated and (are_cells or "0" in kinds)) or WORDS.issuperset(map(str.lower, kinds)):
        return _tidied(parts)
    if is_separated and all(_FRACTION.fullmatch(kind) or is_number(kind) for kind in kinds):
        raise NotAGrid("its numbers are not whole")
    return [list(line) for line in lines]


def _is_cell(cell: str) -> bool:
    return cell == " " or bool(_CODE.fullmatch(cell)) or cell.lower() in WORDS


def check_is_grid(rows: Rows, places: list[str]) -> None:
    """`places` names each row, as in "line 3"."""
    counts = Counter(cell for row in rows for cell in row if cell.strip())
    if odd := {cell for cell in counts if not _is_cell(cell)}:
        place, cell = next(
            (place, cell)
            for place, row in zip(places, rows, strict=True)
            for cell in row
            if cell in odd
        )
        raise NotAGrid(f"{place} has {cell[:30]!r}, which is not a cell of a grid")
    cells, kinds, width = counts.total(), len(counts), max(map(len, rows))
    if width < 2 or cells < 3:
        raise NotAGrid("it has too few cells for a grid")
    first, rest = rows[0], {cell for row in rows[1:] for cell in row if cell.strip()}
    is_named = len(set(first)) == len(first) and all(cell[:1].isalpha() for cell in first)
    if is_named and rest and all(map(is_number, rest)):
        raise NotAGrid(f"{places[0]} is the heading of a table")
    if any(len(cell) > 1 and cell != "-1" for cell in counts):
        is_small, has_gap = cells <= 12, any(map(is_empty, counts))
        is_grid = kinds <= max(9, 3 * width) and (kinds <= 0.7 * cells or (is_small and has_gap))
    else:
        is_grid = _has_few_kinds(rows, counts) or _repeats(rows)
    if not is_grid:
        raise NotAGrid("its letters or numbers do not repeat as the cells of a grid do")


def _has_few_kinds(rows: Rows, counts: Counter[str]) -> bool:
    """Prose has many different letters, and lines of different lengths."""
    bricks = Counter({cell: count for cell, count in counts.items() if not is_empty(cell)})
    is_even = len(rows) > 1 and len({len(row) for row in rows if row}) == 1
    marks = counts.total() - bricks.total() + counts["#"]
    has_letters = any(cell.isalpha() for cell in bricks)
    if is_even and len(bricks) <= 10 and (not has_letters or marks >= counts.total() / 4):
        return True
    return len(bricks) <= 8 and (2 if is_even else 3) * len(bricks) <= bricks.total()


def _repeats(rows: Rows) -> bool:
    """Are most bricks the same as the one to their left, or the one above or below?"""
    same = [
        cell in (*row[at - 1 : at], *above[at : at + 1], *below[at : at + 1])
        for above, row, below in zip([[], *rows], rows, [*rows[1:], []], strict=False)
        for at, cell in enumerate(row)
        if not is_empty(cell)
    ]
    return sum(same) >= 0.6 * len(same)
