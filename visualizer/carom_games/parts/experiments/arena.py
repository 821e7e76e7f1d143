"""Turn what was found at each side into the arena, and find the solid things inside it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from carom_games.boxes import Box
from carom_games.parts.arena import SIDES
from carom_games.parts.candidates import Trust
from carom_games.parts.experiments.hits import Gun
from carom_games.parts.experiments.overlap import gap, is_near, is_same_place
from carom_games.parts.experiments.things import Thing
from carom_games.parts.experiments.walls import WallSearch

_SNAP = 2.0
"""Pixels. A wall that is measured so near to an edge is that edge."""
_WALL = 0.5
"""A wall's pieces cover at least this share of their side."""
_ROWS_TRIED = 3


class Arena(NamedTuple):
    rect: tuple[float, float, float, float]
    open: tuple[str, ...]
    walls: tuple[str, ...]

    @property
    def box(self) -> Box:
        x, y, width, height = self.rect
        return [x + width / 2, y + height / 2, width, height]


def find_arena(
    search: WallSearch,
    field: Box,
    behind_paddles: Collection[str],
    things: Sequence[Thing],
    ball_size: Sequence[float],
) -> Arena:
    """Shoot at each side of the field. `behind_paddles` names those that a paddle guards."""
    sides = [(axis, way) for axis in (0, 1) for way in (-1, 1)]
    guarded = {(axis, way) for axis, way in sides if SIDES[axis][way > 0] in behind_paddles}
    edges, names, open_sides = {}, {}, set()
    # A lost ball may end the game, so those sides come last.
    for axis, way in sorted(sides, key=guarded.__contains__):
        kind, edge = search.find(axis, way, (axis, way) in guarded)
        border = edges[axis, way] = field[axis] + way * field[2 + axis] / 2
        if kind == "lost" or (kind == "nothing" and (axis, way) in guarded):
            open_sides.add((axis, way))
        if edge is None:
            continue
        inset = way * (border - edge)
        if wall := _wall_at(edge, axis, way, field, things, ball_size[axis] / 2):
            names[axis, way], face = wall
            edges[axis, way] = face if abs(face - edge) <= _SNAP else edge
        elif abs(inset) > _SNAP:
            edges[axis, way] = edge
            if not _SNAP - ball_size[axis] < inset <= ball_size[axis] / 2:
                names[axis, way] = f"the line {'xy'[axis]} = {edge:g}"
    x, y = float(edges[0, -1]), float(edges[1, -1])
    return Arena(
        (x, y, edges[0, 1] - x, edges[1, 1] - y),
        tuple(SIDES[axis][way > 0] for axis, way in sorted(open_sides)),
        tuple(dict.fromkeys(names[side] for side in sorted(names))),
    )


def _wall_at(
    edge: float, axis: int, way: int, field: Box, things: Sequence[Thing], reach: float
) -> tuple[str, float] | None:
    """Find the name and the face of the thing that lies along a measured edge."""
    for thing in things:
        faces = [(box[axis] - way * box[2 + axis] / 2, box[3 - axis]) for box in thing.boxes]
        near = [(face, length) for face, length in faces if abs(face - edge) <= reach + _SNAP]
        if (
            thing.candidate.trust >= Trust.DRAWN
            and sum(n for _, n in near) >= _WALL * field[3 - axis]
        ):
            return thing.body.name, near[0][0]
    return None


def find_solids(
    gun: Gun, things: Sequence[Thing], taken: Sequence[Box], arena: Arena
) -> list[Thing]:
    """Find what the ball bounces off, among the things that are no brick, paddle or wall."""
    options, inside = [], arena.box
    # A list of the bricks under another name may have some that are no longer shown.
    copies = (t for t in things if t.boxes[1:] and _is_covered(t.boxes, taken))
    taken = [*taken, *(box for thing in copies for box in thing.boxes)]
    for thing in things:
        rows = [box for box in thing.boxes if is_near(box, inside, -_SNAP)]
        rows.sort(key=lambda box: max(gap(box, gun.bench.parked, a) for a in (0, 1)))
        if rows and not _is_covered(rows, taken):
            options.append((thing, rows))
    targets = [box for _, rows in options for box in rows[:_ROWS_TRIED]]
    answers = iter(gun.find_solid(targets, taken, inside))
    found: list[Thing] = []
    for thing, rows in options:
        solid = [next(answers) for _ in rows[:_ROWS_TRIED]]
        if 2 * sum(solid) > len(solid) and not _is_covered(
            rows, [b for t in found for b in t.boxes]
        ):
            body = replace(thing.body, within=arena.rect) if thing.body.within else thing.body
            found.append(Thing(thing.candidate._replace(body=body), rows))
    return found


def _is_covered(rows: Sequence[Box], others: Sequence[Box]) -> bool:
    some = rows[:: 1 + len(rows) // 20]
    return 2 * sum(any(is_same_place(box, other) for other in others) for box in some) >= len(some)
