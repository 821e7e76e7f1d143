"""What is worked out from a scene is redone when its physics change, and only then."""

import dataclasses
from random import Random

import pytest

from carom import Arena, Markup, Rect, Rules, Scene, Vec, View, simulate
from carom.scene import Note
from carom.scene.tuning import Tuning
from carom.solvers import BUILT_IN
from carom_visualizer.presets import find_preset
from carom_visualizer.workbench import editing
from carom_visualizer.workbench.analysis import Analysis
from carom_visualizer.workbench.revision import Revision
from helpers import random_scene

CORNER = find_preset("corner").scene
LABELS = {
    "title": "Another",
    "description": "Other words",
    "notes": (Note("here", Vec(60, 60)),),
    "markup": Markup(labels="both"),
    "view": View(frame=2),
    "frames": 9,
}
PHYSICS = {
    "balls": (CORNER.balls[0].replace(width=20, height=20),),
    "blocks": (),
    "grid": find_preset("level").scene.grid,
    "arena": Arena(Rect(0, 0, 400, 400)),
    "solver": "min-overlap",
    "rounding": "truncate",
    "y_axis": "up",
    "rules": Rules("free"),
    "tuning": Tuning(threshold=3),
    "gravity": Vec(0, 0.3),
    "balls_collide": True,
}


def test_every_field_of_a_scene_is_tried_here():
    # An excerpt opens as a revision's recording, and so is never in its scene.
    assert {*LABELS, *PHYSICS, "excerpt"} == {field.name for field in dataclasses.fields(Scene)}
    assert Revision(CORNER).key(0) != Revision(CORNER).key(1)


@pytest.mark.parametrize(("field", "value"), (LABELS | PHYSICS).items())
def test_the_run_the_map_and_the_fan_are_redone_only_for_physics(hands, field, value):
    h = hands()
    h.bench.compare(("exact",), split=False)
    h.explorer.show_map("starts")
    h.explorer.show_fan(True, 30)
    h.until(lambda: h.explorer.fault_map and h.explorer.rays and not h.explorer._fan_work.running)
    before = h.bench.run, h.bench.rivals[0], h.explorer.fault_map, h.explorer._fan_work
    editing.amend(h.bench, lambda scene: scene.replace(**{field: value}))
    h.frame()
    h.until(lambda: h.explorer.fault_map)
    after = h.bench.run, h.bench.rivals[0], h.explorer.fault_map, h.explorer._fan_work
    assert [a is b for a, b in zip(before, after, strict=True)] == [field in LABELS] * 4
    assert getattr(h.bench.run.scene, field) == value


def test_the_export_preview_is_asked_for_again_when_a_note_changes(hands):
    h = hands()
    before = h.exports.request(h.exports.options)
    assert h.exports.request(h.exports.options) == before
    h.keys("T")
    assert h.exports.request(h.exports.options) != before


@pytest.mark.parametrize("solver", BUILT_IN)
def test_a_built_in_solver_turns_only_at_a_hit_so_the_timeline_misses_no_turn(solver):
    for seed in range(10):
        run = simulate(random_scene(Random(seed)), solver, 60)
        assert set(run.turns()) <= set(Analysis(run).events())
