"""Walls and paddles that were not logged, or not where they are: the ball shows them by turning."""

from itertools import compress
from statistics import median
from typing import NamedTuple

import numpy as np

from carom.geometry import Rect, distance_to_rect
from carom.run.game_log import GameLog
from carom.run.house_rules.bounces import Bounce
from carom.run.house_rules.record import Remark
from carom.run.motion import Motion
from carom.scene import Arena
from carom.tolerances import TOLERANCES
from carom.wording import listed, number, side_name, times, wall_name

SIDES = {"left": (0, -1), "right": (0, 1), "top": (1, -1), "bottom": (1, 1)}
"""The axis of each, and the sign of the way to it."""
_MOST_LINES_TRIED = 100


class Walls(NamedTuple):
    arena: Arena | None
    learnt: tuple[str, ...]
    excused_turns: dict[tuple[int, int], str]
    remarks: list[Remark]


class _Line(NamedTuple):
    """Where the ball turns back from one side. `at` grows toward that side."""

    side: str
    at: float
    bounces: list[Bounce]
    is_wall: bool

    @property
    def place(self) -> str:
        axis, sign = SIDES[self.side]
        return f"{'xy'[axis]} = {number(sign * self.at)}"


def learn_walls(
    log: GameLog, motion: Motion, bounces: list[Bounce], slack: float, broken_may_stand: bool
) -> Walls:
    logged, y_up = log.settings.arena, log.settings.y_axis == "up"
    closed = [side for side in SIDES if logged and side not in logged.open]
    strays = [bounce for bounce in bounces if _is_stray(log, bounce, slack)]
    if broken_may_stand:
        strays = [bounce for bounce in strays if not _is_at_a_broken_block(log, bounce, slack)]
    found = (_line_on(side, log, motion, bounces, strays, slack) for side in SIDES)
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
    others = [b for b in strays if (b.frame, b.number) not in on_lines]
    others = [bounce for bounce in others if not _is_by_a_paddle(log, bounce)]
    far = TOLERANCES.in_the_open * log.radius
    in_the_open = sum(all(b.gap(block) > far for block in b.around) for b in others)
    if in_the_open < 2 and log.block_log.index().blocks:
        others = []  # once is no habit
    excused |= {(b.frame, b.number): "where nothing was logged" for b in others}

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
            f"The ball turns {times(len(others))} in the open, first in frame "
            f"{others[0].frame}: off things that were not logged, or else off nothing."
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


def _is_stray(log: GameLog, bounce: Bounce, slack: float) -> bool:
    """Nothing was in reach, and no block close by took damage."""
    if any(bounce.gap(block) <= slack for block in bounce.around):
        return False
    history = log.block_log.history
    frames = range(bounce.frame - 1, bounce.frame + 2)
    damaged = {name for frame in frames for name in history.damaged.get(frame, ())}
    return not any(block.id in damaged for block in bounce.around)


def _is_at_a_broken_block(log: GameLog, bounce: Bounce, slack: float) -> bool:
    history, index, ball = log.block_log.history, log.block_log.index(), bounce.ball
    area = ball.rect.grown(2 * ball.velocity.length)
    once = (index.blocks[n] for n in index.candidates(area.x, area.y, area.right, area.bottom))
    gone = (b for b in once if not b.paddle and history.gone.get(b.id, np.inf) < bounce.frame)
    return any(bounce.gap(block) <= slack for block in gone)


def _is_by_a_paddle(log: GameLog, bounce: Bounce) -> bool:
    """A test by distance from the paddle's centre reaches as far out as the paddle is long."""
    rects = (Rect(*rects[bounce.frame].tolist()) for _, rects in log.paddles)
    return any(distance_to_rect(bounce.end, r) <= max(r[2:]) / 2 + log.radius for r in rects)


