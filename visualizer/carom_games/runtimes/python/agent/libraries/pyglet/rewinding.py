"""Say which of pyglet's and arcade's objects a rewind leaves alone, and when it cannot hold."""

from __future__ import annotations

import re

from ...rewind.rewinder import Rewinder
from ...rewind.savers import CannotRewind, Undo
from .drawing import is_in_source, reads_pixels

_OUTSIDE_PLAY = (
    *("pyglet.canvas", "pyglet.display", "pyglet.font", "pyglet.gl", "pyglet.graphics"),
    *("pyglet.image", "pyglet.libs", "pyglet.media.drivers", "pyglet.resource", "PIL"),
    *("arcade.context", "arcade.gl", "arcade.texture"),
)
"""Modules whose objects mirror what the system or OpenGL holds, or do not change."""
_MAKES_VERTICES = re.compile(r"\bvertex_list(_indexed)?\(|\.add(_indexed)?\([^)]*\bGL_")


class _ByModule(type):
    def __subclasscheck__(cls, kind: type) -> bool:
        return str(kind.__module__).startswith(_OUTSIDE_PLAY)


class _OutsidePlay(metaclass=_ByModule):
    """Counts as a base of every class in those modules, even of one that is not yet imported."""


def add_rules(rewinder: Rewinder) -> None:
    rewinder.skip(_OutsidePlay)
    rewinder.trust("ctypes", "_ctypes", "pyglet")  # a window holds the system's handles
    rewinder.add_parts(_refuse_state_in_opengl)


def _refuse_state_in_opengl() -> Undo:
    if reads_pixels():
        raise CannotRewind("it reads pixels back from OpenGL")
    if is_in_source(_MAKES_VERTICES):
        raise CannotRewind("it keeps vertex lists of its own in OpenGL")
    return lambda: None
