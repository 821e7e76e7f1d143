"""Each preset says what it shows. These tests hold it to that."""

from itertools import pairwise

import pytest

import carom
from carom import Vec
from carom_visualizer.presets import FOLDER, presets
from carom_visualizer.sources import open_source
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import Document
from helpers import all_hits, kinds


def checks(trace):
    return {check.name: check for stage in trace.stages for check in stage.checks}


def ratio(trace, face):
    return checks(trace)[face].values["ratio"]


def normal(trace):
    return trace.bounces[0].normal


def unmoved(trace):
    return trace.end.velocity == trace.start.velocity


def keeps_one_part_and_reverses_the_other(trace):
    n, before, after = normal(trace), trace.start.velocity, trace.end.velocity
    return (after.cross(n), after.dot(n)) == pytest.approx((before.cross(n), -before.dot(n)))


def bounces_as_exact_does(trace, run):
    right = carom.simulate(run.scene, "exact").states[-1, 0, 2:].tolist()
    return trace.end.velocity == pytest.approx(right)


def has_cause(run, cause):
    return carom.judge(run)[0].cause == cause


def every_hop_is_higher(run):
    tops = [run.states[start:end, 0, 1].min() for start, end in pairwise([0, *run.hits])]
    return len(tops) > 4 and all(later < earlier - 1 for earlier, later in pairwise(tops))


def depths(trace):
    return [check.values["depth"] for name, check in checks(trace).items() if "axis" in name]


