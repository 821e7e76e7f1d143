"""Recordings as JSON Lines: an optional header, then one frame a line."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from carom import limits
from carom.errors import CaromError, unknown
from carom.files import disk
from carom.files.parsing import parse
from carom.run.recording import Recording
from carom.scene import Ball, Block, Scene, schema
from carom.scene.checks import check_ball, check_block, check_count
from carom.scene.reading import build_scene, read_table

_CHUNK = 1 << 20
_MOST_PADDLE_PLACES = 20_000
_MOST = limits.COORDINATE


class _BallLine(Struct):
    position: schema.Pair
    velocity: schema.Pair
    radius: float | None = None
    size: schema.Pair | None = None
    held: bool = False


class _BlockLine(Struct, frozen=True):
    id: str | int | float | None = None
    rect: schema.Four | None = None
    circle: tuple[float, float, float] | None = None
    health: float | None = None
    steer: float = 0.0
    color: str | None = None
    paddle: bool = False


# Lua's encoders write an empty list as {}.
class _Line(Struct):
    """Keys that Carom does not know are the game's own business."""

    balls: list[_BallLine] | schema.Table
    dt: float | None = None
    event: str | None = None
    removed: list[str | int | float] | schema.Table = []


class _QuickLine(_Line):
    """The lists of blocks stay as bytes: mostly they are the same as in the line before."""

    blocks: Raw = Raw()
    paddles: Raw = Raw()


class _Lists(Struct):
    blocks: list[_BlockLine] | schema.Table | None = None
    paddles: list[_BlockLine] | schema.Table | None = None


_decode_line = msgspec.json.Decoder(_QuickLine).decode
_decode_blocks = msgspec.json.Decoder(list[_BlockLine] | schema.Table | None).decode
_NOT_JSON = (msgspec.DecodeError, RecursionError, UnicodeError)


class RecordingReader:
    """Reads a file as far as it goes, and reads on when it has grown."""

    def __init__(self, path: disk.PathLike) -> None:
        self.path = Path(path)
        self._restart()

    def _restart(self) -> None:
        self.recording = Recording(Scene(balls=()))
        self._offset = self._line_number = 0
        self._opening = self._tail = b""
        self._began = self._tail_taken = False
        self._recoder: codecs.IncrementalDecoder | None = None
        self._lists = {"blocks": b"", "paddles": b""}
        self._known: dict[_BlockLine, Block] = {}
        self._paddles_seen: dict[bytes, list[Block] | None] = {}

    def has_changed(self) -> bool:
        try:
            return self.path.stat().st_size != self._offset
        except OSError:
            return False

    def read(self) -> Recording:
        """Take in what is new. If the game has started the file afresh, so does the reader."""
        with disk.naming(self.path):
            for line in self._new_lines():
                if not self._tail_taken:
                    self._take(line, self._line_number + 1)
                self._line_number, self._tail_taken = self._line_number + 1, False
            self.recording.warnings = self._take_tail()
            if not self.recording.frames_added:
                raise CaromError("it has no frames" if self._offset else "it is empty")
            self.recording.settle()
        return self.recording

    def _new_lines(self) -> Iterator[bytes]:
        with disk.open_to_read(self.path, limits.RECORDING_BYTES, "recording") as file:
            if self._offset and (
                file.read(len(self._opening)) != self._opening or file.seek(0, 2) < self._offset
            ):
                self._restart()
            file.seek(self._offset)
            while chunk := file.read(_CHUNK):
                first, self._offset = not self._offset, self._offset + len(chunk)
                disk.check_size(self._offset, limits.RECORDING_BYTES, "recording")
                if first:
                    self._opening, encoding = chunk[:65536], disk.encoding_of(chunk)
                    chunk = chunk.removeprefix(codecs.BOM_UTF8)
                    if encoding != "utf-8-sig":
                        self._recoder = codecs.getincrementaldecoder(encoding)("replace")
                if self._recoder:
                    chunk = self._recoder.decode(chunk).encode("utf-8", "replace")
                text = self._tail + chunk
                *lines, self._tail = text.split(b"\n" if b"\n" in text else b"\r")
                yield from lines
                if len(self._tail) > limits.SCENE_BYTES:
                    raise CaromError(
                        f"line {self._line_number + 1} is past the limit of 20 MB a line"
                    )

    def _take_tail(self) -> list[str]:
        """The last line has no line end. It is whole, or else the game was cut off in it."""
        if self._tail_taken or not self._tail.strip():
            return []
        try:
            msgspec.json.decode(self._tail, type=Raw)
        except _NOT_JSON:
            return [f"line {self._line_number + 1} is cut off; the frames before it are kept"]
        self._take(self._tail, self._line_number + 1)
        self._tail_taken = True
        return []

    def _take(self, line: bytes, number: int) -> None:
        if not line.strip():
            return
        try:
            try:
                self._add_frame(_decode_line(line))
            except _NOT_JSON:
                self._header_or_refusal(line)
        except CaromError as error:
            raise CaromError(f"line {number}: {error}") from None
        self._began = True

    def _header_or_refusal(self, line: bytes) -> None:
        """The slow road, which finds the words for what is wrong."""
        try:
            text = disk.decode(line)
            if not text.lstrip().startswith("{"):
                raise CaromError(f"each line must be one JSON object, not {text.strip()[:40]!r}")
            data = parse(text)
        except CaromError as error:
            raise CaromError(re.sub(r"^line \d+: ", "", str(error))) from None
        if "balls" not in data and not self._began:
            self._header(data)
            return
        if "balls" not in data:
            near = [key for key in data if key.lower().startswith("ball")]
            raise CaromError(
                unknown("key", near[0], ["balls"]) if near else "the key 'balls' is missing"
            )
        schema.convert(data, _Line)
        schema.convert(data, _Lists)
        try:
            json.dumps(data, allow_nan=False)
        except ValueError:
            raise CaromError("it holds a number that is not finite (NaN or Infinity)") from None
        raise CaromError("not valid JSON")

    def _header(self, data: dict[str, Any]) -> None:
        if isinstance(data.get("arena"), dict) and data["arena"].get("open") == {}:
            data["arena"]["open"] = []
        paddles = data.pop("paddles", None)
        scene = build_scene(read_table(data))
        self.recording = Recording(scene.replace(blocks=(), grid=None))
        self.recording.start_with(
            [block for block in scene.all_blocks if not block.wall],
            self._blocks("paddles", schema.convert({"paddles": paddles}, _Lists).paddles) or [],
        )

    def _add_frame(self, line: _QuickLine) -> None:
        if line.dt is not None and not 0 <= line.dt <= _MOST:
            raise CaromError(f"dt: must be seconds, 0 or more, not {line.dt:g}")
        balls = line.balls if isinstance(line.balls, list) else []
        removed = line.removed if isinstance(line.removed, list) else []
        self.recording.add_frame(
            [(_ball(number, ball), ball.held) for number, ball in enumerate(balls)],
            self._if_changed("blocks", line.blocks),
            self._if_changed("paddles", line.paddles),
            dt=line.dt,
            event=line.event,
            removed=set(map(_id, removed)),
        )
        if removed:
            self._lists["blocks"] = b""

    def _if_changed(self, key: str, raw: Raw) -> list[Block] | None:
        text = bytes(raw)
        if not text or text == self._lists[key]:
            return None
        self._lists[key] = text
        if key == "blocks" or len(text) > 1000:
            return self._blocks(key, _decode_blocks(text))
        # A paddle comes back to the same places again and again.
        if text not in self._paddles_seen:
            if len(self._paddles_seen) > _MOST_PADDLE_PLACES:
                self._paddles_seen.clear()
            self._paddles_seen[text] = self._blocks(key, _decode_blocks(text))
        return self._paddles_seen[text]

    def _blocks(
        self, key: str, lines: list[_BlockLine] | schema.Table | None
    ) -> list[Block] | None:
        if not isinstance(lines, list):
            return None if lines is None else []
        check_count("blocks", len(lines), limits.BLOCKS)
        if key == "paddles":
            return [_block(f"paddles[{i}]", line, f"paddle-{i}") for i, line in enumerate(lines)]
        blocks: dict[str, Block] = {}
        known = {}
        for number, line in enumerate(lines):
            if line.health is not None and line.health <= 0:
                continue
            block = known[line] = self._known.get(line) or _block(f"blocks[{number}]", line)
            if block.id in blocks and line.id is not None:
                raise CaromError(f"blocks[{number}].id: {block.id!r} stands twice in this frame")
            blocks[block.id] = block
        self._known = known
        return list(blocks.values())


