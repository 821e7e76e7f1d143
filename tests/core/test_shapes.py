"""`exact` on turned bricks, segments, capsules and polygons."""

import math
from random import Random

import numpy as np
import pytest

import carom
from carom.geometry import sweep, sweep_many
from carom.scene.shaping import moved_by, turned_by
from helpers import all_hits, last_state, scene
from shapes import core_of, depth, first_touch, gap, random_ball, random_field, random_shape

RAMP = {"id": "ramp", "points": [[0, 100], [100, 0]]}
NOTCH = [[0, 0], [50, 80], [100, 0], [100, 100], [0, 100]]


def test_a_slant_of_45_degrees_turns_a_rise_into_a_flight_to_the_right():
    run = carom.simulate(scene([50, 70], [0, -10], RAMP, radius=5 * math.sqrt(2)), frames=2)
    assert last_state(run) == pytest.approx([60, 60, 10, 0])
    assert all_hits(run) == ["ramp"]


def test_an_angle_turns_from_x_toward_y_about_the_centre():
    (block,) = scene([0, 0], [0, 0], {"rect": [170, 190, 60, 20], "angle": 30}).blocks
    assert block.rect.centre == pytest.approx((200, 200))
    assert block.faces()[0].normal == pytest.approx((0.5, -math.sqrt(0.75)))
    assert [face.name for face in block.faces()][:2] == ["top-right", "bottom-right"]


def test_a_radius_grows_points_but_keeps_the_size_of_a_rect():
    assert carom.Block.from_points("a", [(0, 0), (10, 0)], 3).rect == (-3, -3, 16, 6)
    pill = carom.Block.from_rect("a", (0, 0, 80, 12), radius=6)
    assert (pill.rect, pill.points) == ((0, 0, 80, 12), ((6, 6), (74, 6)))
    disc = carom.Block.from_rect("a", (0, 0, 12, 12), radius=6)
    assert disc.nearest((6, 20)) == (6, 12)


@pytest.mark.parametrize("seed", range(25))
def test_single_bounces_agree_with_an_independent_oracle(seed):
    random, bounces = Random(seed), 0
    for _ in range(16):
        keys = random_shape(random, 0, 0, 80)
        carried = random.choice([(0, 0), (random.uniform(-9, 9), random.uniform(-9, 9))])
        start = carom.Vec.polar(90, random.uniform(0, 360))
        toward = carom.Vec(random.uniform(-35, 35), random.uniform(-35, 35)) - start
        ball = random_ball(random, start, 0) | {"velocity": list(toward + carried)}
        made = carom.Scene.from_dict({"balls": [ball], "blocks": [keys | {"velocity": carried}]})
        expected = first_touch(made.balls[0], toward, *core_of(keys))
        found = carom.simulate(made, frames=1).traces(1)[0].bounces
        assert bool(found) == bool(expected), made
        if expected:
            bounces += 1
            assert found[0].t == pytest.approx(expected[0], abs=1e-8), made
            assert found[0].normal == pytest.approx(expected[1], abs=1e-4), made
            v, n = toward, carom.Vec(*expected[1])
            assert found[0].after - carried == pytest.approx(v - n * 2 * v.dot(n), abs=0.05), made
            there = made.blocks[0].after(found[0].t)
            assert (there.nearest(found[0].point) - found[0].point).length < 1e-6
            assert carom.geometry.distance_to_rect(
                found[0].point, made.balls[0].at(found[0].centre).rect
            ) == pytest.approx(0, abs=1e-5)
    assert bounces >= 4


@pytest.mark.parametrize("seed", range(40))
def test_it_never_ends_inside_a_shape_and_keeps_its_speed(seed):
    run = carom.simulate(random_field(Random(seed)), "exact", 40)
    speeds = np.hypot(run.states[:, 0, 2], run.states[:, 0, 3])
    assert speeds == pytest.approx(speeds[0], rel=1e-9)
    for frame in range(1, 41):
        assert max(depth(run.ball_at(frame), block) for block in run.scene.blocks) < 1e-6


