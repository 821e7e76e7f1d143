"""Find each label a place that covers no other label and no contact, and as little ink as it can.

Every label tries the same ring of places about its anchor. A coarse map of the ink prices them
all at once, and the labels then choose in order of rank. Outlines and arrows are tested exactly,
and a label would rather stand far off, on a leader line, than break one.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carom.geometry import Point, Rect, Vec, clamp_point
from carom_visualizer.figure.text import Line, block_size

Floats = NDArray[np.float64]

_TURNS = np.arange(16) * np.pi / 8
_RINGS = (5.0, 15.0, 30.0, 52.0, 82.0, 125.0, 185.0, 270.0)
_DIRECTIONS = np.vstack(
    [[0.0, 0.0], np.tile(np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]), (len(_RINGS), 1))]
)
_DISTANCES = np.concatenate([[0.0], np.repeat(_RINGS, len(_TURNS))])
_CORNERWARD = np.clip(_DIRECTIONS * 1.9, -1, 1)
_ALONG_LEADER = 12.0
"""The spacing of the points by which a leader line is kept clear."""

_CELL = 6.0
_INK_PRICE = 9.0
_SIDE_PRICE = 7.0
_LEADER_PRICE = 12.0
_SECOND_CHOICE_PRICE = 12.0
_INK_TO_SPARE = 3.0
_SAME_PLACE_BONUS = 26.0
_LEADER_FROM = 20.0
_BREAKING_PRICE = 400.0
SOLID = 0.6
"""Lines of this weight or more are outlines."""


@dataclass
class Label:
    key: Hashable
    lines: list[Line]
    anchor: Vec
    size: float
    toward: Vec = Vec(0.0, 0.0)
    """The preferred side of its anchor."""
    rank: int = 5
    """The lowest chooses first."""
    clearance: float = 0.0
    optional: bool = False
    """It lies near its anchor and on little ink, or else is left out."""
    may_cover_anchor: bool = False
    spot: Hashable | None = None
    second_choice: bool = False
    """Another anchor for the label with the same key. Only the better of the two is used."""
    pin: Vec | None = None
    """The way from its anchor to its middle, where an author has put it."""
    mark: str = ""
    template: str = ""
    symbols: tuple[str, ...] = ()


@dataclass
class Obstacles:
    lines: list[tuple[float, float, float, float, float]] = field(default_factory=list)
    """Two ends and a weight."""
    areas: list[tuple[Rect, float]] = field(default_factory=list)
    forbidden: list[Rect] = field(default_factory=list)


class Placed(NamedTuple):
    label: Label
    rect: Rect
    leader: tuple[Point, Point] | None
    on_ink: bool


class _Places(NamedTuple):
    """By label and candidate."""

    corner: Floats
    size: Floats
    distance: Floats
    ink: Floats
    breaks: NDArray[np.bool_]
    price: Floats


def label_size(label: Label, scale: float) -> tuple[float, float]:
    width, height = block_size(label.lines, label.size)
    return width + 6 * scale, height + 2 * scale


def place_labels(
    labels: Sequence[Label],
    bounds: Rect,
    obstacles: Obstacles,
    scale: float,
    memory: dict[Hashable, int],
) -> tuple[list[Placed], list[Label]]:
    """The labels placed, and those left out. `memory` keeps each where it was the last time."""
    if not labels:
        return [], []
    labels = sorted(labels, key=lambda label: (label.pin is None, label.rank))
    places = _price_places(labels, bounds, obstacles, scale)
    for row, label in enumerate(labels):
        second, choice = divmod(memory.get(label.key, -1), len(_DISTANCES))
        if second == label.second_choice:
            places.price[row, choice] -= _SAME_PLACE_BONUS
    cheapest = places.price[:, 1:].min(axis=1).tolist()
    beaten = {
        max(row, other, key=cheapest.__getitem__)
        for row, label in enumerate(labels)
        if label.second_choice
        for other in range(len(labels))
        if other != row and labels[other].key == label.key
    }
    page = _Page(bounds, obstacles.forbidden, scale)
    dropped = []
    for row, label in enumerate(labels):
        if label.pin is not None:
            page.pin(label, label.pin, bool(places.breaks[row, 0]))
        elif row not in beaten:
            chosen = page.place(label, _Places(*(array[row] for array in places)))
            if chosen is None:
                dropped.append(label)
            else:
                memory[label.key] = chosen + len(_DISTANCES) * label.second_choice
    return page.placed, dropped


def _price_places(
    labels: Sequence[Label], bounds: Rect, obstacles: Obstacles, scale: float
) -> _Places:
    sizes = np.array([label_size(label, scale) for label in labels])
    half = sizes[:, None] / 2
    anchors = np.array([label.anchor for label in labels])[:, None]
    clearance = np.array([label.clearance for label in labels])[:, None]
    wanted = (
        anchors + _DIRECTIONS * (_DISTANCES * scale + clearance)[:, :, None] + _CORNERWARD * half
    )
    for row, label in enumerate(labels):
        if label.pin is not None:
            wanted[row, 0] = label.anchor + label.pin
    centres = np.minimum(
        np.maximum(wanted, bounds[:2] + half), (bounds.right, bounds.bottom) - half
    )
    low, high = centres - half, centres + half

    ink = _ink_under(low, high, bounds, obstacles, _CELL * scale)
    reach = np.minimum(np.maximum(anchors, low), high) - anchors
    distance = np.maximum(np.hypot(reach[:, :, 0], reach[:, :, 1]) - clearance, 0) / scale
    price = _INK_PRICE * ink + distance + _LEADER_PRICE * (distance > _LEADER_FROM)
    price -= _SIDE_PRICE * (np.array([label.toward for label in labels]) @ _DIRECTIONS.T)
    price += _SECOND_CHOICE_PRICE * np.array([[label.second_choice] for label in labels])
    breaks = _breaks_an_outline(centres, half + 1.5 * scale, obstacles)
    return _Places(low, sizes, distance, ink, breaks, price + _BREAKING_PRICE * breaks)


def _breaks_an_outline(centres: Floats, half: Floats, obstacles: Obstacles) -> NDArray[np.bool_]:
    """A segment misses a box only if x, y or the segment's own normal separates them."""
    lines = np.array([line for line in obstacles.lines if line[4] >= SOLID], np.float32)
    if not len(lines):
        return np.zeros(centres.shape[:2], np.bool_)
    (mx, my), (dx, dy) = (lines[:, 2:4] + lines[:, :2]).T / 2, (lines[:, 2:4] - lines[:, :2]).T / 2
    x, y = centres[:, :, :1].astype(np.float32) - mx, centres[:, :, 1:].astype(np.float32) - my
    wide, high = half[:, :, :1].astype(np.float32), half[:, :, 1:].astype(np.float32)
    meets = (np.abs(x) <= wide + np.abs(dx)) & (np.abs(y) <= high + np.abs(dy))
    meets &= np.abs(x * dy - y * dx) <= wide * np.abs(dy) + high * np.abs(dx)
    return np.asarray(meets.any(axis=2))


