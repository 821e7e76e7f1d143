"""What a map's tilesets and templates say, whether they are in the map, beside it or missing."""

import bisect
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from msgspec import structs

from carom import limits
from carom.errors import CaromError
from carom.files import disk
from carom.files.levels.joining import join_shapes
from carom.files.levels.tiled_classes import Classes, inherit
from carom.files.levels.tiled_schema import Map, Object, Offset, Tile, Tileset, convert
from carom.files.levels.tiled_shapes import Shape, box_shape, placed, shape_of
from carom.files.levels.tmx import read_xml
from carom.files.parsing import parse
from carom.geometry import Rect, Vec

_FLIP_X, _FLIP_Y, _FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
_TILE_NUMBER = (1 << 28) - 1


@dataclass(frozen=True)
class TileKind:
    number: int
    """Its gid, without the flip bits."""
    flips: int
    tile: Tile
    tileset: Tileset
    size: Vec
    shapes: list[Shape]
    """What collides, in the pixels of its image."""

    def shapes_in(self, box: Rect) -> list[Shape]:
        """Give what collides when the tile is drawn in `box`, as Tiled would draw it."""
        scale_x, scale_y = box.width / self.size.x, box.height / self.size.y
        if self.tileset.fillmode == "preserve-aspect-fit":
            scale_x = scale_y = min(scale_x, scale_y)
        offset = self.tileset.tileoffset or Offset()
        centre = box.centre + (offset.x * scale_x, offset.y * scale_y)
        if self.flips & _FLIP_DIAGONAL:  # its sides swap, and its bottom left corner stays
            centre += Vec(1, 1) * ((box.height - box.width) / 2)

        def draw(point: Vec) -> Vec:
            x, y = (point.x - self.size.x / 2) * scale_x, (point.y - self.size.y / 2) * scale_y
            if self.flips & _FLIP_DIAGONAL:
                x, y = y, x
            return centre + (-x if self.flips & _FLIP_X else x, -y if self.flips & _FLIP_Y else y)

        return [shape.mapped(draw) for shape in self.shapes]


class Tilesets:
    def __init__(self, tiled: Map, folder: Path | None) -> None:
        self.missing: dict[str, None] = {}
        """The names of the files that could not be read."""
        self.classes = Classes(folder)
        self._folder, self._cell = folder, Vec(tiled.tilewidth, tiled.tileheight)
        self._files: dict[str, dict[str, Any]] = {}
        self._kinds: dict[int, TileKind] = {}
        self._shapes: dict[int, list[Shape]] = {}
        self._bytes_left = limits.SCENE_BYTES
        self._sets = sorted(map(self._resolved, tiled.tilesets), key=lambda one: one.firstgid)
        self._firsts = [tileset.firstgid for tileset in self._sets]
        self._tiles = [_tiles_by_id(tileset) for tileset in self._sets]

    def kind(self, gid: int) -> TileKind:
        if gid not in self._kinds:
            self._kinds[gid] = self._new_kind(gid)
        return self._kinds[gid]

    def object_from(self, data: dict[str, Any], place: str) -> Object:
        """With its template applied. If that is missing, the object is one tile."""
        own, source = convert(data, Object, place), data.get("template")
        if not isinstance(source, str):
            return own
        template = self._read(source)
        if not isinstance(given := template.get("object"), dict):
            given = {"gid": _TILE_NUMBER}
        base = convert(given, Object, _file_name(source))
        merged = convert({**given, **data}, Object, place)
        return structs.replace(
            merged,
            name=merged.name or PureWindowsPath(source).stem,
            gid=own.gid or self._gid_in_map(base.gid, template.get("tileset")),
            properties=inherit(self.classes.values_of(own), self.classes.values_of(base)),
        )

    def _gid_in_map(self, gid: int, reference: Any) -> int:
        """A template numbers its tiles by itself."""
        if not (gid and reference):
            return gid
        own = convert(reference, Tileset, "a template's tileset")
        for tileset in self._sets:
            if _file_name(tileset.source) == _file_name(own.source):
                return gid - own.firstgid + tileset.firstgid
        return _TILE_NUMBER

    def _resolved(self, tileset: Tileset) -> Tileset:
        if not tileset.source:
            return tileset
        found = convert(self._read(tileset.source), Tileset, _file_name(tileset.source))
        name = found.name or PureWindowsPath(tileset.source).stem
        return structs.replace(found, firstgid=tileset.firstgid, source=tileset.source, name=name)

    def _read(self, source: str) -> dict[str, Any]:
        if source not in self._files:
            self._files[source] = self._read_file(source)
            if not self._files[source]:
                self.missing[_file_name(source)] = None
        return self._files[source]

    def _read_file(self, source: str) -> dict[str, Any]:
        # Only a relative path: an absolute one could name another computer.
        if self._folder is None or PureWindowsPath(source).anchor:
            return {}
        path = self._folder / source.replace("\\", "/")
        try:
            if not path.is_file():
                return {}
            data = disk.read_bytes(path, self._bytes_left, "tileset")
            self._bytes_left -= len(data)
            text = disk.decode(data)
            table: dict[str, Any] = (read_xml if text.lstrip().startswith("<") else parse)(text)
        except (CaromError, OSError, ValueError):
            return {}
        return table

    def _new_kind(self, gid: int) -> TileKind:
        number = gid & _TILE_NUMBER
        at = bisect.bisect_right(self._firsts, number) - 1
        tileset, tile = Tileset(), Tile()
        if at >= 0 and number != _TILE_NUMBER:
            tileset = self._sets[at]
            tile = self._tiles[at].get(number - tileset.firstgid, tile)
        size = Vec(
            abs(tile.width or tile.imagewidth or tileset.tilewidth) or self._cell.x,
            abs(tile.height or tile.imageheight or tileset.tileheight) or self._cell.y,
        )
        if number not in self._shapes:
            self._shapes[number] = _collision_shapes(tile) or [box_shape(Rect(0, 0, *size))]
        return TileKind(number, gid & ~_TILE_NUMBER, tile, tileset, size, self._shapes[number])


def _file_name(source: str) -> str:
    return PureWindowsPath(source).name[:60]


def _tiles_by_id(tileset: Tileset) -> dict[int, Tile]:
    if isinstance(tileset.tiles, list) and not tileset.tileproperties:
        return {tile.id: tile for tile in tileset.tiles}
    tiles = dict(tileset.tiles) if isinstance(tileset.tiles, dict) else {}
    for key, values in tileset.tileproperties.items():
        tiles[key] = structs.replace(tiles.get(key, Tile()), properties=values)
    return {int(key): tile for key, tile in tiles.items() if key.isdecimal() and len(key) < 10}


def _collision_shapes(tile: Tile) -> list[Shape]:
    """List the shapes from Tiled's collision editor. A point there only marks a place."""
    things = tile.objectgroup.objects if tile.objectgroup else []
    shapes = [placed(shape, thing, Vec(0, 0)) for thing in things if (shape := shape_of(thing))]
    return join_shapes([shape for shape in shapes if len(set(shape.points)) > 1])
