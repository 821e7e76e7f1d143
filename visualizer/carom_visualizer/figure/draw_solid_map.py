"""The solid map: where the game's code turns the ball's centre, and where it should."""

import math
from collections.abc import Sequence
from itertools import pairwise

from carom.geometry import Point, Rect, Vec
from carom.run.house_rules.sides import SIDES
from carom.run.measured import Measured
from carom.scene import Arena, Ball
from carom_visualizer.figure import clipping
from carom_visualizer.figure.contours import grown_ring
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.pen import DASHED, DOTTED
from carom_visualizer.figure.ring_labels import RingLabels
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.solid_map import SolidBlock, find_subject, list_solid_blocks, map_of
from carom_visualizer.figure.story import Story
from carom_visualizer.figure.text import Line, Span, without_maths, wrap

_HATCH_SPACING = 7
_FACT_WIDTH = 215
_MOST_OUTLINED = 200
_LEAST_LABELLED = 24
"""The size in the picture of a block that is too small to point at."""
_HEADING = "the ball's centre turns in here"


def draw_solid_map(sketch: Sketch, moment: Moment, story: Story | None) -> None:
    measured, ball = map_of(moment.run), moment.before(moment.ball)
    if measured is None:
        return
    subject = find_subject(moment, sketch.look.layers)
    if sketch.shows("solid"):
        with sketch.mark("solid-others", "solid"):
            _draw_others(sketch, moment, subject)
        _draw_dots(sketch, measured)
        if arena := moment.run.scene.arena:
            _draw_edges(sketch, arena, measured, ball or moment.run.scene.balls[0])
    if subject and ball:
        area = sketch.camera.rect_to_screen(subject.area)
        is_large = max(area.width, area.height) > _LEAST_LABELLED * sketch.scale
        near = moment.blocks.near(subject.area, 5 * ball.width)[:_MOST_OUTLINED]
        # A slant's bounding box is mostly free, and its edges keep labels off it anyway.
        blocks = [sketch.camera.rect_to_screen(b.rect) for b in near if not (b.wall or b.outline)]
        labels = RingLabels(sketch, area, _busy_places(sketch, ball, story), blocks)
        with sketch.mark("solid", "solid"):
            ring = _draw_subject(sketch, subject)
            if moment.traced and is_large:
                labels.add(_words(sketch, subject), ring, rank=1)
        if subject.is_wrong and not subject.is_gone:
            with sketch.mark("solid-expected", "solid-expected"):
                ring = _draw_expected(sketch, subject)
                if moment.traced and is_large:
                    labels.add([[Span("the centre should turn here", "reference")]], ring, rank=2)


def _busy_places(sketch: Sketch, ball: Ball, story: Story | None) -> list[Vec]:
    """List where the ball, its paths and their labels will be drawn."""
    paths = (story.came, story.went, story.should) if story and not story.is_whole_path else ()
    ends = [ball.position, *(path[-1].at for path in paths if path)]
    corners = (corner for end in ends for corner in ball.at(end).rect.corners())
    return [sketch.at(at) for at in (*ends, *corners, *(s.at for path in paths for s in path))]


def _on_screen(sketch: Sketch, solid: SolidBlock) -> list[Vec]:
    """Leave out the points that lie along a straight side."""
    points = list(dict.fromkeys(solid.polygon))
    ring = zip(points[-1:] + points, points, points[1:] + points[:1], strict=False)
    return [sketch.at(b) for a, b, c in ring if abs((b - a).cross(c - b)) > 1e-6]


def _draw_others(sketch: Sketch, moment: Moment, subject: SolidBlock | None) -> None:
    """Only outline them, the nearest first, so that a wall of bricks stays quiet."""
    area = sketch.camera.area
    others = [solid for solid in list_solid_blocks(moment, area) if solid != subject]
    others.sort(key=lambda solid: (solid.block.rect.centre - area.centre).length)
    for solid in others[:_MOST_OUTLINED]:
        if len(points := _on_screen(sketch, solid)) > 2:
            sketch.stroke(points, "solid", 1.0, 0.45, closed=True, ink=0)


def _draw_subject(sketch: Sketch, solid: SolidBlock) -> Sequence[Vec]:
    """Give its outline in the picture; or the block's, if nothing is solid."""
    points, drawn = _on_screen(sketch, solid), sketch.camera.rect_to_screen(solid.block.rect)
    if solid.is_gone:
        sketch.block(solid.block, edge="block-edge", width=1.4, dash=DOTTED)
    if len(points) < 3:
        return drawn.corners()
    _hatch(sketch, points)
    sketch.stroke(points, "solid", 2.0, closed=True, ink=0.7)
    if not solid.block.outline:
        sketch.obstacles.areas.append((Rect.around(*points), 0.5))
    return points


