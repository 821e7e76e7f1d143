"""Nothing that a reader does while Python loads is lost, and no status is stuck. In Chromium."""

from pathlib import Path

import pytest

from downloads import serving_slowly
from pages import RUNTIME, drag, grip, pairs, press, words
from tools.browser import middle, settle

PHONE = {"has_touch": True, "is_mobile": True}


@pytest.fixture
def line(tmp_path):
    with serving_slowly(tmp_path) as held:
        yield held


@pytest.fixture
def corner(cli, line):
    assert cli("shot", "corner", "-o", "a.html", "--frames", "0-4", *RUNTIME)[0] == 0
    return f"{line.address}/a.html"


def click(figure, name, times=1):
    """Press a control, even one that looks disabled, and do not wait for an answer."""
    control = figure.locator(f'[data-id="{name}"]')
    control.scroll_into_view_if_needed()
    for _ in range(times):
        figure.page.mouse.click(*middle(control))


def pull(figure, name, by):
    drag(figure, name, by, release=False)
    figure.page.mouse.up()


def frame_of(figure):
    return int(words(figure, "description").split()[1].rstrip("."))


def solver_of(figure):
    return figure.locator("select").input_value()


def marks_of(tab):
    return {
        mark.get_attribute("data-result-of"): mark.text_content()
        for mark in tab.locator(".ending [data-result-of]").all()
    }


def test_a_tap_and_then_steps_answer_at_once_and_the_status_goes(corner, visit, line):
    tab = visit(corner, 360, **PHONE)
    figure = tab.locator(".carom")
    grip(figure).wait_for()
    figure.locator(".view").tap(position={"x": 300, "y": 30})
    assert line.is_half_way.wait(90)
    for _ in range(3):
        figure.locator('[data-id="Next frame"]').tap()
    assert (frame_of(figure), words(figure, "status")[:14]) == (4, "Loading Python")
    click(figure, "Next frame", 3)  # past the frames that are stored
    click(figure, "Previous frame")
    line.open()
    settle(figure)
    assert (frame_of(figure), words(figure, "status")) == (6, "")


def test_reset_ends_the_wait_and_all_that_follows_lands_in_order(corner, visit, line):
    tab = visit(corner)
    figure = tab.locator(".carom")
    pull(figure, "block brick", (0, 40))
    assert line.is_half_way.wait(90)
    press(figure, '[data-id="reset"]')
    assert words(figure, "status") == "Drag the ball, its arrow or a block"

    home = middle(grip(figure))
    pull(figure, "ball 0", (-30, 0))
    assert figure.locator(".grip.ahead").count() == 1
    pull(figure, "tip 0", (0, 40))
    tab.keyboard.press("Control+z")
    figure.locator("select").select_option("min-overlap")
    figure.locator("select").select_option("segment")
    click(figure, "undo")
    click(figure, "Next frame", 3)
    assert words(figure, "status").startswith("Loading Python")
    line.open()
    settle(figure)
    assert (frame_of(figure), solver_of(figure), words(figure, "status")) == (4, "min-overlap", "")
    figure.locator('[data-id="frame"]').fill("1")
    settle(figure)
    assert middle(grip(figure)) == pytest.approx((home[0] - 30, home[1]), abs=1)
    assert pairs(figure)[1] == (44, 36)
    assert "y from 100 to 140" in words(figure, "description")


@pytest.mark.parametrize(("mishap", "why"), [("cut", "cut short"), ("hung", "nothing arrived")])
def test_after_a_download_fails_try_again_loses_nothing(corner, visit, line, mishap, why):
    tab = visit(corner)
    figure = tab.locator(".carom")
    tab.clock.install()
    pull(figure, "ball 0", (-30, 0))
    figure.locator("select").select_option("exact")
    click(figure, "Next frame")
    assert line.is_half_way.wait(90)
    if mishap == "cut":
        line.cut()
    while mishap == "hung" and not words(figure, "failure"):
        tab.clock.fast_forward(61_000)
    settle(figure)
    assert why in words(figure, "failure")
    assert (words(figure, "status"), solver_of(figure)) == ("", "exact")
    press(figure, '[data-id="Next frame"]')
    assert frame_of(figure) == 3

    line.open()
    press(figure, ".retry")
    assert (words(figure, "failure"), words(figure, "status")) == ("", "")
    assert (frame_of(figure), solver_of(figure)) == (3, "exact")
    click(figure, "Previous frame", 2)
    settle(figure)
    assert pairs(figure)[0].x < 50


