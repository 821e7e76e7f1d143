"""A run and its findings, worked out a slice at a time so that the window stays live."""

import time

from carom import Finding, Recording, Run, Scene, limits
from carom.plugin import Picked
from carom.referee import Referee
from carom.referee.referee import second_opinion
from carom.run import Simulation
from carom.run.simulation import begin
from carom.trace import FullTrace

_PATIENCE = 0.02


class Analysis:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.findings: list[Finding] = []
        self.settled = False
        """Are the findings those of all the frames that were asked for?"""
        self._referee = Referee(run)
        self._slice = max(1, 400 // len(run.scene.balls))
        self._reported: object = None
        self._traces: tuple[int, dict[int, FullTrace]] = (0, {})
        run.patience = _PATIENCE

    @staticmethod
    def of(
        scene: Scene, solver: Picked | str | None, recording: Recording | None = None
    ) -> "Analysis":
        return Analysis(recording or begin(scene, solver))

    def work(self, frames: int, judged: int, seconds: float) -> bool:
        """Toward so many frames run, and so many judged. True if there is more to do."""
        run, until = self.run, time.perf_counter() + seconds
        frames = min(frames, limits.BALL_FRAMES // run.states.shape[1])
        self.settled = False
        while True:
            began = time.perf_counter()
            running = isinstance(run, Simulation) and run.last_frame < frames and not run.error
            if isinstance(run, Simulation) and running:
                # A worker is asked for all at once, since it starts from frame 0 each time.
                in_slices = run.method.built_in
                run.extend(min(frames, run.last_frame + self._slice) if in_slices else frames)
                running = run.last_frame < frames and not run.error
            self._referee.advance(min(judged, self._referee.frame + self._slice))
            done = self._referee.frame >= min(judged, run.last_frame) and not running
            now = time.perf_counter()
            self._slice = max(
                1, min(self._slice * 2, int(self._slice * 0.005 / (now - began + 1e-6)))
            )
            if done or now > until:
                break
        self.settled = done
        if self._reported != (state := (self._referee.frame, done, run.error)):
            self._reported = state
            self.findings = self._referee.findings(whole=done)
            if done:
                self.findings = second_opinion(run, self.findings)
        return not done

    def traces(self, frame: int) -> dict[int, FullTrace]:
        if self._traces[0] != frame or not self._traces[1]:
            self._traces = frame, self.run.traces(frame)
        return self._traces[1]

    def events(self) -> list[int]:
        """The frames of hits and faults."""
        faults = (finding.telling_frame for finding in self.findings if finding.severity == "fault")
        return sorted({*self.run.hits, *self.run.bends, *self.run.turns(), *faults})
