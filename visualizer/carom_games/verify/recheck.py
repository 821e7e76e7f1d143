"""Was it fixed? Try a run's faults, and fire its test shots, on the code as it is now."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import numpy as np

from carom.referee import Finding
from carom.referee.losses import outside_since
from carom.run.game_log import lengths
from carom.run.recording import Recording, last_played
from carom.run.run import get_steps
from carom_games.blame.grouping import group_by_line
from carom_games.blame.tracing import Changed
from carom_games.capture import Capture, Play
from carom_games.exit_messages import what_was_held_back
from carom_games.lab.lab import NotReached
from carom_games.recording.log_lines import AIMED
from carom_games.recording.watched_run import FILES, Code, key_of
from carom_games.replay.replayer import Replayer, first_difference
from carom_games.replay.shooter import CannotShoot, Shooter
from carom_games.shots.judging import class_of
from carom_games.verify.refiring import Refired
from carom_games.verify.remeasuring import remeasure
from carom_games.verify.renaming import follow_changes
from carom_games.verify.scripted_play import faults_of, note_present, trial_of, try_faults
from carom_games.verify.speed_limit import SAME_SPEED
from carom_games.verify.verdicts import Recheck, Verdict


def recheck(replayer: Replayer, recording: Recording, faults: Sequence[Finding]) -> Recheck:
    """Try each recorded fault on the current code, and give a verdict for each.

    The replayer is also pointed at the variables that the code has now.
    """
    run, game = replayer.run, replayer.game
    result = Recheck(lacks=run.describe_lack(game))
    result.untested = run.measured.untested if run.measured else ""
    result.verdicts = {
        key_of(f): Verdict("not-reached", "the replay showed no ball") for f in faults
    }
    with ExitStack() as stack:
        shooter = stack.enter_context(Shooter(replayer, run.shots.frame)) if run.shots else None
        if shooter:
            shooter.lab.warm_up()
        capture = _replay_all(replayer, result, all_tables=True)
        if _hangs(capture):  # each further try would wait as long
            result.verdicts = dict.fromkeys(result.verdicts, Verdict("not-reached", "it hangs"))
            result.differs_from = capture.count
            return result
        follow_changes(replayer, recording, capture)
        if shooter and shooter.layout != replayer.layout:
            shooter = stack.enter_context(Shooter(replayer, shooter.frame))
        with _noting_if_untested(result):
            replayer.measured = remeasure(shooter) if shooter else run.measured
        if trial := trial_of(capture, replayer, recording, []):
            _try_all(replayer, shooter, recording, trial, faults, result)
        else:
            result.differs_from = 0
            if result.trouble:
                ended = Verdict("not-reached", "the game ends before it")
                result.verdicts = dict.fromkeys(result.verdicts, ended)
            result.untested = "the replay showed no ball. Record the game again"
    _keep_recurring(result, faults, run.code)
    _drop_known(result, faults)
    if set(run.lacking_for(game)) - {FILES} and result.differs_from is not None:
        result.may_differ_by_lack, result.new_faults = True, []
        _take_back(result, Verdict("not-reached", "the replay lacks some of the input"))
    if run.fingerprint == game.fingerprint:
        _take_back(result, Verdict("present", "the code has not changed"))
    result.has_untried_line = any(
        all(result.verdicts[key_of(fault)].status == "not-reached" for fault in group.faults)
        for group in group_by_line(faults, run.code)
    )
    result.held_back = what_was_held_back(game, replayer.held_back, is_replay=True)
    return result


@contextmanager
def _noting_if_untested(result: Recheck) -> Iterator[None]:
    try:
        yield
    except (CannotShoot, NotReached) as why:
        result.untested = f"no test shot could be fired at the new code: {why}"


def _try_all(
    replayer: Replayer,
    shooter: Shooter | None,
    recording: Recording,
    trial: Recording,
    faults: Sequence[Finding],
    result: Recheck,
) -> None:
    """Try the play's faults, and meanwhile fire the shots. `trial` is a plain replay."""
    played = [fault for fault in faults if fault.frame <= last_played(recording)]
    with ThreadPoolExecutor(1) as pool:
        firing = pool.submit(Refired, shooter, _top_speed(trial)) if shooter else None
        _judge_plain_replay(replayer, recording, trial, played, result)
        changed = [fault for fault in played if result.verdicts[key_of(fault)].status != "present"]
        try_faults(replayer, recording, played, changed, result)
        _excuse_starts_outside(recording, trial, replayer.run.plays, changed, result)
        with _noting_if_untested(result):
            if firing and (refired := firing.result()):
                refired.add_to(result, recording, faults)
                _excuse_lost_speeds(refired, recording, played, result)


