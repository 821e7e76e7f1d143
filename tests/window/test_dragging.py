import sys

import numpy as np
import pytest

from carom import Vec
from carom_visualizer.figure.theme import THEMES

DARK = THEMES["dark"]


def count(image, role, box=None):
    """How many pixels have just this role's colour."""
    return int((np.asarray(image.crop(box) if box else image) == DARK.rgb(role)).all(axis=2).sum())


def dot1(w):
    return next(
        check.values["dot1"]
        for check in w.app.controller.canvas.moment.checks.values()
        if check.name == "top"
    )


def test_it_opens_on_a_ball_at_a_corner_with_its_dot_products_drawn(window):
    w = window()
    image = w.screenshot()
    assert (w.bench.frame, w.bench.playhead.playing, dot1(w)) == (1, False, -31)
    assert image.getpixel(tuple(map(round, w.at((170, 135))))) == DARK.rgb("block")
    x, top = w.at((52, 69))
    bars = (round(x - 12), round(top), round(x + 12), round(w.at((52, 106)).y))
    assert count(image, "dot1", bars) / count(image, "dot2", bars) == pytest.approx(
        31 / 36, abs=0.25
    )


def test_everything_follows_the_hand_during_a_drag_which_is_one_step_to_undo(window):
    w = window()
    first, before = w.bench.scene, w.screenshot()
    w.press(w.at((52, 57)))
    w.move(w.at((60, 60)))
    assert dot1(w) == pytest.approx(-28, abs=0.3)
    w.move(w.at((48, 80)))
    assert [finding.kind for finding in w.bench.findings] == ["wrong-side"]
    during, spot = w.screenshot(), tuple(map(round, w.at((44, 83))))
    assert before.getpixel(spot) == DARK.rgb("background") != during.getpixel(spot)
    w.release()
    dragged = w.bench.scene
    w.key("ctrl+z")
    assert w.bench.scene == first
    w.key("ctrl+y")
    assert w.bench.scene == dragged


def test_the_tip_and_the_rim_answer_hover_and_drag(window):
    w = window()
    resting = w.screenshot()
    w.move(w.at((40, 57)))
    assert w.app.controller.pointer.hover.kind == "rim"
    assert count(w.screenshot(), "text") > count(resting, "text") + 200
    w.drag(w.at((40, 57)), w.at((36, 57)))
    w.drag(w.at((96, 93)), w.at((112, 77)))
    ball = w.bench.scene.balls[0]
    assert (ball.position, ball.radius, *ball.velocity) == (
        (52, 57),
        pytest.approx(16, abs=0.4),
        pytest.approx(60, abs=0.4),
        pytest.approx(20, abs=0.4),
    )


def test_shift_snaps_to_whole_pixels_fifteen_degrees_and_exact_touching(window):
    w = window()
    w.drag(w.at((52, 57)), w.at((60.3, 40.4)), shift=True)
    assert w.bench.scene.balls[0].position == (60, 40)
    w.drag(w.at((104, 76)), w.at((100, 61)), shift=True)
    assert w.bench.scene.balls[0].velocity.angle == pytest.approx(30)
    w.drag(w.at((60, 40)), w.at((120, 86.8)), shift=True)
    assert w.bench.scene.balls[0].position == (120, 88)


def test_escape_takes_a_drag_back(window):
    w = window()
    first = w.bench.scene
    w.press(w.at((52, 57)))
    w.move(w.at((70, 40)))
    w.key("Escape")
    w.move(w.at((75, 40)))
    w.release()
    assert (w.bench.scene, w.bench.document.undo_stack.done, w.app.quitting) == (first, [], False)


def test_blocks_and_balls_are_added_moved_resized_duplicated_and_deleted(window):
    w = window()
    w.drag(w.at((160, 133)), w.at((150, 138)), shift=True)
    w.drag(w.at((166, 145)), w.at((150, 135)), shift=True)
    assert w.bench.chosen_block.rect == (90, 105, 60, 30)
    w.key("ctrl+d")
    assert [(block.id, block.x) for block in w.bench.scene.blocks] == [
        ("brick", 90),
        ("brick-2", 150),
    ]
    w.key("Delete")
    w.click(w.at((170, 60)), button=3)
    w.click("Add a round block here")
    assert [block.shape for block in w.bench.scene.blocks] == ["box", "round"]
    assert w.bench.chosen_block.rect.centre == (170, 60)
    w.click("add ball")
    assert (len(w.bench.scene.balls), w.bench.selection.ball) == (2, 1)
    w.key("Delete", "Delete")
    assert len(w.bench.scene.balls) == 1
    assert "needs one ball" in w.bench.messages.current.text


