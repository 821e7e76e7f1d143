"""Slants, gravity and colliding balls: correct games are cleared, and each bug gets its cause."""

import math

import pytest

import carom
from carom import Ball, Block, Scene, Vec
from carom.referee.excerpting import cut_excerpt
from carom.referee.expected import expected
from carom.referee.fork import fork
from carom.referee.solver_match import best_match
from carom.run.excerpt import pack
from carom.run.recorded_excerpt import RecordedExcerpt
from flights import coverage, faults, findings, learnt
from shaped_games import (
    BUGS,
    LEVELS,
    ShapedGame,
    clinging,
    make_scene,
    on_a_ramp,
    reflect,
    rising,
    snagging,
    turn_scene,
)

FORMS = {
    "a solver": ShapedGame.simulated,
    "a log": ShapedGame.recorded,
    "positions": lambda game: game.recorded(velocity=False),
}
SLOPE = Block.from_points("slope", [(-300, 0), (900, 400)], 4)


def verdicts(run):
    return {(fault.kind, fault.cause) for fault in findings(run, "fault")}


@pytest.mark.parametrize("gravity", [0, 0.08])
@pytest.mark.parametrize("level", LEVELS)
def test_correct_bounces_are_no_fault(level, gravity):
    for balls, shape in (1, "box"), (3, "round"):
        game = ShapedGame(make_scene(level, 1, gravity, balls, shape), 300)
        for run in carom.simulate(game.scene, "exact", 300), *(f(game) for f in FORMS.values()):
            assert not faults(run)
            assert coverage(run).bounces_judged


@pytest.mark.parametrize("share", [1.0, 0.6])
@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("floor", [SLOPE, Block("floor", -300, 100, 1200, 20)], ids=lambda b: b.id)
def test_a_ball_may_lie_or_roll(floor, late, share):
    ball = Ball(0, 0, 1, 0, 14, 14)
    lying = ball.at(floor.nearest((0, 0)) - floor.nearest((0, 0)).unit() * 7)
    scene = Scene((lying if share == 1 else ball,), (floor,), gravity=Vec(0, 0.2))
    game = ShapedGame(scene, 140, lambda v, n, _: v - n * ((1 + share) * v.dot(n)))
    game.gravity_late = late and share < 1
    assert not faults(carom.simulate(scene, "exact", 140))
    header = {"gravity": scene.gravity} if share == 1 else {}  # it never flies, to show it
    assert not faults(game.recorded(**header))
    assert not faults(game.recorded(velocity=False, **header))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("gravity", [0, 0.05])
@pytest.mark.parametrize("bug", BUGS)
def test_each_wrong_bounce_has_its_cause(bug, gravity, form):
    if (bug, form) == ("edge-for-normal", "positions"):  # it rattles, too fast for a fit
        assert faults(FORMS[form](on_a_ramp(bug, gravity)))
    else:
        first = findings(FORMS[form](on_a_ramp(bug, gravity)), "fault")[0]
        assert (first.kind, first.cause) == (BUGS[bug][0], bug)


@pytest.mark.parametrize("degrees", [17, 90, 133, 245])
@pytest.mark.parametrize(
    "bug", ["edge-for-normal", "wrong-normal", "normal-not-unit", "no-restitution", "snag", "none"]
)
def test_a_scene_that_is_turned_gets_the_same_verdicts(bug, degrees):
    def seen(game):
        runs = game.simulated(), game.recorded()
        return [[(f.kind, f.frame, f.cause) for f in findings(run, "fault")] for run in runs]

    game = snagging() if bug == "snag" else on_a_ramp(bug, 0.05)
    before = seen(game)
    game.scene = turn_scene(game.scene, degrees)
    assert seen(game) == before
    assert all(before) == (bug != "none")


def test_going_straight_back_is_right_only_head_on():
    game = on_a_ramp("none")
    game.bounce = lambda v, n, _: -v
    assert faults(game.simulated()) == ["wrong-side"]
    n = game.scene.blocks[0].faces()[0].normal
    game.scene = game.scene.replace(balls=(game.scene.balls[0].going(-n * 4),))
    assert game.simulated().hits
    assert not faults(game.simulated())


def test_an_axis_may_be_flipped_at_a_corner():
    tip = Block.from_points("tip", [(0, 50), (40, 110), (-30, 100)])
    game = ShapedGame(Scene((Ball(2, 20, 0, 3, 14, 14),), (tip,)), 20, BUGS["axis-for-normal"][1])
    assert [found.kind for found in findings(game.simulated())] == ["corner"]


