"""The parts of a Tiled map that Carom reads, under the names of Tiled's JSON form."""

from __future__ import annotations

import re
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from carom import limits
from carom.errors import CaromError

Number = Annotated[float, Meta(ge=-limits.COORDINATE, le=limits.COORDINATE)]
Size = Annotated[float, Meta(gt=0, le=limits.COORDINATE)]
Count = Annotated[int, Meta(ge=0, le=int(limits.COORDINATE))]
Gid = Annotated[int, Meta(ge=-(2**31), lt=2**32)]


class Property(Struct):
    name: str
    value: Any = None
    propertytype: str = ""


class Named(Struct, kw_only=True):
    name: str = ""
    type: str = ""
    class_: str = msgspec.field(default="", name="class")
    visible: bool = True
    properties: list[Property] | dict[str, Any] = []
    """Before Tiled 1.2 they were a table."""


class Offset(Struct):
    x: Number = 0
    y: Number = 0


class Object(Named):
    id: int | None = None
    gid: Gid = 0
    x: Number = 0
    y: Number = 0
    width: Number = 0
    height: Number = 0
    rotation: Number = 0
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    polygon: list[Offset] | None = None
    polyline: list[Offset] | None = None
    text: Any = None


class Chunk(Struct, kw_only=True):
    x: Number = 0
    y: Number = 0
    width: Count = 0
    height: Count = 0
    data: list[Gid] | str = []


class Layer(Named):
    offsetx: Number = 0
    offsety: Number = 0
    width: Count = 0
    height: Count = 0
    data: list[Gid] | str | None = None
    chunks: list[Chunk] = []
    encoding: str = "csv"
    compression: str = ""
    objects: list[dict[str, Any]] = []
    """Each is checked after its template is applied."""
    layers: list[Layer] = []


class Shapes(Struct):
    objects: list[Object] = []


class Tile(Named):
    id: int = 0
    width: Number = 0
    height: Number = 0
    """Of the part of its image that it uses."""
    imagewidth: Number = 0
    imageheight: Number = 0
    objectgroup: Shapes | None = None


class Tileset(Named):
    firstgid: int = 1
    source: str = ""
    tilewidth: Number = 0
    tileheight: Number = 0
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    tileoffset: Offset | None = None
    tiles: list[Tile] | dict[str, Tile] = []
    tileproperties: dict[str, dict[str, Any]] = {}
    """Before Tiled 1.2, tiles and their properties were tables by id."""


class Map(Struct, kw_only=True):
    tilewidth: Size
    tileheight: Size
    orientation: str = "orthogonal"
    infinite: bool = False
    width: Count = 0
    height: Count = 0
    layers: list[Layer] = []
    tilesets: list[Tileset] = []


_Part = TypeVar("_Part", bound=Struct)


def convert(data: Any, part: type[_Part], place: str) -> _Part:
    """Numbers may be text, as they are in XML."""
    try:
        return msgspec.convert(data, part, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause, _, key = str(error).replace("`", "").partition(" - at $")
        if missing := re.match("Object missing required field (.*)", cause):
            raise CaromError(
                f"{place}: {key[1:]}{'.' * bool(key)}{missing[1]} is missing"
            ) from None
        cause = re.sub(r"\bint\b", "a whole number", cause).replace("float", "a number")
        cause = re.sub(r"\bstr\b", "text", cause).replace(" | ", " or ").lower()
        raise CaromError(": ".join(filter(None, (place, key[1:], cause)))) from None
