"""A run and its findings, worked out a slice at a time so that the window stays live."""

import time

from carom import Finding, Run, limits
from carom.names import SOLVERS
from carom.referee import Referee
from carom.referee.coverage import Coverage
from carom.referee.findings import Diagnosis, group_by_cause
from carom.trace import FullTrace

_TIMEOUT = 0.02


class Analysis:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.findings: list[Finding] = []
        self.faults: list[Finding] = []
        self.diagnoses: list[Diagnosis] = []
        self.settled = False
        """Are the findings those of all the frames that were asked for?"""
        self._referee = Referee(run)
        self._reported: object = None
        self._coverage: Coverage | None = None
        self._traces: tuple[int, dict[int, FullTrace]] = (0, {})
        run.timeout = _TIMEOUT

    @property
    def judged_to(self) -> int:
        return self._referee.frame

    def has_judged(self, length: int) -> bool:
        """All the frames up to this one, or all that the run will ever have."""
        last = length if self.run.can_extend else min(length, self.run.last_frame)
        return self.settled and self.judged_to >= last

    def work(self, frames: int, judged: int, seconds: float, is_partial: bool = False) -> bool:
        """Toward so many frames run, and so many judged. True if there is more to do.

        Of a run that `is_partial`, nothing is said as a whole.
        """
        run, until = self.run, time.perf_counter() + seconds
        frames = min(frames, limits.BALL_FRAMES // run.states.shape[1])
        run.extend(frames, until)
        running = run.can_extend and run.last_frame < frames
        # Judging gets a share of its own, so that the verdict keeps up with a long run.
        self._referee.advance(judged, max(until, time.perf_counter() + seconds / 2))
        done = self.settled = self.judged_to >= min(judged, run.last_frame) and not running
        if self._reported != (state := (self.judged_to, done, is_partial, run.error)):
            self._reported = state
            self.findings = self._referee.findings(whole=done and not is_partial)
            self.faults = [finding for finding in self.findings if finding.severity == "fault"]
            self.diagnoses, self._coverage = group_by_cause(self.faults), None
        return not done

    @property
    def judged_nothing(self) -> bool:
        return self.run.may_be_interrupted and self.settled and self.coverage.is_empty

    @property
    def coverage(self) -> Coverage:
        if self._coverage is None:
            self._coverage = self._referee.coverage()
        return self._coverage

    def judge_again(self, frame: int) -> None:
        """The run has grown, and is read differently from this frame on."""
        self._referee.rewind(frame)
        self._reported, self._traces = None, (0, {})

    def traces(self, frame: int) -> dict[int, FullTrace]:
        if self._traces[0] != frame or not self._traces[1]:
            self._traces = frame, self.run.traces(frame)
        return self._traces[1]

    def events(self) -> list[int]:
        """The frames of hits and faults."""
        run, faults = self.run, (fault.key_frame for fault in self.faults)
        # A built-in solver turns a ball only at a hit.
        is_built_in = run.can_rerun and run.solver in SOLVERS
        turns = () if is_built_in else run.turns(run.first_frame + 1)
        # Under gravity a ball that only rolls has a bend in every frame.
        bends = run.turns(run.first_frame + 1) if any(run.scene.gravity) else run.bends
        return sorted({*run.hits, *bends, *turns, *faults})
