"""Turn the ball into the block's frame, where the block is upright. Clamp there, and turn n back.

It knows rectangles, and so segments, capsules and circles, which are thin or rounded ones. Of any
other polygon it tests the bounding box. It snags at a join, and only the end position is tested.
"""

from typing import NamedTuple

from carom.geometry import EPSILON, Rect, Vec, clamp_point, rotate
from carom.geometry.polygons import edges_of
from carom.scene import Block, Blocks, MovingBall
from carom.solvers import explain
from carom.solvers.push_out import each_block, push_and_reflect
from carom.trace import Trace


class Frame(NamedTuple):
    """A block as an upright `box` about (0, 0), grown by `radius`, turned, and put at `centre`."""

    centre: Vec
    angle: float
    box: Rect
    radius: float
    is_true_shape: bool = True

    def to_world(self, point: Vec) -> Vec:
        return self.centre + rotate(point, self.angle)


def step(ball: MovingBall, blocks: Blocks, trace: Trace) -> list[Block]:
    explain.move(ball, trace)

    hits = []
    note = "Turn the centre back by the block's angle, about the block's centre c. Then clamp."
    for block in each_block(ball, blocks, trace, "Block's frame", note):
        frame = _frame_of(block)
        local = rotate(ball.position - frame.centre, -frame.angle)
        q, r = clamp_point(local, frame.box), ball.radius + frame.radius
        d = (local - q).length
        if trace:
            _show_clamp(trace, ball, block, frame, local, q)
        if d >= r:
            continue

        trace.stage("Turn back", "Find the normal in the block's frame, and turn it by the angle.")
        m, height = ((local - q) / d, d) if d > EPSILON else _nearest_side(local, frame.box)
        n = rotate(m, frame.angle)
        found = "(local − q) / d" if d > EPSILON else "the nearest side's normal"
        formula = f"m = {found}\nn = turn(m, angle)"
        trace.test(block.id, formula, local=local, q=q, d=d, m=m, angle=frame.angle, n=n)
        if push_and_reflect(ball, block, n, r - height, trace):
            hits.append(block)
    return hits


def _nearest_side(inside: Vec, box: Rect) -> tuple[Vec, float]:
    """Give the normal of the side nearest to a point in the box, and its height over that side."""
    heights = ((face.normal, face.normal.dot(inside - face.start)) for face in box.faces())
    return max(heights, key=lambda side: side[1])


def _frame_of(block: Block) -> Frame:
    centre, outline = block.rect.centre, block.outline
    if outline and not _is_rectangle(outline.corners):
        box = Rect(-block.width / 2, -block.height / 2, block.width, block.height)
        return Frame(centre, 0.0, box, 0.0, is_true_shape=False)
    angle = block.angle
    if outline and not outline.rect:
        angle = (outline.long_axis.angle + 90) % 180 - 90
    box = Rect.around(*(rotate(point - centre, -angle) for point in block.points))
    return Frame(centre, angle, box, block.radius)


def _is_rectangle(corners: tuple[Vec, ...]) -> bool:
    """Tell whether every corner is square. A segment and a point count as thin rectangles."""
    if len(corners) != 4:
        return len(corners) < 3
    sides = [end - start for start, end in edges_of(corners)]
    return all(abs(sides[i].unit().dot(sides[i - 1])) <= EPSILON for i in range(4))


def _show_clamp(
    trace: Trace, ball: MovingBall, block: Block, frame: Frame, local: Vec, q: Vec
) -> None:
    """Draw the block's own axes in the scene, and the centre's coordinates along them."""
    p1, c, d, r = ball.position, frame.centre, (local - q).length, ball.radius + frame.radius
    why = "overlaps" if d < r else "clear"
    if frame.radius:
        why += "; r is both radii together"
    trace.test(
        block.id,
        "local = turn(p1 − c, −angle)\nq = clamp local\nd = |local − q|\nd < r",
        d < r,
        why=why if frame.is_true_shape else explain.of_bounds(why, block),
        p1=p1,
        c=c,
        angle=frame.angle,
        local=local,
        q=q,
        d=d,
        r=r,
    )
    if not frame.is_true_shape:
        trace.box(block.rect, "bounding box", role="bounds")
    if not block.wall:
        foot = frame.to_world(Vec(local.x, 0.0))
        wide, high = (size / 2 + frame.radius + ball.radius for size in frame.box[2:])
        for reach in Vec(max(wide, abs(local.x)), 0.0), Vec(0.0, high):
            trace.line(frame.to_world(-reach), frame.to_world(reach), role="axis")
        trace.line(c, foot, "{local}", role="push")
        trace.line(foot, p1, role="push")
        trace.point(c, "c,  {angle}")
    trace.line(p1, frame.to_world(q), "{d} < r" if d < r else "{d} ≥ r", role="clamp")
    trace.point(frame.to_world(q), role="clamp")
