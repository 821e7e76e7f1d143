"""Step through the solver's code for the frame on show, forwards and backwards."""

import contextlib

from carom.plugin import RemoteRun
from carom.plugin.loading import read_source
from carom.run import Simulation
from carom.run.stepping import MOST_LINES, SourceLine, step_by_lines
from carom_visualizer.workbench.bench import Workbench


class CodeWalk:
    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        self.lines: list[SourceLine] = []
        self.place = 0
        self.active = False
        """The canvas shows the ball as the current line leaves it."""
        self._for: tuple[object, int, int] | None = None
        self._sources: dict[str, list[str]] = {}

    @property
    def line(self) -> SourceLine | None:
        return self.lines[min(self.place, len(self.lines) - 1)] if self.lines else None

    def refresh(self) -> None:
        bench = self.bench
        run, wanted = bench.run, (bench.analysis, self.frame, bench.ball)
        if bench.playhead.playing or not isinstance(run, Simulation):
            self.lines, self._for = [], None
            return
        if wanted != self._for:
            if self._for is None or self._for[1:] != wanted[1:] or self.frame > bench.frame:
                self.place = (
                    MOST_LINES if self.frame > bench.frame else 0
                )  # at the line that failed
            self._for, self.lines, self._sources = wanted, [], {}
            if bench.frame and not isinstance(run, RemoteRun):
                self.lines = step_by_lines(run.world_at(bench.frame - 1), bench.ball)
        if isinstance(run, RemoteRun):
            self.lines = run.lines(self.frame, bench.ball)

    @property
    def frame(self) -> int:
        """At the end of a run that failed, the frame that failed."""
        bench = self.bench
        failed = bench.run.error is not None and bench.frame == bench.run.last_frame
        return bench.frame + failed

    def step(self, by: int) -> None:
        last = max(0, len(self.lines) - 1)
        self.place = max(0, min(last, min(self.place, last) + by))
        self.active = True

    def source(self, file: str) -> list[str]:
        if file not in self._sources:
            self._sources[file] = []
            with contextlib.suppress(OSError):
                self._sources[file] = read_source(file).expandtabs(4).split("\n")
        return self._sources[file]
