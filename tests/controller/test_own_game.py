"""A watched run on the workbench: its code is stepped through, dragged in, and checked again."""

import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace

from carom.run.recording import last_played
from carom_visualizer.controller.banners import verdict_of
from carom_visualizer.controller.rows.findings import finding_rows
from carom_visualizer.figure.primitives import Raster, Text
from carom_visualizer.figure.run_parts import list_shots
from carom_visualizer.sources import open_source
from carom_visualizer.workbench import navigation
from hands import Hands
from own_games import edit, mend


@pytest.fixture
def opened(recorded):
    hands = []

    def open_run(name="rects", is_named=True):
        game = recorded(name)
        source = open_source("run.jsonl")
        if is_named:
            source = dataclasses.replace(source.with_game(game, None), checks_game=False)
        hands.append(Hands(source))
        hands[0].panels.note_visible({"Code"})
        return hands[0]

    yield open_run
    for one in hands:
        one.close()


def lines(h):
    h.until(lambda: (h.walk.refresh(), h.walk.lines)[1] and not h.own_game.is_busy)
    return h.walk.lines


def text(h):
    return h.walk.source(h.walk.line.file)[h.walk.line.number - 1].strip()


def answered(h):
    h.until(lambda: not h.own_game.is_busy and not h.own_game.dragged_ball)


def test_it_opens_on_the_line_at_fault_and_steps_with_the_ball(opened):
    h = opened()
    lines(h)
    assert (text(h), h.bench.fault_on_show.kind) == ("dy = -dy", "wrong-side")
    after = h.walk.line.ball
    assert ("dy", f"{-after.vy:g} -> {after.vy:g}", True) in h.walk.values()
    h.keys("Up")
    assert h.canvas.moment.posed == after.replace(vy=-after.vy)
    h.keys("Shift+Up", "Shift+Up")
    assert text(h) == "ball.x += dx"
    assert h.canvas.moment.posed.position == h.bench.chosen_ball.position + (after.vx, 0)


def test_no_code_runs_until_it_is_allowed(opened):
    h = opened(is_named=False)
    assert finding_rows(h.bench, h.own_game)[0].code[0].text == "dy = -dy"
    h.walk.refresh()
    h.keys("I", "Right", "Left")
    assert (h.own_game.is_live, h.own_game.is_busy, h.walk.lines) == (False, False, [])
    h.own_game.allow()
    h.until(lambda: h.own_game.recheck)
    assert h.own_game.recheck.count("present") == len(h.bench.analysis.faults)


@pytest.mark.parametrize("name", ["rects", "pong_locals", "multiball", "zero", "tk_breakout"])
def test_a_drag_is_answered_by_the_games_own_code(name, opened, screen):
    h = opened(name)
    recorded = h.bench.run
    events = {*recorded.turns(), *(fault.frame for fault in h.bench.analysis.faults)}
    frame = next(f for f in range(20, 400) if events.isdisjoint(range(f - 3, f + 6)))
    h.bench.go(frame)
    h.keys("Z")
    ball = h.bench.chosen_ball
    h.move_ball((-3, 2))
    answered(h)
    run = h.bench.run
    assert (run is not recorded, run.first_frame, h.bench.frame) == (True, frame - 1, frame)
    by = run.ball_at(frame - 1).position - ball.position
    assert (by - (-3, 2)).length < 1.5
    assert (
        run.ball_at(frame + 3).position - recorded.ball_at(frame + 3).position - by
    ).length < 1e-6

    assert h.own_game.put_ball(h.bench.chosen_ball.going(-ball.velocity), None)
    answered(h)
    step = h.bench.run.ball_at(frame).position - h.bench.run.ball_at(frame - 1).position
    assert (step + ball.velocity).length < 1.5
    assert lines(h)
    h.keys("Ctrl+Z", "Ctrl+Z")
    assert (h.bench.run is recorded, h.bench.unsaved) == (True, False)


def test_a_drag_that_is_cancelled_drops_its_late_answer(opened):
    h = opened()
    recorded = h.bench.run
    h.move_ball(release=False)
    h.keys("Esc")
    answered(h)
    assert h.bench.run is recorded


