"""What the game's own code does with a ball that was moved, as a recording."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from carom.errors import CaromError
from carom.geometry import Vec
from carom.run.recording import Recording
from carom.run.stepping import SourceLine
from carom_games.capture import Capture
from carom_games.layout import BallLayout, Body, Layout, Sum
from carom_games.protocol import Write
from carom_games.recording.log_lines import frames_of, recording_of
from carom_games.replay.ball_values import find_ball
from carom_games.replay.paused_game import PausedGame, ScriptedPath
from carom_games.replay.replayer import Replayer

FRAMES = 90


class Move(NamedTuple):
    """Of ball `number`, as it stands at the end of `frame`."""

    frame: int
    number: int
    by: Vec
    velocity: Vec | None = None


class MovedRun(NamedTuple):
    recording: Recording
    path: ScriptedPath
    trouble: str


def path_to(frame: int, before: ScriptedPath | None) -> ScriptedPath:
    """Cut the path of an earlier move at this frame. With none, take the recorded path."""
    if before is None or frame < before.until:
        return ScriptedPath(frame, {})
    return ScriptedPath(before.until, {f: w for f, w in before.writes.items() if f <= frame})


def add_move(path: ScriptedPath, move: Move, capture: Capture, layout: Layout) -> ScriptedPath:
    """Add the writes that make a move. `capture` is of this path, and has the move's frame."""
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
    writes = [
        Write(key, found.row, column, float(value))
        for (key, column), value in values.items()
        if np.isfinite(value)
    ]
    earlier = path.writes.get(move.frame, [])
    return path._replace(writes=path.writes | {move.frame: earlier + writes})


def play_from(
    game: PausedGame, replayer: Replayer, path: ScriptedPath, frame: int, recorded: Recording
) -> MovedRun:
    """Play on from `frame`. Few frames teach little, so take `recorded`'s walls and hitbox."""
    capture, layout = game.ask(path, frame + FRAMES), _as_learnt(replayer.layout, recorded)
    frames = frames_of(capture, layout, frame, recorded)
    recording = recording_of(layout, frames, (), frame, recorded.measured)
    return MovedRun(recording, path, replayer.describe_trouble(capture))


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
