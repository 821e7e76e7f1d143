"""Which pieces of a Tiled map are bricks, walls, paddles and balls."""

import statistics
from collections import Counter
from pathlib import Path
from typing import Any

from carom import limits
from carom.errors import CaromError
from carom.files.levels.colors import colors_for
from carom.files.levels.layout import Layout
from carom.files.levels.tiled_meanings import Role
from carom.files.levels.tiled_pieces import FULL, Piece, PieceReader
from carom.files.levels.tiled_schema import Map, convert
from carom.files.levels.tiled_shapes import OVAL_SIDES, area_of, edges_as_blocks, is_segment
from carom.geometry import EPSILON, Rect, Vec, rect_hits_rect
from carom.scene import Block, Blocks
from carom.scene.checks import check_count
from carom.scene.index import BlockIndex
from carom.scene.shaping import own_rect
from carom.wording import counted, listed

_STEER = 60.0
_MOST_NAMES = 4
_STAND_INS = {
    "near circle": ("nearly round oval", "a circle in place of {}"),
    "oval": ("oval", f"a polygon of about {OVAL_SIDES} sides in place of {{}}"),
    "tangle": ("polygon", "only the edges of {} with crossing edges or too many points"),
    "enclosure": ("map-sized polygon", "only the edges of {}"),
}


def tiled_layout(data: Any, folder: Path | None) -> Layout:
    """`folder` is where the map's tilesets and templates are looked for."""
    tiled = convert(data, Map, "the Tiled map")
    if tiled.orientation.lower() != "orthogonal":
        raise CaromError(
            f"this Tiled map is {tiled.orientation[:20]}. Carom reads only orthogonal maps"
        )
    reader = PieceReader(tiled, folder)
    area = Rect(0, 0, tiled.width * tiled.tilewidth, tiled.height * tiled.tileheight)
    pieces = _in_play(reader, area, tiled.infinite or not area.width)
    by_role: dict[Role, list[Piece]] = {"ball": [], "paddle": [], "brick": [], "wall": []}
    for piece in pieces:
        by_role[piece.meaning.role or _role_by_place(piece, area)].append(piece)
    balls, paddles, bricks, walls = by_role.values()
    if not (bricks or walls or paddles):
        skipped = f"; skipped: {'; '.join(said)}" if (said := _skipped(reader)) else ""
        raise CaromError(f"this Tiled map has no tile or object that can be a block{skipped}")
    check_count("balls", len(balls), limits.BALLS)
    area = _area_around(pieces if tiled.infinite else bricks + paddles + balls, area)
    sizes = [_thickness(p) for p in bricks or walls if not all(map(is_segment, p.blocks))]
    size = min(statistics.median(sizes or [min(area[2:]) / 20]), max(area[2:]) / 10)
    radius = float(f"{max(size / 3, 2 * limits.SMALLEST_BALL):.1g}")
    return Layout(
        "a Tiled map",
        area,
        radius,
        room=12 * radius,
        blocks=_with_unique_ids(
            _paddles(paddles, radius)
            + _bricks(bricks)
            + [b for wall in walls for b in _blocks(wall)]
        ),
        balls=[(ball.rect.centre, _thickness(ball) / 2 or radius) for ball in balls],
        assumed=_assumed(reader, bricks, walls, paddles),
        skipped=_skipped(reader),
    )


def _in_play(reader: PieceReader, area: Rect, infinite: bool) -> list[Piece]:
    objects = []
    for piece in reader.objects:
        if 0 < FULL * area.width * area.height <= sum(map(area_of, piece.blocks)):
            if _is_an_enclosure(piece):
                edges = edges_as_blocks(piece.blocks[0].points)
                objects.append(piece._replace(blocks=edges, stand_in="enclosure"))
            else:
                reader.skipped_things["map-sized object"] += 1
        elif not (piece.meaning.role or infinite or _is_on_the_map(piece, area)):
            reader.skipped_things["outside object"] += 1
        else:
            objects.append(piece)
    # Many games draw a brick with tiles, and give its shape again as an object.
    solid = [p for p in objects if p.meaning.role not in ("ball", "paddle")]
    blocks = [block for piece in solid for block in piece.blocks if not is_segment(block)]
    covers = Blocks([BlockIndex([block.replace(id=str(n)) for n, block in enumerate(blocks)])])
    tiles = [
        piece
        for piece in {piece.blocks: piece for piece in reader.tiles}.values()
        if not (blocks and _is_covered(piece.rect.centre, covers))
    ]
    if covered := len(reader.tiles) - len(tiles):
        reader.skipped_things["covered tile"] += covered
    return objects + tiles


