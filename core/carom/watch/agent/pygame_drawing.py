"""The rects and circles that a pygame game draws, as a table for each line that draws them."""

from __future__ import annotations

import ast
import linecache
import os
import sys
from types import FrameType
from typing import Any, Callable

from .own_code import is_own
from .session import Session
from .tables import Given, Row

_SMALLEST_FIELD = 100
"""Pixels. A smaller surface is a sprite's picture."""
_MOST_SITES = 200
_DRAWS = ("blit", "blits", "fill", "rect", "circle", "ellipse", "polygon", "line", "lines", "arc")
_READS = ("get_at", "surfarray", "PixelArray", "get_clip", "set_clip", "get_buffer", "get_view")


def depends_on_drawing(source: str) -> bool:
    """Does it read pixels, or use the rect that a drawing call returns?"""
    if not any(word in source for word in ("draw", "blit", *_READS)):
        return False
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        return True
    alone = [node.value for node in nodes if isinstance(node, ast.Expr)]
    unused = {id(node.elt if isinstance(node, ast.ListComp) else node) for node in alone}
    return any(
        getattr(node, "attr", "") in _READS
        or (getattr(getattr(node, "func", None), "attr", "") in _DRAWS and id(node) not in unused)
        for node in nodes
    )


def _rect(args: tuple[Any, ...], options: dict[str, Any]) -> Row:
    rect = args[1] if len(args) > 1 else options["rect"]
    rect = getattr(rect, "rect", rect)
    return (*rect,) if len(rect) == 4 else (*rect[0], *rect[1])


def _circle(args: tuple[Any, ...], options: dict[str, Any]) -> Row:
    x, y = args[1] if len(args) > 1 else options["center"]
    radius = args[2] if len(args) > 2 else options["radius"]
    return x - radius, y - radius, 2 * radius, 2 * radius


class Drawing:
    def __init__(self, session: Session, pygame: Any) -> None:
        self._session, self._pygame = session, pygame
        self._sites: dict[tuple[Any, ...], list[Row]] = {}
        self._by_key: dict[str, list[Row]] = {}
        self._checked: set[str] = set()
        self._may_skip, self._is_skipping = not session.by_hand, False
        draw = pygame.draw
        draw.rect = self._noting(draw.rect, _rect, "box")
        draw.ellipse = self._noting(draw.ellipse, _rect, "round")
        for name in ("circle", "aacircle"):
            if hasattr(draw, name):
                setattr(draw, name, self._noting(getattr(draw, name), _circle, "round"))
        session.take_picture = self._picture

    def _noting(self, real: Any, place: Callable[..., Row], shape: str) -> Any:
        sites = self._sites

        def draw(surface: Any, *args: Any, **options: Any) -> Any:
            result = None if self._is_skipping else real(surface, *args, **options)
            frame: Any = sys._getframe(1)
            while frame and not is_own(frame.f_code.co_filename):
                frame = frame.f_back
            try:
                back = frame.f_back
                site = id(frame.f_code), frame.f_lasti, id(back.f_code), back.f_lasti
                if site not in sites:
                    sites[site] = self._rows_of(frame, shape, surface.get_size())
                sites[site].append(place(args, options))
            except Exception:  # a form of arguments that is not known here
                pass
            return result

        return draw

    def _rows_of(self, frame: FrameType, shape: str, size: tuple[int, int]) -> list[Row]:
        """The key is the text of the line and of its caller, which an edit elsewhere keeps."""
        lines = [
            linecache.getline(f.f_code.co_filename, f.f_lineno).strip()
            for f in (frame, frame.f_back)
            if f and is_own(f.f_code.co_filename)
        ]
        key = "drawn:" + " < ".join(lines)
        if key not in self._by_key:
            rows = self._by_key[key] = []
            if min(size) >= _SMALLEST_FIELD and len(self._by_key) <= _MOST_SITES:
                name = f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"
                of, columns = f"{shape} {size[0]} {size[1]}", (".x", ".y", ".w", ".h")
                self._session.variables.tables[key] = Given(
                    key, name, "drawn", of, columns, rows.copy
                )
        return self._by_key[key]

    def begin_frame(self, draws_parts: bool) -> None:
        """With no window, drawing is skipped where the game cannot tell. It takes most time."""
        for rows in self._by_key.values():
            rows.clear()
        if not (self._may_skip or self._is_skipping):
            return
        modules = self._session.variables.modules
        for name in modules.keys() - self._checked:
            self._checked.add(name)
            source = "".join(linecache.getlines(modules[name].get("__file__", "")))
            self._may_skip &= not depends_on_drawing(source)
        self._may_skip &= not (draws_parts and self._session.job.get("hold") is not None)
        self._is_skipping = self._may_skip and not self._session.wants_picture
        screen = self._pygame.display.get_surface()
        if screen:
            screen.set_clip((0, 0, 1, 1) if self._is_skipping else None)

    def _picture(self) -> tuple[int, int, bytes] | None:
        screen = self._pygame.display.get_surface()
        if screen is None:
            return None
        image = self._pygame.image
        width, height = screen.get_size()
        return width, height, (getattr(image, "tobytes", None) or image.tostring)(screen, "RGB")
