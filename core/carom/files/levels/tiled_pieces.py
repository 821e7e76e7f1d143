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
from carom.files.levels.tilesets import TileKind, Tilesets
from carom.geometry import Rect, Vec
from carom.scene.checks import check_count

FULL = 0.85
"""What covers this much of a map leaves no room for a ball."""
_MOST_BRICK_KINDS = 30
_TURNS = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Piece(NamedTuple):
    id: str
    rect: Rect
    is_round: bool
    meaning: Meaning
    kind: Hashable
    """Pieces of one kind get one colour."""
    is_rough: bool


class PieceReader:
    def __init__(self, tiled: Map, folder: Path | None) -> None:
        self.tilesets = Tilesets(tiled, folder)
        self.tiles: list[Piece] = []
        self.objects: list[Piece] = []
        self.skipped_layers: dict[str, list[str]] = {}
        """Their names, by the reason."""
        self.skipped_things: Counter[str] = Counter()
        self._map, self._decoder = tiled, TileDecoder()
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
            meaning, moved = meaning_of(layer).over(outer), offset + (layer.offsetx, layer.offsety)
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
            # A tileset's name often lists all that is in it, so it counts only for a wall.
            is_wall = meaning_of(kind.tileset).role == "wall"
            of_set = Meaning("wall" if is_wall else None)
            self._tile_meanings[kind.number] = meaning_of(kind.tile).over(of_set)
        return self._tile_meanings[kind.number]

    def _add_tiles(self, tiles: Tiles, offset: Vec, of_layer: Meaning) -> None:
        check_count("blocks", len(self.tiles) + len(tiles.gids), limits.BLOCKS)
        cell = Vec(self._map.tilewidth, self._map.tileheight)
        for column, row, gid in zip(*(part.tolist() for part in tiles), strict=True):
            kind = self.tilesets.kind(gid)
            meaning = self._tile_meaning(kind).over(of_layer)
            if meaning.role == "decoration":
                self.skipped_things["decoration"] += 1
                continue
            width, height = cell if kind.tileset.tilerendersize == "grid" else kind.size
            x, bottom = offset + (column * cell.x, (row + 1) * cell.y)
            rect = kind.place_in(Rect(x, bottom - height, width, height))
            name = f"r{row}c{column}"
            self.tiles.append(Piece(name, rect, kind.is_round, meaning, kind.number, kind.is_rough))

    def _add_object(self, thing: Object, offset: Vec, of_layer: Meaning, layer: str) -> None:
        check_count("blocks", len(self.objects) + 1, limits.BLOCKS)
        box, is_round = Rect(0, 0, thing.width, thing.height), thing.ellipse
        kind: Hashable = (layer, thing.class_ or thing.type)
        is_rough = False
        if thing.gid:
            tile = self.tilesets.kind(thing.gid)
            box, is_round, kind = _box_of_tile(thing, tile), tile.is_round, tile.number
            of_layer, is_rough = self._tile_meaning(tile).over(of_layer), tile.is_rough
        meaning = meaning_of(thing).over(of_layer)
        if reason := _why_skipped(thing, box, is_round, meaning):
            self.skipped_things[reason] += 1
            return
        rect = _turned(box, thing.rotation, offset + (thing.x, thing.y))
        name = str(len(self.objects) + 1 if thing.id is None else thing.id)
        self.objects.append(Piece(name, rect, is_round or thing.capsule, meaning, kind, is_rough))


def _is_a_picture(tiles: Tiles) -> bool:
    """One that is cut into tiles has many different ones, and bricks have few."""
    return len(np.unique(tiles.gids)) > max(_MOST_BRICK_KINDS, len(tiles.gids) / 2)


def _box_of_tile(thing: Object, tile: TileKind) -> Rect:
    """From the object's x and y, which are its bottom left corner unless the tileset says not."""
    width, height = thing.width or tile.size.x, thing.height or tile.size.y
    anchor = tile.tileset.objectalignment.replace("unspecified", "bottomleft")
    across = 0 if "left" in anchor else 1 if "right" in anchor else 0.5
    down = 0 if "top" in anchor else 1 if "bottom" in anchor else 0.5
    return tile.place_in(Rect(-across * width, -down * height, width, height))


def _why_skipped(thing: Object, box: Rect, is_round: bool, meaning: Meaning) -> str:
    shapes = {"polygon": thing.polygon, "polyline": thing.polyline, "text object": thing.text}
    if shape := next((name for name, given in shapes.items() if given is not None), ""):
        return shape
    if not thing.visible:
        return "hidden object"
    if meaning.role == "decoration":
        return "decoration"
    if thing.point or box.width <= 0 or box.height <= 0:
        return "" if meaning.role in ("ball", "paddle") else "point"
    is_circle = is_round and box.width == box.height
    return "" if is_circle or _is_upright(thing.rotation) else "tilted object"


def _is_upright(degrees: float) -> bool:
    return abs(degrees - 90 * round(degrees / 90)) < 0.5


def _turned(box: Rect, degrees: float, pivot: Vec) -> Rect:
    """Clockwise about the pivot, from which `box` is measured."""
    if not _is_upright(degrees):  # a circle: only its centre moves
        centre = pivot + Vec.polar(box.centre.length, box.centre.angle + degrees)
        return Rect(*centre, 0, 0).grown(box.width / 2)
    cos, sin = _TURNS[round(degrees / 90) % 4]
    return Rect.around(*(pivot + (x * cos - y * sin, x * sin + y * cos) for x, y in box.corners()))
