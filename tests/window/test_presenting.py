"""Compared solvers fill the screen in a presentation."""

import pytest

from carom import Rect
from carom_visualizer.figure import framing
from carom_visualizer.workbench import navigation
from helpers import write

RIVALS = ("exact", "segment", "swept-box")


def present(w):
    w.key("F5")
    w.until(lambda: w.window.fullscreen and not w.bench.tick(0))
    w.frames(4)


def share_of_a_pane(w):
    """How much of a pane's width or height the contact takes. Its balls must be in view."""
    camera = w.bench.camera
    area = camera.rect_to_screen(framing.contact_area(w.bench.moment(), w.bench.look.layers))
    pane = camera.viewport
    moment = w.bench.moment()
    for ball in (moment.before(0), moment.after(0)):
        assert all(map(camera.area.contains, ball.rect.corners()))
    return max(area.width / pane.width, area.height / pane.height)


def share_of_the_screen(w):
    width, height = w.window.get_size()
    return sum(pane.width * pane.height for pane in w.app.controller.canvas.panes) / width / height


def test_two_three_or_four_solvers_fill_the_screen(window):
    w = window()
    present(w)
    for name in ("seam", "fast-ball", "joggle", "face-hit"):
        w.app.controller.files.open(name)
        for count in (1, 2, 3):
            w.bench.compare(RIVALS[:count], True)
            w.until(lambda: not w.bench.tick(0))
            w.frames(2)
            assert len(w.app.controller.canvas.panes) == count + 1
            assert share_of_the_screen(w) > 0.75, (name, count)
            assert share_of_a_pane(w) > 0.8, (name, count)


def test_a_wide_view_is_narrowed_to_what_happens_and_comes_back_afterwards(window):
    w, wide = window("seam"), Rect(-10, 10, 220, 120)
    w.bench.compare(RIVALS[:2], True)
    w.bench.show(wide)
    present(w)
    assert share_of_a_pane(w) > 0.8
    w.key("Escape")
    assert w.bench.viewport.area == wide


def test_a_view_that_was_set_by_hand_grows_with_the_screen(window):
    w = window("seam", size=(1000, 600))
    w.bench.compare(RIVALS[:1], True)
    w.frames(4)
    navigation.zoom(w.bench, 0.95)
    present(w)
    assert share_of_a_pane(w) > 0.8


@pytest.mark.parametrize("method", ["", 'method = "clamp-dot"'])
def test_a_lesson_that_compares_gives_most_of_the_screen_to_its_panes(window, method):
    step = f'text = "Look."\nscene = "corner"\ncompare = ["exact", "segment"]\n{method}\n'
    w = window()
    w.app.controller.modes.learn(str(write("mine.toml", f'title = "Mine"\n[[steps]]\n{step}')))
    present(w)
    assert share_of_the_screen(w) > 0.55
    assert share_of_a_pane(w) > 0.8