# name: the referee's first word, and what must be true of the key frame's trace and the run
SHOWS = {
    "corner": ("corner", lambda t, run: t.bounces[0].point == (100, 100)),
    "face-hit": (None, lambda t, run: 0 < ratio(t, "top") < 1),
    "parallel": (
        None,
        lambda t, run: checks(t)["top"].values["dot2"] == 0 and normal(t) == (-1, 0),
    ),
    "side-hit": ("wrong-side", lambda t, run: t.end.velocity == (t.start.vx, -t.start.vy)),
    "level": (None, lambda t, run: len(run.blocks_at(0)) == 104 and len(run.hits) > 30),
    "true-corner": (None, lambda t, run: normal(t).x < 0 and normal(t).y < 0),
    "corner-slip": ("no-bounce", lambda t, run: ratio(t, "top") < 0 and ratio(t, "left") < 0),
    "both-planes": ("wrong-side", lambda t, run: normal(t) == (0, -1)),
    "inner-corner": (
        "no-bounce",
        lambda t, run: checks(t)["side"].passed and all_hits(run) == ["floor"],
    ),
    "round-bumper": (None, lambda t, run: normal(t).x != 0 and normal(t).y != 0),
    "square-hitbox": (
        "phantom",
        lambda t, run: t.bounces and not carom.simulate(run.scene, "exact").hits,
    ),
    "seam": (
        "wrong-block",
        lambda t, run: (
            all_hits(run) == ["left"]
            and all_hits(carom.simulate(run.scene, "clamp-dot")) == ["right"]
        ),
    ),
    "two-flips": ("no-bounce", lambda t, run: len(t.bounces) == 2 and unmoved(t)),
    "narrow-gap": ("no-bounce", lambda t, run: not run.hits and run.states[-1, 0, 1] > 140),
    "exact-touch": ("no-bounce", lambda t, run: ratio(t, "top") == 0),
    "fast-ball": ("tunnel", lambda t, run: t.start.x < 195 and t.end.x > 215),
    "long-frame": ("tunnel", lambda t, run: t.end.x - t.start.x == 80),
    "past-threshold": (
        "no-bounce",
        lambda t, run: checks(t)["top"].values == {"gap": 8, "k": 5} and all_hits(run) == ["brick"],
    ),
    "paddle-end": (
        "no-bounce",
        lambda t, run: checks(t)["paddle"].values["d"] > 50 and not run.hits,
    ),
    "joggle": ("stuck", lambda t, run: t.start.y == t.end.y == 100 and t.end.vy == -t.start.vy),
    "clings": ("stuck", lambda t, run: len(run.hits) > 15),
    "fast-paddle": ("no-bounce", lambda t, run: not run.hits and t.stages[-1].name == "No face"),
    "pinched": ("wedged", lambda t, run: t.stages[-1].name == "Wedged" and unmoved(t)),
    "steered": (
        None,
        lambda t, run: (
            t.end.vx > t.start.vx
            and t.end.velocity.length == pytest.approx(t.start.velocity.length)
        ),
    ),
    "backoff": ("teleport", lambda t, run: t.end.x < t.start.x - 40),
    "integer-drift": (
        "drift",
        lambda t, run: (
            t.end.position - t.start.position == (2, -2)
            and carom.simulate(run.scene.replace(rounding="none")).hits
        ),
    ),
    "endless-orbit": ("loop", lambda t, run: "last" not in all_hits(run)),
    "slant": (
        None,
        lambda t, run: (
            normal(t) == pytest.approx(Vec.polar(1, run.scene.blocks[0].angle - 90))
            and keeps_one_part_and_reverses_the_other(t)
        ),
    ),
    "flip-on-slant": (
        "wrong-side",
        lambda t, run: (
            t.end.velocity == (t.start.vx, -t.start.vy)
            and carom.simulate(run.scene, "exact").states[-1, 0, 2] < 0 < t.end.vx
            and has_cause(run, "axis-for-normal")
        ),
    ),
    "bounding-box": (
        "phantom",
        lambda t, run: (
            t.end.rect.bottom == pytest.approx(run.scene.blocks[0].top)
            and not carom.simulate(run.scene, "exact").hits
            and has_cause(run, "bounding-box")
        ),
    ),
    "separating-axes": (
        None,
        lambda t, run: (
            len(depths(t)) == 3
            and 0 < min(depths(t)) == checks(t)["brick axis 1"].values["depth"]
            and checks(t)["brick axis 1"].values["n"] == pytest.approx(normal(t))
            and bounces_as_exact_does(t, run)
        ),
    ),
    "block-frame": (
        None,
        lambda t, run: (
            t.stages[2].checks[0].values["m"] == (0, -1) and bounces_as_exact_does(t, run)
        ),
    ),
    "snag": (
        "wrong-side",
        lambda t, run: (
            t.bounces[0].point == pytest.approx((100, 100))
            and t.end.vx < 0 < t.start.vx
            and has_cause(run, "snag-at-a-join")
        ),
    ),
    "gains-height": (
        "speed",
        lambda t, run: every_hop_is_higher(run) and has_cause(run, "gains-height"),
    ),
    "balls-cling": (
        "stuck",
        lambda t, run: (
            all(abs(a[1] - b[1]) < t.start.width for a, b in run.states)
            and all(a * b < 0 for a, b in pairwise(run.states[:, 0, 3]))
            and has_cause(run, "balls-cling")
        ),
    ),
}


@pytest.mark.parametrize("name", presets())
def test_it_shows_what_it_says_on_the_frame_where_it_opens(name):
    scene, (kind, holds) = presets()[name].scene, SHOWS[name]
    run = carom.simulate(scene)
    findings = carom.judge(run)
    assert scene.title
    assert scene.description
    assert kinds(run)[:1] == ([kind] if kind else [])
    assert not kind or findings[0].frame <= scene.view.frame <= findings[0].last_frame
    assert holds(run.traces(scene.view.frame).get(0), run)


@pytest.mark.parametrize("name", presets())
def test_it_opens_with_the_new_velocity_and_any_orbit_in_view(name):
    bench = Workbench(Document(open_source(name)))
    ball, seen = bench.run.ball_at(bench.frame), bench.scene.view.area or bench.camera.area
    assert not bench.run.hits.get(bench.frame) or seen.contains(ball.position + ball.velocity)
    if SHOWS[name][0] == "loop":
        assert all(map(seen.contains, bench.scene.arena.rect.corners()))


def test_every_case_is_in_the_gallery():
    assert {path.stem for path in (FOLDER / "cases").glob("*.toml")} == set(presets()) == set(SHOWS)


def test_the_search_takes_words_in_any_order_and_case():
    assert [name for name, preset in presets().items() if preset.matches("FLIPS seams")] == [
        "two-flips"
    ]
