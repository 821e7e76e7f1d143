"""A frame's list of blocks, or of paddles."""

import math

import msgspec
from msgspec import Raw

from carom import limits
from carom.errors import CaromError
from carom.files.log import values
from carom.files.log.block_forms import DEAD, Entry, OddEntry, entries
from carom.files.log.keys import Warn
from carom.files.log.outlines import looks_like_radians
from carom.files.log.records import NOT_JSON
from carom.scene import Block
from carom.scene.checks import check_block, check_count, check_numbers, is_color
from carom.scene.shaping import turned_by, with_points, with_rect

_MOST = limits.COORDINATE
_MOST_PADDLE_PLACES = 20_000
_decode = msgspec.json.Decoder(list[Entry]).decode


class _Changes(msgspec.Struct, forbid_unknown_fields=True):
    gone: list[str | int] = []
    changed: list[Entry] = []


class BlockReader:
    def __init__(self, paddles: bool, warn: Warn, y_up: bool) -> None:
        self.unread: list[tuple[int, tuple[str, ...]]] = []
        """For blocks of the latest list, by their place in it, the keys that are not read."""
        self._paddles = paddles
        self._warn = warn
        self._y_up = y_up
        self._text, self._has_list = b"", False
        self._entries: list[Entry] = []
        self._known: dict[Entry, Block] = {}
        self._unbreakable: set[Entry] = set()
        self._paddles_seen: dict[bytes, list[Block]] = {}

    def forget_text(self) -> None:
        """The next list is read even if it is the same as the last."""
        self._text = b""

    def read(self, raw: Raw | bytes, key: str) -> list[Block] | None:
        """The blocks that stand. None if they are as before."""
        text = bytes(raw)
        if text == self._text or text == b"null":
            return None
        # A paddle comes back to the same places again and again.
        blocks = self._paddles_seen.get(text) if self._paddles else None
        if blocks is None:
            blocks = self._blocks(self._decode(text, key), key)
            if self._paddles and len(text) <= 1000 and not self.unread:
                if len(self._paddles_seen) > _MOST_PADDLE_PLACES:
                    self._paddles_seen.clear()
                self._paddles_seen[text] = blocks
        self._text, self._has_list = text, True
        return blocks

    def read_changes(self, raw: Raw) -> list[Block]:
        """Give the blocks that stand after a frame's `block_changes`."""
        try:
            changes = msgspec.json.decode(raw, type=_Changes)
        except NOT_JSON as error:
            raise CaromError(f"block_changes: {error}") from None
        if not self._has_list or any(e.id is None for e in (*self._entries, *changes.changed)):
            raise CaromError("block_changes needs an earlier frame's blocks, and an id for each")
        by_id = {id_text(entry.id): entry for entry in (*self._entries, *changes.changed)}
        for name in map(id_text, changes.gone):
            by_id.pop(name, None)
        check_count("blocks", len(by_id), limits.BLOCKS)
        self.forget_text()
        return self._blocks(list(by_id.values()), "blocks")

    def _decode(self, text: bytes, key: str) -> list[Entry]:
        try:
            found = _decode(text)
        except NOT_JSON:
            found = None
        if found is None or not all(map(_has_one_shape, found)):
            found = list(entries(values.plain(text), key, self._warn, self._y_up))
            if found and not self._entries and all(entry is DEAD for entry in found):
                self._warn(f"all of {key!r} are marked as dead from the start, and are left out")
        check_count("blocks", len(found), limits.BLOCKS)
        if not self._has_list:
            self._warn_of_radians([entry.angle for entry in found if entry.angle])
        return found

    def _warn_of_radians(self, angles: list[float]) -> None:
        if angles and all(map(looks_like_radians, angles)):
            self._warn(f"'angle' is read as degrees, but {angles[0]:g} looks like radians")

    def _blocks(self, listed: list[Entry], key: str) -> list[Block]:
        unbreakable = self._unbreakable_among(listed)
        blocks: list[Block] = []
        known, ids, unread = {}, set(), []
        for number, entry in enumerate(listed):
            spent = entry.health is not None and entry.health <= 0
            if spent and not self._paddles and entry not in unbreakable:
                continue
            block = self._known.get(entry) or self._block(entry, key, number)
            if block is None:
                continue
            if not self._paddles:
                known[entry] = block
                if block.id in ids and block.id:
                    raise CaromError(
                        f"{key}[{number}].id: {block.id!r} appears twice in this frame"
                    )
                ids.add(block.id)
            if type(entry) is OddEntry:
                unread.append((len(blocks), entry.unread))
            blocks.append(block)
        self._entries, self._known, self._unbreakable = listed, known, unbreakable
        self.unread = unread
        return blocks

    def _unbreakable_among(self, listed: list[Entry]) -> set[Entry]:
        """A health below 0 means unbreakable, unless it has fallen there."""
        below = [(n, e) for n, e in enumerate(listed) if e.health is not None and e.health < 0]
        if not below:
            return set()
        by_place = {entry.place: entry for entry in self._entries}
        found = set()
        for number, entry in below:
            before = by_place.get(entry.place)
            if before is None and len(listed) == len(self._entries):  # it may have moved
                before = self._entries[number]
            if before is None or before.health is None or before in self._unbreakable:
                found.add(entry)
        return found

    def _block(self, entry: Entry, key: str, number: int) -> Block | None:
        """None for one that is dead: of no size, not finite, or past the limit."""
        if entry.rect:
            x, y, width, height = entry.rect
        elif entry.circle:
            x, y, radius = entry.circle
            x, y, width, height = x - radius, y - radius, 2 * radius, 2 * radius
        elif entry.points and all(abs(x) <= _MOST >= abs(y) for x, y in entry.points):
            x, y, width, height = 0.0, 0.0, 1.0, 1.0  # until it is given its outline
        else:
            return None
        usual = width > 0 and height > 0 and abs(x) + abs(y) + width + height <= _MOST
        if not usual and not (
            width and height and abs(x) <= _MOST >= abs(y) and math.isfinite(width + height)
        ):
            return None
        if entry.id is None or entry.id == "":
            name = f"paddle-{number}" if self._paddles else ""
        elif (name := id_text(entry.id)).startswith("wall-"):
            name = f"block {name}"
        health = entry.health
        block = Block(
            name,
            x,
            y,
            width,
            height,
            "box" if entry.rect else "round",
            max(1, round(min(health, 1e9))) if health and 0 < health < math.inf else None,
            0.0,
            0.0,
            self._paddles or entry.paddle,
            entry.steer,
            entry.color if entry.color and is_color(entry.color) else None,
        )
        if entry.steer or not usual:
            check_block(f"{key}[{number}]", block.replace(id="any"))
        if entry.points or (entry.rect and (entry.angle or entry.radius)):
            try:
                return self._shaped(block, entry)
            except CaromError as error:
                raise CaromError(f"{key}[{number}].{error}") from None
        return block

    def _shaped(self, block: Block, entry: Entry) -> Block:
        angle, radius = entry.angle if entry.angle % 360 else 0.0, entry.radius
        if entry.rect:
            if not 0 <= radius <= min(block.width, block.height) / 2:
                self._warn("a 'radius' is not read, since it is not from 0 to half its rect")
                radius = 0.0
            return with_rect(block, block.rect, angle, radius)
        points = entry.points or ()
        is_closed = len(points) > 3 and points[0] == points[-1]
        check_numbers("radius", radius)
        block = with_points(block, points[:-1] if is_closed else points, radius)
        return turned_by(block, angle) if angle else block


def _has_one_shape(entry: Entry) -> bool:
    return bool(entry.rect or entry.circle) != bool(entry.points)


def id_text(written: object) -> str:
    return str(written).removesuffix(".0") if isinstance(written, float) else str(written)
