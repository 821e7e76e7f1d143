"""Each rule, with a path that breaks it and one beside it that does not."""

import pytest

import carom
from flights import BESIDE, BRICK, PADDLE, SOLID, Flight, arena, faults, findings, kinds
from helpers import scene

BOX = [16, 16]
FREE = {"speed": "free"}
ABOVE = {"id": "c", "rect": [100, 68, 64, 30], "health": 1}


def test_stuck_begins_at_its_first_turn_though_that_was_right():
    flight = Flight((150, 80), PADDLE).fly((1, 4), 5)
    for turn in range(9):
        flight.fly((1, 4 if turn % 2 else -4))
    (fault,) = findings(flight.fly((1, -4), 9))
    assert (fault.kind, fault.frame, fault.key_frame, fault.blocks) == ("stuck", 5, 6, ["p"])
    assert fault.message.startswith("Turned 9 times on paddle 'p' in frames 5 to 13")


def test_stuck_takes_in_slow_turns_on_its_block_and_not_a_bounce_off_another():
    flight = Flight((12, 76), SOLID | {"rect": [0, 100, 300, 60]}, arena=arena())
    flight.fly((-2, 4), 2).fly((2, 4), 2).fly((2, 4), 8).fly((2, -4), 4).fly((2, 4), 4)
    (fault,) = findings(flight.fly((2, -4), 12), "fault")
    assert (fault.kind, fault.frame) == ("stuck", 12)
    assert "3 times" in fault.message


def test_quick_bounces_between_two_blocks_are_no_jitter():
    walls = SOLID, {"id": "b", "rect": [100, 50, 64, 30]}
    flight = Flight((110, 88), *walls)
    for turn in range(6):
        flight.fly((2, -4 if turn % 2 else 4))
    assert faults(flight) == []


def test_two_wrong_bounces_that_break_two_bricks_are_no_jitter():
    below = {"id": "d", "rect": [100, 132, 64, 32], "health": 1}
    flight = Flight((84, 128), BRICK, below, size=BOX).fly((5, 2), 2).hits("a")
    assert faults(flight.fly((1, -5.29)).hits("d").fly((1, 5.29), 5)) == ["wrong-side"]


def test_an_escape_that_began_as_a_jitter_is_stuck():
    flight = Flight((386, 50), arena=arena()).fly((4, 0), 3).fly((-4, 0)).fly((4, 0), 12)
    assert faults(flight) == ["stuck"]


def test_a_brick_that_breaks_with_no_turn_is_a_fault_whatever_the_next_one_does():
    def upward(*first_hits):
        flight = Flight((130, 160), BRICK, ABOVE).fly((0, -10), 4).hits(*first_hits)
        return flight.fly((0, -10)).hits("c", *{"a"} - {*first_hits}).fly((0, 10), 9)

    assert [(f.kind, f.frame) for f in findings(upward("a"), "fault")] == [("no-bounce", 4)]
    assert faults(upward()) == []


@pytest.mark.parametrize("after", [(0.5, -5), (1.5, -5), (-0.2, -5), (-0.5, -5)])
def test_two_flips_that_cancel_with_or_without_a_small_turn(after):
    flight = Flight((163, 150), BRICK, BESIDE, size=BOX, rules=FREE).fly((0.5, -5), 3)
    (fault,) = findings(flight.hits("a", "b").fly(after, 9), "fault")
    assert fault.kind == ("wrong-side" if after[0] == -0.5 else "no-bounce")


def test_damage_may_come_a_frame_before_its_turn_or_after_it():
    def bounce(damage_at):
        flight = Flight((130, 76), BRICK).fly((0, 4), 7).fly((0, -4), 9)
        flight.frames[damage_at]["hits"] = ("a",)
        return faults(flight)

    assert [bounce(frame) for frame in (5, 6, 7, 8)] == [["no-bounce"], [], [], []]


def test_a_ball_that_has_bounced_may_break_what_it_brushes_but_not_what_it_runs_into():
    side = {"id": "s", "rect": [146, 60, 20, 30], "health": 1}

    def leaving(vx, x):
        flight = Flight((x - 2 * vx, 84), SOLID, side, size=BOX).fly((vx, 4), 2).fly((vx, -4), 2)
        return faults(flight.hits("s").fly((vx, -4), 9))

    assert (leaving(0, 138), leaving(3, 133)) == ([], ["no-bounce"])


