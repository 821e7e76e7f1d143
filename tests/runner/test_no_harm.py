"""A watched game behaves as an unwatched one, and a replay leaves the game's files alone."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from own_games import copy_game, edit
from watched_games import bouncing, files_here, replay_of, run, write


@pytest.fixture(autouse=True)
def _no_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setenv("PYGAME_HIDE_SUPPORT_PROMPT", "1")


PROGRAMS = {
    "status": "import sys; print('out'); print('err', file=sys.stderr); sys.exit(3)",
    "text": "import sys; sys.exit('no more lives')",
    "at once": "import os; print('out', flush=True); os._exit(4)",
    "syntax": "x = 1\nif x\n    pass",
    "indent": "def f():\n  x = 1\n   y = 2",
    "traceback": "def f():\n    return 1 / 0\nf()",
    "causes": """
        try:
            open("nowhere/scores.txt", "w")
        except OSError as error:
            raise ValueError("no scores") from error
        """,
    "hook": "import sys; sys.excepthook = lambda *a: print(a[0], sys.exc_info()); 1 / 0",
    "names": """
        import os, sys
        print(sys.argv, __file__, __name__, __spec__, sys.path, os.getcwd(), sorted(globals()))
        """,
    "atexit and threads": """
        import atexit, threading, time
        atexit.register(print, "last")
        main = threading.current_thread()
        threading.Thread(target=lambda: (main.join(), time.sleep(0.01), print("thread"))).start()
        """,
    "seeds": """
        import random
        random.seed(7)
        print(random.random(), random.Random("a").random())
        """,
    "asyncio": """
        import asyncio
        async def say(text, seconds):
            await asyncio.sleep(seconds)
            print(text)
        async def main():
            await asyncio.gather(say("second", 0.3), say("first", 0))
        asyncio.run(main())
        """,
    "held by a class": """
        import os, time
        class Game:
            now, sleep, read, exists = time.time, time.sleep, open, os.stat
        game = Game()
        print(game.now() > 0, game.sleep(0), bool(game.exists(".")), game.now.__name__, open)
        game.read(__file__).close()
        """,
    "pygame": """
        import pygame
        from pygame.display import flip
        class Beep(pygame.mixer.Sound):
            def __init__(self):
                super().__init__(buffer=bytes(400))
        pygame.init()
        screen, clock, beep = pygame.display.set_mode(size=(200, 100)), pygame.time.Clock(), Beep()
        print(isinstance(clock, pygame.time.Clock), clock, screen, flip, bool(beep.play()))
        print(pygame.draw.rect(screen, "red", (1, 2, 3, 4)))
        pygame.draw.rect(screen, "no such colour", (1, 2, 3, 4))
        """,
}


def unwatched(*words):
    command = [sys.executable, "-B", *words]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    return done.returncode, done.stdout, done.stderr


def lines_of(status, out, err):
    return status, out.splitlines(), [s for s in err.splitlines() if not s.startswith("carom: ")]


@pytest.mark.parametrize("name", PROGRAMS)
def test_output_and_status_are_the_games(cli, name):
    write(PROGRAMS[name])
    wanted = lines_of(*unwatched("game.py", "--level", "a b"))
    assert lines_of(*cli("record", "--no-shots", "game.py", "--", "--level", "a b")) == wanted
    capture, output = run("auto", args=["--level", "a b"])
    assert lines_of(capture.ending.status, *output) == wanted


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
def test_a_signal_that_ends_the_game_gives_the_shells_status(cli):
    status, _, err = cli("record", "--no-shots", write("import os; os.kill(os.getpid(), 9)"))
    assert status == 137
    assert "was ended by signal 9" in err


def test_its_modules_may_have_the_names_of_ours_or_of_pythons():
    names = ("clock", "session", "stream", "numbers", "faulthandler_", "json", "dataclasses")
    for name in names:
        write("MINE = True", f"{name}.py")
    write(f"import {', '.join(names)}, tkinter; print({', '.join(f'{n}.MINE' for n in names)})")
    capture, output = run("auto")
    assert (capture.ending.reason, output.out.split()) == ("exit", ["True"] * len(names))


def test_an_automatic_game_prints_what_it_prints_once(cli):
    bouncing(before="print('hello')", after="print('bye')")
    status, out, err = cli("record", "--no-shots", "game.py", "--auto", "--frames", 400)
    assert (status, out.split()) == (0, ["hello", "bye"])
    assert all(line.startswith("carom: ") for line in err.splitlines())


SAVES = """
    import bz2, json, logging, os, pathlib, pickle, shelve, shutil, sqlite3, tempfile
    import helper
    with open("score.txt", "a") as file:
        file.write("0")
    pathlib.Path("new.json").write_text(json.dumps([1]))
    pathlib.Path("touched").touch()
    with open("state", "wb") as file:
        pickle.dump(2, file)
    with shelve.open("shelf") as shelf:
        shelf["best"] = shelf.get("best", 0) + 1
    with shelve.open("shelf") as shelf:
        print(shelf["best"])
    db = sqlite3.connect("scores.db")
    db.execute("create table if not exists t (n)"), db.execute("insert into t values (1)")
    db.commit(), print(db.execute("select count(*) from t").fetchone()), db.close()
    logging.basicConfig(filename="game.log"), logging.error("lost"), logging.shutdown()
    with bz2.open("packed", "wb") as file:
        file.write(b"3")
    os.makedirs("saves/a/b", exist_ok=True), os.makedirs("levels", exist_ok=True)
    shutil.copy2("score.txt", "saves/a"), shutil.copytree("levels", "saves/levels")
    handle, name = tempfile.mkstemp(dir=".")
    os.write(handle, b"4"), os.close(handle), os.replace(name, "best.txt")
    open("levels/2", "w").close(), os.remove("levels/1"), os.utime("helper.py", (1, 1))
    print(sorted(os.listdir("levels")), os.path.exists("levels/1"), os.path.isdir("saves/a/b"))
    shutil.move("levels", "old levels"), shutil.rmtree("junk"), os.mkdir("junk")
    shutil.rmtree("no/such/folder", ignore_errors=True)
    print([(top, sorted(files)) for top, _, files in sorted(os.walk("saves"))])
    print(os.listdir("old levels"), os.path.exists("levels"), os.listdir("junk"))
    print([pathlib.Path(name).read_text() for name in ("score.txt", "best.txt", "new.json")])
    """


def test_with_no_window_it_sees_what_it_wrote_and_no_file_changes():
    write(SAVES)
    for name in ("helper.py", "score.txt", "best.txt", "levels/1", "junk/deep/file"):
        write("1", name)
    before, changed_at = files_here(), os.stat("helper.py").st_mtime
    capture, output = run("auto")
    assert (capture.ending.reason, output.errors) == ("exit", "")
    assert (files_here(), os.stat("helper.py").st_mtime) == (before, changed_at)
    assert output.out.replace(os.sep * 2, "/") == unwatched("game.py")[1].replace(os.sep * 2, "/")


@pytest.mark.parametrize("first", [None, "2"])
def test_by_hand_it_saves_and_a_replay_finds_the_file_as_the_play_did(cli, first):
    bouncing(
        before="import os; level = int(open('level').read()) if os.path.exists('level') else 1",
        each="dx = dx // abs(dx) * (3 + level)",
        after="open('level', 'w').write(str(level + 1))",
    )
    if first:
        write(first, "level")
    assert cli("record", "--no-shots", "game.py")[0] == 0
    assert replay_of(cli)["differs_from"] is None
    assert Path("level").read_text() == ("3" if first else "2")


def test_the_shots_change_no_file_and_start_no_program(cli):
    write("open('marker', 'w').close()", "mark.py"), write("0", "score")
    harm = "Path('score').write_text('1'), subprocess.run([sys.executable, 'mark.py'])"
    edit(game := copy_game("rects"), "        dy = -dy\n", f"        dy = -dy\n        {harm}\n")
    edit(game, "import pygame", "import pygame, subprocess, sys\nfrom pathlib import Path")
    before = files_here()
    status, _, err = cli("record", game, "--auto", "--frames", 300)
    assert (status, "not tested" in err) == (0, False), err
    assert "at bricks" in cli("check", "run.jsonl")[1]
    assert "test shots again" in cli("check", "run.jsonl", "--game", game)[1]
    Path("run.jsonl").unlink()
    assert files_here() == before


def test_a_pickle_is_not_kept_in_the_recording_so_the_replay_says_that_it_differs(cli):
    bouncing(
        before="import pickle; level = pickle.load(open('level', 'rb'))",
        each="dx = dx // abs(dx) * (3 + level)",
        after="with open('level', 'wb') as file: pickle.dump(level + 1, file)",
    )
    Path("level").write_bytes(b"\x80\x04K\x01.")
    cli("record", "--no-shots", "game.py")
    assert "files" not in Path("run.jsonl").read_text().replace("has_files", "")
    assert (
        "differs from the recording from frame" in cli("check", "run.jsonl", "--game", "game.py")[2]
    )


def test_a_recording_can_put_only_plain_text_in_a_files_place():
    write("print(open('a').read(), open('b').read(), open('c.py').read())")
    for name in ("a", "b", "c.py"):
        write("real", name)
    files = [["a", "12"], ["b", "f(1)"], ["c.py", "12"], 5, [None, 1]]
    assert run("replay", tape=[json.dumps({"files": files}).encode()])[1].out.split() == [
        "12",
        "real",
        "real",
    ]
    assert Path("a").read_text() == "real"


def test_a_game_with_a_recorder_of_its_own(cli):
    bouncing(
        before="import carom; recorder = carom.Recorder('own.jsonl', arena=(0, 0, 320, 240))",
        each="recorder.frame(ball, (dx, dy))",
    )
    status, _, err = cli("record", "--no-shots", "game.py", "--auto", "--frames", 100)
    assert (status, "ball: ball;" in err, Path("own.jsonl").exists()) == (0, True, False)
    assert cli("record", "--no-shots", "game.py")[0] == 0
    own = Path("own.jsonl").read_bytes()
    assert replay_of(cli)["differs_from"] is None
    assert [path.read_bytes() for path in Path().glob("own*")] == [own]


def test_paths_with_spaces_and_accents(cli):
    game = bouncing(name="mes jeux/brique é 球.py")
    status, _, err = cli(
        "record", "--no-shots", game, "--auto", "--frames", 100, "-o", "mes jeux/été 1.jsonl"
    )
    assert status == 0, err
    assert "is the same" in cli("check", "mes jeux/été 1.jsonl", "--game", game)[1]
