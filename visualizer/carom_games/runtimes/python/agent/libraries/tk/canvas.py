"""The items of a tkinter canvas. The game holds their numbers, and Tk holds their places."""

from __future__ import annotations

import linecache
import os
import sys
from functools import wraps
from typing import Any, cast

from ...own_code import is_own
from ...session import Session
from ...values.fields import SHAPES, Shape
from ...values.tables import Row, Table
from .. import drawn_shapes
from .desktop import desktop_of
from .journal import Journal

_KINDS = ("rectangle", "oval", "image", "turtle", "line", "polygon")
_MOST_OUTLINES = 200
"""Of one line of the game. It would be slow to ask Tk for more."""
_CHANGES = ("move", "moveto", "scale", "delete", "itemconfig", "itemconfigure", "coords")


class Item(int):
    """An item's number, which knows its canvas."""

    _places: _Places
    _kind: str


class _Places:
    """Where one canvas's items are. Asking Tk is slow, so an answer is kept until a change."""

    def __init__(self, canvas: Any, journal: Journal) -> None:
        self.canvas, self._journal = canvas, journal
        self.has_boxes = False
        """It has had an item that may be a ball."""
        self._known: dict[int, Row] = {}
        self._tables: dict[int, _Items] = {}
        """By item."""
        self._newest = self._newest_old = 0
        """Numbers. An old item is one that the last snapshot may have."""

    def read(self, item: Item) -> Row:
        if item not in self._known:
            canvas, kind = self.canvas, item._kind
            corners = canvas.bbox(item) if kind == "image" else canvas.coords(item)
            xs, ys = (corners[::2], corners[1::2]) if corners else ((0,), (0,))
            left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
            is_shown = bool(corners) and canvas.itemcget(item, "state") != "hidden"
            x, y = (left + right) / 2, (top + bottom) / 2 * (-1 if kind == "turtle" else 1)
            self._known[item] = x, y, right - left, bottom - top, kind == "oval", is_shown
        return self._known[item]

    def add(self, number: int, table: _Items) -> None:
        self.note_change(number)  # before a rewind, its number may have been another's
        self._newest = max(self._newest, number)
        self.link(number, table)

    def link(self, number: int, table: _Items) -> None:
        self._tables[number] = table

    def unlink(self, number: int) -> None:
        self._known.pop(number, None)
        self._tables.pop(number, None)

    def note_change(self, number: int) -> None:
        self._forget(number)
        if self._journal.is_new(self):
            self._newest_old = self._newest
        if number <= self._newest_old and self._journal.is_new((self, number)):
            self._journal.add(self._forget, number)

    def _forget(self, number: int) -> None:
        self._known.pop(number, None)
        if number in self._tables:
            self._tables[number].is_stale = True


def _read(item: Item) -> Row:
    return item._places.read(item)


def _turtle_caller(frame: Any) -> Any:
    """If a turtle is stamping or filling this polygon, the game's frame that asked for it."""
    is_kept = False
    while frame and not is_own(frame.f_code.co_filename):
        is_kept |= frame.f_code.co_name in ("stamp", "begin_fill")
        frame = frame.f_back
    return frame if is_kept else None


def _first_tag(options: Any) -> str:
    tags = options.get("tags") or options.get("tag") or ""
    words = tags.split() if isinstance(tags, str) else list(map(str, tags))
    return words[0].rstrip("0123456789_-") if words else ""


def adapt_canvas(session: Session, tk: Any) -> None:
    SHAPES.append(Shape(Item, _read, lambda item, x, y: item._places.canvas.move(item, x, y)))
    create, desktop, tables = tk.Canvas._create, desktop_of(session), session.variables.tables

    def creating(canvas: Any, kind: str, args: Any, options: Any) -> int:
        number: int = create(canvas, kind, args, options)
        caller = sys._getframe(2)
        if kind == "polygon" and not is_own(caller.f_code.co_filename):
            caller, kind = _turtle_caller(caller), "turtle"
        if kind not in _KINDS or not (caller and is_own(caller.f_code.co_filename)):
            return number
        if not hasattr(canvas, "_carom_places"):
            canvas._carom_places = _Places(canvas, desktop.journal)
        is_outline = kind in ("line", "polygon")
        if not (is_outline or canvas._carom_places.has_boxes):
            canvas._carom_places.has_boxes = True
            if kind != "turtle":
                session.open_window([0, 0, *_size(canvas)], False)
                desktop.field, desktop.turtle_scale = canvas, None
        item = Item(number)
        item._places, item._kind = canvas._carom_places, kind
        shape = "shape" if is_outline else "round" if kind == "oval" else "box"
        tag = _first_tag(options)
        line = linecache.getline(caller.f_code.co_filename, caller.f_lineno).strip()
        key = f"drawn:{shape} {tag if tag.isidentifier() else line}"
        if key not in tables:
            name = f"{os.path.basename(caller.f_code.co_filename)}:{caller.f_lineno}"
            name = repr(tag) if tag.isidentifier() else name
            tables[key] = (_Outlines if is_outline else _Items)(key, name, shape, desktop.journal)
        cast(_Items, tables[key]).add(item)
        return number if is_outline or kind == "turtle" else item

    tk.Canvas._create = creating
    for name in _CHANGES:
        if hasattr(tk.Canvas, name):
            setattr(tk.Canvas, name, _noting(getattr(tk.Canvas, name), name))
    session.rewinder.skip(Item, _Places)


