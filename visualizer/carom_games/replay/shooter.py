"""Fire test shots at a recorded game, from one frame of its play."""

import dataclasses
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import groupby
from typing import NamedTuple, Self

from msgspec.structs import replace

from carom.errors import CaromError
from carom_games.boxes import boxes, read
from carom_games.capture import Capture
from carom_games.lab.ball import BallHandle, positions
from carom_games.lab.lab import Lab, NotReached, Start
from carom_games.lab.results import Result, State, add_to
from carom_games.protocol import Controls, RunOn, Tracing, Write
from carom_games.recording.stored_shots import Placement, Shot, Step
from carom_games.replay.replayer import Replayer

_ALMOST_STILL = (1e-3, 1e-3)
"""A game may divide by the speed."""
_MOST_STARTS, _STARTS_FOR_AN_AIM = 30, 2
"""A shot that ends the game costs a new start. Then the others at the same thing may, too."""
_HANG_COST = 4
"""Starts that take as long as a hang."""


class CannotShoot(CaromError):
    """Its text ends the sentence "No test shots could be fired:"."""


class Held(NamedTuple):
    """Input that takes the place of the recorded input, after a frame."""

    frame: int
    controls: Controls


class Shooter:
    """Use it in a `with`. Up to `frame`, the ball is kept on its recorded path."""

    def __init__(self, replayer: Replayer, frame: int, all_tables: bool = False) -> None:
        self.replayer, self.frame, self.layout = replayer, frame, replayer.layout
        run, play = replayer.run, replayer.run.play_of(frame)
        way = replayer.advance(play, frame, replayer.script(range(play.first_frame, frame + 1)))
        tables = None if all_tables else self.layout.tables
        start = Start.of(replayer.game, play, way, run.by_hand, tables)
        self.lab = Lab(start, partial(positions, self.layout))
        bodies = (*(b.body for b in self.layout.balls), *self.layout.blocks, *self.layout.paddles)
        self.lag = max(body.lag for body in bodies)
        """A frame's log needs so many more frames."""
        self._long_frames: dict[float, tuple[int, float]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.lab.close()
        self.replayer.held_back += self.lab.held_back

    @cached_property
    def ball(self) -> BallHandle:
        handles = (BallHandle.of(self.lab, ball) for ball in self.layout.balls)
        handle = next(filter(None, handles), None)
        if handle is None or handle.layout.velocity is None:
            what = "place" if handle is None else "velocity"
            raise CannotShoot(
                f"the variables that hold the ball's {what} were not found. Name it with --ball"
            )
        return handle

    @cached_property
    def other_ball(self) -> BallHandle | None:
        """A second one that is in play, and can be put and steered."""
        own = self.ball
        if len(boxes(self.lab.state(), own.layout.body)) > 1 and not own.layout.body.size:
            values = {ref: read(self.lab.state(), ref, 1) for ref in own.values}
            return dataclasses.replace(own, row=1, values=values)
        others = (ball for ball in self.layout.balls if ball.velocity)
        others = (ball for ball in others if ball.places != own.layout.places)
        return next(filter(None, (BallHandle.of(self.lab, ball) for ball in others)), None)

    @property
    def _starts_left(self) -> int:
        spent = self.lab.starts + _HANG_COST * self.lab.hangs
        return min(_STARTS_FOR_AN_AIM, _MOST_STARTS - spent)

    def state(self, setup: Sequence[Step] = ()) -> State:
        return self.lab.state(self._requests(setup))

    def run(self, trials: Sequence[Sequence[Step]], setup: Sequence[Step] = ()) -> list[Result]:
        """Play each list of steps from the same state."""
        return self.lab.run(
            list(map(self._requests, trials)), self._requests(setup), self._starts_left
        )

    def fire(
        self, shots: Sequence[Shot], on_progress: Callable[[float], None] = lambda done: None
    ) -> list[Result]:
        """Give each shot's frames, up to the one in which the ball leaves its box."""
        results: list[Result] = []
        for (setup, _), alike in groupby(shots, lambda shot: (shot.setup, shot.aim)):
            group = list(alike)
            try:
                trials = list(map(self._bounded, group))
                results += self.lab.run(trials, self._requests(setup), self._starts_left)
            except NotReached:
                results += [Result() for _ in group]
            on_progress(len(results) / len(shots))
        return results

    def long_frame(self, ball: Placement, delay: float) -> tuple[int, float]:
        """Hold the game up. Say which frame after that is long, and by what factor.

        `ball` is in the open.
        """
        if delay not in self._long_frames:
            trials = [[Step(1, ball, delay=n), Step(1, ball), Step(1, ball)] for n in (0.0, delay)]
            usual, long = (
                [(self.ball.centre(state) - ball.centre).length for state in result.frames]
                for result in self.run(trials)
            )
            longest = max(long, default=0.0)
            ratio = longest / (max(usual, default=0.0) or math.inf)
            self._long_frames[delay] = (long.index(longest), ratio) if ratio > 1 else (0, 1.0)
        return self._long_frames[delay]

    def replay(
        self,
        shot: Shot,
        frames: range,
        capture: Capture,
        writes: Mapping[int, list[Write]] | None = None,
        traced: Sequence[int] = (),
        in_full: bool = False,
        held: Held | None = None,
    ) -> None:
        """Fire a shot again, and add it to `capture` as these frames of the run.

        With `in_full`, each traced line has its locals, and the last frame's start has a picture.
        """
        requests, shown = [], []
        tracing = self.replayer.tracing([0], in_full)
        for frame, request in zip(frames, self._by_frame(shot), strict=False):
            if held and frame > held.frame:
                request = replace(request, controls=held.controls)
            picture = 0 if in_full and frame == frames[-1] - 1 else None
            requests.append(
                replace(request, tracing=tracing if frame in traced else None, picture=picture)
            )
            if own := (writes or {}).get(frame):
                shown.append(frame - frames.start)
                requests.append(RunOn(own, frames=0, controls=request.controls))
        result = self.lab.run([requests], self._requests(shot.setup))[0]
        for place in shown:  # the frame is reported again, with its writes
            result.drop_frame(place)
        capture.skip_to(frames.start)
        add_to(capture, result)
        capture.ending = result.ending

    def trace(self, shot: Shot, tracings: Mapping[int, Tracing]) -> Result:
        """Fire a shot up to the last of these frames, and trace each of them as it says."""
        frames = zip(range(max(tracings) + 1), self._by_frame(shot), strict=False)
        requests = [replace(request, tracing=tracings.get(frame)) for frame, request in frames]
        return self.lab.run([requests], self._requests(shot.setup))[0]

    def _by_frame(self, shot: Shot) -> Iterator[RunOn]:
        for request in self._requests(shot.steps):
            yield replace(request, frames=1)
            writes = request.writes if request.repeats_writes else ()
            yield from [RunOn(writes, controls=request.controls)] * (request.frames - 1)
        while True:
            yield RunOn()

    def _bounded(self, shot: Shot) -> list[RunOn]:
        box = shot.within
        bounds = [
            self.ball.bound(a, box[a] - box[2 + a] / 2, box[a] + box[2 + a] / 2) for a in (0, 1)
        ]
        return [replace(request, bounds=bounds) for request in self._requests(shot.steps)]

    def _requests(self, steps: Sequence[Step]) -> list[RunOn]:
        return [
            RunOn(
                self._writes(step.ball, step.other) if step.ball else (),
                step.frames,
                step.controls,
                step.is_parked,
                seed=step.seed,
                delay=step.delay,
            )
            for step in steps
        ]

    def _writes(self, placement: Placement, other: Placement | None) -> list[Write]:
        values = self.replayer.values[placement.like, :, 0].tolist()
        like = {ref: n for ref, n in zip(self._refs, values, strict=True) if math.isfinite(n)}
        writes = self.ball.put(placement.centre, placement.velocity, like) + self._holds
        if other and self.other_ball:
            writes += self.other_ball.put(other.centre, other.velocity)
        return writes

    @cached_property
    def _holds(self) -> list[Write]:
        """Keep the other balls where they are, so that they break nothing."""
        state, own, writes = self.lab.state(), self.ball, []
        taken = {(*ref, own.row) for ref in own.layout.refs}
        for ball in self.layout.balls:
            for row in range(len(boxes(state, ball.body))):
                values = ball.values_for(_ALMOST_STILL, partial(read, state, row=row))
                writes += [
                    Write(key, row, column, value)
                    for (key, column), value in values.items()
                    if (key, column, row) not in taken and math.isfinite(value)
                ]
        return writes

    @cached_property
    def _refs(self) -> list[tuple[str, str]]:
        return self.layout.refs
