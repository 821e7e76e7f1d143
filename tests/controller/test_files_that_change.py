"""Nothing is lost when another program writes the file that is open."""

import os
from pathlib import Path

import pytest

import carom
from carom.files.home import home
from carom_visualizer.presets import find_preset

FILE = Path("a.toml")


@pytest.fixture
def h(hands):
    carom.save(find_preset("corner").scene, FILE)
    return hands(str(FILE))


def in_an_editor(old="radius = 12", new="radius = 9"):
    text = FILE.read_text("utf-8")
    assert old in text
    FILE.write_text(text.replace(old, new), "utf-8")
    return FILE.read_bytes()


def test_a_changed_file_is_loaded_at_the_same_frame_and_view_and_can_be_undone(h):
    h.keys("Right", "+")
    camera = h.bench.camera
    in_an_editor()
    h.looks()
    assert (h.bench.chosen_ball.radius, h.bench.frame, h.bench.camera) == (9, 2, camera)
    assert (h.bench.unsaved, h.asked) == (False, None)
    h.keys("Ctrl+Z")
    assert (h.bench.chosen_ball.radius, h.bench.unsaved) == (12, True)


def test_a_save_just_after_the_change_loads_it_and_writes_nothing(h):
    theirs = in_an_editor()
    h.key("Ctrl+S")
    assert (FILE.read_bytes(), h.bench.chosen_ball.radius) == (theirs, 9)


def test_carom_does_not_take_its_own_save_for_a_change(h):
    for _ in range(2):
        h.move_ball((0.37, -3.1))
        h.keys("Down", "G", "Ctrl+S")
        h.looks()
        assert (h.asked, h.said[:5], h.bench.unsaved) == (None, "Saved", False)


@pytest.mark.parametrize("is_noticed_first", [True, False])
@pytest.mark.parametrize("answer", ["Save mine as…", "Load the file", "Overwrite it", "Not now"])
def test_when_both_have_changed_it_asks(h, answer, is_noticed_first):
    h.keys("B")
    mine, theirs = h.bench.scene, in_an_editor()
    h.looks() if is_noticed_first else h.key("Ctrl+S")
    assert (h.asked, FILE.read_bytes(), h.bench.scene) == ("The file has changed", theirs, mine)
    h.prompts.answer(answer)
    if answer == "Overwrite it":
        assert carom.load(FILE).blocks == mine.blocks
        assert Path("a_backup.toml").read_bytes() == theirs
        return
    if answer == "Save mine as…":
        h.prompts.choose(h.prompts.current.start)
        assert carom.load("a-1.toml").blocks == mine.blocks
    elif answer == "Load the file":
        assert h.bench.chosen_ball.radius == 9
        h.keys("Ctrl+Z")
        assert h.bench.scene == mine
    else:
        h.looks()
        assert h.asked is None
        h.keys("Ctrl+S")
        assert h.asked == "The file has changed"
    assert FILE.read_bytes() == theirs


def test_saving_on_the_way_out_asks_too_and_does_not_quit(h):
    h.keys("B", "Ctrl+Q")
    theirs = in_an_editor()
    h.prompts.answer("Save")
    assert (h.asked, h.modes.quitting, FILE.read_bytes()) == ("The file has changed", False, theirs)


def test_a_comment_is_no_conflict_and_is_kept(h):
    h.keys("B")
    in_an_editor("title", "# mine\ntitle")
    h.looks()
    h.keys("Ctrl+S")
    assert (h.asked, len(carom.load(FILE).blocks)) == (None, 2)
    assert "# mine" in FILE.read_text("utf-8")


def test_a_file_that_is_half_edited_is_not_written_over_and_loads_once_mended(h):
    theirs = in_an_editor(new="radius = ")
    h.looks()
    assert ("a.toml: line" in h.said, h.bench.chosen_ball.radius) == (True, 12)
    h.keys("Ctrl+S")
    assert "Load the file" not in h.prompts.current.answers
    h.prompts.dismiss()
    assert FILE.read_bytes() == theirs
    in_an_editor("radius = ", "radius = 7")
    h.looks()
    assert h.bench.chosen_ball.radius == 7


