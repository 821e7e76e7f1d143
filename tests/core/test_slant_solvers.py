"""The common methods on slants, capsules and polygons: right where their idea is, and no more."""

import math
from pathlib import Path
from random import Random

import pytest

import carom
from carom import Vec
from carom.geometry import Face, edge_crossing, reflect, rotate
from carom.run.stepping import step_by_lines
from carom.solvers import BUILT_IN
from helpers import all_hits, last_state, scene

FOR_SLANTS = ("closest-point", "separating-axes", "block-frame")
FOR_ANY_EDGE = ("clamp-dot", "clamp-dot-first", "segment", "segment-backoff")
FOR_BOXES = sorted(set(BUILT_IN) - {"exact", "segment-joggle", *FOR_SLANTS, *FOR_ANY_EDGE})
CENTRE = Vec(100, 100)
FLAT_TOPPED = {
    "brick": lambda angle: {"rect": [40, 90, 120, 20], "angle": angle},
    "rounded": lambda angle: {"rect": [40, 90, 120, 20], "angle": angle, "radius": 4},
    "segment": lambda angle: {"points": [[40, 100], [160, 100]], "angle": angle},
    "capsule": lambda angle: {"points": [[40, 100], [160, 100]], "angle": angle, "radius": 6},
}
RAMP = {"points": [[0, 100], [100, 0], [100, 100]]}
FLOORS = {"points": [[0, 100], [100, 100]]}, {"points": [[100, 100], [200, 100]]}


def checks_of(run, frame):
    return [check for stage in run.traces(frame)[0].stages for check in stage.checks]


def random_shapes(random):
    """Make a scene with every kind of shape, level ones too, and perhaps gravity and collisions."""

    def place():
        return [random.randint(20, 180), random.randint(20, 180)]

    (x, y), size = place(), random.randint(10, 60)
    shapes = [
        {"rect": [*place(), size, 16], "angle": random.choice([90, 45, random.uniform(0, 360)])},
        {"rect": [*place(), 20, 20], "radius": random.choice([4, 10])},
        {"points": [[x, y], random.choice([[x + size, y], [x, y + size], [x + size, y + 31]])]},
        {"points": [place(), [random.uniform(20, 180), 100.5]], "radius": 5},
        {"points": [[y, x], [y + 50, x], [y + 20, x + 15], [y, x + 50]], "radius": size % 2 * 3},
        {"circle": [*place(), 12]},
    ]
    for shape in shapes:
        shape |= random.choice([{}, {}, {"health": 2}, {"velocity": [1, -0.5], "paddle": True}])
    balls = [
        {"position": place(), "velocity": [random.randint(-9, 9), random.randint(-9, 9)], **size}
        for size in ({"radius": 7}, {"size": [12, 8]})
    ]
    forces = random.choice([{}, {}, {"gravity": [0, 0.5]}, {"balls_collide": True}])
    arena = {"rect": [0, 0, 200, 200]}
    return carom.Scene.from_dict({"balls": balls, "blocks": shapes, "arena": arena, **forces})


@pytest.mark.parametrize("shape", FLAT_TOPPED)
@pytest.mark.parametrize("solver", [*FOR_SLANTS, *FOR_ANY_EDGE])
def test_a_face_at_any_angle_reflects_once_about_its_normal(solver, shape):
    for angle in (0, 17, 45, 90, 133, 180, 251.5, 270):
        p, v = rotate((80, 60.3), angle, CENTRE), rotate((2, 3), angle)
        run = carom.simulate(scene(list(p), list(v), FLAT_TOPPED[shape](angle)), solver, 30)
        assert all_hits(run) == ["0"], angle
        assert last_state(run)[2:] == pytest.approx(rotate((2, -3), angle)), angle


@pytest.mark.parametrize("solver", FOR_SLANTS)
@pytest.mark.parametrize(
    "block",
    [
        {"rect": [70, 90, 60, 20], "angle": 30},
        {"rect": [70, 90, 60, 20], "angle": -70, "radius": 6},
        {"points": [[70, 90], [130, 120]], "radius": 5},
        {"points": [[70, 100], [110, 70], [125, 90], [85, 120]]},
        {"circle": [100, 100, 20]},
    ],
)
def test_a_shallow_overlap_is_left_by_the_shortest_way_all_round_the_shape(solver, block):
    for degrees in range(0, 360, 11):
        start = scene([0, 0], [0, 0], block)
        q = start.blocks[0].nearest(far := CENTRE + Vec.polar(60, degrees))
        n = (far - q).unit()
        v = rotate(n * -4, 20)
        run = carom.simulate(scene(list(q + n * 6 - v), list(v), block), solver, 1)
        assert last_state(run) == pytest.approx([*(q + n * 8), *reflect(v, n)]), degrees


@pytest.mark.parametrize("solver", FOR_SLANTS)
def test_a_ball_that_is_leaving_is_pushed_out_and_not_turned(solver):
    run = carom.simulate(scene([50, 97], [1, -1], FLOORS[0]), solver, 1)
    assert (last_state(run), all_hits(run)) == (pytest.approx([51, 92, 1, -1]), [])


@pytest.mark.parametrize("solver", FOR_SLANTS)
def test_a_fast_ball_tunnels_and_a_join_snags(solver):
    assert not carom.simulate(scene([50, 80], [0, 40], FLOORS[0]), solver, 2).hits
    snagged = carom.simulate(scene([100, 90], [3, 6], *FLOORS), solver, 1)
    assert snagged.traces(1)[0].bounces[0].normal == pytest.approx((0.6, -0.8))


