"""Call a recording's bricks by the game's own indices, which may change from frame to frame."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from carom.geometry import distance_to_rect
from carom.referee import Finding
from carom.run.recording import Recording
from carom.scene import Block
from carom_games.capture import Capture
from carom_games.lab.results import first_state
from carom_games.layout import Body, Layout
from carom_games.protocol import RowNames
from carom_games.shapes import find_places

_MOST_NEAR = 6
_DIGITS = 4
Place = tuple[float, ...]
"""A rect, rounded."""


def name_blocks(capture: Capture, layout: Layout, frame: int, run: Recording) -> dict[str, str]:
    """Name the bricks that stand as `frame` begins, by id, as in {"12": "bricks[11]"}.

    `capture` has that frame traced. A brick is left out if the game has no sure index for it.
    """
    if not run.first_frame < frame <= run.last_frame + 1:
        return {}
    return _name(run.blocks_at(frame - 1), capture, layout, frame, run)


def name_blocks_of_fault(
    capture: Capture, layout: Layout, frame: int, run: Recording, fault: Finding
) -> dict[str, str]:
    """Do as `name_blocks`, for the fault's own blocks and the few that are nearest to its ball."""
    if frame <= run.first_frame:
        return {}
    standing = run.blocks_at(frame - 1)
    blocks = list(filter(None, map(standing.get, fault.blocks)))
    if ball := run.ball_at(frame - 1, fault.ball):
        near = standing.near(ball, max(ball.width, ball.height))
        near.sort(key=lambda block: distance_to_rect(ball.position, block.rect))
        blocks += near[:_MOST_NEAR]
    return _name(blocks, capture, layout, frame, run)


def _name(
    blocks: Iterable[Block], capture: Capture, layout: Layout, frame: int, run: Recording
) -> dict[str, str]:
    """Match bricks to rows by place, since the log's order is not the game's."""
    bricks = [block for block in blocks if not (block.wall or block.paddle)]
    if not (bricks and (row_names := capture.row_names_in(frame))):
        return {}
    start = capture.excerpt([range(frame - 1, frame)], row_names)
    names: dict[Place, str] = {}
    for body in layout.blocks:
        # A brick that moves, and is logged late, may be where its neighbour is now.
        is_late = body.lag and run.block_log.slides_without_ids
        if body.table in start.tables and not (body.is_joined or is_late or body.has_points):
            for place, name in _place_rows(body, start, row_names[body.table]):
                names[place] = name if names.get(place, name) == name else ""  # two in one place
    names |= _name_shapes(bricks, start, layout, row_names)
    places = map(tuple, np.round([brick.rect for brick in bricks], _DIGITS).tolist())
    return {b.id: names[at] for b, at in zip(bricks, places, strict=True) if names.get(at)}


def _name_shapes(
    bricks: Sequence[Block], start: Capture, layout: Layout, row_names: RowNames
) -> dict[Place, str]:
    """Name those that are known by their pictures, by the rows that keep their places."""
    state, names = first_state(start), {}
    for holder in (b.holder for b in layout.blocks if b.holder and b.holder.table in state):
        own = row_names[holder.table]
        for brick in bricks if len(own) == len(state[holder.table].rows) else ():
            if len(rows := {row for row, _ in find_places(state, holder, brick)}) == 1:
                names[tuple(np.round(brick.rect, _DIGITS).tolist())] = own[rows.pop()]
    return names


def _place_rows(body: Body, start: Capture, names: list[str]) -> Iterator[tuple[Place, str]]:
    """Give the rect and the name of each row that is in play. `start` has one frame."""
    # `size` and `row` would renumber the rows. What they leave out matches no brick anyway.
    boxes = replace(body, size=None, row=None, lag=0).by_frame(start)[0]
    if len(boxes) != len(names):
        return
    sizes = boxes[:, [2, 2] if body.is_round else [2, 3]]
    rows = np.flatnonzero(np.isfinite(boxes).all(axis=1))
    rects = np.hstack([boxes[rows, :2] - sizes[rows] / 2, sizes[rows]]).round(_DIGITS)
    for row, rect in zip(rows.tolist(), rects.tolist(), strict=True):
        yield tuple(rect), names[row]
