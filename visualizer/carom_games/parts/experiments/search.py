"""Put a proposal to the test, part by part."""

import dataclasses
import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from carom.geometry import Vec
from carom_games.boxes import Box, boxes, is_inside
from carom_games.game import Game
from carom_games.lab.ball import BallHandle
from carom_games.lab.lab import Lab
from carom_games.layout import BallLayout, Body, Layout
from carom_games.parts.arena import SIDES
from carom_games.parts.drawn_shapes import propose_segments, propose_shapes
from carom_games.parts.experiments.arena import find_arena, find_solids
from carom_games.parts.experiments.ball_places import find_places
from carom_games.parts.experiments.ball_velocity import VelocitySearch
from carom_games.parts.experiments.bench import Bench
from carom_games.parts.experiments.bricks import BrickSearch, find_passed_bricks
from carom_games.parts.experiments.hits import Gun
from carom_games.parts.experiments.moments import Moment
from carom_games.parts.experiments.overlap import gap, is_same_place
from carom_games.parts.experiments.paddles import Paddle, PaddleSearch
from carom_games.parts.experiments.slants import SlantSearch
from carom_games.parts.experiments.things import Thing, things_in
from carom_games.parts.experiments.walls import WallSearch
from carom_games.parts.proposal import Proposal
from carom_games.parts.velocity import gives_steps

_HOMES = (0.5, 0.4, 0.6, 0.3, 0.7)
"""Of the field: the places to try for a ball that is outside it."""


class Tested(NamedTuple):
    layout: Layout
    """What could not be tested is as it was proposed."""
    can_put_ball: bool
    can_shoot: bool
    pictures: tuple[Body | None, ...]
    """For each paddle, the picture that its size was taken from."""
    seen: frozenset[str]
    """The keys of the tables that had rows to be tested."""


def put_to_test(game: Game, lab: Lab, proposal: Proposal, moment: Moment) -> Tested:
    x, y, width, height = proposal.field.tolist()
    field = [x + width / 2, y + height / 2, width, height]
    ball, handle, can_steer = _find_ball(lab, proposal, moment)
    bench = Bench(lab, _find_home(lab, proposal, handle), handle, moment.period)
    gun = Gun(bench) if handle and can_steer else None
    gun = gun if gun and all(gun.steps) else None
    balls = [box for one in proposal.balls for box in boxes(bench.state, one.layout.body)]
    balls += _drawn_balls(bench, proposal, balls)
    layout = replace(proposal.layout, balls=(ball, *proposal.layout.balls[1:]))

    search = PaddleSearch(game, bench, proposal, balls)
    paddles = search.find_steered(gun) or search.find_steered(gun, is_thorough=True)
    drawn_shapes = propose_shapes(proposal)
    if drawn_shapes and not paddles:
        wider = dataclasses.replace(proposal, candidates=[*proposal.candidates, *drawn_shapes])
        paddles = PaddleSearch(game, bench, wider, balls).find_steered(gun)
    others = [c for c in proposal.candidates if not c.hint]
    things = _apart_from(things_in(bench.state, others, balls), paddles)
    is_hinted = any(body.table.startswith("hints:") for body in layout.blocks)
    if gun and not is_hinted:
        untried, bricks = bench.untried, BrickSearch(gun, things).find()
        if bricks or bench.untried == untried:
            layout = replace(layout, blocks=tuple(brick.body for brick in bricks))
    taken = [box for body in layout.blocks for box in boxes(bench.state, body)]
    idle = search.find_others(paddles, taken, gun)
    if not all(paddle.plays_itself for paddle in idle):
        paddles = search.find_steered(gun, is_thorough=True)
        idle = search.find_others(paddles, taken, gun)
    paddles = sorted(paddles + idle, key=lambda p: (axis := p.side(field)[0], p.box[axis]))
    if paddles:
        layout = _with_paddles(layout, paddles, field)
    if gun:
        things, lanes = _apart_from(things, paddles), [paddle.lane(field) for paddle in paddles]
        slants, known = SlantSearch(gun, field, balls), [*taken, *(p.box for p in paddles)]
        slants.find(drawn_shapes, known, slanted=True)
        slants.find(propose_segments(proposal), known, slanted=True)
        layout = slants.put_into(layout)
        taken += [box for solid in slants.found for box, _ in solid.shapes]
        walls = WallSearch(gun, field, layout.blocks, layout.paddles, moment.step)
        no_bricks = [t for t in things if not any(is_same_place(t.boxes[0], b) for b in taken)]
        guarded = layout.open if layout.paddles else ()
        arena = find_arena(walls, field, guarded, no_bricks, gun.ball.size)
        solids = [] if is_hinted else find_solids(gun, things, taken + lanes, arena)
        blocks = (*layout.blocks, *(solid.body for solid in solids))
        layout = replace(
            layout, blocks=blocks, arena=arena.rect, open=arena.open, walls=arena.walls
        )
        upright = SlantSearch(gun, arena.box, balls)
        solid_boxes = [box for solid in solids for box in solid.boxes]
        known += [*taken, *solid_boxes]
        upright.find(drawn_shapes, known, slanted=False)
        layout = upright.put_into(layout)
        standing = [solid.body for solid in solids]
        can_break = any(not (body.is_wall or body in standing) for body in layout.blocks)
        # With two paddles, a Pong's net would look like bricks.
        if len(lanes) == 1 and not (game.has_no_bricks or can_break):
            passed = find_passed_bricks(things, solid_boxes, gun.ball.size, arena.box, lanes[0])
            layout = replace(layout, passed_bricks=passed)
    pictures = tuple(p.picture for p in paddles) or (None,) * len(layout.paddles)
    pictures = tuple(
        None if b.has_points else p for b, p in zip(layout.paddles, pictures, strict=True)
    )
    seen = frozenset(key for key, table in bench.state.items() if table.rows)
    return Tested(layout, handle is not None, gun is not None, pictures, seen)


