"""Shots that a run does not have: fresh ones for a proof, and plain ones for tracing."""

import random
from collections.abc import Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from carom.geometry import Rect, Vec
from carom.run.house_rules.sides import SIDES
from carom_games.recording.stored_shots import Box, Placement, Shot, Step, Steps
from carom_games.shots.aiming import LEAD, Gunner, on_face
from carom_games.shots.field import Field, box_of, on_axes, rect_of
from carom_games.shots.rig import Rig

FREE_FLIGHT = "open space"
_FLIGHT_STEPS, _MOST_BRICKS = 10, 4


def shifted(rig: Rig, shots: Sequence[Shot], seed: int) -> Iterator[Shot]:
    """Move each shot a little along its face, and back along its path, within what play reaches."""
    chance, size = random.Random(seed), rig.shooter.ball.size
    fields = {setup: rig.field(setup) for setup in dict.fromkeys(shot.setup for shot in shots)}
    for shot in shots:
        if shot.normal:
            yield from _sooner(rig, fields[shot.setup], shot, chance)
            continue
        old, along, field = shot.placement, 1 - shot.axis, fields[shot.setup]
        step, most = Vec(*old.velocity) * rig.pace, 0.7 * size[along]
        if shot.target and shot.is_square_on:
            most = min(most, shot.target[2 + along] / 6)
        by = on_axes(along, chance.uniform(-most, most), 0) - step * chance.random()
        start = rig.lattice.snap(by + old.centre)
        is_clear = field.is_clear(start, start + step * (LEAD - 1.5), shot.target)
        if is_clear and start != old.centre:
            ball, room = replace(old, centre=(start.x, start.y)), rect_of(shot.within)
            corners = Vec(room.left, room.top), Vec(room.right, room.bottom)
            luck = chance.randrange(1000)  # or a random bounce would be the same in every shot
            steps = tuple(replace(s, ball=ball, seed=luck) if s.ball else s for s in shot.steps)
            moved = start - old.centre  # a lattice may have taken it further
            aside = moved[along] - moved[shot.axis] * step[along] / (step[shot.axis] or 1)
            is_plain = shot.is_square_on and abs(aside) <= most
            within = box_of(Rect.around(start, *corners))
            yield replace(shot, steps=steps, within=within, is_square_on=is_plain)


def _sooner(rig: Rig, field: Field, shot: Shot, chance: random.Random) -> Iterator[Shot]:
    """Start a shot at a slant or a ball a little sooner, to meet one place at another depth."""
    share, step = chance.random(), shot.steps[0]

    def wound_back(old: Placement | None) -> Placement | None:
        if old is None:
            return None
        start, velocity = rig.wind_back(Vec(*old.centre), Vec(*old.velocity), share)
        start = rig.lattice.snap(start)
        return replace(old, centre=(start.x, start.y), velocity=(velocity.x, velocity.y))

    step = replace(step, ball=wound_back(step.ball), other=wound_back(step.other))
    starts = [Vec(*ball.centre) for ball in (step.ball, step.other) if ball]
    if step.ball != shot.placement and all(field.is_clear(at, at, None, False) for at in starts):
        within = box_of(Rect.around(*starts, *rect_of(shot.within).corners()))
        steps = replace(step, seed=chance.randrange(1000)), *shot.steps[1:]
        yield replace(shot, steps=steps, within=within)


def free_flights(rig: Rig) -> Iterator[Shot]:
    """Let the ball fly in the open, at each of the play's velocities, in each direction."""
    field = rig.field(rig.settle)
    for flight, ways in product(rig.reach.flights, product((1, -1), repeat=2)):
        velocity = Vec(*(part * way for part, way in zip(flight.velocity, ways, strict=True)))
        half = velocity * (rig.pace * _FLIGHT_STEPS / 2)
        start = rig.lattice.snap(rig.parking - half)
        if field.is_clear(start, rig.parking + half * 1.2):
            step = Step(_FLIGHT_STEPS * rig.frames_per_step, rig.placement(start, velocity, flight))
            yield Shot(FREE_FLIGHT, "wall", (step,), box_of(field.arena), rig.settle)


def from_parking(rig: Rig) -> Shot:
    step = Step(3 * rig.frames_per_step, rig.placement(rig.parking, rig.reach.usual.velocity))
    return Shot(FREE_FLIGHT, "wall", (step,), box_of(rig.field(rig.settle).arena), rig.settle)


def plain_hits(rig: Rig, shots: Sequence[Shot]) -> list[Shot]:
    """Pick plain hits on each face, and add some on other bricks and on a paddle that has moved.

    A variable is known for a brick's place only if it follows that from one brick to another.
    """
    plain = {
        (shot.aim, shot.target, tuple(v > 0 for v in shot.placement.velocity)): shot
        for shot in reversed(shots)
        if shot.is_square_on and not shot.normal
    }
    more: list[Shot] = []
    aims = ((s.surface, s.setup, s.target) for s in shots if s.target and not s.normal)
    for surface, setup, target in dict.fromkeys(aims):
        if surface == "paddle":
            more += _at_the_paddle(rig, setup, target)
        elif any((s.setup, s.target) == (setup, target) for s in plain.values()):
            more += _at_other_bricks(rig, setup, target)
    return [*reversed(plain.values()), *more]


def _at_the_paddle(rig: Rig, setup: Steps, box: Box) -> list[Shot]:
    gunner = Gunner(rig, setup, {})
    for paddle in (paddle for paddle in gunner.field.paddles if paddle.box == box):
        way = 1 if box[paddle.along] > gunner.field.arena.centre[paddle.along] else -1
        touch = on_face(gunner.field, box, paddle.across, -paddle.out, 0.0, way)
        gunner.aim("the paddle", "paddle", box, touch, rig.reach.usual, is_square_on=True)
    return gunner.shots


def _at_other_bricks(rig: Rig, setup: Steps, known: Box) -> list[Shot]:
    gunner = Gunner(rig, setup, {})
    field, struck = gunner.field, [known]
    kinds = {brick.kind for brick in field.bricks if brick.box == known}
    others = [brick.box for brick in field.bricks if brick.kind in kinds]
    for new_axis in (1, 0):
        for box, (axis, sign) in product(others, SIDES.values()):
            count, is_new = len(gunner.shots), all(box[new_axis] != b[new_axis] for b in struck)
            if is_new and count < _MOST_BRICKS // (1 + new_axis):
                touch = on_face(field, box, axis, sign, 0.0, 1 - 2 * (count % 2))
                gunner.aim("a brick", "brick", box, touch, rig.reach.usual, is_square_on=True)
                struck += [box] * (len(gunner.shots) > count)
    return gunner.shots
