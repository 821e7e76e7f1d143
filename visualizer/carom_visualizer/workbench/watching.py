"""Notice files that change under the window: a scene, a solver, a lesson, a recording."""

import itertools
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from carom import CaromError
from carom.files import disk
from carom.plugin.own_modules import package_root
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.own_game import OwnGame

_INTERVAL = 0.25
_MOST_NEIGHBOURS = 200


class Saves:
    """Notices when some files have been saved, in place or by a rename."""

    def __init__(self, files: Callable[[], Sequence[Path]], on_save: Callable[[], bool]) -> None:
        """`on_save` gives False if it cannot deal with it yet, and is then called again."""
        self._files, self._on_save = files, on_save
        self._seen = self._handled = self._stamps()

    def _stamps(self) -> list[object]:
        return [_stamp(path) for path in self._files()]

    def look(self) -> bool:
        before, self._seen = self._seen, self._stamps()
        # The same at two looks, since an editor may empty or move a file before it writes it.
        if before != self._seen or before == self._handled:
            return False
        if handled := self._on_save():
            self._handled = before
        return handled


class Watcher:
    def __init__(
        self, bench: Workbench, on_scene_change: Callable[[], bool], own: OwnGame, lesson: Saves
    ) -> None:
        self._bench, self._own = bench, own
        self._scene, self._lesson = Saves(self._scene_files, on_scene_change), lesson
        self.follows = True
        """Read on as a recording grows."""
        self._next_look = 0.0
        self._solver: tuple[str, object] | None = None

    def set_following(self, on: bool) -> None:
        self.follows = on

    def look(self) -> bool:
        """True if something had changed."""
        if time.monotonic() < self._next_look:
            return False
        began = time.monotonic()
        changed = self._look_at_solver() | self._look_at_recording()
        changed |= self._scene.look() | self._lesson.look()
        # A long recording is looked at less often, so that following it never takes over.
        self._next_look = time.monotonic() + max(_INTERVAL, 4 * (time.monotonic() - began))
        return changed

    def _look_at_solver(self) -> bool:
        plugin, before = self._bench.revision.plugin, self._solver
        self._solver = (plugin.file, _solver_stamp(Path(plugin.file))) if plugin else None
        if not (plugin and before and before[0] == plugin.file and before != self._solver):
            return False
        self._bench.rerun()
        self._bench.messages.say(f"{plugin.name} changed, and the scene has run again.")
        return True

    def _look_at_recording(self) -> bool:
        bench, reader = self._bench, self._bench.document.source.reader
        if not (self.follows and reader and bench.revision.recording is reader.recording):
            return False
        if self._own.awaits_save:
            return False
        at_the_end = bench.frame >= bench.length
        try:
            recording = reader.poll()
        except CaromError as error:
            bench.messages.say(f"{error}. The frames read so far are kept.", is_error=True)
            return True
        if recording is None:
            return False
        is_new_run = recording is not bench.run
        bench.follow(recording)
        if self._own.run:  # it may be more of the same play
            return self._own.poll()
        if is_new_run:
            bench.messages.say("The game has started again, and this is its new run.")
        if is_new_run or (at_the_end and not bench.playhead.playing):
            navigation.go_to_end(bench)
        return True

    def _scene_files(self) -> list[Path]:
        source = self._bench.document.source
        return [source.path] if source.saves_in_place and source.path else []


def _stamp(path: Path) -> tuple[object, ...]:
    return path, disk.stamp_of(path)


def _solver_stamp(file: Path) -> object:
    """Of the solver's file and what it may import: the modules beside it, and its package."""
    root = package_root(file)
    package = root.rglob("*.py") if (root / "__init__.py").is_file() else ()
    modules = itertools.chain(file.parent.glob("*.py"), package)
    return set(map(_stamp, {file, *itertools.islice(modules, _MOST_NEIGHBOURS)}))
