"""Commands that add, duplicate and delete balls, blocks, notes and drawings."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from carom import Ball, Block, Scene, Vec
from carom.scene import Note
from carom.scene.shaping import moved_by, own_rect
from carom_visualizer.figure.note_places import place_for_note
from carom_visualizer.workbench import edits, marking, reshaping
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.editing import annotate, edit


class _Shape(NamedTuple):
    title: str
    points: tuple[tuple[int, int], ...]
    radius: float = 0.0


SHAPES = {
    "ramp": _Shape("Slanted wall", ((-4, -2), (4, 2))),
    "capsule": _Shape("Capsule", ((-2, -1), (2, 1)), 0.5),
    "polygon": _Shape("Polygon", ((-2, 2), (2, 2), (3, -1), (0, -3), (-3, -1))),
}


def _tidy(bench: Workbench, pixels: float) -> float:
    """A round length in the scene that is about so long on the screen."""
    length = pixels / bench.camera.zoom
    return max(0.01, round(length, -math.floor(math.log10(length)) + (length >= 10)))


def _place(bench: Workbench, at: Vec | None) -> Vec:
    if at is None:
        # Each a little further on, so that a second click does not hide under the first.
        count = len(bench.scene.blocks) + len(bench.scene.balls) + len(bench.scene.notes)
        at = bench.camera.to_scene(
            bench.camera.viewport.centre + Vec(18, 18) * (count % 6) + (40, -150)
        )
    return Vec(*(round(n, 0 if bench.camera.zoom < 40 else 3) for n in at))


def add_block(bench: Workbench, kind: str = "block", at: Vec | None = None) -> None:
    """`kind` is "block", "bumper" (a round block) or "paddle"."""
    (x, y), unit = _place(bench, at), _tidy(bench, 24)
    width, height = {"block": (4, 2), "bumper": (3, 3), "paddle": (6, 1)}[kind]
    block = Block(
        kind,
        x - width * unit / 2,
        y - height * unit / 2,
        width * unit,
        height * unit,
        shape="round" if kind == "bumper" else "box",
        health=1 if kind == "block" else None,
        paddle=kind == "paddle",
        steer=60.0 if kind == "paddle" else 0.0,
    )
    _add(bench, block)


def add_shape(bench: Workbench, kind: str, at: Vec | None = None) -> None:
    """Add an unbreakable block that is made of points. `kind` is one of `SHAPES`."""
    middle, unit, shape = _place(bench, at), _tidy(bench, 24), SHAPES[kind]
    points = [middle + bench.camera.turned(point) * unit for point in shape.points]
    _add(bench, reshaping.shortened(Block.from_points(kind, points, shape.radius * unit)))


def reshape(bench: Workbench, change: Callable[[Block], Block]) -> None:
    """Change the chosen block. A change that is refused leaves it, and says why."""
    if block := bench.chosen_block:
        edit(bench, lambda scene: edits.with_block(scene, change(block), block.id))


def _add(bench: Workbench, block: Block) -> None:
    def change(scene: Scene) -> Scene:
        named = block.replace(id=edits.spare_id(scene, block.id))
        scene = edits.with_block(scene, named)
        bench.select(block=named.id, note=None)
        return scene

    edit(bench, change)


def add_ball(bench: Workbench, at: Vec | None = None) -> None:
    ball = (bench.chosen_ball or Ball(0, 0, 3, 4, 16, 16)).at(_place(bench, at))
    before = bench.revision
    edit(bench, lambda scene: edits.with_ball(scene, len(scene.balls), ball))
    if bench.revision is not before:
        bench.select(ball=len(bench.scene.balls) - 1, block=None, note=None)


def _add_note(bench: Workbench, note: Note, is_new: bool) -> None:
    before = bench.revision
    annotate(bench, lambda scene: edits.with_note(scene, len(scene.notes), note))
    if bench.revision is not before:
        bench.select(note=len(bench.scene.notes) - 1, block=None, note_is_new=is_new)
        bench.restyle(layers=bench.look.layers | {"notes"})


def add_note(bench: Workbench, at: Vec | None = None) -> None:
    bounces, ball = bench.moment().bounces, bench.chosen_ball
    arrow = bounces[0].point if bounces else ball.position if ball else None
    if at is None and arrow and bench.camera.area.contains(arrow):
        at = place_for_note(bench.moment(), bench.camera, bench.look, arrow)
    _add_note(bench, Note("Your words", _place(bench, at), arrow), is_new=True)


def duplicate(bench: Workbench) -> None:
    if drawing := marking.drawing_named(bench, bench.selection.drawing):
        marking.add_drawings(bench, replace(drawing, offset=(drawing.offset or 0) + 24))
    elif bench.selection.note is not None:
        note = bench.scene.notes[bench.selection.note]
        _add_note(bench, replace(note, at=note.at + (0, _tidy(bench, 40))), is_new=False)
    elif block := bench.chosen_block:
        stem = re.sub(r"^(r\d+c\d+|\d+)$", "block", re.sub(r"-\d+$", "", block.id)) or "block"
        _add(bench, _beside(block).replace(id=stem))
    elif ball := bench.chosen_ball:
        add_ball(bench, ball.position + (ball.width * 1.5, 0))


def _beside(block: Block) -> Block:
    """Put a copy where it carries the block on: end to end, if that is a segment or is turned."""
    if not block.outline:
        return block.replace(x=block.right)
    step = Vec(block.width, 0.0)
    if rect := own_rect(block):
        step = Vec.polar(rect.width, block.angle)
    elif len(block.points) == 2:
        step = block.points[1] - block.points[0]
    return reshaping.shortened(moved_by(block, step))


def delete(bench: Workbench) -> None:
    selection, block = bench.selection, bench.chosen_block
    if selection.drawing:
        marking.delete_drawing(bench, selection.drawing)
    elif (note := selection.note) is not None:
        annotate(bench, lambda scene: edits.without_note(scene, note))
    elif block:
        edit(bench, lambda scene: edits.without_block(scene, block.id))
    else:
        edit(bench, lambda scene: edits.without_ball(scene, selection.ball))
    bench.select(note=None, block=None)
