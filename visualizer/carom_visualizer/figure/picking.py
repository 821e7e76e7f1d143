"""Which mark lies at a place in a figure, and what there is to say about it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from carom.geometry import Rect, Vec, nearest_on_segment
from carom_visualizer.figure.glossary import ROLES, meaning
from carom_visualizer.figure.notation import Notation
from carom_visualizer.figure.primitives import (
    Box,
    Clip,
    Dots,
    Figure,
    Fill,
    Group,
    MarkLabel,
    Primitive,
    Stroke,
)
from carom_visualizer.figure.winding import are_inside

_REACH = 5.0


def label_at(figure: Figure, at: Vec) -> MarkLabel | None:
    return next((label for label in figure.mark_labels if label.rect.contains(at)), None)


def mark_at(figure: Figure, at: Vec) -> str | None:
    """A label comes before a line, and a line before an area. Of two alike, the upper one."""
    if label := label_at(figure, at):
        return label.mark
    if any(rect.contains(at) for rect, _ in figure.legend):
        return "legend"
    found: dict[bool, str] = {}
    name, is_in_pane = "", True
    for item in figure.items:
        if isinstance(item, Group):
            name = "" if item.is_label else item.name
        elif isinstance(item, Clip):
            is_in_pane = item.rect.contains(at)
        elif name and is_in_pane and (is_line := _touches(item, at)) is not None:
            found[is_line] = name
    return found.get(True) or found.get(False)


def ground_under(items: Sequence[Primitive], rect: Rect) -> str:
    """Give the colour of the block that holds all of `rect`, or else the background's."""
    for item in reversed(items):
        if isinstance(item, Box):
            item, role, alpha = item._replace(edge=None), item.fill, item.fill_alpha
        elif isinstance(item, Fill):
            role, alpha = item.role, item.alpha
        else:
            continue
        corners = (_touches(item, corner) is not None for corner in rect.corners())
        if role and alpha == 1 and all(corners):
            return role
    return "background"


def _touches(item: Primitive, at: Vec) -> bool | None:
    """True on a line or something small, False within an area, and None if it is not there."""
    if isinstance(item, Stroke):
        legs = pairwise([*item.points, *item.points[: item.closed]])
        return any((nearest_on_segment(at, *leg) - at).length < _REACH for leg in legs) or None
    if isinstance(item, Dots):
        return any((at - point).length < _REACH for point in item.points) or None
    if isinstance(item, Fill) and not item.convex:
        return False if are_inside([at], item.points)[0] else None
    if isinstance(item, Fill):
        edges = pairwise([*item.points, item.points[0]])
        sides = {(Vec(*b) - a).cross(at - a) > 0 for a, b in edges}
        return len(item.points) == 3 if len(sides) == 1 else None
    if isinstance(item, Box):
        half = Vec(item.width, item.height) / 2
        x, y = (abs(n) - (h - item.radius) for n, h in zip(at - item[:2] - half, half, strict=True))
        distance = Vec(max(x, 0), max(y, 0)).length + min(max(x, y), 0) - item.radius
        is_small = max(half) < 2 * _REACH
        if distance < _REACH and (is_small or (item.edge and distance > -_REACH)):
            return True
        return False if distance < 0 else None
    return None


def explanation_at(figure: Figure, at: Vec, notation: Notation) -> str:
    """Of the label or the legend's entry that is there."""
    if label := label_at(figure, at):
        entry = ROLES.get(figure.marks.get(label.mark, ""))
        return explained(label.symbols, notation) or (entry.help if entry else "")
    return next((words for rect, words in figure.legend if rect.contains(at)), "")


def explained(symbols: Iterable[str], notation: Notation) -> str:
    return "\n".join(f"{notation.name(symbol)}: {meaning(symbol)}" for symbol in symbols)
