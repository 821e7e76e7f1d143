"""A cause is named from the run's own evidence, and only then."""

import json
import math

import pytest

import carom
from carom.referee.causes.catalogue import CAUSES
from carom.referee.findings import group_by_cause
from carom_visualizer.presets import presets
from flights import BESIDE, BRICK, PADDLE, SOLID, Flight, arena, coverage, findings, kinds
from helpers import scene, write_lines, write_recording
from shaped_games import BUGS, clinging, make_scene, on_a_ramp, rising, snagging


def level(solver, frames=2500, velocity=(2.3, -3.1), **more):
    """Bricks with gaps between them, so that every face is struck."""
    bricks = [
        {"rect": [40 + 110 * x, 40 + 80 * y, 60, 26], "health": 3}
        for x in range(3)
        for y in range(3)
    ]
    start = scene([200, 285], list(velocity), *bricks, arena=arena(), **more)
    return carom.simulate(start, solver, frames)


def shots(method, speeds, offsets, far=0):
    """One serve after another at a block's top face. `method` says whether a step is a hit."""
    flight = Flight((150, 60), PADDLE)
    for speed, offset in zip(speeds, offsets, strict=True):
        flight.to((150 + offset, 92 - far - 3.51 * speed), (0, speed)).logs(event="serve")
        for _ in range(12 + far):
            flight.fly((0, speed))
            if speed > 0 and method(*(flight.frames[-1]["at"] - (150, 100)), speed):
                speed = -speed
    return flight.recorded()


def causes(run):
    return [diagnosis.clearest.cause for diagnosis in group_by_cause(carom.judge(run))]


def preset(name):
    return carom.simulate(presets()[name].scene)


def long_frame():
    flight = Flight((50, 24), {"id": "a", "rect": [0, 100, 200, 2]}).fly((0, 6), 10)
    for frame in flight.to((50, 114)).fly((0, 6), 9).frames:
        frame["keys"] = {"dt": 5 if frame["at"].y == 114 else 1}
    return flight.recorded()


def at_once():
    side = {"id": "s", "rect": [146, 0, 9, 98]}
    return Flight((130, 84), SOLID, side, size=[16, 16]).fly((5, 5), 2).fly((5, -5), 9).simulated()


def behind_a_seam():
    flight = Flight((152, 90), BRICK, BESIDE, size=[10, 10]).fly((8, 10), 1)
    return flight.hits("b").fly((-8, 10), 2).simulated()


def haunted():
    flight = Flight((130, 30), BRICK, BESIDE, arena=arena()).fly((0, 2), 31).hits("a")
    return flight.fly((0, -2), 42).fly((0, 2), 42).fly((0, -2), 9).recorded()


def bounce_and_fly_on(wall):
    """It meets the floor at (121.6, 91), and ends its step at (194, 52)."""
    blocks = {"id": "floor", "rect": [50, 99, 140, 20]}, {"id": "wall", "rect": wall}
    return Flight((-66, -10), *blocks).fly((130, 70)).to((194, 52), (130, -70)).fly((130, -70))


@pytest.mark.parametrize("way", ["simulated", "recorded"])
@pytest.mark.parametrize(
    ("wall", "blocks"),
    [
        ([160, 30, 6, 69], [["wall"]]),
        ([160, 72, 1, 10], [["wall"]]),  # the line between the step's ends misses this one
        ([120, 40, 6, 20], []),  # and crosses this one, which the ball passes under
    ],
)
def test_the_rest_of_a_step_after_a_bounce_is_judged_too(way, wall, blocks):
    found = findings(getattr(bounce_and_fly_on(wall), way)(), "fault")
    assert [(f.kind, f.cause, f.blocks) for f in found] == [
        ("tunnel", "one-bounce", one) for one in blocks
    ]


SPREAD = [-40, -25, -10, 0, 5, 15, 30, 41, 20, -15]
EVIDENCE = {
    "long-frame": long_frame,
    "one-bounce": lambda: bounce_and_fly_on([160, 30, 6, 69]).simulated(),
    "flips-cancel": lambda: preset("two-flips"),
    "centre-only": lambda: level("center-point"),
    "centre-distance": lambda: shots(
        lambda x, y, v: math.hypot(x, y - 6) < 45, [2] * 10, SPREAD, far=45
    ),
    "two-at-once": at_once,
    "misses-the-ends": lambda: shots(
        lambda x, y, v: y > -8 and abs(x) < 50, [4] * 11, [*SPREAD, 52]
    ),
    "above-a-speed": lambda: shots(lambda x, y, v: y > -8 and v < 6, [3, 4, 5, 7], [0] * 4),
    "past-a-margin": lambda: shots(lambda x, y, v: 0 < y + 8 < 2.1, [4] * 9 + [4.3], [0] * 10),
    "one-axis": lambda: level("overlap-flip", size=[8, 8]),
    "tests-the-end": lambda: preset("fast-ball"),
    "exact-touch": lambda: preset("exact-touch"),
    "block-moves": lambda: preset("fast-paddle"),
    "turns-while-leaving": lambda: preset("clings"),
    "face-behind-a-seam": behind_a_seam,
    "first-in-the-list": lambda: preset("seam"),
    "broken-block": haunted,
    "square-hitbox": lambda: preset("square-hitbox"),
    "no-restitution": lambda: Flight((104, 76), SOLID).fly((3, 8), 2).fly((3, 0), 6).simulated(),
    "balls-cling": lambda: clinging().recorded(),
    "snag-at-a-join": lambda: snagging().simulated(),
    "gains-height": lambda: rising().recorded(),
    "bounding-box": lambda: carom.simulate(make_scene("bricks", 1), "min-overlap", 300),
}
EVIDENCE = {bug: on_a_ramp(bug).simulated for bug in BUGS} | EVIDENCE


