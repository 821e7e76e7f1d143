"""A wall that flattens the ball's path is a stall at once, and a rattle names its own surface."""

import pytest

from flights import Flight, arena, findings, kinds


def off_the_left(after, *blocks, frames=8):
    return Flight((68, 100), *blocks, arena=arena("bottom")).fly((-6, 3), 10).fly(after, frames)


@pytest.mark.parametrize("has_velocity", [True, False])
def test_a_wall_that_leaves_the_ball_level_is_a_stall_at_once(has_velocity):
    found = findings(off_the_left((6, 0)).recorded(has_velocity))
    (stall,) = (note for note in found if note.kind == "stall")
    assert (stall.frame, stall.blocks) == (10, ["wall-left"])
    assert "exactly level" in stall.message


def test_a_paddle_a_serve_and_a_slight_slope_are_no_stall():
    paddle = {"id": "p", "rect": [0, 100, 6, 60], "paddle": True}
    served = off_the_left((-6, 3), frames=0).to((200, 150), (6, 0)).fly((6, 0), 8)
    for flight in (off_the_left((6, 0), paddle), off_the_left((6, 0.1)), served):
        assert "stall" not in kinds(flight.recorded())


def test_a_rattle_in_a_paddle_is_not_put_on_the_wall_that_was_touched_before():
    paddle = {"id": "p", "rect": [20, 20, 24, 70], "paddle": True}
    flight = Flight((64, 20), paddle, size=(20, 20), arena=arena("left")).fly((-4, -4), 3)
    for way in (1, -1, 1, -1, 1):
        flight.fly((way, 4))
    (stuck,) = findings(flight.fly((4, 4), 8).recorded(), "fault")
    assert (stuck.kind, stuck.blocks) == ("stuck", ["p"])
