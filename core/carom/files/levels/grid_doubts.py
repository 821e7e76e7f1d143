"""Refuse a grid that has two readings, and say how to write it so that it has one."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, dropwhile, groupby, pairwise

from carom.errors import CaromError
from carom.files.levels.grid_cells import Rows, is_empty, is_number

_Lines = Mapping[int, list[str]]
"""The cells of each line, by its number."""

_ONE_CHARACTER = "write one character for each brick, with no separators and with . for a gap"
_LEAST_BRICKS = 8
"""Fewer groups of numbers than this can differ by chance."""


class TwoReadings(CaromError):
    """Only the game's code knows which reading of this grid is right."""

    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(f"this grid has two readings: {cause}. To open it, {cure}")


def check_one_reading(lines: _Lines, texts: Sequence[str]) -> None:
    """Raise `TwoReadings` if the rows may well be something else. `texts` are their lines."""
    filled = {number: row for number, row in lines.items() if "".join(row).strip()}
    rows = list(filled.values())
    has_separators = any(re.search(r"\S[\s,;]+\S", text) for text in texts)
    are_numbers = has_separators and all(is_number(cell) for row in rows for cell in row)
    if are_numbers:
        check_not_a_list(rows)
        _check_triples(rows, texts)
        _check_large_numbers(filled)
    _check_layers(filled, are_numbers)
    _check_short_lines(filled, are_numbers)
    _check_zero(rows)


def check_not_a_list(rows: Rows) -> None:
    """Refuse short rows of numbers in which two columns give each row a place of its own."""
    width = len(rows[-1])
    records = rows[1:] if len(rows[0]) < width else rows  # a count may come first
    if not 2 <= width <= 6 or len(records) < max(5, width + 1):
        return
    if not all(len(row) == width and all(map(is_number, row)) for row in records):
        return
    for xs, ys in pairwise([list(map(int, column)) for column in zip(*records, strict=True)]):
        places = set(zip(xs, ys, strict=True))
        are_places = len(places) == len(records) < 2 * sum(x != y for x, y in places)
        is_ordered = any(c == sorted(c) and len(set(c)) < len(c) for c in (xs, ys))
        if are_places and (is_ordered or width <= 3) and len({*xs, *ys}) > 2:
            raise TwoReadings(
                f"each line may be {width} cells, or one brick with its x and y",
                _ONE_CHARACTER,
            )


def _check_triples(rows: Rows, texts: Sequence[str]) -> None:
    """Refuse rows whose numbers go in threes: by their spacing, as colours, or by their values."""
    if len(rows[0]) < 6 or any(len(row) % 3 for row in rows):
        return
    groups = [re.split(r"\s{2,}|\t", text.strip()) for text in texts if text.strip()]
    are_spaced = all(len(g) > 1 and all(len(part.split()) == 3 for part in g) for g in groups)
    triples = [tuple(row[at : at + 3]) for row in rows for at in range(0, len(row), 3)]
    bricks = [triple for triple in triples if set(triple) != {"0"}]
    counts = [Counter(values) for values in zip(*bricks, strict=True)]
    are_colors = sum("255" in count for count in counts) > 1 and any(
        len(set(brick)) > 1 for brick in bricks
    )
    are_varied = len(bricks) >= _LEAST_BRICKS and len(set(bricks)) > 1
    are_varied &= all(count.keys() - {"0"} for count in counts)
    are_unlike = all(2 * (a & b).total() <= len(bricks) for a, b in combinations(counts, 2))
    # A first number that is the brick's kind is 0 only where there is no brick. In a picture,
    # a gap between two bricks ends anywhere.
    ragged = sum(a[2] == "0" != a[0] and b[0] != "0" for a, b in pairwise(triples))
    start_together = ragged >= max(_LEAST_BRICKS, 1.5 * len(rows)) and "0" not in counts[0]
    if are_spaced or are_colors or (are_varied and (are_unlike or start_together)):
        raise TwoReadings("each number may be a cell, or each brick may have three", _ONE_CHARACTER)