def _line_on(
    side: str,
    log: GameLog,
    motion: Motion,
    bounces: list[Bounce],
    strays: list[Bounce],
    slack: float,
) -> _Line | None:
    """A wall where the ball goes farthest; or else a paddle where it turns most often."""
    axis, sign = SIDES[side]
    turned = [b for b in strays if b.reverses(axis) == sign]
    if is_guarded(side, log):
        turned = [b for b in turned if not _is_by_a_paddle(log, b)]
    if not turned:
        return None
    edges = np.array([b.farthest(axis, sign) + b.ball.rect[2 + axis] / 2 for b in turned])
    steps = np.array([abs(b.ball.velocity[axis]) for b in turned])

    def line_near(edge: float, is_wall: bool) -> _Line:
        near = np.abs(edges - edge) <= steps + slack
        at = min(median(edges[near]), (edges + steps)[near].min())
        return _Line(side, float(at), list(compress(turned, near)), is_wall)

    depth = TOLERANCES.paddle_depth * log.radius
    flying = ~np.isnan(log.moves[..., 0]) & ~motion.still
    farthest = (sign * log.positions[..., axis][flying]).max()
    bricks = [block for block in log.block_log.index().blocks if not block.paddle]
    last_brick = max((sign * block.rect.centre[axis] for block in bricks), default=-np.inf)

    tried = np.sort(edges)[::-1][:: len(edges) // _MOST_LINES_TRIED + 1]
    votes = (np.abs(edges - tried[:, None]) <= steps + slack).sum(axis=1)
    outer = tried >= tried[0] - 2 * steps.max() - slack
    wall = line_near(tried[(votes * outer).argmax()], is_wall=True)
    is_mirror = np.mean([_keeps_its_course(b, 1 - axis) for b in wall.bounces]) >= TOLERANCES.most
    holds = last_brick < wall.at and farthest <= wall.at + 2 * steps.max() + depth
    if is_mirror and holds and len(wall.bounces) >= (2 if log.settings.arena else 1):
        return wall

    paddle = line_near(tried[votes.argmax()], is_wall=False)
    turned = [b for b in bounces if b.reverses(axis) == sign]
    is_habit = len(paddle.bounces) >= max(2, len(edges) / 2)
    if not is_habit or paddle.at < last_brick or any(_is_at(side, b, slack) for b in turned):
        return None
    # The ball may meet a paddle's end too, or a wall in the same step.
    front, back = paddle.at - steps.max() - log.radius, paddle.at + depth
    near = [b for b in (*strays, *turned) if front <= b.farthest(axis, sign) <= back]
    return paddle._replace(bounces=near)


def _keeps_its_course(bounce: Bounce, axis: int) -> bool:
    """A wall leaves the part along it as it was, give or take a little. A paddle steers."""
    before, after = bounce.ball.velocity.unit(), bounce.after.unit()
    return abs(abs(before[axis]) - abs(after[axis])) < TOLERANCES.soft


def is_guarded(side: str, log: GameLog) -> bool:
    """Does a paddle lie along this side, on its half of the court?"""
    axis, sign = SIDES[side]
    along = log.positions[..., axis]
    arena = log.settings.arena
    middle = arena.rect.centre[axis] if arena else (np.nanmin(along) + np.nanmax(along)) / 2
    return any(
        paddle.rect[2 + axis] <= paddle.rect[3 - axis]
        and sign * (paddle.rect.centre[axis] - middle) > 0
        for paddle, _ in log.paddles
    )


def _is_open(
    side: str, log: GameLog, bounces: list[Bounce], line: _Line | None, slack: float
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
        and _is_at(side, bounce, slack)
        and not any(block.paddle and bounce.gap(block) <= slack for block in bounce.around)
        for bounce in bounces
    )


def _is_at(side: str, bounce: Bounce, slack: float) -> bool:
    return any(block.wall == side and bounce.gap(block) <= slack for block in bounce.around)


def _arena(log: GameLog, walls: list[_Line], closed: list[str]) -> Arena:
    rect = log.settings.arena.rect if log.settings.arena else bounds_of(log)
    edges = {side: getattr(rect, side) for side in SIDES}
    edges |= {line.side: SIDES[line.side][1] * line.at for line in walls}
    closed = closed + [line.side for line in walls]
    return Arena(
        Rect.around((edges["left"], edges["top"]), (edges["right"], edges["bottom"])),
        tuple(side for side in SIDES if side not in closed),
    )


def bounds_of(log: GameLog) -> Rect:
    """All that the ball and the blocks cover."""
    corners = [np.nanmin(log.positions, axis=(0, 1)), np.nanmax(log.positions, axis=(0, 1))]
    if len(rects := log.block_log.index().rects):
        corners += [rects[:, :2].min(axis=0), (rects[:, :2] + rects[:, 2:]).max(axis=0)]
    return Rect.around(*(corner.tolist() for corner in corners)).grown(log.radius)
