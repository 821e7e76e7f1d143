"""Learn the rules in order. Each may use those before it. A rule that the log gives always wins."""

import dataclasses
from typing import NamedTuple

import numpy as np

from carom import limits
from carom.run.game_log import Flags, GameLog
from carom.run.house_rules import bricks, habits, solid_map
from carom.run.house_rules.ball_pairs import balls_collide
from carom.run.house_rules.bounces import find_bounces
from carom.run.house_rules.hitbox import learn_hitbox
from carom.run.house_rules.placements import learn_placements
from carom.run.house_rules.record import UNREAD_SHAPE, Hitbox, HouseRules, Remark
from carom.run.house_rules.walls import learn_walls
from carom.run.motion import Motion
from carom.tolerances import TOLERANCES


class Learnt(NamedTuple):
    rules: HouseRules
    log: GameLog
    """With the hitbox that the game uses."""
    placed: Flags
    skipped: Flags
    """Steps of flight that cannot be judged."""


def learn_house_rules(log: GameLog, motion: Motion, keeps_hitbox: bool = False) -> Learnt:
    slack = TOLERANCES.slack(log.radius, motion.rounding)
    measured = log.measured
    collide = log.settings.balls_collide or balls_collide(log, motion)
    among_balls = np.zeros_like(log.marked)
    if measured or collide:
        among_balls = solid_map.near_other_balls(log, motion)
    bounces = find_bounces(log, motion)
    if collide:
        bounces = [bounce for bounce in bounces if not among_balls[bounce.frame, bounce.number]]
    keeps_hitbox |= bool(measured and measured.outlines)
    hitbox, on_hitbox = (Hitbox(), []) if keeps_hitbox else learn_hitbox(bounces, slack)
    if hitbox != Hitbox():
        sizes = np.maximum(log.sizes + hitbox.growth, limits.SMALLEST_BALL)
        log = dataclasses.replace(log, positions=log.positions + hitbox.shift, sizes=sizes)
        bounces = find_bounces(log, motion)

    skipped, on_keys = habits.near_unread_geometry(log, motion)
    if measured:
        skipped = skipped | solid_map.near_unknown_shapes(log, motion, measured)
    unjudged = skipped | among_balls
    bounces = [bounce for bounce in bounces if not unjudged[bounce.frame, bounce.number]]
    if measured and measured.outlines:
        broken_may_stand = measured.broken_bricks_stand
    else:
        broken_may_stand = not bricks.flies_through_broken_blocks(log)
    walls = learn_walls(log, motion, bounces, slack, broken_may_stand)
    placed, on_placements = learn_placements(log, motion, walls.arena)
    unread = [(f, ball) for f, ball in np.argwhere(skipped & motion.turns & ~placed).tolist()]
    crowded = [(f, ball) for f, ball in np.argwhere(among_balls & (not collide)).tolist()]
    flying = ~placed & ~np.isnan(log.moves[..., 0])
    share = habits.share_kept(bounces, motion)
    said = [*habits.remarks_on_motion(log, motion, flying, share), *habits.remarks_on_blocks(log)]
    if collide and not log.settings.balls_collide:
        said.append("The balls bounce off each other.")
    reach = bricks.damage_reach(log, bounces)
    on_damage = bricks.learn_other_damage(log, motion, placed, reach)
    rules = HouseRules(
        walls.arena,
        walls.learnt,
        hitbox,
        speed_may_change=motion.fitted or not log.speed_is_given,
        damage_reach=reach,
        others_break_blocks=bool(on_damage),
        bricks_hide_health=bricks.hide_health(log, bounces, slack),
        broken_blocks_may_stand=broken_may_stand,
        balls_collide=collide,
        loses_speed=share is not None,
        excused_turns=walls.excused_turns
        | dict.fromkeys(crowded, solid_map.ANOTHER_BALL)
        | dict.fromkeys(unread, UNREAD_SHAPE),
        remarks=(
            *on_keys,
            *habits.warnings_on_units(log, motion),
            *on_hitbox,
            *walls.remarks,
            *on_placements,
            *on_damage,
            *(Remark("house-rule", text) for text in said),
        ),
        measured=measured,
    )
    return Learnt(rules, log, placed, skipped)
