"""Give each label its cheapest place that covers no other text, no leader and no contact.

Pinned labels choose first, then those that have a box from an earlier figure, and then the rest
in order of rank.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carom.geometry import Rect, clamp_point, rect_hits_rect
from carom_visualizer.figure import leaders
from carom_visualizer.figure.clipping import all_inside
from carom_visualizer.figure.labels import (
    BREAKING_PRICE,
    DISTANCES,
    LEADER_FROM,
    RING,
    Label,
    Places,
    price_places,
)
from carom_visualizer.figure.leaders import Segment
from carom_visualizer.figure.obstacles import (
    Obstacles,
)

_INK_TO_SPARE = 3.0
_SAME_PLACE_BONUS = 26.0
_LEADER_DRAWN_FROM = 12.0
_CROSSING_PRICE, _SLANTING_PRICE = 40.0, 30.0
"""Of two leaders that cross, and of one that does not take the shortest way."""


class Placed(NamedTuple):
    label: Label
    rect: Rect
    leader: Segment | None
    on_ink: bool
    has_moved: bool = False
    """It had a box, and does not cover the middle of that."""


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
    places = price_places(labels, bounds, obstacles, scale)
    for row, label in enumerate(labels):
        second, choice = divmod(memory.get(label.key, -1), RING)
        if second == label.second_choice:
            places.price[row, choice] -= _SAME_PLACE_BONUS
    cheapest = places.price[:, 1:].min(axis=1).tolist()
    beaten = {
        max(row, other, key=lambda n: (labels[n].box is None, cheapest[n]))
        for row, label in enumerate(labels)
        if label.second_choice
        for other in range(len(labels))
        if other != row and labels[other].key == label.key
    }
    page, waiting, dropped = _Page(bounds, obstacles, scale), [], []

    def remember(label: Label, own: Places, chosen: int) -> None:
        nearest = np.abs(own.corner[:RING] - own.corner[chosen]).sum(axis=1).argmin()
        memory[label.key] = int(nearest) + RING * label.second_choice

    for row, label in enumerate(labels):
        own = Places(*(array[row] for array in places))
        if label.pin is not None:
            page.pin(label, own)
        elif row not in beaten and label.box and (chosen := page.keep_box(label, own)):
            remember(label, own, chosen)
        elif row not in beaten:
            waiting.append((label, own))
    for label, own in waiting:
        if (chosen := page.place(label, own)) is None:
            dropped.append(label)
        else:
            remember(label, own, chosen)
    return page.placed, dropped


class _Page:
    """The room that is left, as labels take theirs."""

    def __init__(self, bounds: Rect, obstacles: Obstacles, scale: float) -> None:
        self.placed: list[Placed] = []
        self._bounds, self._taken, self._scale = bounds, list(obstacles.forbidden), scale
        self._texts, self._leaders = list(obstacles.texts), list(obstacles.leaders)

    def pin(self, label: Label, places: Places) -> None:
        """Put it where its author did, or as near to that as the picture and its text allow."""
        rect = self._beside_texts(wanted := _rect(places, 0))
        gap = (clamp_point(label.anchor, rect) - label.anchor).length - label.clearance
        leader = None
        if gap > LEADER_FROM * self._scale:
            leader = self._best_leader(label, rect)[1]
        self._take(Placed(label, rect, leader, bool(places.breaks[0]), rect != wanted))

    def _beside_texts(self, rect: Rect) -> Rect:
        """Push a box off the text that it covers, by the shortest way that is free."""
        moves = (
            rect._replace(**side)
            for text in (one.grown(self._scale) for one in self._texts if rect_hits_rect(rect, one))
            for side in (
                {"x": text.left - rect.width},
                {"x": text.right},
                {"y": text.top - rect.height},
                {"y": text.bottom},
            )
        )
        free = (
            moved
            for moved in moves
            if all_inside(moved.corners(), self._bounds.grown(0.01))
            and not any(rect_hits_rect(moved, text) for text in self._texts)
        )
        return min(free, key=lambda moved: (moved.centre - rect.centre).length, default=rect)

    def keep_box(self, label: Label, places: Places) -> int | None:
        """Take the label's earlier box if that is still good, and give the place's number."""
        order = RING + np.argsort(places.price[RING:], kind="stable")
        choices = order[~places.breaks[order]].tolist()
        return self._take_first(label, places, choices)

    def place(self, label: Label, places: Places) -> int | None:
        """Take the cheapest place that is free, and give its number."""
        order = np.argsort(places.price[:RING], kind="stable")
        choices = order[self._usable(label, places)[order]].tolist()
        return self._take_first(label, places, choices)

    def _usable(self, label: Label, places: Places) -> NDArray[np.bool_]:
        if not label.optional:
            return np.asarray((DISTANCES > 0) | label.may_cover_anchor)
        is_near = (places.distance <= LEADER_FROM) & (places.ink <= _INK_TO_SPARE)
        return np.asarray(is_near & ~places.breaks)[:RING]

    def _take_first(self, label: Label, places: Places, choices: list[int]) -> int | None:
        width, height = places.size.tolist()
        if width > self._bounds.width or height > self._bounds.height:
            return None
        best: tuple[float, int, Rect, Segment | None] | None = None
        for choice in choices:
            price = float(places.price[choice])
            if best and price >= best[0]:
                break
            if self._is_free(rect := _rect(places, choice)):
                leader = None
                if places.distance[choice] > _LEADER_DRAWN_FROM and not label.optional:
                    extra, leader = self._best_leader(label, rect)
                    price += extra
                if best is None or price < best[0]:
                    best = price, choice, rect, leader
        if best is None:
            return None
        _, choice, rect, leader = best
        has_moved = label.box is not None and not rect.contains(label.box.centre)
        self._take(Placed(label, rect, leader, bool(places.ink[choice] > 0.5), has_moved))
        return choice

    def _is_free(self, rect: Rect) -> bool:
        x, y, width, height = rect
        return not any(
            x < a + w and a < x + width and y < b + h and b < y + height
            for a, b, w, h in self._taken
        ) and not any(leaders.crosses(line, [rect]) for line in self._leaders)

    def _best_leader(self, label: Label, rect: Rect) -> tuple[float, Segment]:
        """One that meets text is drawn with a gap there, which is better than no label at all."""
        lines = leaders.leaders_to(rect, label.anchor, label.clearance + 2 * self._scale)
        prices = (
            2 * BREAKING_PRICE * leaders.crosses(line, self._texts)
            + _CROSSING_PRICE * sum(leaders.meet(line, other) for other in self._leaders)
            + _SLANTING_PRICE * (line is not lines[0])
            for line in lines
        )
        return min(zip(prices, lines, strict=True))

    def _take(self, placed: Placed) -> None:
        self.placed.append(placed)
        self._taken.append(placed.rect.grown(self._scale))
        self._texts.append(placed.rect)
        self._leaders += filter(None, [placed.leader])


def _rect(places: Places, choice: int) -> Rect:
    return Rect(*places.corner[choice].tolist(), *places.size.tolist())
