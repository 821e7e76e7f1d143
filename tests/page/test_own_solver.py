"""A page runs the author's solver file, if they name it, and steps through its lines."""

import base64
import bz2
import re
import tempfile
import zlib
from pathlib import Path

import pytest

import carom
from carom_visualizer import shot
from carom_visualizer.presets import find_preset
from pages import RUNTIME, drag, pairs, press, words
from tools.browser import settle

SOLVER = """\
from boxes import overlaps


def step(ball, blocks):  # </script><b>my own words</b>
    ball.move()
    for brick in blocks:
        if overlaps(ball, brick):
            ball.vy = -ball.vy * 0.75
            return brick
"""
HELPER = """\
def overlaps(ball, brick):
    gap = max(brick.left - ball.x, ball.x - brick.right, brick.top - ball.y, ball.y - brick.bottom)
    return gap < ball.radius
"""


@pytest.fixture(autouse=True)
def files():
    Path("mine.py").write_text(SOLVER, "utf-8")
    Path("boxes.py").write_text(HELPER, "utf-8")
    Path("private.py").write_text("KEY = 'not for readers'", "utf-8")


def all_text(path):
    """With what is packed in it."""
    page = Path(path).read_text("utf-8")
    data, code = re.findall(r'class="carom-(?:data|code)">([^<]+)', page)
    packed = zlib.decompress(base64.b64decode(data)) + bz2.decompress(base64.b64decode(code))
    return page + packed.decode()


def lit(figure):
    line = figure.locator(".solver-lines .lit")
    return figure.locator(".solver .file code").text_content(), line.get_attribute("data-number")


def test_a_reader_steps_through_it_and_drags_under_it(cli, visit):
    status, out, err = cli("shot", "side-hit", "--solver", "mine.py", "-o", "a.html", *RUNTIME)
    assert (status, err) == (0, "")
    assert "Readers can see and run mine.py and boxes.py" in out
    figure = visit("a.html").locator(".carom")
    assert "# </script><b>my own words</b>" in words(figure, "solver")
    seen = []
    for _ in range(4):
        press(figure, '[data-id="Next line"]')
        seen.append(lit(figure))
    assert seen == [("mine.py", "5"), ("mine.py", "6"), ("mine.py", "7"), ("boxes.py", "2")]
    assert "gap " in words(figure, "locals")
    press(figure, '[data-id="Previous line"]')
    press(figure, '.solver-lines [data-number="8"]')
    assert (lit(figure), visit.loads) == (("mine.py", "8"), 0)

    drag(figure, "ball 0", (4, 6))
    velocity, after = pairs(figure)[1], pairs(figure)[-1]
    assert after == pytest.approx((velocity.x, -0.75 * velocity.y), abs=0.02)
    assert figure.locator(".lit, .stand-in").count() == 0
    press(figure, '.solver-lines [data-number="8"]')
    assert lit(figure) == ("mine.py", "8")
    assert "brick " in words(figure, "locals")

    for solver, is_its_own in (("exact", False), ("mine.py", True)):
        figure.locator("select").select_option(solver)
        settle(figure)
        assert ("is not running" not in words(figure, "solver")) == is_its_own
        assert (pairs(figure)[-1] == after) == is_its_own


def test_on_a_phone_the_lit_line_is_in_sight_and_an_endless_loop_is_stopped(cli, visit):
    start = find_preset("side-hit").scene.balls[0].vx
    loop = f"\n    while ball.vx != {start}:\n        pass\n"
    Path("boxes.py").write_text(HELPER.replace("\n", loop, 1), "utf-8")
    Path("mine.py").write_text(
        SOLVER.replace("move()\n", "move()\n" + "    # more\n" * 30), "utf-8"
    )
    cli("shot", "side-hit", "--solver", "mine.py", "-o", "a.html", *RUNTIME)
    tab = visit("a.html", 360, has_touch=True, is_mobile=True)
    figure = tab.locator(".carom")
    for _ in range(2):
        figure.locator('[data-id="Next line"]').tap()
    box, line = (figure.locator(name).bounding_box() for name in (".solver-lines", ".lit"))
    assert box["y"] <= line["y"] <= box["y"] + box["height"] - line["height"]
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    drag(figure, "tip 0", (20, 0))
    assert re.search(r"boxes\.py, line [23]: .*an endless loop", words(figure, "notices"))
    press(figure, '[data-id="undo"]')
    assert words(figure, "notices") == ""


def test_it_holds_what_the_solver_imports_and_no_path(cli):
    Path("boxes.py").write_text(HELPER + "    raise ValueError\n", "utf-8")
    cli("shot", "side-hit", "--solver", Path("mine.py").resolve(), "-o", "a.html")
    text = all_text("a.html")
    assert "brick.left - ball.x" in text
    for private in ("not for readers", Path.cwd().name, f"{tempfile.gettempdir()}/tmp"):
        assert private not in text


def test_it_is_left_out_unless_it_is_named(cli):
    cli("shot", "side-hit", "--solver", "mine.py", "--no-solver-source", "-o", "a.html")
    solver = carom.solver_file("mine.py")
    shot(carom.simulate(find_preset("side-hit").scene, solver), "b.html")
    shot("side-hit", "c.html", solver=solver)
    assert ["my own words" in all_text(f"{name}.html") for name in "abc"] == [False, False, True]


@pytest.mark.parametrize("module", ["pygame", "carom_visualizer.manual"])
def test_one_that_a_page_cannot_run_is_left_out_with_the_cause(cli, module):
    Path("boxes.py").write_text(f"import {module}\n{HELPER}", "utf-8")
    status, out, err = cli("shot", "side-hit", "--solver", "mine.py", "-o", "a.html")
    assert (status, "Readers can see" in out) == (0, False)
    assert f"A page cannot run mine.py, since it imports {module}" in " ".join(err.split())
    assert "my own words" not in all_text("a.html")
