"""What a check of changed code says: a verdict for each old fault, and the new faults."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from carom.geometry import Point
from carom.referee import Finding
from carom.run.recording import Recording
from carom.solvers.contacts import sunk_in
from carom_games.recording.stored_shots import Shot
from carom_games.recording.watched_run import Code, CodeLine, FaultKey, key_of

Status = Literal["present", "mended", "not-reached"]
"""As the JSON has them."""
STATUS_WORDS: dict[Status, str] = {
    "mended": "fixed",
    "present": "still there",
    "not-reached": "not reached",
}


class Verdict(NamedTuple):
    status: Status
    remark: str = ""
    path: Sequence[Point] = ()
    """Where the ball goes now, if it is fixed."""
    code: Sequence[CodeLine] = ()


def judge_pass(fault: Finding, run: Recording, ball: int, frames: range) -> Verdict | None:
    """A wrong bounce is not fixed by none, though the referee lets a clipped corner go."""
    if fault.kind not in ("wrong-side", "stuck") or fault.surface != "brick":
        return None

    def is_in_a_brick(frame: int) -> bool:
        now = run.ball_at(frame, ball)
        holders = sunk_in(now, run.blocks_at(frame)) if now else ()
        return any(not (block.wall or block.paddle) for block in holders)

    touches = {f for f in frames if is_in_a_brick(f) or (f > frames[0] and f in run.hits)}
    near = (f for f in frames[1:] if touches & {f - 1, f, f + 1})
    if not touches or any(run.motion.turns[frame, ball] for frame in near):
        return None
    return Verdict("not-reached", "the ball now passes through, with no bounce")


class ShotResult(NamedTuple):
    shot: Shot
    fault: str
    """Its kind. Empty if the shot was good."""
    surface: str
    """What the fault was on, which may not be what it was fired at."""

    @classmethod
    def of(cls, shot: Shot, fault_class: str) -> "ShotResult":
        kind, _, surface = fault_class.partition(" ")
        # To the referee, a slanted wall is a brick that never breaks.
        is_slant = surface == "brick" and shot.surface == "wall" and shot.normal
        return cls(shot, kind, shot.surface if is_slant or not surface else surface)


class NewShot(NamedTuple):
    shot: Shot
    first_frame: int
    """In the numbering of its fault and that fault's lines."""


@dataclass
class Recheck:
    verdicts: dict[FaultKey, Verdict] = field(default_factory=dict)
    differs_from: int | None = None
    """The first frame in which a plain replay is not as the recording."""
    new_faults: list[Finding] = field(default_factory=list)
    """Those of the plain replay after that frame, and then those of test shots that were good."""
    new_code: Code = field(default_factory=dict)
    new_shots: dict[FaultKey, NewShot] = field(default_factory=dict)
    """The test shot of each new fault that one has met."""
    shots: list[ShotResult] = field(default_factory=list)
    """All that were fired again, and could be judged."""
    lacks: str = ""
    held_back: str = ""
    tested: str = ""
    """These three are sentences, or empty."""
    untested: str = ""
    """Why the paddle or the bricks could not be tested."""
    may_differ_by_lack: bool = False
    """The replay's new path may come from the input that it lacks, and not from the code."""
    trouble: str = ""
    """How the code crashed or hung, where the recorded code did not."""
    has_untried_line: bool = False
    """None of the faults of some line could be tried."""

    def count(self, status: Status) -> int:
        return sum(verdict.status == status for verdict in self.verdicts.values())

    def aim_of(self, new_fault: Finding) -> str:
        """Say what its test shot was fired at. Empty if the replay met it."""
        fired = self.new_shots.get(key_of(new_fault))
        return fired.shot.aim if fired else ""

    @property
    def has_faults(self) -> bool:
        return bool(self.count("present") or self.new_faults)

    @property
    def is_unsure(self) -> bool:
        """The code crashed, the replay was incomplete, or something could not be tried."""
        return bool(
            self.trouble or self.may_differ_by_lack or self.untested or self.has_untried_line
        )

    @property
    def in_words(self) -> str:
        """Count the verdicts, as in "3 fixed, 1 still there, 2 new"."""
        counts = [(self.count(status), words) for status, words in STATUS_WORDS.items()]
        counts.append((len(self.new_faults), "new"))
        return ", ".join(f"{count:,} {words}" for count, words in counts if count)
