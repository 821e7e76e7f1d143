"""What the game's own code does once a ball, a brick or a paddle is moved, as a recording."""

import copy
import math
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from carom.errors import CaromError
from carom.geometry import Vec
from carom.run.measured import Measured
from carom.run.recording import Recording
from carom.run.stepping import SourceLine
from carom.scene import Block
from carom_games.boxes import read
from carom_games.capture import Capture
from carom_games.exit_messages import trouble_with
from carom_games.lab.results import first_state
from carom_games.layout import BallLayout, Body, Layout, Ref, Sum
from carom_games.protocol import Controls, Write
from carom_games.recording.log_lines import MOST_LAG, frames_of, recording_of
from carom_games.recording.stored_shots import Shot
from carom_games.replay.ball_values import find_ball
from carom_games.replay.paused_game import PausedGame, ScriptedPath
from carom_games.replay.replayer import Replayer
from carom_games.replay.shooter import Held
from carom_games.shapes import find_places
from carom_games.shots.judging import Volley, write_shots

FRAMES = 90
FRAMES_IN_A_DRAG = 24
"""So few are played, logged and judged within one frame of the window."""


class BallMove(NamedTuple):
    """Of ball `number`, as it stands at the end of `frame`."""

    frame: int
    number: int
    by: Vec
    velocity: Vec | None = None


class BlockMove(NamedTuple):
    """Of a brick or a paddle, as it stands at the end of `frame`."""

    frame: int
    block: Block
    by: Vec


Move = BallMove | BlockMove


class MovedRun(NamedTuple):
    recording: Recording
    path: ScriptedPath
    trouble: str


def path_to(frame: int, before: ScriptedPath | None) -> ScriptedPath:
    """Cut the path of an earlier move at this frame. With none, take the recorded path."""
    if before is None or frame < before.until:
        return ScriptedPath(frame, {})
    held = before.held if before.held and before.held.frame <= frame else None
    return before._replace(writes={f: w for f, w in before.writes.items() if f <= frame}, held=held)


def state_before(game: PausedGame, path: ScriptedPath, move: Move) -> Capture:
    """Give what `add_move` needs. A block may be known only by a picture, which comes late."""
    return game.ask(path, move.frame + MOST_LAG * isinstance(move, BlockMove))


def add_move(path: ScriptedPath, move: Move, capture: Capture, replayer: Replayer) -> ScriptedPath:
    """Add what makes a move to a path."""
    if isinstance(move, BallMove):
        writes = _move_ball(move, capture, replayer.layout)
    else:
        body, row = _find_block(move, capture, replayer.layout)
        if body.has_points and not move.block.paddle:
            writes = _move_shape(move, capture, body)
        else:
            writes = _move_block(move, capture, body, row, replayer)
        path = path._replace(held=_hold_mouse(move, body, row, replayer.layout) or path.held)
    earlier = path.writes.get(move.frame, [])
    return path._replace(writes=path.writes | {move.frame: earlier + writes})


def _move_ball(move: BallMove, capture: Capture, layout: Layout) -> list[Write]:
    found = find_ball(layout, capture, move.frame, move.number)
    if found is None:
        raise CaromError(f"the game now has no ball in frame {move.frame}")
    ball, read = found.layout, found.read
    if not (all(ball.places) if move.velocity is None else ball.velocity):
        what = "place" if move.velocity is None else "velocity"
        raise CaromError(f"the variables that hold the ball's {what} were not found")
    values = {ref: read(ref) + move.by[axis] for axis in (0, 1) for ref in ball.places[axis]}
    if move.velocity is not None:
        values |= ball.values_for(move.velocity, read)
    return _writes(values, found.row)


def _writes(values: dict[Ref, float], row: int) -> list[Write]:
    finite = ((ref, float(value)) for ref, value in values.items() if math.isfinite(value))
    return [Write(key, row, column, value) for (key, column), value in finite]


