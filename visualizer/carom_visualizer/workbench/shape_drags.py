"""What a drag does to a block's angle and points, and to a block that is not upright."""

from dataclasses import dataclass

from carom import Block, Blocks, Rect, Vec
from carom.geometry import rotate
from carom.scene.shaping import moved_by, own_rect
from carom_visualizer.workbench import reshaping, snapping


@dataclass(frozen=True)
class ShapeDrag:
    """The pointer took `block`, among `blocks`, at `grabbed`. It has `moved` since."""

    block: Block
    blocks: Blocks
    grabbed: Vec
    moved: Vec
    zoom: float
    snaps: bool

    def turn(self) -> Block:
        arm = self.grabbed - reshaping.pivot_of(self.block)
        angle = reshaping.angle_of(self.block) + (arm + self.moved).angle - arm.angle
        # A long arm can set tenths of a degree.
        angle = round(angle, 1 if arm.length * self.zoom > 200 else 0)
        return reshaping.with_angle(self.block, snapping.snap_angle(angle) if self.snaps else angle)

    def move(self) -> Block:
        """With Shift, a corner goes to a neighbour's corner, or else to whole pixels."""
        rect = own_rect(self.block)
        origin = Vec(*rect[:2]) if rect else self.block.points[0]
        step = self._tidy(self.moved)
        if self.snaps:
            joins = (
                corner - point
                for point in self.block.points
                if (corner := self._corner_near(point + self.moved))
            )
            step = next(joins, snapping.whole(origin + self.moved) - origin)
        return reshaping.shortened(moved_by(self.block, step))

    def resize(self, side: tuple[int, int]) -> Block:
        """Move a side of a rect, or change the radius of a shape that is made of points."""
        block = self.block
        if (rect := own_rect(block)) is None:
            core = reshaping.with_radius(block, 0.0)
            before, now = (
                (core.nearest(at) - at).length for at in (self.grabbed, self.grabbed + self.moved)
            )
            return reshaping.with_radius(block, self._length(block.radius + now - before))
        width, height = (
            self._length(size + way * by) if way else size
            for size, way, by in zip(rect[2:], side, rotate(self.moved, -block.angle), strict=True)
        )
        return reshaping.resized(block, (width, height), side)

    def move_point(self, number: int) -> Block:
        """A polygon's point that is dropped on the next one is removed."""
        points = self.block.points
        at, beside = points[number] + self.moved, (points[number - 1], (points * 2)[number + 1])
        if len(points) > 3 and any(
            (other - at).length <= min(self._reach, (other - points[number]).length / 3)
            for other in beside
        ):
            return reshaping.without_point(self.block, number)
        return reshaping.with_point(self.block, number, self._place(at, *beside))

    def add_point(self, after: int) -> Block:
        a, b = (self.block.points * 2)[after : after + 2]
        at = self._place((a + b) / 2 + self.moved, a, b)
        return reshaping.with_new_point(self.block, after, at)

    @property
    def _reach(self) -> float:
        return snapping.REACH / self.zoom

    def _tidy(self, point: Vec) -> Vec:
        return Vec(*(snapping.tidy(value, self.zoom) for value in point))

    def _length(self, length: float) -> float:
        length = snapping.tidy(max(length, 2 / self.zoom), self.zoom)
        return max(1.0, float(round(length))) if self.snaps else length

    def _corner_near(self, at: Vec) -> Vec | None:
        near = self.blocks.near(Rect(*at, 0, 0), self._reach)
        others = (block for block in near if block.id != self.block.id)
        corners = [c for block in others for c in block.points if (c - at).length <= self._reach]
        return min(corners, key=lambda corner: (corner - at).length, default=None)

    def _place(self, at: Vec, before: Vec, after: Vec) -> Vec:
        """Find where a point goes, between the points `before` and `after` it."""
        if not self.snaps:
            return self._tidy(at)
        if corner := self._corner_near(at):
            return corner
        if before == after:  # a segment, whose other end this is
            arm = at - before
            return before + Vec.polar(round(arm.length), snapping.snap_angle(arm.angle))
        x, y = (
            next((n for n in beside if abs(n - own) <= self._reach), float(round(own)))
            for own, *beside in zip(at, before, after, strict=True)
        )
        return Vec(x, y)
