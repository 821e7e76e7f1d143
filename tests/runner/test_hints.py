"""`--ball`, `--blocks`, `--paddles` and `--keys` win over the guess."""

from pathlib import Path

import numpy as np
import pytest

from carom.errors import CaromError
from carom_games.autopilot.find_start import find_start
from carom_games.key_names import check_keys
from carom_games.runtimes import find_game
from carom_games.runtimes.python.hints import check_hint
from own_games import FOLDER

STYLES = Path(__file__).parent / "styles"


def surveyed(file, keys=None, **hints):
    found = find_start(find_game(file, hints=hints, keys=keys), 0)
    assert not found.capture.hint_errors
    return found


def first_boxes(found, bodies):
    return np.concatenate([body.by_frame(found.capture)[0] for body in bodies]).tolist()


def test_numbers_are_taken_as_they_are_given():
    cells = "for r, row in enumerate(grid) for c in range(15) if row[c] and r == 4"
    found = surveyed(
        FOLDER / "loose_numbers.py",
        ball="(bx + 6, by + 6, 5)",
        blocks=f"[Rect(c * 40, 60 + r * 32, 39, 19) {cells}]",
        paddles="(px, 470, 80, 10)",
    )
    ball, blocks = found.layout.balls[0], first_boxes(found, found.layout.blocks)
    assert first_boxes(found, [ball.body]) == [[206, 326, 10, 10]]
    assert ball.body.is_round
    assert ("__main__:", "bx") in ball.places[0]
    assert (len(blocks), blocks[0]) == (15, [19.5, 197.5, 39, 19])
    assert first_boxes(found, found.layout.paddles) == [[295, 475, 80, 10]]
    assert [control.keys for control in found.layout.controls] == [("a", "d")]


def test_sprites_rects_and_lists_are_read_through_self():
    found = surveyed(
        FOLDER / "sprites" / "main.py",
        ball="self.ball",
        blocks="self.bricks",
        paddles="[self.player.rect]",
    )
    layout = found.layout
    bodies = layout.balls[0].body, *layout.blocks, *layout.paddles
    assert [body.name for body in bodies] == ["--ball", "--blocks", "--paddles"]
    assert layout.balls[0].is_velocity_sure
    assert found.layout.controls


def test_a_hint_of_one_paddle_leaves_the_other_out():
    found = surveyed(FOLDER / "pong_locals.py", paddles="right")
    (box,) = first_boxes(found, found.layout.paddles)
    assert box[0] > 700
    assert [control.keys for control in found.layout.controls] == [("up", "down")]


def test_only_the_named_keys_are_used():
    found = surveyed(FOLDER / "pong_locals.py", keys="W, K_s")
    assert [control.keys for control in found.layout.controls] == [("w", "s")]


def test_a_hint_with_no_sure_anchor_takes_that_of_the_picture():
    found = surveyed(STYLES / "centres.py", ball="ball", blocks="bricks", paddles="paddle")
    assert first_boxes(found, found.layout.blocks)[0] == [30, 60, 30, 20]
    assert first_boxes(found, found.layout.paddles) == [[300, 450, 110, 14]]
    assert first_boxes(found, [found.layout.balls[0].body]) == [[305, 293, 24, 24]]


def test_balls_that_are_worked_out_from_a_list_keep_its_velocities():
    found = surveyed(FOLDER / "multiball.py", ball="[(b.x, b.y, 7) for b in balls]")
    (ball,) = found.layout.balls
    assert ball.velocity[0].value == ("__main__:balls[Ball]", ".angle")


@pytest.mark.parametrize(
    "text", ["open('x')", "ball.kill()", "ball.__class__", "(lambda: 1)", "[1 for range in a]", "("]
)
def test_a_hint_may_only_read(text):
    with pytest.raises(CaromError, match="--ball"):
        check_hint("ball", text)


def test_an_unknown_key_is_refused():
    with pytest.raises(CaromError, match="left"):
        check_keys("lefft")
