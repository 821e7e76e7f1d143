"""A user's own game in the real window."""

import sys
from pathlib import Path

import pytest
from PIL import Image

from carom import Rect
from carom_visualizer.controller.rows.game_findings import cause_rows, headline
from own_games import edit, mend
from watched_games import press, wait_until


def rest(w):
    own, jobs = w.app.controller.own_game, w.app.controller.debugger.jobs
    for _ in range(2):
        w.until(lambda: not (own.is_busy or own.paths.dragged or jobs.current), seconds=180)


def save(w, *change):
    own = w.app.controller.own_game
    link = own.link
    edit(own.game.file, *change)
    w.until(lambda: own.link is not link)
    rest(w)


def colours(w, rect):
    """Name the verdicts' colours that a person would see there."""
    pixels = w.screenshot().crop((rect.left, rect.top, rect.right, rect.bottom))
    seen = {colour for _, colour in pixels.getcolors(1 << 20)}

    def has(role):
        wanted = w.bench.look.theme.rgb(role)
        return any(max(abs(a - b) for a, b in zip(c, wanted, strict=True)) < 30 for c in seen)

    return {role for role in ("pass", "fail") if has(role)}


def badge(w):
    canvas = w.app.controller.canvas.rect
    return colours(w, Rect(canvas.right - 220, canvas.top - 70, 220, 36))


def test_a_newcomer_debugs_and_fixes_the_example_by_mouse_alone(window):
    w = window()
    c = w.app.controller
    own = c.own_game
    w.click("go to Debug")
    w.click("Try the example")
    w.until(lambda: c.walk.at_fault, seconds=180)
    assert (c.panels.visible, c.walk.line.number, badge(w)) == ({"Faults", "Code"}, 10, {"fail"})

    w.click("view solid")
    w.until(lambda: own.picture)
    assert {"game", "solid", "expected", "went"} <= set(c.canvas.figure.marks)
    w.click("view fault")

    save(w, "velocity.y = -velocity.y", "velocity.x = -velocity.x")
    assert [row.status for row in cause_rows(own)] == ["new", "mended"]
    assert (badge(w), colours(w, w.places["cause 0"])) == ({"fail"}, {"fail"})
    w.click("cause 0")
    rest(w)
    assert (w.bench.fault_on_show.kind, own.is_recorded_on_show) == ("wrong-side", False)

    w.click("go to Export")
    w.click("Code")
    w.click("Save PNG…")
    w.click("choose")
    w.until(lambda: c.exports.last_saved)
    with Image.open(c.exports.last_saved) as figure:
        assert figure.height > 800  # the code stands under the usual 675
    w.click("close Export")

    w.click("Fix")
    w.until(lambda: c.debugger.fixer.after, seconds=180)
    assert (c.panels.visible, len(c.canvas.panes)) == ({"Faults", "Fix"}, 2)
    w.click("Apply the fix")
    rest(w)
    assert (badge(w), colours(w, w.places["track"].grown(0, -8))) == ({"pass"}, {"pass"})

    w.click("Undo the fix")
    rest(w)
    assert badge(w) == {"fail"}


def test_a_click_runs_the_game_and_then_its_ball_drags_and_its_fix_shows(window, recorded):
    recorded("rects")
    w = window("run.jsonl")
    own, walk = w.app.controller.own_game, w.app.controller.walk
    w.until(lambda: "cause 0 code 0" in w.places)
    assert not own.is_live
    w.click("Run the game")
    w.until(lambda: own.recheck and walk.line)
    assert walk.line.number == walk.at_fault[0].line
    w.click("cause 0 code 1")
    w.until(lambda: walk.line and walk.line.number == walk.at_fault[1].line)

    first, ball = w.bench.run, w.bench.chosen_ball
    w.bench.show(ball.rect.grown(14))  # the game's rect drops the fraction
    w.frames(2)
    w.drag(w.at(ball.position), w.at(ball.position + (6.3, 0)))
    rest(w)
    assert w.bench.chosen_ball.position == ball.position + (6, 0)
    w.app.controller.panels.reveal("Edit")
    w.frames(4)
    w.enter("ball vx", "2")
    rest(w)
    assert (own.is_live, w.bench.chosen_ball.vx) == (True, 2)
    w.click("Recording")
    assert w.bench.run is first

    mend("rects")
    w.until(lambda: own.recheck and own.recheck.count("mended"))
    assert not own.recheck.count("present")
    w.click("mark 1")
    assert w.bench.fault_on_show == own.analysis.faults[1]


