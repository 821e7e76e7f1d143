"""Where a new note hides the least."""

import numpy as np

from carom.geometry import Rect, Vec, clamp_point, rect_hits_rect
from carom_visualizer.figure import leaders
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.draw_pane import draw_pane
from carom_visualizer.figure.kept_labels import LabelMemory
from carom_visualizer.figure.look import Look
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.obstacles import ink_under
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.figure.sketch import Sketch

_HALF = Vec(124, 26)
"""Of a note with two full lines, since its words are yet to be typed."""
_GAPS = (40, 70, 105, 150, 210)
_ARROW_STEPS = 8
_INK_PRICE, _TEXT_PRICE = 6.0, 150.0


def place_for_note(moment: Moment, camera: Camera, look: Look, points_at: Vec) -> Vec:
    """Find a free place in the scene, from which an arrow has a clear way to `points_at`."""
    sketch = Sketch(figure := Figure(0, 0, look.theme), camera, look)
    draw_pane(sketch, moment, {})
    sketch.finish(LabelMemory())
    tip, half = sketch.at(points_at), _HALF * look.scale
    room = sketch.view.grown(*-half)
    ways = (Vec.polar(1, angle) for angle in range(0, 360, 15))
    wanted = (
        tip + way * (abs(way.x) * half.x + half.y + gap * look.scale)
        for way in ways
        for gap in _GAPS
    )
    boxes = [Rect(*clamp_point(place, room), 0, 0).grown(*half) for place in wanted]
    # The arrow is priced as a row of small boxes, which stops short of the ink that it points at.
    starts = np.array([clamp_point(tip, box) for box in boxes])[:, None]
    along = starts + (np.array(tip) - starts) * np.linspace(0, 0.85, _ARROW_STEPS)[:, None]
    middles, cell = np.array([box.centre for box in boxes])[:, None], 6 * look.scale
    low = np.concatenate([middles - np.array(half), along - cell], axis=1)
    high = np.concatenate([middles + np.array(half), along + cell], axis=1)
    inks = ink_under(low, high, sketch.view, sketch.obstacles, cell).sum(axis=1).tolist()

    def price(box: Rect, ink: float) -> float:
        start = clamp_point(tip, box)
        texts = sum(
            rect_hits_rect(box, text) or leaders.crosses((start, tip), [text])
            for text in figure.labels
        )
        return _INK_PRICE * ink + _TEXT_PRICE * texts + (start - tip).length / look.scale

    best = min(zip(boxes, inks, strict=True), key=lambda choice: price(*choice))[0]
    return camera.to_scene(best.centre)
