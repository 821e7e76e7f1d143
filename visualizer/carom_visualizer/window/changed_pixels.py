"""Which part of a draw list differs from the last frame's, found from ImGui's own triangles.

Boxes are (left, top, right, bottom), in ImGui's units.
"""

import ctypes
import math
from collections.abc import Sequence

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

Box = tuple[float, float, float, float]

_WORDS = imgui.VERTEX_SIZE // 4
_INDEX = np.dtype(f"u{imgui.INDEX_SIZE}")


def overlaps(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def shared(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def around(boxes: Sequence[Box]) -> Box:
    left, top, right, bottom = zip(*boxes, strict=True)
    return min(left), min(top), max(right), max(bottom)


Command = tuple[Box, int, range]
"""Its clip, its texture and its triangles."""


class DrawList:
    """A copy of one of ImGui's."""

    def __init__(self, vertices: bytes, indices: bytes, commands: list[Command]) -> None:
        self.vertices, self.indices, self.commands = vertices, indices, commands
        self.clip = around([clip for clip, _, _ in commands] or [(0, 0, 0, 0)])
        self._places = np.frombuffer(vertices, np.float32).reshape(-1, _WORDS)[:, :2].T.copy()
        self._corners = np.frombuffer(indices, _INDEX)
        """Three vertex numbers for each triangle."""

    @staticmethod
    def of(draw: imgui.ImDrawList, before: "DrawList | None") -> "DrawList":
        """`before` itself if nothing differs."""
        vertex_buffer, index_buffer, commands = draw.vtx_buffer, draw.idx_buffer, []
        vertices = ctypes.string_at(vertex_buffer.data_address(), len(vertex_buffer) * _WORDS * 4)
        indices = ctypes.string_at(index_buffer.data_address(), len(index_buffer) * _INDEX.itemsize)
        for command in draw.cmd_buffer:
            clip, first = command.clip_rect, command.idx_offset // 3
            triangles = range(first, first + command.elem_count // 3)
            commands.append(((clip.x, clip.y, clip.z, clip.w), command.get_tex_id(), triangles))
        if before and (vertices, indices, commands) == (
            before.vertices,
            before.indices,
            before.commands,
        ):
            return before
        return DrawList(vertices, indices, commands)

    def box_without(self, head: int, tail: int) -> Box | None:
        """About each triangle with a vertex other than the first `head` and the last `tail`."""
        count = self._places.shape[1] - tail - head
        # They are unsigned, so a number below `head` wraps round to a large one.
        used = _span(self._corners - head < count)
        if not used:
            return None
        corners = self._corners[used.start // 3 * 3 : (used.stop + 2) // 3 * 3]
        places = self._places.take(corners, axis=1)
        (left, top), (right, bottom) = places.min(axis=1).tolist(), places.max(axis=1).tolist()
        return left, top, right, bottom

    def touching(self, box: Box) -> range:
        """From the first triangle that may touch `box` to the last.

        As in Cohen and Sutherland's clipping, each vertex has a bit for each side that it is
        beyond. A triangle is outside if its three have a bit in common.
        """
        x, y = self._places
        sides = np.empty((len(x), 4), np.bool_)
        for side, (test, along) in enumerate(
            ((np.less, x), (np.less, y), (np.greater, x), (np.greater, y))
        ):
            test(along, box[side], out=sides[:, side])
        bits = sides.view(np.uint32).ravel().take(self._corners)
        return _span(bits[0::3] & bits[1::3] & bits[2::3] == 0)


def _span(flags: NDArray[np.bool_]) -> range:
    data = flags.tobytes()
    return range(max(0, data.find(1)), data.rfind(1) + 1)


def changed_box(old: DrawList, new: DrawList) -> Box | None:
    """About all that lies between the vertices that both begin with and both end with."""
    if old is new:
        return None
    head = tail = 0
    is_clipped_alike = [c[:2] for c in old.commands] == [c[:2] for c in new.commands]
    if is_clipped_alike and old.vertices != new.vertices:
        a, b = np.frombuffer(old.vertices, np.uint32), np.frombuffer(new.vertices, np.uint32)
        words = min(len(a), len(b))
        first = (a[:words] != b[:words]).tobytes().find(1)
        last = (a[len(a) - words :] != b[len(b) - words :]).tobytes().rfind(1)
        head = (words if first < 0 else first) // _WORDS
        tail = min((words - 1 - last) // _WORDS, words // _WORDS - head)
    boxes = [box for one in (old, new) if (box := one.box_without(head, tail))]
    if not boxes:
        return None
    left, top, right, bottom = shared(around(boxes), around([old.clip, new.clip]))
    if not (left < right and top < bottom):
        return None
    return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)
