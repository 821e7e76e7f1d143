"""Pick what a picture shows of a game's solid map: the block that the frame is about."""

from collections.abc import Collection
from typing import NamedTuple

from carom.geometry import Rect, Vec, clamp_point
from carom.referee import Finding
from carom.run import Run
from carom.run.measured import Measured, Outline
from carom.scene import Ball, Block
from carom_visualizer.figure.contours import grown_ring
from carom_visualizer.figure.moment import Moment

MAP_LAYERS = frozenset({"cause", "solid"})
_BROKEN = "broken-block"
_FARTHEST = 10
"""In widths of the ball. A wrong hitbox may reach so far beyond its block."""


class SolidBlock(NamedTuple):
    block: Block
    outline: Outline
    ball: Ball
    is_gone: bool = False
    """It has been broken, and still turns the ball."""

    @property
    def polygon(self) -> list[Vec]:
        points = self.outline.around(self.block)
        if self.outline.form != "whole":
            return points
        # It is tested as it is drawn. What was solid further out belonged to its neighbours.
        if self.block.outline:
            return points or grown_ring(self.block, self.ball)
        most = self.block.grown_by(self.ball).bounds.grown(self.ball.radius / 2 * bool(points))
        return [clamp_point(point, most) for point in points] or list(most.corners())

    @property
    def is_wrong(self) -> bool:
        return self.outline.form not in ("whole", "unknown")

    @property
    def area(self) -> Rect:
        """Bound where the ball's centre turns, and where it should."""
        return Rect.around(*self.polygon, *self.block.grown_by(self.ball).bounds.corners())


def map_of(run: Run) -> Measured | None:
    """Give None if there is nothing to draw."""
    measured = run.house_rules.measured
    return measured if measured and (measured.outlines or measured.dots) else None


def has_measured_cause(run: Run, fault: Finding | None) -> bool:
    if not (fault and (measured := map_of(run))):
        return False
    if fault.cause == _BROKEN:
        return measured.broken_bricks_stand
    return any(outline.fact and outline.form == fault.cause for outline in measured.outlines)


def find_cause(moment: Moment) -> SolidBlock | None:
    """Find the block whose measured outline is the cause of the fault on show."""
    fault, ball = moment.finding or moment.explains, moment.before(moment.ball)
    if not (fault and ball and has_measured_cause(moment.run, fault)):
        return None
    point = fault.point or ball.position
    if fault.cause == _BROKEN:
        gone = _measure(moment, _broken_near(moment, ball.at(point).rect.grown(ball.width)))
        return _nearest([solid._replace(is_gone=True) for solid in gone], point)
    blocks = _named(moment, fault.blocks) or _near(moment, ball.at(point))
    return _nearest([s for s in _measure(moment, blocks) if s.outline.form == fault.cause], point)


def find_subject(moment: Moment, layers: Collection[str]) -> SolidBlock | None:
    """Find the block to draw strongly: the fault's, the one that is hit, or the nearest."""
    if MAP_LAYERS.isdisjoint(layers) or map_of(moment.run) is None:
        return None
    if (cause := find_cause(moment)) or "solid" not in layers:
        return cause
    # In flight the nearest block keeps changing, which would flicker.
    if not (moment.traced and (ball := moment.before(moment.ball))):
        return None
    names = moment.finding.blocks if moment.finding else moment.run.hits.get(moment.frame, ())
    struck = _measure(moment, _named(moment, names))
    return _nearest(struck or _measure(moment, _near(moment, ball)), ball.position)


def list_solid_blocks(moment: Moment, area: Rect) -> list[SolidBlock]:
    return _measure(moment, moment.blocks.near(area))


def _named(moment: Moment, names: Collection[str]) -> list[Block]:
    return list(filter(None, map(moment.blocks.get, names)))


def _near(moment: Moment, ball: Ball) -> list[Block]:
    return moment.blocks.near(ball.rect, _FARTHEST * ball.width)


def _broken_near(moment: Moment, area: Rect) -> list[Block]:
    run, bounds = moment.run, (area.left, area.top, area.right, area.bottom)
    blocks = (part.blocks[at] for part in run.parts for at in part.candidates(*bounds))
    return [block for block in blocks if run.history.is_gone(block, moment.start_frame)]


def _measure(moment: Moment, blocks: list[Block]) -> list[SolidBlock]:
    measured = moment.solid_map or map_of(moment.run) or Measured()
    ball = moment.before(moment.ball) or moment.run.scene.balls[0]
    found = ((block.after(moment.t or 0), measured.outline_of(block)) for block in blocks)
    return [SolidBlock(block, outline, ball) for block, outline in found if outline]


def _nearest(blocks: list[SolidBlock], to: Vec) -> SolidBlock | None:
    return min(blocks, key=lambda s: (s.block.nearest(to) - to).length, default=None)
