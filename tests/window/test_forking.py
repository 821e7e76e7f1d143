"""Forking a recording, and a solver's constants, in the real window."""

import pytest

import carom
from carom import Recording
from helpers import BRICK, scene, write_lines, write_recording


def side_hit():
    start = scene([30, 95], [4, 1], BRICK | {"health": 1}, size=[12, 12], frames=40)
    return str(write_recording("run.jsonl", carom.simulate(start, "overlap-flip")))


def test_fork_starts_before_the_contact_and_shows_the_same_fault(window):
    w = window(side_hit())
    fault = w.bench.fault_on_show
    w.click("Fork")
    assert (w.bench.run.solver, w.bench.fault_on_show.kind) == ("overlap-flip", "wrong-side")
    assert w.bench.fault_on_show.frame == fault.frame
    assert w.bench.messages.current.text.startswith(
        f"Copied from frame {fault.frame - 3} of the recording, under overlap-flip, which gives"
    )


def test_fork_says_when_no_solver_gives_the_fault(window):
    places = [50 + 3 * n + 200 * (n > 9) for n in range(20)]
    lines = [{"balls": [{"position": [x, 50], "velocity": [3, 0], "radius": 5}]} for x in places]
    w = window(str(write_lines("run.jsonl", lines)))
    w.click("Fork")
    assert "No built-in solver gives this teleport fault." in w.bench.messages.current.text
    assert not w.bench.revision.forked_from.reproduced


def test_a_ball_that_is_dragged_on_a_fault_stays_under_the_pointer(window):
    w = window(side_hit())
    start = w.at(w.bench.chosen_ball.position)
    w.press(start)
    for offset in ((-6, 4), (-30, 20)):
        w.move(start + offset)
        assert w.at(w.bench.chosen_ball.position) == pytest.approx(start + offset, abs=2)
    w.release()
    assert (isinstance(w.bench.run, Recording), w.bench.run.solver) == (False, "overlap-flip")


def test_a_larger_k_mends_the_threshold_preset(window):
    w = window("past-threshold")
    assert w.bench.fault_on_show.kind == "no-bounce"
    w.enter("threshold", "0")
    assert (w.bench.scene.tuning.threshold, w.bench.messages.current.is_error) == (5, True)
    w.enter("threshold", "12")
    assert (w.bench.scene.tuning.threshold, w.bench.fault_on_show) == (12, None)
