"""Tie what a game draws to the variables that hold it."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from carom.run.game_log import Floats
from carom_games.layout import Body, Ref, Sum
from carom_games.parts.candidates import Candidate, Trust
from carom_games.parts.flight import Flight
from carom_games.parts.values import Values, is_list
from carom_games.parts.words import suggests

_SAME = 0.51
"""Pixels."""
_SAMPLED_ROWS = 50


def held_in_variables(body: Body, values: Values) -> Body | None:
    """The same box, read from the numbers that move with it. None if there are none."""
    capture = values.capture
    boxes = body.by_frame(capture)
    first = boxes[:, 0]
    is_there: Any = np.isfinite(first).all(axis=1)
    moves = is_there & (np.abs(np.diff(first[:, :2], axis=0, prepend=np.nan)) > 0).any(axis=1)
    if not moves.any():
        return None
    varies = [bool(np.ptp(first[is_there, part]) > 1) for part in range(4)]

    def rank(item: tuple[Ref, float]) -> tuple[object, ...]:
        name, table = values.name(item[0]), capture.tables[item[0][0]]
        is_named = suggests("ball", name) or suggests("paddle", name)
        return suggests("old", name), is_list(table) and boxes.shape[1] == 1, not is_named

    # A game that draws before it moves shows each value one frame late.
    followers = {
        lag: [values.following(first[:, a], moves, lag) for a in (0, 1) if varies[a]]
        for lag in (-1, 0)
    }
    halves = [np.median(first[is_there, 2 + a]) / 2 for a in (0, 1) if varies[a]]

    def is_odd(lag: int) -> bool:
        """A ball that never turned fits either lag. A place is at its corner or its centre."""
        return not all(
            any(min(abs(offset), abs(offset + half)) <= _SAME for offset in found.values())
            for found, half in zip(followers[lag], halves, strict=True)
        )

    for lag in sorted(followers, key=is_odd):
        options = followers[lag]
        options = values.apart(*options) if len(options) == 2 else options
        options = [dict(sorted(found.items(), key=rank)) for found in options]
        for key in [key for key, _ in (options[0] if options else ())]:
            table = capture.tables[key]
            refs = [next((ref for ref in found if ref[0] == key), None) for found in options]
            if None in refs or key.startswith("hints:") or table.array.shape[1] != boxes.shape[1]:
                continue
            chosen = {ref: found[ref] for ref, found in zip(refs, options, strict=True) if ref}
            places = [Sum(-round(offset * 2) / 2, ((r[1], 1.0),)) for r, offset in chosen.items()]
            usual = [Sum(float(n)) for n in np.median(first[is_there], axis=0)]
            x, y = (places.pop(0) if varies[axis] else usual[axis] for axis in (0, 1))
            if any(varies[2:]):  # it grows, and only the picture tells how
                return replace(body, name=name_of(list(chosen), values), lag=-lag)
            return Body(
                key, name_of(list(chosen), values), (x, y, usual[2], usual[3]), body.is_round
            )
    return None


def as_seldom_drawn(body: Body, flight: Flight, values: Values) -> Body:
    """Take a ball's size and anchor from a picture that is drawn less often than it moves."""
    x, y, width, height = body.box
    share = 0.0 if body.is_round else 0.5
    for table in values.capture.tables.values():
        at = np.array(table.frames[1:], dtype=np.int_)
        is_picture = table.kind == "drawn" and table.info.holds != "shape"
        if not is_picture or not _SAMPLED_ROWS < len(at) < 0.7 * flight.moves.sum():
            continue
        drawn = np.stack([table.column(c)[1:, 0] for c in (".x", ".y", ".w", ".h")], axis=1)
        size, places = np.nanmedian(drawn[:, 2:], axis=0), flight.centres[at] - share * flight.size
        for anchor in (0.0, 0.5):
            gaps = np.abs(drawn[:, :2] + anchor * size - places).max(axis=1)
            if (gaps <= min(flight.speed + 1, size.min() / 4)).mean() > 0.7:
                across, down = (Sum(n) for n in size.tolist())
                x, y = (
                    x.plus(width, -share).plus(across, 0.5 - anchor),
                    y.plus(height, -share).plus(down, 0.5 - anchor),
                )
                return replace(body, box=(x, y, across, down), is_round=table.info.holds == "round")
    return body


