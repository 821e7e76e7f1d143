"""The legend, and the table of dot products."""

from collections.abc import Sequence
from functools import lru_cache

from carom.geometry import Rect, Vec
from carom.wording import surface_name
from carom_visualizer.figure.formulas import has_dots, verdict_role
from carom_visualizer.figure.glossary import Entry
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.notation import Notation, shown
from carom_visualizer.figure.pen import Pen
from carom_visualizer.figure.primitives import Box, Figure
from carom_visualizer.figure.text import (
    LINE_HEIGHT,
    Span,
    block_size,
    line_width,
    one_line,
    text_width,
    with_maths,
)
from carom_visualizer.figure.theme import Theme

SWATCH = 22
_LEGEND_TYPE = 13.2
_LEGEND_ROW = 20
_TABLE_TYPE = 13.0
_MOST_ROWS = 8


def legend_rows(
    entries: Sequence[Entry], width: float, scale: float
) -> list[list[tuple[Entry, float]]]:
    """In as few rows as fit, and those about equally long."""
    widths = [text_width(e.title, _LEGEND_TYPE * scale) + (SWATCH + 20) * scale for e in entries]

    def filled(room: float) -> list[list[tuple[Entry, float]]]:
        rows: list[list[tuple[Entry, float]]] = [[]]
        for entry, wide in zip(entries, widths, strict=True):
            if rows[-1] and sum(w for _, w in rows[-1]) + wide > room:
                rows.append([])
            rows[-1].append((entry, wide))
        return rows

    rows = filled(width - 8 * scale)
    even = filled(min(width - 8 * scale, sum(widths) / len(rows) + max(widths, default=0) / 2))
    return even if len(even) == len(rows) else rows


def legend_height(entries: Sequence[Entry], width: float, scale: float) -> float:
    return (len(legend_rows(entries, width, scale)) * _LEGEND_ROW + 10) * scale if entries else 0.0


def entries_that_fit(entries: Sequence[Entry], room: Rect, scale: float) -> Sequence[Entry]:
    while legend_height(entries, room.width, scale) > room.height + 1:
        entries = entries[:-1]
    return entries


def draw_legend(pen: Pen, entries: Sequence[Entry], rect: Rect) -> None:
    drawn = _legend(tuple(entries), rect, pen.view, pen.scale, pen.figure.theme)
    pen.copy(drawn)
    pen.figure.legend += drawn.figure.legend
    pen.figure.labels.append(rect)


@lru_cache(maxsize=8)
def _legend(entries: tuple[Entry, ...], rect: Rect, view: Rect, scale: float, theme: Theme) -> Pen:
    pen, size = Pen(Figure(0, 0, theme), view, scale), _LEGEND_TYPE * scale
    for count, row in enumerate(legend_rows(entries, rect.width, scale)):
        x = rect.centre.x - (sum(wide for _, wide in row) - 14 * scale) / 2
        y = rect.y + (5 + _LEGEND_ROW * (count + 0.5)) * scale
        for entry, wide in row:
            draw_swatch(pen, entry, Vec(x, y))
            pen.write(
                [[Span(entry.title, "muted")]],
                x + (SWATCH + 6) * scale,
                y - size * LINE_HEIGHT / 2,
                size,
            )
            place = Rect(x, y, wide - 14 * scale, 0).grown(0, _LEGEND_ROW * scale / 2)
            pen.figure.legend.append((place, entry.help))
            x += wide
    return pen


