"""Tell a recording from a scene by its text."""

import json
import re
from itertools import islice

from carom.errors import CaromError
from carom.files.parsing import is_tiled_map, parse

BALLS_KEY = re.compile(rb"""(?<![\w\\])balls?["']?\s*+:\s*+[\[{(n]""", re.IGNORECASE)
_FRAME_LIST = re.compile(r"""\A\[\s*+\{|["']frames["']\s*+:\s*+\[""", re.IGNORECASE)
_LOOKED_AT = 1 << 20


def holds_many_frames(text: bytes | bytearray) -> bool:
    return len(list(islice(BALLS_KEY.finditer(text, 0, _LOOKED_AT), 2))) == 2


def is_recording(start: str, named_as_log: bool = False) -> bool:
    """`start` is the first part of a file. What reads as one TOML or JSON table is a scene."""
    first, _, rest = start.partition("\n")
    if rest.lstrip().startswith("{") and isinstance(_as_json(first), dict):
        return True
    if not (named_as_log or _FRAME_LIST.search(start) or holds_many_frames(start.encode())):
        return False
    table = _as_json(start)
    if isinstance(table, dict):
        return "balls" not in table and not is_tiled_map(table)
    try:
        return "balls" not in parse(start)
    except CaromError:
        return True


def _as_json(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
