"""What no player would mind is not blamed in a game that test shots have measured."""

import pytest

from carom.run.measured import Measured
from flights import BRICK, Flight, arena, faults

LOW_PADDLE = {"id": "p", "rect": [100, 240, 100, 12], "paddle": True}
NEIGHBOUR = {"id": "b", "rect": [178, 100, 64, 32], "health": 1}


def measured(flight):
    run = flight.recorded()
    run.measured = Measured()
    run.settle()
    return run


@pytest.mark.parametrize(("start", "vy", "wanted"), [(280, -4, []), (210, 4, ["no-bounce"])])
def test_only_a_ball_that_comes_back_into_play_may_pass_a_paddle(start, vy, wanted):
    flight = Flight((130, start), LOW_PADDLE, arena=arena()).fly((1, vy), 17)
    assert faults(measured(flight)) == wanted


@pytest.mark.parametrize(("x", "wanted"), [(184, []), (185.5, ["wrong-block"])])
def test_a_brick_that_is_only_clipped_between_frames_need_not_break(x, wanted):
    flight = Flight((x, 154), BRICK, NEIGHBOUR, size=[16, 16]).fly((-3.5, -4.5), 4).hits("a")
    assert faults(measured(flight.fly((-3.5, 4.5), 6))) == wanted
