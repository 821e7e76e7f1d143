""" "As on the canvas" gives the canvas's own layout, and a picture keeps it."""

import io

import numpy as np
import pytest
from PIL import Image

import carom
from carom import Rect, Vec
from carom.geometry import rect_hits_rect
from carom_visualizer.controller.preview_drags import drag_at
from carom_visualizer.presets import find_preset, presets
from carom_visualizer.shots import PictureOrPage, compose_shot
from carom_visualizer.sources import Source, open_source
from carom_visualizer.workbench import editing, marking, objects
from figures import (
    assert_no_leader_crosses_text,
    assert_same_places,
    in_the_scene,
    label_of,
    parts,
    texts,
)

ROOMS = [(680, 610), (460, 560), (990, 520)]


def shown(h, room=ROOMS[0]):
    for _ in range(2):
        h.tick(0)
        h.place(Rect(272, 30, *room))
        figure = h.figure()
    return figure


def arranged(hands, name, y_axis="down"):
    """With a note and a longer name for n."""
    h = hands(Source(name, find_preset(name).scene.replace(y_axis=y_axis)))
    shown(h)
    objects.add_note(h.bench)
    marking.restyle(h.bench, "n", text="SN = {}")
    return h


def exported(h):
    return h.exports.request(h.exports.options).picture(PictureOrPage)


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB"))


@pytest.mark.parametrize("y_axis", ["down", "up"])
@pytest.mark.parametrize("name", presets())
def test_labels_and_notes_lie_where_the_canvas_had_them(hands, name, y_axis):
    h = arranged(hands, name, y_axis)
    for room in ROOMS:
        canvas, picture = shown(h, room), exported(h).figure
        assert_same_places(canvas, picture)
        assert_no_leader_crosses_text(picture)


@pytest.mark.parametrize("rivals", [("exact",), ("exact", "min-overlap")])
@pytest.mark.parametrize("name", ["face-hit", "side-hit", "seam"])
def test_so_do_those_of_compared_solvers(hands, name, rivals):
    h = arranged(hands, name)
    for split in (True, False):
        h.bench.compare(rivals, split)
        h.until(lambda: all(rival.settled for rival in h.bench.rivals))
        for room in ROOMS:
            canvas, picture = shown(h, room), exported(h).figure
            assert len(picture.panes) == len(canvas.panes)
            assert_same_places(canvas, picture)


@pytest.mark.parametrize("size", [(1200, 675), (900, 900)])
def test_another_size_shows_more_and_moves_no_label(hands, size):
    h = arranged(hands, "face-hit")
    h.exports.choose(size=size)
    canvas, picture = shown(h), exported(h)
    assert (picture.figure.width, picture.figure.height) == size
    assert_same_places(canvas, picture.figure)
    picture.save("a.png")
    assert_same_places(canvas, compose_shot("a.png").figure)


def test_a_panned_and_zoomed_view_with_a_pin_a_table_and_a_caption_is_kept(hands):
    h = arranged(hands, "corner")
    h.exports.choose(table=True, caption="Figure 1. `dot1` over `dot2`")
    marking.restyle(h.bench, "v", pin=Vec(70, -60))
    h.bench.viewport.move(h.bench.camera.zoomed(0.8, (400, 300)).panned((30, 20)))
    canvas, picture = shown(h), exported(h).figure
    assert_same_places(canvas, picture)
    corners = [one.panes[0].to_scene(parts(one, "table")[0][:2]) for one in (canvas, picture)]
    assert [*corners[0]] == pytest.approx([*corners[1]], abs=0.3)


@pytest.mark.parametrize("name", presets())
def test_on_a_large_canvas_the_type_grows_about_each_labels_place(hands, name):
    h = arranged(hands, name)
    canvas, picture = shown(h, (1310, 930)), exported(h)
    old, new = in_the_scene(canvas), in_the_scene(picture.figure)
    assert picture.figure.moved == []
    assert all(new[key].contains(rect.centre) for key, rect in old.items())
    assert_no_leader_crosses_text(picture.figure)


def test_that_type_is_readable_in_a_post(hands):
    h = arranged(hands, "corner")
    shown(h, (1310, 930))
    figure = exported(h).figure
    assert min(text.size for text in texts(figure)) * 700 / figure.width >= 9


