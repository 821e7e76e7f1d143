"""The core beside pymunk, numpy and json."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pymunk

import carom
from carom.geometry import sweep_many
from tools.bench.measuring import Row, in_turn
from tools.levels import lattice_data, level, level_data, turned_data

_FRAMES = 20_000


def _space(scene: carom.Scene) -> pymunk.Space:
    space = pymunk.Space()
    for block in scene.all_blocks:
        shape = pymunk.Poly(space.static_body, block.points)
        shape.elasticity = 1.0
        space.add(shape)
    return space


def _pymunk_run(scene: carom.Scene) -> None:
    space, ball = _space(scene), scene.balls[0]
    body = pymunk.Body(1, float("inf"))
    body.position, body.velocity = ball.position, ball.velocity
    circle = pymunk.Circle(body, ball.radius)
    circle.elasticity = 1.0
    space.add(body, circle)
    states = []
    for _ in range(_FRAMES):
        space.step(1.0)
        states.append((body.position, body.velocity))


def _world_run(scene: carom.Scene) -> None:
    world, states = carom.World(scene, "exact"), []
    for _ in range(_FRAMES):
        world.step()
        states.append(world.balls[0])


def _beside_pymunk(
    work: str, run: Callable[[carom.Scene], object], data: dict[str, Any], most: float | None
) -> Row:
    ours, theirs = in_turn(
        lambda: run(carom.Scene.from_dict(data)), partial(_pymunk_run, carom.Scene.from_dict(data))
    )
    beside = "pymunk's step and state"
    return Row(f"{work}, a frame", ours / _FRAMES, beside, theirs / _FRAMES, most, "µs")


def simulate() -> Iterator[Row]:
    """Time one ball of radius 8, at about 6 px a frame, for 20,000 frames.

    The blocks are unbreakable, and the arena is closed. Both sides' times include the set-up, and
    pymunk's includes reading its state.
    """
    levels = {
        "a wall of 100 blocks": level_data(100),
        "a wall of 10,000 blocks": level_data(10_000),
        "a lattice of 100 blocks": lattice_data(10),
        "a lattice of 10,000 blocks": lattice_data(100),
        "the lattice of 100 as a grid": lattice_data(10, as_grid=True),
        "a lattice of 100 turned bricks": turned_data(10),
        "a lattice of 10,000 turned bricks": turned_data(100),
    }
    run = partial(carom.simulate, solver="exact", frames=_FRAMES)
    for name, data in levels.items():
        yield _beside_pymunk(f"`simulate`, {name}", run, data, 2)
    yield _beside_pymunk("`World.step`, the lattice of 100", _world_run, lattice_data(10), None)


def judge() -> Iterator[Row]:
    """Time the judging of a finished run on the wall of 100 blocks."""
    for solver in ("exact", "clamp-dot", "min-overlap"):
        scene = level(100)
        run = carom.simulate(scene, solver, _FRAMES)
        ours, theirs = in_turn(
            partial(carom.judge, run), partial(carom.simulate, scene, "exact", _FRAMES)
        )
        yield Row(
            f"`judge`, 20,000 frames of `{solver}`", ours, "`simulate` under `exact`", theirs, 2
        )


def sweep() -> Iterator[Row]:
    """Time 100,000 sweeps of a ball of radius 8, from free places about the wall of 100 blocks.

    Each has a random length and direction. Carom's time includes building its grid, but pymunk's
    does not include building its space.
    """
    scene, count = level(100), 100_000
    assert scene.arena
    ball, random, space = scene.balls[0], np.random.default_rng(0), _space(scene)
    boxes = [block.grown_by(ball) for block in scene.all_blocks]
    places = random.uniform((8, 8), np.array(scene.arena.rect[2:]) - 8, (4 * count, 2))
    wall = carom.Rect(120, 80, 400, 200).grown(8)
    starts = np.array([place for place in places.tolist() if not wall.contains(place)][:count])
    for longest in (30, 300):
        angles, lengths = (
            random.uniform(0, 2 * np.pi, count),
            random.uniform(1, longest, (count, 1)),
        )
        steps = np.column_stack([np.cos(angles), np.sin(angles)]) * lengths
        queries = list(
            zip(map(tuple, starts.tolist()), map(tuple, (starts + steps).tolist()), strict=True)
        )

        def ask_pymunk(
            queries: list[tuple[tuple[float, float], tuple[float, float]]] = queries,
        ) -> None:
            anything = pymunk.ShapeFilter()
            for start, end in queries:
                space.segment_query_first(start, end, ball.radius, anything)

        ours, theirs = in_turn(partial(sweep_many, starts, steps, boxes), ask_pymunk, rounds=3)
        yield Row(
            f"`sweep_many`, a query of up to {longest} px",
            ours / count,
            "`segment_query_first`",
            theirs / count,
            1 / 8,
            "ns",
        )


def importing() -> Iterator[Row]:
    """Time the import in a new process, with its bytecode already compiled."""
    ours, theirs = in_turn(
        *(
            partial(subprocess.run, [sys.executable, "-c", f"import {name}"], check=True)
            for name in ("carom", "numpy")
        ),
        rounds=15,
    )
    yield Row("`import carom`", ours, "`import numpy`", theirs, 1.5)


def _write_game(path: Path, frames: int) -> None:
    """A naive game with a paddle that moves in most frames, and bricks that take many hits."""
    scene = level(100, health=4).replace(solver="min-overlap")
    assert scene.arena
    paddle = carom.Block("paddle", 280, 440, 80, 10, paddle=True)
    world = carom.World(scene.replace(blocks=(paddle,)))
    with carom.Recorder(path, scene.arena.rect, open=()) as recorder:
        for frame in range(frames):
            ball = world.balls[0]
            paddle = paddle.replace(x=round(max(0, min(560, ball.x - 40 + frame // 200 % 40 - 20))))
            world.place(paddle)
            changed = not frame or any(hit.block.health for hit in world.step())
            bricks = [block for block in world.blocks if block.health] if changed else None
            recorder.frame(world.balls[0], world.balls[0].velocity, bricks, [paddle])


def _write_sliding_bricks(path: Path, frames: int, ids: bool) -> None:
    """Five rows that slide to and fro, each at its own speed, above a ball that bounces."""

    def to_and_fro(distance: float, span: int) -> float:
        return abs(distance % (2 * span) - span)

    with path.open("w") as file:
        print(json.dumps({"arena": {"rect": [0, 0, 640, 480]}}), file=file)
        for frame in range(frames):
            velocity = [5 if frame % 252 >= 126 else -5, 0]
            ball = {"position": [5 + to_and_fro(5 * frame, 630), 300], "velocity": velocity}
            bricks = [
                {"rect": [50 * column + to_and_fro(frame * (row + 1) / 2, 140), 20 * row, 48, 18]}
                | ({"id": 10 * row + column} if ids else {})
                for row in range(5)
                for column in range(10)
            ]
            print(json.dumps({"balls": [ball | {"radius": 5}], "blocks": bricks}), file=file)


def _peak(path: Path) -> int:
    """The most bytes that a new process holds while it opens and judges a recording."""
    code = (
        "import carom, sys; carom.judge(carom.load_recording(sys.argv[1])); "
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    return int(subprocess.check_output([sys.executable, "-c", code, path])) * 1024


def _open_and_judge(path: Path) -> None:
    carom.judge(carom.load_recording(path))


def _parse_lines(path: Path) -> None:
    with path.open() as file:
        for line in file:
            json.loads(line)


def recording() -> Iterator[Row]:
    """Time the log of a `min-overlap` game with 100 bricks and a paddle that follows the ball.

    Memory is the peak of the whole process. The longer game runs out of bricks, so its frames take
    less time. The sliding bricks all move in each of 36,000 frames.
    """
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short.jsonl"), Path(folder, "long.jsonl")
        _write_game(short, 36_000)
        _write_game(long, 360_000)
        ours, theirs = in_turn(
            partial(_open_and_judge, short), partial(_parse_lines, short), rounds=5
        )
        yield Row("Open and judge 36,000 frames", ours, "`json.loads` on each line", theirs, 10)
        (longer,) = in_turn(partial(_open_and_judge, long), rounds=1)
        yield Row("The same, 360,000 frames", longer, "36,000 frames", ours, 12)
        yield Row("Its peak memory, 36,000 frames", _peak(short), "The limit", 200e6, 1, "MB")
        for ids in (True, False):
            _write_sliding_bricks(long, 36_000, ids)
            name = f"The same, 50 sliding bricks with {'ids' if ids else 'no ids'}"
            yield Row(name, _peak(long), "The limit", 200e6, 1, "MB")

        rects = [
            SimpleNamespace(x=n % 10 * 40, y=n // 10 * 20, width=40, height=20) for n in range(101)
        ]
        sprites = [SimpleNamespace(rect=rect) for rect in rects]
        with carom.Recorder(Path(folder, "cost.jsonl"), (640, 480)) as recorder:

            def record() -> None:
                for frame in range(2000):
                    rects[100].x = frame % 500
                    recorder.frame((frame % 600, 300, 10, 10), (1, 0), sprites[:100], sprites[100:])

            (cost,) = in_turn(record)
        yield Row("`Recorder.frame`, 100 sprites", cost / 2000, "A 60 Hz frame", 1 / 60, 0.01, "µs")
