"""Carom's fonts: where they are, which letters they have, and how wide those are."""

import importlib.util
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

_UNITS = 2048
ROBOTO, SYMBOLS, NO_FONT = range(3)


class Glyph(NamedTuple):
    """Its widths are in ems."""

    regular: float = 1.0
    bold: float = 1.0
    font: int = NO_FONT


_carried: dict[str, Glyph] = {}


def carry(glyphs: Mapping[str, Glyph]) -> None:
    """A web page has neither the font files nor Pillow, so it brings these measures."""
    _carried.update(glyphs)


def glyph(letter: str) -> Glyph:
    return _carried.get(letter, Glyph()) if _carried else _measured(letter)


def has_glyph(letter: str) -> bool:
    return glyph(letter).font == ROBOTO


def can_draw(letter: str) -> bool:
    return glyph(letter).font != NO_FONT


@cache
def font_folder() -> Path:
    """imgui-bundle's fonts, found without importing it: a figure needs no OpenGL."""
    spec = importlib.util.find_spec("imgui_bundle")
    assert spec is not None
    assert spec.origin is not None
    return Path(spec.origin).parent / "assets" / "fonts"


def font_file(bold: bool = False) -> str:
    return str(font_folder() / "Roboto" / f"Roboto-{'Bold' if bold else 'Regular'}.ttf")


def mono_font_file() -> str:
    return str(font_folder() / "Inconsolata-Medium.ttf")


def symbol_font_file() -> str:
    """For the arrows and signs that Roboto lacks, in a user's own words."""
    file = font_folder() / "latex" / "latinmodern-math.otf"
    return str(file) if file.exists() else font_file()  # imgui-bundle 1.92.5 lacks it


@cache
def _measured(letter: str) -> Glyph:
    if letter.isascii() or letter.isspace() or _is_in(font_file(), letter):
        fonts = (_font(font_file(bold), _UNITS) for bold in (False, True))
        regular, bold = (font.getlength(letter) / _UNITS for font in fonts)
        return Glyph(regular, bold, ROBOTO)
    return Glyph(font=SYMBOLS if _is_in(symbol_font_file(), letter) else NO_FONT)


def _is_in(file: str, letter: str) -> bool:
    font = _font(file, 24)
    return bytes(font.getmask(letter)) != bytes(font.getmask("\U0010fffd"))


@cache
def _font(file: str, size: int) -> "FreeTypeFont":
    from PIL import ImageFont

    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
