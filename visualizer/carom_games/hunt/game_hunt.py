"""Many automatic games at once, with shots that are aimed at corners, seams and paddle ends."""

import dataclasses
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

from carom.errors import CaromError
from carom.hunt.parallel import pool_size
from carom.referee import Finding, Referee
from carom.referee.findings import group_by_cause
from carom.run.measured import Measured
from carom.run.recording import last_played
from carom_games import exit_messages
from carom_games.autopilot.find_start import Trial, find_start
from carom_games.game import Game
from carom_games.judge_run import judge_run
from carom_games.layout import Layout
from carom_games.parts import find_parts
from carom_games.playing import frames_for, play_on
from carom_games.recording.log_lines import frames_of, recording_of
from carom_games.recording.watched_run import WatchedRun
from carom_games.shots.testing import Progress

GAMES = 12
"""As many as a hunt plays, unless it is told otherwise."""
_ENDS = 0.4
"""How often the ball is met with an end of the paddle."""


class Round(NamedTuple):
    """One automatic game."""

    run: WatchedRun
    frames: list[bytes]
    faults: list[Finding]
    bounces: int
    trouble: str
    held_back: list[str]


@dataclass
class Cause:
    count: int
    """0 if only test shots have met it."""
    clearest: Finding
    example: Round
    """The game that has most of it."""
    faults: list[Finding]
    """Those of the example."""


class GameHunt:
    def __init__(
        self,
        game: Game,
        seed: int,
        frames: int | None,
        typed: Sequence[str],
        on_progress: Progress = lambda done: None,
    ) -> None:
        self._game, self._seed, self._typed = game, seed, list(typed)
        self.games = self.bounces = self.frames = 0
        self.causes: dict[tuple[str, str], Cause] = {}
        self.troubles: dict[str, int] = {}
        """How games crashed or hung, each with how many did."""
        found = self._find_start()
        self._frames = frames or frames_for(found)
        # The trial is short, and a whole game shows more of the bricks and of the velocity.
        first = play_on(game, found.plan, seed, self._frames, typed)
        parts = find_parts(game, first, False, found.parts)
        assert parts
        run, self.problems = WatchedRun.of(game, parts.layout, first, False), list[str]()
        logged, say = frames_of(first, run.layout), self.problems.append
        self._tested = judge_run(run, first, logged, say, on_progress=on_progress)
        self.layout: Layout = run.layout
        self.measured = run.measured or Measured()
        self.held_back = [*found.capture.held_back, *first.held_back]
        self._plan = dataclasses.replace(found.plan, layout=self.layout, ends=_ENDS, aims=True)

    def _find_start(self) -> Trial:
        found = find_start(self._game, self._seed, self._typed)
        if found.layout is None:
            found.output.show(only_errors=True)
            capture, game = found.capture, self._game
            said = exit_messages.trouble_with_hints(game, capture, None)
            problem = exit_messages.trouble_with(game, capture.ending, capture.count)
            held_back = exit_messages.what_was_held_back(game, capture.held_back)
            raise CaromError(
                ". ".join(
                    [
                        *filter(None, [held_back]),
                        *said,
                        problem or exit_messages.why_no_ball(game, capture, False),
                    ]
                )
            )
        return found

    @property
    def faults(self) -> int:
        return sum(cause.count for cause in self.causes.values())

    def rate(self, faults: int | None = None) -> float:
        """Give so many faults, or else all, in 1,000 bounces."""
        return round(1000 * (self.faults if faults is None else faults) / max(1, self.bounces), 1)

    def play(self, games: int, cores: int | None) -> Generator[None]:
        """Yields after each game. They are counted in order, so that a seed gives one result."""
        workers = pool_size(cores)
        with ThreadPoolExecutor(workers) as pool:
            running: deque[Future[Round]] = deque()
            try:
                for number in range(games + workers):
                    if number < games:
                        running.append(pool.submit(self._round, self._seed + 1 + number))
                    if number >= workers:
                        self._count(running.popleft().result())
                        yield
            finally:
                pool.shutdown(cancel_futures=True)

    def _round(self, seed: int) -> Round:
        capture = play_on(self._game, self._plan, seed, self._frames, self._typed)
        run = WatchedRun.of(self._game, self.layout, capture, False)
        trouble = exit_messages.trouble_with(self._game, capture.ending, capture.count)
        frames = frames_of(capture, self.layout)
        try:
            referee = Referee(recording_of(self.layout, frames, run.plays, 0, self.measured))
        except CaromError:  # it has no ball
            return Round(run, frames, [], 0, trouble, capture.held_back)
        referee.advance(referee.run.last_frame)
        faults = [found for found in referee.findings(whole=False) if found.severity == "fault"]
        return Round(
            run, frames, faults, referee.coverage().bounces_judged, trouble, capture.held_back
        )

    def _count(self, played: Round) -> None:
        self.games += 1
        self.held_back += played.held_back
        self.bounces += played.bounces
        self.frames += len(played.frames)
        if played.trouble:
            self.troubles[played.trouble] = self.troubles.get(played.trouble, 0) + 1
        for faults, clearest in group_by_cause(played.faults):
            key = clearest.cause or clearest.kind, clearest.surface
            cause = self.causes.setdefault(key, Cause(0, clearest, played, faults))
            cause.count += len(faults)
            if len(faults) > len(cause.faults):
                cause.clearest, cause.example, cause.faults = clearest, played, faults

    def add_shot_causes(self) -> None:
        """Add the causes that only test shots have met. They do not count toward a rate."""
        run, faults, recording, frames = self._tested
        example = Round(run, frames, faults, 0, "", [])
        in_shots = [fault for fault in faults if fault.frame > last_played(recording)]
        for group, clearest in group_by_cause(in_shots):
            key = clearest.cause or clearest.kind, clearest.surface
            self.causes.setdefault(key, Cause(0, clearest, example, group))

    def prepare(self, played: Round) -> None:
        """Give a game that is to be saved its own test shots, and its faults their lines."""
        if played.run.measured is None:
            judge_run(played.run, None, played.frames, lambda problem: None)
