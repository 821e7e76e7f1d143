import json
import math
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

import carom
from carom import CaromError, limits

BALL = (0, 50, 10, 10)


def lines(path="run.jsonl"):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def sprite(x):
    made = pygame.sprite.Sprite()
    made.rect = pygame.Rect(x, 0, 40, 20)
    return made


def test_sprites_in_a_group_are_known_from_frame_to_frame_even_as_they_move():
    bricks = [sprite(x) for x in (0, 40, 80)]
    group, paddle = pygame.sprite.Group(bricks), pygame.FRect(0.5, 90, 30, 5)
    with carom.Recorder("run.jsonl", arena=pygame.Rect(0, 0, 200, 100)) as recorder:
        for change in (
            lambda: None,
            lambda: None,
            bricks[0].kill,
            lambda: bricks[2].rect.move_ip(0, 5),
        ):
            change()
            recorder.frame(
                pygame.Rect(10, 50, 11, 10), pygame.Vector2(3, -3), blocks=group, paddles=[paddle]
            )
    header, first, same, broken, moved = lines()
    assert header["arena"] == {"rect": [0, 0, 200, 100], "open": ["bottom"]}
    assert first["balls"] == [{"position": [15.5, 55], "velocity": [3, -3], "size": [11, 10]}]
    assert first["paddles"][0]["rect"] == [0.5, 90, 30, 5]
    assert list(same) == ["balls"]
    assert (
        [block["id"] for block in broken["blocks"]]
        == [block["id"] for block in moved["blocks"]]
        == ["1", "2"]
    )
    assert carom.load_recording("run.jsonl").hits == {2: ["0"]}


def test_tuples_that_are_made_afresh_are_known_by_their_rects():
    with carom.Recorder("run.jsonl") as recorder:
        for xs in ([0, 40, 80], [80, 0], [80]):
            recorder.frame(
                (5, 50, 8, 8),
                (1, 1),
                [(x, 0, 40, 20) for x in xs],
                removed=[(0, 0, 40, 20)] * (len(xs) == 1),
            )
    assert [block["id"] for block in lines()[2]["blocks"]] == ["2", "0"]
    assert carom.load_recording("run.jsonl").hits == {1: ["1"]}


@pytest.mark.parametrize(
    ("ball", "options"),
    [
        ((10, 20), {"radius": 4}),
        (pygame.Vector2(10, 20), {"radius": 4}),
        (pygame.Rect(6, 16, 8, 8), {"radius": 4}),
        (SimpleNamespace(x=10, y=20, radius=4), {}),
        (carom.Ball(10, 20, 0, 0, 8, 8), {}),
        ({"x": 10, "y": 20, "radius": 4}, {}),
    ],
)
def test_a_round_ball_in_any_shape(ball, options):
    with carom.Recorder("run.jsonl") as recorder:
        recorder.frame(ball, (1, 2), dt=0.02, event="serve", **options)
    assert lines()[1] == {
        "balls": [{"position": [10, 20], "velocity": [1, 2], "radius": 4}],
        "dt": 0.02,
        "event": "serve",
    }


def test_anchored_shapes_several_balls_and_none():
    shape = SimpleNamespace(x=10, y=20, width=8, height=6, anchor_x=4, anchor_y=3)
    with carom.Recorder("run.jsonl", arena=(640, 480), y_axis="up", open="top") as recorder:
        recorder.frame([shape, (0, 0, 2, 2)], [(1, 0), (0, 1)])
        recorder.frame(None)
    assert [ball["position"] for ball in lines()[1]["balls"]] == [[10, 20], [1, 1]]
    assert lines()[2]["balls"] == []


def test_keeping_the_last_frames_and_saving_on_demand():
    with carom.Recorder("run.jsonl", keep=10) as recorder:
        for x in range(500):
            recorder.frame((x, 50, 2, 2), (1, 0), blocks=[(0, 0, 9, 9)] if x == 0 else None)
            if x == 200:
                recorder.save()
    run = carom.load_recording("run.jsonl")
    assert run.states[:, 0, 0].tolist() == list(range(192, 202))  # closing did not write over it
    assert len(run.blocks_at(0)) == 1