def _size(canvas: Any) -> list[int]:
    return [canvas.winfo_pixels(canvas[side]) for side in ("width", "height")]


class _Items(Table):
    """Those that one line made, or that share a tag."""

    def __init__(self, key: str, name: str, shape: str, journal: Journal) -> None:
        words = key.partition(" ")[2]
        super().__init__(key, name, "drawn", holds=shape, words=words, can_move=True)
        self.columns, self._journal = [".x", ".y", ".w", ".h"], journal
        self._items: list[Item] = []
        self._boxes: list[Row] = []
        self.is_stale = True

    def add(self, item: Item) -> None:
        self._keep_items()
        self._items.append(item)
        item._places.add(item, self)
        self.is_stale = True

    def _keep_items(self) -> None:
        if self._journal.is_new(self):
            self._journal.add(self._put_back, self._items[:])

    def _put_back(self, items: list[Item]) -> None:
        self._items, self.is_stale = items, True
        for item in items:
            item._places.link(item, self)

    def fetch(self, scopes: dict[str, Any]) -> list[Row]:
        if self.is_stale:
            try:
                places = list(map(_read, self._items))
            except Exception:  # the canvas is gone
                return []
            if not all(place[2] for place in places):
                self._keep_items()
                for item, place in zip(self._items, places):
                    if not place[2]:
                        item._places.unlink(item)
                self._items = [item for item, place in zip(self._items, places) if place[2]]
            shown = (place for place in places if place[2] and place[5])
            self._boxes = [(x - w / 2, y - h / 2, w, h) for x, y, w, h, *_ in shown]
            self.is_stale = False
        return self._boxes

    def write(self, scopes: dict[str, Any], row: int, column: str, value: float) -> None:
        """A game that keeps its ball only on the canvas reads it back from there."""
        axis = self.columns[:2].index(column)
        item = [item for item in self._items if _read(item)[5]][row]
        by = value - self.rows[row][axis]
        item._places.canvas.move(item, *((0, by) if axis else (by, 0)))


class _Outlines(_Items):
    """The lines or the polygons that one line made, or that share a tag."""

    def __init__(self, key: str, name: str, shape: str, journal: Journal) -> None:
        super().__init__(key, name, shape, journal)
        self.columns, self.facts["can_move"] = list(drawn_shapes.COLUMNS), False

    def add(self, item: Item) -> None:
        if len(self._items) < _MOST_OUTLINES:
            super().add(item)

    def fetch(self, scopes: dict[str, Any]) -> list[Row]:
        if self.is_stale:
            try:
                coords = [item._places.canvas.coords(item) for item in self._items]
                if not all(coords):
                    self._keep_items()
                    self._items = [item for item, own in zip(self._items, coords) if own]
                pairs = zip(self._items, filter(None, coords))
                self._boxes = [row for item, own in pairs for row in _rows_of(item, own)]
            except Exception:  # the canvas is gone
                return []
            self.is_stale = False
        return self._boxes

    def write(self, scopes: dict[str, Any], row: int, column: str, value: float) -> None:
        raise LookupError(column)


def _rows_of(item: Item, coords: list[float]) -> list[Row]:
    canvas, points = item._places.canvas, list(zip(coords[::2], coords[1::2]))
    if canvas.itemcget(item, "state") == "hidden":
        return []
    if item._kind == "polygon":
        return drawn_shapes.of_polygon(points)
    return drawn_shapes.of_path(points, canvas.winfo_fpixels(canvas.itemcget(item, "width")))


def _noting(real: Any, name: str) -> Any:
    @wraps(real)
    def change(canvas: Any, *args: Any, **options: Any) -> Any:
        places = getattr(canvas, "_carom_places", None)
        if places and (len(args) > 1 or name != "coords"):
            for tag in args if name == "delete" else args[:1] or [options.get("tagOrId")]:
                for number in [tag] if isinstance(tag, int) else canvas.find_withtag(tag):
                    places.note_change(number)
        return real(canvas, *args, **options)

    return change
