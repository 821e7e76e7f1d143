"""Find which keys, or the mouse, move each paddle, and make the autopilot's plan."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np

from carom.run.game_log import Floats
from carom.watch.capture import Capture
from carom.watch.layout import Layout

_CONSISTENT = 0.8
_LEAST_MOVES = 3
_ENDS = 0.1
"""How often the autopilot meets the ball with an end of the paddle."""


class Control(NamedTuple):
    paddle: int
    """Its place in the layout."""
    row: int
    axis: int
    keys: tuple[str, ...]
    """Toward less, and toward more. None are for the mouse."""
    speed: float = 0.0
    offset: float = 0.0
    """From the mouse to the paddle's centre."""


def find_controls(survey: Capture, layout: Layout) -> list[Control]:
    held = [""] * survey.count
    mouse = np.full((survey.count, 2), np.nan)
    for frame, keys, place in survey.controls:
        held[frame:] = ["+".join(keys)] * len(held[frame:])
        mouse[frame:] = place or np.nan
    found: list[tuple[float, Control]] = []
    for number, paddle in enumerate(layout.paddles):
        for row, boxes in enumerate(np.moveaxis(paddle.by_frame(survey), 1, 0)):
            if not len(sizes := boxes[np.isfinite(boxes).all(axis=1), 2:]):
                continue
            axis = int(sizes[0, 1] > sizes[0, 0])
            path, control = boxes[:, axis], Control(number, row, axis, ())
            options = _by_keys(path, held, control), _by_mouse(path, mouse[:, axis], control)
            found += [option for option in options if option]
    # A paddle that the computer plays may seem to follow a key, but it also moves with none.
    chosen: list[Control] = []
    for idle, control in sorted(found, key=lambda pair: pair[0]):
        is_taken = any(
            other[:2] == control[:2]
            or other.keys == control.keys
            or {*other.keys} & {*control.keys}
            for other in chosen
        )
        if not is_taken and (idle < 0.3 or not chosen):
            chosen.append(control)
    return chosen


def _by_keys(path: Floats, held: Sequence[str], control: Control) -> tuple[float, Control] | None:
    """With the share of frames in which it moves though its keys have been up for a while."""
    steps, keys = np.nan_to_num(np.diff(path, prepend=np.nan)), np.array(held)
    # Some games answer a frame late, so the first frame of a press is left out.
    is_settled = keys == np.roll(keys, 1)
    effects: dict[str, tuple[float, float]] = {}
    for key in set(held) - {""}:
        during = steps[(keys == key) & is_settled]
        moved = during[during != 0]
        if len(moved) >= _LEAST_MOVES and abs(np.sign(moved).mean()) >= 2 * _CONSISTENT - 1:
            effects[key] = float(np.sign(moved).sum() / len(during)), float(np.median(abs(moved)))
    in_order = sorted(effects, key=lambda key: (effects[key][0], key))
    if not in_order or not effects[in_order[0]][0] < 0 < effects[in_order[-1]][0]:
        return None
    less, more = in_order[0], in_order[-1]
    if "left" in effects and "right" in effects and effects["left"][0] * effects["right"][0] < 0:
        less, more = sorted(("left", "right"), key=lambda key: effects[key][0])
    is_idle = (keys == "") & is_settled & (np.roll(keys, 2) == "")
    speed = max(effects[less][1], effects[more][1])
    return float((steps[is_idle] != 0).mean()), control._replace(keys=(less, more), speed=speed)


def _by_mouse(path: Floats, mouse: Floats, control: Control) -> tuple[float, Control] | None:
    """It is held against the mouse in the last frame before each move of the mouse."""
    at = np.flatnonzero(np.abs(np.diff(mouse)) > 0)
    at = at[np.isfinite(path[at])]
    moved, followed = np.diff(mouse[at]), np.diff(path[at])
    is_far = np.abs(moved) >= 0.5 * np.abs(moved).max(initial=1.0)
    shares = followed[is_far] / moved[is_far]
    if not len(shares) or (shares > 0.25).mean() < 0.7:
        return None
    is_exact = np.median(np.abs(shares - 1)) < 0.05
    offset = float(np.median(path[at] - mouse[at])) if is_exact else 0.0
    return (-1.0 if is_exact else 0.29), control._replace(offset=offset)


def player_plan(survey: dict[str, Any], layout: Layout, controls: list[Control]) -> dict[str, Any]:
    """The survey's plan, with what the player needs. See `agent/autopilot.py`."""
    paddles = [c._asdict() | {"body": layout.paddles[c.paddle]} for c in controls]
    balls = [ball.body for ball in layout.balls]
    plan: dict[str, Any] = msgspec.to_builtins({"balls": balls, "paddles": paddles, "ends": _ENDS})
    return survey | plan
