"""Test shots find what play does not meet, and blame nothing that is right."""

import os
import re
import shutil
from pathlib import Path

import pytest

from carom.geometry import Vec
from carom_games.lab import lab
from carom_games.shots.reach import Lattice
from helpers import ROOT
from own_games import edit
from sound_game import (
    BRICK_TEST,
    PADDLE_BOUNCE,
    PADDLE_TEST,
    RATTLE,
    check,
    play_and_check,
    write_game,
)


def test_a_sound_game_gets_an_all_clear_that_says_what_was_tested(cli):
    write_game()
    status, out, _ = cli("check", "--game", "game.py", "--frames", 300)
    assert (status, "No fault" in out, os.listdir()) == (0, True, ["game.py"])
    counts = re.search(r"(\d+) at bricks, (\d+) at paddles, (\d+) at walls and 1 miss\.$", out)
    assert min(map(int, counts.groups())) >= 10


def test_a_game_with_no_run_gets_its_arguments(cli):
    write_game(("import random", "import random, sys\nassert sys.argv[1:] == ['easy']"))
    assert cli("check", "--game", "game.py", "--frames", 60, "--", "easy")[0] == 0


def test_a_fault_that_only_a_shot_meets_is_stored_and_listed_with_no_code(cli):
    write_game(RATTLE)
    cli("record", "game.py", "--auto", "--frames", 60)
    os.remove("game.py")
    status, faults, report = check(cli, "run.jsonl")
    assert (status, report["summary"]["frames"]) == (1, 60)
    assert {(f["kind"], f["code"][0]["text"]) for f in faults} == {("stuck", PADDLE_BOUNCE)}
    assert all("paddle" in fault["shot"] for fault in faults)
    assert "(only in test shots)" in cli("check", "run.jsonl")[1]


@pytest.mark.parametrize(
    ("edit", "fact"),
    [
        (
            (BRICK_TEST, "return box.collidepoint(ball.center)"),
            "Only the ball's centre is tested against a brick.",
        ),
        (
            (BRICK_TEST, "return box.collidepoint(ball.topleft)"),
            "Only the ball's top-left corner is tested against a brick.",
        ),
        (
            (PADDLE_TEST, "if ball.colliderect(paddle.inflate(-40, 0)) and velocity[1] > 0:"),
            "The paddle is drawn 80 × 16, and tested as 40 × 16.",
        ),
        (
            (BRICK_TEST, "return pygame.Vector2(ball.center).distance_to(box.center) < 25"),
            "The test is a distance between centres: the ball turns within 25 px of the middle "
            "of a brick, which is drawn 60 × 24.",
        ),
    ],
)
def test_a_wrong_hitbox_is_measured_and_given_as_the_cause(cli, edit, fact):
    status, faults, report = play_and_check(cli, edit)
    assert (status, report["tested"]["facts"]) == (1, [fact])
    assert any(fact in fault["message"] for fault in faults)


def test_a_ball_that_is_lost_on_the_paddles_line_shows_a_short_hitbox(cli):
    test = "if ball.bottom > 260 and not paddle.left < ball.centerx < paddle.right:\n"
    test += "        ball.top = 400\n    elif ball.bottom > 260 and velocity[1] > 0:"
    status, faults, _ = play_and_check(cli, (PADDLE_TEST, test))
    assert status == 1
    assert any("taken for lost. Along the length" in fault["message"] for fault in faults)


def test_a_jump_through_the_paddle_is_no_serve(cli):
    jump = "ball.top, velocity[1] = paddle.bottom + 12, -velocity[1]"
    edit = PADDLE_BOUNCE, f"{PADDLE_BOUNCE}\n        if ball.centery > 262: {jump}"
    assert "teleport" in {fault["kind"] for fault in play_and_check(cli, edit)[1]}


