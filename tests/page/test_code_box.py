"""The code box, and the rest of an exercise, in real Chromium at a desk and on a phone."""

import re

import pytest

from carom_visualizer.lessons.reading import open_lesson
from carom_visualizer.page import stills
from carom_visualizer.page.course_pages import write_article
from courses import STEPS
from pages import words
from tools.browser import middle, settle

EXERCISE = STEPS["9.6"].exercise
START = EXERCISE.start + "\n"
KEYS = re.compile(r"\b(Space|Shift|Ctrl|Tab|Esc|Enter|mouse|keys?)\b")


@pytest.fixture(scope="module")
def visit(visiting, tmp_path_factory):
    folder = tmp_path_factory.mktemp("posts")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stills, "_MOST_STILLS", 1)
        for n in ("9", "10"):
            list(write_article(open_lesson(n), folder / f"{n}.html", "/runtime/", pytest.fail))
    with visiting(folder) as visitor:
        yield visitor


def on_a_phone(visit, file="9.html"):
    return visit(file, 360, has_touch=True, is_mobile=True).locator("#step-6")


def code(step):
    return step.locator("textarea").input_value()


def tool(step, label):
    return step.locator(".tools").get_by_role("button", name=label, exact=True)


def tap(step, action):
    step.locator(f'.feedback [data-act="{action}"]').tap()
    settle(step)


def run(step, text):
    step.locator("textarea").fill(text)
    tap(step, "run")
    return words(step, "feedback")


def marked(step):
    return step.locator(".copy .failed").all_text_contents()


def test_long_lines_wrap_on_a_phone_and_the_numbers_stay_beside_their_lines(visit):
    step = on_a_phone(visit)
    box, lines = step.locator("textarea"), ["x = " + "abc + " * 30, "y" * 200, "", *"abcdefghi"]
    box.fill("\n".join(lines))
    assert step.locator(".copy div").all_text_contents() == lines
    sizes = box.evaluate("e => [e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight]")
    assert (sizes, step.page.evaluate("document.documentElement.scrollWidth")) == ([0, 0], 360)
    for number in (2, 3, 11):
        line = step.locator(".copy div").nth(number)
        line.scroll_into_view_if_needed()
        step.page.mouse.click(*middle(line))
        assert box.evaluate("e => e.value.slice(0, e.selectionStart)").count("\n") == number
    assert box.evaluate("e => getComputedStyle(e).fontSize") == "16px"
    assert "counter(line)" in line.evaluate("e => getComputedStyle(e, '::before').content")


def test_a_phone_types_plain_letters_and_indents_with_no_tab_key(visit):
    step = on_a_phone(visit)
    box, keyboard = step.locator("textarea"), step.page.keyboard
    given = [box.get_attribute(name) for name in ("autocapitalize", "autocorrect", "spellcheck")]
    assert given == ["off", "off", "false"]
    box.fill("")
    for text in ("if a ", "–", " b == ", "“", "x", "”", ":", "\n", "c\xa0= ‘y’ ", "—", "d"):
        keyboard.insert_text(text)
    session = step.page.context.new_cdp_session(step.page)
    session.send("Input.imeSetComposition", {"text": "−e", "selectionStart": 2, "selectionEnd": 2})
    keyboard.insert_text("−e")
    plain = "if a - b == \"x\":\n    c = 'y' --d-e"
    assert code(step) == plain
    tool(step, "Indent").tap()
    assert code(step) == plain.replace("\n", "\n    ")
    tool(step, "Unindent").tap()
    tool(step, "Unindent").tap()
    keyboard.type("f")
    assert code(step) == plain.replace("\n    ", "\n") + "f"


def test_keys_indent_undo_and_leave_the_box_at_a_desk(visit):
    step = visit("9.html", 1280).locator("#step-6")
    box, keyboard = step.locator("textarea"), step.page.keyboard
    assert "Ctrl+Enter runs" in step.inner_text()
    box.fill("")
    keyboard.type("if a:\nb\n")
    keyboard.press("Backspace")
    keyboard.type("c")
    typed = "if a:\n    b\nc"
    for keys, wanted in (
        (["Control+a", "Tab"], "    if a:\n        b\n    c"),
        (["Shift+Tab"], typed),
        (["Control+z"] * 3, "if a:\n    b\n"),
        (["Control+Shift+z"], typed),
        (["Escape", "Tab"], typed),
    ):
        for key in keys:
            keyboard.press(key)
        assert code(step) == wanted
    assert step.locator("textarea:focus").count() == 0


def test_reset_gives_the_starter_code_and_undo_brings_mine_back_even_after_a_reload(visit):
    step = visit("9.html", 1280).locator("#step-6")
    step.page.route("**/runtime/**", lambda route: route.abort())
    for mine, reset in (("first", ".tools"), ("second", "figure")):
        step.locator("textarea").fill(mine)
        step.locator(f'{reset} [data-act="reset"]').dblclick()
        assert (code(step), step.locator(".after-reset").is_visible()) == (START, True)
    step.page.reload()
    assert code(step) == START
    for mine in ("second", "first"):
        tool(step, "Undo").click()
        assert code(step) == mine


@pytest.fixture(scope="module")
def live(visit):
    """One load of Python serves the tests that follow."""
    return on_a_phone(visit)


def test_the_line_of_an_error_is_marked_until_it_is_edited(live):
    for wrong in ("    left = oops", "    left = = 1"):
        assert "Line 4:" in run(live, START.replace("    left = 1.0  # of the frame", wrong))
        assert marked(live) == [wrong]
    live.locator("textarea").press("End")
    live.page.keyboard.type(" ")
    assert marked(live) == []


def test_a_double_tap_on_hint_never_shows_the_answer_and_shown_is_explained_first(live):
    hint, show = (live.locator(f'[data-act="{action}"]') for action in ("hint", "show"))
    while hint.count():
        hint.scroll_into_view_if_needed()
        place = hint.bounding_box()
        x, y = place["x"] + place["width"] - 2, middle(hint)[1]
        for _ in range(2):
            live.page.touchscreen.tap(x, y)
            settle(live)
    assert show.bounding_box()["x"] > x + 20
    assert "counts as “shown”, not “solved”" in words(live, "costly")
    assert live.locator("h2 small").text_content() == ""


def test_a_pass_goes_when_the_code_is_edited_or_reset(live):
    for change in (lambda: live.locator("textarea").press("a"), tool(live, "Reset").tap):
        assert "shots pass" in run(live, EXERCISE.answer)
        change()
        settle(live)
        assert not re.search(r"shots pass|Done\.|Play with it", words(live, "task"))
    assert (code(live), live.locator("h2 small").text_content()) == (START, "solved")


def test_a_phone_is_told_of_no_key_even_in_the_game(live):
    tab = live.page
    tab.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
    assert not KEYS.findall(tab.locator("main").inner_text())
    run(live, EXERCISE.answer)
    live.locator('[data-act="play"]').tap()
    live.locator(".narrow").get_by_text("tap to serve").wait_for()
    assert not KEYS.findall(live.inner_text())
    live.locator(".view").tap()
    live.locator(".narrow").get_by_text("tap to serve").wait_for(state="detached")
    live.get_by_text("Back to the lesson").tap()
    settle(live)


def test_no_line_of_a_listing_is_cut_on_a_phone(visit):
    listings = on_a_phone(visit).page.locator(".lines")
    assert set(listings.evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)")) == {0}


def test_the_course_ends_by_saying_how_to_get_carom(visit):
    ending = on_a_phone(visit, "10.html").page.locator(".ending")
    assert re.search(r"To get Carom.*pip install \.", ending.inner_text(), re.DOTALL)