@pytest.mark.parametrize("seed", range(40))
def test_skipping_clear_frames_gives_the_bits_of_stepping(seed):
    made = random_field(Random(seed), moving=seed % 2)
    world, run = carom.World(made), carom.simulate(made, "exact", 120)
    for frame in range(1, 121):
        world.step([])
        assert world.balls == run.balls_at(frame)


@pytest.mark.parametrize("seed", range(30))
def test_a_start_inside_moves_to_the_nearest_free_place(seed):
    random = Random(seed)
    shapes = [random_shape(random, random.uniform(-20, 20), 0, 80) for _ in range(3)]
    start = core_of(shapes[0])[0][0]
    made = carom.Scene.from_dict({"balls": [random_ball(random, start, 0)], "blocks": shapes})
    ball = carom.simulate(made, frames=1).ball_at(1)
    assert max(depth(ball, block) for block in made.blocks) < 1e-6
    push = (ball.position - start).length
    for _ in range(150):
        nearer = carom.Vec.polar(push * random.uniform(0.7, 0.999), random.uniform(0, 360)) + start
        assert min(gap(ball, nearer, *core_of(keys)) for keys in shapes) <= 0


@pytest.mark.parametrize("size", [None, [16, 16]])
@pytest.mark.parametrize("angle", [0, 17, 45, 200])
@pytest.mark.parametrize("joined", ["segments", "bricks", "concave"])
def test_a_ball_that_skims_a_join_does_not_snag(joined, angle, size):
    def turn(*points):
        return [list(carom.geometry.rotate(point, angle)) for point in points]

    blocks = {
        "segments": [turn((0, 0), (50, 0)), turn((50, 0), (100, 0))],
        "bricks": [turn((x, 0), (x + 50, 0), (x + 50, 9), (x, 9)) for x in (0, 50)],
        "concave": [turn((0, 0), (50, 0), (100, 0), (100, 40), (50, 5), (0, 40))],
    }[joined]
    (n,), (v,) = turn((0, -1)), turn((7, 0))
    reach = 8 * (abs(n[0]) + abs(n[1])) if size else 8
    made = scene(*turn((3, -reach)), v, *({"points": b} for b in blocks), size=size)
    run = carom.simulate(made, frames=13)
    assert all_hits(run) == []
    # Straight at the join, it is one bounce off one flat face.
    (start,), (down,) = turn((47, -reach - 4)), turn((3, 4))
    run = carom.simulate(made.replace(balls=(made.balls[0].at(start).going(down),)), frames=2)
    assert last_state(run)[2:] == pytest.approx(turn((3, -4))[0])
    assert len(all_hits(run)) == 1


@pytest.mark.parametrize("size", [None, [6, 6]])
@pytest.mark.parametrize("degrees", [60, 20, 5, 1])
def test_a_ball_comes_back_out_of_an_acute_wedge(degrees, size):
    half = 900 * math.tan(math.radians(degrees / 2))
    sides = ({"points": [[900, 0], [0, y]]} for y in (half, -half))
    run = carom.simulate(scene([0, 0.5], [30, 0.1], *sides, radius=3, size=size), frames=200)
    x, _, vx, vy = last_state(run)
    assert x < 0
    assert math.hypot(vx, vy) == pytest.approx(math.hypot(30, 0.1))


def test_a_notch_in_one_block_sends_the_ball_back_and_takes_one_hit():
    run = carom.simulate(scene([50, 0], [0, 9], {"points": NOTCH, "health": 5}), frames=10)
    assert last_state(run)[2:] == pytest.approx([0, -9])
    assert run.blocks_at(10)[0].health == 4


@pytest.mark.parametrize(
    "shape",
    [
        {"points": [[106, 106], [174, 106]], "radius": 6},
        {"rect": [100, 100, 80, 12], "radius": 3},
        {"points": [[110, 100], [170, 100], [180, 112], [100, 112]]},
    ],
)
def test_any_shape_steers_as_a_paddle_as_a_rect_does(shape):
    run = carom.simulate(scene([160, 88], [0, 5], shape | {"paddle": True, "steer": 60}), frames=1)
    assert last_state(run)[2:] == pytest.approx([2.5, -5 * math.sqrt(0.75)])


