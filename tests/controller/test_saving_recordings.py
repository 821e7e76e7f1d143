"""A recording with notes is saved, copied and recovered with its path; and exported with code."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest

import carom
from carom import Note, Vec
from carom_visualizer.workbench import editing, marking, navigation, saving
from helpers import ROOT

RUN = ROOT / "tests/data/release/auto.jsonl"


@pytest.fixture
def noted(hands):
    """At its last fault, with a note there and one at frame 3."""
    h = hands(str(RUN))
    h.until(lambda: h.bench.analysis.has_judged(h.bench.length))
    navigation.go_to_finding(h.bench, h.bench.analysis.faults[-1])
    at = h.bench.chosen_ball.position
    notes = Note("Here", at + Vec(9, 9), frame=h.bench.frame), Note("Early", at, frame=3)
    editing.annotate(h.bench, lambda scene: scene.replace(notes=notes))
    marking.restyle(h.bench, "went", color="pink")
    return h


def assert_same(h, other):
    old, new = h.bench, other.bench
    other.until(lambda: new.analysis.has_judged(new.length))
    frames = slice(new.run.first_frame, new.run.last_frame + 1)
    assert (new.run.solver, new.view()) == ("recording", old.view())
    assert np.array_equal(new.run.states[frames], old.run.states[frames], equal_nan=True)
    assert (new.fault_on_show, new.scene.markup) == (old.fault_on_show, old.scene.markup)
    assert [(note.text, new.run.first_frame + note.frame) for note in new.scene.notes] == [
        (note.text, note.frame) for note in old.scene.notes
    ]


def test_saved_and_copied(hands, noted):
    saving.save(noted.bench, Path("a.toml"))
    assert ("holds the recorded path" in noted.said, noted.bench.unsaved) == (True, False)
    opened = hands("a.toml")
    assert (opened.said, opened.bench.unsaved) == ("", False)
    assert_same(noted, opened)
    noted.files.copy()
    other = hands()
    other.shell.text = noted.shell.text
    other.files.paste()
    assert_same(noted, other)


def test_recovered_after_a_crash(hands, noted):
    noted.files.recovery.keep(noted.bench)
    noted.files.recovery._held.close()  # as the system does when a process dies
    other = hands()
    other.files.offer_recovery()
    other.prompts.current.answers["Open it"]()
    assert_same(noted, other)


def test_saved_in_place_it_keeps_all_its_frames_and_follows_its_file(hands, noted):
    saving.save(noted.bench, Path("a.toml"))
    excerpt, h = carom.load("a.toml").excerpt, hands("a.toml")
    h.bench.go(3)
    marking.restyle(h.bench, "v", hidden=True)
    h.files.save()
    h.looks()
    assert (carom.load("a.toml").excerpt, h.bench.unsaved, h.asked) == (excerpt, False, None)
    text = Path("a.toml").read_text("utf-8")
    Path("a.toml").write_text(text.replace("Early", "Sooner"), "utf-8")
    h.looks()
    assert (h.bench.scene.notes[1].text, h.bench.run.solver) == ("Sooner", "recording")
    Path("a.toml").write_text(text.replace(excerpt, excerpt[:80]), "utf-8")
    h.looks()
    assert "damaged" in h.said


def test_a_fork_that_replaces_the_path_leaves_a_backup(hands, noted):
    saving.save(noted.bench, Path("a.toml"))
    h = hands("a.toml")
    h.move_ball()
    h.files.save()
    assert (carom.load("a.toml").excerpt, bool(carom.load("a_backup.toml").excerpt)) == ("", True)
    h.bench.undo()
    h.files.save()
    assert saving.changed_on_disk(h.bench) is None
    assert carom.load("a.toml").excerpt


def test_code_is_exported_only_at_a_fault_that_has_lines(noted):
    options = dataclasses.replace(noted.exports.options, code=True)
    assert noted.exports.request(options).picture().code[0].text == "velocity.y = -velocity.y"
    assert noted.exports.request(noted.exports.options).code == {}
    noted.bench.go(3)
    assert noted.exports.code == {}
    assert "code" not in noted.exports.request(options).picture().figure.marks
