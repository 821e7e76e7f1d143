"""Write a run to its file while it is played, so that a kill loses under a second of it."""

import contextlib
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from carom.errors import CaromError
from carom_games.capture import Capture
from carom_games.game import Game
from carom_games.layout import Layout
from carom_games.parts import discover_in
from carom_games.parts.sampling import sample_frames
from carom_games.recording.log_lines import MOST_LAG, BricksMove, LogWriter, begin_log, values_of
from carom_games.recording.run_file import RunFile
from carom_games.recording.watched_run import WatchedRun

_WRITE_EVERY = 0.3
_SEARCH_SHARE = 0.2
"""The most of its time that Carom spends on finding the parts again while the game is played."""


class Journal:
    """A log needs the game's parts. Until they are given, a thread looks for them now and then."""

    def __init__(
        self, game: Game, file: RunFile, by_hand: bool, warn: Callable[[str], None]
    ) -> None:
        self._game, self._file, self._by_hand, self._warn = game, file, by_hand, warn
        self._layout: Layout | None = None
        self._saved: tuple[WatchedRun, LogWriter] | None = None
        self._searches = self._is_on = True
        self._search: Future[Layout | None] | None = None
        self._next_write = self._next_search = self._search_began = 0.0
        self._searched_frames = self._seen_frames = 0

    def use_layout(self, layout: Layout) -> None:
        self._layout, self._saved, self._searches, self._search = layout, None, False, None

    def begin_again(self) -> None:
        """Write the whole run next time, since something else has written to the file."""
        self._saved = None

    def go_on_from(self, run: WatchedRun, capture: Capture) -> None:
        """Add later frames to this run, which has just been saved whole."""
        self.use_layout(run.layout)
        writer, _ = begin_log(capture, run.layout, len(run.values))
        self._saved = run, writer

    def update(self, capture: Capture) -> None:
        """Call it often. It writes a few times a second."""
        now = time.monotonic()
        if not (self._is_on and capture.count):
            return
        if self._searches:
            self._look_for_parts(capture, now)
        self._next_write = self._next_write or now + _WRITE_EVERY
        if self._layout and now >= self._next_write:
            self._next_write, capture.needed = now + _WRITE_EVERY, self._layout.tables
            # A game that stands still sends no later frames to wait for.
            stop = capture.count - (MOST_LAG if capture.count > self._seen_frames else 0)
            self._seen_frames = capture.count
            try:
                self._write(capture, self._layout, stop)
            except CaromError as error:  # the game must go on
                self._is_on = False
                self._warn(f"{error}. Carom will try again when the game ends")

    def _write(self, capture: Capture, layout: Layout, stop: int) -> None:
        if self._saved:
            run, writer = self._saved
            first = writer.next_frame
            with contextlib.suppress(BricksMove):
                if frames := writer.write(capture, stop):
                    values = values_of(capture, layout, range(first, stop))
                    self._file.append(run, capture.plays, first, frames, values)
                return
        if stop > 0:
            writer, frames = begin_log(capture, layout, stop)
            values, code = (
                values_of(capture, layout, range(stop)),
                self._saved and self._saved[0].code,
            )
            run = WatchedRun(self._game, layout, self._by_hand, capture.plays, values, code or {})
            self._file.save(run, frames)
            self._saved = run, writer

    def _look_for_parts(self, capture: Capture, now: float) -> None:
        if self._search and self._search.done():
            # A fault of ours must not end the user's play. It shows again when the run is saved.
            found = None if self._search.exception() else self._search.result()
            self._search = None
            self._next_search = now + max(_WRITE_EVERY, (now - self._search_began) / _SEARCH_SHARE)
            if found and found != self._layout:
                self._layout, self._saved = found, None
        # Parts that have been found change only with much more evidence.
        enough = self._searched_frames * (1.3 if self._layout else 1)
        if not self._search and now >= self._next_search and capture.count > enough:
            self._search_began, self._searched_frames = now, capture.count
            pool = ThreadPoolExecutor(1)
            self._search = pool.submit(discover_in, sample_frames(capture))
            pool.shutdown(wait=False)
