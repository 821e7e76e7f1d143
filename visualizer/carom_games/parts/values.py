"""Every single number that the game keeps, as it goes from frame to frame."""

from functools import cached_property, lru_cache, partial

import numpy as np

from carom import limits
from carom.run.game_log import Flags, Floats
from carom_games.capture import Capture
from carom_games.layout import Body, Ref
from carom_games.parts.words import is_on_axis, suggests
from carom_games.tables import Table

_FEW_ROWS = 40
_ROWS_AT_ONCE = 200_000
MOSTLY_KNOWN = 0.6
"""The share of frames that must have a value. A new object is found up to a second late."""
_KEPT_BODIES = 8
_FOLLOWS = 0.95
_ROUNDING = 1.01


class Values:
    """Of a list that may hold balls, those of its first row."""

    def __init__(self, capture: Capture, takes_long_lists: bool = False) -> None:
        self.capture, self._takes_long_lists = capture, takes_long_lists
        self.varying: dict[Ref, Floats] = {}
        self.constant: dict[Ref, float] = {}
        is_large = any(table.array.size > _ROWS_AT_ONCE * 4 for table in capture.tables.values())
        self.boxes = lru_cache(2 if is_large else _KEPT_BODIES)(
            partial(Body.by_change, capture=capture)
        )
        """A body's `by_change`."""
        frames = np.arange(capture.count)
        for table in capture.tables.values():
            if table.kind == "drawn" or not self.may_hold_balls(table):
                continue
            changes = table.changes_at(frames)
            for column in table.columns:
                values = table.column(column)[:, 0]
                known = values[np.isfinite(values)]
                if known.size and known.min() != known.max():
                    self.varying[table.key, column] = values[changes]
                elif known.size:
                    self.constant[table.key, column] = float(known[0])

    def may_hold_balls(self, table: Table) -> bool:
        """A long list more often holds particles, unless its name says otherwise."""
        rows, info = table.array.shape[1], table.info
        is_likely = self._takes_long_lists or suggests("ball", info.name, info.class_name)
        return bool(rows <= (limits.BALLS if is_likely else _FEW_ROWS))

    def name(self, ref: Ref) -> str:
        return self.capture.tables[ref[0]].name + ref[1]

    def has_size(self, *lengths: float) -> bool:
        """A variable that is named like a size has one of these values. A glow's seldom is."""
        return not self._sizes.isdisjoint(lengths)

    @cached_property
    def _sizes(self) -> set[float]:
        tables = self.capture.tables
        sizes: set[float] = set()
        for ref in (*self.constant, *self.varying):
            if tables[ref[0]].info.holds != "picture" and suggests("size", ref[1]):
                sizes.update(np.unique(self.varying.get(ref, self.constant.get(ref, 0)))[:20])
        return sizes

    def following(self, path: Floats, frames: Flags, lag: int = 0) -> dict[Ref, float]:
        """Those that keep a steady offset from `path` in these frames, each with that offset.

        With a `lag`, they follow it that many frames late.
        """
        at = np.flatnonzero(frames)
        at = sample(at[(at + lag >= 0) & (at + lag < len(path))], 400)
        if len(at) < 3 or np.ptp(path[at]) <= 4 * _ROUNDING:
            return {}
        found = {}
        for ref, series in self.varying.items():
            offsets = series[at + lag] - path[at]
            if np.isfinite(offsets).mean() >= MOSTLY_KNOWN:
                offsets = offsets[np.isfinite(offsets)]
                usual = float(np.median(offsets))
                if (np.abs(offsets - usual) <= _ROUNDING).mean() >= _FOLLOWS:
                    found[ref] = usual
        return found

    def apart(self, x: dict[Ref, float], y: dict[Ref, float]) -> list[dict[Ref, float]]:
        """On a diagonal, the same values follow x and y. Then only their names tell which."""
        both = [ref for ref in x if ref in y]
        named = [ref for ref in both if is_on_axis(1, self.name(ref))]
        for_y = named or both[1::2]
        return [
            {ref: offset for ref, offset in x.items() if ref not in for_y},
            {ref: offset for ref, offset in y.items() if ref in for_y or ref not in both},
        ]


def sample(items: np.ndarray, most: int) -> np.ndarray:
    """Evenly spread."""
    return items if len(items) <= most else items[np.linspace(0, len(items) - 1, most).astype(int)]


def in_parts(frames: np.ndarray, rows: int) -> list[np.ndarray]:
    """Split frames, so that so many rows in each frame of a part fit in a few megabytes."""
    return np.array_split(frames, 1 + len(frames) * rows // _ROWS_AT_ONCE)


def is_list(table: Table) -> bool:
    return table.kind == "many" or table.array.shape[1] > 1
