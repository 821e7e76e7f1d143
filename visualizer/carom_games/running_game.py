"""A game that runs, in any runtime: send it requests, gather its reports, and see it end."""

import time
from collections import deque
from collections.abc import Callable
from typing import Self

from carom_games import game as games
from carom_games import interrupts
from carom_games.capture import Capture, Ending
from carom_games.game import Game, Output
from carom_games.protocol import Ended, Frame, Job, Paused, Progress, Report, Request, Stop

_LOOK_EVERY = 0.05
_GATHER = 0.001
"""Seconds to let reports gather. Waking Carom for each would cost the game more than a frame."""
_SECONDS_TO_EXIT = 3.0
"""For its traceback, and for what it does at exit."""
_SECONDS_TO_NAME_A_HANG = 1.0


class Stopped(interrupts.Interrupted):
    """The user ended it. This has what the game had sent by then."""

    def __init__(self, number: int, capture: Capture) -> None:
        super().__init__(number)
        self.capture = capture


class RunningGame:
    """Use it in a `with`. At Ctrl+C, a wait for an unattended game raises `Stopped`."""

    def __init__(self, game: Game, job: Job, capture: Capture | None = None) -> None:
        game.stop_if_cancelled()
        self._game, self.capture = game, capture or Capture()
        """It takes the reports. Put another here between two answers, as after a rewind."""
        self.capture.begin_play(job.seed)
        self.on_wait: Callable[[], None] = lambda: None
        """Called many times a second while the game is waited for."""
        self._connection = game.runtime.start(game, job)
        self._reports: deque[Report] = deque()
        self._heard_at, self._has_spoken = time.monotonic(), False
        self.has_ended = self._is_streaming = False
        self._timeout, self._later_timeout = games.TIMEOUT, job.timeout or games.TIMEOUT

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    @property
    def output(self) -> Output:
        return self._connection.output

    @property
    def silent_seconds(self) -> float:
        return time.monotonic() - self._heard_at

    def send(self, *requests: Request) -> None:
        """Send requests, and do not wait. Call `wait` once for each."""
        self._connection.send(requests)
        self._is_streaming = False

    def ask(self, request: Request) -> Paused | None:
        self.send(request)
        return self.wait()

    def wait(self) -> Paused | None:
        """Take the reports that answer one request. Give None if the game ends instead."""
        self._heard_at = time.monotonic()
        try:
            while not self.has_ended:
                interrupts.check()
                self.on_wait()
                if paused := self._take_reports(_LOOK_EVERY):
                    return paused
                self._end_if_stuck()
            interrupts.check()
        except KeyboardInterrupt as interrupt:
            self.interrupt(interrupts.number_of(interrupt))
            raise Stopped(interrupts.number_of(interrupt), self.capture) from None
        return None

    def finish(self, stop: Stop | None = None) -> Capture:
        if not self.has_ended:
            self.ask(stop or Stop())
        return self.capture

    def poll(self, seconds: float) -> bool:
        """Take the reports of a game that is played by hand. True while it runs."""
        self._take_reports(seconds)
        return not self.has_ended

    def ask_to_end(self, signal_number: int, seconds: float) -> None:
        """Give a game that is played by hand so long for its traceback, or to save its score."""
        self._connection.ask_to_end(signal_number)
        deadline = time.monotonic() + seconds
        while self.poll(_LOOK_EVERY) and time.monotonic() < deadline:
            pass
        ending = self.capture.ending
        if not self.has_ended or (ending and ending.status == -signal_number):
            self.interrupt(signal_number)

    def interrupt(self, signal_number: int) -> None:
        """End it at the user's wish, with all that it has sent."""
        self._kill_as(Ending("interrupt", "", 128 + signal_number))

    def _take_reports(self, seconds: float) -> Paused | None:
        reports, capture = self._reports, self.capture
        self._game.stop_if_cancelled()
        if not reports:
            if self._is_streaming:
                time.sleep(_GATHER)
            reports.extend(self._connection.receive(seconds))
            self._is_streaming = bool(reports)
        while reports:
            report = reports.popleft()
            if isinstance(report, Paused):
                self._timeout = self._later_timeout
                return report
            capture.take(report)
            if isinstance(report, Frame | Progress | Ended):
                self._heard_at, self._has_spoken = time.monotonic(), True
        if (status := self._connection.exit_status) is not None:
            # It said nothing if a signal ended it, or if it exited with no clean-up.
            ending = capture.ending or Ending("killed" if status else "exit")
            capture.ending, self.has_ended = ending._replace(status=status), True
        return None

    def _end_if_stuck(self) -> None:
        ending = self.capture.ending
        if self.has_ended:
            return
        if ending and self.silent_seconds > _SECONDS_TO_EXIT:  # one of its threads goes on
            self._kill_as(ending._replace(status=int(ending.reason == "crash")))
        # On a busy machine, an interpreter may take long to start.
        most = self._timeout + _SECONDS_TO_NAME_A_HANG if self._has_spoken else 3 * games.TIMEOUT
        if not ending and self.silent_seconds > most:
            self._kill_as(Ending("hang", self._connection.find_hang()))

    def _kill_as(self, ending: Ending) -> None:
        self._connection.kill()
        deadline = time.monotonic() + _SECONDS_TO_EXIT
        while not self.has_ended and time.monotonic() < deadline:
            self._take_reports(0)
        self.capture.ending, self.has_ended = ending, True
