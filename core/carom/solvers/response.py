"""The velocity with which `exact` leaves a contact.

Gravity g is added between frames, so a frame's velocity v is that of its middle. At time t the ball
truly goes at v + g(t − ½). Turning that velocity, and not v, keeps |v + g(t − ½)|²/2 − g·p the same
through every bounce, as it is in free flight. So the ball neither gains nor loses height.
"""

import math
from typing import Literal, NamedTuple

from carom.geometry import EPSILON, Vec, clamp, reflect
from carom.scene import Block, MovingBall
from carom.solvers.contacts import Contact

Law = Literal["reflect", "back", "steer", "rest"]


class Response(NamedTuple):
    velocity: Vec
    law: Law
    """With "rest" the ball only lies or rolls on the block, which is no hit."""


def gravity_lag(ball: MovingBall, now: float) -> Vec:
    """Return what gravity has added by `now` to the velocity of the frame's middle."""
    return ball.gravity * (now - 0.5)


def respond(ball: MovingBall, contacts: list[Contact], now: float, is_cornered: bool) -> Response:
    """Work out the new velocity. `is_cornered` says that it has not moved since its last turn."""
    if not (ball.gravity[0] or ball.gravity[1]):
        return _turn(ball, ball.velocity, contacts, now)
    lag, carried = gravity_lag(ball, now), contacts[0].block.velocity
    true = ball.velocity + lag - carried
    if is_cornered and true.length <= ball.gravity.length:
        return Response(carried, "rest")
    n = min((contact.normal for contact in contacts), key=(ball.velocity - carried).dot)
    # A touch that is slower than one frame's fall is the ball's weight, and no blow.
    rests = abs(true.dot(n)) <= -ball.gravity.dot(n)
    after, law = _turn(ball, ball.velocity + lag, contacts, now, steers=not rests)
    return Response(carried + _keep_out(after - lag - carried, lag, n), "rest" if rests else law)


def _keep_out(v: Vec, lag: Vec, n: Vec) -> Vec:
    """A hop too small to outlast the frame would sink in. Slide instead, with the same energy."""
    sinking = -v.dot(n)
    if sinking < -EPSILON:
        return v
    if sinking < EPSILON:
        return v + n * sinking
    true = v + lag
    along = true - n * true.dot(n)
    speed = math.sqrt(clamp(true.dot(true) - lag.dot(n) ** 2, 0.0, along.dot(along)))
    return along.unit() * speed + n * lag.dot(n) - lag


def _turn(
    ball: MovingBall, velocity: Vec, contacts: list[Contact], now: float, steers: bool = True
) -> Response:
    """Turn `velocity` as the block sees it."""
    carried = contacts[0].block.velocity
    v = velocity - carried
    sides = [v.cross(contact.normal) for contact in contacts]
    is_head_on = contacts[0].feature == "corner" and abs(sides[0]) <= EPSILON
    if min(sides) < 0 < max(sides) or is_head_on:
        return Response(carried - v, "back")
    contact = min(contacts, key=lambda contact: v.dot(contact.normal))
    steered = _steer(ball, velocity.length, contact, now) if steers else None
    # A paddle that moves faster than the steered ball would only hit it again.
    if steered is not None and (steered - carried).dot(contact.normal) > 0:
        return Response(steered, "steer")
    return Response(carried + reflect(v, contact.normal), "reflect")


def _steer(ball: MovingBall, speed: float, contact: Contact, now: float) -> Vec | None:
    """Off a paddle's long face: at the old speed, and further off the normal toward its ends."""
    paddle, n = contact.block.after(now), contact.normal
    if not (paddle.paddle and paddle.steer and contact.feature == "face"):
        return None
    if (side := _long_side(paddle, n)) is None:
        return None
    middle, along, length = side
    offset = clamp(along.dot(ball.position - middle) / (length / 2), -1, 1)
    outward, sideways = Vec.polar(speed, paddle.steer * offset)
    return n * outward + along * sideways


def _long_side(paddle: Block, n: Vec) -> tuple[Vec, Vec, float] | None:
    """Give the paddle's middle, direction and length along the face `n`. None for a short face."""
    if paddle.outline:
        along = n.perpendicular()
        if abs(along.dot(paddle.outline.long_axis)) < math.sqrt(0.5):
            return None
        reaches = [along.dot(point) for point in paddle.points]
        low, high = min(reaches) - paddle.radius, max(reaches) + paddle.radius
        return along * ((low + high) / 2), along, high - low
    along, length = (Vec(1, 0), paddle.width) if n.y else (Vec(0, 1), paddle.height)
    if paddle.shape == "round" or length < max(paddle.width, paddle.height):
        return None
    return paddle.rect.centre, along, length
