"""What the user has picked: always a ball, and at most one block or note."""

from typing import NamedTuple


class Selection(NamedTuple):
    ball: int = 0
    block: str | None = None
    note: int | None = None
    note_is_new: bool = False
    """Its words are yet to be typed."""

    @property
    def kind(self) -> str:
        """What Duplicate and Delete act on."""
        return "note" if self.note is not None else "block" if self.block else "ball"

    def within(self, balls: int, notes: int) -> "Selection":
        """Without what the scene no longer has."""
        note = self.note if self.note is not None and self.note < notes else None
        return self._replace(ball=min(self.ball, balls - 1), note=note)
