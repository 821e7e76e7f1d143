"""The foot of the window: the transport's controls, over a track to scrub."""

from itertools import pairwise

from imgui_bundle import imgui

from carom import Rect
from carom_visualizer.controller.debugging.debugger import Debugger
from carom_visualizer.controller.rows.game_marks import (
    FaultMark,
    describe_mark,
    fault_marks,
    list_new_shots,
    mark_near,
)
from carom_visualizer.controller.rows.track import (
    Marks,
    Track,
    describe,
    fault_at,
    marks_of,
    track_of,
)
from carom_visualizer.window import widgets
from carom_visualizer.window.fields import Fields
from carom_visualizer.window.panels.transport import draw_transport
from carom_visualizer.window.style import ink
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.memo import Memo

_MOST_DIAMONDS = 60
_CROSS = (((-3, -3), (3, 3)), ((-3, 3), (3, -3)))
_SIGNS = {
    "mended": (((-4, 0), (-1, 3)), ((-1, 3), (4, -3))),
    "new": (((-4, 0), (4, 0)), ((0, -4), (0, 4))),
    "not-reached": (((-4, 0), (4, 0)),),
}
"""By status: a tick, a plus and a dash, so that colour is not the only cue."""


class Timeline:
    def __init__(self, bench: Workbench, fields: Fields, debugger: Debugger) -> None:
        self._bench, self._fields, self._debugger = bench, fields, debugger
        self._game_marks = Memo(
            lambda track, shots, *state: fault_marks(debugger.own, track, shots)
        )
        self._marks = Memo(marks_of)

    def draw(self, rect: Rect) -> None:
        if widgets.begin_fixed("timeline", rect):
            draw = imgui.get_window_draw_list()
            draw.add_rect_filled(rect[:2], (rect.right, rect.y + 1), ink("control"))
            draw_transport(self._bench, self._fields, self._debugger.own.is_on_show)
            self._track()
        imgui.end()

    def _track(self) -> None:
        bench, (x, y) = self._bench, imgui.get_cursor_screen_pos()
        imgui.invisible_button("track", (max(30.0, imgui.get_content_region_avail().x), 34))
        rect = widgets.places["track"] = Rect(x + 8, y, imgui.get_item_rect_size().x - 16, 34)
        own = self._debugger.own
        new_shots = list_new_shots(own)
        track = track_of(bench, rect.width, len(new_shots))
        runs = [(one.run, one.run.last_frame) for one in (bench.analysis, *bench.rivals)]
        faults, judged = bench.analysis.faults, list[FaultMark]()
        if own.is_recorded_on_show:
            faults, judged = (
                [],
                self._game_marks(track, new_shots, faults, own.recheck, own.is_checking),
            )
        marks = self._marks(track, bench.analysis, faults, runs)
        if (imgui.is_item_hovered() or imgui.is_item_active()) and imgui.is_mouse_pos_valid():
            offset = imgui.get_mouse_pos().x - rect.x
            if (mark := mark_near(judged, offset)) is None or _has_dragged():
                _scrub(bench, track, marks, offset)
            elif imgui.is_item_deactivated():
                self._debugger.show_fault(mark.fault)
            else:
                widgets.show_tooltip(describe_mark(own, mark))
        head, first = bench.playhead, bench.run.first_frame
        now = bench.frame - (1 - head.t if head.t is not None and bench.frame > first else 0)
        _draw_scale(track, rect, first, now)
        _draw_shots(track, rect, bench.part.first)
        _draw_marks(track, rect, marks)
        for count, mark in enumerate(judged):
            _draw_fault(rect.x + mark.offset, rect.y + 12, mark.role, mark.status)
            widgets.places[f"mark {count}"] = Rect(rect.x + mark.offset, rect.y + 12, 0, 0)
        at, line = rect.x + track.offset_of(now), rect.y + 12
        draw = imgui.get_window_draw_list()
        draw.add_rect((at - 4, line - 11), (at + 4, line + 11), ink("text"), 3, thickness=2)


