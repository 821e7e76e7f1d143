"""Where in the run the picture is, and how it moves on."""

import math
from collections.abc import Callable
from dataclasses import dataclass

FRAMES_A_SECOND = 60
RATES = (1 / 120, 1 / 60, 1 / 30, 1 / 15, 1 / 8, 1 / 4, 1 / 2, 1.0, 2.0, 4.0)


@dataclass
class Playhead:
    frame: int = 0
    stage: int | None = None
    t: float | None = None
    playing: bool = False
    rate: float = 1.0
    stop_at_hit: bool = False
    stop_at_fault: bool = False
    stop_at_block: str | None = None

    def go(self, frame: int) -> None:
        self.frame, self.stage, self.t, self.playing = max(0, frame), None, None, False

    def advance(self, seconds: float, last_frame: int, stops_at: Callable[[int], bool]) -> None:
        """Play on. A frame that playback stops at is shown whole, as if stepped to."""
        now = self.frame - 1 + (1.0 if self.t is None else self.t)
        later = max(now, 0.0) + seconds * FRAMES_A_SECOND * self.rate
        for finished in range(math.floor(now + 1e-9) + 1, min(math.floor(later), last_frame) + 1):
            if stops_at(finished):
                self.go(finished)
                return
        self.frame = max(1, math.ceil(min(later, last_frame)))
        self.stage, self.t = None, min(later, last_frame) - self.frame + 1


def rate_name(rate: float) -> str:
    return f"{rate:g}×" if rate >= 1 else f"1/{round(1 / rate)}×"


def watchable_rate(speed: float, view_width: float) -> float:
    """Life size, unless the ball would then cross the view in under a second."""
    fitting = [rate for rate in RATES if rate <= 1 and speed * FRAMES_A_SECOND * rate <= view_width]
    return max(fitting, default=RATES[0])
