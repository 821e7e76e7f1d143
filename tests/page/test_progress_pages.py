"""Progress and code that are saved, loaded and cleared, in real Chromium. None needs Python."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from carom_visualizer.lessons.progress import read_progress
from carom_visualizer.lessons.reading import open_lesson
from carom_visualizer.page import stills
from carom_visualizer.page.course_pages import write_article, write_site
from courses import STEPS, Learner
from helpers import ROOT, write
from progress_files import load as load_in_the_window
from progress_files import save_progress, type_code

LESSON, RELEASED = "2-reflection.html", ROOT / "tests/data/release/progress.json"
START = STEPS["2.5"].exercise.start + "\n"
MINE = "def reflect(vx, vy, nx, ny):\n    return -vx, vy  # </textarea> é\n"
PHONE = {"width": 360, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def visit(visiting, tmp_path_factory):
    folder, lessons = tmp_path_factory.mktemp("site"), [open_lesson(n) for n in "12"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stills, "_MOST_STILLS", 1)
        list(write_site(lessons, folder, "/runtime/", pytest.fail))
        list(write_article(lessons[1], folder / "post.html", "/runtime/", pytest.fail))
    with visiting(folder) as visitor:
        yield visitor
        assert visitor.loads == 0


@pytest.fixture
def saved():
    """From the window."""
    learner = Learner("2.5")
    learner.press("show")
    type_code(learner, MINE)
    return save_progress(learner, "<b>Pupil 1")


def code(tab):
    return tab.locator("textarea").input_value()


def result(tab):
    return tab.locator("#step-5 h2 small").text_content()


def choose(tab, path):
    with tab.expect_file_chooser() as chooser:
        tab.get_by_text("Load my progress").click()
    chooser.value.set_files(path)


def load(tab, path, answer=None):
    with tab.expect_event("load"):
        choose(tab, path)
        if answer:
            tab.get_by_role("button", name=answer).click()
    return tab.locator(".said").inner_text()


def save(tab, name):
    tab.get_by_label("Your name").fill(name)
    with tab.expect_download() as download:
        tab.get_by_text("Save my progress").click()
    download.value.save_as(path := Path(download.value.suggested_filename))
    return path


def test_work_goes_from_the_window_to_a_site_to_a_post_on_a_phone_and_back(visit, saved):
    tab = visit("index.html")
    assert load(tab, saved).endswith(": 1 step done, and code for 1 exercise (<b>Pupil 1).")
    assert read_progress(save(tab, "<b>Pupil 1")) == read_progress(saved)
    assert tab.locator(".lessons small").last.inner_text() == Learner("2.5").course.record.in_words
    with tab.expect_event("load"):
        tab.get_by_text("Reflection").click()
    assert (code(tab), result(tab)) == (MINE, "shown")

    phone = visit("post.html", **PHONE)
    phone.get_by_text("Save, load or clear").tap()
    assert "Loaded" in load(phone, save(tab, "Pupil 1"))
    assert (code(phone), result(phone)) == (MINE, "shown")
    phone.locator("textarea").fill("x = 1")
    learner = Learner("2.5")
    load_in_the_window(learner, save(phone, "Pupil 1"), "Use only the file")
    assert learner.course.code().startswith("x = 1\n")


def test_what_the_release_kept_in_a_browser_or_saved_is_still_there(visit):
    tab = visit(LESSON)
    record = {"title": "Reflection", "tasks": 4, "results": {"Write the bounce": "solved"}}
    start = (
        'def reflect(vx, vy, nx, ny):\n    """The velocity after a bounce."""\n    return vx, -vy\n'
    )
    kept = {
        "carom-progress:reflection": json.dumps({"record": record, "words": "", "finished": False}),
        f"carom-code:reflection:{start}": MINE,
        "carom-name": "Pupil",
    }
    tab.evaluate("(kept) => Object.assign(localStorage, kept)", kept)
    tab.reload()
    assert (code(tab), result(tab)) == (MINE, "solved")
    assert load(tab, RELEASED, "Keep both") == "Loaded progress.json: 2 steps done (Pupil)."
    both = read_progress(save(tab, "Pupil"))
    assert both.in_words == "3 steps done, and code for 1 exercise (Pupil)"


def test_other_work_is_asked_about_before_it_is_replaced(visit, saved):
    tab = visit(LESSON, **PHONE)
    tab.locator("textarea").fill("here")
    choose(tab, saved)
    tab.get_by_role("button", name="Cancel").tap()
    assert (code(tab), result(tab)) == ("here", "")
    assert "the work that was here stayed" in load(tab, saved, "Keep both")
    expect(tab.locator(".said")).to_be_in_viewport(timeout=60_000)
    assert (code(tab), result(tab)) == ("here", "shown")
    load(tab, saved, "Use only the file")
    assert (code(tab), result(tab)) == (MINE, "shown")


def test_a_wrong_file_is_named_and_changes_nothing(visit, saved):
    tab = visit("index.html")
    saved.write_text(saved.read_text("utf-8"), "utf-16")
    load(tab, saved)
    before = tab.evaluate("({ ...localStorage })")
    for number, (text, cause) in enumerate(
        [
            ("", "not a file that “Save my progress” wrote"),
            ('["carom-progress"]', "not a file that"),
            ('{"kind": "carom-progress", "lessons": {', "it is damaged"),
            ('{"kind": "carom-progress", "format": 2}', "it is format 2"),
            ('{"kind": "carom-progress", "lessons": {"a": null}}', "damaged, at “lessons”"),
            ('{"kind": "carom-progress", "code": ["a"]}', "damaged, at “code”"),
            ("x" * 5_000_001, "limit of 5 MB"),
        ]
    ):
        choose(tab, write(f"wrong-{number}.json", text))
        assert cause in tab.get_by_text(f"wrong-{number}.json: ").inner_text()
    assert tab.evaluate("({ ...localStorage })") == before


def test_clearing_asks_first_and_leaves_nothing_in_any_tab(visit, saved):
    tab = visit("index.html")
    load(tab, saved)
    other = tab.context.new_page()
    other.goto(tab.url.replace("index.html", LESSON))
    other.locator("textarea").fill("more")
    tab.evaluate("""() => {
        localStorage.setItem("carom-before-reset:reflection:a", '["mine"]');
        localStorage.setItem("another-program", "stays");
    }""")
    tab.get_by_text("Clear for the next student…").click()
    tab.keyboard.press("Enter")
    assert (code(other), result(other)) == ("more", "shown")
    tab.get_by_text("Clear for the next student…").click()
    with tab.expect_event("load"), other.expect_event("load"):
        tab.get_by_text("Clear it all").click()
    other.locator("textarea").press("Control+z")
    assert (code(other), result(other)) == (START, "")
    assert [one.get_by_label("Your name").input_value() for one in (tab, other)] == ["", ""]
    assert sorted(tab.evaluate("Object.keys(localStorage)")) == ["another-program", "carom-edition"]


def test_a_browser_that_keeps_nothing_still_loads_a_file_and_says_so(visit, saved):
    tab = visit(LESSON)
    tab.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw 1; } })")
    tab.reload()
    assert "This browser will not keep it" in load(tab, saved)
    assert (code(tab), result(tab)) == (MINE, "shown")
    assert read_progress(save(tab, "<b>Pupil 1")) == read_progress(saved)
