"""Notes on a run as a whole: flight that rounding bends, endless orbits, and stalls."""

from collections.abc import Iterator

import numpy as np

from carom.geometry import Vec, rect_hits_rect
from carom.referee.findings import Finding
from carom.referee.screening import judged_steps
from carom.run import Run
from carom.run.game_log import either_axis, lengths, stretches
from carom.run.run import get_steps
from carom.scene import Block
from carom.tolerances import TOLERANCES
from carom.wording import block_name, number, pair

_FLAT_DEGREES = 20


def patterns(run: Run, first: int, last: int) -> Iterator[Finding]:
    drifts: list[Finding] = []
    for ball in range(run.states.shape[1]):
        velocities = run.states[first : last + 1, ball, 2:]
        changed = either_axis(velocities[1:] != velocities[:-1])
        if has_gravity := any(run.scene.gravity):
            changed = get_steps(run).turned(first + 1, last)[:, ball]
        turns = np.flatnonzero(changed | get_steps(run).placed(first, last)[1:, ball]) + first + 1
        if has_gravity:  # no flight is straight, and a ball may rightly come to rest
            yield from _loop(run, ball, turns.tolist(), last)
            continue
        starts, ends = np.concatenate([[first], turns]), np.append(turns - 1, last)
        drifts = drifts or list(_drift(run, ball, starts, ends))
        yield from (
            list(_flattened(run, ball, starts[1:], ends[1:]))
            or list(_loop(run, ball, turns.tolist(), last))
            or _stall(run, ball, first, last)
        )
    yield from drifts  # once: every ball is rounded alike


def _drift(run: Run, ball: int, starts: np.ndarray, ends: np.ndarray) -> Iterator[Finding]:
    long = ends - starts >= TOLERANCES.flight
    starts, ends = starts[long], ends[long]
    clock = np.concatenate([[0], np.cumsum(get_steps(run).paces(0, run.last_frame))])
    meant = run.states[starts, ball, 2:] * (clock[ends] - clock[starts])[:, None]
    moved = run.states[ends, ball, :2] - run.states[starts, ball, :2]
    slip = np.abs(moved - meant).max(axis=1, initial=0)
    # Rounding loses under a pixel a frame. A game that rounds only to draw never adds it up.
    bent = (slip > 1.5) & (slip < ends - starts) & (slip > 0.02 * np.hypot(*meant.T))
    for at in np.flatnonzero(bent).tolist():
        start, end = int(starts[at]), int(ends[at])
        steps = np.diff(run.states[start : end + 1, ball, :2], axis=0)
        held_up = any(frame in run.hits for frame in range(start + 1, end + 1)) or (
            not steps.any() and run.scene.rounding == "none"
        )
        slips = steps - run.states[start, ball, 2:] * get_steps(run).paces(start, end - 1)[:, None]
        if held_up or np.abs(slips).max() >= 2 or np.abs(steps - np.round(steps)).mean() > 0.1:
            continue
        if np.abs(slips[1:]).max() < 1e-6:
            continue  # one push out of a block, and true flight after it
        v, step = Vec(*meant[at].tolist()) / (end - start), Vec(*moved[at].tolist()) / (end - start)
        angle = abs((step.angle - v.angle + 180) % 360 - 180)
        off = f"{number(round(angle, 1))}° off course"
        if angle < 1:
            gain = step.length / v.length - 1
            off = f"{abs(gain):.0%} too {'fast' if gain > 0 else 'slow'}"
        message = (
            f"With v = {pair(v)} it moves {pair(step)} a frame, {off}: "
            "an integer rect drops the fractions. "
            "Keep the position in floats, and round only to draw."
        )
        point = Vec(*run.states[start, ball, :2].tolist())
        yield Finding("drift", start + 1, end, [], message, ball, end, point)
        return


def _flattened(run: Run, ball: int, starts: np.ndarray, ends: np.ndarray) -> Iterator[Finding]:
    """Find, for each wall, the first bounce that leaves a slanting ball flying along an axis."""
    states = run.states[:, ball]
    long = ends - starts >= TOLERANCES.flight
    starts, ends = starts[long], ends[long]
    before, moved = np.abs(states[starts - 1, 2:]), np.abs(states[ends, :2] - states[starts, :2])
    # At its old slope it would have gone so far sideways that rounding cannot hide it.
    sideways = before.min(axis=1) * moved.max(axis=1) > 2 * before.max(axis=1)
    is_slanting = before.min(axis=1) > TOLERANCES.unseen * lengths(before)
    seen = set()
    for at in np.flatnonzero(is_slanting & sideways & (moved.min(axis=1) < 1e-6)).tolist():
        start, end, axis = int(starts[at]), int(ends[at]), int(moved[at].argmax())
        wall = _wall_that_turned(run, ball, start, axis)
        if wall and wall.id not in seen and judged_steps(run, start, start + 1)[:, ball].all():
            seen.add(wall.id)
            old, new = (Vec(*states[frame, 2:].tolist()) for frame in (start - 1, start))
            name = block_name(wall, run.scene.y_axis == "up")
            message = (
                f"Turned from {pair(old)} to {pair(new)} on {name}, and "
                f"flew on exactly {('level', 'upright')[axis]}. "
                f"A wall should reverse v{'xy'[axis]}, and leave v{'yx'[axis]} as it is."
            )
            point = Vec(*states[start, :2].tolist())
            yield Finding("stall", start, end, [wall.id], message, ball, start, point)


