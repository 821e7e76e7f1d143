"""The lines of a file that may still be growing, as UTF-8."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from carom import limits
from carom.errors import CaromError
from carom.files import disk
from carom.files.log.detection import holds_many_frames

_CHUNK = 1 << 20
_COMPARED = 1 << 16


class Lines:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.offset = 0
        self.tail = bytearray()
        """What follows the last line end."""
        self._count = 0
        self._opening = self._closing = b""
        self._recoder: codecs.IncrementalDecoder | None = None

    def was_rewritten(self) -> bool:
        """Is the file no longer what was read, with perhaps more after it?"""
        if not self.offset:
            return False
        with self._open() as file:
            opening = file.read(len(self._opening))
            file.seek(self.offset - len(self._closing))
            return (opening, file.read(len(self._closing))) != (self._opening, self._closing)

    def new_lines(self) -> Iterator[bytes]:
        with self._open() as file:
            if self.offset:
                file.seek(self.offset)
            while chunk := file.read(_CHUNK):
                text = self._as_utf8(chunk)
                *lines, rest = text.split(b"\n" if b"\n" in text else b"\r")
                if lines:
                    lines[0], self.tail = bytes(self.tail + lines[0]), bytearray()
                self.tail += rest
                self._count += len(lines)
                yield from lines
                if len(self.tail) > limits.SCENE_BYTES and not holds_many_frames(self.tail):
                    raise CaromError(f"line {self._count + 1} is past the limit of 20 MB a line")

    def _open(self) -> BinaryIO:
        return disk.open_to_read(self.path, limits.RECORDING_BYTES, "recording")

    def _as_utf8(self, chunk: bytes) -> bytes:
        first, self.offset = not self.offset, self.offset + len(chunk)
        disk.check_size(self.offset, limits.RECORDING_BYTES, "recording")
        self._closing = chunk[-_COMPARED:]
        if first:
            if chunk.startswith((b"\x1f\x8b", b"PK\x03\x04")):
                raise CaromError("it is compressed; unpack it first")
            self._opening, encoding = chunk[:_COMPARED], disk.encoding_of(chunk)
            chunk = chunk.removeprefix(codecs.BOM_UTF8)
            if encoding != "utf-8-sig":
                self._recoder = codecs.getincrementaldecoder(encoding)("replace")
        return self._recoder.decode(chunk).encode("utf-8", "replace") if self._recoder else chunk