@pytest.mark.parametrize(
    ("keep", "death", "frames"),
    [(None, "os._exit(1)", 100), (30, "1 / 0", 30), (30, "os._exit(1)", 30)],
)
def test_a_game_that_crashes_leaves_a_readable_file(keep, death, frames):
    game = f"""import carom, os, sys
recorder = carom.Recorder("run.jsonl", keep={keep})
for x in range(100): recorder.frame((x, 0, 2, 2), (1, 0))
assert "pygame" not in sys.modules
{death}"""
    assert subprocess.run([sys.executable, "-c", game], capture_output=True).returncode == 1
    assert len(carom.load_recording("run.jsonl").states) == frames


def test_mistakes_are_named():
    with pytest.raises(CaromError, match="cannot write"):
        carom.Recorder("no/such/folder.jsonl")
    with pytest.raises(CaromError, match="did you mean bottom"):
        carom.Recorder("run.jsonl", (9, 9), open=["botom"])
    with carom.Recorder("run.jsonl") as recorder:
        for arguments, words in (
            (((1, 2), (0, 0)), "needs radius"),
            (((1, 2, 3, 4), 5), "velocity"),
            (((1, 2, 3, 4), (0, 0), ["brick"]), "cannot read a place"),
        ):
            with pytest.raises(CaromError, match=words):
                recorder.frame(*arguments)


def recorded(*arguments, **options):
    """The one frame that this call writes."""
    with carom.Recorder("run.jsonl") as recorder:
        recorder.frame(*arguments, **options)
    return lines()[1]


def test_no_velocity_is_written_unless_one_is_given():
    assert recorded(BALL)["balls"] == [{"position": [5, 55], "size": [10, 10]}]
    assert recorded([(1, 2), (3, 4)], radius=1)["balls"] == [
        {"position": [1, 2], "radius": 1},
        {"position": [3, 4], "radius": 1},
    ]
    balls = recorded([BALL, BALL], [None, (0, 0)])["balls"]
    assert [ball.get("velocity") for ball in balls] == [None, [0, 0]]


def test_a_group_of_balls():
    balls = recorded(pygame.sprite.Group(sprite(0), sprite(50)))["balls"]
    assert [ball["position"] for ball in balls] == [[20, 10], [70, 10]]


def test_a_ball_that_is_lost_is_written_and_the_game_goes_on():
    with carom.Recorder("run.jsonl") as recorder:
        for x, vx in ((1, 1), (1e300, 10**400), (math.nan, math.inf)):
            recorder.frame((x, 5), (vx, 0), radius=2)
    assert [
        (*line["balls"][0]["position"], *line["balls"][0]["velocity"]) for line in lines()[1:]
    ] == [
        (1, 5, 1, 0),
        (1e300, 5, None, 0),
        (None, 5, None, 0),
    ]


def test_objects_of_one_class_are_each_read_by_their_own_attributes():
    blocks = [
        SimpleNamespace(x=10, y=20, width=8, height=6, anchor_x=4, anchor_y=3),
        SimpleNamespace(x=10, y=20, radius=5, rect=pygame.Rect(1, 2, 3, 4)),
        SimpleNamespace(x=10, y=20, radius=5),
        SimpleNamespace(x=10, y=20, width=8, height=6),
    ]
    with carom.Recorder("run.jsonl") as recorder:
        for _ in range(2):
            recorder.frame(BALL, blocks=blocks)
        blocks[1].rect = (4, 3, 2, 1)
        recorder.frame(BALL, blocks=blocks)
    _, first, same, changed = lines()
    assert [block.get("rect") or block["circle"] for block in first["blocks"]] == [
        [6, 17, 8, 6],
        [1, 2, 3, 4],
        [10, 20, 5],
        [10, 20, 8, 6],
    ]
    assert "blocks" not in same
    assert changed["blocks"][1] == {"id": "1", "rect": [4, 3, 2, 1]}


def test_each_change_to_the_same_object_is_written():
    brick = SimpleNamespace(x=0, y=0, width=9, height=9, health=2)
    changes = [
        ("x", 1.5),
        ("y", np.int8(2)),
        ("health", 1),
        ("width", 5),
        ("x", math.nan),
        ("x", 3),
    ]
    with carom.Recorder("run.jsonl") as recorder:
        recorder.frame(BALL, blocks=[brick])
        for change in changes:
            setattr(brick, *change)
            recorder.frame(BALL, blocks=[brick])
    assert [[(*b["rect"], b["health"]) for b in line["blocks"]] for line in lines()[2:]] == [
        [(1.5, 0, 9, 9, 2)],
        [(1.5, 2, 9, 9, 2)],
        [(1.5, 2, 9, 9, 1)],
        [(1.5, 2, 5, 9, 1)],
        [],
        [(3, 2, 5, 9, 1)],
    ]


