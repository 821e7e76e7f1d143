"""Step through the solver's code for the frame on show, forwards and backwards."""

import contextlib

from carom.plugin.loading import read_source
from carom.run.stepping import MOST_LINES, SourceLine
from carom_visualizer.workbench.bench import Workbench


class CodeWalk:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self.lines: list[SourceLine] = []
        self.active = False
        """The canvas shows the ball as the current line leaves it."""
        self._place = 0
        self._for: tuple[object, int, int] | None = None
        self._sources: dict[str, list[str]] = {}

    @property
    def place(self) -> int:
        return max(0, min(self._place, len(self.lines) - 1))

    @property
    def line(self) -> SourceLine | None:
        return self.lines[self.place] if self.lines else None

    @property
    def frame(self) -> int:
        """At the end of a run that failed, the frame that failed."""
        bench = self._bench
        failed = bench.run.error is not None and bench.frame == bench.run.last_frame
        return bench.frame + failed

    def refresh(self) -> None:
        bench = self._bench
        wanted = bench.derived.key, self.frame, bench.selection.ball
        if bench.playhead.playing:
            self.lines, self._for = [], None
            return
        is_new = wanted != self._for
        if is_new:
            has_failed = self.frame > bench.frame
            if self._for is None or self._for[1:] != wanted[1:] or has_failed:
                self._place = MOST_LINES if has_failed else 0
            self._for, self._sources = wanted, {}
        if is_new or bench.run.waiting:
            self.lines = bench.run.lines(self.frame, bench.selection.ball)

    def step(self, by: int) -> None:
        self._place, self.active = max(0, self.place + by), True

    def go_to_line(self, file: str, number: int) -> None:
        """To the next time that this line ran."""
        times = [n for n, line in enumerate(self.lines) if line[:2] == (file, number)]
        if times:
            self.step(next((n for n in times if n > self.place), times[0]) - self.place)

    def stop(self) -> None:
        self.active = False

    def source(self, file: str) -> list[str]:
        if file not in self._sources:
            self._sources[file] = []
            with contextlib.suppress(OSError):
                self._sources[file] = read_source(file).expandtabs(4).split("\n")
        return self._sources[file]
