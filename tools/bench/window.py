"""The window beside a bare pyglet-and-ImGui program, and export beside its rasteriser."""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import carom
from carom_visualizer import shot
from carom_visualizer.export.raster import rasterise
from carom_visualizer.sources import Source
from tools.bench.measuring import Row, in_turn
from tools.driver import Driver
from tools.levels import level

_LAUNCH = """
import os
from carom_visualizer.cli import main
from carom_visualizer.window.app import App
def first_picture(app):
    app.frame()
    print("shown", flush=True)
    os._exit(0)
App.run = first_picture
main([])
"""


class Frame(NamedTuple):
    whole: float
    main_thread: float
    """Its own processor time, which leaves out the threads that fill in the pixels."""


def _median(frames: Iterable[Frame]) -> Frame:
    return Frame(*map(statistics.median, zip(*frames, strict=True)))


def _bare(backend: str) -> subprocess.Popen[str]:
    program = subprocess.Popen(
        [sys.executable, Path(__file__).with_name("bare.py"), backend],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd="/",
        env=os.environ | {"PYTHONSAFEPATH": "1"},
    )
    assert program.stdout
    assert program.stdout.readline() == "shown\n"
    return program


def _bare_frame(backend: str) -> float:
    return float(_bare(backend).communicate("150\n")[0])


def _median_frame(driver: Driver, each: Callable[[int], None], count: int = 150) -> Frame:
    from pyglet import gl

    times = []
    for number in range(count):
        began, own = time.perf_counter(), time.thread_time()
        each(number)
        driver.frames()
        gl.glFinish()
        times.append(Frame(time.perf_counter() - began, time.thread_time() - own))
    return _median(times)


def _opened(blocks: int, frames: int = 600, solver: str = "exact") -> Driver:
    scene = level(blocks, health=1).replace(solver=solver, frames=frames, view=carom.View(frame=1))
    driver = Driver(Source("level", scene))
    driver.until(lambda: driver.bench.analysis.settled)
    driver.key("f")
    return driver


def _drag_frame(open_window: Callable[[], Driver], least_hits: int = 2) -> Frame:
    driver = open_window()
    start = driver.at(driver.bench.scene.balls[0].position)
    driver.press(start)
    scenes = set()

    def wiggle(number: int) -> None:
        scenes.add(driver.bench.scene.balls)
        driver.app.host.on_mouse_motion(
            start.x + 40 * math.sin(number / 7), 720 - start.y + 4 * math.cos(number / 5)
        )

    median = _median_frame(driver, wiggle)
    assert len(scenes) > 100, "the ball was not being dragged"
    assert len(driver.bench.run.hits) >= least_hits, "the path ahead was not being worked out"
    driver.close()
    return median


def _scrub_frame() -> Frame:
    driver = _opened(100, frames=100_000)
    driver.press("track")
    seen = set()

    def scrub(number: int) -> None:
        seen.add(driver.bench.frame)
        driver.app.host.on_mouse_motion(20 + number * 379 % 1240, 30)

    median = _median_frame(driver, scrub)
    assert max(seen) > 90_000, "the run was not being scrubbed"
    driver.close()
    return median


def frames() -> Iterator[Row]:
    """Time a frame from input to `glFinish`, with the default panels.

    The ball is dragged up to 6 px a frame. The main thread's time is its own processor time,
    without llvmpipe's threads. The targets are set against the stock backend. The native renderer
    is faster, so it is the stricter comparison.
    """
    works = (
        partial(_drag_frame, partial(_opened, 100)),
        partial(_drag_frame, partial(_opened, 100, solver="clamp-dot")),
        partial(_drag_frame, partial(Driver, "corner"), least_hits=0),
        partial(_drag_frame, partial(_opened, 10_000)),
        _scrub_frame,
    )
    rounds = [
        (_bare_frame("stock"), _bare_frame("native"), *(work() for work in works)) for _ in range(5)
    ]
    stocks, natives, *ours = zip(*rounds, strict=True)
    stock, native = statistics.median(stocks), statistics.median(natives)
    small, judged, corner, large, scrub = map(_median, ours)
    bare = "A bare frame, stock backend"
    yield Row("A frame during a drag, 100 blocks", small.whole, bare, stock, 3)
    yield Row("The same", small.whole, "A bare frame, native renderer", native, None)
    yield Row("Its main thread's own time", small.main_thread, bare, stock, 2)
    for words, frame in (("100 blocks under `clamp-dot`", judged), ("the preset `corner`", corner)):
        yield Row(f"A frame during a drag, {words}", frame.whole, bare, stock, None)
        yield Row("Its main thread's own time", frame.main_thread, bare, stock, None)
    beside = "The 100-block frame", small.whole, 2
    yield Row("A frame during a drag, 10,000 blocks", large.whole, *beside)
    yield Row("A frame while scrubbing 100,000 frames", scrub.whole, *beside)


