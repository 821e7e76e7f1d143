"""What the user's own game adds: its picture, its fixed path, and what awaits its answer."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from carom import Ball, Block, Rect, Vec
from carom.geometry import Point
from carom_visualizer.figure.primitives import Raster
from carom_visualizer.figure.sketch import Sketch

_CROP = 32
"""Pixels. The crop moves in these steps, so that a pan seldom sends a new texture."""


def draw_game_picture(sketch: Sketch, area: Rect, pixels: NDArray[np.uint8]) -> None:
    """`area` is where in the scene it lies."""
    seen, counts = sketch.camera.area, np.array(pixels.shape[1::-1])
    origin, size = np.array(area[:2]), np.array(area[2:]) / counts
    low = np.clip(np.floor((seen[:2] - origin) / size / _CROP) * _CROP, 0, counts).astype(int)
    high = np.ceil((np.add(seen[:2], seen[2:]) - origin) / size / _CROP) * _CROP
    high = np.clip(high, 0, counts).astype(int)
    rect = Rect(*(origin + low * size).tolist(), *((high - low) * size).tolist())
    rect = sketch.camera.rect_to_screen(rect)
    sketch.busy_ground = sketch.shows_through = True
    if (high > low).all() and max(rect.width, rect.height) < 1e5:
        with sketch.mark("game", "game"):
            sketch.add(Raster(rect, pixels[low[1] : high[1], low[0] : high[0]]))


def draw_fixed_path(sketch: Sketch, path: Sequence[Point]) -> None:
    points = [sketch.at(point) for point in path]
    seen = [point for point in points if sketch.view.grown(-40).contains(point)]
    with sketch.mark("mended", "game"):
        sketch.stroke(points, "pass", 2.6)
        sketch.dots([point for point in points if sketch.view.contains(point)], "pass", 3.2)
        sketch.tag("your code now", seen[-1] if seen else None, "pass", rank=2)


def draw_dragged(sketch: Sketch, dragged: Ball | Block, stretch: float) -> None:
    if isinstance(dragged, Block):
        sketch.block(dragged, "ball", 0.1, "text", 1.5)
        return
    sketch.ball(dragged, fill="ball", fill_alpha=0.15, edge="text", width=1.5, ink=0)
    tip: Vec = dragged.position + dragged.velocity * stretch
    sketch.arrow(sketch.at(dragged.position), sketch.at(tip), "text", 1.5, 0.8)


def draw_ball_at_line(sketch: Sketch, ball: Ball, line: int, stretch: float) -> None:
    """Draw the ball as a line of code leaves it, over a fault's story."""
    at = sketch.at(ball.position)
    with sketch.mark("ball-after", "after"):
        sketch.ball(ball, fill="after", fill_alpha=0.2, edge="after", width=2.2, ink=0.8)
        sketch.arrow(at, sketch.at(ball.position + ball.velocity * stretch), "after", 2.2)
        sketch.tag(f"after line {line}", at, "after", rank=2, clearance=sketch.rim(ball))
