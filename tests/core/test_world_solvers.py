"""`World` takes what `simulate` takes."""

import dataclasses

import pytest

import carom
from carom import Block, CaromError, SolverError, World
from carom.plugin.template import template
from helpers import BRICK, scene, write
from tools.levels import level

FLYING = scene([0, 0], [1, 0], BRICK)


def play(world):
    """A game that makes every kind of edit."""
    world.place(Block("paddle", 0, 30, 80, 10, paddle=True))
    frames = []
    for frame in range(200):
        world.place(world.blocks.get("paddle").replace(vx=frame % 7 - 2.9))
        if frame % 20 == 5:
            x, y = world.balls[0].position + world.balls[0].velocity * 6
            world.place(Block(f"new {frame}", x, y, 9, 9, health=2, vx=0.1))
        if frame % 40 == 6:
            world.remove(f"new {frame - 1}")
        if frame == 50:
            world.balls.append(world.balls[0].going((-3, 5)))
        traces = [] if frame % 9 == 0 else None
        hits = world.step(traces)
        frames.append(
            (hits, list(world.balls), list(world.blocks), [t.stages for t in traces or ()])
        )
    return frames


@pytest.mark.parametrize("name", ["exact", "min-overlap"])
def test_a_solver_file_plays_as_the_same_function_does(name):
    start, solver = level(100, health=1), carom.solver_file(write("mine.py", template(name)))
    frames = play(World(start, solver))
    assert frames == play(World(start, name))
    assert any(hit.block.id.startswith("new") for hits, *_ in frames for hit in hits)


def test_each_world_keeps_its_own_globals_whatever_else_runs():
    source = "n = 0\ndef step(ball, blocks):\n    global n\n    n += 1\n    ball.x = n"
    solver = carom.solver_file(write("mine.py", source))
    worlds = World(FLYING, solver), World(FLYING, solver)
    for frame in range(1, 4):
        for world in worlds:
            world.place(Block(f"at {frame}", 500, 0, 5, 5))
            world.step()
        assert carom.simulate(FLYING, solver, 7).ball_at(7).x == 7
    assert [world.balls[0].x for world in worlds] == [3, 3]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [("1 / 0", "ZeroDivisionError"), ("while True: pass", "it was still running")],
)
def test_a_file_that_fails_raises_and_the_world_can_go_on(mistake, words):
    source = f"def step(ball, blocks):\n    if ball.x == 1:\n        {mistake}\n    ball.move()"
    solver = dataclasses.replace(carom.solver_file(write("mine.py", source)), deadline=0.5)
    world = World(FLYING, solver)
    world.step()
    with pytest.raises(SolverError, match=f"mine.py, line 3: {words}"):
        world.step()
    world.balls[0] = world.balls[0].at((5, 0))
    world.step()
    assert (world.frame, world.balls[0].x) == (2, 6)


def test_a_block_that_is_placed_while_a_step_is_awaited_reaches_the_worker():
    source = "def step(ball, blocks):\n    ball.x = blocks.get('0').x"
    world = World(FLYING, carom.solver_file(write("mine.py", source)))
    world.timeout = 0
    with pytest.raises(TimeoutError):
        world.step()
    world.place(world.blocks.get("0").replace(x=7))
    world.timeout = None
    world.step()
    world.step()
    assert world.balls[0].x == 7


@pytest.mark.parametrize(
    "arguments",
    [("level.toml",), (None,), (FLYING, "exakt"), (FLYING, 3), (FLYING, lambda ball: None)],
)
def test_bad_input_gets_the_same_error(arguments):
    with pytest.raises(CaromError) as simulated:
        carom.simulate(*arguments)
    with pytest.raises(CaromError) as stepped:
        World(*arguments)
    assert str(stepped.value) == str(simulated.value)
