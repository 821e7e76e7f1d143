"""Add to the experiments, which are made in one frame, what only a whole play shows."""

import numpy as np
from msgspec.structs import replace

from carom_games.layout import BallLayout, Body, Layout, Ref
from carom_games.parts.experiments.search import Tested
from carom_games.parts.proposal import Proposal
from carom_games.parts.velocity import gives_steps


def is_same_ball(proposed: Layout, tested: Tested, later: Proposal) -> bool:
    """Tell whether a later play proposes the ball that was tested, with the same variables."""
    old, new = proposed.balls[0], later.balls[0].layout

    def source(body: Body) -> tuple[object, ...]:
        return body.table, body.size, [part.terms for part in body.box[:2]]

    known = (_steering(old), _steering(tested.layout.balls[0]), [])
    is_same = source(old.body) == source(new.body) and (all(old.places) or not all(new.places))
    return is_same and _steering(new) in known


def with_later_play(tested: Tested, later: Proposal) -> Layout:
    """Add other balls, a speed that changes, a later level's bricks, and a paddle that grows."""
    layout, watched, tables = tested.layout, later.layout, later.values.capture.tables
    balls = (_ball(layout.balls[0], later), *watched.balls[1:])
    blocks = watched.blocks
    if tested.can_shoot:
        healths = {body.table: body.health for body in watched.blocks}
        blocks = tuple(
            body if body.health or body.size else replace(body, health=healths.get(body.table))
            for body in layout.blocks
            if body.table in tables
        )
        known = {*tested.seen, *(body.table for body in blocks)}
        blocks += tuple(body for body in watched.blocks if body.table not in known)
    paddles = tuple(
        replace(picture, name=body.name) if picture and _grows(picture, later) else body
        for body, picture in zip(layout.paddles, tested.pictures, strict=True)
    )
    if not (paddles and all(body.table in tables for body in paddles)):
        paddles = watched.paddles
        layout = replace(layout, paddle_places=watched.paddle_places, controls=())
    return replace(layout, balls=balls, blocks=blocks, paddles=paddles)


def _steering(ball: BallLayout) -> list[Ref]:
    return [speed.value for speed in ball.velocity or ()]


def _ball(tested: BallLayout, later: Proposal) -> BallLayout:
    watched, flight = later.balls[0].layout, later.balls[0].flight
    if tested.velocity is None:
        return replace(watched, places=tested.places)
    is_two_way = any(speed.is_two_way for speed in tested.velocity)
    if _steering(watched) == _steering(tested) and watched.is_velocity_sure and not is_two_way:
        return replace(watched, places=tested.places)
    is_sure = gives_steps(tested.velocity, flight, later.values)
    return replace(tested, body=watched.body, is_velocity_sure=is_sure)


def _grows(picture: Body, later: Proposal) -> bool:
    sizes = later.values.boxes(picture)[:, 0, 2:]
    sizes = sizes[np.isfinite(sizes).all(axis=1)]
    return bool(len(sizes) and np.ptp(sizes, axis=0).max() > 1)
