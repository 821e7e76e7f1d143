"""Which solver a recorded game is like, and forks of its faults."""

import dataclasses
import gzip
import json
from pathlib import Path

import pytest

import carom
from carom.referee.fork import fork
from carom.referee.solver_match import best_match
from carom.scene import Tuning
from carom.scene.tuning import list_changes
from carom.solvers import BUILT_IN
from helpers import BRICK, ROOT, scene, write_lines, write_recording
from tools.levels import level

SHARED = ROOT.parent / "shared/data"


def court(velocity=(3.7, -4.3), health=1, **more):
    bricks = [
        {"rect": [30 + 85 * x, 40 + 55 * y, 50, 26], "health": health}
        for x in range(4)
        for y in range(3)
    ]
    arena = {"rect": [0, 0, 370, 300]}
    return scene([200.5, 260.3], list(velocity), *bricks, arena=arena, frames=1200, **more)


def recorded(start, solver=None, change=lambda ball: ball, **header):
    path = write_recording("run.jsonl", carom.simulate(start, solver), change, **header)
    return carom.load_recording(path)


def first_fault(run):
    return next(finding for finding in carom.judge(run) if finding.severity == "fault")


@pytest.mark.parametrize("solver", [name for name in BUILT_IN if name != "segment-joggle"])
def test_a_solvers_own_run_is_matched_to_it_or_to_one_that_does_the_same(solver):
    start = court(health=3)
    match = best_match(recorded(start, solver))
    assert (match.fits, match.same_turn, match.same_place) == (True, 1, 1)
    assert solver in (match.solver, *match.same_as)
    assert str(match).startswith(f"Most like {match.solver}, ")


def test_a_run_that_is_all_jitter_is_matched():
    match = best_match(recorded(scene([120, 70], [1, 7], BRICK, frames=30), "segment-joggle"))
    assert (match.solver, match.fits) == ("segment-joggle", True)


@pytest.mark.parametrize(
    ("solver", "rounding"),
    [
        ("overlap-flip", "truncate"),
        ("axis-by-axis", "nearest"),
        ("exact", "none"),
        ("min-overlap", "truncate-step"),
    ],
)
def test_walls_alone_give_the_rounding_and_the_nearest_solver_but_no_fit(solver, rounding):
    arena = {"rect": [0, 0, 203, 151]}
    start = scene([50, 90], [3.6, -4.2], size=[12, 12], arena=arena, rounding=rounding, frames=1200)
    match = best_match(recorded(start, solver))
    assert (match.solver, match.rounding, match.same_place) == (solver, rounding, 1)
    assert not match.fits


def test_plain_face_hits_name_no_solver():
    start = scene([132, 170], [0, -5], BRICK, arena={"rect": [0, 0, 300, 223]}, frames=400)
    match = best_match(recorded(start, "overlap-flip"))
    assert (match.same_turn, match.to_dict()["fits"]) == (1, False)
    assert str(match).startswith("Too few bounces")


def test_a_ball_that_meets_nothing_has_no_match():
    assert best_match(recorded(scene([0, 0], [3, 1]))) is None


def turns_left_at_bricks(ball, blocks, trace):
    before = ball.velocity
    hits = BUILT_IN["exact"].step(ball, blocks, trace)
    if any(not block.wall for block in hits):
        ball.velocity = before.perpendicular()
    return hits


def test_a_method_that_is_not_built_in_fits_none():
    match = best_match(recorded(court(health=2), turns_left_at_bricks))
    assert not match.fits
    assert str(match).startswith("No built-in solver fits")


@pytest.mark.parametrize(
    ("solver", "tuning"),
    [("threshold", {"threshold": 2}), ("distance", {"distance": 30, "flip": "x"})],
)
def test_the_games_own_constants_are_found(solver, tuning):
    match = best_match(recorded(court(tuning=tuning, health=2), solver))
    assert (match.solver, match.fits, match.tuning) == (solver, True, Tuning(**tuning))
    assert match.to_dict()["tuning"] == tuning


@pytest.mark.parametrize("shift", [-1, 1])
@pytest.mark.parametrize("solver", ["overlap-flip", "center-point", "axis-by-axis"])
def test_a_turn_may_be_logged_a_frame_early_or_late(solver, shift):
    """Late is also how a game looks that bounces before it moves."""
    start = court()
    velocities = carom.simulate(start, solver).states[:, 0, 2:].tolist()
    shifted = iter([velocities[0], *velocities] if shift > 0 else [*velocities[1:], velocities[-1]])
    match = best_match(recorded(start, solver, lambda ball: ball | {"velocity": next(shifted)}))
    assert (match.solver, match.fits) == (solver, True)


def test_a_game_may_speed_up_at_bounces_and_have_its_own_walls():
    def game(ball, blocks, trace):
        at_wall = any(block.wall for block in blocks.near(ball))
        hits = BUILT_IN["exact" if at_wall else "overlap-flip"].step(ball, blocks, trace)
        ball.velocity *= 1.02 if hits else 1
        return hits

    match = best_match(recorded(court(), game, rules={"speed": "free"}))
    assert (match.solver, match.fits) == ("overlap-flip", True)