def name_of(refs: list[Ref], values: Values) -> str:
    table = values.capture.tables[refs[0][0]]
    if table.kind != "names":
        return table.name.removesuffix(".rect")
    return refs[0][1] if len(refs) == 1 else f"({', '.join(column for _, column in refs)})"


def boxes_at(body: Body, frame: int, values: Values) -> Floats:
    """List those that are there in one frame, from the top down."""
    boxes = values.boxes(body)[body.changes(values.capture)[frame]]
    known: Floats = boxes[np.isfinite(boxes).all(axis=1)]
    return known[np.lexsort(np.round(known[:, :2]).T)]


def as_drawn(given: Candidate, pictures: list[Floats], frame: int, values: Values) -> Candidate:
    """A hint may name things that have no size, or no sure anchor. Their picture has both."""
    own = boxes_at(given.body, frame, values)
    for drawn in pictures if len(own) else ():
        if len(drawn) == len(own) and not np.ptp(drawn[:, 2:], axis=0).any():
            offsets, size = drawn[:, :2] - own[:, :2], drawn[0, 2:]
            is_sized = given.trust == Trust.GUESSED_SIZE or np.allclose(size, own[0, 2:], atol=4)
            # It is at the corner or at the centre, so these are the only two that it may be off by.
            x, y, width, height = given.body.box
            for shift in (size / 2 - own[0, 2:] / 2, -own[0, 2:] / 2) if is_sized else ():
                if (np.abs(offsets - shift) <= np.maximum(size / 8, 2)).all():
                    if given.trust == Trust.GUESSED_SIZE:
                        width, height = Sum(float(size[0])), Sum(float(size[1]))
                    elif shift.max() > -3:
                        return given
                    dx, dy = (Sum(n) for n in shift.tolist())
                    box = x.plus(dx, 1), y.plus(dy, 1), width, height
                    return given._replace(body=replace(given.body, box=box))
    return given


def sized_by_pictures(
    given: Candidate, pictures: list[Floats], frame: int, values: Values
) -> Candidate:
    """Give a list of plain places the size and the anchor with which they are drawn.

    `pictures` has the boxes of each line that draws. Those of broken bricks may be missing.
    """
    own = boxes_at(given.body, frame, values)
    corners, found = own[:, :2] - own[:, 2:] / 2, set[tuple[float, ...]]()
    for drawn in (p for p in pictures if 1 < len(p) <= len(own) and not np.ptp(p[:, 2:], 0).any()):
        for share in (0.5, 0.0):
            gaps = np.abs(drawn[:_SAMPLED_ROWS, None, :2] - share * drawn[0, 2:] - corners)
            if (gaps.max(axis=2).min(axis=1) <= _SAME).all():
                found.add((share, *drawn[0, 2:].tolist()))
                break
    if len(found) != 1:
        return given
    (share, *size), (x, y, width, height) = found.pop(), given.body.box
    x, y = x.plus(width, -0.5), y.plus(height, -0.5)
    if given.trust == Trust.GUESSED_SIZE:
        width, height = map(Sum, size)
    elif share or not np.allclose(own[:, 2:], size):
        return given
    body = replace(given.body, box=(x.plus(width, share), y.plus(height, share), width, height))
    return Candidate(body, given.table, Trust.NAMED_SIZE)


def named_by_its_list(body: Body, values: Values) -> Body:
    """Drawn bricks get the name, and the timing, of the list that changes when they do."""
    capture = values.capture
    boxes, changes = body.by_change(capture), replace(body, lag=0).changes(capture)
    counts = np.isfinite(boxes[..., 0]).sum(axis=1)
    breaks = set((np.flatnonzero(np.diff(counts[changes]) < 0) + 1).tolist())
    best = 0.5, body
    for table in (t for t in capture.tables.values() if not t.key.startswith("hints:")):
        if table.kind == "many" and counts.max() <= table.array.shape[1] <= 5 * counts.max():
            for lag in (body.lag, 1 - body.lag):
                own = {frame + lag for frame in table.frames[2:]}
                # A brick may take several hits, so the list may change more often.
                share = len(own & breaks) / len(breaks) if breaks else 0.6 * (not own)
                share += 0.05 * suggests("brick", table.name) - 0.5 * len(own) / capture.count
                if share > best[0]:
                    best = share, replace(body, name=table.name, lag=lag)
    return best[1]
