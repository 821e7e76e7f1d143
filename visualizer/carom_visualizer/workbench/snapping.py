"""What Shift does to a drag: whole pixels, 15 degrees, and exact touching."""

import math

from carom import Ball, Blocks, Rect, Vec
from carom.geometry import sweep

REACH = 7.0
"""On the screen: how near to touching a thing must be, to be drawn to it."""
ANGLE_STEP = 15


def tidy(value: float, zoom: float) -> float:
    """No more decimals than the hand can mean at this zoom."""
    return round(value, max(0, math.ceil(math.log10(zoom) - 1e-9))) + 0.0


def whole(point: Vec) -> Vec:
    return Vec(float(round(point.x)), float(round(point.y)))


def snap_angle(degrees: float) -> int:
    return round(degrees / ANGLE_STEP) * ANGLE_STEP


def snap_position(ball: Ball, blocks: Blocks, reach: float) -> Vec:
    """Whole pixels; or where the ball, or the end of its step, just touches a block."""
    rounded = whole(ball.position)
    options = []
    for lead in (Vec(0.0, 0.0), ball.velocity):
        for block in blocks.near(Rect(*(rounded + lead), 0, 0), ball.width + ball.height + reach):
            grown = block.after(1 if lead.length else 0).grown_by(ball)
            if (miss := abs(grown.distance(ball.position + lead))) <= reach:
                at = rounded + lead
                touching = at - grown.outward(at) * grown.distance(at)
                options.append((miss, Vec(*map(_start_for, touching, lead))))
    return min(options)[1] if options else rounded


def _start_for(end: float, step: float) -> float:
    """A start from which adding `step` gives `end` to the last bit, as short as can be."""
    end = round(end, 10)
    starts = (round(end - step, digits) for digits in range(18))
    return next((start for start in starts if start + step == end), end - step)


def snap_velocity(ball: Ball, blocks: Blocks, reach: float) -> Vec:
    """A multiple of 15 degrees, and a whole speed or one that ends the step just touching."""
    angle, speed = snap_angle(ball.velocity.angle), ball.velocity.length
    way = Vec.polar(1, angle)
    for block in blocks.near(ball, reach):
        touch = sweep(ball.position, way, block.after(1).grown_by(ball))
        if touch and touch.t and abs(touch.t - speed) <= reach:
            return Vec(round(way.x * touch.t, 10), round(way.y * touch.t, 10))
    return whole(way * speed) if angle % 45 == 0 else way * round(speed)


def snap_edges(
    edges: list[float], axis: int, rect: Rect, blocks: Blocks, own: str, reach: float
) -> float:
    """The shift that brings one of `edges` flush with a neighbour, or else to a whole pixel."""
    others = (block for block in blocks.near(rect, reach) if block.id != own)
    # A slant has no edge along an axis to be flush with.
    neighbours = [b.rect for b in others if not b.outline or not all(b.outline.long_axis)]
    shifts = [
        line - edge
        for r in neighbours
        for line in (r[axis], r[axis] + r[axis + 2])
        for edge in edges
    ]
    return min((s for s in shifts if abs(s) <= reach), key=abs, default=round(edges[0]) - edges[0])
