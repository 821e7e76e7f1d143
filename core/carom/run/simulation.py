"""Run a scene under a solver, and keep every frame."""

import contextlib
import math
import time
from abc import abstractmethod

import numpy as np

from carom import limits
from carom.run.block_history import BlockHistory
from carom.run.clear_flight import ClearFlight, Stretch
from carom.run.remote import RemoteSolver
from carom.run.run import Run
from carom.run.solver_call import SolverError
from carom.run.stepping import SourceLine, step_by_lines
from carom.run.world import AnySolver, World, require_scene
from carom.scene import Block, Scene
from carom.scene.bodies import strike
from carom.scene.grid import has_moving_blocks, index_grid, with_health
from carom.solvers import Solver, exact, find_solver
from carom.trace import FullTrace


class Simulation(Run):
    """The run that `simulate` returns. `extend` adds frames, with the same result as one call."""

    def __init__(self, scene: Scene, solver: Solver) -> None:
        super().__init__(scene, solver.name, BlockHistory(extrapolates=True))
        self.method = solver
        self._world = World(scene, solver)
        self._room = self.states
        is_exact = solver.built_in and solver.step is exact.step
        can_skip = is_exact and not self._world._has_forces
        self._flight = ClearFlight(scene.all_blocks) if can_skip else None

    def _renumber(self, first_frame: int) -> None:
        """Give the scene's own state the number `first_frame`. Call it before `extend`."""
        start = self.states[0]
        self.first_frame = self.history.first_frame = first_frame
        self._room = self.states = np.full((first_frame + 1, *start.shape), np.nan)
        self.states[first_frame] = start
        self._world._renumber(first_frame)

    @property
    def can_extend(self) -> bool:
        return self.error is None

    def extend(self, last_frame: int, until: float = math.inf) -> None:
        if last_frame <= self.last_frame or self.error:
            return
        limits.check_frames(last_frame, len(self.scene.balls))
        self._make_room(last_frame)
        world, flight = self._world, self._flight
        try:
            while (left := last_frame - world.frame) > 0:
                if frames := min(world._frames_of_free_flight(), left):
                    self._coast(frames)
                    continue
                if flight and (stretch := flight.stretch(world.balls, world.blocks, left)):
                    self._skip(stretch)
                else:
                    self._step()
                if time.perf_counter() > until:
                    break
        except SolverError as error:
            self.error = error
        finally:
            self.states = self._room[: world.frame + 1]

    def traces(self, frame: int) -> dict[int, FullTrace]:
        traces: list[FullTrace] = []
        if frame > self.first_frame:
            with contextlib.suppress(SolverError):
                self.world_at(frame - 1).step(traces)
        return dict(enumerate(traces))

    def lines(self, frame: int, ball: int) -> list[SourceLine]:
        return step_by_lines(self.world_at(frame - 1), ball) if frame > self.first_frame else []

    def world_at(self, frame: int) -> World:
        """A new `World` in the state of this `frame`, to step on from."""
        world = World(self.scene, self.method)
        if self.first_frame:
            world._renumber(self.first_frame)
        world._resume(frame, self.balls_at(frame), self.blocks_at(frame))
        return world

    def scene_at(self, frame: int) -> Scene:
        scene, now = self.scene, self.blocks_at(frame)
        if frame == self.first_frame:
            return scene
        blocks, grid = scene.blocks, scene.grid
        if grid and has_moving_blocks(grid):
            blocks, grid = (*blocks, *index_grid(grid).blocks), None
        if grid:
            changed = {name: now.get(name) for name in self.history.tracks}
            grid = with_health(grid, {name: b.health if b else 0 for name, b in changed.items()})
        live = tuple(filter(None, (now.changes.get(block.id, block) for block in blocks)))
        return self._scene_from(
            frame,
            balls=tuple(self.balls_at(frame)),
            blocks=scene.blocks if live == scene.blocks else live,
            grid=grid,
        )

    def _make_room(self, last_frame: int) -> None:
        if last_frame >= len(self._room):
            self._room = np.empty(
                (max(last_frame + 1, len(self._room) * 2), *self.states.shape[1:])
            )
            self._room[: len(self.states)] = self.states

    def _coast(self, frames: int) -> None:
        # A running sum adds in the order that stepping does, so it gives the same bits.
        stretch = self._room[self._world.frame : self._world.frame + frames + 1]
        stretch[1:, :, :2] = stretch[1:, :, 2:] = stretch[0, :, 2:]
        places = stretch[:, :, :2]
        np.add.accumulate(places, out=places)
        self._world._coast(frames, places[-1].tolist())

    def _skip(self, stretch: Stretch) -> None:
        frames, states, bounces, balls = stretch
        now = self._world.frame
        self._room[now + 1 : now + 1 + frames].flat[:] = states
        for frame, number, block, centre in bounces:
            self.bends.setdefault(now + frame, {})[number] = [centre]
            self.hits.setdefault(now + frame, []).append(block.id)
        damaged = [bounce.block for bounce in bounces if bounce.block.health is not None]
        for block in damaged:
            self._note_damage(now + frames, block)
        self._world._skip(frames, balls, damaged)

    def _step(self) -> None:
        world = self._world
        hits = world.step()
        self._room[world.frame] = [(b.x, b.y, b.vx, b.vy) for b in world.balls]
        if world.bends:
            self.bends[world.frame] = world.bends
        if hits:
            self.hits[world.frame] = [block.id for _, block in hits]
        for _, block in hits:
            if block.health is not None:
                self._note_damage(world.frame, block)

    def _note_damage(self, frame: int, block: Block) -> None:
        left = strike(block)
        if left and left.moves and (first := self.scene.all_blocks.get(block.id)):
            left = first.replace(health=left.health)
        self.history.record(frame, block.id, left, damage=True)


class StreamingSolver(RemoteSolver):
    """A solver in another process that works out a whole run there, and sends each frame back."""

    @abstractmethod
    def _begin(self, scene: Scene) -> Simulation:
        """Make a simulation that has taken no step so far."""


def begin(scene: Scene, solver: AnySolver | None = None, first_frame: int = 0) -> Simulation:
    """A simulation that has taken no step so far."""
    if isinstance(solver, StreamingSolver):
        run = solver._begin(scene)
    else:
        assert not isinstance(solver, RemoteSolver)
        run = Simulation(scene, find_solver(scene.solver if solver is None else solver))
    if first_frame:
        run._renumber(first_frame)
    return run


def simulate(
    scene: Scene,
    solver: AnySolver | None = None,
    frames: int | None = None,
) -> Simulation:
    """Run a scene, and return every frame.

    Args:
        scene: The state at frame 0.
        solver: A built-in name, a function, or `solver_file(...)`. Default: the scene's.
        frames: How many frames to run. Default: the scene's.

    Bad arguments raise `CaromError`. If the solver fails, the run ends there with `Run.error`.

    >>> scene = Scene.from_dict({"balls": [{"position": [0, 0], "velocity": [2, 1], "radius": 4}]})
    >>> simulate(scene, frames=10).ball_at(10).position
    Vec(x=20.0, y=10.0)
    """
    require_scene(scene)
    frames = scene.frames if frames is None else frames
    limits.check_frames(frames, len(scene.balls))
    run = begin(scene, solver)
    run.extend(frames)
    return run
