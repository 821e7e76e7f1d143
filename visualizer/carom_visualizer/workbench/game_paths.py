"""The short runs that a game's code gives in place of the recorded one.

Each comes from a drag, from a test shot, or from a fault that only changed code has. It is a step
to undo, and it is run again whenever the code is saved.
"""

import dataclasses
import time
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, WeakSet

from carom import Ball, Block, Finding, Recording
from carom.scene.annotations import with_annotations
from carom_games.moves import Move, MovedRun, path_to
from carom_games.recording.watched_run import CodeLine, WatchedRun, key_of
from carom_games.replay.paused_game import ScriptedPath
from carom_games.verify.verdicts import Recheck
from carom_visualizer.figure.run_parts import part_at
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.revision import Revision

if TYPE_CHECKING:
    from carom_visualizer.workbench.game_link import GameLink

_SECONDS_TO_JUDGE = 0.5
_LEAD_IN, _LET_GO = 20, 4
"""Frames before a fault: those shown of a plain replay, and those in which a kept ball is free."""
_REST = 0.25
"""Seconds for which a drag stands still before its whole path is asked for."""


class GamePaths:
    def __init__(self, bench: Workbench, on_trouble: Callable[[str], None]) -> None:
        """`on_trouble` is told how the game crashed or hung on a path."""
        self._bench, self._on_trouble = bench, on_trouble
        self._link: GameLink | None = None
        self.dragged: Ball | Block | None = None
        """As a drag has it, while the game has not yet answered."""
        self._paths: WeakKeyDictionary[Recording, ScriptedPath] = WeakKeyDictionary()
        self._code: WeakKeyDictionary[Recording, Sequence[CodeLine]] = WeakKeyDictionary()
        self._up_to_date: WeakSet[Recording] = WeakSet()
        """Those that the code as it is now has given whole, or has been asked for."""
        self._moved_at = 0.0
        self._awaited: Revision | None = None
        """An answer replaces this revision, and no other."""

    def use(self, link: "GameLink | None") -> None:
        self._link, self.dragged = link, None
        self._up_to_date.clear()

    @property
    def on_show(self) -> ScriptedPath | None:
        """None while the run on show is not one of these."""
        run = self._bench.revision.recording
        return self._paths.get(run) if run else None

    @property
    def code(self) -> Sequence[CodeLine]:
        """The lines of the fault that the run on show was opened for."""
        run = self._bench.revision.recording
        return self._code.get(run, ()) if run else ()

    def open(self, path: ScriptedPath, home: Revision, code: Sequence[CodeLine] = ()) -> None:
        """Show a path at its first fault or hit. `home` is the recorded run's revision."""
        assert self._link
        bench = self._bench

        def take(moved: MovedRun) -> None:
            if bench.gesture is None:
                run = moved.recording
                self._code[run] = code
                self._up_to_date.add(run)
                bench.commit(self._revision_of(moved, home, earlier=False), run.first_frame)
                bench.analysis.work(run.last_frame, run.last_frame, _SECONDS_TO_JUDGE)
                if faults := bench.analysis.faults:
                    navigation.go_to_finding(bench, faults[0])
                else:
                    bench.go(min(bench.analysis.events(), default=run.first_frame + 1))
                    navigation.zoom_to_contact(bench)

        self._link.follow(path, path.until, take)

    def move(self, before: Revision, move: Move, shown: Ball | Block, gesture: Hashable) -> None:
        """`before` is the revision that the drag began in."""
        bench, run = self._bench, before.recording
        assert self._link
        assert run
        if gesture is None or bench.gesture != gesture:  # one step to undo, which answers fill in
            self._awaited = dataclasses.replace(before)
            bench.commit(self._awaited, bench.frame, gesture)
        self.dragged, self._moved_at = shown, time.monotonic()
        path = path_to(move.frame, self._paths.get(run))
        self._link.move(path, move, partial(self._take, before, shown))

    def follow_the_code(self) -> None:
        """Run a path again if older code gave it, or a drag gave only its start."""
        is_held = self._bench.gesture is not None and time.monotonic() < self._moved_at + _REST
        if self.dragged or is_held:
            return
        revision, path = self._bench.revision, self.on_show
        run = revision.recording
        if self._link and run and path and run not in self._up_to_date:
            self._up_to_date.add(run)
            self._awaited = revision
            self._link.follow(path, run.first_frame, partial(self._take, revision, None))

    def _take(self, before: Revision, shown: Ball | Block | None, moved: MovedRun) -> None:
        bench = self._bench
        self.dragged = None if self.dragged is shown else self.dragged
        if bench.revision is not self._awaited:
            return
        self._awaited = self._revision_of(moved, before, earlier=True)
        bench.revise(self._awaited)
        if shown is None:
            self._up_to_date.add(moved.recording)
        elif isinstance(shown, Block):
            self._find_again(shown)

    def _revision_of(self, moved: MovedRun, before: Revision, earlier: bool) -> Revision:
        """With `earlier`, the way that the ball had come stays in sight."""
        run = moved.recording
        assert before.recording
        self._paths[run] = moved.path
        if moved.trouble:
            self._on_trouble(moved.trouble)
        scene = with_annotations(run.scene, before.scene, run.first_frame - before.first_frame)
        came = before.continued(before.recording, run.first_frame, scene, None).earlier
        return Revision(scene, run, None, run.first_frame, came if earlier else ())

    def _find_again(self, block: Block) -> None:
        """A brick is known by its place, so one that was moved has another id."""
        bench, slack = self._bench, max(1.0, min(block.rect[2:]) / 2)
        near = bench.run.blocks_at(min(bench.start_frame + 1, bench.run.last_frame))
        there = bench.run.blocks_at(bench.start_frame).near(block.rect, 0)
        found = [b for b in there if (b.rect.centre - block.rect.centre).length <= slack]
        bench.select(block=found[0].id if found else None)
        later = near.get(found[0].id) if found else None
        reach = max(block.rect[2:]) / 2
        if not found or (later and (later.rect.centre - block.rect.centre).length > reach):
            bench.messages.say("Your code does not let it stay there.")


def path_to_fault(
    fault: Finding, run: WatchedRun, recorded: Recording, found_by: Recheck | None
) -> tuple[ScriptedPath, int]:
    """Give the path that meets a fault, and what is added to its frames there.

    `found_by` is the check that found it, if it is new.
    """
    start = run.play_of(fault.frame).first_frame
    if found_by is None:
        part = part_at(recorded, fault.frame)
        return ScriptedPath(part.first if part.aim else max(start, fault.frame - _LET_GO), {}), 0
    if fired := found_by.new_shots.get(key_of(fault)):
        first = recorded.last_frame + 1
        return ScriptedPath(first, {}, fired.shot), first - fired.first_frame
    first = max(start, fault.frame - _LEAD_IN)
    return ScriptedPath(first, {}, plain_from=found_by.differs_from or 0), 0
