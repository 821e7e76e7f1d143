"""Labels, marks and drawings under the pointer."""

from pathlib import Path

import pytest

import carom
from carom import Markup, Vec
from carom.geometry import rect_overlap
from carom_visualizer.controller.pointer import RIGHT
from carom_visualizer.controller.rows.stages import stage_rows
from carom_visualizer.presets import find_preset
from carom_visualizer.workbench import marking, objects, saving
from figures import label_of, parts, said
from helpers import write_recording

EMPTY = Vec(620, 150)


def label(h, name):
    return label_of(h.frame(), name)


def drag_on_canvas(h, start, by):
    h.drag(*(h.bench.camera.to_scene(place) for place in (start, start + by)))


def test_a_dragged_label_stays_pinned_to_its_mark_and_is_one_step_to_undo(hands):
    h = hands()
    run, start = h.bench.run, label(h, "v").rect.centre
    drag_on_canvas(h, start, Vec(70, -90))
    pinned = label(h, "v")
    assert pinned.rect.centre == pytest.approx(start + (70, -90), abs=1)
    assert (h.bench.run is run, h.bench.unsaved) == (True, True)
    h.move_ball((6, -4))
    moved = label(h, "v")
    assert moved.anchor != pinned.anchor
    assert moved.rect.centre - moved.anchor == pytest.approx(pinned.rect.centre - pinned.anchor)
    h.keys("Ctrl+Z", "Ctrl+Z")
    assert (h.bench.scene.markup, h.bench.unsaved) == (Markup(), False)


def test_side_by_side_a_label_is_pinned_in_its_own_pane(hands):
    h = hands()
    h.bench.compare(("exact",), split=True)
    second = next(one for one in h.frame().mark_labels if one[:2] == ("v", 1))
    h.pointer.press(second.rect.centre)
    h.pointer.move(second.rect.centre + (0, 30))
    assert [(style.name, style.pane) for style in h.bench.scene.markup.marks] == [("v", 1)]


@pytest.mark.parametrize(
    ("place", "name"),
    [
        ((52, 50), "ball"),
        ((150, 125), "block-brick"),
        ((120, 61.4), "v-after"),
        ((100, 100), "contact"),
    ],
)
def test_a_right_click_finds_the_mark_and_hides_it(hands, place, name):
    h = hands()
    h.click(h.at(place), RIGHT)
    h.choose(f"Hide {name}")
    assert parts(h.frame(), name) == []
    h.keys("Ctrl+Z")
    assert parts(h.frame(), name)


def test_on_a_mark_that_is_no_object_the_menu_deletes_nothing(hands):
    h = hands()
    h.click(label(h, "dot1").rect.centre, RIGHT)
    assert not [one for one in h.canvas_menu() if one and one.title.startswith("Delete")]


def test_the_view_makes_room_for_the_clamps_ranges_and_they_are_added_once(hands):
    h = hands("joggle")
    for _ in range(2):
        marking.add_clamp_ranges(h.bench)
    assert (len(h.bench.scene.markup.drawings), h.frame().dropped) == (2, [])
    assert "≤ y ≤" in said(h.frame(), "y-range")


def test_a_mark_is_renamed_and_recoloured_and_keeps_its_live_number(hands):
    h = hands()
    h.click(label(h, "dot1").rect.centre, RIGHT)
    h.choose("Colour", "Green")
    h.choose("Rename…")
    assert h.prompts.current.text == "dot1 = {}"
    h.prompts.enter("{} to go")
    h.move_ball((0, 2))
    assert said(h.frame(), "dot1") == "−29 to go"
    assert {item.role for item in parts(h.frame(), "dot1")} == {"pass"}
    h.choose("Reset it")
    assert said(h.frame(), "dot1") == "dot1 = −29"


def test_a_symbol_is_renamed_on_the_canvas_and_in_the_inspector(hands):
    h = hands()
    h.click(label(h, "n").rect.centre, RIGHT)
    h.choose("Rename n everywhere…")
    h.prompts.enter("SN")
    rows = stage_rows(h.bench.moment(), h.bench.look.notation, ())
    working = "".join(span.text for line in rows[2].checks[0].working for span in line)
    assert (said(h.frame(), "n"), "SN·(m − e0)" in working) == ("SN", True)


def test_every_symbol_explains_itself(hands):
    h = hands()
    for name, words in [("dot2", "dot2: how far the ball goes"), ("plane", "ratio: dot1 / dot2")]:
        h.pointer.move(label(h, name).rect.centre)
        assert h.pointer.tip.startswith(words)
    h.pointer.move(h.frame().legend[1][0].centre)
    assert h.pointer.tip == "Where the step leaves the ball"
    tip = stage_rows(h.bench.moment(), h.bench.look.notation, ())[2].checks[0].tips[0]
    assert [line.partition(":")[0] for line in tip.splitlines()] == ["dot1", "n", "m", "e0"]


