"""The lesson on slants, and what any lesson needs in order to use one."""

from dataclasses import replace

import pytest

import carom
from carom import Vec
from carom.geometry import reflect
from carom_visualizer.lessons.listing import walk_of
from carom_visualizer.lessons.reading import built_in_lessons, open_lesson
from carom_visualizer.lessons.shots import shots_for
from courses import STEPS, Learner, own_lesson
from helpers import scene

ANSWER = STEPS["10.6"].exercise.answer
NORMAL = "ey / length, -ex / length"
WALL = {"points": [[0, 300], [400, 0]]}


def changed(old, new):
    assert old in ANSWER
    return ANSWER.replace(old, new)


def test_the_earlier_lessons_keep_their_numbers():
    assert list(built_in_lessons()) == [
        *("vectors", "reflection", "overlap", "clamp", "faces", "two-blocks", "tunnelling"),
        *("joggle", "sweep", "slants"),
    ]
    assert [open_lesson(number).name for number in ("2", "10")] == ["reflection", "slants"]


@pytest.mark.parametrize(
    "code",
    [
        pytest.param(changed("vx - 2 * vn * nx, vy - 2 * vn * ny", "vx, -vy"), id="flips y"),
        pytest.param(changed("2 * ", ""), id="no factor 2"),
        pytest.param(changed(NORMAL, "ey, -ex"), id="not of unit length"),
        pytest.param(changed("math.hypot(ex, ey)", "abs(ex) + abs(ey)"), id="a wrong length"),
        pytest.param(changed(NORMAL, "ex / length, ey / length"), id="the edge for the normal"),
        pytest.param(changed(NORMAL, "ey / length, ex / length"), id="swaps, but negates neither"),
        pytest.param(changed("bx - ax, by - ay", "90, -52"), id="only the edge on show"),
    ],
)
def test_a_likely_wrong_answer_is_refused(code):
    learner = Learner("10.6")
    learner.run(code)
    assert "your ball leaves with v =" in learner.reads
    assert (learner.course.met, learner.course.record.results) == (False, {})


def test_the_normal_of_the_other_side_passes_too():
    learner = Learner("10.6")
    learner.run(changed(NORMAL, "-ey / length, ex / length"))
    assert learner.course.record.solved == 1


def test_the_numbers_in_the_question_on_length_are_true():
    step = STEPS["10.4"]
    bounce = carom.simulate(step.scene).traces(1)[0].bounces[0]
    assert (*bounce.after, bounce.before.length) == pytest.approx((*-bounce.before, 50))
    speed = reflect(bounce.before, bounce.normal * 2).length
    assert speed == pytest.approx(float(step.question.choices[step.question.answer]))


def test_the_turned_edge_is_not_drawn_before_the_question_is_answered():
    def shows_w():
        return any("−80" in getattr(item, "text", "") for item in learner.frame().items)

    learner = Learner("10.2")
    assert not shows_w()
    learner.press("choose 2")
    assert shows_w()


def test_the_normal_follows_a_dragged_end():
    learner = Learner("10.3")
    learner.drag((140, 100), (140, 100))
    learner.drag((180, 70), (170, 130))
    learner.settle()
    a, b = learner.bench.scene.blocks[0].points
    assert (*a, *b) == pytest.approx((100, 130, 170, 130), abs=1)
    n = learner.course.facts()["n"].value
    assert (n.dot(b - a), n.length) == pytest.approx((0, 1))


def test_an_edge_must_be_that_of_a_block(cli):
    status, _, err = cli("learn", own_lesson('edge = "brik"'), "--check")
    assert (status != 0, "edge: " in err, "brick" in err) == (True, True, True)


def test_a_slanted_face_is_no_corner():
    assert Learner("10.5").course.facts()["face"].value == "slant"


def test_most_shots_at_a_long_slant_hit_it_and_some_miss():
    exercise = replace(STEPS["10.6"].exercise, speeds=(5, 20))
    every = shots_for(exercise, scene([100, 100], [5, 5], WALL, frames=4))
    shots = [shot.scene for shot in every if not shot.kind]
    hits = sum(bool(carom.simulate(shot).hits) for shot in shots)
    assert 30 < hits < len(shots) == 60


@pytest.mark.parametrize(
    "method", ["clamp-dot", "clamp-dot-first", "segment", "segment-backoff", "min-overlap", "exact"]
)
@pytest.mark.parametrize("block", [WALL, {"rect": [150, 140, 100, 20], "angle": -30, "radius": 4}])
def test_a_listing_moves_the_ball_as_its_solver_does_on_a_slant(method, block):
    for v in Vec(3, 7), Vec(-6, -2):
        run = carom.simulate(scene(list((200.5, 150) - v * 9), list(v), block), method, 12)
        assert run.hits
        assert all(walk_of(method, run, frame, 0).agrees for frame in range(1, 13))
