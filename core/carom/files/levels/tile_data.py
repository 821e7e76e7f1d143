"""Decode the tiles of a Tiled layer."""

import base64
import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carom import limits
from carom.errors import CaromError
from carom.files.levels.tiled_schema import Chunk, Layer

_BYTES = 4
_MOST_CELLS = limits.SCENE_BYTES // _BYTES


class Tiles(NamedTuple):
    """The cells that are not empty."""

    columns: NDArray[np.int64]
    rows: NDArray[np.int64]
    gids: NDArray[np.int64]


class TileDecoder:
    """One for each map, since the limit is on all of its layers together."""

    def __init__(self) -> None:
        self._cells = 0

    def decode(self, layer: Layer, columns: int, rows: int) -> Tiles:
        """`columns` and `rows` are the map's, for a layer that does not give its own."""
        chunks = layer.chunks or [
            Chunk(width=layer.width or columns, height=layer.height or rows, data=layer.data or [])
        ]
        parts = []
        for chunk in chunks:
            gids = self._gids(chunk, layer)
            filled = np.flatnonzero(gids)
            row, column = np.divmod(filled, chunk.width or 1)
            parts.append((column + int(chunk.x), row + int(chunk.y), gids[filled]))
        return Tiles(*map(np.concatenate, zip(*parts, strict=True)))

    def _gids(self, chunk: Chunk, layer: Layer) -> NDArray[np.int64]:
        data, cells = chunk.data, chunk.width * chunk.height
        if not (data.strip() if isinstance(data, str) else data):
            return np.zeros(0, np.int64)
        self._cells += cells
        if self._cells > _MOST_CELLS:
            raise CaromError(
                f"the map is past the limit of {_MOST_CELLS:,} cells in all its layers"
            )
        if not isinstance(data, str):
            gids = np.array(data, np.int64)
        elif layer.encoding == "csv":
            gids = _from_csv(data)
        elif layer.encoding == "base64":
            gids = _from_base64(data, layer.compression, cells)
        else:
            raise CaromError(f"the encoding {layer.encoding[:20]!r} is not csv or base64")
        if len(gids) != cells:
            found = "more" if len(gids) > cells else f"only {len(gids):,}"
            raise CaromError(
                f"its size is {chunk.width:,} × {chunk.height:,} tiles, but its data has {found}"
            )
        return gids


def _from_csv(text: str) -> NDArray[np.int64]:
    try:
        return np.array([int(part) for part in text.replace(",", " ").split()], np.int64)
    except (ValueError, OverflowError):
        raise CaromError("its CSV data has something that is not a tile's number") from None


def _from_base64(text: str, compression: str, cells: int) -> NDArray[np.int64]:
    if compression not in ("", "zlib", "gzip"):
        raise CaromError(
            f"Carom cannot unpack {compression[:20]} data. In Tiled's map properties, "
            "set Tile Layer Format to CSV, zlib or gzip"
        )
    try:
        data = base64.b64decode(text)
        if compression:
            # 32 lets it find the header. One cell too many is enough to show a wrong size.
            data = zlib.decompressobj(32 + zlib.MAX_WBITS).decompress(data, _BYTES * (cells + 1))
        return np.frombuffer(data, "<u4").astype(np.int64)
    except (ValueError, zlib.error):
        raise CaromError(f"its {compression or 'base64'} data is damaged") from None
