"""Turn what was captured into the frames of a log, and those into a recording."""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

import msgspec
import numpy as np

from carom.files.log.frames import FrameReader
from carom.files.log.records import decode_record
from carom.run.game_log import Floats
from carom.run.recording import Recording, begin_at
from carom_games.capture import Capture, Play
from carom_games.layout import Body, Layout

Record = dict[str, Any]
AIMED = "aimed"
"""The event of a frame in which a hunt has shifted the ball."""


def header_of(layout: Layout) -> Record:
    arena = {"arena": {"rect": layout.arena, "open": layout.open}} if layout.arena else {}
    return {"format": 1, **arena, **({"y_axis": "up"} if layout.y_up else {})}


def frames_of(
    capture: Capture, layout: Layout, first: int = 0, like: Recording | None = None
) -> list[Record]:
    """From the frame `first` on. A brick that `like` has too gets the id that it has there."""
    capture = capture.since(first) if first else capture
    frames: list[Record] = [{"balls": []} for _ in range(capture.count)]
    _add_balls(frames, capture, layout)
    starts = [play.first_frame for play in capture.plays if play.first_frame < capture.count]
    for key, bodies in (("blocks", layout.blocks), ("paddles", layout.paddles)):
        if bodies:
            _add_list(frames, key, [_Listed(body, capture) for body in bodies], starts)
    _number_bricks([frame["blocks"] for frame in frames if "blocks" in frame], like)
    for play in capture.plays:
        for frame, taped in zip(frames[play.first_frame :], play.tape, strict=False):
            if "aim" in taped:
                frame["event"] = AIMED
    return frames


def values_of(capture: Capture, layout: Layout) -> Floats:
    """By frame, each of the layout's `refs`, and row. NaN where there is none."""
    series = [capture.series(*ref) for ref in layout.refs]
    rows = max((one.shape[1] for one in series), default=1)
    values = np.full((capture.count, len(series), rows), np.nan)
    for place, one in enumerate(series):
        values[:, place, : one.shape[1]] = one
    return values


def recording_of(records: Iterable[Record], first_frame: int = 0) -> Recording:
    """Through the reader of logs, so that it is what the saved file gives."""
    reader = FrameReader(lambda place, text: None)
    for line, record in enumerate(records, 1):
        reader.take(line, decode_record(msgspec.json.encode(record)))
        if line == 1 and first_frame:
            begin_at(reader.recording, first_frame)
    reader.recording.settle()
    return reader.recording


def with_headers(frames: list[Record], headers: Mapping[int, Record]) -> list[Record]:
    """Each header goes before the frame of its number."""
    records = list(frames)
    for first in sorted(headers, reverse=True):
        records.insert(first, headers[first])
    return records


class _Played(Protocol):
    plays: list[Play]


def with_headers_of(frames: list[Record], played: _Played, layout: Layout) -> list[Record]:
    """With the layout's header first, and before each later play."""
    starts = (play.first_frame for play in played.plays if play.first_frame < len(frames))
    return with_headers(frames, dict.fromkeys((0, *starts), header_of(layout)))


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


class _Listed:
    """The entries of a body of blocks, or of paddles."""

    def __init__(self, body: Body, capture: Capture) -> None:
        self.body, self.changes = body, body.changes(capture)
        self._boxes = body.by_change(capture)
        table = capture.tables.get(body.table)
        self._health = table.column(body.health) if table and body.health else None

    def entries(self, frame: int, is_named: bool) -> list[Record]:
        change, entries = self.changes[frame], []
        boxes = self._boxes[change]
        for row in np.flatnonzero(np.isfinite(boxes).all(axis=1)).tolist():
            x, y, width, height = boxes[row].tolist()
            entry: Record = {"rect": (x - width / 2, y - height / 2, width, height)}
            if self.body.is_round:
                entry = {"circle": (x, y, width / 2)}
            if is_named:
                entry["id"] = self.body.name + f"[{row}]" * (len(boxes) > 1)
            if self._health is not None and (health := float(self._health[change, row])) > 0:
                entry["health"] = health
            entries.append(entry)
        return entries


def _add_list(frames: list[Record], key: str, lists: list[_Listed], starts: list[int]) -> None:
    """Only where it changes, and at the start of each play."""
    changed = [np.flatnonzero(np.diff(listed.changes)) + 1 for listed in lists]
    names = [listed.body.name for listed in lists]
    is_named, last = key == "paddles" and len(set(names)) == len(names), None
    for frame in sorted({*starts, *np.concatenate(changed).tolist()}):
        entries = [entry for listed in lists for entry in listed.entries(frame, is_named)]
        if entries != last or frame in starts:
            frames[frame][key] = last = entries


def _number_bricks(lists: list[list[Record]], like: Recording | None) -> None:
    """By their places. Bricks that move get no ids, and the reader of logs follows them."""
    places = [[entry.get("rect") or entry["circle"] for entry in entries] for entries in lists]
    sets = list(map(set, places))
    moves = any(0 < len(old - new) == len(new - old) for old, new in itertools.pairwise(sets))
    if moves or any(len(s) < len(p) for s, p in zip(sets, places, strict=True)):
        return
    known = like.block_log.index().blocks if like else ()
    ids = {tuple(block.rect): block.id for block in known if block.id.isdigit()}
    numbers = map(str, itertools.count(1 + max(map(int, ids.values()), default=0)))
    for entries, own in zip(lists, places, strict=True):
        for entry, place in zip(entries, own, strict=True):
            entry["id"] = ids.get(place) or ids.setdefault(place, next(numbers))
