"""The export panel in the real window: its preview is the canvas, and can be dragged."""

import io

import numpy as np
import pytest
from PIL import Image

import carom
from carom import Note, Vec
from carom_visualizer.export.raster import rasterise
from carom_visualizer.export.svg import to_svg
from carom_visualizer.presets import find_preset
from carom_visualizer.shots import compose_shot
from figures import assert_no_leader_crosses_text, assert_same_places, ink_of, label_of, texts


def canvas(w):
    return w.app.controller.canvas.figure


def open_the_preview(w):
    w.key("ctrl+e")
    w.until(lambda: "preview" in w.places)


def picture(w):
    exports = w.app.controller.exports
    return exports.request(exports.options).picture().figure


def in_the_preview(w, point):
    shown = w.places["preview"]
    return Vec(*shown[:2]) + point * (shown.width / picture(w).width)


def test_a_note_and_a_new_name_are_exported_as_they_were_arranged(window):
    w = window("face-hit")
    w.key("t")
    w.frames(3)
    w.type("It hits `top`")
    w.key("Return")
    w.click(label_of(canvas(w), "n").rect.centre, 3)
    w.click("Rename…")
    w.type("SN = {}")
    w.key("Return")
    w.move((640, 8))
    arranged = canvas(w)
    assert label_of(arranged, "n").template == "SN = {}"
    w.key("F12")
    w.until(lambda: w.app.controller.exports.last_saved)
    saved = w.app.controller.exports.last_saved
    assert_same_places(arranged, figure := compose_shot(saved).figure)
    assert_no_leader_crosses_text(figure)
    assert_same_places(arranged, canvas(window(str(saved))))


@pytest.mark.parametrize("crop", ["view", "contact"])
def test_a_label_is_dragged_in_the_preview_and_undone(window, crop):
    w = window("face-hit")
    w.app.controller.exports.choose(crop=crop)
    open_the_preview(w)
    start = label_of(picture(w), "v-after").rect.centre
    w.click(in_the_preview(w, start))
    assert w.bench.scene.markup.marks == ()
    w.drag(in_the_preview(w, start), in_the_preview(w, start + (90, 110)))
    assert label_of(picture(w), "v-after").rect.centre == pytest.approx(start + (90, 110), abs=5)
    w.key("ctrl+z")
    assert w.bench.scene.markup.marks == ()
    assert not w.bench.document.undo_stack.done


def test_a_note_is_dragged_in_the_preview(window):
    carom.save(find_preset("face-hit").scene.replace(notes=[Note("Here", Vec(130, 120))]), "a.toml")
    w = window("a.toml")
    open_the_preview(w)
    camera = picture(w).panes[0]
    w.drag(*(in_the_preview(w, camera.to_screen(at)) for at in ((130, 120), (150, 60))))
    assert w.bench.scene.notes[0].at == pytest.approx((150, 60), abs=1)


def test_a_typed_caption_is_one_step_and_comes_back_with_the_table_and_the_theme(window):
    w = window("face-hit")
    open_the_preview(w)
    w.enter("export caption", "A hit")
    assert len(w.bench.document.undo_stack.done) == 1
    w.click("Table")
    w.pick("export theme", "print")
    w.key("F12")
    w.until(lambda: w.app.controller.exports.last_saved)
    w = window(str(w.app.controller.exports.last_saved))
    open_the_preview(w)
    options = w.app.controller.exports.options
    assert (options.caption, options.table, options.theme) == ("A hit", True, "print")
    assert {"table", "caption"} <= canvas(w).marks.keys()


@pytest.mark.parametrize("is_presenting", [False, True])
def test_code_and_words_in_the_window_are_those_of_the_png(window, is_presenting):
    note = Note("Call `illicit_mmm(w, i)` when it will hit", Vec(140, 120))
    carom.save(find_preset("face-hit").scene.replace(notes=[note]), "a.toml")
    w = window("a.toml")
    if is_presenting:
        w.app.controller.modes.toggle_presenting()
        w.frames(6)
    screen, figure = w.screenshot(), canvas(w)
    exported = Image.open(io.BytesIO(rasterise(to_svg(figure))))
    for words in ("illicit_mmm(w, i)", "v' = (40, −34)"):
        box = next(ink_of(text) for text in texts(figure) if text.text == words).grown(2)
        corners = tuple(map(round, (box.left, box.top, box.right, box.bottom)))
        drawn = (np.asarray(one.convert("L").crop(corners)).ravel() for one in (screen, exported))
        assert np.corrcoef(*drawn)[0, 1] > 0.6, words