def _draw_scale(track: Track, rect: Rect, first: int, now: float) -> None:
    """The frames before `first` led up to an edit, and are faint."""
    draw, line = imgui.get_window_draw_list(), rect.y + 12
    begins = rect.x + track.offset_of(first)
    if first > track.start:
        draw.add_rect_filled((rect.x, line - 1), (begins, line + 1), ink("muted", 0.25))
        draw.add_rect_filled((begins - 1, line - 7), (begins + 1, line + 7), ink("muted"))
    ends = rect.x + track.play_width
    draw.add_rect_filled((begins, line - 2), (ends, line + 2), ink("control"), 2)
    played = min(ends, rect.x + track.offset_of(now))
    draw.add_rect_filled((begins, line - 2), (played, line + 2), ink("ball", 0.55), 2)
    with widgets.font(size=13):
        for frame in track.numbered_frames():
            wide, at = imgui.calc_text_size(str(frame)).x, rect.x + track.offset_of(frame)
            colour = ink("muted", 0.45 if frame < first else 1.0)
            draw.add_text((min(at - wide / 2, ends + 8 - wide), line + 9), colour, str(frame))
    has_ticks = track.offset_of(track.start + 1) >= 8
    for frame in range(first, track.end_of_play + 1) if has_ticks else ():
        at = rect.x + track.offset_of(frame)
        draw.add_rect_filled((at, line + 3), (at + 1, line + 7), ink("muted", 0.5))


def _draw_shots(track: Track, rect: Rect, current: int) -> None:
    """Draw each test shot as a bar of its own. `current` is the first frame of the one on show."""
    if not track.shots:
        return
    draw, line = imgui.get_window_draw_list(), rect.y + 12
    for first, after in pairwise((*track.shots, track.end + 1)):
        left, right = (rect.x + track.offset_of(frame - 1) for frame in (first, after))
        colour, gap = ink("solid", 0.7 if first == current else 0.25), min(3, (right - left) / 3)
        draw.add_rect_filled((left + gap, line - 6), (right, line + 6), colour, 3)
    with widgets.font(size=13):
        words = "test shots"
        middle = rect.x + (track.play_width + track.width - imgui.calc_text_size(words).x) / 2
        draw.add_text((middle, line + 9), ink("solid"), words)


def _draw_marks(track: Track, rect: Rect, marks: Marks) -> None:
    draw, line, colour = imgui.get_window_draw_list(), rect.y + 12, ink("normal")
    for frame in marks.hits:
        at = rect.x + track.offset_of(frame)
        if len(marks.hits) > _MOST_DIAMONDS:
            draw.add_rect_filled((at, line - 5), (at + 1, line + 5), colour)
        else:
            draw.add_ngon_filled((at, line), 6, colour, 4)
    for frame in marks.faults:
        _draw_fault(rect.x + track.offset_of(frame), line)
    if marks.parted is not None and marks.parted <= track.end:
        at = rect.x + track.offset_of(marks.parted)
        draw.add_triangle_filled(
            (at - 6, line - 13), (at + 6, line - 13), (at, line - 5), ink("dot2")
        )


def _draw_fault(x: float, y: float, role: str = "fail", status: str = "") -> None:
    draw = imgui.get_window_draw_list()
    draw.add_circle_filled((x, y), 8, ink(role))
    for (ax, ay), (bx, by) in _SIGNS.get(status, _CROSS):
        draw.add_line((x + ax - 0.5, y + ay - 0.5), (x + bx - 0.5, y + by - 0.5), ink("panel"), 2)


def _has_dragged() -> bool:
    is_held = imgui.is_item_active() or imgui.is_item_deactivated()
    return is_held and imgui.get_io().mouse_drag_max_distance_sqr[0] >= 9


def _scrub(bench: Workbench, track: Track, marks: Marks, offset: float) -> None:
    near = None if imgui.is_mouse_dragging(0, 3) else marks.near(track, offset)
    frame = track.frame_at(offset) if near is None else near
    is_click = imgui.is_item_deactivated() and not _has_dragged()
    if imgui.is_item_active():
        navigation.go_to_frame(bench, frame)
    elif is_click and (fault := fault_at(bench, frame)):
        navigation.go_to_finding(bench, fault)
    else:
        widgets.show_tooltip(describe(bench, frame, marks))
