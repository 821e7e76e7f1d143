"""A Figure as SVG: true vectors, with text as text."""

import base64
import html
import io
from collections.abc import Sequence

from carom.geometry import Point
from carom_visualizer.figure.maths import EM, typeset
from carom_visualizer.figure.primitives import (
    Box,
    Clip,
    Dots,
    Figure,
    Fill,
    Group,
    Maths,
    Patches,
    Primitive,
    Raster,
    Stroke,
    Text,
    Tiles,
)
from carom_visualizer.figure.text import CELL, cells, printable, text_width
from carom_visualizer.figure.theme import Theme

_FONTS = "Roboto, 'Helvetica Neue', Arial, 'Liberation Sans', sans-serif"
_MONO_FONTS = "Inconsolata, Consolas, Menlo, 'DejaVu Sans Mono', 'Liberation Mono', monospace"


def to_svg(
    figure: Figure, transparent: bool = False, metadata: str = "", scale: float = 1.0
) -> str:
    """`metadata` is XML, and goes in as it is."""
    width, height, theme = _n(figure.width), _n(figure.height), figure.theme
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{round(figure.width * scale)}" '
        f'height="{round(figure.height * scale)}" viewBox="0 0 {width} {height}" role="img" '
        f'preserveAspectRatio="xMidYMid slice" font-family="{_FONTS}" '
        'fill="none" stroke-linejoin="round" '
        'style="font-kerning:none;font-variant-ligatures:none;white-space:pre" '
        'xml:space="preserve">',
        f"<title>{_escaped(figure.title or 'A collision')}</title>",
    ]
    if metadata:
        parts.append(f"<metadata>{metadata}</metadata>")
    if not transparent:
        parts.append(f'<rect width="{width}" height="{height}" fill="{theme.hex("background")}"/>')
    return "\n".join([*parts, svg_body(figure.items, theme), "</svg>\n"])


def svg_body(items: Sequence[Primitive], theme: Theme) -> str:
    parts, in_a_mark = ["<g>"], False
    for item in items:
        if in_a_mark and isinstance(item, Group):
            parts.append("</g>")
        in_a_mark = bool(item.name) if isinstance(item, Group) else in_a_mark
        parts += filter(None, [_element(item, theme)])
    return "\n".join([*parts, "</g>"])


def _n(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _escaped(text: str) -> str:
    return html.escape(printable(text))


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{_n(x)},{_n(y)}" for x, y in points)


def _place(x: float, y: float, width: float, height: float) -> str:
    return f'x="{_n(x)}" y="{_n(y)}" width="{_n(width)}" height="{_n(height)}"'


def _paint(kind: str, theme: Theme, role: str | None, alpha: float) -> str:
    if role is None:
        return ""
    return f' {kind}="{theme.hex(role)}"' + (f' {kind}-opacity="{_n(alpha)}"' if alpha < 1 else "")


def _element(item: Primitive, theme: Theme) -> str:
    match item:
        case Stroke(points, role, width, alpha, dash, closed):
            dashes = f' stroke-dasharray="{_n(dash[0])} {_n(dash[1])}"' if dash else ""
            style = f'{_paint("stroke", theme, role, alpha)} stroke-width="{_n(width)}"{dashes}'
            return f'<{"polygon" if closed else "polyline"} points="{_points(points)}"{style}/>'
        case Fill(points, role, alpha):
            return f'<polygon points="{_points(points)}"{_paint("fill", theme, role, alpha)}/>'
        case Box(x, y, width, height, radius):
            style = _paint("fill", theme, item.fill, item.fill_alpha)
            if item.edge:
                style += _paint("stroke", theme, item.edge, item.edge_alpha)
                style += f' stroke-width="{_n(item.edge_width)}"'
            if radius and radius * 2 >= max(width, height) - 1e-6:
                return (
                    f'<circle cx="{_n(x + radius)}" cy="{_n(y + radius)}" r="{_n(radius)}"{style}/>'
                )
            corners = f' rx="{_n(radius)}"' if radius else ""
            return f"<rect {_place(x, y, width, height)}{corners}{style}/>"
        case Dots(points, role, radius, alpha):
            dots = "".join(
                f'<circle cx="{_n(x)}" cy="{_n(y)}" r="{_n(radius)}"/>' for x, y in points
            )
            return f"<g{_paint('fill', theme, role, alpha)}>{dots}</g>"
        case Text(x, y, text, role, size, bold, mono):
            # The stated length makes a fallback font take the same room as Carom's own.
            length = cells(text) * CELL * size if mono else text_width(text, size, bold)
            style = f'font-size="{_n(size)}"' + ' font-weight="bold"' * bold
            style += f' font-family="{_MONO_FONTS}"' * mono
            style += f' textLength="{_n(length)}" lengthAdjust="spacingAndGlyphs"'
            return (
                f'<text x="{_n(x)}" y="{_n(y)}" {style} '
                f'fill="{theme.hex(role)}">{_escaped(text)}</text>'
            )
        case Maths(x, y, tex, role, size):
            formula = typeset(tex)
            return (
                f'<path transform="translate({_n(x)} {_n(y)}) scale({size / EM:.5f})" '
                f'fill="{theme.hex(role)}" role="img" aria-label="{_escaped(tex)}" '
                f'd="{formula.path if formula else ""}"/>'
            )
        case Group(name, role, is_label):
            classes = f"carom-{role}" + " carom-label" * is_label
            return f'<g data-mark="{_escaped(name)}" class="{_escaped(classes)}">' if name else ""
        case Tiles(rects, colours):
            pairs = zip(rects.tolist(), colours.tolist(), strict=True)
            return "".join(
                f'<rect {_place(*r)} fill="#{bytes(colour).hex()}"/>' for r, colour in pairs
            )
        case Patches(corners, colours):
            return "".join(
                f'<polygon points="{_points(points)}" fill="#{bytes(colour).hex()}"/>'
                for points, colour in zip(corners.tolist(), colours.tolist(), strict=True)
            )
        case Raster(rect, pixels):
            from PIL import Image

            Image.fromarray(pixels).save(png := io.BytesIO(), "PNG")
            source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
            sharp = 'image-rendering="optimizeSpeed" style="image-rendering:pixelated"'
            return f'<image {_place(*rect)} preserveAspectRatio="none" {sharp} href="{source}"/>'
        case Clip(rect):
            # Named by its shape, so that two figures on one page cannot take each other's clip.
            name = "pane-" + "-".join(map(_n, rect)).replace(".", "_")
            clip = f'<clipPath id="{name}"><rect {_place(*rect)}/></clipPath>'
            return f'</g>\n{clip}\n<g clip-path="url(#{name})">'
