"""Keep a game's earlier runs beside its recording, as in `run.old-2025-03-14-092653.jsonl`.

The time in the name is that of the file's last write. A file counts as an old run only while the
two agree, so one that a game still writes does not. A file of the user's is never deleted.
"""

import contextlib
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from carom import limits
from carom.files import backups, disk, receipts

_TIME = "%Y-%m-%d-%H%M%S"
_BALL = re.compile(rb'\{"position":(\[[^]]*\])([^}]*)\}')
_BYTES_SEARCHED = 20_000_000


class OldRun(NamedTuple):
    time: str
    number: int
    """From 1, among the runs that ended in the same second."""
    path: Path


def named_as_old(path: Path) -> list[OldRun]:
    """The files that have the name of an old run of `path`, oldest first."""
    pattern = re.compile(
        re.escape(_prefix(path)) + r"(\d{4}-\d\d-\d\d-\d{6})(?:-(\d+))?" + re.escape(path.suffix)
    )
    try:
        matches = map(pattern.fullmatch, os.listdir(path.parent))
    except OSError:
        return []
    return sorted(OldRun(m[1], int(m[2] or 1), path.with_name(m[0])) for m in matches if m)


def free_name(path: Path, written: float) -> Path:
    """For a run of `path` that was last written at this time."""
    when = _as_text(written)
    number = 1 + max((run.number for run in named_as_old(path) if run.time == when), default=0)
    return path.with_name(f"{_prefix(path)}{when}{f'-{number}' * (number > 1)}{path.suffix}")


def mark_as_old(path: Path, own: Path) -> None:
    """Make the time of `own` agree with its name again, after its game has written more."""
    for run in named_as_old(path):
        if run.path == own:
            written = time.mktime(time.strptime(run.time, _TIME))
            with contextlib.suppress(OSError):
                os.utime(own, (written, written))


def delete_oldest(path: Path) -> None:
    """Runs in which no ball moves, as at a title screen, are counted apart; one is kept."""
    room = {True: limits.OLD_RUNS, False: 1}
    for run in reversed(named_as_old(path)):
        with contextlib.suppress(OSError):  # it is open elsewhere; a later run will delete it
            if _as_text(run.path.lstat().st_mtime) == run.time:
                moves = _has_moving_ball(run.path)
                room[moves] -= 1
                if room[moves] < 0 and not backups.is_the_users(run.path, "recording"):
                    run.path.unlink()
                    receipts.forget(run.path)


@contextlib.contextmanager
def one_game_at_a_time(path: Path) -> Iterator[None]:
    """A lock, for games that start together. One that a killed game left is taken over."""
    lock = path.with_name(f".{_prefix(path)}lock")
    with contextlib.suppress(OSError):
        disk.retry(lock.mkdir, FileExistsError)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            lock.rmdir()


def _prefix(path: Path) -> str:
    return disk.short_stem(path) + ".old-"


def _as_text(seconds: float) -> str:
    return time.strftime(_TIME, time.localtime(max(0.0, seconds)))


def _has_moving_ball(path: Path) -> bool:
    """True also for a file that `Recorder` did not write, or that is too long to search."""
    has_ball, first_places = False, None
    with path.open("rb") as file:
        for line in file:
            balls = _BALL.findall(line)
            has_ball = has_ball or bool(balls)
            if places := [place for place, rest in balls if b'"held"' not in rest]:
                first_places = first_places or places
                if places != first_places:
                    return True
            if file.tell() > _BYTES_SEARCHED:
                return True
    return not has_ball
