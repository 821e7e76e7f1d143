"""Short runs whose verdict hangs on one condition of one rule."""

import pytest

import carom
from carom.referee import Referee
from helpers import cases, write_recording

ON_THE_WHOLE_RUN = ("house-rule", "loop", "stall", "units", "hitbox")


def positions(ball):
    return {key: value for key, value in ball.items() if key != "velocity"}


def pixels(ball):
    return positions(ball) | {"position": [round(n) for n in ball["position"]]}


LOGGED_BALLS = {"log": lambda ball: ball, "positions": positions, "pixels": pixels}


@pytest.mark.parametrize("case", cases("verdicts.jsonl"), ids=lambda case: case["solver"])
def test_a_verdict(case):
    run = carom.simulate(carom.Scene.from_dict(case["scene"]), case["solver"], case["frames"])
    if logged := LOGGED_BALLS.get(case["form"]):
        run = carom.load_recording(write_recording("run.jsonl", run, logged))
    referee = Referee(run, trusts_exact=case["form"] != "untrusted")
    referee.advance(run.last_frame)
    found = [f for f in referee.findings() if f.kind not in ON_THE_WHOLE_RUN]
    assert [[f.kind, f.frame, f.last_frame, f.blocks] for f in found] == case["findings"]
