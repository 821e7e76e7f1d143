import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest

import carom
from carom import CaromError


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
