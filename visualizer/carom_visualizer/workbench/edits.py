"""Changes to a scene. Each gives a new scene, or refuses with a `CaromError`."""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import Any, TypeVar

from carom import Arena, Ball, Block, CaromError, Scene, Vec, limits
from carom.scene import Note
from carom.scene.checks import (
    check_ball,
    check_block,
    check_count,
    check_numbers,
    check_rect,
    check_sizes,
)
from carom.scene.grid import with_health
from carom.scene.parts import index_walls

_Item = TypeVar("_Item")


def _spliced(items: Sequence[_Item], number: int, *new: _Item) -> tuple[_Item, ...]:
    return (*items[:number], *new, *items[number + 1 :])


def with_ball(scene: Scene, number: int, ball: Ball) -> Scene:
    """A number past the end adds a ball."""
    check_ball("ball", ball)
    balls = _spliced(scene.balls, number, ball)
    check_count("balls", len(balls), limits.BALLS)
    limits.check_frames(scene.frames, len(balls))
    return scene.replace(balls=balls)


def without_ball(scene: Scene, number: int) -> Scene:
    if len(scene.balls) == 1:
        raise CaromError("A scene needs one ball, so the last cannot be deleted.")
    return scene.replace(balls=_spliced(scene.balls, number))


def with_block(scene: Scene, block: Block, instead_of: str | None = None) -> Scene:
    """Add a block, or put it in another's place. A block of the grid is lifted out of it."""
    check_block("block", block)
    if block.outline:
        check_numbers("block", block.left, block.top, block.right, block.bottom)
    if block.id != instead_of and scene.all_blocks.get(block.id):
        raise CaromError(f"id: {block.id!r} is already the id of another block")
    number = _number_of(scene, instead_of)
    if number is not None:
        return scene.replace(blocks=_spliced(scene.blocks, number, block))
    if instead_of is not None:
        scene = without_block(scene, instead_of)
    check_count(
        "blocks",
        sum(len(part.blocks) for part in scene.all_blocks.parts if not part.blocks[0].wall) + 1,
        limits.BLOCKS,
    )
    return scene.replace(blocks=(*scene.blocks, block))


def without_block(scene: Scene, block_id: str) -> Scene:
    if (number := _number_of(scene, block_id)) is not None:
        return scene.replace(blocks=_spliced(scene.blocks, number))
    return scene.replace(grid=scene.grid and with_health(scene.grid, {block_id: 0}))


def _number_of(scene: Scene, block_id: str | None) -> int | None:
    return next((n for n, block in enumerate(scene.blocks) if block.id == block_id), None)


def with_arena(scene: Scene, arena: Arena | None) -> Scene:
    if arena:
        check_rect("arena", arena.rect)
        check_sizes("arena.thickness", arena.thickness)
        for block in scene.blocks:
            if block.id in index_walls(arena).numbers:
                raise CaromError(f"arena: a block already has the id {block.id!r}")
    return scene.replace(arena=arena)


def with_tuning(scene: Scene, key: str, value: float | str) -> Scene:
    if not isinstance(value, str):
        check_sizes(key, value)
    changes: dict[str, Any] = {key: value}
    return scene.replace(tuning=dataclasses.replace(scene.tuning, **changes))


def with_gravity(scene: Scene, gravity: Vec) -> Scene:
    check_numbers("gravity", *gravity)
    return scene.replace(gravity=gravity)


def spare_id(scene: Scene, stem: str) -> str:
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in names if scene.all_blocks.get(name) is None)


def with_note(scene: Scene, number: int, note: Note) -> Scene:
    """A number past the end adds a note."""
    check_numbers("note", *note.at, *(note.arrow or ()))
    return scene.replace(notes=_spliced(scene.notes, number, note))


def without_note(scene: Scene, number: int) -> Scene:
    """A note's mark is named by its number, so the styles of the later ones move down."""
    names = {f"note-{n + 1}": f"note-{n}" for n in range(number + 1, len(scene.notes))}
    styles = tuple(
        dataclasses.replace(style, name=names.get(style.name, style.name))
        for style in scene.markup.marks
        if style.name != f"note-{number + 1}"
    )
    markup = dataclasses.replace(scene.markup, marks=styles)
    return scene.replace(notes=_spliced(scene.notes, number), markup=markup)
