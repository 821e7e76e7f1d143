"""A verdict depends on what the ball did, and not on how that was written down."""

import json
from random import Random

import pytest

import carom
from carom.hunt.shots import AimedShots
from carom.referee import Referee
from carom.solvers import BUILT_IN
from carom_visualizer.presets import presets
from helpers import cases, kinds, random_scene, write_lines, write_recording

SHOTS = AimedShots(0)
OPPOSITE = {"left": "right", "right": "left", "top": "bottom", "bottom": "top"}


def verdicts(run):
    return [(f.kind, f.frame, f.blocks) for f in carom.judge(run) if f.severity == "fault"]


def recorded(run, x=1, y=1):
    """As a log, with every x and y multiplied."""

    def rect(left, top, width, height):
        corners = (left * x, top * y), ((left + width) * x, (top + height) * y)
        return carom.Rect.around(*corners)

    def side(name):
        return OPPOSITE[name] if (x if name in ("left", "right") else y) < 0 else name

    changes = {
        "position": lambda p: [p[0] * x, p[1] * y],
        "velocity": lambda v: [v[0] * x, v[1] * y],
        "gravity": lambda g: [g[0] * x, g[1] * y],
        "points": lambda points: [[p[0] * x, p[1] * y] for p in points],
        "radius": lambda radius: radius * abs(x),
        "size": lambda size: [n * abs(x) for n in size],
        "rect": lambda numbers: rect(*numbers),
        "circle": lambda c: [c[0] * x, c[1] * y, c[2] * abs(x)],
        "open": lambda sides: list(map(side, sides)),
    }

    def changed(table):
        return {key: changes.get(key, lambda same: same)(value) for key, value in table.items()}

    path = write_recording("run.jsonl", run, rules={"speed": run.scene.rules.speed})
    lines = [json.loads(line, object_hook=changed) for line in path.read_text().splitlines()]
    return carom.load_recording(write_lines(path, lines))


def without_walls(found):
    return [(kind, frame, [b for b in ids if "wall" not in b]) for kind, frame, ids in found]


@pytest.mark.parametrize("name", presets())
def test_a_preset_recorded_mirrored_and_scaled(name):
    scene = presets()[name].scene
    run = carom.simulate(scene, frames=min(scene.frames, 60))
    assert verdicts(recorded(run)) == verdicts(run)
    for x, y in ((-1, 1), (1, -1), (0.01, 0.01), (8, 8)):
        assert without_walls(verdicts(recorded(run, x, y))) == without_walls(verdicts(run))


# `distance` breaks blocks from afar, which in a short log is taken for a laser. And in a log a
# paddle that moves away gets the benefit of the doubt: see test_recordings.py.
@pytest.mark.parametrize("solver", [name for name in BUILT_IN if name != "distance"])
def test_aimed_shots_recorded_mirrored_and_scaled(solver):
    for number in range(62, 74):
        run = carom.simulate(SHOTS[number], solver)
        x, y = ((1, 1), (-1, 1), (0.01, -0.01))[number % 3]
        assert without_walls(verdicts(recorded(run, x, y))) == without_walls(verdicts(run)), number


def untrusted_faults(run):
    referee = Referee(run, trusts_exact=False)
    referee.advance(run.last_frame)
    return [finding.kind for finding in referee.findings() if finding.severity == "fault"]


# The last three have a moving block that two balls strike in one frame.
@pytest.mark.parametrize("seeds", [range(0, 150), range(150, 300), (384, 1286, 3605)])
def test_exact_has_no_fault(seeds):
    for seed in seeds:
        run = carom.simulate(random_scene(Random(seed)), "exact", 60)
        assert set(kinds(run)) <= {"wedged", "loop"}, seed


def test_exact_has_no_fault_in_the_reference_cases_even_if_it_is_not_trusted():
    for case in cases("exact.jsonl"):
        run = carom.simulate(carom.Scene.from_dict(case["scene"]), frames=case["frames"])
        assert kinds(run, "fault") == untrusted_faults(run) == [], case


def test_exact_has_no_fault_in_aimed_shots_and_still_levels_if_it_is_not_trusted():
    scenes = [SHOTS[number] for number in range(600)]
    scenes += [random_scene(Random(seed), moving=False) for seed in range(120)]
    for number, scene in enumerate(scenes):
        assert untrusted_faults(carom.simulate(scene, "exact")) == [], number