@pytest.mark.parametrize("form", FORMS)
def test_a_snag_at_a_join(form):
    game = snagging()
    assert verdicts(FORMS[form](game)) == {("wrong-side", "snag-at-a-join")}
    game.nearest_only = True
    assert not faults(FORMS[form](game))


@pytest.mark.parametrize("velocity", [True, False])
def test_bounces_that_gain_height(velocity):
    game = rising()
    assert verdicts(game.recorded(velocity)) == {("speed", "gains-height")}
    game.gravity_late = False
    assert not faults(game.recorded(velocity))


def test_small_gains_of_height_count_only_as_a_habit():
    def lifting(frames):
        def step(ball, blocks):
            ball.move()
            if ball.y > 293:
                ball.y, ball.vy = 293 - 0.2 * ball.vy, -ball.vy - ball.gravity.y

        return carom.simulate(rising().scene, step, frames)

    assert not faults(lifting(200))
    assert verdicts(lifting(900)) == {("speed", "gains-height")}


@pytest.mark.parametrize(
    "bounce",
    [lambda v, n, _: Vec(v.x, -9), lambda v, n, _: reflect(v, n) * 0.8],
    ids=["a fixed launch", "restitution"],
)
def test_a_speed_that_the_game_sets_gains_no_height(bounce):
    game = rising()
    game.bounce, game.walls_too, game.frames = bounce, True, 140
    assert not faults(game.recorded())


def test_a_slow_gain_on_purpose_is_a_fault_only_if_the_speed_is_judged():
    game = ShapedGame(rising().scene, 500, lambda v, n, _: reflect(v, n) * 1.08, walls_too=True)
    assert set(faults(game.simulated())) == {"speed"}
    assert not faults(game.recorded())


def test_a_rule_that_frees_the_speed_wins():
    game = rising()
    game.scene = game.scene.replace(rules=carom.Rules(speed="free"))
    assert not faults(game.recorded())


@pytest.mark.parametrize("gravity", [0, 0.08])
@pytest.mark.parametrize(
    "bounce",
    [lambda v, n, _: v - n * (1.8 * v.dot(n)), lambda v, n, _: reflect(v, n) * 0.8],
    ids=["along the normal", "of the whole speed"],
)
def test_losing_the_same_share_is_a_house_rule(bounce, gravity):
    run = ShapedGame(make_scene("bricks", 1, gravity), 700, bounce, walls_too=True).recorded()
    assert not faults(run)
    assert "keeps about 80% of the speed" in learnt(run)


@pytest.mark.parametrize(
    ("bounce", "is_fault"),
    [
        (lambda v, n, depth: reflect(v, n * (1 - depth / 13)), True),
        (lambda v, n, _: reflect(v, n / (abs(n.x) + abs(n.y))), True),
        (lambda v, n, _: reflect(v, n * 1.05), True),
        (lambda v, n, _: reflect(v, n * 1.004), False),
        (lambda v, n, _: reflect(v, n) * 1.1, False),
        (lambda v, n, _: reflect(v, n) + n * 0.6, False),
    ],
    ids=["over the radius", "over |x| + |y|", "long", "rounded", "faster", "a kick"],
)
def test_a_wrong_length_is_told_from_a_change_of_speed_on_purpose(bounce, is_fault):
    sides = [Block.from_points(str(y), [(-900, y - 300), (900, y + 300)], 6) for y in (0, 70)]
    run = ShapedGame(Scene((Ball(0, 35, 1, 3, 14, 14),), tuple(sides)), 120, bounce).recorded()
    assert len(run.turns()) > 1
    assert verdicts(run) == ({("speed", "normal-not-unit")} if is_fault else set())


@pytest.mark.parametrize("velocity", [True, False])
def test_balls_that_cling(velocity):
    game = clinging()
    (fault,) = findings(game.recorded(velocity), "fault")
    assert (fault.kind, fault.cause, fault.ball) == ("stuck", "balls-cling", 0)
    game.guards_balls = True
    assert not faults(game.recorded(velocity))


def test_balls_that_settle_side_by_side_do_not_cling():
    scene = make_scene("ramps", 3, 0.08, balls=3)
    game = ShapedGame(scene, 500, lambda v, n, _: v - n * (1.7 * v.dot(n)), walls_too=True)
    assert not faults(game.recorded())


