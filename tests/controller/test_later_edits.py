"""An edit at a later frame keeps the numbers, and the earlier path stays in view."""

from pathlib import Path

import numpy as np
import pytest

import carom
from carom.run.simulation import begin
from carom_visualizer.controller.rows.findings import finding_rows
from carom_visualizer.controller.rows.track import track_of
from carom_visualizer.figure.primitives import Stroke
from carom_visualizer.presets import find_preset, presets
from carom_visualizer.sources import open_source
from carom_visualizer.workbench import editing, navigation
from helpers import write, write_recording


def edited_at(hands, frame, *opened):
    h = hands(*opened or ["level"])
    navigation.go_to_frame(h.bench, frame)
    h.until(lambda: h.bench.frame == frame)
    h.move_ball((0, 30))
    return h


@pytest.mark.parametrize("name", presets())
def test_a_run_is_the_same_whatever_number_it_starts_from(name):
    scene = find_preset(name).scene
    frames = min(scene.frames, 200)
    plain, later = carom.simulate(scene, frames=frames), begin(scene, None, 41)
    later.extend(41 + frames)
    assert np.array_equal(later.states[41:], plain.states)
    assert list(later.blocks_at(later.last_frame)) == list(plain.blocks_at(frames))
    assert [(f.kind, f.frame - 41, f.last_frame - 41, f.cause) for f in carom.judge(later)] == [
        (f.kind, f.frame, f.last_frame, f.cause) for f in carom.judge(plain)
    ]
    assert later.traces(41 + frames)[0].end == plain.traces(frames)[0].end


def test_the_numbers_stay_and_the_earlier_path_is_drawn_faintly(hands):
    h = hands("level")
    path = [h.bench.run.ball_at(frame).position for frame in (0, 49)]
    h = edited_at(hands, 50)
    assert (h.bench.frame, h.bench.run.first_frame) == (50, 49)
    assert "frame 49" in h.said
    strokes = [item for item in h.frame().items if isinstance(item, Stroke)]
    faint = [(s.points[0], s.points[-1]) for s in strokes if s.role == "muted" and s.alpha < 0.5]
    assert tuple(pytest.approx(h.at(place)) for place in path) in faint
    assert track_of(h.bench, 1000).start == 0
    h.until(lambda: h.bench.analysis.settled)
    assert finding_rows(h.bench)[0].text == "No fault in frames 49 to 1,800."


def test_stepping_back_stops_at_the_edit_and_says_why(hands):
    h = edited_at(hands, 50)
    h.keys("R", "Left")
    assert (h.bench.frame, "led up to your edit" in h.said) == (49, True)
    h.keys("Space")
    assert h.bench.frame == 50
    h.keys("Ctrl+Z", "R")
    assert (h.bench.frame, h.bench.revision.earlier) == (0, ())


def test_a_second_edit_and_another_solver_keep_both_earlier_paths(hands):
    h = edited_at(hands, 50)
    h.keys("Shift+Right")
    h.move_ball((20, 0))
    editing.use_solver(h.bench, carom.solvers.find_solver("clamp-dot"))
    assert [path.last_frame for path in h.bench.revision.earlier] == [49, 59]
    assert (h.bench.frame, h.bench.run.solver) == (60, "clamp-dot")


def test_what_is_saved_or_exported_opens_on_the_step_that_was_on_show(hands):
    h = edited_at(hands, 50)
    h.keys("Right", "Right", "Ctrl+S")
    h.prompts.choose(Path("a.toml"))
    assert "frame 49 is its frame 0" in h.said
    assert (h.bench.frame, h.bench.unsaved) == (52, False)
    h.exports.choose(scale=0.25)
    for kind in ("png", "gif"):
        h.exports.save_as(Path(f"a.{kind}"), h.exports.options)
        h.until(lambda: not h.exports.running)
        assert h.said == f"Saved a.{kind}"
    for name in ("a.toml", "a.png"):
        scene = open_source(name).scene
        assert carom.simulate(scene).ball_at(scene.view.frame) == h.bench.run.ball_at(52)


def test_a_solver_file_goes_on_from_the_edit_with_its_lines(hands):
    write("mine.py", "def step(ball, blocks):\n    ball.x += ball.vx\n")
    h = edited_at(hands, 3, "face-hit", "mine.py")
    ball = h.bench.scene.balls[0]
    h.until(lambda: h.walk.refresh() or (h.walk.lines and h.bench.frame == 3))
    assert h.walk.line.ball.x == h.bench.run.ball_at(3).x == ball.x + ball.vx
    assert h.bench.run.warnings == []


def test_an_edit_late_in_a_long_recording_leaves_most_of_the_track_to_the_scene(hands):
    write_recording("run.jsonl", carom.simulate(find_preset("level").scene, frames=900))
    h = edited_at(hands, 800, "run.jsonl")
    track = track_of(h.bench, 1000)
    assert (h.bench.frame, h.bench.run.can_rerun) == (800, True)
    assert 200 < track.offset_of(799) < 350
