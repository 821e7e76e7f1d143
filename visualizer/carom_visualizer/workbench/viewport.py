"""Which part of the scene is in view, and how the view keeps up with the ball."""

from carom import Rect, Vec
from carom.geometry import clamp
from carom_visualizer.figure.camera import Camera

_MARGIN = 0.08
"""Of the view: the room that is left between a ball and the edge that it would have crossed."""
_MOST_WIDENING = 3.0


def _holds(outer: Rect, inner: Rect) -> bool:
    return all(map(outer.contains, inner.corners()))


def _moved_to_hold(area: Rect, wanted: Rect) -> Rect:
    """By as little as will do."""
    x = clamp(area.x, wanted.right - area.width, wanted.left)
    y = clamp(area.y, wanted.bottom - area.height, wanted.top)
    return area._replace(x=x, y=y)


class Viewport:
    def __init__(self) -> None:
        self._camera = Camera(Vec(0, 0), 1.0, Rect(0, 0, 800, 600))
        self._home = self._camera.area
        self._framed: Rect | None = None
        self._held_stretch: float | None = None

    @property
    def camera(self) -> Camera:
        return self._camera

    @property
    def area(self) -> Rect:
        """What was asked for, or else all that is in view."""
        return self._framed or self._camera.area

    @property
    def held_stretch(self) -> float | None:
        """The length of the chosen ball's arrow, in frames, while a map is drawn to it."""
        return self._held_stretch

    def hold_stretch(self, frames: float | None) -> None:
        self._held_stretch = frames

    def show(self, area: Rect) -> None:
        """It stays in view as the window is resized, until the user moves the camera."""
        self._home = area
        self._frame(area)

    def move(self, camera: Camera) -> None:
        self._camera, self._framed = camera._replace(viewport=self._camera.viewport), None

    def place(self, rect: Rect, y_up: bool) -> None:
        """Where in the window the view lies."""
        if (rect, y_up) != self._camera[2:]:
            self._camera = self._camera._replace(viewport=rect, y_up=y_up)
            if self._framed:
                self._frame(self._framed)

    def follow(self, step: Rect, ball: Vec, widens: bool) -> None:
        """Keep `step` in view. The user's own zoom is kept, so then only `ball` may fit.

        With `widens`, the view first grows to hold both the step and what was asked for, and
        shrinks again as the ball comes back.
        """
        seen = self._camera.area
        if self._framed is None:
            fits = step.width < seen.width * 0.8 and step.height < seen.height * 0.8
            wanted = step if fits else Rect(*ball, 0, 0)
            if not _holds(seen, wanted):
                wanted = wanted.grown(seen.width * _MARGIN, seen.height * _MARGIN)
                self._camera = self._camera._replace(centre=_moved_to_hold(seen, wanted).centre)
            return
        home = self._showing(self._home).area
        wanted = step.grown(min(home.width, home.height) * _MARGIN)
        if _holds(home, step):
            self._frame(self._home)
        elif widens or not _holds(seen, step):
            area = Rect.around(*self._home.corners(), *wanted.corners()) if widens else seen
            most = _MOST_WIDENING if widens else 1.0
            width = max(wanted.width, min(area.width, home.width * most))
            height = max(wanted.height, min(area.height, home.height * most))
            area = Rect(*area.centre, 0, 0).grown(width / 2, height / 2)
            self._frame(_moved_to_hold(area, wanted))

    def _showing(self, area: Rect) -> Camera:
        return Camera.showing(area, self._camera.viewport, self._camera.y_up)

    def _frame(self, area: Rect) -> None:
        self._framed, self._camera = area, self._showing(area)
