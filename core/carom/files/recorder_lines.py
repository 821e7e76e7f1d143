"""The lines of a recording that is being written, and how many of them a file can hold."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from carom import limits
from carom.files.recorder_blocks import Listing


class Line(NamedTuple):
    """One frame. Its lists are whole, so that any frame can be a file's first."""

    own: bytes = b""
    """Its other keys, as a JSON object."""
    balls: int = 0
    blocks: Listing = Listing()
    paddles: Listing = Listing()

    def after(self, before: "Line") -> bytes:
        """Its text, without the lists that are the same as before."""
        parts = [self.own[:-1]]
        if self.blocks.json != before.blocks.json:
            parts += b',"blocks":', self.blocks.json
        if self.paddles.json != before.paddles.json:
            parts += b',"paddles":', self.paddles.json
        return b"".join([*parts, b"}\n"])


class FileBudget:
    """Counts what a file holds against the limits that reading has."""

    def __init__(self) -> None:
        self._bytes = limits.SCENE_BYTES  # the most that the header can take
        self._frames = self._most_balls = 0
        self._ids: set[str] = set()
        self._last = Line()

    def add(self, line: Line) -> str:
        """The limit that this line would pass, or "" if it fits. Any order of lines will do."""
        self._frames += 1
        self._most_balls = max(self._most_balls, line.balls, 1)
        self._bytes += len(line.own) + 1
        for now, last in ((line.blocks, self._last.blocks), (line.paddles, self._last.paddles)):
            if now is not last and now.json != last.json:
                self._bytes += len(now.json) + len(b',"paddles":')
                self._ids.update(now.ids)
        self._last = line
        if self._frames * self._most_balls > limits.BALL_FRAMES:
            return f"{limits.BALL_FRAMES:,} balls × frames"
        if len(self._ids) > limits.BLOCKS:
            return f"{limits.BLOCKS:,} different blocks"
        return f"{limits.RECORDING_BYTES:,} bytes" if self._bytes > limits.RECORDING_BYTES else ""


class LastLines:
    """The last so many frames. If none has a ball, then the last that led up to one."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._to_last_ball: deque[Line] = deque(maxlen=count)
        self._since: deque[Line] = deque(maxlen=count)

    def __len__(self) -> int:
        return len(self._to_last_ball)

    def append(self, line: Line) -> None:
        self._since.append(line)
        if line.balls:
            self._to_last_ball += self._since
            self._since.clear()

    def texts(self) -> Iterator[bytes]:
        """As many of the newest as a file can hold."""
        lines = self._newest([*self._to_last_ball, *self._since])
        if not any(line.balls for line in lines):
            lines = self._newest(list(self._to_last_ball))
        return map(Line.after, lines, [Line(), *lines])

    def _newest(self, lines: list[Line]) -> list[Line]:
        budget, first = FileBudget(), len(lines)
        while first > max(0, len(lines) - self._count) and not budget.add(lines[first - 1]):
            first -= 1
        return lines[first:]
