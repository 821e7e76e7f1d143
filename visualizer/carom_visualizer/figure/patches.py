"""Very many turned, rounded and polygon blocks at once, as arrays of convex polygons."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from carom.geometry import Vec
from carom.scene.bodies import outline_offset
from carom.scene.index import BlockIndex
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.contours import turns
from carom_visualizer.figure.primitives import Patches

_ARC_STEP = math.pi / 4 + 1e-6
_LEAST_WITH_EDGE = 4
"""On the screen: the thickness of the thinnest block that has room for an edge and a fill."""


class _Pieces(NamedTuple):
    """The convex pieces that have one number of corners."""

    owners: NDArray[np.int64]
    corners: NDArray[np.float64]
    outward: NDArray[np.float64]
    """For each corner: the move that takes its edges out by one."""
    thickness: NDArray[np.float64]
    """0 for a part of a concave block, whose cuts must not show as edges."""


_known: WeakKeyDictionary[BlockIndex, list[_Pieces]] = WeakKeyDictionary()


def make_patches(
    part: BlockIndex,
    chosen: NDArray[np.bool_],
    tough: NDArray[np.bool_],
    fills: NDArray[np.uint8],
    edges: NDArray[np.uint8],
    camera: Camera,
    scale: float,
) -> list[Patches]:
    """Paint the `chosen` blocks of `part`. An edge is a larger polygon under a smaller one."""
    if part not in _known:
        _known[part] = _cut_up(part)
    flip, patches = np.array([1, -1 if camera.y_up else 1]), []
    for pieces in _known[part]:
        kept = chosen[pieces.owners]
        owners, corners = pieces.owners[kept], pieces.corners[kept]
        outward, thickness = pieces.outward[kept], pieces.thickness[kept]
        corners = corners * flip * camera.zoom + camera.to_screen((0, 0))
        line = outward * flip * (0.6 * scale)
        edged = thickness * camera.zoom >= _LEAST_WITH_EDGE * scale
        blend = ((fills[owners].astype(np.uint16) + edges[owners]) // 2).astype(np.uint8)
        under = np.where(edged[:, None], edges[owners], blend)
        lined = tough[owners] & (thickness * camera.zoom >= 2.5 * _LEAST_WITH_EDGE * scale)
        layers = (
            (np.ones_like(edged), 1, under),
            (edged, -1, fills[owners]),
            (lined, -5, blend),
            (lined, -7, fills[owners]),
        )
        patches.append(
            Patches(
                np.vstack([corners[rows] + line[rows] * out for rows, out, _ in layers]),
                np.vstack([colours[rows] for rows, _, colours in layers]),
            )
        )
    return patches


def _cut_up(part: BlockIndex) -> list[_Pieces]:
    rows: dict[int, list[tuple[int, list[Vec], list[Vec], bool]]] = {}
    for number, block in enumerate(part.blocks):
        if not (outline := block.outline):
            continue
        offset, radius = outline_offset(block), outline.radius
        for piece in outline.pieces:
            corners, outward = [], []
            for corner, start, turn in turns(piece):
                is_mitred = not radius and turn < 2.2
                count = math.ceil(turn / _ARC_STEP) or 1
                for share in [0.5] if is_mitred else [n / count for n in range(count + 1)]:
                    way = Vec(math.cos(start + turn * share), math.sin(start + turn * share))
                    corners.append(corner + offset + way * radius)
                    outward.append(way / math.cos(turn / 2) if is_mitred else way)
            row = number, corners, outward, len(outline.pieces) == 1
            rows.setdefault(len(corners), []).append(row)
    groups = []
    for group in rows.values():
        owners, points, ways, is_whole = map(np.array, zip(*group, strict=True))
        steps, arms = np.roll(points, -1, axis=1) - points, points - points[:, :1]
        twice_area = (arms[:, :, 0] * steps[:, :, 1] - arms[:, :, 1] * steps[:, :, 0]).sum(axis=1)
        thickness = twice_area / np.hypot(steps[:, :, 0], steps[:, :, 1]).sum(axis=1)
        groups.append(_Pieces(owners, points, ways, thickness * is_whole))
    return groups
