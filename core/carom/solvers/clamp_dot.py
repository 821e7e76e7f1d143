"""Clamp the centre to find the block, then use two dot products to find the face.

Its faults are kept on purpose. A ball that ends a frame exactly touching a face goes through,
since the next ratio is 0. Near a corner it can cross both planes before it overlaps, and goes
through too. Top wins over left, whichever came first. Only the end position is tested.
"""

from carom.geometry import plane_test, reflect
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.solvers.contacts_by_edge import distance_to, faces_of, nearest_point
from carom.trace import Trace


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> Block | None:
    explain.move(ball, trace)

    trace.stage("Clamp", "Find each block's nearest point. Keep the closest block within r.")
    near = explain.candidates(ball, blocks, trace)
    closest = min(near, key=lambda b: distance_to(ball.position, b), default=None)
    if trace:
        for block in near:
            overlaps = distance_to(ball.position, block) < ball.radius
            explain.show_clamp(trace, ball, block, minor=block is not closest and not overlaps)
    if closest is None or distance_to(ball.position, closest) >= ball.radius:
        return None
    return bounce_off_first_face(ball, closest, trace)


def bounce_off_first_face(ball: MovingBall, block: Block, trace: Trace) -> Block | None:
    trace.stage("Which face?", "Try each plane in turn with the leading point e = p − r·n.")
    for face in faces_of(block):
        n = face.normal
        e0, e1 = ball.previous - n * ball.radius, ball.position - n * ball.radius
        test = plane_test(e0, e1, face.midpoint, n)
        if trace:
            explain.show_plane(trace, face, e0, e1, test)
        if test.hit:
            trace.stage("Reflect", "Reverse v along n, and move the ball a whole r along n.")
            after = reflect(ball.velocity, n)
            explain.show_reflection(trace, ball.velocity, n, after)
            on_plane = e1 + n * n.dot(face.midpoint - e1)
            trace.bounce(block, nearest_point(on_plane, block), n, after)
            ball.velocity = after
            ball.position += n * ball.radius
            return block
    trace.stage("No face", "The ball overlaps the block, but no face was hit. Nothing happens.")
    return None
