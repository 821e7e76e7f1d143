import json
import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import carom

ROOT = Path(__file__).parents[1]
LONG = bool(os.environ.get("CAROM_LONG"))
BRICK = {"rect": [100, 100, 64, 32]}

_CTRL_C_IN_ITS_CONSOLE = """
import ctypes, sys
kernel32 = ctypes.windll.kernel32
kernel32.FreeConsole()
assert kernel32.AttachConsole(int(sys.argv[1]))
kernel32.SetConsoleCtrlHandler(None, True)
assert kernel32.GenerateConsoleCtrlEvent(0, 0)
"""


def start_in_own_terminal(words, **options):
    """So that `press_ctrl_c` reaches it and its workers, and nothing else."""
    if sys.platform == "win32":
        return subprocess.Popen(words, creationflags=subprocess.CREATE_NO_WINDOW, **options)
    return subprocess.Popen(
        words,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **options,
    )


def press_ctrl_c(process):
    if sys.platform == "win32":
        subprocess.run([sys.executable, "-c", _CTRL_C_IN_ITS_CONSOLE, str(process.pid)], check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)


def cases(name):
    return [json.loads(line) for line in (ROOT / "tests/data" / name).read_text().splitlines()]


def scene(position, velocity, *blocks, radius=8, size=None, **more):
    ball = {
        "position": position,
        "velocity": velocity,
        **({"size": size} if size else {"radius": radius}),
    }
    return carom.Scene.from_dict({"balls": [ball], "blocks": list(blocks), **more})


def last_state(run, ball=0):
    return run.states[-1, ball].tolist()


def all_hits(run):
    return [name for frame in sorted(run.hits) for name in run.hits[frame]]


def kinds(run, severity=None):
    return [f.kind for f in carom.judge(run) if severity in (None, f.severity)]


def write(name, text):
    path = Path(name)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def random_scene(random, moving=True, balls=None):
    """Every shape, on whole and fractional pixels, in an arena."""

    def number(low, high):
        return random.choice([random.randint(low, high), round(random.uniform(low, high), 2)])

    blocks = []
    for _ in range(random.randint(0, 8)):
        block = {"rect": [number(0, 250), number(0, 200), number(5, 70), number(5, 40)]}
        if random.random() < 0.2:
            block = {"circle": [number(0, 250), number(0, 200), number(5, 30)]}
        if random.random() < 0.5:
            block["health"] = random.randint(1, 3)
        if moving and random.random() < 0.2:
            block["velocity"] = [number(-6, 6), number(-6, 6)]
        if random.random() < 0.2:
            block.update(paddle=True, steer=random.choice([0, 60]))
        blocks.append(block)
    speed = random.choice([3, 8, 30, 300])
    data = {
        "balls": [
            {
                "position": [number(10, 290), number(10, 230)],
                "velocity": [number(-speed, speed), number(-speed, speed)],
                **random.choice(
                    [{"radius": number(2, 14)}, {"size": [number(4, 20), number(4, 20)]}]
                ),
            }
            for _ in range(balls or random.choice([1, 1, 3]))
        ],
        "blocks": blocks,
        "arena": {"rect": [0, 0, 300, 240], "open": random.choice([[], ["bottom"]])},
    }
    if random.random() < 0.5:
        legend = {"a": {"health": 1}, "b": {"health": 2}}
        data["grid"] = {
            "origin": [30, 20],
            "cell": [40, 20],
            "rows": ["aaaaaa", "ab.baa"],
            "legend": legend,
        }
    return carom.Scene.from_dict(data)


def write_recording(path, run, change=lambda ball: ball, **header):
    """A run as a game would log it. `change` may spoil each ball."""
    arena = run.scene.to_dict().get("arena")
    if any(run.scene.gravity):
        header = {"gravity": run.scene.gravity} | header
    if run.scene.balls_collide:
        header = {"balls_collide": True} | header
    lines = [{"format": 1, **({"arena": arena} if arena else {}), **header}]
    for frame in range(run.last_frame + 1):
        blocks = [block for block in run.blocks_at(frame) if not block.wall]
        balls = [
            {"position": [b.x, b.y], "velocity": [b.vx, b.vy]}
            | ({"radius": b.radius} if b.shape == "round" else {"size": [b.width, b.height]})
            for b in run.balls_at(frame)
        ]
        lines.append(
            {
                "balls": list(map(change, balls)),
                "blocks": [_logged(block) for block in blocks if not block.paddle],
                "paddles": [_logged(block) for block in blocks if block.paddle],
            }
        )
    return write_lines(path, lines)


def _logged(block):
    circle = [*block.rect.centre, block.width / 2]
    place = {"circle": circle} if block.shape == "round" else {"rect": list(block.rect)}
    if block.outline:
        place = {"points": block.points, "radius": block.radius}
    return {"id": block.id, **place, **({"health": block.health} if block.health else {})}


def write_lines(path, lines):
    return write(path, "".join(json.dumps(line) + "\n" for line in lines))
