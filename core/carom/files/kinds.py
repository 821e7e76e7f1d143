"""Decide what kind of file this is, by its text, and by its ending where the text cannot tell."""

import json
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, NamedTuple

from carom import limits
from carom.errors import CaromError
from carom.files import disk
from carom.files.levels.grid_cells import NotAGrid
from carom.files.levels.grid_doubts import TwoReadings
from carom.files.levels.grid_json import rows_in_json
from carom.files.levels.grid_text import rows_in_text
from carom.files.log.signs import BALLS_KEY, LOOKED_AT, holds_many_frames
from carom.files.parsing import parse, parse_json, unfenced
from carom.scene.schema import SCENE_ONLY_KEYS, SceneTable

Kind = Literal["scene", "map", "grid", "recording", "log", "picture", "other"]

WHAT_OPENS = (
    "Carom reads scenes (TOML or JSON), recordings (JSON Lines), Tiled maps (.tmx or JSON), "
    "grids of letters or numbers, and its own PNG, SVG and GIF pictures"
)
RECORDING_ENDINGS = (".jsonl", ".ndjson")
PICTURE_ENDINGS = (".png", ".svg", ".gif")

_KEYS = [key for key in SceneTable.__struct_fields__ if key not in SCENE_ONLY_KEYS]
_SCENE_TEXT = re.compile(
    rf"""^[ \t]*(?:\[\[?[ \t]*(?:balls?|blocks|arena)\b|(?:{"|".join(_KEYS)})[ \t]*=)"""
    r"""|^[ \t]*\[grid\]\s*\w+[ \t]*=|\bballs?["']?\s*:\s*[\[{]""",
    re.MULTILINE,
)
_FRAME_LIST = re.compile(r"""\A\[\s*+\{|["']frames["']\s*+:\s*+\[""", re.IGNORECASE)
_TWO_OBJECTS = re.compile(r"(\{.*)\n\s*+\{")
_JSON_LIST = re.compile(r"""\[\s*(?:\[\s*[-\d"\[\]ntf]|["{\d\]-])""")
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<([A-Za-z][\w:.-]{0,40})", re.DOTALL)
# The first bytes of a PNG, a GIF, a JPEG and a WebP. Those that are not UTF-8 read as U+FFFD.
_BITMAP = re.compile("\ufffdPNG|GIF8[79]a|\ufffd{3,4}\0|RIFF.{1,4}WEBP", re.DOTALL)
_BINARY = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_OTHER_MARKUP = {
    "tileset": "this is a Tiled tileset; open the map that uses it",
    "template": "this is a Tiled template; open the map that uses it",
    **dict.fromkeys(("html", "head", "body", "div"), "this is an HTML page"),
}


class Contents(NamedTuple):
    kind: Kind
    """A "log" is a recording only if the recording's reader finds frames in it."""
    data: Any = None
    """A scene's table; a map's table or XML; a grid's rows, with what was skipped."""
    problem: str = ""
    """Why it does not open, if that is already known."""


def read_contents(path: Path) -> Contents:
    """Read and identify a file. A recording or a picture is left to its own reader."""
    ending, data = path.suffix.lower(), b""
    if ending not in RECORDING_ENDINGS:  # it may be a pipe, which can be read only once
        with disk.open_to_read(path, limits.RECORDING_BYTES, "file") as file:
            data = file.read(limits.SCENE_BYTES + 1)
    text = disk.decode(data, errors="replace")  # a picture is no text, and a log may mix encodings
    contents = identify(text, ending)
    if contents.kind in ("recording", "log", "picture"):
        if data and not path.is_file():
            raise CaromError("a recording or a picture cannot come through a pipe; use a file")
    elif not (contents.problem and _BINARY.search(text)):
        try:
            disk.check_size(len(data), limits.SCENE_BYTES, "scene")
            disk.decode(data)
        except CaromError as error:
            return Contents(contents.kind, problem=str(error))
    return contents