def _find_block(move: BlockMove, capture: Capture, layout: Layout) -> tuple[Body, int]:
    """Find its body, and its row in that body's table."""
    part, rect = capture.excerpt([range(move.frame, capture.count)], layout.tables), move.block.rect
    found = []
    for body in layout.paddles if move.block.paddle else layout.blocks:
        # With a size, a body's rows are not its table's.
        boxes = replace(body, size=None, row=None).by_frame(part)[0]
        gaps = np.nan_to_num(np.abs(boxes - (*rect.centre, *rect[2:])).sum(axis=1), nan=math.inf)
        found.append((float(gaps.min()), int(gaps.argmin()), body))
    best = min(found, key=lambda one: one[0], default=None)
    if best is None or best[0] > max(min(rect[2:]), 4 * best[2].radius + 3):
        raise CaromError(f"the game now has no such block in frame {move.frame}")
    return best[2], best[1]


def _move_block(
    move: BlockMove, capture: Capture, body: Body, row: int, replayer: Replayer
) -> list[Write]:
    part, layout = capture.excerpt([range(move.frame, move.frame + 1)]), replayer.layout
    table = part.tables[body.table]
    rows = range(table.array.shape[1]) if body.is_joined else [row]
    is_kept = table.kind != "drawn" or table.info.can_move
    writes = []
    for axis in (0, 1):
        own = [(body.table, column) for column, _ in body.box[axis].terms[: is_kept * 1]]
        for at in rows:
            writes += _writes({r: part.series(*r)[0, at] + move.by[axis] for r in own}, at)
        if body in layout.paddles:
            copies = [ref for ref in _copies_of(body, row, axis, replayer) if ref not in own]
            writes += _writes({r: part.series(*r)[0, 0] + move.by[axis] for r in copies}, 0)
    if not writes:
        what = "paddle" if move.block.paddle else "brick"
        raise CaromError(f"no variable holds this {what}'s place, so it cannot be moved")
    return writes


def _move_shape(move: BlockMove, capture: Capture, body: Body) -> list[Write]:
    """Move each point by which the game keeps a slanted wall or a turned brick."""
    state, holder = first_state(capture.excerpt([range(move.frame, move.frame + 1)])), body.holder
    places = find_places(state, holder, move.block) if holder and holder.table in state else []
    if not (holder and places):
        what = "wall" if body.is_wall else "brick"
        raise CaromError(f"no variable holds this {what}'s place, so it cannot be moved")
    return [
        Write(holder.table, row, column, read(state, (holder.table, column), row) + by)
        for row, pair in places
        for column, by in zip(pair, move.by, strict=True)
    ]


def _copies_of(paddle: Body, row: int, axis: int, replayer: Replayer) -> list[Ref]:
    """List the other variables that hold a paddle's place along an axis, such as a float."""
    layout, values = replayer.layout, replayer.values
    steps = dict(zip(layout.refs, np.diff(values[..., 0], axis=0).T, strict=True))
    own = [(paddle.table, column) for column, _ in paddle.box[axis].terms[:1]]
    if own and own[0] in steps and not row:
        return [
            ref
            for ref in layout.paddle_places
            if np.nanmax(np.abs(steps[ref] - steps[own[0]]), initial=0) <= 2
        ]
    is_steered = any(control.axis == axis for control in layout.controls)
    return list(layout.paddle_places) if is_steered and len(layout.paddles) == 1 else []


def _hold_mouse(move: BlockMove, body: Body, row: int, layout: Layout) -> Held | None:
    """A paddle that follows the mouse would jump back, unless the mouse goes with it."""
    centre = move.block.rect.centre + move.by
    mouse, follows = list(move.block.rect.centre), False
    for control in layout.controls:
        is_its_own = layout.paddles[control.paddle] == body and row in (control.row, body.row)
        if is_its_own and not control.keys:
            mouse[control.axis] = (centre[control.axis] - control.offset) / control.gain
            follows = True
    return Held(move.frame, Controls(mouse=(round(mouse[0]), round(mouse[1])))) if follows else None


