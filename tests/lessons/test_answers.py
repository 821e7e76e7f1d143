"""Each exercise of the course against the answers that students give, and an author's own."""

import random
from functools import cache

import pytest

import carom
from answers import NO_LOOP, RIGHT, SWEEP, WRONG, at_most, changed, code_for
from carom.geometry import sweep
from carom.solvers import find_solver
from carom_visualizer.lessons.card import card_of
from carom_visualizer.lessons.checking import course_at
from carom_visualizer.lessons.desk import DIVIDER, Desk, whole_file
from carom_visualizer.lessons.reading import open_lesson
from carom_visualizer.play.game import Game
from carom_visualizer.play.setup import levels
from courses import STEPS, Learner, own_lesson, text_of

lesson_of = cache(open_lesson)


def each(answers):
    cases = [(place, name) for place, bodies in answers.items() for name in bodies]
    return pytest.mark.parametrize(("place", "name"), cases)


@pytest.fixture
def after_running(tmp_path):
    def run(place, body, above=""):
        lesson, number = place.split(".")
        course = course_at(lesson_of(lesson), int(number) - 1, Desk(tmp_path))
        code = whole_file(course.step.exercise, above + code_for(place, body))
        course.desk.write(course.exercise_file, code)
        course.run_code()
        course.settle()
        return course

    return run


def test_every_exercise_has_answers_of_both_kinds():
    assert set(WRONG) == set(RIGHT) == {place for place, step in STEPS.items() if step.exercise}


@each(WRONG)
def test_a_wrong_answer_is_refused_and_the_blocks_that_are_named_are_in_view(
    place, name, after_running
):
    course = after_running(place, WRONG[place][name])
    assert (course.met, course.record.results) == (False, {})
    bench, failure = course.bench, course.trial.failure
    assert "NameError" not in failure.words
    assert "SyntaxError" not in failure.words
    area = bench.viewport.area
    for block in bench.scene.all_blocks:
        if f"“{block.id}”" in failure.words:
            assert area.contains(block.nearest(area.centre))


@each(RIGHT)
def test_a_right_answer_passes_however_it_is_written(place, name, after_running):
    course = after_running(place, RIGHT[place][name])
    assert (course.trial.failure, course.record.solved) == (None, 1)


def test_a_learners_helper_is_not_replaced_by_a_given_one(after_running):
    assert not after_running("9.6", SWEEP, "def reflect(v, n):\n    return -v\n").met
    own = "def reflect(vx, vy, nx, ny):\n    d = vx * nx + vy * ny\n"
    own += "    return vx - 2 * d * nx, vy - 2 * d * ny\n"
    body = changed(SWEEP, "reflect(ball.velocity, n)", "reflect(*ball.velocity, *n)")
    assert after_running("9.6", body, own).met
    clash = after_running("9.6", SWEEP, "def step(ball, t):\n    pass\n")
    assert "uses the name step" in text_of(card_of(clash).feedback)


def test_a_file_whose_divider_was_deleted_still_runs(tmp_path):
    course = course_at(lesson_of("9"), 5, Desk(tmp_path))
    code = whole_file(course.step.exercise, code_for("9.6", SWEEP))
    course.desk.write(course.exercise_file, code.replace(DIVIDER, ""))
    course.run_code()
    course.settle()
    assert course.met


@pytest.mark.parametrize("body", [NO_LOOP, at_most(2), at_most(10), at_most(100)])
def test_the_drawn_path_of_the_centre_enters_the_block_that_the_text_names(body, after_running):
    course = after_running("9.6", body)
    bench, said = course.bench, text_of(card_of(course).feedback)
    name = said.partition("should bounce off “")[2].partition("”")[0]
    moment = bench.moment()
    *_, turn, end = (waypoint.at for waypoint in moment.waypoints(0))
    ball = bench.scene.balls[0]
    touch = sweep(
        turn, end - turn, moment.blocks.get(name).grown_by(ball.replace(width=0, height=0))
    )
    assert touch.t < 1
    assert bench.viewport.area.contains(turn + (end - turn) * touch.t)
    assert "names" in bench.look.layers
    assert ("“exact” does it right" in said) == bool(bench.rivals) == (body != at_most(100))


def test_the_last_exercise_leaves_no_shot_out_and_claims_only_what_was_tried(after_running):
    course = after_running("9.6", SWEEP)
    assert course.trial.left_out == []
    gap = carom.simulate(course.trial.shots[-1].scene)
    assert f"{len(gap.hits[1])} times in a frame" in text_of(card_of(course).prompt)
    assert not [s for s in STEPS.values() if s.exercise and "correct" in s.exercise.done]


def test_a_loop_with_no_limit_survives_a_paddle_that_squeezes_the_ball_against_a_wall():
    limited = changed(SWEEP, "    left -= t\n", "    left -= t\n    assert len(hits) < 50\n")
    names, chance = {}, random.Random(0)
    exec(whole_file(STEPS["9.6"].exercise, code_for("9.6", limited)), names)
    for _ in range(60):
        game = Game(levels(), find_solver(names["step"]))
        game.serve()
        game.world.place(game.paddle.replace(x=chance.uniform(20, 80)))
        start = chance.uniform(7.5, 12), chance.uniform(474, 490)
        game.world.balls = [game.world.balls[0].at(start).going((chance.uniform(-3, 3), 1))]
        game.target = 0
        for _ in range(10):
            game.step()
            assert game.world.balls[0].x >= 7 - 1e-6


OWN = """[steps.exercise]
text = "Go."
like = "exact"
start = "def step(ball, blocks): pass"
answer = '''{}'''"""
EXACT = "from carom.solvers.exact import step"
FIRST_ONLY = """from carom import Scene
from carom.solvers import exact
def step(ball, blocks, trace):
    return exact.step(ball, Scene((ball.frozen(),), (blocks[0],)).all_blocks, trace)"""


def test_an_authors_exercise_gets_the_unusual_shots_that_its_own_answer_passes(cli):
    learner = Learner(own_lesson(OWN.format(EXACT)))
    learner.run(FIRST_ONLY)
    assert "A shot goes wrong." in learner.reads
    modest = own_lesson(OWN.format(FIRST_ONLY), name="modest.toml")
    learner = Learner(modest)
    learner.run(FIRST_ONLY)
    assert "shots pass" in learner.reads
    status, out, _ = cli("learn", modest, "--check", "--run-code")
    assert (status, "a gap" in " ".join(out.split())) == (0, True)
