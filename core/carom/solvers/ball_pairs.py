"""`exact` for balls that collide: all of them through one frame, in order of time.

Each ball keeps its own clock, and moves only when something happens to it. A queue holds every
coming contact, and one that was foreseen for a ball that has turned since is dropped.
"""

import heapq
import itertools
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from carom.geometry import EPSILON, Vec, sweep
from carom.scene import Ball, Block, Blocks, MovingBall
from carom.scene.bodies import ball_as_block
from carom.solvers import exact
from carom.solvers.contacts import Contact, next_contacts, sunk_in
from carom.solvers.explain import show_swap
from carom.solvers.explain_sweep import show_sweep
from carom.trace import Trace

_FEW_BALLS = 12
"""Up to so many, testing every pair is quicker than sorting them out with arrays."""


class Moved(NamedTuple):
    """What happened to one ball."""

    struck: list[Block]
    met: list[int]
    """The numbers of the balls that it bounced off, in order."""


def meeting(ball: Ball | MovingBall, other: Ball | MovingBall) -> tuple[float, Vec] | None:
    """Find the time until two balls touch, and the normal from `other` to `ball`.

    Balls that overlap meet at once if they are closing, and otherwise are left to part.
    """
    grown = ball_as_block(other, 0).grown_by(ball)
    place, closing = ball.position, ball.velocity - other.velocity
    if closing.length <= EPSILON:
        return None
    if grown.distance(place) < -EPSILON:
        normal = grown.outward(place)
        is_apart = (place - other.position).length > EPSILON
        return (0.0, normal) if is_apart and closing.dot(normal) < -EPSILON else None
    touch = sweep(place, closing, grown)
    return touch and (touch.t, touch.normal)


def exchange(v: Vec, other: Vec, normal: Vec) -> Vec:
    """Return `v` after an elastic bounce off an equal mass: the two swap their parts along n."""
    return v - normal * (v - other).dot(normal)


@dataclass
class _Flight:
    ball: MovingBall
    trace: Trace
    first_velocity: Vec
    now: float = 0.0
    turns: int = 0
    is_stopped: bool = False
    last: list[Contact] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)
    met: list[int] = field(default_factory=list)

    def at(self, time: float) -> Ball:
        return self.ball.frozen().at(self.ball.position + self.ball.velocity * (time - self.now))


class _Event(NamedTuple):
    time: float
    order: int
    turns: dict[int, int]
    """For each ball in it, the turns that it had taken when this was foreseen."""
    normal: Vec | None
    """Between two balls. None for a contact with blocks."""


def solve(balls: list[MovingBall], blocks: Blocks, traces: list[Trace]) -> list[Moved]:
    """Take all the `balls` through one frame."""
    return _Frame(balls, blocks, traces).run()


