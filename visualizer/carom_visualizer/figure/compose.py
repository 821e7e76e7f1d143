"""Put a Figure together: one pane or several, with a legend and a caption below."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from carom.geometry import Rect, Vec, rect_overlap
from carom_visualizer.figure import insets
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.clipping import clip_segment
from carom_visualizer.figure.draw_blocks import draw_blocks, draw_grid
from carom_visualizer.figure.draw_motion import draw_balls, draw_paths, draw_sweeps
from carom_visualizer.figure.draw_remarks import (
    draw_expected,
    draw_finding,
    draw_notes,
    draw_rivals,
)
from carom_visualizer.figure.draw_trace import draw_contacts, draw_trace
from carom_visualizer.figure.kept_labels import LabelMemory
from carom_visualizer.figure.look import Layer, Look
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.primitives import Box, Clip, Figure
from carom_visualizer.figure.sketch import Pen, Sketch
from carom_visualizer.figure.text import Line, Span, block_size, wrap

Memory = dict[int, LabelMemory]
"""For each pane, where its labels lay the last time, so that they do not jump about."""

_CAPTION_TYPE = 15.0


class Layout(NamedTuple):
    panes: list[Rect]
    legend: Rect
    caption: Rect
    entries: Sequence[Layer]
    caption_lines: list[Line]


def lay_out(
    size: tuple[float, float],
    panes: int,
    look: Look,
    entries: Sequence[Layer] = (),
    columns: int | None = None,
) -> Layout:
    """Share the picture out. The legend and the caption get bands of their own."""
    (width, height), scale = size, look.scale
    type_size = _CAPTION_TYPE * scale
    most_lines = max(1, int(height / 4 / (type_size * 1.3)))
    lines = (
        wrap([Span(look.caption)], type_size, width - 32 * scale, most_lines)
        if look.caption
        else []
    )
    caption_height = block_size(lines, type_size)[1] + 18 * scale if lines else 0.0
    legend_height = insets.legend_height(entries, width, scale)
    if legend_height > height / 4:
        entries, legend_height = (), 0.0
    room = max(1.0, height - caption_height - legend_height)
    return Layout(
        split(Rect(0, 0, width, room), panes, columns),
        Rect(0, room, width, legend_height),
        Rect(0, room + legend_height, width, caption_height),
        entries,
        lines,
    )


def split(rect: Rect, count: int, columns: int | None = None) -> list[Rect]:
    """Equal panes, in the number of columns that leaves each the largest view."""

    def room(columns: int) -> float:
        return min(rect.width / columns / 1.1, rect.height / math.ceil(count / columns))

    columns = columns or max(range(1, count + 1), key=room)
    width, height = rect.width / columns, rect.height / math.ceil(count / columns)
    return [
        Rect(rect.x + n % columns * width, rect.y + n // columns * height, width, height)
        for n in range(count)
    ]


def compose(
    size: tuple[float, float],
    layout: Layout,
    views: Sequence[tuple[Moment, Camera]],
    look: Look,
    memory: Memory | None = None,
    covered: Sequence[Rect] = (),
    keep_labels: bool = False,
) -> Figure:
    """`covered` are places that something else will be drawn over, so labels keep off them."""
    figure = Figure(*size, look.theme, views[0][0].run.scene.title)
    memory = {} if memory is None else memory
    for count, (moment, camera) in enumerate(views):
        sketch = Sketch(figure, camera, look)
        for rect in covered:
            sketch.keep_clear(rect)
        labels = memory.setdefault(count, LabelMemory())
        _draw_pane(sketch, moment, labels.places)
        sketch.finish(labels, keep_labels)
    whole = Rect(0, 0, *size)
    pen = Pen(figure, whole, look.scale)
    pen.add(Clip(whole))
    for pane in layout.panes if len(layout.panes) > 1 else ():
        pen.box(pane, edge="muted", width=1.0, alpha=0.45)
    if layout.entries:
        insets.draw_legend(pen, layout.entries, layout.legend)
    if layout.caption_lines:
        type_size = _CAPTION_TYPE * look.scale
        left = (size[0] - block_size(layout.caption_lines, type_size)[0]) / 2
        pen.write(layout.caption_lines, left, layout.caption.y + 6 * look.scale, type_size)
        figure.labels.append(layout.caption)
    return figure


def _draw_pane(sketch: Sketch, moment: Moment, memory: dict[Hashable, int]) -> None:
    if moment.underlay:
        moment.underlay(sketch)
    if sketch.shows("blocks"):
        draw_blocks(sketch, moment)
    if sketch.shows("grid"):
        draw_grid(sketch)
    draw_paths(sketch, moment)
    if sketch.shows("sweep"):
        draw_sweeps(sketch, moment)
    if moment.rivals:
        draw_rivals(sketch, moment)
    if sketch.shows("expected"):
        draw_expected(sketch, moment)
    draw_balls(sketch, moment)
    draw_trace(sketch, moment)
    draw_contacts(sketch, moment)
    if sketch.shows("expected"):
        draw_finding(sketch, moment)
    if moment.overlay:
        moment.overlay(sketch)
    if moment.heading:
        _draw_heading(sketch, moment.heading)
    if sketch.shows("notes"):
        draw_notes(sketch, moment)
    if sketch.look.table and (rows := insets.table_rows(moment, sketch.look.decimals)):
        rect = _emptiest_corner(sketch, insets.table_size(rows, sketch.scale), memory)
        if rect:
            insets.draw_table(sketch, rows, rect)
            sketch.keep_clear(rect)


def _draw_heading(sketch: Sketch, heading: str) -> None:
    scale, view = sketch.scale, sketch.view
    name, _, rest = heading.partition("\t")
    spans = [Span(name, "text", True), Span(f"  {rest}" if rest else "", "muted")]
    lines = wrap(spans, sketch.size, view.width - 28 * scale, most_lines=2)
    width, height = block_size(lines, sketch.size)
    rect = Rect(view.x + 6 * scale, view.y + 6 * scale, width + 12 * scale, height + 6 * scale)
    sketch.add(Box(*rect, 4 * scale, "background", 0.88))
    sketch.write(lines, rect.x + 6 * scale, rect.y + 3 * scale, sketch.size)
    sketch.keep_clear(rect)
    sketch.figure.labels.append(rect)


def _emptiest_corner(sketch: Sketch, size: Vec, memory: dict[Hashable, int]) -> Rect | None:
    view = sketch.view.grown(-10 * sketch.scale)
    if size.x > view.width or size.y > view.height:
        return None
    corners = [
        Rect(x, y, *size)
        for y in (view.top, view.bottom - size.y)
        for x in (view.right - size.x, view.left)
    ]

    def price(corner: int) -> float:
        rect = corners[corner]
        parts = (
            (clip_segment(line[:2], line[2:4], rect), line[4]) for line in sketch.obstacles.lines
        )
        ink = sum(math.dist(*part) * weight for part, weight in parts if part)
        blocked = any(min(rect_overlap(rect, other)) > 0 for other in sketch.obstacles.forbidden)
        return ink + 1e6 * blocked - 200 * (memory.get("table") == corner)

    memory["table"] = min(range(4), key=price)
    return corners[memory["table"]]
