"""Add to the experiments, which are made in one frame, what only a whole play shows."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from carom.run.game_log import Floats
from carom_games.layout import BallLayout, Body, Layout, Ref
from carom_games.parts.experiments.search import Tested
from carom_games.parts.proposal import Proposal
from carom_games.parts.velocity import gives_steps
from carom_games.parts.words import suggests


def is_same_game(proposed: Layout, tested: Tested, later: Proposal) -> bool:
    """Tell whether a later play proposes what was tested: the same ball, and no first paddle."""
    old, new = proposed.balls[0], later.balls[0].layout

    def source(body: Body) -> tuple[object, ...]:
        return body.table, body.size, [part.terms for part in body.box[:2]]

    known: list[list[Ref]] = [_steering(old), _steering(tested.layout.balls[0]), []]
    is_same = source(old.body) == source(new.body) and (all(old.places) or not all(new.places))
    has_new_paddle = later.layout.paddles and not tested.layout.paddles
    return is_same and _steering(new) in known and not has_new_paddle


def with_later_play(tested: Tested, later: Proposal) -> Layout:
    """Add other balls, a speed that changes, a later level's bricks, and a paddle that grows."""
    layout, watched, tables = tested.layout, later.layout, later.values.capture.tables
    balls = (_ball(layout.balls[0], later), *watched.balls[1:])
    paddle_tables = {(body.table, body.size) for body in layout.paddles}
    blocks = tuple(body for body in watched.blocks if (body.table, body.size) not in paddle_tables)
    if tested.can_shoot:
        healths = {body.table: body.health for body in watched.blocks}
        blocks = tuple(
            body
            if body.health or body.size or body.has_points
            else replace(body, health=healths.get(body.table))
            for body in layout.blocks
            if body.table in tables
        )
        known = {*tested.seen, *(body.table for body in blocks)}
        known |= {body.holder.table for body in blocks if body.holder}
        untested = (body for body in watched.blocks if body.table not in known)
        if added := tuple(body for body in untested if _is_like(body, blocks, later)):
            blocks, layout = blocks + added, replace(layout, passed_bricks=None)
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
    if not all(watched.places):  # only the experiment has moved it along both axes
        watched = replace(watched, body=tested.body)
    if tested.velocity is None:
        return replace(watched, places=tested.places)
    is_two_way = any(speed.is_two_way for speed in tested.velocity)
    if _steering(watched) == _steering(tested) and watched.is_velocity_sure and not is_two_way:
        return replace(watched, places=tested.places)
    is_sure = gives_steps(tested.velocity, flight, later.values)
    return replace(tested, body=watched.body, is_velocity_sure=is_sure)


def _sizes(body: Body, later: Proposal) -> Floats:
    sizes: Floats = later.values.boxes(body)[..., 2:]
    return sizes[np.isfinite(sizes).all(axis=2)]


def _is_like(body: Body, bricks: Sequence[Body], later: Proposal) -> bool:
    """Sparks come later too, and seem to be struck. They have not a brick's size, nor its name."""
    table = later.values.capture.tables[body.table]
    if table.kind != "drawn" and later.values.boxes(body).shape[1] == 1:
        return False  # the variable of a loop keeps the last brick, once the list is empty
    if table.kind != "drawn" and suggests("brick", table.name, table.info.class_name):
        return True
    size = np.median(_sizes(body, later), axis=0)
    return any(np.isclose(_sizes(brick, later), size).all(axis=1).any() for brick in bricks)


def _grows(picture: Body, later: Proposal) -> bool:
    sizes = _sizes(picture, later)
    return bool(len(sizes) and np.ptp(sizes, axis=0).max() > 1)
