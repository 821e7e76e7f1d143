"""Find by experiment whether a ball falls, and whether two balls bounce off each other."""

import math
from itertools import pairwise

from carom.geometry import Vec
from carom_games.recording.stored_shots import Pair, Shot, Step
from carom_games.shots.field import box_of
from carom_games.shots.rig import Rig

_STEPS = 4
_STEADY = 0.02
"""Of the pull: by so much it may differ from step to step, and from one velocity to another."""
_MEETINGS = (
    (0.0, 180.0, 1.0), (35.0, 180.0, 1.0), (-55.0, 180.0, 1.0), (20.0, 100.0, 1.0),
    (-25.0, -80.0, 0.6), (45.0, 140.0, 0.5), (10.0, 0.0, 0.3), (-40.0, 10.0, 0.3),
    (75.0, 180.0, 1.0), (-65.0, -25.0, 1.0),
)  # fmt: skip
"""In degrees from the first ball's way: where the second is, and its way. Then its share of speed."""
_PHASES = (0.15, 0.5, 0.95)
_LEAD, _AFTER = 3, 10
AT_A_BALL = "another ball"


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
    shots, ball = at_another_ball(rig)[: 2 * len(_PHASES)], rig.shooter.ball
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
    """Make two balls meet in the open: head on, aslant, from behind and in a graze."""
    if rig.shooter.other_ball is None:
        return []
    field, usual, shots = rig.field(rig.settle), rig.reach.usual, []
    apart = (rig.shooter.ball.size.x + rig.shooter.other_ball.size.x) / 2
    way = usual.velocity.angle
    for where, other_way, share in _MEETINGS:
        normal = Vec.polar(1.0, way + where)
        second = rig.nearest_velocity(Vec.polar(1.0, way + other_way), usual)
        velocities = usual.velocity, second * (share if rig.can_aim_freely else 1.0)
        if (velocities[0] - velocities[1]).dot(normal) < 0.1 * usual.velocity.length:
            continue
        is_head_on = (where, other_way) == (0.0, 180.0)
        for phase in _PHASES:
            touches = (rig.parking + normal * (side * apart / 2) for side in (-1, 1))
            starts = [
                rig.wind_back(touch, velocity, _LEAD - 1 + phase)
                for touch, velocity in zip(touches, velocities, strict=True)
            ]
            if all(field.is_clear(start, rig.parking, among_balls=False) for start, _ in starts):
                first, other = (rig.placement(*start) for start in starts)
                step = Step(math.ceil((_LEAD + _AFTER) * rig.frames_per_step), first, other=other)
                within, out = box_of(field.arena), (-normal.x, -normal.y)
                shots.append(
                    Shot(
                        AT_A_BALL,
                        "ball",
                        (step,),
                        within,
                        rig.settle,
                        normal=out,
                        is_square_on=is_head_on,
                    )
                )
    return shots
