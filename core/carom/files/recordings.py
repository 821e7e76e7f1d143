"""Recordings: an optional header, then the frames. `docs/log-format.md` lists the forms."""

from pathlib import Path

from carom.errors import CaromError
from carom.files import disk
from carom.files.log.frames import FrameReader
from carom.files.log.lines import Lines
from carom.files.log.records import Records
from carom.run.recording import Recording


class RecordingReader:
    """Reads a file as far as it goes, and reads on when it has grown."""

    def __init__(self, path: disk.PathLike) -> None:
        self.path = Path(path)
        self._restart()

    def _restart(self) -> None:
        self._lines = Lines(self.path)
        self._records = Records()
        self._frames = FrameReader(self._records.pass_over)

    @property
    def recording(self) -> Recording:
        return self._frames.recording

    def has_changed(self) -> bool:
        try:
            return self.path.stat().st_size != self._lines.offset
        except OSError:
            return False

    def poll(self) -> Recording | None:
        """For following a file: the recording if it has changed, and else None.

        It is the same object if frames were added, and a new one if the game started again.
        """
        if not self.has_changed():
            return None
        try:
            return self.read()
        except CaromError:
            if self.recording.frames_added:
                raise
            return None

    def read(self) -> Recording:
        """Take in what is new. If the game has started the file afresh, so does the reader."""
        with disk.naming(self.path):
            if self._lines.was_rewritten():
                self._restart()
            take = self._frames.take
            for place, record in self._records.in_lines(self._lines.new_lines()):
                take(place, record)
            for place, record in self._records.in_tail(self._lines.tail):
                take(place, record)
            if not self.recording.frames_added:
                raise CaromError(self._why_no_frames())
            self.recording.warnings = self._warnings()
            self.recording.settle()
        return self.recording

    def _why_no_frames(self) -> str:
        if self._records.cut_off:
            return f"it has no frames: line {self._records.cut_off} is cut off"
        if self._records.passed_over:
            return (
                "it has no frames: a frame is a JSON object with the key 'balls', "
                f"unlike {self._records.first_passed_over}"
            )
        return "it has no frames" if self._lines.offset else "it is empty"

    def _warnings(self) -> list[str]:
        records, warnings = self._records, list(self._frames.warnings.values())
        if records.passed_over == 1:
            warnings.append(f"passed over a line with no frame, {records.first_passed_over}")
        elif records.passed_over:
            warnings.append(
                f"passed over {records.passed_over:,} lines with no frame; "
                f"the first is {records.first_passed_over}"
            )
        if records.cut_off:
            warnings.append(f"line {records.cut_off} is cut off; the frames before it are kept")
        return warnings


def load_recording(path: disk.PathLike) -> Recording:
    """Read a whole recording. `warnings` says what was cut off or passed over."""
    return RecordingReader(path).read()
