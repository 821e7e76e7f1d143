"""What a page carries about each of its figures, for Python to open in the browser."""

from typing import Any

import msgspec


class Opening(msgspec.Struct):
    """A scene, and the number that its own state has on the timeline."""

    scene: dict[str, Any]
    first_frame: int = 0


class LessonPlace(msgspec.Struct):
    data: dict[str, Any] | None
    """The page has it once for all its steps, and puts it here as it opens one."""
    name: str
    key: str
    step: int
    levels: list[dict[str, Any]] = []
    """For a step whose code can be played."""


class Spec(msgspec.Struct, kw_only=True):
    """One of `opening` and `lesson` is given."""

    opening: Opening | None = None
    lesson: LessonPlace | None = None
    theme: str | None = None
    shape: float | None = None
    """The wide picture's height over its width."""
    ball: int = 0
    split: bool = True
    decimals: int = 2
    table: bool = False
    legend: bool = True
    caveat: str = ""
    """Said when it goes live, if that is not under the code that made the picture."""
