"""Bring a game to the states that shots need, by means that a player has."""

import math
from collections.abc import Iterator
from contextlib import suppress

from carom.geometry import Vec, rect_hits_rect
from carom_games.boxes import Tables, boxes, read
from carom_games.lab.lab import NotReached
from carom_games.lab.results import TableNow
from carom_games.layout import Body, Layout
from carom_games.protocol import Controls
from carom_games.recording.stored_shots import Box, Step, Steps
from carom_games.shots.field import Brick, Field, Paddle, on_axes, rect_of
from carom_games.shots.rig import Rig

_MOST_HITS, _MOST_CLEARED = 5, 60
_FADE = 45
"""Frames for a broken brick to go from the screen."""
_MOST_HELD = 400
_MOUSE_STEP = 0.02
"""Of the field, in a frame: a brisk move by hand."""


def pick_brick(field: Field, kind: int) -> Brick:
    """Pick one of a kind that is in front, and near the middle."""
    across, out = (field.paddles[0].across, field.paddles[0].out) if field.paddles else (1, 1)

    def rank(brick: Brick) -> tuple[float, float]:
        off_centre = abs(brick.box[1 - across] - field.arena.centre[1 - across])
        return round(-out * brick.box[across] / brick.box[2 + across]), off_centre

    return min((brick for brick in field.bricks if brick.kind == kind), key=rank)


def clear_around(rig: Rig, centre: Box, target: Brick | None = None) -> Steps:
    """Break the bricks about a box, so that a ball can fly to it. `target` is spared."""
    field, steps = rig.field(rig.settle), rig.settle
    lead = 5 * rig.reach.usual.velocity.length * rig.pace
    area = rect_of(centre).grown(2 * max(field.half) + max(lead, *field.half))
    near = [b for b in field.bricks if b != target and rect_hits_rect(rect_of(b.box), area)]
    near.sort(key=lambda brick: math.dist(brick.box[:2], centre[:2]))
    # The last bricks may end the level.
    near = near[: min(_MOST_CLEARED, max(0, len(field.bricks) - 3))]
    for _ in range(_MOST_HITS):
        more = tuple(_hits_on(rig, near, centre, target, steps))
        try:
            left = rig.field(steps + more).bricks if more else []
        except NotReached:
            break
        if not left or (target and target not in left) or len(left) > len(field.bricks):
            break
        steps, near = steps + more, [brick for brick in near if brick in left]
    with suppress(NotReached):
        left = rig.field(faded := (*steps, rig.wait(_FADE))).bricks
        if steps != rig.settle and (target is None or target in left):
            return faded
    return rig.settle


def _hits_on(
    rig: Rig, bricks: list[Brick], centre: Box, spared: Brick | None, setup: Steps
) -> Iterator[Step]:
    """Find for each brick a step that damages it, and not the one that is to be spared."""
    layout, before = rig.shooter.layout, rig.shooter.state(setup)
    pending = {brick: _ways_to_hit(rig, brick.box, centre) for brick in bricks}
    while tries := {brick: ways.pop(0) for brick, ways in pending.items() if ways}:
        results = rig.shooter.run([[step] for step in tries.values()], setup)
        for (brick, step), result in zip(tries.items(), results, strict=True):
            after = result.frames[-1] if result.frames and not result.ending else before
            harms = spared and is_damaged(layout, spared, before, after)
            if is_damaged(layout, brick, before, after) and not harms:
                del pending[brick]
                yield step


def _ways_to_hit(rig: Rig, box: Box, centre: Box) -> list[Step]:
    """List shots into its middle, and through the faces that look away from `centre`."""
    usual, half = rig.reach.usual.velocity, rig.shooter.ball.size / 2
    away = Vec(*(1 if box[axis] >= centre[axis] else -1 for axis in (0, 1)))
    velocity = Vec(-away.x * usual.x, -away.y * usual.y)
    step, middle = velocity * rig.pace, Vec(*box[:2])
    faces = (middle + on_axes(a, away[a] * (box[2 + a] / 2 + half[a]), 0) for a in (1, 0))
    starts = [middle - step * 2, *(face - step / 2 for face in faces)]
    frames = 2 * rig.frames_per_step + rig.shooter.lag
    return [Step(frames, rig.placement(start, velocity)) for start in starts]


def is_damaged(layout: Layout, brick: Brick, before: Tables, after: Tables) -> bool:
    body = layout.blocks[brick.kind]
    if after.get(body.table) is before.get(body.table):
        return False
    if list(brick.box) not in boxes(after, body):
        return list(brick.box) in boxes(before, body)
    return _health(body, brick, after) < _health(body, brick, before)


def _health(body: Body, brick: Brick, tables: Tables) -> float:
    table = tables[body.table]
    for row in table.rows if body.health else ():
        alone = {body.table: TableNow(table.info, [row])}
        if boxes(alone, body) == [list(brick.box)]:
            return read(alone, (body.table, body.health or ""))
    return 0.0


def push(field: Field, paddle: Paddle, way: int, frames: int) -> list[Controls]:
    """List the controls, one for each frame, that move a paddle toward less or toward more."""
    control = paddle.control
    assert control
    if control.keys:
        held = Controls(frozenset([control.keys[way > 0]]))
        return [Controls() if control.taps and n % 2 else held for n in range(frames)]
    step = way * _MOUSE_STEP * field.arena[2 + paddle.along]
    return [_mouse_at(paddle, paddle.box[paddle.along] + step * (n + 1)) for n in range(frames)]


def _mouse_at(paddle: Paddle, place: float) -> Controls:
    assert paddle.control
    along = round((place - paddle.control.offset) / paddle.control.gain)
    x, y = on_axes(paddle.along, along, round(paddle.box[paddle.across]))
    return Controls(mouse=(x, y))


def bring(rig: Rig, paddle: Paddle, place: float) -> Steps:
    """Move a paddle's centre as near to a place on its side as its controls take it."""
    control, distance = paddle.control, place - paddle.box[paddle.along]
    if control is None or abs(distance) <= max(control.speed / 2, 1):
        return rig.settle
    if not control.keys:
        return (*rig.settle, rig.wait(30, controls=_mouse_at(paddle, place)))
    count = min(_MOST_HELD, int(abs(distance) / (control.speed or 1) * (2 + control.taps)) + 10)
    controls = push(rig.field(rig.settle), paddle, 1 if distance > 0 else -1, count)
    frames = rig.shooter.run([_held(rig, controls)], rig.settle)[0].frames
    gaps = [abs(place_of(rig, paddle, state)[paddle.along] - place) for state in frames]
    count = 1 + min(range(len(gaps)), key=gaps.__getitem__, default=-1)
    return (*rig.settle, *_held(rig, controls[:count]), *rig.settle)


def _held(rig: Rig, controls: list[Controls]) -> list[Step]:
    if len(set(controls)) == 1:
        return [rig.wait(len(controls), controls=controls[0])]
    return [rig.wait(1, controls=one) for one in controls]


def place_of(rig: Rig, paddle: Paddle, tables: Tables) -> Box:
    found = boxes(tables, rig.shooter.layout.paddles[paddle.kind])[paddle.row :]
    x, y, width, height = found[0] if found else paddle.box
    return x, y, width, height
