"""A recording's header: a scene's top-level keys, with no balls."""

from difflib import get_close_matches
from typing import Any, NamedTuple

import msgspec

from carom.errors import CaromError
from carom.files.log import values
from carom.files.log.keys import Fields, Warn
from carom.files.log.unread_keys import unread_keys
from carom.run.measured import Measured
from carom.scene import Block, Scene, schema
from carom.scene.reading import build_parts, read_table

SETTINGS = ("format", "arena", "y_axis", "rules")
"""The keys that mark a header wherever it stands."""
KEYS = tuple(
    key
    for key in schema.SceneTable.__struct_fields__
    if key not in ("balls", *schema.SCENE_ONLY_KEYS)
)
_TYPES: dict[str, type] = {"title": str, "description": str, "frames": int, "notes": list}


class Header(NamedTuple):
    settings: Scene
    """With no blocks but the walls."""
    blocks: list[Block] | None = None
    """Those of its grid, and those of its list if that is written as in a scene."""
    has_listed_blocks: bool = False
    speed_is_given: bool = False
    unread: tuple[str, ...] = ()
    """Keys of the arena that change its geometry."""
    measured: Measured | None = None

    def differs_from(self, other: "Header") -> str | None:
        """The first setting that is not the same."""
        keys = ("arena", "y_axis", "rules", "gravity", "balls_collide")
        return next(
            (k for k in keys if getattr(self.settings, k) != getattr(other.settings, k)), None
        )


def read_header(written: dict[str, Any], warn: Warn) -> Header:
    fields = Fields(written, "", warn)
    data = {
        key: value
        for key in KEYS
        if (value := fields.get(key)) is not None and isinstance(value, _TYPES.get(key, object))
    }
    for meaning, (key, *_) in fields.keys.items():
        if meaning not in KEYS and (near := get_close_matches(meaning[:80], SETTINGS, 1, 0.8)):
            warn(f"the key {key!r} is not read; did you mean {near[0]}?")
    if isinstance(data.get("format"), str):
        version = values.number_at(fields, "format")
        data["format"] = int(version) if version.is_integer() else version
    schema.check_format(data)
    if isinstance(rules := data.get("rules"), dict):
        data["rules"] = rules = {key.lower(): [] if v == {} else v for key, v in rules.items()}
    elif rules == []:
        del data["rules"]
    data["gravity"] = _gravity(fields)
    data["balls_collide"] = str(data.get("balls_collide")).lower() in ("true", "1")
    unread: list[str] = []
    if "arena" in data:
        y_up = str(data.get("y_axis")).strip().lower() == "up"
        data["arena"], unread = _arena(data["arena"], fields.get("open"), warn, y_up)
    if not _as_in_a_scene(data.get("blocks")):
        data.pop("blocks", None)
    scene = Scene(**vars(build_parts(read_table(data))))
    blocks = [block for block in scene.all_blocks if not block.wall]
    return Header(
        scene.replace(blocks=(), grid=None),
        blocks or None,
        "blocks" in data,
        isinstance(rules, dict) and "speed" in rules,
        tuple(unread),
        _measured(written),
    )


def _gravity(fields: Fields) -> schema.Pair:
    """Read it only from a pair. One number has no direction, so it is the game's own."""
    try:
        return values.pair_at(fields, "gravity") or (0.0, 0.0)
    except CaromError:
        return 0.0, 0.0


def _measured(written: dict[str, Any]) -> Measured | None:
    """Another log may use the key for something of its own, so it counts only in a watched run."""
    if "replay" not in written or "measured" not in written:
        return None
    try:
        return msgspec.convert(written["measured"], Measured)
    except msgspec.ValidationError as error:
        raise CaromError(f"measured: {error}") from None


def _as_in_a_scene(blocks: Any) -> bool:
    try:
        build_parts(read_table({"blocks": blocks}))
    except CaromError:
        return False
    return True


def _arena(written: Any, sides: Any, warn: Warn, y_up: bool) -> tuple[dict[str, Any], list[str]]:
    unread: list[str] = []
    thickness = None
    if isinstance(written, dict):
        fields = Fields(written, "arena", warn)
        thickness = fields.get("thickness")
        sides = fields.get("open") if "open" in fields else sides
        unread = unread_keys(fields, is_round=False, centred=False)
        for key in written:
            if "open" not in fields and get_close_matches(key[:80].lower(), ["open"], 1, 0.6):
                warn(f"the key 'arena.{key}' is not read; did you mean open?")
        written = written if fields.get("rect") is None else fields.get("rect")
    if isinstance(written, dict):
        fields = Fields(written, "arena", warn)
        size = values.size_of(fields)
        written = list(values.flat_rect(fields, y_up) or size or ())
        if not written:
            raise CaromError("arena: give rect as [x, y, width, height], or width and height")
    if isinstance(written, list) and len(written) == 2 and not isinstance(written[0], list):
        written = [0, 0, *written]
    rect = values.rect(written, "arena.rect", warn, y_up)
    if isinstance(sides, str):
        sides = sides.replace(",", " ").split()
    return {"rect": rect, "open": sides or [], "thickness": thickness}, unread