def launch() -> Iterator[Row]:
    """Time a new process, with its bytecode already compiled, until its first frame is shown."""

    def ours() -> None:
        assert subprocess.check_output([sys.executable, "-c", _LAUNCH], text=True) == "shown\n"

    def bare(backend: str) -> None:
        program = _bare(backend)
        program.kill()
        program.communicate()

    carom_time, stock, native = in_turn(
        ours, partial(bare, "stock"), partial(bare, "native"), rounds=9
    )
    yield Row("Launch to first picture", carom_time, "A bare program, stock backend", stock, 1.5)
    yield Row("The same", carom_time, "A bare program, native renderer", native, None)


def idle() -> Iterator[Row]:
    """Measure the processor use of the process over five seconds, on the preset `level`."""
    program = subprocess.Popen([sys.executable, "-m", "carom_visualizer", "level"])

    def share(seconds: float = 5) -> float:
        def used() -> float:
            fields = Path(f"/proc/{program.pid}/stat").read_text().rpartition(")")[2].split()
            return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

        before = used()
        time.sleep(seconds)
        return (used() - before) / seconds

    try:
        subprocess.run(
            ["xdotool", "search", "--sync", "--onlyvisible", "--name", "Carom", "windowfocus"],
            check=True,
            timeout=30,
        )
        time.sleep(3)
        paused = share()
        subprocess.run(["xdotool", "key", "space"], check=True)
        playing = share()
    finally:
        program.kill()
        program.wait()
    yield Row("CPU, paused and untouched", paused, "Playing", playing, 0.1, "%")


def export() -> Iterator[Row]:
    """Time the way from a preset's name to a PNG's bytes."""
    svg = shot("corner").svg()
    ours, theirs = in_turn(lambda: shot("corner").png(), partial(rasterise, svg), rounds=15)
    yield Row("A 1200×675 PNG, from its preset", ours, "resvg on that SVG", theirs, 3)


def hunt() -> Iterator[Row]:
    """Time the whole command with its defaults, with its shrinking and its figures."""
    with tempfile.TemporaryDirectory() as folder:
        command = [
            sys.executable,
            "-m",
            "carom_visualizer",
            "hunt",
            "--solver",
            "clamp-dot-first",
            "--out",
            folder,
        ]
        (seconds,) = in_turn(partial(subprocess.run, command, stdout=subprocess.DEVNULL), rounds=3)
    yield Row("`carom hunt --solver clamp-dot-first`", seconds, "The limit", 15, 1)


def _first_map(preset: str) -> float:
    driver = Driver(preset)
    explorer = driver.app.controller.explorer
    began = time.perf_counter()
    explorer.show_map("starts")
    driver.until(lambda: explorer.fault_map and explorer.fault_map.codes.all())
    seconds = time.perf_counter() - began
    driver.close()
    return seconds


def fault_map() -> Iterator[Row]:
    """Time from turning the map on, in a new window, until each visible cell has a verdict."""
    for preset in ("corner", "level"):
        seconds = statistics.median(_first_map(preset) for _ in range(3))
        yield Row(f"A whole, coarse fault map of `{preset}`", seconds, "The limit", 0.5, 1)
