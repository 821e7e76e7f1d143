"""While a drag moves the anchors only a little, each label goes along and is not placed again."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from carom.geometry import Rect, rect_hits_rect
from carom_visualizer.figure.clipping import all_inside
from carom_visualizer.figure.label_layout import Placed, place_labels
from carom_visualizer.figure.labels import Label, label_size
from carom_visualizer.figure.obstacles import Obstacles

_FARTHEST = 24.0
"""How far an anchor may go from where its label was placed."""


@dataclass
class LabelMemory:
    """Of one pane."""

    places: dict[Hashable, int] = field(default_factory=dict)
    """Where each label lay, so that it does not jump about."""
    labels: Sequence[Label] = ()
    placed: list[Placed] = field(default_factory=list)
    dropped: list[Label] = field(default_factory=list)

    def place(
        self, labels: Sequence[Label], bounds: Rect, obstacles: Obstacles, scale: float, keep: bool
    ) -> tuple[list[Placed], list[Label]]:
        """The labels placed, and those left out."""
        if keep and (moved := self._moved(labels, bounds, obstacles.forbidden, scale)) is not None:
            return moved, self.dropped
        self.labels = labels
        self.placed, self.dropped = place_labels(labels, bounds, obstacles, scale, self.places)
        return self.placed, self.dropped

    def _moved(
        self, labels: Sequence[Label], bounds: Rect, forbidden: Sequence[Rect], scale: float
    ) -> list[Placed] | None:
        """None if they have to be placed again."""
        if [(a.key, a.pin) for a in labels] != [(b.key, b.pin) for b in self.labels]:
            return None
        now = {id(old): new for old, new in zip(self.labels, labels, strict=True)}
        moved, taken = [], list(forbidden)
        for old, rect, leader, on_ink, _ in self.placed:
            new = now[id(old)]
            shift, (width, height) = new.anchor - old.anchor, label_size(new, scale)
            # One that lies to the left of its anchor grows to the left.
            x = rect.right - width if rect.centre.x < old.anchor.x else rect.x
            rect = Rect(x + shift.x, rect.y + shift.y, width, height)
            if (
                shift.length > _FARTHEST * scale
                or not all_inside(rect.corners(), bounds)
                or any(rect_hits_rect(rect, other) for other in taken)
            ):
                return None
            taken.append(rect)
            leader = leader and (shift + leader[0], shift + leader[1])
            moved.append(Placed(new, rect, leader, on_ink))
        return moved
