"""What the cells of a grid mean."""

import itertools
import string
from collections import Counter
from typing import Any

from carom import limits
from carom.errors import CaromError
from carom.files.levels import colors
from carom.files.levels.grid_cells import MOST_CELLS, Rows, is_empty
from carom.files.levels.layout import Layout
from carom.geometry import Rect, Vec
from carom.scene import Grid
from carom.scene.checks import check_count
from carom.wording import listed

_CELL = Vec(48, 24)
_RADIUS = 8
_LONGEST_ONLY_ROW = 40
"""A longer one is a whole level, which the game's code cuts into rows."""
_WALLS = ("#", "wall")
_INITIALS = {name[0]: color for name, color in reversed(colors.NAMED.items())}
_PLAIN = {"vx": 0.0, "vy": 0.0, "paddle": False, "steer": 0.0}


def grid_layout(rows: Rows, skipped: list[str], ending: str) -> Layout:
    counts = Counter(cell for row in rows for cell in row)
    if counts.total() > MOST_CELLS:
        raise CaromError(
            f"{counts.total():,} cells are past the limit of {MOST_CELLS:,} for a grid"
        )
    if len(rows) == 1 and counts.total() > _LONGEST_ONLY_ROW:
        raise CaromError(
            f"all {counts.total():,} cells of this grid are in one row, so its width is not known. "
            "Put each row on a line of its own"
        )
    bricks, walls, assumed = _meanings(counts, ending)
    if not (bricks or walls):
        raise CaromError("every cell of this grid is empty")
    check_count("blocks", sum(counts[kind] for kind in bricks + walls), limits.BLOCKS)
    if any(not "".join(row).strip() for row in rows):
        assumed.append("a blank line is an empty row")
    letters = _letters(bricks + walls)
    legend: dict[str, dict[str, Any]] = {
        letters[kind]: {**_PLAIN, "health": 1, "color": color}
        for kind, color in _colors(bricks).items()
    }
    legend |= {letters[kind]: {**_PLAIN, "health": None, "color": None} for kind in walls}
    text = tuple("".join(letters.get(cell, ".") for cell in row) for row in rows)
    columns = max(map(len, rows))
    area = Rect(0, 0, columns * _CELL.x, len(rows) * _CELL.y)
    return Layout(
        f"a grid of {columns:,} × {len(rows):,} cells",
        area,
        _RADIUS,
        room=_CELL.y * min(max(8, columns), 24),
        grid=Grid(Vec(0, 0), _CELL, text, legend),
        assumed=[f"cells of {_CELL.x} × {_CELL.y} px", *assumed],
        skipped=skipped,
    )


def _meanings(counts: Counter[str], ending: str) -> tuple[list[str], list[str], list[str]]:
    """The kinds that break, those that do not, and what was assumed."""
    kinds = {cell for cell in counts if not is_empty(cell)}
    walls = {kind for kind in kinds if kind.lower() in _WALLS}
    assumed = []
    if counts["-1"] >= max(1, counts["0"]):
        kinds.remove("-1")
        if counts["0"]:  # a game that marks gaps with -1 numbers its bricks from 0
            kinds.add("0")
        assumed.append("-1 is empty" + " and 0 is a brick" * ("0" in kinds))
    elif "-1" in kinds:
        walls.add("-1")
    elif 0 < counts["0"] < max(counts[mark] for mark in "._-"):
        kinds.add("0")
        assumed.append("0 is a brick")
    if ending == ".lvl" and {"1"} < kinds <= set("12345"):
        walls.add("1")
        assumed.append("1 is unbreakable, as in LearnOpenGL")
    elif walls:
        assumed.append(
            f"{listed(sorted(walls))} {'are' if walls - {min(walls)} else 'is'} unbreakable"
        )
    bricks = sorted(kinds - walls, key=lambda kind: (len(kind), kind))
    if bricks:
        assumed.append("one hit breaks a brick")
    return bricks, sorted(walls), assumed


def _letters(kinds: list[str]) -> dict[str, str]:
    """A scene's grid has one letter for each cell."""
    spare = itertools.chain(string.ascii_letters, map(chr, itertools.count(0x20000)))
    taken = set(kinds)
    free = (letter for letter in spare if letter not in taken)
    return {kind: kind if len(kind) == 1 else next(free) for kind in kinds}


def _colors(kinds: list[str]) -> dict[str, str]:
    """R, G and B are red, green and blue, if most kinds are such letters."""
    initials = [kind.lower() for kind in kinds if kind.lower() in _INITIALS]
    by_initial = _INITIALS if len(set(initials)) == len(initials) > len(kinds) / 2 else {}
    return colors.colors_for(
        {kind: by_initial.get(kind.lower()) or colors.color_in(kind) for kind in kinds}
    )
