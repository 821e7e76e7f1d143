"""The shapes and pictures that a pygame game draws, as a table for each line that draws them."""

from __future__ import annotations

import ast
import functools
import importlib
import linecache
import os
import re
import sys
from types import CodeType, FrameType
from typing import Any, Callable

from ...own_code import is_own
from ...session import Session
from ...values.tables import Row
from ...wrapping import ignore, replace_method
from ..drawn_tables import DrawingLine, DrawnTables, describe_line
from . import drawn_boxes, drawn_outlines

_SMALLEST_FIELD = 100
"""Pixels. A smaller surface is a sprite's picture."""
_SMALLEST_SKIPPED = 200
_AT_A_TIME, _SURE_SHARE = 15, 0.9
_ZERO_SCREEN = os.path.join("pgzero", "screen.py")
_TEXT = re.compile(r"render\(|(?i:text)")
_DRAWS = {"blit", "blits", "fill", "rect", "circle", "ellipse", "polygon", "arc"}
_DRAWS |= {"line", "lines", "aaline", "aalines"}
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


class _Site:
    """A call in the game's code, as reached from one caller."""

    def __init__(self, is_on_field: bool, rows: list[Row] | None) -> None:
        self.is_on_field, self.rows = is_on_field, rows
        """None if nobody reads what it draws."""
        self.shapes: list[Row] | None = None
        self.line: DrawingLine | None = None
        """It is set until the table of its `shapes` has been asked for."""
        self.code: CodeType | None = None
        self.place = self.caller_place = -1
        self.is_a_swarm = False
        self._counted_in = self._calls = self._calls_before = 0
        self.frame = -2
        self.is_repeated = False
        """It draws a large surface anew in each frame. Any other may be kept, as for a mask."""

    def count_calls(self, frame: int) -> int:
        """Count a call that draws a particle, and say how many of the next surely do too.

        Finding out where a call comes from takes longer than drawing a particle does.
        """
        if frame != self._counted_in:
            self._counted_in, self._calls_before, self._calls = frame, self._calls, 0
        sure = _AT_A_TIME if self._calls + _AT_A_TIME < _SURE_SHARE * self._calls_before else 0
        self._calls += 1 + sure
        return sure

    def begin_frame(self, frame: int, surface: Any) -> None:
        self.is_repeated = self.frame == frame - 1 and min(surface.get_size()) >= _SMALLEST_SKIPPED
        self.frame = frame


_NOWHERE = _Site(False, None)