@pytest.mark.skipif(not SHARED.exists(), reason="real games are not part of this repository")
@pytest.mark.parametrize(
    ("name", "solver", "tuning"),
    [
        ("games/threshold-sides-breakout.jsonl.gz", "threshold", {"threshold": 5}),
        ("games/turtle-distance-pong.jsonl.gz", "distance", {"distance": 50, "flip": "x"}),
        ("games/js-centre-point-breakout.jsonl.gz", "center-point", {}),
        ("recordings/flip-x-pong-1.jsonl", "overlap-flip", {"flip": "x"}),
        ("recordings/flip-y-bricks-1.jsonl", "overlap-flip", {}),
        ("games/plain-variables-speedup-pong.jsonl.gz", None, None),
        ("games/substep-per-second-breakout.jsonl.gz", None, None),
        ("games/tkinter-jitter-in-paddle.jsonl.gz", None, None),
        ("recordings/round-steered-pong-1.jsonl", None, None),
    ],
)
def test_real_games(name, solver, tuning):
    data = (SHARED / name).read_bytes()
    Path("run.jsonl").write_bytes(gzip.decompress(data) if name.endswith(".gz") else data)
    match = best_match(carom.load_recording("run.jsonl"))
    named = (match.solver, list_changes(match.tuning)) if match.fits else (None, None)
    assert named == (solver, tuning)


def test_check_gives_the_match_as_json(cli):
    recorded(court(), "overlap-flip")
    like = json.loads(cli("check", "run.jsonl", "--json")[1])["like"]
    assert (like["solver"], like["fits"]) == ("overlap-flip", True)
    assert {"rounding", "steps", "same_turn", "same_place"} <= set(like)


def test_a_fork_of_a_recording_goes_on_as_the_game_did():
    run = carom.simulate(level(100, health=1), "min-overlap", 300)
    forked = fork(carom.load_recording(write_recording("run.jsonl", run)), 101)
    assert (forked.start, forked.frame, forked.verdict) == (100, 1, "")
    again = carom.simulate(forked.scene, "min-overlap", 200)
    assert again.states == pytest.approx(run.states[100:])


@pytest.mark.parametrize("solver", ["overlap-flip", "center-point", "segment", "threshold"])
def test_a_fork_starts_clear_of_the_block_and_has_the_same_fault_after_saving(solver):
    run = recorded(court(tuning={"threshold": 2}), solver)
    fault = first_fault(run)
    forked = fork(run, fault.last_frame, fault)
    saved = carom.loads(carom.dumps(forked.scene))
    again = first_fault(carom.simulate(saved))
    assert forked.reproduced
    assert (again.kind, again.blocks) == (fault.kind, fault.blocks)
    assert again.frame + forked.start == pytest.approx(fault.frame, abs=2)
    assert again.frame <= forked.frame <= again.last_frame
    for name in fault.blocks:
        assert not carom.geometry.rect_hits_rect(
            saved.balls[0].rect, saved.all_blocks.get(name).rect
        )


def test_a_fork_keeps_the_paddles_motion():
    paddle = {"rect": [160, 100, 100, 12], "paddle": True, "velocity": [-6, 0]}
    run = recorded(scene([80, 90], [2, 1.5], paddle, size=[12, 12], frames=30), "overlap-flip")
    fault = first_fault(run)
    forked = fork(run, fault.frame, fault)
    assert (fault.kind, forked.reproduced) == ("stuck", True)
    assert (forked.scene.blocks[0].vx, fault.frame - forked.start) == (-6, 3)


def test_a_fork_says_when_no_solver_has_the_fault():
    places = [50 + 3 * n + 200 * (n > 9) for n in range(20)]
    lines = [{"balls": [{"position": [x, 50], "velocity": [3, 0], "radius": 5}]} for x in places]
    run = carom.load_recording(write_lines("run.jsonl", lines))
    forked = fork(run, 10, first_fault(run))
    assert (forked.reproduced, forked.start + forked.frame) == (False, 10)
    assert forked.verdict == "No built-in solver gives this teleport fault."


def test_a_jitter_in_x_does_not_stand_for_a_jitter_in_y():
    paddle = {"rect": [160, 100, 100, 12], "paddle": True, "velocity": [-6, 0]}
    run = recorded(scene([80, 90], [2, 1.5], paddle, size=[12, 12], frames=30), "overlap-flip")
    fault, match = first_fault(run), best_match(run)

    def gives_it(flip):
        only = dataclasses.replace(match, solver="overlap-flip", tuning=Tuning(flip=flip))
        return fork(run, fault.frame, fault, [only]).reproduced

    assert (gives_it("y"), gives_it("x")) == (True, False)
