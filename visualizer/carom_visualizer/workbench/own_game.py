"""The user's game behind a watched run: its lines, its picture, and whether it is fixed.

None of its code runs until `allow` is called, or the source comes with a game that the user named.
"""

import dataclasses
from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from carom import Ball, Finding, Recording
from carom.run.measured import Measured
from carom.run.recording import last_played
from carom.scene.annotations import with_annotations
from carom_games.exit_messages import place_of_trouble
from carom_games.game import Game
from carom_games.moves import BallMove
from carom_games.recording.reading import has_only_grown
from carom_games.recording.stored_shots import Shot
from carom_games.recording.watched_run import CodeLine, WatchedRun, key_of, names_in
from carom_games.replay.paused_game import ScriptedPath
from carom_games.replay.replayer import Replayer
from carom_games.verify.verdicts import Recheck, Verdict
from carom_visualizer.figure.run_parts import part_at
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.analysis import Analysis
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import Document
from carom_visualizer.workbench.game_answers import GamePicture, TracedFrame, Trouble
from carom_visualizer.workbench.game_paths import GamePaths, path_to_fault
from carom_visualizer.workbench.game_saves import GameSaves
from carom_visualizer.workbench.game_traces import GameTraces
from carom_visualizer.workbench.messages import as_sentence
from carom_visualizer.workbench.revision import Revision

if TYPE_CHECKING:
    from carom_visualizer.workbench.game_link import GameLink

_RECENT = 900
"""Frames. F9 is pressed within about this long of what was seen."""
_CAROMS_OWN_TESTS = {"planes", "lead", "dots", "split"}
"""These layers start hidden beside a game's code, which makes no such tests."""


