"""What a watched game gives when it is asked."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carom import Rect
from carom.run.stepping import SourceLine


class GamePicture(NamedTuple):
    rect: Rect
    pixels: NDArray[np.uint8]


class TracedFrame(NamedTuple):
    lines: list[SourceLine]
    picture: GamePicture | None
    """As the step begins."""
    trouble: str
    block_names: Mapping[str, str] = {}
    """By id: what the code calls its bricks, as the step begins."""


class Trouble(NamedTuple):
    """A syntax error, a crash, a hang or a missing file."""

    words: str
    place: tuple[str, int] | None
    """Its file and line, if those are known."""
    is_missing: bool = False

    @property
    def is_of_syntax(self) -> bool:
        return bool(re.search(r"\b(Syntax|Indentation|Tab)Error\b", self.words))

    @property
    def title(self) -> str:
        if self.is_missing:
            return "the file is missing"
        return "syntax error" if self.is_of_syntax else "the game crashes or hangs"
