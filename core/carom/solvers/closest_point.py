"""Find the closest point on each block's edges. The normal points from there to the centre.

It is right on any slant, but it knows no inside: a centre that has crossed the edge is pushed on
through. At a join, the end of one segment can answer before the other, and the ball snags on it.
"""

from carom.geometry import Vec, clamp, nearest_on_segment
from carom.geometry.polygons import edges_of
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.solvers.push_out import each_block, push_and_reflect
from carom.trace import Trace


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> list[Block]:
    explain.move(ball, trace)

    hits = []
    note = "Project the centre onto the nearest edge, from a to b, and keep it between the ends."
    for block in each_block(ball, blocks, trace, "Closest point", note):
        p1, r = ball.position, ball.radius + block.radius
        a, b = _nearest_edge(p1, block)
        edge = b - a
        t = clamp((p1 - a).dot(edge) / edge.dot(edge), 0, 1) if edge.dot(edge) else 0.0
        q = a + edge * t
        d = (p1 - q).length
        if trace:
            _show_closest(trace, block, a, b, t, p1, r)
        if 0 < d < r and push_and_reflect(ball, block, (p1 - q) / d, r - d, trace):
            hits.append(block)
    return hits


def _nearest_edge(point: Vec, block: Block) -> tuple[Vec, Vec]:
    """Find the ends of the nearest edge. For a circle, both are its centre."""
    points = block.points
    edges = list(edges_of(points)) if len(points) > 2 else [(points[0], points[-1])]
    return min(edges, key=lambda edge: (nearest_on_segment(point, *edge) - point).length)


def _show_closest(trace: Trace, block: Block, a: Vec, b: Vec, t: float, p1: Vec, r: float) -> None:
    q = a + (b - a) * t
    d = (p1 - q).length
    why = "clear" if d >= r else "overlaps" if d else "the centre is on the edge: no normal"
    if 0 < d < r and a != b and t in (0, 1):
        why = "overlaps the edge's end"
    if block.radius:
        why += "; r is both radii together"
    formula = "d = |p1 − q|\n0 < d < r"
    values: dict[str, Vec | float] = {"p1": p1, "q": q, "d": d, "r": r}
    if a != b:
        formula = f"e = b − a\nt = clamp((p1 − a)·e / e·e, 0, 1)\nq = a + t * e\n{formula}"
        values |= {"a": a, "b": b, "e": b - a, "t": t}
    trace.test(block.id, formula, 0 < d < r, why=why, minor=False, **values)
    if a != b and not block.wall:
        trace.line(a, b)
        for name, end in ("a", a), ("b", b):
            if end != q:
                trace.point(end, name)
    trace.line(p1, q, "{d} < r" if d < r else "{d} ≥ r", role="clamp")
    trace.point(q, "q" if a == b else "q,  {t}", role="clamp")
