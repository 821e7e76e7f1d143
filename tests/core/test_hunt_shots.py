"""The shots of a hunt in a level: only those that play produces, and all of those."""

import random
from collections import Counter

import pytest

import carom
from carom.hunt.plan import plan_hunt
from carom.hunt.shots import AimedShots
from carom.solvers.contacts import sunk_in
from helpers import BRICK, ROOT, all_hits, random_scene, scene, write_recording
from tools.levels import level_data

HUNTS = ROOT / "tests/data/hunts"


def shots_in(source, count=300, **options):
    source = carom.load(HUNTS / source) if isinstance(source, str) else source
    shots = plan_hunt(source, 0, **options).shots
    return [shots.shot(number).scene for number in range(count)]


def speeds(shots):
    return [shot.balls[0].velocity.length for shot in shots]


def paddles(shots):
    return [block for shot in shots for block in shot.blocks if block.paddle]


def breakout(bricks=100, **keys):
    data = level_data(bricks, health=1)
    _, _, width, height = data["arena"]["rect"]
    data["arena"]["open"] = ["bottom"]
    data["blocks"] = [{"id": "p", "rect": [width / 2, height - 40, 80, 12], "paddle": True} | keys]
    return carom.Scene.from_dict(data)


def test_shots_start_inside_walls_that_are_only_blocks():
    for shot in shots_in("thin-walls.toml"):
        x, y, width, height = shot.balls[0].rect
        assert -445 <= x <= 445 - width
        assert -295 <= y <= 295 - height
        assert not sunk_in(shot.balls[0], shot.all_blocks)


def test_shots_start_between_the_paddles_and_at_a_rally_s_angles():
    for ball in (shot.balls[0] for shot in shots_in("pong-court.toml")):
        assert 108 <= ball.rect.left < ball.rect.right <= 1175
        assert abs(ball.vy) <= 2.15 * abs(ball.vx)  # 65°


def test_no_shot_starts_in_a_room_that_the_ball_cannot_enter():
    sides = [[100, 100, 200, 10], [100, 290, 200, 10], [100, 100, 10, 200], [290, 100, 10, 200]]
    blocks = [{"rect": side} for side in sides]
    source = scene([40, 40], [4, 3], *blocks, arena={"rect": [0, 0, 400, 400]})
    room = carom.Rect(100, 100, 200, 200)
    assert not any(room.contains(shot.balls[0].position) for shot in shots_in(source))


def test_anywhere_shoots_from_every_side():
    source = carom.load(HUNTS / "pong-court.toml")
    shots = shots_in(source, anywhere=True)
    assert shots == [AimedShots.into(source, 0)[number] for number in range(300)]
    assert any(shot.balls[0].x < 100 for shot in shots)


@pytest.mark.parametrize("bricks", [4, 2500])
def test_a_paddle_gets_its_share_however_many_bricks_there_are(bricks):
    runs = [carom.simulate(shot) for shot in shots_in(breakout(bricks))]
    assert 0.3 < sum("p" in all_hits(run) for run in runs) / len(runs) < 0.6


def test_a_paddle_moves_at_the_speed_that_the_scene_gives_and_stays_between_the_walls():
    source = breakout(velocity=[7, 0])
    shots = shots_in(source)
    assert {(paddle.vx, paddle.vy) for paddle in paddles(shots)} == {(-7, 0), (0, 0), (7, 0)}
    for shot in shots:
        for paddle in (shot.blocks[0], shot.blocks[0].after(shot.frames)):
            assert -1e-6 <= paddle.left < paddle.right <= source.arena.rect.right + 1e-6


def test_a_paddle_with_no_velocity_is_given_one_and_the_hunt_says_so():
    moving = {(p.vx, abs(p.vy)) for p in paddles(shots_in("pong-court-serve-speed.toml"))}
    assert moving == {(0, 0), (0, 2), (0, 4), (0, 6), (0, 8)}
    remarks = plan_hunt(carom.load(HUNTS / "pong-court-serve-speed.toml"), 0).remarks
    assert remarks[1].startswith("Paddles go up to 8, which is assumed")


def test_a_paddle_pinches_the_ball_against_each_wall():
    pinched = Counter()
    for run in map(carom.simulate, shots_in(breakout(), 600)):
        if "p" in (hits := set(all_hits(run))):
            pinched.update((name, run.scene.blocks[0].moves) for name in hits)
    for wall in ("wall-left", "wall-right"):
        assert min(pinched[wall, True], pinched[wall, False]) >= 8


def test_a_free_speed_rises_to_that_of_a_long_rally_and_a_constant_one_stays():
    rally = speeds(shots_in("pong-court-serve-speed.toml"))
    assert min(rally) == pytest.approx(5.9, abs=0.01)
    assert 33 < max(rally) < 35.4
    assert speeds(shots_in(breakout())) == pytest.approx([6] * 300)


@pytest.mark.parametrize("anywhere", [False, True])
@pytest.mark.parametrize("source", ["pong-court.toml", None])
def test_the_user_s_speeds_hold(source, anywhere):
    tried = speeds(shots_in(source, speeds=(10, 20), anywhere=anywhere))
    assert 10 - 1e-9 <= min(tried) < 11
    assert 19 < max(tried) <= 20 + 1e-9


def test_long_frames_make_some_steps_longer_and_leave_the_other_shots():
    usual, long = shots_in(breakout()), shots_in(breakout(), long_frames=True)
    changed = [b for a, b in zip(usual, long, strict=True) if a != b]
    assert 55 < len(changed) <= 75
    assert 12 <= min(speeds(changed)) < 30 < max(speeds(changed)) <= 36


def test_a_recording_gives_its_level_sizes_speeds_and_paddle_motion():
    paddle = {"id": "p", "rect": [20, 280, 60, 10], "velocity": [0.5, 0], "paddle": True}
    played = scene([50, 50], [6, 8], BRICK, paddle, size=[12, 12], arena={"rect": [0, 0, 400, 300]})
    run = carom.load_recording(write_recording("run.jsonl", carom.simulate(played, frames=400)))
    shots = shots_in(run)
    assert {shot.balls[0].rect[2:] for shot in shots} == {(12, 12)}
    assert speeds(shots) == pytest.approx([10] * 300)
    assert {shot.blocks[0].rect for shot in shots} == {(100, 100, 64, 32)}
    assert {p.vx for p in paddles(shots)} == {-0.5, 0, 0.5}
    assert all(20 <= p.left < p.right <= 280 for p in paddles(shots))


def test_every_level_gives_shots_that_can_be_saved():
    for seed in range(25):
        for shot in shots_in(random_scene(random.Random(seed)), 12, long_frames=True):
            assert carom.loads(carom.dumps(shot)).balls == shot.balls
