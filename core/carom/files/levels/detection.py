"""Tell a level from a scene with a mistake in it, and from any other file."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from carom.errors import CaromError
from carom.files import disk
from carom.files.levels.completing import scene_of
from carom.files.levels.grid_cells import NotAGrid
from carom.files.levels.grid_json import rows_in_json
from carom.files.levels.grid_layout import grid_layout
from carom.files.levels.grid_text import rows_in_text
from carom.files.levels.layout import Layout
from carom.files.levels.tiled_layout import tiled_layout
from carom.files.levels.tmx import read_xml
from carom.files.parsing import WHAT_OPENS, is_tiled_map, parse, parse_json, unfenced
from carom.scene import Scene
from carom.scene.schema import MARKUP_KEYS, SceneTable

_KEYS = [key for key in SceneTable.__struct_fields__ if key not in MARKUP_KEYS]
_SCENE_TEXT = re.compile(
    rf"""^[ \t]*(?:\[\[?[ \t]*(?:balls?|blocks|arena)\b|(?:{"|".join(_KEYS)})[ \t]*=)"""
    r"""|^[ \t]*\[grid\]\s*\w+[ \t]*=|\bballs?["']?\s*:\s*[\[{]""",
    re.MULTILINE,
)
_ROOT_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<([A-Za-z][\w:.-]{0,40})", re.DOTALL)
_JSON_LIST = re.compile(r"""\s*\[\s*(?:\[\s*[-\d"\[\]ntf]|["{\d\]-])""")
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")


def read_level(text: str, path: Path | None) -> Scene | None:
    """None if the text is meant as a scene, so that the scene's reader names its mistake."""
    try:
        layout = _layout(unfenced(text), path)
    except NotAGrid as error:
        raise _other_file(f"this is not a scene or a level: {error}") from None
    except RecursionError:
        raise CaromError("it is nested too deeply") from None
    return scene_of(layout) if layout else None


def refuse_undecodable(data: bytes, error: CaromError) -> CaromError:
    """The error for bytes that are not UTF-8 or UTF-16."""
    text = data[:100_000].decode(disk.encoding_of(data), "replace")
    if _SCENE_TEXT.search(text):
        return error
    is_binary = _NOT_TEXT.search(text) or text.count("\ufffd") > len(text) / 4 or b"\0" in data
    return _other_file("this is a binary file" if is_binary else str(error))


def _other_file(cause: str) -> CaromError:
    return CaromError(f"{cause}. {WHAT_OPENS}")


def _layout(text: str, path: Path | None) -> Layout | None:
    start, ending = text.lstrip()[:1], path.suffix.lower() if path else ""
    if not start:
        return None
    if start == "<" and (tag := _root_tag(text)):
        if tag != "map" or not re.search("tilewidth|orientation", text):
            raise _other_file(_name_of_markup(tag))
        return tiled_layout(read_xml(text), path and path.parent)
    is_list = start == "[" and bool(_JSON_LIST.match(text))
    try:
        data = parse_json(text) if is_list else parse(text)
    except CaromError as error:
        if ending == ".toml" or _SCENE_TEXT.search(text):
            return None
        if start == "{" or is_list or ending == ".json":
            raise (error if '"tilewidth"' in text else _other_file(str(error))) from None
        data = {}
    if start == "{" or is_list:
        return _from_json(data, path, ending)
    if data or ending == ".toml":
        _refuse_unless_a_scene(data, "TOML")
        return None
    if _NOT_TEXT.search(text):
        raise _other_file("this is a binary file")
    return grid_layout(*rows_in_text(text), ending)


def _from_json(data: Any, path: Path | None, ending: str) -> Layout | None:
    if is_tiled_map(data):
        return tiled_layout(data, path and path.parent)
    if isinstance(data, dict) and "tilewidth" in data and "tilecount" in data:
        raise _other_file(_name_of_markup("tileset"))
    is_scene = isinstance(data, dict) and data.keys() & {"balls", "arena", "solver"}
    if not is_scene and (found := rows_in_json(data)):
        return grid_layout(*found, ending)
    if isinstance(data, list):
        raise _other_file("this JSON is a list, but not of the rows of a grid")
    _refuse_unless_a_scene(data, "JSON")
    return None


def _refuse_unless_a_scene(data: dict[str, Any], language: str) -> None:
    """A scene has balls, or mostly a scene's keys, though they may be misspelled."""
    keys = [key[:30] for key in list(data)[:20]]
    known = [get_close_matches(key.lower(), _KEYS, 1, 0.8) for key in keys]
    if ["balls"] not in known and 2 * sum(map(bool, known)) <= len(keys) > 0:
        shown = ", ".join(map(repr, keys[:4])) + ", …" * (len(keys) > 4)
        raise _other_file(f"this {language} is not a scene or a level: its keys are {shown}")


def _root_tag(text: str) -> str | None:
    return next((tag[1].lower() for tag in _ROOT_TAG.finditer(text) if tag[1]), None)


def _name_of_markup(tag: str) -> str:
    if tag in ("tileset", "template"):
        return f"this is a Tiled {tag}; open the map that uses it"
    if tag == "svg":
        return "this is a picture; open its file with the carom command"
    if tag in ("html", "head", "body", "div"):
        return "this is an HTML page"
    return f"this is XML, but not a Tiled map: it begins with <{tag}>"
