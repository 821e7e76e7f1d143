"""From a Tiled map's layers to pieces, each with its place and what it seems to be."""

from collections import Counter
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from carom import limits
from carom.files import disk
from carom.files.levels.tile_data import TileDecoder, Tiles
from carom.files.levels.tiled_meanings import Meaning, meaning_of
from carom.files.levels.tiled_schema import Layer, Map, Object
from carom.files.levels.tiled_shapes import Solid, is_segment, make_solid, placed, shape_of
from carom.files.levels.tilesets import TileKind, Tilesets
from carom.geometry import Rect, Vec
from carom.scene import Block
from carom.scene.checks import check_count

FULL = 0.85
"""What covers this much of a map leaves no room for a ball."""
_MOST_BRICK_KINDS = 30
_MOST_POINTS = 500_000
"""Of all the polygons in a map. A few bytes of tile data can repeat one very many times."""


class Piece(NamedTuple):
    """A tile or an object."""

    id: str
    rect: Rect
    """Around all of it."""
    blocks: tuple[Block, ...]
    """Only their shapes count. A point has none."""
    stand_in: str
    """As in `Solid`."""
    meaning: Meaning
    kind: Hashable
    """Pieces of one kind get one colour."""

    @property
    def is_line(self) -> bool:
        """Is it a polyline, with no inside?"""
        return not self.stand_in and bool(self.blocks) and all(map(is_segment, self.blocks))


