from random import Random

import pytest

import carom
from carom import names
from carom.referee import Referee, messages
from carom.solvers import BUILT_IN
from helpers import BRICK, cases, kinds, random_scene, scene

BOX = {"size": [10, 10]}
ARENA = {"arena": {"rect": [0, 0, 100, 100]}}
BREAKS = BRICK | {"health": 1}
SEAM = {"rect": [36, 100, 64, 24], "health": 1}, {"rect": [100, 100, 64, 24], "health": 1}
PADDLE = {"rect": [100, 100, 100, 12], "paddle": True}


def flying(**at_x):
    """A solver that ignores blocks, and once, on passing x = 50, does something else."""

    def step(ball, blocks):
        ball.move()
        if ball.prev_x < 50 <= ball.x:
            for name, value in at_x.items():
                if name == "breaks":
                    return blocks[value]
                setattr(ball, name, value)

    return step


def boosting(factor):
    def step(ball, blocks, trace):
        if hits := BUILT_IN["exact"].step(ball, blocks, trace):
            ball.velocity *= factor
        return hits

    return step


def bouncing(restitution):
    def step(ball, blocks):
        ball.move()
        if ball.y >= 92 and ball.vy > 0:
            ball.y, ball.vy = 92, -restitution * ball.vy

    return step


def reversing(ball, blocks):
    ball.move()
    for block in blocks:
        if carom.geometry.rect_hits_rect(ball.rect, block.rect):
            ball.position, ball.velocity = ball.previous, -ball.velocity
            return block


# For each kind: a run that provokes it, and a near miss that does not.
CASES = {
    "tunnel": [
        (scene([80, 110], [v, 0], {"rect": [100, 100, 10, 30]}, **BOX), "min-overlap")
        for v in (50, 22)
    ],
    "no-bounce": [(scene([130, y], [0, 5], BREAKS), "clamp-dot") for y in (82, 82.5)],
    "wrong-side": [(scene([x, 85], [2, 4], BRICK, **BOX), reversing) for x in (120, 92)],
    "wrong-block": [(scene([x, 76], [0, 7], *SEAM), "clamp-dot-first") for x in (103, 100)],
    "stuck": [
        (scene([x, y], [4, 2], PADDLE, size=[12, 12]), "overlap-flip")
        for x, y in ((86, 96), (120, 85))
    ],
    "phantom": [
        (scene([20, 50], [4, 0], {"rect": [x, 0, 9, 99]}), flying(vx=-4)) for x in (90, 62)
    ],
    "teleport": [(scene([20, 50], [4, 0]), flying(x=x)) for x in (69, 67)],
    "speed": [
        (scene([130, 80], [0, 5], BRICK | block), boosting(1.1))
        for block in ({}, {"velocity": [1, 0]})
    ],
    "escape": [
        (scene([80, 50], [4, 0], arena={"rect": [0, 0, 100, 100], "open": sides}), flying())
        for sides in ([], ["right"])
    ],
    "error": [(scene([20, 50], [4, 0]), flying(y=y)) for y in (float("inf"), 50)],
    "slide": [(scene([104, 76], [3, 8], BRICK), bouncing(e)) for e in (0, 1)],
    "seam": [(scene([x, 76], [0, 7], *SEAM), "clamp-dot-first") for x in (101, 100)],
    "late": [(scene([130, 80], [0, 5], BRICK), solver) for solver in ("segment", "exact")],
    "corner": [(scene([x, 85], [7, 10], BRICK), "clamp-dot") for x in (89, 110)],
    "graze": [(scene([80, y], [6, 0], BRICK), flying()) for y in (95, 92)],
    "wedged": [(scene([130, y], [0, -3], BRICK), "exact") for y in (99, 92)],
    "drift": [(scene([0, 0], [v, 1], rounding="truncate"), "min-overlap") for v in (2.7, 3)],
    "loop": [(scene([20, 30], v, **ARENA), "exact") for v in ([42, 21], [41.3, 22.7])],
    "unsure": [(scene([130, y], [0, 0.5], BRICK), flying()) for y in (83, 80)],
}


