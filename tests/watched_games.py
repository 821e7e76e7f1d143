"""Games that a test writes, and ways to run them with and without Carom."""

import ctypes
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent, indent

import pytest

from carom_games.protocol import Advance, Job
from carom_games.running_game import RunningGame
from carom_games.runtimes import find_game

if sys.platform == "win32":
    # Wine starts its desktop at the first call, and that would hold a game's pipes open.
    ctypes.windll.user32.GetDesktopWindow()

_BOUNCING = """\
import pygame
{before}
pygame.display.init()
screen = pygame.display.set_mode((320, 240))
pygame.display.set_caption("Bouncing")
clock = pygame.time.Clock()
ball, dx, dy = pygame.Rect(100, 100, 10, 10), 5, 3
paddle, frame = pygame.Rect(130, 220, 60, 8), -1
while (frame := frame + 1) < {frames}:
    events, keys = pygame.event.get(), pygame.key.get_pressed()
    paddle.x += 6 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
    ball.move_ip(dx, dy)
    if not 0 < ball.x < 310:
        dx = -dx
    if not 0 < ball.y < 230 or (ball.colliderect(paddle) and dy > 0):
        dy = -dy
{each}
    pygame.draw.rect(screen, "white", ball)
    pygame.draw.rect(screen, "white", paddle)
    pygame.display.flip()
    clock.tick({rate})
{after}
"""


def write(text, name="game.py"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(dedent(text), encoding="utf-8")
    return name


def bouncing(before="", each="", after="", frames=150, rate=500, name="game.py"):
    """A ball in a box, with these lines before, in and after its loop.

    It has a paddle, or the autopilot would start it in every way that it knows, to find one.
    """
    parts = {"before": dedent(before), "each": indent(dedent(each), "    "), "after": dedent(after)}
    return write(_BOUNCING.format(frames=frames, rate=rate, **parts), name)


def run(mode, file="game.py", last_frame=None, args=(), python=None, **job):
    """One process of the game. Gives its capture and its output."""
    with RunningGame(find_game(file, args, python), Job(mode, **{"seed": 0, **job})) as game:
        if mode == "hand":
            while game.poll(0.02):
                assert game.silent_seconds < 60
        else:
            game.ask(Advance(last_frame))
        return game.finish(), game.output


def python_with(library):
    """The environment that scripts/test makes for this version, such as "arcade-3.3.3"."""
    folder = Path(os.environ.get("CAROM_VENV", sys.prefix), "libraries", library)
    if not (folder / "installed").exists():
        stop = pytest.fail if os.environ.get("CI") and sys.platform == "linux" else pytest.skip
        stop(f"{library} is not installed; scripts/test installs it")
    return str(folder)


def start_carom(*words, **options):
    """As a process, with its temporary files in the folder `temporary`."""
    Path("temporary").mkdir(exist_ok=True)
    folders = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), os.path.abspath("temporary"))
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, "-m", "carom_visualizer", *words]
    return subprocess.Popen(command, env=os.environ | folders, text=True, **pipes | options)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def replay_of(cli, file="game.py"):
    _, out, err = cli("check", "run.jsonl", "--game", file, "--json")
    assert out, err
    return json.loads(out)["replay"]


def saved_frames():
    records = map(json.loads, Path("run.jsonl").read_text(encoding="utf-8").splitlines())
    return [record for record in records if "balls" in record]


def files_here():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def press(key):
    """In the newest window."""
    if sys.platform == "win32":
        from tools.desktop_windows import press_in

        return press_in("Played", key)
    # By class, since xdotool cannot read the title that SDL gives a window.
    search = ["xdotool", "search", "--onlyvisible", "--maxdepth", "1", "--class", ""]
    window = subprocess.run(search, capture_output=True, text=True, check=True).stdout.split()[-1]
    subprocess.run(["xdotool", "windowfocus", "--sync", window, "sleep", "0.1", "key", key])
