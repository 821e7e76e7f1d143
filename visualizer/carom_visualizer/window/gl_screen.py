"""Clearing, clipping and reading the window's pixels. Rectangles are in ImGui's units."""

import ctypes

from imgui_bundle import imgui
from pyglet import gl

from carom import Rect
from carom_visualizer.figure.theme import RGB


def size_in_pixels() -> tuple[int, int]:
    io = imgui.get_io()
    size, scale = io.display_size, io.display_framebuffer_scale
    return round(size.x * scale.x), round(size.y * scale.y)


def clear(colour: RGB, rect: Rect | None = None) -> None:
    """Far quicker than drawing a rectangle, where OpenGL runs on the processor."""
    if rect:
        clip(rect)
    gl.glClearColor(colour[0] / 255, colour[1] / 255, colour[2] / 255, 1.0)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    clip(None)


def clip(rect: Rect | None) -> None:
    if rect is None:
        gl.glDisable(gl.GL_SCISSOR_TEST)
        return
    io = imgui.get_io()
    scale, height = io.display_framebuffer_scale.x, io.display_size.y
    box = rect.x, height - rect.bottom, max(0, rect.width), max(0, rect.height)
    gl.glEnable(gl.GL_SCISSOR_TEST)
    gl.glScissor(*(round(n * scale) for n in box))


def pixels() -> tuple[tuple[int, int], bytes]:
    """The size, and rows of RGBA from the bottom up."""
    width, height = size_in_pixels()
    data = (ctypes.c_ubyte * (width * height * 4))()
    gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data)
    return (width, height), bytes(data)