@pytest.mark.parametrize("name", ["face-hit", "corner", "joggle", "slant", "level"])
def test_a_picture_that_is_exported_again_is_the_same(hands, cli, name):
    h = arranged(hands, name)
    h.exports.choose(table=True, caption="A `hit`", theme="print", decimals=3)
    shown(h)
    (first := exported(h)).save("a.png")
    cli("shot", "a.png", "-o", "b.png")
    # An SVG's numbers have two decimals, and a tie may round either way, which tints an edge.
    assert np.abs(pixels("a.png").astype(int) - pixels("b.png")).max() <= 32
    again = hands("a.png")
    assert_same_places(first.figure, shown(again))
    assert_same_places(first.figure, exported(again).figure)
    assert not again.bench.unsaved


def test_the_window_shows_a_picture_from_the_command_line_with_its_labels_sides(hands, cli):
    cli("shot", "face-hit", "-o", "a.png")
    picture, canvas = compose_shot("a.png").figure, shown(hands("a.png"))
    old, new = in_the_scene(picture), in_the_scene(canvas)
    assert all(rect_hits_rect(rect, new[key]) for key, rect in old.items())


@pytest.mark.parametrize("ending", ["png", "svg", "gif", "html"])
def test_a_caption_a_table_and_a_theme_come_back(hands, cli, ending):
    choices = "--caption", "Figure 2. `n` is up", "--table", "--theme", "print", "--no-legend"
    cli("shot", "face-hit", "-o", f"a.{ending}", *choices)
    cli("shot", "face-hit", "-o", "direct.png", *choices)
    cli("shot", f"a.{ending}", "-o", "again.png")
    assert np.array_equal(pixels("direct.png"), pixels("again.png"))
    h = hands(f"a.{ending}")
    options, canvas = h.exports.options, shown(h)
    assert (options.caption, options.table, options.theme) == ("Figure 2. `n` is up", True, "print")
    assert (options.legend, options.auto_theme) == (False, False)
    assert parts(canvas, "table")
    assert [text.text for text in parts(canvas, "caption")] == ["Figure 2.", "n", "is up"]


def test_what_came_back_can_be_changed_and_does_not_stay_for_the_next_scene(hands, cli):
    cli("shot", "face-hit", "-o", "a.png", "--caption", "Old", "--table", "--theme", "print")
    cli("shot", "a.png", "-o", "b.png", "--caption", "", "--no-table", "--theme", "light")
    assert open_source("b.png").scene.markup == carom.Markup(theme="light")
    h = hands("a.png")
    h.exports.choose(theme="light", caption="New")
    assert (h.exports.options.theme, h.exports.options.caption) == ("light", "New")
    editing.undo(h.bench)
    assert (h.exports.options.theme, h.exports.options.caption) == ("print", "Old")
    h.files.open("corner")
    options = h.exports.options
    assert (options.theme, options.caption, options.table) == ("dark", "", False)


def test_a_gif_with_its_scene_still_plays_and_one_without_says_so(cli):
    cli("shot", "face-hit", "-o", "a.gif", "--frames", "1-2", "--size", "200x120")
    with Image.open("a.gif") as gif:
        gif.seek(gif.n_frames - 1)
        gif.save(plain := io.BytesIO(), "GIF")
    with open("plain.gif", "wb") as file:
        file.write(plain.getvalue())
    with pytest.raises(carom.CaromError, match="contains no Carom scene"):
        open_source("plain.gif")


@pytest.mark.parametrize("crop", ["view", "contact"])
@pytest.mark.parametrize("room", [ROOMS[0], (1310, 930)])
def test_a_label_that_is_dragged_in_the_preview_lands_under_the_pointer(hands, crop, room):
    h = arranged(hands, "side-hit")
    h.exports.choose(crop=crop)
    shown(h, room)
    picture = exported(h)
    start = label_of(picture.figure, "v").rect.centre
    drag = drag_at(h.bench, picture.figure, picture.type_growth, start)
    for by in ((-20, -40), (-60, -90)):
        drag.move(start + by)
    h.bench.end_gesture()
    assert label_of(exported(h).figure, "v").rect.centre == pytest.approx(start + (-60, -90), abs=2)
    editing.undo(h.bench)
    assert [style.name for style in h.bench.scene.markup.marks] == ["n"]


@pytest.mark.parametrize("name", ["face-hit", "corner", "side-hit", "seam", "slant"])
def test_a_new_note_covers_no_label(hands, name):
    h = hands(name)
    before = shown(h)
    objects.add_note(h.bench)
    (note,) = (rect for key, rect, _ in shown(h).spots if key == ("note", 0))
    assert not any(rect_hits_rect(note, label.rect) for label in before.mark_labels)