def test_a_turn_on_a_wall_does_not_answer_a_brick_that_it_goes_on_into():
    brick = BRICK | {"rect": [336, 100, 64, 32]}

    def in_the_corner(after):
        flight = Flight((384, 146), brick, size=BOX, arena=arena()).fly((4, -4), 2)
        return faults(flight.hits("a").fly(after, 9))

    assert (in_the_corner((-4, -4)), in_the_corner((-4, 4))) == (["no-bounce"], [])


def test_one_turn_on_both_axes_explains_two_bricks_broken_in_turn():
    side = {"id": "s", "rect": [150, 60, 20, 38], "health": 1}
    flight = Flight((134, 80), BRICK, side, size=BOX).fly((4, 4), 2).hits("s").fly((4, 4))
    assert faults(flight.hits("a").fly((-4, -4), 9)) == []


def test_a_face_still_to_come_does_not_excuse_a_turn_on_the_block_that_broke():
    floor = {"id": "f", "rect": [40, 131, 60, 20]}

    def side_hit(*hits):
        flight = Flight((84, 112), BRICK, floor, size=BOX).fly((5, 4), 2)
        return faults(flight.hits(*hits).fly((5, -4), 2))[:1]

    assert side_hit("a") == ["wrong-side"]
    assert side_hit() != ["wrong-side"]


def test_a_seam_is_no_corner_but_a_gap_is():
    def straight_back(apart):
        other = BESIDE | {"rect": [164 + apart, 100, 64, 32]}
        flight = Flight((163.5, 84), BRICK, other, size=BOX).fly((2, 5), 2)
        return kinds(flight.hits("a", "b").fly((-2, -5), 6))

    assert straight_back(0) == ["wrong-side"]
    assert "corner" in straight_back(9)


def test_a_corner_allows_either_axis_only_until_the_ball_is_deep_in():
    def entering(steps):
        flight = Flight((88, 98), BRICK, size=BOX).fly((4, 1), steps)
        return faults(flight.hits("a").fly((4, -1), 20))

    assert (entering(2), entering(6)) == ([], ["wrong-side"])


def test_a_round_block_is_not_cleared_by_turning_into_it():
    bumper = {"id": "o", "circle": [100, 100, 30]}
    flight = Flight((58, 88), bumper, rules=FREE).fly((6, -1), 1)
    assert faults(flight.fly((6, 1), 3)) == ["wrong-side"]


def test_a_paddle_may_turn_the_ball_any_way_but_out_of_play():
    paddle = PADDLE | {"rect": [100, 250, 100, 12]}

    def off_its_end(vy, after):
        flight = Flight((84, 256 - 2 * vy), paddle, size=BOX, arena=arena("bottom"))
        return faults(flight.fly((4, vy), 2).fly(after, 2))[:1]

    assert (off_its_end(2, (4, -2)), off_its_end(-2, (4, 2))) == ([], ["wrong-side"])


def test_a_paddle_may_steer_a_ball_that_has_just_bounced_off_the_wall_beside_it():
    paddle = PADDLE | {"rect": [0, 250, 100, 12]}

    def then(*legs):
        flight = Flight((16, 236), paddle, size=BOX, arena=arena("bottom"), rules=FREE)
        flight.fly((-4, 4), 2).fly((4, 4), 1)
        for velocity, steps in legs:
            flight.fly(velocity, steps)
        return faults(flight)

    assert then(((-1, -5), 3)) == []
    assert then(((-1, -5), 1), ((-1, 5), 1), ((-1, -5), 2)) == ["stuck"]


def test_a_ball_that_sinks_through_the_paddle_and_bounces_off_the_floor_has_not_bounced():
    paddle = PADDLE | {"rect": [100, 280, 100, 12]}

    def falling(steps):
        return faults(Flight((150, 264), paddle, arena=arena()).fly((0, 4), steps).fly((0, -4), 12))

    assert (falling(5), falling(7)) == ([], ["no-bounce"])


def test_a_turn_beyond_a_block_does_not_answer_it():
    thin = {"id": "t", "rect": [100, 0, 2, 200]}

    def turning_at(x):
        flight = Flight((80, 100), thin).fly((x - 80, 0), 1)
        return faults(flight.fly((80 - x, 0), 0).to((x, 100), (80 - x, 0)))

    assert (turning_at(104), turning_at(125)) == ([], ["tunnel"])


def test_a_game_that_moves_one_axis_at_a_time_may_touch_what_the_path_misses():
    def passing(x):
        return faults(Flight((x, 87), SOLID, size=BOX).fly((8, 8), 1).fly((8, -8), 3))

    assert (passing(171), passing(174)) == ([], ["phantom"])


