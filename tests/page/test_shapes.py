"""Shaped blocks in real Chromium."""

import carom
from carom import Vec
from helpers import scene
from pages import RUNTIME, drag, grip, touch, words
from tools.browser import middle, settle


def test_a_block_turns_and_its_points_move_by_key_mouse_and_finger(cli, visit):
    brick = {"id": "brick", "rect": [160, 150, 100, 30], "angle": 20}
    ramp = {"id": "ramp", "points": [[20, 120], [140, 240]]}
    view = {"area": [0, 60, 320, 200], "frame": 1}
    carom.save(scene((210, 100), (0, 50), brick, ramp, view=view), "a.toml")
    cli("shot", "a.toml", "-o", "a.html", *RUNTIME)
    tab = visit("a.html", has_touch=True)
    figure = tab.locator(".carom")

    def key(name, chord):
        grip(figure, name).focus()
        tab.keyboard.press(chord)
        settle(figure)

    key("block brick", "Enter")
    key("turn 0", "ArrowRight")
    assert "turned by 21 degrees" in words(figure, "description")
    key("turn 0", "Shift+ArrowRight")
    assert "the normal is (0.5, −0.87)" in words(figure, "description")
    assert figure.locator("svg text:visible", has_text="along the face: 25").count() == 1
    drag(figure, "turn 0", (20, -120))
    assert "turned by −" in words(figure, "description")

    box = grip(figure, "block ramp").bounding_box()
    touch(figure, (box["x"] + box["width"] - 20, box["y"] + 20), (0, 30))  # far from its line
    assert "runs from (20, 120) to (140, 240)" in words(figure, "description")
    touch(figure, middle(grip(figure, "block ramp")), (0, 0))
    end = Vec(*middle(grip(figure, "point 1")))
    touch(figure, end, (40, -30))
    assert (end + (40, -30) - middle(grip(figure, "point 1"))).length < 2
    key("point 0", "Enter")
    assert "The polygon “ramp”" in words(figure, "description")
    key("point 1", "Delete")
    assert "The segment “ramp” runs from (20, 120)" in words(figure, "description")
