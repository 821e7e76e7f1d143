"""An animation's timing and the panes' titles, in the Export panel. The scene keeps both."""

from imgui_bundle import imgui

from carom_visualizer.export.options import parse_pauses
from carom_visualizer.export.storyboard import USUAL_PAUSE
from carom_visualizer.window import widgets
from carom_visualizer.window.fields import Fields, gesture
from carom_visualizer.workbench import marking
from carom_visualizer.workbench.bench import Workbench

_SPEEDS = (0.5, 1, 2, 4, 8, 15, 30, 60)
_AUTOMATIC = "automatic"


def _speed_in_words(speed: float | None) -> str:
    return _AUTOMATIC if speed is None else f"{speed:g} frame{'s' * (speed != 1)} a second"


def draw_timing(bench: Workbench, fields: Fields) -> None:
    markup, first = bench.scene.markup, bench.run.first_frame
    speeds = {_speed_in_words(speed): speed for speed in (None, *_SPEEDS)}
    widgets.caption("Speed")
    if picked := widgets.choice("export speed", _speed_in_words(markup.speed), list(speeds)):
        marking.choose(bench, speed=speeds[picked])
    widgets.caption("Pause")
    with bench.messages.reporting():
        now = USUAL_PAUSE if markup.pause is None else markup.pause
        if (pause := fields.number("export pause", now, 100, 0.1, "seconds")) is not None:
            marking.choose(bench, gesture(), pause=max(0.0, pause))
    imgui.same_line()
    tip = "At each pause, go through the solver's stages"
    if widgets.checkbox("Stages", markup.stages, tip) != markup.stages:
        marking.choose(bench, stages=not markup.stages)
    widgets.caption("Pause at")
    frames = ", ".join(str(first + frame) for frame in markup.pause_at or ())
    frames = "none" if markup.pause_at == () else frames
    imgui.set_next_item_width(-1)
    typed = imgui.input_text_with_hint("##pause at", "each contact and fault", frames)[1]
    widgets.mark("export pause at")
    if imgui.is_item_deactivated_after_edit():
        with bench.messages.reporting():
            pauses = tuple(n - first for n in parse_pauses(typed)) if typed.strip() else None
            marking.choose(bench, pause_at=pauses)
    widgets.tooltip("Frames, such as 3, 12; or none")


def draw_panes(bench: Workbench, count: int) -> None:
    markup = bench.scene.markup
    widgets.caption("Panes" if count > 1 else "Title")
    if count > 1:
        rows = {_AUTOMATIC: None} | {f"{n} in a row": n for n in range(1, count + 1)}
        now = f"{markup.columns} in a row" if markup.columns else _AUTOMATIC
        if picked := widgets.choice("export columns", now, list(rows), width=-76):
            marking.choose(bench, columns=rows[picked])
        imgui.same_line()
        if widgets.button("Titles…", width=-1):
            imgui.open_popup("titles")
        if not imgui.begin_popup("titles"):
            return
    titles = [*markup.titles, *[""] * (count - len(markup.titles))]
    for pane in range(count):
        imgui.set_next_item_width(260 if count > 1 else -1)
        hint = f"Pane {pane + 1}" * (count > 1)
        changed, titles[pane] = imgui.input_text_with_hint(f"##title {pane}", hint, titles[pane])
        widgets.mark(f"export title {pane + 1}")
        if changed:
            marking.choose(bench, gesture(), titles=tuple(titles) if any(titles) else ())
    if count > 1:
        imgui.end_popup()
