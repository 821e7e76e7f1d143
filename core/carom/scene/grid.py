"""A level as text."""

from __future__ import annotations

import itertools
import re
import string
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from carom.geometry import Vec
from carom.scene.bodies import Block
from carom.scene.index import BlockIndex

EMPTY = ". "
_CELL_ID = re.compile(r"r(0|[1-9][0-9]{0,8})c(0|[1-9][0-9]{0,8})")


@dataclass(frozen=True)
class Grid:
    """Bricks laid out as text. Each letter of `rows` is a block, and "." or a space is a gap.

    `origin` is the first cell's least corner, and `cell` each cell's size, in pixels. `legend` says
    what each letter means. The block in row 2 and column 5 has the id "r2c5".
    """

    origin: Vec
    cell: Vec
    rows: tuple[str, ...]
    legend: Mapping[str, Mapping[str, Any]]
    """For each letter, the fields of `Block` that it sets."""

    @cached_property
    def _index(self) -> BlockIndex:
        (x, y), (width, height), legend = self.origin, self.cell, self.legend
        return BlockIndex(
            [
                Block(f"r{r}c{c}", x + c * width, y + r * height, width, height, **legend[letter])
                for r, row in enumerate(self.rows)
                for c, letter in enumerate(row)
                if letter not in EMPTY
            ]
        )


def index_grid(grid: Grid) -> BlockIndex:
    """Return the spatial index of its blocks, which is made only once."""
    return grid._index


def has_moving_blocks(grid: Grid) -> bool:
    """Has any of its kinds of block a velocity?"""
    return any(kind["vx"] or kind["vy"] for kind in grid.legend.values())


def find_cell(grid: Grid, block_id: str) -> tuple[int, int] | None:
    """The row and column of the block `block_id`, or None if the grid has no such block."""
    match = _CELL_ID.fullmatch(block_id)
    if match is None:
        return None
    row, column = int(match[1]), int(match[2])
    filled = row < len(grid.rows) and grid.rows[row][column : column + 1].strip(EMPTY)
    return (row, column) if filled else None


def with_health(grid: Grid, health: Mapping[str, int | None]) -> Grid:
    """A copy in which each block has the value that `health` gives for its id. 0 removes it."""
    rows, legend = [list(row) for row in grid.rows], dict(grid.legend)
    for block_id, left in health.items():
        if place := find_cell(grid, block_id):
            row, column = place
            kind = {**legend[rows[row][column]], "health": left}
            rows[row][column] = "." if left == 0 else _letter_for(kind, legend)
    changed = tuple("".join(row) for row in rows)
    return grid if changed == grid.rows else replace(grid, rows=changed, legend=legend)


def _letter_for(kind: dict[str, Any], legend: dict[str, Mapping[str, Any]]) -> str:
    """The letter that stands for `kind`, added to the legend if there is none."""
    for letter, known in legend.items():
        if known == kind:
            return letter
    letters = itertools.chain(string.ascii_letters, map(chr, itertools.count(0x4E00)))
    letter = next(letter for letter in letters if letter not in legend)
    legend[letter] = kind
    return letter
