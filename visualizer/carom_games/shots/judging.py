"""Write shots' results as a log, have the referee judge it, and say how each shot came out."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from carom.errors import CaromError
from carom.referee import Finding, Referee
from carom.run.game_log import lengths
from carom.run.house_rules.sides import SIDES
from carom.run.measured import TEST_SHOT, Measured
from carom.run.recording import Recording
from carom.run.run import get_steps
from carom_games.capture import Capture
from carom_games.lab.results import Result, add_to
from carom_games.layout import BallLayout, Layout
from carom_games.recording.log_lines import frames_of, header_of, recording_of
from carom_games.recording.stored_shots import Ending, Outcome, Shot
from carom_games.replay.shooter import Shooter

_LEAST_FRAMES = 3
_LEAVING = 0.01
"""Of its step: a ball that goes so far from a slant has turned."""
_ENDINGS: dict[str, Ending] = {"crash": "crashes", "killed": "crashes", "hang": "hangs"}


class Volley(NamedTuple):
    """Shots that have been fired, and how the ball moves in them."""

    shooter: Shooter
    shots: Sequence[Shot]
    results: Sequence[Result]
    pace: float
    frames_per_step: int


class ShotLog(NamedTuple):
    lines: list[bytes]
    """Its frames, with a header wherever the setup changes."""
    spans: dict[int, range]
    """By the number of each shot that has frames."""


class Judged(NamedTuple):
    outcomes: list[Outcome]
    faults: dict[int, Finding]
    """By shot: its first."""
    recording: Recording | None
    spans: dict[int, range]


def write_shots(
    volley: Volley, numbers: Sequence[int], first_frame: int = 0, like: Recording | None = None
) -> ShotLog:
    """Log these shots. A brick that `like` has too keeps its id."""
    shooter, capture = volley.shooter, Capture()
    layout, spans, firsts, setup = _at_pace(shooter.layout, volley.pace), {}, [], None
    for number in numbers:
        count = _count_frames(volley, number)
        if count - shooter.lag >= _LEAST_FRAMES:
            spans[number] = range(capture.count, capture.count + count - shooter.lag)
            firsts += [capture.count] * (volley.shots[number].setup != setup)
            setup = volley.shots[number].setup
            add_to(capture, volley.results[number], count)
    capture.plays = [play for play in capture.plays if play.first_frame in firsts]
    events = {span.start: TEST_SHOT + volley.shots[n].aim for n, span in spans.items()}
    frames = frames_of(capture, layout, 0, like, events, has_changes_only=True) if spans else []
    header, lines, moved, at = msgspec.json.encode(header_of(layout)), [], {}, first_frame
    for number, span in spans.items():
        lines += [header] * (span.start in firsts)
        lines += _with_lengths(frames[span.start : span.stop], volley, number)
        moved[number], at = range(at, at + len(span)), at + len(span)
    return ShotLog(lines, moved)


def _at_pace(layout: Layout, pace: float) -> Layout:
    """A play by hand may have had frames of another length."""

    def scaled(ball: BallLayout) -> BallLayout:
        if ball.velocity is None:
            return ball
        x, y = (replace(speed, scale=speed.scale * pace) for speed in ball.velocity)
        return replace(ball, velocity=(x, y))

    return replace(layout, balls=tuple(map(scaled, layout.balls)))


def _count_frames(volley: Volley, number: int) -> int:
    """Count those up to the first in which the ball is out of its box."""
    x, y, width, height = volley.shots[number].within
    ball, frames = volley.shooter.ball, volley.results[number].frames
    for place, state in enumerate(frames):
        at = ball.centre(state)
        if not (abs(at.x - x) <= width / 2 and abs(at.y - y) <= height / 2):
            return place + 1
    return len(frames)


def _with_lengths(frames: list[bytes], volley: Volley, number: int) -> list[bytes]:
    """Log how long a long frame was, as a multiple of the usual one."""
    shot = volley.shots[number]
    if not any(step.delay for step in shot.steps):
        return frames
    ratios = [1.0] * len(frames)
    parked = next(step.ball for step in shot.setup if step.ball and step.is_parked)
    place, ratio = volley.shooter.long_frame(parked, max(step.delay for step in shot.steps))
    place += shot.steps[0].frames
    if place < len(frames):
        ratios[place] = ratio
    return [b'%b,"dt":%g}' % (frame[:-1], n) for frame, n in zip(frames, ratios, strict=True)]


def judge_shots(volley: Volley, measured: Measured, like: Recording | None = None) -> Judged:
    log = write_shots(volley, range(len(volley.shots)), like=like)
    try:
        recording = recording_of(volley.shooter.layout, (), measured=measured, shots=log.lines)
    except CaromError:  # no shot has a ball
        recording = None
    faults: dict[int, Finding] = {}
    if recording:
        referee, numbers = Referee(recording), list(log.spans)
        referee.advance(recording.last_frame)
        starts = [span.start for span in log.spans.values()]
        for fault in referee.findings(whole=False):
            number = numbers[bisect_right(starts, fault.frame) - 1]
            if fault.severity == "fault" and _counts(
                fault, volley.shots[number], log.spans[number], recording
            ):
                faults.setdefault(number, fault)
    outcomes = [
        _outcome(volley, number, measured, recording, log.spans.get(number), faults.get(number))
        for number in range(len(volley.shots))
    ]
    return Judged(outcomes, faults, recording, log.spans)


def _counts(fault: Finding, shot: Shot, span: range, recording: Recording) -> bool:
    """Leave out the passes that no player would mind, or that the shot ends too soon to judge."""
    ball, arena = recording.ball_at(span[-1], 0), recording.scene.arena
    if shot.surface == "ball":  # what the two meet afterwards is tested by other shots
        return fault.kind not in ("tunnel", "no-bounce", "escape") or not fault.blocks
    if fault.ball or not (ball and arena and fault.kind in ("tunnel", "no-bounce", "escape")):
        return not fault.ball
    size, step = (
        min(ball.width, ball.height),
        (recording.ball_at(span[0], 0) or ball).velocity.length,
    )
    if fault.kind == "escape":  # a game may turn the ball only once it is out of sight
        return not arena.rect.grown(size / 2 + 2 * step).contains(ball.position)
    if fault.kind == "tunnel" and step <= size and not any(s.delay for s in shot.steps):
        return False  # it has only clipped a corner
    is_swept = any(s.controls for s in shot.steps)
    may_yet_bounce = fault.last_frame >= span[-1] and fault.surface not in ("brick", shot.surface)
    return not (is_swept or may_yet_bounce)


def class_of(fault: Finding) -> str:
    return f"{fault.kind} {fault.surface}"


def _outcome(
    volley: Volley,
    number: int,
    measured: Measured,
    recording: Recording | None,
    span: range | None,
    fault: Finding | None,
) -> Outcome:
    shot, result = volley.shots[number], volley.results[number]
    if not result.was_tried:
        return Outcome("untried", is_judged=False)
    ball = volley.shooter.ball
    frames = result.frames[: _count_frames(volley, number)]
    path = [shot.placement.centre, *map(ball.centre, frames)]
    steps = np.diff(np.array(path)[:: volley.frames_per_step], axis=0).reshape(-1, 2)
    usual = math.hypot(*shot.placement.velocity) * volley.pace
    ending, flown = _ending(shot, result, steps, usual, max(ball.size))
    if ending in ("stops", "jumps", "quits") and is_lost(
        path[flown * volley.frames_per_step], usual, measured
    ):
        ending = "lost"
    along = steps[:flown, shot.axis] * shot.placement.velocity[shot.axis]
    if shot.normal:  # a slide leaves only rounding along the normal
        along = _LEAVING * usual - steps[:flown] @ shot.normal
    is_judged = bool(recording and span) and ending not in ("crashes", "hangs")
    if recording and span:
        first, last = span.start + 1, span[-1]
        excused = recording.house_rules.excused_turns
        is_judged &= not get_steps(recording).skipped(first, last)[:, 0].any()
        is_judged &= not any((frame, 0) in excused for frame in span)
    leaves = np.abs(steps[max(0, flown - 2) : flown]).max(axis=0, initial=0)
    gain = ball.velocity(frames[-1]).length * volley.pace / usual if frames else 1.0
    return Outcome(
        ending,
        is_judged or fault is not None,
        class_of(fault) if fault else "",
        bool((along < 0).any()),
        bool(recording and span and any(frame in recording.history.damaged for frame in span[1:])),
        (round(float(leaves[0]), 2), round(float(leaves[1]), 2)),
        round(gain, 4) if ending == "flies" and math.isfinite(gain) else 1.0,
    )


def _ending(
    shot: Shot, result: Result, steps: np.ndarray, usual: float, size: float
) -> tuple[Ending, int]:
    """Say how the ball's flight ended, and after how many steps."""
    moved = lengths(steps)
    has_long_frame = any(step.delay for step in shot.steps)
    push = max(shot.target[2:]) / 2 if shot.target and shot.surface == "paddle" else 0.0
    longest = math.inf if has_long_frame else 3 * usual + 2 * size + push
    jumps = np.flatnonzero(~(moved <= longest))
    if len(jumps):
        return "jumps", int(jumps[0])
    flown = int(np.flatnonzero(moved > 0).max(initial=-1)) + 1
    if result.ending:
        return _ENDINGS.get(result.ending.reason, "quits"), flown
    if result.errors:
        return "crashes", flown
    return ("stops" if len(steps) - flown > 2 + 1 / usual else "flies"), flown


def is_lost(place: Sequence[float], step: float, measured: Measured) -> bool:
    lines = ((*SIDES[side], at) for side, at in measured.lost_at.items())
    return any(sign * (place[axis] - at) >= -2 * step - 1 for axis, sign, at in lines)
