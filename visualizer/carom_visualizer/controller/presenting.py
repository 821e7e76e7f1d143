"""How a presentation fills the screen: the size of its type, its panes and their view."""

import math
from collections.abc import Hashable

from carom import Rect
from carom.geometry import clamp, clamp_point
from carom_visualizer.controller.canvas import Canvas
from carom_visualizer.figure import framing
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.compose import split
from carom_visualizer.figure.draw_drawings import own_places
from carom_visualizer.figure.draw_pane import TITLE_HEIGHT
from carom_visualizer.workbench.bench import Workbench

_TYPE_HEIGHT = 450
"""Type is as large as if the screen were this high."""
_TYPE_SHARES = {1: 1.0, 2: 0.88}
"""By the number of panes."""
_LEAST_TYPE_SHARE = 0.78
_GAP_PRICE = 0.6
"""The worth of a grid with an empty place, against a full one with the same zoom."""
_FRAMES_AHEAD = 30
"""A fault that is on show may take so many frames more to be found."""


class Presenter:
    def __init__(self, bench: Workbench, canvas: Canvas) -> None:
        self._bench, self._canvas = bench, canvas
        self._is_on = False
        self._fitted_for: Hashable = None
        self._asked = self._shown = bench.viewport.area
        """The view that the user or the scene chose, and what was made of it."""

    def size_type(self, window: Rect, is_on: bool) -> None:
        """Set the size of the type. Call it before the canvas is placed."""
        bench, viewport = self._bench, self._bench.viewport
        if is_on != self._is_on:
            # A view that was set by hand would keep its zoom, and not grow with the screen.
            viewport.show(self._asked if viewport.area == self._shown else viewport.area)
        self._is_on = is_on
        share = _TYPE_SHARES.get(len(self._canvas.panes), _LEAST_TYPE_SHARE)
        large = share * min(window.width / 1.6, window.height) / _TYPE_HEIGHT
        bench.restyle(scale=max(1.0, large) if is_on else 1.0)

    def fit_panes(self, ground: Rect) -> None:
        """Arrange and frame compared panes. Call it once the canvas is placed in `ground`."""
        bench, canvas, count = self._bench, self._canvas, len(self._canvas.panes)
        is_compared = self._is_on and count > 1
        key = (ground, count, bench.look.scale, bench.document) if is_compared else None
        if key == self._fitted_for:
            return
        last = min(bench.length, bench.frame + _FRAMES_AHEAD)
        if key is None or all(one.has_judged(last) for one in (bench.analysis, *bench.rivals)):
            self._fitted_for = key
        else:
            self._fitted_for = "a run that is not judged yet"
        canvas.columns = None
        if bench.viewport.area != self._shown:
            self._asked = bench.viewport.area
        self._shown = self._arrange(count) if is_compared else self._asked
        canvas.place(canvas.rect)
        bench.viewport.show(self._shown)

    def _arrange(self, count: int) -> Rect:
        """Pick the columns, and give a view that fills a pane but keeps all that happens."""
        bench, room, needed = self._bench, self._canvas.above_legend, self._needed()
        alone, title = Camera.showing(self._asked, room).zoom, TITLE_HEIGHT * bench.look.scale

        def under_title(columns: int) -> Rect:
            pane = split(room, count, columns)[0]
            return pane._replace(height=max(pane.height / 2, pane.height - title))

        def worth(columns: int) -> float:
            zoom = Camera.showing(needed, under_title(columns)).zoom
            return zoom * (_GAP_PRICE if count % columns else 1)

        columns = self._canvas.columns = bench.look.markup.columns or max(
            range(count, 0, -1), key=worth
        )
        pane = under_title(columns)
        filling = max(alone, pane.width / self._asked.width, pane.height / self._asked.height)
        zoom = min(filling, Camera.showing(needed, pane).zoom)
        width, height = pane.width / zoom, pane.height / zoom
        x = clamp(self._asked.centre.x - width / 2, needed.right - width, needed.left)
        y = clamp(self._asked.centre.y - height / 2, needed.bottom - height, needed.top)
        band = (room.height / math.ceil(count / min(count, columns)) - pane.height) / zoom
        return Rect(x, y - band * (bench.scene.y_axis != "up"), width, height + band)

    def _needed(self) -> Rect:
        """Give the part of the chosen view in which something happens, in any pane."""
        bench, asked = self._bench, self._asked
        moments = [bench.moment(), *map(bench.moment, bench.rivals)]
        close = [moment for moment in moments if framing.has_contact(moment)]
        areas = [framing.contact_area(moment, bench.look.layers) for moment in close]
        if bench.scene.arena or not close:
            areas.append(framing.scene_area(bench.run, bench.frame))
        for pane, moment in enumerate(moments):
            places = own_places(moment, bench.look.markup, pane)
            areas += [Rect(*place, 0, 0).grown(asked.height / 8) for place in places]
        needed = Rect.around(*(clamp_point(at, asked) for area in areas for at in area.corners()))
        return needed if needed.width and needed.height else asked
