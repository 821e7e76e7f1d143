"""Cut a recording into trials: short stretches about a contact, which a solver can try again.

A trial starts and ends where the ball flies straight. So it does not matter whether the game
bounces before or after it moves, or whether an estimated turn is a frame out.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from carom.geometry import Rect, Vec
from carom.referee.screening import eventful_steps, judged_steps
from carom.run import Run
from carom.run.run import get_steps
from carom.scene import Ball, Block
from carom.scene.index import BlockIndex

Surface = Literal["brick", "paddle", "wall"]
SURFACES: tuple[Surface, ...] = ("brick", "paddle", "wall")

_PADDLE_SHIFTS = (0, -1, 1)
"""In frames. A game may move its paddle before or after it tests the ball."""
_LONGEST = 14
_MOST_LOOKED_AT = 400
_MOST_TRIALS: dict[Surface, int] = {"brick": 60, "paddle": 30, "wall": 10}
_REACH = 3.0
"""In ball widths: how far from its path a block may be, and still be what turned the ball."""

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Trial:
    surface: Surface
    """What the ball meets. Games treat each in its own way."""
    path: list[Ball]
    """The game's ball in each frame, from the start to the end."""
    paces: list[float]
    """How long each step is, as a multiple of the first."""
    near: dict[int, list[BlockIndex]]
    """By paddle shift and by step: the blocks near the path. What stands at the start stays."""
    gone_at: dict[str, int]
    """For each block that the game broke, the step in which it did."""
    damaged: frozenset[str]
    flips: tuple[int, int]
    """How often vx and vy change sign."""
    steered_axis: int | None
    """The axis along a paddle's long face, on which games do as they please."""
    gravity: Vec

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    def blocks(self, shift: int) -> list[BlockIndex]:
        """For each step, with the paddles so many frames ahead of the log."""
        return self.near.get(shift, self.near[0])


@dataclass(frozen=True)
class _Span:
    ball: int
    first: int
    last: int


def cut_trials(run: Run) -> list[Trial]:
    """A sample, in which the rare kinds of bounce come before the common."""
    alike: dict[tuple[Surface, tuple[int, int], bool], list[tuple[_Span, list[Block]]]]
    alike = defaultdict(list)
    for span in spread(list(_spans(run)), _MOST_LOOKED_AT):
        near = _blocks_near(run, span)
        flips = _flips(run, span)
        if met := _surface(run, span, near, flips):
            is_long = span.last - span.first >= _LONGEST // 2
            alike[met, flips, is_long].append((span, near))
    trials: list[Trial] = []
    for surface, most in _MOST_TRIALS.items():
        groups = [spread(spans, most) for key, spans in alike.items() if key[0] == surface]
        in_turn = filter(None, itertools.chain(*itertools.zip_longest(*groups)))
        trials += (_trial(run, surface, *found) for found in itertools.islice(in_turn, most))
    return trials


def paddle_shifts(trials: list[Trial]) -> list[int]:
    """Those that make a difference to these trials."""
    return [shift for shift in _PADDLE_SHIFTS if any(shift in trial.near for trial in trials)]


