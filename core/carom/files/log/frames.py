"""Build a recording from a log's records: its header, its frames, and lists of frames."""

import re
from collections.abc import Callable
from functools import partial
from typing import ParamSpec

import msgspec
from msgspec import Raw, Struct

from carom.errors import CaromError, unknown
from carom.files import parsing
from carom.files.disk import NOT_TEXT
from carom.files.log import header, hints, values
from carom.files.log.balls import BallReader, BallRemarks
from carom.files.log.blocks import BlockReader
from carom.files.log.header import Header, read_header
from carom.files.log.keys import ONE_PADDLE, Fields, meanings
from carom.files.log.records import (
    FRAME_WORD,
    NOT_JSON,
    Place,
    Record,
    decode_list,
    decode_record,
    in_words,
)
from carom.files.log.signs import BALLS_KEY
from carom.run.game_log import BrokenBall
from carom.run.recording import Recording, count_frames
from carom.scene import Block, Scene

_MOST_WARNINGS = 8
_MOST_LAYOUTS = 256
_LISTS = ("blocks", "paddles")
_LIST_OF_OBJECTS = re.compile(rb"\[\s*+\{")
_P = ParamSpec("_P")
_Unread = list[tuple[int, tuple[str, ...]]]


class _Layout(Struct):
    """Which of a record's keys hold what."""

    balls: str | None
    blocks: list[str]
    paddles: list[str]
    dt: str | None
    event: str | None
    removed: str | None
    doubled: list[str]
    """The meanings that several keys have."""