def _judge_plain_replay(
    replayer: Replayer,
    recording: Recording,
    trial: Recording | None,
    faults: Sequence[Finding],
    result: Recheck,
) -> None:
    """Note the faults that come again with the input alone, and those on a new path."""
    result.differs_from = differs = first_difference(recording, trial)
    same_until = math.inf if differs is None else differs
    aimed = [frame for frame, event in recording.events.items() if event == AIMED]
    if trial and any(frame >= same_until for frame in aimed):
        # A hunt's aim suits only the recorded path. On another, it may put the ball in a brick.
        capture = _replay_all(replayer, result, aims_until=differs)
        trial = trial_of(capture, replayer, recording, [], differs)
    found = faults_of(trial)
    again = {key_of(fault): fault for fault in found if fault.last_frame < same_until}
    new = [fault for fault in found if fault.frame >= same_until]
    present = {key_of(f): again[key_of(f)] for f in faults if key_of(f) in again}
    code = note_present(result, replayer, trial, found, present, Changed({}, differs, ()), new)
    result.new_faults, result.new_code = new, code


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
        if _hangs(capture):
            return capture
    capture.skip_to(len(run.values))
    return capture


def _hangs(capture: Capture) -> bool:
    return capture.ending is not None and capture.ending.reason == "hang"


def _excuse_starts_outside(
    recording: Recording,
    trial: Recording,
    plays: Sequence[Play],
    faults: Sequence[Finding],
    result: Recheck,
) -> None:
    """A ball may leave in a play's first frame. Only a replay from the start can try that."""
    for fault in (fault for fault in faults if fault.kind == "escape"):
        first = outside_since(recording, fault.frame, fault.ball)
        if first is not None and any(play.first_frame == first for play in plays):
            ball, arena = trial.ball_at(min(first, trial.last_frame), fault.ball), trial.scene.arena
            if ball and arena and arena.rect.contains(ball.position):
                result.verdicts[key_of(fault)] = Verdict("mended", "the ball now starts inside")


def _top_speed(trial: Recording) -> float:
    flies = ~get_steps(trial).placed(0, trial.last_frame)
    return float(np.nanmax(lengths(trial.states[..., 2:])[flies], initial=0.0))


def _excuse_lost_speeds(
    refired: Refired,
    recording: Recording,
    played: Sequence[Finding],
    result: Recheck,
) -> None:
    """Play's faults get their recorded speed. If the ball cannot get that now, shots decide."""
    met_by_shots = {outcome.fault for outcome in refired.before}
    # A crash also keeps the ball slow, and leaves its shots unjudged.
    for fault in played if refired.speed_limit and not result.trouble else ():
        speed = math.hypot(*recording.states[max(0, fault.frame - 1), fault.ball, 2:])
        is_too_fast = speed > (refired.speed_limit or math.inf) * SAME_SPEED
        is_about_speed = fault.kind == "tunnel" or class_of(fault) in met_by_shots
        if is_too_fast and is_about_speed and class_of(fault) not in refired.failing:
            result.verdicts[key_of(fault)] = Verdict("mended", "the ball no longer gets so fast")


def _keep_recurring(result: Recheck, faults: Sequence[Finding], code: Code) -> None:
    """Other random numbers can move a fault to another frame. The same lines are not fixed then."""

    def mark(fault: Finding, lines: Code) -> tuple[object, ...]:
        return class_of(fault), *((at.file, at.text) for at in lines.get(key_of(fault), ()))

    again = {
        mark(fault, result.new_code): fault
        for fault in reversed(result.new_faults)
        if result.new_code.get(key_of(fault)) and key_of(fault) not in result.new_shots
    }
    for fault in faults:
        new = again.get(mark(fault, code))
        if new and result.verdicts[key_of(fault)].status == "mended":
            remark = f"it comes again in frame {new.frame} of the replay"
            lines = result.new_code[key_of(new)]
            result.verdicts[key_of(fault)] = Verdict("present", remark, code=lines)


def _drop_known(result: Recheck, faults: Sequence[Finding]) -> None:
    """On its new path the ball may meet a line that is still at fault. That is no new fault."""
    verdicts = ((fault, result.verdicts[key_of(fault)]) for fault in faults)
    present = [(fault, v.code) for fault, v in verdicts if v.status == "present"]
    known = {class_of(fault) for fault, _ in present}
    lines = {(code[0].file, code[0].line) for _, code in present if code}

    def is_known(fault: Finding) -> bool:
        code = result.new_code.get(key_of(fault))
        return (code[0].file, code[0].line) in lines if code else class_of(fault) in known

    result.new_faults = [
        fault
        for fault in result.new_faults
        if key_of(fault) in result.new_shots or not is_known(fault)
    ]


def _take_back(result: Recheck, instead: Verdict) -> None:
    result.verdicts |= {k: instead for k, v in result.verdicts.items() if v.status == "mended"}
