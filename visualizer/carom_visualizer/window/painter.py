"""Paint a Figure on an ImGui draw list, which gives smooth strokes and sharp type."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from imgui_bundle import imgui

from carom.geometry import Point
from carom_visualizer.figure.primitives import (
    Box,
    Clip,
    Dots,
    Fill,
    Maths,
    Patches,
    Primitive,
    Raster,
    Stroke,
    Text,
    Tiles,
)
from carom_visualizer.figure.text import ASCENT, CELL, EXTENT, cells
from carom_visualizer.figure.theme import Theme
from carom_visualizer.figure.winding import trapezoids
from carom_visualizer.window.formula_textures import paint_maths
from carom_visualizer.window.retained import Retained
from carom_visualizer.window.style import Skin, packed

_MOST_DASHES = 600
_CODE_ASCENT, _CODE_EXTENT = 0.859, 1.049
"""Inconsolata's ascent, and its ascent plus descent, in ems."""


def paint(
    items: Iterable[Primitive],
    theme: Theme,
    draw: imgui.ImDrawList,
    retained: Retained | None = None,
) -> None:
    """Tiles and rasters need `retained`, which keeps them on the graphics card."""
    clip = None
    for item in items:
        if type(item) is Box:
            _box(draw, theme, item)
        elif type(item) is Text:
            (_code if item.mono else _words)(draw, packed(theme, item.role), item)
        elif type(item) is Stroke:
            _stroke(draw, theme, item)
        elif type(item) is Fill:
            _fill(draw, theme, item)
        elif type(item) is Dots:
            colour = packed(theme, item.role, item.alpha)
            for point in item.points:
                draw.add_circle_filled(point, item.radius, colour, 8)
        elif type(item) is Maths:
            paint_maths(draw, item, packed(theme, item.role))
        elif type(item) is Clip:
            if clip:
                draw.pop_clip_rect()
            clip = item.rect
            draw.push_clip_rect(clip[:2], (clip.right, clip.bottom), True)
        elif isinstance(item, Tiles | Patches) and retained and clip:
            retained.add_tiles(item, clip)
        elif type(item) is Raster and retained:
            rect = item.rect
            draw.add_image(retained.texture(item.pixels), rect[:2], (rect.right, rect.bottom))
    if clip:
        draw.pop_clip_rect()


def _words(draw: imgui.ImDrawList, colour: int, item: Text) -> None:
    x, y, text, _, size, bold, _ = item
    font = Skin.bold if bold else Skin.regular
    draw.add_text(font, size * EXTENT, (round(x), round(y - size * ASCENT)), colour, text)


def _code(draw: imgui.ImDrawList, colour: int, item: Text) -> None:
    """Draw each letter in its own cell, since ImGui rounds this font's widths."""
    x, top = item.x, round(item.y - item.size * _CODE_ASCENT)
    for letter in item.text:
        draw.add_text(Skin.mono, round(item.size * _CODE_EXTENT), (round(x), top), colour, letter)
        x += cells(letter) * CELL * item.size


def _box(draw: imgui.ImDrawList, theme: Theme, box: Box) -> None:
    x, y, width, height, radius, fill, fill_alpha, edge, edge_width, edge_alpha = box
    if radius and radius * 2 >= max(width, height) - 1e-6:
        centre = x + radius, y + radius
        if fill:
            draw.add_circle_filled(centre, radius, packed(theme, fill, fill_alpha))
        if edge:
            draw.add_circle(centre, radius, packed(theme, edge, edge_alpha), 0, edge_width)
        return
    if fill:
        draw.add_rect_filled(
            (x, y), (x + width, y + height), packed(theme, fill, fill_alpha), radius
        )
    if edge:
        # ImGui strokes a rectangle on its inside, and SVG on its edge.
        out = edge_width / 2
        corner, far = (x - out, y - out), (x + width + out, y + height + out)
        draw.add_rect(corner, far, packed(theme, edge, edge_alpha), radius, thickness=edge_width)


def _fill(draw: imgui.ImDrawList, theme: Theme, fill: Fill) -> None:
    colour = packed(theme, fill.role, fill.alpha)
    if fill.convex:
        draw.add_convex_poly_filled(list(_clockwise(fill.points)), colour)
        return
    # Soft edges would show as seams between the strips. The shape's own edge is stroked over them.
    plain = imgui.get_font_tex_uv_white_pixel()
    for a, b, c, d in _strips(tuple(fill.points)):
        draw.prim_reserve(6, 4)
        draw.prim_quad_uv(a, b, c, d, plain, plain, plain, plain, colour)


_strips = lru_cache(maxsize=1024)(trapezoids)


def _stroke(draw: imgui.ImDrawList, theme: Theme, stroke: Stroke) -> None:
    points, role, width, alpha, dash, closed = stroke
    colour = packed(theme, role, alpha)
    if dash is None:
        flags = imgui.ImDrawFlags_.closed if closed else 0
        draw.add_polyline(list(points), colour, thickness=width, flags=flags)
        return
    for piece in _dashes([*points, points[0]] if closed else points, *dash):
        draw.add_polyline(list(piece), colour, thickness=width, flags=0)


def _dashes(points: Sequence[Point], on: float, off: float) -> Iterator[list[Point]]:
    lengths = [math.dist(a, b) for a, b in pairwise(points)]
    if sum(lengths) > _MOST_DASHES * (on + off):
        yield list(points)
        return
    piece, drawing, until = [points[0]], True, on
    for (x, y), end, length in zip(points, points[1:], lengths, strict=False):
        while until < length:
            place = x + (end[0] - x) * until / length, y + (end[1] - y) * until / length
            if drawing:
                yield [*piece, place]
            piece, drawing = [place], not drawing
            until += on if drawing else off
        piece.append(end)
        until -= length
    if drawing:
        yield piece


def _clockwise(points: Sequence[Point]) -> list[Point]:
    """ImGui's soft edge goes on the outside only for this order."""
    area = sum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise([*points, points[0]]))
    return list(points) if area >= 0 else list(points)[::-1]
