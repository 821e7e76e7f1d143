"""Was it mended? Try each of a run's faults on the code as it is now.

Changed code soon takes the ball along another path, and would then meet none of the later faults.
So the ball is kept on its recorded path, and is let go a few frames before each fault.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

import numpy as np

from carom.errors import CaromError
from carom.geometry import Point, Rect
from carom.referee import Finding, judge
from carom.run.recording import Recording, logged_positions
from carom.run.run import get_steps
from carom.scene import Block
from carom_games.blame import blame
from carom_games.blame.tracing import Changed
from carom_games.capture import Capture, Play
from carom_games.exit_messages import what_was_held_back
from carom_games.recording.log_lines import AIMED, frames_of, recording_of
from carom_games.recording.watched_run import FILES, Code, CodeLine, FaultKey, key_of
from carom_games.replay.replayer import Replayer, Writes, first_difference
from carom_games.verify.renaming import follow_changes

Status = Literal["present", "mended", "not-reached"]
_BEFORE, _AFTER, _LONGEST = 4, 12, 60
"""Frames: of free flight before a fault, and after it; and the most of it that are tried."""
_MOST_PASSES = 6


class Verdict(NamedTuple):
    status: Status
    remark: str = ""
    path: Sequence[Point] = ()
    """Where the ball goes now, if it is mended."""
    code: Sequence[CodeLine] = ()


@dataclass
class Recheck:
    verdicts: dict[FaultKey, Verdict] = field(default_factory=dict)
    differs_from: int | None = None
    """The first frame in which a plain replay is not as the recording."""
    new_faults: list[Finding] = field(default_factory=list)
    """Those of the plain replay, after that frame."""
    new_code: Code = field(default_factory=dict)
    lacks: str = ""
    held_back: str = ""
    """These two are sentences, or empty."""
    may_differ_by_lack: bool = False
    """The replay's new path may come from the input that it lacks, and not from the code."""
    trouble: str = ""
    """How the code crashed or hung, if it did so within the recorded frames."""

    def count(self, status: Status) -> int:
        return sum(verdict.status == status for verdict in self.verdicts.values())

    @property
    def has_faults(self) -> bool:
        return bool(self.count("present") or self.new_faults)

    @property
    def is_unsure(self) -> bool:
        """The code crashed, the replay was incomplete, or no fault could be tried."""
        is_untried = self.verdicts and not self.count("mended")
        return bool(self.trouble or self.may_differ_by_lack or is_untried)

    @property
    def in_words(self) -> str:
        """Count the verdicts, as in "3 mended, 1 present, 2 new"."""
        counts = [(self.count(status), status) for status in get_args(Status)]
        counts.append((len(self.new_faults), "new"))
        return ", ".join(
            f"{count:,} {status.replace('-', ' ')}" for count, status in counts if count
        )


class _Window(NamedTuple):
    fault: Finding
    start: int
    """The last frame in which the ball is kept on its path."""
    end: int


def recheck(replayer: Replayer, recording: Recording, faults: Sequence[Finding]) -> Recheck:
    """Try each recorded fault on the current code, and give a verdict for each.

    The replayer is also pointed at the variables that the code has now.
    """
    result = Recheck(lacks=replayer.run.describe_lack(replayer.game))
    capture = _replay_all(replayer, result, all_tables=True)
    follow_changes(replayer, recording, capture)
    trial = _recording_of(capture, replayer, recording, [])
    result.differs_from = differs = first_difference(recording, trial)
    same_until = math.inf if differs is None else differs
    aimed = [frame for frame, event in recording.events.items() if event == AIMED]
    if trial and any(frame >= same_until for frame in aimed):
        # A hunt's aim suits only the recorded path. On another, it may put the ball in a brick.
        capture = _replay_all(replayer, result, aims_until=differs)
        trial = _recording_of(capture, replayer, recording, [], differs)
    found = _faults_of(trial)
    again = {key_of(fault): fault for fault in found if fault.last_frame < same_until}
    result.new_faults = [fault for fault in found if fault.frame >= same_until]
    present = {key_of(f): again[key_of(f)] for f in faults if key_of(f) in again}
    result.new_code = _note_present(
        result, replayer, trial, found, present, Changed({}, differs), result.new_faults
    )
    changed = [fault for fault in faults if key_of(fault) not in present]
    why = "too many faults lie close before it" if trial else "the replay showed no ball"
    result.verdicts |= {key_of(fault): Verdict("not-reached", why) for fault in changed}
    usual = _waits(recording, changed, keeps_damage=True)
    for waits in (usual, _waits(recording, changed, keeps_damage=False)) if trial else ():
        replayer.waits = waits
        untried = (f for f in changed if result.verdicts[key_of(f)].status == "not-reached")
        pending = [_window(recording, fault, faults) for fault in untried]
        for _ in range(_MOST_PASSES):
            if pending:
                pending = _try(pending, result, replayer, recording)
        if result.trouble or not recording.hits:
            break
    replayer.waits = usual
    if set(replayer.run.lacking_for(replayer.game)) - {FILES} and differs is not None:
        result.may_differ_by_lack, result.new_faults = True, []
        unsure = Verdict("not-reached", "the replay lacks some of the input")
        result.verdicts |= {k: unsure for k, v in result.verdicts.items() if v.status == "mended"}
    result.held_back = what_was_held_back(replayer.game, replayer.held_back, is_replay=True)
    return result


