"""Games with slanted walls, turned bricks, a capsule paddle, gravity, and balls that collide."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

import carom
from carom.geometry import Vec
from carom_games import moves
from carom_games.blame.steps import Step, drop_steady_forces
from carom_games.layout import Body, Sum
from carom_games.recording.reading import load_watched
from carom_games.replay.paused_game import PausedGame, ScriptedPath
from carom_games.replay.replayer import Replayer
from carom_games.shapes import block_of
from slanted_game import BRICKS, CLINGING, GRAVITY, NORMAL, REFLECTION, TWO_BALLS, write_game
from sound_game import check

FRAMES = 150
SLIDE = REFLECTION, REFLECTION.replace("2 * ", "")


def record(cli, *edits):
    write_game(*edits)
    status, _, said = cli("record", "game.py", "--auto", "--frames", FRAMES, "--seed", 1)
    assert status == 0, said
    return said


def drag(run, block, by):
    """Move a block in frame 10, and give the blocks of that frame."""
    watched = load_watched(Path("run.jsonl"), FRAMES)
    replayer, path = Replayer(watched, watched.game), ScriptedPath(10, {})
    game, move = PausedGame(replayer), moves.BlockMove(10, block, by)
    try:
        path = moves.add_move(path, move, moves.state_before(game, path, move), replayer)
        return moves.play_from(game, replayer, path, 10, run, 4).recording.blocks_at(10)
    finally:
        game.close()


def test_a_correct_game_has_its_shapes_logged_tested_and_dragged(cli):
    said = record(cli, BRICKS, TWO_BALLS, GRAVITY)
    assert "bricks: bricks; paddles: paddle; walls: the window's edges and walls," in said
    status, faults, report = check(cli, "run.jsonl")
    assert (status, faults, report["tested"]["facts"]) == (0, [], [])
    assert "at another ball" in report["tested"]["shots"]
    assert "Not judged" not in report["tested"]["shots"]

    run = carom.load_recording("run.jsonl")
    assert (run.scene.gravity, run.scene.balls_collide) == (pytest.approx((0, 0.02)), True)
    blocks = [block for block in run.blocks_at(10) if not block.wall]
    (paddle,) = (block for block in blocks if block.paddle)
    lines = [block for block in blocks if len(block.points) == 2 and not block.paddle]
    bricks = [block for block in blocks if block.angle == 25]
    assert (paddle.radius, paddle.rect[2:], len(bricks)) == (10, (100, 20), 6)
    # The line across the field turns no ball.
    assert {line.points for line in lines} == {((0, 90), (120, 0)), ((280, 0), (400, 90))}

    for block in (lines[0], bricks[0]):
        moved = {b.rect for b in drag(run, block, Vec(5, 7))} - {b.rect for b in run.blocks_at(10)}
        assert [rect[:2] for rect in moved] == [pytest.approx((block.x + 5, block.y + 7))]


def test_an_acceleration_that_is_only_shown_is_not_taken_for_a_speed(cli):
    falls = "        ball.vel.y += gravity\n        ball.pos += ball.vel\n"
    paced = (
        "        was = ball.vel.y\n"
        "        ball.vel.y += gravity * pace()\n        ball.pos += ball.vel * pace()\n"
    )
    shows = "        at_paddle(ball)\n"
    noted = shows + "        ball.ay = round((ball.vel.y - was) * 60, 6)\n        shown += 'x'\n"
    pace = "bricks = []", "bricks, shown, pace = [], '', lambda: 1 if len(shown) < 75 else 0.5"
    record(cli, GRAVITY, pace, (falls, paced), (shows, noted))
    (ball,) = load_watched(Path("run.jsonl"), FRAMES).layout.balls
    assert not any(speed.factor and "ay" in speed.factor[1] for speed in ball.velocity)


def test_a_slow_rattle_is_not_taken_for_drag():
    line = SimpleNamespace(file="game.py", number=7)

    def pushed(*pushes, flips=()):
        steps = {
            n: [Step(line, n, 0, (), (5, 0), (0, 0), (0, p), flips)] for n, p in enumerate(pushes)
        }
        return [own[0].is_push for own in drop_steady_forces(steps).values()]

    assert pushed(0.1, -0.1, 0.1, flips=(1,)) == [True] * 3
    assert pushed(0.1, -0.1, 0.1) == [False] * 3


def test_a_slide_gets_its_line_and_only_a_true_fix_passes(cli):
    record(cli, SLIDE)
    _, faults, _ = check(cli, "run.jsonl")
    assert {(f["kind"], f["code"][0]["text"]) for f in faults} == {("slide", SLIDE[1])}
    assert "a slanted wall" in {fault["shot"] for fault in faults}
    assert "v − 2(v·n)n" in faults[0]["code"][0]["advice"]
    for reflection, status in ((REFLECTION, 0), ("pass", 1), ("ball.vel.y *= -1", 1)):
        write_game((REFLECTION, reflection))
        assert check(cli, "run.jsonl", "--game", "game.py")[0] == status, reflection


def test_a_wrong_normal_gets_the_line_that_gave_it(cli):
    wrong = "normal = V(away.y, away.x).normalize()"
    record(cli, (NORMAL, wrong))
    _, faults, report = check(cli, "run.jsonl")
    lines = {tuple(line["text"] for line in f["code"][:2]) for f in faults}
    assert (lines, report["tested"]["facts"]) == ({(REFLECTION, wrong)}, [])


def test_shots_at_a_join_find_a_snag(cli):
    in_line = "(V(0, 120), V(100, 70)), (V(100, 70), V(200, 20)), (V(200, 20), V(W, 90))"
    record(cli, ("(V(0, 90), V(120, 0)), (V(280, 0), V(W, 90))", in_line))
    _, faults, _ = check(cli, "run.jsonl")
    assert {(f["kind"], f["shot"]) for f in faults} == {("wrong-side", "a join of two walls")}
    assert "nearest point of all the segments" in faults[0]["code"][0]["advice"]


def test_shots_at_another_ball_find_that_they_cling(cli):
    record(cli, TWO_BALLS, CLINGING)
    _, faults, _ = check(cli, "run.jsonl")
    assert {(f["kind"], f["code"][0]["text"]) for f in faults} == {
        ("stuck", "one.vel -= apart.normalize() * closing")
    }
    write_game(TWO_BALLS)
    assert check(cli, "run.jsonl", "--game", "game.py")[0] == 0


def test_a_wall_that_is_not_drawn_gets_no_all_clear(cli):
    record(cli, ('pygame.draw.line(screen, "white", a, b, 2)', "pass"))
    status, faults, report = check(cli, "run.jsonl")
    assert (status, faults) == (2, [])
    assert "a wall whose shape was not found" in report["tested"]["untested"]


def test_a_slanted_wall_that_turns_no_ball_gets_no_all_clear(cli):
    record(cli, ("        at_walls(ball)\n", ""))
    status, faults, report = check(cli, "run.jsonl")
    assert (status, faults) == (2, [])
    assert "whether walls should turn the ball" in report["tested"]["untested"]


def test_a_slanted_line_that_no_variable_keeps_only_decorates(cli):
    stripe = '    pygame.draw.line(screen, "gray", (0, 150), (W, 260))\n    pygame.display.flip'
    record(cli, ("    pygame.display.flip", stripe))
    assert check(cli, "run.jsonl")[:2] == (0, [])


def test_a_hunt_finds_a_flip_on_a_slant(cli):
    flip = "ball.vel.y = -ball.vel.y"
    write_game((REFLECTION, flip))
    status, out, _ = cli("hunt", "--game", "game.py", "--shots", 10, "--frames", 300, "--json")
    cause = json.loads(out)["faults"][0]
    assert (status, cause["kind"], cause["code"][0]["text"]) == (1, "wrong-side", flip)


@pytest.mark.parametrize(
    ("xys", "angle", "count"),
    [
        ((98, 87, 142, 112, 132, 130, 88, 105), 29.6, 4),  # whole pixels, about 30 degrees
        ((0, 0, 0, 40, 10, 40, 10, 0), 0, 4),
        ((0, 0, 40, 0, 50, 20, 10, 20), 0, 4),  # a parallelogram keeps its points
        ((0, 0, 40, 0, 20, 30, 0, 0), 0, 3),
        ((0, 0, 40, 40, 40, 0, 0, 40, None, None), None, 0),  # its edges cross
        ((5, 5, 5, 5), None, 0),
    ],
)
def test_drawn_points_become_a_block(xys, angle, count):
    block = block_of(Body("drawn:shape", "", (Sum(0),) * 4, has_points=True), (), xys)
    assert (block and round(block.angle, 1), len(block.points) if block else 0) == (angle, count)