def test_a_games_own_randomness_is_no_fault(cli):
    removal = "bricks.remove(brick)"
    edit = removal, f"{removal}\n        velocity[0] *= random.choice((-1, 1)) if axis else 1"
    assert play_and_check(cli, edit)[:2] == (0, [])


def test_a_shape_that_is_not_known_is_not_judged(cli):
    diamond = "abs(ball.centerx - box.centerx) / 36 + abs(ball.centery - box.centery) / 18 < 1"
    status, faults, report = play_and_check(cli, (BRICK_TEST, f"return {diamond}"))
    assert (status, faults, report["tested"]["facts"]) == (0, [], [])
    assert "a shape that Carom does not know" in report["tested"]["shots"]


def test_shots_keep_to_the_places_that_play_can_reach(cli):
    """These tests for equality hold, since the ball moves four pixels at a time."""
    edits = [
        ("[2.6, -3.7], 1.0", "[4, -4], 1.0"),
        ("(150, 200, 12, 12)", "(152, 200, 12, 12)"),
        ("(160, 200), (2.6, -3.7)", "(158, 206), (4, -4)"),
        ("ball.left <= 0", "ball.left == 0"),
        ("ball.top <= 0", "ball.top == 0"),
    ]
    assert play_and_check(cli, *edits)[:2] == (0, [])


def test_a_ball_that_only_flies_straight_up_can_be_shot_all_the_same(cli):
    edits = [
        ("[2.6, -3.7], 1.0", "[0, 4.0], 1.0"),
        ("(2.6, -3.7)", "(0, 4.0)"),
        ("for r in range(2)", "for r in range(0)"),
        RATTLE,
    ]
    assert {fault["kind"] for fault in play_and_check(cli, *edits)[1]} == {"stuck"}


def test_a_game_may_count_on_an_event_before_its_first_frame(cli):
    edit = (
        "clock = pygame.time.Clock()",
        "clock, first = pygame.time.Clock(), pygame.event.get()[0]",
    )
    assert play_and_check(cli, edit, frames=60)[0] == 0


def test_a_checkered_lattice_has_only_every_other_point():
    lattice = Lattice(Vec(1, 1), Vec(5, 5), is_checkered=True)
    assert [lattice.snap(point) for point in ((12, 10), (8, 2))] == [(11, 11), (11, 1)]


def test_a_ball_that_stops_dead_at_the_paddle_is_no_all_clear(cli):
    status, faults, report = play_and_check(cli, (PADDLE_BOUNCE, "velocity[:] = 0, 0"))
    assert (status, faults) == (2, [])
    assert "the ball stops in most shots at a paddle" in report["tested"]["untested"]


def test_a_ball_that_stops_dead_at_the_paddles_end_is_no_all_clear(cli):
    bounce = "velocity[:] = (velocity[0], -velocity[1]) if ball.bottom < 266 else (0, 0)"
    status, faults, report = play_and_check(cli, (PADDLE_BOUNCE, bounce))
    assert (status, faults) == (2, [])
    assert "the ball stops in most shots at an end of" in report["tested"]["untested"]


def test_a_paddle_may_hold_the_ball_and_let_it_go(cli):
    hold = "held, kept, velocity[:] = 40, (velocity[0], -velocity[1]), (0, 0)"
    let_go = "    held -= 1\n    if held == 0:\n        velocity[:] = kept\n    move(0,"
    edits = (PADDLE_BOUNCE, hold), ("    move(0,", let_go), ("while not", "held = -1\nwhile not")
    status, faults, report = play_and_check(cli, *edits, frames=600)
    assert (status, faults, report["tested"]["untested"]) == (0, [], None)


def test_a_paddle_that_cannot_be_moved_is_no_all_clear(cli):
    write_game(("paddle.x += 5 *", "paddle.x += 0 *"))
    status, out, _ = cli("check", "--game", "game.py", "--frames", 300)
    assert (status, "No fault" in out) == (2, False)
    assert re.search(r"Not tested: .* --(keys|paddles)", out)


