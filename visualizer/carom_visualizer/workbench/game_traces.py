"""The frame on show, as a game's code runs it: its lines, its picture and its bricks' names."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from carom_games.moves import path_to
from carom_games.recording.watched_run import WatchedRun
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.game_answers import GamePicture, TracedFrame
from carom_visualizer.workbench.game_paths import GamePaths

if TYPE_CHECKING:
    from carom_visualizer.workbench.game_link import GameLink


class GameTraces:
    """They are all of one watched run."""

    def __init__(
        self, bench: Workbench, paths: GamePaths, on_trouble: Callable[[str], None]
    ) -> None:
        self._bench, self._paths, self._on_trouble = bench, paths, on_trouble
        self._source: tuple[GameLink, WatchedRun] | None = None
        self._asked: Hashable = None
        self._last: tuple[Hashable, TracedFrame] | None = None
        self.has_no_picture = self.has_names = False
        """What the game's answers have shown so far."""

    def use(self, link: "GameLink", run: WatchedRun) -> None:
        """Ask this link from now on, and ask again for the frame on show."""
        self._source, self._asked = (link, run), None

    def now(self) -> TracedFrame | None:
        """Call it only while the game's run is on show. None until the game has answered."""
        bench, run = self._bench, self._bench.revision.recording
        if not (self._source and run) or bench.playhead.playing:
            return None
        (link, watched), frame, ball = self._source, bench.frame, bench.selection.ball
        if frame <= max(bench.part.first, watched.play_of(frame).first_frame):
            return TracedFrame([], None, "")
        key = link, run, frame, ball
        if key != self._asked and bench.gesture is None:
            self._asked = key
            path = path_to(frame - 1, self._paths.on_show)
            link.trace(path, frame, run, ball, partial(self._take, key))
        if self._last and (self._last[0] == key or bench.gesture is not None):
            return self._last[1]
        return None

    def _latest(self) -> TracedFrame | None:
        """The last one stays until the next has come, so that stepping does not flicker."""
        if (traced := self.now()) or self._bench.playhead.playing:
            return traced
        return self._last[1] if self._last and self._source and self._source[0].is_busy else None

    @property
    def picture(self) -> GamePicture | None:
        # During a drag it would show things where they were before.
        is_stale = self._bench.gesture is not None and self._paths.on_show is not None
        traced = None if is_stale else self._latest()
        return traced.picture if traced else None

    @property
    def block_names(self) -> Mapping[str, str]:
        traced = self._latest()
        return traced.block_names if traced else {}

    def _take(self, key: Hashable, traced: TracedFrame) -> None:
        self._last = key, traced
        self.has_no_picture = not traced.picture if traced.lines else self.has_no_picture
        self.has_names |= bool(traced.block_names)
        self._on_trouble(traced.trouble)
