"""Keys that change a body's geometry, and that Carom does not read."""

from typing import Any

from carom.files.log.keys import Fields

_ROTATIONS = ("rotation", "rot", "rotationdegrees", "orientation", "tilt")
_ANGLES = ("angle", "theta")  # of a ball, these are its direction
_ZERO = ("skew", "skewx", "skewy", "cornerradius", "borderradius")
_SCALES = ("scale", "scalex", "scaley")
_OUTLINES = ("polygon", "poly", "points", "vertices", "verts", "hitbox")
_ANCHORS = ("origin", "originx", "originy", "anchor", "anchorx", "anchory", "pivot")
_SHAPES = ("triangle", "polygon", "ellipse", "capsule", "diamond", "hexagon")
_ALL = frozenset((*_ROTATIONS, *_ANGLES, *_ZERO, *_SCALES, *_OUTLINES, *_ANCHORS, "shape"))


def unread_keys(fields: Fields, *, is_round: bool, centred: bool, ball: bool = False) -> list[str]:
    """Those whose value makes a difference, as they are spelled. `centred` is how it was read."""
    if _ALL.isdisjoint(fields.keys):
        return []
    found = []
    for meaning, (key, *_) in fields.keys.items():
        value = fields.data[key]
        if meaning not in _ALL or value is None:
            continue
        if meaning in _ROTATIONS or meaning in _ANGLES:
            matters = not (is_round or (ball and meaning in _ANGLES) or _all_are(value, 0, 360))
        elif meaning in _OUTLINES:  # `points` may be a score
            matters = isinstance(value, list | dict) and value not in ([], fields.get("rect"))
        elif meaning in _ANCHORS:
            neutral = (0.5, "center", "centre") if centred else (0, "topleft", "top-left", "nw")
            matters = not _all_are(value, *neutral)
        elif meaning == "shape":
            matters = value in _SHAPES or (value in ("circle", "round") and not is_round)
        else:
            matters = not _all_are(value, 1 if meaning in _SCALES else 0)
        if matters:
            found.append(key)
    return found


def _all_are(value: Any, *neutral: object) -> bool:
    parts = value.values() if isinstance(value, dict) else value
    return all(
        _word(part) in neutral for part in (parts if isinstance(value, list | dict) else [value])
    )


def _word(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    try:
        return float(value)
    except ValueError:
        return value.lower()
