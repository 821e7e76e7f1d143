"""Try the faults that play met on changed code.

Changed code soon takes the ball along another path, and would then meet none of the later faults.
So the ball is kept on its recorded path, and is let go a few frames before each fault.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from carom.errors import CaromError
from carom.referee import Finding, judge
from carom.run.game_log import lengths
from carom.run.measured import Measured
from carom.run.recording import Recording, last_played, logged_positions
from carom.run.run import get_steps
from carom.scene import Block
from carom_games.blame import blame
from carom_games.blame.tracing import Changed
from carom_games.capture import Capture, Play
from carom_games.recording.log_lines import AIMED, frames_of, recording_of
from carom_games.recording.watched_run import Code, FaultKey, key_of
from carom_games.replay.replayer import Replayer, Writes
from carom_games.shots.judging import is_lost
from carom_games.verify.refiring import CRAWL
from carom_games.verify.verdicts import Recheck, Verdict, judge_pass

_BEFORE, _AFTER, _LONGEST = 4, 12, 60
"""Frames: of free flight before a fault, and after it; and the most of it that are tried."""
_MOST_PASSES = 6
_ENDS_BEFORE, _NEVER_COMES = "the game ends before it", "the ball no longer comes to that spot"


class _Window(NamedTuple):
    fault: Finding
    start: int
    """The last frame in which the ball is kept on its path."""
    end: int
    reached: int = -1
    """The last frame that its play showed. A trial goes on past it if a later play follows."""

    def last_in(self, trial: Recording) -> int:
        return min(self.end, self.reached, trial.last_frame)


def try_faults(
    replayer: Replayer,
    recording: Recording,
    faults: Sequence[Finding],
    changed: Sequence[Finding],
    result: Recheck,
) -> None:
    """Give a verdict for each of the `changed` faults, which a plain replay does not meet."""
    untried = Verdict("not-reached", "too many faults lie close before it")
    result.verdicts |= {key_of(fault): untried for fault in changed}
    usual = _waits(recording, changed, keeps_damage=True)
    for waits in (usual, _waits(recording, changed, keeps_damage=False)):
        replayer.waits = waits
        left = (f for f in changed if result.verdicts[key_of(f)].status == "not-reached")
        pending = [_window(recording, fault, faults) for fault in left]
        for _ in range(_MOST_PASSES):
            if pending:
                pending = _try(pending, result, replayer, recording)
        if result.trouble or not recording.hits:
            break
    replayer.waits = usual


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


def faults_of(trial: Recording | None) -> list[Finding]:
    return [finding for finding in judge(trial) if finding.severity == "fault"] if trial else []


def trial_of(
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
        return recording_of(replayer.layout, frames, capture.plays, measured=replayer.measured)
    except CaromError:  # it has no ball
        return None


def note_present(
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
    end = min(last_played(recording), fault.last_frame + _AFTER, fault.frame + _LONGEST)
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
            windows[:] = [window._replace(reached=capture.count - 1) for window in windows]
    tried = [window for windows in by_play.values() for window in windows]
    trial = trial_of(
        capture, replayer, recording, [w.end + 1 for w in tried] + [w.start for w in tried]
    )
    found, present = faults_of(trial), {}
    done = set()
    for window in tried:
        key, obstacle = key_of(window.fault), _why_not_reached(window, recording, trial)
        ending = "" if trial is None else _how_it_ends(window, recording, trial)
        if ending and obstacle in ("", _ENDS_BEFORE, _NEVER_COMES):
            result.verdicts[key] = Verdict("present", ending)
        elif obstacle or trial is None:
            result.verdicts[key] = Verdict("not-reached", obstacle)
            if trial and _may_be_disturbed(window, tried, recording, trial):
                continue
        elif now := _same_fault(window, recording, trial, found):
            present[key] = now
        elif any(_comes_first(other, window) for other in found):
            result.verdicts[key] = Verdict("not-reached", "another fault now comes just before it")
        elif _is_served_first(window, trial):
            result.verdicts[key] = Verdict("not-reached", "the ball is now served again there")
        else:
            ball, last = window.fault.ball, window.last_in(trial)
            path = [at for at in trial.path(ball, window.start, last) if at[0] == at[0]]
            passes = judge_pass(window.fault, trial, ball, range(window.start, last + 1))
            result.verdicts[key] = passes or Verdict("mended", path=path)
        done.add(key)
    note_present(result, replayer, trial, found, present, Changed(writes, shots=()))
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
    if trial is None or window.last_in(trial) < needed or fault.ball >= trial.states.shape[1]:
        return _ENDS_BEFORE
    then, now = recording.ball_at(start, fault.ball), trial.ball_at(start, fault.ball)
    spot = recording.ball_at(max(start, fault.frame - 1), fault.ball)
    if not (then and now and spot):
        return "the ball is not in play there"
    step = spot.velocity.length
    if (now.position - then.position).length > 1 + max(then.width, then.height) / 2:
        return "the ball could not be put there"
    for block in _blocks_about(window, recording):
        if not _stands(block, trial, start):
            return (
                "the paddle is not there" if block.paddle else "the bricks there are not the same"
            )
    path = trial.states[start : needed + 1, fault.ball]
    distances = np.hypot(*(path[:, :2] - spot.position).T)
    has_moved = np.nanmax(np.hypot(*(path[:, :2] - path[0, :2]).T)) > 0 or not step
    goes_the_same_way = now.velocity.dot(then.velocity) >= 0
    if not (has_moved and goes_the_same_way and np.nanmin(distances) <= 1.5 * step + 1):
        return _NEVER_COMES
    return ""


def _how_it_ends(window: _Window, recording: Recording, trial: Recording) -> str:
    """Say what keeps the ball from flying on after the fault's place. Empty if nothing does."""
    ball, last = window.fault.ball, window.last_in(trial)
    if last < window.fault.frame - 1 or last <= window.start or ball >= trial.states.shape[1]:
        return ""
    frames = range(window.start, last + 1)
    then, now = (logged_positions(run)[frames, ball] for run in (recording, trial))
    old, new = (lengths(np.diff(path, axis=0)) for path in (then, now))
    usual, measured = float(np.nanmax(old[:_BEFORE], initial=0)), recording.measured or Measured()
    open_sides = recording.scene.arena and recording.scene.arena.open
    is_near_loss = any(is_lost(at, usual, measured) for at in now.tolist())
    if not new[:_BEFORE].any() or is_near_loss or np.allclose(then, now, equal_nan=True):
        return ""
    is_won = window.fault.surface == "brick" and all(
        block.wall or block.paddle for block in trial.blocks_at(last)
    )
    if is_won or any(frame in trial.history.added for frame in frames):
        return ""
    if not measured.lost_at and open_sides and window.fault.surface != "brick":
        return ""  # it may have been lost
    if trial.motion.jumps[frames[1:], ball].any() and window.fault.kind != "teleport":
        is_served = get_steps(recording).placed(window.start + 1, last)[:, ball].any()
        return "" if is_served else "the ball now jumps away"
    if last < window.end - _BEFORE:
        return "the game now ends there"
    slowest = min(usual, float(old[-_BEFORE:].mean()) or usual)
    has_waited = get_steps(recording).placed(last, last)[0, ball]
    return (
        "the ball now stops" if new[-_BEFORE:].mean() < CRAWL * slowest and not has_waited else ""
    )


def _comes_first(other: Finding, window: _Window) -> bool:
    """Tell whether this fault spoils the ball's way to the window's own."""
    return other.ball == window.fault.ball and window.start < other.frame < window.fault.frame


def _is_served_first(window: _Window, trial: Recording) -> bool:
    """If the brick is now the level's last, no bounce off it is ever seen."""
    fault = window.fault
    jumps = trial.motion.jumps[window.start + 1 : fault.frame + 1, fault.ball]
    return fault.surface == "brick" and bool(jumps.any())


def _stands(block: Block, run: Recording, frame: int) -> bool:
    rect = block.rect
    margin = min(rect.width, rect.height) / 2 if block.paddle or block.moves else 1.0
    near = run.blocks_at(frame).near(rect, 0)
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
    frames = range(window.start, window.last_in(trial) + 1)
    then, now = (logged_positions(r)[frames, window.fault.ball] for r in (recording, trial))
    damage = [[r.history.damaged.get(frame) for frame in frames[1:]] for r in (recording, trial)]
    return bool(np.allclose(then, now, equal_nan=True)) and damage[0] == damage[1]
