"""Maths in the window: the same outlines as in an SVG, rasterised once for each size."""

import io
import math
from typing import Any, NamedTuple

import pyglet
from imgui_bundle import imgui

from carom_visualizer.export.raster import rasterise
from carom_visualizer.figure.maths import EM, typeset
from carom_visualizer.figure.primitives import Maths

_MOST_KEPT = 400
_MARGIN = 3


class _Drawn(NamedTuple):
    texture: Any
    width: int
    height: int
    baseline: int


_drawn: dict[tuple[str, float], _Drawn] = {}


def forget_all() -> None:
    """They belong to one window."""
    _drawn.clear()


def paint_maths(draw: imgui.ImDrawList, maths: Maths, colour: int) -> None:
    density = imgui.get_io().display_framebuffer_scale.x
    key = maths.tex, maths.size * density
    if (drawn := _drawn.pop(key, None) or _rasterised(*key)) is None:
        return
    _drawn[key] = drawn
    if len(_drawn) > _MOST_KEPT:
        del _drawn[next(iter(_drawn))]
    x, y = round(maths.x) - _MARGIN / density, round(maths.y) - drawn.baseline / density
    far = x + drawn.width / density, y + drawn.height / density
    draw.add_image(imgui.ImTextureRef(drawn.texture.id), (x, y), far, col=colour)


def _rasterised(tex: str, size: float) -> _Drawn | None:
    """White, so that a tint gives it any colour."""
    from PIL import Image

    if (formula := typeset(tex)) is None:
        return None
    width, above, below = (math.ceil(length * size / EM) + _MARGIN for length in formula[1:])
    width, height = width + _MARGIN, max(1, above + below)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"><path '
        f'transform="translate({_MARGIN} {above}) scale({size / EM})" d="{formula.path}"/></svg>'
    )
    image = Image.new("RGBA", (width, height), "white")
    image.putalpha(Image.open(io.BytesIO(rasterise(svg))).convert("RGBA").getchannel("A"))
    texture = pyglet.image.ImageData(width, height, "RGBA", image.tobytes()).get_texture()
    return _Drawn(texture, width, height, above)
