"""Notice files that change under the window: a solver that is saved, a recording that grows."""

import contextlib
import dataclasses
import itertools
import time
from pathlib import Path

from carom import CaromError
from carom_visualizer.workbench.bench import Workbench

_INTERVAL = 0.25
_MOST_NEIGHBOURS = 200


class Watcher:
    def __init__(self) -> None:
        self.follow = True
        """Read on as a recording grows."""
        self._next_look = 0.0
        self._solver: tuple[str, object] | None = None

    def look(self, bench: Workbench) -> bool:
        """True if something had changed."""
        if time.monotonic() < self._next_look:
            return False
        began = time.monotonic()
        changed = self._reload_solver(bench) | self._read_on(bench)
        # A long recording is looked at less often, so that following it never takes over.
        self._next_look = time.monotonic() + max(_INTERVAL, 4 * (time.monotonic() - began))
        return changed

    def _reload_solver(self, bench: Workbench) -> bool:
        plugin = bench.document.plugin
        before, self._solver = (
            self._solver,
            (plugin.file, _stamp(Path(plugin.file))) if plugin else None,
        )
        if not (plugin and before and before[0] == plugin.file and before != self._solver):
            return False
        bench.reloads += 1
        bench.analyse()
        bench.say(f"{plugin.name} changed, and the scene has run again.")
        return True

    def _read_on(self, bench: Workbench) -> bool:
        reader = bench.source.reader
        if not (self.follow and reader and bench.document.recording and reader.has_changed()):
            return False
        at_the_end = bench.frame >= bench.length
        try:
            recording = reader.read()
        except CaromError as error:
            # A game that has just started again has written no frame yet.
            if reader.recording.frames_added:
                self.follow = False
                bench.say(f"No longer following: {error}", is_error=True)
            return bool(reader.recording.frames_added)
        bench.saved = bench.document = dataclasses.replace(
            bench.document, scene=recording.scene, recording=recording
        )
        if recording is bench.run:
            bench.analysis.judge_again(recording.changed_from)
        else:
            bench.analyse()
        if at_the_end and not bench.playhead.playing:
            bench.go(recording.last_frame)
        return True


def _stamp(file: Path) -> object:
    """Of the solver's file and the modules beside it, which it may import."""
    stamps = []
    for path in {file, *itertools.islice(file.parent.glob("*.py"), _MOST_NEIGHBOURS)}:
        with contextlib.suppress(OSError):
            stamps.append((path.name, path.stat().st_mtime_ns, path.stat().st_size))
    return sorted(stamps)
