"""The ball, its arrow and the blocks as buttons over the picture, for a finger or the keyboard."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from carom import Ball, Block, Rect
from carom.geometry import Point
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.clipping import clip_polygon
from carom_visualizer.figure.contours import contour_of
from carom_visualizer.figure.notation import number as spelt
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.page.markup import escaped
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.handles import Handle, tip_of
from carom_visualizer.workbench.knobs import knobs_of
from carom_visualizer.workbench.reshaping import angle_of

_MOST_BALLS, _MOST_BLOCKS, _BLOCKS_BY_TAB = 4, 60, 6
_MARGIN = 8
"""About a block that is no box, in the picture's pixels, so that a finger can take a segment."""
_KEYS = {
    "block": "The arrow keys move it, and Enter gives it more handles.",
    "turn": "The arrow keys turn it, with Shift to a multiple of 15 degrees.",
    "point": "The arrow keys move it, Enter adds a point after it, and Delete removes it.",
}


class Grip(NamedTuple):
    handle: Handle
    rect: Rect
    """In the picture."""
    label: str
    by_tab: bool = True
    ring: Sequence[Point] = ()
    """Its shape in the picture, if that is not all of `rect`."""


def grips_of(bench: Workbench) -> dict[str, Grip]:
    """By name, in the first pane."""
    camera, moment, grips = bench.camera, bench.moment(), {}
    numbers = sorted(range(moment.run.states.shape[1]), key=lambda n: n != bench.selection.ball)
    for number in numbers[:_MOST_BALLS]:
        if ball := moment.setting_out(number):
            name = f"Ball {number}" if len(numbers) > 1 else "The ball"
            rect = camera.rect_to_screen(ball.rect)
            grips[f"ball {number}"] = Grip(Handle("ball", number), rect, name)
            if "velocity" in bench.look.layers:
                tip = Rect(*tip_of(ball, camera, bench.stretch_of(number, ball)), 0, 0)
                grips[f"tip {number}"] = Grip(Handle("tip", number), tip, f"{name}'s velocity")
    near = bench.chosen_ball.position if bench.chosen_ball else camera.centre
    blocks = [block for block in moment.blocks.near(camera.area) if not block.wall]
    blocks.sort(key=lambda block: (block.id != bench.selection.block, _distance(block, near)))
    for rank, block in enumerate(blocks[: _MOST_BLOCKS * ("blocks" in bench.look.layers)]):
        rect, label, ring = camera.rect_to_screen(block.rect), f"The block {block.id}", []
        if block.outline:
            if not (ring := _ring(block, camera)):
                continue
            rect = Rect.around(*ring)
        grips[f"block {block.id}"] = Grip(
            Handle("block", block=block.id), rect, label, rank < _BLOCKS_BY_TAB, ring
        )
        if block.id == bench.selection.block:
            grips |= _knob_grips(block, camera)
    pane = camera.viewport
    seen = {name: grip._replace(rect=_within(grip.rect, pane)) for name, grip in grips.items()}
    return {name: grip for name, grip in seen.items() if min(grip.rect[2:]) >= 0}


def _distance(block: Block, to: Point) -> float:
    return ((block.nearest(to) if block.outline else block.rect.centre) - to).length


def _ring(block: Block, camera: Camera) -> list[Point]:
    size, ring = 2 * _MARGIN / camera.zoom, list[Point]()
    grown = contour_of(block, camera, Ball(0, 0, 0, 0, size, size, "box"))
    for point in clip_polygon(grown.ring, camera.viewport):
        if not ring or math.dist(point, ring[-1]) > _MARGIN:
            ring.append(point)
    return ring if len(ring) > 2 else []


def _knob_grips(block: Block, camera: Camera) -> dict[str, Grip]:
    grips = {}
    for kind, number, at, _ in knobs_of(block, camera):
        label = {
            "turn": f"The angle of {block.id}, {spelt(angle_of(block), 1)} degrees",
            "point": f"Point {number + 1} of {block.id}",
            "new-point": f"A new point of {block.id}",
        }[kind]
        handle = Handle(kind, number, block.id)
        grips[f"{kind} {number}"] = Grip(handle, Rect(*at, 0, 0), label, kind != "new-point")
    return grips


def _within(rect: Rect, pane: Rect) -> Rect:
    """Its size is negative if none of it is."""
    x, y = max(rect.left, pane.left), max(rect.top, pane.top)
    return Rect(x, y, min(rect.right, pane.right) - x, min(rect.bottom, pane.bottom) - y)


def grips_html(grips: dict[str, Grip], figure: Figure) -> str:
    parts = []
    for name, (handle, rect, label, by_tab, ring) in grips.items():
        (x, y), wide, high = rect.centre, figure.width, figure.height
        place = (
            f"left:{x / wide:.2%};top:{y / high:.2%};"
            f"width:{rect.width / wide:.2%};height:{rect.height / high:.2%}"
        )
        if ring and rect.width and rect.height:
            shares = (((a - rect.x) / rect.width, (b - rect.y) / rect.height) for a, b in ring)
            place += f";clip-path:polygon({','.join(f'{a:.1%} {b:.1%}' for a, b in shares)})"
        kinds = handle.kind + " shaped" * bool(ring)
        keys = _KEYS.get(handle.kind, "The arrow keys move it.")
        parts.append(
            f'<button type="button" class="grip {kinds}" data-grip="{escaped(name)}" '
            f'data-id="{escaped(name)}" tabindex="{0 if by_tab else -1}" style="{place}"'
            f'><span>{escaped(label)}.<span class="with-keys"> {keys}</span></span></button>'
        )
    return "".join(parts)
