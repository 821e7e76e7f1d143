"""Lines, boxes and arrows in the picture's own pixels, with a note of the ink for the labels."""

from collections.abc import Sequence
from itertools import pairwise

from carom.geometry import Point, Rect, Vec, rect_hits_rect
from carom_visualizer.figure import clipping
from carom_visualizer.figure.obstacles import Obstacles
from carom_visualizer.figure.primitives import Box, Dots, Figure, Fill, Stroke
from carom_visualizer.figure.text import Line, set_lines

DASHED, DOTTED = (6.0, 4.0), (1.5, 3.5)


class Pen:
    """Widths and sizes grow with the look's scale."""

    def __init__(self, figure: Figure, view: Rect, scale: float) -> None:
        self.figure, self.view, self.scale = figure, view, scale
        self.bounds = view.grown(24 * scale)
        self.add = figure.items.append
        self.obstacles = Obstacles()

    def stroke(
        self,
        points: Sequence[Point],
        role: str,
        width: float = 1.5,
        alpha: float = 1.0,
        dash: tuple[float, float] | None = None,
        closed: bool = False,
        ink: float = 1.0,
    ) -> None:
        """`ink` is how much it matters if a label covers this."""
        dash = dash and (dash[0] * self.scale, dash[1] * self.scale)
        ring = [*points, points[0]] if closed else points
        if clipping.all_inside(points, self.bounds):
            self.add(Stroke(points, role, width * self.scale, alpha, dash, closed))
            stretches: list[Sequence[Point]] = [ring]
        else:
            stretches = list(clipping.clip_path(ring, self.bounds))
            for stretch in stretches:
                self.add(Stroke(stretch, role, width * self.scale, alpha, dash))
        if ink:
            self.obstacles.lines += [(*a, *b, ink) for s in stretches for a, b in pairwise(s)]

    def fill(
        self, points: Sequence[Point], role: str, alpha: float = 1.0, convex: bool = True
    ) -> None:
        if not clipping.all_inside(points, self.bounds):
            points = clipping.clip_polygon(points, self.bounds)
        if len(points) > 2:
            self.add(Fill(points, role, alpha, convex))

    def box(
        self,
        rect: Rect,
        radius: float = 0.0,
        fill: str | None = None,
        fill_alpha: float = 1.0,
        edge: str | None = None,
        width: float = 1.5,
        alpha: float = 1.0,
        dash: tuple[float, float] | None = None,
        ink: float = 0.0,
    ) -> None:
        if not rect_hits_rect(rect, self.bounds):
            return
        huge = max(rect.width, rect.height) > 3000
        points = clipping.outline(rect, radius, self.view) if huge or dash else []
        if huge and fill:
            self.fill(points, fill, fill_alpha)
        elif not huge and (fill or not dash):
            self.add(
                Box(
                    *rect,
                    radius,
                    fill,
                    fill_alpha,
                    None if dash else edge,
                    width * self.scale,
                    alpha,
                )
            )
        if edge and len(points) > 1 and (huge or dash):
            self.stroke(points, edge, width, alpha, dash, closed=True, ink=ink)
        elif ink:
            corners = points[:: 3 if radius else 1] or clipping.rough_outline(rect, radius)
            self.obstacles.lines += [(*a, *b, ink) for a, b in pairwise(corners + corners[:1])]

    def dot(
        self, at: Point, role: str, radius: float = 3.0, hollow: bool = False, alpha: float = 1.0
    ) -> None:
        rect = Rect(*at, 0, 0).grown(radius * self.scale)
        if self.bounds.contains(at):
            fill, edge = ("background", role) if hollow else (role, None)
            self.add(Box(*rect, rect.width / 2, fill, alpha, edge, 1.5 * self.scale, alpha))
            self.obstacles.areas.append((rect.grown(2 * self.scale), 2.0))

    def dots(self, points: Sequence[Point], role: str, radius: float, alpha: float = 1.0) -> None:
        if points:
            self.add(Dots(points, role, radius * self.scale, alpha))

    def diamond(self, at: Point, role: str, alpha: float = 1.0) -> None:
        (x, y), r = at, 4 * self.scale
        self.fill([(x, y - r), (x + r, y), (x, y + r), (x - r, y)], role, alpha)

    def target(self, at: Point, role: str) -> None:
        self.dot(at, role, 5.0, hollow=True)
        self.dot(at, role, 2.2)

    def arrow(
        self,
        start: Vec,
        end: Vec,
        role: str,
        width: float = 2.0,
        alpha: float = 1.0,
        dash: tuple[float, float] | None = None,
    ) -> None:
        length = (end - start).length
        if length < 1:
            return
        along = (end - start) / length
        head = min((6 + 2.6 * width) * self.scale, length * 0.7)
        self.stroke([start, end - along * (head - 0.5)], role, width, alpha, dash, ink=1.5)
        self.arrowhead(end, along, head, role, alpha)

    def arrowhead(self, end: Vec, along: Vec, length: float, role: str, alpha: float = 1.0) -> None:
        neck, wing = end - along * length, along.perpendicular() * (length * 0.38)
        self.fill([end, neck + wing, neck - wing], role, alpha)
        self.obstacles.areas.append((Rect.around(end, neck + wing, neck - wing), 1.5))
        self.obstacles.lines += [(*end, *(neck + side), 1.5) for side in (wing, -wing)]

    def bar(self, start: Vec, end: Vec, role: str, width: float = 3.0, alpha: float = 1.0) -> None:
        """A length, with a tick across each end."""
        tick = (end - start).unit().perpendicular() * (4 * self.scale)
        self.stroke([start, end], role, width, alpha, ink=2.0)
        for point in (start, end):
            self.stroke([point - tick, point + tick], role, 1.5, alpha)

    def copy(self, other: "Pen") -> None:
        """All that another pen has drawn. With `lru_cache`, that keeps what does not change."""
        self.figure.items += other.figure.items
        self.obstacles.lines += other.obstacles.lines
        self.obstacles.areas += other.obstacles.areas

    def write(self, lines: Sequence[Line], x: float, top: float, size: float) -> None:
        self.figure.items += set_lines(lines, x, top, size)
