"""A figure in real Chromium."""

import shutil
from pathlib import Path

import pytest

import carom
from carom import Vec
from carom_visualizer.page.figure_regions import numbers_html
from carom_visualizer.presets import find_preset
from carom_visualizer.workbench import editing, edits
from hands import Hands
from helpers import BRICK, scene
from pages import RUNTIME, drag, grip, pairs, press, touch, words
from tools import browser as tools
from tools.browser import middle, settle


@pytest.fixture
def corner(cli):
    assert cli("shot", "corner", "-o", "a.html", *RUNTIME)[0] == 0


def test_with_no_script_it_shows_its_picture_and_its_numbers(corner, visit):
    figure = visit("a.html", java_script_enabled=False).locator(".carom")
    assert figure.locator("svg text:visible", has_text="0.86").count() == 1
    assert "starts at (52, 57), with velocity (44, 36)" in words(figure, "description")
    assert figure.locator("button:visible").count() == 0


def test_frames_and_stages_step_with_no_network(corner, visit):
    tab = visit("a.html")
    figure = tab.locator(".carom")
    tab.context.set_offline(True)
    for _ in range(2):
        press(figure, '[data-id="Next stage"]')
    assert "d < r: 8.06 < 12" in words(figure, "numbers")
    figure.locator(".view").focus()
    for _ in range(3):
        tab.keyboard.press("ArrowRight")
        settle(figure)
    assert pairs(figure)[0] == carom.simulate(find_preset("corner").scene).ball_at(3).position
    assert visit.asked == ["/a.html"]


def test_the_buttons_stay_under_the_pointer_as_frames_go_by(cli, visit):
    cli("shot", "fast-ball", "-o", "a.html", *RUNTIME)
    tab = visit("a.html")
    figure, place = tab.locator(".carom"), middle(tab.locator('[data-id="Next frame"]'))
    for _ in range(4):
        tab.mouse.click(*place)
        settle(figure)
    assert words(figure, "description").startswith("Frame 6.")


def test_the_mouse_and_the_keys_move_things_and_the_numbers_are_the_desktops(corner, visit):
    tab = visit("a.html")
    figure, before = tab.locator(".carom"), Vec(*middle(grip(tab)))
    drag(figure, "ball 0", (30, -10), release=False)
    figure.locator(".status progress").wait_for()
    tab.mouse.up()
    settle(figure)  # the drag that began the load is not lost
    assert middle(grip(figure)) == pytest.approx(before + (30, -10), abs=1)
    drag(figure, "tip 0", (10, 20))
    position, velocity, *_ = pairs(figure)
    assert velocity.y > 36 + 4
    grip(figure).focus()
    tab.keyboard.press("ArrowLeft")
    settle(figure)
    assert pairs(figure)[0] == pytest.approx(position - (1, 0))
    tab.keyboard.press("Control+z")
    settle(figure)
    assert pairs(figure)[0] == position

    desktop = Hands()
    ball = desktop.bench.scene.balls[0].at(position).going(velocity)
    editing.edit(desktop.bench, lambda now: edits.with_ball(now, 0, ball))
    for solver in ("exact", "min-overlap", "clamp-dot"):
        figure.locator("select").select_option(solver)
        settle(figure)
        editing.use_solver(desktop.bench, carom.plugin.pick_solver(solver))
        desktop.until(lambda: desktop.bench.analysis.settled)
        after = desktop.bench.run.ball_at(1)
        assert pairs(figure)[-2:] == [
            pytest.approx(one, abs=0.005) for one in (after.position, after.velocity)
        ]
        same = "(one, html) => Object.assign(one.cloneNode(), {innerHTML: html}).isEqualNode(one)"
        assert figure.locator(".numbers").evaluate(same, numbers_html(desktop.bench))

    drag(figure, "block brick", (0, 30))
    assert "from 100 to 144" not in words(figure, "description")
    press(figure, '[data-id="reset"]')
    assert middle(grip(figure)) == pytest.approx(before, abs=1)


def test_a_finger_drags_at_360_px_in_the_dark_and_the_verdict_follows(cli, visit):
    carom.save(
        scene((130, 60), (0, 36), BRICK, solver="clamp-dot", view={"area": [40, 30, 180, 180]}),
        "a.toml",
    )
    cli("shot", "a.toml", "-o", "a.html", *RUNTIME)
    tab = visit("a.html", 360, has_touch=True, is_mobile=True, color_scheme="dark")
    figure = tab.locator(".carom")
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor").startswith("rgb(1")
    assert (words(figure, "verdict"), grip(figure).bounding_box()["width"]) == ("no fault", 44)
    touch(figure, middle(grip(figure, "tip 0")), (0, 130))
    assert words(figure, "verdict") == "tunnel in frame 1"
    assert tab.evaluate("[document.documentElement.scrollWidth, scrollY]") == [360, 0]


@pytest.mark.parametrize("missing", ["pyodide.mjs", "pyodide.asm.wasm", "numpy-*"])
def test_if_it_cannot_load_the_picture_stays_and_says_why(cli, visit, missing):
    shutil.copytree(tools.RUNTIME, "own", ignore=shutil.ignore_patterns(missing))
    cli("shot", "corner", "-o", "a.html", "--runtime", "own")
    figure = visit("a.html").locator(".carom")
    drag(figure, "ball 0", (20, 0))
    assert "Python could not load" in words(figure, "failure")
    assert missing.rstrip("*") in words(figure, "failure")
    assert (figure.locator(".wide svg").is_visible(), pairs(figure)[0]) == (True, (52, 57))
    press(figure, '[data-id="Next frame"]')
    assert words(figure, "description").startswith("Frame 2.")


def test_opened_as_a_file_it_steps(corner, visit):
    figure = visit(Path("a.html").absolute().as_uri()).locator(".carom")
    press(figure, '[data-id="Next frame"]')
    assert words(figure, "description").startswith("Frame 2.")
