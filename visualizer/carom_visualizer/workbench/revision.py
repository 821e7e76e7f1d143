"""One state of the document, and the part of it that a run depends on."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from carom import Recording, Run, Scene, View
from carom.plugin import FileSolver, Picked
from carom.referee.fork import Fork
from carom.scene.markup import NO_MARKUP
from carom.solvers import find_solver

_NO_VIEW = View()


def physics_of(scene: Scene) -> Scene:
    """Without what no frame and no finding depends on. A new field counts unless named here."""
    return scene.replace(
        title="", description="", notes=(), markup=NO_MARKUP, view=_NO_VIEW, frames=0
    )


class RunKey(NamedTuple):
    """Equal keys give equal runs. Everything that is worked out from a run is kept under this."""

    physics: Scene | None
    recording: Recording | None
    plugin: FileSolver | None
    first_frame: int
    code_version: int


class EarlierPath(NamedTuple):
    """A run that an edit took over from, at `last_frame`."""

    run: Run
    last_frame: int


@dataclass(frozen=True)
class Revision:
    """All that an edit can change."""

    scene: Scene
    recording: Recording | None = None
    plugin: FileSolver | None = None
    first_frame: int = 0
    """The number that the scene's own state has on the timeline."""
    earlier: tuple[EarlierPath, ...] = field(default=(), compare=False)
    fork: Fork | None = field(default=None, compare=False)

    @property
    def forked_from(self) -> Fork | None:
        """The fork that made this scene, until the scene is changed."""
        return self.fork if self.fork and self.fork.scene is self.scene else None

    @property
    def solver(self) -> Picked:
        return self.plugin or find_solver(self.scene.solver)

    @cached_property
    def _physics(self) -> Scene | None:
        return None if self.recording else physics_of(self.scene)

    def key(self, code_version: int) -> RunKey:
        """`code_version` counts the changes to the solver's file."""
        return RunKey(self._physics, self.recording, self.plugin, self.first_frame, code_version)

    def continued(self, run: Run, frame: int, scene: Scene, plugin: FileSolver | None) -> Revision:
        """`scene` in place of this revision's `run`, from `frame` on."""
        earlier = (EarlierPath(run, frame),) if frame > self.first_frame else ()
        return Revision(scene, None, plugin, frame, self.earlier + earlier)
