"""A frame's `dt`, `event` and `removed`."""

import math

import msgspec
from msgspec import Raw

from carom import limits
from carom.errors import CaromError
from carom.files.log import values
from carom.files.log.blocks import id_text
from carom.files.log.records import NOT_JSON

_decode_number = msgspec.json.Decoder(float).decode


def dt(raw: Raw) -> float | None:
    try:
        seconds = _decode_number(raw)
    except NOT_JSON:
        seconds = values.number(values.plain(raw), "dt")
    if 0 <= seconds <= limits.COORDINATE:
        return seconds
    if math.isnan(seconds):  # as in the first frame of many JavaScript games
        return None
    raise CaromError(f"dt: must be seconds, 0 or more, not {seconds:g}")


def event(raw: Raw) -> str | None:
    written = values.plain(raw)
    if not values.is_set(written):
        return None
    return written if isinstance(written, str) else bytes(raw).decode("utf-8", "replace")


def removed(raw: Raw) -> set[str]:
    ids = values.plain(raw)
    if ids is None or ids is False or ids in ({}, ""):
        return set()
    ids = ids if isinstance(ids, list) else [ids]
    if not all(type(name) in (str, int, float) for name in ids):
        raise CaromError("removed: must be a list of ids")
    return set(map(id_text, ids))