class PieceReader:
    def __init__(self, tiled: Map, folder: Path | None) -> None:
        self.tilesets = Tilesets(tiled, folder)
        self.tiles: list[Piece] = []
        self.objects: list[Piece] = []
        self.skipped_layers: dict[str, list[str]] = {}
        """Their names, by the reason."""
        self.skipped_things: Counter[str] = Counter()
        self._map, self._decoder = tiled, TileDecoder()
        self._classes, self._points = self.tilesets.classes, 0
        self._tile_meanings: dict[int, Meaning] = {}
        self._read_layers()

    def _read_layers(self) -> None:
        tiled, full = self._map, []
        for layer, offset, meaning in self._layers(tiled.layers, Vec(0, 0), Meaning()):
            place = f"layer {layer.name[:40]!r}"
            for number, data in enumerate(layer.objects, start=1):
                thing = self.tilesets.object_from(data, f"{place}, object {number}")
                self._add_object(thing, offset, meaning, layer.name)
            if layer.data or layer.chunks:
                with disk.naming(place):
                    tiles = self._decoder.decode(layer, tiled.width, tiled.height)
                if (meaning.role != "brick" or _is_a_picture(tiles)) and self._fills_the_map(tiles):
                    full.append((layer, tiles, offset, meaning))
                else:
                    self._add_tiles(tiles, offset, meaning)
        if full and all(p.meaning.role not in (None, "brick") for p in self.tiles + self.objects):
            _, tiles, offset, meaning = full.pop()  # the bricks can be nowhere else
            self._add_tiles(self._without_background(tiles), offset, meaning)
        for layer, *_ in full:
            self._skip(layer, "background")

    def _layers(
        self, layers: list[Layer], offset: Vec, outer: Meaning
    ) -> Iterator[tuple[Layer, Vec, Meaning]]:
        for layer in layers:
            meaning = meaning_of(self._classes, layer).over(outer)
            moved = offset + (layer.offsetx, layer.offsety)
            if not layer.visible:
                self._skip(layer, "hidden")
            elif meaning.role == "decoration":
                self._skip(layer, "decoration")
            else:
                yield layer, moved, meaning
                yield from self._layers(layer.layers, moved, meaning)

    def _skip(self, layer: Layer, reason: str) -> None:
        if layer.objects or layer.data or layer.chunks or layer.layers:
            self.skipped_layers.setdefault(reason, []).append(layer.name)

    def _fills_the_map(self, tiles: Tiles) -> bool:
        columns, rows = self._map.width, self._map.height
        if not len(tiles.gids):
            return False
        if self._map.infinite:
            columns = max(columns, int(np.ptp(tiles.columns)) + 1)
            rows = max(rows, int(np.ptp(tiles.rows)) + 1)
        return len(tiles.gids) >= FULL * columns * rows

    def _without_background(self, tiles: Tiles) -> Tiles:
        """In a full layer, the usual tile with no role is empty space, if it reaches low down."""
        named = [
            gid
            for gid in np.unique(tiles.gids).tolist()
            if self._tile_meaning(self.tilesets.kind(gid)).role
        ]
        is_plain = ~np.isin(tiles.gids, named)
        if not is_plain.any():
            return tiles
        gids, counts = np.unique(tiles.gids[is_plain], return_counts=True)
        kept = tiles.gids != gids[counts.argmax()]
        is_low = is_plain & (tiles.rows >= 0.75 * tiles.rows[is_plain].max())
        if not kept.any() or kept[is_plain].mean() >= 0.5 or kept[is_low].mean() >= 0.5:
            return tiles
        self.skipped_things["background tile"] += int(counts.max())
        return Tiles(*(part[kept] for part in tiles))

    def _tile_meaning(self, kind: TileKind) -> Meaning:
        if kind.number not in self._tile_meanings:
            of_tile = meaning_of(self._classes, kind.tile)
            self._tile_meanings[kind.number] = of_tile.over(self._tileset_meaning(kind))
        return self._tile_meanings[kind.number]

    def _tileset_meaning(self, kind: TileKind) -> Meaning:
        """A tileset's name often lists all that is in it, so it counts only for a wall."""
        is_wall = meaning_of(self._classes, kind.tileset).role == "wall"
        return Meaning("wall" if is_wall else None)

    def _add_tiles(self, tiles: Tiles, offset: Vec, of_layer: Meaning) -> None:
        check_count("blocks", len(self.tiles) + len(tiles.gids), limits.BLOCKS)
        cell = Vec(self._map.tilewidth, self._map.tileheight)
        solids: dict[int, Solid] = {}
        for column, row, gid in zip(*(part.tolist() for part in tiles), strict=True):
            kind = self.tilesets.kind(gid)
            meaning = self._tile_meaning(kind).over(of_layer)
            if meaning.role == "decoration":
                self.skipped_things["decoration"] += 1
                continue
            if gid not in solids:
                width, height = cell if kind.tileset.tilerendersize == "grid" else kind.size
                solids[gid] = make_solid(kind.shapes_in(Rect(0, cell.y - height, width, height)))
            x, y = offset + (column * cell.x, row * cell.y)
            if blocks := tuple(b.replace(x=b.x + x, y=b.y + y) for b in solids[gid].blocks):
                solid = Solid(blocks, solids[gid].stand_in)
                self.tiles.append(self._piece(f"r{row}c{column}", solid, meaning, kind.number))

    def _add_object(self, thing: Object, offset: Vec, of_layer: Meaning, layer: str) -> None:
        check_count("blocks", len(self.objects) + 1, limits.BLOCKS)
        kind: Hashable = (layer, thing.class_ or thing.type)
        if thing.gid:
            tile = self.tilesets.kind(thing.gid)
            shapes, kind = tile.shapes_in(_box_of_tile(thing, tile)), tile.number
            meaning = meaning_of(self._classes, thing, tile.tile).over(self._tileset_meaning(tile))
        else:
            shapes = [shape] if (shape := shape_of(thing)) else []
            meaning = meaning_of(self._classes, thing)
        meaning = meaning.over(of_layer)
        solid = make_solid(placed(shape, thing, offset) for shape in shapes)
        name = str(len(self.objects) + 1 if thing.id is None else thing.id)
        if reason := _why_skipped(thing, solid, meaning):
            self.skipped_things[reason] += 1
        elif solid.blocks:
            self.objects.append(self._piece(name, solid, meaning, kind))
        else:
            point = Rect(*(offset + (thing.x, thing.y)), 0, 0)
            self.objects.append(Piece(name, point, (), "", meaning, kind))

    def _piece(self, name: str, solid: Solid, meaning: Meaning, kind: Hashable) -> Piece:
        blocks = solid.blocks
        self._points += sum(len(block.outline.points) for block in blocks if block.outline)
        check_count("points", self._points, _MOST_POINTS)
        rect = blocks[0].rect
        if len(blocks) > 1:
            rect = Rect.around(*(corner for block in blocks for corner in block.rect.corners()))
        return Piece(name, rect, blocks, solid.stand_in, meaning, kind)


def _is_a_picture(tiles: Tiles) -> bool:
    """One that is cut into tiles has many different ones, and bricks have few."""
    return len(np.unique(tiles.gids)) > max(_MOST_BRICK_KINDS, len(tiles.gids) / 2)


def _box_of_tile(thing: Object, tile: TileKind) -> Rect:
    """From the object's x and y, which are its bottom left corner unless the tileset says not."""
    width, height = thing.width or tile.size.x, thing.height or tile.size.y
    anchor = tile.tileset.objectalignment.replace("unspecified", "bottomleft")
    across = 0 if "left" in anchor else 1 if "right" in anchor else 0.5
    down = 0 if "top" in anchor else 1 if "bottom" in anchor else 0.5
    return Rect(-across * width, -down * height, width, height)


def _why_skipped(thing: Object, solid: Solid, meaning: Meaning) -> str:
    if thing.text is not None:
        return "text object"
    if not thing.visible:
        return "hidden object"
    if meaning.role == "decoration":
        return "decoration"
    return "" if solid.blocks or meaning.role in ("ball", "paddle") else "point"
