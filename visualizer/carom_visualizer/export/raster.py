"""SVG to pixels, with no OpenGL."""

import resvg_py

from carom_visualizer.figure.fonts import (
    can_draw,
    font_file,
    has_glyph,
    mono_font_file,
    symbol_font_file,
)


def rasterise(svg: str) -> bytes:
    """A PNG. The system's fonts are searched only for a letter that Carom's own lack."""
    not_in_roboto = [letter for letter in set(svg) if not (letter.isascii() or has_glyph(letter))]
    files = [font_file(), font_file(bold=True), *[symbol_font_file()] * bool(not_in_roboto)]
    png = resvg_py.svg_to_bytes(
        svg_string=svg,
        font_files=[*files, *[mono_font_file()] * ("Inconsolata" in svg)],
        skip_system_fonts=all(map(can_draw, not_in_roboto)),
    )
    return bytes(png)
