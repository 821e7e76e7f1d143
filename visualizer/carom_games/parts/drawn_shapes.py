"""Propose the lines and polygons that a game draws, and find the variables that keep them."""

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
        elif column.endswith("[2]") and (other := column[:-3] + "[3]") in info.columns:
            yield column, other  # of [x1, y1, x2, y2]