@pytest.mark.parametrize(
    ("solver", "state"),
    [
        ("closest-point", [100, 98, 0, 12]),  # it knows no inside
        ("separating-axes", [100, 82, 0, -12]),
        ("block-frame", [100, 82, 0, -12]),
    ],
)
def test_a_centre_that_lands_inside(solver, state):
    start = scene([100, 81], [0, 12], {"rect": [90, 40, 20, 120], "angle": 90})
    assert last_state(carom.simulate(start, solver, 1)) == pytest.approx(state)


def test_separating_axes_takes_a_box_ball_as_a_box():
    run = carom.simulate(scene([40, 40], [0, 5], RAMP, size=[20, 20]), "separating-axes", 1)
    assert last_state(run) == pytest.approx([37.5, 42.5, -5, 0])


def test_separating_axes_lets_a_ball_into_a_hollow():
    cup = {"points": [[0, 0], [10, 0], [10, 60], [50, 60], [50, 0], [60, 0], [60, 70], [0, 70]]}
    run = carom.simulate(scene([30, -20], [0, 5], cup), "separating-axes", 16)
    assert (list(run.hits), last_state(run)) == ([15], pytest.approx([30, 47, 0, -5]))


def test_separating_axes_draws_shadows_as_long_as_the_shapes_are_wide():
    brick = FLAT_TOPPED["brick"](30)
    run = carom.simulate(scene(list(rotate((110, 80), 30, CENTRE)), [0, 5], brick), FOR_SLANTS[1])
    axes = [check for check in checks_of(run, 1) if "axis" in check.name]
    lengths = [{m.role: math.dist(*m.points) for m in check.marks} for check in axes]
    assert [length["block-shadow"] for length in lengths[:2]] == pytest.approx([20, 120])
    assert [length["ball-shadow"] for length in lengths] == pytest.approx([16] * 3)
    assert [length["push"] for length in lengths] == pytest.approx(
        [check.values["depth"] for check in axes]
    )


@pytest.mark.parametrize("solver", [*FOR_BOXES, "block-frame"])
def test_a_method_for_boxes_takes_a_ramp_for_its_bounding_box_and_says_so(solver):
    on_ramp, on_box = (
        carom.simulate(scene([45, -20], [0, 3], block, tuning={"distance": 55}), solver, 12)
        for block in (RAMP, {"rect": [0, 0, 100, 100]})
    )
    assert on_ramp.hits
    assert on_ramp.states.tolist() == on_box.states.tolist()
    for run, is_shown in (on_ramp, True), (on_box, False):
        checks = checks_of(run, min(run.hits))
        boxes = {mark.points for check in checks for mark in check.marks if mark.role == "bounds"}
        assert boxes == ({((0, 0), (100, 100))} if is_shown else set())
        assert any("bounding box" in check.why for check in checks) == is_shown


def test_the_overlap_test_of_a_level_segment_agrees_with_the_flip():
    run = carom.simulate(scene([50, 82], [0, 5], FLOORS[0]), "overlap-flip", 3)
    assert list(run.hits) == [3]
    assert [checks_of(run, frame)[1].passed for frame in (2, 3)] == [False, True]


@pytest.mark.parametrize(
    ("blocks", "start", "velocity"),
    [
        ([{"points": [[40, 100], [160, 100]], "radius": 6}], [10, 101], [7, 0]),  # a round end
        (
            [{"points": [[50, 150], [100, 100]]}, {"points": [[100, 100], [150, 150]]}],
            [100, 80],
            [0, 5],
        ),
        ([FLOORS[0]], [50, 80], [0, 5]),  # a step ends on the line
    ],
)
def test_segment_finds_no_crack(blocks, start, velocity):
    run = carom.simulate(scene(start, velocity, *blocks), "segment", 12)
    assert last_state(run)[2:] == pytest.approx(-Vec(*velocity))


def test_segment_keeps_a_ball_on_its_side_of_a_slope_under_gravity():
    slope = {"points": [[0, 100], [3000, 1100]]}
    run = carom.simulate(scene([10, 90], [0, 0], slope, gravity=[0, 0.4]), "segment", 150)
    assert len(run.hits) > 5
    assert all(y <= 100 + x / 3 for x, y in run.states[:, 0, :2])


def test_segment_joggle_joggles_on_a_slant_too():
    run = carom.simulate(scene([40, 50], [1, 5], RAMP), "segment-joggle", 8)
    assert list(run.hits) == list(range(2, 9))


def test_stepping_through_clamp_dot_stays_in_its_own_file():
    lines = step_by_lines(carom.World(scene([45, 40], [0, 5], RAMP), "clamp-dot"), 0)
    assert {Path(line.file).name for line in lines} == {"clamp_dot.py"}


def test_edge_crossing_on_a_slant():
    face = Face("top-left", Vec(0, 30), Vec(40, 0), Vec(-0.6, -0.8))
    _, point, t = edge_crossing((20, 5), (20, 45), face)
    assert (*point, t) == pytest.approx((20, 15, 0.25))
    assert edge_crossing((40, -5), (40, 5), face).point == pytest.approx((40, 0))
    for start, end in ((20, 5), (20, 14)), ((41, -9), (41, 9)), ((0, 30), (40, 0)):
        assert edge_crossing(start, end, face) is None


@pytest.mark.parametrize("name", BUILT_IN)
def test_on_any_shape_the_trace_and_the_skipped_flight_are_what_really_ran(name):
    for seed in range(10):
        start = random_shapes(Random(seed))
        run = carom.simulate(start, name, 30)
        assert run.error is None
        if not start.balls_collide:
            plain = carom.simulate(start, BUILT_IN[name].step, 30)
            assert (run.states.tobytes(), run.hits) == (plain.states.tobytes(), plain.hits)
        for frame in range(1, 31):
            assert [trace.end for trace in run.traces(frame).values()] == run.balls_at(frame)
