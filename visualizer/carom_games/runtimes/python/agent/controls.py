"""The keys and the mouse, as Carom holds them in an unattended game."""

from __future__ import annotations

from typing import NamedTuple


class Controls(NamedTuple):
    keys: frozenset[str] = frozenset()
    mouse: tuple[float, float] | None = None
    button: bool = False
