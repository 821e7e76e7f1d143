"""What `exact` does from the state in which a step began."""

import math
from typing import NamedTuple

from carom.geometry import Vec
from carom.referee.records import Contact
from carom.referee.steps import BallStep
from carom.scene import Block, MovingBall
from carom.solvers import exact
from carom.tolerances import TOLERANCES
from carom.trace import Trace


class Reference(NamedTuple):
    agrees: bool
    is_close: bool
    """It ends within a near miss of where the step did, on much the same course."""
    contacts: list[Contact]
    started_inside: list[Block]
    wedged: bool


def reference_for(step: BallStep) -> Reference:
    ball = MovingBall(step.ball, gravity=step.gravity)
    trace = Trace(ball)
    met, inside, wedged = exact.solve(ball, step.blocks, trace)
    apart, change = math.dist(ball.position, step.p1), math.dist(ball.velocity, step.v1)
    agrees = apart + change <= TOLERANCES.same_state * step.radius
    is_close = apart <= step.slack and change <= TOLERANCES.pace * step.v1.length
    centres = trace.bends[len(trace.bends) - len(met) :]
    contacts = [
        Contact(contact.block, step, 0.0, Vec(*centre), contact.normal, bounced=True, left=step)
        for contact, centre in zip(met, centres, strict=True)
    ]
    return Reference(agrees, agrees or is_close, contacts, inside, wedged)