def _words(sketch: Sketch, solid: SolidBlock) -> list[Line]:
    heading, fact = _HEADING if solid.polygon else "not solid", solid.outline.fact
    if solid.is_gone:
        fact = "This brick is gone from the screen, and still solid."
    elif solid.outline.form == "unknown":
        fact = "Carom does not know this shape, so it judges no bounce here."
    lines = wrap([Span(without_maths(fact))], sketch.size, _FACT_WIDTH * sketch.scale, 5)
    return [[Span(heading, "solid", True)], *filter(None, lines)]


def _draw_expected(sketch: Sketch, solid: SolidBlock) -> Sequence[Vec]:
    """Give its outline in the picture."""
    block, ball = solid.block, solid.ball
    sketch.block(block, edge="reference", width=1.4, alpha=0.9, dash=DASHED, ink=0.6, grown_by=ball)
    if block.outline:
        return [sketch.at(point) for point in grown_ring(block, ball)]
    grown = block.grown_by(ball)
    rect, radius = sketch.camera.rect_to_screen(grown.bounds), grown.radius * sketch.camera.zoom
    return [Vec(*point) for point in clipping.rough_outline(rect, radius)]


def _hatch(sketch: Sketch, points: Sequence[Point]) -> None:
    """Shade a polygon with lines on which x + y is constant. A fill would need a convex one."""
    spacing, view = _HATCH_SPACING * sketch.scale * math.sqrt(2), sketch.view
    sums = [x + y for x, y in points]
    sides = list(pairwise(zip([*points, points[0]], [*sums, sums[0]], strict=True)))
    # They are counted from the polygon's own corner, so that they move with it.
    origin = min(sums)
    first = math.ceil(max(0.5, (view.left + view.top - origin) / spacing))
    last = math.floor((min(max(sums), view.right + view.bottom) - origin) / spacing)
    for level in (origin + count * spacing for count in range(first, last + 1)):
        xs = sorted(
            a[0] + (b[0] - a[0]) * (level - at_a) / (at_b - at_a)
            for (a, at_a), (b, at_b) in sides
            if (at_a > level) != (at_b > level)
        )
        for start, end in zip(xs[::2], xs[1::2], strict=True):
            sketch.stroke([(start, level - start), (end, level - end)], "solid", 1.0, 0.45, ink=0)


def _draw_dots(sketch: Sketch, measured: Measured) -> None:
    dots = [at for at in map(sketch.at, measured.dots) if sketch.view.contains(at)]
    radius = max(2.0, min(4.0, measured.spacing * sketch.camera.zoom / sketch.scale / 5))
    with sketch.mark("solid-dots", "solid"):
        sketch.dots(dots, "solid", radius, 0.9)
        if dots:
            sketch.obstacles.areas += [(Rect(*at, 0, 0).grown(2 * radius), 4.0) for at in dots]
            words = "solid, but no known brick or wall"
            sketch.tag(words, dots[len(dots) // 2], "solid", rank=4, clearance=2 * radius)


def _draw_edges(sketch: Sketch, arena: Arena, measured: Measured, ball: Ball) -> None:
    """Draw the lines at which the ball's centre turns at a wall, or is lost at an open side."""
    inside = arena.rect.grown(-ball.width / 2, -ball.height / 2)
    with sketch.mark("solid-walls", "solid"):
        for face in inside.faces():
            if face.name not in arena.open:
                a, b = sketch.at(face.start), sketch.at(face.end)
                sketch.stroke([a, b], "solid", 1.0, 0.6, ink=0.2)
    for face in arena.rect.faces():
        if (at := measured.lost_at.get(face.name)) is not None:
            is_level = SIDES[face.name][0] == 1
            ends = [(end.x, at) if is_level else (at, end.y) for end in (face.start, face.end)]
            a, b = map(sketch.at, ends)
            with sketch.mark("lost", "lost"):
                sketch.stroke([a, b], "solid", 1.2, 0.8, DOTTED, ink=0.3)
                middle = sketch.visible_middle(a, b, 0.15)
                sketch.tag("the ball is lost here", middle, "solid", True, rank=7, optional=True)
