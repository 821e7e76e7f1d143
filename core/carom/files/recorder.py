"""Record a game, a line a frame."""

import atexit
import contextlib
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import msgspec

from carom import limits
from carom.errors import CaromError
from carom.files import backups, disk
from carom.files.game_objects import UNREADABLE
from carom.files.game_places import number
from carom.files.recorder_balls import BallList
from carom.files.recorder_blocks import BlockList, KeyIds, as_text
from carom.files.recorder_file import RecorderFile
from carom.files.recorder_header import Header
from carom.files.recorder_lines import FileBudget, LastLines, Line
from carom.scene.checks import check_count


class Recorder:
    """Call `frame` once a frame, after the game has moved things. Closing is optional.

    From the first ball on, each line is written at once, so a game that crashes leaves a readable
    file. A mistake in a call raises `CaromError`, and that frame is not written.

    At the first ball, an earlier run in the file is renamed, as in
    "run.old-2025-03-14-092653.jsonl". The last five are kept. Any other file, or a run that you
    edited, is kept for good, as in "run_backup.jsonl".

    Lengths are in the game's own units, usually pixels.

    Args:
        path: The file to write, such as "run.jsonl".
        arena: The field: a rect, a size, or the game's window, surface or screen.
        open: The sides of the arena with no wall. "floor" and "ceiling" are as the player sees
            them; "top" is the side of least y, and "bottom" that of greatest y.
        keep: Keep only this many of the last frames, in memory. `save` writes them.
        rules: What the referee accepts, as in a scene: `{"speed": "free", "ignore": ["late"]}`.
        y_axis: "down" or "up". Default: "up" for the objects of turtle, arcade and pyglet.
        title: A name for the run, shown in the window.
        gravity: (x, y), which the game adds to a ball's velocity in each frame; with `dt`, in
            each second.
        balls_collide: The balls are meant to bounce off each other.

    Raises:
        CaromError: The file cannot be written, or an argument is wrong.
    """

    def __init__(
        self,
        path: disk.PathLike,
        arena: Any = None,
        open: Iterable[str] = ("floor",),
        *,
        keep: int | None = None,
        rules: Mapping[str, Any] | None = None,
        y_axis: str | None = None,
        title: str | None = None,
        gravity: Any = None,
        balls_collide: bool = False,
    ) -> None:
        if keep is not None and not (isinstance(keep, int) and keep >= 1):
            raise CaromError(f"keep: must be a number of frames, 1 or more, not {keep!r}")
        self._header = Header(arena, open, rules, y_axis, title, gravity, balls_collide)
        self.path = Path(path).absolute()
        self._warned: set[str] = set()
        self._balls, key_ids = BallList(self._warn), KeyIds()
        self._blocks = BlockList("blocks", key_ids, self._warn)
        self._paddles = BlockList("paddles", key_ids, self._warn)
        self._kept = None if keep is None else LastLines(min(keep, limits.BALL_FRAMES))
        self._budget, self._previous = FileBudget(), Line()
        self._before_first_ball = bytearray()
        self._has_ball = False
        self._unsaved = 0
        self._autosaves = True
        with disk.naming(f"cannot write {path}"):
            self._file = RecorderFile(self.path, self._warn)
        self._closed = self._stopped = False
        atexit.register(self._close_at_exit)

    def frame(
        self,
        ball: Any,
        velocity: Any = None,
        blocks: Any = None,
        paddles: Any = None,
        *,
        radius: float | None = None,
        dt: float | None = None,
        event: str | None = None,
        held: bool = False,
        removed: Iterable[Any] = (),
    ) -> None:
        """Log one frame, as in `recorder.frame(ball, (vx, vy), bricks, [paddle])`.

        Args:
            ball: A rect, sprite, turtle or the like. For several, a list or group; for none, None.
            velocity: (vx, vy) in units a frame, or a list with one for each ball. Optional.
            blocks: The whole list, group or dict. Left out, they are as before. A block may be
                `{"rect": …, "angle": 30}` or `{"points": […], "radius": 6}`, as in a scene.
            paddles: The same, for paddles.
            radius: For a round ball that is stored as a rect, or given by its centre.
            dt: Seconds since the frame before. With it, velocities are per second.
            event: Any text. The game placed the ball on purpose, so this step is not judged.
            held: The ball is not in flight, so it is not judged.
            removed: Blocks that something other than a ball took away.
        """
        if self._closed:
            raise CaromError("this recorder is closed")
        balls = self._balls.entries(ball, velocity, radius, held)
        own: dict[str, Any] = {"balls": balls}
        if dt is not None and (seconds := self._seconds(dt)) is not None:
            own["dt"] = seconds
        if event:
            own["event"] = as_text(event)
        if not isinstance(removed, bool | None) and (gone := self._blocks.ids_of(removed)):
            own["removed"] = gone
        lists = self._blocks.update(blocks), self._paddles.update(paddles)
        line = Line(msgspec.json.encode(own), len(balls), *lists)
        _check_size(line)
        if self._kept is None:
            self._write(line)
            return
        self._kept.append(line)
        is_first_ball = bool(balls) and not self._has_ball
        self._has_ball |= bool(balls)
        self._unsaved += 1
        # Now and then, so that even a game that is killed leaves its last frames on disk.
        is_due = is_first_ball or self._unsaved >= min(600, max(60, len(self._kept)))
        if self._autosaves and self._has_ball and is_due:
            self._unsaved = 0
            with contextlib.suppress(CaromError):
                self._file.replace(self._kept_text(self._kept))

    def save(self, path: disk.PathLike | None = None) -> Path:
        """Write the frames so far; with `keep`, those that are kept.

        After a save to the recorder's own file, `keep` no longer writes that file by itself.

        Args:
            path: Where to write a copy. Default: the recorder's own file.

        Returns:
            The file that has the frames. If the recorder's own is in use by another program or
            another game, this is a file beside it.

        Raises:
            CaromError: No frame has had a ball, or the file cannot be written.
        """
        target = self.path if path is None else Path(path).absolute()
        if not self._has_ball:
            raise CaromError("there is nothing to save: no frame has had a ball in it")
        if target != self.path and Path(os.path.realpath(target)) != self._file.path:
            self._save_copy(target)
            return target
        if self._kept is None:
            own = self._file.find()
        else:
            own = self._file.replace(self._kept_text(self._kept), asked=True)
            self._autosaves = False
        return target if own is None or own == self._file.path else own

    def close(self) -> None:
        """Finish the file. This is also done when Python exits."""
        if self._closed:
            return
        self._closed = True
        atexit.unregister(self._close_at_exit)
        try:
            if not self._has_ball:
                self._file.remove_if_empty()
                earlier = "; it still has an earlier run" * self.path.is_file()
                self._warn(f"{self.path} is not written, since no frame had a ball in it{earlier}")
            elif self._kept is not None and self._autosaves:
                self._file.replace(self._kept_text(self._kept), last=True)
        finally:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _close_at_exit(self) -> None:
        try:
            self.close()
        except CaromError as error:
            self._warn(str(error))

    def _warn(self, text: str) -> None:
        """A problem in the middle of a game is printed once, and does not end the game."""
        if text not in self._warned:
            self._warned.add(text)
            print(f"carom: {text}", file=sys.stderr)

    def _seconds(self, dt: Any) -> float | None:
        try:
            seconds = number(dt)
        except UNREADABLE:
            raise CaromError(f"dt: must be a number of seconds, not {dt!r:.60}") from None
        if 0 <= seconds <= limits.COORDINATE:
            return seconds
        self._warn(f"dt is left out where it is not from 0 to {limits.COORDINATE:,.0f} seconds")
        return None

    def _header_text(self) -> bytes:
        y_up = self._balls.y_up or self._blocks.y_up or self._paddles.y_up
        return self._header.text(y_up, self._warn)

    def _write(self, line: Line) -> None:
        if self._stopped:
            return
        if limit := self._budget.add(line):
            self._stop(f"a recording has at most {limit}")
            return
        text, self._previous = line.after(self._previous), line
        if not self._has_ball:
            self._before_first_ball += text
            if not line.balls:
                return
            text, self._has_ball = self._header_text() + self._before_first_ball, True
            self._before_first_ball.clear()
        try:
            self._file.append(text)
        except OSError as error:
            self._stop(error.strerror)

    def _stop(self, cause: str | None) -> None:
        self._warn(f"recording to {self.path} stops here: {cause}")
        self._stopped = True
        self._file.close()

    def _save_copy(self, target: Path) -> None:
        if self._kept is not None:
            backups.write(target, self._kept_text(self._kept), self._warn, "recording")
        elif own := self._file.find():
            copying = backups.replacing(target, self._warn, "recording")
            with copying as copy, own.open("rb") as recorded:
                copy.writelines(recorded)
        else:
            raise CaromError(f"cannot write {target}: this run is no longer in {self.path}")

    def _kept_text(self, kept: LastLines) -> bytes:
        return self._header_text() + b"".join(kept.texts())


def _check_size(line: Line) -> None:
    check_count("blocks", len(line.blocks.ids) + len(line.paddles.ids), limits.BLOCKS)
    parts = len(line.own) + len(line.blocks.json) + len(line.paddles.json)
    if parts + len(b',"blocks":,"paddles":\n') > limits.SCENE_BYTES:
        raise CaromError("this frame is past the limit of 20 MB a line; check its event text")
