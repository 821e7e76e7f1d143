"""Hunts in levels with slants and gravity."""

import carom
from carom.geometry import Rect
from carom.hunt.court import court_of
from carom.hunt.plan import plan_hunt
from carom.hunt.verdicts import examine

LEVEL = {
    "arena": {"rect": [0, 0, 480, 360], "open": ["bottom"]},
    "balls": [{"position": [240, 280], "velocity": [3, -4], "radius": 7}],
    "blocks": [
        {"id": "ramp", "points": [[0, 130], [170, 0]]},
        {"id": "brick", "rect": [250, 120, 60, 20], "angle": 30, "health": 1},
        {"id": "bat", "points": [[200, 336], [280, 336]], "radius": 6, "paddle": True},
    ],
}


def shots(count, **more):
    source = plan_hunt(carom.Scene.from_dict(LEVEL | more), seed=1).shots
    return [source.shot(number) for number in range(1, count)]


def test_play_reaches_the_front_of_a_bare_segment_but_not_its_back():
    court = court_of(carom.Scene.from_dict(LEVEL))
    assert court.bounds == Rect(0, 0, 480, 360)
    assert [court.contains(place) for place in ((95, 75), (160, 120), (40, 40))] == [
        True,
        True,
        False,
    ]


def test_shots_strike_every_shape_and_exact_passes_them_all():
    fired = shots(150)
    struck = {
        name for s in fired for hits in carom.simulate(s.scene).hits.values() for name in hits
    }
    assert struck >= {"ramp", "brick", "bat"}
    found = (examine(shot, lambda: "exact") for shot in fired)
    assert [one.cause for one in found if one and not one.cause.is_note] == []


def test_a_method_that_knows_only_boxes_is_caught_out():
    found = (examine(shot, lambda: "min-overlap") for shot in shots(60))
    assert {one.cause.name for one in found if one} >= {"bounding-box", "axis-for-normal"}


def test_under_gravity_a_still_ball_is_shot_at_the_speeds_of_its_fall():
    fired = shots(80, gravity=[0, 0.5], balls=[{"position": [240, 260], "radius": 7}])
    assert fired[0].speeds == (2.5, 10)
    found = (examine(shot, lambda: "exact") for shot in fired)
    assert [one.cause for one in found if one and not one.cause.is_note] == []
