"""The numbers in one of the game's objects, as Python expressions of it."""

from __future__ import annotations

import inspect
import re
from numbers import Real
from types import SimpleNamespace
from typing import Any, Callable, NamedTuple

from ..own_code import is_own_class

NUMBERS = (int, float, bool)
SHAPE = (".cx", ".cy", ".w", ".h", ".round", ".visible")
"""The columns of a library's shape."""
LONGEST_RECORD = 6
_PROPERTIES = ("rect", "hitbox", "x", "y", "visible", "alive", "active", "dead", "destroyed")
_MOST_ATTRIBUTES = 200
_LARGEST_GRID = 1000
_SPRITE_NAMES = {"_Sprite__rect": "rect", "_Sprite__image": "image"}


class Field(NamedTuple):
    """`code` gives a number for each of `columns`, with {} where the object stands."""

    code: str
    columns: tuple[str, ...]


class Shape(NamedTuple):
    """How to read and move one kind of a library's objects."""

    kind: type
    read: Callable[[Any], tuple[Any, ...]]
    move: Callable[[Any, float, float], object]
    """Moves it by so much. A tuple cannot be changed, so for one this gives the moved copy."""
    extra: tuple[Field, ...] = ()
    hidden: frozenset[str] = frozenset()
    """Attributes that are the library's own."""
    owns_x_and_y: bool = True
    """The attributes x, y, w and h repeat what `read` gives."""


SHAPES: list[Shape] = []
"""The adapters add to it."""
_HIDDEN: dict[type, set[str]] = {}


def hide_attributes(kind: type, *public: str) -> None:
    """Leave out what a library's class, which games extend, keeps for itself.

    That is these public names, and the private names that its methods use.
    """
    methods = (method for base in kind.__mro__ for method in vars(base).values())
    codes = (getattr(inspect.unwrap(m), "__code__", None) for m in methods if inspect.isfunction(m))
    private = {name for code in codes if code for name in code.co_names if name.startswith("_")}
    _HIDDEN[kind] = private.union(public)


def shape_number(value: object) -> int | None:
    return next((n for n, shape in enumerate(SHAPES) if isinstance(value, shape.kind)), None)


def is_number(value: object) -> bool:
    kind = type(value)  # `isinstance` would ask for `__class__`, which pygame's `Info()` refuses
    return kind in NUMBERS or (issubclass(kind, Real) and shape_number(value) is None)


def _is_named(value: object, *names: str) -> bool:
    """A class of a library, or one of the game's that extends it."""
    return any(k.__name__ in names and not is_own_class(k) for k in type(value).__mro__)


def is_rect(value: object) -> bool:
    """Tell whether it is one of pygame's. arcade's Rect is a tuple, and a shape."""
    return _is_named(value, "Rect", "FRect", "ZRect") and not isinstance(value, tuple)


def is_view(value: object) -> bool:
    """Tell whether it is one of an arcade game's screens."""
    return _is_named(value, "View")


def is_group(value: object) -> bool:
    return _is_named(value, "AbstractGroup", "SpriteList")


def is_sprite_list(value: object) -> bool:
    """Tell whether it is arcade's kind of group, which has indices."""
    return _is_named(value, "SpriteList")


def is_grid(value: Any) -> bool:
    """A small array of numpy's, as of bricks that are there or not."""
    return _is_named(value, "ndarray") and value.ndim == 2 and value.size <= _LARGEST_GRID


def is_record(value: object) -> bool:
    """A short list that is one thing, such as [x, y] or (rect, colour), and not several."""
    if isinstance(value, complex) or _is_named(value, "Vector2", "Vec2d", "Vec2"):
        return True
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return len(set(map(type, value))) > 1 or all(map(is_number, value))
    if _is_named(value, "ndarray"):
        return value.ndim == 1 and 2 <= len(value) <= 4  # type: ignore[attr-defined,arg-type]
    if not isinstance(value, (list, tuple)) or not 2 <= len(value) <= LONGEST_RECORD:
        return False
    kinds = {float if is_number(item) else type(item) for item in value if item is not None}
    return kinds == {float} or (len(kinds) > 1 and not any(map(is_own_class, kinds)))


