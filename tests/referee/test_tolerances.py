"""Each tolerance has a case just inside it and one just outside. The ball's radius is 8."""

import dataclasses
import math

import pytest

from carom import Vec
from carom.geometry import rotate
from carom.tolerances import Tolerances
from flights import BESIDE, BRICK, PADDLE, SOLID, Flight, arena, faults, findings, kinds, learnt
from helpers import scene
from shaped_games import ShapedGame, on_a_ramp, reflect

PAIRS = {}


def pair(inside, outside):
    """The function gives what the referee makes of a value; each argument is (value, verdict)."""

    def register(function):
        PAIRS[function.__name__] = function, inside, outside

    return register


@pair((6e-5, []), (1e-4, ["wedged"]))
def touch(depth):
    return kinds(Flight((130, 92 + depth), SOLID).fly((0, -3), 4))


@pair((0.0015, []), (0.0025, ["unsure"]))
def same_state(error):
    """Two bounces in one step, which only `exact` can vouch for."""
    flight = Flight((10, 50), arena=arena(size=(20, 100))).fly((9, 1), 0)
    return kinds(flight.to((11 + error, 51)))


@pair((0.07, 0), (0.09, 1))
def straight(kink):
    path = Flight((0, 0)).fly((1, kink / 2), 4).fly((1, 0), 4)
    return len(path.recorded(velocity=False).turns())


@pair((0.24, ["seam"]), (0.26, ["wrong-block"]))
def seam(gap):
    x = 164 + math.sqrt((8 + gap) ** 2 - 64)
    return kinds(Flight((x, 84), BRICK, BESIDE).fly((0, 4), 2).hits("a").fly((0, -4), 4))


@pair((0.95, []), (1.05, ["phantom"]))
def near_miss(gap):
    return faults(Flight((92 - gap, 108), SOLID).fly((0.01, 2), 3).fly((-1, 1.732), 4))


@pair((3.9, ["graze"]), (4.1, ["no-bounce"]))
def graze(depth):
    return kinds(Flight((80, 92 + depth), SOLID).fly((6, 0), 20))


@pair((15.5, ["phantom", "phantom"]), (16.5, []))
def in_the_open(gap):
    wall = {"id": "a", "rect": [-500, 0, 900, 10]}
    flight = Flight((0, 18 + gap), wall, arena={"rect": [-500, -500, 2000, 2000]})
    return faults(flight.fly((4, 0), 10).fly((-4, 0), 30).fly((4, 0), 50).recorded())


@pair((47.5, True), (48.5, False))
def paddle_depth(height):
    return "rides" in learnt(riding(12, height).recorded())


def riding(steps, height=8):
    flight = Flight((150, 100 - height - 4)).logs(blocks=[PADDLE]).fly((0, 4))
    for step in range(1, steps + 1):
        paddle = PADDLE | {"rect": [100 + 3 * step, 100, 100, 12]}
        flight.to((150 + 3 * step, 100 - height)).logs(blocks=[paddle])
    return flight.fly((0, -4), 9)


@pair((3.9, []), (5.1, ["phantom"]))
def early_or_late(gap):
    return faults(Flight((130, 80 - gap), SOLID).fly((0, 4), 3).fly((0, -4), 4))


@pair((2, ["stuck", "stuck"]), (3, ["phantom", "phantom"]))
def repeat(steps):
    back = Flight((130, 80), SOLID).fly((0, 4), 3).fly((0, -4), steps).fly((0, 4), 1)
    zigzag = Flight((0, 0)).fly((4, 4), 3).fly((4, -4), steps).fly((4, 4), steps).fly((4, -4), 5)
    return faults(back) + faults(zigzag)


@pair((3, ["phantom"]), (4, ["phantom", "phantom"]))
def quiet(steps):
    return faults(Flight((0, 0)).fly((4, 4), 3).fly((-4, 4), steps).fly((-4, -4), 5))


@pair((2, []), (3, ["slide"]))
def slide(steps):
    flight = Flight((104, 76), SOLID, rules={"speed": "free"}).fly((3, 8), 2)
    return [k for k in faults(flight.fly((3, 0), steps).fly((3, -8), 4)) if k == "slide"]


@pair((1, False), (2, True))
def ride(steps):
    return "rides" in learnt(riding(steps).recorded())


@pair((4, []), (5, ["drift"]))
def flight(steps):
    path = Flight((0, 0)).fly((2.9, 0), 0)
    for step in range(1, steps + 1):
        path.to((2 * step, 0))
    return kinds(path)


@pair((9, False), (10, True))
def rest(frames):
    return "waits" in learnt(Flight((0, 0)).fly((3, 3), 5).wait(frames).fly((3, 3), 5).recorded())


@pair((595, ["late"]), (605, ["escape"]))
def escape(steps):
    flight = Flight((390, 50), arena=arena()).fly((1, 0), 18 + steps).fly((-1, 0), 700)
    return kinds(flight)


def shuttle(frames, speed):
    """To and fro between the side walls, creeping toward the open side."""
    path, left, sign = Flight((8, 50), arena=arena("bottom")), frames, 1
    while left:
        steps = min(left, round(384 / speed))
        path.fly((sign * speed, 0.01), steps)
        left, sign = left - steps, -sign
    return [kind for kind in kinds(path) if kind == "stall"]


@pair((590, []), (610, ["stall"]))
def stall(frames):
    return shuttle(frames, 8)


