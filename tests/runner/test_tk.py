"""tkinter's and turtle's calls work with no player and no window, and a play is replayed."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from carom_games.capture import Capture
from carom_games.protocol import Advance
from paused_games import replayer_of
from watched_games import replay_of, run, start_carom, wait_until, write

PROGRAMS = Path(__file__).parent / "tk_programs"


def copy_program(name):
    return shutil.copy(PROGRAMS / f"{name}.py", "game.py")


def test_calls_give_what_they_give_in_a_real_window(screen, capfd):
    plain = subprocess.run([sys.executable, copy_program("calls")], capture_output=True, text=True)
    assert plain.stdout.endswith("the end\n"), plain.stderr
    automatic, output = run("auto", last_frame=500)
    assert output.out == plain.stdout
    by_hand, _ = run("hand")
    assert capfd.readouterr().out.splitlines() == plain.stdout.splitlines()
    for capture in (automatic, by_hand):
        tape, has_real_time = capture.plays[0].tape, capture is by_hand
        again, output = run("replay", last_frame=500, tape=tape, has_real_time=has_real_time)
        assert (output.out, again.count) == (plain.stdout, capture.count)


def test_the_autopilot_gets_past_dialogs_and_shows_no_window(cli, screen):
    status, out, err = cli("record", "--no-shots", copy_program("menus"), "--auto", "--frames", 400)
    assert (status, "paddles: paddle" in err, "error" in err) == (0, True, False), err
    assert set(out.splitlines()) >= {
        "answers True easy 2 ''",
        "full True",
        "left ()",
        "shown [0, 0, 0]",
        "KeyPress Left 65361 .!canvas",
        "KeyRelease Left 65361 .!canvas",
    }
    assert "size 48" in out
    assert "KeyPress" in Path("run.jsonl").read_text(encoding="utf-8")  # it is not private
    assert replay_of(cli)["differs_from"] is None


def test_a_game_that_takes_no_answer_is_stopped(screen):
    write("""
        from tkinter import messagebox
        while True:
            messagebox.showinfo("Again", "And again")
        """)
    assert run("auto")[0].ending[:2] == ("waits", "game.py:4")


def test_a_turtle_game_in_its_own_units_is_clicked_and_dragged(cli, screen):
    status, out, err = cli("record", "--no-shots", copy_program("world"), "--auto", "--frames", 300)
    assert (status, out.splitlines()) == (0, ["answers 1 2.0", "clicked 20 180"]), err
    assert "ball: ball; bricks: none; paddles: paddle" in err
    assert replay_of(cli)["differs_from"] is None


@pytest.mark.skipif(sys.platform != "linux", reason="it types with xdotool")
def test_what_is_typed_is_replayed_but_is_not_in_the_recording(cli, screen):
    def play(words):
        subprocess.run(["xdotool", *words.split()], check=True)

    carom = start_carom("record", "--no-shots", copy_program("form"))
    try:
        wait_until(Path("asking").exists)
        play("key z q space j X BackSpace 7")
        for x, y in [(410, 75), (450, 110), (450, 170)]:
            play(f"mousemove {x} {y} click 1")
        play("key w v mousemove 590 210 click 1 mousemove 500 275 click 1")
        wait_until(Path("flying").exists)
        play("mousemove 100 200 click 1 key Left")
        out, err = carom.communicate(timeout=60)
    finally:
        carom.kill()
    assert {"fast True", "level (0,)", "zq j7 zq j7 5 'wv\\n' 4"} <= set(out.splitlines()), err
    assert "clicked (2,)" in out
    recording = Path("run.jsonl").read_text(encoding="utf-8")
    assert "<Left>" in recording
    assert [text for text in ("zq", "wv", "<Key>", "space", "Shift") if text in recording] == []
    replayer = replayer_of()
    with replayer.start(replayer.run.play_of(0), Capture()) as game:
        game.ask(Advance())
        assert game.output.out == out
    assert replay_of(cli)["differs_from"] is None
