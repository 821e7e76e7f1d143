"""A fault as three paths: how the ball came, where it went, and where it should have gone."""

import dataclasses
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from carom.geometry import Rect, Vec
from carom.referee import Finding
from carom.referee.expected import expected
from carom.run import Run
from carom.run.run import get_steps
from carom.scene import Ball
from carom.solvers.contacts import sunk_in
from carom_visualizer.figure.moment import Moment

_REACH = 2.2
"""How long each path is, in widths of the ball."""
_LONGER = (1.0, 1.4, 1.9)
"""Longer still, if the two paths would end on top of each other."""
_MOST_FRAMES = 120
_MOST_BEFORE = 30
"""Further into a fault than this, its beginning is left out."""
_TURNS_SHOWN = 7
_MOST_BENDS = 16
_WHOLE_PATH_KINDS = ("loop", "stall", "drift")
_LONGEST_WHOLE_PATH = 1200


class Stop(NamedTuple):
    """A place on a path. One with no `frame` is a bend within a step."""

    at: Vec
    frame: int | None = None


Path = list[Stop]


class Story(NamedTuple):
    finding: Finding
    ball: Ball
    """As the step on show begins."""
    came: Path
    went: Path
    should: Path
    is_fault: bool = True
    """If not, these are only the paths of the frames of a `finding` that is shown elsewhere."""

    @property
    def is_whole_path(self) -> bool:
        return self.finding.kind in _WHOLE_PATH_KINDS

    @property
    def last_frame(self) -> int:
        return self.went[-1].frame or self.finding.frame

    @property
    def area(self) -> Rect:
        ends = [self.ball.position, *(path[-1].at for path in (self.went, self.should) if path)]
        balls = (corner for end in ends for corner in self.ball.at(end).rect.corners())
        return Rect.around(*balls, *(stop.at for stop in (*self.came, *self.went, *self.should)))


def story_of(
    moment: Moment, least_reach: float = 0.0, view: Rect | None = None, reach: float = _REACH
) -> Story | None:
    """None if the step is the story.

    Paths are `reach` widths of the ball long, and at least `least_reach` px. They end in `view`.
    """
    finding, ball = moment.finding, moment.before(moment.ball)
    if is_beside := moment.beside is not None and not (finding and finding.severity == "fault"):
        finding = moment.beside
    is_a_step = moment.stage is not None or moment.rivals or not moment.may_tell_a_story
    if is_a_step or not (finding and finding.point and ball):
        return None
    if finding.kind in _WHOLE_PATH_KINDS:
        story = _whole_path(moment.run, finding, ball)
        seen = sum(view is None or view.contains(stop.at) for stop in story.went)
        return story if 2 * seen > len(story.went) > 1 else None
    if finding.severity != "fault" or finding.kind == "error" or not moment.has_step:
        return None
    reach = max(reach * max(ball.width, ball.height), least_reach)
    room = view.grown(-ball.width / 2, -ball.height / 2) if view else None
    if not is_beside:
        return _fault(moment, finding, ball, reach, room)
    # The fault is another pane's. Its frames are taken without its kind, which is not true here.
    first = min(finding.frame, moment.frame)
    frames = dataclasses.replace(finding, kind="", frame=first, last_frame=moment.frame)
    found = _fault(moment, frames, ball, reach, room)
    return found and found._replace(should=[], is_fault=False)


def path_of(run: Run, ball: int, first: int, last: int, start: int = 0) -> Path:
    """As far as the ball is lost or served again. Frames are numbered from `start`."""
    last, path = min(last, run.last_frame), Path()
    placed = get_steps(run).placed(first, last)[:, ball].tolist()
    for frame, (x, y) in enumerate(run.states[first : last + 1, ball, :2].tolist(), first):
        if x != x or (path and placed[frame - first]):
            break
        bends = run.bends.get(frame, {}).get(ball, ()) if path else ()
        path += [Stop(Vec(*bend)) for bend in bends[:_MOST_BENDS] if tuple(bend) != (x, y)]
        path.append(Stop(Vec(x, y), frame + start))
    return path