class OwnGame:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self.run: WatchedRun | None = None
        self.game: Game | None = None
        self.link: GameLink | None = None
        """These two are set once its code may run. Each save gives a new link."""
        self.paths = GamePaths(bench, self.note_trouble)
        self.traces = GameTraces(bench, self.paths, self.note_trouble)
        self.recheck: Recheck | None = None
        self.is_checking = False
        self.solid_map: Measured | None = None
        """That of the code as it is now, if this is not the recorded code."""
        self.trouble: Trouble | None = None
        """It stays until the next save."""
        self.chosen: Finding | None = None
        """The recorded or new fault that was last on show."""
        self.shows_picture = False
        self._document: Document | None = None
        self._recorded: Recording | None = None
        self._last_frame = 0
        """These three say what `run` was read for."""
        self._home: Revision | None = None
        self._analysis: Analysis | None = None
        """These two are the recorded run's, also while another is on show."""
        self._seen: Finding | None = None
        self._allowed: WeakKeyDictionary[Document, Game] = WeakKeyDictionary()
        self._saves: GameSaves | None = None

    # State

    @property
    def is_on_show(self) -> bool:
        """The run on show is the recorded one, or one that the game's code gave."""
        is_its_own = self.run is not None and self._document is self._bench.document
        return is_its_own and (self.is_recorded_on_show or self.paths.on_show is not None)

    @property
    def is_recorded_on_show(self) -> bool:
        return self.run is not None and self._bench.revision.recording is self._recorded

    @property
    def is_live(self) -> bool:
        return self.link is not None and self.is_on_show

    @property
    def is_busy(self) -> bool:
        return self.link is not None and self.link.is_busy

    @property
    def has_changed(self) -> bool:
        """The code is not the one that was recorded."""
        return bool(self.run and self.game and self.run.fingerprint != self.game.fingerprint)

    @property
    def awaits_save(self) -> bool:
        """The game may be adding frames to the file. They are shown at F9, or at its end."""
        path = self._bench.document.source.path
        return bool(self.run and path and has_only_grown(path, self.run))

    @property
    def name(self) -> str:
        return (self.game or self.run.game).name if self.run else ""

    @property
    def recorded(self) -> Recording:
        assert self._recorded
        return self._recorded

    @property
    def analysis(self) -> Analysis:
        """That of the recorded run."""
        now = self._bench.analysis
        if self.is_recorded_on_show and now.settled:
            self._analysis = now
        return self._analysis or now

    @property
    def tested(self) -> str:
        """A sentence or two on what the test shots covered."""
        measured = self.recorded.measured
        if self.recheck:
            return self.recheck.tested
        return measured.tested if measured and not self.has_changed else ""

    @property
    def untested(self) -> str:
        """Why there can be no all-clear, if there cannot."""
        if (measured := self.recorded.measured) is None:
            return "this run has no test shots"
        return self.recheck.untested if self.recheck else measured.untested

    @property
    def aim(self) -> str:
        """What the test shot on show was fired at, even once its ball is dragged. Empty in play."""
        if (path := self.paths.on_show) is None:
            return self._bench.part.aim
        return path.shot.aim if path.shot else part_at(self.recorded, path.until).aim

    def verdict(self, fault: Finding) -> Verdict | None:
        """Of a recorded fault, once the code has been checked."""
        return self.recheck.verdicts.get(key_of(fault)) if self.recheck else None

    def is_new(self, fault: Finding) -> bool:
        return self.recheck is not None and fault in self.recheck.new_faults

    def lines_of(self, fault: Finding) -> Sequence[CodeLine]:
        """Give the lines of a recorded or new fault. After a check, those that the code has now."""
        if self.recheck and self.is_new(fault):
            return self.recheck.new_code.get(key_of(fault), ())
        verdict = self.verdict(fault)
        return verdict.code if verdict else self.recorded_lines_of(fault)

    def recorded_lines_of(self, fault: Finding) -> Sequence[CodeLine]:
        return self.run.code.get(key_of(fault), ()) if self.run else ()

    @property
    def open_faults(self) -> list[Finding]:
        """List the recorded faults that are not known to be fixed, and the new ones."""
        verdicts = ((fault, self.verdict(fault)) for fault in self.analysis.faults)
        left = [fault for fault, verdict in verdicts if not verdict or verdict.status == "present"]
        return left + (self.recheck.new_faults if self.recheck else [])

    @property
    def block_names(self) -> Mapping[str, str] | None:
        """What the code calls the bricks in the step on show. None if it has no index for them."""
        if not (self.run and self.is_on_show):
            return None
        if self.is_live and (names := self.traces.block_names):
            return names
        fault = self._bench.fault_on_show if self.is_recorded_on_show else None
        for line in self.recorded_lines_of(fault)[:1] if fault else ():
            if line.blocks and line.frame == self._bench.frame:
                return line.blocks
        has_names = any(map(names_in, self.run.code.values()))
        return {} if has_names or self.traces.has_names else None

    def code(self, fault: Finding | None) -> Sequence[CodeLine]:
        """Give the lines of a fault of the run on show."""
        if not (fault and self.is_on_show):
            return ()
        if self.is_recorded_on_show:
            return self.lines_of(fault)
        is_first = fault in self._bench.analysis.faults[:1]
        return (
            self.paths.code if is_first and self.chosen and self.chosen.kind == fault.kind else ()
        )

    def traced(self) -> TracedFrame | None:
        return self.traces.now() if self.is_live else None

    @property
    def picture(self) -> GamePicture | None:
        return self.traces.picture if self.shows_picture and self.is_live else None

    # Commands

    def allow(self) -> None:
        """Let the recorded game's code run, and check the faults against it."""
        with self._bench.messages.reporting():
            assert self.run
            self._start(self.run.game_to_replay(), checks=True)

    def set_picture(self, shown: bool) -> None:
        self.shows_picture = shown

    def note_trouble(self, words: str) -> None:
        """Say how the game crashed or hung. The first that is said stays."""
        if words and self.game and not self.trouble:
            self.trouble = Trouble(words, place_of_trouble(self.game, words))

    def put_ball(self, ball: Ball, gesture: Hashable) -> None:
        """Give it this place and velocity, as the step on show begins."""
        bench, old = self._bench, self._bench.chosen_ball
        if self.is_live and old:
            velocity = None if ball.velocity == old.velocity else ball.velocity
            by = ball.position - old.position
            move = BallMove(bench.start_frame, bench.selection.ball, by, velocity)
            self.paths.move(bench.revision, move, ball, gesture)

    def show_recorded(self) -> None:
        """Come back from a drag or a shot: to the frame, or else to the fault that was chosen."""
        bench, path = self._bench, self.paths.on_show
        if path and self._home:
            is_its_frame = path.shot is None and bench.frame <= self.recorded.last_frame
            bench.commit(self._home, bench.frame if is_its_frame else 1)
            bench.analysis.work(bench.length, bench.length, 2.0)
            faults = bench.analysis.faults
            if is_its_frame or not faults:
                navigation.keep_ball_in_view(bench)
            else:
                navigation.go_to_finding(bench, self.chosen if self.chosen in faults else faults[0])

    def show_fault(self, fault: Finding, as_recorded: bool = True) -> None:
        """Go to a recorded or new fault. Unless it is shown `as_recorded`, the code runs it now."""
        self.chosen, code = fault, self.lines_of(fault)
        if as_recorded and not self.is_new(fault):
            self.show_recorded()
            navigation.go_to_finding(self._bench, fault)
            if code and fault.frame <= code[0].frame <= fault.last_frame:
                self._bench.go(code[0].frame)
        elif self.link and self.run and self._home:
            found_by = self.recheck if self.is_new(fault) else None
            path, shift = path_to_fault(fault, self.run, self.recorded, found_by)
            self.paths.open(path, self._home, [replace(c, frame=c.frame + shift) for c in code])

    def show_shot(self, shot: Shot) -> None:
        """Fire it at the code as it is now."""
        if self.link and self._home:
            self.paths.open(ScriptedPath(self.recorded.last_frame + 1, {}, shot), self._home)

    def check_again(self, checks: bool = True) -> None:
        """Read the code again. Without `checks`, a check that is under way is stopped."""
        if self.game:
            has_run = self.game.has_run or not (self.recheck and self.recheck.trouble)
            self._connect(dataclasses.replace(self.game, has_run=has_run), checks)

    def close(self) -> None:
        if self.link:
            self.link.close()
        self.link = self.recheck = self.solid_map = self.trouble = None
        self.is_checking, self._saves = False, None
        self.paths.use(None)

    # Time

    def poll(self) -> bool:
        """True if something has changed."""
        bench = self._bench
        changed = self._follow_document() | (self.link is not None and self.link.deliver())
        if self.is_recorded_on_show:
            self._home, self._analysis = bench.revision, self.analysis
            fault = bench.fault_on_show
            self.chosen = fault if fault and fault != self._seen else self.chosen
            self._seen = fault
        if not (self.is_checking or (self.recheck and self.recheck.trouble)):
            self.paths.follow_the_code()
        if self._saves and self._saves.has_new():
            self.check_again()
            return True
        return changed

    def _follow_document(self) -> bool:
        document = self._bench.document
        source = document.source
        recorded = source.reader.recording if source.reader else None
        last_frame = recorded.last_frame if recorded and self.run else 0
        is_same = self._document is document
        if is_same and self._recorded is recorded and self._last_frame == last_frame:
            return False
        old, game = (self.run, self.game) if is_same else (None, None)
        was_checked = self.recheck is not None
        self.close()
        self._document, self._recorded, self.game = document, recorded, None
        self.traces = GameTraces(self._bench, self.paths, self.note_trouble)
        self._home = self._analysis = self.chosen = self._seen = None
        warn = partial(self._bench.messages.say, is_error=True)
        self.run = new = dataclasses.replace(source, recording=recorded).watched(warn=warn)
        self._last_frame = recorded.last_frame if recorded and new else 0
        if new and recorded:
            self._home = Revision(with_annotations(recorded.scene, source.scene), recorded)
            if not self.is_recorded_on_show:  # the user has come back to a path of it
                self._analysis = Analysis(recorded)
                self._analysis.work(recorded.last_frame, recorded.last_frame, 2.0)
        with self._bench.messages.reporting():
            if old is None:
                if new and document in self._allowed:
                    self._connect(self._allowed[document], checks=True)
                elif new and source.game:
                    self._start(source.game, source.checks_game)
            elif new and game and new.by_hand and new.plays[0].seed == old.plays[0].seed:
                self._connect(game, was_checked or self._differs(game))
                self._show_latest_fault(max(len(old.values), len(new.values) - _RECENT))
            else:
                self._bench.open_view()
                self._bench.messages.say(
                    "The game has been recorded again, and this is its new run."
                )
                if new and game and new.game.file == old.game.file:
                    self._start(new.game_to_replay(game.entry, game.runtime.program), checks=False)
        return True

    def _show_latest_fault(self, since: int) -> None:
        """The game has been played on. With no recent fault, the view stays as it is."""
        bench = self._bench
        bench.analysis.work(bench.length, bench.length, 2.0)
        end = last_played(bench.run)
        if recent := [fault for fault in bench.analysis.faults if since <= fault.frame <= end]:
            navigation.go_to_finding(bench, recent[-1])

    def _start(self, game: Game, checks: bool) -> None:
        self._connect(game, checks or self._differs(game))
        self._bench.restyle(layers=self._bench.look.layers - _CAROMS_OWN_TESTS)
        fault = self._bench.fault_on_show
        code = self.code(fault)
        if fault and code and fault.frame <= code[0].frame <= fault.last_frame:
            self._bench.go(code[0].frame)

    def _connect(self, game: Game, checks: bool) -> None:
        # It brings in most of the game runner, which a web page then need not carry.
        from carom_visualizer.workbench.game_link import GameLink

        self.close()
        assert self.run
        self.game = self._allowed[self._bench.document] = game = game.afresh()
        self._saves, is_there = GameSaves(game), game.file.is_file()
        _ = game.fingerprint  # of the files as they are at those stamps
        self.link = GameLink(Replayer(self.run, game), self.recorded, self._take_error)
        self.paths.use(self.link)
        self.traces.use(self.link, self.run)
        if not is_there:
            self.trouble = Trouble(f"{game.file} is no longer there", None, is_missing=True)
        elif checks:
            self.is_checking = True
            self.link.check(self._take_check, self._take_map)

    def _differs(self, game: Game) -> bool:
        return self.run is not None and self.run.fingerprint != game.afresh().fingerprint

    def _take_check(self, result: Recheck) -> None:
        assert self.link
        assert self.run
        self.recheck, self.is_checking = result, False
        self.trouble = self.trouble if not result.trouble else None
        self.note_trouble(result.trouble)
        self.traces.use(self.link, self.run)  # the check may have found other variables

    def _take_map(self, measured: Measured) -> None:
        self.solid_map = measured

    def _take_error(self, error: str) -> None:
        assert self.game
        self.paths.dragged = None
        if place_of_trouble(self.game, error):
            self.note_trouble(error)
        elif not self.trouble:
            self._bench.messages.say(as_sentence(error), is_error=True)
