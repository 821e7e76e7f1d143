"""Where in the run the picture is, and how it moves on."""

import math
from collections.abc import Callable
from typing import NamedTuple

FRAMES_A_SECOND = 60
RATES = (1 / 120, 1 / 60, 1 / 30, 1 / 15, 1 / 8, 1 / 4, 1 / 2, 1.0, 2.0, 4.0)


class Stops(NamedTuple):
    """Where playback stops by itself."""

    at_hit: bool = False
    at_fault: bool = False
    at_block: str | None = None

    @property
    def any(self) -> bool:
        return self.at_hit or self.at_fault or self.at_block is not None


class Playhead(NamedTuple):
    frame: int = 0
    stage: int | None = None
    t: float | None = None
    playing: bool = False
    rate: float = 1.0
    stops: Stops = Stops()

    def at(self, frame: int) -> "Playhead":
        """Paused on the whole step."""
        return self._replace(frame=frame, stage=None, t=None, playing=False)

    def advanced(
        self, seconds: float, first: int, last: int, stops_at: Callable[[int], bool]
    ) -> "Playhead":
        """A frame that playback stops at is shown whole, as if stepped to."""
        now = self.frame - 1 + (1.0 if self.t is None else self.t)
        later = min(max(now, first) + seconds * FRAMES_A_SECOND * self.rate, last)
        for finished in range(math.floor(now + 1e-9) + 1, math.floor(later) + 1):
            if stops_at(finished):
                return self.at(finished)
        frame = max(first + 1, math.ceil(later))
        return self._replace(frame=frame, stage=None, t=later - frame + 1)


def rate_name(rate: float) -> str:
    return f"{rate:g}×" if rate >= 1 else f"1/{round(1 / rate)}×"


def watchable_rate(speed: float, view_width: float) -> float:
    """Real time, unless the ball would then cross the view in under a second."""
    fitting = [rate for rate in RATES if rate <= 1 and speed * FRAMES_A_SECOND * rate <= view_width]
    return max(fitting, default=RATES[0])
