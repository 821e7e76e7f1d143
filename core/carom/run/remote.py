"""What `simulate` and `World` need of a solver that runs in another process."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Protocol

from carom.scene import Block, Scene
from carom.solvers import Solver
from carom.trace import FullTrace

if TYPE_CHECKING:
    from carom.run.simulation import Simulation
    from carom.run.world import World


class Connection(Protocol):
    """Keeps a copy of one world in the other process."""

    solver: Solver
    """Repeats here what the real solver did there."""

    def note_edit(self, edit: Block | str) -> None:
        """The game placed this block, or removed the one with this id."""

    def fetch_step(self, world: World, traces: list[FullTrace] | None) -> None:
        """Take the world's next step there, so that `solver` can repeat it."""


class RemoteSolver(ABC):
    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def begin(self, scene: Scene) -> Simulation:
        """A simulation that has taken no step so far."""

    @abstractmethod
    def connect(self) -> Connection:
        """For one world."""
