"""Undo, Play, the slider and the verdict of a page, and a recording in one. In Chromium."""

import pytest

import carom
from carom import Vec
from carom_visualizer.presets import find_preset
from helpers import write_recording
from pages import RUNTIME, drag, grip, pairs, press, touch, words
from tools.browser import middle, settle

PHONE = {"has_touch": True, "is_mobile": True}
_CUT = """root => [...root.querySelectorAll(".status, .chip, .stepper span, .controls button")]
  .filter(one => one.scrollWidth > one.clientWidth + 4 || one.getBoundingClientRect().right > 360)
  .map(one => one.textContent)"""


def test_at_360_px_all_fits_a_finger_and_nothing_is_cut(cli, visit):
    cli("shot", "level", "--solver", "clamp-dot", "-o", "a.html", *RUNTIME)
    tab = visit("a.html", 360, **PHONE)
    figure = tab.locator(".carom")
    fault = carom.judge(carom.simulate(find_preset("level").scene, "clamp-dot"))
    first = next(one for one in fault if one.severity == "fault")
    assert figure.evaluate(_CUT) == []
    figure.locator('[data-id="fault"]').tap()
    assert words(figure, "description").startswith(f"Frame {first.key_frame}.")
    assert words(figure, "numbers").startswith(first.kind)
    for _ in range(3):
        figure.locator('[data-id="Next stage"]').tap()
        settle(figure)
        assert figure.evaluate(_CUT) == []
    for control in figure.locator(".controls :is(button, select, input)").all():
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 44
    assert tab.evaluate("document.documentElement.scrollWidth") == 360

    figure.locator("summary").tap()
    said = figure.locator("details").inner_text() + figure.locator(".view").aria_snapshot()
    assert "Undo takes a change back" in said
    assert [key for key in ("Shift", "Ctrl", "Tab ", "Enter", "Space", "keys") if key in said] == []

    slider = figure.locator('[data-id="frame"]')
    box, last = slider.bounding_box(), int(slider.get_attribute("max"))
    thumb = Vec(box["x"] + box["width"] * first.key_frame / last, middle(slider)[1])
    touch(figure, thumb, (middle(slider)[0] - thumb.x, 0))
    assert int(slider.input_value()) == pytest.approx(last / 2, rel=0.1)
    assert words(figure, "description").startswith(f"Frame {slider.input_value()}.")

    figure.locator('[data-id="watch"]').tap()
    before = slider.input_value()
    figure.locator(f'[data-id="frame"]:not([value="{before}"])').wait_for()
    figure.get_by_text("Pause").tap()
    settle(figure)
    assert int(before) < int(slider.input_value()) < last
    assert words(figure, "description").startswith(f"Frame {slider.input_value()}.")


def test_play_and_the_slider_need_no_python_for_stored_frames(cli, visit):
    cli("shot", "corner", "-o", "a.html", *RUNTIME)
    figure = visit("a.html").locator(".carom")
    slider = figure.locator('[data-id="frame"]')
    last = int(slider.get_attribute("max"))
    slider.fill(str(last - 2))
    assert words(figure, "description").startswith(f"Frame {last - 2}.")
    figure.locator('[data-id="watch"]').click()
    figure.locator(".stepper.frame", has_text=f"Frame {last}").wait_for()
    figure.get_by_role("button", name="Play").wait_for()
    assert visit.asked == ["/a.html"]


def test_undo_takes_back_the_notice_the_view_the_height_and_the_solver(cli, visit, tmp_path):
    iframe = cli("shot", "corner", "-o", "a.html", *RUNTIME)[1].splitlines()[-1]
    (tmp_path / "post.html").write_text(f"<!doctype html>{iframe}")
    tab = visit("post.html")
    figure = tab.locator("iframe").content_frame.locator(".carom")
    for _ in range(2):
        press(figure, '[data-id="Next frame"]')

    def seen():
        figure.evaluate("() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        height = figure.evaluate("() => frameElement.clientHeight")
        return words(figure, "notices"), grip(figure).bounding_box(), height

    before = seen()
    drag(figure, "tip 0", (-700, 0))
    assert "from your edit at frame 2" in words(figure, "notices")
    assert grip(figure).bounding_box()["width"] < before[1]["width"]
    assert seen()[2] > before[2]
    press(figure, '[data-id="undo"]')
    assert seen() == before

    figure.locator("select").focus()
    figure.locator("select").select_option("exact")
    settle(figure)
    tab.keyboard.press("Control+z")
    settle(figure)
    assert (figure.locator("select").input_value(), seen()) == ("clamp-dot", before)


def test_a_recording_stays_until_a_real_edit_and_comes_back(cli, visit):
    write_recording("run.jsonl", carom.simulate(find_preset("side-hit").scene))
    cli("shot", "run.jsonl", "-o", "a.html", *RUNTIME)
    tab = visit("a.html", has_touch=True)
    figure = tab.locator(".carom")

    def state():
        settle(figure)
        return figure.locator("select").input_value(), words(figure, "notices"), pairs(figure)

    recorded = state()
    assert recorded[:2] == ("recording", "")
    figure.locator(".view").click(position={"x": 20, "y": 20})
    figure.locator(".grip.block:visible").first.click()
    touch(figure, middle(grip(figure)), (4, 3))  # a tap that slips
    for key in ("-", "Tab"):
        tab.keyboard.press(key)
    for name in ("Next frame", "Previous frame"):
        press(figure, f'[data-id="{name}"]')
    assert (state(), figure.get_attribute("data-python")) == (recorded, "live")

    for way_back in ("undo", "reset"):
        drag(figure, "ball 0", (-6, 0))
        for name in ("Next frame", "Next stage"):
            press(figure, f'[data-id="{name}"]')
            assert "the built-in solver overlap-flip runs in its place" in state()[1]
        press(figure, f'[data-id="{way_back}"]')
        assert state() == recorded
