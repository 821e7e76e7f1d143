"""What the referee reports."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from carom.geometry import Vec
from carom.names import FAULTS


@dataclass(frozen=True)
class Finding:
    """A fault or a note. Equal findings hash alike.

    Attributes:
        kind: Such as "tunnel" or "late".
        frame, last_frame: The frames in which it begins and ends.
        blocks: The ids of the blocks that took part.
        message: What happened, and why if that is known.
        ball: The ball's number.
        key_frame: The frame that shows it best.
        point: Where to look, in pixels.
        cause: The name of its cause, or "" if the run gives too little evidence.
        surface: What it happened on: "brick", "paddle", "wall" or "".
        clarity: Of several with one cause, the highest makes the best example.
    """

    kind: str
    frame: int
    last_frame: int
    blocks: list[str] = field(hash=False)
    message: str
    ball: int = 0
    key_frame: int = 0
    point: Vec | None = None
    cause: str = ""
    surface: str = ""
    clarity: float = 0.0

    @property
    def severity(self) -> str:
        """Is "fault" for what a player would call a bug, and else "note"."""
        return "fault" if self.kind in FAULTS else "note"

    def to_dict(self) -> dict[str, Any]:
        """What `carom check --json` prints for it."""
        return {
            "kind": self.kind,
            "severity": self.severity,
            "frame": self.frame,
            "last_frame": self.last_frame,
            "blocks": list(self.blocks),
            "message": self.message,
            "ball": self.ball,
        }


class Diagnosis(NamedTuple):
    """The faults that have one cause, in order of frame."""

    faults: list[Finding]
    clearest: Finding

    @property
    def kinds(self) -> list[str]:
        """That of the clearest comes first."""
        return list(dict.fromkeys(fault.kind for fault in (self.clearest, *self.faults)))

    @property
    def count_in_words(self) -> str:
        return f"{len(self.faults):,} {'with one cause' if self.clearest.cause else 'alike'}"


def group_by_cause(findings: Iterable[Finding]) -> list[Diagnosis]:
    """Faults whose cause is not known go together if they are of one kind, on one surface."""
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        if finding.severity == "fault":
            groups.setdefault((finding.cause or finding.kind, finding.surface), []).append(finding)
    return [Diagnosis(faults, max(faults, key=lambda f: f.clarity)) for faults in groups.values()]
