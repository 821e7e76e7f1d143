"""What the referee reports."""

from dataclasses import dataclass
from typing import Any

from carom.geometry import Vec
from carom.names import FAULTS


@dataclass(frozen=True)
class Finding:
    """A fault or a note. It also answers to `finding["kind"]`, as its JSON does."""

    kind: str
    frame: int
    last_frame: int
    blocks: list[str]
    message: str
    ball: int = 0
    telling_frame: int = 0
    """The frame that shows it best."""
    point: Vec | None = None
    """Where to look."""

    @property
    def severity(self) -> str:
        return "fault" if self.kind in FAULTS else "note"

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "severity": self.severity,
            "frame": self.frame,
            "last_frame": self.last_frame,
            "blocks": list(self.blocks),
            "message": self.message,
            "ball": self.ball,
        }

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]
