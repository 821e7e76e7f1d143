"""The items of a tkinter canvas. The game holds their numbers, and Tk holds their places."""

from __future__ import annotations

import linecache
import os
import sys
from typing import Any

from .fields import SHAPES, Shape
from .own_code import is_own
from .session import Session
from .tables import Given, Row

_KINDS = ("rectangle", "oval", "image")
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
        left, top, right, bottom = corners or (0, 0, 0, 0)
        is_shown = bool(corners) and canvas.itemcget(item, "state") != "hidden"
        place = (left + right) / 2, (top + bottom) / 2, right - left, bottom - top
        known[item] = (*place, item._kind == "oval", is_shown)
    return known[item]


def adapt_canvas(session: Session, tk: Any) -> None:
    SHAPES.append(Shape(Item, _read, lambda item, x, y: item._canvas.move(item, x, y)))
    create = tk.Canvas._create
    made: dict[str, list[Item]] = {}

    def creating(canvas: Any, kind: str, args: Any, options: Any) -> int:
        number: int = create(canvas, kind, args, options)
        caller = sys._getframe(2)
        if kind not in _KINDS or not is_own(caller.f_code.co_filename):
            return number
        if not hasattr(canvas, "_carom_items"):
            canvas._carom_items = {}
            session.open_window("tkinter", [0, 0, *_size(canvas)], False)
        item = Item(number)
        item._canvas, item._kind = canvas, kind
        key = "drawn:" + linecache.getline(caller.f_code.co_filename, caller.f_lineno).strip()
        if key not in made:
            items = made[key] = []
            name = f"{os.path.basename(caller.f_code.co_filename)}:{caller.f_lineno}"
            shape, columns = "round" if kind == "oval" else "box", (".x", ".y", ".w", ".h")
            table = Given(key, name, "drawn", shape, columns, lambda: _drawn(items))
            session.variables.tables[key] = table
        made[key].append(item)
        return item

    tk.Canvas._create = creating
    for name in _CHANGES:
        if hasattr(tk.Canvas, name):
            setattr(tk.Canvas, name, _forgetting(getattr(tk.Canvas, name), name == "coords"))


def _size(canvas: Any) -> list[int]:
    return [canvas.winfo_pixels(canvas[side]) for side in ("width", "height")]


def _drawn(items: list[Item]) -> list[Row]:
    try:
        items[:] = [item for item in items if _read(item)[2]]
        return [(x - w / 2, y - h / 2, w, h) for x, y, w, h, _, shown in map(_read, items) if shown]
    except Exception:  # the canvas is gone
        return []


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
