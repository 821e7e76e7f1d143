"""The picture in the middle of the window: what it shows, and what the pointer does to it."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from carom import Rect, Vec
from carom.geometry import nearest_on_segment
from carom.hunt.fault_map import UNKNOWN
from carom_visualizer.figure import insets
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.compose import Layout, Memory, compose, split
from carom_visualizer.figure.moment import CheckKey, Moment
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.sources import verdict
from carom_visualizer.window import grips, widgets
from carom_visualizer.window.painter import paint
from carom_visualizer.workbench import objects
from carom_visualizer.workbench.handles import Drag, Handle, handle_at

if TYPE_CHECKING:
    from carom_visualizer.window.app import App

_WHEEL_ZOOM = 1.18
_LEGEND_ROOM = 50


class Canvas:
    def __init__(self, app: App) -> None:
        self.app = app
        self.rect = self.above_legend = Rect(0, 0, 800, 600)
        self.figure: Figure | None = None
        self.moment: Moment | None = None
        self.hover: Handle | None = None
        self.drag: Drag | None = None
        self.pointed_at: CheckKey | None = None
        """The test whose geometry is under the pointer."""
        self.lit: CheckKey | None = None
        """The test whose row in the inspector is under the pointer."""
        self.take_box: Callable[[Rect | None], None] | None = None
        """While set, a drag marks out a box, and this is given it."""
        self._panes: list[Rect] = [self.rect]
        self._memory: Memory = {}
        self._pressed_at: Vec | None = None
        self._panning = False
        self._menu_at = Vec(0, 0)
        self._box: Rect | None = None

    def place(self, rect: Rect) -> None:
        bench = self.app.bench
        self.rect = rect
        count = 1 + len(bench.rivals) if bench.split else 1
        # The legend's room is fixed, so that the view does not jump as its entries change.
        legend = min(_LEGEND_ROOM * bench.look.scale, rect.height / 4) if bench.look.legend else 0
        self.above_legend = rect._replace(height=max(1.0, rect.height - legend))
        self._panes = split(self.above_legend, count)
        bench.set_viewport(self._panes[0])

    def _camera_at(self, pointer: Vec) -> Camera:
        pane = next((pane for pane in self._panes if pane.contains(pointer)), self._panes[0])
        return self.app.bench.camera._replace(viewport=pane)

    def take_input(self) -> None:
        io, bench = imgui.get_io(), self.app.bench
        pointer = Vec(*io.mouse_pos)
        over = self.rect.contains(pointer) and not io.want_capture_mouse
        camera = self._camera_at(self._pressed_at or pointer)
        if over and io.mouse_wheel and not self.drag:
            zoomed = camera.zoomed(_WHEEL_ZOOM ** max(-20, min(20, io.mouse_wheel)), pointer)
            bench.move_camera(zoomed._replace(viewport=self._panes[0]))
        if self._pressed_at is None:
            self._hover(pointer, camera, over)
            if over and any(imgui.is_mouse_clicked(button) for button in range(3)):
                self._press(pointer, camera)
        elif imgui.is_any_mouse_down():
            if imgui.is_mouse_pos_valid():
                self._move(pointer, camera)
        else:
            self._release(pointer, camera)
        if self._panning and (pointer - (self._pressed_at or pointer)).length > 3:
            imgui.set_mouse_cursor(imgui.MouseCursor_.resize_all)
        elif self.hover:
            imgui.set_mouse_cursor(grips.cursor_for(self.hover, camera))
        self._context_menu()

    def _hover(self, pointer: Vec, camera: Camera, over: bool) -> None:
        self.hover = self.pointed_at = None
        if not (over and self.figure) or self.take_box:
            return
        self.hover = handle_at(
            self.app.bench, self.app.bench.moment(), camera, pointer, self.figure.spots
        )
        if self.hover is None or self.hover.kind in ("block", "edge"):
            for key, rect, line in reversed(
                self.figure.spots if self._panes[0].contains(pointer) else []
            ):
                on_line = line and (nearest_on_segment(pointer, *line) - pointer).length < 5
                if (
                    isinstance(key, tuple)
                    and isinstance(key[0], int)
                    and (on_line or (rect and rect.contains(pointer)))
                ):
                    self.pointed_at = key[0], key[1]
                    break
        if (
            self.hover is None
            and (sample := self.app.explorer.sample_at(camera.to_scene(pointer)))
            and sample[1] != UNKNOWN
        ):
            widgets.show_tooltip(f"{sample[1]}: click to try ({sample[0].x:g}, {sample[0].y:g})")

    def _press(self, pointer: Vec, camera: Camera) -> None:
        self._pressed_at = pointer
        left = imgui.is_mouse_clicked(0)
        if self.hover and (left or imgui.is_mouse_clicked(1)):
            drag = Drag(self.app.bench, self.hover, camera, pointer)
            self.drag = drag if left else None
        self._panning = self.drag is None and not (left and self.take_box)

    def _move(self, pointer: Vec, camera: Camera) -> None:
        io, bench = imgui.get_io(), self.app.bench
        assert self._pressed_at is not None
        if self.drag:
            if imgui.is_key_pressed(imgui.Key.escape):
                self.drag.cancel()
                self.drag = None
            elif bench.history.gesture is self.drag or (pointer - self._pressed_at).length >= 2:
                self.drag.move(pointer, snap=io.key_shift)
        elif self._panning and (io.mouse_delta.x or io.mouse_delta.y):
            bench.move_camera(bench.camera.panned((io.mouse_delta.x, io.mouse_delta.y)))
        elif self.take_box and not self._panning:
            self._box = Rect.around(camera.to_scene(self._pressed_at), camera.to_scene(pointer))

    def _release(self, pointer: Vec, camera: Camera) -> None:
        bench = self.app.bench
        clicked = self._pressed_at is not None and (pointer - self._pressed_at).length < 3
        if self.drag and not clicked and imgui.is_mouse_pos_valid():
            self.drag.move(pointer, snap=imgui.get_io().key_shift)
        if self.take_box and not self._panning:
            take, self.take_box = self.take_box, None
            take(self._box if self._box and min(self._box[2:]) * camera.zoom > 8 else None)
        elif clicked and imgui.is_mouse_released(1):
            self._menu_at = camera.to_scene(pointer)
            imgui.open_popup("canvas menu")
        elif clicked and self._panning and imgui.is_mouse_released(0):
            bench.block = bench.note = None
            self.app.explorer.put_ball(camera.to_scene(pointer))
        self.let_go()

    def let_go(self) -> None:
        """End whatever the pointer was doing."""
        self.drag = self._pressed_at = self._box = self.hover = None
        self._panning = False

    def _context_menu(self) -> None:
        if not imgui.begin_popup("canvas menu"):
            return
        bench, at = self.app.bench, self._menu_at
        actions: dict[str, Callable[[], None]] = {
            "Add a block here": lambda: objects.add_block(bench, "block", at),
            "Add a round block here": lambda: objects.add_block(bench, "bumper", at),
            "Add a paddle here": lambda: objects.add_block(bench, "paddle", at),
            "Add a ball here": lambda: objects.add_ball(bench, at),
            "Add a note here": lambda: objects.add_note(bench, at),
        }
        what = "note" if bench.note is not None else "block" if bench.chosen_block else "ball"
        actions |= {
            f"Duplicate the {what}": lambda: objects.duplicate(bench),
            f"Delete the {what}": lambda: objects.delete(bench),
        }
        for label, action in actions.items():
            if label.startswith("Duplicate"):
                imgui.separator()
            if imgui.menu_item(label, "", False)[0]:
                action()
            widgets.mark(label)
        imgui.end_popup()

    def draw(self, covered: list[Rect]) -> None:
        bench = self.app.bench
        drawing = self.app.explorer.drawing()
        moments = self._moments(drawing.get("underlay"))
        self.moment, look = moments[0], bench.look
        entries = (
            (drawing.get("key") or insets.legend_entries(moments, look)) if look.legend else []
        )
        top = self.above_legend.bottom
        legend = Rect(self.rect.x, top, self.rect.width, self.rect.bottom - top)
        while insets.legend_height(entries, legend.width, look.scale) > legend.height + 1:
            entries = entries[:-1]
        views = [
            (m, bench.camera._replace(viewport=pane))
            for m, pane in zip(moments, self._panes, strict=False)
        ]
        size = imgui.get_io().display_size
        layout = Layout(self._panes, legend, legend, entries, [])
        self.figure = compose((size.x, size.y), layout, views, look, self._memory, covered)
        paint(self.figure.items, look.theme, imgui.get_background_draw_list(), self.app.retained)

    def _moments(self, underlay: Callable[[Sketch], None] | None) -> list[Moment]:
        app, bench = self.app, self.app.bench
        stretch = self.drag.stretch if self.drag else bench.stretch
        lesson = app.course.drawing(stretch) if app.course else None
        line = app.walk.line if app.walk.active and app.walk.frame == bench.frame else None

        def overlay(sketch: Sketch) -> None:
            if lesson:
                lesson(sketch)
            grips.draw_grips(sketch, bench, self.hover, stretch, line.blocks if line else [])
            if self._box:
                sketch.box(
                    sketch.camera.rect_to_screen(self._box),
                    0,
                    "ball",
                    0.08,
                    "text",
                    1.2,
                    dash=(6, 4),
                )

        rivals = bench.rivals
        own = bench.moment(
            focus=self.lit or self.pointed_at,
            stretch=stretch,
            underlay=underlay,
            overlay=overlay,
            rivals=() if bench.split else [rival.run for rival in rivals],
        )
        if line:
            own = dataclasses.replace(
                own, known_traces={}, posed=line.ball, finding=None, t=None, stage=None
            )
        if not (bench.split and rivals):
            return [own]
        moments = [own, *(bench.moment(rival, stretch=stretch) for rival in rivals)]
        return [
            dataclasses.replace(
                moment, heading=f"{analysis.run.solver}\t{verdict(analysis.findings)}"
            )
            for moment, analysis in zip(moments, [bench.analysis, *rivals], strict=True)
        ]
