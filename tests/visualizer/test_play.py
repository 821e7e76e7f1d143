import gc
import math
import sys

import pytest

import carom
from carom.plugin import pick_solver
from carom.plugin.live import make_world
from carom.plugin.template import template
from carom_visualizer.play.game import SPEED_CAP, Game
from carom_visualizer.play.setup import levels
from carom_visualizer.play.tape import LENGTH
from carom_visualizer.presets import presets
from helpers import kinds, write


def game_of(solver="exact", scenes=None):
    return Game(scenes or levels(), pick_solver(solver), make_world)


def play(game, frames, until=lambda: False, seconds=1 / 60):
    """A paddle that follows the ball, a little off centre so that it steers."""
    for frame in range(frames):
        if game.state == "serve":
            game.serve()
        game.target = game.world.balls[0].position[game.axis] + 30 * math.sin(frame / 97)
        game.advance(seconds)
        if until():
            return


@pytest.mark.parametrize("number", range(5))
def test_a_scripted_paddle_clears_each_level_under_exact_with_no_fault(number):
    game = game_of(scenes=levels()[number:])
    speed = game.world.balls[0].velocity.length
    health = [block.health for block in game.world.blocks if block.health]
    while game.state in ("serve", "play"):
        play(game, LENGTH - 100, lambda: game.state != "play")
        run = game.played()
        assert kinds(run, "fault") == []
        assert (
            max(ball.velocity.length for take in game.tape for ball in take.balls)
            <= speed * SPEED_CAP * 1.000001
        )
        assert game.world.frame < 100_000
    assert game.state == ("cleared" if number < 4 else "won")
    assert game.tally == (sum(40 + 10 * h for h in health), 3, 0)


def test_three_lost_balls_end_the_game_and_space_starts_another():
    game = game_of()
    for lives in (2, 1, 0):
        game.serve()
        while game.state == "play":
            game.target = 600 * (game.world.balls[0].x < 300)
            game.step()
        assert game.tally.lives == lives
    assert (game.state, kinds(game.played(), "fault")) == ("over", [])
    game.serve()
    assert (game.state, game.tally) == ("serve", (0, 3, 0))


def test_the_game_is_the_same_at_any_rate_of_display():
    ends = []
    for rate in (30, 60, 144):
        game = game_of()
        game.serve()
        for _ in range(2 * rate):
            game.advance(1 / rate)
        ends.append((game.world.frame, game.world.balls))
    assert ends[0] == ends[1] == ends[2]


def test_under_clamp_dot_it_freezes_at_a_fault_that_the_solvers_own_trace_explains():
    game = game_of("clamp-dot", levels()[2:])
    game.watching = True
    play(game, 30_000, lambda: game.fault)
    run = game.played()
    (fault,) = [finding for finding in carom.judge(run) if finding.severity == "fault"]
    assert fault.kind == game.fault.kind
    trace = run.traces(fault.key_frame)[0]
    assert trace.stages[1].name == "Clamp"
    assert trace.end.position == pytest.approx(run.ball_at(fault.key_frame).position)


def test_playing_on_from_an_earlier_frame_takes_back_what_came_after():
    game = game_of()
    play(game, 900)
    run, then = game.played(), game.tape[300]
    assert game.tally.score > then.tally.score
    game.resume(run, 300)
    assert (game.tally, tuple(game.world.balls), len(game.tape)) == (then.tally, then.balls, 301)
    assert {block.id for block in game.world.blocks if block.health} == {
        block.id for block in then.bricks
    }


@pytest.mark.parametrize("name", presets())
def test_any_scene_can_be_played(name):
    scene = presets()[name].scene
    game = game_of(scene.solver, [scene])
    play(game, 200)
    assert game.world.frame > 0
    assert game.played().last_frame > 0


def test_a_users_solver_plays_as_the_built_in_one_does_and_its_errors_stop_the_game():
    write("mine.py", template("clamp-dot"))
    mine, theirs = game_of("mine.py"), game_of("clamp-dot")
    for game in (mine, theirs):
        game.serve()
        while game.world.frame < 120:
            game.advance(1 / 60 - game.share_of_step / 60)
    assert mine.tape[120].balls == theirs.tape[120].balls
    write("mine.py", "def step(ball, blocks): 1 / 0")
    broken = game_of("mine.py")
    play(broken, 100_000, lambda: broken.error)
    assert "line 1: ZeroDivisionError" in str(broken.error)


def test_memory_stays_flat_over_200_000_frames():
    game = game_of(scenes=[levels()[2].replace(grid=None)])

    def blocks_in_use(frames):
        play(game, frames)
        gc.collect()
        return sys.getallocatedblocks()

    early, late = blocks_in_use(10_000), blocks_in_use(190_000)
    assert (game.world.frame, len(game.tape)) == (200_000, LENGTH)
    assert late - early < 2000


def test_a_fork_of_a_frozen_game_keeps_its_solver():
    game = game_of("clamp-dot")
    play(game, 20)
    assert game.played().scene_at(10).solver == "clamp-dot"


def test_opening_the_side_behind_the_paddle_keeps_the_walls_thin():
    arena = carom.Arena(carom.Rect(0, 0, 400, 300), thickness=4)
    game = game_of(scenes=[levels()[0].replace(arena=arena)])
    assert (game.arena.open, game.arena.thickness) == (("bottom",), 4)
