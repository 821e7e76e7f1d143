"""List every number that one line of the game could read, as that line would write it."""

from __future__ import annotations

from collections import Counter
from types import FrameType, ModuleType
from typing import Any, Iterable, Iterator

from ..own_code import is_own_class, is_own_module
from .fields import is_number, is_object, is_record, is_rect, parts, shape_number
from .tables import finite

_ATTRIBUTES = """left right top bottom centerx centery center_x center_y x y width height radius
change_x change_y rect hitbox""".split()  # noqa: SIM905
_GETTERS = ("xcor", "ycor", "heading")
_MOST_DEPTH, _MOST_NUMBERS, _FEW = 4, 4000, 4


def _is_a(value: object, name: str) -> bool:
    return any(kind.__name__ == name for kind in type(value).__mro__)


def _inside(value: Any, indexes: dict[str, int]) -> Iterator[tuple[str, Any]]:
    if isinstance(value, ModuleType):
        own = vars(value).items() if is_own_module(value) else ()
        yield from ((f".{name}", item) for name, item in own if name[0] != "_")
    elif _is_a(value, "Vector2"):
        yield from {".x": value.x, ".y": value.y, "[0]": value.x, "[1]": value.y}.items()
    elif isinstance(value, (list, tuple)) and not is_record(value):
        # What is first in a longer list is there by chance.
        places = {str(n): n for n in range(len(value) if len(value) <= _FEW else 0)}
        for text, place in (*indexes.items(), *places.items()):
            if 0 <= place < len(value):
                yield f"[{text}]", value[place]
    elif is_rect(value) or is_object(value) or shape_number(value) is not None:
        yield from parts(value)
        for name in () if isinstance(value, dict) else _ATTRIBUTES:
            if hasattr(value, name):
                yield f".{name}", getattr(value, name)
        if _is_a(value, "TNavigator"):
            yield from (
                (f".{name}()", getattr(value, name)())
                for name in _GETTERS
                if name not in vars(value)
            )
    else:
        yield from parts(value)


def list_numbers(frame: FrameType, near: Iterable[str]) -> tuple[dict[str, float], list[str]]:
    """Give the numbers, and the names of the Rects. An object may have a few names.

    `near` are the variables of the line and of the tests around it. Their names come first.
    """
    variables = {**frame.f_globals, **frame.f_locals}
    queue: list[tuple[str, Any, int]] = []
    near = dict.fromkeys(near)
    for text in sorted(near, key=len):
        try:
            queue.append((text, eval(text, variables), 0))
        except Exception:
            continue
    indexes = {text: value for text, value, _ in queue if type(value) is int}
    names = {**frame.f_locals, **frame.f_globals}
    queue += [
        (n, variables[n], 0) for n in names if n.isidentifier() and n[0] != "_" and n not in near
    ]
    numbers: dict[str, float] = {}
    seen: Counter[int] = Counter()
    rects, items, canvases = [], dict(indexes), {}
    for text, value, depth in queue:
        if is_number(value) and not _is_a(value, "Item"):
            numbers[text] = finite(value) or 0.0
        elif seen[id(value)] < _FEW and depth < _MOST_DEPTH and len(numbers) < _MOST_NUMBERS:
            seen[id(value)] += 1
            if _is_a(value, "Item"):
                items[text] = value
            elif not (isinstance(value, type) and not is_own_class(value)):
                rects += [text] if is_rect(value) or _is_a(value, "Actor") else []
                canvases.update(
                    {text: value} if _is_a(value, "Canvas") and _is_a(value, "Misc") else {}
                )
                try:
                    queue += [(text + s, item, depth + 1) for s, item in _inside(value, indexes)]
                except Exception:  # the game's own property, asked too early
                    continue
    for name, canvas in canvases.items():
        for text, item in items.items():
            corners = canvas.coords(item) if item > 0 else ()
            numbers.update({f"{name}.coords({text})[{n}]": c for n, c in enumerate(corners[:4])})
    return numbers, rects
