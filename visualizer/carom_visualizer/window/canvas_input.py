"""ImGui's pointer state, passed on to the controller as events; and the canvas's own menu."""

from collections.abc import Callable

from imgui_bundle import imgui

from carom import Vec
from carom_visualizer.controller.debugging.part_picker import PartPicker
from carom_visualizer.controller.keys import Menu
from carom_visualizer.controller.pointer import Pointer
from carom_visualizer.window import widgets
from carom_visualizer.window.menus import draw_items

_CURSORS = {
    "move": imgui.MouseCursor_.resize_all,
    "pointer": imgui.MouseCursor_.hand,
    "ew-resize": imgui.MouseCursor_.resize_ew,
    "ns-resize": imgui.MouseCursor_.resize_ns,
    "nwse-resize": imgui.MouseCursor_.resize_nwse,
    "nesw-resize": imgui.MouseCursor_.resize_nesw,
}


def feed_pointer(pointer: Pointer, is_over_canvas: bool, menu: Callable[[], Menu]) -> None:
    io = imgui.get_io()
    at = Vec(io.mouse_pos.x, io.mouse_pos.y)
    is_over = is_over_canvas and not io.want_capture_mouse
    if is_over and io.mouse_wheel:
        pointer.wheel(at, io.mouse_wheel)
    if pointer.is_down:
        if imgui.is_mouse_pos_valid():
            pointer.move(at, io.key_shift)
        if not imgui.is_any_mouse_down() and pointer.release():
            imgui.open_popup("canvas menu")
    elif not is_over:
        pointer.leave()
    elif (button := next(filter(imgui.is_mouse_clicked, range(3)), None)) is not None:
        pointer.press(at, button)
    else:
        pointer.move(at)
    if cursor := pointer.cursor:
        imgui.set_mouse_cursor(_CURSORS[cursor])
    if pointer.tip:
        widgets.show_tooltip(pointer.tip)
    if imgui.begin_popup("canvas menu"):
        draw_items(menu())
        imgui.end_popup()


def feed_picker(picker: PartPicker, is_over_canvas: bool) -> None:
    io = imgui.get_io()
    is_over = is_over_canvas and not io.want_capture_mouse
    picker.point_at(Vec(io.mouse_pos.x, io.mouse_pos.y) if is_over else None)
    if picker.hovered:
        imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
        if imgui.is_mouse_clicked(0):
            picker.click()