def play_from(
    game: PausedGame,
    replayer: Replayer,
    path: ScriptedPath,
    frame: int,
    recorded: Recording,
    count: int = FRAMES,
) -> MovedRun:
    """Play on from `frame`. Few frames teach little, so take `recorded`'s walls and hitbox."""
    found = game.shot_of(path)
    if found and found[1] == frame and not path.writes:
        return _fire(game, found[0], path, recorded)
    capture, layout = game.ask(path, frame + count), _as_learnt(replayer.layout, recorded)
    frames = frames_of(_with_moved_shapes(capture, layout, path), layout, frame, recorded)
    recording = recording_of(layout, frames, (), frame, _measured(replayer))
    return MovedRun(recording, path, replayer.describe_trouble(capture))


def _with_moved_shapes(capture: Capture, layout: Layout, path: ScriptedPath) -> Capture:
    """Show a shape in the frame in which it is moved. The game draws it only in the next."""
    shown = copy.copy(capture)
    shown.tables = dict(capture.tables)
    for (frame, writes), body in product(path.writes.items(), layout.blocks):
        is_moved = body.holder and any(write.table == body.holder.table for write in writes)
        table = shown.tables.get(body.table)
        if is_moved and table and not body.ends and not body.lag and frame + 1 in table.frames:
            change = table.frames.index(frame + 1)
            before, after = table.count_rows(np.array([change - 1, change]))
            if before == after:
                shown.tables[body.table] = table = table.copy()
                table.frames[change] = frame
    return shown


def _fire(game: PausedGame, shot: Shot, path: ScriptedPath, recorded: Recording) -> MovedRun:
    """Log a whole test shot as a check does, so that it gets the same verdict."""
    shooter, replayer = game.shooter, game.shooter.replayer
    stored, results = replayer.run.shots, shooter.fire([shot])
    assert stored
    volley = Volley(shooter, [shot], results, stored.pace, stored.frames_per_step)
    lines = write_shots(volley, [0], path.until, recorded).lines
    trouble = trouble_with(replayer.game, results[0].ending, len(results[0].frames))
    if not lines:
        raise CaromError(trouble or f"the shot at {shot.aim} cannot be fired at this code")
    recording = recording_of(replayer.layout, (), (), path.until, _measured(replayer), lines)
    return MovedRun(recording, path, trouble)


def _measured(replayer: Replayer) -> Measured | None:
    """Leave out what is of the whole run. On another path, the bricks have other indices."""
    measured = replayer.measured
    return measured and replace(measured, names={} if measured.names else None, untested="")


def _as_learnt(layout: Layout, recorded: Recording) -> Layout:
    rules = recorded.house_rules
    added = (*rules.hitbox.shift, *rules.hitbox.growth)

    def with_hitbox(ball: BallLayout) -> BallLayout:
        x, y, w, h = (
            Sum(s.constant + n, s.terms) for s, n in zip(ball.body.box, added, strict=True)
        )
        body: Body = replace(ball.body, box=(x, y, w, h))
        return replace(ball, body=body)

    layout = replace(layout, balls=tuple(map(with_hitbox, layout.balls)))
    if rules.arena is None:
        return layout
    x, y, width, height = rules.arena.rect
    return replace(layout, arena=(x, y, width, height), open=rules.arena.open)


def source_lines(
    capture: Capture, layout: Layout, frame: int, number: int, recorded: Recording, run: Recording
) -> list[SourceLine]:
    """List the lines of a frame of `run` that was traced, as the Code panel takes them."""
    from carom_games.blame.steps import steps_of  # not in a web page

    lines: list[SourceLine] = []
    ball = run.ball_at(frame - 1, number) or run.scene.balls[0]
    for step in steps_of(capture, _as_learnt(layout, recorded), frame, number):
        line, is_finite = step.line, bool(np.isfinite(step.box).all())
        if is_finite:
            ball = ball.at(Vec(*step.box[:2]))
        if np.isfinite(step.velocity).all():
            ball = ball.going(Vec(*step.velocity))
        values = line.values | line.others
        lines.append(SourceLine(*step.where, line.function, values, ball, [], not is_finite))
    return lines