def test_one_try_again_does_for_all_the_frames_of_a_post(corner, visit, line):
    Path("post.html").write_text('<iframe src="a.html" width="700" height="820"></iframe>' * 2)
    tab = visit(f"{line.address}/post.html", 1500)
    figures = [frame.locator(".carom") for frame in tab.frames[1:]]
    for figure in figures:
        pull(figure, "ball 0", (20, 0))
    assert line.is_half_way.wait(90)
    line.cut()
    for figure in figures:
        figure.locator(".retry").wait_for()
    line.open()
    figures[0].locator(".retry").click()
    for frame in tab.frames[1:]:
        frame.locator('[data-python="live"]').wait_for()
    assert [words(figure, "failure") for figure in figures] == ["", ""]


def test_play_goes_through_the_stills_and_on_when_python_comes(corner, visit, line):
    figure = visit(corner).locator(".carom")
    slider = figure.locator('[data-id="frame"]')
    click(figure, "watch")
    figure.locator(".stepper.frame", has_text="Frame 4").wait_for()
    assert figure.locator('[data-id="watch"]').text_content() == "Pause"
    line.open()
    settle(figure)
    assert frame_of(figure) == int(slider.get_attribute("max")) == int(slider.input_value()) > 4
    assert figure.locator('[data-id="watch"]').text_content() == "Play"


def test_answers_and_tasks_of_several_steps_all_count(cli, visit, line):
    assert cli("learn", "1", "-o", "a.html", *RUNTIME)[0] == 0
    tab = visit(f"{line.address}/a.html", 1280)
    first, second, last = (tab.locator(f"#step-{n}") for n in (1, 2, 5))
    pull(first, "tip 0", (-300, -220))
    click(first, "reset")
    click(second, "hint")
    last.locator(".view").click()
    click(last, "choose 2")
    click(last, "choose 0")  # only the first choice counts
    assert last.locator("[data-waiting]").get_attribute("data-act") == "choose 2"
    assert line.is_half_way.wait(90)
    line.cut()
    for step in (first, second, last):
        settle(step)
    line.open()
    press(first, ".retry")
    for step in (first, second, last):
        settle(step)
    assert "Try it." in words(first, "prompt")
    assert ("Hint." in words(second, "feedback"), "Right." in words(last, "feedback")) == (
        True,
    ) * 2
    results = list(marks_of(tab).values())
    assert (results[0], results[1], results[-1]) == ("solved", "not done", "solved")


def test_a_task_that_is_met_by_stepping_counts_with_no_python(cli, visit):
    assert cli("learn", "8", "-o", "a.html", *RUNTIME)[0] == 0
    tab = visit(Path("a.html").name, 1280)
    step, task = tab.locator("#step-1"), "The ball that will not leave"
    while frame_of(step) < 7:
        assert ("Done." in words(step, "prompt"), marks_of(tab)[task]) == (False, "not done")
        press(step, '[data-id="Next frame"]')
    assert ("Done." in words(step, "prompt"), marks_of(tab)[task]) == (True, "solved")
    tab.reload()
    assert (marks_of(tab)[task], set(visit.asked)) == ("solved", {"/a.html"})


def test_when_a_learners_code_hangs_python_the_other_steps_lose_nothing(cli, visit):
    assert cli("learn", "8", "-o", "a.html", *RUNTIME)[0] == 0
    tab = visit("a.html", 1280)
    first, exercise = tab.locator("#step-1"), tab.locator("#step-3")
    drag(first, "ball 0", (0, -40))
    press(first, '[data-id="watch"]')
    before = frame_of(first)
    exercise.locator("textarea").fill("def is_a_hit(*_):\n    return sum(range(10**15))")
    press(exercise, '[data-act="run"]')
    assert "Python stopped: it ran too long" in words(exercise, "failure")
    press(exercise, ".retry")
    assert (words(exercise, "failure"), exercise.get_attribute("data-python")) == ("", "live")
    press(first, '[data-id="Previous frame"]')
    assert (frame_of(first), "your edit" in words(first, "notices")) == (before - 1, True)