@pair((780, []), (820, ["stall"]))
def stall_crossings(frames):
    return shuttle(frames, 4)


@pair((1.0045, []), (1.0055, ["speed"]))
def speed(factor):
    return faults(Flight((130, 80), SOLID).fly((0, 4), 3).fly((0, -4 * factor), 4))


@pair((0.0085, []), (0.0095, ["phantom"]))
def turn(radians):
    return faults(Flight((0, 0)).fly((4, 0), 3).fly(Vec.polar(4, math.degrees(radians)), 4))


@pair((0.048, []), (0.052, ["wrong-side"]))
def unseen(share):
    vx, vy = Vec.polar(4, math.degrees(math.acos(share)))
    return faults(Flight((130, 92 - 3 * vy), SOLID).fly((vx, vy), 3).fly((-vx, -vy), 4))


@pair((0.24, []), (0.26, ["phantom"]))
def soft(share):
    vx, vy = Vec.polar(4, math.degrees(math.acos(share / 2)))
    far = {"id": "far", "rect": [-300, 300, 600, 9]}, {"id": "side", "rect": [300, 0, 9, 9]}
    return faults(Flight((0, 0), *far).fly((vx, vy), 9).fly((-vx, vy), 9).recorded())


def at_the_corner(before, after):
    """It meets the corner (100, 100) where the normal is (−0.6, −0.8), and breaks the brick."""
    start = Vec(95.2, 93.6) - Vec(*before) * 2
    flight = Flight(start, BRICK, rules={"speed": "free"})
    return faults(flight.fly(before, 2).hits("a").fly(after, 6))


@pair((0.48, ["no-bounce"]), (0.52, []))
def deflection(share):
    toward = 0.6 * 3 + 0.8 * 3
    return at_the_corner((3, 3), Vec(3, 3) + Vec(-0.6, -0.8) * (share * toward))


@pair((0.82, []), (0.78, ["corner"]))
def along_normal(cosine):
    change = Vec.polar(9, Vec(-0.6, -0.8).angle + math.degrees(math.acos(cosine)))
    flight = Flight((89.2, 87.6), BRICK, rules={"speed": "free"})
    return kinds(flight.fly((3, 3), 2).hits("a").fly(Vec(3, 3) + change, 6))


@pair((1.09, []), (1.13, ["units"]))
def pace(factor):
    path = Flight((0, 0)).fly((5.01, 0), 0)
    for step in range(1, 20):
        path.to((5.01 * factor * step, 0))
    return kinds(path.recorded())


@pair((1.9, "tests-the-end"), (2.1, "long-frame"))
def long_frame(factor):
    thin = {"id": "a", "rect": [0, 100, 200, 2]}
    path = Flight((50, 88 - 16 * 9), thin).fly((0, 16), 9).to((50, 88 + 16 * factor))
    for frame in path.fly((0, 16), 9).frames:
        frame["keys"] = {"dt": 1}
    path.frames[10]["keys"] = {"dt": factor}
    return findings(path.recorded(), "fault")[0].cause


def to_and_fro(gaps):
    """Between the side walls, turning with these gaps. A step is 2, so a gap of 4 is too early."""
    path, x = Flight((200, 150), arena=arena()), 200
    for count, gap in enumerate(gaps):
        there = 8 + gap if count % 2 else 392 - gap
        path.fly((math.copysign(2, there - x), 0), abs(there - x) // 2)
        x = there
    return path.fly((2, 0), 9).recorded()


@pair((3, False), (5, True))
def most(wrong):
    return "hitbox" not in kinds(to_and_fro([8] * (20 - wrong) + [20] * wrong))


@pair((4, False), (6, True))
def misfit(count):
    """So many of 20 turns fit only a ball that is 8 px further right. The rest fit either."""
    path, x = Flight((200, 150), arena=arena()), 200
    for turn in range(20):
        there = (-8 if turn < count else 0) if turn % 2 else (384 if turn < count else 392)
        path.fly((math.copysign(8, there - x), 0), abs(there - x) // 8)
        x = there
    return "hitbox" in kinds(path.fly((8, 0), 9).recorded())


@pair((2, False), (3, True))
def several(blocks):
    bricks = [{"id": str(n), "rect": [30 * n, 200, 20, 9]} for n in range(blocks)]
    return "new level" in learnt(
        Flight((0, 0)).fly((3, 3), 4).logs(blocks=bricks).fly((3, 3)).recorded()
    )


@pair((0.9, 0), (1.1, 1))
def weight(speed):
    """Gravity adds 0.5 in a frame, and the bounce changes the velocity by twice this speed."""
    start = scene([130, 91.9], [2, speed - 0.5], SOLID, gravity=[0, 0.5])
    return len(ShapedGame(start, 1).simulated().turns())


@pair((12, []), (13, ["wrong-side"]))
def off_normal(degrees):
    """A twentieth of the speed, which no player sees, adds about two degrees."""
    game = on_a_ramp("none")
    game.bounce = lambda v, n, _: reflect(v, rotate(n, degrees, (0, 0)))
    return faults(game.simulated())


@pytest.mark.parametrize("name", [field.name for field in dataclasses.fields(Tolerances)])
def test_just_inside_and_just_outside(name):
    verdict_on, *cases = PAIRS[name]
    assert [verdict_on(value) for value, _ in cases] == [verdict for _, verdict in cases]
