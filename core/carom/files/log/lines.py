"""The lines of a file that may still be growing, as UTF-8."""

import os
import stat
import zlib
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from carom import limits
from carom.errors import CaromError
from carom.files import disk
from carom.files.log.signs import holds_many_frames

_CHUNK = 1 << 20
_CHUNKS_AHEAD = 64
_LONGEST_BYTE_ORDER_MARK = 4


class Rewritten(Exception):
    """What was read does not agree with the file as it is now, so it must be read again."""


class Lines:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.offset = 0
        self.checksum = 0
        """Of all the bytes before `offset`. Two runs of a game may differ in any one of them."""
        self.tail = bytearray()
        """What follows the last line end."""
        self._count = 0
        self._has_line_feed = False
        self._decoder: disk.Decoder | None = None

    def was_rewritten(self) -> bool:
        """Is the file no longer what was read, with perhaps more after it?"""
        if not (self.offset and self.path.is_file()):
            return False
        with self._open() as file:
            return not self._begins_as_read(file)

    def new_lines(self) -> Iterator[bytes]:
        """Raises `Rewritten` if they do not continue the earlier lines."""
        if 0 < self.offset < _LONGEST_BYTE_ORDER_MARK:
            raise Rewritten  # the encoding was chosen from too few bytes
        was_split_at_cr = self._count > 0 and not self._has_line_feed
        for chunk in self._new_chunks():
            lines = self._split(self._as_utf8(chunk))
            if was_split_at_cr and self._has_line_feed:
                raise Rewritten  # CR was not this file's line end after all
            self._count += len(lines)
            yield from lines
            if len(self.tail) > limits.SCENE_BYTES and not holds_many_frames(self.tail):
                raise CaromError(f"line {self._count + 1} is past the limit of 20 MB a line")

    def _new_chunks(self) -> Iterator[bytes]:
        # Read ahead of the parser, to close the file soon: Windows cannot replace an open file.
        ahead: deque[bytes] = deque()
        with self._open() as file:
            if self.offset:
                file.seek(self.offset)
            while chunk := file.read(_CHUNK):
                self.offset += len(chunk)
                self.checksum = zlib.crc32(chunk, self.checksum)
                disk.check_size(self.offset, limits.RECORDING_BYTES, "recording")
                ahead.append(chunk)
                if len(ahead) > _CHUNKS_AHEAD:
                    yield ahead.popleft()
            # Checked last, so that a rewrite in the middle of this read is seen too.
            is_pipe = not stat.S_ISREG(os.fstat(file.fileno()).st_mode)
            if not is_pipe and not self._begins_as_read(file):
                raise Rewritten
        while ahead:
            yield ahead.popleft()

    def _open(self) -> BinaryIO:
        return disk.open_to_read(self.path, limits.RECORDING_BYTES, "recording")

    def _begins_as_read(self, file: BinaryIO) -> bool:
        file.seek(0)
        left, checksum = self.offset, 0
        while chunk := file.read(min(left, _CHUNK)):
            left, checksum = left - len(chunk), zlib.crc32(chunk, checksum)
        return not left and checksum == self.checksum

    def _split(self, text: bytes) -> list[bytes]:
        self._has_line_feed = self._has_line_feed or b"\n" in text
        if self._has_line_feed:
            *lines, rest = text.split(b"\n")
        else:
            # A CR at the very end may be half of a CR LF, so it waits for the next byte.
            if self.tail.endswith(b"\r"):
                text = bytes([self.tail.pop()]) + text
            *lines, rest = text[:-1].split(b"\r")
            rest += text[-1:]
        if lines:
            lines[0], self.tail = bytes(self.tail + lines[0]), bytearray()
        self.tail += rest
        return lines

    def _as_utf8(self, chunk: bytes) -> bytes:
        if self._decoder is None:
            if chunk.startswith((b"\x1f\x8b", b"PK\x03\x04")):
                raise CaromError("it is compressed; unpack it first")
            # A game's other output may be in any encoding. Such bytes are refused only if read.
            self._decoder = disk.Decoder(chunk, "surrogateescape")
        return self._decoder.decode(chunk).encode("utf-8", "surrogateescape")
