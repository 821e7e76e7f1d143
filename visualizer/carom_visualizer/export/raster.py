"""SVG to pixels, with no OpenGL."""

import resvg_py

from carom_visualizer.figure.text import font_file, has_glyph


def rasterise(svg: str) -> bytes:
    """A PNG. The system's fonts are searched only for a letter that Roboto lacks."""
    foreign = any(not has_glyph(letter) for letter in set(svg) if not letter.isascii())
    png = resvg_py.svg_to_bytes(
        svg_string=svg,
        font_files=[font_file(), font_file(bold=True)],
        skip_system_fonts=not foreign,
    )
    return bytes(png)
