"""One pass through a log, from its first byte. It goes on when the file has grown."""

from pathlib import Path

from carom.errors import CaromError
from carom.files.log.frames import FrameReader
from carom.files.log.lines import Lines, Rewritten
from carom.files.log.records import Records
from carom.run.recording import Recording


class LogReading:
    def __init__(self, path: Path) -> None:
        self.lines = Lines(path)
        self.not_ready = "it is empty"
        """Why there is no recording yet, or "" if there is one."""
        self._records = Records()
        self._frames = FrameReader(self._records.skip)
        self._error = ""
        self._error_is_final = False
        """No bytes that are added to the file can fix it."""

    @property
    def recording(self) -> Recording:
        return self._frames.recording

    def read_on(self) -> None:
        """Take in the new bytes.

        Raises:
            CaromError: The file is bad. The recording is still usable.
            Rewritten: This reading is of no more use; start another.
        """
        if self._error:
            self._repeat_error()
        before = self._frames.count
        try:
            self._parse()
            self._frames.commit()
        except CaromError as error:
            self._error = str(error)
            if self.lines.was_rewritten():
                raise Rewritten from None
            raise
        if not self._frames.count:
            self.not_ready = self._why_no_frames()
        elif self._frames.count > before:
            self._settle()
        self.recording.warnings = self._warnings()

    def _parse(self) -> None:
        take = self._frames.take
        self._error_is_final = True
        for place, record in self._records.in_lines(self.lines.new_lines()):
            take(place, record)
        self._error_is_final = False
        for place, record in self._records.in_tail(self.lines.tail):
            take(place, record)

    def _repeat_error(self) -> None:
        """Without parsing again, since a game may go on writing a long file after a bad line."""
        lines = self.lines
        is_same = self._error_is_final or lines.path.stat().st_size == lines.offset
        if not (is_same and lines.offset and lines.path.is_file()) or lines.was_rewritten():
            raise Rewritten
        raise CaromError(self._error)

    def _settle(self) -> None:
        try:
            self.recording.settle()
        except CaromError as no_ball:
            self.not_ready = str(no_ball)
        else:
            self.not_ready = ""
            self._frames.defers = True

    def _why_no_frames(self) -> str:
        if self._records.cut_off:
            return f"it has no frames: line {self._records.cut_off} is cut off"
        if self._records.skipped:
            return (
                "it has no frames: a frame is a JSON object with the key 'balls', "
                f"unlike {self._records.first_skipped}"
            )
        return "it has no frames" if self.lines.offset else "it is empty"

    def _warnings(self) -> list[str]:
        records, warnings = self._records, list(self._frames.warnings.values())
        if records.skipped == 1:
            warnings.append(f"skipped a line with no frame, {records.first_skipped}")
        elif records.skipped:
            warnings.append(
                f"skipped {records.skipped:,} lines with no frame; "
                f"the first is {records.first_skipped}"
            )
        if records.cut_off:
            warnings.append(f"line {records.cut_off} is cut off; the frames before it are kept")
        return warnings
