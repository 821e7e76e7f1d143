"""Each game's planted fault is given its line, and its mend is seen."""

import json
from collections import Counter
from pathlib import Path

import pytest

from own_games import GAMES, copy_game, edit, mend


def faults_of(cli, *words):
    status, out, err = cli("check", "run.jsonl", "--json", *words)
    assert out, err
    report = json.loads(out)
    return status, [f for f in report["findings"] if f["severity"] == "fault"], report


@pytest.mark.parametrize("name", GAMES)
def test_the_planted_line_is_named_and_its_mend_is_seen(name, cli, recorded, screen):
    game, planted = recorded(name), GAMES[name]
    status, faults, _ = faults_of(cli)
    assert status == 1
    for fault in faults:
        assert fault["code"], fault
        for code in fault["code"]:
            lines = Path(code["file"]).read_text("utf-8").splitlines()
            assert lines[code["line"] - 1].strip() == code["text"]
    first = Counter(
        fault["code"][0]["text"] for fault in faults if fault["kind"] == planted["kinds"][0]
    )
    assert first.most_common(1)[0][0] in planted["fault_lines"]

    mend(name)
    status, faults, report = faults_of(cli, "--game", game)
    statuses = Counter(fault["status"] for fault in faults)
    assert (status, statuses["present"], report["replay"]["new_faults"]) == (0, 0, [])
    assert statuses["mended"] > statuses["not-reached"]
    assert report["replay"]["differs_from"] is not None


@pytest.mark.parametrize(
    ("old", "new", "kind", "line"),
    [
        ("del bricks[i]", "del bricks[i - 1]", "wrong-block", "del bricks[i - 1]"),
        ("if ball.left <= 0:", "if ball.left == 0.5:", "escape", "if ball.left == 0.5:"),
        (
            "ball.colliderect(paddle) and dy > 0",
            "ball.bottom == paddle.top + 0.5",
            "no-bounce",
            "if ball.bottom == paddle.top + 0.5:",
        ),
        (
            "hits = ball.collidelistall(bricks)",
            "hits = []\n    for n, b in enumerate(bricks):\n"
            "        if b.collidepoint(ball.center):\n            hits = [n]",
            "no-bounce",
            "if b.collidepoint(ball.center):",
        ),
    ],
)
def test_each_kind_of_fault_names_its_own_line(old, new, kind, line, cli):
    edit(game := copy_game("rects"), old, new)
    cli("record", game, "--auto", "--frames", 400)
    first = Counter(f["code"][0]["text"] for f in faults_of(cli)[1] if f["kind"] == kind)
    assert first.most_common(1)[0][0] == line


def test_the_line_is_printed_with_its_values(cli, recorded):
    recorded("loose_numbers")
    _, out, _ = cli("check", "run.jsonl")
    assert "ran twice in one frame" in out
    assert "      vy = -vy\n      # vy = " in out


@pytest.mark.parametrize(
    ("name", "before", "value"),
    [
        ("rects", "    hits = ", "10**400"),
        ("turtle_breakout", "    found = False", "Turtle.__new__(Turtle)"),
    ],
)
def test_a_value_that_cannot_be_shown_does_not_stop_the_replay(name, before, value, cli, screen):
    edit(game := copy_game(name), before, f"    odd = {value}\n{before}")
    _, _, err = cli("record", "--no-shots", game, "--auto", "--frames", 400)
    faults = faults_of(cli)[1]
    assert faults
    assert all(fault["code"] for fault in faults), err


def test_unchanged_code_has_every_fault_and_the_lines_are_those_of_the_file_now(cli, recorded):
    game = recorded("rects")
    before = faults_of(cli)[1]
    Path(game).write_text("# one\n# two\n" + Path(game).read_text("utf-8"), "utf-8")
    status, faults, report = faults_of(cli, "--game", game)
    assert (status, report["replay"]["differs_from"]) == (1, None)
    assert [f["status"] for f in faults] == ["present"] * len(before)
    assert [f["code"][0]["line"] for f in faults] == [f["code"][0]["line"] + 2 for f in before]


def test_a_change_that_only_sends_the_ball_elsewhere_mends_nothing(cli, recorded):
    game = recorded("rects")
    edit(game, "pygame.Rect(314, 300", "pygame.Rect(115, 320")
    status, faults, report = faults_of(cli, "--game", game)
    assert (status, report["replay"]["differs_from"]) == (1, 0)
    assert {fault["status"] for fault in faults} == {"present"}
    assert all(fault["code"][0]["text"] == "dy = -dy" for fault in faults)


def test_a_change_that_takes_the_bounce_away_is_no_mend(cli, recorded):
    game = recorded("rects")
    edit(game, "        dy = -dy\n", "        pass\n")
    status, faults, _ = faults_of(cli, "--game", game)
    assert (status, {fault["status"] for fault in faults}) == (1, {"present"})


def test_a_mend_that_renames_the_variables_is_followed(cli, recorded):
    game = recorded("rects")
    source = Path(game).read_text("utf-8")

    def renamed(text):
        return text.replace("dx", "speed_x").replace("dy", "speed_y").replace("ball", "puck")

    Path(game).write_text(renamed(source), "utf-8")
    assert {f["status"] for f in faults_of(cli, "--game", game)[1]} == {"present"}
    Path(game).write_text(renamed(source.replace(GAMES["rects"]["old"], GAMES["rects"]["new"])))
    assert {f["status"] for f in faults_of(cli, "--game", game)[1]} == {"mended"}


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("import pygame", "import pygame\nraise SystemExit", ""),
        ("        dy = -dy\n", "        dy = -dz\n", "NameError"),
        ("import pygame", "import pygame\n)", "SyntaxError"),
    ],
)
def test_code_that_never_comes_to_a_fault_is_not_called_mended(old, new, said, cli, recorded):
    game = recorded("rects")
    edit(game, old, new)
    status, faults, report = faults_of(cli, "--game", game)
    assert (status, {fault["status"] for fault in faults}) == (2, {"not-reached"})
    assert said in (report["replay"]["error"] or "")


def test_a_fault_whose_brick_is_gone_is_not_reached(cli, recorded):
    game = recorded("rects")
    edit(game, "running = True", "running = not bricks.clear()")
    assert {fault["status"] for fault in faults_of(cli, "--game", game)[1]} == {"not-reached"}


def test_opening_a_run_runs_no_code(cli, recorded):
    game = recorded("rects")
    Path(game).write_text("import os\nos.mkdir('ran')\nwhile True: pass\n")
    assert faults_of(cli)[1][0]["code"]
    assert cli("shot", "run.jsonl", "-o", "fault.svg")[0] == 0
    assert not Path("ran").exists()


def test_a_log_with_no_input_cannot_be_replayed(cli):
    Path("run.jsonl").write_text('{"balls": [{"position": [5, 5], "radius": 2}]}\n')
    status, _, err = cli("check", "run.jsonl", "--game", copy_game("rects"))
    assert (status, "carom record" in err) == (2, True)


def test_a_run_and_its_game_can_be_moved_together(cli, monkeypatch):
    Path("old").mkdir()
    with monkeypatch.context() as inside:
        inside.chdir("old")
        cli("record", "--no-shots", copy_game("sprites"), "--auto", "--frames", 400)
    monkeypatch.chdir(Path("old").rename("new"))
    status, faults, _ = faults_of(cli, "--game", "sprites/main.py")
    assert (status, Path(faults[0]["code"][0]["file"])) == (1, Path("sprites/things.py"))
