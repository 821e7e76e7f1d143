"""Read a source map into byte offsets, and look places up in it."""

import json
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from carom.errors import CaromError
from carom_games.runtimes.browser.syntax.trees import Source

BOM = b"\xef\xbb\xbf"
_BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_DIGITS = {letter: value for value, letter in enumerate(_BASE64)}
_LINE_END = re.compile(rb"\r\n?|\n|\xe2\x80[\xa8\xa9]")
_SPACED = (b" = ", b"\n  ", b"\n    ", b"\n\t")

Place = tuple[Source, int]


class Segment(NamedTuple):
    """Generated code from `start` up to the next segment, and where it came from."""

    start: int
    source: Source | None
    """None for a library's code, or for unmapped code."""
    offset: int = 0


class Places:
    """Where each part of some generated code came from."""

    def __init__(self, code: bytes, segments: list[Segment], is_minified: bool) -> None:
        self.code, self.segments, self.is_minified = code, segments, is_minified
        self._starts = [segment.start for segment in segments]
        self._counts = [0, *accumulate(segment.source is not None for segment in segments)]

    def locate(self, offset: int) -> Place | None:
        return self._look_up(offset)[0]

    def exactly(self, offset: int) -> Place | None:
        """Give the place of the very token at `offset`, and never that of one before it."""
        place, is_exact = self._look_up(offset)
        return place if is_exact else None

    def has_authors_code(self, start: int, end: int) -> bool:
        first = max(bisect_right(self._starts, start) - 1, 0)
        return start < end and self._counts[bisect_left(self._starts, end)] > self._counts[first]

    def between(self, start: int, end: int) -> Iterator[Place]:
        """Yield the places of the author's segments that begin in a range."""
        first, last = bisect_left(self._starts, start), bisect_left(self._starts, end)
        return ((s.source, s.offset) for s in self.segments[first:last] if s.source)

    def _look_up(self, offset: int) -> tuple[Place | None, bool]:
        index = bisect_right(self._starts, offset) - 1
        start, source, origin = self.segments[index] if index >= 0 else Segment(0, None)
        if source is None:
            return None, False
        # Webpack gives one segment to a whole statement that it copies.
        if offset == start or source.data.startswith(self.code[start : offset + 1], origin):
            return (source, origin + offset - start), True
        return (source, origin), False


class MappedFile(NamedTuple):
    entry: str
    """Its name in the map."""
    source: Source
    content: str | None
    """Its text when it was built, if the map holds that."""
    fits: bool
    """It has every line and column that the map points at."""