def draw_swatch(pen: Pen, entry: Entry, left: Vec) -> None:
    """A small sample of how a layer or a mark looks."""
    scale, role = pen.scale, entry.role
    right = left + (SWATCH * scale, 0)
    middle = (left + right) / 2
    disc, band = (
        Rect(*middle, 0, 0).grown(6 * scale),
        Rect(*middle, 0, 0).grown(10 * scale, 5 * scale),
    )
    match entry.swatch:
        case "block":
            pen.box(band, 0, "block", 1, role, 1.2)
        case "patch":
            pen.box(band, 2 * scale, role, 0.75)
        case "hatch":
            pen.box(band, edge=role, width=1.3)
            for x in (band.left, band.left + 5 * scale, band.left + 10 * scale):
                pen.stroke([(x, band.bottom), (x + band.height, band.top)], role, 1.0, 0.6)
        case "ball":
            pen.box(disc, 6 * scale, role, 0.3, role, 1.8)
        case "ring":
            pen.box(disc, 6 * scale, edge=role, width=1.3)
        case "ghost":
            pen.box(disc, 6 * scale, role, 0.1, role, 1.3, dash=(3.0, 2.4))
        case "band":
            pen.box(band, 5 * scale, role, 0.2)
        case "arrow":
            pen.arrow(left, right, role, 1.6)
        case "dots":
            pen.stroke([left, right], role, 1.2, 0.45)
            pen.dots([left + (3 * scale, 0), middle, right - (3 * scale, 0)], role, 2.0, 0.8)
        case "point":
            pen.stroke([left, right - (3 * scale, 0)], role)
            pen.dot(right - (3 * scale, 0), role, 3.2)
        case "dash":
            pen.stroke([left, right], role, 1.5, 1.0, (5.0, 3.5))
        case "line":
            pen.stroke([left, right], role)
        case "diamond":
            pen.diamond(middle, role)
        case "target":
            pen.target(middle, role)
        case "bars":
            pen.stroke([left - (0, 3 * scale), middle + (3 * scale, -3 * scale)], "dot1", 3)
            pen.stroke([left + (0, 3 * scale), right + (0, 3 * scale)], "dot2", 3)
        case "grid":
            for step in (-3 * scale, 3 * scale):
                pen.stroke([(middle.x + step, disc.top), (middle.x + step, disc.bottom)], role, 1)
                pen.stroke([(disc.left, middle.y + step), (disc.right, middle.y + step)], role, 1)


def table_rows(moment: Moment, notation: Notation) -> list[list[Span]]:
    decimals = notation.decimals
    rows = [
        [
            Span(one_line(surface_name(check.name, moment.run.scene.y_axis == "up")[:24])),
            Span(shown(check.values["dot1"], decimals), "dot1"),
            Span(shown(check.values["dot2"], decimals), "dot2"),
            Span(shown(check.values.get("ratio"), decimals), verdict_role(check), True),
            Span("hit" if check.passed else "miss", verdict_role(check)),
        ]
        for check in moment.checks.values()
        if has_dots(check)
    ][:_MOST_ROWS]
    names = ("face", *map(notation.name, ("dot1", "dot2", "ratio")), " ")
    heads = [with_maths([Span(name, "muted")])[0] for name in names]
    return [heads, *rows] if rows else []


def _column_widths(rows: list[list[Span]], scale: float) -> list[float]:
    columns = zip(*rows, strict=True)
    return [
        max(line_width([cell], _TABLE_TYPE * scale) for cell in column) + 12 * scale
        for column in columns
    ]


def _taller(rows: list[list[Span]], scale: float) -> float:
    """What maths adds to the height of the heads."""
    size = _TABLE_TYPE * scale
    return block_size(rows[:1], size)[1] - size * LINE_HEIGHT


def table_size(rows: list[list[Span]], scale: float) -> Vec:
    return Vec(
        sum(_column_widths(rows, scale)) + 8 * scale,
        (len(rows) * 19 + 12) * scale + _taller(rows, scale),
    )


def draw_table(pen: Pen, rows: list[list[Span]], rect: Rect) -> None:
    scale, size = pen.scale, _TABLE_TYPE * pen.scale
    pen.add(Box(*rect, 4 * scale, "background", 0.94, "muted", 0.8 * scale, 0.7))
    taller = _taller(rows, scale)
    rule = rect.y + 24 * scale + taller
    pen.stroke([(rect.x + 8 * scale, rule), (rect.right - 8 * scale, rule)], "muted", 0.8, 0.6)
    widths = _column_widths(rows, scale)
    for count, row in enumerate(rows):
        x, top = rect.x + 10 * scale, rect.y + (5 + 19 * count + 3 * bool(count)) * scale
        top += taller * bool(count)
        for column, (cell, wide) in enumerate(zip(row, widths, strict=True)):
            spare = wide - 12 * scale - line_width([cell], size)
            pen.write([[cell]], x + (spare if 0 < column < 4 else 0), top, size)
            x += wide
