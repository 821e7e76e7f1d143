"""Walls and paddles that were not logged, or not where they are: the ball shows them by turning."""

from typing import NamedTuple

import numpy as np

from carom.geometry import Rect
from carom.run.game_log import GameLog
from carom.run.house_rules.bounces import Bounce
from carom.run.house_rules.record import Remark
from carom.run.house_rules.sides import (
    SIDES,
    Line,
    find_line,
    is_at_wall,
    is_by_a_paddle,
    is_guarded,
)
from carom.run.house_rules.solid_map import is_in_a_hitbox
from carom.run.motion import Motion
from carom.scene import Arena, Block
from carom.scene.parts import WALL_THICKNESS
from carom.wording import block_name, listed, number, side_name, times, wall_name


class Walls(NamedTuple):
    arena: Arena | None
    learnt: tuple[str, ...]
    excused_turns: dict[tuple[int, int], str]
    remarks: list[Remark]


def learn_walls(
    log: GameLog, motion: Motion, bounces: list[Bounce], slack: float, broken_may_stand: bool
) -> Walls:
    logged, y_up = log.settings.arena, log.settings.y_axis == "up"
    closed = [side for side in SIDES if logged and side not in logged.open]
    unexplained = [bounce for bounce in bounces if _is_unexplained(log, bounce, slack)]
    if broken_may_stand:
        unexplained = [
            bounce for bounce in unexplained if not _is_at_a_broken_block(log, bounce, slack)
        ]
    # The turns of a jitter are no evidence of a wall.
    quick = {(b.frame + lag, b.number) for b in bounces for lag in (-1, 1)}
    steady = [bounce for bounce in unexplained if (bounce.frame, bounce.number) not in quick]
    found = (find_line(side, log, motion, bounces, steady, slack) for side in SIDES)
    lines = {line.side: line for line in found if line}
    opened = [side for side in closed if _is_open(side, log, bounces, lines.get(side), slack)]
    walls = [line for line in lines.values() if line.is_wall]
    moved = [line for line in walls if line.side in closed]
    added = [line for line in walls if line.side not in closed]
    paddles = [line for line in lines.values() if not line.is_wall]

    excused: dict[tuple[int, int], str] = {}
    for why, group in (("a wall", added), ("a paddle", paddles)):
        for line in group:
            excused |= {(b.frame, b.number): f"at {why} that was not logged" for b in line.bounces}
    on_lines = {(b.frame, b.number) for line in lines.values() for b in line.bounces}
    others = [b for b in unexplained if (b.frame, b.number) not in on_lines]
    others = [bounce for bounce in others if not is_by_a_paddle(log, bounce)]
    if sum(bounce.is_in_the_open() for bounce in others) < 2 and log.block_log.index().blocks:
        others = []  # one turn is no pattern
    lacks_bricks = others and all(block.paddle for block in log.block_log.index().blocks)
    in_a_corner = [b for b in bounces if lacks_bricks and _is_half_explained(b, slack)]
    for bounce in (*others, *in_a_corner):
        excused.setdefault((bounce.frame, bounce.number), "where nothing was logged")

    said = []
    if added:
        places = listed([line.place for line in added])
        said.append(f"The log has no wall at {places}, but the ball turns there as at one.")
    if moved:
        places = listed([line.place for line in moved])
        names = listed([wall_name(line.side, y_up) for line in moved])
        said.append(
            f"The ball turns at {places}, short of {names}. Either the arena is smaller than "
            "logged, or the game's test of it is wrong."
        )
    if paddles:
        places = listed([line.place for line in paddles])
        said.append(f"The log has no paddle at {places}, but the ball turns there as at one.")
    if opened:
        sides = listed([side_name(side, y_up) for side in opened])
        said.append(f"The arena is open behind the paddle, at the {sides}: the log has a wall.")
    if others:
        said.append(
            f"The ball turns {times(len(others))} in the open, {'first ' * (len(others) > 1)}in "
            f"frame {others[0].frame}{_beside(others[0], y_up)}: off things that were not logged, "
            "or else off nothing."
        )
    arena = (
        _arena(log, walls, [s for s in closed if s not in opened]) if walls or opened else logged
    )
    return Walls(
        arena,
        tuple(line.side for line in walls),
        excused,
        [Remark("house-rule", text) for text in said],
    )


