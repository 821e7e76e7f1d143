"""Step through the code of the frame on show, a solver's or a game's, forwards and backwards."""

import contextlib
from collections.abc import Sequence

from carom.errors import CaromError
from carom.plugin.loading import read_source
from carom.run.run import is_waiting
from carom.run.stepping import MOST_LINES, SourceLine
from carom_games.recording.watched_run import CodeLine
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.own_game import OwnGame


class CodeWalk:
    def __init__(self, bench: Workbench, own: OwnGame) -> None:
        self._bench, self._own = bench, own
        self.lines: list[SourceLine] = []
        self.active = False
        """The canvas shows the ball as the current line leaves it."""
        self._place = 0
        self._for: tuple[object, int, int] | None = None
        self._sources: dict[str, list[str]] = {}
        self._wanted: CodeLine | None = None
        self._read_for: object = None
        self._last_line: SourceLine | None = None

    @property
    def place(self) -> int:
        return max(0, min(self._place, len(self.lines) - 1))

    @property
    def line(self) -> SourceLine | None:
        return self.lines[self.place] if self.lines else None

    @property
    def last_line(self) -> SourceLine | None:
        """While a game gives no lines, the one that was on show."""
        return self.line or (self._last_line if self._own.is_live else None)

    @property
    def frame(self) -> int:
        """At the end of a run that failed, the frame that failed."""
        bench = self._bench
        failed = bench.run.error is not None and bench.frame == bench.run.last_frame
        return bench.frame + failed

    @property
    def at_fault(self) -> Sequence[CodeLine]:
        """Of the fault on show, those that the file still has."""
        code = self._own.code(self._bench.fault_on_show)
        return [c for c in code if c.text.expandtabs(4).split() == self._words(c.file, c.line)]

    def _words(self, file: str, number: int) -> list[str]:
        has_run = any(line.file == file for line in self.lines)
        return "".join(self.source(file)[number - 1 : number]).split() if has_run else []

    def refresh(self) -> None:
        bench = self._bench
        if self._own.is_live:
            self._refresh_from_game()
            return
        wanted = bench.derived.key, self.frame, bench.selection.ball
        if bench.playhead.playing:
            self.lines, self._for = [], None
            return
        is_new = wanted != self._for
        if is_new:
            has_failed = self.frame > bench.frame
            if self._for is None or self._for[1:] != wanted[1:] or has_failed:
                self._place = MOST_LINES if has_failed else 0
            self._for, self._sources, self._read_for = wanted, {}, None
        if is_new or is_waiting(bench.run):
            self.lines = bench.run.lines(self.frame, bench.selection.ball)

    def _refresh_from_game(self) -> None:
        traced, self._for = self._own.traced(), None
        if self._read_for is not self._own.link:  # the code has been saved
            self._read_for, self._sources, self._last_line = self._own.link, {}, None
            self.lines, self.active = [], False
        if traced is None:
            self._last_line, self.lines = self.line or self._last_line, []
        elif traced.lines is not self.lines or self._wanted:
            self.lines = traced.lines
            wanted = [self._wanted] if self._wanted else self.at_fault
            places = (self._place_of(code) for code in wanted)
            self._place = next((p for p in places if p is not None), self._opening_place())
            self._wanted = None

    def _place_of(self, code: CodeLine) -> int | None:
        times = [n for n, line in enumerate(self.lines) if line[:2] == (code.file, code.line)]
        return min(times, key=lambda place: abs(place - code.place), default=None)

    def _changes(self, of_velocity: bool = False) -> list[int]:
        """The places of the lines that change the ball."""
        states = [line.ball.velocity if of_velocity else line.ball for line in self.lines]
        return [place for place in range(1, len(states)) if states[place] != states[place - 1]]

    def _opening_place(self) -> int:
        return next(iter(self._changes(of_velocity=True) or self._changes()), 0)

    def step(self, by: int) -> None:
        self._place, self.active = max(0, self.place + by), True

    def step_to_change(self, by: int) -> None:
        """To the next line that moves or turns the ball, or the one before."""
        ahead = [place for place in self._changes()[::by] if (place - self.place) * by > 0]
        if ahead:
            self.step(ahead[0] - self.place)

    def go_to_line(self, file: str, number: int) -> None:
        """To the next time that this line ran."""
        times = [n for n, line in enumerate(self.lines) if line[:2] == (file, number)]
        if times:
            self.step(next((n for n in times if n > self.place), times[0]) - self.place)

    def go_to_code(self, code: CodeLine) -> None:
        navigation.go_to_frame(self._bench, code.frame)
        self._wanted, self.active = code if self._own.is_live else None, False

    def stop(self) -> None:
        self.active = False

    def values(self) -> list[tuple[str, str, bool]]:
        """Of the current line: each name, its value, and whether that has just changed."""
        line = self.lines[self.place]
        if self._own.is_live:
            return [(name, value, " -> " in value) for name, value in line.values.items()]
        earlier = (
            old for old in reversed(self.lines[: self.place]) if old.function == line.function
        )
        before = next(earlier, line).values
        return [(name, value, before.get(name) != value) for name, value in line.values.items()]

    def source(self, file: str) -> list[str]:
        if file not in self._sources:
            self._sources[file] = []
            with contextlib.suppress(OSError, CaromError):
                self._sources[file] = read_source(file).expandtabs(4).split("\n")
        return self._sources[file]
