"""A task that asks for 0, in real Chromium."""

from carom_visualizer.page import stills
from pages import RUNTIME, drag, grip, press, touch, words
from tools.browser import middle, settle


def test_a_mouse_a_finger_and_the_arrow_keys_each_end_at_exactly_0(cli, visit, monkeypatch):
    monkeypatch.setattr(stills, "_MOST_STILLS", 1)
    cli("learn", "1", "-o", "post.html", *RUNTIME)
    tab = visit("post.html", 360, has_touch=True)
    step = tab.locator("#step-3")

    def to_nearly_upright():
        grip(step, "tip 0").scroll_into_view_if_needed()
        return middle(grip(step))[0] - middle(grip(step, "tip 0"))[0] + 3, 0

    def assert_true_case_and_reset():
        assert "Done." in words(step, "prompt")
        assert "v·n = 0." in words(step, "text")
        press(step, '[data-act="reset"]')
        assert "Try it." in words(step, "prompt")

    drag(step, "tip 0", to_nearly_upright())
    assert_true_case_and_reset()
    by = to_nearly_upright()
    touch(step, middle(grip(step, "tip 0")), by)
    assert_true_case_and_reset()
    drag(step, "tip 0", (to_nearly_upright()[0] + 12, 0))
    grip(step, "tip 0").focus()
    for _ in range(8):
        if "Done." not in words(step, "prompt"):
            tab.keyboard.press("ArrowLeft")
            settle(step)
    assert_true_case_and_reset()