def test_a_wedged_note_excuses_only_the_block_that_the_ball_began_in():
    far = {"id": "far", "rect": [100, 60, 64, 20]}
    assert kinds(Flight((130, 104), SOLID, far).fly((0, -4), 3)) == ["wedged"]
    assert kinds(Flight((130, 104), SOLID, far).fly((0, -4), 20)) == ["no-bounce"]


def test_a_crush_excuses_the_blocks_of_the_crush_and_no_later_one():
    paddle = {"id": "p", "rect": [316, 40, 60, 20], "velocity": [10, 0]}
    later = {"id": "later", "rect": [340, 80, 60, 10]}
    assert kinds(Flight((392, 50), paddle, later, arena=arena()).fly((0, 4), 5)) == ["wedged"]
    assert kinds(Flight((392, 50), paddle, later, arena=arena()).fly((0, 4), 20)) == ["no-bounce"]


def test_a_ball_in_a_gap_narrower_than_itself_is_wedged():
    def between(gap):
        other = {"id": "b", "rect": [100, 100 - gap - 20, 64, 20]}
        flight = Flight((130, 100 - gap / 2), SOLID, other).fly((2, 3), 0).logs(event="put")
        return kinds(flight.to((132, 100 - gap / 2), (-2, 3)))

    assert between(14) == ["wedged"]
    assert between(30) == ["phantom"]


def test_a_ball_that_a_paddle_pushes_along_is_wedged():
    paddle = {"id": "p", "rect": [30, 40, 60, 60], "velocity": [6, 0]}
    flight = Flight((98, 50), paddle).fly((0, 1), 0)
    for step in range(1, 5):
        flight.to((98 + 6 * step, 50 + step))
    (note,) = findings(flight)
    assert (note.kind, note.message[:23]) == ("wedged", "Was pushed along by blo")


def test_a_slide_needs_speed_along_the_face_and_no_other_bounce():
    def landing(after, *more):
        return faults(Flight((104, 76), SOLID, *more, rules=FREE).fly((3, 8), 2).fly(after, 6))

    assert (landing((3, 0)), landing((0, 0)), landing((3, -0.5))) == (["slide"], [], [])
    assert landing((-3, 0), {"id": "w", "rect": [118, 0, 9, 100]}) == []


def test_a_run_that_ends_in_a_block_is_unsure_until_the_centre_has_been_inside_twice():
    assert [kinds(Flight((130, 88), SOLID).fly((0, 4), steps)) for steps in (3, 4)] == [
        ["unsure"],
        ["no-bounce"],
    ]


@pytest.mark.parametrize("velocity", [True, False], ids=["velocities", "positions"])
def test_the_winning_hit_is_no_fault(velocity):
    def last_hit():
        return Flight((130, 60), BRICK).fly((0, 4), 9).hits("a")

    assert faults(last_hit().recorded(velocity)) == []
    assert faults(last_hit().wait(20).recorded(velocity)) == []
    assert faults(last_hit().fly((0, 4), 3).recorded(velocity)) == ["no-bounce"]
    assert faults(last_hit()) == ["no-bounce"]


def test_a_block_that_moves_may_speed_the_ball_on_and_break():
    chasing = {"id": "m", "rect": [30, 40, 60, 20], "velocity": [6, 0], "health": 1}
    assert faults(Flight((100, 50), chasing).fly((2, 0), 0).to((105, 50), (9, 0)).hits("m")) == []


def test_a_paddle_that_is_swung_far_may_carry_the_ball_as_far():
    def carried(vx):
        paddle = {"id": "p", "rect": [30, 40, 60, 60], "velocity": [vx, 0]}
        return faults(Flight((98, 50), paddle).fly((0, 1), 0).to((138, 51)))

    assert (carried(40), carried(10)) == ([], ["teleport"])


def test_a_ball_that_is_lost_is_no_longer_judged():
    flight = Flight((50, 290), arena=arena("bottom")).fly((0, 4), 5)
    assert faults(flight.fly((4, 0), 5)) == ["phantom"]
    assert faults(Flight((50, 290), arena=arena("bottom")).fly((0, 4), 6).fly((4, 0), 5)) == []


def test_an_ignored_change_of_speed_does_not_hide_what_follows():
    flight = Flight((130, 76), SOLID, rules={"ignore": ["speed"]}).fly((0, 4), 2).fly((0, 5), 20)
    assert faults(flight) == ["no-bounce"]


def test_with_y_up_it_says_floor_and_ceiling_and_names_faces_as_they_are_seen():
    def said(flight):
        return findings(flight)[0].message

    up = {"y_axis": "up", "arena": arena()}
    assert "through the floor" in said(Flight((50, 20), **up).fly((0, -4), 12))
    assert "through the ceiling" in said(Flight((50, 280), **up).fly((0, 4), 12))
    assert "the bottom face of block 'a'" in said(Flight((130, 80), SOLID, **up).fly((0, 4), 20))