class _Page:
    """The room that is left, as labels take theirs."""

    def __init__(self, bounds: Rect, forbidden: Sequence[Rect], scale: float) -> None:
        self.placed: list[Placed] = []
        self._bounds, self._taken, self._scale = bounds, list(forbidden), scale

    def pin(self, label: Label, offset: Vec, on_ink: bool) -> None:
        """Where its author put it, or as near to that as the picture allows."""
        half = Vec(*label_size(label, self._scale)) / 2
        centre = clamp_point(label.anchor + offset, self._bounds.grown(*-half))
        rect = Rect(*centre, 0, 0).grown(*half)
        gap = (clamp_point(label.anchor, rect) - label.anchor).length - label.clearance
        leader = self._leader(label, rect) if gap > _LEADER_FROM * self._scale else None
        self._taken.append(rect.grown(self._scale))
        self.placed.append(Placed(label, rect, leader, on_ink))

    def _leader(self, label: Label, rect: Rect) -> tuple[Vec, Vec]:
        end = clamp_point(label.anchor, rect)
        return label.anchor + (end - label.anchor).unit() * (label.clearance + 2 * self._scale), end

    def place(self, label: Label, places: _Places) -> int | None:
        """Take the cheapest place that is free, and give its number."""
        width, height = places.size.tolist()
        if width > self._bounds.width or height > self._bounds.height:
            return None
        usable = (_DISTANCES > 0) | label.may_cover_anchor
        if label.optional:
            usable = (places.distance <= _LEADER_FROM) & (places.ink <= _INK_TO_SPARE)
            usable &= ~places.breaks
        order = np.argsort(places.price, kind="stable")
        choices: list[int] = order[usable[order]].tolist()
        # The second time round, a leader may cross a label: that is better than no label at all.
        for may_cross in (False, True):
            for choice in choices:
                x, y = places.corner[choice].tolist()
                if any(
                    x < a + w and a < x + width and y < b + h and b < y + height
                    for a, b, w, h in self._taken
                ):
                    continue
                rect, leader, along = Rect(x, y, width, height), None, []
                if places.distance[choice] > _LEADER_FROM * 0.6 and not label.optional:
                    leader = start, end = self._leader(label, rect)
                    count = 2 + int((end - start).length / _ALONG_LEADER / self._scale)
                    along = [start + (end - start) * (n / count) for n in range(1, count)]
                if may_cross or not any(
                    other.rect.contains(point) for point in along for other in self.placed
                ):
                    self._taken += [
                        rect.grown(self._scale),
                        *(Rect(*point, 0, 0).grown(1) for point in along),
                    ]
                    self.placed.append(Placed(label, rect, leader, bool(places.ink[choice] > 0.5)))
                    return choice
        return None


