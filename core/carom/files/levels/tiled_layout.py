"""Which pieces of a Tiled map are bricks, walls, paddles and balls."""

import statistics
from pathlib import Path
from typing import Any

from carom import limits
from carom.errors import CaromError
from carom.files.levels.colors import colors_for
from carom.files.levels.layout import Layout
from carom.files.levels.tiled_meanings import Role
from carom.files.levels.tiled_pieces import FULL, Piece, PieceReader
from carom.files.levels.tiled_schema import Map, convert
from carom.geometry import Rect, rect_hits_rect
from carom.scene import Block, Blocks
from carom.scene.checks import check_count
from carom.scene.index import BlockIndex
from carom.wording import counted, listed

_STEER = 60.0
_MOST_NAMES = 4


def tiled_layout(data: Any, folder: Path | None) -> Layout:
    """`folder` is where the map's tilesets and templates are looked for."""
    tiled = convert(data, Map, "the Tiled map")
    if tiled.orientation.lower() != "orthogonal":
        raise CaromError(
            f"this Tiled map is {tiled.orientation[:20]}. Carom reads only orthogonal maps, "
            "since its blocks are upright rectangles"
        )
    reader = PieceReader(tiled, folder)
    area = Rect(0, 0, tiled.width * tiled.tilewidth, tiled.height * tiled.tileheight)
    pieces = _in_play(reader, area, tiled.infinite or not area.width)
    by_role: dict[Role, list[Piece]] = {"ball": [], "paddle": [], "brick": [], "wall": []}
    for piece in pieces:
        by_role[piece.meaning.role or _role_by_place(piece.rect, area)].append(piece)
    balls, paddles, bricks, walls = by_role.values()
    if not (bricks or walls or paddles):
        skipped = f"; skipped: {'; '.join(said)}" if (said := _skipped(reader)) else ""
        raise CaromError(f"this Tiled map has no tile or object that can be a block{skipped}")
    check_count("balls", len(balls), limits.BALLS)
    area = _area_around(pieces if tiled.infinite else bricks + paddles + balls, area)
    sizes = [min(piece.rect[2:]) for piece in bricks or walls] or [min(area[2:]) / 20]
    size = min(statistics.median(sizes), max(area[2:]) / 10)
    radius = float(f"{max(size / 3, 2 * limits.SMALLEST_BALL):.1g}")
    return Layout(
        "a Tiled map",
        area,
        radius,
        room=12 * radius,
        blocks=_with_unique_ids(
            _paddles(paddles, radius) + _bricks(bricks) + [*map(_block, walls)]
        ),
        balls=[(ball.rect.centre, min(ball.rect[2:]) / 2 or radius) for ball in balls],
        assumed=_assumed(reader, bricks, walls, paddles),
        skipped=_skipped(reader),
    )


def _in_play(reader: PieceReader, area: Rect, infinite: bool) -> list[Piece]:
    objects = []
    for piece in reader.objects:
        if 0 < FULL * area.width * area.height <= piece.rect.width * piece.rect.height:
            reader.skipped_things["map-sized object"] += 1
        elif not (piece.meaning.role or infinite or rect_hits_rect(piece.rect, area)):
            reader.skipped_things["outside object"] += 1
        else:
            objects.append(piece)
    # Many games draw a brick with tiles, and give its shape again as an object.
    solid = [p for p in objects if p.meaning.role not in ("ball", "paddle")]
    covers = Blocks([BlockIndex([Block(str(n), *piece.rect) for n, piece in enumerate(solid)])])
    tiles = [
        piece
        for piece in {piece.rect: piece for piece in reader.tiles}.values()
        if not (solid and covers.near(Rect(*piece.rect.centre, 0, 0)))
    ]
    if covered := len(reader.tiles) - len(tiles):
        reader.skipped_things["covered tile"] += covered
    return objects + tiles


