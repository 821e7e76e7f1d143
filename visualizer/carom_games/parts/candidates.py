"""Every value of the game that may be a body: it has a place and a size."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from carom_games.layout import Body, Ref, Sum, column_of
from carom_games.parts.values import Values, sample
from carom_games.parts.words import suggests, words
from carom_games.protocol import TableInfo
from carom_games.tables import Table

_X = re.compile(r"(?i)x(?=[^x]*$)")
_NOT_A_PLACE = re.compile(
    r"speed|\bvel|\bdir|change|step|\bmove|\bmax|\bmin|size|scale|index|orient|\b[dv][x]\b"
)
_SIZE_WORDS = {
    "radius": ("radius", "rad", "r"),
    "width": ("width", "w", "wid"),
    "height": ("height", "h"),
    "size": ("size", "diameter", "side", "dim"),
}
_NOT_A_STEM = {"x", "y", "pos", "position", "self", "0", "1", "game", "center", "centre", "cor"}
_GUESSED_SIZE = 10.0
_MOST_SIZES = 12
_STEP = re.compile(r"\.|\[(?=\D)")


class Trust(IntEnum):
    """How sure it is that this box is the one that the game tests."""

    GUESSED_SIZE = 0
    NAMED_SIZE = 1
    DRAWN = 2
    RECT = 3


class Candidate(NamedTuple):
    body: Body
    table: Table
    trust: Trust

    def suggests(self, role: str) -> bool:
        """By the last parts of its name, or by its class; or by the line that draws it."""
        if self.table.kind == "drawn":
            # The line may name all that it draws.
            return suggests(role, "" if self.body.size else self.table.info.words)
        return suggests(role, *_STEP.split(self.body.name)[-2:], self.table.info.class_name)

    @property
    def hint(self) -> str:
        """The option that named it, if any."""
        scope, _, name = self.table.key.partition(":")
        return words(name)[0] if scope == "hints" and name else ""

    @property
    def is_spelt_out(self) -> bool:
        """A hint that gives its size and its anchor: a rect, a shape, or three or four numbers."""
        is_listed = self.trust == Trust.NAMED_SIZE and self.body.box[0].terms[0][0] == "[0]"
        return bool(self.hint) and (
            self.trust == Trust.RECT or (is_listed and "[2]" in self.table.columns)
        )


def candidates(values: Values) -> list[Candidate]:
    tables = (t for t in values.capture.tables.values() if t.kind != "clock")
    tables = (t for t in tables if t.info.holds != "shape")  # only an experiment may pick those
    whole = [candidate for table in tables for candidate in _in_table(table, values)]
    return whole + [part for candidate in whole for part in _by_size(candidate, values)]


def _from_corner(x: Sum, y: Sum, width: Sum, height: Sum) -> tuple[Sum, Sum, Sum, Sum]:
    return x.plus(width, 0.5), y.plus(height, 0.5), width, height


def _in_table(table: Table, values: Values) -> Iterator[Candidate]:
    columns = set(table.columns)

    def has(stem: str, *ends: str) -> list[Sum]:
        names = [stem + end for end in ends]
        return list(map(column_of, names)) if columns.issuperset(names) else []

    def named(stem: str) -> str:
        return table.name if table.kind != "one" else (table.name + stem).removesuffix(".rect")

    for column in table.columns:
        stem = column.rpartition(".")[0]
        if column.endswith(".cx") and has(stem, ".round"):
            x, y, width, height = has(stem, ".cx", ".cy", ".w", ".h")
            is_round = bool(np.nanmax(table.column(f"{stem}.round"), initial=0))
            shown = ((f"{stem}.visible", True),)
            body = Body(table.key, named(stem), (x, y, width, height), is_round, shown)
            yield Candidate(body, table, Trust.RECT)
        elif column.endswith(".x") and (rect := has(stem, ".x", ".y", ".w", ".h")):
            is_drawn = table.kind == "drawn"
            is_round = is_drawn and table.info.holds == "round" and _is_square(table)
            body = Body(table.key, named(stem), _from_corner(*rect), is_round)
            # Plain numbers of these names may be a centre, which a rect's never are.
            is_rect = bool(stem) or table.info.holds == "rect"
            trust = Trust.RECT if is_rect else Trust.NAMED_SIZE
            yield Candidate(body, table, Trust.DRAWN if is_drawn else trust)
        elif other := y_column_of(column, table):
            yield _with_size(table, column, other, values)


def _by_size(whole: Candidate, values: Values) -> Iterator[Candidate]:
    """One line may draw, and one list may hold, the ball, the paddle and the bricks."""
    if whole.table.array.shape[1] < 2 or whole.trust == Trust.GUESSED_SIZE or whole.hint:
        return
    if whole.table.info.holds == "text":
        return
    changes = whole.body.by_change(values.capture)
    sizes = np.round(sample(changes, 100)[..., 2:])
    kinds = np.unique(sizes[np.isfinite(sizes).all(axis=2)], axis=0)
    if not 2 <= len(kinds) <= _MOST_SIZES:
        return
    found = []
    for kind in kinds:
        # A paddle may grow, so it is known by its thickness if nothing else has that.
        across = int(kind[1] <= kind[0])
        is_alone = (sizes[..., across] == kind[across]).sum(axis=1).max() == 1
        grows = is_alone and kind.max() > 2 * kind.min()
        width, height = np.where((np.arange(2) == across) | (not grows), kind, 0.0).tolist()
        found.append((width, height))
    for size in dict.fromkeys(found):
        is_round = whole.body.is_round or (
            whole.table.info.holds == "round" and max(size) == min(size)
        )
        yield whole._replace(body=replace(whole.body, size=size, is_round=is_round))


def _is_square(table: Table) -> bool:
    return not (np.abs(table.column(".w") - table.column(".h")) > 1).any()


def y_column_of(column: str, table: Table | TableInfo) -> str | None:
    """If this column is the x of a place, the column of its y."""
    if column.endswith("[0]"):
        other = column[:-3] + "[1]"
    elif column.endswith(".real"):
        other = column[:-4] + "imag"
    else:
        other = _X.sub(lambda x: "y" if x[0] == "x" else "Y", column)
    own_words = " ".join(words((table.name if table.kind == "one" else "") + column)[-3:])
    is_a_place = other != column and other in table.columns and not _NOT_A_PLACE.search(own_words)
    return other if is_a_place else None


def _with_size(table: Table, x_column: str, y_column: str, values: Values) -> Candidate:
    x, y = column_of(x_column), column_of(y_column)
    name = f"({x_column}, {y_column})" if table.kind == "names" else table.name
    sizes = _listed_size(table, x_column) or _named_size(table, x_column, values)
    if "radius" in sizes:
        size = Sum(0.0).plus(sizes["radius"], 2)
        body = Body(table.key, name, (x, y, size, size), is_round=True)
    else:
        side = sizes.get("size") or sizes.get("width") or Sum(_GUESSED_SIZE)
        box = _from_corner(x, y, sizes.get("width", side), sizes.get("height", side))
        is_centre = any(word in x_column.lower() for word in ("cent", "cx"))
        body = Body(table.key, name, (x, y, *box[2:]) if is_centre else box)
    has_size = bool(sizes.keys() - {"height"})
    return Candidate(body, table, Trust.NAMED_SIZE if has_size else Trust.GUESSED_SIZE)


def _listed_size(table: Table, x_column: str) -> dict[str, Sum]:
    """Of [x, y, width, height] or [x, y, radius], and not of [x, y, dx, dy]."""
    rest = [c for n in (2, 3) if (c := f"{x_column[:-3]}[{n}]") in table.columns]
    if not x_column.endswith("[0]") or any((table.column(c) < 0).any() for c in rest):
        return {}
    kinds = ("width", "height") if len(rest) == 2 else ("radius",)
    return dict(zip(kinds, map(column_of, rest), strict=False))


def _named_size(table: Table, x_column: str, values: Values) -> dict[str, Sum]:
    """From the object's own numbers; or else from others that share a word with it."""
    sizes: dict[str, Sum] = {}
    if table.kind != "names":
        for column in table.columns:
            if (kind := _size_kind(column)) and not _is_the_windows((table.key, column), values):
                sizes.setdefault(kind, column_of(column))
    if sizes:
        return sizes
    own = words(table.name.rpartition("].")[2] + " " + x_column) + words(table.info.class_name)
    stems = {word.rstrip("sx") for word in own if word not in _NOT_A_STEM} - {""}
    numbers = values.constant | {
        ref: float(np.median(series[np.isfinite(series)])) for ref, series in values.varying.items()
    }
    # A size in a variable is what the game tests; that of a picture may have a margin.
    for ref in sorted(
        numbers, key=lambda ref: values.capture.tables[ref[0]].info.holds == "picture"
    ):
        name = values.name(ref)
        kind = None if _is_the_windows(ref, values) else _size_kind(name)
        if kind and numbers[ref] > 0 and stems & {word.rstrip("s") for word in words(name)}:
            is_beside = ref[0] == table.key
            sizes.setdefault(kind, column_of(ref[1]) if is_beside else Sum(numbers[ref]))
    return sizes


def _is_the_windows(ref: Ref, values: Values) -> bool:
    """An object may keep the window's size, to know its bounds."""
    window = values.capture.window
    return window is not None and values.constant.get(ref) in window.rect[2:]


def _size_kind(name: str) -> str | None:
    *_, before, last = ("", "", *words(name))
    if before == "size" and last in "01xy":
        return "width" if last in "0x" else "height"
    if before in ("screen", "window", "win"):
        return None
    return next((kind for kind, known in _SIZE_WORDS.items() if last in known), None)
