"""Find by experiment whether a ball falls, and whether two balls bounce off each other."""

from itertools import pairwise

from msgspec.structs import replace

from carom.geometry import Vec
from carom.run.house_rules.sides import SIDES
from carom_games.recording.stored_shots import Pair, Shot, Step
from carom_games.shots.field import Field, box_of, on_axes
from carom_games.shots.rig import Rig

_STEPS = 4
_STEADY = 0.02
"""Of the pull: by so much it may differ from step to step, and from one velocity to another."""
_MEETINGS = (
    (0.0, 180.0, 1.0), (35.0, 180.0, 1.0), (-55.0, 180.0, 1.0), (20.0, 100.0, 1.0),
    (-25.0, -80.0, 0.6), (45.0, 140.0, 0.5), (10.0, 0.0, 0.3), (-40.0, 10.0, 0.3),
    (75.0, 180.0, 1.0), (-65.0, -25.0, 1.0), (0.0, 0.0, 0.85), (70.0, -10.0, 0.9),
)  # fmt: skip
"""In degrees from the first ball's way: where the second is, and its way. Then its speed."""
_PHASES = (0.15, 0.5, 0.95)
_LEAD, _AFTER = 3, 14
_AT_A_WALL = (15.0, 1.0), (-35.0, 0.6)
"""Of each ball: the degrees between its way and the way into the wall, and its speed."""
_STEPS_TO_THE_WALL = (0.1, 0.5, 1.0)
_PARTING = (12.0, -25.0)
"""Degrees between the ways of two balls that overlap."""
_OVERLAPPED, _PUSHED_APART = 0.6, 0.9
"""Of the distance at which they touch."""
OVERLAPPED = "another ball that it overlaps"
AT_A_BALL, AT_A_WALL = "another ball", "another ball, beside a wall"


