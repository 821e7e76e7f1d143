"""Walk through a run, and hand each eventful step to its ball's encounter."""

import copy
import math
import time
from collections import defaultdict

import numpy as np

from carom.errors import CaromError
from carom.referee import messages
from carom.referee.encounter import QUIET_FRAMES, Encounter
from carom.referee.findings import Finding
from carom.referee.patterns import patterns
from carom.referee.screening import eventful_steps, judged_steps
from carom.referee.step import Step
from carom.run import Run
from carom.run.calibration import resized
from carom.run.recording import Recording
from carom.scene import Block, Blocks
from carom.scene.blocks import Overlay

_BALL_FRAMES_AT_ONCE = 16_384
_SPEED_TOLERANCE = 0.005
_MANY_PHANTOMS = 4
_PHANTOM_SHARE = 0.08
_LONGEST_CRUMBLE = 30
"""A recorded brick may play an animation for so many frames between its blow and its end."""


class Referee:
    """Judges a run from its states alone, as far as it is told to go."""

    def __init__(self, run: Run, first_frame: int = 0) -> None:
        self.run = run
        self.frame = self._first = first_frame
        self._closed: list[Finding] = []
        self._encounters: dict[int, Encounter] = {}
        self._speeds: dict[int, float] = {}
        self._last_touched: dict[str, int] = {}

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

    def findings(self, whole: bool = True) -> list[Finding]:
        """So far, in order of frame. `whole` adds the notes on the run as a whole."""
        run, found = self.run, list(self._closed)
        for encounter in self._encounters.values():
            found += _trial_copy(encounter).close(cut_short=encounter.last_active >= self.frame)
        if whole:
            found += patterns(run, self._first, self.frame)
        if isinstance(run, Recording):
            said = {"units": run.calibration.units, "hitbox": run.calibration.hitbox}
            found += [Finding(kind, 0, self.frame, [], text) for kind, text in said.items() if text]
        if run.error and self.frame == run.last_frame:
            frame = run.last_frame + 1
            found.append(
                Finding("error", frame, frame, [], f"The solver failed: {run.error}", 0, self.frame)
            )
        kept = [finding for finding in found if finding.kind not in run.scene.rules.ignore]
        return sorted(kept, key=lambda finding: (finding.frame, finding.severity, finding.ball))

    def _judge_frames(self, first: int, last: int, until: float) -> int:
        """Gives the frame that it got to."""
        run = self.run
        judged = judged_steps(run, first, last)
        eventful = eventful_steps(run, first, last)
        eventful[[frame - first for frame in run.history.damaged if first <= frame <= last]] = True
        by_frame: dict[int, list[int]] = defaultdict(list)
        for row, number in np.argwhere(eventful & judged).tolist():
            by_frame[first + row].append(number)
        for frame, numbers in by_frame.items():
            earlier = judged[frame - first - 1] if frame > first else self._judged_before(frame)
            self._judge_frame(frame, numbers, earlier.tolist(), judged[frame - first])
            if time.perf_counter() > until:
                return frame
        return last

    def _judged_before(self, frame: int) -> np.ndarray:
        if frame - 1 <= self._first:
            return np.zeros(self.run.states.shape[1], dtype=np.bool_)
        judged: np.ndarray = judged_steps(self.run, frame - 1, frame - 1)[0]
        return judged

    def _judge_frame(
        self, frame: int, numbers: list[int], under_way: list[bool], judged: np.ndarray
    ) -> None:
        steps = [Step(self.run, frame, number) for number in numbers]
        unexplained = list(self.run.history.damaged.get(frame, ()))
        blocks = start = steps[0].blocks
        for step in steps:
            # Balls move in turn, so a later one does not meet what an earlier one has broken.
            step.blocks = blocks
            encounter = self._encounter_for(step, under_way[step.number])
            if step.reference.agrees:
                encounter.take_true_step(step)
                explained = [block for block in step.reference.hits if block.id in unexplained]
                for block in explained:
                    if block.id in unexplained:
                        unexplained.remove(block.id)
                if explained and step is not steps[-1]:
                    blocks = _after_blows(blocks, explained)
            else:
                encounter.take(step, fresh=not under_way[step.number])
            if self.run.scene.rules.speed == "constant" and step.v0 != step.v1:
                self._judge_speed(step, encounter)
        # A ball that is held, served or lost may have done the damage.
        if (
            unexplained
            and (judged | np.isnan(self.run.states[frame - 1 : frame + 1, :, 0]).all(axis=0)).all()
        ):
            self._assign_damage(
                steps, list(filter(None, map(start.get, dict.fromkeys(unexplained))))
            )

    def _encounter_for(self, step: Step, under_way: bool) -> Encounter:
        encounter = self._encounters.get(step.number)
        if not under_way:
            self._speeds.pop(step.number, None)
        if encounter and under_way and step.frame <= encounter.last_active + QUIET_FRAMES:
            return encounter
        if encounter:
            self._closed += encounter.close(cut_short=not under_way)
            self._last_touched.update(dict.fromkeys(encounter.touched, encounter.last_active))
        encounter = self._encounters[step.number] = Encounter(step)
        encounter.last_active = step.frame - QUIET_FRAMES + 1
        return encounter

    def _judge_speed(self, step: Step, encounter: Encounter) -> None:
        velocities = self.run.states[step.frame - 1 : step.frame + 1, step.number, 2:].tolist()
        before, after = ((vx * vx + vy * vy) ** 0.5 for vx, vy in velocities)
        # Against the last accepted speed, so that a slow creep is seen too.
        accepted = self._speeds.setdefault(step.number, before)
        if abs(after - accepted) <= _SPEED_TOLERANCE * accepted:
            return
        self._speeds[step.number] = after
        in_reach = [block for block in step.near if block.id in encounter.touched]
        if not step.reference.agrees and all(len(step.places(block)) == 1 for block in in_reach):
            encounter.last_active = step.frame
            encounter.report(
                "speed", messages.speed(accepted, after), step.frame, in_reach[:1], step.p1
            )

    def _assign_damage(self, steps: list[Step], blocks: list[Block]) -> None:
        """Give each damaged block to the ball that could have done it."""
        frame, strays = steps[0].frame, []
        for block in blocks:
            step = min(steps, key=lambda s: max(0.0, _gap(s, block)) - s.turned * s.slack)
            encounter = self._encounters[step.number]
            bounced = bool(encounter.turns) and encounter.turns[-1].step.frame >= frame - 1
            struck = [owner.id for owner, _ in encounter.turns[-1].owners] if bounced else []
            spared = struck and not set(struck) & set(self.run.history.damaged[frame])
            if (
                block.id in encounter.touched
                or _gap(step, block) <= step.slack + bounced * step.v0.length
            ):
                encounter.damage.append((step, block))
                encounter.last_active = frame
            elif (
                self.run.recorded
                and frame - self._last_touched.get(block.id, -99) <= _LONGEST_CRUMBLE
            ):
                continue
            elif spared:
                encounter.damage.append((step, block))
            else:
                strays.append(block)
        if strays:
            encounter = self._encounters[steps[0].number]
            encounter.last_active = frame
            text = messages.phantom_damage(strays, self.run.recorded)
            encounter.report("phantom", text, frame, strays, strays[0].rect.centre)