def test_pointing_at_a_label_moves_no_label(hands):
    h = hands()
    before = h.frame().mark_labels
    for one in before:
        h.pointer.move(one.rect.centre)
        assert h.frame().mark_labels == before


def test_the_ready_made_drawings_follow_a_drag(hands):
    h = hands("face-hit", "exact")
    h.click(EMPTY, RIGHT)
    for title in ("Angle in and angle out", "The radius", "The clamp's two ranges"):
        h.choose("Draw", title)
    ball = h.bench.chosen_ball
    h.drag(ball.position + ball.velocity, ball.position + (34, 34))
    shown = [said(h.frame(), name) for name in ("angle-in", "angle-out", "radius", "x-range")]
    block = h.bench.scene.blocks[0]
    assert shown == ["= 45°", "= 45°", "r = 10", f"{block.left:g} ≤ x ≤ {block.right:g}"]
    h.move_ball((3, 0))
    assert h.bench.chosen_ball.x == pytest.approx(ball.x + 3, abs=0.3)


def test_angles_need_a_bounce(hands):
    h = hands()
    h.keys("Right")
    marking.add_angles(h.bench)
    assert (h.said, h.bench.scene.markup) == (
        "In this step the ball does not come in and bounce. N goes to a hit.",
        Markup(),
    )


def test_a_drawing_is_clicked_into_place_tied_moved_and_deleted(hands):
    h = hands()
    h.choose("Draw", "Dimension")
    h.click(h.at((52, 57)) + (3, 2))
    h.click(h.at((176, 100)) + (-2, 3))
    (drawing,) = h.bench.scene.markup.drawings
    assert drawing.points == ("ball", "brick.top-right")
    assert said(h.frame(), "dimension-1") == "131.24"
    drag_on_canvas(h, h.at((163.6, 95.7)), Vec(10, -30))
    assert h.bench.scene.markup.drawings[0].offset
    h.drag((176, 100), (100, 140))
    assert h.bench.scene.markup.drawings[0].points == ("ball", "brick.bottom-left")
    h.keys("Delete")
    assert (h.bench.scene.markup, len(h.bench.scene.blocks)) == (Markup(), 1)


def test_an_arrow_asks_for_its_label_and_escape_gives_a_drawing_up(hands):
    h = hands()
    h.choose("Draw", "Angle")
    h.click(EMPTY)
    h.keys("Esc")
    h.choose("Draw", "Arrow")
    h.click(EMPTY)
    h.click(h.at((100, 100)))
    h.prompts.enter("here")
    (arrow,) = h.bench.scene.markup.drawings
    assert (arrow.text, type(arrow.points[0]), arrow.points[1]) == ("here", Vec, "contact")


def test_a_recording_stays_one_when_it_is_marked_and_as_it_grows(hands):
    run = carom.simulate(find_preset("side-hit").scene)
    path = Path(write_recording("run.jsonl", run))
    h = hands(str(path))
    drag_on_canvas(h, label(h, "fault").rect.centre, Vec(0, 60))
    objects.add_note(h.bench)
    markup, last = h.bench.scene.markup, h.bench.run.last_frame
    assert (bool(h.bench.revision.recording), h.bench.unsaved, len(markup.marks)) == (True, True, 1)
    with path.open("a") as file:
        file.write(path.read_text().splitlines()[-1] + "\n")
    h.until(lambda: h.looks() or h.bench.run.last_frame > last)
    assert (h.bench.look.markup, len(h.bench.run.scene.notes), h.bench.unsaved) == (markup, 1, True)
    saving.save(h.bench, Path("a.toml"))
    assert (carom.load("a.toml").markup, h.bench.unsaved) == (markup, False)


def test_deleting_a_note_leaves_each_other_its_own_style(hands):
    h = hands()
    for _ in range(2):
        objects.add_note(h.bench)
    marking.restyle(h.bench, "note-2", color="red")
    h.bench.select(note=0)
    h.keys("Delete")
    assert [style.name for style in h.bench.scene.markup.marks] == ["note-1"]


def test_w_shows_the_tests_behind_a_fault_and_then_the_story_again(hands):
    h = hands("corner-slip")
    story = h.bench.viewport.area
    h.keys("W")
    assert ("plane" in h.frame().marks, h.bench.viewport.area.width < story.width) == (True, True)
    h.keys("W")
    assert ("went" in h.frame().marks, h.bench.viewport.area) == (True, story)


def test_a_message_covers_neither_the_legend_nor_a_label(hands):
    h = hands()
    h.bench.messages.say("A long message. " * 12)
    (cover,) = h.notices(h.canvas.above_legend).covers
    assert all(min(rect_overlap(cover, rect)) <= 0 for rect in h.frame().labels)
