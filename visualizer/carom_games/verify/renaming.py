"""A mend may keep the ball in other variables. Find those, and their values along the recording."""

import numpy as np
from msgspec.structs import replace

from carom.run.game_log import Floats
from carom.run.recording import Recording, logged_positions
from carom.run.run import get_steps
from carom_games.capture import Capture
from carom_games.layout import BallLayout, Body, Layout, Ref
from carom_games.parts import discover_in
from carom_games.parts.sampling import sample_frames
from carom_games.replay.replayer import Replayer


def follow_changes(replayer: Replayer, recording: Recording, capture: Capture) -> None:
    """Point the replayer at the current variables. `capture` is of a replay with all tables."""
    run = replayer.run
    replayer.layout, replayer.values = run.layout, run.values
    sample = sample_frames(capture)
    found = discover_in(sample)
    if found is None or found == run.layout:
        return
    layout, known = _merged(run.layout, found, sample), run.layout.refs
    values = np.full((len(run.values), len(layout.refs), run.values.shape[2]), np.nan)
    worked_out = _of_ball(layout.balls[0], recording, capture) if len(layout.balls) == 1 else {}
    worked_out |= _of_paddles(layout, recording, capture)
    for place, ref in enumerate(layout.refs):
        if ref in known:
            values[:, place] = run.values[:, known.index(ref)]
        elif ref in worked_out:
            values[:, place, 0] = worked_out[ref]
    replayer.layout, replayer.values = layout, values


def _merged(old: Layout, found: Layout, capture: Capture) -> Layout:
    """What is still there is kept, since the replay may be too short to find it again."""

    def is_there(body: Body) -> bool:
        return bool(np.isfinite(body.by_change(capture)).all(axis=2).any())

    def has(ref: Ref) -> bool:
        return ref[0] in capture.tables and ref[1] in capture.tables[ref[0]].columns

    # In a short replay a paddle may follow the ball all the way, so that each looks like the other.
    of_balls = {ref for ball in old.balls for ref in ball.refs}
    paddle_places = (ref for ref in found.paddle_places if ref not in of_balls)
    balls = tuple(_without(ball, set(old.paddle_places) - of_balls) for ball in found.balls)
    if len(old.balls) == len(balls) and all(is_there(ball.body) for ball in old.balls):
        balls = tuple(
            _ball_with(then, now) if all(map(has, then.refs)) else replace(now, body=then.body)
            for then, now in zip(old.balls, balls, strict=True)
        )
    return replace(
        old,
        balls=balls,
        blocks=old.blocks if all(map(is_there, old.blocks)) else found.blocks,
        paddles=old.paddles if all(map(is_there, old.paddles)) else found.paddles,
        paddle_places=tuple(dict.fromkeys((*filter(has, old.paddle_places), *paddle_places))),
    )


def _without(ball: BallLayout, refs: set[Ref]) -> BallLayout:
    x, y = (tuple(ref for ref in own if ref not in refs) or own for own in ball.places)
    return replace(ball, places=(x, y))


def _ball_with(then: BallLayout, now: BallLayout) -> BallLayout:
    """Add the places that are new. A variable that had another job keeps it."""
    x, y = (
        (*old, *(ref for ref in new if ref not in then.refs))
        for old, new in zip(then.places, now.places, strict=True)
    )
    return replace(then, places=(x, y))


def _following(ref: Ref, now: Floats, then: Floats, capture: Capture) -> Floats | None:
    """The values that go with the path `then`, if this one keeps a steady offset from `now`."""
    series = capture.series(*ref)[:, 0]
    for lag in (0, 1):  # it may hold where the ball was a frame before
        offsets = series - np.roll(now, lag)
        offsets = offsets[np.isfinite(offsets)]
        if len(offsets) and np.quantile(np.abs(offsets - np.median(offsets)), 0.9) <= 1.01:
            values: Floats = np.roll(then, lag) + np.median(offsets)
            return values
    return None


def _of_ball(ball: BallLayout, recording: Recording, capture: Capture) -> dict[Ref, Floats]:
    now, then = ball.body.by_frame(capture)[:, 0], logged_positions(recording)[: capture.count, 0]
    values = {
        ref: series
        for axis in (0, 1)
        for ref in ball.places[axis]
        if (series := _following(ref, now[:, axis], then[:, axis], capture)) is not None
    }
    usual = {ref: _first_nonzero(capture.series(*ref)[:, 0]) for ref in ball.refs}
    paces = get_steps(recording).paces(0, len(then) - 1)
    velocities = recording.states[: len(then), 0, 2:] * paces[:, None]
    for frame, (vx, vy) in enumerate(velocities.tolist()):
        for ref, value in ball.values_for((vx, vy), usual.__getitem__).items():
            values.setdefault(ref, np.full(len(then), np.nan))[frame] = value
    return values


def _first_nonzero(series: Floats) -> float:
    return float(next(iter(series[np.isfinite(series) & (series != 0)]), 0.0))


def _of_paddles(layout: Layout, recording: Recording, capture: Capture) -> dict[Ref, Floats]:
    values = {}
    paddles = [block for block in recording.block_log.index().blocks if block.paddle]
    for body, paddle in zip(layout.paddles, paddles, strict=False):
        now = body.by_frame(capture)[:, 0]
        rects = recording.history.rects(paddle, 0, capture.count - 1)
        axis = int(paddle.height > paddle.width)
        then = rects[:, axis] + rects[:, 2 + axis] / 2
        for ref in layout.paddle_places:
            if (series := _following(ref, now[:, axis], then, capture)) is not None:
                values[ref] = series
    return values