@pytest.mark.parametrize(
    ("mishap", "said"),
    [("1 / 0", "crashed"), ("raise SystemExit", "quit"), ("while True: pass", "hung")],
)
def test_a_mishap_costs_its_shot_and_not_the_run(cli, monkeypatch, mishap, said):
    monkeypatch.setattr(lab, "HANG_SECONDS", 1.0)
    corner = "if ball.left <= 0 and ball.top <= 0 and max(velocity) < 0:"
    write_game(
        ("    if ball.left <= 0:", f"    {corner}\n        {mishap}\n    if ball.left <= 0:")
    )
    status, out, err = cli("check", "--game", "game.py", "--frames", 60)
    assert status == 0
    assert f"in which the game {said}" in out
    assert "That was in a test shot at two walls at once" in err
    assert int(re.search(r"(\d+) at paddles", out)[1]) > 20


@pytest.mark.parametrize("name", ["bricks", "stuff"])
def test_bricks_that_are_drawn_and_never_tested_give_no_all_clear(cli, name):
    source = (ROOT / "examples/breakout.py").read_text("utf-8")
    source = source.replace("if struck >= 0:", "if False:").replace("bricks", name)
    Path("game.py").write_text(source, "utf-8")
    status, out, _ = cli("check", "--game", "game.py", "--frames", 600)
    assert (status, "No fault" in out) == (2, False)
    assert f"If those are bricks, use --blocks {name}" in " ".join(out.split())
    status, out, _ = cli("check", "--game", "game.py", "--frames", 600, "--blocks", name)
    assert (status, "Nothing is solid where a brick is drawn" in out) == (1, True)


def draw_a_grid(rows):
    """The example with no bricks, but with boxes that it draws from a grid of numbers."""
    shutil.copy(ROOT / "examples/breakout.py", "game.py")
    for old, new in {
        ", new_bricks()": f", [[1] * 6 for _ in range({rows})]",
        "ball.collidelist(bricks)": "-1",
        "brick in bricks:": "x, y in [(x, y) for y in range(len(bricks)) for x in range(6)]:",
        "COLOURS[brick.y // 50], brick,": "COLOURS[bricks[y][x]], (80 * x, 40 + 30 * y, 76, 26),",
    }.items():
        edit("game.py", old, new)


def test_boxes_that_are_only_drawn_give_no_all_clear_until_called_scenery(cli):
    draw_a_grid(rows=3)
    status, out, _ = cli("check", "--game", "game.py", "--frames", 600)
    assert (status, "No fault" in out) == (2, False)
    assert "the ball passes through the boxes that game.py:39 draws" in " ".join(out.split())
    status, out, err = cli("check", "--game", "game.py", "--frames", 600, "--blocks", "[]")
    assert (status, "No fault" in out, "--blocks" in err) == (0, True, False)


def test_a_tiled_background_is_not_taken_for_bricks(cli):
    draw_a_grid(rows=11)
    status, out, _ = cli("check", "--game", "game.py", "--frames", 600)
    assert (status, "No fault" in out) == (0, True)


@pytest.mark.parametrize(("solid", "status"), [("[pillar]", 2), ("[pillar, *bricks]", 0)])
def test_where_nothing_breaks_each_box_must_turn_the_ball(cli, solid, status):
    edits = [
        ("velocity, speed =", "pillar = pygame.Rect(30, 170, 50, 30)\nvelocity, speed ="),
        ("for brick in bricks if", f"for brick in {solid} if"),
        ("25 + 70 * c, 40 + 44 * r, 60, 24", "80 + 45 * c, 50 + 50 * r, 24, 20"),
        ("bricks.remove(brick)", "pass"),
        ("(*bricks, paddle", "(*bricks, pillar, paddle"),
    ]
    got, faults, report = play_and_check(cli, *edits)
    assert (got, faults) == (status, [])
    assert ("passes through all of bricks" in (report["tested"]["untested"] or "")) == bool(status)
