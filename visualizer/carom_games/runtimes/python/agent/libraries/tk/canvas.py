"""The items of a tkinter canvas. The game holds their numbers, and Tk holds their places."""

from __future__ import annotations

import linecache
import os
import sys
from typing import Any

from ...own_code import is_own
from ...session import Session
from ...values.fields import SHAPES, Shape
from ...values.tables import Row, Table

_KINDS = ("rectangle", "oval", "image", "turtle")
_CHANGES = ("move", "moveto", "scale", "delete", "itemconfig", "itemconfigure", "coords")


class Item(int):
    """An item's number, which knows its canvas."""

    _canvas: Any
    _kind: str


def _read(item: Item) -> Row:
    """Asking Tk is slow, so the answer is kept until the item is changed."""
    canvas = item._canvas
    known: dict[int, Row] = canvas._carom_items
    if item not in known:
        corners = canvas.bbox(item) if item._kind == "image" else canvas.coords(item)
        xs, ys = (corners[::2], corners[1::2]) if corners else ((0,), (0,))
        left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
        is_shown = bool(corners) and canvas.itemcget(item, "state") != "hidden"
        y = (top + bottom) / 2 * (-1 if item._kind == "turtle" else 1)
        known[item] = (
            (left + right) / 2,
            y,
            right - left,
            bottom - top,
            item._kind == "oval",
            is_shown,
        )
    return known[item]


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
    SHAPES.append(Shape(Item, _read, lambda item, x, y: item._canvas.move(item, x, y)))
    create = tk.Canvas._create
    made: dict[str, list[Item]] = {}

    def creating(canvas: Any, kind: str, args: Any, options: Any) -> int:
        number: int = create(canvas, kind, args, options)
        caller = sys._getframe(2)
        if kind == "polygon" and not is_own(caller.f_code.co_filename):
            caller, kind = _turtle_caller(caller), "turtle"
        if kind not in _KINDS or not (caller and is_own(caller.f_code.co_filename)):
            return number
        if not hasattr(canvas, "_carom_items"):
            canvas._carom_items = {}
            if kind != "turtle":
                session.open_window([0, 0, *_size(canvas)], False)
        item = Item(number)
        item._canvas, item._kind = canvas, kind
        shape, tag = "round" if kind == "oval" else "box", _first_tag(options)
        line = linecache.getline(caller.f_code.co_filename, caller.f_lineno).strip()
        key = f"drawn:{shape} {tag if tag.isidentifier() else line}"
        if key not in made:
            items = made[key] = []
            name = f"{os.path.basename(caller.f_code.co_filename)}:{caller.f_lineno}"
            name = repr(tag) if tag.isidentifier() else name
            session.variables.tables[key] = _Items(key, name, shape, items)
        made[key].append(item)
        return number if kind == "turtle" else item

    tk.Canvas._create = creating
    for name in _CHANGES:
        if hasattr(tk.Canvas, name):
            setattr(tk.Canvas, name, _forgetting(getattr(tk.Canvas, name), name == "coords"))


def _size(canvas: Any) -> list[int]:
    return [canvas.winfo_pixels(canvas[side]) for side in ("width", "height")]


class _Items(Table):
    """Those that one line made, or that share a tag."""

    def __init__(self, key: str, name: str, shape: str, items: list[Item]) -> None:
        words = key.partition(" ")[2]
        super().__init__(key, name, "drawn", holds=shape, words=words, can_move=True)
        self.columns, self._items = [".x", ".y", ".w", ".h"], items

    def fetch(self, scopes: dict[str, Any]) -> list[Row]:
        try:
            self._items[:] = [item for item in self._items if _read(item)[2]]
            places = map(_read, self._items)
            return [(x - w / 2, y - h / 2, w, h) for x, y, w, h, _, shown in places if shown]
        except Exception:  # the canvas is gone
            return []

    def write(self, scopes: dict[str, Any], row: int, column: str, value: float) -> None:
        """A game that keeps its ball only on the canvas reads it back from there."""
        axis = self.columns[:2].index(column)
        item = [item for item in self._items if _read(item)[5]][row]
        by = value - self.rows[row][axis]
        item._canvas.move(item, *((0, by) if axis else (by, 0)))


def _forgetting(real: Any, only_with_values: bool) -> Any:
    def change(canvas: Any, *args: Any, **options: Any) -> Any:
        known = getattr(canvas, "_carom_items", None)
        if known and (len(args) > 1 or not only_with_values):
            is_one = (
                args and isinstance(args[0], int) and (len(args) == 1 or real.__name__ != "delete")
            )
            if is_one:
                known.pop(args[0], None)
            else:
                known.clear()
        return real(canvas, *args, **options)

    return change
