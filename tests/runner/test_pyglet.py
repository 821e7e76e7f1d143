"""pyglet's ordinary calls work unattended and are taped, and its games are rewound."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from carom_games.protocol import Advance, Controls, Job, Rewind, Snapshot
from carom_games.running_game import RunningGame
from carom_games.runtimes import find_game
from own_games import FOLDER, copy_game, edit
from paused_games import compare_with_replays, paddle_after, replayer_of
from watched_games import python_with, run, write

pytestmark = pytest.mark.usefixtures("screen")
VERSIONS = {"1.5": "pyglet-1.5.31", "2.0": "arcade-2.6.17", "2.1": None}
PRINTED = {
    *("resize 320 240", "resize 400 300", "size 400 300", "full True True", "devices [] []"),
    *("shown False", "text grows True", "animation ended", "soft 1", "soft 2", "once"),
    *("closing", "ended 60"),
}


@pytest.fixture
def calls():
    return shutil.copy(FOLDER / "pyglet_calls.py", "game.py")


@pytest.mark.parametrize(
    ("version", "loop"), [("1.5", "--own-loop"), ("1.5", ""), ("2.0", ""), ("2.1", "")]
)
def test_ordinary_calls_work_unattended(calls, version, loop):
    python = VERSIONS[version] and python_with(VERSIONS[version])
    capture, output = run("auto", args=["--all", loop], python=python)
    lines = set(output.out.splitlines())
    assert (capture.ending.reason, output.errors) == ("exit", "")
    assert lines >= PRINTED
    assert "soft 3" not in lines
    assert lines >= ({"own clock 16"} if loop else {"own clock 15", "sound ended 13 False", "exit"})


@pytest.mark.skipif(sys.platform != "linux", reason="it types with xdotool")
@pytest.mark.parametrize("loop", ["--own-loop", ""])
def test_a_play_by_hand_is_replayed_and_what_was_typed_is_private(calls, capfd, loop):
    edit(calls, "frame == 60", "keys[key.F2]")

    def play():
        search = ("search", "--sync", "--onlyvisible", "--name", "Played", "windowfocus", "--sync")
        keys = ("sleep", "1", "key", "--delay", "300", "Left", "space", "q", "keydown", "F2")
        subprocess.run(["xdotool", *search, *keys], check=True, timeout=60)

    with ThreadPoolExecutor() as pool:
        pool.submit(play)
        capture, _ = run("hand", args=[loop])
    subprocess.run(["xdotool", "keyup", "F2"], check=True)
    printed, played = capfd.readouterr().out, capture.plays[0]
    assert "text q" in printed
    assert run("replay", args=[loop], tape=played.tape, has_real_time=True)[1].out == printed
    typed = {n for n, frame in enumerate(played.tape) if b'"q"' in frame or b"[113," in frame}
    assert played.private == typed
    assert any(b"[65361," in frame for frame in played.tape)


@pytest.mark.parametrize("loop", ["--own-loop", ""])
def test_caroms_controls_become_events_that_are_not_private(calls, loop):
    held = [
        Controls(frozenset(("a", "left", "kp4")), (10, 20), True),
        Controls(mouse=(15, 20), button=True),
    ]
    with RunningGame(find_game(calls, [loop]), Job("auto", 0)) as game:
        game.ask(Advance(9))
        for n, controls in enumerate(held):
            game.ask(Advance(12 + 3 * n, controls=controls))
        played, output = game.finish().plays[0], game.output
    assert set(output.out.splitlines()) >= {
        *("key_press 97 0", "key_release 97 0", "key_press 65460 0", "text a"),
        *("text_motion 65361", "mouse_drag 15 20 5 0 1 0"),
    }
    assert not played.private
    assert run("replay", last_frame=15, args=[loop], tape=played.tape)[1].out == output.out


def test_a_loop_that_steps_the_platform_is_named():
    write("import pyglet\npyglet.app.platform_event_loop.step(0)")
    ending = run("auto")[0].ending
    assert (ending.reason, "platform_event_loop.step" in ending.detail) == ("unsupported", True)


def test_deleted_shapes_come_back_and_a_taped_key_is_released(cli):
    game = copy_game("pyglet_shapes")
    edit(game, "velocity = [", "score = pyglet.text.Label('0', batch=batch)\nvelocity = [")
    scoring = "score.text = str(int(score.text) + 1)\n        ball.x += int(score.text) % 3"
    edit(game, "brick.delete()", f"brick.delete()\n        {scoring}")
    cli("record", "--no-shots", game, "--auto", "--frames", 300)
    paused = compare_with_replays(frame=100)
    assert (paused.replays, paused.why_replays) == (1, "")

    replayer = replayer_of()
    paddle = replayer.layout.paddles[0]
    places = replayer.values[:, replayer.layout.refs.index((paddle.table, ".cx")), 0]
    frame = next(n for n in range(30, 290) if places[n - 1] != places[n] != places[n + 1])
    assert paddle_after(replayer, frame, ([], [])) == [places[frame]] * 2


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("pyglet.image.get_buffer_manager().get_color_buffer()", "reads pixels"),
        ("lambda program: program.vertex_list(3, 0)", "vertex lists"),
    ],
)
def test_state_in_opengl_is_not_rewound(line, why):
    write(f"import pyglet\nwindow = pyglet.window.Window()\n{line}\npyglet.app.run()")
    with RunningGame(find_game("game.py"), Job("auto", 0, may_rewind=True)) as game:
        game.ask(Advance(3))
        assert why in game.ask(Snapshot(0)).refusal


def test_sounds_and_timers_are_rewound(calls):
    with RunningGame(find_game(calls), Job("auto", 0, may_rewind=True)) as game:
        for request in (Advance(7), Snapshot(0), Advance(40), Rewind(0), Advance(40)):
            assert not game.ask(request).refusal
        game.finish()
        lines = game.output.out.splitlines()
    assert [lines.count(line) for line in ("sound ended 13 False", "soft 2", "once")] == [2, 2, 2]
