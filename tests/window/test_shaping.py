"""Shaped blocks in the real window."""

import carom
from carom import Vec
from carom.geometry import rotate
from carom_visualizer.figure.theme import THEMES
from carom_visualizer.workbench.knobs import knobs_of
from helpers import scene

DARK = THEMES["dark"]


def colour_at(w, place):
    return w.screenshot().getpixel(tuple(map(round, w.at(place))))


def test_a_block_is_turned_by_hand_and_made_concave_in_the_panel(window):
    view = {"area": [0, 0, 400, 400], "frame": 1}
    carom.save(scene((30, 30), (0, -5), {"rect": [120, 190, 200, 60]}, view=view), "a.toml")
    w = window("a.toml")
    centre, end = Vec(220, 220), Vec(300, 205)
    w.click(w.at(centre))
    knob = knobs_of(w.bench.chosen_block, w.bench.camera)[-1].at
    w.drag(knob, rotate(knob, 58, w.at(centre)), shift=True)
    assert w.bench.chosen_block.angle == 60
    assert colour_at(w, end) == DARK.rgb("background")
    assert colour_at(w, rotate(end, 60, centre)) == DARK.rgb("block")

    w.enter("block angle", "0")
    w.enter("block radius", "31")
    assert "half the rect's short side" in w.bench.messages.current.text
    w.move("block angle")
    w.xdo("click", "--repeat", 2, 5, frames=8)  # the panel scrolls
    w.pick("block shape", "polygon")
    w.drag(w.at((220, 250)), w.at((220, 205)))
    assert len(w.bench.chosen_block.points) == 5
    assert colour_at(w, (220, 235)) == DARK.rgb("background")
    assert colour_at(w, (135, 230)) == DARK.rgb("block")


def test_the_panel_sets_gravity_and_makes_balls_collide(window):
    balls = [{"position": [x, 50], "velocity": [v, 0], "radius": 8} for x, v in ((0, 5), (60, 0))]
    carom.save(carom.Scene.from_dict({"balls": balls, "view": {"frame": 0}}), "a.toml")
    w = window("a.toml")
    w.move("add ball")
    w.xdo("click", "--repeat", 30, "--delay", 1, 5, frames=40)  # to the panel's end
    w.enter("gravity y", "0.5")
    w.click("Balls collide")
    assert (w.bench.scene.gravity, w.bench.scene.balls_collide) == ((0, 0.5), True)
