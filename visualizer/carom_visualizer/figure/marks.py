"""Named marks: the parts of a figure that an author can hide, recolour, rename and pin."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from carom.scene import MarkStyle, Markup
from carom_visualizer.figure.primitives import (
    Box,
    Dots,
    Figure,
    Fill,
    Group,
    Maths,
    Primitive,
    Stroke,
    Text,
)

COLOURS = {
    "blue": "ball",
    "violet": "after",
    "pink": "dot2",
    "red": "fail",
    "orange": "normal",
    "yellow": "dot1",
    "green": "pass",
    "grey": "muted",
    "black": "text",
}
"""The names of colours that suit every theme, and their roles."""
_GROUNDS = {"block", "paddle", "wall"}


@lru_cache(maxsize=1024)
def slug(text: str) -> str:
    """Fit to be part of a mark's name.

    >>> slug("30,90 top")
    '30_90_top'
    """
    return re.sub(r"[^\w.-]", "_", text[:60])


@lru_cache(maxsize=32)
def styles_in(markup: Markup, pane: int | None) -> dict[str, MarkStyle]:
    """By name. What is set for this pane goes over what is set for all."""
    styles = {style.name: style for style in markup.marks if style.pane is None}
    for own in markup.marks:
        if own.pane is not None and own.pane == pane:
            shared = styles.get(own.name, own)
            styles[own.name] = MarkStyle(
                own.name,
                pane,
                own.hidden or shared.hidden,
                shared.text if own.text is None else own.text,
                own.color or shared.color,
                own.pin or shared.pin,
            )
    return styles


def colour_role(style: MarkStyle | None) -> str | None:
    return COLOURS.get(style.color, style.color) if style and style.color else None


@contextmanager
def marked(figure: Figure, name: str, role: str, style: MarkStyle | None) -> Iterator[None]:
    """What is drawn within is one mark, and takes its style."""
    items, start = figure.items, len(figure.items)
    yield
    if len(items) == start:
        return
    figure.marks[name] = role
    if style and style.hidden:
        del items[start:]
        return
    if colour := colour_role(style):
        items[start:] = [_recoloured(item, colour) for item in items[start:]]
    items.insert(start, Group(name, role))
    items.append(Group())


def _recoloured(item: Primitive, colour: str) -> Primitive:
    def new(role: str) -> str:
        if role == "background":
            return role
        return f"~{colour}" if role in _GROUNDS or role.startswith("~") else colour

    if isinstance(item, Box):
        return item._replace(fill=item.fill and new(item.fill), edge=item.edge and new(item.edge))
    if isinstance(item, Stroke | Fill | Dots | Text | Maths):
        return item._replace(role=new(item.role))
    return item
