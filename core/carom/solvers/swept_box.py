"""Sweep the centre against each block grown by the ball's half size, by the slab test.

It never tunnels through a still block. But its corners are square, even for a round ball, and it
passes over a block that it starts in.
"""

from collections import Counter
from typing import NamedTuple

from carom.geometry import Rect, slab
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.trace import Trace

MOST_BOUNCES = 256


class Entry(NamedTuple):
    t: float
    axis: str
    block: Block
    grown: Rect


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> list[Block]:
    hits: list[Block] = []
    damage: Counter[str] = Counter()
    left = 1.0
    while len(hits) < MOST_BOUNCES:
        trace.stage("Slabs", "A hit is where the centre is within both the x and the y range.")
        near = [b for b in explain.candidates(ball, blocks, trace) if damage[b.id] != b.health]
        entries = [entry for block in near if (entry := _enter(ball, block, left, trace))]
        if not entries:
            trace.stage("Move on", "Nothing is in the way for the time that is left.")
            ball.position += ball.velocity * left
            break
        t, axis, block, grown = min(entries, key=lambda entry: entry.t)

        trace.stage("Flip", "Go to the earliest hit, and negate the axis that was entered last.")
        ball.position += ball.velocity * t
        # Exactly on the face: a hair inside, it would count as starting in the next block.
        if axis == "x":
            ball.x = grown.left if ball.vx > 0 else grown.right
        else:
            ball.y = grown.top if ball.vy > 0 else grown.bottom
        left -= t
        explain.flip(ball, block, axis, trace, t=1 - left)
        hits.append(block)
        damage[block.id] += 1
    return hits


def _enter(ball: MovingBall, block: Block, left: float, trace: Trace) -> Entry | None:
    grown = block.end_rect.grown(ball.width / 2, ball.height / 2)
    enter_x, leave_x = slab(ball.x, ball.vx, grown.left, grown.right)
    enter_y, leave_y = slab(ball.y, ball.vy, grown.top, grown.bottom)
    enter, leave = max(enter_x, enter_y), min(leave_x, leave_y)
    sliding = (not ball.vx and ball.x in (grown.left, grown.right)) or (
        not ball.vy and ball.y in (grown.top, grown.bottom)
    )
    crosses = enter < leave and leave > 0 and not sliding
    hit = crosses and 0 <= enter <= left
    if trace:
        why = "misses" if not crosses else "starts inside" if enter < 0 else "not in this frame"
        trace.test(
            block.id,
            "enter = max(enter_x, enter_y)\nenter < leave\n0 ≤ enter ≤ left",
            hit,
            why=explain.of_bounds("hits" if hit else why, block),
            minor=not crosses and left < 1,
            enter_x=enter_x,
            enter_y=enter_y,
            enter=enter,
            leave=leave,
            left=left,
        )
        explain.show_bounds(trace, block)
        trace.box(grown)
        if crosses and enter >= 0:
            trace.point(ball.position + ball.velocity * enter, "{enter_x}\n{enter_y}")
    return Entry(enter, "x" if enter_x > enter_y else "y", block, grown) if hit else None