class FrameReader:
    recording: Recording
    _blocks: BlockReader
    _paddles: BlockReader

    def __init__(self, skip: Callable[[Place, bytes], None]) -> None:
        self.warnings: dict[str, str] = {}
        """Each text, and the same with the line of its first cause."""
        self.count = 0
        """How many frames have been read."""
        self.defers = False
        """The recording is in use, so it changes only at `commit`: a bad line then does no harm."""
        self._deferred: list[tuple[Place, Callable[[], None]]] = []
        self._ball_remarks = BallRemarks()
        self._skip = skip
        self._place: Place = 0
        self._layouts: dict[tuple[str, ...], _Layout] = {}
        self._own_keys: set[str] = set()
        """Keys that might have been lists of blocks, and proved to be the game's own."""
        self._list_keys: set[str] = set()
        """Keys from which blocks have been read."""
        self._header_record: Record = {}
        self._header_at = 0
        self._new_run = False
        self._first_blocks: list[Block] | None = None
        self._first_paddles: list[Block] | None = None
        self._start(Header(Scene(balls=())))

    def take(self, place: Place, record: Record) -> None:
        self._place = place
        try:
            layout = self._layouts.get(tuple(record)) or self._layout(record)
            if layout.balls:
                self._add_frame(record, layout, layout.balls)
                return
            frames = self._take_other(record)
        except CaromError as error:
            raise CaromError(f"{in_words(place)}: {error}") from None
        for number, frame in enumerate(frames, 1):
            self.take((place if isinstance(place, int) else place[0], number), frame)

    def commit(self) -> None:
        """Make the deferred changes to the recording."""
        deferred, self._deferred = self._deferred, []
        for place, change in deferred:
            try:
                change()
            except CaromError as past_a_limit:
                # The frames before this one are in, so the recording must agree with them.
                self.recording.hits.pop(count_frames(self.recording), None)
                self.recording.settle()
                raise CaromError(f"{in_words(place)}: {past_a_limit}") from None

    def _change(self, method: Callable[_P, None], *args: _P.args, **kwargs: _P.kwargs) -> None:
        if self.defers:
            self._deferred.append((self._place, partial(method, *args, **kwargs)))
        else:
            method(*args, **kwargs)

    def _warn(self, text: str) -> None:
        if text not in self.warnings and len(self.warnings) < _MOST_WARNINGS:
            self.warnings[text] = f"{in_words(self._place)}: {text}"

    def _layout(self, record: Record) -> _Layout:
        keys = meanings(tuple(key for key in record if key not in self._own_keys))
        first = {meaning: spellings[0] for meaning, spellings in keys.items()}
        # Once a log has used the format's own word for a list, other words for it are the game's.
        blocks, paddles = (
            [name] if name in record else [] if name in self._list_keys else found
            for name, found in (
                ("blocks", keys.get("blocks", [])[:1]),
                ("paddles", keys.get("paddles", [])[:1] + keys.get(ONE_PADDLE, [])),
            )
        )
        balls = first.get("balls")
        has_settings = any(key in keys for key in header.SETTINGS)
        if balls and has_settings and _describes_ball(record[balls]):
            balls = None
        elif balls and "arena" in keys and not self._header.settings.arena:
            self._warn("'arena' is read only in a header: a first line with no balls")
        doubled = [name for name in ("balls", *_LISTS) if len(keys.get(name, ())) > 1]
        dt, event, removed = (first.get(name) for name in ("dt", "event", "removed"))
        layout = _Layout(balls, blocks, paddles, dt, event, removed, doubled)
        if len(self._layouts) > _MOST_LAYOUTS:
            self._layouts.clear()
        if not has_settings or balls:
            self._layouts[tuple(record)] = layout
        return layout

    def _add_frame(self, record: Record, layout: _Layout, balls_key: str) -> None:
        if layout.doubled:
            self._compare_doubled(record, layout.doubled)
        balls = self._balls.read(record[balls_key], balls_key, self.count)
        blocks = self._list(self._blocks, record, layout.blocks) if layout.blocks else None
        if "block_changes" in record:
            blocks = self._blocks.read_changes(record["block_changes"])
        paddles = self._list(self._paddles, record, layout.paddles) if layout.paddles else None
        event = hints.event(record[layout.event]) if layout.event else None
        removed = hints.removed(record[layout.removed]) if layout.removed else ()
        if self._new_run:
            self._new_run, event = False, event or "new run"
            blocks = self._first_blocks if blocks is None else blocks
            paddles = self._first_paddles if paddles is None else paddles
            self._change(self.recording.block_log.start_new_run)
        dt = hints.dt(record[layout.dt]) if layout.dt else None
        add = self.recording.add_frame
        if self.defers:
            self._change(add, balls, blocks, paddles, dt=dt, event=event, removed=removed)
        else:  # the same, and quicker
            add(balls, blocks, paddles, dt=dt, event=event, removed=removed)
        self.count += 1
        if (remarks := self._ball_remarks).broken or remarks.unread:
            self._change(self._note_balls, remarks.broken, remarks.unread)
            remarks.broken, remarks.unread = [], []
        if self._blocks.unread or self._paddles.unread:
            self._note_unread(blocks, paddles)
        if removed:
            self._blocks.forget_text()

    def _compare_doubled(self, record: Record, doubled: list[str]) -> None:
        # A count, such as of the balls that are left, does not conflict with a list.
        lists = {key: raw for key, raw in record.items() if _is_container(raw)}
        for meaning in doubled:
            Fields(lists, "", self._warn).get(meaning)

    def _list(self, reader: BlockReader, record: Record, keys: list[str]) -> list[Block] | None:
        key = keys[0]
        raw = record[key] if len(keys) == 1 else b"[%b]" % b",".join(record[k] for k in keys)
        try:
            blocks = reader.read(raw, key)
        except CaromError as error:
            # Beside the format's own `balls`, a key such as `paddle` may be the game's own.
            may_be_own = "balls" in record or not _is_container(raw)
            if key in _LISTS or key in self._list_keys or not may_be_own:
                raise
            if reader is self._paddles or _is_container(raw):
                self._warn(f"{key!r} is not read: {error}")
            self._own_keys.update(keys)
            self._layouts.clear()
            return None
        if blocks and key not in self._list_keys:
            self._list_keys.add(key)
            self._layouts.clear()
        return blocks

    def _note_balls(self, broken: list[BrokenBall], unread: list[str]) -> None:
        self.recording.broken_balls += broken
        for key in unread:
            self.recording.unknown_keys.setdefault(key, set()).add("")

    def _note_unread(self, blocks: list[Block] | None, paddles: list[Block] | None) -> None:
        of_blocks, of_paddles = self._blocks.unread, self._paddles.unread
        self._blocks.unread, self._paddles.unread = [], []
        self._change(self._name_unread, of_blocks if blocks else [], of_paddles, paddles)

    def _name_unread(
        self, of_blocks: _Unread, of_paddles: _Unread, paddles: list[Block] | None
    ) -> None:
        log = self.recording.block_log
        named = [(log.own_id(log.identity.name_at(n), False), keys) for n, keys in of_blocks]
        if paddles:
            named += [(log.own_id(paddles[n].id, True), keys) for n, keys in of_paddles]
        for name, keys in named:
            for key in keys:
                self.recording.unknown_keys.setdefault(key, set()).add(name)

    def _take_other(self, record: Record) -> list[Record]:
        """A record with no balls: a header, other output, or one that holds the frames."""
        frames, record = _unwrapped(record)
        keys = meanings(tuple(record))
        began = self.count > 0
        marks = header.SETTINGS if began else (*header.KEYS, "paddles")
        if any(key in keys for key in marks) or (began and frames) or self._repeats_header(record):
            self._take_header(record)
        elif not frames:
            text = msgspec.json.encode(record)
            if FRAME_WORD.search(text):
                near = [key for key in record if key.lower().startswith("bal")]
                raise CaromError(
                    unknown("key", near[0], ["balls"]) if near else "the key 'balls' is missing"
                )
            self._skip(self._place, text)
        return frames

    def _repeats_header(self, record: Record) -> bool:
        return bool(record) and record == self._header_record

    def _take_header(self, record: Record) -> None:
        frames = self.count
        if not frames:
            record = self._header_record = self._header_record | record
        found = read_header(parsing.parse(_text(record)), self._warn)
        if not frames:
            self._start(found)
        elif key := found.differs_from(self._header):
            raise CaromError(
                f"a second run begins here, and its {key} differs from the first's; "
                "put each run in a file of its own"
            )
        # A game that writes its header before every frame has not started again.
        elif frames - self._header_at > 1:
            self._new_run = True
            self._make_readers()
        self._header_at = frames
        if frames and not self._new_run:
            return
        layout = self._layout(record)
        self._first_blocks, self._first_paddles = found.blocks, None
        if found.blocks and layout.blocks:
            self._list_keys.update(layout.blocks)
            self._layouts.clear()
        if layout.blocks and not found.has_listed_blocks:
            listed = self._list(self._blocks, record, layout.blocks) or []
            self._first_blocks = listed + (found.blocks or []) or None
        if layout.paddles:
            self._first_paddles = self._list(self._paddles, record, layout.paddles)
        if not frames:
            self.recording.block_log.add_frame(
                0, self._first_blocks or [], self._first_paddles or []
            )
            self._note_unread(self._first_blocks, self._first_paddles)
        self._make_readers()

    def _start(self, found: Header) -> None:
        self._header = found
        self.recording = Recording(found.settings)
        self.recording.speed_is_given = found.speed_is_given
        self.recording.measured = found.measured
        self.recording.unknown_keys.update({key: {""} for key in found.unread})
        if arena := found.settings.arena:
            self.recording.block_log.hidden.arena = arena.rect
        self._make_readers()

    def _make_readers(self) -> None:
        y_up = self._header.settings.y_axis == "up"
        self._balls = BallReader(self._ball_remarks, self._warn, y_up)
        self._blocks = BlockReader(False, self._warn, y_up)
        self._paddles = BlockReader(True, self._warn, y_up)