def _replay_all(
    replayer: Replayer, result: Recheck, all_tables: bool = False, aims_until: int | None = None
) -> Capture:
    run, capture = replayer.run, Capture()
    for play in run.plays:
        advance = replayer.advance(play, run.end_of(play))
        trouble = replayer.replay(
            play, advance, capture, all_tables=all_tables, aims_until=aims_until
        )
        result.trouble = result.trouble or trouble
    capture.skip_to(len(run.values))
    return capture


def _waits(recording: Recording, faults: Sequence[Finding], keeps_damage: bool) -> dict[int, int]:
    """Mended code would break the bricks that the recorded ball passed through, and later faults
    may need them. So the ball skips those frames: all, or those in which it broke nothing."""
    waits: dict[int, int] = {}
    for fault in faults:
        clear = max(0, fault.frame - _BEFORE)
        for frame in range(fault.frame - 1, min(fault.last_frame, fault.frame + _LONGEST) + 1):
            if not (keeps_damage and frame + 1 in recording.hits):
                waits[frame] = waits.get(clear, clear)
    return waits


def _faults_of(trial: Recording | None) -> list[Finding]:
    return [finding for finding in judge(trial) if finding.severity == "fault"] if trial else []


def _recording_of(
    capture: Capture,
    replayer: Replayer,
    like: Recording,
    placed: list[int],
    aims_until: int | None = None,
) -> Recording | None:
    events = {
        frame: event
        for frame, event in like.events.items()
        if event == AIMED and (aims_until is None or frame < aims_until)
    }
    events |= dict.fromkeys(placed, "placed")
    frames = frames_of(capture, replayer.layout, like=like, events=events)
    try:
        return recording_of(replayer.layout, frames, capture.plays)
    except CaromError:  # it has no ball
        return None


def _note_present(
    result: Recheck,
    replayer: Replayer,
    trial: Recording | None,
    found: list[Finding],
    present: dict[FaultKey, Finding],
    changed: Changed,
    others: Sequence[Finding] = (),
) -> Code:
    """Give these faults their verdicts, and name their lines and those of the `others`.

    `present` gives each recorded fault as the trial has it.
    """
    code: Code = {}
    if trial and (present or others):
        code, _ = blame(replayer, trial, found, [*present.values(), *others], changed)
    for key, now in present.items():
        remark = "" if now.kind == key[0] else f"it is now a {now.kind}"
        result.verdicts[key] = Verdict("present", remark, code=code.get(key_of(now), ()))
    return code


def _window(recording: Recording, fault: Finding, faults: Sequence[Finding]) -> _Window:
    """It holds no serve, and as little as it can of the fault before."""
    start = max(0, fault.frame - _BEFORE)
    end = min(recording.last_frame, fault.last_frame + _AFTER, fault.frame + _LONGEST)
    earlier = [f.last_frame for f in faults if f.ball == fault.ball and f.frame < fault.frame]
    placed = np.flatnonzero(get_steps(recording).placed(start, end)[:, fault.ball]) + start
    start = max([start, *earlier, *placed[placed < fault.frame].tolist()])
    aimed = [frame - 1 for frame in recording.events if fault.frame < frame <= end]
    return _Window(fault, max(0, min(start, fault.frame - 1)), min([end, *aimed]))


def _try(
    pending: list[_Window], result: Recheck, replayer: Replayer, recording: Recording
) -> list[_Window]:
    """One pass. Gives the windows that need another."""
    run, capture = replayer.run, Capture()
    by_play = {play.first_frame: list(_apart(pending, play, replayer)) for play in run.plays}
    writes: Writes = {}
    for play in run.plays:
        if windows := by_play[play.first_frame]:
            free = {frame for w in windows for frame in range(w.start + 1, w.end + 1)}
            last = windows[-1].end
            writes |= replayer.script(f for f in range(play.first_frame, last) if f not in free)
            trouble = replayer.replay(play, replayer.advance(play, last, writes), capture)
            result.trouble = result.trouble or trouble
    tried = [window for windows in by_play.values() for window in windows]
    trial = _recording_of(
        capture, replayer, recording, [w.end + 1 for w in tried] + [w.start for w in tried]
    )
    found, present = _faults_of(trial), {}
    done = set()
    for window in tried:
        key, obstacle = key_of(window.fault), _why_not_reached(window, recording, trial)
        if obstacle or trial is None:
            result.verdicts[key] = Verdict("not-reached", obstacle)
            if trial and _may_be_disturbed(window, tried, recording, trial):
                continue
        elif now := _same_fault(window, recording, trial, found):
            present[key] = now
        else:
            path = trial.path(window.fault.ball, window.start, min(window.end, trial.last_frame))
            result.verdicts[key] = Verdict("mended", path=[p for p in path if p[0] == p[0]])
        done.add(key)
    _note_present(result, replayer, trial, found, present, Changed(writes))
    return [window for window in pending if key_of(window.fault) not in done]


