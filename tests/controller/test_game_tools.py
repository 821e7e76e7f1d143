"""What the window does with a game: open it, play it, fix it, hunt in it, and name its parts."""

import os
import sys
from pathlib import Path

import pytest

from carom.files.home import home
from carom_games.hunt import game_hunt
from carom_visualizer.controller.debugging import example, game_hunter, recorder
from carom_visualizer.controller.rows.game_findings import cause_rows, headline
from carom_visualizer.presets import example_game
from own_games import copy_game, edit, mend

MARKS_ITS_RUN = "import pygame\nopen('ran', 'w').close()\n"


def test_a_game_runs_only_after_one_confirmation(hands, monkeypatch):
    monkeypatch.setattr("carom_games.playing.A_MINUTE", 400)
    h, game = hands(), Path(copy_game("sprites"))
    h.files.open(game)
    assert (h.asked, h.debugger.jobs.current) == ("Run this game?", None)
    h.prompts.answer("Let Carom play")
    assert (h.asked, list(h.debugger.bar.buttons)) == (None, ["Stop"])
    h.rest()
    assert (h.panels.layout, h.own_game.is_live, h.asked) == ("game", True, None)
    assert h.files.source.path == game.absolute().with_name("run-1.jsonl")
    assert headline(h.own_game).role == "fail"
    h.files.go_back()
    h.frame()
    assert (h.panels.layout, h.files.source.name) == ("scene", "corner")


def test_a_solver_file_is_not_taken_for_a_game(hands, cli):
    cli("new", "mine.py")
    h = hands()
    h.files.open(Path("mine.py"))
    assert h.asked == "A solver file"


def test_an_environment_beside_the_game_is_named_and_not_run_before_the_answer(hands):
    Path("game.py").write_text(MARKS_ITS_RUN)
    python = Path(".venv", "Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    python.parent.mkdir(parents=True)
    python.write_text("#!/bin/sh\ntouch ran\n")
    python.chmod(0o755)
    h = hands()
    h.files.open(Path("game.py"))
    assert (str(python.absolute()) in h.prompts.current.words, Path("ran").exists()) == (
        True,
        False,
    )


def test_a_game_that_cannot_start_says_why_and_leaves_no_file(hands):
    Path("game.py").write_text("import pygame\nimport nowhere\n")
    h = hands()
    h.files.open(Path("game.py"))
    h.prompts.answer("Let Carom play")
    h.until(lambda: h.asked)
    assert "No module named 'nowhere'" in h.prompts.current.words
    assert (os.listdir(), h.files.source.name) == (["game.py"], "corner")
    h.prompts.answer("Choose its Python…")
    h.prompts.choose(Path(sys.executable))
    assert h.asked == "Run this game?"


@pytest.mark.parametrize("work", ["play", "fix", "hunt"])
def test_long_work_stops_and_changes_nothing(opened, work):
    h = opened()
    debugger, run, files = h.debugger, h.bench.run, sorted(os.listdir())
    {
        "play": lambda: debugger.play_again(False),
        "fix": debugger.fixer.start,
        "hunt": debugger.hunt,
    }[work]()
    h.looks(20)
    debugger.bar.buttons["Stop"]()
    h.until(lambda: debugger.jobs.current is None, seconds=5)
    assert (h.bench.run is run, sorted(os.listdir()), h.said) == (True, files, "")
    assert (debugger.fixer.summary, debugger.hunter.result) == (None, None)


def test_a_fix_is_dragged_applied_and_undone_but_never_over_later_work(opened, monkeypatch):
    monkeypatch.setattr("carom_games.playing.A_MINUTE", 500)
    h = opened("example")
    fixer, own, before = h.debugger.fixer, h.own_game, Path("breakout.py").read_bytes()
    fixer.start()
    h.until(lambda: len(h.canvas.panes) == 2, seconds=180)
    removed = ("-", cause_rows(own)[0].code[0].line, "    velocity.y = -velocity.y")
    assert removed in [line[:3] for line in fixer.diff]
    assert (bool(h.bench.fault_on_show), fixer.after.faults) == (True, [])
    drawn = h.exports.request(h.exports.options).picture().svg()
    assert (">Before<" in drawn, ">After<" in drawn) == (True, True)
    h.keys("X")
    h.frame()
    assert (len(h.canvas.panes), "shots" in h.frame().marks) == (1, True)
    h.keys("X")
    h.frame()
    h.move_ball((0, 1))
    h.rest()
    h.until(lambda: fixer.after and fixer.after.run.first_frame == h.bench.start_frame)
    assert fixer.after.run.ball_at(h.bench.start_frame) == h.bench.chosen_ball
    assert Path("breakout.py").read_bytes() == before

    fixer.apply()
    h.rest()
    fixed = Path("breakout.py").read_bytes()
    assert (own.recheck.count("mended") > 0, own.is_recorded_on_show) == (True, True)
    assert Path("breakout_backup.py").read_bytes() == before
    Path("breakout.py").write_bytes(fixed + b"# mine\n")
    fixer.undo()
    assert ("breakout_backup.py" in h.said, Path("breakout.py").read_bytes()) == (
        True,
        fixed + b"# mine\n",
    )
    Path("breakout.py").write_bytes(fixed)
    fixer.undo()
    h.rest()
    assert (Path("breakout.py").read_bytes(), own.recheck.count("mended")) == (before, 0)


def test_a_game_with_no_cure_says_what_is_left_and_offers_nothing(opened):
    h = opened()
    h.debugger.fixer.start()
    h.rest()
    fixer = h.debugger.fixer
    assert (fixer.is_on_offer, fixer.diff, "Fix" in h.panels.open) == (False, [], True)
    assert fixer.summary.remaining[0].title.startswith("Not fixed: wrong-side, rects.py:")


def test_hunt_plays_this_game_and_a_cause_opens_with_its_line(opened, monkeypatch):
    monkeypatch.setattr(game_hunter, "GAMES", 2)
    monkeypatch.setattr(game_hunt, "frames_for", lambda trial: 500)
    h = opened()
    hunter = h.debugger.hunter
    h.debugger.hunt()
    h.rest()
    hunt = hunter.result.hunt
    assert (hunt.games, hunt.faults > 0, h.hunter.hunt) == (2, True, None)
    cause = max(hunt.causes.values(), key=lambda cause: cause.count)
    hunter.open(cause)
    h.rest()
    assert (h.files.source.name, h.own_game.chosen.frame) == ("hunt-1.jsonl", cause.clearest.frame)
    assert h.own_game.code(h.bench.fault_on_show)[0].text == "dy = -dy"
    assert not hunter.is_outdated
    h.saved(edit, "rects.py", "dy = -dy", "dy *= -1")
    assert hunter.is_outdated


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("pong_locals", "paddles"),
        ("loose_numbers", "paddles"),
        ("loose_numbers", "ball"),
        ("sprites", "blocks"),
    ],
)
def test_a_part_that_is_clicked_is_the_part_of_the_next_run(opened, monkeypatch, name, role):
    monkeypatch.setattr("carom_games.playing.A_MINUTE", 400)
    h = opened(name)
    picker, frame = h.debugger.picker, 30

    def parts():
        blocks = [b for b in h.bench.run.blocks_at(frame) if not b.wall]
        balls = h.bench.run.balls_at(frame)
        return balls if role == "ball" else [b for b in blocks if b.paddle == (role == "paddles")]

    h.bench.go(frame + 1)
    wanted = parts()
    h.debugger.pick(role)
    h.rest()
    for part in wanted[: 1 if role == "blocks" else 2]:
        picker.point_at(picker.camera.to_screen(part.rect.centre))
        picker.click()
    h.debugger.bar.buttons["Play again with this"]()
    h.rest()
    layout = h.own_game.run.layout
    bodies = [ball.body for ball in layout.balls] if role == "ball" else getattr(layout, role)
    assert {body.table.partition(":")[0] for body in bodies} == {"hints"}
    assert [part.rect[2:] for part in parts()] == [part.rect[2:] for part in wanted]


