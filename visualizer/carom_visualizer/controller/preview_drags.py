"""Drag a label or a note in the export's preview. Places are in the picture's own pixels."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from carom import Rect, Vec
from carom_visualizer.figure import picking
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.primitives import Figure, MarkLabel
from carom_visualizer.workbench import editing, edits, marking, snapping
from carom_visualizer.workbench.bench import Workbench

_CLICK = 4
"""A pointer that has moved less than this has not yet dragged."""


class PreviewDrag:
    """From press to release, as one step to undo."""

    def __init__(self, rect: Rect, grabbed: Vec, put: Callable[[Vec, Hashable], None]) -> None:
        """`put` is given the new middle of the text, and the gesture."""
        self.rect, self._start, self._grabbed, self._put = rect, rect, grabbed, put

    def move(self, pointer: Vec) -> None:
        moved = pointer - self._grabbed
        rect = Rect(*(moved + self._start[:2]), *self._start[2:])
        if rect != self.rect and (self.rect != self._start or moved.length >= _CLICK):
            self.rect = rect
            self._put(rect.centre, self)


def drag_at(bench: Workbench, figure: Figure, growth: float, at: Vec) -> PreviewDrag | None:
    """Take hold of the text that is there. `growth` is of the picture's type over the canvas's."""
    if label := picking.label_at(figure, at):
        pane = label.pane if len(figure.panes) > 1 else None
        pin = partial(_pin, bench, label, pane, figure.pane_scale / growth)
        return PreviewDrag(label.rect, at, pin)
    camera = next((one for one in figure.panes if one.viewport.contains(at)), None)
    notes: dict[Hashable, int] = {("note", n): n for n in range(len(bench.scene.notes))}
    for key, rect, _ in reversed(figure.spots):
        if key in notes and camera and rect and rect.contains(at):
            return PreviewDrag(rect, at, partial(_move_note, bench, notes[key], camera))
    return None


def _pin(
    bench: Workbench, label: MarkLabel, pane: int | None, scale: float, to: Vec, gesture: Hashable
) -> None:
    x, y = (to - label.anchor) / scale
    marking.restyle(bench, label.mark, pane, gesture, pin=Vec(round(x), round(y)))


def _move_note(bench: Workbench, number: int, camera: Camera, to: Vec, gesture: Hashable) -> None:
    at = Vec(*(snapping.tidy(value, camera.zoom) for value in camera.to_scene(to)))
    note = replace(bench.scene.notes[number], at=at)
    editing.annotate(bench, lambda scene: edits.with_note(scene, number, note), gesture)
