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
