"""Skip drawing and text layout in an unattended game, unless the game reads pixels."""

from __future__ import annotations

import linecache
import re
import sys
from functools import lru_cache, wraps
from typing import Any

from ...own_code import is_own_module
from ...session import Session

_READS_PIXELS = re.compile(r"\b(get_pixel|get_image|get_color_buffer|glReadPixels|fbo\.read)\(")
_TEXT_MEASURES = ("content_width", "content_height", "left", "right", "top", "bottom")


@lru_cache(maxsize=None)
def _search(pattern: re.Pattern[str], module_count: int) -> bool:
    """The count makes it search again after an import."""
    files = (module.__file__ for module in list(sys.modules.values()) if is_own_module(module))
    return any(pattern.search("".join(linecache.getlines(file or ""))) for file in files)


def is_in_source(pattern: re.Pattern[str]) -> bool:
    return _search(pattern, len(sys.modules))


def reads_pixels() -> bool:
    return is_in_source(_READS_PIXELS)


def skippable(session: Session, real: Any) -> Any:
    """Wrap a function that only draws."""

    @wraps(real)
    def draw(*args: Any, **options: Any) -> Any:
        return real(*args, **options) if reads_pixels() else None

    return real if session.by_hand else draw


def skip_drawing(session: Session, kind: Any, *names: str) -> None:
    """Make those of these methods skippable that this version of the class has."""
    for name in names:
        method = vars(kind).get(name)
        if isinstance(method, staticmethod):
            setattr(kind, name, staticmethod(skippable(session, method.__func__)))
        elif method:
            setattr(kind, name, skippable(session, method))


def adapt(session: Session, module: Any) -> None:
    if session.by_hand:
        return
    name = module.__name__.rpartition(".")[2]
    if name == "graphics":
        skip_drawing(session, module.Batch, "draw", "draw_subset", "migrate", "update_shader")
    elif name == "image":
        for kind in (module.Texture, module.ImageData):
            skip_drawing(session, kind, "blit")
    else:
        _skip_text(session, module.layout.TextLayout, module.DocumentLabel)


def _skip_text(session: Session, layout: Any, label: Any) -> None:
    """Make no vertices for text, and lay a label out only when its size is asked for."""
    skip_drawing(session, sys.modules[layout.__module__]._GlyphBox, "place")
    skip_drawing(session, layout, "draw")
    if not isinstance(getattr(label, "content_width", None), property):
        return
    lay_out = label._update

    def put_off(self: Any) -> None:
        self._is_stale = not reads_pixels()
        if not self._is_stale:
            lay_out(self)

    def laying_out(measure: Any) -> Any:
        def read(self: Any) -> Any:
            if vars(self).pop("_is_stale", False):
                lay_out(self)
            return measure.fget(self)

        return measure.getter(read)

    label._update = put_off
    for name in _TEXT_MEASURES:
        if hasattr(label, name):
            setattr(label, name, laying_out(getattr(label, name)))