def _role_by_place(rect: Rect, area: Rect) -> Role:
    """A long piece on the map's edge is a wall."""
    is_side = rect.left <= area.left or rect.right >= area.right
    is_end = rect.top <= area.top or rect.bottom >= area.bottom
    is_wall = (is_side and rect.height > max(area.height / 2, 4 * rect.width)) or (
        is_end and rect.width > max(area.width / 2, 4 * rect.height)
    )
    return "wall" if is_wall and area.width else "brick"


def _area_around(pieces: list[Piece], area: Rect) -> Rect:
    corners = [corner for piece in pieces for corner in piece.rect.corners()]
    around = Rect.around(*corners, *area.corners())
    if not (around.width and around.height):
        raise CaromError("the Tiled map: width and height must be more than 0")
    return around


def _block(piece: Piece, **fields: Any) -> Block:
    if _is_circle(piece):
        size = min(piece.rect[2:])
        x, y = piece.rect.centre
        return Block(piece.id, x - size / 2, y - size / 2, size, size, "round", **fields)
    return Block(piece.id, *piece.rect, **fields)


def _is_circle(piece: Piece) -> bool:
    """One that is drawn by hand is seldom exact."""
    return piece.is_round and min(piece.rect[2:]) >= 0.9 * max(piece.rect[2:]) > 0


def _bricks(pieces: list[Piece]) -> list[Block]:
    colors = colors_for({(p.kind, p.meaning): p.meaning.color for p in pieces})
    return [
        _block(p, health=p.meaning.health or 1, color=colors[p.kind, p.meaning]) for p in pieces
    ]


def _paddles(pieces: list[Piece], radius: float) -> list[Block]:
    """Tiles that touch are one paddle. A point gets a size."""
    joined: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.rect.y):
        rect = piece.rect
        if min(rect[2:]) <= 0:
            rect = Rect(*rect.centre, 0, 0).grown(6 * radius, radius)
        last = joined[-1].rect if joined else None
        if last and (last.right, last.y, last.height) == (rect.x, rect.y, rect.height):
            rect = last._replace(width=joined.pop().rect.width + rect.width)
        joined.append(piece._replace(id="paddle", rect=rect))
    return [_block(piece, paddle=True, steer=_STEER) for piece in joined]


def _with_unique_ids(blocks: list[Block]) -> list[Block]:
    seen: dict[str, int] = {}
    for number, block in enumerate(blocks):
        seen[block.id] = count = seen.get(block.id, 0) + 1
        if count > 1:
            blocks[number] = block.replace(id=f"{block.id}-{count}")
    return blocks


def _assumed(
    reader: PieceReader, bricks: list[Piece], walls: list[Piece], paddles: list[Piece]
) -> list[str]:
    assumed = []
    if plain := sum(not brick.meaning.health for brick in bricks):
        assumed.append("one hit breaks a brick" + " with no health" * (plain < len(bricks)))
    if ovals := sum(p.is_round and not _is_circle(p) for p in bricks + walls + paddles):
        assumed.append(f"a rectangle in place of {counted(ovals, 'oval')}")
    if rough := sum(piece.is_rough for piece in bricks + walls + paddles):
        assumed.append(f"a rectangle around the collision shapes of {counted(rough, 'tile')}")
    if any(min(paddle.rect[2:]) <= 0 for paddle in paddles):
        assumed.append("the paddle's size")
    if reader.tilesets.missing:
        names = _names(list(reader.tilesets.missing))
        assumed.append(f"plain tiles in place of {names}, which could not be read")
    return assumed


def _skipped(reader: PieceReader) -> list[str]:
    layers = [
        f"the {reason} layer{'s' * (len(names) > 1)} {_names(names)}"
        for reason, names in reader.skipped_layers.items()
    ]
    return layers + [counted(count, thing) for thing, count in reader.skipped_things.items()]


def _names(names: list[str]) -> str:
    more = [f"{len(names) - _MOST_NAMES:,} more"] if len(names) > _MOST_NAMES else []
    return listed([repr(name[:40]) for name in names[:_MOST_NAMES]] + more)