def _gap(step: Step, block: Block) -> float:
    """How near the ball came to a block, on the path that it meant to take or the one it took."""
    return -max(step.depth_along(block, step.p0 + step.v0), step.depth_along(block, step.p1))


def _after_blows(blocks: Blocks, struck: list[Block]) -> Blocks:
    changes = Overlay(blocks)
    after = Blocks(blocks.parts, changes)
    for block in struck:
        now = after.get(block.id)
        changes[block.id] = now.struck() if now and now.health else None
    return after


def _trial_copy(encounter: Encounter) -> Encounter:
    """One that can be closed now, while the original goes on."""
    trial = copy.copy(encounter)
    for name, value in vars(encounter).items():
        if isinstance(value, list | dict):
            setattr(trial, name, copy.copy(value))
    return trial


def judge(run: Run) -> list[Finding]:
    """Every fault and note in a run, simulated or recorded, in order of frame."""
    if not isinstance(run, Run):
        raise CaromError(f"run: must come from simulate or load_recording, not {run!r:.60}")
    referee = Referee(run)
    referee.advance(run.last_frame)
    return second_opinion(run, referee.findings())


def second_opinion(run: Run, findings: list[Finding]) -> list[Finding]:
    """If a ball of twice the logged size explains a recording's phantoms, say that once instead."""
    phantoms = sum(finding.kind == "phantom" for finding in findings)
    if not isinstance(run, Recording) or run.calibration.hitbox or phantoms < _MANY_PHANTOMS:
        return findings
    if phantoms < _PHANTOM_SHARE * len(run.turns()):
        return findings
    width = run.scene.balls[0].width
    others = judge(run.recalibrated(resized(width, width)))
    before, after = (sum(f.severity == "fault" for f in found) for found in (findings, others))
    return others if before - after >= 0.8 * phantoms else findings
