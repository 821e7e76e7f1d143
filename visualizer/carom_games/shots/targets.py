"""What the test shots are fired at: every kind of face, corner and seam."""

from collections.abc import Iterator, Mapping
from itertools import combinations, product

from carom.geometry import Vec
from carom.run.house_rules.sides import SIDES
from carom.wording import side_name, wall_name
from carom_games.recording.stored_shots import Box, Shot, Step, Steps
from carom_games.shots.aiming import LEAD, Gunner, LongFrame, Touch, on_face
from carom_games.shots.field import Brick, Field, Paddle, on_axes
from carom_games.shots.rig import Rig
from carom_games.shots.serves import Loss
from carom_games.shots.setups import bring, clear_around, place_of, push
from carom_games.shots.slanted_targets import at_a_shape, at_round_ends

_WAYS = (1, -1)
_NEAREST = 14
"""Bricks, among which seams and inner corners are looked for."""
_MOST_PAIRS = 3
_PUSH_FRAMES = LEAD + 3


def _near_the_ends(length: float, ball: float) -> Iterator[float]:
    """Just on the face, with half the ball over its end, and with nearly all of it."""
    for beyond in (-1.0, 0.4 * ball, 0.8 * ball):
        yield from (way * (length / 2 + beyond) for way in _WAYS)


def at_a_brick(gunner: Gunner, brick: Brick, long_frame: LongFrame | None) -> None:
    field, box, reach = gunner.field, brick.box, gunner.rig.reach
    if gunner.rig.shooter.layout.blocks[brick.kind].has_points:
        return at_a_shape(gunner, box, "brick", long_frame)
    if box in field.shapes:
        at_round_ends(gunner, box, "brick", "a corner of a brick")
    for side, (axis, sign) in SIDES.items():
        name = f"the {side_name(side, gunner.rig.shooter.layout.y_up)} face of a brick"
        for way in _WAYS:
            middle = on_face(field, box, axis, sign, 0.0, way)
            for flight in dict.fromkeys((reach.usual, reach.fastest)):
                gunner.aim(name, "brick", box, middle, flight, is_square_on=True)
            gunner.aim(name, "brick", box, middle, reach.fastest, is_square_on=True)
        if long_frame:
            gunner.aim(f"{name}, in a long frame", "brick", box, middle, long_frame=long_frame)
    for axis, sign in SIDES.values():
        for offset, way in product(_near_the_ends(box[3 - axis], field.half[1 - axis]), _WAYS):
            is_beyond = abs(offset) > box[3 - axis] / 2
            if is_beyond or way * offset > 0:
                touch = on_face(field, box, axis, sign, offset, way)
                gunner.aim("a corner of a brick", "brick", box, touch)
    for x, y in product(_WAYS, repeat=2):  # a clear miss, which only too large a hitbox turns
        gap = Vec(box[2] / 2 + 1.7 * field.half.x + 2, box[3] / 2 + 1.7 * field.half.y + 2)
        touch = Touch(Vec(box[0] + x * gap.x, box[1] + y * gap.y), 1, Vec(x, -y))
        gunner.aim("a near miss of a brick", "brick", box, touch)


def between_bricks(gunner: Gunner, near: Box) -> None:
    """Aim where the ball meets two bricks at once."""
    field = gunner.field
    bodies = gunner.rig.shooter.layout.blocks
    upright = (brick.box for brick in field.bricks if not bodies[brick.kind].has_points)
    boxes = sorted(upright, key=lambda b: (Vec(*b[:2]) - near[:2]).length)
    pairs = list(combinations(boxes[:_NEAREST], 2))
    for axis, sign in SIDES.values():
        along, count = 1 - axis, 0
        for a, b in pairs:
            gap = abs(a[along] - b[along]) - (a[2 + along] + b[2 + along]) / 2
            faces = [box[axis] + sign * box[2 + axis] / 2 for box in (a, b)]
            if (
                count < _MOST_PAIRS - 1
                and abs(faces[0] - faces[1]) < 1
                and -1 < gap < 2 * field.half[along]
            ):
                before = len(gunner.shots)
                seam = (1 if b[along] > a[along] else -1) * (a[2 + along] + gap) / 2
                for share, way in product((0.0, -0.5, 0.9), _WAYS):
                    touch = on_face(
                        field, a, axis, sign, seam + way * share * field.half[along], way
                    )
                    gunner.aim("a seam between two bricks", "brick", a, touch)
                count += len(gunner.shots) > before
    corners = (
        c for a, b in pairs for c in (*_inner_corners(field, a, b), *_inner_corners(field, b, a))
    )
    for _, (box, touch) in zip(range(_MOST_PAIRS), corners, strict=False):
        for _ in range(2):
            gunner.aim("two bricks at once", "brick", box, touch)


