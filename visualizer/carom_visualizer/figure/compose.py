"""Put a Figure together: one pane or several, with a legend, code and a caption below."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from carom.geometry import Rect
from carom_visualizer.figure import insets
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.code_band import CodeBand
from carom_visualizer.figure.draw_pane import draw_pane
from carom_visualizer.figure.glossary import IN_THE_LEGEND, ROLES, Entry
from carom_visualizer.figure.kept_labels import LabelMemory
from carom_visualizer.figure.look import Look
from carom_visualizer.figure.marks import marked, styles_in
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.pen import Pen
from carom_visualizer.figure.primitives import Clip, Figure, Group
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.text import Line, Span, block_size, unset_formulas, with_maths, wrap

Memory = dict[int, LabelMemory]
"""For each pane, where its labels lay the last time, so that they do not jump about."""

_CAPTION_TYPE = 15.0


class Layout(NamedTuple):
    panes: list[Rect]
    legend: Rect
    caption: Rect
    entries: Sequence[Entry] | None
    """None is what has been drawn, as far as it fits."""
    caption_lines: list[Line]
    code: CodeBand | None = None
    """It lies between the legend and the caption."""
    pane_scale: float | None = None
    """Of the type and the strokes in the panes, if it is not the look's."""


def lay_out(
    size: tuple[float, float],
    panes: int,
    look: Look,
    entries: Sequence[Entry] = (),
    columns: int | None = None,
    code: CodeBand | None = None,
) -> Layout:
    """Share the picture out. The legend, the code and the caption get bands of their own."""
    code_height = code.height if code else 0
    width, height, scale = size[0], size[1] - code_height, look.scale
    lines, caption_height = set_caption(look, width, height)
    legend_height = insets.legend_height(entries, width, scale)
    if legend_height > height / 4 or look.hides("legend"):
        entries, legend_height = (), 0.0
    room = max(1.0, height - caption_height - legend_height)
    return Layout(
        split(Rect(0, 0, width, room), panes, columns),
        Rect(0, room, width, legend_height),
        Rect(0, room + legend_height + code_height, width, caption_height),
        entries,
        lines,
        code,
    )


def set_caption(look: Look, width: float, height: float) -> tuple[list[Line], float]:
    """Give the lines of the caption in a picture of this size, and the height of its band."""
    if not look.caption or look.hides("caption"):
        return [], 0.0
    type_size = _CAPTION_TYPE * look.scale
    most_lines = max(1, int(height / 4 / (type_size * 1.3)))
    lines = wrap(with_maths([Span(look.caption)]), type_size, width - 32 * look.scale, most_lines)
    return lines, block_size(lines, type_size)[1] + 18 * look.scale


def split(rect: Rect, count: int, columns: int | None = None) -> list[Rect]:
    """Equal panes, in the number of columns that leaves each the largest view."""

    def room(columns: int) -> float:
        return min(rect.width / columns / 1.1, rect.height / math.ceil(count / columns))

    columns = min(count, columns or max(range(1, count + 1), key=room))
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
    roles: dict[str, str] = {}
    figure.panes, figure.pane_scale = [view[1] for view in views], layout.pane_scale or look.scale
    in_panes = replace(look, scale=layout.pane_scale) if layout.pane_scale else look
    for count, (moment, camera) in enumerate(views):
        sketch = Sketch(figure, camera, in_panes, count)
        for rect in covered:
            sketch.keep_clear(rect)
        labels = memory.setdefault(count, LabelMemory())
        roles |= draw_pane(sketch, moment, labels.places)
        sketch.finish(labels, keep_labels)
    if figure.unplaced:
        drawn = {item.name for item in figure.items if isinstance(item, Group)}
        wanted = (name for name in figure.unplaced if name not in drawn and not look.hides(name))
        figure.dropped += map(figure.unplaced.__getitem__, wanted)
    whole, styles = Rect(0, 0, *size), styles_in(look.markup, None)
    pen = Pen(figure, whole, look.scale)
    pen.add(Clip(whole))
    with marked(figure, "borders", "inset", styles.get("borders")):
        for pane in layout.panes if len(layout.panes) > 1 else ():
            pen.box(pane, edge="muted", width=1.0, alpha=0.45)
    figure.key = _entries(roles)
    entries = figure.key if layout.entries is None else layout.entries
    if look.hides("legend"):
        figure.marks["legend"] = "inset"
    elif entries := insets.entries_that_fit(entries, layout.legend, look.scale):
        with marked(figure, "legend", "inset", styles.get("legend")):
            insets.draw_legend(pen, entries, layout.legend)
    if code := layout.code:
        with marked(figure, "code", "inset", styles.get("code")):
            figure.items += code.items(layout.legend.bottom)
        figure.labels.append(Rect(0, layout.legend.bottom, size[0], code.height))
        figure.dropped += code.left_out
    if look.caption:
        figure.marks["caption"] = "inset"
        figure.dropped += unset_formulas(look.caption)
    if layout.caption_lines:
        type_size = _CAPTION_TYPE * look.scale
        left = layout.caption.centre.x - block_size(layout.caption_lines, type_size)[0] / 2
        with marked(figure, "caption", "inset", styles.get("caption")):
            pen.write(layout.caption_lines, left, layout.caption.y + 6 * look.scale, type_size)
        figure.labels.append(layout.caption)
    return figure


def legend_entries(views: Sequence[tuple[Moment, Camera]], look: Look) -> list[Entry]:
    """For the marks that these views really draw, and that have no label of their own."""
    roles: dict[str, str] = {}
    for count, (moment, camera) in enumerate(views):
        roles |= draw_pane(Sketch(Figure(0, 0, look.theme), camera, look, count), moment, {})
    return _entries(roles)


def _entries(roles: dict[str, str]) -> list[Entry]:
    drawn = [role for role in IN_THE_LEGEND if role in roles]
    entries = [ROLES[role]._replace(role=roles[role] or ROLES[role].role) for role in drawn]
    return entries if drawn != ["ball"] else []
