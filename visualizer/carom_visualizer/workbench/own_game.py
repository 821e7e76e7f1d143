"""The user's game behind a watched run: its lines, its picture, and whether it is fixed.

None of its code runs until `allow` is called, or the source comes with a game that the user named.
"""

import dataclasses
import time
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary, WeakSet

from carom import Ball, Finding, Recording
from carom.files import disk
from carom.referee.findings import Diagnosis
from carom.run.recording import last_played
from carom.scene.annotations import with_annotations
from carom_games.game import Game
from carom_games.moved_ball import Move, MovedRun, path_to
from carom_games.recording.reading import has_only_grown
from carom_games.recording.watched_run import CodeLine, WatchedRun, key_of
from carom_games.replay.paused_game import ScriptedPath
from carom_games.verify.verdicts import Recheck, Verdict
from carom_visualizer.figure.run_parts import part_at
from carom_visualizer.key_labels import key_label
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.game_answers import GamePicture, TracedFrame
from carom_visualizer.workbench.revision import Revision

if TYPE_CHECKING:
    from carom_visualizer.workbench.game_link import GameLink

_LOOK_EVERY = 0.25
_RECENT = 900
"""Frames. F9 is pressed within about this long of what was seen."""
_CAROMS_OWN_TESTS = {"planes", "lead", "dots", "split"}
"""These layers start hidden beside a game's code, which makes no such tests."""


class _Grouped(NamedTuple):
    faults: list[Finding]
    groups: list[Diagnosis]


