"""Put a frame into the back buffer.

Where OpenGL runs on the processor, a triangle costs about 2 µs, so only what has changed is drawn
again. That needs a back buffer that keeps its pixels through a swap.
"""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

from imgui_bundle import imgui
from pyglet import gl

from carom import Rect
from carom_visualizer.figure.theme import RGB
from carom_visualizer.window import gl_screen
from carom_visualizer.window.changed_pixels import (
    Box,
    DrawList,
    around,
    changed_box,
    overlaps,
    shared,
)
from carom_visualizer.window.retained import Retained

_SOFTWARE = ("llvmpipe", "softpipe")
_TRIALS = 6
"""One fails if the window manager resizes the new window at that moment."""


class Grounds(NamedTuple):
    """What lies under everything."""

    panels: RGB
    canvas: RGB
    canvas_rect: Rect


class _Part(NamedTuple):
    """What one of ImGui's commands has to draw of one changed box."""

    triangles: range
    box: Box


_Plan = dict[tuple[int, int], _Part]
"""By draw list and command."""


class Renderer:
    def __init__(self, retained: Retained, swap: Callable[[], None]) -> None:
        self._retained = retained
        is_software = any(name in gl.gl_info.get_renderer() for name in _SOFTWARE)
        self.keeps_pixels = False
        self._swap, self._trials_left = swap, _TRIALS * is_software
        self.redrawn: list[Rect] | None = None
        """The parts of the last frame that were drawn again. None is the whole of it."""
        self._lists: list[DrawList] = []
        self._setting: object = None

    def draw(self, grounds: Grounds) -> None:
        if self._trials_left:
            self.keeps_pixels = _survives_swaps(self._swap)
            self._trials_left = 0 if self.keeps_pixels else self._trials_left - 1
        data = imgui.get_draw_data()
        boxes = self._changed_boxes(data, grounds) if self.keeps_pixels else None
        if boxes is None:
            self.redrawn = None
            self._clear(grounds, [None])
            imgui.backends.opengl3_render_draw_data(data)
        else:
            boxes, plan = _plan(self._lists, boxes)
            self.redrawn = [Rect(x, y, right - x, bottom - y) for x, y, right, bottom in boxes]
            self._clear(grounds, self.redrawn)
            _render_parts(data, self._lists, plan)
        self._retained.end_frame()

    def _changed_boxes(self, data: imgui.ImDrawData, grounds: Grounds) -> list[Box] | None:
        """None if all must be drawn."""
        old, lists = self._lists, list(data.cmd_lists)
        is_alike = len(lists) == len(old)
        if any(texture.status != imgui.ImTextureStatus.ok for texture in data.textures or ()):
            self._lists = []  # a texture that is yet to be made has no id to compare
            return None
        self._lists = [
            DrawList.of(one, old[n] if is_alike else None) for n, one in enumerate(lists)
        ]
        scale = data.framebuffer_scale.x
        before, self._setting = self._setting, (grounds, gl_screen.size_in_pixels(), scale)
        # At a scale such as 1.5 a box's edge is no pixel's edge.
        if not (is_alike and before == self._setting and scale in (1, 2)):
            return None
        if self._retained.has_changed():
            return None
        return list(filter(None, map(changed_box, old, self._lists)))

    def _clear(self, grounds: Grounds, rects: Sequence[Rect | None]) -> None:
        for rect in rects:
            canvas = gl_screen.shared(grounds.canvas_rect, rect)
            if canvas != rect or rect is None:
                gl_screen.clear(grounds.panels, rect)
            if canvas:
                gl_screen.clear(grounds.canvas, canvas)
                self._retained.draw(canvas)


def _survives_swaps(swap: Callable[[], None]) -> bool:
    """With two or three buffers that take turns, an older colour would come back."""
    for colour in ((25, 29, 37), (26, 30, 38), (27, 31, 39)):
        gl_screen.clear(colour)
        swap()
        if gl_screen.corner_pixel() != colour:
            return False
    return True


def _plan(lists: list[DrawList], boxes: list[Box]) -> tuple[list[Box], _Plan]:
    """A command has one clip, so boxes that overlap or share a command are joined."""
    for a, b in combinations(boxes, 2):
        if overlaps(a, b):
            return _plan(lists, _joined(boxes, a, b))
    plan: _Plan = {}
    for number, draw in enumerate(lists):
        for box in boxes:
            if not (overlaps(draw.clip, box) and (touching := draw.touching(box))):
                continue
            for place, (clip, _, own) in enumerate(draw.commands):
                part = range(max(own.start, touching.start), min(own.stop, touching.stop))
                if part and overlaps(clip, box):
                    if other := plan.get((number, place)):
                        return _plan(lists, _joined(boxes, other.box, box))
                    plan[number, place] = _Part(part, box)
    return boxes, plan


def _joined(boxes: list[Box], a: Box, b: Box) -> list[Box]:
    return [*(box for box in boxes if box not in (a, b)), around([a, b])]


def _as_scissored(clip: Box, scale: float) -> Box:
    """The whole pixels that ImGui's renderer makes of a clip: from its lower left, and its size."""
    left, top, right, bottom = (edge * scale for edge in clip)
    x, y = int(left), math.ceil(bottom)
    return x / scale, (y - int(bottom - top)) / scale, (x + int(right - left)) / scale, y / scale


def _render_parts(data: imgui.ImDrawData, lists: list[DrawList], plan: _Plan) -> None:
    """ImGui builds its lists anew in each frame, so they can be cut down where they are."""
    draws, scale = list(data.cmd_lists), data.framebuffer_scale.x
    data.cmd_lists.clear()
    for number in sorted({number for number, _ in plan}):
        data.cmd_lists.push_back(draws[number])
        commands = draws[number].cmd_buffer
        for place, (clip, _, _) in enumerate(lists[number].commands):
            command, part = commands[place], plan.get((number, place))
            if part:
                command.idx_offset, command.elem_count = (
                    3 * part.triangles.start,
                    3 * len(part.triangles),
                )
            box = shared(_as_scissored(clip, scale), part.box) if part else (0, 0, 0, 0)
            command.clip_rect = imgui.ImVec4(*box)
    imgui.backends.opengl3_render_draw_data(data)
