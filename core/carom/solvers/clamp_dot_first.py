"""`clamp-dot`, but it keeps the first colliding block instead of the closest.

Beside a seam it breaks the neighbour, and leaves the block that was struck.
"""

from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.solvers.clamp_dot import bounce_off_first_face
from carom.solvers.contacts_by_edge import distance_to
from carom.trace import Trace


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> Block | None:
    explain.move(ball, trace)

    trace.stage("Clamp", "Find each block's nearest point. Stop at the first block within r.")
    for block in explain.candidates(ball, blocks, trace):
        if trace:
            explain.show_clamp(trace, ball, block)
        if distance_to(ball.position, block) < ball.radius:
            return bounce_off_first_face(ball, block, trace)
    return None
