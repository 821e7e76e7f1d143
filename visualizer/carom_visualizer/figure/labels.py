"""A label, and the price of each place that it could take.

Every label tries the same ring of places about its anchor, and any box that it had in an earlier
figure. A coarse map of the ink prices them all at once. Outlines and arrows are tested exactly,
and a label would rather stand far off, on a leader line, than break one.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carom.geometry import Rect, Vec
from carom_visualizer.figure.obstacles import (
    Floats,
    Obstacles,
    count_crossings,
    gaps_to_outlines,
    ink_under,
    outlines_of,
)
from carom_visualizer.figure.text import Line, block_size

_TURNS = np.arange(16) * np.pi / 8
_RINGS = (5.0, 15.0, 30.0, 52.0, 82.0, 125.0, 185.0, 270.0)
_DIRECTIONS = np.vstack(
    [[0.0, 0.0], np.tile(np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]), (len(_RINGS), 1))]
)
DISTANCES = np.concatenate([[0.0], np.repeat(_RINGS, len(_TURNS))])
_CORNERWARD = np.clip(_DIRECTIONS * 1.9, -1, 1)
RING = len(DISTANCES)
"""The places about an anchor have the numbers below this. Those in an earlier box come next."""
_IN_A_BOX = np.array([(x, y) for x in (0, -1, 1) for y in (0, -1, 1)])
"""A label that has another size than its box shares the middle with it, or a side, or a corner."""

_CELL = 6.0
_INK_PRICE = 9.0
_SIDE_PRICE = 7.0
_LEADER_PRICE = 12.0
_SECOND_CHOICE_PRICE = 12.0
LEADER_FROM = 20.0
BREAKING_PRICE = 400.0
_TOUCHING, _CRAMPED, _CRAMPED_PRICE = 1.5, 4.0, 4.0
"""Gaps between a label and an outline, and the price of each pixel that the second one lacks."""
_BEYOND_PRICE, _MOST_CROSSINGS, _LIKELY = 14.0, 3.0, 24
"""Of each outline between a label and its anchor; and how many of its places are tested."""
_OWN_BOX_PRICE = -100.0
_STRAYING_PRICE = 0.5
"""For each pixel between a label and its earlier box."""
SOLID = 0.6
"""Lines of this weight or more are outlines."""


@dataclass
class Label:
    key: tuple[str, Hashable]
    """Its mark, and which of that mark's labels it is."""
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
    box: Rect | None = None
    """Where it lay in the figure that this one is to look like."""
    mark: str = ""
    template: str = ""
    symbols: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """What an arrangement calls it."""
        mark, key = self.key
        return mark + f" {key}" * bool(key) + " second" * self.second_choice


class Places(NamedTuple):
    """By label and candidate."""

    corner: Floats
    size: Floats
    distance: Floats
    ink: Floats
    breaks: NDArray[np.bool_]
    price: Floats


def label_size(label: Label, scale: float) -> tuple[float, float]:
    width, height = block_size(label.lines, label.size / scale)
    return (width + 6) * scale, (height + 2) * scale


def price_places(
    labels: Sequence[Label], bounds: Rect, obstacles: Obstacles, scale: float
) -> Places:
    sizes = np.array([label_size(label, scale) for label in labels])
    half = sizes[:, None] / 2
    anchors = np.array([label.anchor for label in labels])[:, None]
    clearance = np.array([label.clearance for label in labels])[:, None]
    wanted = (
        anchors + _DIRECTIONS * (DISTANCES * scale + clearance)[:, :, None] + _CORNERWARD * half
    )
    for row, label in enumerate(labels):
        if label.pin is not None:
            wanted[row, 0] = label.anchor + label.pin
    if has_boxes := any(label.box for label in labels):
        boxes = np.array([label.box or (0, 0, 0, 0) for label in labels])[:, None]
        box_half = boxes[:, :, 2:] / 2
        middles = boxes[:, :, :2] + box_half
        wanted = np.concatenate([wanted, middles + _IN_A_BOX * (box_half - half)], axis=1)
    centres = np.minimum(
        np.maximum(wanted, bounds[:2] + half), (bounds.right, bounds.bottom) - half
    )
    low, high = centres - half, centres + half

    ink = ink_under(low, high, bounds, obstacles, _CELL * scale)
    reach = np.minimum(np.maximum(anchors, low), high) - anchors
    distance = np.maximum(np.hypot(reach[:, :, 0], reach[:, :, 1]) - clearance, 0) / scale
    outlines = outlines_of(obstacles, SOLID)
    gaps = gaps_to_outlines(centres, half, outlines) / scale
    breaks = gaps <= _TOUCHING
    price = _INK_PRICE * ink + distance + _LEADER_PRICE * (distance > LEADER_FROM)
    price += _CRAMPED_PRICE * (_CRAMPED - np.clip(gaps, 0, _CRAMPED))
    price[:, :RING] -= _SIDE_PRICE * (np.array([one.toward for one in labels]) @ _DIRECTIONS.T)
    price += _SECOND_CHOICE_PRICE * np.array([[label.second_choice] for label in labels])
    # Beyond an outline, a label seems to mean something else. Only likely places are tested.
    rows = np.arange(len(labels))[:, None]
    likely = np.argsort(price + BREAKING_PRICE * breaks, axis=1)[:, :_LIKELY]
    way = reach[rows, likely]
    length = np.maximum(np.linalg.norm(way, axis=2), 1e-9)
    starts = anchors + way * np.minimum((clearance + 2 * scale) / length, 1)[:, :, None]
    crossings = np.full(price.shape, _MOST_CROSSINGS)
    crossings[rows, likely] = count_crossings(starts, anchors + way, outlines)
    price += _BEYOND_PRICE * np.minimum(crossings, _MOST_CROSSINGS)
    price += distance * np.array([[label.optional] for label in labels])
    if has_boxes:
        has_box = np.array([[label.box is not None] for label in labels])
        strays = np.linalg.norm(centres - middles, axis=2) / scale
        price += _STRAYING_PRICE * strays * has_box
        # A label that is as it was stays. One that has grown may touch an outline, but no more.
        has_grown = np.abs(box_half - half).max(axis=2) > 0.25 * scale
        breaks[:, RING:] = (gaps[:, RING:] < 0) & has_grown
        own = _OWN_BOX_PRICE + 0.1 * (distance + strays / 2)[:, RING:]
        price[:, RING:] = np.where(has_box, own, np.inf)
    return Places(low, sizes, distance, ink, breaks, price + BREAKING_PRICE * breaks)
