"""Which part of the scene is in view, and how the view keeps up with the ball."""

from typing import NamedTuple

from carom import Rect, Vec
from carom.geometry import clamp
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.clipping import all_inside

_MARGIN = 0.08
"""Of the view: the room that is left between a ball and the edge that it would have crossed."""
_WIDEST = 3.0


def _holding(area: Rect, wanted: Rect, most_width: float, most_height: float) -> Rect:
    """`area`, cut down to that size or grown to the size of `wanted`, and moved to hold it."""
    width = max(wanted.width, min(area.width, most_width))
    height = max(wanted.height, min(area.height, most_height))
    x = clamp(area.centre.x - width / 2, wanted.right - width, wanted.left)
    y = clamp(area.centre.y - height / 2, wanted.bottom - height, wanted.top)
    return Rect(x, y, width, height)


def _centred(area: Rect, on: Vec) -> Rect:
    return Rect(*on, 0, 0).grown(area.width / 2, area.height / 2)


class Outlook(NamedTuple):
    """What was in view, to come back to."""

    camera: Camera
    home: Rect
    framed: Rect | None


class Viewport:
    def __init__(self) -> None:
        self._camera = Camera(Vec(0, 0), 1.0, Rect(0, 0, 800, 600))
        self._home = self._camera.area
        self._framed: Rect | None = None
        self._held_stretch: float | None = None
        self._is_following = False

    @property
    def camera(self) -> Camera:
        return self._camera

    @property
    def area(self) -> Rect:
        """What was asked for, or else all that is in view."""
        return self._framed or self._camera.area

    @property
    def is_framed(self) -> bool:
        """Tell whether it shows an area that was asked for, and the user has not moved it since."""
        return self._framed is not None

    @property
    def outlook(self) -> Outlook:
        return Outlook(self._camera, self._home, self._framed)

    def return_to(self, outlook: Outlook) -> None:
        self.move(outlook.camera)
        self._home = outlook.home
        if outlook.framed:
            self._frame(outlook.framed)

    @property
    def is_following(self) -> bool:
        """Was it last set for the ball's sake, and not by the user?"""
        return self._is_following

    @property
    def held_stretch(self) -> float | None:
        """The length of the chosen ball's arrow, in frames, while a map is drawn to it."""
        return self._held_stretch

    def hold_stretch(self, frames: float | None) -> None:
        self._held_stretch = frames

    def show(self, area: Rect) -> None:
        """It stays in view as the window is resized, until the user moves the camera."""
        self._home, self._is_following = area, False
        self._frame(area)

    def move(self, camera: Camera) -> None:
        self._camera, self._framed = camera._replace(viewport=self._camera.viewport), None
        self._is_following = False

    def place(self, rect: Rect, y_up: bool) -> None:
        """Where in the window the view lies."""
        if (rect, y_up) != self._camera[2:]:
            self._camera = self._camera._replace(viewport=rect, y_up=y_up)
            if self._framed:
                self._frame(self._framed)

    def follow(self, step: Rect, ball: Vec, widens: bool, smoothly: bool = False) -> None:
        """Keep `step` in view. The user's own zoom is kept, so then only `ball` may fit.

        With `widens`, the view first grows to hold both the step and what was asked for, and
        shrinks again as the ball comes back. Otherwise it pans: `smoothly`, or in one large move.
        """
        self._is_following = True
        seen = home = self._camera.area
        if self._framed:
            home = self._showing(self._home).area
        elif step.width > seen.width * 0.8 or step.height > seen.height * 0.8:
            step = Rect(*ball, 0, 0)
        wanted = step.grown(min(home.width, home.height) * _MARGIN)
        step = wanted if smoothly else step
        if self._framed and all_inside(step.corners(), home):
            self._frame(self._home)
        elif self._framed and widens:
            both = Rect.around(*self._home.corners(), *wanted.corners())
            self._frame(_holding(both, wanted, home.width * _WIDEST, home.height * _WIDEST))
        elif not all_inside(step.corners(), seen):
            area = _holding(seen, wanted, home.width, home.height)
            area = area if smoothly else _centred(area, wanted.centre)
            if self._framed:
                self._frame(area)
            else:
                self._camera = self._camera._replace(centre=area.centre)

    def _showing(self, area: Rect) -> Camera:
        return Camera.showing(area, self._camera.viewport, self._camera.y_up)

    def _frame(self, area: Rect) -> None:
        self._framed, self._camera = area, self._showing(area)