def is_object(value: object) -> bool:
    """One whose attributes or keys are worth a look."""
    if isinstance(value, dict):
        return 0 < len(value) <= 40 and all(type(k) is str and k.isidentifier() for k in value)
    if isinstance(value, type):
        return is_own_class(value)
    return is_own_class(type(value)) or isinstance(value, SimpleNamespace)


def _layers(scene: Any) -> list[tuple[str, Any]]:
    """List the sprite lists of a scene of arcade 3 or 2.6."""
    layers = getattr(scene, "_name_mapping", None) or getattr(scene, "name_mapping", {})
    return [(f"[{name!r}]", sprites) for name, sprites in layers.items()]


def parts(value: Any) -> list[tuple[str, Any]]:
    """Each attribute, key or item, with the text that reaches it."""
    if isinstance(value, dict):
        return [(f"[{key!r}]", item) for key, item in value.items()] if is_object(value) else []
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        named = zip(value._fields, value) if shape_number(value) is None else ()
        return [(f".{name}", item) for name, item in named]
    if isinstance(value, complex):
        return [(".real", value.real), (".imag", value.imag)]
    if is_record(value):
        return [(f"[{n}]", item) for n, item in enumerate(value)]
    shape = shape_number(value)
    listed = _layers(value) if _is_named(value, "Scene") else []
    if not (is_object(value) or is_rect(value) or shape is not None):
        return listed
    # pygame-ce keeps a sprite's rect and image under private names.
    own = getattr(value, "__dict__", {})
    found = {_SPRITE_NAMES.get(name, name): item for name, item in own.items()}
    for kind in filter(is_own_class, type(value).__mro__):
        slots = vars(kind).get("__slots__", ())
        for name, item in vars(kind).items():
            if name in found or name.startswith("__"):
                continue
            if type(item) in NUMBERS:
                found[name] = item
            elif name in slots or (isinstance(item, property) and name in _PROPERTIES):
                try:
                    found[name] = getattr(value, name)
                except Exception:  # the game's own property, asked too early
                    continue
    hidden = set(SHAPES[shape].hidden if shape is not None else ())
    hidden.update(*(names for kind, names in _HIDDEN.items() if isinstance(value, kind)))
    if is_rect(value) or (shape is not None and SHAPES[shape].owns_x_and_y):
        hidden.update("xywh")
    is_library = shape is not None or is_rect(value)
    return listed + [
        (f".{name}", item)
        for name, item in list(found.items())[:_MOST_ATTRIBUTES]
        if type(name) is str
        and name.isidentifier()
        and not (name.startswith("_" if is_library else "__") or name in hidden)
    ]


def own_fields(value: Any) -> list[Field]:
    """What it is itself: its place and size if it is a shape, and its plain numbers."""
    fields, shape = [], shape_number(value)
    if shape is not None:
        fields += [Field(f"*SHAPES[{shape}].read({{}})", SHAPE), *SHAPES[shape].extra]
    elif is_rect(value):
        fields.append(Field("*{}", (".x", ".y", ".w", ".h")))
    elif _is_named(value, "Surface"):
        fields.append(Field("*{}.get_size()", (".width", ".height")))
    return fields + [Field("{}" + step, (step,)) for step, item in parts(value) if is_number(item)]


def member_fields(value: Any) -> list[Field]:
    """Those of an item in a list, with those of its rect, its vectors and its picture."""
    if is_number(value) and shape_number(value) is None:  # as in a grid of ones and zeros
        return [Field("{}", ("",))]
    fields, inside = own_fields(value), parts(value)
    has_rect = any(is_rect(item) for _, item in inside)
    for step, item in inside:
        is_small = is_rect(item) or is_record(item) or shape_number(item) is not None
        is_small |= is_object(item) and len(parts(item)) <= 4
        if re.search("colou?r", step, re.IGNORECASE):
            continue
        if is_small or (_is_named(item, "Surface") and not has_rect):
            fields += [
                Field(field.code.replace("{}", "{}" + step), tuple(step + c for c in field.columns))
                for field in own_fields(item)
            ]
    return fields