@pytest.mark.parametrize("size", [(1280, 720), (853, 480)], ids=["100%", "150%"])
def test_the_layout_is_whole_and_the_scenes_comes_back(window, recorded, size):
    recorded("rects")
    w = window("run.jsonl", size=size)
    c = w.app.controller
    w.click("Run the game")
    w.until(lambda: c.walk.line and not c.own_game.is_checking)
    for name in ("Fix", "cause 0", "view shots", "Picture", "Edit", "next change", "go to Export"):
        assert all(map(Rect(0, 0, *size).contains, w.places[name].corners())), name
    assert w.places["cause 0"].right < c.canvas.rect.left < w.places["Picture"].right
    assert w.places["Picture"].right < c.canvas.rect.right < w.places["Edit"].left
    assert c.canvas.rect.width > 0.4 * size[0]
    assert {"search", "add block", "solver", "t", "next stage"}.isdisjoint(w.places)
    c.files.open("corner")
    w.frames(8)
    assert c.panels.visible == {"Presets", "Edit", "Inspector", "Findings"}
    w.click("go back")
    w.frames(4)
    assert (c.panels.visible, c.own_game.is_live) == ({"Faults", "Code"}, True)


@pytest.mark.skipif(sys.platform == "win32", reason="the editor here is a shell script")
def test_a_click_on_a_line_number_opens_that_line_in_the_editor(window, recorded, monkeypatch):
    recorded("rects")
    Path("editor").write_text('#!/bin/sh\necho "$@" > draft && mv draft opened\n')
    Path("editor").chmod(0o755)
    monkeypatch.setenv("CAROM_EDITOR", f"{Path('editor').absolute()} {{line}} {{file}}")
    w = window("run.jsonl")
    walk = w.app.controller.walk
    w.click("Run the game")
    w.until(lambda: walk.at_fault)
    w.click(f"line {walk.line.number - 1}")
    wait_until(Path("opened").exists)
    assert Path("opened").read_text() == f"{walk.line.number - 1} {Path('rects.py').absolute()}\n"


def test_a_game_is_played_by_hand_and_opens_at_f9_and_is_tested_at_its_end(window, monkeypatch):
    monkeypatch.delenv("SDL_VIDEODRIVER", raising=False)
    w = window()
    c = w.app.controller
    source = Path(__file__).parents[2].joinpath("examples/breakout.py").read_text()
    flies = "clock.tick(300)\n        if len(bricks) < 10:\n            open('flown', 'w').close()"
    titled = 'pygame.display.set_caption("Played")\n    clock ='
    Path("game.py").write_text(source.replace("clock.tick(60)", flies).replace("clock =", titled))
    w.app.host.on_file_drop(0, 0, [str(Path("game.py").absolute())])
    w.frames(6)
    w.click("Play it myself")
    w.until(Path("flown").exists)
    press("F9")
    w.until(lambda: c.own_game.is_live and w.bench.analysis.settled)
    assert (c.own_game.run.by_hand, c.own_game.untested) == (True, "this run has no test shots")
    c.debugger.bar.buttons["Stop"]()
    rest(w)
    assert (bool(c.own_game.run.shots), c.own_game.trouble) == (True, None)
    assert (headline(c.own_game).role, c.files.source.name) == ("fail", "run-1.jsonl")


def test_a_browser_game_is_opened_dragged_rechecked_and_fixed(window, cli):
    cli("example", "game.html")
    assert cli("record", "game.html", "--auto", "--frames", 400)[0] == 0
    w = window("run.jsonl")
    c = w.app.controller
    own = c.own_game
    w.click("Run the game")
    w.until(lambda: own.recheck and c.walk.line, seconds=180)
    assert (c.walk.line.number, c.walk.line.values["ball.vy"]) == (33, "-4 -> 4")
    w.click("view solid")
    w.until(lambda: own.picture)
    assert (0, 158, 115) in {tuple(pixel[:3]) for pixel in own.picture.pixels[150]}
    w.click("view fault")

    ball = w.bench.chosen_ball
    w.drag(w.at(ball.position), w.at(ball.position + (-8, 0)))
    rest(w)
    assert w.bench.chosen_ball.position.x == pytest.approx(ball.position.x - 8, abs=0.6)
    w.key("ctrl+z")

    save(w, "bricks.splice(", "bricks.splic(")
    assert "at game.html:34" in own.trouble.words
    save(w, "bricks.splic(", "bricks.splice(")
    w.click("Fix")
    w.until(lambda: c.debugger.fixer.after, seconds=180)
    w.click("Apply the fix")
    rest(w)
    assert badge(w) == {"pass"}
