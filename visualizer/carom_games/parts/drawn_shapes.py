"""Propose the lines and polygons that a game has, and find the variables that keep them."""

from collections.abc import Iterator, Sequence

from carom.scene import Block
from carom_games.boxes import Tables
from carom_games.layout import Body, Holder, Sum, column_of
from carom_games.parts.candidates import Candidate, Trust, y_column_of
from carom_games.parts.obstacles import drawn_lag
from carom_games.parts.proposal import Proposal
from carom_games.parts.words import suggests
from carom_games.protocol import TableInfo
from carom_games.shapes import find_places

_SAMPLED = 4
_MOST_CHANGES = 10


def propose_shapes(proposal: Proposal) -> list[Candidate]:
    """Give one for each line of the game that draws lines or polygons."""
    capture, found = proposal.values.capture, []
    assert capture.window
    dx, dy = (proposal.field[:2] - capture.window.rect[:2]).tolist()
    for table in capture.tables.values():
        if table.info.holds == "shape":
            x, y = (
                Sum(shift, ((place, 1.0), (size, 0.5)))
                for shift, place, size in ((dx, ".x", ".w"), (dy, ".y", ".h"))
            )
            width, height = (Sum(1.0).plus(column_of(size), 1) for size in (".w", ".h"))
            lag = drawn_lag(proposal.balls[0], proposal.values)
            body = Body(table.key, table.name, (x, y, width, height), lag=lag, has_points=True)
            found.append(Candidate(body, table, Trust.DRAWN))
    return found


def propose_segments(proposal: Proposal) -> list[Candidate]:
    """Give one for each list that has two places in a row. It may be drawn by an image."""
    found, of_balls = [], proposal.layout.ball_tables
    for table in proposal.values.capture.tables.values():
        is_still = len(table.frames) <= _MOST_CHANGES and table.key not in of_balls
        pairs = list(_pairs_of(table.info)) if table.kind in ("one", "many") and is_still else []
        if len(pairs) == 2 and not table.key.startswith("hints:"):
            (x1, y1), (x2, y2) = pairs
            middles = (Sum(0.0, ((a, 0.5), (b, 0.5))) for a, b in ((x1, x2), (y1, y2)))
            x, y, width, height = (
                *middles,
                *(column_of(b).plus(column_of(a), -1) for a, b in ((x1, x2), (y1, y2))),
            )
            body = Body(
                table.key, table.name, (x, y, width, height), has_points=True, ends=(x1, y1, x2, y2)
            )
            found.append(Candidate(body, table, Trust.NAMED_SIZE))
    return found


def find_holder(state: Tables, blocks: Sequence[Block]) -> Holder | None:
    """Find the table that has a place for each of these shapes."""
    some, found = blocks[:: 1 + len(blocks) // _SAMPLED], []
    for key, table in state.items():
        info = table.info
        if info.kind in ("one", "many", "names") and not key.startswith("hints:"):
            every = Holder(key, tuple(_pairs_of(info)))
            places = [find_places(state, every, block) for block in some]
            pairs = dict.fromkeys(pair for own in places for _, pair in own)
            if all(places):
                rank = info.kind == "many", len(pairs), not suggests("old", info.name)
                found.append((rank, Holder(key, tuple(pairs))))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _pairs_of(info: TableInfo) -> Iterator[tuple[str, str]]:
    for column in info.columns:
        if other := y_column_of(column, info):
            yield column, other
        elif column.endswith("[2]") and column[:-3] + "[3]" in info.columns:
            yield column, column[:-3] + "[3]"  # of [x1, y1, x2, y2]
