"""Closed levels of any size, for benchmarks and soaks."""

import math
from typing import Any

import carom


def level_data(blocks: int, health: int | None = None) -> dict[str, Any]:
    """A square wall of 40 × 20 bricks, with room all round it, and one ball at 6 px a frame."""
    side = math.isqrt(blocks)
    width, height = side * 40 + 240, side * 20 + 280
    return {
        "frames": 600,
        "arena": {"rect": [0, 0, width, height]},
        "balls": [
            {"position": [width / 2 + 7, height - 100], "velocity": [3.6, -4.8], "radius": 8}
        ],
        "grid": {
            "origin": [120, 80],
            "cell": [40, 20],
            "rows": ["a" * side] * side,
            "legend": {"a": {"health": health} if health else {}},
        },
    }


def level(blocks: int, health: int | None = None) -> carom.Scene:
    return carom.Scene.from_dict(level_data(blocks, health))


def turned_data(side: int) -> dict[str, Any]:
    """The lattice, with each block 56 × 20 and turned by an angle of its own."""
    data = lattice_data(side)
    blocks = [
        {"rect": [block["rect"][0] + 4, block["rect"][1] + 2, 56, 20], "angle": n * 7 % 50 - 24.5}
        for n, block in enumerate(data["blocks"])
    ]
    return data | {"blocks": blocks}


def lattice_data(side: int, as_grid: bool = False) -> dict[str, Any]:
    """Spaced 64 × 24 blocks, `side` by `side`, among which a ball bounces every seventh frame.

    A grid has no gaps but empty cells, so there each block is six cells of 32 × 8.
    """
    data: dict[str, Any] = {
        "arena": {"rect": [0, 0, 96 * side + 32, 64 * side + 40]},
        "balls": [{"position": [16, 20], "velocity": [5.3, 3.1], "radius": 8}],
    }
    if as_grid:
        rows = (["aa." * side] * 3 + ["."] * 5) * side
        grid = {"origin": [32, 40], "cell": [32, 8], "rows": rows, "legend": {"a": {}}}
        return data | {"grid": grid}
    places = [(32 + 96 * column, 40 + 64 * row) for row in range(side) for column in range(side)]
    return data | {"blocks": [{"rect": [x, y, 64, 24]} for x, y in places]}
