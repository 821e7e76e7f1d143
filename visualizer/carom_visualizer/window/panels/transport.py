"""Play, pause and step; and within a frame, the stage and the time t."""

from collections.abc import Callable
from functools import partial

from imgui_bundle import imgui

from carom_visualizer.figure.moment import Moment
from carom_visualizer.window import widgets
from carom_visualizer.window.fields import Fields
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.playhead import RATES, Stops, rate_name

_RATE_NAMES = [rate_name(rate) for rate in RATES]
_Button = tuple[str, str, Callable[[Workbench], None]]
_BACK: tuple[_Button, ...] = (
    (f"{Icon.FIRST}##restart", "Restart (R)", navigation.restart),
    (
        f"{Icon.PREVIOUS_HIT}##previous hit",
        "Previous hit (Shift+N)",
        partial(navigation.jump_to_event, by=-1),
    ),
    (f"{Icon.BACK}##previous frame", "A frame back (Left)", partial(navigation.step, frames=-1)),
)
_ON: tuple[_Button, ...] = (
    (f"{Icon.FORWARD}##next frame", "A frame on (Right)", partial(navigation.step, frames=1)),
    (f"{Icon.NEXT_HIT}##next hit", "Next hit (N)", partial(navigation.jump_to_event, by=1)),
)


def draw_transport(bench: Workbench, fields: Fields, is_of_a_game: bool) -> None:
    head = bench.playhead
    icon = Icon.PAUSE if head.playing else Icon.PLAY
    play: _Button = f"{icon}###play", "Play or pause (Space)", navigation.toggle_play
    for label, tip, action in (*_BACK, play, *_ON):
        is_main = action is navigation.toggle_play
        if widgets.button(label, tip, 44 if is_main else 32, primary=is_main):
            action(bench)
        imgui.same_line(0, 3)
    imgui.same_line(0, 10)
    with bench.messages.reporting():
        if (frame := fields.number("frame", bench.frame, 104, 0.1, "frame")) is not None:
            navigation.go_to_frame(bench, round(frame))
    imgui.same_line()
    if rate := widgets.choice("rate", rate_name(head.rate), _RATE_NAMES, width=88):
        bench.set_playhead(rate=RATES[_RATE_NAMES.index(rate)])
    widgets.tooltip("Speed of playback. 1× is 60 frames a second")
    imgui.same_line()
    _stops(bench)
    # A game's frame has lines in place of stages, and they have no time.
    if not is_of_a_game and (moment := bench.moment()).has_step:
        imgui.same_line(0, 22)
        _within_frame(bench, moment)
    imgui.same_line(max(imgui.get_item_rect_max().x + 12, imgui.get_window_width() - 82))
    if widgets.button(f"{Icon.CONTACT}##zoom to contact", "Zoom to the contact (Z)", 32):
        navigation.zoom_to_contact(bench)
    imgui.same_line()
    if widgets.button(f"{Icon.FIT}##fit", "Fit the scene (F)", 32):
        navigation.fit(bench)


def _stops(bench: Workbench) -> None:
    stops = bench.playhead.stops
    if widgets.button("Stop at…", "Where playback stops by itself", primary=stops.any):
        imgui.open_popup("stops")
    if imgui.begin_popup("stops"):
        at_hit = widgets.checkbox("Any hit", stops.at_hit)
        at_fault = widgets.checkbox("A fault", stops.at_fault)
        block = stops.at_block or bench.selection.block
        imgui.begin_disabled(block is None)
        at_block = widgets.checkbox("A hit on the chosen block", stops.at_block is not None)
        imgui.end_disabled()
        bench.set_playhead(stops=Stops(at_hit, at_fault, block if at_block else None))
        widgets.text(block or "Click a block first.", "muted", wrapped=False)
        imgui.end_popup()


def _within_frame(bench: Workbench, moment: Moment) -> None:
    head = bench.playhead
    widgets.caption("In this frame", 86)
    if moment.trace and len(moment.trace.stages) > 1:
        _stages(bench, len(moment.stages))
    imgui.set_next_item_width(max(70, min(240, imgui.get_content_region_avail().x - 96)))
    slid, t = imgui.slider_float(
        "##t", head.t or 0.0, 0, 1, "t = %.2f", imgui.SliderFlags_.no_input
    )
    widgets.mark("t")
    widgets.tooltip("Slide the ball along its step")
    if slid:
        navigation.show_time(bench, round(t, 2) or None)


def _stages(bench: Workbench, shown: int) -> None:
    if widgets.button(f"{Icon.LEFT}##previous stage", "The stage before (Up)", 26):
        navigation.step_stage(bench, -1)
    imgui.same_line(0, 2)
    words = "all stages" if bench.playhead.stage is None else f"stage {shown}"
    if widgets.button(f"{words}###all stages", "Show the whole step", 84):
        navigation.show_stage(bench, None)
    imgui.same_line(0, 2)
    if widgets.button(f"{Icon.RIGHT}##next stage", "The next stage (Down)", 26):
        navigation.step_stage(bench, 1)
    imgui.same_line()
