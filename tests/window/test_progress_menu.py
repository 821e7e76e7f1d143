"""Loading and clearing a learner's progress, in the real window."""

import shutil

from helpers import ROOT


def test_the_lessons_menu_loads_progress_and_clears_it(window):
    shutil.copy(ROOT / "tests/data/release/progress.json", "mine.json")
    w = window()
    controller = w.app.controller
    controller.modes.learn("reflection")
    w.key("Next", "Next")
    w.click("choose 1")
    w.click("menu Lessons")
    w.click("Load my progress…")
    w.type("mine.json")
    w.key("Return")
    w.click("Keep both")
    assert controller.lessons.store.progress.in_words == "3 steps done (Pupil)"
    w.click("menu Lessons")
    w.click("Clear for the next student…")
    w.click("Clear it all")
    assert controller.lessons.store.progress.in_words == "0 steps done"
