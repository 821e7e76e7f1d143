"""Running a browser game: what watching costs a frame, and how long the commands take."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, closing
from functools import partial
from pathlib import Path

from carom_games.protocol import Job
from carom_games.running_game import RunningGame
from carom_games.runtimes import find_game
from carom_games.runtimes.browser.chromium import Browser, find_browser
from carom_games.runtimes.browser.devtools import DevTools
from carom_visualizer.presets import example_game
from tools.bench.measuring import Row, in_turn

_SECONDS = 4
_COUNTER = (
    b"<script>var laps = 0; (function lap() { laps++; requestAnimationFrame(lap); })()</script>"
)


def _frame_time(tools: DevTools, session: str, wait: Callable[[float], object]) -> float:
    """Give the processor time of the page's main thread for a frame, at the screen's own pace."""

    def read_after(seconds: float) -> tuple[float, int]:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            wait(0.1)
        metrics = tools.call("Performance.getMetrics", session)["metrics"]
        laps = tools.call("Runtime.evaluate", session, expression="laps")["result"]["value"]
        return next(m["value"] for m in metrics if m["name"] == "ThreadTime"), laps

    tools.call("Performance.enable", session)
    (began, first), (ended, last) = read_after(2), read_after(_SECONDS)
    return (ended - began) / (last - first)


def _cost_of_watching(page: Path) -> float:
    with RunningGame(find_game(page), Job("hand", 0)) as game:
        tab = vars(game._connection)
        watched = _frame_time(tab["_tools"], tab["_session"], game.poll)
    with closing(Browser(find_browser(), is_shown=True)) as browser:
        session = browser.open_page().session
        browser.tools.call("Page.navigate", session, url=page.resolve().as_uri())
        return watched - _frame_time(browser.tools, session, time.sleep)


def browser_games() -> Iterator[Row]:
    """Time the browser example. The commands are timed whole.

    Watching is the processor time of the page's main thread for a frame, in a window at 60 Hz, less
    its time without Carom.
    """
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("counted.html").write_bytes(example_game(".html") + _COUNTER)
        cost = statistics.median(_cost_of_watching(Path("counted.html")) for _ in range(3))
        yield Row("Watching the browser example, a frame", cost, "The limit", 0.001, 1, "µs")
        Path("game.html").write_bytes(example_game(".html"))
        for words, most in (("check --game", 1), ("fix", None)):
            command = sys.executable, "-m", "carom_visualizer", *words.split(), "game.html"
            seconds = in_turn(partial(subprocess.run, command, capture_output=True), rounds=3)[0]
            beside = "The limit" if most else "The limit of a check"
            yield Row(f"`carom {words}` of the browser example", seconds, beside, 10, most)
