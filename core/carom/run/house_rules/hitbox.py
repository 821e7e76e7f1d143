"""Where the ball turns tells where its edges really are.

Let g be the least gap that is seen between the ball and the face that turns it, and s its step
toward that face. A game that looks ahead has 0 ≤ g ≤ s. One that turns on overlap has −s ≤ g ≤ 0,
or down to −2s if it bounces a frame late. A shift moves g opposite ways on opposite sides of the
ball; a wrong size moves it the same way.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from carom.geometry import Vec
from carom.run.house_rules.bounces import Bounce
from carom.run.house_rules.record import Hitbox, Remark
from carom.tolerances import TOLERANCES
from carom.wording import listed, number, pair

_MOST_BOUNCES = 160
_FEWEST_EACH_WAY = 2


class _Gap(NamedTuple):
    axis: int
    sign: int
    surface: str
    gap: float
    step: float

    def under(self, hitbox: Hitbox) -> float:
        return self.gap - self.sign * hitbox.shift[self.axis] - hitbox.growth[self.axis] / 2


def learn_hitbox(bounces: list[Bounce], slack: float) -> tuple[Hitbox, list[Remark]]:
    """Another hitbox is taken only if the logged one misses many bounces, and it misses few."""
    # A jitter has many turns, all at the wrong depth.
    firsts = [b for a, b in pairwise(bounces) if b.frame - a.frame > TOLERANCES.quiet]
    sample = (bounces[:1] + firsts)[:: len(firsts) // _MOST_BOUNCES + 1]
    gaps = [gap for bounce in sample if (gap := _gap(bounce))]
    by_side = defaultdict(list)
    for gap in gaps:
        by_side[gap.axis, gap.sign].append(gap)
    axes = [a for a in (0, 1) if min(len(by_side[a, s]) for s in (1, -1)) >= _FEWEST_EACH_WAY]
    if not axes:
        return Hitbox(), []
    size = Vec(sample[0].ball.width, sample[0].ball.height)
    if 1 - _share_that_fits(gaps, Hitbox(), slack) < TOLERANCES.misfit:
        return Hitbox(), []
    far_out = sum(not -2 * g.step - slack <= g.gap <= g.step + slack for g in gaps)
    # A game that tests only the centre has that for its method, and is judged for it.
    centre_only = _share_that_fits(gaps, Hitbox(growth=-size), slack)
    for hitbox, slip in _candidates(size, by_side, axes, far_out >= TOLERANCES.misfit * len(gaps)):
        if centre_only < _share_that_fits(gaps, hitbox, slack) >= TOLERANCES.most:
            is_taken = hitbox.growth.x >= 0  # a smaller ball would excuse real passes
            remark = Remark("hitbox", _in_words(hitbox, size, slip, is_taken))
            return hitbox if is_taken else Hitbox(), [remark]
    return Hitbox(), []


def _gap(bounce: Bounce) -> _Gap | None:
    """To the first face that lies squarely in the way, even if the log is half a ball out."""
    ball, signs = bounce.ball, [bounce.reverses(0), bounce.reverses(1)]
    if all(signs) or any(block.outline for block in bounce.around):
        return None
    axis = int(bool(signs[1]))
    sign, across, size = signs[axis], 1 - axis, (ball.width, ball.height)
    step, gaps = abs(ball.velocity[axis]), []
    for block in bounce.around:
        rect = block.rect
        if -size[across] / 2 <= bounce.end[across] - rect[across] <= rect[across + 2]:
            face = sign * (rect[axis] + (rect[axis + 2] if sign < 0 else 0))
            gap = face - bounce.farthest(axis, sign) - size[axis] / 2
            surface = "wall" if block.wall else "paddle" if block.paddle else "brick"
            if gap > -size[axis] - 2 * step:
                gaps.append(_Gap(axis, sign, surface, gap, step))
    return min(gaps, key=lambda gap: gap.gap, default=None)


def _share_that_fits(gaps: list[_Gap], hitbox: Hitbox, slack: float) -> float:
    """Walls, paddles and bricks may each be tested ahead or on overlap, but always the same."""
    ahead: dict[str, int] = defaultdict(int)
    on_overlap: dict[str, int] = defaultdict(int)
    for gap in gaps:
        ahead[gap.surface] += -slack <= gap.under(hitbox) <= gap.step + slack
        on_overlap[gap.surface] += -gap.step - slack <= gap.under(hitbox) <= slack
    return sum(max(ahead[surface], on_overlap[surface]) for surface in ahead) / len(gaps)


def _candidates(
    size: Vec, by_side: dict[tuple[int, int], list[_Gap]], axes: list[int], misses_far: bool
) -> Iterator[tuple[Hitbox, str]]:
    """The usual mistakes first. Those that are only measured need a log that is plainly out."""
    for shift in (size / 2, -size / 2):
        yield Hitbox(shift), "the log has a corner for the centre"
    if not misses_far:
        return
    for growth in (size, -size / 2):
        yield Hitbox(growth=growth), "the log mixes up radius and width"
    shift_by, growth_by = [0.0, 0.0], []
    for axis in axes:
        ahead, behind = (median(g.gap + g.step / 2 for g in by_side[axis, s]) for s in (1, -1))
        shift_by[axis] = (ahead - behind) / 2
        growth_by.append(ahead + behind)
    shift, grown = Vec(*shift_by), median(growth_by)
    yield Hitbox(shift), "the logged position is not the ball's centre"
    if -min(size) < grown <= min(size):
        yield Hitbox(growth=Vec(grown, grown)), "the log has the wrong size"
    # A place and a size together fit any two walls, so only a part of the ball is accepted.
    if -min(size) < grown < 0 and shift.length <= -grown:
        yield Hitbox(shift, Vec(grown, grown)), "the log has the wrong place and size"


def _in_words(hitbox: Hitbox, size: Vec, slip: str, is_taken: bool) -> str:
    width = number(size.x + hitbox.growth.x)
    differences = {
        "moved": f"a steady {pair(hitbox.shift)} px from its logged place" * any(hitbox.shift),
        "resized": f"about {width} px wide, not the logged {number(size.x)}" * any(hitbox.growth),
    }
    done = [verb for verb, words in differences.items() if words]
    return (
        f"The ball bounces as if it were {', and '.join(differences[verb] for verb in done)}. "
        f"Either {slip}, or the log is right and the game's hitbox is wrong, which is a bug. "
        + (
            f"Carom has {listed(done)} the ball to match."
            if is_taken
            else "It is judged as logged."
        )
    )
