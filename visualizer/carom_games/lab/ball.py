"""Put a game's ball anywhere, with any velocity, and read where it is."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from carom.geometry import Point, Vec
from carom_games.boxes import Tables, boxes, read
from carom_games.lab.lab import Lab
from carom_games.layout import BallLayout, Layout, Ref
from carom_games.protocol import Bound, RunOn, Write


@dataclass(frozen=True)
class BallHandle:
    """Velocities are in the units of `BallLayout.velocity`: about pixels a frame."""

    layout: BallLayout
    row: int
    size: Vec
    offsets: dict[Ref, float]
    """Of each of its `places`, from its centre."""
    values: dict[Ref, float]
    """Its variables, as they are in the lab's frame."""

    @classmethod
    def of(cls, lab: Lab, ball: BallLayout) -> "BallHandle | None":
        """Take the first ball of these. Give None if it is out of play, or has no variables."""
        state, lag = lab.state(), ball.body.lag
        shown = lab.run([[RunOn(frames=lag)]])[0].frames[-1:] if lag else [state]
        found = boxes(shown[0], ball.body) if shown else []
        if not (found and all(ball.places)):
            return None
        offsets = {ref: read(state, ref) - found[0][a] for a in (0, 1) for ref in ball.places[a]}
        values = {ref: read(state, ref) for ref in ball.refs}
        return cls(ball, 0, Vec(*found[0][2:]), offsets, values)

    def put(
        self, centre: Point, velocity: Point | None = None, like: Mapping[Ref, float] | None = None
    ) -> list[Write]:
        """List the writes. `like` has its variables at a time when it went about as fast."""
        ball = self.layout
        values = {ref: centre[a] + self.offsets[ref] for a in (0, 1) for ref in ball.places[a]}
        if velocity is not None:
            known = {ref: (like or self.values).get(ref, own) for ref, own in self.values.items()}
            self._scale_speed(known, math.hypot(*velocity))
            values = known | ball.values_for((velocity[0], velocity[1]), known.__getitem__) | values
        return [
            Write(table, self.row, column, float(value))
            for (table, column), value in values.items()
            if math.isfinite(value)
        ]

    def _scale_speed(self, known: dict[Ref, float], speed: float) -> None:
        """If the game keeps a speed apart from a direction, change that."""
        speeds = self.layout.velocity or ()
        now = math.hypot(*(one.of(known.__getitem__) for one in speeds))
        for ref in {one.factor for one in speeds if one.factor}:
            known[ref] *= speed / now if now and not math.isclose(now, speed) else 1

    def centre(self, tables: Tables) -> Vec:
        """Read it from the variables, so it is never a frame late. NaN if the ball is gone."""
        x, y = (self.layout.place(axis) for axis in (0, 1))
        return Vec(*(read(tables, ref, self.row) - self.offsets[ref] for ref in (x, y)))

    def velocity(self, tables: Tables) -> Vec:
        speeds = self.layout.velocity
        if speeds is None:
            return Vec(math.nan, math.nan)
        return Vec(*(float(s.of(lambda ref: read(tables, ref, self.row))) for s in speeds))

    def bound(self, axis: int, low: float, high: float) -> Bound:
        """Say that its centre is to stay within this range."""
        ref = self.layout.place(axis)
        return Bound(ref[0], self.row, ref[1], low + self.offsets[ref], high + self.offsets[ref])


def positions(layout: Layout, tables: Tables) -> object:
    """Give where the balls, the bricks and the paddles are: a `Lab`'s usual summary."""
    bodies = (*(ball.body for ball in layout.balls), *layout.blocks, *layout.paddles)
    return [boxes(tables, body) for body in bodies]
