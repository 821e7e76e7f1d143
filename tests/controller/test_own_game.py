"""A watched run on the workbench: its code is stepped through, dragged in, and checked again."""

import numpy as np
import pytest
from msgspec.structs import replace

from carom import Rect, Vec
from carom.run.recording import last_played
from carom_visualizer.controller.rows.game_findings import cause_rows, doubt_rows, headline
from carom_visualizer.figure.primitives import Raster, Text
from carom_visualizer.figure.run_parts import list_shots
from carom_visualizer.workbench import navigation
from own_games import edit, mend


def lines(h):
    h.until(lambda: (h.walk.refresh(), h.walk.lines)[1] and not h.own_game.is_busy)
    return h.walk.lines


def source_of(h, line):
    return h.walk.source(line.file)[line.number - 1].strip()


def text(h):
    return source_of(h, h.walk.line)


def words(h):
    return {item.text for item in h.frame().items if type(item) is Text}


def rows(h):
    return [(row.status, row.role) for row in cause_rows(h.own_game)]


def test_it_opens_on_the_line_at_fault_and_steps_with_the_ball(opened):
    h = opened()
    lines(h)
    assert (text(h), h.bench.fault_on_show.kind) == ("dy = -dy", "wrong-side")
    after = h.walk.line.ball
    assert ("dy", f"{-after.vy:g} -> {after.vy:g}", True) in h.walk.values()
    h.keys("Up")
    assert h.walk.line.ball == after.replace(vy=-after.vy)
    assert {"should go here", "went here", f"after line {h.walk.line.number}"} <= words(h)
    h.keys("Shift+Up", "Shift+Up")
    assert text(h) == "ball.x += dx"
    assert h.walk.line.ball.position == h.bench.chosen_ball.position + (after.vx, 0)


def test_no_code_runs_until_it_is_allowed(opened):
    h = opened(is_named=False)
    assert cause_rows(h.own_game)[0].code[0].text == "dy = -dy"
    h.walk.refresh()
    h.keys("I", "Right", "Left")
    recorded = h.bench.run
    h.move_ball()
    assert (h.bench.run is recorded, "Click Run" in h.said) == (True, True)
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
    h.rest()
    run = h.bench.run
    assert (run is not recorded, run.first_frame, h.bench.frame) == (True, frame - 1, frame)
    by = run.ball_at(frame - 1).position - ball.position
    assert (by - (-3, 2)).length < 1.5
    assert (
        run.ball_at(frame + 3).position - recorded.ball_at(frame + 3).position - by
    ).length < 1e-6

    h.own_game.put_ball(h.bench.chosen_ball.going(-ball.velocity), None)
    h.rest()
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
    h.rest()
    assert h.bench.run is recorded


def test_saving_the_game_checks_again_and_runs_a_branch_again(opened):
    h = opened()
    fault = h.bench.fault_on_show
    h.own_game.put_ball(h.bench.chosen_ball.at(h.bench.chosen_ball.position + (0, 1)), None)
    h.rest()
    assert h.bench.fault_on_show
    mend("rects")
    h.until(lambda: h.own_game.recheck)
    h.rest()
    assert h.bench.fault_on_show is None
    h.keys("Ctrl+Z")
    h.until(lambda: h.bench.fault_on_show)
    assert h.own_game.verdict(fault).status == "mended"
    assert cause_rows(h.own_game)[0].tally.endswith(" fixed")
    assert headline(h.own_game).role == "pass"
    assert "your code now" in words(h)


@pytest.mark.parametrize(
    ("broken", "said"), [("dy = -dy)", "syntax error"), ("dy = -dz", "the game crashes or hangs")]
)
def test_a_save_that_breaks_the_game_names_its_line_until_the_next(opened, broken, said):
    h = opened()
    own, line = h.own_game, cause_rows(h.own_game)[0].code[0].line
    h.saved(edit, "rects.py", "dy = -dy", broken)
    h.keys("Right", "Esc", "R")
    h.rest()
    assert (own.trouble.place, own.recheck.count("mended")) == ((str(own.game.file), line), 0)
    assert (headline(own)[:2], "--python" in own.trouble.words) == ((said, "fail"), False)
    h.saved(edit, "rects.py", broken, "dy = -dy")
    assert (own.trouble, rows(h)) == (None, [("present", "fail")])


def test_a_wrong_edit_lists_new_faults_and_each_opens_on_the_new_code(opened):
    h = opened()
    own = h.own_game
    h.saved(edit, "rects.py", "dy = -dy", "dx = -dx")
    assert (rows(h)[0], headline(own).role) == (("new", "fail"), "fail")
    new = own.recheck.new_faults
    for fault in (new[0], new[-1]):  # one of the replay, and one of a test shot
        h.debugger.show_fault(fault)
        h.rest()
        assert (h.bench.fault_on_show.kind, own.aim) == (fault.kind, own.recheck.aim_of(fault))
        assert cause_rows(own)[0].shown == fault
        assert lines(h)
        assert text(h) == "dx = -dx"
    assert [bool(own.recheck.aim_of(fault)) for fault in (new[0], new[-1])] == [False, True]
    h.debugger.show_fault(own.analysis.faults[0])
    assert own.is_recorded_on_show