def test_a_game_moves_a_capsule_paddle_by_its_box():
    paddle = carom.Block.from_points("bat", [(0, 100), (60, 100)], 5, paddle=True)
    world = carom.World(scene([230, 85], [0, 4]).replace(blocks=(paddle,)))
    world.place(paddle.replace(x=195))
    assert [hit.block.points for hit in world.step()] == [((200, 100), (260, 100))]
    with pytest.raises(carom.CaromError, match="its size comes from its outline"):
        world.place(paddle.replace(width=90))


@pytest.mark.parametrize("seed", range(10))
def test_many_sweeps_and_least_distances_agree_with_single_tests(seed):
    random = Random(seed)
    made = random_field(random)
    shapes = [block.grown_by(made.balls[0]) for block in made.blocks]
    starts = [carom.Vec(random.uniform(0, 400), random.uniform(0, 300)) for _ in range(60)]
    steps = [carom.Vec.polar(60, random.uniform(0, 360)) for _ in starts]
    for start, step, t in zip(starts, steps, sweep_many(starts, steps, shapes).t, strict=True):
        touches = [touch.t for shape in shapes if (touch := sweep(start, step, shape))]
        assert t == pytest.approx(min((t for t in touches if t <= 1), default=math.inf))
        sampled = min(shapes[0].distance(start + step * (n / 60)) for n in range(61))
        assert sampled - 0.5 <= shapes[0].least_distance(start, start + step) <= sampled + 1e-9


@pytest.mark.parametrize("seed", range(10))
def test_a_scene_with_shapes_is_saved_and_opened_to_the_bit(seed):
    made = random_field(Random(seed), gravity=[0.1, 0.3], balls_collide=True)
    assert carom.loads(carom.dumps(made)) == made


def test_moving_and_turning_keep_whole_numbers_whole():
    brick = turned_by(moved_by(carom.Block.from_rect("a", (0, 0, 60, 20), 30), (7, 9)), 15)
    written = scene([0, 0], [0, 0]).replace(blocks=(brick,)).to_dict()["blocks"]
    assert written == [{"id": "a", "rect": [7, 9, 60, 20], "angle": 45}]


@pytest.mark.parametrize(
    ("block", "message"),
    [
        (
            {"points": [[0, 0], [9, 9], [9, 0], [0, 9]]},
            r"points: the edge from \[0, 0\] .* crosses",
        ),
        ({"points": [[0, 0], [9, 0], [9, 9], [5, 0], [0, 9]]}, "points: the edge .* crosses"),
        ({"points": [[1, 2], [1, 2]]}, r"points: the point \[1, 2\] is given twice"),
        ({"points": [[0, 0], [9, 0], [9, 9], [0, 0]]}, "points: .* closes by itself"),
        ({"points": [[0, 0], [5, 5], [9, 9]]}, "points: the outline turns back"),
        ({"points": [[0, 0]]}, "points: needs 2 points"),
        ({"points": []}, "points: needs 2 points"),
        ({"points": [0, 0, 9, 9]}, r"points\[0\]: must be a list"),
        ({"points": [[0, 0], [math.nan, 9]]}, "points: nan is not a number"),
        ({"points": [[n, n * n] for n in range(300)]}, "points: 300 is past the limit"),
        ({"points": [[0, 0], [9, 9]], "radius": -1}, "radius: must be 0 or more"),
        ({"rect": [0, 0, 60, 20], "radius": 11}, "radius: must be from 0 to 10"),
        ({"rect": [0, 0, 60, 0], "angle": 5}, "rect: a size must be more than 0"),
        ({"rect": [0, 0, 60, 20], "angle": math.inf}, "angle: inf is past the limit"),
        ({"circle": [0, 0, 5], "radius": 5}, "radius: a circle has its own"),
    ],
)
def test_a_bad_shape_is_refused_with_its_key_and_cause(block, message):
    with pytest.raises(carom.CaromError, match=rf"blocks\[0\]\.{message}"):
        scene([0, 0], [0, 0], block)


def test_the_nearest_block_goes_by_the_outline_and_not_its_box():
    blocks = scene([0, 0], [0, 0], RAMP, {"id": "brick", "rect": [101, 80, 9, 9]}).all_blocks
    assert [blocks.nearest(place).id for place in ((90, 90), (60, 60))] == ["brick", "ramp"]