def _is_an_enclosure(piece: Piece) -> bool:
    """Tell whether a map-sized object is a polygon that is drawn round the field, as its wall."""
    is_polygon = len(piece.blocks) == 1 and piece.blocks[0].outline and not piece.blocks[0].radius
    return bool(is_polygon) and piece.meaning.role in (None, "wall")


def _is_on_the_map(piece: Piece, area: Rect) -> bool:
    """A line along the map's very edge counts, though it has no area there."""
    return rect_hits_rect(piece.rect.grown(1.0) if piece.is_line else piece.rect, area)


def _is_covered(point: Vec, covers: Blocks) -> bool:
    near = covers.near(Rect(*point, 0, 0))
    return any(not b.outline or (b.nearest(point) - point).length <= EPSILON for b in near)


def _role_by_place(piece: Piece, area: Rect) -> Role:
    """A line is a wall, and so is a long piece on the map's edge."""
    if piece.is_line or piece.stand_in == "enclosure":
        return "wall"
    rect = piece.rect
    is_side = rect.left <= area.left or rect.right >= area.right
    is_end = rect.top <= area.top or rect.bottom >= area.bottom
    if any(block.outline for block in piece.blocks):  # its bounding box is not thin
        is_wall = (is_side or is_end) and (
            rect.width > area.width / 2 or rect.height > area.height / 2
        )
    else:
        is_wall = (is_side and rect.height > max(area.height / 2, 4 * rect.width)) or (
            is_end and rect.width > max(area.width / 2, 4 * rect.height)
        )
    return "wall" if is_wall and area.width else "brick"


def _thickness(piece: Piece) -> float:
    """Give its short side, whichever way it is turned."""
    rect = own_rect(piece.blocks[0]) if len(piece.blocks) == 1 else None
    return min((rect or piece.rect)[2:])


def _area_around(pieces: list[Piece], area: Rect) -> Rect:
    corners = [corner for piece in pieces for corner in piece.rect.corners()]
    around = Rect.around(*corners, *area.corners())
    if not (around.width and around.height):
        raise CaromError("the Tiled map: width and height must be more than 0")
    return around


def _blocks(piece: Piece, **fields: Any) -> list[Block]:
    return [block.replace(id=piece.id, **fields) for block in piece.blocks]


def _bricks(pieces: list[Piece]) -> list[Block]:
    colors = colors_for({(p.kind, p.meaning): p.meaning.color for p in pieces})
    return [
        block
        for p in pieces
        for block in _blocks(p, health=p.meaning.health or 1, color=colors[p.kind, p.meaning])
    ]


def _paddles(pieces: list[Piece], radius: float) -> list[Block]:
    """Tiles that touch are one paddle. A point gets a size."""
    joined: list[Block] = []
    for piece in sorted(pieces, key=lambda piece: piece.rect.y):
        for block in piece.blocks or [Block("", *piece.rect.grown(6 * radius, radius))]:
            if joined and _continues(joined[-1], block):
                last = joined.pop()
                block = last.replace(width=last.width + block.width)
            joined.append(block)
    return [block.replace(id="paddle", paddle=True, steer=_STEER) for block in joined]


def _continues(last: Block, block: Block) -> bool:
    is_next = (last.right, last.y, last.height) == (block.x, block.y, block.height)
    return is_next and last.shape == block.shape == "box"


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
    stand_ins = Counter(piece.stand_in for piece in bricks + walls + paddles)
    assumed += [
        text.format(counted(stand_ins[name], thing))
        for name, (thing, text) in _STAND_INS.items()
        if stand_ins[name]
    ]
    if lines := sum(wall.is_line and not wall.meaning.role for wall in walls):
        assumed.append(f"a wall along {counted(lines, 'polyline')}")
    if split := sum(len(brick.blocks) > 1 for brick in bricks):
        assumed.append(f"each part breaks by itself in {counted(split, 'brick')} of several shapes")
    if not all(paddle.blocks for paddle in paddles):
        assumed.append("the paddle's size")
    if (classes := reader.tilesets.classes).is_used:
        assumed.append(f"the classes in {classes.project[:40]!r}")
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