def find_gravity(rig: Rig) -> Pair | None:
    """Give what is added to the ball's step in each frame, if that is always the same."""
    usual, ball = rig.reach.usual.velocity, rig.shooter.ball
    trials = [[Step(_STEPS + 1, rig.placement(rig.parking, usual * way))] for way in (1, -1)]
    velocities = (list(map(ball.velocity, one.frames)) for one in rig.shooter.run(trials))
    pulls = [(b - a) * rig.pace for own in velocities for a, b in pairwise(own)]
    if len(pulls) < 2 * _STEPS:
        return None
    usual_pull = sorted(pulls, key=lambda pull: pull.length)[len(pulls) // 2]
    alike = sum((pull - usual_pull).length < _STEADY * usual_pull.length for pull in pulls)
    # A cap on the speed, or something in the way, may spoil a step or two.
    is_steady = alike >= len(pulls) - 2 and usual_pull.length > 1e-4
    return (round(usual_pull.x, 6) + 0.0, round(usual_pull.y, 6) + 0.0) if is_steady else None


def do_balls_collide(rig: Rig) -> bool:
    """Send two balls at each other, and then the first alone."""
    if rig.shooter.other_ball is None:
        return False
    shots, ball = _in_the_open(rig, rig.field(rig.settle))[: 2 * len(_PHASES)], rig.shooter.ball
    alone = [[Step(_LEAD + 2, shot.placement)] for shot in shots]
    both = [[Step(_LEAD + 2, shot.placement, other=shot.steps[0].other)] for shot in shots]
    results = rig.shooter.run([*alone, *both], rig.settle) if shots else []
    turned = [
        (ball.velocity(a) - ball.velocity(b)).length > ball.velocity(a).length / 4
        for first, second in zip(results, results[len(shots) :], strict=False)
        for a, b in zip(first.frames, second.frames, strict=False)
    ]
    return any(turned)


def at_another_ball(rig: Rig) -> list[Shot]:
    """Make two balls meet in the open, and then just as a wall turns one of them."""
    field, usual = rig.field(rig.settle), rig.reach.usual.velocity
    shots = [*_in_the_open(rig, field), *_overlapped(rig, field)]
    for side in (side for side in SIDES if side not in field.open):
        axis, sign = SIDES[side]
        out, wall = on_axes(axis, sign, 0.0), getattr(field.inside, side)
        velocities = [_velocity(rig, out.angle + turn, share) for turn, share in _AT_A_WALL]
        for steps in _STEPS_TO_THE_WALL:
            place = wall - sign * steps * usual.length * rig.pace
            second = on_axes(axis, place, rig.parking[1 - axis])
            shots += _meet(rig, field, AT_A_WALL, second, out, velocities, 0.8)
    return shots


def _in_the_open(rig: Rig, field: Field) -> list[Shot]:
    """Make them meet head on, aslant, from behind and in a graze."""
    way, shots = rig.reach.usual.velocity.angle, []
    for where, other_way, share in _MEETINGS:
        velocities = [_velocity(rig, way, 1.0), _velocity(rig, way + other_way, share)]
        toward = Vec.polar(1.0, way + where)
        for phase in _PHASES:
            own = _meet(rig, field, AT_A_BALL, rig.parking, toward, velocities, phase)
            shots += [replace(shot, is_square_on=(where, other_way) == (0, 180)) for shot in own]
    return shots


def _overlapped(rig: Rig, field: Field) -> list[Shot]:
    """Start them overlapped and slowly parting, as a serve or a push off a wall can leave them.

    There are none for a game that pushes its balls apart, since they never stay so in it.
    """
    ball, other, way = rig.shooter.ball, rig.shooter.other_ball, rig.reach.usual.velocity.angle
    assert other
    apart, shots = (ball.size.x + other.size.x) / 2, []
    for turn in _PARTING:
        velocities = _velocity(rig, way, 1.0), _velocity(rig, way + turn, 1.0)
        toward = (velocities[1] - velocities[0]).unit()
        places = rig.parking, rig.parking + toward * (_OVERLAPPED * apart)
        first, second = map(rig.placement, places, velocities)
        step = Step(_AFTER * rig.frames_per_step, first, other=second)
        within, normal = box_of(field.arena), (-toward.x, -toward.y)
        if any(toward):
            shots.append(Shot(OVERLAPPED, "ball", (step,), within, rig.settle, normal=normal))
    firsts = (state for one in rig.shooter.fire(shots) for state in one.frames[:1])
    gaps = [(ball.centre(state) - other.centre(state)).length for state in firsts]
    return shots if gaps and min(gaps) < _PUSHED_APART * apart else []


def _velocity(rig: Rig, degrees: float, share: float) -> Vec:
    velocity = rig.nearest_velocity(Vec.polar(1.0, degrees), rig.reach.usual)
    return velocity * share if rig.can_aim_freely else velocity


def _meet(
    rig: Rig, field: Field, aim: str, second: Vec, toward: Vec, velocities: list[Vec], phase: float
) -> list[Shot]:
    """Give the shot in which the first ball touches one at `second`, if there is room for it."""
    assert rig.shooter.other_ball
    apart = (rig.shooter.ball.size.x + rig.shooter.other_ball.size.x) / 2
    touches = second - toward * apart, second
    pairs = list(zip(touches, velocities, strict=True))
    starts = [rig.wind_back(touch, velocity, _LEAD - 1 + phase) for touch, velocity in pairs]
    ways = zip(starts, touches, strict=True)
    is_closing = (velocities[0] - velocities[1]).dot(toward) > 0.1 * velocities[0].length
    if not (is_closing and all(field.is_clear(a, b, among_balls=False) for (a, _), b in ways)):
        return []
    first, other = (rig.placement(*start) for start in starts)
    step = Step((_LEAD + _AFTER) * rig.frames_per_step, first, other=other)
    within = box_of(field.arena.grown(apart))
    return [Shot(aim, "ball", (step,), within, rig.settle, normal=(-toward.x, -toward.y))]
