"""Each preset says what it shows. These tests hold it to that."""

import pytest

import carom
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
