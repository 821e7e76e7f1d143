"""What a watched game gives for one frame."""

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
