"""Between the scene's pixels and the picture's."""

from __future__ import annotations

from typing import NamedTuple

from carom.geometry import Point, Rect, Vec, clamp

_LEAST_ZOOM, _MOST_ZOOM = 1e-5, 1e5


class Camera(NamedTuple):
    """Shows the scene's point `centre` in the middle of `viewport`."""

    centre: Vec
    zoom: float
    viewport: Rect
    y_up: bool = False

    @staticmethod
    def showing(area: Rect, viewport: Rect, y_up: bool = False) -> Camera:
        zoom = min(viewport.width / max(area.width, 1e-9), viewport.height / max(area.height, 1e-9))
        return Camera(area.centre, clamp(zoom, _LEAST_ZOOM, _MOST_ZOOM), viewport, y_up)

    def to_screen(self, point: Point) -> Vec:
        (cx, cy), zoom, (x, y, width, height), y_up = self
        dy = (point[1] - cy) * zoom
        return Vec(x + width / 2 + (point[0] - cx) * zoom, y + height / 2 + (-dy if y_up else dy))

    def to_scene(self, point: Point) -> Vec:
        return self.centre + self.turned(Vec(*point) - self.viewport.centre) / self.zoom

    def turned(self, direction: Point) -> Vec:
        """A direction as the other side sees it."""
        return Vec(direction[0], -direction[1] if self.y_up else direction[1])

    def rect_to_screen(self, rect: Rect) -> Rect:
        x, y = self.to_screen((rect.x, rect.bottom if self.y_up else rect.y))
        return Rect(x, y, rect.width * self.zoom, rect.height * self.zoom)

    @property
    def area(self) -> Rect:
        """All of the scene that is in view."""
        half_width, half_height = self.viewport.width / 2, self.viewport.height / 2
        return Rect(*self.centre, 0, 0).grown(half_width / self.zoom, half_height / self.zoom)

    def panned(self, by: Point) -> Camera:
        return self._replace(centre=self.centre - self.turned(by) / self.zoom)

    def zoomed(self, factor: float, about: Point) -> Camera:
        """What lies under `about` stays there."""
        anchor = self.to_scene(about)
        zoom = clamp(self.zoom * factor, _LEAST_ZOOM, _MOST_ZOOM)
        return self._replace(centre=anchor + (self.centre - anchor) * (self.zoom / zoom), zoom=zoom)
