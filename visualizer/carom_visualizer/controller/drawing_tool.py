"""A new drawing, a click for each of its points."""

from collections.abc import Callable

from carom import Drawing, Vec
from carom.scene.markup import POINT_COUNTS
from carom_visualizer.figure.camera import Camera
from carom_visualizer.workbench import marking
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.mark_drags import point_at

_ASKS = {
    1: ("the point",),
    2: ("where it starts", "where it ends"),
    3: ("a point on one arm", "the corner", "a point on the other arm"),
}
_MEASURES = ("dimension", "angle")


class DrawingTool:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self.kind = ""
        self._points: list[Vec | str] = []
        self._next: Vec | str | None = None
        self._ask_for_label: Callable[[str], None] | None = None

    def start(self, kind: str, ask_for_label: Callable[[str], None]) -> None:
        self._bench.set_playhead(playing=False)
        self.kind, self._points, self._next, self._ask_for_label = kind, [], None, ask_for_label

    def stop(self) -> None:
        self.kind, self._next = "", None

    @property
    def hint(self) -> str:
        wanted = _ASKS[POINT_COUNTS[self.kind]][len(self._points)]
        return f"Click {wanted}. On a ring, it follows that place. Esc cancels."

    @property
    def tip(self) -> str:
        return self._next if isinstance(self._next, str) else ""

    @property
    def draft(self) -> Drawing | None:
        """As it would be after a click where the pointer is."""
        if not self.kind or self._next is None:
            return None
        points = (*self._points, self._next)
        kind = (
            self.kind
            if len(points) == POINT_COUNTS[self.kind]
            else ("point", "line")[len(points) - 1]
        )
        return Drawing(f"{kind}-1", kind, points, "{}" * (kind in _MEASURES))

    def move(self, camera: Camera, pointer: Vec) -> None:
        self._next = point_at(self._bench.moment(), camera, pointer)

    def click(self, camera: Camera, pointer: Vec) -> None:
        self.move(camera, pointer)
        if (drawing := self.draft) is None or self._points[-1:] == [self._next]:
            return
        self._points = list(drawing.points)
        if drawing.kind == self.kind:
            self.stop()
            name = marking.add_drawings(self._bench, drawing)
            if name and self._ask_for_label and drawing.kind not in _MEASURES:
                self._ask_for_label(name)
