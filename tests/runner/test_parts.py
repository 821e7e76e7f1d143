"""Experiments find what watching alone gets wrong."""

from functools import cache
from pathlib import Path

import numpy as np

from carom_games.autopilot.find_start import find_start
from carom_games.runtimes import find_game

STYLES = Path(__file__).parent / "styles"


@cache
def tried(name):
    return find_start(find_game(STYLES / f"{name}.py"), 0)


def names(bodies):
    return [body.name for body in bodies]


def keys(layout):
    return [(control.paddle, control.axis, *control.keys) for control in layout.controls]


def test_flags_steer_the_ball():
    velocity = tried("flags").layout.balls[0].velocity
    assert [(speed.value[1], speed.form, speed.factor[1]) for speed in velocity] == [
        ("going_right", "flag", "speed"),
        ("going_down", "flag", "speed"),
    ]


def test_a_paddle_that_starts_at_the_end_of_its_lane_moves_on_two_axes():
    layout = tried("flags").layout
    assert names(layout.paddles) == ["bat"]
    assert keys(layout) == [(0, 0, "leftbracket", "rightbracket"), (0, 1, "pageup", "pagedown")]


def test_hits_show_a_bricks_health_and_what_is_solid():
    bricks, bumper = tried("flags").layout.blocks
    assert (bricks.name, bricks.health, bumper.name) == ("bricks", ".a", "bumper")
    assert bricks.alive in (((".a", True),), ((".b", False),))


def test_a_wall_that_is_only_a_number_is_measured():
    layout = tried("flags").layout
    assert (layout.arena, layout.open) == ((0, 33, 400, 367), ("bottom",))


def test_four_paddles_and_an_angle_are_found():
    layout = tried("four_sides").layout
    assert len(layout.paddles) == len(layout.open) == 4
    assert keys(layout) == [(0, 1, "q", "a"), (1, 1, "up", "down"), (3, 0, "n", "m")]
    assert [speed.form for speed in layout.balls[0].velocity] == ["sin", "cos"]


def test_any_key_may_steer(screen):
    assert keys(tried("function_keys").layout) == [(0, 1, "up", "down"), (1, 1, "f3", "f4")]


def test_a_paddle_has_the_size_that_is_drawn():
    trial = tried("tiny_hitbox")
    (paddle,) = trial.layout.paddles
    assert paddle.by_frame(trial.capture)[0].tolist() == [[30, 180, 16, 80]]
    assert trial.layout.open == ("left",)


def test_the_bricks_are_what_a_hit_removes():
    assert sorted(names(tried("template").layout.blocks)) == ["lower", "middle", "upper"]


def test_a_brick_that_fades_is_gone_from_the_hit_on():
    trial = tried("fading")
    (bricks,) = trial.layout.blocks
    counts = np.isfinite(bricks.by_frame(trial.capture)[..., 0]).sum(axis=1)
    steps = trial.capture.series("__main__:step", "[1]")[:, 0]
    assert (bricks.name, counts[0]) == ("bricks", 32)
    assert np.argmax(counts < 32) == np.argmax(steps > 0)


def test_a_ball_that_is_never_seen_in_the_window_is_found():
    layout = tried("loading").layout
    assert names([layout.balls[0].body, *layout.blocks]) == ["ball", "bricks"]
    assert (layout.arena, layout.open, layout.walls) == ((12, 12, 576, 426), (), ("walls",))


def test_the_place_where_the_ball_started_is_no_brick():
    assert names(tried("starts").layout.blocks) == ["bricks"]
