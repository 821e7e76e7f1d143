"""The ball, its arrow and the blocks as buttons over the picture, for a finger or the keyboard."""

from typing import NamedTuple

from carom import Rect
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.page.markup import escaped
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.handles import Handle, tip_of

_MOST_BALLS, _MOST_BLOCKS, _BLOCKS_BY_TAB = 4, 60, 6


class Grip(NamedTuple):
    handle: Handle
    rect: Rect
    """In the picture."""
    label: str
    by_tab: bool = True


def grips_of(bench: Workbench) -> dict[str, Grip]:
    """By name, in the first pane."""
    camera, moment, grips = bench.camera, bench.moment(), {}
    numbers = sorted(range(moment.run.states.shape[1]), key=lambda n: n != bench.selection.ball)
    for number in numbers[:_MOST_BALLS]:
        if ball := moment.before(number):
            name = f"Ball {number}" if len(numbers) > 1 else "The ball"
            rect = camera.rect_to_screen(ball.rect)
            grips[f"ball {number}"] = Grip(Handle("ball", number), rect, name)
            if "velocity" in bench.look.layers:
                tip = Rect(*tip_of(ball, camera, bench.stretch_of(number, ball)), 0, 0)
                grips[f"tip {number}"] = Grip(Handle("tip", number), tip, f"{name}'s velocity")
    near = bench.chosen_ball.position if bench.chosen_ball else camera.centre
    blocks = [block for block in moment.blocks.near(camera.area) if not block.wall]
    blocks.sort(
        key=lambda block: (block.id != bench.selection.block, (block.rect.centre - near).length)
    )
    for rank, block in enumerate(blocks[: _MOST_BLOCKS * ("blocks" in bench.look.layers)]):
        rect, label = camera.rect_to_screen(block.rect), f"The block {block.id}"
        grips[f"block {block.id}"] = Grip(
            Handle("block", block=block.id), rect, label, rank < _BLOCKS_BY_TAB
        )
    pane = camera.viewport
    seen = {name: grip._replace(rect=_within(grip.rect, pane)) for name, grip in grips.items()}
    return {name: grip for name, grip in seen.items() if min(grip.rect[2:]) >= 0}


def _within(rect: Rect, pane: Rect) -> Rect:
    """Its size is negative if none of it is."""
    x, y = max(rect.left, pane.left), max(rect.top, pane.top)
    return Rect(x, y, min(rect.right, pane.right) - x, min(rect.bottom, pane.bottom) - y)


def grips_html(grips: dict[str, Grip], figure: Figure) -> str:
    parts = []
    for name, (handle, rect, label, by_tab) in grips.items():
        (x, y), wide, high = rect.centre, figure.width, figure.height
        place = (
            f"left:{x / wide:.2%};top:{y / high:.2%};"
            f"width:{rect.width / wide:.2%};height:{rect.height / high:.2%}"
        )
        parts.append(
            f'<button type="button" class="grip {handle.kind}" data-grip="{escaped(name)}" '
            f'data-id="{escaped(name)}" tabindex="{0 if by_tab else -1}" style="{place}" '
            f'aria-label="{escaped(label)}. The arrow keys move it."></button>'
        )
    return "".join(parts)