def _id(written: str | float) -> str:
    return str(written).removesuffix(".0") if isinstance(written, float) else str(written)


def _ball(number: int, line: _BallLine) -> Ball:
    (x, y), (vx, vy) = line.position, line.velocity
    if line.radius is not None:
        ball = Ball(x, y, vx, vy, 2 * line.radius, 2 * line.radius, "round")
    elif line.size is not None:
        ball = Ball(x, y, vx, vy, *line.size, "box")
    else:
        raise CaromError(f"balls[{number}]: give either radius (a round ball) or size (a box)")
    # The full check is slow, and nearly every ball is far within the limits.
    if (
        abs(x) + abs(y) + abs(vx) + abs(vy) + ball.width + ball.height > _MOST
        or ball.width < 1
        or ball.height < 1
    ):
        check_ball(f"balls[{number}]", ball)
    return ball


def _block(key: str, line: _BlockLine, paddle_id: str = "") -> Block:
    place = line.rect or line.circle
    if place is None:
        raise CaromError(f"{key}: give either rect or circle")
    name = (
        _id(line.id) if line.id is not None else paddle_id or ",".join(f"{n:.10g}" for n in place)
    )
    if name.startswith("wall-"):
        name = f"block {name}"
    x, y, width, height = (
        place
        if len(place) == 4
        else (place[0] - place[2], place[1] - place[2], 2 * place[2], 2 * place[2])
    )
    health = None if line.health is None else max(1, round(min(line.health, 1e9)))
    shape: Any = "box" if line.rect else "round"
    paddle = bool(paddle_id) or line.paddle
    block = Block(
        name, x, y, width, height, shape, health, 0.0, 0.0, paddle, line.steer, line.color
    )
    check_block(key, block)
    return block


def load_recording(path: disk.PathLike) -> Recording:
    """Read a whole recording. If its last line is cut off, `warnings` says so."""
    return RecordingReader(path).read()
