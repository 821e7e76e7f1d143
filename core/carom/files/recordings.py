"""Read a recording, or follow one as it is written. `docs/logs.md` lists the forms."""

from pathlib import Path
from time import monotonic

from carom.errors import CaromError
from carom.files import disk
from carom.files.kinds import read_contents
from carom.files.log.lines import Rewritten
from carom.files.log.reading import LogReading
from carom.run.recorded_excerpt import RecordedExcerpt
from carom.run.recording import Recording, count_frames
from carom.scene import Scene

_TRIES = 4
_CLOCK_STEP = 2.5
"""Seconds. A file's times may be this coarse, so two writes this close can leave the same times."""


class RecordingReader:
    """Reads a file as far as it goes, and reads on when it has changed."""

    def __init__(self, path: disk.PathLike) -> None:
        self.path = Path(path)
        self._reading = LogReading(self.path)
        self._given: tuple[Recording, int] | None = None
        """The last result, and how many frames it had."""
        self._stamp: tuple[int, ...] | None = None
        self._stamp_since = 0.0
        self._stamp_is_trusted = False
        self._reported: object = None
        self._failed_opens = 0

    @property
    def recording(self) -> Recording:
        """The last one that was given out, or else an empty one."""
        return self._given[0] if self._given else self._reading.recording

    def has_changed(self) -> bool:
        """May the file differ from what was read? A missing file does not, nor does a pipe."""
        stamp = disk.stamp_of(self.path)
        return stamp is not None and not (stamp == self._stamp and self._stamp_is_trusted)

    def poll(self) -> Recording | None:
        """Follow the file. Call it as often as you like.

        Returns:
            The same object as before if frames were added, or a new one if the file no longer
            begins with what was read. None if there is nothing new, or nothing to show yet: the
            file is missing, or has no frame with a ball.

        Raises:
            CaromError: The file is bad. It is raised once for each state of the file, and the
                earlier recording stays usable.
        """
        if not self.has_changed():
            return None
        try:
            self._update()
        except (Rewritten, FileNotFoundError):
            return None
        except (CaromError, OSError) as error:
            if self._is_news(error):
                with disk.naming(self.path):
                    raise
            return None
        self._reported, self._failed_opens = None, 0
        before = self._given
        if self._reading.not_ready:
            return None
        recording = self._give()
        return None if before == self._given else recording

    def read(self) -> Recording:
        """The file as it stands. Raises `CaromError` if it is bad, or has no frame with a ball."""
        with disk.naming(self.path):
            try:
                self._update()
            except Rewritten:
                raise CaromError("it is being rewritten all the time; read a copy") from None
            if self._reading.not_ready:
                raise CaromError(self._reading.not_ready)
        return self._give()

    def _give(self) -> Recording:
        recording = self._reading.recording
        self._given = recording, count_frames(recording)
        return recording

    def _update(self) -> None:
        # Taken before the read, so that a write during the read counts as a change.
        stamp, now = disk.stamp_of(self.path), monotonic()
        if stamp != self._stamp:
            self._stamp, self._stamp_since = stamp, now
        self._stamp_is_trusted = now - self._stamp_since > _CLOCK_STEP
        for _ in range(_TRIES):
            offset = self._reading.lines.offset
            try:
                return self._reading.read_on()
            except Rewritten:
                self._reading = LogReading(self.path)
            except OSError:
                self._stamp_is_trusted = False
                if self._reading.lines.offset != offset:  # it stopped halfway
                    self._reading = LogReading(self.path)
                raise
        self._stamp_is_trusted = False
        raise Rewritten

    def _is_news(self, error: Exception) -> bool:
        if isinstance(error, OSError):
            # Windows refuses to open a file for a moment while it is replaced.
            self._failed_opens += 1
            return self._failed_opens == 2
        state = str(error), self._stamp and self._stamp[0], self._reading.lines.checksum
        is_news, self._reported = state != self._reported, state
        return is_news


def load_recording(path: disk.PathLike) -> Recording:
    """Read a whole recording, as in `carom.judge(carom.load_recording("run.jsonl"))`.

    Args:
        path: A game's log, from `Recorder` or in any form of `docs/logs.md`. Or a scene
            file that was saved from one, whose frames begin at its `first_frame`.

    Returns:
        A run with one frame for each in the log, from 0, in the game's own units of length.
        Its `warnings` say what was cut off or skipped.

    Raises:
        CaromError: The file cannot be read, is bad, or has no ball. The message names the line.
    """
    if Path(path).suffix.lower() in (".toml", ".json") and Path(path).is_file():
        with disk.naming(path):
            kind, data, _ = read_contents(Path(path))
            if kind == "scene" and data and "excerpt" in data:
                return RecordedExcerpt(Scene.from_dict(data))
    return RecordingReader(path).read()
