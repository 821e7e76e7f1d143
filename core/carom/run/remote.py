"""What a `World` needs of a solver that runs in another process."""

from abc import ABC, abstractmethod
from typing import Protocol

from carom.scene import Ball, Block, Blocks, Scene
from carom.solvers import Solver
from carom.trace import FullTrace


class Connection(Protocol):
    """Keeps a copy of one world in the other process."""

    solver: Solver
    """Repeats here what the real solver did there."""

    def note_edit(self, edit: Block | str) -> None:
        """The game placed this block, or removed the one with this id."""

    def fetch_step(
        self,
        balls: list[Ball],
        blocks: Blocks,
        traces: list[FullTrace] | None,
        timeout: float | None,
    ) -> None:
        """Take the world's next step there, so that `solver` can repeat it."""


class RemoteSolver(ABC):
    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def _connect(self, scene: Scene) -> Connection:
        """Make the connection for one world, which starts from `scene`."""
