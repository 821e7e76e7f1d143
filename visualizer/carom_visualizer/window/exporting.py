"""Pictures from the window. They are made in the background, and each says where it went."""

from __future__ import annotations

import dataclasses
import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from carom_visualizer.embedding import png_with_scene
from carom_visualizer.export.options import Options
from carom_visualizer.export.picture import Picture, check_ending
from carom_visualizer.window import gl_screen
from carom_visualizer.workbench import saving
from carom_visualizer.workbench.background import Background

if TYPE_CHECKING:
    from carom_visualizer.window.app import App


class Export(Background):
    def __init__(self, path: Path, work: Iterator[object]) -> None:
        super().__init__(work)
        self.path = path

    @property
    def words(self) -> str:
        return f"Exporting {self.path.name}… {self.progress:.0%}"


class Exports:
    def __init__(self, app: App) -> None:
        self.app = app
        self.options = Options()
        self.own_theme = False
        """Has the user picked a theme for pictures? Until then, F12 saves what is on screen."""
        self.running: list[Export] = []
        self._waiting: list[Callable[[], None]] = []
        self.capture_in = 0
        """Frames until the whole window is saved: a menu needs a few to close."""

    def picture(self, options: Options, detached: bool = True) -> Picture:
        app = self.app
        extras: dict[str, Any] = app.explorer.drawing()
        if app.course:
            extras["overlay"] = app.course.drawing(None)
        if not self.own_theme:
            options = dataclasses.replace(options, theme=app.bench.look.theme.name)
        return saving.picture(app.bench, options, detached, **extras)

    def quick_save(self) -> None:
        """One key press, to a new file."""
        if self._waits_for_the_map(self.quick_save):
            return
        with self.app.bench.reporting():
            picture = self.picture(dataclasses.replace(self.options, strip=None, frames=None))
            self._start_new("", picture.png)

    def _waits_for_the_map(self, export: Callable[[], None]) -> bool:
        fault_map = self.app.explorer.fault_map
        if fault_map and fault_map.progress < 1:
            self._waiting.append(export)
            self.app.bench.say("The picture will be saved when the fault map is finished.")
        return bool(fault_map and fault_map.progress < 1)

    def save_as(self, path: Path, options: Options) -> None:
        if self._waits_for_the_map(lambda: self.save_as(path, options)):
            return
        with self.app.bench.reporting():
            check_ending(path)
            self.running.append(Export(path, self.picture(options).saving(path)))

    def save_window(self) -> None:
        self.capture_in = 3
        self.app.host.wake()

    def capture_window(self) -> None:
        """Call with the finished picture still in the back buffer."""
        self.capture_in -= 1
        if self.capture_in != 0:
            return
        size, pixels = gl_screen.pixels()

        with self.app.bench.reporting():
            scene = saving.scene_to_save(self.app.bench)

            def encode() -> bytes:
                from PIL import Image

                Image.frombytes("RGB", size, pixels, "raw", "RGBX", 0, -1).save(
                    png := io.BytesIO(), "PNG"
                )
                return png_with_scene(png.getvalue(), scene)

            self._start_new("-window", encode)

    def _start_new(self, suffix: str, make: Callable[[], bytes]) -> None:
        path = saving.fresh_name(
            self.app.bench, f"{suffix}.png", [export.path for export in self.running]
        )

        def work() -> Iterator[float]:
            saving.write_new(path, make())
            yield 1.0

        self.running.append(Export(path, work()))

    def tick(self) -> bool:
        waiting, self._waiting = self._waiting, []
        for start in waiting:
            start()
        for export in [export for export in self.running if not export.running]:
            self.running.remove(export)
            if export.error:
                self.app.bench.say(export.error, is_error=True)
            else:
                self.app.bench.say(
                    "The export was cancelled." if export.cancelled else f"Saved {export.path}"
                )
            self.app.host.wake()
        return bool(self.running or self._waiting)

    def finish(self) -> None:
        for export in self.running:
            export.wait()