def test_with_several_balls_it_says_which():
    balls = [{"position": [x, 80], "velocity": [0, 4], "radius": 8} for x in (0, 130)]
    start = carom.Scene.from_dict({"balls": balls, "blocks": [SOLID]})
    (fault,) = carom.judge(carom.simulate(start, lambda ball, blocks: ball.move(), 20))
    assert (fault.ball, fault.message[:14]) == (1, "Ball 1: Struck")


def test_a_stall_ends_when_the_ball_breaks_a_block_or_comes_to_the_paddle():
    def level_flight(*blocks):
        start = scene([200, 50], [7.3, 0.01], *blocks, arena=arena("bottom"))
        return [f.message for f in carom.judge(carom.simulate(start, "exact", 1000))]

    assert level_flight() == [
        "Flew for 1,000 frames, on average 0.1° off level, and neither broke a block nor came "
        "back to the paddle. Keep a least speed toward the paddle."
    ]
    assert level_flight({"rect": [0, 0, 9, 99], "health": 99}) == []
    assert level_flight({"rect": [100, 70, 50, 9], "paddle": True}) == []


def standing(depth=6, frames=6, slide=1, block=PADDLE):
    """A ball comes down into a block, and stands there while the block slides."""
    flight = Flight((150, 72 + depth), block).fly((0, 4), 5)
    for frame in range(1, frames + 1):
        flight.wait(1).logs(blocks=[block | {"rect": [100 + slide * frame, 100, 100, 12]}])
    return faults(flight.fly((0, -4), 9).recorded(velocity=False))


def test_a_ball_that_stands_inside_a_paddle_while_the_game_goes_on_is_stuck():
    assert standing() == ["stuck"]


@pytest.mark.parametrize(
    "other", [{"depth": 1}, {"frames": 2}, {"slide": 0}, {"block": SOLID}], ids=str
)
def test_a_catch_or_a_pause_is_not_stuck(other):
    assert "stuck" not in standing(**other)


def test_a_turn_on_a_paddle_does_not_answer_a_brick_that_it_goes_on_into():
    brick = BRICK | {"rect": [162, 70, 30, 28]}
    flight = Flight((146, 84), PADDLE, brick, size=BOX).fly((5, 4), 2)
    assert faults(flight.hits("a").fly((5, -4), 12)) == ["no-bounce"]


def test_quick_turns_in_the_open_are_a_jitter_only_if_they_share_an_axis():
    def turning(*legs):
        flight = Flight((0, 0)).fly((4, 4), 5)
        for leg in legs:
            flight.fly(leg, 2)
        return faults(flight.fly(legs[-1], 5))

    assert turning((4, -4), (4, 4), (4, -4)) == ["stuck"]
    assert turning((4, -4), (-4, -4), (-4, 4)) == ["phantom"]


def test_a_ball_that_all_but_ran_along_a_face_has_lost_nothing():
    def flattened(vy):
        flight = Flight((104, 92 - 2 * vy), SOLID | {"rect": [100, 100, 900, 32]}, rules=FREE)
        return faults(flight.fly((8, vy), 2).fly((8, 0), 100))

    assert (flattened(0.1), flattened(4)) == ([], ["slide"])


def test_a_serve_along_the_face_is_no_slide():
    def along(**keys):
        flight = Flight((104, 76), SOLID).fly((3, 8), 2).fly((3, 0), 2).logs(**keys)
        return faults(flight.fly((3, 0), 6).recorded())

    assert (along(), along(event="serve")) == (["slide"], [])


def test_a_ball_that_turns_between_a_paddle_and_a_wall_with_no_room_is_not_blamed():
    paddle = {"id": "p", "rect": [251, 100, 100, 16], "velocity": [9, 0], "paddle": True}
    run = carom.simulate(scene([382, 111], [4, -1], paddle, arena=arena()), "segment", 12)
    assert [(f.kind, f.blocks) for f in findings(run)] == [("wedged", ["wall-right", "p"])]


def test_quick_bounces_between_a_brick_and_a_paddle_are_no_jitter():
    brick = {"rect": [149, 153.53, 11.5, 31.51]}
    paddle = {"rect": [120, 114.5, 30, 24], "velocity": [4, 0], "paddle": True, "steer": 60}
    paddle["health"] = 2
    run = carom.simulate(scene([140, 146], [3, 5], brick, paddle, size=[16, 9]), "exact", 5)
    assert (len(run.hits), faults(run)) == (5, [])
