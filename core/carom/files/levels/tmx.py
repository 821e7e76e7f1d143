"""From Tiled's XML files to the structure of its JSON files."""

from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from carom.errors import CaromError

_LAYERS = ("layer", "objectgroup", "imagelayer", "group")
_SHAPES = ("ellipse", "capsule", "point", "text")


def read_xml(text: str) -> dict[str, Any]:
    """A map, a tileset or a template."""
    if "<!ENTITY" in text:  # a few of these can expand to fill the memory
        raise CaromError("it defines XML entities, which Tiled never writes")
    try:
        return _table(ElementTree.fromstring(text.lstrip()))
    except ElementTree.ParseError as error:
        blank_lines = text[: len(text) - len(text.lstrip())].count("\n")
        line, cause = error.position[0] + blank_lines, expat.ErrorString(error.code)
        raise CaromError(f"line {line}: not valid XML: {cause}") from None
    except UnicodeError:
        raise CaromError("not valid XML: it has half of a character") from None


def _table(element: Element) -> dict[str, Any]:
    table: dict[str, Any] = dict(element.attrib)
    for child in element:
        tag = _tag(child)
        if tag == "properties":
            table[tag] = [{**item.attrib, "value": _value(item)} for item in child]
        elif tag == "data":
            table |= _data(child)
        elif tag == "image":
            table |= {f"image{side}": child.get(side, 0) for side in ("width", "height")}
        elif tag in ("polygon", "polyline"):
            pairs = (point.partition(",") for point in child.get("points", "").split())
            table[tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif tag in _SHAPES:
            table[tag] = True
        elif _tag(element) == "template" or (_tag(element), tag) == ("tile", "objectgroup"):
            table[tag] = _table(child)
        elif tag == "tileoffset":
            table[tag] = child.attrib
        elif tag in _LAYERS:
            _list(table, "layers").append(_table(child))
        elif tag in ("tileset", "tile", "object"):
            _list(table, f"{tag}s").append(_table(child))
    return table


def _value(item: Element) -> Any:
    """Read a property. One that is of a class gives a table of its members."""
    if item.get("type") != "class":
        return item.get("value", item.text)
    return {member.get("name", ""): _value(member) for members in item for member in members}


def _list(table: dict[str, Any], key: str) -> list[Any]:
    if not isinstance(table.get(key), list):
        table[key] = []
    listed: list[Any] = table[key]
    return listed


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _data(data: Element) -> dict[str, Any]:
    def tiles(element: Element) -> str | list[str]:
        if data.get("encoding"):
            return element.text or ""
        return [tile.get("gid", "0") for tile in element]

    chunks = [{**chunk.attrib, "data": tiles(chunk)} for chunk in data if _tag(chunk) == "chunk"]
    return {**data.attrib, **({"chunks": chunks} if chunks else {"data": tiles(data)})}
