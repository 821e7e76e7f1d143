"""Find the objects in a log's lines, among prefixes, banners and whatever else was printed."""

import copy
import re
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Raw

from carom import limits
from carom.errors import CaromError
from carom.files.disk import NOT_TEXT
from carom.files.log.repair import hint_for, problem_in, repaired
from carom.files.log.signs import BALLS_KEY, holds_many_frames

Record = dict[str, Raw]
"""An object whose values are still JSON: mostly they are the same as in the one before."""
Place = int | tuple[int, int]
"""The number of a line; for an item of a list, the line of the list and the item's number."""

decode_record = msgspec.json.Decoder(Record).decode
decode_list = msgspec.json.Decoder(list[Raw]).decode
NOT_JSON = (msgspec.DecodeError, RecursionError, UnicodeError)
FRAME_WORD = re.compile(
    rb"""(?:balls?|position|velocity|radius|blocks|bricks|paddles?|rect)(?:\\?"|'|\xe2\x80[\x98\x99\x9c\x9d])"""
    rb"""\s*+:|[{,]\s*+balls?\s*+:""",
    re.IGNORECASE,
)

_KEY = rb"""\s*+(?:["'}]|//|[\w$]++\s*+:)"""
_START = re.compile(rb"\{(?=" + _KEY + rb"|\s*+$)")
_NEXT_BRACE = re.compile(
    rb"""(?:[^{}"'/]++|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|//.*+|/)*+(.?)""", re.DOTALL
)
_LIST_OF_FRAMES = re.compile(rb"""["']frames["']\s*+:\s*+\[""", re.IGNORECASE)
_COMMENT = re.compile(rb"\s*+(?://|#(?!\d))")
_PUNCTUATION = re.compile(rb"[\s\[\],;\0\x1a\x1e]*+|\s*+```\w*+\s*+")
_END_OF_OBJECT = re.compile(rb"""[\]\d"']\s*+\}[\s\]},]*+$""")


def in_words(place: Place) -> str:
    return f"line {place}" if isinstance(place, int) else f"line {place[0]}, item {place[1]}"


def _wraps_frames(text: bytearray) -> bool:
    """As {"frames": […]} does. Such an object stays open until the whole file is written."""
    frames = _LIST_OF_FRAMES.search(text)
    return bool(frames and not BALLS_KEY.search(text, 0, frames.start()))


