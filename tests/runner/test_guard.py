"""An unattended game changes no file, starts no program, and sends nothing to the network."""

import errno
import os
import select
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from carom_games.protocol import Advance, Job
from carom_games.running_game import RunningGame
from carom_games.runtimes import find_game
from carom_games.runtimes.python.agent.guard.network import Network
from carom_games.runtimes.python.agent.guard.programs import name_program
from watched_games import bouncing, files_here, write

GAMES = Path(__file__).with_name("guarded")
PYTHON = os.getenv("CAROM_GAME_PYTHON", sys.executable)


def state_of_files():
    paths = files_here().items()
    return {path: (data, path.lstat().st_mode, path.lstat().st_mtime_ns) for path, data in paths}


def play(*args, ending="exit"):
    """Run game.py unattended, and check that no file changed. Give its output and its reports."""
    before = state_of_files()
    game = find_game("game.py", list(map(str, args)), PYTHON)
    with RunningGame(game, Job("auto", seed=0)) as running:
        running.ask(Advance())
        capture, output = running.finish(), running.output
    assert capture.ending.reason == ending, output.errors
    assert state_of_files() == before
    return output.out, set(capture.held_back)


def play_unwatched():
    done = subprocess.run([PYTHON, "-B", "game.py"], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_finds_its_files_as_it_would_unwatched():
    shutil.copy(GAMES / "files.py", "game.py")
    for name in ("raw", "low", "number", "mapped", "cut", "edited", "best", "target"):
        write("old", f"{name}.txt")
    for name in ("levels/1.txt", "levels/2.txt", "junk/deep/file", "kept/file", "kept/mode"):
        write("old", name)
    if sys.platform != "win32":
        os.symlink("target.txt", "link.txt")
        os.symlink(os.path.abspath("kept"), "folder link")
    out, held = play()
    assert out.splitlines() == play_unwatched().splitlines()
    assert {"writing raw.txt", "writing best.txt", "deleting 1.txt", "deleting junk"} <= held
    assert not [text for text in held if any(word in text for word in ("tmp", "note", "missing"))]


def test_it_finds_its_databases_as_it_would_unwatched():
    shutil.copy(GAMES / "databases.py", "game.py")
    for name in ("scores.db", "levels.db", "old.db"):
        with closing(sqlite3.connect(name)) as database:
            database.executescript("create table t (n); insert into t values (1)")
    out, held = play()
    assert out.splitlines() == play_unwatched().splitlines()
    written = ("scores", "by mark", "as it's", "old", "vacuumed", "backup")
    assert held == {f"writing {name}.db" for name in written}


LIBRARIES = """
    import os, wave
    os.environ.update(SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
    import numpy, pygame, tkinter
    from PIL import Image
    from pygame.image import save
    numpy.save("saved", [1]), numpy.savetxt("text", [2]), numpy.arange(3, dtype="u1").tofile("raw")
    numpy.memmap("raw", mode="r+")[0] = 9
    print(numpy.load("saved.npy"), numpy.loadtxt("text"), numpy.fromfile("raw", "u1"))
    save(pygame.Surface((2, 3)), "shot.png"), Image.new("RGB", (4, 5)).save("pil.png")
    Image.new("RGB", (6, 7)).save("pil.tif", compression="tiff_lzw")
    print(Image.open("shot.png").size, pygame.image.load("pil.png").get_size())
    with wave.open("beep.wav", "wb") as beep:
        beep.setparams((1, 2, 44100, 0, "NONE", "")), beep.writeframes(bytes(44100))
    pygame.mixer.init(), pygame.mixer.music.load("beep.wav")
    print(pygame.mixer.Sound("beep.wav").get_length())
    if hasattr(pygame, "system"):
        os.environ.update(dict.fromkeys(("XDG_DATA_HOME", "APPDATA", "HOME"), os.getcwd()))
        open(pygame.system.get_pref_path("Ann", "Pong") + "best", "w").close()
    canvas = tkinter.Canvas(tkinter.Tk())
    canvas.postscript(file="one.ps"), canvas.postscript({"file": "two.ps"})
    tkinter.PhotoImage(file="pil.png").write("tk.png")
    print(tkinter.PhotoImage(file="tk.png").width(), open("two.ps").read(4))
    """


def test_libraries_write_copies_and_read_them_back():
    write(LIBRARIES)
    out, held = play()
    assert out.splitlines() == ["[1] 2.0 [9 1 2]", "(2, 3) (4, 5)", "0.5", "4 %!PS"]
    assert {"writing shot.png", "writing one.ps", "writing tk.png", "writing raw"} <= held


def test_a_write_that_gets_past_the_stand_ins_is_refused():
    write("""
        import io, os, sqlite3
        with open(__file__, "rb", buffering=0) as file:
            raw = type(file)
        database = sqlite3.connect(":memory:")
        for call, *args in (
            (raw, "score.txt", "w"),
            (os.remove.__wrapped__, "score.txt"),
            (os.mkdir.__wrapped__, "saves"),
            (os.system.__wrapped__, "echo 1 > score.txt"),
            (sqlite3.connect.__wrapped__, "scores.db"),
            (sqlite3.Cursor.__base__(database).execute, "attach 'other.db' as other"),
        ):
            try:
                call(*args)
            except (PermissionError, sqlite3.DatabaseError):
                print("refused")
        """)
    write("12", "score.txt")
    out, held = play()
    assert out.split() == ["refused"] * 6
    written = ("score.txt", "saves", "scores.db", "other.db")
    assert held == {"starting echo", *(f"writing {name}" for name in written)}


def test_programs_seem_to_end_at_once_and_none_starts(monkeypatch):
    shutil.copy(GAMES / "programs.py", "game.py")
    write("open('marker', 'w').close()", "mark.py")
    monkeypatch.setenv("BROWSER", f'"{sys.executable}" mark.py %s')
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        out, held = play(other.pid)
        other.communicate(b"\n")
    assert (out.strip(), other.returncode) == ("carried on", 0)
    started = (Path(PYTHON).name, "afplay", "a web browser", "a child process")
    started += ("mark.py",) if sys.platform == "win32" else ("aplay", "a copy of the game")
    assert held == {"stopping another program", *(f"starting {name}" for name in started)}


def test_a_plain_record_starts_the_games_program_once(cli, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    write("open('marker', 'a').write('x')", "mark.py")
    bouncing(
        before="import subprocess, sys; subprocess.run([sys.executable, 'mark.py'])",
        each="if frame == 100: dx = -dx",
    )
    assert cli("record", "--no-shots", "game.py")[0] == 0
    assert "is the same" in cli("check", "run.jsonl", "--game", "game.py")[1]
    assert Path("marker").read_text() == "x"


def test_one_line_says_what_was_held_back(cli):
    bouncing(before="import os", each="open('best', 'w').close(), os.system('afplay hit.wav')")
    status, _, err = cli("record", "--no-shots", "game.py", "--auto", "--frames", 100)
    (line,) = (line for line in err.splitlines() if "held back" in line)
    assert (status, line.count("writing best"), line.count("starting afplay")) == (0, 1, 1)


def test_a_library_may_still_ask_about_the_machine():
    write("""
        import ctypes.util, os, platform
        os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
        import pygame
        print(ctypes.util.find_library("m"), platform.architecture())
        print(sorted(pygame.font.get_fonts()))
        """)
    assert play() == (play_unwatched(), set())


def test_the_machine_seems_offline_and_a_crash_for_that_is_explained():
    shutil.copy(GAMES / "network.py", "game.py")
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(server.getsockname())
        port = server.getsockname()[1]
        out, held = play(port, ending="crash")
        assert select.select([server, udp], [], [], 0)[0] == []
    assert out.split() == [*["ECONNREFUSED"] * 6, "EADDRNOTAVAIL", "True", "2", "b'pair'"]
    address = f"127.0.0.1:{port}"
    assert held == {f"connecting to {address}", f"sending to {address}", "listening on 127.0.0.1"}


def test_what_an_offline_machine_answers_for_another_host():
    """The checks are called alone, with no socket."""
    held = []
    network = Network(held.append)
    network.check_name("localhost", 80), network.check_name("192.0.2.1"), network.check_name(None)
    with pytest.raises(socket.gaierror):
        network.check_name("ann:secret@scores.invalid", 443)
    with pytest.raises(socket.gaierror):
        network.check_send(("scores.invalid", 9))
    with pytest.raises(OSError, match="unreachable") as caught:
        network.check_connect(("2001:db8::1", 80, 0, 0))
    assert caught.value.errno == errno.ENETUNREACH
    assert held == [
        "connecting to scores.invalid:443",
        "sending to scores.invalid:9",
        "connecting to [2001:db8::1]:80",
    ]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("afplay hit.wav&", "afplay"),
        (' "/my tools/play it" --token 1', "play it"),
        ("(TOKEN=1 A='b c' mpg123 x) &", "mpg123"),
        ("cls||clear", "cls"),
        ("https://scores.invalid/?token=1", "a web browser"),
        ("", "a program"),
    ],
)
def test_a_report_names_the_program_and_no_argument(line, name):
    assert name_program(line, is_line=True) == name