def length_of(points: Iterable[Vec]) -> float:
    return sum((b - a).length for a, b in pairwise(points))


def reversals(run: Run, finding: Finding) -> tuple[int, int]:
    """The axis along which the velocity changes sign most often in a fault, and how often."""
    signs = np.sign(run.states[finding.frame - 1 : finding.last_frame + 1, finding.ball, 2:])
    counts = (signs[1:] * signs[:-1] < 0).sum(axis=0)
    axis = int(counts[1] >= counts[0])
    return axis, int(counts[axis])


def _whole_path(run: Run, finding: Finding, ball: Ball) -> Story:
    first = finding.frame - (finding.kind == "drift")
    last = finding.key_frame if finding.kind == "loop" else finding.last_frame
    went = path_of(run, finding.ball, first, min(last, first + _LONGEST_WHOLE_PATH))
    should = Path()
    if finding.kind == "drift" and (start := run.ball_at(first, finding.ball)):
        should = [Stop(start.position + start.velocity * n, first + n) for n in range(len(went))]
    return Story(finding, ball, [], went, should)


def _fault(
    moment: Moment, finding: Finding, ball: Ball, reach: float, room: Rect | None
) -> Story | None:
    run, frame, start = moment.run, moment.frame, _last_clear_frame(moment.run, finding)
    first = max(start, frame - _MOST_BEFORE)
    came, went = Path(), path_of(run, finding.ball, first, frame + _MOST_FRAMES)
    should = _exact_path(run, finding, start, reach) if first == start else []
    if len(went) < 2:
        return None
    if first == start:
        shared = _shared_length(went, should, ball) if should else 0.0
        if should and any(run.scene.gravity):
            shared = _shared_curve(went, should, ball)
        (came, went), should = _split(went, shared), _split(should, shared)[1]
        came = _lead_in(run, finding.ball, start, came, reach, ball.position)
    least = min(frame + _TURNS_SHOWN * (finding.kind == "stuck"), finding.last_frame)
    is_jitter = finding.kind == "stuck" and finding.last_frame > least
    for longer in _LONGER:
        did = _up_to(went, least + _TURNS_SHOWN) if is_jitter else went
        did = _cut(did, ball, reach * longer, least, room)
        did = _up_to(did, finding.key_frame) if finding.kind == "teleport" else did
        ought = _cut(should, ball, reach * longer, frame, room)
        if not finding.kind:
            break  # no fault, so there is no second path to tell it from
        if ought and _heading(ought).dot(_heading(did)) > 0.98:
            # They differ only in speed, so they are compared at one time.
            last = max(frame, min(ought[-1].frame or 0, did[-1].frame or 0))
            did, ought = _up_to(did, last), _up_to(ought, last)
        if not ought or (ought[-1].at - did[-1].at).length > 1.1 * ball.width:
            break
        if finding.kind == "wrong-block":
            return Story(finding, ball, came, did, [])  # the path is right, and the block is not
    return Story(finding, ball, came, did, ought)


def _heading(path: Path) -> Vec:
    return (path[-1].at - path[0].at).unit()