class _Frame:
    def __init__(self, balls: list[MovingBall], blocks: Blocks, traces: list[Trace]) -> None:
        self._flights = [_Flight(b, t, b.velocity) for b, t in zip(balls, traces, strict=True)]
        self._blocks, self._damage = blocks, exact.Damage()
        self._queue: list[_Event] = []
        self._order = itertools.count()

    def run(self) -> list[Moved]:
        for number, flight in enumerate(self._flights):
            ball, blocks = flight.ball, self._blocks
            if sunk_in(ball, blocks) and not exact.move_out(ball, blocks, flight.trace):
                self._stop(flight, [])
            self._foresee_blocks(number)
        for pair in self._pairs_in_reach():
            self._foresee_pair(*pair, 0.0)
        while self._queue:
            time, _, turns, normal = heapq.heappop(self._queue)
            if any(self._flights[number].turns != count for number, count in turns.items()):
                continue
            if normal is None:
                self._bounce(min(turns), time)
            else:
                self._collide(list(turns), time, normal)
        for flight in self._flights:
            if not flight.is_stopped:
                self._show_sweep(flight, [])
                exact.move_on(flight.ball, flight.now, flight.trace)
        return [Moved([c.block for c in f.contacts], f.met) for f in self._flights]

    def _pairs_in_reach(self) -> list[tuple[int, int]]:
        balls = [flight.ball for flight in self._flights]
        if len(balls) <= _FEW_BALLS:
            return list(itertools.combinations(range(len(balls)), 2))
        rows = np.array([(b.x, b.y, b.vx, b.vy, b.width, b.height) for b in balls])
        middle, reach = rows[:, :2] + rows[:, 2:4] / 2, (abs(rows[:, 2:4]) + rows[:, 4:]) / 2
        near = (abs(middle - middle[:, None]) <= reach + reach[:, None] + EPSILON).all(axis=2)
        return [(a, b) for a, b in np.argwhere(np.triu(near, 1)).tolist()]

    def _next_contacts(self, flight: _Flight) -> list[Contact]:
        return next_contacts(flight.ball, self._blocks, flight.now, self._damage.broken)

    def _foresee_blocks(self, number: int) -> None:
        flight = self._flights[number]
        if not flight.is_stopped and (contacts := self._next_contacts(flight)):
            self._expect(min(flight.now + contacts[0].t, 1.0), [number])

    def _foresee_pair(self, first: int, second: int, now: float) -> None:
        one, other = self._flights[first], self._flights[second]
        if one.is_stopped or other.is_stopped:
            return
        a, b = one.ball, other.ball
        # Most pairs end here. Both clocks are within a frame of now.
        if (
            abs(a.x - b.x) > (a.width + b.width) / 2 + abs(a.vx) + abs(b.vx) + EPSILON
            or abs(a.y - b.y) > (a.height + b.height) / 2 + abs(a.vy) + abs(b.vy) + EPSILON
        ):
            return
        if (found := meeting(one.at(now), other.at(now))) and now + found[0] <= 1:
            self._expect(now + found[0], [first, second], found[1])

    def _expect(self, time: float, numbers: list[int], normal: Vec | None = None) -> None:
        turns = {number: self._flights[number].turns for number in numbers}
        heapq.heappush(self._queue, _Event(time, next(self._order), turns, normal))

    def _bounce(self, number: int, time: float) -> None:
        flight = self._flights[number]
        ball, contacts = flight.ball, self._next_contacts(flight)
        if not contacts or min(flight.now + contacts[0].t, 1.0) > time:
            self._foresee_blocks(number)  # another ball has broken the block since
            return
        self._show_sweep(flight, contacts)
        if exact.is_wedged(ball, flight.last, contacts, flight.trace):
            self._stop(flight, contacts)
            return
        flight.now, struck = exact.bounce(ball, contacts, flight.last, flight.now, flight.trace)
        self._damage.add(struck)
        flight.contacts += struck
        flight.last = contacts
        self._turned([number])

    def _collide(self, numbers: list[int], time: float, normal: Vec) -> None:
        flights = [self._flights[number] for number in numbers]
        before = [flight.at(time) for flight in flights]
        others = zip(numbers[::-1], before[::-1], (normal, -normal), strict=True)
        for flight, there, (number, other, n) in zip(flights, before, others, strict=True):
            after = exchange(there.velocity, other.velocity, n)
            flight.trace.stage(
                "Meet", "Go to where the balls touch, and swap their speeds along n."
            )
            flight.ball.position, flight.now, flight.last = there.position, time, []
            if flight.trace:
                show_swap(flight.trace, flight.ball, other, number, n, after)
            point = there.position + there.reach(-n)
            flight.trace.bounce(ball_as_block(other, number), point, n, after, time)
            flight.ball.velocity = after
            flight.met.append(number)
        self._turned(numbers)

    def _turned(self, numbers: list[int]) -> None:
        for number in numbers:
            flight = self._flights[number]
            flight.turns += 1
            if flight.turns >= exact.MOST_CONTACTS:
                exact.show_stop(flight.trace)
                self._stop(flight, flight.last)
        for number in numbers:
            self._foresee_blocks(number)
            for other in range(len(self._flights)):
                if other not in numbers:
                    self._foresee_pair(number, other, self._flights[number].now)

    def _stop(self, flight: _Flight, contacts: list[Contact]) -> None:
        flight.is_stopped = True
        flight.turns += 1
        exact.stop(
            flight.ball, flight.now, [*flight.contacts, *contacts[:1]], flight.first_velocity
        )

    def _show_sweep(self, flight: _Flight, contacts: list[Contact]) -> None:
        if flight.trace:
            broken = self._damage.broken
            show_sweep(flight.trace, flight.ball, self._blocks, flight.now, broken, contacts)
