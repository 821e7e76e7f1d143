"""Run batches of experiments from one frame of a game.

Each experiment is followed by a rewind, and each batch by a check that the rewinds held. An
experiment that ends the game, or after which it cannot be rewound, costs a new start.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import msgspec
from msgspec.structs import replace

from carom.errors import CaromError
from carom_games.boxes import Tables
from carom_games.capture import Play
from carom_games.exit_messages import trouble_with
from carom_games.game import Game
from carom_games.lab.results import Gatherer, Result, State
from carom_games.protocol import Advance, Job, Request, Rewind, RunOn, Snapshot, Window
from carom_games.running_game import RunningGame

Experiment = Sequence[RunOn]
"""These are run one after another."""

HANG_SECONDS = 3.0
_BATCH = 256
_CHECK = (RunOn(frames=2),)
_ROOT, _STAGE = 0, 1
"""The numbers of the snapshots."""


class Start(NamedTuple):
    """How to bring a new process of the game to the frame."""

    game: Game
    job: Job
    way: Advance

    @classmethod
    def of(
        cls,
        game: Game,
        play: Play,
        way: Advance,
        by_hand: bool = False,
        tables: Sequence[str] | None = None,
    ) -> "Start":
        """Replay `play`. With no `tables`, the game reports all that it has."""
        job = Job(
            "replay",
            play.seed,
            tape=play.tape[: (way.until or 0) + 2],
            saved_files=play.saved_files,
            has_real_time=by_hand,
            tables=tables,
            may_rewind=True,
            reports_sounds=True,
            timeout=HANG_SECONDS,
        )
        return cls(game, job, replace(way, reports_from=way.until))


class NotReached(CaromError):
    """The game ends before the frame, or during the steps that set up an experiment."""


class _Stage(NamedTuple):
    setup: Experiment
    state: State
    snapshot: int | None
    """None if the game cannot be rewound to it."""
    reference: object = None


class Lab:
    """Use it in a `with`, from one thread.

    `summary` picks what must be the same after a rewind, such as where the ball and bricks are.
    """

    def __init__(self, start: Start, summary: Callable[[Tables], object]) -> None:
        self._start, self._summary = start, summary
        self.starts = self.hangs = 0
        """How many times the game has been started, and has hung."""
        self.why_slow = ""
        """Why the latest rewind could not be made or trusted."""
        self.held_back: list[str] = []
        self.window: Window | None = None
        self._gatherer = Gatherer()
        self._game: RunningGame | None = None
        self._root: _Stage | None = None
        self._stage: _Stage | None = None
        self._states: dict[bytes, State] = {}
        self._batch, self._rewinds = _BATCH, True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        game, self._game, self._root, self._stage = self._game, None, None, None
        if game:
            self.held_back += self._gatherer.held_back
            game.close()

    @property
    def is_running(self) -> bool:
        return self._game is not None

    @property
    def can_rewind(self) -> bool:
        """If not, each experiment costs a new start."""
        return self._set_up(())[1].snapshot is not None

    def warm_up(self) -> None:
        """Start the game, and do not wait for it."""
        if self._game is None:
            self._gatherer, self.starts = Gatherer(), self.starts + 1
            self._game = RunningGame(self._start.game, self._start.job, self._gatherer)
            self._game.send(self._start.way)

    def state(self, after: Experiment = ()) -> State:
        """Give the game's tables at the frame, or after these further steps."""
        key = msgspec.json.encode(after)
        if key not in self._states:
            self._states[key] = self._set_up(after)[1].state
        return self._states[key]

    def run(
        self, experiments: Sequence[Experiment], after: Experiment = (), most_starts: int = 4
    ) -> list[Result]:
        """Run each from the same state: the frame, and then the steps of `after`.

        Once the game has been started again `most_starts` times, the rest are left untried.
        """
        results: list[Result] = []
        last_start = self.starts + most_starts + (self._game is None)
        while len(results) < len(experiments) and (self._game or self.starts < last_start):
            game, stage = self._set_up(after)
            results += self._run_batch(game, stage, experiments[len(results) :][: self._batch])
        return results + [Result() for _ in experiments[len(results) :]]

    def _run_batch(
        self, game: RunningGame, stage: _Stage, batch: Sequence[Experiment]
    ) -> list[Result]:
        """Give the results that can be trusted, which is at least the first."""
        if stage.snapshot is None:
            game.send(*batch[0])
            results = [self._take(game, batch[0], stage.state)]
            self.close()
            return results
        # The check cannot show state that only an experiment changes. Running one again can.
        queue, results = [*batch, *batch[: len(batch) > 1], _CHECK], []
        requests: list[Request] = []
        for steps in queue:
            requests += (*steps, Rewind(stage.snapshot))
        game.send(*requests)
        for steps in queue:
            results.append(self._take(game, steps, stage.state))
            if not self._is_done(game):
                self.close()
                return results[: len(batch)]
        has_held = self._sum_up(results[-1]) == stage.reference
        if has_held and self._sum_up(results[-2]) == self._sum_up(results[0]):
            return results[: len(batch)]
        self.why_slow, self._batch = "it goes another way after a rewind", max(1, len(batch) // 4)
        self.close()
        return results[:1]

    def _take(self, game: RunningGame, steps: Sequence[object], state: State) -> Result:
        result = self._gatherer.begin(state)
        for _ in steps:
            if game.wait() is None:
                result.ending = ending = self._gatherer.ending
                self.hangs += bool(ending and ending.reason == "hang")
                break
        self._gatherer.begin(state)  # a game may run on unasked, to where it can be rewound
        return result

    def _is_done(self, game: RunningGame) -> bool:
        paused = None if game.has_ended else game.wait()
        if paused and paused.refusal:
            self.why_slow = paused.refusal
        return paused is not None and not paused.refusal

    def _sum_up(self, result: Result) -> object:
        return repr([self._summary(state) for state in result.frames])  # NaN equals itself in text

    def _set_up(self, setup: Experiment) -> tuple[RunningGame, _Stage]:
        while not (self._game and self._stage and self._stage.setup == tuple(setup)):
            self.warm_up()
            game = self._game
            assert game
            if self._root is None:
                state = self._arrive(game, [self._start.way], {})
                self.window = self._gatherer.window
                self._root = self._stage = _Stage((), state, None)
                self._root = self._stage = self._keep(game, self._root, _ROOT)
            elif self._stage is not self._root:
                game.send(Rewind(_ROOT))
                self._stage = self._root
                if self._root.snapshot is None or not self._is_done(game):
                    self.close()
            else:
                game.send(*setup)
                stage = _Stage(tuple(setup), self._arrive(game, setup, self._root.state), None)
                self._stage = self._keep(game, stage, _STAGE)
        return self._game, self._stage

    def _arrive(self, game: RunningGame, steps: Sequence[object], state: State) -> State:
        result = self._take(game, steps, state)
        if result.ending or not result.frames:
            name, frames = self._start.game.name, self._gatherer.count
            trouble = trouble_with(self._start.game, result.ending, frames)
            self.close()
            raise NotReached(trouble or f"{name} ends before the test can begin")
        return result.frames[-1]

    def _keep(self, game: RunningGame, stage: _Stage, number: int) -> _Stage | None:
        """Take a snapshot, and the reference for its checks. Give None if that spoils the game."""
        if not self._rewinds:
            return stage
        game.send(Snapshot(number, is_loose=True))
        if not self._is_done(game):
            return stage
        game.send(*_CHECK, Rewind(number))
        reference = self._sum_up(self._take(game, _CHECK, stage.state))
        if self._is_done(game):
            return stage._replace(snapshot=number, reference=reference)
        self._rewinds = False
        self.close()
        return None
