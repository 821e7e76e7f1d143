"""What is being edited: where it came from, its revisions, and which of them is saved."""

import dataclasses
from collections.abc import Hashable
from typing import NamedTuple

from carom import Recording
from carom.plugin import FileSolver, Picked
from carom.scene.annotations import has_same_annotations, with_annotations
from carom_visualizer.sources import Source
from carom_visualizer.workbench.revision import Revision
from carom_visualizer.workbench.undo import UndoStack


class Entry(NamedTuple):
    revision: Revision
    frame: int
    """The frame that was on show."""


def revision_of(source: Source) -> Revision:
    """Give it as it opens. An excerpt's bodies are in its run, as those of any recording are."""
    if (run := source.recording) and source.scene.excerpt:
        return Revision(run.scene, run, None, run.first_frame)
    return Revision(source.scene, source.recording)


class Document:
    def __init__(
        self, source: Source, solver: Picked | None = None, *, is_exercise: bool = False
    ) -> None:
        """Changes to a lesson's exercise are never asked about."""
        revision, plugin = revision_of(source), solver if isinstance(solver, FileSolver) else None
        scene = revision.scene
        if solver and not plugin:
            scene = scene.replace(solver=solver.name)
        self.undo_stack = UndoStack[Entry]()
        self._source, self._is_exercise = source, is_exercise
        self._revision = dataclasses.replace(revision, scene=scene, plugin=plugin)
        self._saved: Revision | None = self._revision
        self._is_file_gone = False

    @property
    def source(self) -> Source:
        """Its scene is what its file held when it was last read or written."""
        return self._source

    @property
    def revision(self) -> Revision:
        return self._revision

    @property
    def saved(self) -> Revision | None:
        """None if no revision is on disk."""
        return self._saved

    @property
    def unsaved(self) -> bool:
        """Would closing it lose a scene?"""
        return self._is_file_gone or self.is_edited

    @property
    def is_edited(self) -> bool:
        """Trying another solver on a preset is not work that could be lost."""
        if self._saved is None:
            return True
        scene, saved = self._revision.scene, self._saved.scene
        if scene is saved or self._is_exercise:
            return False
        if self._revision.recording:
            return not has_same_annotations(scene, with_annotations(scene, saved, self._later_by))
        if not self._source.saves_in_place:
            scene = scene.replace(solver=saved.solver, rounding=saved.rounding, tuning=saved.tuning)
        return scene != saved

    @property
    def _later_by(self) -> int:
        return self._revision.first_frame - (self._saved.first_frame if self._saved else 0)

    def commit(self, revision: Revision, frame: int, gesture: Hashable | None = None) -> None:
        """`frame` is the one on show before the change."""
        self.undo_stack.push(Entry(self._revision, frame), gesture)
        self._revision = revision

    def revise(self, revision: Revision) -> None:
        self._revision = revision

    def undo(self, frame: int) -> int | None:
        """Gives the frame to show, if there was a step to undo."""
        return self._restore(self.undo_stack.undo(Entry(self._revision, frame)))

    def redo(self, frame: int) -> int | None:
        return self._restore(self.undo_stack.redo(Entry(self._revision, frame)))

    def cancel_gesture(self) -> int | None:
        return self._restore(self.undo_stack.cancel_gesture())

    def _restore(self, entry: Entry | None) -> int | None:
        if entry is None:
            return None
        self._revision = entry.revision
        return entry.frame

    def mark_saved(self, source: Source | None = None) -> None:
        """The scene is in `source` now. With none, it is only no longer asked about."""
        self._source = source or self._source
        self._saved, self._is_exercise, self._is_file_gone = self._revision, False, False

    def mark_unsaved(self) -> None:
        self._saved = None

    def note_file(self, exists: bool) -> None:
        self._is_file_gone = not exists

    def follow(self, recording: Recording) -> None:
        """The game has written more. That is no edit, so it is not a step to undo."""

        def followed(revision: Revision) -> Revision:
            scene = recording.scene
            if not has_same_annotations(revision.scene, self._source.scene):
                scene = with_annotations(scene, revision.scene)
            return dataclasses.replace(self._revision, scene=scene, recording=recording)

        self._saved, self._revision = map(followed, (self._saved or self._revision, self._revision))