def _find_ball(
    lab: Lab, proposal: Proposal, moment: Moment
) -> tuple[BallLayout, BallHandle | None, bool]:
    """Give the ball, the means to put it if there are any, and whether it can be steered."""
    proposed, values = proposal.balls[0], proposal.values
    ball = lab.can_rewind and find_places(lab, proposed.layout, values, moment.period)
    if not ball:
        return proposed.layout, None, False
    steered = VelocitySearch(lab, ball, values, moment.period).find()
    if steered and steered.velocity:
        is_sure = gives_steps(steered.velocity, proposed.flight, values)
        ball = replace(steered, is_velocity_sure=is_sure)
    return ball, BallHandle.of(lab, ball), steered is not None


def _find_home(lab: Lab, proposal: Proposal, ball: BallHandle | None) -> Vec:
    """Give the ball's place; or if that is outside the field, the emptiest near its middle."""
    state, (x, y, width, height) = lab.state(), proposal.field.tolist()
    if ball is None:
        return Vec(math.inf, math.inf)
    if is_inside([*ball.centre(state)], (x, y, width, height)):
        return ball.centre(state)
    others = [box for candidate in proposal.candidates for box in boxes(state, candidate.body)]

    def room(place: Vec) -> float:
        box = [*place, *ball.size]
        return min((max(gap(box, b, 0), gap(box, b, 1)) for b in others), default=0.0)

    return max((Vec(x + width * a, y + height * b) for a, b in product(_HOMES, _HOMES)), key=room)


def _drawn_balls(bench: Bench, proposal: Proposal, balls: Sequence[Box]) -> list[Box]:
    """Find the ball's other boxes: its picture, its glow and its hitbox."""
    return [
        box
        for candidate in proposal.candidates
        for box in boxes(bench.state, candidate.body)
        if any(is_same_place(box, ball) and max(box[2:]) <= 3 * max(ball[2:]) for ball in balls)
    ]


def _apart_from(things: Sequence[Thing], paddles: Sequence[Paddle]) -> list[Thing]:
    """Leave out the paddles' other names, and the lists that hold a paddle among other things."""
    return [
        thing
        for thing in things
        if not any(
            is_same_place(box, paddle.box) and max(box[2:]) <= 2 * max(paddle.box[2:])
            for paddle in paddles
            for box in thing.boxes
        )
    ]


def _with_paddles(layout: Layout, paddles: Sequence[Paddle], field: Box) -> Layout:
    """A computer's paddle may follow the ball so well that its place was taken for the ball's."""
    ball, own = (
        layout.balls[0],
        {(p.body.table, c) for p in paddles for s in p.body.box[:2] for c, _ in s.terms},
    )
    x, y = (tuple(ref for ref in refs if ref not in own) or refs for refs in ball.places)
    balls = (replace(ball, places=(x, y)), *layout.balls[1:])
    of_balls = {ref for one in balls for ref in one.refs}
    places = (ref for paddle in paddles for ref in paddle.places if ref not in of_balls)
    return replace(
        layout,
        balls=balls,
        paddles=tuple(paddle.body for paddle in paddles),
        paddle_places=tuple(dict.fromkeys(places)),
        open=tuple(SIDES[a][way > 0] for a, way in sorted({p.side(field) for p in paddles})),
        controls=tuple(c._replace(paddle=n) for n, p in enumerate(paddles) for c in p.controls),
    )