def _beside(bounce: Bounce, y_up: bool) -> str:
    def gap(block: Block) -> float:
        return block.grown_by(bounce.ball).distance(bounce.end)

    nearest = min(bounce.around, key=gap, default=None)
    return f", {number(gap(nearest))} px from {block_name(nearest, y_up)}" if nearest else ""


def _is_unexplained(log: GameLog, bounce: Bounce, slack: float) -> bool:
    """Nothing was in reach, and no block close by took damage."""
    if any(bounce.gap(block) <= slack for block in bounce.around):
        return False
    if log.measured and is_in_a_hitbox(log, bounce, log.measured):
        return False
    history = log.block_log.history
    frames = range(bounce.frame - 1, bounce.frame + 2)
    damaged = {name for frame in frames for name in history.damaged.get(frame, ())}
    return not any(block.id in damaged for block in bounce.around)


def _is_half_explained(bounce: Bounce, slack: float) -> bool:
    """Both components reverse, and one wall is all that is in reach."""
    if not (bounce.reverses(0) and bounce.reverses(1)):
        return False
    return [bool(block.wall) for block in bounce.around if bounce.gap(block) <= slack] == [True]


def _is_at_a_broken_block(log: GameLog, bounce: Bounce, slack: float) -> bool:
    history, index, ball = log.block_log.history, log.block_log.index(), bounce.ball
    area = ball.rect.grown(2 * ball.velocity.length)
    once = (index.blocks[n] for n in index.candidates(area.x, area.y, area.right, area.bottom))
    gone = (b for b in once if not b.paddle and history.is_gone(b, bounce.frame - 1))
    return any(bounce.gap(block) <= slack for block in gone)


def _is_open(
    side: str, log: GameLog, bounces: list[Bounce], line: Line | None, slack: float
) -> bool:
    """A logged wall behind a paddle, which the ball reaches and never turns at."""
    assert log.settings.arena
    if not (is_guarded(side, log) or (line and not line.is_wall)) or (line and line.is_wall):
        return False
    axis, sign = SIDES[side]
    wall = sign * getattr(log.settings.arena.rect, side)
    reach = np.nanmax(sign * log.positions[..., axis] + np.abs(np.nan_to_num(log.moves[..., axis])))
    return bool(reach + log.radius >= wall) and not any(
        bounce.reverses(axis) == sign
        and is_at_wall(side, bounce, slack)
        and not any(block.paddle and bounce.gap(block) <= slack for block in bounce.around)
        for bounce in bounces
    )


def _arena(log: GameLog, walls: list[Line], closed: list[str]) -> Arena:
    rect = log.settings.arena.rect if log.settings.arena else bounds_of(log)
    edges = {side: getattr(rect, side) for side in SIDES}
    edges |= {line.side: SIDES[line.side][1] * line.at for line in walls}
    closed = closed + [line.side for line in walls]
    return Arena(
        Rect.around((edges["left"], edges["top"]), (edges["right"], edges["bottom"])),
        tuple(side for side in SIDES if side not in closed),
        log.settings.arena.thickness if log.settings.arena else WALL_THICKNESS,
    )


def bounds_of(log: GameLog) -> Rect:
    """All that the ball and the blocks cover."""
    corners = [np.nanmin(log.positions, axis=(0, 1)), np.nanmax(log.positions, axis=(0, 1))]
    if len(rects := log.block_log.index().rects):
        corners += [rects[:, :2].min(axis=0), (rects[:, :2] + rects[:, 2:]).max(axis=0)]
    return Rect.around(*(corner.tolist() for corner in corners)).grown(log.radius)
