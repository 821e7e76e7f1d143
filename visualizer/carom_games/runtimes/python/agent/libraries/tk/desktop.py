"""What the parts of the Tk adapter share."""

from __future__ import annotations

import contextlib
from functools import lru_cache
from typing import Any, Callable, Iterator, Sequence

from ...session import Session
from .journal import Journal


class Desktop:
    def __init__(self, session: Session) -> None:
        tape = session.tape
        self.is_first_edition = tape.state("tk edition", lambda: 1 if tape.plays else 2) == 1
        """The tape names no edition. It has fewer kinds of callback, and of frame in turtle."""
        self.roots: list[Any] = []
        self.journal = Journal()
        self.parts: list[object] = []
        """The adapter's other objects that change in play. A rewind finds them here."""
        self.counts: dict[str, int] = {}
        """For numbering the commands of one widget."""
        self.buttons: dict[str, Any] = {}
        """By the name of their command."""
        self.is_asking = False
        """A dialog is open. Only its answer is taped."""
        self.is_muted = False
        """Carom is setting Tk's variables, and the game's traces must not hear of it."""

        # With no window, Tk knows none of the rest.
        self.focus: Any = None
        self.grab: Any = None
        self.clipboard: str | None = None
        self.awaited: dict[str, int] = {}
        """How often each variable that the game waits for has been set."""
        self.current: dict[str, int] = {}
        """By canvas, the item under the mouse, which Tk gives the tag "current"."""
        self.sizes: dict[str, tuple[int, int]] = {}
        """What the game asked for, by window."""
        self.field: Any = None
        """The canvas on which the game is played."""
        self.turtle_scale: tuple[float, float] | None = None
        """Pixels to one of turtle's units, if `field` is turtle's."""
        self.turtle_box: Callable[[int], Sequence[float] | None] = lambda item: None
        """Gives the corners of the turtle that has this item, which is not drawn."""
        self.last_readings: dict[str, Any] = {}
        """By channel: Tk's answer, and the tape's. The tape's holds until Tk's changes."""

    @contextlib.contextmanager
    def muted(self) -> Iterator[None]:
        before, self.is_muted = self.is_muted, True
        try:
            yield
        finally:
            self.is_muted = before


@lru_cache(maxsize=None)
def desktop_of(session: Session) -> Desktop:
    return Desktop(session)


def exists(widget: Any) -> bool:
    """Say whether a widget is still there. Unlike `winfo_exists`, this works with no Tk left."""
    return widget is not None and "_carom_is_gone" not in vars(widget)


def is_within(widget: Any, outer: Any) -> bool:
    while widget is not None and widget is not outer:
        widget = widget.master
    return widget is not None