def test_rects_that_slide_and_are_made_afresh_keep_their_ids():
    with carom.Recorder("run.jsonl") as recorder:
        for x in (0, 2, 4, 300):
            recorder.frame(BALL, blocks=[(x, 0, 40, 20), (x + 40, 0, 40, 20)])
    ids = [[block["id"] for block in line["blocks"]] for line in lines()[1:]]
    assert ids == [["0", "1"]] * 3 + [["2", "3"]]


@pytest.mark.parametrize(
    ("place", "is_said"),
    [
        ((0, 0, 0, 5), False),
        ((0, 0, 5, -1), False),
        ((0, 0, 0), False),
        ((math.nan, 0, 5, 5), True),
        ((0, 0, math.inf, 5), True),
        ((10**400, 0, 5), True),
        ((1_000_001, 0, 5, 5), True),
    ],
)
def test_a_block_that_a_file_cannot_hold_is_left_out(place, is_said, capsys):
    with carom.Recorder("run.jsonl") as recorder:
        for x in range(3):
            recorder.frame(BALL, (0, 0), [place, (x, -1e6, 1e6, 9)])
    assert [block.rect for block in carom.load_recording("run.jsonl").blocks_at(0)] == [
        (0, -1e6, 1e6, 9)
    ]
    assert capsys.readouterr().err.count("one of the blocks is left out") == is_said


@pytest.mark.parametrize(
    ("health", "written"),
    [
        (2, [2]),
        (np.int64(3), [3]),
        (True, [1]),
        (10**12, [10**9]),
        (math.nan, [None]),
        (math.inf, [None]),
        ("2", [None]),
        (False, []),
        (0, []),
        (-1, []),
    ],
)
def test_health(health, written):
    brick = SimpleNamespace(rect=(0, 0, 9, 9), health=health)
    assert [block.get("health") for block in recorded(BALL, blocks=[brick])["blocks"]] == written


def test_keys_that_print_alike_get_different_ids_and_keep_them():
    keys = [1, "1", "", "wall-top", "block wall-top", "paddle-1", "\ud800", "?"]
    bricks = {key: (10 * number, 0, 9, 9) for number, key in enumerate(keys)}
    with carom.Recorder("run.jsonl") as recorder:
        recorder.frame(BALL, (0, 0), bricks, {1: (0, 90, 9, 9)})
        del bricks[1]
        recorder.frame(BALL, (0, 0), bricks, removed=[1])
    _, first, second = lines()
    assert second["removed"] == ["1"]
    assert second["blocks"] == first["blocks"][1:]
    assert len(carom.load_recording("run.jsonl").blocks_at(0)) == len(keys) + 1


def test_numpy_numbers_and_arrays():
    line = recorded(
        np.array([1, 2]),
        np.array([3, 4], np.float32),
        np.array([[0, 0, 9, 9]]),
        [np.array([0, 90, 9, 9])],
        radius=np.int8(2),
        dt=np.float32(0.5),
    )
    assert line == {
        "balls": [{"position": [1, 2], "velocity": [3, 4], "radius": 2}],
        "dt": 0.5,
        "blocks": [{"id": "0", "rect": [0, 0, 9, 9]}],
        "paddles": [{"id": "paddle-0", "rect": [0, 90, 9, 9]}],
    }


@pytest.mark.parametrize("dt", [-0.01, math.nan, math.inf, 2e6])
def test_a_dt_that_is_no_duration_is_left_out(dt, capsys):
    assert "dt" not in recorded(BALL, dt=dt)
    assert "dt is left out" in capsys.readouterr().err


