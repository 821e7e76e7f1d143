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
    edges = rect.x, height - rect.bottom, rect.right, height - rect.y
    left, low, right, high = (round(edge * scale) for edge in edges)
    gl.glEnable(gl.GL_SCISSOR_TEST)
    gl.glScissor(left, low, max(0, right - left), max(0, high - low))


def pixels() -> tuple[tuple[int, int], bytes]:
    """The size, and rows of RGBA from the bottom up."""
    width, height = size_in_pixels()
    data = (ctypes.c_ubyte * (width * height * 4))()
    gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data)
    return (width, height), bytes(data)


def shared(rect: Rect, other: Rect | None) -> Rect | None:
    """The part of `rect` that lies in `other`, if any. None stands for the whole window."""
    if other is None:
        return rect
    x, y = max(rect.x, other.x), max(rect.y, other.y)
    width, height = min(rect.right, other.right) - x, min(rect.bottom, other.bottom) - y
    return Rect(x, y, width, height) if width > 0 and height > 0 else None


def corner_pixel() -> tuple[int, ...]:
    """Red, green and blue at the bottom left."""
    pixel = (ctypes.c_ubyte * 4)()
    gl.glReadPixels(0, 0, 1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixel)
    return tuple(pixel[:3])