class Records:
    def __init__(self) -> None:
        self.skipped = 0
        """How many lines held no frame."""
        self.first_skipped = ""
        self.cut_off: int | None = None
        """The line at which an object begins that the file ends in."""
        self._line = 0
        self._line_has_record = False
        # An object that is still open:
        self._open = bytearray()
        self._began_at = self._depth = 0
        self._prefixed = self._broken = False

    def in_lines(self, lines: Iterable[bytes]) -> Iterator[tuple[Place, Record]]:
        for line in lines:
            self._line += 1
            if not self._open:
                try:
                    record = decode_record(line)
                except NOT_JSON:
                    pass
                else:
                    yield self._line, record
                    continue
            for place, record, _ in self._in_line(line):
                yield place, record
            self._line_has_record = False

    def in_tail(self, tail: bytearray) -> Iterator[tuple[Place, Record]]:
        """The last line has no end yet. Its whole objects are taken out of it; the rest waits."""
        trial = copy.copy(self)
        trial._line, trial._open = self._line + 1, self._open.copy()
        self.cut_off, taken = None, 0
        found = trial._in_line(bytes(tail).removesuffix(b"\r"))  # a line end must stay in the tail
        while True:
            try:
                place, record, taken = next(found)
            except StopIteration:
                break
            except CaromError:
                if tail.rstrip().endswith((b"}", b"]")):
                    raise
                self.cut_off = trial._line
                break
            self._open, self._line_has_record = bytearray(), True
            yield place, record
        del tail[:taken]
        if trial._open:
            if not _wraps_frames(trial._open):
                trial._refuse_if_frames_follow()
            self.cut_off = trial._began_at

    def skip(self, place: Place, text: bytes) -> None:
        if not self.skipped:
            shown = text[:200].decode("utf-8", "replace").strip()[:50]
            self.first_skipped = f"{in_words(place)}: {shown!r}"
        self.skipped += 1

    def _in_line(self, line: bytes) -> Iterator[tuple[Place, Record, int]]:
        """Each object that ends in this line, with where it ends."""
        if self._prefixed and self._open.strip() == b"{" and not re.match(_KEY, line):
            self.skip(self._began_at, b"{")  # a brace that ended some other message
            self._open.clear()
        if not self._open:
            if _COMMENT.match(line) and not self._line_has_record:
                self.skip(self._line, line)
                return
            if whole := self._whole_line(line):
                yield from whole
                return
        at, outside, count = 0, b"", 0
        while True:
            if not self._open:
                start = _START.search(line, at)
                outside = line[at : start.start() if start else None]
                self._refuse_piece_of_frame(outside)
                if not start:
                    break
                is_first = not (at or self._line_has_record)
                self._prefixed = is_first and not _PUNCTUATION.fullmatch(outside)
                at, self._began_at, self._depth, self._broken = start.start(), self._line, 0, False
            end = self._end_of_object(line, at)
            self._open += line[at:end]
            if end is None:
                self._keep_open(line)
                return
            at, text, self._open = end, bytes(self._open), bytearray()
            if (record := self._decode(text)) is not None:
                count, self._line_has_record = count + 1, True
                yield (self._began_at, count) if count > 1 else self._began_at, record, end
        if not (self._line_has_record or _PUNCTUATION.fullmatch(line)):
            self.skip(self._line, line)

    def _whole_line(self, line: bytes) -> list[tuple[Place, Record, int]]:
        """The quick way: strict JSON after a prefix, or a whole list on one line."""
        start = _START.search(line)
        if not start:
            return []
        prefix = line[: start.start()]
        try:
            if prefix.strip() == b"[":
                items = enumerate(decode_list(line), 1)
                return [((self._line, n), decode_record(item), len(line)) for n, item in items]
            record = decode_record(line[start.start() :].rstrip(b", \t\r"))
        except NOT_JSON:
            return []
        self._refuse_piece_of_frame(prefix)
        return [(self._line, record, len(line))]

    def _end_of_object(self, line: bytes, at: int) -> int | None:
        if self._broken:
            return None
        for token in _NEXT_BRACE.finditer(line, at):
            if token[1] == b"{":
                self._depth += 1
            elif token[1] == b"}":
                self._depth -= 1
                if not self._depth:
                    return token.end()
            else:
                self._broken = bool(token[1])  # a quote that is not closed
                break
        return None

    def _keep_open(self, line: bytes) -> None:
        first_line = self._began_at == self._line
        if first_line and self._open.strip() != b"{" and self._is_other_output(bytes(self._open)):
            self.skip(self._line, line)
            self._open.clear()
            return
        self._open += b"\n"
        if len(self._open) > limits.SCENE_BYTES and (
            self._broken or not holds_many_frames(self._open)
        ):
            self._refuse_if_frames_follow()
            raise CaromError(f"line {self._began_at}: this object is past the limit of 20 MB")

    def _is_other_output(self, text: bytes) -> bool:
        return self._prefixed and not text.startswith(b'{"') and not FRAME_WORD.search(text)

    def _decode(self, text: bytes) -> Record | None:
        try:
            return decode_record(text)
        except NOT_JSON:
            loose = text.decode("utf-8", "replace")
        if loose.encode() != text and not self._is_other_output(text):
            raise CaromError(f"line {self._began_at}: {NOT_TEXT}")
        try:
            return decode_record(repaired(loose))
        except NOT_JSON:
            if self._is_other_output(text):
                return None
        lines_down, problem = problem_in(loose)
        raise CaromError(f"line {self._began_at + lines_down}: {problem}")

    def _refuse_piece_of_frame(self, text: bytes) -> None:
        if FRAME_WORD.search(text) or (b"{" not in text and _END_OF_OBJECT.search(text[-80:])):
            shown = text[:200].decode("utf-8", "replace").strip()
            raise CaromError(
                f"line {self._line}: not valid JSON: it is only part of a frame: {shown[:40]!r}"
                + hint_for(shown)
            )

    def _refuse_if_frames_follow(self) -> None:
        """An object that is never closed may be the last thing written, but not an earlier one."""
        first, _, rest = self._open.partition(b"\n")
        indented = first.strip() == b"{"
        if holds_many_frames(rest) or (not indented and BALLS_KEY.search(rest)):
            raise CaromError(
                f"line {self._began_at}: not valid JSON: the object that opens here is never closed"
                + hint_for(first[:1000].decode("utf-8", "replace"))
            )