class OwnGame:
    def __init__(self, bench: Workbench, on_start: Callable[[], None]) -> None:
        """`on_start` is called when the game's code may first run."""
        self._bench, self._on_start = bench, on_start
        self.run: WatchedRun | None = None
        self.game: Game | None = None
        """Set once its code may run."""
        self.recheck: Recheck | None = None
        self.shows_picture = False
        self.dragged_ball: Ball | None = None
        """Where a drag has the ball, while the game has not yet answered."""
        self.error = ""
        self._document: object = None
        self._recorded: Recording | None = None
        self._last_frame = 0
        """These three say what `run` was read for."""
        self._link: GameLink | None = None
        self._paths: WeakKeyDictionary[Recording, ScriptedPath] = WeakKeyDictionary()
        self._up_to_date: WeakSet[Recording] = WeakSet()
        """Those moved runs that the code as it is now has given, or has been asked for."""
        self._grouped: _Grouped | None = None
        self._asked: Hashable = None
        self._traced: tuple[Hashable, TracedFrame] | None = None
        self._dragged: Revision | None = None
        self._stamps: list[object] = []
        self._next_look = 0.0

    # State

    @property
    def is_on_show(self) -> bool:
        """The run on show is the recorded one, or one that the game's code gave."""
        run = self._bench.revision.recording
        return bool(self.run and run and (run is self._recorded or run in self._paths))

    @property
    def is_live(self) -> bool:
        return self._link is not None and self.is_on_show

    @property
    def is_recorded_on_show(self) -> bool:
        return self.is_on_show and self._bench.revision.recording is self._recorded

    @property
    def is_checking(self) -> bool:
        return self._link is not None and self._link.is_checking

    @property
    def awaits_save(self) -> bool:
        """The game may be adding frames to the file. They are shown at F9, or at its end."""
        path = self._bench.document.source.path
        return bool(self.run and path and has_only_grown(path, self.run))

    @property
    def diagnoses(self) -> list[Diagnosis]:
        """The recorded faults, grouped by the line at fault. Those that play met come first."""
        from carom_games.blame.grouping import group_by_line  # not in a web page

        assert self.run
        faults = self._bench.analysis.faults
        if self._grouped is None or self._grouped.faults is not faults:
            groups = group_by_line(faults, self.run.code, last_played(self._bench.run) + 1)
            self._grouped = _Grouped(faults, groups)
        return self._grouped.groups

    def example_of(self, diagnosis: Diagnosis) -> Finding:
        """Pick a fault that is still there, so that a group is not called fixed too soon."""
        for fault in (diagnosis.clearest, *diagnosis.faults) if self.recheck else ():
            if (verdict := self.verdict(fault)) and verdict.status == "present":
                return fault
        return diagnosis.clearest

    @property
    def tested(self) -> str:
        """A sentence or two on what the test shots covered."""
        measured = self._bench.run.house_rules.measured
        return (self.recheck and self.recheck.tested) or (measured.tested if measured else "")

    @property
    def untested(self) -> str:
        """Why there can be no all-clear, if there cannot."""
        if self.recheck and self.is_recorded_on_show:
            return self.recheck.untested
        measured = self._bench.run.house_rules.measured
        return measured.untested if measured else ""

    @property
    def aim(self) -> str:
        """What the test shot on show was fired at, even once its ball is dragged. Empty in play."""
        bench, run = self._bench, self._bench.revision.recording
        if run and self._recorded and (path := self._paths.get(run)):
            return part_at(self._recorded, path.until).aim
        return bench.part.aim

    def verdict(self, fault: Finding) -> Verdict | None:
        known = self.recheck.verdicts if self.recheck and self.is_recorded_on_show else {}
        return known.get(key_of(fault))

    def code(self, fault: Finding | None) -> Sequence[CodeLine]:
        """The lines at fault. Once the code has been checked, those that it has now."""
        if not (fault and self.run and self.is_recorded_on_show):
            return ()
        verdict = self.verdict(fault)
        return verdict.code if verdict else self.run.code.get(key_of(fault), ())

    def traced(self) -> TracedFrame | None:
        """The frame on show, as the game's code runs it. None until the game has answered."""
        bench, run = self._bench, self._bench.revision.recording
        if not (self._link and self.run and run and self.is_on_show) or bench.playhead.playing:
            return None
        frame, ball = bench.frame, bench.selection.ball
        first = max(bench.part.first, self.run.play_of(frame).first_frame)
        if frame <= first and run is self._recorded:
            return TracedFrame([], None, "")
        key = self._link, self.recheck is None, run, frame, ball
        if key != self._asked and bench.gesture is None:
            self._asked = key
            path = path_to(max(frame - 1, run.first_frame), self._paths.get(run))
            self._link.trace(path, frame, run, ball, partial(self._take_trace, key))
        if self._traced and (self._traced[0] == key or bench.gesture is not None):
            return self._traced[1]
        return None

    @property
    def picture(self) -> GamePicture | None:
        """The last one stays until the next has come, so that stepping does not flicker."""
        if not (self.shows_picture and self.is_live) or self._bench.playhead.playing:
            return None
        traced = self.traced() or (self._traced[1] if self._traced and self.is_busy else None)
        return traced.picture if traced else None

    def _take_trace(self, key: Hashable, traced: TracedFrame) -> None:
        self._traced, self.error = (key, traced), traced.trouble

    # Commands

    def allow(self) -> None:
        """Let the recorded game's code run, and check the faults against it."""
        with self._bench.messages.reporting():
            assert self.run
            self._start(self.run.game_to_replay(), checks=True)

    def set_picture(self, shown: bool) -> None:
        self.shows_picture = shown

    def put_ball(self, ball: Ball, gesture: Hashable) -> bool:
        """As the step on show begins. False if the game's code cannot be given this edit."""
        bench, old = self._bench, self._bench.chosen_ball
        if not (self.is_live and old and ball.at(old.position).going(old.velocity) == old):
            return False
        velocity = None if ball.velocity == old.velocity else ball.velocity
        move = Move(bench.start_frame, bench.selection.ball, ball.position - old.position, velocity)
        self.move(bench.revision, move, ball, gesture)
        return True

    def move(self, before: Revision, move: Move, ball: Ball, gesture: Hashable) -> None:
        """`before` is the revision that the drag began in."""
        bench, run = self._bench, before.recording
        assert self._link
        assert run
        if gesture is None or bench.gesture != gesture:  # one step to undo, which answers fill in
            self._dragged = dataclasses.replace(before)
            bench.commit(self._dragged, bench.frame, gesture)
            bench.messages.say(
                f"{self._name} goes on from your edit at frame {move.frame}. "
                f"{key_label('Ctrl+Z')} takes it back."
            )
        self.dragged_ball = ball
        path = path_to(move.frame, self._paths.get(run))
        self._link.move(path, move, partial(self._take_moved_run, before, ball))

    def _take_moved_run(self, before: Revision, ball: Ball | None, moved: MovedRun) -> None:
        bench, run = self._bench, moved.recording
        self.dragged_ball = None if self.dragged_ball is ball else self.dragged_ball
        if bench.revision is self._dragged and before.recording:
            self._paths[run] = moved.path
            self._up_to_date.add(run)
            scene = with_annotations(run.scene, before.scene, run.first_frame - before.first_frame)
            revision = before.continued(before.recording, run.first_frame, scene, None)
            self._dragged = dataclasses.replace(revision, recording=run)
            bench.revise(self._dragged)
            if moved.trouble:
                bench.messages.say(f"{moved.trouble}.", is_error=True)

    def close(self) -> None:
        if self._link:
            self._link.close()
        self._link, self.recheck, self.dragged_ball, self.error = None, None, None, ""

    # Time

    @property
    def is_busy(self) -> bool:
        return self._link is not None and self._link.is_busy

    def poll(self) -> bool:
        """True if something has changed."""
        changed = self._follow_document() | (self._link is not None and self._link.deliver())
        self._follow_the_code()
        if self.game and time.monotonic() > self._next_look:
            self._next_look = time.monotonic() + _LOOK_EVERY
            used, seen = self._stamps[0], self._stamps[-1]
            self._stamps = [used, now := _stamps_of(self.game)]
            # The same at two looks, since an editor may empty a file before it writes it.
            if now == seen != used:
                self._connect(self.game, checks=True)
                return True
        return changed

    def _follow_the_code(self) -> None:
        """A moved run that older code gave is run again."""
        revision, link = self._bench.revision, self._link
        run = revision.recording
        if link and run and run in self._paths and run not in self._up_to_date:
            self._up_to_date.add(run)
            self._dragged = revision
            take = partial(self._take_moved_run, revision, None)
            link.follow(self._paths[run], run.first_frame, take)

    def _follow_document(self) -> bool:
        document = self._bench.document
        source = document.source
        recorded = source.reader.recording if source.reader else None
        last_frame = recorded.last_frame if recorded and self.run else 0
        if (
            self._document is document
            and self._recorded is recorded
            and self._last_frame == last_frame
        ):
            return False
        old, game = (self.run, self.game) if self._document is document else (None, None)
        was_checked = self.recheck is not None
        self.close()
        self._document, self._recorded, self.game = document, recorded, None
        self._grouped = None
        warn = partial(self._bench.messages.say, is_error=True)
        self.run = new = dataclasses.replace(source, recording=recorded).watched(warn=warn)
        self._last_frame = recorded.last_frame if recorded and new else 0
        with self._bench.messages.reporting():
            if old is None:
                if new and source.game:
                    self._start(source.game, source.checks_game)
            elif new and game and new.by_hand and new.plays[0].seed == old.plays[0].seed:
                self._connect(game, was_checked)
                self._show_latest_fault(max(len(old.values), len(new.values) - _RECENT))
            else:
                self._bench.open_view()
                self._bench.messages.say(
                    "The game has been recorded again, and this is its new run."
                )
                if new and game and new.game.file == old.game.file:
                    self._start(new.game_to_replay(game.file, game.runtime.program), checks=False)
        return True

    def _show_latest_fault(self, since: int) -> None:
        """The game has been played on. With no recent fault, the view stays as it is."""
        bench = self._bench
        bench.analysis.work(bench.length, bench.length, 2.0)
        end = last_played(bench.run)
        if recent := [fault for fault in bench.analysis.faults if since <= fault.frame <= end]:
            navigation.go_to_finding(bench, recent[-1])

    @property
    def _name(self) -> str:
        return self.game.name if self.game else ""

    def _start(self, game: Game, checks: bool) -> None:
        self._connect(game, checks)
        self._bench.restyle(layers=self._bench.look.layers - _CAROMS_OWN_TESTS)
        fault = self._bench.fault_on_show
        if (
            fault
            and (code := self.code(fault))
            and fault.frame <= code[0].frame <= fault.last_frame
        ):
            self._bench.go(code[0].frame)
        self._on_start()

    def _connect(self, game: Game, checks: bool) -> None:
        # It brings in most of the game runner, which a web page then need not carry.
        from carom_visualizer.workbench.game_link import GameLink

        self.close()
        assert self.run
        assert self._recorded
        game = dataclasses.replace(game)  # a Game keeps what it has read from its files
        self.game, self._stamps = game, [_stamps_of(game)]
        self._up_to_date.clear()
        self._link = GameLink(self.run, self._recorded, game, self._take_error)
        if checks:
            self._link.check(self._take_check)

    def _take_check(self, result: Recheck) -> None:
        self.recheck = result
        said = f"On {self._name} as it is now: {result.in_words or 'no fault to check'}."
        if result.trouble:
            said = f"In the replay, {result.trouble}."
        untested = result.untested and f"not tested: {result.untested}"
        for remark in filter(None, (untested, result.lacks, result.held_back)):
            said += f" {remark[0].upper()}{remark[1:]}."
        is_bad = bool(result.trouble or result.new_faults or result.lacks or untested)
        self._bench.messages.say(said, is_error=is_bad)

    def _take_error(self, error: str) -> None:
        self.dragged_ball, self.error = None, error
        self._bench.messages.say(f"{error}.", is_error=True)


def _stamps_of(game: Game) -> object:
    return [(file, disk.stamp_of(file)) for file in game.runtime.list_files(game)]