def _may_be_disturbed(
    window: _Window, tried: list[_Window], recording: Recording, trial: Recording
) -> bool:
    """By what the free ball did in an earlier window: it broke a brick here, or ended the game."""
    earlier = [other for other in tried if other.end < window.start]
    if window.start > trial.last_frame or not trial.balls_at(window.start):
        return bool(earlier)
    near = {block.id for block in _blocks_about(window, recording)}
    frames = (frame for other in earlier for frame in range(other.start + 1, other.end + 1))
    hits = (run.hits.get(frame, ()) for frame in frames for run in (recording, trial))
    return not near.isdisjoint(name for names in hits for name in names)


def _blocks_about(window: _Window, recording: Recording) -> list[Block]:
    """The fault's own, and the bricks that the ball could reach in its first step."""
    fault, blocks = window.fault, recording.blocks_at(window.start)
    ball = recording.ball_at(max(window.start, fault.frame - 1), fault.ball)
    near = blocks.near(ball.rect, ball.velocity.length + 1) if ball else []
    own = filter(None, map(blocks.get, fault.blocks))
    return [block for block in (*own, *(b for b in near if not b.paddle)) if not block.wall]


def _apart(pending: list[_Window], play: Play, replayer: Replayer) -> Iterator[_Window]:
    """Those of this play that do not overlap."""
    end = -1
    for window in pending:
        if replayer.run.play_of(window.fault.frame) is play and window.start > end:
            end = min(window.end, replayer.run.end_of(play))
            yield window._replace(end=end)


def _why_not_reached(window: _Window, recording: Recording, trial: Recording | None) -> str:
    fault, start = window.fault, window.start
    needed = min(window.end, fault.last_frame + 1)
    if trial is None or trial.last_frame < needed or fault.ball >= trial.states.shape[1]:
        return "the game ends before it"
    then, now = recording.ball_at(start, fault.ball), trial.ball_at(start, fault.ball)
    spot = recording.ball_at(max(start, fault.frame - 1), fault.ball)
    if not (then and now and spot):
        return "the ball is not in play there"
    step = spot.velocity.length
    if (now.position - then.position).length > 1 + max(then.width, then.height) / 2:
        return "the ball could not be put there"
    for block in _blocks_about(window, recording):
        if not _stands(block.rect, trial, start):
            return (
                "the paddle is not there" if block.paddle else "the bricks there are not the same"
            )
    path = trial.states[start : needed + 1, fault.ball]
    distances = np.hypot(*(path[:, :2] - spot.position).T)
    has_moved = np.nanmax(np.hypot(*(path[:, :2] - path[0, :2]).T)) > 0 or not step
    goes_the_same_way = now.velocity.dot(then.velocity) >= 0
    if not (has_moved and goes_the_same_way and np.nanmin(distances) <= 1.5 * step + 1):
        return "the ball no longer comes to that spot"
    return ""


def _stands(rect: Rect, run: Recording, frame: int) -> bool:
    near = run.blocks_at(frame).near(rect, 0)
    margin = min(rect.width, rect.height) / 2
    return any((other.rect.centre - rect.centre).length <= margin for other in near)


def _same_fault(
    window: _Window, recording: Recording, trial: Recording, found: list[Finding]
) -> Finding | None:
    """Of any kind: one that begins with it, or that is on one of its blocks."""
    fault, blocks = window.fault, recording.blocks_at(window.start)
    rects = [block.rect for block in map(blocks.get, fault.blocks) if block]

    def is_same(other: Finding) -> bool:
        own = filter(None, map(trial.blocks_at(window.start).get, other.blocks))
        shares = any(rect.contains(block.rect.centre) for block in own for rect in rects)
        return shares or abs(other.frame - fault.frame) <= 1

    during = [f for f in found if f.ball == fault.ball and window.start < f.frame <= window.end]
    same = min(filter(is_same, during), key=lambda f: f.kind != fault.kind, default=None)
    # The referee needs more frames than a window has for some faults, such as an escape.
    return same or (fault if _is_unchanged(window, recording, trial) else None)


def _is_unchanged(window: _Window, recording: Recording, trial: Recording) -> bool:
    frames = range(window.start, min(window.end, trial.last_frame) + 1)
    then, now = (logged_positions(r)[frames, window.fault.ball] for r in (recording, trial))
    damage = [[r.history.damaged.get(frame) for frame in frames[1:]] for r in (recording, trial)]
    return bool(np.allclose(then, now, equal_nan=True)) and damage[0] == damage[1]
