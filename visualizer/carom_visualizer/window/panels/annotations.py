"""The chosen note or drawing, in the Edit panel: its words, and where it belongs."""

from dataclasses import replace
from typing import TypeVar

from imgui_bundle import imgui

from carom import Drawing, Vec, limits
from carom.scene import Note
from carom_visualizer.window import widgets
from carom_visualizer.window.fields import gesture
from carom_visualizer.workbench import editing, edits, marking
from carom_visualizer.workbench.bench import Workbench

_Scoped = TypeVar("_Scoped", Note, Drawing)
_EVERY_PANE = "every pane"


def draw_note(bench: Workbench, number: int) -> None:
    note = bench.scene.notes[number]
    widgets.heading("Note")
    imgui.set_next_item_width(-1)
    if bench.selection.note_is_new and not imgui.is_any_mouse_down():
        bench.select(note_is_new=False)
        imgui.set_keyboard_focus_here()
    words = imgui.input_text("##note", note.text, imgui.InputTextFlags_.auto_select_all)[1]
    widgets.mark("note text")
    widgets.tooltip("$…$ is maths, and `…` is code")
    arrow = widgets.checkbox("With an arrow", note.arrow is not None)
    tip = (note.arrow or note.at + Vec(50, 50) / bench.camera.zoom) if arrow else None
    if (new := _scoped(bench, replace(note, text=words, arrow=tip))) != note:
        editing.annotate(bench, lambda scene: edits.with_note(scene, number, new), gesture())


def draw_drawing(bench: Workbench, drawing: Drawing) -> None:
    widgets.heading(drawing.name)
    imgui.set_next_item_width(-1)
    words = imgui.input_text_with_hint("##drawing", "Its label", drawing.text)[1]
    widgets.mark("drawing text")
    widgets.tooltip("{} is its live value, $…$ is maths, and `…` is code")
    if (new := _scoped(bench, replace(drawing, text=words))) != drawing:
        scope = {"frame": new.frame, "stage": new.stage, "pane": new.pane}
        marking.change_drawing(bench, drawing.name, gesture(), text=words, **scope)


def _scoped(bench: Workbench, item: _Scoped) -> _Scoped:
    first, stage = bench.run.first_frame, bench.playhead.stage
    frame = bench.frame - first if item.frame is None else item.frame
    in_frame = widgets.checkbox(
        f"Only in frame {first + frame}###own frame", item.frame is not None
    )
    stage = stage if item.stage is None else item.stage
    imgui.begin_disabled(stage is None)
    words = "Only in one stage" if stage is None else f"Only in stage {stage + 1}"
    tip = "Go to that stage first, with Down"
    in_stage = widgets.checkbox(f"{words}###own stage", item.stage is not None, tip)
    imgui.end_disabled()
    panes = [_EVERY_PANE, *(f"pane {number + 1}" for number in range(limits.PANES))]
    now = _EVERY_PANE if item.pane is None else f"pane {item.pane + 1}"
    widgets.caption("In", 62)
    picked = widgets.choice("own pane", now, panes)
    pane = (
        item.pane if picked is None else None if picked == _EVERY_PANE else panes.index(picked) - 1
    )
    return replace(
        item, frame=frame if in_frame else None, stage=stage if in_stage else None, pane=pane
    )
