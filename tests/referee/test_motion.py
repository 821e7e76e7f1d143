"""Velocities and turns, from positions alone."""

import numpy as np
import pytest

import carom
from carom.run.run import get_steps
from flights import PADDLE, SOLID, Flight, faults, learnt
from games import Game
from helpers import ROOT, write_lines


@pytest.mark.parametrize(
    ("habits", "frames_out", "error"),
    [
        ({}, 0, 1e-6),
        ({"dt": True, "uneven": True}, 0, 1e-6),
        ({"digits": 1}, 1, 0.02),
        ({"digits": 0}, 1, 0.2),
        ({"speeds_up": True, "box": True}, 0, 1e-6),
    ],
)
def test_the_fitted_turns_and_velocities_are_the_true_ones(habits, frames_out, error):
    true, fitted = (Game(frames=700, velocity=v, **habits).record() for v in (True, False))
    assert len(true.turns()) > 15
    for one, other in ((true, fitted), (fitted, true)):
        apart = np.abs(np.subtract.outer(one.turns(), other.turns())).min(axis=1)
        assert np.quantile(apart, 0.9) <= frames_out
    slips = np.abs(true.states - fitted.states)[:, 0, 2:].max(axis=1) * get_steps(true).paces(
        0, 699
    )
    assert np.quantile(slips, 0.9) <= error


def fitted(*steps):
    flight = Flight((0, 0))
    for step in steps:
        flight.fly(step)
    return flight.recorded(velocity=False).states[:-1, 0, 2:].round(6).tolist()


IN, OUT = [[3, 4]] * 4, [[-2, -5]] * 4


def test_a_step_that_holds_a_bounce_began_as_the_one_before():
    assert fitted(*IN, [1, -1], *OUT) == [*IN, [3, 4], *OUT]


def test_a_whole_step_between_two_bounces_is_its_own_run():
    steps = [*IN, [-3, 4], *[[-3, -4]] * 4]
    assert fitted(*steps) == steps


def test_two_steps_that_each_hold_a_bounce():
    assert fitted(*IN, [-1, 4], [-3, 1], *[[-3, -4]] * 4)[4:7] == [[3, 4], [-3, 4], [-3, -4]]


def test_a_jitter_of_uneven_steps_keeps_every_turn():
    steps = [*IN, [7, -4], [1, 4], [9, -4], [2, 4], *OUT]
    assert np.sign(fitted(*steps)).tolist() == np.sign(steps).tolist()


def test_a_push_back_is_no_turn():
    assert fitted(*IN, [3, -0.5], *IN) == [*IN, [3, 4], *IN]


def test_a_long_frame_is_no_teleport_but_a_jump_aside_is():
    flight = Flight((0, 0), SOLID | {"rect": [900, 900, 9, 9]}).fly((3, 4), 12)
    assert faults(flight.fly((30, 40)).fly((3, 4), 12).recorded(velocity=False)) == []
    assert faults(flight.fly((60, 4)).fly((3, 4), 12).recorded(velocity=False)) == ["teleport"]


def test_a_ball_that_stands_in_a_paddle_is_stuck_unless_the_game_is_paused():
    def standing(paddle_moves):
        flight = Flight((150, 80), PADDLE).fly((0, 4), 4)
        for frame in range(12):
            rect = [100 + frame * paddle_moves, 100, 100, 12]
            flight.wait(1).logs(blocks=[PADDLE | {"rect": rect}])
        return faults(flight.fly((0, -4), 9).recorded(velocity=False))

    assert (standing(1), standing(0)) == (["stuck"], [])


def test_dt_in_milliseconds_is_named():
    lines = [
        {"balls": [{"position": [4 * n, 0], "velocity": [250, 0], "radius": 5}], "dt": 16}
        for n in range(12)
    ]
    (note,) = carom.judge(carom.load_recording(write_lines("run.jsonl", lines)))
    assert (note.kind, "milliseconds" in note.message) == ("units", True)


def test_a_released_recording_with_zeros_for_velocities_is_judged_by_its_positions():
    paths = sorted((ROOT / "tests/data/format-1").glob("*.jsonl"))
    runs = [carom.load_recording(path) for path in paths]
    assert sorted("no velocities" in learnt(run) for run in runs) == [False, True]


def test_the_recorders_example_has_the_same_faults_with_no_velocity():
    source = (ROOT / "examples/with_recorder.py").read_text("utf-8")
    found = []
    for text in (source, source.replace("frame(ball, velocity,", "frame(ball,")):
        game = {"__name__": "game"}
        exec(text, game)
        game["main"](auto=True)
        run = carom.load_recording("run.jsonl")
        found.append([(f.kind, f.frame) for f in carom.judge(run) if f.severity == "fault"])
    assert "no velocities" in learnt(run)
    assert found[0] == found[1] == [("wrong-side", 37), ("wrong-side", 126)]
