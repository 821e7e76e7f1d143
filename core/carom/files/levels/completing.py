"""Make a scene of a layout: add a ball and walls, and say what was assumed."""

import math

from carom import limits
from carom.errors import CaromError
from carom.files.levels.ball_place import free_place
from carom.files.levels.layout import Layout
from carom.geometry import EPSILON, Rect, Vec
from carom.scene import Arena, Ball, Block, Scene, View
from carom.scene.checks import check_count, check_rect
from carom.scene.grid import index_grid
from carom.wording import counted, listed, number, pair

_FRAMES = 600
_SPEED = 0.625
"""In radii a frame."""
_SLANT = 0.4
"""Sideways for each step forward. A ball that goes straight meets few bricks and no corner."""


def scene_of(layout: Layout) -> Scene:
    """Its description says what was assumed."""
    blocks = [*layout.blocks, *(index_grid(layout.grid).blocks if layout.grid else ())]
    check_count("blocks", len(blocks), limits.BLOCKS)
    check_rect("the level's size", layout.area)
    targets = [b for b in blocks if b.health] or [b for b in blocks if b.paddle] or blocks
    area, said = layout.area, []
    if layout.balls:
        places = [_cleared(*ball, blocks, area) for ball in layout.balls]
        radii = [radius for _, radius in layout.balls]
        is_moved = places != [place for place, _ in layout.balls]
        said.append("the ball's velocity" + ", and a free place for it" * is_moved)
    else:
        place, area = _supplied_place(layout, blocks, targets)
        places, radii = [place], [layout.radius]
        said.append(f"a ball of radius {number(layout.radius)} at {pair(place)}")
    if area != layout.area:
        said.append(f"{number(area.height - layout.area.height)} px of room below")
    balls = [
        Ball(*place, *_velocity(place, radius, _target(place, targets)), 2 * radius, 2 * radius)
        for place, radius in zip(places, radii, strict=True)
    ]
    scene = Scene(
        tuple(balls),
        tuple(layout.blocks),
        layout.grid,
        Arena(area),
        description=_description(layout, blocks, [*said, "walls on all four sides"]),
        frames=_FRAMES,
        view=View(area=area.grown(round(0.045 * max(area[2:]), 3))),
    )
    return Scene.from_dict(scene.to_dict())  # which holds it to the limits of a scene file


def _supplied_place(layout: Layout, blocks: list[Block], targets: list[Block]) -> tuple[Vec, Rect]:
    """And the area, which grows if it has too little room below the bricks."""
    area, radius = layout.area, layout.radius
    lowest = max(block.bottom for block in targets)
    paddles = [block for block in blocks if block.paddle]
    if not paddles:
        area = area._replace(height=max(area.height, math.ceil(lowest + layout.room - area.y)))
        wanted = Vec(area.centre.x, lowest + 0.6 * (area.bottom - lowest))
        target = _target(wanted, targets).rect.centre
        wanted = Vec(target.x - _SLANT * (wanted.y - target.y), wanted.y)
    elif paddles[-1].width >= paddles[-1].height:
        start = paddles[-1].rect.centre
        wanted = start + (0, math.copysign(4 * radius, area.centre.y - start.y))
    else:
        wanted = area.centre
    place = _found(free_place(blocks, area, radius, wanted))
    if area == layout.area:
        return place, area
    deepest = _found(free_place(blocks, area, radius, Vec(place.x, area.bottom)))
    is_walled_in = max(place.y, deepest.y) + radius < layout.area.bottom
    return place, layout.area if is_walled_in else area


def _cleared(place: Vec, radius: float, blocks: list[Block], area: Rect) -> Vec:
    """A ball from the file stays where it is, unless it overlaps something."""
    ball, box = Ball(*place, 0, 0, 2 * radius, 2 * radius), Rect(*place, 0, 0).grown(radius)
    near = (b for b in blocks if b.x < box.right and b.right > box.x and b.y < box.bottom)
    if all(block.grown_by(ball).distance(place) >= -EPSILON for block in near):
        return place
    return _found(free_place(blocks, area, radius, place))


def _found(place: Vec | None) -> Vec:
    if place is None:
        raise CaromError("this level has no free place for a ball")
    return place


def _target(place: Vec, targets: list[Block]) -> Block:
    """The one that is nearest to a slanted path."""
    rise = min(abs(block.y + block.height / 2 - place.y) for block in targets)
    x, y = place.x + _SLANT * rise, place.y
    return min(targets, key=lambda b: math.hypot(b.x + b.width / 2 - x, b.y + b.height / 2 - y))


def _velocity(place: Vec, radius: float, target: Block) -> Vec:
    # Off its centre, so that a ball straight in front of it does not go back along the same line.
    aim = target.nearest(target.rect.centre + (0.2 * target.width, 0.1 * target.height))
    velocity = (aim - place).unit() * (_SPEED * radius)
    digits = 2 - math.floor(math.log10(radius))
    return Vec(round(velocity.x, digits), round(velocity.y, digits))


def _description(layout: Layout, blocks: list[Block], supplied: list[str]) -> str:
    bricks, paddles = sum(bool(b.health) for b in blocks), sum(b.paddle for b in blocks)
    counts = {
        "brick": bricks,
        "unbreakable block": len(blocks) - bricks - paddles,
        "paddle": paddles,
        "ball": len(layout.balls),
    }
    found = listed([counted(count, thing) for thing, count in counts.items() if count])
    skipped = f" Skipped: {'; '.join(layout.skipped)}." if layout.skipped else ""
    assumed = "; ".join(layout.assumed + supplied)
    return f"Read as {layout.form}, with {found}. Assumed: {assumed}.{skipped}"