def test_the_example_never_replaces_a_copy_that_was_edited():
    first = example.write_example()
    assert example.write_example() == first
    first.write_text("# mine\n")
    second = example.write_example()
    assert (first.read_text(), second.read_bytes()) == ("# mine\n", example_game())
    assert second.is_relative_to(home())


def test_pygame_is_installed_for_the_example_only_when_asked(hands, monkeypatch):
    monkeypatch.setattr(example, "with_pygame", lambda file: None)
    monkeypatch.setattr(example, "LIBRARY", "./not-a-package")
    h = hands()
    h.debugger.introduce()
    h.prompts.answer("Try the example")
    assert (h.asked, example.environment().exists()) == ("Install pygame?", False)
    h.prompts.answer("Install it")
    h.rest()
    assert "could not be installed" in h.said


def test_a_save_during_the_play_is_not_taken_for_the_code_that_was_played(opened, monkeypatch):
    monkeypatch.setattr("carom_games.playing.A_MINUTE", 400)
    h = opened()
    line = cause_rows(h.own_game)[0].code[0].line

    def play_and_save(*arguments, play=recorder.play_automatically):
        mend("rects")
        return play(*arguments)

    monkeypatch.setattr(recorder, "play_automatically", play_and_save)
    h.debugger.play_again(by_hand=False)
    h.rest()
    own = h.own_game
    blamed = own.recorded_lines_of(own.analysis.faults[0])[0]
    assert (h.files.source.name, blamed.line, blamed.text) == ("run-1.jsonl", line, "dy = -dy")
    assert own.recheck.count("mended") > 0


def test_code_that_never_hits_a_brick_fixes_nothing(opened):
    h = opened("example")
    h.saved(edit, "breakout.py", "ball.collidelist(bricks)", "-1")
    assert (h.own_game.recheck.count("mended"), headline(h.own_game).role) == (0, "fail")


def test_a_missing_file_is_called_missing_until_it_is_back(opened):
    h = opened()
    h.saved(os.rename, "rects.py", "away")
    assert headline(h.own_game)[:2] == ("the file is missing", "fail")
    h.saved(os.rename, "away", "rects.py")
    assert (h.own_game.trouble, h.own_game.recheck.count("present") > 0) == (None, True)


def test_a_hang_is_waited_for_once_and_names_its_line(opened, monkeypatch):
    monkeypatch.setattr("carom_games.game.TIMEOUT", 2.0)
    h = opened()
    line = cause_rows(h.own_game)[0].code[0].line
    h.saved(edit, "rects.py", "dy = -dy", "while True: pass")
    assert (h.own_game.trouble.place[1], h.own_game.recheck.count("mended")) == (line, 0)


def test_back_returns_from_a_copy_to_the_game(opened):
    h = opened()
    h.debugger.copy_to_scene()
    h.frame()
    assert (h.panels.layout, h.bench.fault_on_show.kind) == ("scene", "wrong-side")
    h.keys("Ctrl+B")
    assert (h.panels.layout, h.own_game.is_live) == ("game", True)
