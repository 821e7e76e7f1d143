"""Read one ball's own variables in one frame of a capture."""

from typing import NamedTuple

import numpy as np

from carom_games.capture import Capture
from carom_games.layout import BallLayout, Layout, Ref
from carom_games.recording.log_lines import MOST_LAG


class BallValues(NamedTuple):
    layout: BallLayout
    row: int
    is_alone: bool
    """Its table has no other ball."""
    part: Capture
    """It begins with the frame."""

    def read(self, ref: Ref) -> float:
        """Give one value. A table with one row serves every ball."""
        rows = self.part.series(*ref)[0]
        return float(rows[min(self.row, len(rows) - 1)])


def find_ball(layout: Layout, capture: Capture, frame: int, number: int) -> BallValues | None:
    """Find the recording's ball `number` among the layout's balls and their rows."""
    if not 0 <= frame < capture.count:
        return None
    frames = range(frame, min(frame + MOST_LAG + 1, capture.count))
    part, found = capture.excerpt([frames], layout.ball_tables), []
    for ball in layout.balls:
        boxes = ball.body.by_frame(part)[0]
        rows = np.flatnonzero(~np.isnan(boxes).any(axis=1)).tolist()
        found += [BallValues(ball, row, len(boxes) == 1, part) for row in rows]
    return found[number] if number < len(found) else None
