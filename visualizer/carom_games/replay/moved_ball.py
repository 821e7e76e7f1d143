"""What the game's own code does with a ball that was moved, as a recording."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from carom.errors import CaromError
from carom.geometry import Vec
from carom.run.recording import Recording
from carom.run.stepping import SourceLine
from carom_games.blame.steps import steps_of
from carom_games.capture import Capture
from carom_games.exit_messages import trouble_with
from carom_games.layout import BallLayout, Body, Layout, Sum
from carom_games.recording.log_lines import frames_of, header_of, recording_of
from carom_games.replay.paused_game import Course, Probe
from carom_games.replay.replayer import Replayer, ball_slot, reader_at

FRAMES = 90


class Move(NamedTuple):
    """Of ball `number`, as it stands at the end of `frame`."""

    frame: int
    number: int
    by: Vec
    velocity: Vec | None = None


class Branch(NamedTuple):
    recording: Recording
    course: Course
    trouble: str


def course_to(frame: int, before: Course | None) -> Course:
    """That of a branch, as far as this frame; or else the recorded one."""
    if before is None or frame < before.led_until:
        return Course(frame, {})
    return Course(before.led_until, {f: w for f, w in before.writes.items() if f <= frame})


def moved(course: Course, move: Move, capture: Capture, layout: Layout) -> Course:
    """`capture` is of this course, and has the move's frame."""
    slot = (
        ball_slot(layout, capture, move.frame, move.number) if capture.count > move.frame else None
    )
    if slot is None:
        raise CaromError(f"the game now has no ball in frame {move.frame}")
    ball, row = layout.balls[slot[0]], slot[1]
    if not (all(ball.places) if move.velocity is None else ball.velocity):
        what = "place" if move.velocity is None else "velocity"
        raise CaromError(f"the variables that hold the ball's {what} were not found")
    read = reader_at(capture, move.frame, row)
    values = {ref: read(ref) + move.by[axis] for axis in (0, 1) for ref in ball.places[axis]}
    if move.velocity is not None:
        values |= ball.going(move.velocity, read)
    writes = [(key, row, column, v) for (key, column), v in values.items() if np.isfinite(v)]
    earlier = course.writes.get(move.frame, [])
    return course._replace(writes=course.writes | {move.frame: earlier + writes})


def follow(
    probe: Probe, replayer: Replayer, course: Course, frame: int, recorded: Recording
) -> Branch:
    """From `frame` on. So few frames teach little, so it has the walls and hitbox of `recorded`."""
    capture, layout = probe.ask(course, frame + FRAMES), _as_learnt(replayer.layout, recorded)
    frames = frames_of(capture, layout, frame, recorded)
    recording = recording_of([header_of(layout), *frames], frame)
    return Branch(recording, course, trouble_with(replayer.game, capture.ending, capture.count))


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
    """Those of a frame of `run` that was traced, as the Code panel takes them."""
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
