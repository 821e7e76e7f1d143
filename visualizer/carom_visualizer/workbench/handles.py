"""What lies under the pointer, and what dragging it does."""

import dataclasses
from collections.abc import Iterator
from typing import NamedTuple

from carom import Ball, Block, Rect, Scene, Vec, limits
from carom.geometry import RoundedBox, rotate
from carom.scene import Blocks
from carom.scene.shaping import own_rect
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.moment import Moment, in_step
from carom_visualizer.figure.primitives import Spot
from carom_visualizer.workbench import editing, edits, knobs, snapping
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.messages import Message
from carom_visualizer.workbench.shape_drags import ShapeDrag

GRIP = 9.0
_EDGE_GRIP = 4.5
_SMALLEST_RESIZABLE = knobs.SMALLEST_SHAPED
_THIN_GRIP = 6.0
"""How far from its line a segment can be picked up."""
_POINT = Ball(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


class Handle(NamedTuple):
    kind: str
    """"ball", "tip", "rim", "block", "edge", "note", "note-tip", a knob's, or a mark drag's."""
    number: int = 0
    block: str = ""
    side: tuple[int, int] = (0, 0)
    """For an edge or a rim: which way it faces, in the scene, before its block is turned."""
    mark: str = ""


def tip_of(ball: Ball, camera: Camera, stretch: float) -> Vec:
    """On the screen. A ball at rest keeps its handle beside it."""
    if not ball.velocity.length:
        return camera.to_screen(ball.position + (ball.width / 2, 0)) + (20, 0)
    return camera.to_screen(ball.position + ball.velocity * stretch)


def _outline(rect: Rect, is_round: bool) -> RoundedBox:
    radius = rect.width / 2 if is_round else 0.0
    core = rect.grown(-radius)
    return RoundedBox(core.left, core.top, core.right, core.bottom, radius)


def _side(rect: Rect, is_round: bool, pointer: Vec, camera: Camera) -> tuple[int, int] | None:
    """The side of the outline that the pointer is on, if it is large enough to have sides."""
    if (
        min(rect.width, rect.height) < _SMALLEST_RESIZABLE / 2
        or max(rect.width, rect.height) < _SMALLEST_RESIZABLE
    ):
        return None
    if abs(_outline(rect, is_round).distance(pointer)) > _EDGE_GRIP:
        return None
    offset = camera.turned(pointer - rect.centre)
    margins = (size * 0.31 if is_round else min(GRIP, size / 4) for size in rect[2:])
    x, y = (
        (1 if part > 0 else -1) * (abs(part) > size / 2 - margin)
        for part, size, margin in zip(offset, rect[2:], margins, strict=True)
    )
    return (x, y) if x or y else None


def _side_of_block(block: Block, pointer: Vec, camera: Camera) -> tuple[int, int] | None:
    at = camera.to_scene(pointer)
    if rect := own_rect(block):
        pointer = (
            camera.to_screen(rotate(at, -block.angle, rect.centre)) if block.angle else pointer
        )
        return _side(camera.rect_to_screen(rect), False, pointer, camera)
    if not block.outline:
        return _side(camera.rect_to_screen(block.rect), True, pointer, camera)
    shape = block.grown_by(_POINT)
    is_thick = block.radius * camera.zoom >= _SMALLEST_RESIZABLE / 2
    if is_thick and abs(shape.distance(at)) * camera.zoom <= _EDGE_GRIP:
        x, y = shape.outward(at)
        return round(x), round(y)
    return None


def _gap(block: Block, at: Vec, zoom: float) -> float:
    """How far the pointer is, on the screen, from where it would pick the block up."""
    is_thin = block.outline and len(block.points) == 2
    reach = max(1.0, _THIN_GRIP - block.radius * zoom) if is_thin else 1.0
    return block.grown_by(_POINT).distance(at) * zoom - reach


def _knobs_at(block: Block, camera: Camera, pointer: Vec) -> Iterator[Handle]:
    found = sorted(((knob.at - pointer).length, knob) for knob in knobs.knobs_of(block, camera))
    for gap, knob in found:
        if gap <= (GRIP * 0.7 if knob.kind == "new-point" else GRIP):
            yield Handle(knob.kind, knob.number, block.id)


def handle_at(
    bench: Workbench,
    moment: Moment,
    camera: Camera,
    pointer: Vec,
    spots: list[Spot],
    reshapes: bool = True,
) -> Handle | None:
    """Without `reshapes`, blocks have no knobs."""
    handles = _handles_at(bench, moment, camera, pointer, spots)
    return next((one for one in handles if reshapes or one.kind not in knobs.KINDS), None)


def _handles_at(
    bench: Workbench, moment: Moment, camera: Camera, pointer: Vec, spots: list[Spot]
) -> Iterator[Handle]:
    """The topmost first."""
    layers = bench.look.layers
    for spot in spots:
        if (
            spot.rect
            and isinstance(spot.key, tuple)
            and spot.key[0] == "note"
            and spot.rect.contains(pointer)
        ):
            yield Handle("note", spot.key[1])
    chosen = bench.selection
    arrow = None if chosen.note is None else bench.scene.notes[chosen.note].arrow
    if arrow and (camera.to_screen(arrow) - pointer).length <= GRIP:
        yield Handle("note-tip", chosen.note or 0)

    order = sorted(range(moment.run.states.shape[1]), key=lambda number: number != chosen.ball)
    balls = [(number, ball) for number in order if (ball := moment.setting_out(number))]
    for number, ball in balls[:12] if "velocity" in layers else ():
        stretch = bench.stretch_of(number, ball)
        if (tip_of(ball, camera, stretch) - pointer).length <= GRIP:
            yield Handle("tip", number)
    if bench.chosen_block and not bench.playhead.playing:
        yield from _knobs_at(bench.chosen_block, camera, pointer)
    for number, ball in balls:
        rect, is_round = camera.rect_to_screen(ball.rect), ball.shape == "round"
        if side := _side(rect, is_round, pointer, camera):
            yield Handle("rim", number, side=side)
        if _outline(rect, is_round).distance(pointer) <= max(0.0, GRIP - rect.width / 2):
            yield Handle("ball", number)
    # Its other images take the same drag, since a newcomer may well grab one of those.
    ends = [(key[1], rect) for key, rect, _ in spots if isinstance(key, tuple) and key[0] == "ball"]
    yield from (Handle("ball", number) for number, rect in ends if rect and rect.contains(pointer))
    for number, ball in balls[:12] if not (ends and "story" in layers) else ():
        for place in [waypoint.at for waypoint in moment.waypoints(number)] + [
            moment.place_at(number, moment.t or 0) or ball.position
        ]:
            if (
                _outline(
                    camera.rect_to_screen(ball.at(place).rect), ball.shape == "round"
                ).distance(pointer)
                <= 0
            ):
                yield Handle("ball", number)

    at = camera.to_scene(pointer)
    near = [
        block
        for block in moment.blocks.near(Rect(*at, 0, 0), GRIP / camera.zoom)
        if not block.wall and (not block.outline or _gap(block, at, camera.zoom) <= GRIP)
    ]
    near.reverse()  # the last is drawn on top
    for block in near:
        yield from (one for one in _knobs_at(block, camera, pointer) if one.kind == "point")
    for block in sorted(
        near, key=lambda block: (block.id != chosen.block, block.nearest(at) != at)
    ):
        if (block.id == chosen.block or len(near) == 1) and (
            side := _side_of_block(block, pointer, camera)
        ):
            yield Handle("edge", block=block.id, side=side)
        if _gap(block, at, camera.zoom) <= 0:
            yield Handle("block", block=block.id)


def show_the_parts_of_v(bench: Workbench) -> None:
    """What a slant does to a bounce is seen in these, so reshaping a block turns them on."""
    bench.restyle(layers=bench.look.layers | {"split"})


class Drag:
    """From press to release. Every move starts from the scene as it was at the press."""

    def __init__(self, bench: Workbench, handle: Handle, camera: Camera, pointer: Vec) -> None:
        self.bench, self.handle, self.camera = bench, handle, camera
        self._grabbed = camera.to_scene(pointer)
        self._scene: Scene | None = None
        self._refusal: Message | None = None
        """Why the last move changed nothing. It is taken back at the next."""
        self.stretch: float | None = None
        bench.set_playhead(playing=False)
        if handle.kind in ("ball", "tip", "rim"):
            bench.select(ball=handle.number)
            ball = bench.chosen_ball
            self.stretch = (
                bench.stretch_of(handle.number, in_step(bench.run, ball)) if ball else None
            )
        note = handle.number if handle.kind.startswith("note") else None
        drawing = any(one.name == handle.mark for one in bench.scene.markup.drawings)
        bench.select(
            block=handle.block or None, note=note, drawing=handle.mark if drawing else None
        )

    @property
    def has_begun(self) -> bool:
        return self.bench.gesture is self

    def move(self, pointer: Vec, snap: bool) -> None:
        moved = self.camera.to_scene(pointer) - self._grabbed

        def change(now: Scene) -> Scene:
            if self._scene is None:
                # Out of the grid once, not at every move: a large grid is slow to index.
                block = now.all_blocks.get(self.handle.block)
                self._scene = edits.with_block(now, block, block.id) if block else now
            # The first move may have shortened the scene, so that the timeline keeps its end.
            return self._changed(self._scene, moved, snap).replace(frames=now.frames)

        apply = editing.annotate if self.handle.kind.startswith("note") else editing.edit
        bench = self.bench
        if self.handle.kind in knobs.KINDS and self._scene is None:
            show_the_parts_of_v(bench)
        if self._refusal is bench.messages.current:
            bench.messages.clear()
        said = bench.messages.current
        apply(bench, change, self)
        message = bench.messages.current
        self._refusal = message if message and message is not said and message.is_error else None

    def cancel(self) -> None:
        if self.has_begun:
            self.bench.cancel_gesture()

    def _tidy(self, point: Vec, finer: float = 1.0) -> Vec:
        return Vec(*(snapping.tidy(value, self.camera.zoom * finer) for value in point))

    def _changed(self, scene: Scene, moved: Vec, snap: bool) -> Scene:
        kind, number = self.handle.kind, self.handle.number
        if kind.startswith("note"):
            note = scene.notes[number]
            if kind == "note-tip" and note.arrow:
                note = dataclasses.replace(note, arrow=self._tidy(note.arrow + moved))
            else:
                note = dataclasses.replace(note, at=self._tidy(note.at + moved))
            return edits.with_note(scene, number, note)
        if block := scene.all_blocks.get(self.handle.block):
            return edits.with_block(scene, self._changed_block(scene, block, moved, snap), block.id)
        if self.handle.block or number >= len(scene.balls):
            return scene
        return edits.with_ball(
            scene, number, self._changed_ball(scene.all_blocks, scene.balls[number], moved, snap)
        )

    def _changed_block(self, scene: Scene, block: Block, moved: Vec, snap: bool) -> Block:
        kind, number = self.handle.kind, self.handle.number
        drag = ShapeDrag(block, scene.all_blocks, self._grabbed, moved, self.camera.zoom, snap)
        if kind == "turn":
            return drag.turn()
        if kind in knobs.KINDS:
            return drag.move_point(number) if kind == "point" else drag.add_point(number)
        if block.outline:
            return drag.move() if kind == "block" else drag.resize(self.handle.side)
        change = self._moved_block if kind == "block" else self._resized_block
        return change(scene, block, moved, snap)

    def _changed_ball(self, blocks: Blocks, ball: Ball, moved: Vec, snap: bool) -> Ball:
        """The arrow that is dragged and snapped is the step's, which has gravity in it."""
        stepping, gravity = in_step(self.bench.run, ball), self.bench.run.scene.gravity
        changed = self._changed_step(blocks, stepping, moved, snap)
        if changed.velocity == stepping.velocity:
            return changed.going(ball.velocity)
        vx, vy = changed.velocity - gravity
        return changed.going((round(vx, 10), round(vy, 10))) if any(gravity) else changed

    def _changed_step(self, blocks: Blocks, ball: Ball, moved: Vec, snap: bool) -> Ball:
        reach = snapping.REACH / self.camera.zoom
        if self.handle.kind == "ball":
            ball = ball.at(self._tidy(ball.position + moved))
            return ball.at(snapping.snap_position(ball, blocks, reach)) if snap else ball
        if self.handle.kind == "tip":
            stretch = self.stretch or 1.0
            tip = ball.velocity * stretch if ball.velocity.length else self._grabbed - ball.position
            ball = ball.going(self._tidy((tip + moved) / stretch, stretch))
            return (
                ball.going(snapping.snap_velocity(ball, blocks, reach / stretch)) if snap else ball
            )
        before, now = self._grabbed - ball.position, self._grabbed + moved - ball.position
        if ball.shape == "round":
            size = 2 * self._size(ball.radius + now.length - before.length, snap)
            return ball.replace(width=size, height=size)
        width, height = (
            self._size(size + 2 * (abs(new) - abs(old)), snap) if side else size
            for size, new, old, side in zip(
                (ball.width, ball.height), now, before, self.handle.side, strict=True
            )
        )
        return ball.replace(width=width, height=height)

    def _size(self, size: float, snap: bool) -> float:
        zoom = self.camera.zoom
        size = snapping.tidy(max(size, 2 / zoom), zoom)
        return max(1.0, float(round(size))) if snap else max(size, limits.SMALLEST_BALL)

    def _moved_block(self, scene: Scene, block: Block, moved: Vec, snap: bool) -> Block:
        rect = Rect(*self._tidy(moved + block.rect[:2]), block.width, block.height)
        x, y = (
            round(
                rect[axis]
                + snap * self._shift(scene, [rect[axis], rect[axis] + rect[axis + 2]], axis, rect),
                10,
            )
            for axis in (0, 1)
        )
        return block.replace(x=x, y=y)

    def _resized_block(self, scene: Scene, block: Block, moved: Vec, snap: bool) -> Block:
        rect = block.rect
        if block.shape == "round":
            grown = (self._grabbed + moved - rect.centre).length - (
                self._grabbed - rect.centre
            ).length
            radius = self._size(block.width / 2 + grown, snap)
            x, y = (round(c, 9) - radius for c in rect.centre)
            return block.replace(x=x, y=y, width=2 * radius, height=2 * radius)
        spans = []
        for axis, side in enumerate(self.handle.side):
            start, size = rect[axis], rect[axis + 2]
            if side:
                fixed, edge = (start, start + size) if side > 0 else (start + size, start)
                edge = snapping.tidy(edge + moved[axis], self.camera.zoom)
                edge += snap * self._shift(
                    scene, [edge], axis, rect.grown(abs(moved.x), abs(moved.y))
                )
                size = round(max((edge - fixed) * side, self._size(0, snap)), 10)
                start = fixed if side > 0 else round(fixed - size, 10)
            spans.append((start, size))
        (x, width), (y, height) = spans
        return block.replace(x=x, y=y, width=width, height=height)

    def _shift(self, scene: Scene, edges: list[float], axis: int, rect: Rect) -> float:
        reach = snapping.REACH / self.camera.zoom
        return snapping.snap_edges(edges, axis, rect, scene.all_blocks, self.handle.block, reach)
