"""What a game does on purpose is said once and not blamed. A bug is found through all of it."""

import pytest

import carom
from carom.files.recordings import RecordingReader
from carom.referee import Referee
from flights import BESIDE, BRICK, PADDLE, SOLID, Flight, arena, coverage, faults, findings, learnt
from games import Game
from helpers import write_lines

HABITS = {
    "speeds up": ({"speeds_up": True}, "speed changes"),
    "serves": ({"misses": True}, "is served"),
    "pauses": ({"pauses": True}, "paused, for 58 frames"),
    "rides": ({"rides": True}, "rides the paddle for 4"),
    "levels": ({"levels": True, "seed": 2, "frames": 1500}, "is served"),
    "lasers": ({"lasers": True}, "no ball in reach"),
    "explodes": ({"explodes": True}, "no ball in reach"),
    "no arena": ({"arena": False, "misses": True}, "no wall at x = "),
    "no paddle": ({"paddle": False, "misses": True}, "no paddle at y = 32"),
    "list places": ({"ids": "places"}, "places in a list"),
    "slides": ({"slides": True, "ids": "none", "frames": 400}, "no ids move"),
    "whole pixels": ({"digits": 0}, "whole pixels"),
    "tenths": ({"digits": 1}, "rounded to 0.1"),
    "metres": ({"scale": 0.01}, "too small to be in pixels"),
    "gravity": ({"gravity": 0.08}, "curves"),
    "uneven": ({"uneven": True}, "differ in length"),
    "uneven, whole pixels": ({"uneven": True, "digits": 0}, "differ in length"),
    "uneven with dt": ({"uneven": True, "dt": True}, ""),
    "frames logged thrice": ({"repeats": 3, "frames": 400}, ""),
    "slow, whole pixels": ({"speed": 0.7, "digits": 0, "frames": 1500}, "whole pixels"),
}


def game(habit, **more):
    return Game(**{"frames": 900} | HABITS[habit][0] | more).record()


@pytest.mark.parametrize("velocity", [True, False], ids=["velocities", "positions"])
@pytest.mark.parametrize("habit", HABITS)
def test_a_sound_game_is_quiet_and_its_habit_is_said_once(habit, velocity):
    run = game(habit, velocity=velocity)
    assert [
        f for f in findings(run) if f.severity == "fault" or f.kind in ("units", "hitbox")
    ] == []
    assert coverage(run).bounces_judged >= 4
    words = HABITS[habit][1] if velocity or habit != "speeds up" else "no velocities"
    assert not words or learnt(run).count(words) == 1


def test_a_game_with_no_habits_is_told_of_none():
    assert learnt(Game(frames=900).record()) == ""
    assert learnt(Game(frames=900, velocity=False).record()).count(".") == 2


@pytest.mark.parametrize("velocity", [True, False], ids=["velocities", "positions"])
@pytest.mark.parametrize("habit", ["speeds up", "serves", "lasers", "no arena", "whole pixels"])
def test_no_habit_excuses_a_wrong_side(habit, velocity):
    def step(ball, blocks, trace):
        before = ball.velocity
        hits = carom.solvers.exact.step(ball, blocks, trace)
        if any(block.health for block in hits) and ball.vx == before.x:
            ball.velocity = -before
        return hits

    assert "wrong-side" in faults(game(habit, solver=step, velocity=velocity, box=True, frames=300))


def bounce(speed_after=4):
    return Flight((130, 60), SOLID).fly((0, 4), 8).fly((0, -speed_after), 8)


def test_a_rule_that_is_given_wins():
    assert faults(bounce(5).recorded()) == []
    assert faults(bounce(5).recorded(rules={"speed": "constant"})) == ["speed"]
    assert learnt(bounce(5).recorded(rules={"speed": "free"})) == ""
    assert learnt(bounce(5).recorded(rules={"ignore": ["house-rule"]})) == ""


def test_a_log_that_lists_what_it_removes_is_held_to_that():
    far = [{"id": name, "rect": [300, y, 20, 9], "health": 1} for name, y in (("x", 0), ("y", 30))]

    def shooting(**hint):
        flight = Flight((0, 0), *far).fly((3, 3), 5).hits("x").logs(**hint)
        return flight.fly((3, 3), 9).hits("y").fly((3, 3), 5).recorded()

    assert faults(shooting()) == []
    assert faults(shooting(removed=["x"])) == ["phantom"]