class _Lines:
    """Turns lines and UTF-16 columns into byte offsets."""

    def __init__(self, data: bytes) -> None:
        ends = list(_LINE_END.finditer(data))
        self.starts = [len(BOM) if data.startswith(BOM) else 0, *(end.end() for end in ends)]
        self.ends = [*(end.start() for end in ends), len(data)]
        self.fits = True
        self._data = data
        self._columns: dict[int, range | list[int]] = {}

    def offset(self, line: int, column: int) -> int:
        if not 0 <= line < len(self.starts):
            self.fits = False
            return len(self._data)
        columns = self._columns.get(line) or self._columns.setdefault(line, self._measure(line))
        if not 0 <= column < len(columns):
            self.fits = False
            return self.ends[line]
        return columns[column]

    def _measure(self, line: int) -> range | list[int]:
        start, end = self.starts[line], self.ends[line]
        if (text := self._data[start:end]).isascii():
            return range(start, end + 1)
        columns: list[int] = []
        for run in re.finditer(rb"([\0-\x7f]+)|[\xc2-\xf4][\x80-\xbf]{1,3}|.", text, re.DOTALL):
            at = start + run.start()
            columns += range(at, start + run.end()) if run[1] else [at] * (1 + len(run[0]) // 4)
        return [*columns, end]


def read_source_map(
    code: bytes, source_map: bytes, find_source: Callable[[str], Source | None]
) -> tuple[Places, list[MappedFile]]:
    fields = _read_fields(source_map)
    root = fields.get("sourceRoot") or ""
    root += "/" if root and not root.endswith("/") else ""
    entries = [root + entry if entry else "" for entry in fields["sources"]]
    known: dict[str, Source] = {}
    found = (find_source(entry) if entry else None for entry in entries)
    sources = [source and known.setdefault(source.file, source) for source in found]
    given = fields.get("sourcesContent") or []
    contents = [c if isinstance(c, str) else None for c in [*given, *[None] * len(sources)]]
    lines = [_Lines(source.data) if source else None for source in sources]

    generated = _Lines(code)
    segments: list[Segment] = []

    def add(start: int, source: Source | None, offset: int = 0) -> None:
        # esbuild and webpack map a statement from the start of its indentation.
        while source and (blank := code[start : start + 1]) in (b" ", b"\t"):
            start, offset = start + 1, offset + source.data.startswith(blank, offset)
        while segments and segments[-1].start >= start:
            segments.pop()
        if source or (segments and segments[-1].source):
            segments.append(Segment(start, source, offset))

    rows = _decode(fields["mappings"], [source is not None for source in sources])
    shifted = _find_shifted(rows, sources, contents)
    for number, row in enumerate(rows[: len(generated.starts)]):
        for at, index, line, column in row:
            if index >= 0 and (table := lines[index]):
                column -= line == 0 and column > 0 and index in shifted
                add(generated.offset(number, at), sources[index], table.offset(line, column))
            elif segments and segments[-1].source:
                add(generated.offset(number, at), None)
        if row:
            add(generated.ends[number], None)
    files = [
        MappedFile(entry, source, content, table.fits)
        for entry, source, content, table in zip(entries, sources, contents, lines, strict=False)
        if source and table
    ]
    is_spaced = any(s.source and code.endswith(_SPACED, 0, s.start) for s in segments)
    return Places(code, segments, not is_spaced), files


def _read_fields(source_map: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(re.sub(rb"\A\)\]\}'.*", b"", source_map))
    except (ValueError, RecursionError) as error:
        raise CaromError(f"the source map is not JSON: {error}") from None
    if not isinstance(fields, dict):
        raise CaromError("the source map is not a JSON object")
    if "sections" in fields:
        raise CaromError('the source map is an index of "sections", which Carom cannot read')
    if fields.get("version") not in (3, "3"):
        raise CaromError(f"the source map has version {fields.get('version')}, and not 3")
    for name, kind in (("mappings", str), ("sources", list)):
        if not isinstance(fields.get(name), kind):
            raise CaromError(f'the source map has no "{name}"')
    if not all(isinstance(e, str | None) for e in (*fields["sources"], fields.get("sourceRoot"))):
        raise CaromError('the source map has "sources" that are not names of files')
    if not isinstance(fields.get("sourcesContent"), list | None):
        raise CaromError('the source map has "sourcesContent" that is not a list')
    return fields


_Row = list[tuple[int, int, int, int]]


def _decode(mappings: str, is_wanted: list[bool]) -> list[_Row]:
    """List each line's column, source, line and column. An unwanted stretch is one source of -1."""
    rows: list[_Row] = []
    decoded: dict[str, list[int]] = {}
    index = line = column = 0
    for text in mappings.split(";"):
        row: _Row = []
        at = 0
        for word in filter(None, text.split(",")):
            steps = decoded.get(word) or decoded.setdefault(word, _numbers(word))
            at += steps[0]
            if len(steps) > 1:
                index, line, column = index + steps[1], line + steps[2], column + steps[3]
                if not 0 <= index < len(is_wanted):
                    raise CaromError(f"the source map points at source {index}, which it lacks")
            if len(steps) > 1 and is_wanted[index]:
                row.append((at, index, line, column))
            elif row and row[-1][1] >= 0:
                row.append((at, -1, 0, 0))
        rows.append(sorted(row, key=lambda segment: segment[0]))
    return rows


def _numbers(word: str) -> list[int]:
    numbers, value, shift = [], 0, 0
    for letter in word:
        if letter not in _DIGITS:
            raise CaromError(f'the source map has {letter!r} in its "mappings"')
        value |= (_DIGITS[letter] & 31) << shift
        shift += 5
        if _DIGITS[letter] < 32:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    if shift or len(numbers) not in (1, 4, 5):
        raise CaromError(f'the source map has a broken segment, {word[:20]!r}, in its "mappings"')
    return numbers


def _find_shifted(
    rows: list[_Row], sources: list[Source | None], contents: list[str | None]
) -> set[int]:
    """Find the sources in which a byte order mark took up a column. Tools differ on that."""
    columns: dict[int, set[int]] = defaultdict(set)
    for row in rows:
        for _, index, line, column in row:
            if line == 0 and index >= 0:
                columns[index].add(column)
    shifted = set()
    for index, mapped in columns.items():
        source, content = sources[index], contents[index]
        if source and (content is None or content.startswith("\ufeff")):
            first = source.data.partition(b"\n")[0]
            words, table = {word.start() for word in re.finditer(rb"\w+", first)}, _Lines(first)
            hits = [sum(table.offset(0, c - shift) in words for c in mapped) for shift in (0, 1)]
            shifted |= {index} if hits[1] > hits[0] else set()
    return shifted
