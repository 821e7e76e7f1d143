"""Pieces of trace that several solvers share. Nothing here changes a result."""

from carom.geometry import Face, PlaneTest, Rect, Vec, clamp_point, distance_to_rect, rect_overlap
from carom.scene import Ball, Block, Blocks, MovingBall
from carom.solvers.contacts_by_edge import distance_to, faces_of, has_own_edges, nearest_point
from carom.trace import Trace


def candidates(ball: MovingBall, blocks: Blocks, trace: Trace, margin: float = 1.0) -> list[Block]:
    """The blocks worth testing. A trace also gets the nearest, to show why it is a miss."""
    near = blocks.near(ball, margin)
    if trace and not near and (nearest := blocks.nearest(ball.position)):
        return [nearest]
    return near


def move(ball: MovingBall, trace: Trace) -> None:
    """The stage with which most methods begin."""
    trace.stage("Move", "Take the whole step, and look afterwards.")
    ball.move()
    if trace:
        formula = "p1 = p0 + v" if ball.rounding == "none" else "p1 = round(p0 + v)"
        trace.test("", formula, p0=ball.previous, v=ball.velocity, p1=ball.position)


def of_bounds(why: str, block: Block) -> str:
    """Add to a verdict that it is about the bounding box, if that is not the block's own shape."""
    return why if block.shape == "box" else f"bounding box only; {why}"


def show_bounds(trace: Trace, block: Block) -> None:
    """Draw the bounding box for the latest test, if that is not the block's own shape."""
    if block.shape != "box":
        trace.box(block.end_rect, "bounding box", role="bounds")


def show_clamp(
    trace: Trace, ball: MovingBall, block: Block, minor: bool = False, knows_edges: bool = True
) -> None:
    p1, r, rect = ball.position, ball.radius, block.end_rect
    is_boxed = not (knows_edges and has_own_edges(block))
    if is_boxed:
        q, d, faces = clamp_point(p1, rect), distance_to_rect(p1, rect), list(rect.faces())
    else:
        q, d = nearest_point(p1, block), distance_to(p1, block)
        faces = list(faces_of(block))
    why = "overlaps" if d < r else "touches, but only less than r counts" if d == r else "clear"
    why = of_bounds(why, block) if is_boxed else why
    formula = "q = clamp p1\nd = |p1 − q|\nd < r"
    trace.test(block.id, formula, d < r, why=why, minor=minor, p1=p1, q=q, d=d, r=r)
    trace.line(p1, q, "{d} < r" if d < r else "{d} ≥ r", role="clamp")
    trace.point(q, "q", role="clamp")
    if is_boxed:
        show_bounds(trace, block)
    if not block.wall:
        for face in faces:
            trace.line(face.midpoint, face.midpoint + face.normal, role="faces")


def show_plane(trace: Trace, face: Face, e0: Vec, e1: Vec, test: PlaneTest, why: str = "") -> None:
    """A face's plane, the leading point's step from `e0` to `e1`, and both dot products."""
    n, m, (dot1, dot2) = face.normal, face.midpoint, test
    trace.test(
        face.name,
        "dot1 = n·(m − e0)\ndot2 = n·(e1 − e0)\nratio = dot1 / dot2\n0 < ratio ≤ 1",
        test.hit,
        why=why or _plane_verdict(test),
        # Far from the plane, or leaving it, there is little to learn from the picture.
        minor=not test.hit and (dot2 > 0 or dot1 > abs(dot2) + (e1 - e0).length),
        n=n,
        m=m,
        e0=e0,
        e1=e1,
        dot1=dot1,
        dot2=dot2,
        ratio=test.ratio,
    )
    trace.line(face.start, face.end, face.name + "\n{dot1},  {dot2}\n{ratio}", role="plane")
    trace.line(m, m + n, role="normal")
    show_lengths(trace, n, m, e0, e1, test)