def test_a_check_that_is_stopped_gives_no_verdict(opened):
    h = opened()
    mend("rects")
    h.until(lambda: h.own_game.is_checking)
    h.debugger.bar.buttons["Stop"]()
    h.rest()
    assert headline(h.own_game)[:2] == ("the saved code is not checked", "fail")
    assert not h.views.results


def test_a_brick_has_the_index_that_the_code_has_for_it(opened):
    h = opened()
    h.debugger.show_fault(cause_rows(h.own_game)[0].faults[1])
    index = next(v["i"] for v in (line.values for line in lines(h)) if "i" in v).split()[-1]
    assert f"bricks[{index}]" in words(h)


@pytest.mark.parametrize("name", ["rects", "sprites", "zero", "tk_breakout", "turtle_breakout"])
def test_a_brick_that_is_dragged_into_the_way_is_struck_there(name, opened, screen):
    h = opened(name)
    recorded = h.bench.run
    frame = min(f for f in recorded.hits if f > 12)
    h.bench.go(frame - 10)
    h.keys("F")
    brick = recorded.blocks_at(frame - 1).get(recorded.hits[frame][0])
    h.drag(brick.rect.centre, brick.rect.centre - h.bench.chosen_ball.velocity * 4)
    h.rest()
    moved = h.bench.chosen_block
    assert (moved.rect.centre - brick.rect.centre + h.bench.chosen_ball.velocity * 4).length < 2
    first = min(h.bench.run.hits)
    assert (first < frame - 1, moved.id in h.bench.run.hits[first]) == (True, True)


@pytest.mark.parametrize("name", ["rects", "example", "pong_locals", "loose_numbers"])
def test_a_paddle_goes_where_it_is_dragged_whether_keys_or_the_mouse_move_it(name, opened):
    h = opened(name)
    h.rest()
    h.bench.go(30)
    h.keys("F")
    paddle = next(block for block in h.bench.run.blocks_at(29) if block.paddle)
    way = (h.bench.scene.arena.rect.centre - paddle.rect.centre).unit()
    by = Vec(60 if way.x > 0 else -60, 0) if paddle.width > paddle.height else Vec(0, -60)
    h.drag(paddle.rect.centre, paddle.rect.centre + by)
    h.rest()
    later = h.bench.run.blocks_at(31).get(paddle.id)
    assert (later.rect.centre - paddle.rect.centre - by).length < 25
    assert (h.bench.run.last_frame > 80, h.said) == (True, "")


def test_the_solid_map_lies_over_the_picture_and_follows_a_save(opened):
    h = opened()
    h.keys("S")
    h.until(lambda: h.own_game.picture)
    assert {"game", "solid"} <= set(h.frame().marks)
    assert "solid-expected" not in h.frame().marks
    small = "hits = pygame.Rect(ball.center, (1, 1)).collidelistall(bricks)"
    h.saved(edit, "rects.py", "hits = ball.collidelistall(bricks)", small)
    assert "solid-expected" in h.frame().marks
    h.keys("S")
    assert (h.own_game.picture, "solid" in h.frame().marks) == (None, False)


def test_test_shots_are_coloured_by_result_and_a_click_opens_one(opened):
    h = opened()
    layers = h.bench.look.layers
    h.keys("X")
    arrow = [arrow for arrow in h.views.drawing.arrows if arrow.fault][-1]
    assert [bool(target.failed) for target in h.views.targets][:2] == [True, False]
    h.bench.show(Rect.around(arrow.tail, arrow.head).grown(5))
    h.frame()
    h.click(h.at(arrow.tail))
    h.rest()
    assert (h.bench.fault_on_show.kind, h.bench.look.layers) == (arrow.fault, layers)
    assert h.own_game.aim == h.views.results[arrow.number].shot.aim
    h.keys("X")
    h.saved(mend, "rects")
    assert h.views.current == "shots"
    assert {arrow.fault for arrow in h.views.drawing.arrows} == {""}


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
    assert cause_rows(h.own_game)[0].origin.endswith("of the play")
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
    assert aim in cause_rows(h.own_game)[0].origin
    assert np.all(h.own_game.picture.pixels[round(ball.y), round(ball.x), :3] > 200)
    h.own_game.put_ball(ball.at(ball.position - ball.velocity * 2), None)
    h.rest()
    assert h.bench.run.ball_at(h.bench.frame + 1).position == ball.position
    assert (h.own_game.aim, bool(h.bench.run.measured), bool(lines(h))) == (aim, True, True)


def test_what_was_not_tested_stands_in_place_of_no_fault(opened):
    h = opened(is_named=False)
    h.until(lambda: h.bench.analysis.settled)
    run, analysis = h.bench.run, h.bench.analysis
    run.measured = replace(run.measured, untested="the paddle never moved")
    run.settle()
    analysis.faults = []
    assert doubt_rows(h.own_game)[0].text == "Not tested: the paddle never moved."
    assert headline(h.own_game)[:2] == ("not fully tested", "fail")
