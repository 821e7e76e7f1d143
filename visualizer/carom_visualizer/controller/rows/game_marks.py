"""The timeline's marks for a watched game's faults, in the colours of their verdicts."""

from typing import NamedTuple

from carom import Finding
from carom_games.blame.grouping import group_by_line
from carom_games.verify.verdicts import STATUS_WORDS
from carom_visualizer.controller.rows.game_findings import ROLES, origin_of, status_of
from carom_visualizer.controller.rows.track import NEAR_A_MARK, NEW_SHOT_FRAMES, Track
from carom_visualizer.workbench.own_game import OwnGame

_MOST_NEW_SHOTS = 8
_LEAST_FIRST = ("mended", "unknown", "not-reached", "", "present", "new")
"""Where marks lie together, the last of these is on top."""


class FaultMark(NamedTuple):
    offset: float
    fault: Finding
    status: str

    @property
    def role(self) -> str:
        return ROLES.get(self.status, "fail")


def list_new_shots(own: OwnGame) -> list[Finding]:
    """Pick one new fault of a test shot for each line. The run has no frame for them."""
    if not ((result := own.recheck) and own.is_recorded_on_show):
        return []
    groups = group_by_line(filter(result.aim_of, result.new_faults), result.new_code)
    return [group.clearest for group in groups[:_MOST_NEW_SHOTS]]


def fault_marks(own: OwnGame, track: Track, new_shots: list[Finding]) -> list[FaultMark]:
    """Give at most one for every few pixels, in the order to draw them."""
    result, last = own.recheck, own.recorded.last_frame
    in_play = [f for f in result.new_faults if not result.aim_of(f)] if result else []
    frames = {fault: float(fault.key_frame) for fault in (*own.analysis.faults, *in_play)}
    frames |= {fault: last + (n + 0.5) * NEW_SHOT_FRAMES for n, fault in enumerate(new_shots)}
    marks = [FaultMark(track.offset_of(at), f, status_of(own, f)) for f, at in frames.items()]
    marks.sort(key=_rank)
    return sorted({mark.offset // 4: mark for mark in marks}.values(), key=_rank)


def _rank(mark: FaultMark) -> int:
    return _LEAST_FIRST.index(mark.status)


def mark_near(marks: list[FaultMark], offset: float) -> FaultMark | None:
    mark = min(reversed(marks), key=lambda mark: abs(mark.offset - offset), default=None)
    return mark if mark and abs(mark.offset - offset) <= NEAR_A_MARK + 3 else None


def describe_mark(own: OwnGame, mark: FaultMark) -> str:
    words = {**{str(status): said for status, said in STATUS_WORDS.items()}, "new": "new"}
    parts = origin_of(own, mark.fault), mark.fault.kind, words.get(mark.status)
    return ": ".join(filter(None, parts))
