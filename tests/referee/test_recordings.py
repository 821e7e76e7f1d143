import pytest

import carom
from helpers import kinds, scene, write_lines, write_recording


def ball(x, y, vx=3, vy=0, **more):
    return {"position": [x, y], "velocity": [vx, vy], "size": [10, 10], **more}


def box_game(solver="min-overlap", velocity=(3.3, -4.1), rounding="none"):
    return carom.simulate(
        scene(
            [50, 90],
            list(velocity),
            size=[12, 12],
            arena={"rect": [0, 0, 203, 151]},
            rounding=rounding,
        ),
        solver,
        1200,
    )


@pytest.mark.parametrize(
    ("spoil", "kind", "words"),
    [
        (
            lambda b: b | {"position": [n - 6 for n in b["position"]]},
            "hitbox",
            "a corner for the centre",
        ),
        (lambda b: b | {"velocity": [n * 60 for n in b["velocity"]]}, "units", "pixels a second"),
        (
            lambda b: b | {"velocity": [1 if n > 0 else -1 for n in b["velocity"]]},
            "units",
            "a direction",
        ),
        (lambda b: b | {"velocity": [b["velocity"][0], -b["velocity"][1]]}, "units", "reversed"),
        (lambda b: b | {"size": [24, 24]}, "hitbox", "about 12 px wide"),
        (lambda b: b | {"size": [6, 6]}, "hitbox", "about 12 px wide"),
        (lambda b: b | {"position": [b["position"][0] + 9, b["position"][1]]}, "hitbox", "steady"),
    ],
)
def test_one_slip_in_the_log_gets_one_warning_and_no_fault(spoil, kind, words):
    run = box_game("overlap-flip", (2.3, -2.3))
    assert not {"units", "hitbox"} & set(
        kinds(carom.load_recording(write_recording("good.jsonl", run)))
    )
    findings = [
        f
        for f in carom.judge(carom.load_recording(write_recording("bad.jsonl", run, spoil)))
        if f.kind not in ("late", "loop", "house-rule")
    ]
    assert [f.kind for f in findings] == [kind]
    assert words in findings[0].message
    assert kind == "units" or "or the log is right and the game's hitbox" in findings[0].message


@pytest.mark.parametrize(
    "solver",
    [
        "exact",
        "overlap-flip",
        "min-overlap",
        "axis-by-axis",
        "segment",
        "center-point",
        "clamp-dot",
    ],
)
def test_an_honest_log_gets_no_warning(solver):
    assert not {"units", "hitbox"} & set(
        kinds(carom.load_recording(write_recording("run.jsonl", box_game(solver))))
    )


def test_what_the_game_did_on_purpose_is_not_judged():
    brick = {"id": 7, "rect": [200, 200, 9, 9]}
    lines = [
        {"balls": [ball(50, 50)], "blocks": [brick]},
        {"balls": [ball(53, 50)], "removed": [7]},
        {"balls": [ball(300, 9)], "event": "serve"},
        {"balls": [ball(9, 300, held=True)]},
        {"balls": []},
        {"balls": [ball(50, 50)]},
    ]
    run = carom.load_recording(write_lines("run.jsonl", lines))
    assert (
        kinds(run),
        len(run.blocks_at(0)),
        len(run.blocks_at(1)),
        run.to_dict()["frames"][4]["balls"],
    ) == ([], 1, 0, [])
    del lines[2]["event"]
    assert kinds(carom.load_recording(write_lines("run.jsonl", lines))) == ["teleport"]


def test_with_dt_velocities_are_per_second_and_a_fork_is_per_frame():
    steps = [0.01, 0.02, 0.015, 0.03] * 5
    lines = [
        {"balls": [ball(200 * sum(steps[1 : n + 1]), 0, 200)], "dt": dt}
        for n, dt in enumerate(steps)
    ]
    run = carom.load_recording(write_lines("run.jsonl", lines))
    assert kinds(run) == []
    assert run.scene_at(2).balls[0].vx == pytest.approx(6)
    assert run.to_dict()["frames"][2]["balls"][0]["velocity"] == [200, 0]


@pytest.mark.parametrize(("slide", "faults"), [(0, ["no-bounce"]), (9, [])])
def test_a_paddle_that_slides_away_under_the_ball_gets_the_benefit_of_the_doubt(slide, faults):
    lines = [
        {
            "balls": [ball(98, 435 + 6 * n, 0, 6)],
            "paddles": [{"rect": [78 + slide * n, 450, 90, 12]}],
        }
        for n in range(9)
    ]
    assert kinds(carom.load_recording(write_lines("run.jsonl", lines)), "fault") == faults


def test_a_fast_ball_tunnels_through_a_paddle_that_moves():
    lines = [
        {
            "balls": [ball(120, 390 + 45 * n, 0, 45)],
            "paddles": [{"rect": [78 + 3 * n, 450, 90, 12]}],
        }
        for n in range(4)
    ]
    assert kinds(carom.load_recording(write_lines("run.jsonl", lines)), "fault") == ["tunnel"]


def test_a_ball_that_is_never_a_number_is_a_fault_and_can_be_drawn(cli):
    write_lines("run.jsonl", [{"balls": [{"position": [None, 3], "radius": 5}]}] * 3)
    assert [finding.kind for finding in carom.judge(carom.load_recording("run.jsonl"))] == ["error"]
    assert cli("shot", "run.jsonl", "-o", "run.svg")[0] == 0
