"""A lesson's Markdown in the window: styles, code, lists, links and maths."""

import re
import webbrowser
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from imgui_bundle import imgui

from carom import Rect, Vec
from carom_visualizer.figure.code_colours import coloured
from carom_visualizer.figure.maths import EM, typeset
from carom_visualizer.figure.primitives import Maths
from carom_visualizer.figure.text import ASCENT, EXTENT, printable, text_width
from carom_visualizer.lessons.prose import Paragraph, Prose, Words
from carom_visualizer.window import widgets
from carom_visualizer.window.formula_textures import paint_maths
from carom_visualizer.window.style import Skin, ink

_ABOVE, _BELOW = 1.04, 0.36
"""The room of a line, in ems from its baseline."""
_MONO_SIZE, _MONO_ASCENT = 1.08, 0.88
_MOST_COLUMNS, _LEAST_CODE_SIZE = 68, 10


class _Placed(NamedTuple):
    words: Words
    x: float
    baseline: float
    width: float


def draw_prose(prose: Prose, size: float, margin: float = 0.0) -> None:
    """`margin` is left free on the right."""
    draw = imgui.get_window_draw_list()
    for count, paragraph in enumerate(prose):
        if count and not (paragraph.marker and prose[count - 1].depth):
            imgui.dummy((0, size * 0.1))
        x, y = imgui.get_cursor_screen_pos()
        whole = max(60.0, imgui.get_content_region_avail().x - margin)
        indent = min(whole / 2, size * (1.4 * paragraph.depth + 0.8 * (paragraph.kind == "quote")))
        if paragraph.marker:
            _draw_words(
                _Placed(Words(paragraph.marker, "muted"), -size * 1.3, size * _ABOVE, 0),
                x + indent,
                y,
                size,
            )
        if paragraph.kind == "code":
            height = _draw_code(paragraph.words[0].text, Vec(x + indent, y), whole - indent, size)
        else:
            type_size = size * (1.15 if paragraph.kind == "heading" else 1)
            placed, height = _laid_out(paragraph, type_size, whole - indent)
            for one in placed:
                _draw_words(one, x + indent, y, type_size)
        if paragraph.kind == "quote":
            draw.add_rect_filled((x, y), (x + 2, y + height), ink("muted"))
        imgui.dummy((whole, height))


def draw_python(
    line: str, x: float, y: float, size: float, alpha: float = 1.0, all_in: str = ""
) -> None:
    """`size` is the height of a line, as ImGui counts it. `all_in` is one colour for it all."""
    draw = imgui.get_window_draw_list()
    for text, role, *_ in coloured(line[:200]):
        draw.add_text(Skin.mono, size, (round(x), round(y)), ink(all_in or role, alpha), text)
        x += mono_width(text, size)


@lru_cache(maxsize=4096)
def mono_width(text: str, size: float) -> float:
    with widgets.font(Skin.mono, size):
        return imgui.calc_text_size(text).x


def fitting_size(lines: list[str], size: float, width: float) -> float:
    """For code, which cannot wrap. One very long line does not make all the rest tiny."""
    longest = max(lines, key=len, default="")[:_MOST_COLUMNS]
    sizes = range(round(size), _LEAST_CODE_SIZE, -1)
    return next((one for one in sizes if mono_width(longest, one) <= width), _LEAST_CODE_SIZE)


def _draw_code(code: str, at: Vec, width: float, size: float) -> float:
    lines = code.split("\n")
    size = fitting_size(lines, size * _MONO_SIZE, width - 16)
    height = len(lines) * (size + 3) + 10
    draw = imgui.get_window_draw_list()
    draw.add_rect_filled(at, at + (width, height), ink("background"), 4)
    for count, line in enumerate(lines):
        draw_python(line, at.x + 8, at.y + 6 + count * (size + 3), size)
    return height


def _draw_words(placed: _Placed, left: float, top: float, size: float) -> None:
    words, draw = placed.words, imgui.get_window_draw_list()
    x, baseline = round(left + placed.x), round(top + placed.baseline)
    colour = ink("ball" if words.link else words.role)
    box = Rect(x, baseline - size * 0.92, placed.width, size * 1.22)
    if words.kind == "maths":
        paint_maths(draw, Maths(x, baseline, words.text, words.role, size), colour)
    elif words.kind == "code":
        draw.add_rect_filled(box[:2], (box.right, box.bottom), ink("control", 0.8))
        corner = x, round(baseline - size * _MONO_ASCENT)
        draw.add_text(Skin.mono, round(size * _MONO_SIZE), corner, colour, words.text)
    else:
        font = Skin.bold if words.bold else Skin.italic if words.italic else Skin.regular
        draw.add_text(
            font, round(size * EXTENT), (x, round(baseline - size * ASCENT)), colour, words.text
        )
    if words.link:
        draw.add_line((x, baseline + 2), (box.right, baseline + 2), colour)
        _follow_link(words.link, box)


def _follow_link(link: str, box: Rect) -> None:
    """Only a web address is opened: the system might run a file."""
    if imgui.is_window_hovered() and box.contains(Vec(*imgui.get_mouse_pos())):
        widgets.show_tooltip(link)
        if link.lower().startswith(("http://", "https://")):
            imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
            if imgui.is_mouse_clicked(0):
                webbrowser.open(link)


def _width(words: Words, size: float) -> float:
    if words.kind == "maths" and (formula := typeset(words.text)):
        return formula.width / EM * size
    if words.kind == "code":
        return mono_width(words.text, round(size * _MONO_SIZE))
    return text_width(words.text, size, words.bold)


def _unbroken(paragraph: Paragraph) -> Iterator[list[Words]]:
    """The runs between two places where a line may end."""
    run: list[Words] = []
    for words in paragraph.words:
        words = words._replace(bold=words.bold or paragraph.kind == "heading")
        if words.kind == "maths" and typeset(words.text):
            run.append(words)
            continue
        if words.kind == "maths":
            words = words._replace(text=f"${words.text}$", kind="")
        is_kept_whole = words.kind == "code" and len(words.text) < 24
        text = printable(words.text).replace(" ", "\xa0" if is_kept_whole else " ")
        for word in re.findall(r"[^ ]{1,30} *| +", text):
            run.append(words._replace(text=word))
            if word.endswith(" ") or len(word) == 30:
                yield run
                run = []
    yield run


@lru_cache(maxsize=256)
def _laid_out(paragraph: Paragraph, size: float, width: float) -> tuple[list[_Placed], float]:
    lines: list[list[_Placed]] = [[]]
    x = 0.0
    for run in _unbroken(paragraph):
        bare = (words._replace(text=words.text.rstrip(" ")) for words in run)
        if x and x + sum(_width(words, size) for words in bare) > width:
            lines.append([])
            x = 0.0
        for words in run:
            lines[-1].append(_Placed(words, x, 0.0, wide := _width(words, size)))
            x += wide
    placed, top = [], 0.0
    for line in lines:
        formulas = [typeset(one.words.text) for one in line if one.words.kind == "maths"]
        top += size * max([_ABOVE, *(f.ascent / EM + 0.15 for f in formulas if f)])
        placed += [one._replace(baseline=top) for one in line]
        top += size * max([_BELOW, *(f.descent / EM + 0.1 for f in formulas if f)])
    return placed, top
