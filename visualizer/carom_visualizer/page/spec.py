"""What a page carries about each of its figures, for Python to open in the browser."""

from typing import Any

import msgspec

from carom.plugin.packing import PackedSolver


class Opening(msgspec.Struct):
    """A scene, and the number that its own state has on the timeline."""

    scene: dict[str, Any]
    first_frame: int = 0
    frames: tuple[int, int] | None = None
    """The first and the last that can be shown, if the scene holds an excerpt of a run."""
    working: bytes = b""
    """What a user's solver said of those frames, if one made them."""
    leaves_faults_out: bool = False
    solver: PackedSolver | None = None
    """The author's own, which runs the scene in place of a built-in one."""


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