def _ink_under(
    low: Floats, high: Floats, bounds: Rect, obstacles: Obstacles, cell: float
) -> Floats:
    """The ink in each rectangle, from a table of running sums over a coarse grid."""
    origin = np.array(bounds[:2])
    most = np.array([bounds.width // cell, bounds.height // cell]).astype(np.int64)
    grid = np.zeros((most[0] + 2, most[1] + 2))
    if obstacles.lines:
        lines = np.array(obstacles.lines)
        starts, steps = (lines[:, :2] - origin) / cell, (lines[:, 2:4] - lines[:, :2]) / cell
        counts = np.abs(steps).max(axis=1).astype(np.int64) + 1
        owner = np.repeat(np.arange(len(lines)), counts)
        share = (np.arange(len(owner)) - (counts.cumsum() - counts)[owner] + 0.5) / counts[owner]
        cells = np.floor(starts[owner] + steps[owner] * share[:, None]).astype(np.int64)
        inside = ((cells >= 0) & (cells <= most)).all(axis=1)
        np.maximum.at(grid, (cells[inside, 0] + 1, cells[inside, 1] + 1), lines[owner[inside], 4])
    for rect, weight in obstacles.areas:
        left, top, right, bottom = (
            max(0, round(value / cell)) + 1
            for value in (
                rect.left - bounds.x,
                rect.top - bounds.y,
                rect.right - bounds.x,
                rect.bottom - bounds.y,
            )
        )
        grid[left:right, top:bottom] += weight
    sums = grid.cumsum(axis=0).cumsum(axis=1)
    first = np.minimum(np.maximum((low - origin) / cell + 0.3, 0).astype(np.int64), most + 1)
    last = np.minimum(np.maximum((high - origin) / cell + 0.7, 0).astype(np.int64), most + 1)
    x0, y0, x1, y1 = first[:, :, 0], first[:, :, 1], last[:, :, 0], last[:, :, 1]
    ink: Floats = sums[x1, y1] - sums[x0, y1] - sums[x1, y0] + sums[x0, y0]
    return ink
