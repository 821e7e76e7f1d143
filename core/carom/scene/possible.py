"""Refuse a body that cannot exist, as it enters a scene or a world.

Making a body checks nothing: that is done in hot loops, and a body may be wrong between two calls
of `replace`. These rules are looser than a file's, in `checks`: code may use any finite number.
"""

import math
import re
from typing import Any, get_args

from carom.errors import CaromError, unknown
from carom.geometry import Rect
from carom.geometry.outline import Outline
from carom.names import SIDES
from carom.scene.balls import Ball, Shape
from carom.scene.bodies import Block, BlockShape
from carom.scene.grid import EMPTY, Grid

_SHAPES = {Ball: get_args(Shape), Block: get_args(BlockShape)}
_NOT_A_NUMBER = (TypeError, ValueError, OverflowError)


def require_ball(key: str, ball: Ball) -> None:
    if not (type(ball) is Ball and _is_plainly_possible(ball)):
        _require_body(key, ball, Ball)


def require_block(key: str, block: Block) -> None:
    if type(block) is Block and (block.outline is not None or block.shape == "polygon"):
        _require_outline(key, block)
    elif not (type(block) is Block and _is_plainly_possible(block)):
        _require_body(key, block, Block)
    if block.steer != 0:
        _require_finite(f"{key}.steer", block.steer or 0)
    if block.health not in (None, math.inf):
        _require_finite(f"{key}.health", block.health)


def _require_outline(key: str, block: Block) -> None:
    if not isinstance(block.outline, Outline) or block.shape != "polygon":
        raise CaromError(f"{key}: make a polygon with Block.from_points or Block.from_rect")
    for name in ("x", "y", "vx", "vy"):
        _require_finite(f"{key}.{name}", getattr(block, name))
    if block.rect[2:] != block.outline.bounds[2:]:
        raise CaromError(
            f"{key}: its size comes from its outline; for another size, make a new block with "
            "Block.from_points or Block.from_rect"
        )


def require_gravity(gravity: Any) -> None:
    try:
        x, y = gravity
    except (TypeError, ValueError):
        raise CaromError(f"gravity: must be 2 numbers, not {gravity!r:.60}") from None
    _require_finite("gravity", x)
    _require_finite("gravity", y)


def require_arena(rect: Rect, open_sides: tuple[str, ...] | str, thickness: float) -> None:
    if not isinstance(rect, Rect):
        raise CaromError(f"arena.rect: must be a carom.Rect, not {rect!r:.60}")
    _require_rect("arena.rect", rect)
    _require_size("arena.thickness", thickness)
    if not hasattr(open_sides, "__iter__"):
        raise CaromError(f"arena.open: must be a list of sides, not {open_sides!r:.60}")
    for side in re.findall(r"\w+", open_sides) if isinstance(open_sides, str) else open_sides:
        if side not in SIDES:
            raise CaromError(f"arena.open: {unknown('side', str(side), SIDES)}")


def require_grid(grid: Grid) -> None:
    try:
        (x, y), (width, height) = grid.origin, grid.cell
    except (TypeError, ValueError):
        raise CaromError("grid: origin and cell must each be 2 numbers") from None
    _require_finite("grid.origin", x)
    _require_finite("grid.origin", y)
    _require_size("grid.cell", width)
    _require_size("grid.cell", height)
    for letter in sorted(set().union(*grid.rows).difference(EMPTY)):
        if letter not in grid.legend:
            raise CaromError(f"grid.rows: {letter!r} is not in grid.legend")
        try:
            block = Block(letter, x, y, width, height, **grid.legend[letter])
        except TypeError as error:
            raise CaromError(f"grid.legend.{letter}: {error}") from None
        require_block(f"grid.legend.{letter}", block)


def _is_plainly_possible(body: Ball | Block) -> bool:
    """A quick test that nearly every body passes. A sum is finite only if all its terms are."""
    width, height = body.width, body.height
    try:
        return (
            math.isfinite(body.x + body.y + body.vx + body.vy + width + height)
            and width > 0
            and height > 0
            and (body.shape == "box" or (body.shape == "round" and width == height))
        )
    except _NOT_A_NUMBER:
        return False


def _require_body(key: str, body: Any, kind: type[Ball | Block]) -> None:
    # By its fields and not its class, since a game's own class with those fields works too.
    if not all(hasattr(body, name) for name in kind.__struct_fields__ if name != "outline"):
        raise CaromError(f"{key}: must be a carom.{kind.__name__}, not {body!r:.60}")
    _require_rect(key, body)
    _require_finite(f"{key}.vx", body.vx)
    _require_finite(f"{key}.vy", body.vy)
    if body.shape not in _SHAPES[kind]:
        raise CaromError(f"{key}.shape: {unknown('shape', str(body.shape), _SHAPES[kind])}")
    if body.shape == "round" and not math.isclose(body.width, body.height, rel_tol=1e-6):
        raise CaromError(
            f"{key}: a round body must be as wide as it is high, not {body.width} × {body.height}; "
            'for a rectangle, give shape="box"'
        )


def _require_rect(key: str, rect: Rect) -> None:
    _require_finite(f"{key}.x", rect.x)
    _require_finite(f"{key}.y", rect.y)
    _require_size(f"{key}.width", rect.width)
    _require_size(f"{key}.height", rect.height)


def _require_size(key: str, size: float) -> None:
    _require_finite(key, size)
    if size <= 0:
        raise CaromError(f"{key}: a size must be more than 0, not {size}")


def _require_finite(key: str, value: Any) -> None:
    try:
        if math.isfinite(value):
            return
    except _NOT_A_NUMBER:
        pass
    raise CaromError(f"{key}: must be a finite number, not {value!r:.40}")
