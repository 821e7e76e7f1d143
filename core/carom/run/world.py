"""A scene in motion: one frame after another, with no memory of the past."""

from collections.abc import Callable
from typing import Any, NamedTuple

from carom.errors import CaromError
from carom.geometry import Point
from carom.run.free_flight import free_frames
from carom.run.remote import Connection, RemoteSolver
from carom.run.solver_call import call_solver
from carom.scene import Ball, Block, Blocks, MovingBall, Scene
from carom.scene.blocks import Overlay
from carom.scene.bodies import strike
from carom.scene.index import BlockIndex
from carom.scene.possible import require_ball, require_block
from carom.solvers import Solver, ball_pairs, exact, find_solver
from carom.solvers.explain_sweep import show_gravity
from carom.trace import FullTrace, Trace, close_trace

AnySolver = str | Solver | RemoteSolver | Callable[..., Any]


def require_scene(scene: object) -> None:
    if not isinstance(scene, Scene):
        raise CaromError(f"scene: must come from carom.load or Scene.from_dict, not {scene!r:.60}")


class Hit(NamedTuple):
    """Ball number `ball` struck `block`, which is as it was before the hit."""

    ball: int
    block: Block

    @property
    def broke(self) -> bool:
        """Did this hit break the block?"""
        return self.block.health == 1


