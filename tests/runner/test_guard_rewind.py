"""A rewind undoes what the game wrote. Where it cannot, it refuses."""

import pytest

from carom_games.protocol import Advance, Job, Rewind, Snapshot
from carom_games.running_game import RunningGame
from carom_games.runtimes import find_game
from watched_games import files_here, write

_GAME = """\
import os
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
import pygame, shelve, shutil, sqlite3
from os import rename
from pathlib import Path
{before}
pygame.display.set_mode((20, 20))
frame = 0
while True:
    step(frame)
    frame += 1
    pygame.display.flip()
"""


def start(before):
    write(_GAME.format(before=before))
    return RunningGame(find_game("game.py"), Job("auto", seed=0, may_rewind=True))


WRITES = """
def step(n):
    with open("score", "a") as file:
        file.write(str(n))
    os.mkdir(f"save{n}"), shutil.copy("score", f"save{n}"), rename(f"level{n}", f"level{n + 1}")
    shutil.rmtree(f"save{n - 2}", ignore_errors=True)
    with shelve.open("shelf") as shelf:
        best = shelf["best"] = shelf.get("best", 0) + 1
    database = sqlite3.connect("scores.db")
    database.executescript("create table if not exists t (n); insert into t values (1)")
    rows = database.execute("select count(*) from t").fetchall()
    database.close()
    names = sorted(map(str, [*Path().glob("[ls][ea]*"), *Path().glob("save*/*")]))
    print(n, Path("score").read_text(), best, rows, names, flush=True)
"""


def test_each_snapshot_has_the_files_of_its_frame():
    write("old", "score"), write("1", "level0")
    with start(WRITES) as game:
        before = files_here()
        requests = [Advance(1), Snapshot(1), Advance(3), Snapshot(3), Advance(5)]
        requests += [Rewind(1), Advance(5), Rewind(3), Advance(5), Rewind(1), Advance(2)]
        assert [game.ask(request).refusal for request in requests] == [""] * len(requests)
        lines = game.output.out.splitlines()
    assert lines[5].startswith("5 old012345 6 [(6,)] ['level6', 'save4',")
    assert lines[6:] == lines[2:6] + lines[4:6] + lines[2:3]
    assert files_here() == before


DATABASE = "db = sqlite3.connect({!r}); db.execute('create table t (n)')"


@pytest.mark.parametrize(
    ("opening", "use", "why"),
    [
        ("log = open('log', 'a')", "log.write('hit')", "changed log"),
        ("log = open('log', 'a')", "log.close()", "changed log"),
        ("log = os.open('log', os.O_RDWR)", "os.write(log, b'9')", "changed log"),
        ("level = open('log')", "level.readline()", "read on in log"),
        (DATABASE.format("a.db"), "db.execute('insert into t values (1)')", "changed a.db"),
        (DATABASE.format(":memory:"), "db.execute('drop table t')", "changed a database"),
        (DATABASE.format("a.db") + "; rows = db.execute('select 1')", "next(rows)", "cursor"),
    ],
)
def test_a_file_that_stays_open_is_rewound_until_it_is_used(opening, use, why):
    write("1\n2\n", "log")
    with start(f"{opening}\ndef step(n):\n    if n == 4: {use}") as game:
        requests = Advance(1), Snapshot(1), Advance(3), Rewind(1), Advance(5)
        assert [game.ask(request).refusal for request in requests] == [""] * len(requests)
        assert why in game.ask(Rewind(1)).refusal