def identify(text: str, ending: str = "") -> Contents:
    """Say what the text is, and parse it. A broken scene is still a scene, with a `problem`."""
    text = unfenced(text)
    head = text[:LOOKED_AT].lstrip()
    tag = _root_tag(head)
    if ending in RECORDING_ENDINGS:
        return Contents("recording")
    if ending in PICTURE_ENDINGS or tag == "svg" or _BITMAP.match(head):
        return Contents("picture")

    has_frame_list, has_balls = _FRAME_LIST.search(head), BALLS_KEY.search(_utf8(head))
    may_be_log = has_frame_list or holds_many_frames(_utf8(head)) or ending in (".log", ".gz")
    log = Contents("recording" if has_balls else "log")
    if _begins_with_two_objects(head) or (may_be_log and has_balls and len(text) > LOOKED_AT):
        return log

    def refuse(cause: str) -> Contents:
        kind: Kind = "grid" if ending == ".lvl" else "other"  # so that no save replaces it
        return log if may_be_log else Contents(kind, problem=f"{cause}. {WHAT_OPENS}")

    is_list = bool(_JSON_LIST.match(head))
    is_json = is_list or head.startswith("{")
    data, problem = {}, ""
    try:
        disk.check_size(len(text), limits.SCENE_BYTES, "scene")
        data = parse_json(text) if is_list else parse(text)
    except CaromError as error:
        problem = str(error)
    keys = set() if is_list else set(data)

    if "balls" in keys:
        return Contents("scene", data)
    if "layers" in keys and keys & {"tilewidth", "orientation", "tilesets"}:
        return Contents("map", data)
    if may_be_log and has_balls and (problem or has_frame_list):
        return log
    if tag == "map" and re.search("tilewidth|orientation", text):
        return Contents("map", text)
    if tag and "zlib-base64" in text:  # a web page with a picture from Carom in it
        return Contents("picture")
    if tag := tag or ("tileset" if {"tilewidth", "tilecount"} <= keys else ""):
        other_xml = f"this is XML, but not a Tiled map: it begins with <{tag}>"
        return refuse(_OTHER_MARKUP.get(tag, other_xml))
    if problem:
        if not head or ending == ".toml" or _SCENE_TEXT.search(text):
            return Contents("scene", problem=problem)
        if '"tilewidth"' in text:
            return Contents("map", problem=problem)
        if _BINARY.search(text):
            return refuse("this is a binary file")
        if is_json or ending == ".json" or len(text) > limits.SCENE_BYTES:
            return refuse(problem)

    try:
        if not (is_json or data or ending == ".toml"):  # a row of # is also a comment in TOML
            return Contents("grid", rows_in_text(text))
        if is_json and not keys & {"arena", "solver"} and (rows := rows_in_json(data)):
            return Contents("grid", rows)
    except NotAGrid as error:
        return refuse(f"this is not a scene or a level: {error}")
    except TwoReadings as error:
        return log if may_be_log else Contents("grid", problem=str(error))
    if is_list:
        return refuse("this JSON is a list, but not of the rows of a grid")
    if _has_scene_keys(data) and not may_be_log:
        return Contents("scene", data)
    shown = ", ".join(repr(key[:30]) for key in list(data)[:4]) + ", …" * (len(data) > 4)
    language = "JSON" if is_json else "TOML"
    return refuse(f"this {language} is not a scene or a level: its keys are {shown}")


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _root_tag(text: str) -> str:
    tags = _TAG.finditer(text) if text.startswith("<") else ()
    return next((tag[1].lower() for tag in tags if tag[1]), "")


def _begins_with_two_objects(text: str) -> bool:
    try:
        return bool((lines := _TWO_OBJECTS.match(text)) and json.loads(lines[1]))
    except (ValueError, RecursionError):
        return False


def _has_scene_keys(data: dict[str, Any]) -> bool:
    """Has it balls, or mostly a scene's keys? They may be misspelled."""
    known = [get_close_matches(key[:30].lower(), _KEYS, 1, 0.8) for key in list(data)[:20]]
    return not known or ["balls"] in known or 2 * sum(map(bool, known)) > len(known)
