"""Leaders: the thin lines from a label or a note to what it means. None may cross text."""

from collections.abc import Iterable, Iterator, Sequence

from carom.geometry import Point, Rect, Vec, clamp_point, nearest_on_segment
from carom_visualizer.figure.clipping import clip_segment
from carom_visualizer.figure.primitives import Fill, Group, Primitive, Stroke

Segment = tuple[Point, Point]

_SHORTEST = 3.0
_IN_THE_OPEN = 12.0
"""How far a moved anchor keeps from the text that hid it."""


def leaders_to(rect: Rect, anchor: Vec, clearance: float) -> list[Segment]:
    """List the lines from `clearance` off an anchor to a label, the shortest first."""
    nearest = clamp_point(anchor, rect)
    facing = [face for face in rect.faces() if face.normal.dot(anchor - face.midpoint) > 0]
    ends = [nearest, *(face.midpoint for face in facing)]
    return [(anchor + (end - anchor).unit() * clearance, end) for end in ends]


def crosses(line: Segment, rects: Iterable[Rect]) -> bool:
    return any(clip_segment(*line, rect) for rect in rects)


def meet(line: Segment, other: Segment) -> bool:
    def parts(a: Point, b: Point, c: Point, d: Point) -> bool:
        way = Vec(*b) - a
        return way.cross(Vec(*c) - a) * way.cross(Vec(*d) - a) < 0

    return parts(*line, *other) and parts(*other, *line)


def outside(line: Segment, rects: Iterable[Rect]) -> list[Segment]:
    """Give the stretches of a line that lie in none of the rectangles."""
    stretches = [line]
    for rect in rects:
        left: list[Segment] = []
        for a, b in stretches:
            hidden = clip_segment(a, b, rect)
            ends = [(a, hidden[0]), (hidden[1], b)] if hidden else []
            left += [(c, d) for c, d in ends if (Vec(*d) - c).length > _SHORTEST]
            left += [] if hidden else [(a, b)]
        stretches = left
    return stretches


def with_parted_arrows(items: Iterable[Primitive], texts: Sequence[Rect]) -> Iterator[Primitive]:
    """Leave a gap in each note's arrow where text lies in its way."""
    role, inner = "", [text.grown(-0.5) for text in texts]
    for item in items:
        role = item.role if isinstance(item, Group) else role
        if role == "note" and isinstance(item, Stroke):
            stretches = outside((item.points[0], item.points[-1]), inner)
            yield from (item._replace(points=stretch) for stretch in stretches)
        elif role == "note" and isinstance(item, Fill):
            if not any(text.contains(point) for text in inner for point in item.points):
                yield item
        else:
            yield item


def uncovered(anchor: Vec, lines: Iterable[Segment], texts: Sequence[Rect], scale: float) -> Vec:
    """Move an anchor that text hides to the nearest place on its mark's `lines` that is seen."""
    if not any(text.contains(anchor) for text in texts):
        return anchor
    about = [text.grown(_IN_THE_OPEN * scale) for text in texts]
    seen = (stretch for line in lines for stretch in outside(line, about))
    places = (nearest_on_segment(anchor, *stretch) for stretch in seen)
    return min(places, key=lambda place: (place - anchor).length, default=anchor)
