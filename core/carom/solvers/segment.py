"""Treat the ball as its centre, and cross its path with each block's edges.

It never tunnels, but the ball visibly sinks by its radius before it turns.
"""

import math

from carom.geometry import EPSILON, Crossing, Face, Rect, Vec, edge_crossing, plane_test, reflect
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.solvers.contacts_by_edge import SKIN, faces_with_skin, has_own_edges
from carom.trace import Trace


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> Block | None:
    explain.move(ball, trace)
    hit = nearest_crossing(ball, blocks, trace, pass_over_leaving=True)
    if hit is None:
        return None
    block, crossing = hit
    trace.stage("Reflect", "Put the centre on that point, and reverse v along the edge's normal.")
    ball.position = crossing.point
    turn(ball, block, crossing, trace)
    return block


def nearest_crossing(
    ball: MovingBall, blocks: Blocks, trace: Trace, pass_over_leaving: bool
) -> tuple[Block, Crossing] | None:
    p0, p1 = ball.previous, ball.position
    trace.stage("Reject", "Pass over a block whose box misses the box of the path.")
    near = [b for b in explain.candidates(ball, blocks, trace) if _boxes_meet(p0, p1, b, trace)]
    hits = []
    for block in near:
        trace.stage(f"Edges of {block.id}", "Cross the path with every edge, ends included.")
        found = [c for face in faces_with_skin(block) if (c := _cross(p0, p1, block, face, trace))]
        for crossing in _in_order(found, p1 - p0, trace):
            n = crossing.face.normal
            entering = n.dot(p1 - p0) < 0
            if pass_over_leaving and not entering:
                trace.test(crossing.face.name, "n·v < 0", False, why="leaving", n=n, v=p1 - p0)
                continue
            hits.append((block, crossing))
            break
    return min(hits, key=lambda hit: hit[1].t, default=None)


def turn(ball: MovingBall, block: Block, crossing: Crossing, trace: Trace) -> None:
    n = crossing.face.normal
    after = reflect(ball.velocity, n)
    explain.show_reflection(trace, ball.velocity, n, after)
    trace.bounce(block, crossing.point, n, after)
    ball.velocity = after


def _boxes_meet(p0: Vec, p1: Vec, block: Block, trace: Trace) -> bool:
    rect = block.end_rect.grown(2 * SKIN) if block.outline else block.end_rect
    gap_x = max(rect.left - max(p0.x, p1.x), min(p0.x, p1.x) - rect.right)
    gap_y = max(rect.top - max(p0.y, p1.y), min(p0.y, p1.y) - rect.bottom)
    meet = gap_x <= 0 and gap_y <= 0
    if trace:
        why = "the boxes meet" if meet else "rejected"
        trace.test(block.id, "gap_x ≤ 0 and gap_y ≤ 0", meet, why=why, gap_x=gap_x, gap_y=gap_y)
        trace.box(Rect.around(p0, p1))
    return meet


def _cross(p0: Vec, p1: Vec, block: Block, face: Face, trace: Trace) -> Crossing | None:
    crossing = edge_crossing(p0, p1, face)
    if trace:
        n, m = face.normal, face.midpoint
        test = plane_test(p0, p1, m, n)
        t = test.ratio
        why = "parallel" if t is None else "beside the edge" if 0 <= t <= 1 else "out of reach"
        verdict, is_boxed = "crosses" if crossing else why, not has_own_edges(block)
        trace.test(
            face.name,
            "dot1 = n·(m − p0)\ndot2 = n·(p1 − p0)\n"
            "ratio = dot1 / dot2\n0 ≤ ratio ≤ 1, on the edge",
            crossing is not None,
            why=explain.of_bounds(verdict, block) if is_boxed else verdict,
            minor=why != "beside the edge",
            n=n,
            m=m,
            p0=p0,
            p1=p1,
            dot1=test.dot1,
            dot2=test.dot2,
            ratio=t,
        )
        trace.line(face.start, face.end, face.name + "\n{dot1},  {dot2}\n{ratio}", role="plane")
        trace.line(m, m + n, role="normal")
        trace.point(m, "m", role="on-plane")
        trace.line(p0, p0 + n * test.dot1, "dot1", role="dot1")
        trace.line(p0, p0 + n * test.dot2, "dot2", role="dot2")
        if is_boxed:
            explain.show_bounds(trace, block)
        if t is not None:
            trace.point(p0 + (p1 - p0) * t)
    return crossing


def _in_order(crossings: list[Crossing], path: Vec, trace: Trace) -> list[Crossing]:
    """Point a comes before b if the step from a to b has the same signs as the path."""
    ordered: list[Crossing] = []
    # At a corner two edges share a point. Top and bottom go in first, so that they win.
    for b in sorted(crossings, key=lambda crossing: crossing.face.normal.y == 0):
        place = 0
        for a in ordered:
            between = b.point - a.point
            first = between.length <= EPSILON or all(
                abs(part) <= EPSILON or math.copysign(1, part) == math.copysign(1, along)
                for part, along in zip(between, path, strict=True)
            )
            why = f"{(a if first else b).face.name} comes first"
            trace.test("order", "signs(b − a) == signs(v)", why=why, a=a.point, b=b.point, v=path)
            place += first
        ordered.insert(place, b)
    return ordered
