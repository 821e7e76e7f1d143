import pytest

import carom
from carom import CaromError
from helpers import kinds, scene, write_recording

THICK = {"rect": [0, 0, 200, 200]}
THIN = THICK | {"thickness": 4}


@pytest.mark.parametrize("x", [170, 175, 185])
def test_a_ball_that_jumps_a_thin_wall_escapes_where_a_thick_one_catches_it(x):
    thick, thin = (scene([x, 100], [45, 0], arena=a, frames=3) for a in (THICK, THIN))
    assert kinds(carom.simulate(thick, "min-overlap"), "fault") == []
    assert kinds(carom.simulate(thin, "min-overlap"), "fault") == ["escape"]
    assert kinds(carom.simulate(thin, "exact")) == []


@pytest.mark.parametrize("speed", [1, 3, 7, 15])
def test_a_ball_that_goes_through_a_thin_wall_at_any_speed_escapes(speed):
    start = scene([170, 100], [speed, 0], arena=THIN, frames=60)
    assert kinds(carom.simulate(start, lambda ball, blocks: ball.move()), "fault") == ["escape"]


def test_the_thickness_is_saved_only_if_it_is_not_the_default():
    thin, thick = (scene([9, 9], [1, 0], arena=a) for a in (THIN, THICK))
    assert carom.loads(carom.dumps(thin)).all_blocks.get("wall-right").rect == (200, -4, 4, 208)
    assert thick.to_dict()["arena"] == THICK


def test_a_log_may_give_the_thickness():
    run = carom.simulate(scene([170, 100], [5, 3], arena=THIN))
    recording = carom.load_recording(write_recording("run.jsonl", run))
    assert (recording.scene.arena.thickness, recording.warnings) == (4, [])


@pytest.mark.parametrize("thickness", [0, -3, "thin", float("nan")])
def test_a_bad_thickness_is_named(thickness):
    with pytest.raises(CaromError, match=r"arena\.thickness"):
        scene([9, 9], [1, 0], arena=THICK | {"thickness": thickness})
    with pytest.raises(CaromError, match=r"arena\.thickness"):
        scene([9, 9], [1, 0]).replace(arena=carom.Arena(carom.Rect(0, 0, 9, 9), (), thickness))
