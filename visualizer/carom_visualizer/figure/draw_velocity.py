"""The arrows v and v', and their parts along the normal."""

from typing import Any

from carom.geometry import Vec
from carom.scene import Ball
from carom.trace import Bounce
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.notation import shown
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.slow_bounce import ball_on_show, is_slow_bounce, way_out

_SHORTEST_ARROW = 44
_BESIDE = 10
_SMALLEST_BALL = 26
"""With a ball smaller than this on the screen, its tests would be one blot."""
_HEAD_ON = 0.4
"""The sine of the angle to the normal."""
_OFF_THE_RIM = 5
_LEAST_APART = 22
"""Of v or v', from the line of n."""


def arrow_stretch(ball: Ball, camera: Camera, scale: float = 1.0) -> float:
    """A velocity is drawn true to length if it shows, and else so many frames long."""
    wanted = max(_SHORTEST_ARROW * scale / camera.zoom, ball.width / 2 + 14 * scale / camera.zoom)
    speed = ball.velocity.length
    stretches = (digit * 10.0**power for power in range(12) for digit in (1, 2, 3, 5))
    return next((k for k in stretches if k * speed >= wanted), 1.0) if speed else 1.0


def is_split(sketch: Sketch, moment: Moment) -> bool:
    """Then v ends at the bounce, as in a textbook, and does not start at the ball."""
    return sketch.shows("split") and bool(moment.bounces)


def is_close_up(sketch: Sketch, moment: Moment) -> bool:
    ball = moment.before(moment.ball)
    size = max(ball.width, ball.height, ball.velocity.length / 2) if ball else 0
    return size * sketch.camera.zoom >= _SMALLEST_BALL * sketch.scale


def is_spread(sketch: Sketch, moment: Moment) -> bool:
    """Tell whether it is drawn as a slow bounce, with its arrows outside the ball."""
    is_a_step = not sketch.tells_a_story and is_close_up(sketch, moment)
    return is_a_step and is_slow_bounce(moment, sketch.look.layers)


def draw_plain_velocity(sketch: Sketch, ball: Ball, is_labelled: bool = False) -> None:
    stretch = arrow_stretch(ball, sketch.camera, sketch.scale)
    tail, tip = sketch.at(ball.position), sketch.at(ball.position + ball.velocity * stretch)
    sketch.arrow(tail, tip, "ball", 2.4 if is_labelled else 1.6, 1.0 if is_labelled else 0.8)
    if is_labelled:
        sketch.term("v", ball.velocity, tip, "ball", toward=(tip - tail).unit() * 4)


def draw_velocities(sketch: Sketch, moment: Moment, before: Ball) -> None:
    stretch = moment.stretch or arrow_stretch(before, sketch.camera, sketch.scale)
    after, bounces = moment.after(moment.ball), moment.bounces
    if after and sketch.is_spread:
        _draw_outside(sketch, moment, before, after, stretch)
        return
    split = bounces[0] if is_split(sketch, moment) else None
    v = split.before if split else before.velocity
    tail = split.centre - v * stretch if split else before.position
    with sketch.mark("v", "velocity"):
        more = _stretch_in_words(sketch, stretch)
        side = _draw_arrow(sketch, "v", "ball", tail, v, stretch, split, more)
        at, behind = sketch.at(tail), side - sketch.camera.turned(v).unit()
        rim = sketch.rim(before) if (tail - before.position).length < before.width / 2 else 0.0
        how: dict[str, Any] = {"rank": 3, "toward": behind, "clearance": rim}
        sketch.term("v", v, at, "ball", more=more, second_choice=True, **how)
    if split:
        _draw_parts(sketch, "v", "ball", tail, v, split.normal, stretch, moment.is_slanted(split))
    if not after or after.velocity.unit() == before.velocity.unit():
        return
    v = split.after if split else after.velocity
    tail = split.centre if split else moment.leaves_from or after.position
    if v.unit().dot(before.velocity.unit()) < -0.998:  # it would hide v
        tail += v.unit().perpendicular() * (_BESIDE * sketch.scale / sketch.camera.zoom)
    with sketch.mark("v-after", "velocity"):
        _draw_arrow(sketch, "v'", "after", tail, v, stretch, split)
        tip, onward = sketch.at(tail + v * stretch), sketch.camera.turned(v).unit() * 2
        sketch.term("v'", v, tip, "after", rank=3, second_choice=True, toward=onward)
    if split:
        _draw_parts(sketch, "v'", "after", tail, v, split.normal, stretch)


def _stretch_in_words(sketch: Sketch, stretch: float) -> str:
    return f"  drawn ×{stretch:g}" * (stretch != 1 and sketch.look.markup.labels != "symbols")


