"""A watched run in the real window."""

from own_games import mend


def test_a_click_runs_the_game_and_then_its_ball_drags_and_its_mend_shows(window, recorded):
    recorded("rects")
    w = window("run.jsonl")
    own, walk = w.app.controller.own_game, w.app.controller.walk
    w.until(lambda: "finding 0 code 0" in w.places)
    assert not own.is_live
    w.click("Run the game")
    w.until(lambda: own.recheck and walk.line)
    assert walk.line.number == walk.at_fault[0].line
    w.click("finding 0 code 1")
    w.until(lambda: walk.line and walk.line.number == walk.at_fault[1].line)

    first, ball = w.bench.run, w.bench.chosen_ball
    w.bench.show(ball.rect.grown(14))  # the game's rect drops the fraction
    w.frames(2)
    w.drag(w.at(ball.position), w.at(ball.position + (6.3, 0)))
    w.until(lambda: not own.dragged_ball)
    assert w.bench.chosen_ball.position == ball.position + (6, 0)
    w.enter("ball vx", "2")
    w.until(lambda: not own.dragged_ball)
    assert (own.is_live, w.bench.chosen_ball.vx) == (True, 2)
    w.key("ctrl+z", "ctrl+z")
    assert w.bench.run is first

    mend("rects")
    w.until(lambda: own.recheck and own.recheck.count("mended"))
    assert not own.recheck.count("present")
