"""A pen for one pane: it takes the scene's places, and puts down primitives and labels."""

import math
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Any

from carom.geometry import Point, Rect, Vec, rect_hits_rect
from carom.scene import Ball
from carom_visualizer.figure import clipping
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.kept_labels import LabelMemory
from carom_visualizer.figure.labels import Label, Obstacles
from carom_visualizer.figure.look import Look
from carom_visualizer.figure.primitives import Box, Clip, Dots, Figure, Fill, Spot, Stroke
from carom_visualizer.figure.text import Line, Span, set_lines

TYPE_SIZE = 14.4
DASHED, DOTTED = (6.0, 4.0), (1.5, 3.5)


class Pen:
    """Draws in the picture's own pixels. Widths and sizes grow with the look's scale."""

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

    def fill(self, points: Sequence[Point], role: str, alpha: float = 1.0) -> None:
        if not clipping.all_inside(points, self.bounds):
            points = clipping.clip_polygon(points, self.bounds)
        if len(points) > 2:
            self.add(Fill(points, role, alpha))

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
        neck, wing = end - along * head, along.perpendicular() * (head * 0.38)
        self.stroke([start, neck + along * 0.5], role, width, alpha, dash, ink=1.5)
        self.fill([end, neck + wing, neck - wing], role, alpha)
        self.obstacles.areas.append((Rect.around(end, neck + wing, neck - wing), 1.5))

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


class Sketch(Pen):
    def __init__(self, figure: Figure, camera: Camera, look: Look) -> None:
        super().__init__(figure, camera.viewport, look.scale)
        self.camera, self.look, self.at = camera, look, camera.to_screen
        self.size = TYPE_SIZE * look.scale
        self.busy_ground = False
        """Something is drawn all over, so every label needs a plate."""
        self.shows_through = False
        """There is a picture underneath, so blocks are only outlined."""
        self._labels: list[Label] = []
        self.add(Clip(self.view))

    def shows(self, layer: str) -> bool:
        return layer in self.look.layers

    def ball(self, ball: Ball, **style: Any) -> None:
        rect = self.camera.rect_to_screen(ball.rect)
        rect = rect.grown(max(0.0, 2 * self.scale - min(rect.width, rect.height) / 2))
        self.box(rect, rect.width / 2 if ball.shape == "round" else 0.0, **style)

    def sweep(self, ball: Ball, start: Point, end: Point, role: str, alpha: float) -> None:
        """All that `ball` covers on its way from `start` to `end`."""
        a, b = self.at(start), self.at(end)
        half = Vec(ball.width, ball.height) * (self.camera.zoom / 2)
        if ball.shape == "round":
            side = math.atan2(b.y - a.y, b.x - a.x) + math.pi / 2
            points = clipping.arc(a, half.x, side, math.pi, self.view)
            points += clipping.arc(b, half.x, side + math.pi, math.pi, self.view)
        else:
            # Clockwise, each corner comes from the end at which its two faces lead.
            points = []
            for corner in Rect(0, 0, 0, 0).grown(*half).corners():
                normals = [(corner.x, 0.0), (0.0, corner.y)][
                    :: 1 if corner.x * corner.y > 0 else -1
                ]
                ends = [b if (b - a).dot(normal) > 0 else a for normal in normals]
                points += [end + corner for end in dict.fromkeys(ends)]
        self.fill(points, role, alpha)

    def visible_middle(self, a: Vec, b: Vec, share: float = 0.5) -> Vec | None:
        part = clipping.clip_segment(a, b, self.view.grown(-10 * self.scale))
        return part and Vec(*part[0]) + (Vec(*part[1]) - part[0]) * share

    def label(
        self,
        key: Hashable,
        text: str | list[Line],
        anchor: Vec | None,
        role: str = "text",
        small: bool = False,
        **how: Any,
    ) -> None:
        if anchor is not None and self.view.contains(anchor):
            lines = [[Span(text, role)]] if isinstance(text, str) else text
            self._labels.append(Label(key, lines, anchor, self.size * (0.9 if small else 1), **how))

    def drop_label(self, key: Hashable) -> None:
        self._labels = [label for label in self._labels if label.key != key]

    def keep_clear(self, rect: Rect) -> None:
        self.obstacles.forbidden.append(rect)

    def finish(self, memory: LabelMemory, keep: bool = False) -> None:
        """Lay out the labels, now that all the ink is down."""
        bounds = self.view.grown(-4 * self.scale)
        if min(bounds.width, bounds.height) < 20:
            return
        placed, dropped = memory.place(self._labels, bounds, self.obstacles, self.scale, keep)
        self.figure.dropped += [
            "".join(s.text for s in d.lines[0]) for d in dropped if not d.optional
        ]
        for label, _, leader, _ in placed:
            if leader:
                self.add(
                    Stroke(
                        leader,
                        label.lines[0][0].role if label.lines[0] else "muted",
                        0.8 * self.scale,
                        0.7,
                    )
                )
        for label, rect, _, on_ink in placed:
            if on_ink or self.busy_ground:
                self.add(Box(*rect, 3 * self.scale, "background", 0.82))
            self.write(label.lines, rect.x + 3 * self.scale, rect.y + self.scale, label.size)
            self.figure.labels.append(rect)
            if label.spot is not None:
                self.figure.spots.append(Spot(label.spot, rect))
