"""Play, lessons and presets can be left again, back to where one was."""

import pytest

from carom import Vec
from carom_visualizer.controller.banners import verdict_of


def place(h):
    bench = h.bench
    return bench.run.ball_at(bench.frame), bench.frame, bench.viewport.area, bench.look.layers


def play_and_freeze(h):
    h.play.enter()
    h.keys("Space")
    h.frame(seconds=0.2)
    h.keys("Esc")


def two_presets(h):
    h.files.open("seam")
    h.files.open("joggle")


def two_lessons(h):
    h.modes.learn()
    h.modes.learn("faces")


@pytest.mark.parametrize("leave", [play_and_freeze, two_presets, two_lessons])
def test_a_game_is_as_it_was_left(opened, leave):
    h = opened()
    h.keys("Right", "+", "G")
    h.move_ball((0, 2))
    h.rest()
    before = place(h)
    leave(h)
    h.frame()
    assert (h.panels.layout, h.files.history.previous) == ("scene", "rects.py")
    h.keys("Ctrl+B")
    h.rest()
    assert (place(h), h.panels.layout, h.own_game.is_live) == (before, "game", True)
    assert (h.lessons.course, h.files.history.previous) == (None, "")
    h.own_game.show_recorded()
    assert h.own_game.is_recorded_on_show


def test_leaving_play_changes_nothing(hands):
    h = hands("seam")
    h.keys("Right")
    before, document = place(h), h.bench.document
    h.play.enter()
    h.frame()
    h.leave_play()
    assert (place(h), h.bench.document, h.play.active) == (before, document, False)


def test_going_back_asks_about_unsaved_work(hands):
    h = hands("seam")
    h.files.new()
    h.frame()
    h.move_ball()
    h.keys("Ctrl+B")
    assert (h.asked, h.files.source.name) == ("Unsaved changes", "untitled")


def test_keys_for_scenes_do_nothing_to_a_game(opened):
    h = opened()
    run = h.bench.run
    h.keys("B", "Shift+B", "Delete", "Ctrl+D", "C", "P")
    assert (h.bench.run is run, h.play.active, "Compare" in h.panels.open) == (True, False, False)


def test_the_badge_is_not_green_over_a_ball_inside_a_block(hands):
    h = hands("corner")
    assert verdict_of(h.bench, h.bench.analysis)[:2] == ("no fault", "pass")
    h.move_ball(Vec(98, 87) - h.bench.chosen_ball.position)
    h.until(lambda: h.bench.analysis.settled)
    assert h.bench.analysis.faults == []
    assert verdict_of(h.bench, h.bench.analysis)[:2] == ("sinks 23 px into the block", "normal")
