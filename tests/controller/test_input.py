"""Keys and the pointer go in, and a figure and rows come out."""

import subprocess
import sys

import pytest

from carom_visualizer.controller.pointer import MIDDLE, RIGHT
from carom_visualizer.controller.rows.findings import finding_rows
from carom_visualizer.controller.rows.solvers import agreement, solver_rows
from carom_visualizer.controller.rows.stages import stage_rows
from carom_visualizer.figure.primitives import Text
from helpers import ROOT


def words(figure):
    return " ".join(item.text for item in figure.items if isinstance(item, Text))


def test_a_whole_drag_loads_no_gui_library():
    program = (
        "import sys; sys.path.append('..'); from hands import Hands;"
        "h = Hands(); h.move_ball(); h.keys('Right', 'F1');"
        "print(h.bench.unsaved, {'pyglet', 'imgui_bundle'} & sys.modules.keys())"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT / "tests", capture_output=True, text=True
    )
    assert done.stdout.strip() == "True set()", done.stderr


def test_a_drag_changes_the_figure_and_the_rows_and_is_one_step_to_undo(hands):
    h = hands()
    first, rows = h.bench.scene, stage_rows(h.bench.moment(), h.bench.look.notation, ())
    assert finding_rows(h.bench)[0].role == "pass"
    h.drag((52, 57), (48, 80), release=False)
    assert "wrong-side" in words(h.frame())
    assert finding_rows(h.bench)[0].words == "wrong-side"
    assert stage_rows(h.bench.moment(), h.bench.look.notation, ()) != rows
    h.pointer.release()
    h.keys("Ctrl+Z")
    assert (h.bench.scene, h.bench.document.undo_stack.done) == (first, [])


def test_a_drag_that_is_taken_back_leaves_what_could_be_redone(hands):
    h = hands()
    h.keys("B")
    with_block = h.bench.scene
    h.keys("Ctrl+Z")
    h.move_ball(release=False)
    h.keys("Right", "Esc")
    h.pointer.release()
    h.keys("Ctrl+Y")
    assert (h.bench.scene, h.bench.frame) == (with_block, 1)


def test_the_wheel_zooms_at_the_pointer_and_a_middle_drag_pans(hands):
    h = hands()
    place, zoom = h.at((100, 100)), h.bench.camera.zoom
    h.pointer.wheel(place, 3)
    assert (h.at((100, 100)), h.bench.camera.zoom > zoom) == (pytest.approx(place), True)
    h.pointer.press(place, MIDDLE)
    h.pointer.move(place + (30, -20))
    assert (h.pointer.cursor, h.pointer.release()) == ("move", False)
    assert h.at((100, 100)) == pytest.approx(place + (30, -20))


def test_a_right_click_offers_a_menu_for_what_is_under_it(hands):
    h = hands()
    h.pointer.press(h.at((160, 133)), RIGHT)
    assert h.pointer.release()
    h.choose("Delete the block")
    assert h.bench.scene.blocks == ()


def test_a_key_that_is_held_repeats_only_where_that_is_safe(hands):
    h = hands()
    h.key("Right", is_repeat=True)
    h.key("B", is_repeat=True)
    assert (h.bench.frame, len(h.bench.scene.blocks)) == (2, 1)


def test_no_key_acts_while_a_question_is_open(hands):
    h = hands()
    h.keys("B", "Ctrl+Q", "Delete")
    assert (h.asked, len(h.bench.scene.blocks)) == ("Unsaved changes", 2)
    h.prompts.answer("Don't save")
    assert h.modes.quitting


@pytest.mark.parametrize(("is_macos", "save", "blocks"), [(True, "Cmd+S", 1), (False, "Ctrl+S", 2)])
def test_macos_has_cmd_in_its_words_and_deletes_with_backspace(
    hands, monkeypatch, is_macos, save, blocks
):
    monkeypatch.setattr("carom_visualizer.system.is_macos", lambda: is_macos)
    h = hands()
    h.keys("B", "Backspace")
    assert len(h.bench.scene.blocks) == blocks
    h.keys("Right", "Right", "B", "F1")
    listed = [
        key for column in h.prompts.current.columns for keys in column.values() for key in keys
    ]
    assert save in listed
    assert ("Ctrl" in " ".join([*listed, h.said])) != is_macos


def test_no_pass_is_claimed_for_frames_that_a_drag_has_not_judged(hands, monkeypatch):
    monkeypatch.setattr("carom_visualizer.workbench.bench._REST", 60)
    h = hands("level")
    h.keys("Right")
    h.move_ball((0, -30), release=False)
    assert 2 <= len(h.bench.run.hits) < 5
    assert finding_rows(h.bench)[0].text == "No fault so far."
    assert "no fault" not in {row.verdict for row in solver_rows(h.bench)}
    h.frame()
    assert "none so far" in {row.verdict for row in solver_rows(h.bench)}
    monkeypatch.setattr("carom_visualizer.workbench.bench._REST", 0)
    h.until(lambda: finding_rows(h.bench)[0].text == "No fault in frames 0 to 1,800.")


def test_labels_that_go_along_with_a_drag_never_overlap(hands, monkeypatch):
    from carom.geometry import rect_hits_rect

    monkeypatch.setattr("carom_visualizer.workbench.bench._REST", 60)
    h = hands()
    start = h.at((52, 57))
    h.pointer.press(start)
    for count in range(1, 70):
        h.pointer.move(start + (2 * count, count))
        labels = h.frame().labels
        assert not any(rect_hits_rect(a, b) for n, a in enumerate(labels) for b in labels[:n])


def test_compared_solvers_get_no_pass_for_frames_that_a_drag_has_not_run(hands, monkeypatch):
    monkeypatch.setattr("carom_visualizer.workbench.bench._REST", 60)
    h = hands("level")
    h.bench.compare(("swept-box",), split=True)
    h.keys("Right")
    h.move_ball((0, -30), release=False)
    solver_rows(h.bench)
    figure = h.frame()
    assert h.bench.rivals[0].run.last_frame < 300
    assert "no fault" not in {row.verdict for row in solver_rows(h.bench)}
    assert words(figure).count("no fault") == words(figure).count("no fault so far") == 2
    assert agreement(h.bench) == "They agree so far."
    h.pointer.release()
    h.until(lambda: agreement(h.bench) == "They agree in every frame.")
