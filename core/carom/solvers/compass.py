"""Clamp, then pick the compass direction that best matches the way to the clamped point.

It never asks whether the ball is approaching, and a centre inside the block always reads "down".
"""

from carom.geometry import Vec, circle_hits_rect, clamp_point
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.trace import Trace

COMPASS = {"down": Vec(0, 1), "right": Vec(1, 0), "up": Vec(0, -1), "left": Vec(-1, 0)}


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> list[Block]:
    explain.move(ball, trace)

    hits = []
    near = explain.candidates(ball, blocks, trace)
    trace.stage("Clamp", "Find each block's nearest point, and bounce off every block within r.")
    while near:
        block = near.pop(0)
        if trace:
            explain.show_clamp(trace, ball, block, knows_edges=False)
        if circle_hits_rect(ball.position, ball.radius, block.end_rect):
            _respond(ball, block, trace)
            hits.append(block)
            # The push may have carried the ball into blocks that were out of reach before.
            near = blocks.after(block, blocks.near(ball))
            if near:
                trace.stage("Clamp", "Go on with the other blocks, from where the ball is now.")
    return hits


def _respond(ball: MovingBall, block: Block, trace: Trace) -> None:
    trace.stage("Compass", "Take the direction c with the largest dot product with w = q − p1.")
    w = clamp_point(ball.position, block.end_rect) - ball.position
    best = max(COMPASS.values(), key=w.dot)
    for name, c in COMPASS.items():
        taken, dot, most = c is best, w.dot(c), w.dot(best)
        formula = "dot = c·w\ndot ≥ most"
        trace.test(name, formula, taken, minor=not taken, c=c, w=w, dot=dot, most=most)
        trace.line(ball.position, ball.position + c * ball.radius, name + ": {dot}", role="push")
        explain.show_bounds(trace, block)

    trace.stage("Flip", "Negate that component, and push the ball out.")
    explain.flip(ball, block, "x" if best.x else "y", trace)
    push = ball.radius - w.dot(best)
    trace.test("", "push = r − dot", push=push, r=ball.radius, dot=w.dot(best))
    ball.position -= best * push
