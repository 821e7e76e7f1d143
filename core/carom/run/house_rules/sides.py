"""One side of the arena, and the line along it at which the ball turns back, if there is one."""

from itertools import compress
from statistics import median
from typing import NamedTuple

import numpy as np

from carom.geometry import Rect, distance_to_rect
from carom.run.game_log import GameLog
from carom.run.house_rules.bounces import Bounce
from carom.run.motion import Motion
from carom.tolerances import TOLERANCES
from carom.wording import number

SIDES = {"left": (0, -1), "right": (0, 1), "top": (1, -1), "bottom": (1, 1)}
"""The axis of each, and the sign of the way to it."""

_MOST_LINES_TRIED = 100


class Line(NamedTuple):
    """`at` grows toward its side."""

    side: str
    at: float
    bounces: list[Bounce]
    is_wall: bool

    @property
    def place(self) -> str:
        axis, sign = SIDES[self.side]
        return f"{'xy'[axis]} = {number(sign * self.at)}"


def find_line(
    side: str,
    log: GameLog,
    motion: Motion,
    bounces: list[Bounce],
    unexplained: list[Bounce],
    slack: float,
) -> Line | None:
    """A wall where the ball goes farthest; or else a paddle where it turns most often.

    `unexplained` are the bounces with nothing logged in reach.
    """
    axis, sign = SIDES[side]
    every = [b for b in bounces if b.reverses(axis) == sign]
    turned = [b for b in unexplained if b.reverses(axis) == sign]
    if is_guarded(side, log):
        turned = [b for b in turned if not is_by_a_paddle(log, b)]
    if not turned:
        return None
    edges = np.array([_edge(side, bounce) for bounce in turned])
    steps = np.array([abs(bounce.ball.velocity[axis]) for bounce in turned])
    step = float(steps.max()) + slack
    tried = np.sort(edges)[::-1][:: len(edges) // _MOST_LINES_TRIED + 1]
    votes = (np.abs(edges - tried[:, None]) <= step).sum(axis=1)

    def line_near(edge: float, is_wall: bool) -> Line:
        """It lies where most turns are, and within a step of each."""
        near = np.abs(edges - edge) <= step
        at = min(median(edges[near]), (edges + steps)[near].min())
        return Line(side, float(at), list(compress(turned, near)), is_wall)

    bricks = [block for block in log.block_log.index().blocks if not block.paddle]
    last_brick = max((sign * block.rect.centre[axis] for block in bricks), default=-np.inf)
    wall = line_near(tried[(votes * (tried >= tried[0] - 2 * step)).argmax()], is_wall=True)
    if last_brick < wall.at and _is_a_wall(wall, log, motion, every, step):
        return wall
    paddle = line_near(tried[votes.argmax()], is_wall=False)
    is_habit = len(paddle.bounces) >= max(2, len(edges) / 2)
    if not is_habit or paddle.at < last_brick or any(is_at_wall(side, b, slack) for b in every):
        return None
    # The ball may meet a paddle's end too, or a wall in the same step.
    front, back = paddle.at - step, paddle.at + TOLERANCES.paddle_depth * log.radius
    turns = (*unexplained, *every)
    return paddle._replace(bounces=[b for b in turns if front <= _edge(side, b) <= back])


def _edge(side: str, bounce: Bounce) -> float:
    axis, sign = SIDES[side]
    return bounce.farthest(axis, sign) + bounce.ball.rect[2 + axis] / 2


def _is_a_wall(line: Line, log: GameLog, motion: Motion, every: list[Bounce], step: float) -> bool:
    """It reflects the ball, which neither gets past it nor is lost at it."""
    (axis, sign), arena = SIDES[line.side], log.settings.arena
    reached = sign * log.positions[..., axis]
    flying = ~np.isnan(log.moves[..., 0]) & ~motion.still
    is_passed = reached[flying].max() > line.at + 2 * step + log.radius
    ends = flying[:-1] & (motion.jumps | np.isnan(log.moves[..., 0]))[1:]
    is_lost_there = (reached[:-1][ends] > line.at).any()
    is_mirror = np.mean([_keeps_its_course(b, 1 - axis) for b in line.bounces]) >= TOLERANCES.most
    if is_passed or is_lost_there or not is_mirror:
        return False
    if arena is None:
        return len(line.bounces) > 1 or line.bounces[0].is_in_the_open()
    if abs(sign * getattr(arena.rect, line.side) - line.at) <= step:
        return True
    beyond = [_edge(line.side, bounce) - line.at for bounce in every]
    is_outermost = line.side in arena.open or max(beyond) <= 2 * step
    return is_outermost and sum(abs(distance) <= step for distance in beyond) > 1


def _keeps_its_course(bounce: Bounce, axis: int) -> bool:
    """A wall leaves the part along it as it was, give or take a little. A paddle steers."""
    before, after = bounce.ball.velocity.unit(), bounce.after.unit()
    return abs(abs(before[axis]) - abs(after[axis])) < TOLERANCES.soft


def is_guarded(side: str, log: GameLog) -> bool:
    """Does a paddle lie along this side, on its half of the arena?"""
    axis, sign = SIDES[side]
    along = log.positions[..., axis]
    arena = log.settings.arena
    middle = arena.rect.centre[axis] if arena else (np.nanmin(along) + np.nanmax(along)) / 2
    return any(
        paddle.rect[2 + axis] <= paddle.rect[3 - axis]
        and sign * (paddle.rect.centre[axis] - middle) > 0
        for paddle, _ in log.paddles
    )


def is_by_a_paddle(log: GameLog, bounce: Bounce) -> bool:
    """A test by distance from the paddle's centre reaches as far out as the paddle is long."""
    rects = (Rect(*rects[bounce.frame].tolist()) for _, rects in log.paddles)
    return any(distance_to_rect(bounce.end, r) <= max(r[2:]) / 2 + log.radius for r in rects)


def is_at_wall(side: str, bounce: Bounce, slack: float) -> bool:
    return any(block.wall == side and bounce.gap(block) <= slack for block in bounce.around)
