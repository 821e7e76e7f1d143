"""Wait for a controller without taking the CPU from the thread or process that it waits for."""

import time
from collections.abc import Callable

from carom_visualizer.controller.controller import Controller


def wait_for(
    condition: Callable[[], object],
    draw_frame: Callable[[], object],
    controller: Controller,
    seconds: float = 60,
) -> None:
    start, bench = time.monotonic(), controller.bench
    while not condition():
        waited = time.monotonic() - start
        if waited > seconds:
            raise AssertionError("the controller never got there")
        draw_frame()
        needs_frames = (
            controller.play.active or bench.playhead.playing or not bench.analysis.settled
        )
        time.sleep(0.002 if needs_frames else min(0.002 + waited / 5, 0.1))