@pytest.mark.parametrize("kind", CASES)
def test_each_kind_is_provoked_and_its_near_miss_is_not(kind):
    provoked, missed = (carom.simulate(start, solver, 20) for start, solver in CASES[kind])
    assert kind in kinds(provoked)
    assert kinds(provoked, "fault") == [kind] * (kind in names.FAULTS)
    assert kind not in kinds(missed)
    assert kinds(missed, "fault") == []


def test_every_kind_has_such_a_case():
    elsewhere = {"stall", "house-rule", *names.WARNINGS}  # they need a long run, or a log
    assert {*CASES, *elsewhere} == {*names.FAULTS, *names.NOTES}


@pytest.mark.parametrize("case", cases("faults.jsonl"), ids=lambda case: case["name"])
def test_the_reported_bugs(case):
    faults = kinds(
        carom.simulate(carom.Scene.from_dict(case["scene"]), case["solver"], case["frames"]),
        "fault",
    )
    assert len(faults) == bool(case["kinds"])
    assert set(faults) <= set(case["kinds"])


def test_a_message_never_quotes_rounding_error():
    start = scene([117.2 - 1e-12, 70.4], [-3.6, 4.8], {"rect": [120, 80, 40, 20]}, frames=3)
    (fault,) = carom.judge(carom.simulate(start, "min-overlap"))
    assert "though it only brushed block 0" in fault.message
    assert [messages.number(n) for n in (-1.7e-12, 0.004, 3.14159)] == ["0", "0.004", "3.14"]


def test_a_block_that_breaks_with_no_ball_near_is_a_phantom():
    run = carom.simulate(scene([20, 20], [4, 0], BREAKS), flying(breaks=0), 20)
    assert [(f.kind, f.blocks) for f in carom.judge(run)] == [("phantom", ["0"])]


def test_a_face_behind_a_seam_excuses_nothing():
    run = carom.simulate(scene([88, 90], [8, 10], *SEAM[::-1], **BOX), "min-overlap", 6)
    assert kinds(run, "fault") == ["wrong-side"]


def test_any_one_turn_back_into_play_is_legal_on_a_paddle():
    for paddle, faults in ((True, []), (False, ["wrong-side"])):
        assert (
            kinds(
                carom.simulate(
                    scene([130, 85], [2, 4], BRICK | {"paddle": paddle}, **BOX), reversing, 12
                ),
                "fault",
            )
            == faults
        )


def test_a_scenes_rules():
    start, solver = CASES["speed"][0]
    assert (
        kinds(carom.simulate(start.replace(rules=carom.Rules("free")), solver, 20), "fault") == []
    )
    start, solver = CASES["tunnel"][0]
    assert (
        kinds(carom.simulate(start.replace(rules=carom.Rules(ignore=("tunnel",))), solver, 20))
        == []
    )


def test_a_message_has_the_numbers_the_cause_and_the_cure():
    (finding,) = carom.judge(carom.simulate(*CASES["tunnel"][0], 5))
    assert finding.to_dict() == {
        "kind": "tunnel",
        "severity": "fault",
        "frame": 1,
        "last_frame": 1,
        "blocks": ["0"],
        "ball": 0,
        "message": (
            "Moved 50 px in one frame, more than block 0 (10) and the ball (10) together. "
            "Sweep the path instead of testing its end."
        ),
    }


@pytest.mark.parametrize("solver", BUILT_IN)
def test_judging_in_slices_gives_the_same_findings(solver):
    for seed in range(6):
        run = carom.simulate(random_scene(Random(seed)), solver, 50)
        referee = Referee(run)
        for frame in range(0, 57, 7):
            referee.advance(frame)
            referee.findings()
        assert referee.findings() == carom.judge(run)


def test_a_ball_that_a_paddle_crushes_is_not_blamed_for_where_it_goes():
    paddle = {"rect": [16, 40, 60, 20], "velocity": [10, 0]}
    assert kinds(carom.simulate(scene([92, 50], [0, 1], paddle, **ARENA), flying(), 12)) == [
        "wedged"
    ]
