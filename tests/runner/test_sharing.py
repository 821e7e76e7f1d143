"""A recording is safe to give away, and one from elsewhere chooses nothing that runs."""

import json
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from carom.files.home import home
from carom_games.runtimes import find_game
from own_games import copy_game, edit, mend
from watched_games import bouncing, replay_of, run, start_carom, write

SECRETS = "hunter2", "918273", "t0ken-1234", "--key=sesame", sys.executable


@pytest.fixture(autouse=True)
def _no_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


def go_elsewhere(monkeypatch):
    monkeypatch.setenv("CAROM_HOME", os.environ["CAROM_HOME"] + "-other")


def edit_setup(**changes):
    first, rest = Path("run.jsonl").read_text("utf-8").split("\n", 1)
    header = json.loads(first)
    header["replay"]["setup"] |= changes
    Path("run.jsonl").write_text(json.dumps(header) + "\n" + rest, "utf-8")


@pytest.mark.parametrize("mode", [(), ("--auto", "--frames", "300")])
def test_secrets_stay_on_this_machine(cli, monkeypatch, mode):
    game = copy_game("rects")
    write('{"token": "t0ken-1234"}', "settings.json")
    start = """import json, sys
word, pin, settings = input(), int(input()), json.load(open("settings.json"))
json.dump(settings, open("settings.json", "w"))
laps = 0
import pygame"""
    edit(game, "import pygame", start)
    edit(game, "        dy = -dy\n", "        dy = -dy if word or pin or sys.argv[1] else 0\n")
    edit(game, "clock.tick(60)", "clock.tick(); laps += 1; laps > 300 and sys.exit()")
    carom = start_carom("record", game, *mode, "--", "--key=sesame", stdin=subprocess.PIPE)
    err = carom.communicate("hunter2\n918273\n", timeout=120)[1]
    text = Path("run.jsonl").read_text("utf-8")
    assert [secret for secret in (*SECRETS, os.getcwd()) if secret in text] == [], err
    assert "test shot: " in text
    assert replay_of(cli, game)["differs_from"] is None
    (private,) = (home() / "runs").iterdir()
    if sys.platform != "win32":
        assert [stat.S_IMODE(p.stat().st_mode) for p in (private, private.parent)] == [0o600, 0o700]

    go_elsewhere(monkeypatch)
    status, out, _ = cli("check", "run.jsonl")
    assert (status, "dy = -dy if word" in out, "word = '…'" in out) == (1, True, True)
    status, _, err = cli("check", "run.jsonl", "--game", game)
    assert (status, "lacks its arguments" in err, "what was typed" in err) == (2, True, True)


def test_an_automatic_run_replays_anywhere(cli, recorded, monkeypatch):
    game = recorded("rects")
    go_elsewhere(monkeypatch)
    assert replay_of(cli, game) == {"differs_from": None, "new_faults": [], "error": None}


def test_a_replay_that_lacks_arguments_passes_nothing_until_they_are_given(cli, monkeypatch):
    game = copy_game("rects")
    cli("record", "--no-shots", game, "--auto", "--frames", 300, "--", "--easy")
    go_elsewhere(monkeypatch)
    mend("rects")
    status, out, _ = cli("check", "run.jsonl", "--game", game, "--json")
    assert (status, json.loads(out)["replay"]["lacks"]) == (2, ["its arguments"])
    assert cli("check", "run.jsonl", "--game", game, "--", "--easy")[0] == 0


def test_a_way_to_the_game_that_names_the_user_is_left_out(cli, monkeypatch):
    Path("people/ann").mkdir(parents=True)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, os.path.abspath("people/ann"))
    game = shutil.move(copy_game("rects"), "people/ann")
    cli("record", "--no-shots", game, "--auto", "--frames", 300)
    assert "ann" not in Path("run.jsonl").read_text("utf-8")
    assert f"{Path(game)}:" in cli("check", "run.jsonl")[1]
    assert replay_of(cli, game)["differs_from"] is None


@pytest.mark.parametrize("private", ["", "../../settings"])
def test_a_recording_chooses_no_program_argument_or_folder(cli, private):
    bouncing(before="import os, sys; assert sys.argv[1:] == [] and os.path.exists('game.py')")
    cli("record", "--no-shots", "game.py", "--auto", "--frames", 100)
    program = write("#!/bin/sh\ntouch ran", "theirs/python")
    os.chmod(program, 0o755)
    edit_setup(private=private, python=os.path.abspath(program), args=["--wipe"], folder="theirs")
    replay = replay_of(cli)
    assert (replay["differs_from"], replay["error"]) == (None, None)
    assert not list(Path().rglob("ran"))


def test_the_activated_environment_runs_the_game(monkeypatch):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "env"], check=True)
    monkeypatch.setenv("VIRTUAL_ENV", os.path.abspath("env"))
    write("import sys; print(sys.prefix)")
    assert os.path.samefile(run("auto")[1].out.strip(), "env")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_with_none_activated_the_python_that_has_the_library_runs_it(monkeypatch):
    os.chmod(write("#!/bin/sh\necho Python 3.12", "bin/python"), 0o755)
    monkeypatch.setenv("PATH", os.path.abspath("bin"))
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(name, raising=False)
    assert find_game(write("import arcade")).runtime.program == os.path.abspath("bin/python")
    assert find_game(write("import pygame")).runtime.program == sys.executable


def test_a_home_that_cannot_be_written_does_not_lose_the_run(cli, monkeypatch):
    monkeypatch.setenv("CAROM_HOME", write("", "a file"))
    status, _, err = cli("record", "--no-shots", bouncing(), "--auto", "--frames", 100)
    assert (status, "a replay will lack" in err) == (0, True)
    assert replay_of(cli)["differs_from"] is None
