"""Pause a replay at a frame, and ask it questions: write its variables, step, look, and go back.

Going back is a rewind in place, which takes microseconds. But a game may keep state where no
snapshot reaches, so a rewind is checked. The game first runs on for a second, undisturbed, and that
is the reference. After each rewind it must give the same frames again. If it does not, or if it
cannot be rewound at all, each question gets a new replay from the start of the play.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from carom.errors import CaromError
from carom_games.capture import Capture, Play
from carom_games.protocol import Advance, Paused, Request, Rewind, Snapshot
from carom_games.recording.stored_shots import Shot
from carom_games.replay.replayer import Replayer, Writes
from carom_games.replay.shooter import Held, Shooter
from carom_games.running_game import RunningGame

_PAUSE_EVERY = 30
"""Frames. Questions about nearby frames share a snapshot."""
_CHECK_FRAMES = (60, 15, 4)
"""A shorter check is tried if the game ends, or leaves its loop, within a longer one."""
_MOST_SNAPSHOTS = 8
_DIFFERS = "it went another way after a rewind"


class ScriptedPath(NamedTuple):
    """How a replay is to go."""

    until: int
    """Up to this frame, the ball is kept on its recorded path."""
    writes: Writes
    shot: Shot | None = None
    """One that the run does not keep. It is fired in place of the play, and begins at `until`."""
    plain_from: int | None = None
    """If only the recorded input steers the game: the first frame that differs from the run's."""
    held: Held | None = None


@dataclass
class _Pause:
    play: Play
    frame: int
    capture: Capture
    """The game as it stands there."""
    snapshot: int = 0
    check: Advance | None = None
    """None if the game cannot be rewound to it."""
    reference: object = None
    questions: int = 0