def _wall_that_turned(run: Run, number: int, frame: int, axis: int) -> Block | None:
    """Find the wall across this axis, if only walls were in reach: a paddle may aim the ball."""
    ball, after = run.ball_at(frame - 1, number), run.ball_at(frame, number)
    if not (ball and after):
        return None
    reach = 2 * ball.velocity.length * get_steps(run).pace(frame - 1)
    if (after.position - ball.position).length > reach + ball.width:
        return None  # a serve
    near = [
        block
        for at in (frame - 1, frame)
        for block in run.blocks_at(at).near(ball.rect, reach)
        if rect_hits_rect(ball.rect.grown(reach), block.rect)
    ]
    side = (("left", "right"), ("top", "bottom"))[axis][after.velocity[axis] < 0]
    if not all(block.wall for block in near):
        return None
    return next((block for block in near if block.wall == side), None)


def _loop(run: Run, ball: int, turns: list[int], last: int) -> Iterator[Finding]:
    movable = [part.blocks[n] for part in run.parts for n in part.movable]
    if any(block.moves for block in movable):
        return
    # An orbit is endless only if nothing changes after it begins.
    settled = max((run.history.change_frames(name)[-1] for name in run.history.tracks), default=0)
    settled = max([settled, *np.flatnonzero(get_steps(run).placed(0, last)[:, ball])[-1:].tolist()])
    turns = [frame for frame in turns if frame >= settled]
    seen: dict[tuple[float, ...], int] = {}
    for count, state in enumerate(np.round(run.states[turns, ball], 6).tolist()):
        earlier = seen.setdefault(tuple(state), count)
        period = turns[count] - turns[earlier]
        if period > 2 and state[0] == state[0]:
            again = run.states[turns[count] : last + 1, ball]
            if not np.allclose(
                again, run.states[turns[earlier] : last + 1 - period, ball], atol=1e-4
            ):
                return
            message = (
                f"Is back at {pair(Vec(*state[:2]))} with the same velocity every {period} frames, "
                "and breaks nothing: an endless orbit. "
                "Nudge the angle after some bounces with no score."
            )
            yield Finding(
                "loop", turns[earlier], last, [], message, ball, turns[count], Vec(*state[:2])
            )
            return


def _stall(run: Run, ball: int, first: int, last: int) -> Iterator[Finding]:
    """A long flight that breaks nothing, and comes near neither a paddle nor an open side."""
    arena, frames = run.scene.arena, slice(first + 1, last + 1)
    if arena is None or last - first < TOLERANCES.stall:
        return
    paddles = [b for part in run.parts for n in part.movable if (b := part.blocks[n]).paddle]
    if not (paddles or arena.open):
        return
    places = run.states[frames, ball, :2]
    steps = run.states[frames, ball, 2:] * get_steps(run).paces(first + 1, last)[:, None]
    reach = get_steps(run).sizes(first + 1, last)[:, ball] + 2 * np.abs(steps)
    away = judged_steps(run, first + 1, last)[:, ball]
    for paddle in paddles:
        across = int(paddle.width >= paddle.height)
        rects = run.history.rects(paddle, first + 1, last)
        half = rects[:, 2 + across] / 2
        away &= ~(np.abs(places[:, across] - rects[:, across] - half) <= half + reach[:, across])
    away[[frame - first - 1 for frame in run.history.damaged if first < frame <= last]] = False
    for start, stop in stretches(away):
        way = float(lengths(steps[start:stop]).sum())
        if stop - start >= TOLERANCES.stall and way >= TOLERANCES.stall_crossings * max(
            arena.rect[2:]
        ):
            course = Vec(*np.abs(steps[start:stop]).mean(axis=0).tolist())
            angle, axis = min((course.angle, "level"), (90 - course.angle, "upright"))
            flat = f", on average {number(round(angle, 1))}° off {axis}" * (angle < _FLAT_DEGREES)
            message = (
                f"Flew for {stop - start:,} frames{flat}, and neither broke a block nor came back "
                "to the paddle. Keep a least speed toward the paddle."
            )
            begins, point = first + 1 + start, Vec(*places[start].tolist())
            yield Finding("stall", begins, first + stop, [], message, ball, begins, point)
            return
