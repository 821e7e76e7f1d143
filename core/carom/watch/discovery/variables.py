"""Tie what a game draws to the variables that hold it."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from carom.watch.discovery.values import Values, is_list
from carom.watch.layout import Body, Ref, Sum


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
    # A game that draws before it moves shows each value one frame late.
    for lag in (-1, 0):
        options = [values.following(first[:, a], moves, lag) for a in (0, 1) if varies[a]]
        keys = [key for key, _ in (options[0] if options else ())]
        for key in keys:
            table = capture.tables[key]
            refs = [next((ref for ref in found if ref[0] == key), None) for found in options]
            if None in refs or table.array.shape[1] < boxes.shape[1]:
                continue
            chosen = {ref: found[ref] for ref, found in zip(refs, options, strict=True) if ref}
            places = [Sum(-round(offset * 2) / 2, ((r[1], 1.0),)) for r, offset in chosen.items()]
            usual = [Sum(float(n)) for n in np.median(first[is_there], axis=0)]
            x, y = (places.pop(0) if varies[axis] else usual[axis] for axis in (0, 1))
            if any(varies[2:]):  # it grows, and only the picture tells how
                return replace(body, name=_name(list(chosen), values), lag=-lag)
            return Body(key, _name(list(chosen), values), (x, y, usual[2], usual[3]), body.is_round)
    return None


def _name(refs: list[Ref], values: Values) -> str:
    table = values.capture.tables[refs[0][0]]
    if table.kind != "names":
        return table.name.removesuffix(".rect")
    return refs[0][1] if len(refs) == 1 else f"({', '.join(column for _, column in refs)})"


def named_by_its_list(body: Body, values: Values) -> Body:
    """Drawn bricks get the name, and the timing, of the list that changes when they do."""
    tables = values.capture.tables
    drawn = tables[body.table]
    changes, rows = set(drawn.frames[2:]), drawn.array.shape[1]
    best = 0.5, body
    for table in tables.values():
        if table.kind == "many" and is_list(table) and rows <= table.array.shape[1] <= 5 * rows:
            for lag in (body.lag, 1 - body.lag):
                own = {frame + lag for frame in table.frames[2:]}
                share = len(own & changes) / len(own | changes) if own | changes else 0.6
                if share > best[0]:
                    best = share, replace(body, name=table.name, lag=lag)
    return best[1]
