"""With no hint, the ball, bricks, paddles and walls are found, and the game is played."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from carom.referee import judge
from carom_games.autopilot.find_start import find_start
from carom_games.parts import discover, find_parts
from carom_games.parts.flight import Flight
from carom_games.playing import play_on
from carom_games.recording.log_lines import frames_of, recording_of
from carom_games.runtimes import find_game
from carom_visualizer.sources import open_source
from own_games import GAMES, copy_game, edit
from watched_games import run

STYLES = Path(__file__).parent / "styles"


def names(bodies):
    return [body.name for body in bodies]


def size(body, capture):
    return tuple(np.nanmedian(body.by_frame(capture)[..., 2:], axis=(0, 1)))


@pytest.mark.parametrize("name", GAMES)
def test_own_games_are_known_by_their_own_names(name, recorded, screen):
    game = GAMES[name]
    recorded(name)
    watched = open_source("run.jsonl").watched()
    layout = watched.layout

    def plain(texts):
        return [text.replace("game.", "self.") for text in texts]

    assert plain(layout.balls[0].body.name.strip("()").split(", ")) == game["ball"]
    assert plain(names(layout.blocks)) == game["blocks"]
    assert plain(names(layout.paddles)) == game["paddles"]
    assert len(layout.balls) == 1
    assert layout.balls[0].is_velocity_sure
    assert len(layout.open) == len(game["paddles"])
    places = [layout.refs.index(ref) for ref in layout.paddle_places]
    assert (np.nanstd(watched.values[:, places, 0], axis=0) > 10).sum() >= len(game["paddles"])
    assert not layout.walls


@cache
def played(name):
    game = find_game(STYLES / f"{name}.py")
    found = find_start(game, 0)
    capture = play_on(game, found.plan, 0, 900)
    layout = find_parts(game, capture, False, found.parts).layout
    return capture, layout, layout.controls


@pytest.mark.parametrize(
    ("name", "ball", "bricks", "paddles"),
    [
        ("pictures", {"(x, y)": (14, 14)}, {"level": (64, 24)}, {"px": (96, 14)}),
        ("masks", {"ball": (12, 12)}, {}, {"left": (12, 100), "right": (12, 100)}),
        ("centres", {"ball": (24, 24)}, {"bricks": (30, 20)}, {"paddle": (110, 14)}),
        ("polished", {"ball": (16, 16)}, {"bricks": (36, 20)}, {"paddle": (100, 12)}),
        ("pieces", {"ball": (20, 20)}, {"stamps": (40, 20)}, {"bat": (100, 20)}),
        ("menus", {"ball": (12, 12)}, {}, {"one": (10, 80), "two": (10, 80)}),
        ("effects", {"ball": (16, 16)}, {}, {"left": (12, 90), "right": (12, 90)}),
        ("tags", {"'ball'": (14, 14)}, {"'brick'": (40, 20)}, {}),
    ],
)
def test_a_sound_game_in_another_style_is_played_and_has_no_fault(name, ball, bricks, paddles):
    capture, layout, _ = played(name)
    balls = [one.body for one in layout.balls]
    for bodies, wanted in ((balls, ball), (layout.blocks, bricks), (layout.paddles, paddles)):
        assert [(body.name, size(body, capture)) for body in bodies] == list(wanted.items())
    assert layout.balls[0].is_velocity_sure
    assert all(layout.balls[0].places)

    flight = Flight(balls[0].by_frame(capture)[:, 0])
    assert len(flight.turns) > 10
    assert flight.jumps.sum() <= 2
    recording = recording_of(layout, frames_of(capture, layout), capture.plays)
    assert [found.message for found in judge(recording) if found.severity == "fault"] == []


@pytest.mark.parametrize(
    ("name", "arena", "sides", "walls"),
    [
        ("pictures", (0, 42, 640, 438), ("bottom",), ("the line y = 42",)),
        ("effects", (0, 40, 400, 260), ("left", "right"), ("effects.py:41",)),
        ("masks", (0, 0, 500, 400), ("left", "right"), ()),
        ("polished", (20, 20, 360, 400), ("bottom",), ("walls",)),
        ("menus", (0, 0, 500, 300), ("left", "right"), ()),
        ("tags", (0, 0, 400, 300), (), ()),
    ],
)
def test_the_field_is_where_the_ball_turns(name, arena, sides, walls):
    layout = played(name)[1]
    assert (layout.arena, layout.open, layout.walls) == (arena, sides, walls)


@pytest.mark.parametrize(
    ("name", "keys", "taps"),
    [("pictures", (), False), ("masks", ("q", "z"), True), ("centres", ("comma", "period"), False)],
)
def test_controls_are_found(name, keys, taps):
    assert [(control.keys, control.taps) for control in played(name)[2]] == [(keys, taps)]


@pytest.mark.parametrize(("name", "is_round"), [("centres", False), ("polished", True)])
def test_a_ball_that_is_drawn_round_has_the_shape_that_the_game_tests(name, is_round):
    assert played(name)[1].balls[0].body.is_round == is_round


def test_the_length_of_a_frame_is_no_part_of_the_velocity():
    velocity = played("polished")[1].balls[0].velocity
    assert [(speed.value, speed.factor) for speed in velocity] == [
        (("play():ball.vel", "[0]"), None),
        (("play():ball.vel", "[1]"), None),
    ]
    assert velocity[0].scale == pytest.approx(0.017, rel=0.1)


def test_a_ball_that_sticks_to_the_paddle_is_found_stuck_and_is_let_go():
    edit(
        game := copy_game("rects"),
        "paddle) and dy > 0:\n        dy = -abs(dy)",
        "paddle):\n        dy = -dy",
    )
    found = find_start(game := find_game(game), 0)
    capture = play_on(game, found.plan, 1, 6000)
    layout = discover(capture)
    recording = recording_of(layout, frames_of(capture, layout), capture.plays)
    stuck = [
        fault for fault in judge(recording) if fault.kind == "stuck" and fault.surface == "paddle"
    ]
    assert len(stuck) > 1
    assert max(fault.last_frame - fault.frame for fault in stuck) < 200


@pytest.mark.parametrize(("first", "last"), [("", ""), ("import pgzrun\n", "pgzrun.go()\n")])
def test_the_variable_of_a_loop_is_not_watched(first, last):
    game = Path(copy_game("zero"))
    game.write_text(first + game.read_text() + last)
    capture = run("auto", game, 30)[0]
    assert set(capture.tables["__main__:"].columns) & {"WIDTH", "row", "column"} == {"WIDTH"}


def test_the_variable_of_a_loop_is_no_brick_when_the_last_has_gone(cli):
    edit(game := copy_game("rects"), "del bricks[i]", "del bricks[i - 1]")
    err = cli("record", "--no-shots", game, "--auto", "--frames", 1200)[2]
    assert not [b for b in open_source("run.jsonl").recording.blocks_at(1200) if b.id.isdigit()]
    assert "bricks: bricks;" in err
