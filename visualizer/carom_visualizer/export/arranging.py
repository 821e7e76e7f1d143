"""Draw a picture as an earlier figure was arranged: the same panes, enlarged as a whole."""

from collections.abc import Sequence
from dataclasses import replace

from carom import Markup, Rect, Vec, limits
from carom.scene.arrangement import Arrangement, LabelBox
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.primitives import Figure

WIDEST = 1000
"""In pixels of the canvas. More makes the type too small in a post, which is some 700 px wide."""
WIDTHS_TO_TRY = (800, 900, 1000, 1100, 1250, 1400, 1600, 1900, 2300)
_DIGITS = 6
"""Enough that nothing moves when a picture is exported again."""


def arrangement_of(figure: Figure, title_room: float = 0.0) -> Arrangement:
    """Measure a figure. `title_room` is in its pixels."""
    first, scale = figure.panes[0], figure.pane_scale
    digits = _DIGITS + len(str(int(first.zoom)))

    def rounded(lengths: Sequence[float]) -> list[float]:
        return [round(length, digits) for length in lengths]

    labels = tuple(
        tuple(
            LabelBox(name, Vec(*rounded(anchor)), Rect(*rounded(box)))
            for name, anchor, box in figure.boxes.get(pane, ())
            if max(map(abs, (*anchor, *box))) < limits.COORDINATE
        )
        for pane in range(len(figure.panes))
    )
    pane = Vec(*(max(1.0, round(side / scale, _DIGITS)) for side in first.viewport[2:]))
    columns = sum(camera.viewport.y == first.viewport.y for camera in figure.panes)
    return Arrangement(pane, round(title_room / scale, _DIGITS), columns, labels)


def panes_height(arrangement: Arrangement, width: float) -> float:
    rows = -(-len(arrangement.labels) // arrangement.columns)
    return width / arrangement.columns / arrangement.pane.x * arrangement.pane.y * rows


def enlargement(arrangement: Arrangement, pane: Rect) -> float:
    return min(pane.width / arrangement.pane.x, pane.height / arrangement.pane.y)


def cameras(
    arrangement: Arrangement, area: Rect, panes: Sequence[Rect], y_up: bool
) -> list[Camera]:
    """A pane of another shape shows more about the same view."""
    scale = enlargement(arrangement, panes[0])
    (width, height), band = arrangement.pane * scale, arrangement.title_room * scale
    camera = Camera.showing(area, Rect(0, 0, width, height - band), y_up).panned((0, band / 2))
    return [camera._replace(viewport=pane) for pane in panes]


def with_larger_type(
    arrangement: Arrangement, markup: Markup, times: float
) -> tuple[Arrangement, Markup]:
    """Pins and offsets are measured by the type, so they shrink, to stay where they are."""
    marks = (replace(one, pin=one.pin and one.pin / times) for one in markup.marks)
    drawings = (replace(one, offset=one.offset and one.offset / times) for one in markup.drawings)
    return (
        replace(
            arrangement, pane=arrangement.pane / times, title_room=arrangement.title_room / times
        ),
        replace(markup, marks=tuple(marks), drawings=tuple(drawings)),
    )