def _last_clear_frame(run: Run, finding: Finding) -> int:
    """The last before the fault in which the ball is in none of its blocks; or in none at all."""
    start = max(run.first_frame, finding.frame - 1)
    for frame in range(start, max(run.first_frame, start - _MOST_BEFORE // 2) - 1, -1):
        if (ball := run.ball_at(frame, finding.ball)) is None:
            break
        holders = {block.id for block in sunk_in(ball, run.blocks_at(frame))}
        if not holders.intersection(finding.blocks or holders):
            return frame
        if get_steps(run).placed(frame, frame)[0, finding.ball]:
            break
    return start


def _exact_path(run: Run, finding: Finding, start: int, reach: float) -> Path:
    ball = run.ball_at(start, finding.ball)
    if ball is None:
        return []
    frames = 2 + finding.key_frame - start + int(3 * reach / (ball.velocity.length or reach))
    frames = min(frames, _MOST_FRAMES)
    exact = expected(run, dataclasses.replace(finding, frame=start + 1), frames)
    return path_of(exact, 0, 0, frames, start) if exact else []


def _shared_length(a: Path, b: Path, ball: Ball) -> float:
    """How far two paths from one place go straight on together. `b` is the exact one."""
    way = next((u for stop in b if (u := (stop.at - b[0].at).unit()).length), Vec(0, 0))

    def straight(path: Path, slack: float) -> float:
        gone = 0.0
        for stop in path[1:]:
            offset = stop.at - path[0].at
            if offset.dot(way) < gone or abs(offset.cross(way)) > slack:
                break
            gone = offset.dot(way)
        return gone

    # A game that rounds its positions wanders a little off its line.
    unbent = next((count for count, stop in enumerate(b, 1) if stop.frame is None), len(b))
    return min(straight(a, 0.06 * ball.width), straight(b[:unbent], 1e-6 * ball.width))


def _shared_curve(a: Path, b: Path, ball: Ball) -> float:
    """How far two falling paths go on together: their whole steps in common, and then a part."""
    count = 0
    for one, other in zip(a[1:], b[1:], strict=False):
        if other.frame is None or (one.at - other.at).length > 0.06 * ball.width:
            break
        count += 1
    rest = _shared_length(a[count : count + 2], b[count : count + 2], ball)
    return length_of(stop.at for stop in a[: count + 1]) + rest


def _split(path: Path, length: float) -> tuple[Path, Path]:
    """Into the first `length` of it, and the rest."""
    for count, (a, b) in enumerate(pairwise(path), start=1):
        leg = (b.at - a.at).length
        if length < leg - 1e-9:
            fork = Stop(a.at + (b.at - a.at) * (length / leg)) if length > 1e-9 else a
            return [*path[:count], fork], [fork, *path[count:]]
        length -= leg
    return path, path[-1:]


def _lead_in(run: Run, ball: int, start: int, came: Path, reach: float, clear_of: Vec) -> Path:
    """`came`, begun early enough to be `reach` long, but not before the last bounce."""
    frame = start
    while (
        frame > max(run.first_frame, start - _MOST_FRAMES)
        and (came[0].at - came[-1].at).length < reach * 0.9
        and len(step := path_of(run, ball, frame - 1, frame)) == 2
        and _heading(step).dot(_heading(step[:1] + came)) > 0.97
        and (frame == start or _heading(step).dot(_heading(came)) > 0.9)
    ):
        came, frame = step[:-1] + came, frame - 1
    whole = length_of(stop.at for stop in came)
    most = max(reach * 1.2, (came[-1].at - clear_of).length)
    return _split(came, whole - most)[1] if whole > most and frame < start else came


def _up_to(path: Path, frame: int) -> Path:
    ends = [count for count, stop in enumerate(path, 1) if stop.frame and stop.frame <= frame]
    return path[: ends[-1]] if ends else path


def _cut(path: Path, ball: Ball, reach: float, least_frame: int, room: Rect | None) -> Path:
    """At the first frame that is `reach` from the ball, or else at the last that is in `room`.

    Once it is clear of the ball, it also ends before its next bounce.
    """
    kept, gone, far, way = 0, 0.0, 0.0, Vec(0, 0)
    for count, (before, stop) in enumerate(pairwise(path), start=2):
        leg, is_past = stop.at - before.at, kept and (path[kept - 1].frame or 0) >= least_frame
        if is_past and far > 1.2 * ball.width and leg.length and leg.unit().dot(way) < 0.9:
            break
        gone, way = gone + leg.length, leg.unit()
        if stop.frame is None:
            continue
        is_too_far = is_past and far > 1.2 * ball.width and leg.length > 2 * reach
        if kept and (is_too_far or (room and not room.contains(stop.at))):
            break
        kept, far = count, min((stop.at - start).length for start in (ball.position, path[0].at))
        is_far = far >= reach * 0.85 or (gone > 2 * reach and far > ball.width)
        if (is_far and stop.frame >= least_frame) or (far > 2.4 * reach and count > 2):
            break
    return path[:kept] or path