def test_a_poor_fit_to_whole_pixels_is_no_phantom():
    assert not faults(ShapedGame(make_scene("ramps", 3, 0.08), 500).recorded(False, digits=0))


def test_balls_cling_under_a_solver_with_no_guard():
    scene = clinging().scene
    assert verdicts(carom.simulate(scene, "overlap-flip", 80)) == {("stuck", "balls-cling")}
    assert not faults(carom.simulate(scene, "exact", 80))


@pytest.mark.parametrize("velocity", [True, False])
def test_a_log_shows_whether_balls_collide(velocity):
    scene = make_scene("empty", 1, balls=6)
    assert ShapedGame(scene, 400).recorded(velocity).scene.balls_collide
    through = ShapedGame(scene.replace(balls_collide=False), 400).recorded(velocity)
    assert not through.scene.balls_collide


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize(("velocity", "digits"), [(True, 9), (True, 0), (False, 9), (False, 0)])
def test_a_log_shows_its_gravity(velocity, digits, late):
    game = ShapedGame(make_scene("empty", 1, 0.25), 300, gravity_late=late)
    run = game.recorded(velocity, digits)
    assert run.scene.gravity == pytest.approx((0, 0.25), abs=1e-6 if digits else 0.005)
    assert "gravity adds (0, 0.25)" in learnt(run)
    # A copy of a frame flies on as the game did.
    copy = carom.simulate(run.scene_at(3), "exact", 8)
    assert math.dist(copy.ball_at(8).position, run.ball_at(11).position) < (1e-6 if digits else 2)


@pytest.mark.parametrize(("velocity", "digits"), [(True, 9), (False, 9), (False, 0)])
def test_straight_flight_has_no_gravity(velocity, digits):
    run = ShapedGame(make_scene("bricks", 2), 400).recorded(velocity, digits)
    assert run.scene.gravity == (0, 0)


def test_a_ball_that_mostly_rolls_still_shows_true_gravity():
    scene = Scene((Ball(0, 60, 0, 0, 14, 14),), (SLOPE,), gravity=Vec(0, 0.2))
    run = ShapedGame(scene, 100, BUGS["no-restitution"][1]).recorded()
    assert run.scene.gravity == pytest.approx((0, 0.2))


def test_a_ball_that_mostly_slides_on_a_floor_still_shows_gravity():
    scene = Scene(
        (Ball(0, 0, 1, 0, 14, 14),), (Block("floor", -50, 60, 2000, 20),), gravity=Vec(0, 0.4)
    )
    game = ShapedGame(scene, 900, lambda v, n, _: v - n * (1.5 * v.dot(n)))
    for run in game.recorded(), game.recorded(velocity=False):
        assert run.scene.gravity == pytest.approx((0, 0.4), abs=0.01)
        assert not faults(run)


def test_an_excerpt_keeps_outlines_gravity_and_colliding_balls():
    run = ShapedGame(make_scene("bricks", 1, 0.08, balls=3), 200).recorded()
    excerpt = pack(cut_excerpt(run, carom.judge(run), range(50, 150)))
    kept = RecordedExcerpt(run.scene.replace(excerpt=excerpt))
    assert (kept.scene.gravity, kept.scene.balls_collide) == (run.scene.gravity, True)
    assert list(kept.blocks_at(120)) == list(run.blocks_at(120))
    assert kept.turns(52, 149) == run.turns(52, 149)


def test_a_fork_and_a_match_keep_gravity_and_outlines():
    run = ShapedGame(make_scene("bricks", 1, 0.08), 500).recorded()
    assert best_match(run).same_turn == 1
    scene = fork(run, 100).scene
    assert scene.gravity == pytest.approx((0, 0.08))
    assert [block.points for block in scene.blocks] == [b.points for b in LEVELS["bricks"]]


def test_what_should_have_happened_falls_too():
    game = on_a_ramp("no-restitution", 0.05)
    run = game.simulated()
    fault = findings(run, "fault")[0]
    right = carom.simulate(game.scene, "exact", fault.frame + 9).ball_at(fault.frame + 9)
    assert expected(run, fault, 10).ball_at(10).position == pytest.approx(right.position)


def test_slants_teach_no_wall_and_no_hitbox():
    run = ShapedGame(make_scene("polygons", 4), 1500).recorded()
    assert (run.scene.arena, run.house_rules.remarks) == (make_scene("empty").arena, ())
