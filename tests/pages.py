"""Use a figure in a real browser."""

import re

from carom import Vec
from tools.browser import middle, settle

RUNTIME = ("--runtime", "/runtime/")


def grip(figure, name="ball 0"):
    return figure.locator(f'[data-grip="{name}"]:visible')


def drag(figure, name, by, release=True):
    grip(figure, name).scroll_into_view_if_needed()
    mouse, (x, y) = figure.page.mouse, middle(grip(figure, name))
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + by[0], y + by[1], steps=4)
    if release:
        mouse.up()
        settle(figure)


def touch(figure, start, by):
    session = figure.page.context.new_cdp_session(figure.page)
    places = [Vec(*start) + Vec(*by) * (n / 4) for n in range(5)]
    kinds = ["touchStart", *["touchMove"] * 4]
    for kind, (x, y) in zip(kinds, places, strict=True):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        figure.page.wait_for_timeout(30)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(figure)


def press(figure, selector):
    figure.locator(selector).click()
    settle(figure)


def words(figure, region):
    return " ".join(figure.locator(f".{region}").first.text_content().split())


def pairs(figure):
    """From its description: the ball's place and velocity come first, and its last ones last."""
    found = re.findall(r"\((\S+), (\S+)\)", words(figure, "description").replace("−", "-"))
    return [Vec(float(x), float(y)) for x, y in found]
