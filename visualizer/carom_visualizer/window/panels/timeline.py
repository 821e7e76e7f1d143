"""Play, pause, step and scrub; and within a frame, the stage and the time t."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from imgui_bundle import imgui

from carom import Rect
from carom.run.comparing import parting_frame
from carom_visualizer.sources import finding_at
from carom_visualizer.window import widgets
from carom_visualizer.window.style import Icon, ink
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.playhead import RATES, rate_name

if TYPE_CHECKING:
    from carom_visualizer.window.app import App

_NEAR_A_MARK = 5


class Timeline:
    def __init__(self) -> None:
        self._marks_for: object = None
        self._hits: list[tuple[float, int]] = []
        self._faults: list[tuple[float, int]] = []
        self._parted: int | None = None

    def draw(self, app: App) -> None:
        x, y = imgui.get_window_pos()
        imgui.get_window_draw_list().add_rect_filled(
            (x, y), (x + imgui.get_window_width(), y + 1), ink("control")
        )
        _transport(app)
        self._track(app)

    def _update_marks(self, app: App, width: float) -> None:
        """At most one of each sort for every few pixels, however long the run."""
        bench, length = app.bench, max(1, app.bench.length)
        rivals = [rival.run for rival in bench.rivals]
        wanted = (
            bench.analysis,
            id(bench.findings),
            min(length, bench.run.last_frame),
            length,
            width,
            [(r, r.last_frame) for r in rivals],
        )
        if wanted == self._marks_for:
            return
        self._marks_for = wanted

        def thinned(frames: list[int]) -> list[tuple[float, int]]:
            kept = np.array([frame for frame in frames if frame <= length], dtype=np.int64)
            kept = kept[
                np.unique((kept / length * width / 4).astype(np.int64), return_index=True)[1]
            ]
            return [(frame / length * width, frame) for frame in kept.tolist()]

        self._hits = thinned(bench.analysis.events())
        self._faults = thinned([f.key_frame for f in bench.findings if f.severity == "fault"])
        self._parted = parting_frame([bench.run, *rivals]) if rivals else None

    def _track(self, app: App) -> None:
        bench, draw = app.bench, imgui.get_window_draw_list()
        x, y = imgui.get_cursor_screen_pos()
        imgui.invisible_button("track", (max(30.0, imgui.get_content_region_avail().x), 34))
        rect = Rect(x + 8, y, imgui.get_item_rect_size().x - 16, 34)
        widgets.places["track"] = rect
        length, line = max(1, bench.length), y + 12
        self._update_marks(app, rect.width)
        self._scrub(app, rect)

        def place(frame: float) -> float:
            return rect.x + rect.width * frame / length

        head = bench.playhead
        now = place(bench.frame - (1 - head.t if head.t is not None and bench.frame else 0))
        draw.add_rect_filled((rect.x, line - 2), (rect.right, line + 2), ink("control"), 2)
        draw.add_rect_filled((rect.x, line - 2), (now, line + 2), ink("ball", 0.55), 2)
        every = next(
            n * 10**p for p in range(9) for n in (1, 2, 5) if n * 10**p * rect.width / length >= 64
        )
        with widgets.font(size=13):
            for frame in range(0, length + 1, every):
                wide = imgui.calc_text_size(str(frame)).x
                draw.add_text(
                    (min(place(frame) - wide / 2, rect.right + 8 - wide), line + 9),
                    ink("muted"),
                    str(frame),
                )
        for frame in range(length + 1) if rect.width / length >= 8 else ():
            draw.add_rect_filled(
                (place(frame), line + 3), (place(frame) + 1, line + 7), ink("muted", 0.5)
            )
        for offset, _ in self._hits:
            if len(self._hits) > 60:
                draw.add_rect_filled(
                    (rect.x + offset, line - 5), (rect.x + offset + 1, line + 5), ink("normal")
                )
            else:
                draw.add_ngon_filled((rect.x + offset, line), 6, ink("normal"), 4)
        for offset, _ in self._faults:
            draw.add_circle_filled((rect.x + offset, line), 8, ink("fail"))
            for side in (-3, 3):
                draw.add_line(
                    (rect.x + offset - 3, line + side),
                    (rect.x + offset + 3, line - side),
                    ink("panel"),
                    2,
                )
        if self._parted is not None and self._parted <= length:
            at = place(self._parted)
            draw.add_triangle_filled(
                (at - 6, line - 13), (at + 6, line - 13), (at, line - 5), ink("dot2")
            )
        draw.add_rect((now - 4, line - 11), (now + 4, line + 11), ink("text"), 3, 2)

    def _scrub(self, app: App, rect: Rect) -> None:
        if (
            not (imgui.is_item_hovered() or imgui.is_item_active())
            or not imgui.is_mouse_pos_valid()
        ):
            return
        bench, offset = app.bench, imgui.get_mouse_pos().x - rect.x
        frame = math.floor(max(0.0, min(1.0, offset / rect.width)) * bench.length + 0.5)
        dragging = imgui.is_mouse_dragging(0, 3)
        near = [
            f
            for marks in (self._faults, self._hits)
            for at, f in sorted(marks, key=lambda m: abs(m[0] - offset))[:1]
            if abs(at - offset) <= _NEAR_A_MARK
        ]
        frame = near[0] if near and not dragging else frame
        finding = finding_at(bench.findings, frame)
        on_a_fault = finding and finding.severity == "fault" and finding.key_frame == frame
        if imgui.is_item_active():
            navigation.step(bench, frame - bench.frame)
        elif (
            imgui.is_item_deactivated()
            and finding
            and on_a_fault
            and imgui.get_io().mouse_drag_max_distance_sqr[0] < 9
        ):
            navigation.go_to_finding(bench, finding)
        else:
            said = [
                f"Frame {frame}",
                *[finding.kind if finding else ""],
                "the solvers part here" * (frame == self._parted),
            ]
            said += (
                [f"hits {', '.join(dict.fromkeys(bench.run.hits[frame]))}"]
                if frame in bench.run.hits
                else []
            )
            widgets.show_tooltip(": ".join(filter(None, said)))


def _transport(app: App) -> None:
    bench, head = app.bench, app.bench.playhead
    for label, tip, action in (
        (f"{Icon.FIRST}##restart", "Restart (R)", lambda: navigation.step(bench, -bench.frame)),
        (
            f"{Icon.PREVIOUS_HIT}##previous hit",
            "Previous hit (Shift+N)",
            lambda: navigation.jump_to_event(bench, -1),
        ),
        (f"{Icon.BACK}##previous frame", "A frame back (Left)", lambda: navigation.step(bench, -1)),
        (
            f"{Icon.PAUSE if head.playing else Icon.PLAY}###play",
            "Play or pause (Space)",
            lambda: navigation.toggle_play(bench),
        ),
        (f"{Icon.FORWARD}##next frame", "A frame on (Right)", lambda: navigation.step(bench, 1)),
        (f"{Icon.NEXT_HIT}##next hit", "Next hit (N)", lambda: navigation.jump_to_event(bench, 1)),
    ):
        main = label.endswith("#play")
        if widgets.button(label, tip, 44 if main else 32, primary=main):
            action()  # type: ignore[no-untyped-call]
        imgui.same_line(0, 3)
    imgui.same_line(0, 10)
    with bench.reporting():
        frame = app.fields.number("frame", bench.frame, 104, 0.1, "frame")
        if frame is not None:
            bench.go(round(frame))
    imgui.same_line()
    names = [rate_name(rate) for rate in RATES]
    if rate := widgets.choice("rate", rate_name(head.rate), names, width=88):
        head.rate = RATES[names.index(rate)]
    widgets.tooltip("Speed of playback. 1× is 60 frames a second")
    imgui.same_line()
    _stops(app)
    imgui.same_line(0, 22)
    _within_frame(app)
    imgui.same_line(max(imgui.get_item_rect_max().x + 12, imgui.get_window_width() - 82))
    if widgets.button(f"{Icon.CONTACT}##zoom to contact", "Zoom to the contact (Z)", 32):
        navigation.zoom_to_contact(bench)
    imgui.same_line()
    if widgets.button(f"{Icon.FIT}##fit", "Fit the scene (F)", 32):
        navigation.fit(bench)


def _stops(app: App) -> None:
    bench, head = app.bench, app.bench.playhead
    stopping = head.stop_at_hit or head.stop_at_fault or head.stop_at_block is not None
    if widgets.button("Stop at…", "Where playback stops by itself", primary=stopping):
        imgui.open_popup("stops")
    if imgui.begin_popup("stops"):
        head.stop_at_hit = widgets.checkbox("Any hit", head.stop_at_hit)
        head.stop_at_fault = widgets.checkbox("A fault", head.stop_at_fault)
        block = head.stop_at_block or bench.block
        imgui.begin_disabled(block is None)
        head.stop_at_block = (
            block
            if widgets.checkbox("A hit on the chosen block", head.stop_at_block is not None)
            else None
        )
        imgui.end_disabled()
        widgets.text(block or "Click a block first.", "muted", wrapped=False)
        imgui.end_popup()


def _within_frame(app: App) -> None:
    bench, head = app.bench, app.bench.playhead
    imgui.begin_disabled(bench.frame == 0)
    widgets.caption("In this frame", 86)
    if widgets.button(f"{Icon.LEFT}##previous stage", "The stage before (Up)", 26):
        navigation.step_stage(bench, -1)
    imgui.same_line(0, 2)
    stages = bench.moment().stages
    words = "all stages" if head.stage is None or not stages else f"stage {len(stages)}"
    if widgets.button(f"{words}###all stages", "Show the whole step", 84):
        head.stage = head.t = None
    imgui.same_line(0, 2)
    if widgets.button(f"{Icon.RIGHT}##next stage", "The next stage (Down)", 26):
        navigation.step_stage(bench, 1)
    imgui.same_line()
    imgui.set_next_item_width(max(70, min(240, imgui.get_content_region_avail().x - 96)))
    slid, t = imgui.slider_float(
        "##t", head.t or 0.0, 0, 1, "t = %.2f", imgui.SliderFlags_.no_input
    )
    widgets.mark("t")
    widgets.tooltip("Slide the ball along its step")
    if slid:
        head.playing, head.stage, head.t = False, None, round(t, 2) or None
    imgui.end_disabled()
