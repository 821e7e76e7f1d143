"""Commands that add, duplicate and delete balls, blocks and notes."""

import math
import re

from carom import Ball, Block, Scene, Vec
from carom.scene import Note
from carom_visualizer.workbench import edits
from carom_visualizer.workbench.bench import Workbench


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


def _add(bench: Workbench, block: Block) -> None:
    def change(scene: Scene) -> Scene:
        named = block.replace(id=edits.spare_id(scene, block.id))
        scene = edits.with_block(scene, named)
        bench.block, bench.note = named.id, None
        return scene

    bench.edit(change)


def add_ball(bench: Workbench, at: Vec | None = None) -> None:
    like = bench.chosen_ball or Ball(0, 0, 3, 4, 16, 16)
    count = len(bench.scene.balls)
    bench.edit(lambda scene: edits.with_ball(scene, len(scene.balls), like.at(_place(bench, at))))
    if len(bench.scene.balls) > count:
        bench.ball, bench.block, bench.note = len(bench.scene.balls) - 1, None, None


def add_note(bench: Workbench, at: Vec | None = None) -> None:
    bounces, ball, place = bench.moment().bounces, bench.chosen_ball, _place(bench, at)
    note = Note(
        "Your words", place, bounces[0].point if bounces else ball.position if ball else None
    )
    bench.amend(lambda scene: edits.with_note(scene, len(scene.notes), note))
    bench.note, bench.block = len(bench.scene.notes) - 1 if bench.scene.notes else None, None
    bench.note_is_new = True
    bench.restyle(layers=bench.look.layers | {"notes"})


def duplicate(bench: Workbench) -> None:
    if bench.note is not None:
        note = bench.scene.notes[bench.note]
        copy = Note(note.text, note.at + (0, _tidy(bench, 40)), note.arrow)
        bench.amend(lambda scene: edits.with_note(scene, len(scene.notes), copy))
        bench.note = len(bench.scene.notes) - 1
    elif block := bench.chosen_block:
        stem = re.sub(r"^(r\d+c\d+|\d+)$", "block", re.sub(r"-\d+$", "", block.id)) or "block"
        _add(bench, block.replace(x=block.right, id=stem))
    elif ball := bench.chosen_ball:
        add_ball(bench, ball.position + (ball.width * 1.5, 0))


def delete(bench: Workbench) -> None:
    note, block = bench.note, bench.chosen_block
    if note is not None:
        bench.amend(lambda scene: edits.with_note(scene, note, None))
    elif block:
        bench.edit(lambda scene: edits.without_block(scene, block.id))
    else:
        bench.edit(lambda scene: edits.without_ball(scene, bench.ball))
    bench.note = bench.block = None
