import subprocess
import sys
from random import Random

import pytest

import carom
from carom import CaromError
from carom.run.comparing import first_difference
from helpers import BRICK, all_hits, last_state, random_scene, scene


def test_the_shape_of_to_dict():
    run = carom.simulate(scene([130, 90], [0, 5], BRICK), frames=1)
    assert run.to_dict() == {
        "solver": "exact",
        "frames": [
            {"frame": 0, "balls": [{"position": [130, 90], "velocity": [0, 5]}], "hits": []},
            {"frame": 1, "balls": [{"position": [130, 89], "velocity": [0, -5]}], "hits": ["0"]},
        ],
    }


@pytest.mark.parametrize("seed", range(12))
def test_a_run_is_the_same_in_pieces_and_any_frame_can_be_reached_backwards(seed):
    start = random_scene(Random(seed))
    whole, pieces = carom.simulate(start, frames=90), carom.simulate(start, frames=0)
    for frame in (1, 7, 8, 50, 90):
        pieces.extend(frame)
    assert whole.states.tobytes() == pieces.states.tobytes()
    world, seen = carom.World(start), []
    for _ in range(90):
        world.step()
        seen.append((list(world.balls), list(world.blocks)))
    for frame in range(90, 0, -1):
        assert (whole.balls_at(frame), list(whole.blocks_at(frame))) == seen[frame - 1]


@pytest.mark.parametrize("seed", range(12))
def test_a_fork_goes_on_as_the_run_did(seed):
    run = carom.simulate(random_scene(Random(seed), moving=False), frames=60)
    fork = carom.loads(carom.dumps(run.scene_at(25)))
    assert carom.simulate(fork, frames=35).states.tobytes() == run.states[25:].tobytes()


def test_a_users_function_gets_blocks_in_scene_order_and_carom_does_the_damage():
    seen = []

    def step(ball, blocks):
        ball.move()
        seen.append(([block.id for block in blocks], ball.prev_x, ball.shape, ball.radius))
        return blocks[0]

    run = carom.simulate(
        scene(
            [0, 0],
            [1, 0],
            BRICK | {"health": 2},
            size=[6, 4],
            arena={"rect": [0, 0, 9, 9], "open": ["left", "right", "top"]},
        ),
        step,
        3,
    )
    assert seen == [
        (["0", "wall-bottom"], 0, "box", 3),
        (["0", "wall-bottom"], 1, "box", 3),
        (["wall-bottom"], 2, "box", 3),
    ]
    assert (run.solver, all_hits(run)) == ("step", ["0", "0", "wall-bottom"])


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda ball: 1 / 0, "ZeroDivisionError"),
        (lambda ball: setattr(ball, "x", float("nan")), "ball.x as nan"),
        (lambda ball: setattr(ball, "vy", "up"), "ball.vy as 'up'"),
        (lambda ball: True, "it returned True"),
        (lambda ball: sys.exit(), "exit()"),
    ],
)
def test_a_failing_function_ends_the_run_and_keeps_the_frames_before(mistake, words):
    def step(ball, blocks):
        ball.move()
        return mistake(ball) if ball.x > 2 else None

    run = carom.simulate(scene([0, 0], [1, 0]), step, 9)
    assert (run.last_frame, last_state(run)[0]) == (2, 2)
    assert words in str(run.error)
    assert [(f.kind, f.frame) for f in carom.judge(run)] == [("error", 3)]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"solver": "clampdot"}, "did you mean clamp-dot"),
        ({"solver": "mine.py"}, "unknown solver"),
        ({"solver": lambda ball: None}, r"must take \(ball, blocks\)"),
        ({"frames": -1}, "0 or more"),
        ({"frames": 10_000_001}, "10,000,000"),
    ],
)
def test_bad_arguments(options, words):
    with pytest.raises(CaromError, match=words):
        carom.simulate(scene([0, 0], [1, 0]), **options)


def test_the_index_finds_just_what_a_scan_does():
    random = Random(1)
    rects = [
        [
            random.uniform(-500, 500),
            random.uniform(-500, 500),
            random.choice([5, 40, 900]),
            random.uniform(1, 30),
        ]
        for _ in range(300)
    ]
    blocks = scene([0, 0], [0, 0], *({"rect": rect} for rect in rects)).all_blocks
    for _ in range(200):
        area = carom.Rect(
            random.uniform(-600, 600), random.uniform(-600, 600), random.choice([0, 30, 1e5]), 40
        )
        assert blocks.near(area) == [
            b for b in blocks if min(carom.geometry.rect_overlap(b.rect, area)) >= 0
        ]


def test_a_world_takes_new_moved_and_removed_blocks():
    world = carom.World(scene([130, 50], [0, 5]))
    world.step()
    world.place(carom.Block("paddle", 300, 70, 64, 10, paddle=True))
    world.step()
    world.place(world.blocks.get("paddle").replace(x=100))
    assert [hit.block.id for hit in world.step()] == ["paddle"]
    world.remove("paddle")
    assert not world.blocks
    with pytest.raises(CaromError, match="no block"):
        world.remove("paddle")


def test_the_frame_where_solvers_part():
    start = scene([130, 60], [0, 7], BRICK)
    runs = [carom.simulate(start, name, 20) for name in ("exact", "swept-box", "clamp-dot")]
    assert (first_difference(runs[:2]), first_difference(runs)) == (None, 5)


def test_the_core_imports_no_gui_and_all_of_its_public_names_exist():
    code = "import sys, carom; [getattr(carom, n) for n in carom.__all__]; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"pyglet", "imgui_bundle", "pygame", "PIL", "carom_visualizer"}
