"""Drag a label to pin it, and a drawing to move it or to tie it to another place."""

from carom import Drawing, Rect, Vec
from carom.geometry import nearest_on_segment
from carom_visualizer.figure.anchors import place_of, places_near
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.primitives import MarkLabel, Spot
from carom_visualizer.workbench import marking, snapping
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.handles import GRIP, Drag, Handle

_LINE_GRIP = 5.0


def point_at(moment: Moment, camera: Camera, pointer: Vec) -> Vec | str:
    """The name of the live place under the pointer, or else the place itself."""
    at = camera.to_scene(pointer)
    near = dict(places_near(moment, Rect(*at, 0, 0).grown(GRIP / camera.zoom)))
    name = min(near, key=lambda name: round((near[name] - at).length * camera.zoom), default=None)
    return name or Vec(*(snapping.tidy(value, camera.zoom) for value in at))


def end_at(bench: Workbench, camera: Camera, pointer: Vec) -> Handle | None:
    """Only a selected drawing has ends to grab, so the ball that it is tied to can be dragged."""
    drawing = marking.drawing_named(bench, bench.selection.drawing)
    for count, point in enumerate(drawing.points if drawing else ()):
        place = place_of(bench.moment(), point)
        if drawing and place and (camera.to_screen(place) - pointer).length <= GRIP:
            return Handle("drawing-end", count, mark=drawing.name)
    return None


def drawing_at(pointer: Vec, spots: list[Spot]) -> Handle | None:
    for key, _, line in reversed(spots):
        if not (line and isinstance(key, tuple) and key[0] == "drawing"):
            continue
        if (nearest_on_segment(pointer, *line) - pointer).length < _LINE_GRIP:
            return Handle("drawing", mark=key[1])
    return None


class LabelDrag(Drag):
    def __init__(
        self, bench: Workbench, label: MarkLabel, pane: int | None, camera: Camera, pointer: Vec
    ) -> None:
        super().__init__(bench, Handle("label", mark=label.mark), camera, pointer)
        self._pane, self._pin = pane, label.rect.centre - label.anchor - pointer

    def move(self, pointer: Vec, snap: bool) -> None:
        x, y = (self._pin + pointer) / self.bench.look.scale
        marking.restyle(self.bench, self.handle.mark, self._pane, self, pin=Vec(round(x), round(y)))


class DrawingDrag(Drag):
    def __init__(self, bench: Workbench, handle: Handle, camera: Camera, pointer: Vec) -> None:
        super().__init__(bench, handle, camera, pointer)
        self._drawing = marking.drawing_named(bench, handle.mark)

    def move(self, pointer: Vec, snap: bool) -> None:
        drawing, bench = self._drawing, self.bench
        if drawing is None:
            return
        points = list(drawing.points)
        if self.handle.kind == "drawing-end" or drawing.kind == "point":
            points[self.handle.number] = point_at(bench.moment(), self.camera, pointer)
        elif drawing.kind in ("dimension", "angle"):
            marking.change_drawing(bench, drawing.name, self, offset=self._offset(drawing, pointer))
            return
        else:
            moved = self.camera.to_scene(pointer) - self._grabbed
            points = [p if isinstance(p, str) else self._tidy(p + moved) for p in points]
        marking.change_drawing(bench, drawing.name, self, points=tuple(points))

    def _offset(self, drawing: Drawing, pointer: Vec) -> float | None:
        first, second = (place_of(self.bench.moment(), point) for point in drawing.points[:2])
        if first is None or second is None:
            return drawing.offset
        a, b = self.camera.to_screen(first), self.camera.to_screen(second)
        if drawing.kind == "angle":
            return max(8, round((pointer - b).length / self.bench.look.scale))
        offset = round((b - a).unit().perpendicular().dot(pointer - a) / self.bench.look.scale)
        return offset if abs(offset) > _LINE_GRIP else None