def show_lengths(trace: Trace, n: Vec, m: Vec, e0: Vec, e1: Vec, test: PlaneTest) -> None:
    trace.point(m, "m", role="on-plane")
    trace.line(e0, e1, role="lead")
    trace.point(e0, "e0", role="lead")
    trace.point(e1, "e1", role="lead")
    trace.line(e0, e0 + n * test.dot1, "dot1", role="dot1")
    trace.line(e0, e0 + n * test.dot2, "dot2", role="dot2")


def _plane_verdict(test: PlaneTest) -> str:
    if test.ratio is None:
        return "parallel: dot2 is 0"
    if test.hit:
        return "crosses the plane" if test.dot2 < 0 else "crosses the plane, from behind"
    if test.ratio == 0:
        return "starts on the plane, and 0 does not count"
    if test.dot2 > 0:
        return "moving away from this face"
    return "crossed the plane in an earlier frame" if test.ratio < 0 else "does not reach the plane"


def show_overlap(trace: Trace, box: Rect, block: Block, minor: bool = False) -> None:
    rect = block.end_rect
    wide, high = shared_size = rect_overlap(box, rect)
    # A level or upright segment has a box with no area. Measure how far the ball is across it.
    if not rect.width:
        wide = min(box.right - rect.x, rect.x - box.left)
    if not rect.height:
        high = min(box.bottom - rect.y, rect.y - box.top)
    overlaps = wide > 0 and high > 0
    why = of_bounds("the boxes overlap" if overlaps else "clear", block)
    trace.test(
        block.id, "wide > 0 and high > 0", overlaps, why=why, minor=minor, wide=wide, high=high
    )
    show_bounds(trace, block)
    trace.box(box, role="hitbox")
    if overlaps:
        shared = Rect(max(box.x, rect.x), max(box.y, rect.y), *shared_size)
        trace.box(shared, "{wide},  {high}", role="overlap")


def show_reflection(trace: Trace, v: Vec, n: Vec, after: Vec) -> None:
    values: dict[str, Vec | float] = {"v": v, "n": n, "vn": v.dot(n), "v'": after}
    trace.test("", "v' = v − 2(v·n)n", None, why="", minor=False, **values)


def show_swap(trace: Trace, ball: MovingBall, other: Ball, number: int, n: Vec, after: Vec) -> None:
    """A bounce off the `other` ball, whose `number` this is."""
    v, u = ball.velocity, other.velocity
    values: dict[str, Vec | float] = {"v": v, "u": u, "n": n, "v'": after, "vn": (v - u).dot(n)}
    formula, why = "vn = (v − u)·n\nv' = v − vn * n", "u is the other ball's velocity"
    trace.test(f"ball {number}", formula, None, why=why, minor=False, **values)
    trace.line(ball.position, other.position)


def flip_axis(ball: MovingBall, block: Block) -> str:
    """Games know which way a wall faces, even if they never find the side of a block."""
    if block.wall:
        return "x" if block.wall in ("left", "right") else "y"
    return ball.tuning.flip


def flip_whatever_side(ball: MovingBall, block: Block, trace: Trace, t: float = 1.0) -> None:
    """The response of the methods that never find the side."""
    axis = flip_axis(ball, block)
    trace.stage("Flip", f"Negate v{axis}, whichever side was hit.")
    flip(ball, block, axis, trace, t)


def flip(ball: MovingBall, block: Block, axis: str, trace: Trace, t: float = 1.0) -> None:
    """Negate one component of the velocity, as games do, whichever way the ball is going."""
    after = Vec(-ball.vx, ball.vy) if axis == "x" else Vec(ball.vx, -ball.vy)
    normal = (after - ball.velocity).unit()
    if trace:
        was = ball.vx if axis == "x" else ball.vy
        values = {f"v{axis}": was, f"v{axis}'": -was}
        trace.test(block.id, f"v{axis}' = −v{axis}", None, why="", minor=False, **values)
    trace.bounce(block, clamp_point(ball.position, block.end_rect), normal, after, t)
    ball.velocity = after
