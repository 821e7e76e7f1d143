"""Turn what was captured into the frames of a log, and those into a recording."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np

from carom.files.log.frames import FrameReader
from carom.files.log.records import decode_record
from carom.run.game_log import Floats
from carom.run.measured import Measured
from carom.run.recording import Recording, begin_at
from carom.scene import Block
from carom.scene.shaping import own_rect
from carom_games.capture import Capture, Play
from carom_games.layout import Body, Layout
from carom_games.shapes import block_of, point_places

Record = dict[str, Any]
AIMED = "aimed"
"""The event of a frame in which a hunt has shifted the ball."""
MOST_LAG = 2
"""A frame's line may need the tables of so many later frames."""
_A_LONG_LIST = 150
"""Bricks. After its first frame, only the changes to a longer list are written."""
_FRAMES_AT_ONCE, _NUMBERS_AT_ONCE = 4096, 500_000
_encode = msgspec.json.Encoder().encode


class BricksMove(Exception):
    """A brick's place is not its own, so it cannot stand for an id. Write again with no ids."""


class _Block(NamedTuple):
    place: tuple[float, ...]
    """A rect, or a circle."""
    health: float | None
    id: str | None = None
    shape: Block | None = None
    """If it is turned, rounded, a segment or a polygon. `place` is then its bounding box."""

    def as_record(self, name: str | None) -> Record:
        record: Record = {"rect" if len(self.place) == 4 else "circle": self.place}
        if self.shape:
            record = _shape_record(self.shape)
        return record | {k: v for k, v in (("id", name), ("health", self.health)) if v is not None}


def _shape_record(block: Block) -> Record:
    rect = own_rect(block)
    record = {"rect": tuple(rect)} if rect else {"points": list(map(tuple, block.points))}
    return record | {k: v for k, v in (("angle", block.angle), ("radius", block.radius)) if v}


def header_of(layout: Layout) -> Record:
    arena = {"arena": {"rect": layout.arena, "open": layout.open}} if layout.arena else {}
    rest = {
        "y_axis": layout.y_up and "up",
        "gravity": layout.gravity,
        "balls_collide": layout.balls_collide,
    }
    return {"format": 1, **arena, **{key: value for key, value in rest.items() if value}}


def frames_of(
    capture: Capture,
    layout: Layout,
    first: int = 0,
    like: Recording | None = None,
    events: Mapping[int, str] | None = None,
    has_changes_only: bool = False,
) -> list[bytes]:
    """Write each frame from `first` on as JSON. A brick that `like` has too keeps its id there.

    With `has_changes_only`, even a short list of bricks is written whole only as a play begins.
    """
    return begin_log(capture, layout, capture.count, first, like, events, has_changes_only)[1]


def begin_log(
    capture: Capture,
    layout: Layout,
    stop: int,
    first: int = 0,
    like: Recording | None = None,
    events: Mapping[int, str] | None = None,
    has_changes_only: bool = False,
) -> tuple["LogWriter", list[bytes]]:
    """Do as `frames_of`, up to the frame `stop`. Also give the writer, to go on with."""
    try:
        writer = LogWriter(layout, first, like)
        writer.longest_whole = 0 if has_changes_only else writer.longest_whole
        return writer, writer.write(capture, stop, events)
    except BricksMove:
        writer = LogWriter(layout, first, has_ids=False)
        return writer, writer.write(capture, stop, events)


def values_of(capture: Capture, layout: Layout, frames: range | None = None) -> Floats:
    """Give the layout's `refs`, by frame, ref and row. NaN where there is none."""
    span = range(capture.count) if frames is None else frames
    part = capture.excerpt([span], {key for key, _ in layout.refs})
    series = [part.series(*ref) for ref in layout.refs]
    rows = max((one.shape[1] for one in series), default=1)
    values = np.full((part.count, len(series), rows), np.nan)
    for place, one in enumerate(series):
        values[:, place, : one.shape[1]] = one
    return values