def _inner_corners(field: Field, level: Box, upright: Box) -> Iterator[tuple[Box, Touch]]:
    """Find where a ball touches the top or bottom of one box, and a side of the other."""
    for x, y in product(_WAYS, repeat=2):
        at = Vec(
            upright[0] - x * (upright[2] / 2 + field.half.x),
            level[1] - y * (level[3] / 2 + field.half.y),
        )
        is_on_both = abs(at.x - level[0]) < level[2] / 2 and abs(at.y - upright[1]) < upright[3] / 2
        if is_on_both and field.clearance([at - (x, y)])[0] > 0:
            yield level, Touch(at, 1, Vec(x, y))


def at_the_walls(
    gunner: Gunner, losses: Mapping[str, Loss], long_frame: LongFrame | None
) -> list[Gunner]:
    """Also give the gunners that were needed for walls behind bricks."""
    field, rig, others, closed = gunner.field, gunner.rig, [], set()
    inside = field.inside
    for side in (side for side in SIDES if side not in field.open):
        axis, own = SIDES[side][0], gunner
        low, length = inside[1 - axis], inside[3 - axis]
        places = [
            on_axes(axis, getattr(inside, side), low + length * n / 8) for n in (4, 3, 5, 2, 6)
        ]
        at = max(places, key=lambda place: min(field.clearance([place])[0], 8 * max(field.half)))
        if not (shots := _at_a_wall(own, side, at, long_frame)) and field.bricks:
            others.append(own := Gunner(rig, clear_around(rig, (*at, 0.0, 0.0)), losses))
            shots = _at_a_wall(own, side, at, long_frame)
        run_up = _unknown_before(own, side)
        if shots and run_up and not _turns(rig, shots[0]):
            del own.shots[-len(shots) :]
            _at_a_wall(own, side, at, None, run_up)
        else:
            closed.add(side)
    for across, along in product(("top", "bottom"), ("left", "right")):
        if across in closed and along in closed:
            at, ways = (
                Vec(getattr(inside, along), getattr(inside, across)),
                Vec(SIDES[along][1], SIDES[across][1]),
            )
            for early in (0.0, 0.5, -0.5):
                touch = Touch(
                    at
                    - (
                        ways.x * max(early, 0) * field.half.x,
                        ways.y * max(-early, 0) * field.half.y,
                    ),
                    1,
                    ways,
                )
                gunner.aim("two walls at once", "wall", None, touch)
    return others


def _unknown_before(gunner: Gunner, side: str) -> float:
    """Measure the strip before a side where no ball or brick has been. It may hide a wall."""
    (axis, sign), field, rig = SIDES[side], gunner.field, gunner.rig
    offset = rig.shooter.ball.offsets.get(rig.reach.refs[axis], 0.0)
    known = [float((sign * (rig.reach.places[:, axis] - offset)).max())]
    known += [sign * b.box[axis] + b.box[2 + axis] / 2 + field.half[axis] + 1 for b in field.bricks]
    strip = sign * getattr(field.inside, side) - max(known)
    is_wide = (
        strip > 2 * field.half[axis] + (LEAD + 1) * rig.reach.fastest.velocity[axis] * rig.pace
    )
    return strip - rig.reach.fastest.velocity[axis] * rig.pace if is_wide and field.bricks else 0.0


def _turns(rig: Rig, shot: Shot) -> bool:
    states, way = rig.shooter.fire([shot])[0].frames, shot.placement.velocity[shot.axis]
    return any(rig.shooter.ball.velocity(state)[shot.axis] * way < 0 for state in states)


def _at_a_wall(
    gunner: Gunner, side: str, at: Vec, long_frame: LongFrame | None, run_up: float = 0.0
) -> list[Shot]:
    (axis, sign), reach, before = SIDES[side], gunner.rig.reach, len(gunner.shots)
    name = wall_name(side, gunner.rig.shooter.layout.y_up)
    for flight, way in zip([*reach.flights, *[reach.fastest] * 5], _WAYS * 3, strict=False):
        touch = Touch(at, axis, on_axes(axis, sign, way))
        gunner.aim(name, "wall", None, touch, flight, is_square_on=True, run_up=run_up)
    if long_frame:
        gunner.aim(f"{name}, in a long frame", "wall", None, touch, long_frame=long_frame)
    return gunner.shots[before:]


def centre_paddle(rig: Rig, paddle: Paddle) -> Steps:
    return bring(rig, paddle, rig.field(rig.settle).arena.centre[paddle.along])


