"""Whatever calls a Recorder accepts, the file that it leaves can be opened."""

import contextlib
import json
import math
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import carom
from carom import CaromError

ODD = [
    0,
    -1,
    1e-320,
    0.001,
    1e6,
    -1e6,
    1e6 + 1,
    1e300,
    10**400,
    math.nan,
    math.inf,
    -math.inf,
    True,
]
usual = st.integers(1, 99) | st.floats(1, 99)
numpy_numbers = st.builds(lambda kind, n: kind(n), st.sampled_from([np.float32, np.int8]), usual)
numbers = st.sampled_from([usual] * 5 + [numpy_numbers, st.sampled_from(ODD)]).flatmap(lambda s: s)
texts = st.sampled_from(
    ["", "0", "1", "\ud800", "?", "\n", "wall-top", "block wall-top", "paddle-0"]
)
anything = st.none() | numbers | texts


def things(numbers):
    rects = st.tuples(*[numbers] * 4)
    return st.one_of(
        rects,
        st.tuples(*[numbers] * 3),
        st.builds(SimpleNamespace, rect=rects, health=anything),
        st.builds(SimpleNamespace, x=numbers, y=numbers, radius=numbers),
        st.fixed_dictionaries(dict.fromkeys("xywh", numbers)),
    )


def groups(things):
    keys = texts | st.integers(0, 2)
    return st.lists(things, max_size=4) | st.dictionaries(keys, things, max_size=4) | things


def frames(ball_numbers, velocities):
    ball, block = things(ball_numbers), things(numbers)
    hints = {
        "blocks": groups(block),
        "paddles": groups(block),
        "radius": numbers,
        "dt": numbers,
        "event": anything,
        "held": anything,
        "removed": st.lists(texts | block, max_size=2),
    }
    one = {"ball": st.none() | ball, "velocity": velocities}
    two = {"ball": st.tuples(ball, ball), "velocity": st.tuples(velocities, velocities)}
    return st.one_of(st.fixed_dictionaries(balls, optional=hints) for balls in (one, two))


BALLS = {
    "sound": frames(usual, st.tuples(usual, usual)),
    "any": frames(numbers, st.none() | st.tuples(numbers, numbers)),
}


@pytest.mark.parametrize("balls", BALLS)
@given(data=st.data(), keep=st.none() | st.integers(1, 3), title=texts, arena=st.booleans())
def test_the_file_opens(balls, data, keep, title, arena):
    Path("run.jsonl").unlink(missing_ok=True)  # the example before may have left one
    accepted, has_ball = 0, False
    with carom.Recorder(
        "run.jsonl", (99, 99) if arena else None, keep=keep, title=title
    ) as recorder:
        for call in data.draw(st.lists(BALLS[balls], min_size=1, max_size=5)):
            with contextlib.suppress(CaromError):
                recorder.frame(**call)
                accepted += 1
                has_ball |= call["ball"] is not None
    if not Path("run.jsonl").exists():
        assert balls == "any" or not has_ball
        return
    lines = [json.loads(line) for line in Path("run.jsonl").read_bytes().splitlines()[1:]]
    assert 1 <= len(lines) <= keep if keep else len(lines) == accepted
    assert carom.load_recording("run.jsonl").last_frame == len(lines) - 1


def test_the_file_opens_if_the_ball_is_lost_in_every_frame():
    with carom.Recorder("run.jsonl") as recorder:
        recorder.frame((math.nan, 0), (1, 1), radius=4)
    assert [f.kind for f in carom.judge(carom.load_recording("run.jsonl"))] == ["error"]