def spread(items: list[_Item], most: int) -> list[_Item]:
    """At most so many, taken evenly."""
    count = min(len(items), most)
    return [items[number * len(items) // count] for number in range(count)]


def _spans(run: Run) -> Iterator[_Span]:
    last = run.last_frame
    judged, eventful = judged_steps(run, 1, last), eventful_steps(run, 1, last)
    for ball in range(run.states.shape[1]):
        velocities = run.states[:, ball, 2:]
        before = velocities[:-1] + get_steps(run).falls(0, last - 1)[:, 0]
        turned = (np.sign(velocities[1:]) != np.sign(before)).any(axis=1)
        # Index n is the step from frame n. A frame is steady if neither step beside it turns.
        steady = ~np.append(turned, False) & ~np.insert(turned, 0, False)
        yield from _spans_of(ball, judged[:, ball], eventful[:, ball], turned, steady)


def _spans_of(
    ball: int,
    judged: NDArray[np.bool_],
    eventful: NDArray[np.bool_],
    turned: NDArray[np.bool_],
    steady: NDArray[np.bool_],
) -> Iterator[_Span]:
    done = 0
    for step in np.flatnonzero(judged & eventful).tolist():
        # A step sooner, since a solver that looks ahead or reaches far may bounce there.
        starts = (n for n in (step - 1, step, step - 2) if n >= done and steady[n] and judged[n])
        first = next(starts, None)
        if step < done or first is None:
            continue
        last = first
        while last < len(judged) and judged[last] and last - first < _LONGEST:
            last += 1
            over = turned[first:last].any() or not eventful[last - 1 : last + 1].any()
            if last > step and steady[last] and over:
                break
        # It may end on a turn only in a jitter, where the count of turns is not in doubt.
        while last > first and not steady[last] and turned[first:last].sum() < 4:
            last -= 1
        if last > step:
            done = last
            yield _Span(ball, first, last)


def _swept(run: Run, span: _Span) -> tuple[Rect, Ball]:
    """The box about the ball's centre over the span, and the ball at its start."""
    ball = run.ball_at(span.first, span.ball)
    assert ball is not None
    return Rect.around(*run.states[span.first : span.last + 1, span.ball, :2].tolist()), ball


def _blocks_near(run: Run, span: _Span) -> list[Block]:
    area, ball = _swept(run, span)
    reach = _REACH * max(ball.width, ball.height) + 2 * ball.velocity.length
    ids = {block.id for block in run.blocks_at(span.last).near(area, reach)}
    blocks = run.blocks_at(span.first)
    near = blocks.near(area, reach)
    arrived = ids.difference(block.id for block in near)
    return near + list(filter(None, map(blocks.get, sorted(arrived))))


def _flips(run: Run, span: _Span) -> tuple[int, int]:
    velocities = run.states[span.first : span.last + 1, span.ball, 2:]
    before = velocities[:-1] + get_steps(run).falls(span.first, span.last - 1)[:, 0]
    x, y = (velocities[1:] * before < 0).sum(axis=0).tolist()
    return x, y


def _surface(run: Run, span: _Span, near: list[Block], flips: tuple[int, int]) -> Surface | None:
    """A wall or a paddle that is in play hides what the bricks did, so it comes first."""
    area, ball = _swept(run, span)
    area = area.grown(ball.width / 2 + abs(ball.vx), ball.height / 2 + abs(ball.vy))

    def gap(block: Block) -> float:
        rect = block.rect
        across = max(rect.left - area.right, area.left - rect.right)
        return max(0.0, across, rect.top - area.bottom, area.top - rect.bottom)

    in_play = [block for block in near if not gap(block)]
    if not in_play and any(flips):
        in_play = sorted(near, key=gap)[:1]
    if any(block.wall for block in in_play):
        return "wall"
    if any(block.paddle for block in in_play):
        return "paddle"
    return "brick" if in_play else None


def _trial(run: Run, surface: Surface, span: _Span, near: list[Block]) -> Trial:
    frames = range(span.first, span.last + 1)
    path = list(filter(None, (run.ball_at(frame, span.ball) for frame in frames)))
    paces = get_steps(run).paces(span.first, span.last)
    gone_at, damaged = {}, set()
    at_end = run.blocks_at(span.last)
    for block in near:
        if (later := at_end.get(block.id)) is None:
            gone_at[block.id] = sum(bool(run.blocks_at(n).get(block.id)) for n in frames[1:])
        if later is None or later.health != block.health:
            damaged.add(block.id)
    # A log need not give health, but a solver must see that these can break.
    near = [
        block.replace(health=block.health or 1) if block.id in damaged else block for block in near
    ]
    blocks = {0: _blocks_by_step(run, span, near, 0)}
    if surface == "paddle" and any(b.paddle and b.moves for step in blocks[0] for b in step.blocks):
        blocks |= {shift: _blocks_by_step(run, span, near, shift) for shift in _PADDLE_SHIFTS[1:]}
    paddles = [block for block in near if block.paddle and surface == "paddle"]
    steered_axis = int(paddles[0].height > paddles[0].width) if paddles else None
    return Trial(
        surface,
        path,
        (paces / (paces[0] or 1.0)).tolist(),
        blocks,
        gone_at,
        frozenset(damaged),
        _flips(run, span),
        steered_axis,
        get_steps(run).gravity * float(paces[0]) ** 2,
    )


def _blocks_by_step(run: Run, span: _Span, near: list[Block], shift: int) -> list[BlockIndex]:
    def moving(block: Block, frame: int) -> Block:
        frame += shift * block.paddle
        frames = (min(max(n, 0), run.last_frame) for n in (frame, frame + 1))
        now, then = (run.blocks_at(n).get(block.id) for n in frames)
        if now is None or then is None:
            return now or block
        velocity: Vec = then.rect.centre - now.rect.centre
        return now.replace(vx=velocity.x, vy=velocity.y)

    movable = {part.blocks[number].id for part in run.parts for number in part.movable}
    if movable.isdisjoint(block.id for block in near):
        return [BlockIndex(near)] * (span.last - span.first)
    return [
        BlockIndex([moving(block, frame) if block.id in movable else block for block in near])
        for frame in range(span.first, span.last)
    ]