def test_an_edit_at_a_later_frame_keeps_the_numbers_and_undo_takes_it_back(window):
    w = window("level")
    w.key("n", "Right", "Right")
    frame, ball = w.bench.frame, w.bench.chosen_ball
    w.drag(w.at(ball.position), w.at(ball.position + (0, 60)))
    assert (w.bench.frame, len(w.bench.scene.all_blocks)) == (frame, 103)
    assert w.bench.scene.balls[0].velocity == ball.velocity
    w.key("ctrl+z")
    assert (w.bench.frame, len(w.bench.scene.all_blocks)) == (frame, 104)


def test_a_level_is_drawn_in_its_own_colours(window):
    w = window("level")
    assert w.screenshot().getpixel(tuple(map(round, w.at((40, 77))))) == DARK.rgb("~#e69f00")


def test_pan_zoom_fit_and_zoom_to_contact(window):
    w = window()
    pointer = w.at((100, 100))
    w.move(pointer)
    zoom = w.bench.camera.zoom
    w.xdo("click", "--repeat", 3, "--delay", 5, 4, frames=8)
    assert w.bench.camera.zoom > 1.5 * zoom
    assert (w.at((100, 100)) - pointer).length < 1
    w.drag(pointer, pointer + (90, -40), button=3)
    assert (w.at((100, 100)) - pointer - Vec(90, -40)).length < 2
    w.key("f")
    assert all(map(w.bench.camera.area.contains, w.bench.scene.blocks[0].rect.corners()))
    w = window("level")
    zoom = w.bench.camera.zoom
    w.key("n", "z")
    assert w.bench.camera.zoom > 4 * zoom
    assert w.bench.camera.viewport.grown(-100).contains(w.app.controller.canvas.figure.contacts[0])


def test_a_row_lights_its_geometry_and_the_reverse(window):
    w = window()
    w.move("check 2 0")
    assert w.app.controller.canvas.moment.focus == (2, 0)
    w.move(w.at((160, 100)) + (0, 1))
    assert w.app.controller.pointer.pointed_at == (2, 0)


def test_each_layer_switch_changes_the_pixels(window):
    w = window()
    w.click("tab Layers")
    canvas = tuple(
        map(
            round,
            (
                *w.app.controller.canvas.rect[:2],
                w.app.controller.canvas.rect.right,
                w.app.controller.canvas.above_legend.bottom,
            ),
        )
    )
    assert count(w.screenshot(), "normal", canvas) > 30
    w.click("Normals")
    assert count(w.screenshot(), "normal", canvas) == 0


def test_a_chord_counts_though_its_modifier_is_let_go_within_the_frame(window):
    w = window()
    first = w.bench.scene
    w.drag(w.at((52, 57)), w.at((60, 60)))
    for modifier, key in (("ctrl", "z"), ("shift", "Right")):
        w.xdo("keydown", modifier)
        w.xdo("keydown", key, "keyup", modifier, "keyup", key)
    assert (w.bench.scene, w.bench.frame) == (first, 11)


@pytest.mark.skipif(sys.platform == "win32", reason="it patches X11; test_systems.py has Windows")
def test_at_double_scale_the_pointer_and_the_pixels_agree(window, monkeypatch):
    monkeypatch.setattr("pyglet.display.xlib.XlibScreen.get_dpi", lambda _: 192)
    w = window(size=(640, 360))
    w.key("Tab", "f")
    assert w.screenshot().getpixel(tuple(map(round, w.at((170, 135)) * 2))) == DARK.rgb("block")
    w.drag(w.at((52, 57)) * 2, w.at((40, 70)) * 2)
    assert w.bench.scene.balls[0].position == pytest.approx((40, 70), abs=1)
