"""What a reader's pointer and keys do to the things in a page's picture."""

import math

from carom import Block, Vec
from carom_visualizer.controller.pointer import Pointer
from carom_visualizer.page.handles import Grip, grips_of
from carom_visualizer.workbench import objects, reshaping
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.handles import show_the_parts_of_v
from carom_visualizer.workbench.snapping import ANGLE_STEP

_LEAST_NUDGE = 2.5
"""In the picture's pixels. A shorter move would not begin a drag."""


def press(pointer: Pointer, at: Vec, grip: Grip | None, is_mouse: bool) -> None:
    """Take what a mouse is aimed at, or else the grip."""
    pointer.move(at)
    is_aimed = is_mouse and pointer.hover is not None and pointer.hover.kind != "label"
    # A ball's grip is larger than the ball, and may lie over a block.
    is_aimed &= not (grip and grip.handle.kind != "block" and pointer.hover and pointer.hover.block)
    pointer.press(at, handle=grip.handle if grip and not is_aimed else None)


def nudge(bench: Workbench, pointer: Pointer, grip_name: str, way: Vec) -> None:
    """Move a grip by a round distance in the scene."""
    grip, zoom = grips_of(bench).get(grip_name), bench.camera.zoom
    if grip and grip.handle.kind == "turn":
        _turn(bench, way.x + way.y)
    elif grip:
        power = 10.0 ** math.floor(math.log10(_LEAST_NUDGE / zoom))
        step = next(n * power for n in (1, 2, 5, 10) if n * power * zoom >= _LEAST_NUDGE)
        pointer.press(grip.rect.centre, handle=grip.handle)
        pointer.move(grip.rect.centre + way * (step * zoom))
        pointer.let_go()


def _turn(bench: Workbench, steps: float) -> None:
    """Turn clockwise on the screen: by a degree, or with Shift to the next multiple of 15."""
    sense = math.copysign(1, steps) * (-1 if bench.camera.y_up else 1)

    def turn(block: Block) -> Block:
        angle = reshaping.angle_of(block)
        if abs(steps) == 1:
            return reshaping.with_angle(block, angle + sense)
        passed = math.floor(angle * sense / ANGLE_STEP + 1e-4)
        return reshaping.with_angle(block, (passed + 1) * ANGLE_STEP * sense)

    show_the_parts_of_v(bench)
    objects.reshape(bench, turn)


def press_key(bench: Workbench, grip_name: str, key: str) -> None:
    """Enter chooses a block, or adds a point after a point. Delete removes a point."""
    if (grip := grips_of(bench).get(grip_name)) is None:
        return
    kind, number = grip.handle.kind, grip.handle.number
    if (kind, key) == ("block", "Enter"):
        bench.select(block=grip.handle.block)
    elif kind == "point":
        change = reshaping.with_edge_split if key == "Enter" else reshaping.without_point
        objects.reshape(bench, lambda block: change(block, number))