class World:
    """The collision core, for a game to drive: change `balls`, `place` a paddle, then `step`.

    Args:
        scene: The state at frame 0.
        solver: A built-in name, a function, or `solver_file(...)`. Default: the scene's.

    `balls` is a list that the game may change. `blocks` are those that stand, and `frame` counts
    the steps. Bad arguments raise `CaromError`.

    >>> world = World(Scene((Ball(0, 0, 0, 5, 8, 8),), (Block("a", -9, 6, 20, 9, health=1),)))
    >>> [(hit.block.id, hit.broke) for hit in world.step()], world.balls[0].vy
    ([('a', True)], -5.0)
    """

    timeout: float | None = None
    """Seconds that `step` waits for a solver file before it raises TimeoutError."""

    def __init__(self, scene: Scene, solver: AnySolver | None = None) -> None:
        require_scene(scene)
        self.scene = scene
        self._connection: Connection | None = None
        if isinstance(solver, RemoteSolver):
            self._connection = solver._connect(scene)
            solver = self._connection.solver
        self.solver = find_solver(scene.solver if solver is None else solver)
        self.frame = 0
        self.balls: list[Ball] = list(scene.balls)
        self._checked_balls = list(self.balls)
        self.bends: dict[int, list[Point]] = {}
        """For each ball that turned in the latest step, where its centre was when it did."""
        self._has_forces = any(scene.gravity) or scene.balls_collide
        self._stepping = 0
        """The number of the ball that the solver was last given."""
        self._start_from(scene.all_blocks)

    def _start_from(self, blocks: Blocks) -> None:
        self._changes: dict[str, Block | None] = {}
        self._courses: dict[str, tuple[Block, int]] = {}
        self._free_until: dict[int, tuple[Ball, int]] = {}
        self.blocks = Blocks(blocks.parts, self._changes)
        for part in blocks.parts:
            for number in part.movable:
                block = part.blocks[number]
                if block.moves:
                    self._courses[block.id] = block, self.frame

    def place(self, block: Block) -> None:
        """Add `block`, or replace the one that has its id. It is quick for a paddle.

        An impossible block raises `CaromError`.
        """
        require_block("block", block)
        if self._connection:
            self._connection.note_edit(block)
        old = self.blocks.get(block.id)
        if old is None or not old.paddle or not block.paddle:
            now = [block if other.id == block.id else other for other in self.blocks]
            now += [] if old else [block]
            self._start_from(Blocks([BlockIndex(sorted(now, key=lambda b: bool(b.wall)))]))
            return
        self._free_until.clear()
        self._courses.pop(block.id, None)
        if block.moves:
            self._courses[block.id] = block, self.frame
        self._set(block.id, block)

    def remove(self, block_id: str) -> None:
        """Take away the block whose id is `block_id`. If there is none, raise `CaromError`."""
        if self.blocks.get(block_id) is None:
            raise CaromError(f"there is no block {block_id!r} to remove")
        if self._connection:
            self._connection.note_edit(block_id)
        self._set(block_id, None)

    def step(self, traces: list[FullTrace] | None = None) -> list[Hit]:
        """Advance one frame, and return the hits in order.

        A list given as `traces` gets a `FullTrace` for each ball. An impossible ball in `balls`
        raises `CaromError` before anything moves. A solver that fails raises `SolverError`.
        """
        # Lists compare by identity first, so this costs little unless the game changed a ball.
        if self.balls != self._checked_balls:
            for number, ball in enumerate(self.balls):
                require_ball(f"balls[{number}]", ball)
        if self._connection:
            self._connection.fetch_step(self.balls, self.blocks, traces, self.timeout)
            traces = None
        hits = []
        self.bends = {}
        if self._has_forces:
            hits = self._step_with_forces(traces)
            self._pass(1)
            return hits
        for number, ball in enumerate(self.balls):
            if traces is None and self._free_frames(number):
                self._fly(number, ball.x + ball.vx, ball.y + ball.vy)
                continue
            moving = MovingBall(ball, self.scene.rounding, self.scene.tuning)
            trace = Trace(moving)
            if traces is not None:
                traces.append(trace := FullTrace(moving))
            self._stepping = number
            try:
                struck = call_solver(self.solver, moving, self.blocks, trace)
            finally:
                if isinstance(trace, FullTrace):
                    close_trace(trace)
            self.balls[number] = moving.frozen()
            if trace.bends:
                self.bends[number] = trace.bends
            hits += [Hit(number, self._damage(block)) for block in struck]
        self._pass(1)
        return hits

    def _step_with_forces(self, kept: list[FullTrace] | None) -> list[Hit]:
        """Move the balls where gravity acts on them, or they collide."""
        solver, hits = self.solver, list[Hit]()
        balls = [self._fall(ball) for ball in self.balls]
        traces = [Trace(ball) if kept is None else FullTrace(ball) for ball in balls]
        if kept is not None and any(self.scene.gravity):
            for before, ball, trace in zip(self.balls, balls, traces, strict=True):
                show_gravity(trace, before.velocity, ball)
        try:
            moved = self._move_together(balls, traces)
            hits += [Hit(n, self._damage(block)) for n, struck in moved.items() for block in struck]
            for number, (ball, trace) in enumerate(zip(balls, traces, strict=True)):
                if number not in moved:
                    self._stepping = number
                    struck = call_solver(solver, ball, self.blocks, trace)
                    hits += [Hit(number, self._damage(block)) for block in struck]
                    self.balls[number] = ball.frozen()
            if self.scene.balls_collide and solver.collide:
                solver.collide(balls, traces)
        finally:
            for trace in traces:
                if kept is not None and isinstance(trace, FullTrace):
                    close_trace(trace)
                    kept.append(trace)
        self.balls[:] = [ball.frozen() for ball in balls]
        self.bends = {number: trace.bends for number, trace in enumerate(traces) if trace.bends}
        return hits

    def _fall(self, ball: Ball) -> MovingBall:
        scene = self.scene
        if any(scene.gravity):
            ball = ball.going(ball.velocity + scene.gravity)
        return MovingBall(ball, scene.rounding, scene.tuning, scene.gravity)

    def _move_together(
        self, balls: list[MovingBall], traces: list[Trace]
    ) -> dict[int, list[Block]]:
        """Let `exact` move the balls that collide, and give the blocks that each of them struck."""
        if not self.scene.balls_collide or len(balls) < 2 or self.solver.collide:
            return {}
        numbers = list(range(len(balls)))
        if self.solver.step is not exact.step:
            # Another solver knows of one ball only. It keeps those that meet no other.
            copies = [self._fall(ball) for ball in self.balls]
            tried = ball_pairs.solve(copies, self.blocks, [Trace(ball) for ball in copies])
            if not (numbers := [number for number in numbers if tried[number].met]):
                return {}
            # The rest fly along as copies, so that the traces number the balls as the scene does.
            balls = [b if n in numbers else self._fall(self.balls[n]) for n, b in enumerate(balls)]
            traces = [t if n in numbers else Trace(balls[n]) for n, t in enumerate(traces)]
        moved = ball_pairs.solve(balls, self.blocks, traces)
        return {number: moved[number].struck for number in numbers}

    # The next five are for `Simulation`, which skips the frames that need no solver.

    def _frames_of_free_flight(self) -> int:
        """The number of frames in which every ball is sure only to add its velocity."""
        return min(map(self._free_frames, range(len(self.balls))), default=0)

    def _coast(self, frames: int, positions: list[list[float]]) -> None:
        """Skip so many `frames` of free flight, which leave the balls at `positions`."""
        for number, (x, y) in enumerate(positions):
            self._fly(number, x, y)
        self._pass(frames)

    def _skip(self, frames: int, balls: list[Ball], struck: list[Block]) -> None:
        """Skip so many `frames`, which damage the `struck` blocks and leave `balls`."""
        self.balls = balls
        for block in struck:
            self._damage(block)
        self._pass(frames)

    def _renumber(self, frame: int) -> None:
        """Count on from `frame`. Call it before the first step."""
        self.frame = frame
        self._start_from(self.scene.all_blocks)

    def _resume(self, frame: int, balls: list[Ball], blocks: Blocks) -> None:
        """Go to a `frame` that this scene reached before, with its `balls` and `blocks`."""
        self.frame, self.balls = frame, balls
        self._changes = Overlay(blocks)
        self.blocks = Blocks(blocks.parts, self._changes)
        self._free_until.clear()

    def _free_frames(self, number: int) -> int:
        if self._has_forces:
            return 0
        if not self.solver.built_in or not (self.solver.sweeps or self.scene.rounding == "none"):
            return 0
        ball = self.balls[number]
        known, until = self._free_until.get(number, (None, 0))
        if known is not ball or until <= self.frame:
            margin = self.scene.tuning.distance if "distance" in self.solver.reads else 0.0
            until = self.frame + free_frames(ball, self.blocks, self.solver.sweeps, margin)
            self._free_until[number] = ball, until
        return until - self.frame

    def _fly(self, number: int, x: float, y: float) -> None:
        old = self.balls[number]
        ball = self.balls[number] = Ball(x, y, old.vx, old.vy, old.width, old.height, old.shape)
        self._free_until[number] = ball, self._free_until[number][1]

    def _damage(self, struck: Block) -> Block:
        block = self.blocks.get(struck.id)
        if block is None:  # struck twice in one step, and broken by the first hit
            return struck.replace(health=None)
        if block.health is not None:
            self._set(block.id, strike(block))
        return block

    def _set(self, block_id: str, block: Block | None) -> None:
        self._changes[block_id] = block
        self.blocks = Blocks(self.blocks.parts, self._changes)

    def _pass(self, frames: int) -> None:
        self.frame += frames
        self._checked_balls = [*self.balls]
        # From the start of its course, not step by step, so that any frame is reached at once.
        for block_id, (start, since) in self._courses.items():
            if block := self._changes.get(block_id, start):
                there = start.after(self.frame - since)
                self._set(block_id, block.replace(x=there.x, y=there.y))