@pytest.mark.parametrize(("event", "written"), [("a\ud800", "a?"), (7, "7"), ("", None), (0, None)])
def test_an_event_is_written_as_text(event, written):
    assert recorded(BALL, event=event).get("event") == written


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"radius": 0}, "radius: must be a number from 0.001"),
        ({"radius": math.nan}, "radius: must be"),
        ({"dt": "soon"}, "dt: must be a number"),
        ({"ball": [BALL] * 1001}, "1,000 balls"),
        ({"ball": [BALL] * 2, "velocity": (1, 1)}, "one for each ball"),
        ({"blocks": [(0, 0, 1, 1)] * 100_001}, "100,000 blocks"),
        ({"blocks": [(0, 0)]}, "has no size"),
        ({"blocks": [(0, 0, 1, 1, 1)]}, "cannot read a place"),
        ({"paddles": 5}, "cannot read a place"),
        ({"event": "a" * 20_000_000}, "20 MB a line"),
    ],
)
def test_a_frame_that_is_refused_leaves_the_file_sound(options, words):
    with carom.Recorder("run.jsonl") as recorder:
        recorder.frame(BALL, (0, 0))
        with pytest.raises(CaromError, match=words):
            recorder.frame(**{"ball": BALL} | options)
        recorder.frame(BALL, (0, 0))
    assert carom.load_recording("run.jsonl").last_frame == 1


@pytest.mark.parametrize("keep", [None, 5])
def test_with_no_ball_in_any_frame_no_file_is_left(keep, capsys):
    with carom.Recorder("run.jsonl", keep=keep) as recorder:
        for ball in [None, (0, 0, 0, 0)] * 50:
            recorder.frame(ball, blocks=[(0, 0, 9, 9)])
        with pytest.raises(CaromError, match="nothing to save"):
            recorder.save("copy.jsonl")
    assert not list(Path().glob("*.jsonl"))
    said = capsys.readouterr().err
    assert "no frame had a ball" in said
    assert said.count("a ball is left out while its size") == 1


def test_a_recorder_that_was_never_used_leaves_the_file_of_another():
    with carom.Recorder("run.jsonl"):
        recorded(BALL)
    assert len(lines()) == 2


def test_frames_before_the_first_ball_are_kept():
    with carom.Recorder("run.jsonl") as recorder:
        recorder.frame(None, blocks=[(0, 0, 9, 9)])
        recorder.frame(BALL, (0, 0))
        assert [len(line["balls"]) for line in lines()[1:]] == [0, 1]


@pytest.mark.parametrize(("empty", "balls"), [(2, [1, 0, 0]), (200, [1, 1, 1])])
def test_a_long_game_over_screen_does_not_push_out_the_last_ball(empty, balls):
    with carom.Recorder("run.jsonl", keep=3) as recorder:
        for ball in [BALL] * 5 + [None] * empty:
            recorder.frame(ball, (0, 0))
    assert [len(line["balls"]) for line in lines()[1:]] == balls


@pytest.mark.parametrize("keep", [None, 50])
@pytest.mark.parametrize(
    ("limit", "value"), [("BLOCKS", 10), ("BALL_FRAMES", 10), ("RECORDING_BYTES", 20_001_300)]
)
def test_a_recording_stays_within_the_limits_of_reading(limit, value, keep, monkeypatch, capsys):
    monkeypatch.setattr(limits, limit, value)
    with carom.Recorder("run.jsonl", keep=keep) as recorder:
        for x in range(30):
            recorder.frame((x, 50), (1, 0), [(20 * x, 0, 9, 9)], radius=1)
    xs = carom.load_recording("run.jsonl").states[:, 0, 0].tolist()
    assert 5 < len(xs) < 15
    assert xs[-1] == 29 if keep else xs[0] == 0
    assert capsys.readouterr().err.count("stops here") == (not keep)


@pytest.mark.parametrize(
    ("options", "y_axis", "sides"),
    [
        ({}, "down", ["bottom"]),
        ({"y_axis": "up"}, "up", ["top"]),
        ({"y_axis": "up", "open": ["bottom"]}, "up", ["bottom"]),
        ({"y_axis": "up", "open": ["ceiling", "left"]}, "up", ["bottom", "left"]),
        ({"open": "ceiling"}, "down", ["top"]),
        ({"open": ()}, "down", []),
    ],
)
def test_the_floor_is_open_whichever_way_y_points(options, y_axis, sides):
    with carom.Recorder("run.jsonl", pygame.Surface((64, 48)), **options) as recorder:
        recorder.frame(BALL)
    assert lines()[0] == {
        "format": 1,
        "y_axis": y_axis,
        "arena": {"rect": [0, 0, 64, 48], "open": sides},
    }