def recording_of(
    layout: Layout,
    frames: Sequence[bytes],
    plays: Sequence[Play] = (),
    first_frame: int = 0,
    measured: Measured | None = None,
    shots: Sequence[bytes] = (),
) -> Recording:
    """Read the frames as a log, so that the recording is what the saved file gives.

    `shots` are the lines of the test shots that follow the play.
    """
    reader, header = FrameReader(lambda place, text: None), _encode(header_of(layout))
    starts = {play.first_frame for play in plays} - {0}
    reader.take(1, decode_record(header))
    if first_frame:
        begin_at(reader.recording, first_frame)
    for number, frame in enumerate(frames):
        if number in starts:
            reader.take(number + 2, decode_record(header))
        reader.take(number + 2, decode_record(frame))
    for number, line in enumerate(shots[not frames :], len(frames) + 2):
        reader.take(number, decode_record(line))
    reader.recording.measured = measured
    reader.recording.settle()
    return reader.recording


class LogWriter:
    """Writes a capture's frames in order, some at a time."""

    def __init__(
        self, layout: Layout, first: int = 0, like: Recording | None = None, has_ids: bool = True
    ) -> None:
        self._layout, self._first, self._has_ids = layout, first, has_ids
        self.next_frame, self.longest_whole = first, _A_LONG_LIST
        self._last: dict[str, list[_Block]] = {}
        known = like.block_log.index().blocks if like else ()
        self._ids = {tuple(block.rect): block.id for block in known if block.id.isdigit()}
        self._numbers = map(str, itertools.count(1 + max(map(int, self._ids.values()), default=0)))

    def write(
        self, capture: Capture, stop: int, events: Mapping[int, str] | None = None
    ) -> list[bytes]:
        """Write up to the frame `stop`. It may raise `BricksMove`."""
        starts, lines = {self._first, *(play.first_frame for play in capture.plays)}, []
        events = {**dict.fromkeys(capture.aimed, AIMED), **(events or {})}
        while self.next_frame < stop:
            span = self._next_span(capture, stop)
            later = range(span.start, min(span.stop + MOST_LAG, capture.count))
            part = capture.excerpt([later], self._layout.tables)
            frames: list[Record] = [{"balls": []} for _ in later]
            _add_balls(frames, part, self._layout)
            own_starts = {start - span.start for start in starts if start in span}
            self._add_lists(frames[: len(span)], part, own_starts)
            for number, frame in zip(span, frames, strict=False):
                lines.append(
                    _encode(frame | {"event": events[number]} if number in events else frame)
                )
            self.next_frame = span.stop
        return lines

    def _next_span(self, capture: Capture, stop: int) -> range:
        frames = np.arange(self.next_frame, min(stop, self.next_frame + _FRAMES_AT_ONCE))
        for table in filter(None, map(capture.tables.get, self._layout.tables)):
            while len(frames) > 1 and table.count_numbers(frames)[1] > _NUMBERS_AT_ONCE:
                frames = frames[: len(frames) // 2]
        return range(self.next_frame, self.next_frame + len(frames))

    def _add_lists(self, frames: list[Record], part: Capture, starts: set[int]) -> None:
        """Add the bricks and the paddles where they change, and at the start of each play."""
        for key, bodies in (("blocks", self._layout.blocks), ("paddles", self._layout.paddles)):
            is_named = key == "paddles" and len({body.name for body in bodies}) == len(bodies)
            for frame, blocks in _lists_of(bodies, part, len(frames), starts, is_named):
                old, self._last[key] = self._last.get(key, []), blocks
                if blocks == old and frame not in starts:
                    continue
                if key == "blocks" and self._has_ids:
                    frames[frame] |= self._with_ids(old, blocks, frame in starts)
                else:
                    frames[frame][key] = [block.as_record(block.id) for block in blocks]

    def _with_ids(self, old: list[_Block], new: list[_Block], is_start: bool) -> Record:
        """Number the bricks by their places."""
        before, now, ids = {b.place: b for b in old}, {b.place: b for b in new}, self._ids
        gone = [place for place in before if place not in now]
        if len(now) < len(new) or (gone and len(now) == len(before)):
            raise BricksMove
        for place in now:
            if place not in ids:
                ids[place] = next(self._numbers)
        if is_start or len(new) <= self.longest_whole:
            return {"blocks": [block.as_record(ids[block.place]) for block in new]}
        changed = [b.as_record(ids[b.place]) for b in new if before.get(b.place) != b]
        return {"block_changes": {"gone": [ids[place] for place in gone], "changed": changed}}


def _add_balls(frames: list[Record], capture: Capture, layout: Layout) -> None:
    for ball in layout.balls:
        boxes = ball.body.by_frame(capture)
        velocities = ball.velocities(capture) if ball.is_velocity_sure else None
        for row in range(boxes.shape[1]):
            at = np.flatnonzero(~np.isnan(boxes[:, row]).any(axis=1))
            going = velocities[at, row].tolist() if velocities is not None else [None] * len(at)
            rows = zip(at.tolist(), boxes[at, row].tolist(), going, strict=True)
            for frame, (x, y, width, height), velocity in rows:
                entry: Record = {"position": (x, y)}
                if velocity and velocity[0] == velocity[0] and velocity[1] == velocity[1]:
                    entry["velocity"] = velocity
                entry |= {"radius": width / 2} if ball.body.is_round else {"size": (width, height)}
                frames[frame]["balls"].append(entry)


def _lists_of(
    bodies: Sequence[Body], part: Capture, count: int, starts: set[int], is_named: bool
) -> Iterator[tuple[int, list[_Block]]]:
    """Give all that stands, in each frame in which it may have changed."""
    if not bodies:
        return
    readers = [_BodyReader(body, part, is_named) for body in bodies]
    changed = np.concatenate([np.flatnonzero(np.diff(r.changes[:count])) + 1 for r in readers])
    for frame in sorted({0, *starts, *changed.tolist()}):
        yield frame, [block for reader in readers for block in reader.blocks_at(frame)]


class _BodyReader:
    def __init__(self, body: Body, part: Capture, is_named: bool) -> None:
        self.changes, boxes = body.changes(part), body.by_change(part)
        self._is_there = np.isfinite(boxes.sum(axis=2))
        with np.errstate(invalid="ignore"):
            corners = boxes[..., :2] - boxes[..., 2:] / 2
        pieces = (
            (boxes[..., :2], boxes[..., 2:3] / 2) if body.is_round else (corners, boxes[..., 2:])
        )
        self._places = np.concatenate(pieces, axis=2)
        table = part.tables.get(body.table)
        self._health = table.column(body.health) if table and body.health else None
        self._name = body.name if is_named else None
        self._body, self._boxes = body, boxes
        self._rows = None
        if table and body.has_points:
            self._rows = table.array[..., point_places(body, table.columns)]

    def blocks_at(self, frame: int) -> list[_Block]:
        change = self.changes[frame]
        is_there, places = self._is_there[change].tolist(), self._places[change].tolist()
        healths = [0] * len(places) if self._health is None else self._health[change].tolist()
        name, is_one = self._name, len(places) == 1
        blocks = {
            row: _Block(
                tuple(place),
                health if health > 0 else None,
                name and (name if is_one else f"{name}[{row}]"),
            )
            for row, (place, health) in enumerate(zip(places, healths, strict=False))
            if is_there[row]
        }
        if not self._body.is_shaped:
            return list(blocks.values())
        return [
            block._replace(place=tuple(shape.rect), shape=shape)
            for row, block in blocks.items()
            if (shape := self._shape_at(change, row))
        ]

    def _shape_at(self, change: int, row: int) -> Block | None:
        numbers = () if self._rows is None else self._rows[change, row].tolist()
        return block_of(self._body, self._boxes[change, row].tolist(), numbers)
