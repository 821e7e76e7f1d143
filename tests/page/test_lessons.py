"""Lessons in real Chromium."""

import pytest

from carom_visualizer.page import stills
from courses import STEPS, Learner
from pages import RUNTIME, drag, press, words
from tools.browser import settle


@pytest.fixture
def _one_still(monkeypatch):
    """The other stills are slow to draw, and only for stepping with no Python."""
    monkeypatch.setattr(stills, "_MOST_STILLS", 1)


def run(step, code):
    step.locator("textarea").fill(code)
    press(step, '[data-act="run"]')
    return words(step, "feedback")


@pytest.mark.usefixtures("_one_still")
def test_a_class_takes_a_lesson_and_hands_its_progress_in(cli, visit):
    assert cli("learn", "1", "2", "--site", "site", *RUNTIME)[0] == 0
    tab = visit("site/index.html", 1280)
    tab.get_by_text("Vectors").click()
    first, second, last = (tab.locator(f"#step-{n}") for n in (1, 2, 5))
    drag(first, "tip 0", (-300, -220), release=False)
    first.get_by_text("vx = −").first.wait_for()
    assert "Try it." in words(first, "prompt")
    tab.mouse.up()
    settle(first)
    assert "Done." in words(first, "prompt")
    for action in ("hint", "show"):
        press(second, f'[data-act="{action}"]')
    desktop = Learner("1.2")
    desktop.press("show")
    assert desktop.reads.startswith("To move the ball")
    assert "Here (70, 60) + (64, 48) = (134, 108)." in words(second, "text")
    assert "Here (70, 60) + (64, 48) = (134, 108)." in desktop.reads
    assert "−25" not in words(last, "wide")
    press(last, '[data-act="choose 2"]')
    assert ("Right." in words(last, "feedback"), "−25" in words(last, "wide")) == (True, True)
    assert visit.loads == 1

    tab.get_by_text("All lessons").first.click()
    tab.get_by_text("2 of 5 solved, 1 shown").wait_for()
    tab.get_by_label("Your name").fill("Pupil 1")
    with tab.expect_download() as download:
        tab.get_by_text("Save my progress").click()
    download.value.save_as(download.value.suggested_filename)
    assert "2+1/5" in cli("learn", "--progress", "Pupil-1-progress.json")[1]


@pytest.mark.usefixtures("_one_still")
def test_the_last_exercise_is_written_in_a_box_checked_and_played(cli, visit):
    cli("learn", "9", "-o", "post.html", *RUNTIME)
    tab = visit("post.html", 1280)
    step = tab.locator("#step-6")
    desktop = Learner("9.6")
    desktop.press("run")
    said = run(step, STEPS["9.6"].exercise.start)
    assert desktop.course.trial.failure.words in said
    assert "an endless loop?" in run(step, "def move_ball(ball, blocks):\n    while True: pass")
    assert "shots pass" in run(step, STEPS["9.6"].exercise.answer)
    step.locator('[data-act="play"]').click()
    step.get_by_text("score 0").wait_for()
    tab.keyboard.press("Space")
    step.get_by_text("score 0").wait_for(state="detached")
    tab.keyboard.press("Escape")
    settle(step)
    assert "Done." in words(step, "prompt")
    tab.reload()
    assert step.locator("textarea").input_value() == STEPS["9.6"].exercise.answer


def test_at_360_px_the_code_steps_with_no_python(cli, visit):
    cli("learn", "5", "-o", "post.html", *RUNTIME)
    tab = visit("post.html", 360, has_touch=True, is_mobile=True)
    step = tab.locator("#step-5")
    press(step, '[data-id="Next line"]')
    assert (words(step, "lit"), visit.asked) == ("ball.move()", ["/post.html"])
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
