"""However a game ends, the user is told what to do, and what was recorded is kept."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from carom_games import game as games
from carom_games.exit_messages import trouble_with
from carom_games.runtimes import find_game
from watched_games import bouncing, replay_of, run, saved_frames, start_carom, wait_until, write

with_signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")


@pytest.fixture(autouse=True)
def _no_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


def record(cli, *words, file="game.py"):
    status, _, err = cli("record", "--no-shots", file, *words)
    assert "_carom_agent" not in err
    assert "carom_games" not in err
    return status, " ".join(err.split())


@pytest.mark.parametrize(
    ("loop", "place"),
    [
        ("while True: pass", "jeu é.py:2"),
        ("import itertools; sum(itertools.repeat(1))", "jeu é.py:2"),
        ("import levels", "levels.py:1"),
        ("import queue; queue.Queue().get()", "jeu é.py:2"),
    ],
)
def test_a_hang_is_named_by_its_line(cli, monkeypatch, loop, place):
    monkeypatch.setattr(games, "TIMEOUT", 1.5)
    write("while True: pass", "levels.py")
    status, err = record(cli, "--auto", file=write(f"x = 1\n{loop}", "jeu é.py"))
    assert status == 2
    assert f"hangs at {place}, before its first frame" in err


def test_a_hang_whose_stack_keeps_changing_is_not_made_to_crash(cli, monkeypatch):
    monkeypatch.setattr(games, "TIMEOUT", 1.5)
    write("""
        from collections import namedtuple
        Point = namedtuple("Point", "x y")
        def moved(p): return Point(p.x + 1, p.y)
        def points(n): yield from (moved(Point(i, i)) for i in range(n))
        while True: min(points(3), key=lambda p: moved(p).x)
    """)
    for _ in range(6):
        assert "hangs at game.py:" in record(cli, "--auto")[1]


def test_a_game_can_wait_for_all_its_threads(cli):
    join = "for one in threading.enumerate()[1:]: one.join()"
    write(f"import threading\n{join}\n1 / 0", "game.py")
    assert "ZeroDivisionError at game.py:3" in record(cli, "--auto")[1]


def test_the_frames_before_a_hang_are_kept(cli, monkeypatch):
    monkeypatch.setattr(games, "TIMEOUT", 3.0)
    bouncing(each="while frame == 120: pass")
    status, err = record(cli, "--auto")
    assert (status, len(saved_frames())) == (2, 120)
    assert "hangs at game.py:17, after 120 frames" in err


@pytest.mark.parametrize("mode", [(), ("--auto",)])
def test_the_frames_before_a_crash_are_kept(cli, mode):
    bouncing(each="1 / (120 - frame)")
    status, err = record(cli, *mode)
    assert (status, len(saved_frames())) == (1, 120)
    assert err.count("Traceback") == 1
    assert "crashed after 120 frames: ZeroDivisionError at game.py:17" in err


def test_a_crash_in_a_tk_callback(screen):
    write("""
        import tkinter
        root = tkinter.Tk()
        def step(frame):
            1 / (20 - frame)
            root.after(10, step, frame + 1)
        step(0)
        root.mainloop()
        """)
    capture, output = run("auto", last_frame=100)
    assert (capture.count, capture.ending.status) == (19, 1)
    assert output.errors.startswith("Exception in Tkinter callback")
    assert "agent" not in output.errors
    said = trouble_with(find_game("game.py"), capture.ending, capture.count)
    assert "ZeroDivisionError at game.py:5" in said


def test_an_error_that_tk_survives_does_not_end_the_game(cli, screen):
    write("""
        import tkinter
        root = tkinter.Tk()
        root.after(5, lambda: 1 / 0)
        root.after(50, root.destroy)
        root.mainloop()
        print("after the loop")
        """)
    for mode in ((), ("--auto",)):
        _, out, err = cli("record", "--no-shots", "game.py", *mode)
        assert out.strip() == "after the loop"
        assert "game.py went on after 1 error: ZeroDivisionError at game.py:4" in err


def test_closing_a_turtle_window_is_no_crash(cli, screen):
    write("""
        import turtle
        screen, ball = turtle.Screen(), turtle.Turtle()
        screen.tracer(0)
        screen.ontimer(screen.bye, 20)
        while True:
            screen.update()
            ball.forward(1)
        """)
    status, err = record(cli)
    assert (status, "Traceback" in err, "crashed" in err) == (1, True, False)


def test_typed_input_that_is_not_given(cli):
    bouncing(before="speed = int(input('Speed? '))")
    status, err = record(cli, "--auto")
    assert status == 2
    assert "waits for typed input at game.py:2. Pipe the answers in" in err
    assert "It waits for typed input: run Carom in a terminal" in record(cli)[1]


@pytest.mark.parametrize("mode", [(), ("--auto", "--frames", "100")])
def test_typed_input_is_replayed(cli, mode):
    bouncing(
        before="import sys; speed = int(input('Speed? ')) + int(sys.stdin.readline())",
        each="dx = dx // abs(dx) * speed",
    )
    carom = start_carom("record", "--no-shots", "game.py", *mode, stdin=subprocess.PIPE)
    out, err = carom.communicate("3\n4\n", timeout=60)
    assert (carom.returncode, "Speed? " in out) == (0, True), err
    first, second = (frame["balls"][0]["position"][0] for frame in saved_frames()[2:4])
    assert second - first == 7
    assert replay_of(cli)["differs_from"] is None


@pytest.mark.parametrize(
    ("text", "status", "advice"),
    [
        ("import no_such_thing", 1, "Install no_such_thing beside Carom, or name the game's own"),
        ("raise FileNotFoundError('No file here.')", 1, "No file here. If it needs another folder"),
        ("print('hello')", 2, "game.py showed no frame. Carom watches games in pygame,"),
        ("x = (", 1, "crashed before its first frame: SyntaxError at game.py:1"),
        ("from itertools import not_yet", 1, "If the game needs another, name it with --python"),
        ("def f[T](x): (", 1, "If the game needs another, name it with --python"),
        ("from kivy.app import App", 2, "It uses kivy, which is not supported"),
        (
            "import pygame; pygame.display.init()\nwhile pygame.event.wait().type != 1: pass",
            2,
            "waits for a key at game.py:2",
        ),
    ],
)
def test_a_game_that_never_starts(cli, text, status, advice):
    got, err = record(cli, "--auto", file=write(text))
    assert (got, advice in err, Path("run.jsonl").exists()) == (status, True, False), err


def test_a_game_that_needs_another_folder(cli):
    write("", "pong/level.txt")
    _, err = record(cli, "--auto", file=write("open('level.txt')", "pong/game.py"))
    assert "go there with `cd pong`, and name it as game.py" in err


def test_a_game_with_no_ball(cli):
    write("""
        import pygame
        pygame.display.set_mode((200, 200))
        for frame in range(50):
            pygame.display.flip()
        """)
    status, err = record(cli)
    assert (status, len(saved_frames())) == (0, 50)
    assert "no ball was found in 50 frames of game.py. Name it, as in --ball" in err


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (("-o", "nowhere/run.jsonl"), "cannot write"),
        (("-o", "."), "it is not a plain file"),
        (("-o", "game.py"), "this names a game's code"),
        (("--python", "no-such-python"), "there is no such program"),
        (("--python", "."), "there is no such program"),
    ],
)
def test_a_bad_option_is_refused_before_the_game_runs(cli, words, advice):
    status, out, err = cli("record", "--no-shots", write("print('ran')"), *words)
    assert (status, out, advice in err) == (2, "", True), err


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
@pytest.mark.parametrize(
    ("says", "advice"), [("hello", "this is not a Python"), ("Python 3.7", "in 3.8 or later")]
)
def test_a_python_that_will_not_do(cli, says, advice):
    os.chmod(write(f"#!/bin/sh\necho {says}", "other"), 0o755)
    status, err = record(cli, "--python", "./other", file=write(""))
    assert (status, advice in err) == (2, True)


def started(mode, when):
    """Carom, and the id of its game, which stands still from the moment `when`."""
    bouncing(
        before="import os, signal, sys, threading",
        each=f"""
            if {when}:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                print("standing", os.getpid(), file=sys.stderr, flush=True)
                threading.Event().wait()
            """,
        frames=10_000,
    )
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell may ignore it
    carom = start_carom("record", "--no-shots", "game.py", *mode, start_new_session=True)
    signal.signal(signal.SIGINT, before)
    if not mode:
        return carom, int(next(line for line in carom.stderr if "standing" in line).split()[1])

    def said():  # an unattended game's output waits in its temporary folder
        with suppress(OSError):
            return "".join(file.read_text() for file in Path("temporary").glob("*/errors"))

    wait_until(lambda: (said() or "").endswith("\n"))
    return carom, int(said().split()[1])


def is_running(number):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(number)], capture_output=True).stdout
    return bool(state.strip()) and not state.strip().startswith(b"Z")


@with_signals
@pytest.mark.parametrize(
    ("mode", "frames", "name"),
    [
        ((), 120, "SIGINT"),
        ((), 120, "SIGTERM"),
        (("--auto",), 120, "SIGINT"),
        (("--auto",), 3000, "SIGTERM"),
    ],
    ids=["by hand, Ctrl+C", "by hand, SIGTERM", "in the survey", "in the play"],
)
def test_a_request_to_end_keeps_the_frames(mode, frames, name):
    carom, game = started(mode, f"frame == {frames}")
    carom.send_signal(getattr(signal, name))
    err = carom.communicate(timeout=60)[1]
    assert (carom.returncode, len(saved_frames())) == (128 + getattr(signal, name), frames), err
    assert "game.py was stopped" in err
    assert "carom_games" not in err
    assert (is_running(game), os.listdir("temporary")) == (False, [])


@pytest.mark.parametrize("mode", [(), ("--auto",)])
def test_nothing_is_left_when_carom_is_killed(mode):
    carom, game = started(mode, "frame == 5")
    carom.kill()
    carom.communicate(timeout=60)  # by hand, the game holds these pipes for as long as it runs
    if sys.platform == "win32":  # the next run removes the folder
        start_carom("record", "--no-shots", write("")).communicate(timeout=60)
    else:
        wait_until(lambda: not is_running(game))
    wait_until(lambda: not os.listdir("temporary"))


@with_signals
@pytest.mark.parametrize(("mode", "frames"), [((), 200), (("--auto",), 3000)])
def test_a_kill_loses_none_of_the_frames_that_were_played_before_it(cli, mode, frames):
    write("mine", "run.jsonl")
    carom, _ = started(mode, f"frame == {frames}")
    try:
        wait_until(
            lambda: (
                Path("run.jsonl").exists() and Path("run.jsonl").read_bytes().count(b"\n") > frames
            )
        )
    finally:
        carom.kill()
    carom.communicate(timeout=60)
    assert len(saved_frames()) == frames
    assert replay_of(cli) == {"differs_from": None, "new_faults": [], "error": None}
    assert [file.read_text() for file in Path().glob("run?*.jsonl")] == ["mine"]


def test_a_childs_start_is_held_back_in_the_replay_and_said_in_one_line(cli):
    child = '[sys.executable, \'-c\', \'open("starts", "a").write("1")\']'
    bouncing(f"import subprocess, sys; subprocess.run({child})")
    record(cli)
    said = cli("check", "run.jsonl", "--game", "game.py")[2].splitlines()
    assert (Path("starts").read_text(), len(said)) == ("1", 1)
    assert "held back in Carom's replay of game.py: starting python" in said[0]
