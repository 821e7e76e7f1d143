"""A working start for a user's own solver."""

import inspect

from carom.solvers import find_solver

_STARTER = '''"""My solver. Try it with: carom --solver THIS_FILE

Save this file, and Carom runs the scene again.
"""

import math


def step(ball, blocks, trace):
    """Move the ball one frame, by changing it. Return the block that it hit, or None."""
    trace.stage("Move")
    ball.move()

    trace.stage("Test")
    for block in blocks.near(ball):
        # The point of the block that is nearest to the ball's centre.
        x = max(block.left, min(ball.x, block.right))
        y = max(block.top, min(ball.y, block.bottom))
        d = math.hypot(ball.x - x, ball.y - y)
        trace.test(block.id, "0 < d < r", 0 < d < ball.radius, d=d, r=ball.radius)
        trace.line((ball.x, ball.y), (x, y), "{d}")
        if not 0 < d < ball.radius:
            continue

        nx, ny = (ball.x - x) / d, (ball.y - y) / d
        vn = ball.vx * nx + ball.vy * ny
        if trace.test("approaching", "vn < 0", vn < 0, vn=vn):
            trace.stage("Bounce")
            after = ball.vx - 2 * vn * nx, ball.vy - 2 * vn * ny
            trace.bounce(block, (x, y), (nx, ny), after)
            ball.vx, ball.vy = after
            ball.x, ball.y = x + nx * ball.radius, y + ny * ball.radius
            return block
    return None
'''


def template(built_in: str | None = None) -> str:
    """The starter, or a copy of a built-in solver's source."""
    if built_in is None:
        return _STARTER
    module = inspect.getmodule(find_solver(built_in).step)
    assert module is not None
    return inspect.getsource(module)
