"""Read a line, a polygon or a rounded box of a game as a block."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

from carom.errors import CaromError
from carom.geometry import Vec
from carom.scene import Block
from carom_games.boxes import Box, Tables, boxes
from carom_games.lab.results import TableNow
from carom_games.layout import Body, Holder

_FIRST_POINT = 5
"""In a row of a table that holds "shape", the points follow the box and the line's width."""
_SQUARE, _ROUNDED = 1e-3, 1.5
"""Pixels by which a rectangle's corners may be out: as they were worked out, and once rounded."""
_DIGITS = 6


def shapes(tables: Tables, body: Body) -> list[tuple[Box, Block]]:
    """Give the box and the block of each row that is in play. A plain box or circle has none."""
    if not body.is_shaped or (table := tables.get(body.table)) is None:
        return []
    if not body.has_points:
        pairs = ((box, block_of(body, box, ())) for box in boxes(tables, body))
    else:
        rows = ((row, {body.table: TableNow(table.info, [row])}) for row in table.rows)
        places = point_places(body, table.info.columns)
        pairs = (
            (box, block_of(body, box, [row[at] for at in places]))
            for row, one in rows
            for box in boxes(one, body)
        )
    return [(box, block) for box, block in pairs if block]


def point_places(body: Body, columns: Sequence[str]) -> list[int]:
    """Say where in a row the x and the y of each point are."""
    if body.ends:
        return [columns.index(end) for end in body.ends if end in columns]
    return list(range(_FIRST_POINT, len(columns)))


def block_of(body: Body, box: Sequence[float], xys: Sequence[float | None]) -> Block | None:
    """Make the block of one row, from its box or its points. None if those make no shape."""
    numbers = tuple(n for n in xys if n is not None and n == n)
    if not body.has_points:
        x, y, width, height = box
        radius = min(body.radius, width / 2, height / 2)
        return Block.from_rect("", (x - width / 2, y - height / 2, width, height), 0, radius)
    return _from_points(numbers, body.box[0].constant, body.box[1].constant, body.radius)


def line_width(row: Sequence[float | None]) -> float:
    return row[_FIRST_POINT - 1] or 0.0


@lru_cache(maxsize=4096)
def _from_points(numbers: tuple[float, ...], dx: float, dy: float, radius: float) -> Block | None:
    pairs = zip(numbers[::2], numbers[1::2], strict=False)
    points = list(
        dict.fromkeys(Vec(round(x + dx, _DIGITS), round(y + dy, _DIGITS)) for x, y in pairs)
    )
    try:
        rectangle = None if radius else _as_rectangle(points)
        return rectangle or Block.from_points("", points, radius)
    except CaromError:
        return None


def _as_rectangle(points: Sequence[Vec]) -> Block | None:
    """Fit a turned rect to four corners. Whole pixels would give each face a normal of its own."""
    if len(points) != 4:
        return None
    a, b, c, d = points
    along, across = (b - a + c - d) / 2, (d - a + c - b) / 2
    if along.length < across.length:
        along, across = across, along
    is_rounded = all(float(n).is_integer() for point in points for n in point)
    errors = (a + c - b - d).length / 2, abs(along.unit().dot(across))
    if max(errors) > (_ROUNDED if is_rounded else _SQUARE) or across.length < 2 * _ROUNDED:
        return None
    centre, angle = (
        (a + b + c + d) / 4,
        (math.degrees(math.atan2(along.y, along.x)) + 90) % 180 - 90,
    )
    width, height = along.length, abs(along.unit().cross(across))
    if abs(abs(angle) - 90) < _SQUARE:
        width, height, angle = height, width, 0.0
    rect = centre.x - width / 2, centre.y - height / 2, width, height
    return Block.from_rect("", (round(n, 4) + 0.0 for n in rect), round(angle, 4) + 0.0)


def is_slanted(block: Block) -> bool:
    """Tell whether any face of it is neither level nor upright."""
    return any(is_slanted_way(face.normal) for face in block.faces())


def is_slanted_way(normal: Vec) -> bool:
    return min(abs(normal.x), abs(normal.y)) > _SQUARE


def anchors_of(block: Block) -> Iterator[Vec]:
    """Yield the points by which a game may keep a shape: its own, its middle or its corner."""
    yield from block.points
    yield block.rect.centre
    yield sum(block.points, Vec(0.0, 0.0)) / len(block.points)
    if rect := block.outline and block.outline.rect:
        yield from (rect.centre - half for half in (Vec(*rect[2:]) / 2, Vec(*rect[:1:-1]) / 2))


def find_places(state: Tables, holder: Holder, block: Block) -> list[tuple[int, tuple[str, str]]]:
    """List each row and pair of columns that holds a point of a shape."""
    table, anchors, found = state[holder.table], list(anchors_of(block)), []
    for number, row in enumerate(table.rows):
        values, own = dict(zip(table.info.columns, row, strict=False)), []
        for pair in holder.pairs:
            x, y = map(values.get, pair)
            # The origin is in many variables, such as a velocity at rest.
            if x is not None and y is not None and (x or y or table.info.kind == "many"):
                is_one = any((anchor - Vec(x, y)).length <= _ROUNDED for anchor in anchors)
                own += [(number, pair)] if is_one else []
        found += [own] if own else []
    # A row with two of its points is the shape itself. Others only share an end with it.
    most = max(map(len, found), default=0)
    return [place for own in found if len(own) == most for place in own]