def test_one_far_block_that_breaks_at_a_bounce_is_the_wrong_block():
    far = {"id": "far", "rect": [300, 0, 20, 9], "health": 1}
    flight = Flight((130, 60), BRICK, far).fly((0, 4), 8).hits("far").fly((0, -4), 8)
    assert faults(flight.recorded()) == faults(flight) == ["wrong-block"]


def lost(start, velocity, steps, *blocks, **header):
    return (
        Flight(start, *blocks, **header).fly(velocity, steps).to((300, 30), (1, 3)).fly((1, 3), 6)
    )


LOW_PADDLE = PADDLE | {"rect": [300, 200, 80, 10]}


@pytest.mark.parametrize(
    ("flight", "is_a_serve"),
    [
        (lost((50, 250), (0, 4), 10, arena=arena("bottom")), True),
        (lost((50, 100), (0, 4), 10, arena=arena("bottom")), False),
        (lost((50, 298), (1, -2), 4, arena=arena("bottom")), False),
        (lost((50, 150), (0, 4), 10, LOW_PADDLE, arena=arena("bottom")), True),
        (lost((50, 130), (0, 4), 10, LOW_PADDLE, arena=arena("bottom")), False),
        (lost((300, 30), (-4, 2), 30, arena=arena()), True),
        (lost((50, 100), (0, 4), 10, arena=arena()).to((301, 50)).wait(12), False),
        (Flight((50, 50), arena=arena()).fly((3, 3), 5).to((300, 30)).wait(12), True),
    ],
    ids=[
        "edge",
        "middle",
        "going up",
        "by the paddle",
        "short of it",
        "start",
        "late wait",
        "wait",
    ],
)
def test_a_jump_is_a_serve_only_if_something_marks_it(flight, is_a_serve):
    assert faults(flight.recorded()) == ([] if is_a_serve else ["teleport"])


def test_a_ball_that_is_put_on_top_of_the_paddle_is_not_served():
    paddle = PADDLE | {"rect": [100, 270, 100, 24]}
    flight = Flight((72, 276), paddle, arena=arena("bottom")).fly((4, 2), 5)
    assert faults(flight.to((96, 262), (4, -2)).fly((4, -2), 6).recorded()) == ["teleport"]


def test_a_new_level_explains_a_jump_and_the_blocks_that_go():
    level = [{"id": f"n{n}", "rect": [30 * n, 0, 20, 9]} for n in range(4)]
    flight = Flight((50, 50), BRICK, arena=arena()).fly((-2, 3), 9).to((300, 200), (1, 3))
    run = flight.logs(blocks=level).fly((1, 3), 9).recorded()
    assert (faults(run), "A new level begins once, from frame 10" in learnt(run)) == ([], True)


def test_the_default_open_side_does_not_make_pong_an_escape():
    paddle = PADDLE | {"rect": [380, 0, 10, 60]}
    flight = Flight((200, 250), paddle, arena=arena("bottom")).fly((3, 3), 14).fly((3, -3), 80)
    run = flight.recorded()
    assert (faults(run), run.scene.arena.open) == ([], ("right",))
    assert "no wall at y = 300" in learnt(run)
    assert "open behind the paddle, at the right" in learnt(run)
    flight.blocks = ()
    assert faults(flight.recorded()) == ["escape"]


def test_a_wall_that_has_turned_the_ball_is_not_taken_for_open():
    paddle = PADDLE | {"rect": [380, 0, 10, 60]}
    flight = Flight((380, 150), paddle, arena=arena()).fly((4, 0), 3).fly((-4, 0), 96)
    assert faults(flight.fly((4, 0), 120).recorded()) == ["escape"]


def rally(top, bottom=292, **header):
    flight = Flight((50, top + 40), **{"arena": arena()} | header)
    steps = (bottom - top) // 4
    flight.fly((0, -4), 10)
    for _ in range(2):
        flight.fly((0, 4), steps).fly((0, -4), steps)
    return flight.fly((0, 4), 5)


def test_a_wall_is_moved_to_where_the_ball_turns_and_both_readings_are_said():
    run = rally(48, y_axis="up").recorded()
    assert (faults(run), run.scene.arena.rect.top) == ([], 40)
    assert "at y = 40, short of the floor. Either the arena" in learnt(run)
    assert coverage(run).bounces_judged == 5


def test_no_wall_is_learnt_in_front_of_a_brick():
    flight = rally(48)
    flight.blocks = ({"id": "behind", "rect": [200, 0, 20, 9]},)
    run = flight.recorded()
    assert (run.scene.arena.rect.top, faults(run)) == (0, [])
    assert coverage(run).bounces_not_judged == {"where nothing was logged": 3}


