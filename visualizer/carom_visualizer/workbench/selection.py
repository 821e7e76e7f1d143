"""What the user has picked: always a ball, and at most one block, note or drawing."""

from typing import NamedTuple

from carom import Scene


class Selection(NamedTuple):
    ball: int = 0
    block: str | None = None
    note: int | None = None
    note_is_new: bool = False
    """Its words are yet to be typed."""
    drawing: str | None = None

    @property
    def kind(self) -> str:
        """What Duplicate and Delete act on."""
        if self.drawing:
            return "drawing"
        return "note" if self.note is not None else "block" if self.block else "ball"

    def within(self, balls: int, scene: Scene) -> "Selection":
        """Without what the scene no longer has."""
        note = self.note if self.note is not None and self.note < len(scene.notes) else None
        drawing = next((d.name for d in scene.markup.drawings if d.name == self.drawing), None)
        return self._replace(ball=min(self.ball, balls - 1), note=note, drawing=drawing)