def test_a_change_waits_for_the_end_of_a_drag(h):
    h.move_ball(release=False)
    in_an_editor()
    h.looks()
    assert (h.asked, h.pointer.is_dragging) == (None, True)
    h.pointer.release()
    h.looks()
    assert h.asked == "The file has changed"


@pytest.mark.parametrize("radius", [12, 9])
def test_a_file_that_goes_is_unsaved_work_until_it_is_back(h, radius):
    text = FILE.read_text("utf-8")
    os.remove(FILE)
    h.looks()
    assert (h.bench.unsaved, "no longer on disk" in h.said) == (True, True)
    FILE.write_text(text.replace("radius = 12", f"radius = {radius}"), "utf-8")
    h.looks()
    assert (h.bench.unsaved, h.asked, h.bench.chosen_ball.radius) == (False, None, radius)
    assert "no longer" not in h.said


def test_a_save_that_moves_the_files_start_keeps_the_old_file_once(h):
    first = FILE.read_bytes()
    h.keys("Right", "Right", "B", "Ctrl+S")
    assert "a_backup.toml" in h.said
    h.keys("B", "Ctrl+S")
    assert [path.read_bytes() for path in Path().glob("a_*")] == [first]


@pytest.mark.parametrize("is_saved", [True, False])
def test_loading_after_a_later_edit_stays_at_the_frame(h, is_saved):
    h.keys("Right", "Right", "B", *["Ctrl+S"] * is_saved)
    in_an_editor()
    h.looks()
    if not is_saved:
        h.prompts.answer("Load the file")
    assert (h.bench.frame, h.bench.run.first_frame, h.bench.chosen_ball.radius) == (
        3,
        2 * is_saved,
        9,
    )


def test_a_solver_from_the_command_line_outlasts_a_reload(hands):
    carom.save(find_preset("corner").scene, FILE)
    h = hands(str(FILE), "compass")
    in_an_editor()
    h.looks()
    assert (h.bench.chosen_ball.radius, h.bench.run.solver) == (9, "compass")


def test_a_save_leaves_nothing_to_recover_and_the_next_edit_does(h):
    def kept():
        return len(list(home().glob("unsaved/*.json")))

    h.keys("B")
    assert kept() == 1
    h.key("Ctrl+S")
    assert kept() == 0
    h.keys("Ctrl+Z")
    assert kept() == 1


def test_following_outlasts_a_title_screen_a_bad_line_and_a_new_game(hands):
    with carom.Recorder("run.jsonl") as recorder:
        for x in range(5):
            recorder.frame((x, 0, 8, 8), (1, 0))
    h = hands("run.jsonl")
    good = Path("run.jsonl").read_text("utf-8")
    for text in ('{"format": 1}\n{"balls": []}\n', good + '{"balls": [{"position": "x"}]}\n'):
        Path("run.jsonl").write_text(text, "utf-8")
        h.looks()
        assert h.bench.length == 4
    assert "line" in h.said
    with carom.Recorder("run.jsonl") as recorder:
        for x in range(9):
            recorder.frame((300 - x, 50, 8, 8), (-1, 0))
    h.looks()
    assert (h.bench.frame, h.bench.run.ball_at(0).x, h.bench.findings) == (8, 304, [])


def test_a_file_that_loses_its_view_opens_after_the_edit_that_it_starts_from(h):
    h.keys("Right", "Right", "Right")
    h.move_ball()
    h.keys("Ctrl+S")
    FILE.write_text(FILE.read_text("utf-8").partition("[view]")[0], "utf-8")
    h.looks()
    assert (h.bench.run.first_frame, h.bench.run.hits, h.bench.frame) == (3, {}, 4)