def test_a_jitter_is_stuck_though_nothing_is_logged_there():
    flight = Flight((50, 100)).fly((2, 4), 9)
    for turn in range(7):
        flight.fly((2, 4 if turn % 2 else -4))
    for velocity in (True, False):
        (fault,) = findings(flight.fly((2, -4), 5).recorded(velocity), "fault")
        assert (fault.kind, fault.frame) == ("stuck", 9)


def test_turns_where_a_brick_stood_are_phantoms_unless_the_ball_flies_through_such_places():
    def haunted(flies_through):
        flight = Flight((130, 30), BRICK, BESIDE, arena=arena()).fly((0, 2), 31).hits("a")
        for _ in range(2):
            flight.fly((0, -2), 42).fly((0, 2), 42)
        return flight.fly((0, 2 if flies_through else -2), 20).fly((0, -2), 1).recorded()

    assert [f.cause for f in findings(haunted(False), "fault")] == ["broken-block"] * 2
    assert faults(haunted(True)) == []


def test_a_brick_that_takes_several_hits_is_not_taken_for_spared():
    def at_the_seam(earlier_hits):
        tough = {"id": "t", "rect": [100, 100, 64, 32]}
        flight = Flight((130, 8), tough, BESIDE, size=[16, 16], arena=arena())
        for _ in range(earlier_hits):
            flight.fly((0, 4), 21).fly((0, -4), 21)
        flight.fly((0, 4), 0).to((130, 12)).logs(event="put").to((142, 80), (6, 8)).logs(
            event="put"
        )
        flight.fly((6, 8), 1).to((160, 98), (6, -8)).hits("b").fly((6, -8), 5)
        return faults(flight.logs(blocks=[], event="end").recorded())

    assert (at_the_seam(2), at_the_seam(3)) == (["wrong-block"], [])


def test_a_game_that_breaks_blocks_from_afar_is_held_to_turn_there():
    rows = [{"id": str(n), "rect": [20 + 90 * n, 0, 60, 20], "health": 1} for n in range(4)]
    flight = Flight((50, 40), *rows, arena=arena()).fly((0, -2), 0)
    for n in range(4):
        flight.to((50 + 90 * n, 44), (0, -2)).logs(event="put").fly((0, -2), 6).hits(str(n))
        flight.fly((0, 2 if n < 3 else -2), 4)
    assert faults(flight.recorded())[-1] == "no-bounce"


def test_a_ball_that_is_moved_to_suit_the_log_says_what_that_excuses():
    flight = Flight((192, 142), SOLID | {"rect": [250, 0, 9, 141]}, arena=arena())
    flight.fly((2, 0), 96)
    for _ in range(2):
        flight.fly((-2, 0), 192).fly((2, 0), 192)
    (warning,) = [f for f in findings(flight.fly((-2, 0), 5).recorded()) if f.kind == "hitbox"]
    assert "Carom has moved the ball" in warning.message
    assert "If the log is right, there " in warning.message


def test_a_smaller_hitbox_is_said_but_the_ball_is_judged_as_logged():
    flight = Flight((200, 142), SOLID | {"rect": [250, 0, 9, 139]}, arena=arena())
    flight.fly((1, 0), 197)
    for _ in range(2):
        flight.fly((-1, 0), 394).fly((1, 0), 394)
    found = findings(flight.fly((-1, 0), 12).recorded())
    assert "It is judged as logged" in next(f.message for f in found if f.kind == "hitbox")
    assert {f.kind for f in found if f.severity == "fault"} == {"no-bounce"}


@pytest.mark.parametrize("velocity", [True, False], ids=["velocities", "positions"])
def test_a_growing_log_is_judged_as_the_whole_one_is(velocity):
    lines = list(
        Game(
            "overlap-flip", 900, box=True, misses=True, rides=True, arena=False, velocity=velocity
        ).lines()
    )
    reader = RecordingReader(write_lines("run.jsonl", lines[:3]))
    referee = Referee(reader.read())
    for count in range(40, len(lines) + 37, 37):
        write_lines("run.jsonl", lines[:count])
        run = reader.read()
        referee.rewind(run.changed_from)
        referee.advance(run.last_frame)
    assert referee.findings() == carom.judge(carom.load_recording("run.jsonl"))
    assert faults(run)