def _check_large_numbers(lines: _Lines) -> None:
    """Refuse a first or last line of large numbers beside rows of single digits."""
    large = [number for number, row in lines.items() if any(len(c) > 1 and c != "-1" for c in row)]
    if len(lines) > 2 and large in ([min(lines)], [max(lines)]):
        row = lines[large[0]]
        if len(set(row)) > 0.75 * len(row) and 2 * sum(len(cell) > 1 for cell in row) >= len(row):
            raise _may_be_settings(large[0])


def _check_layers(lines: _Lines, are_numbers: bool) -> None:
    """Refuse parts of one size that a blank line, a comment or a short rule sets apart."""
    width = max(map(len, lines.values()))
    full = [number for number, row in lines.items() if len(row) == width]
    others = [row for row in lines.values() if len(row) < width]
    if any(2 * len(row) > width or any(map(str.isalpha, row)) for row in others):
        return
    runs = groupby(enumerate(full), key=lambda item: item[1] - item[0])
    parts = [[number for _, number in run] for _, run in runs]
    height = len(parts[0])
    # A file that writes its gaps has no need of a blank line for an empty row.
    has_marks = any(_is_gap_mark(cell) for n in full for cell in lines[n])
    if len(parts) > 1 < height and {*map(len, parts)} == {height} and (are_numbers or has_marks):
        raise TwoReadings(
            f"it has {len(parts):,} parts of {width:,} × {height:,} cells, so line {parts[1][0]} "
            "may begin more rows, or another layer or level",
            "keep only one part, or put a whole row of gaps in place of what parts them",
        )


def _check_short_lines(lines: _Lines, are_numbers: bool) -> None:
    """Refuse short lines of numbers before or after rows that are all of one length."""
    width = max(map(len, lines.values()))
    full = [number for number, row in lines.items() if len(row) == width]
    short = [number for number in lines if len(lines[number]) < width]
    if len(full) < 2 or any(full[0] < number < full[-1] for number in short):
        return
    if are_numbers and len(full) > 2 and len(short) == 2 and short[0] < full[0] < short[1]:
        first, last = (len(lines[number]) for number in short)
        if first != last and 2 * min(first, last) <= width:
            raise TwoReadings(
                f"lines {short[0]} and {short[1]} have {first} and {last} of the {width} cells of "
                "the others, so its lines may not be its rows",
                "put each whole row on a line of its own, and delete any settings",
            )
    known = {cell for number in full for cell in lines[number]}
    fills_its_rows = any(_is_gap_mark(lines[number][-1]) for number in full)
    for number in short:
        cells = [cell for cell in lines[number] if not is_empty(cell)]
        is_odd = fills_its_rows or (are_numbers and known.isdisjoint(cells))
        if cells and 2 * len(lines[number]) <= width and is_odd and all(map(is_number, cells)):
            raise _may_be_settings(number)


def _is_gap_mark(cell: str) -> bool:
    return bool(cell.strip()) and is_empty(cell)


def _may_be_settings(line: int) -> TwoReadings:
    return TwoReadings(
        f"line {line} may be a row, or settings such as a size or a speed",
        f"delete that line; if it is a row, make all rows as long, and {_ONE_CHARACTER}",
    )


def _check_zero(rows: Rows) -> None:
    """Refuse a 0 beside another mark for a gap, unless the rule for a rare 0 settles it."""
    indent = min(len(row) - len(_from_first_cell(row)) for row in rows)
    inner = (_from_first_cell(row[indent:][::-1]) for row in rows)
    counts = Counter(cell.strip() or " " for row in inner for cell in row)
    mark = max(".-_ ", key=counts.__getitem__)
    is_a_rare_brick = counts["0"] < max(counts[other] for other in ".-_") or counts["-1"]
    if counts["0"] > 1 and counts[mark] > 1 and not is_a_rare_brick:
        name = "a blank" if mark == " " else repr(mark)
        raise TwoReadings(
            f"{name} already stands for a gap, so 0 may be a gap or a brick",
            "write each 0 as . if it is a gap, or as a letter if it is a brick",
        )


def _from_first_cell(row: list[str]) -> list[str]:
    return list(dropwhile(lambda cell: not cell.strip(), row))
