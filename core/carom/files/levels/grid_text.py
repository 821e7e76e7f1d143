"""Find the rows of a grid in a text file, among its comments and headings."""

import re
from itertools import pairwise

from carom.files.levels import grid_cells
from carom.files.levels.grid_cells import MOST_CELLS, NotAGrid, Rows
from carom.files.levels.grid_doubts import check_one_reading
from carom.wording import listed

_MOST_HEADING_LINES = 12
_COMMENT = re.compile(r"\s*(?://|[#;]+ .*?\b(?=\w*[aeiouAEIOU])(?!(\w)\1\1)[^\W\d_]{3})")
_LETTERS = re.compile(r"[^\W\d_]{3,}")
_SEPARATORS = re.compile(r"[\s,;]+")


def rows_in_text(text: str) -> tuple[Rows, list[str]]:
    """The rows, and what was skipped."""
    # Each cell takes a few characters at most, and a longer text would be slow to refuse.
    if len(text) > 4 * MOST_CELLS:
        raise NotAGrid(f"it is too long for a grid, which has at most {MOST_CELLS:,} cells")
    every = dict(enumerate(text.rstrip("\x1a\n").replace("\xa0", " ").split("\n"), start=1))
    lines = _trimmed({n: line for n, line in every.items() if not _COMMENT.match(line[:200])})
    if not lines:
        raise NotAGrid("it has only comments")
    prose = _lines_of_words(lines)
    body = _trimmed({n: line for n, line in lines.items() if n not in prose})
    if inside := [n for n in prose if min(body) < n < max(body)]:
        raise NotAGrid(f"line {min(inside)} is text, and not a row of a grid")
    body = _without_settings(_without_sizes(_without_double_spacing(body)))
    rows = dict(zip(body, grid_cells.split(list(body.values())), strict=True))
    others = [n for n, line in lines.items() if n not in rows and line.strip(" \t,;")]
    filled = sum(not all(map(grid_cells.is_empty, row)) for row in rows.values())
    if len(others) > _MOST_HEADING_LINES or (others and filled < max(2, len(prose))):
        raise NotAGrid(f"line {others[0]} is text, and not a row of a grid")
    width = max(map(len, rows.values()))
    for number in prose:
        if number < min(rows) and _heads_columns(lines[number], width):
            raise NotAGrid(f"line {number} is the heading of a table")
    grid_cells.check_is_grid(list(rows.values()), [f"line {number}" for number in rows])
    check_one_reading(rows, list(body.values()))
    skipped = [str(n) for n, line in every.items() if n not in rows and line.strip(" \t,;")]
    return list(rows.values()), [_line_numbers(skipped)] if skipped else []


def _line_numbers(numbers: list[str]) -> str:
    if len(numbers) == 1:
        return f"line {numbers[0]}, which is not a row"
    named = f"{len(numbers):,} lines" if len(numbers) > 4 else f"lines {listed(numbers)}"
    return f"{named}, which are not rows"


def _trimmed(lines: dict[int, str]) -> dict[int, str]:
    filled = [number for number, line in lines.items() if line.strip(" \t,;\f\v")]
    return {n: line for n, line in lines.items() if filled and filled[0] <= n <= filled[-1]}


def _words(line: str) -> list[str]:
    """None in a row of numbers: a word there is a mistake, and is named as one."""
    parts = _SEPARATORS.split(line.strip())
    if 2 * sum(map(grid_cells.is_number, parts)) > len(parts):
        return []
    return [
        word
        for word in _LETTERS.findall(line)
        if len(set(word)) >= 3
        and re.search("[aeiou]", word, re.IGNORECASE)
        and word.lower() not in grid_cells.WORDS
    ]


def _lines_of_words(lines: dict[int, str]) -> set[int]:
    """A row of letters can look like a word, but it has the length or the letters of other rows."""
    words = {number: found for number, line in lines.items() if (found := _words(line))}
    plain = list(_trimmed({n: line for n, line in lines.items() if n not in words}).values())
    if not plain:
        return set()
    letters, lengths = set("".join(plain)), {len(line.rstrip()) for line in plain}
    are_separated = all(_SEPARATORS.search(line.strip()) for line in plain if line.strip())
    return {
        number
        for number, found in words.items()
        if len(set("".join(found)) - letters) >= 2
        and (
            are_separated
            or len(lines[number].rstrip()) not in lengths
            or re.search(r"[A-Z][a-z]{2}.* |[:=]", lines[number])
        )
    }


def _heads_columns(line: str, width: int) -> bool:
    patterns = (r"\s*[,;\t]\s*", r"\s+")
    return any(len(list(filter(None, re.split(p, line.strip())))) == width for p in patterns)


def _without_double_spacing(lines: dict[int, str]) -> dict[int, str]:
    """A CSV writer on Windows can leave a blank line after each row."""
    texts = list(lines.values())
    if any(text.strip() for text in texts[1::2]):
        return lines
    return dict(list(lines.items())[::2])


def _without_sizes(lines: dict[int, str]) -> dict[int, str]:
    """Drop short first lines, if one of them gives the numbers of rows and columns that follow."""
    numbered = list(lines.items())
    heading: list[list[str]] = []
    for _, line in numbered[:-2][:_MOST_HEADING_LINES]:
        heading.append(_SEPARATORS.split(line.strip(" \t,;")))
        rest = dict(numbered[len(heading) :])
        pairs = {pair for values in heading for pair in pairwise(values)}
        if not any(str(len(rest)) in pair for pair in pairs):
            continue
        widths = [len(row) for row in grid_cells.split(list(rest.values()))]
        sizes, longest = (str(len(rest)), str(max(widths))), max(map(len, heading))
        # Among other values, two could be the sizes by chance; so the rows must then be equal.
        is_clear = sum(map(len, heading)) == 2 or len(set(widths)) == 1
        if is_clear and longest < max(widths) and pairs & {sizes, sizes[::-1]}:
            return rest
    return lines


def _without_settings(lines: dict[int, str]) -> dict[int, str]:
    """Drop values, such as a level's number, around rows that are all much longer and equal."""
    is_separated = bool(_SEPARATORS.search(max(lines.values(), key=len).strip()))
    lengths = [
        len(_SEPARATORS.split(line.strip(" \t,;")) if is_separated else line.strip())
        for line in lines.values()
    ]
    width, texts = max(lengths), list(lines.values())
    first = lengths.index(width)
    end = first + lengths.count(width)
    are_settings = (
        end - first > 2
        and all(length <= min(4, width / 3) for length in lengths[:first] + lengths[end:])
        and any(re.search(r"\d", text) for text in texts[:first])
        and not any(text.startswith((" ", "\t", ",", ";")) for text in texts[:first])
        and not "".join(texts[end : end + 1]).strip()
    )
    return dict(list(lines.items())[first:end]) if are_settings else lines
