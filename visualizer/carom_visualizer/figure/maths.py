"""TeX between dollar signs, set as outlines, so that every painter draws the same shapes."""

import re
import threading
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

FORMULA = re.compile(r"(?<!\\)\$(?=\S)((?:[^$\\\n]|\\.)+?)(?<=\S)\$(?!\d)")
"""No space just inside either sign, and no digit after the second: "$5 or $6" is text."""

EM = 100.0
"""The size of the type around a formula, in the units of its outline."""
_MATCHED_SIZE = 116.0
"""The maths font has smaller letters than Roboto, so it is set larger."""
_LONGEST = 300
_LARGEST = 60 * EM
_DEFINITION = re.compile(r"\\(?:re)?new|\\def|\\Declare|\\let\b")
_PATH = re.compile(r"[MLQCZ0-9.e\s,-]*")
_lock = threading.Lock()


class Formula(NamedTuple):
    """Its origin is the left end of its baseline."""

    path: str
    """As in SVG."""
    width: float
    ascent: float
    descent: float


_carried: dict[str, Formula | None] = {}


def carry(formulas: Mapping[str, Formula | None]) -> None:
    """A web page has no ziamath, so it brings its formulas already set."""
    _carried.update({"": None, **formulas})


def typeset(tex: str) -> Formula | None:
    """None if it cannot be set."""
    return _carried.get(tex) if _carried else _set_by_ziamath(tex)


@lru_cache(maxsize=512)
def _set_by_ziamath(tex: str) -> Formula | None:
    """Definitions are refused, since they can expand without end."""
    if len(tex) > _LONGEST or _DEFINITION.search(tex):
        return None
    # It takes longer to import than a figure takes to draw.
    from ziamath.config import config
    from ziamath.zmath import Latex

    with _lock:
        # Without this, each letter is a reference to a shared symbol. A user's own setting is kept.
        kept, config.svg2 = config.svg2, False
        try:
            maths = Latex(tex, size=_MATCHED_SIZE, inline=True)
            # A command that it does not know is passed on as text.
            if any(re.match(r"\\[A-Za-z]", part.text or "") for part in maths.mathml.iter()):
                return None
            maths.node.draw(0, 0, drawn := Element("g"))
            box, path = maths.node.bbox, " ".join(_outlines(drawn))
        except Exception:  # its parser raises a dozen kinds, which share no base
            return None
        finally:
            config.svg2 = kept
    formula = Formula(path, box.xmax + 0.04 * EM, box.ymax, -box.ymin)
    is_sound = _PATH.fullmatch(path) and all(abs(length) < _LARGEST for length in formula[1:])
    return formula if is_sound and path and formula.width > 0 else None


def _outlines(drawn: Element) -> Iterator[str]:
    """Only numbers are taken from ziamath's SVG, so no text of the user's reaches ours this way."""
    for part in drawn:
        if part.tag == "path" and part.get("stroke") is None:
            yield part.attrib["d"]
        elif part.tag == "rect" and part.get("fill") != "none":
            x, y, width, height = (float(part.attrib[k]) for k in ("x", "y", "width", "height"))
            yield f"M {x} {y} L {x + width} {y} L {x + width} {y + height} L {x} {y + height} Z"
