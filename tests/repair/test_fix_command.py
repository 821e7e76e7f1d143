"""`carom fix` as a user meets it: what it prints, writes, and refuses."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from carom_games.patches import Assign, Insert, Name
from carom_games.repair.recipes import CureMaker
from carom_visualizer.cli import fixing
from sound_game import BRICK_TEST, PADDLE_TEST, RATTLE, check, write_game

ROOT = Path(__file__).parents[2]
CENTRE = BRICK_TEST, "return box.collidepoint(ball.center)"
SHORT = "--frames", 200


def fix(cli, *words):
    status, out, err = cli("fix", *words, "--json")
    assert out, err
    return status, json.loads(out)


def test_what_it_prints_applies_with_git_and_is_what_it_writes(cli):
    write_game(RATTLE)
    text = "# coding: latin-1\n" + Path("game.py").read_text().replace("    ", "\t")
    old = text.replace("\tif ball.top > 300:", "\tif ball.top > 300:  # é").replace("\n", "\r\n")
    Path("game.py").write_bytes(old := old.encode("latin-1"))
    command = [sys.executable, "-m", "carom_visualizer", "fix", "game.py", "--frames=200"]
    shown = subprocess.run(command, capture_output=True, check=True, timeout=200).stdout
    assert Path("game.py").read_bytes() == old
    assert b"`carom learn 8`" in shown
    assert b"are unchanged, in every number of the game" in shown
    subprocess.run(["git", "apply"], input=shown, check=True, capture_output=True)
    applied = Path("game.py").read_bytes()
    assert f"\t{PADDLE_TEST}\r\n".encode() in applied
    Path("game.py").write_bytes(old)
    status, report = fix(cli, "game.py", *SHORT, "--write")
    assert (status, report["written"], report["backups"]) == (0, ["game.py"], ["game_backup.py"])
    assert (Path("game.py").read_bytes(), Path("game_backup.py").read_bytes()) == (applied, old)


def test_each_fault_has_a_hunk_that_can_be_taken_alone(cli):
    write_game(RATTLE, CENTRE)
    cli("record", "game.py", "--auto", "--no-shots", *SHORT)
    status, report = fix(cli, "run.jsonl", "--game", "game.py", *SHORT, "--only", 2, "--write")
    assert (status, [one["line"] for one in report["fixes"]]) == (1, [38])
    assert {one["why"] for one in report["remaining"]} == {"Its fix was left out by --only."}
    _, faults, _ = check(cli, "--game", "game.py", *SHORT)
    assert {fault["code"][0]["line"] for fault in faults if fault["code"]} <= set(range(12, 22))
    assert faults


def test_it_draws_a_shot_before_and_after(cli):
    write_game(RATTLE)
    assert cli("fix", "game.py", *SHORT, "-o", "fix.svg")[0] == 0
    words = "".join(ElementTree.parse("fix.svg").getroot().itertext())
    assert all(word in words for word in ("Before", "stuck", "After", "no fault"))


def test_a_file_that_changes_meanwhile_is_not_written(cli, monkeypatch):
    write_game(RATTLE)
    mine, find = Path("game.py").read_text() + "# mine\n", fixing.fix_game

    def find_while_editing(*args):
        Path("game.py").write_text(mine)
        return find(*args)

    monkeypatch.setattr(fixing, "fix_game", find_while_editing)
    status, _, err = cli("fix", "game.py", *SHORT, "--write")
    assert (status, "game.py has changed since it was read" in err) == (2, True)
    assert (Path("game.py").read_text(), list(Path().glob("*backup*"))) == (mine, [])


def test_a_cure_that_changes_the_score_is_refused(cli, monkeypatch):
    scored = (
        "        velocity[1] = -velocity[1]\n",
        "        velocity[1] = -velocity[1]\n        speed += 1\n",
    )
    write_game(RATTLE, scored)
    make = CureMaker.make

    def also_cheat(maker, recipe):
        cure = make(maker, recipe)
        cheat = Insert(
            cure.node.body[0] if cure.node.body else cure.node, [Assign(Name("speed"), 1.0, "+=")]
        )
        return cure._replace(changes=[*cure.changes, cheat])

    monkeypatch.setattr(CureMaker, "make", also_cheat)
    status, report = fix(cli, "game.py", *SHORT, "--write")
    assert (status, report["diff"], report["written"]) == (1, "", [])
    assert "It changes `speed`" in report["remaining"][0]["why"]


def test_a_sound_game_is_left_alone(cli):
    write_game()
    status, out, _ = cli("fix", "game.py", *SHORT, "--write")
    assert (status, out) == (0, "No fault was found, so there is nothing to fix.\n")
    assert not list(Path().glob("*backup*"))


def test_a_game_that_cannot_be_tested_gets_no_all_clear(cli):
    write_game(("5 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])", "0"))
    status, out, _ = cli("fix", "game.py", *SHORT)
    assert (status, "no all-clear" in out) == (2, True)


def test_check_ends_by_offering_it(cli):
    write_game(RATTLE)
    out = cli("check", "--game", "game.py", "--paddles", "paddle", *SHORT)[1]
    assert out.endswith("`carom fix game.py --paddles paddle` tries to write the patch.\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "name the game"),
        ("run.jsonl", "Name its game too"),
        ("missing.py", "no such file"),
        ("game.py -o fix.txt", "use .svg, .png or .gif"),
    ],
)
def test_bad_input_is_named(cli, words, message):
    status, out, err = cli("fix", *words.split())
    assert (status, out, message in err) == (2, "", True)


def test_the_packaged_example_is_the_one_in_the_docs(cli):
    assert cli("example")[0] == 0
    assert Path("breakout.py").read_bytes() == (ROOT / "examples/breakout.py").read_bytes()
    assert "already exists" in cli("example")[2]