def _draw_outside(
    sketch: Sketch, moment: Moment, before: Ball, after: Ball, stretch: float
) -> None:
    """Draw v up to the ball's rim and v' away from it, each on the path, and clear of n."""
    ball = ball_on_show(moment) or before
    pixel, bounce = sketch.scale / sketch.camera.zoom, moment.bounces[0]
    across = bounce.normal.perpendicular()
    across = -across if across.dot(after.velocity + before.velocity) < 0 else across
    for name, symbol, role, start, v, sign in (
        ("v", "v", "ball", ball.position, before.velocity, -1),
        ("v-after", "v'", "after", moment.leaves_from or after.position, after.velocity, 1),
    ):
        way = v.unit() * sign
        near = start + way * (way_out(ball, start, way) + _OFF_THE_RIM * pixel)
        lacking = _LEAST_APART * pixel - (near - bounce.point).dot(across) * sign
        if lacking > 0 and way.dot(bounce.normal) > 0:
            # It moves out along the path. Nearly head on, that would not get it off n.
            slope = way.dot(across) * sign
            near += way * (lacking / slope) if slope > _HEAD_ON else across * (lacking * sign)
        inner, outer = sketch.at(near), sketch.at(near + v * (stretch * sign))
        side = (outer - inner).unit().perpendicular()
        side = -side if side.dot(sketch.camera.turned(across)) * sign < 0 else side
        more = _stretch_in_words(sketch, stretch) * (sign < 0)
        with sketch.mark(name, "velocity"):
            sketch.arrow(*((inner, outer) if sign > 0 else (outer, inner)), role, 2.4)
            for share in (0.6, 1.0):
                how: dict[str, Any] = {"toward": side * 4, "second_choice": share == 1, "rank": 3}
                place = sketch.visible_middle(inner, outer, share)
                sketch.term(symbol, v, place, role, more=more, **how)


def draw_split(sketch: Sketch, bounce: Bounce, stretch: float, names_v: bool) -> None:
    """Draw v and v' at a bounce of another step, each with its parts."""
    for name, symbol, role, tail, v in (
        ("v-next", "v", "ball", bounce.centre - bounce.before * stretch, bounce.before),
        ("v-after", "v'", "after", bounce.centre, bounce.after),
    ):
        with sketch.mark(name, "velocity"):
            if names_v or symbol != "v":
                _draw_arrow(sketch, symbol, role, tail, v, stretch, bounce)
            else:
                sketch.arrow(sketch.at(tail), sketch.at(bounce.centre), role, 2.4)
        _draw_parts(sketch, symbol, role, tail, v, bounce.normal, stretch, symbol == "v")


def _knee(tail: Vec, v: Vec, n: Vec) -> Vec:
    """The right angle under an arrow, on the level of the bounce, so its leg along n is outside."""
    along = n * v.dot(n)
    return tail + (along if v.dot(n) < 0 else v - along)


def _draw_arrow(
    sketch: Sketch,
    symbol: str,
    role: str,
    start: Vec,
    v: Vec,
    stretch: float,
    split: Bounce | None,
    more: str = "",
) -> Vec:
    """Gives the side that its label is on."""
    tail, tip = sketch.at(start), sketch.at(start + v * stretch)
    side = (tip - tail).unit().perpendicular()
    if split and side.dot(sketch.at(_knee(start, v * stretch, split.normal)) - tail) > 0:
        side = -side
    sketch.arrow(tail, tip, role, 2.4)
    share = 0.6 if not split else 0.35 if v.dot(split.normal) < 0 else 0.65
    middle = sketch.visible_middle(tail, tip, share)
    sketch.term(symbol, v, middle, role, more=more, toward=side * (4 if split else 1), rank=3)
    return side


def _draw_parts(
    sketch: Sketch,
    symbol: str,
    role: str,
    start: Vec,
    v: Vec,
    n: Vec,
    stretch: float,
    names_both: bool = False,
) -> None:
    """On an upright face the part along it is just vx or vy, and needs no label."""
    ends = start, _knee(start, v * stretch, n), start + v * stretch
    tail, knee, tip = map(sketch.at, ends)
    is_thin = min((knee - tail).length, (tip - knee).length) < 8 * sketch.scale
    if is_thin and not names_both:
        return
    far, near = (tail, tip) if v.dot(n) < 0 else (tip, tail)
    with sketch.mark("vn" if symbol == "v" else "vn-after", "split"):
        if not names_both:
            sketch.stroke([near, knee], role, 1.1, 0.65, (3.0, 3.0), ink=0.6)
        sketch.arrow(*((far, knee) if v.dot(n) < 0 else (knee, far)), role, 1.4, dash=(4.0, 3.0))
        middle, outward = sketch.visible_middle(knee, far, 0.3), (knee - near).unit() * 6
        sketch.term(f"{symbol}·n", v.dot(n), middle, role, toward=outward, rank=2)
    if names_both:
        with sketch.mark("v-along", "split"):
            sketch.arrow(
                *((knee, near) if v.dot(n) < 0 else (near, knee)), role, 1.4, dash=(4.0, 3.0)
            )
            value = shown(abs(v.cross(n)), sketch.look.decimals)
            middle, outward = sketch.visible_middle(knee, near, 0.45), (knee - far).unit() * 4
            sketch.tag(
                f"along the face: {value}", middle, role, True, value, toward=outward, rank=3
            )