@pytest.mark.parametrize("cause", [cause.__name__.replace("_", "-") for cause in CAUSES])
def test_each_cause_is_named_from_its_evidence(cause):
    assert cause in causes(EVIDENCE[cause]())


THIN = {
    "one side hit": lambda: preset("side-hit"),
    "one corner": lambda: preset("corner-slip"),
    "a pass like the good bounces": lambda: shots(
        lambda x, y, v: y > -8 and x != 1, [4] * 11, [*SPREAD, 1]
    ),
    "a fast pass, and a good bounce as fast": lambda: shots(
        lambda x, y, v: y > -8 and x != 1, [3, 4, 7, 7], [0, 0, 0, 1]
    ),
    "a fast pass after two good bounces": lambda: shots(
        lambda x, y, v: y > -8 and v < 6, [3, 4, 7], [0] * 3
    ),
    "a miss at the end after five good bounces": lambda: shots(
        lambda x, y, v: y > -8 and abs(x) < 50, [4] * 6, [*SPREAD[:5], 52]
    ),
    "a wrong block that is later in the list": lambda: (
        Flight((158, 84), BRICK, BESIDE).fly((0, 4), 2).hits("b").fly((0, -4), 4).simulated()
    ),
    "a phantom far from a corner": lambda: (
        Flight((130, 40), SOLID).fly((0, 4), 9).fly((0, -4)).simulated()
    ),
}


@pytest.mark.parametrize("case", THIN)
def test_on_thin_evidence_it_says_only_what_happened(case):
    run = THIN[case]()
    assert causes(run) == [""]
    assert findings(run, "fault")[0].message.count(". ") == 0


def test_a_test_that_is_too_narrow_is_not_said_to_be_of_the_centre():
    run = shots(lambda x, y, v: y > -8 and abs(x) < 43, [4] * 11, [*SPREAD, 46])
    assert "a distance between centres, or too short a span" in findings(run, "fault")[0].message


def test_faults_of_several_kinds_from_one_test_are_one_diagnosis(cli):
    write_recording("run.jsonl", level("center-point"))
    status, out, _ = cli("check", "run.jsonl")
    report = json.loads(cli("check", "run.jsonl", "--json")[1])
    faults = [finding for finding in report["findings"] if finding["severity"] == "fault"]
    (cause,) = [cause for cause in report["causes"] if cause["cause"] == "centre-only"]
    members = [report["findings"][place] for place in cause["findings"]]
    assert (status, out.count("Only the centre is tested")) == (1, 1)
    assert f"the clearest of {cause['count']} with one cause" in out
    assert len({finding["kind"] for finding in members}) > 1
    assert report["findings"][cause["clearest"]]["message"] in out
    assert sum(cause["count"] for cause in report["causes"]) == len(faults)


def test_the_clearest_is_the_deepest_pass():
    flight = Flight((80, 97), SOLID).fly((6, 0), 20).to((80, 110)).logs(event="serve")
    (diagnosis,) = group_by_cause(findings(flight.fly((6, 0), 20).recorded()))
    assert (len(diagnosis.faults), diagnosis.clearest) == (2, diagnosis.faults[1])


def test_the_summary_counts_what_was_judged_and_what_was_not():
    flight = Flight((130, 60), SOLID).wait(12).fly((0, 4), 8).fly((0, -4), 40).fly((0, 4), 9)
    assert str(coverage(flight.recorded())) == (
        "Judged 1 bounce. Not judged: 1 bounce at a wall that was not logged and 12 frames with "
        "no ball in free flight."
    )


@pytest.mark.parametrize(
    "lines",
    [
        [{"balls": [{"position": [5, 5], "radius": 4}]}] * 30,
        [{"balls": [{"position": [3 * n, 5], "radius": 4, "held": True}]} for n in range(30)],
        [{"balls": [{"position": [abs(3 * n - 45), n], "radius": 4}]} for n in range(30)],
    ],
    ids=["still", "held", "only a ball"],
)
def test_with_nothing_to_judge_it_says_so_and_exits_with_two(lines, cli):
    write_lines("run.jsonl", lines)
    status, out, _ = cli("check", "run.jsonl")
    assert (status, "Nothing could be judged in 29 frames" in out, "No fault" in out) == (
        2,
        True,
        False,
    )
    status, out, _ = cli("check", "run.jsonl", "--json")
    assert (status, json.loads(out)["summary"]["bounces_judged"]) == (2, 0)


def test_a_block_of_unread_shape_is_left_out_and_the_rest_is_judged():
    ramp = {"id": "ramp", "rect": [600, 100, 40, 10], "rotation": 30}
    flight = Flight((130, 60), SOLID, ramp).fly((0, 4), 30).to((620, 20)).logs(event="serve")
    run = flight.fly((0, 4), 15).fly((3, -2), 50).recorded()
    assert kinds(run) == ["unknown-key", "no-bounce"]
    assert coverage(run).bounces_not_judged == {"near a shape that Carom does not read": 1}