def test_saving_the_game_checks_again_and_runs_a_branch_again(opened):
    h = opened()
    fault = h.bench.fault_on_show
    h.own_game.put_ball(h.bench.chosen_ball.at(h.bench.chosen_ball.position + (0, 1)), None)
    answered(h)
    assert h.bench.fault_on_show
    mend("rects")
    h.until(lambda: h.own_game.recheck)
    answered(h)
    assert h.bench.fault_on_show is None
    h.keys("Ctrl+Z")
    h.until(lambda: h.bench.fault_on_show)
    assert h.own_game.verdict(fault).status == "mended"
    assert finding_rows(h.bench, h.own_game)[0].words.startswith("fixed")
    assert "your code now" in [item.text for item in h.frame().items if type(item) is Text]


def test_a_save_that_breaks_the_game_is_said_and_the_next_is_checked(opened):
    h = opened()
    edit("rects.py", "import pygame", "import pygame\n)")
    h.until(lambda: h.own_game.recheck)
    assert ("SyntaxError" in h.said, h.own_game.recheck.count("mended")) == (True, 0)
    edit("rects.py", "\n)", "")
    h.until(lambda: h.own_game.recheck and h.own_game.recheck.count("present"))
    assert lines(h)


def test_a_run_that_is_recorded_again_opens_at_its_first_fault_with_its_code(opened, cli):
    h = opened()
    h.keys("End")
    cli("record", "--no-shots", "rects.py", "--auto", "--frames", 400)
    h.until(lambda: last_played(h.bench.run) == 400)
    assert (lines(h) and text(h), "recorded again" in h.said) == ("dy = -dy", True)


def test_the_games_picture_lies_under_the_ball(opened):
    h = opened()
    h.keys("I")
    h.until(lambda: h.own_game.picture)
    pixels, ball = h.own_game.picture.pixels, h.bench.chosen_ball
    assert np.all(pixels[round(ball.y), round(ball.x), :3] > 200)
    assert any(type(item) is Raster for item in h.frame().items)


def test_play_comes_first_and_does_not_run_on_into_a_test_shot(opened):
    h = opened(is_named=False)
    h.until(lambda: h.bench.analysis.settled)
    shot = list_shots(h.bench.run)[0]
    assert h.bench.frame < shot.first
    assert finding_rows(h.bench, h.own_game)[0].origin == "Met in play."
    for frame, end in ((shot.first - 3, shot.first - 1), (shot.last - 2, shot.last)):
        h.bench.go(frame)
        h.keys("Space")
        h.frame(seconds=30)
        assert (h.bench.frame, h.bench.playhead.playing) == (end, False)
    h.bench.go(shot.first)
    h.keys("F", "S")
    assert {"solid-others", "trail", "ball-after"} & set(h.frame().marks) == {"solid-others"}


def test_a_test_shot_is_stepped_through_pictured_and_dragged(opened):
    h = opened()
    h.until(lambda: h.bench.analysis.settled)
    navigation.go_to_finding(h.bench, h.bench.analysis.faults[-1])
    h.keys("I")
    aim, ball = h.own_game.aim, h.bench.chosen_ball
    assert (lines(h) and text(h), bool(aim)) == ("dy = -dy", True)
    assert aim in finding_rows(h.bench, h.own_game)[0].origin
    assert np.all(h.own_game.picture.pixels[round(ball.y), round(ball.x), :3] > 200)
    h.own_game.put_ball(ball.at(ball.position - ball.velocity * 2), None)
    answered(h)
    assert h.bench.run.ball_at(h.bench.frame + 1).position == ball.position
    assert (h.own_game.aim, bool(h.bench.run.measured), bool(lines(h))) == (aim, True, True)


def test_what_was_not_tested_stands_in_place_of_no_fault(opened):
    h = opened(is_named=False)
    h.until(lambda: h.bench.analysis.settled)
    run, analysis = h.bench.run, h.bench.analysis
    run.measured = replace(run.measured, untested="the paddle never moved")
    run.settle()
    analysis.faults = []
    said = [getattr(row, "text", "") for row in finding_rows(h.bench, h.own_game)]
    assert (said[0], "No fault" in str(said)) == ("Not tested: the paddle never moved.", False)
    assert verdict_of(h.bench, analysis).text == "not fully tested"
