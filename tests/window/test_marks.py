"""Marks, drawings and maths in the real window."""

import io

import numpy as np
from PIL import Image

import carom
from carom import Vec
from carom_visualizer.export.raster import rasterise
from carom_visualizer.export.svg import to_svg
from carom_visualizer.presets import find_preset
from figures import label_of, parts, said


def figure(w):
    return w.app.controller.canvas.figure


def label(w, name):
    return label_of(figure(w), name).rect


def test_a_figure_is_marked_up_by_hand_saved_and_opened_again(window):
    carom.save(find_preset("corner").scene, "a.toml")
    w = window("a.toml")
    w.drag(label(w, "v").centre, label(w, "v").centre + Vec(60, -70))
    w.click(label(w, "n").centre, 3)
    w.click("Rename n everywhere…")
    w.type("50% ##SN")
    w.key("Return")
    for steps in (["Hide dot2"], ["menu Draw", "The radius"]):
        w.click(label(w, "dot2" if len(steps) == 1 else "dot1").centre, 3)
        for step in steps:
            w.click(step)
    w.key("ctrl+s")
    pinned = label(w, "v")
    w = window("a.toml")
    assert (said(figure(w), "n"), said(figure(w), "radius")) == ("50% ##SN", "r = 12")
    assert (parts(figure(w), "dot2"), (label(w, "v").centre - pinned.centre).length < 1) == (
        [],
        True,
    )
    for step in ("menu Tools", "Marks and symbols"):
        w.click(step)
    w.pick("labels", "numbers")
    w.move("show ball")
    for _ in range(4):  # the wheel brings the end of the list into sight
        w.xdo("click", 5)
    w.click("show dot2")
    assert said(figure(w), "dot2") == "−36"


def test_maths_in_the_window_is_that_of_the_png(window):
    markup = carom.Markup(symbols=(("n", r"$\vec v_0 \cdot \hat n$"),))
    carom.save(find_preset("corner").scene.replace(markup=markup), "a.toml")
    w = window("a.toml")
    x, y, width, height = map(round, label(w, "n"))
    exported = Image.open(io.BytesIO(rasterise(to_svg(figure(w)))))
    on_screen, in_file = (
        np.asarray(image.convert("L"))[y : y + height, x : x + width].astype(float)
        for image in (w.screenshot(), exported)
    )
    assert on_screen.std() > 15
    assert np.corrcoef(on_screen.ravel(), in_file.ravel())[0, 1] > 0.7


def test_a_note_is_given_to_one_frame_and_an_animation_is_directed(window):
    w = window("face-hit")
    w.key("t")
    w.frames(3)
    w.type("Now")
    w.click("own frame")
    w.key("Right")
    assert (w.bench.scene.notes[0].frame, parts(figure(w), "note-1")) == (2, [])
    w.key("ctrl+e")
    w.pick("export kind", "Animation")
    w.pick("export speed", "4 frames a second")
    w.enter("export pause", "0.5")
    w.enter("export pause at", "1, 3")
    w.click("Stages")
    w.enter("export title 1", "Hit")
    expected = carom.Markup(titles=("Hit",), speed=4, pause=0.5, pause_at=(1, 3), stages=True)
    assert w.bench.scene.markup == expected