class Drawing:
    def __init__(self, session: Session, pygame: Any) -> None:
        self._session, self._pygame = session, pygame
        self._sites: dict[tuple[Any, ...], _Site] = {}
        self._tables = DrawnTables(session)
        self._backdrops: dict[int, int] = {}
        """By the id of a table's rows: the one frame in which they were drawn, off the screen."""
        self._checked: set[str] = set()
        self._may_skip, self._is_skipping = not session.by_hand, False
        self.get_screen: Callable[[], Any] = pygame.display.get_surface
        """Returns the surface or the renderer that shows the field."""
        self._screen: Any = None
        wanted = session.wanted_tables
        self._is_noting = wanted is None or any(key.startswith("drawn:") for key in wanted)
        self._background: tuple[Any, ...] = ()
        for name, place, shape, outline in (
            ("rect", drawn_boxes.of_rect, "box", None),
            ("line", drawn_boxes.of_line, "box", drawn_outlines.of_line),
            ("aaline", None, "shape", drawn_outlines.of_line),
            ("lines", None, "shape", drawn_outlines.of_lines),
            ("aalines", None, "shape", drawn_outlines.of_lines),
            ("polygon", None, "shape", drawn_outlines.of_filled),
            ("ellipse", drawn_boxes.of_rect, "round", None),
            ("circle", drawn_boxes.of_circle, "round", None),
            ("aacircle", drawn_boxes.of_circle, "round", None),
        ):
            if real := getattr(pygame.draw, name, None):
                setattr(pygame.draw, name, self._noting(real, place, shape, outline))
        self._note_methods(pygame.Surface)
        self._note_gfxdraw()
        for name in ("scale", "smoothscale") if self._may_skip else ():
            setattr(pygame.transform, name, self._scaling(getattr(pygame.transform, name)))
        session.take_picture = self._picture

    def _note_methods(self, surface: Any) -> None:
        def filling(target: Any, *args: Any, **options: Any) -> Any:
            result = fill(target, *args, **options)
            if len(args) == 1 and not options and target is self.get_screen():
                self._note_background(args[0])
            return result

        fill = self._noting(surface.fill, drawn_boxes.of_rect, "box", depth=2)
        turned = drawn_outlines.TurnedPictures(self._pygame.transform)
        blit = self._noting(surface.blit, drawn_boxes.of_blit, "picture", turned.of_blit)
        replace_method(surface, "blit", blit)
        self._note_groups(turned)
        replace_method(surface, "fill", functools.wraps(surface.fill)(filling))

    def _note_groups(self, turned: drawn_outlines.TurnedPictures) -> None:
        """Note the turned sprites of a group, whose rects are only their bounding boxes."""
        note = self._noting(ignore, None, "shape", turned.of_group, depth=2)

        def noting(real: Any) -> Any:
            @functools.wraps(real)
            def draw(group: Any, *args: Any, **options: Any) -> Any:
                if turned and args:
                    note(args[0], group)
                return real(group, *args, **options)

            return draw

        for name in ("AbstractGroup", "RenderUpdates", "LayeredUpdates"):
            kind = getattr(importlib.import_module("pygame.sprite"), name)
            kind.draw = noting(kind.draw)

    def _note_background(self, color: Any) -> None:
        if isinstance(color, str):
            if color not in self._background:
                self._background = color, tuple(self._pygame.Color(color))[:3]
        elif isinstance(color, (tuple, list, self._pygame.Color)):
            self._background = (tuple(color)[:3],)
        else:
            self._background = ((0, 0, 0),) if type(color) is int and not color else ()

    def _note_gfxdraw(self) -> None:
        try:
            gfxdraw: Any = importlib.import_module("pygame.gfxdraw")
        except ImportError:
            return
        real = gfxdraw.filled_circle
        gfxdraw.filled_circle = self._noting(
            real, lambda x, y, r, _: drawn_boxes.of_disc(x, y, r), "round"
        )
        real = gfxdraw.filled_polygon
        gfxdraw.filled_polygon = self._noting(real, None, "shape", drawn_outlines.of_gfx_polygon)

    def _noting(
        self,
        real: Any,
        place: Callable[..., Row | None] | None,
        shape: str,
        outline: Callable[..., list[Row]] | None = None,
        depth: int = 1,
    ) -> Any:
        is_method, session, get_frame = not hasattr(real, "__self__"), self._session, sys._getframe
        site, unchecked = _NOWHERE, 0

        @functools.wraps(real)
        def draw(surface: Any, *args: Any, **options: Any) -> Any:
            nonlocal site, unchecked
            if unchecked:
                unchecked -= 1
                is_unseen = self._is_skipping and (site.is_repeated or surface is self._screen)
                return None if is_unseen else real(surface, *args, **options)
            if surface is self._screen and self._is_skipping and not self._is_noting:
                return None
            frame: Any = get_frame(depth)
            # Most calls come from the same loop as the last one.
            if not (
                frame.f_lasti == site.place
                and frame.f_code is site.code
                and frame.f_back.f_lasti == site.caller_place
            ):
                site = self._find_site(frame, surface, shape, is_method)
            own = site
            if outline and (own.line or own.shapes is not None):
                self._note_shapes(own, surface, outline, args, options)
            if place and own.rows is not None:
                try:
                    row = place(*args, **options)
                    # A game may hide a broken brick by drawing it in the background's colour.
                    is_plain = args and type(args[0]) in (tuple, str)
                    if row and not (is_plain and args[0] in self._background):
                        own.rows.append(row)
                except Exception:  # a form of arguments that is not known here
                    pass
            elif own.is_a_swarm:
                unchecked = own.count_calls(session.frame)
            if self._is_skipping and own.is_on_field:
                if own.frame != session.frame:
                    own.begin_frame(session.frame, surface)
                if own.is_repeated or surface is self._screen:
                    return None
            return real(surface, *args, **options)

        return draw

    def _note_shapes(
        self, site: _Site, surface: Any, outline: Callable[..., list[Row]], args: Any, options: Any
    ) -> None:
        try:
            rows = outline(*args, **options)
        except Exception:  # a form of arguments that is not known here
            return
        if rows and site.line:
            line, site.line = site.line.for_shapes(), None
            site.shapes = self._tables.rows_for(line, holds="shape", words=line.text)
            if site.shapes is not None and surface is not self.get_screen():
                self._backdrops[id(site.shapes)] = self._session.frame
        if self._backdrops.get(id(site.shapes), self._session.frame) != self._session.frame:
            del self._backdrops[id(site.shapes)]  # it is drawn anew after all
            del (site.shapes or [])[:]
        is_hidden = args and type(args[0]) in (tuple, str) and args[0] in self._background
        if site.shapes is not None and not is_hidden:
            site.shapes += rows

    def _find_site(self, frame: Any, surface: Any, shape: str, is_method: bool) -> _Site:
        while not is_own(file := (code := frame.f_code).co_filename):
            frame = frame.f_back
            # What a library blits, such as a group's sprites, is known by its rect.
            if frame is None or (is_method and not file.endswith(_ZERO_SCREEN)):
                return _NOWHERE
        back = frame.f_back
        if back is None or not isinstance(surface, self._pygame.Surface):
            return _NOWHERE
        key = file, code.co_firstlineno, frame.f_lasti, back.f_code.co_firstlineno, back.f_lasti
        site = self._sites.get(key)
        if site is None:
            site = self._sites[key] = self._new_site(frame, shape, surface.get_size())
            site.code, site.place, site.caller_place = code, frame.f_lasti, back.f_lasti
        return site

    def _scaling(self, real: Any) -> Any:
        """Scaling each frame to the window is slow, so the last picture stands in for it."""
        last: list[Any] = [None, None, -2]

        @functools.wraps(real)
        def scale(*args: Any, **options: Any) -> Any:
            source, scaled, frame = last
            is_again = args and args[0] is source and frame == self._session.frame - 1
            if not (is_again and self._is_skipping and args[1:2] == (self._screen.get_size(),)):
                scaled = real(*args, **options)
            if args and self._screen and scaled.get_size() == self._screen.get_size():
                last[:] = args[0], scaled, self._session.frame
            return scaled

        return scale

    def _new_site(self, frame: FrameType, shape: str, size: tuple[int, int]) -> _Site:
        if min(size) < _SMALLEST_FIELD:
            return _Site(False, None)
        line = describe_line(frame, shape)
        holds = "text" if shape == "picture" and _TEXT.search(line.key) else shape
        words = re.sub(r"screen|draw\.line", "", line.text).replace(".render(", " text ")
        site = _Site(True, None)
        if shape != "shape":
            site.rows = self._tables.rows_for(line, holds=holds, canvas=size, words=words)
        site.line = line
        return site

    def begin_frame(self, draws_parts: bool) -> None:
        """With no window, drawing is skipped where the game cannot tell. It takes most time."""
        for key, rows in list(self._tables.by_key.items()):
            if id(rows) not in self._backdrops:
                rows.clear()
            if self._session.variables.tables[key].is_dropped:
                del self._tables.by_key[key]
                for site in self._sites.values():
                    if site.rows is rows:
                        site.rows, site.is_a_swarm = None, True
                    if site.shapes is rows:
                        site.shapes = None
        if not (self._may_skip or self._is_skipping):
            return
        files = self._session.variables.files
        for name in files.keys() - self._checked:
            self._checked.add(name)
            source = "".join(linecache.getlines(files[name]))
            self._may_skip &= not depends_on_drawing(source)
        self._may_skip &= not (draws_parts and self._session.may_rewind)
        self._is_skipping = self._may_skip and not self._session.wants_picture
        screen = self.get_screen()
        self._screen = screen = screen if isinstance(screen, self._pygame.Surface) else None
        if screen:
            screen.set_clip((0, 0, 1, 1) if self._is_skipping else None)

    def keeps_pixels_of(self, surface: Any) -> bool:
        """Must a rewind put its pixels back? A large one is drawn anew for each picture."""
        is_large = min(surface.get_size()) >= _SMALLEST_SKIPPED
        return not (is_large and self._is_skipping) and surface.get_parent() is None

    def _picture(self) -> tuple[int, int, bytes] | None:
        screen = self.get_screen()
        if screen is None:
            return None
        if hasattr(screen, "to_surface"):
            screen = screen.to_surface()
        image = self._pygame.image
        width, height = screen.get_size()
        return width, height, (getattr(image, "tobytes", None) or image.tostring)(screen, "RGB")
