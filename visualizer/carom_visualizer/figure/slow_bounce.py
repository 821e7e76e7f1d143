"""A bounce whose step is about as short as the ball is wide.

Drawn as it is, its balls and arrows would all lie on one spot. So it gets one ball, with v, v' and
n standing outside it.
"""

from collections.abc import Collection

from carom.geometry import Vec
from carom.scene import Ball
from carom_visualizer.figure.moment import Moment

_LONGEST_STEP = 1.25
"""In widths of the ball."""


def is_slow(moment: Moment) -> bool:
    before, after = moment.setting_out(moment.ball), moment.after(moment.ball)
    if not (before and after):
        return False
    step = max(before.velocity.length, (after.position - before.position).length)
    return 0 < step < _LONGEST_STEP * max(before.width, before.height)


def is_slow_bounce(moment: Moment, layers: Collection[str]) -> bool:
    """Tell whether it is drawn so. A stage, or a picture with every test, never is."""
    if "story" not in layers or "split" in layers or moment.stage is not None or moment.rivals:
        return False
    before, after = moment.setting_out(moment.ball), moment.after(moment.ball)
    if not (before and after and moment.bounces) or moment.meetings:
        return False
    is_turned = after.velocity.unit() != before.velocity.unit()
    return is_turned and any(before.velocity) and is_slow(moment)


def ball_on_show(moment: Moment) -> Ball | None:
    """Give the chosen ball where it is drawn: at the time `t`, or else as the step begins."""
    ball = moment.before(moment.ball)
    place = None if moment.t is None else moment.place_at(moment.ball, moment.t)
    return ball.at(place) if ball and place else ball


def way_out(ball: Ball, start: Vec, way: Vec) -> float:
    """Measure how far it is from `start`, along the unit vector `way`, until the ball is passed."""
    offset = ball.position - start
    if ball.shape == "round":
        return max(0.0, offset.dot(way) + max(0.0, ball.radius**2 - offset.cross(way) ** 2) ** 0.5)
    halves = ball.width / 2, ball.height / 2
    sides = zip(offset, way, halves, strict=True)
    return max(0.0, min((at / u + half / abs(u) for at, u, half in sides if u), default=0.0))