def _is_container(raw: Raw | bytes) -> bool:
    return memoryview(raw)[0] in b"[{"


def _describes_ball(raw: Raw) -> bool:
    """A header may give the ball's size or speed. With no place, that is not a frame."""
    data = values.plain(raw)
    if not isinstance(data, dict):
        return not isinstance(data, list | None)
    places = {"position", "center", "rect", "x", "cx", "left"}
    return bool(data) and places.isdisjoint(meanings(tuple(data)))


def _text(record: Record) -> str:
    try:
        return msgspec.json.encode(record).decode()
    except UnicodeError:
        raise CaromError(NOT_TEXT) from None


def _unwrapped(record: Record) -> tuple[list[Record], Record]:
    """The frames that a record such as {"frames": […]} holds, and its other keys."""
    for key, raw in record.items():
        if _LIST_OF_OBJECTS.match(raw) and BALLS_KEY.search(raw):
            rest = {other: value for other, value in record.items() if other != key}
            try:
                frames = [decode_record(item) for item in decode_list(raw)]
            except NOT_JSON:
                raise CaromError(f"{key}: each item must be an object") from None
            for name in ("header", "meta"):
                if name in rest and memoryview(rest[name])[0] == ord("{"):
                    rest |= decode_record(rest.pop(name))
            return frames, rest
    return [], record