def at_a_paddle(
    rig: Rig, number: int, centred: Steps, losses: Mapping[str, Loss], long_frame: LongFrame | None
) -> Iterator[Gunner]:
    """Aim at it in the middle of its side, standing and moving, and then beside a wall."""
    field = rig.field(rig.settle)
    paddle, along = field.paddles[number], field.paddles[number].along
    gunner = Gunner(rig, centred, losses)
    if len(gunner.field.paddles) != len(field.paddles):
        return
    if (box := gunner.field.paddles[number].box) in gunner.field.shapes:
        if rig.shooter.layout.paddles[paddle.kind].has_points:
            at_a_shape(gunner, box, "paddle", long_frame)
            yield gunner
            return
        at_round_ends(gunner, box, "paddle", "a round end of the paddle")
    _at_its_front(gunner, gunner.field.paddles[number], long_frame)
    _at_its_ends(gunner, gunner.field.paddles[number])
    if paddle.control:
        _at_its_moving_ends(gunner, gunner.field.paddles[number])
    yield gunner
    for way, gap in ((-1, 0.0), (1, 2.5 * field.half[along])) if paddle.control else ():
        place = field.arena.centre[along] + way * (
            (field.arena[2 + along] - paddle.box[2 + along]) / 2 - gap
        )
        gunner = Gunner(rig, bring(rig, paddle, place), losses)
        if len(gunner.field.paddles) == len(field.paddles):
            _beside_a_wall(gunner, gunner.field.paddles[number], way)
            yield gunner


def _at_its_front(gunner: Gunner, paddle: Paddle, long_frame: LongFrame | None) -> None:
    field, box, reach, length = (
        gunner.field,
        paddle.box,
        gunner.rig.reach,
        paddle.box[2 + paddle.along],
    )

    def touch(offset: float, way: int) -> Touch:
        return on_face(field, box, paddle.across, -paddle.out, offset, way)

    for way in _WAYS:
        for share in (0.0, -0.25, 0.25):
            for flight in (None, reach.fastest):
                gunner.aim(
                    "the paddle",
                    "paddle",
                    box,
                    touch(share * length, way),
                    flight,
                    is_square_on=True,
                )
    if long_frame:
        gunner.aim(
            "the paddle, in a long frame", "paddle", box, touch(0.0, 1), long_frame=long_frame
        )
    for offset, way in product(_near_the_ends(length, field.half[paddle.along]), _WAYS):
        gunner.aim("a corner of the paddle", "paddle", box, touch(offset, way))


def _depths(field: Field, paddle: Paddle) -> list[float]:
    """List places on an end, from the corner at the front to near the back."""
    half, ball = paddle.box[2 + paddle.across] / 2, field.half[paddle.across]
    return [
        paddle.out * depth for depth in (-half - ball / 3, -half / 2, half / 2, half + ball / 3)
    ]


def _at_its_ends(gunner: Gunner, paddle: Paddle) -> None:
    field = gunner.field
    for end, depth in product(_WAYS, _depths(field, paddle)):
        touch = on_face(field, paddle.box, paddle.along, end, depth, paddle.out)
        flattest = max(gunner.rig.reach.flights, key=lambda f: f.velocity.unit()[paddle.along])
        gunner.aim(
            "an end of the paddle", "paddle", paddle.box, touch, flattest if end > 0 else None
        )


def _at_its_moving_ends(gunner: Gunner, paddle: Paddle) -> None:
    field, rig = gunner.field, gunner.rig
    for end in _WAYS:
        controls = push(field, paddle, end, _PUSH_FRAMES * rig.frames_per_step)
        steps: list[Step] = [rig.wait(1, controls=one) for one in controls]
        frames = rig.shooter.run([steps], gunner.setup)[0].frames
        if len(frames) < len(steps):
            continue
        box = place_of(rig, paddle, frames[LEAD * rig.frames_per_step - 1])
        for depth, way in product(_depths(field, paddle)[:3], _WAYS):
            centre = on_face(field, box, paddle.along, end, depth, paddle.out).centre
            touch = Touch(centre, paddle.along, on_axes(paddle.along, way, paddle.out))
            gunner.aim(
                "an end of the moving paddle", "paddle", paddle.box, touch, controls=controls
            )


def _beside_a_wall(gunner: Gunner, paddle: Paddle, way: int) -> None:
    field, along, name = gunner.field, paddle.along, "the paddle and a wall at once"
    wall = field.inside.centre[along] + way * field.inside[2 + along] / 2 - paddle.box[along]
    for early in (0.0, 0.3, 0.8, 1.5):
        offset = wall - way * early * field.half[along]
        gunner.aim(
            name,
            "paddle",
            paddle.box,
            on_face(field, paddle.box, paddle.across, -paddle.out, offset, way),
        )
    for depth in _depths(field, paddle)[:2]:  # off the wall, and on to the end
        touch = Touch(
            Vec(*paddle.box[:2]) + on_axes(along, wall, depth),
            along,
            on_axes(along, way, paddle.out),
        )
        gunner.aim(name, "paddle", paddle.box, touch)
