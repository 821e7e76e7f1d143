"""The causes that a game's solid map gives. Each is a measured fact, and must bear on the fault."""

from collections.abc import Sequence
from itertools import pairwise

from carom.geometry import Point, Vec, nearest_on_segment
from carom.referee.causes.evidence import Evidence
from carom.referee.rules import Ruling
from carom.run.measured import Measured
from carom.run.run import get_steps

_MOST_FRAMES = 200


def hitbox_cause(fault: Ruling, evidence: Evidence, measured: Measured) -> tuple[str, str] | None:
    """Give the cause's name and its fact, if the fault comes from how a block is tested."""
    step, contact = fault.step, fault.contact
    blocks = fault.blocks
    if fault.kind == "phantom" and not blocks:  # a hitbox may reach far beyond its block
        blocks = step.blocks.near(step.ball.rect, 10 * step.ball.width)
    for block in blocks:
        outline = measured.outline_of(block)
        if not (outline and outline.fact):
            continue
        polygon, reach = outline.around(block), step.v0.length + step.slack
        if fault.kind == "phantom":
            applies = _depth(step.p1, polygon) >= -reach
        elif contact is None or fault.kind == "stuck":
            applies = False
        elif fault.kind in ("no-bounce", "tunnel"):
            applies = all(_depth(at, polygon) < step.slack for at in _path_through(fault))
        else:  # it turned late or early, and by then at another face or block
            is_untimely = abs(_depth(contact.centre, polygon)) > step.radius / 2
            is_one_axis = fault.kind == "wrong-side" and evidence.only_axis
            applies = (
                fault.kind in ("wrong-side", "wrong-block") and is_untimely and not is_one_axis
            )
        if applies:
            return outline.form, outline.fact
    return None


def _path_through(fault: Ruling) -> list[Vec]:
    """List places of the ball's centre while it was on the block, some of them between frames."""
    contact, run = fault.contact, fault.step.run
    assert contact
    last = min(contact.left.frame if contact.left else run.last_frame, contact.frame + _MOST_FRAMES)
    path = [contact.step.p0, contact.step.p1]
    for frame in range(contact.frame + 1, last + 1):
        ball = run.ball_at(frame, contact.step.number)
        if ball is None or get_steps(run).placed(frame, frame)[0, contact.step.number]:
            break
        path.append(ball.position)
    return [a + (b - a) * (n / 8) for a, b in pairwise(path) for n in range(8)]


def _depth(point: Point, polygon: Sequence[Vec]) -> float:
    """Measure how far inside a polygon a point is. Outside, it is below 0."""
    edges = list(pairwise([*polygon, *polygon[:1]]))
    x, y = point
    gaps = ((nearest_on_segment(point, a, b) - point).length for a, b in edges)
    crossings = sum(
        (a.y > y) != (b.y > y) and x < a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y) for a, b in edges
    )
    return min(gaps, default=float("inf")) * (1 if crossings % 2 else -1)