class PausedGame:
    """Use it from one thread."""

    def __init__(
        self, replayer: Replayer, rewinds: bool = True, plain_from: int | None = None
    ) -> None:
        """It answers for the paths that have this `plain_from`."""
        self._replayer, self._rewinds, self._plain_from = replayer, rewinds, plain_from
        self.why_replays = ""
        """Why the latest question that needed a new replay could not be rewound."""
        self.replays = 0
        """How many times the game has been started."""
        self._shooter: Shooter | None = None
        """For questions about the test shots."""
        self._game: RunningGame | None = None
        self._pauses: dict[int, _Pause] = {}
        """By frame, those that can be rewound to, the latest used last."""
        self._at: _Pause | None = None
        self._bound_for: int | None = None
        """The frame that the game is on its way to, while nobody waits for it."""
        self._is_check_due = self._is_closed = False
        self._repeated: tuple[object, int] | None = None
        """Of a question that the check which is due asks again: its answer, and its length."""
        self._check_frames: dict[int, Sequence[int]] = {}

    def ask(self, path: ScriptedPath, last_frame: int, in_full: bool = False) -> Capture:
        """Give the frames from before `path.until` to `last_frame`, or to where the game ends.

        With `in_full`, the last frame is traced, and has a picture of its start.
        """
        replayer, play = self._replayer, self._replayer.run.play_of(path.until)
        traced = [last_frame] if in_full else []
        if found := self.shot_of(path):
            (shot, first), capture = found, Capture()
            frames = range(first, last_frame + 1)
            self.shooter.replay(shot, frames, capture, path.writes, traced, in_full, path.held)
            capture.window = self.shooter.lab.window
            return capture
        frame = max(play.first_frame, (path.until - 1) // _PAUSE_EVERY * _PAUSE_EVERY)
        writes = self._script(range(frame, path.until + 1))
        for at, own in path.writes.items():
            writes[at] = writes.get(at, []) + own
        advance = replayer.advance(play, last_frame, writes, traced, in_full)
        advances = [replace(advance, reports_from=max(frame, path.until - 1) - play.first_frame)]
        if path.held and path.held.frame < last_frame:
            until = path.held.frame - play.first_frame
            later = {at: own for at, own in advance.writes.items() if at > until}
            advances = [
                replace(advances[0], until=until),
                replace(advance, writes=later, controls=path.held.controls),
            ]
        return self._answer(frame, advances)

    def shot_of(self, path: ScriptedPath) -> tuple[Shot, int] | None:
        """Find the test shot that a path is of, and its first frame. None if it is of play."""
        if path.shot:
            return path.shot, path.until
        kept = self._replayer.run.shot_of(path.until) if path.plain_from is None else None
        return kept and (kept[0], kept[1].start)

    @property
    def shooter(self) -> Shooter:
        stored = self._replayer.run.shots
        assert stored
        self._shooter = self._shooter or Shooter(self._replayer, stored.frame)
        return self._shooter

    def finish_check(self) -> None:
        """Check the last rewind now, which the next question would else have to wait for."""
        game, at = self._game, self._at
        if game and at and self._is_check_due and not self._take_check(game, at):
            self._end_game()

    def close(self) -> None:
        self._is_closed = True
        if self._shooter:
            self._shooter.close()
        self._end_game()

    def _script(self, frames: range) -> Writes:
        return self._replayer.script(frames) if self._plain_from is None else {}

    def _answer(self, frame: int, advances: Sequence[Advance]) -> Capture:
        game, pause = self._go_to(frame)
        if pause.check is None:
            game.send(*advances)
        else:
            # The reference cannot show state that only a question changes. Asking again can, so
            # that is done for the 1st, 2nd, 4th, 8th… question.
            pause.questions += 1
            is_repeated, back = pause.questions.bit_count() == 1, Rewind(pause.snapshot)
            question: list[Request] = [*advances, back]
            game.send(*question, pause.check, back, *question * is_repeated)
        answer = self._take_answer(game, pause, len(advances))
        if pause.check and self._is_done(game.wait()):
            self._repeated = (_contents(answer, pause), len(advances)) if is_repeated else None
            self._is_check_due = True  # the game runs it while nobody waits
        elif not self._is_closed:
            self._start(frame)  # at once, so that it is ready for the next question
        return answer

    def _take_answer(self, game: RunningGame, pause: _Pause, requests: int = 1) -> Capture:
        game.capture = answer = pause.capture.copy()
        for _ in range(requests):
            game.wait()
        return answer

    def _take_check(self, game: RunningGame, pause: _Pause) -> bool:
        repeated, self._repeated, self._is_check_due = self._repeated, None, False
        for wanted, requests in filter(None, ((pause.reference, 1), repeated)):
            is_same = _contents(self._take_answer(game, pause, requests), pause) == wanted
            if not (self._is_done(game.wait()) and is_same):
                self._rewinds, self.why_replays = False, _DIFFERS
                return False
        return True

    def _is_done(self, paused: Paused | None) -> bool:
        if paused is None or paused.refusal:
            self.why_replays = paused.refusal if paused else "it has ended"
        return paused is not None and not paused.refusal

    def _go_to(self, frame: int) -> tuple[RunningGame, _Pause]:
        """Have the game stand at the end of this frame, in a state that can be trusted."""
        self.finish_check()
        while not (self._game and self._at and self._at.frame == frame):
            if self._bound_for == frame:
                self._arrive(frame)
            elif not self._rewind_toward(frame):
                self._start(frame)
        return self._game, self._at

    def _rewind_toward(self, frame: int) -> bool:
        play, game = self._replayer.run.play_of(frame), self._game
        earlier = [at for at, pause in self._pauses.items() if at <= frame and pause.play is play]
        if not (game and earlier and self._bound_for is None):
            return False
        pause = self._at = self._pauses[max(earlier)] = self._pauses.pop(max(earlier))
        if not self._is_done(game.ask(Rewind(pause.snapshot))):
            # Tk's state can go only back, so an earlier snapshot may still work.
            del self._pauses[pause.frame]
            return not game.has_ended and self._rewind_toward(frame)
        if pause.frame < frame:
            game.capture = pause.capture.copy()
            self._send_to(game, pause.frame + 1, frame)
        return True

    def _start(self, frame: int) -> None:
        self._end_game()
        play = self._replayer.run.play_of(frame)
        self._game = self._replayer.start(
            play, Capture(), aims_until=self._plain_from, may_rewind=True
        )
        self.replays += 1
        self._send_to(self._game, play.first_frame, frame)

    def _send_to(self, game: RunningGame, first: int, frame: int) -> None:
        replayer, play = self._replayer, self._replayer.run.play_of(frame)
        advance = replayer.advance(play, frame, self._script(range(first, frame + 1)))
        game.send(replace(advance, reports_from=advance.until))
        self._at, self._bound_for = None, frame

    def _arrive(self, frame: int) -> None:
        game, replayer, self._bound_for = self._game, self._replayer, None
        assert game
        if game.wait() is None:
            trouble = replayer.describe_trouble(game.capture)
            self._end_game()
            raise CaromError(trouble or f"{replayer.game.name} now ends before frame {frame}")
        self._at = pause = _Pause(replayer.run.play_of(frame), frame, game.capture)
        lengths = self._check_frames.get(frame, _CHECK_FRAMES)
        if self._rewinds and lengths and self._take_snapshot(game, pause):
            pause.check = Advance(frame - pause.play.first_frame + lengths[0])
            game.send(pause.check, back := Rewind(pause.snapshot), pause.check, back)
            pause.reference = _contents(self._take_answer(game, pause), pause)
            if not self._is_done(paused := game.wait()):
                may_work = paused is None or paused.has_left_loop
                self._check_frames[frame] = lengths[1:] if may_work else ()
            elif self._take_check(game, pause):
                self._pauses[frame] = pause
                return
            self._end_game()

    def _take_snapshot(self, game: RunningGame, pause: _Pause) -> bool:
        taken = {other.snapshot for other in self._pauses.values()}
        pause.snapshot = min(set(range(_MOST_SNAPSHOTS + 1)) - taken)
        if len(self._pauses) == _MOST_SNAPSHOTS:
            pause.snapshot = self._pauses.pop(next(iter(self._pauses))).snapshot
        return self._is_done(game.ask(Snapshot(pause.snapshot)))

    def _end_game(self) -> None:
        game, self._game, self._at, self._bound_for = self._game, None, None, None
        self._pauses, self._is_check_due, self._repeated = {}, False, None
        if game:
            game.close()


def _contents(later: Capture, pause: _Pause) -> object:
    """Give the frames since a pause in a form that can be compared.

    Values that were found only later are left out, since a second run knows them from the start.
    """
    frames, contents = np.arange(pause.frame, later.count), []
    for key, known in pause.capture.tables.items():
        table = later.tables[key].excerpt(frames)
        contents += [table.frames, table.array[..., : len(known.columns)].tobytes()]
    return later.count, contents
