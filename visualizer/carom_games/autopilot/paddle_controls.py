"""Find which keys, or the mouse, move each paddle."""

from collections.abc import Sequence
from itertools import groupby, product

import numpy as np

from carom.run.game_log import Floats
from carom_games.capture import Capture
from carom_games.layout import Body, Layout, PaddleControl
from carom_games.protocol import Controls

_CONSISTENT = 0.5
_PAIRS = ({"left", "right"}, {"up", "down"}, {"a", "d"}, {"w", "s"})
_BY_ITSELF = 0.3
"""A paddle that moves in this share of the frames with no key down may be the computer's."""
Held = Sequence[tuple[int, Controls]]
"""The controls of a trial, each with the frame from which it was held."""


def _inputs(count: int, controls: Held) -> tuple[list[str], Floats]:
    """Give the keys that are down in each frame, and the mouse."""
    held = [""] * count
    mouse = np.full((count, 2), np.nan)
    for frame, now in controls:
        held[frame:] = ["+".join(sorted(now.keys))] * len(held[frame:])
        mouse[frame:] = now.mouse or np.nan
    return held, mouse


def match_controls(trial: Capture, controls: Held, layout: Layout) -> list[PaddleControl]:
    held, mouse = _inputs(trial.count, controls)
    found: list[tuple[float, PaddleControl]] = []
    for number, paddle in enumerate(layout.paddles):
        for row, boxes in enumerate(np.moveaxis(paddle.by_frame(trial), 1, 0)):
            if not len(sizes := boxes[np.isfinite(boxes).all(axis=1), 2:]):
                continue
            axis = int(sizes[0, 1] > sizes[0, 0])
            path, control = boxes[:, axis], PaddleControl(number, row, axis, ())
            options = _by_keys(path, held, control), _by_mouse(path, mouse[:, axis], control)
            found += [option for option in options if option]
    # A paddle that the computer plays may seem to follow a key, but it also moves with none.
    chosen: list[PaddleControl] = []
    for idle, control in sorted(found, key=lambda pair: pair[0]):
        is_taken = any(
            other[:2] == control[:2]
            or other.keys == control.keys
            or {*other.keys} & {*control.keys}
            for other in chosen
        )
        if not is_taken and (idle < _BY_ITSELF or not chosen):
            chosen.append(control)
    return chosen


def plays_itself(trial: Capture, controls: Held, paddle: Body) -> bool:
    path = paddle.by_frame(trial)[:, 0, :2].sum(axis=1)
    return (
        _idle_share(np.nan_to_num(np.diff(path, prepend=np.nan)), _inputs(trial.count, controls)[0])
        > 0.05
    )


def _idle_share(steps: Floats, held: Sequence[str]) -> float:
    """Of the frames in which the keys have been up for a while, those in which it moves."""
    is_up = np.array(held) == ""
    is_idle = is_up & np.roll(is_up, 1) & np.roll(is_up, 2)
    # Coming to rest is not moving by itself.
    goes_on = (steps != 0) & (np.abs(steps) >= np.abs(np.roll(steps, 1)))
    return float(goes_on[is_idle].mean()) if is_idle.any() else 0.0


def _by_keys(
    path: Floats, held: Sequence[str], control: PaddleControl
) -> tuple[float, PaddleControl] | None:
    """With a doubt, which is high if it also moves with no key down."""
    steps, keys = np.nan_to_num(np.diff(path, prepend=np.nan)), np.array(held)
    pushes: dict[str, list[Floats]] = {}
    start = 0
    for key, frames in groupby(held):
        stop = start + len(list(frames))
        # Some games answer a frame late. A paddle may be moving already, and that is not the key.
        during = steps[start : stop + 1]
        if key and start and abs(during[: stop - start].mean() - steps[start - 1]) > 0.05:
            pushes.setdefault(key, []).append(during - steps[start - 1])
        start = stop
    signs = {key: np.sign([push[:-1].sum() for push in found]) for key, found in pushes.items()}
    effects = {
        key: float(found.sum() / (len(found) + 0.5))
        for key, found in signs.items()
        if abs(found.mean()) >= _CONSISTENT
    }
    pairs = [(a, b) for a, b in product(sorted(effects), repeat=2) if effects[a] < 0 < effects[b]]
    if not pairs:
        return None
    less, more = max(pairs, key=lambda p: effects[p[1]] - effects[p[0]] + 0.3 * ({*p} in _PAIRS))
    moved = np.abs(steps[np.isin(keys, (less, more)) | np.isin(np.roll(keys, 1), (less, more))])
    speed = float(np.median(moved[moved > 0])) if moved.any() else 0.0
    taps = all(np.count_nonzero(push) <= 1 for push in pushes[less] + pushes[more])
    doubt = 0.1 * (2 - effects[more] + effects[less])
    found_control = control._replace(keys=(less, more), speed=speed, taps=taps)
    return _idle_share(steps, held) + doubt, found_control


def _by_mouse(
    path: Floats, mouse: Floats, control: PaddleControl
) -> tuple[float, PaddleControl] | None:
    """It is held against the mouse in the last frame before each move of the mouse."""
    at = np.flatnonzero(np.abs(np.diff(mouse)) > 0)
    at = at[np.isfinite(path[at])]
    moved, followed = np.diff(mouse[at]), np.diff(path[at])
    is_far = np.abs(moved) >= 0.5 * np.abs(moved).max(initial=1.0)
    shares = followed[is_far] / moved[is_far]
    if not len(shares) or (shares > 0.15).mean() < 0.7:
        return None
    # The field may be drawn small, and scaled to the window.
    gain = 1.0 if abs(np.median(shares) - 1) < 0.05 else float(np.median(shares))
    is_exact = np.median(np.abs(shares / gain - 1)) < 0.05 and (gain == 1 or _is_at_once(path, at))
    gain = gain if is_exact else 1.0
    offset = float(np.median(path[at] - gain * mouse[at])) if is_exact else 0.0
    return (-1.0 if is_exact else 0.9 * _BY_ITSELF), control._replace(offset=offset, gain=gain)


def _is_at_once(path: Floats, before_moves: np.ndarray) -> bool:
    """It has stopped by the time that the mouse moves again."""
    return bool(np.median(np.abs(path[before_moves] - path[before_moves - 1])) == 0)
