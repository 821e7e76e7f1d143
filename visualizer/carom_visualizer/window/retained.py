"""What is too large to send to the graphics card afresh in each frame: tiles and textures."""

import ctypes
from typing import Any

import numpy as np
import pyglet
from imgui_bundle import imgui
from numpy.typing import NDArray
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram

from carom import Rect
from carom_visualizer.figure.primitives import Patches, Tiles
from carom_visualizer.window import gl_screen

_VERTEX = """#version 330 core
in vec2 position; in vec4 colour; uniform vec2 size; flat out vec4 paint;
void main() {
    gl_Position = vec4(position / size * vec2(2, -2) + vec2(-1, 1), 0, 1);
    paint = colour;
}
"""
_FRAGMENT = """#version 330 core
flat in vec4 paint; out vec4 pixel;
void main() { pixel = paint; }
"""
_LARGEST_BLOWN_UP = 2048
_TWO_TRIANGLES = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)], dtype=np.float32)

Batch = Tiles | Patches


def _same(a: Batch, b: Batch) -> bool:
    return a is b or (np.array_equal(a[0], b[0]) and np.array_equal(a.colours, b.colours))


def _triangles(batch: Batch) -> NDArray[np.float32]:
    """Give the corners of each shape's triangles."""
    if isinstance(batch, Tiles):
        rects = batch.rects.astype(np.float32)
        return rects[:, None, :2] + rects[:, None, 2:] * _TWO_TRIANGLES
    fan = [corner for n in range(2, batch.corners.shape[1]) for corner in (0, n - 1, n)]
    return np.ascontiguousarray(batch.corners[:, fan], np.float32)


class Retained:
    def __init__(self) -> None:
        self._program: ShaderProgram | None = None
        self._wanted: list[tuple[Batch, Rect]] = []
        self._batches: dict[int, tuple[Batch, Any, Rect]] = {}
        self._textures: list[tuple[NDArray[np.uint8], Any]] = []
        self._textures_used, self._has_new_texture = 0, False
        self._last_wanted: list[tuple[Batch, Rect]] = []

    def add_tiles(self, tiles: Batch, clip: Rect) -> None:
        if len(tiles.colours):
            self._wanted.append((tiles, clip))

    def texture(self, pixels: NDArray[np.uint8], smooth: bool = False) -> imgui.ImTextureRef:
        """For rows of RGBA. It is uploaded only if it differs from the last frame's."""
        slot, self._textures_used = self._textures_used, self._textures_used + 1
        known = self._textures[slot : slot + 1]
        if not known or not (known[0][0] is pixels or np.array_equal(known[0][0], pixels)):
            # ImGui samples smoothly, so a map's cells are blown up to keep their edges.
            times = 1 if smooth else max(1, min(4, _LARGEST_BLOWN_UP // max(pixels.shape)))
            sent = pixels if times == 1 else pixels.repeat(times, axis=0).repeat(times, axis=1)
            image = pyglet.image.ImageData(sent.shape[1], sent.shape[0], "RGBA", sent.tobytes())
            self._textures[slot : slot + 1] = [(pixels, image.get_texture())]
            self._has_new_texture = True
        return imgui.ImTextureRef(self._textures[slot][1].id)

    def has_changed(self) -> bool:
        """Since the last frame."""
        return (
            self._has_new_texture
            or len(self._wanted) != len(self._last_wanted)
            or not all(
                _same(a[0], b[0]) and a[1] == b[1]
                for a, b in zip(self._wanted, self._last_wanted, strict=True)
            )
        )

    def end_frame(self) -> None:
        self._last_wanted, self._wanted = self._wanted, []
        self._textures_used, self._has_new_texture = 0, False

    def draw(self, within: Rect) -> None:
        """The tiles, which go beneath ImGui."""
        for slot, (tiles, pane) in enumerate(self._wanted):
            if (clip := gl_screen.shared(pane, within)) is None:
                continue
            known = self._batches.get(slot)
            if not known or not _same(known[0], tiles):
                if known:
                    known[1].delete()
                corners = _triangles(tiles)
                xs, ys = corners[:, :, 0], corners[:, :, 1]
                bounds = Rect.around(
                    *((float(end(xs)), float(end(ys))) for end in (np.min, np.max))
                )
                self._batches[slot] = tiles, self._upload(corners, tiles.colours), bounds
            if gl_screen.shared(self._batches[slot][2], clip) is None:
                continue
            assert self._program
            gl_screen.clip(clip)
            gl.glDisable(gl.GL_BLEND)
            with self._program:
                self._program["size"] = tuple(imgui.get_io().display_size)
                self._batches[slot][1].draw(gl.GL_TRIANGLES)
            gl_screen.clip(None)

    def _upload(self, corners: NDArray[np.float32], paints: NDArray[np.uint8]) -> Any:
        self._program = self._program or ShaderProgram(
            Shader(_VERTEX, "vertex"), Shader(_FRAGMENT, "fragment")
        )
        colours = np.full((*corners.shape[:2], 4), 255, dtype=np.uint8)
        colours[:, :, :3] = paints[:, None]
        # A batch of its own, since a vertex list draws all that shares its buffers.
        vertices = self._program.vertex_list(
            corners.size // 2, gl.GL_TRIANGLES, pyglet.graphics.Batch(), position="f", colour="Bn"
        )
        for name, array in (("position", corners), ("colour", colours)):
            ctypes.memmove(getattr(vertices, name), array.ctypes.data, array.nbytes)
        return vertices
