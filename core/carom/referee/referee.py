"""Walk through a run, and hand each eventful step to its ball's encounter."""

import dataclasses
import math
import time
from collections import defaultdict

import numpy as np

from carom.errors import CaromError
from carom.referee.causes import Case, explain
from carom.referee.coverage import Coverage, measure_coverage
from carom.referee.findings import Finding
from carom.referee.losses import is_being_lost, lost_on_a_paddle
from carom.referee.meetings import find_meetings
from carom.referee.patterns import patterns
from carom.referee.rebounds import speeds_under_gravity
from carom.referee.records import Contact
from carom.referee.rules import rule_on
from carom.referee.rules.habits import faults_of_habit
from carom.referee.screening import eventful_steps, judged_steps
from carom.referee.steps import BallStep, read_step
from carom.referee.tracking import Tracker
from carom.run import Run
from carom.run.house_rules.record import Hitbox
from carom.run.recording import last_played
from carom.run.run import as_logged, blocks_in_motion, get_steps, kept_findings
from carom.scene import Block, Blocks
from carom.scene.blocks import Overlay
from carom.scene.bodies import strike
from carom.tolerances import TOLERANCES
from carom.wording import counted

_BALL_FRAMES_AT_ONCE = 16_384


class Referee:
    """Judges a run from its states alone, as far as it is told to go.

    With `trusts_exact`, a step that `exact` would also take is never a fault.
    """

    def __init__(self, run: Run, first_frame: int = 0, *, trusts_exact: bool = True) -> None:
        self.run = run
        self.frame = self._first = max(first_frame, run.first_frame)
        self._trusts_exact = trusts_exact
        self._closed: list[Case] = []
        self._trackers: dict[int, Tracker] = {}
        self._speeds: dict[int, float] = {}

    def advance(self, last_frame: int, until: float = math.inf) -> None:
        """Judge up to this frame, unless `time.perf_counter` passes `until` first."""
        last_frame = min(last_frame, self.run.last_frame)
        at_once = _BALL_FRAMES_AT_ONCE if until == math.inf else _BALL_FRAMES_AT_ONCE // 16
        while self.frame < last_frame:
            stride = max(1, at_once // self.run.states.shape[1])
            self.frame = self._judge_frames(
                self.frame + 1, min(last_frame, self.frame + stride), until
            )
            if time.perf_counter() > until:
                return

    def rewind(self, frame: int) -> None:
        """Forget all from this frame on, and any encounter that led up to it."""
        cases = sorted(self._cases(), key=lambda case: case.encounter.last_step.frame)
        while cases and cases[-1].encounter.last_step.frame + TOLERANCES.rest >= frame:
            frame = min(frame, cases.pop().encounter.first_frame)
        self._closed, self._trackers, self._speeds = cases, {}, {}
        self.frame = max(self._first, min(self.frame, frame - 1))

    def findings(self, whole: bool = True) -> list[Finding]:
        """So far, in order of frame. `whole` adds the notes on the run as a whole."""
        run = self.run
        if (stored := kept_findings(run)) is None:
            found = self._found(whole)
        else:  # a cause rests on the evidence of the whole log, which an excerpt lacks
            found = [f for fields in stored if (f := Finding(**fields)).frame <= self.frame]
        kept = [finding for finding in found if finding.kind not in run.scene.rules.ignore]
        return sorted(kept, key=lambda finding: (finding.frame, finding.severity, finding.ball))

    def _found(self, whole: bool) -> list[Finding]:
        run = self.run
        found = [*explain(self._cases_with_habits()), *self._broken_balls()]
        found += list(lost_on_a_paddle(run, self._first, self.frame, found))
        if whole:
            found += patterns(run, self._first, self.frame)
        if run.states.shape[1] > 1:
            found = [dataclasses.replace(f, message=f"Ball {f.ball}: {f.message}") for f in found]
        if run.error and self.frame == run.last_frame:
            frame, text = run.last_frame + 1, f"The solver failed: {run.error}"
            found.append(Finding("error", frame, frame, [], text, 0, self.frame))
        for kind, text in run.house_rules.remarks:
            more = self._faults_as_logged(found) if whole and kind == "hitbox" else ""
            found.append(Finding(kind, 0, self.frame, [], text + more))
        return found

    def contact_of(self, fault: Finding) -> Contact | None:
        """The touch that this fault is about, if there was one."""
        rulings = (c.fault for c in self._cases_with_habits() if c.encounter.number == fault.ball)
        return next((r.contact for r in rulings if r and r.frame == fault.frame), None)

    def coverage(self) -> Coverage:
        """How much of the play so far was judged, and what was not.

        Test shots count only in an excerpt that has no play.
        """
        end = last_played(self.run)
        last = max(self._first, min(self.frame, end)) if end >= self.run.first_frame else self.frame
        encounters = [c.encounter for c in self._cases() if c.encounter.first_frame <= last]
        return measure_coverage(self.run, self._first, last, encounters)

    def _cases(self) -> list[Case]:
        return self._closed + [self._case(number, self.frame) for number in self._trackers]

    def _cases_with_habits(self) -> list[Case]:
        """Add the faults that only the bounces together show, where they come first."""
        cases = self._cases()
        for at, ruling in faults_of_habit(self.run, [case.encounter for case in cases]).items():
            if (fault := cases[at].fault) is None or ruling.frame < fault.frame:
                cases[at] = Case(cases[at].encounter, [ruling])
        return cases

    def _case(self, number: int, frame: int) -> Case:
        """The ball's encounter, as it stands when this frame is judged."""
        run, encounter = self.run, self._trackers[number].encounter()
        last = encounter.last_frame
        encounter.cut_short = last >= frame or (
            run.may_be_interrupted and not judged_steps(run, last + 1, last + 1)[0, number]
        )
        encounter.cut_short &= not is_being_lost(encounter.last_step)
        return Case(encounter, rule_on(encounter, run.scene.rules.ignore))

    def _broken_balls(self) -> list[Finding]:
        run = self.run
        return [
            Finding("error", frame, frame, [], f"{what}.", ball, max(0, frame - 1))
            for frame, ball, what in run.broken_balls
            if self._first <= frame <= self.frame
        ]

    def _faults_as_logged(self, found: list[Finding]) -> str:
        """What moving or resizing the ball has excused, so that it hides nothing."""
        if self.run.house_rules.hitbox == Hitbox():
            return ""
        referee = Referee(as_logged(self.run), self._first)
        referee.advance(self.frame)
        faults = [f for f in found if f.severity == "fault"]
        excused = [
            other
            for other in referee.findings(whole=False)
            if other.severity == "fault"
            and not any(f.frame <= other.last_frame and other.frame <= f.last_frame for f in faults)
        ]
        if not excused:
            return ""
        return (
            f" If the log is right, there {'is' if len(excused) == 1 else 'are'} "
            f"{counted(len(excused), 'more fault')}, from a {excused[0].kind} in frame "
            f"{excused[0].frame} on."
        )

    def _judge_frames(self, first: int, last: int, until: float) -> int:
        """Gives the frame that it got to."""
        run = self.run
        judged, turned = judged_steps(run, first, last), get_steps(run).turned(first, last)
        eventful = eventful_steps(run, first, last)
        if run.scene.rules.speed == "constant" and not run.house_rules.speed_may_change:
            velocities = run.states[first - 1 : last + 1, :, 2:]
            falls = get_steps(run).falls(first - 1, last - 1)
            eventful |= (velocities[1:] != velocities[:-1] + falls).any(axis=2)
        eventful[[frame - first for frame in run.history.damaged if first <= frame <= last]] = True
        is_start = first - 1 <= self._first and (first == 1 or self._first > 0)
        before = np.zeros_like(judged[:1]) if is_start else judged_steps(run, first - 1, first - 1)
        fresh = ~np.concatenate([before, judged[:-1]])
        chosen = np.nonzero(eventful & judged)
        by_frame: dict[int, list[tuple[int, bool, bool]]] = defaultdict(list)
        columns = (*chosen, turned[chosen], fresh[chosen])
        for row, *step in zip(*(column.tolist() for column in columns), strict=True):
            by_frame[first + row].append(tuple(step))
        for frame, steps in by_frame.items():
            self._judge_frame(frame, steps, judged[frame - first])
            if time.perf_counter() > until:
                return frame
        return last

    def _judge_frame(
        self, frame: int, balls: list[tuple[int, bool, bool]], judged: np.ndarray
    ) -> None:
        run, steps = self.run, []
        blocks = start = blocks_in_motion(run, frame - 1)
        damaged = list(run.history.damaged.get(frame, ()))
        for number, turned, fresh in balls:
            steps.append(step := read_step(run, frame, number, turned, fresh, blocks))
            tracker = self._tracker_for(step)
            if meetings := find_meetings(step):
                self._speeds.pop(number, None)
                tracker.take_meetings(step, meetings)
            else:
                tracker.take(step, self._speed_change(step))
            if damaged and len(steps) < len(balls):
                # Balls move in turn, so a later one does not meet what an earlier one has broken.
                struck = [
                    block for block in tracker.last_bounced_off(step.tick) if block.id in damaged
                ]
                blocks = _after_hits(blocks, struck)
        # A ball that is held, served or lost may have done the damage.
        if damaged and (judged | np.isnan(run.states[frame - 1 : frame + 1, :, 0]).all(0)).all():
            for block in filter(None, map(start.get, dict.fromkeys(damaged))):
                gap, step = min(((self._gap(s, block), s) for s in steps), key=lambda by: by[0])
                self._trackers[step.number].take_damage(step, block, gap)

    def _gap(self, step: BallStep, block: Block) -> float:
        """How near the ball came to a block, on the path that it meant to take or that it took."""
        if self._trackers[step.number].may_have_struck(step, block):
            return -1.0
        depths = (step.depth_along(block, end) for end in (step.p0 + step.v0, step.p1))
        return max(0.0, -max(depths))

    def _tracker_for(self, step: BallStep) -> Tracker:
        tracker = self._trackers.get(step.number)
        if tracker and not step.fresh and step.tick <= tracker.last_tick + TOLERANCES.quiet:
            since = tracker.last_frame + 1
            if not get_steps(self.run).is_marked(since, step.frame, step.number):
                return tracker
        if tracker:
            self._closed.append(self._case(step.number, step.frame))
        tracker = self._trackers[step.number] = Tracker(step, self._trusts_exact)
        return tracker

    def _speed_change(self, step: BallStep) -> tuple[float, float] | None:
        """Against the last accepted speed, so that a slow creep is seen too."""
        run = self.run
        if step.fresh:
            self._speeds.pop(step.number, None)
        if (
            step.v0 == step.v1
            or run.scene.rules.speed == "free"
            or run.house_rules.speed_may_change
        ):
            return None
        if any(step.gravity):
            return speeds_under_gravity(step)
        (_, _, *v0), (_, _, *v1) = run.states[step.frame - 1 : step.frame + 1, step.number].tolist()
        accepted, after = self._speeds.setdefault(step.number, math.hypot(*v0)), math.hypot(*v1)
        if abs(after - accepted) <= TOLERANCES.speed * accepted:
            return None
        self._speeds[step.number] = after
        return accepted, after


def _after_hits(blocks: Blocks, struck: list[Block]) -> Blocks:
    changes = Overlay(blocks)
    after = Blocks(blocks.parts, changes)
    for block in struck:
        now = after.get(block.id)
        changes[block.id] = strike(now) if now and now.health else None
    return after


def judge(run: Run) -> list[Finding]:
    """Every fault and note in `run`, simulated or recorded, in order of frame.

    >>> from carom import Ball, Block, Scene, simulate
    >>> scene = Scene((Ball(0, 0, 0, 50, 8, 8),), (Block("bat", -40, 20, 80, 5),))
    >>> [(found.kind, found.frame) for found in judge(simulate(scene, "min-overlap", 3))]
    [('tunnel', 1)]
    """
    if not isinstance(run, Run):
        raise CaromError(f"run: must come from simulate or load_recording, not {run!r:.60}")
    referee = Referee(run)
    referee.advance(run.last_frame)
    return referee.findings()
