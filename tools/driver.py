"""Drive the real window with the system's own events, and read its pixels."""

import sys
from collections.abc import Callable

from PIL import Image

from carom import Vec
from carom.geometry import Point
from carom_visualizer.sources import Source, open_source
from tools.waiting import wait_for

if sys.platform == "win32":
    from tools import desktop_windows as desktop
else:
    from tools import desktop_x11 as desktop


class Driver:
    """The app runs in this process, a frame at a time, so its state can be read between frames."""

    def __init__(
        self,
        source: str | Source = "corner",
        solver: str | None = None,
        size: tuple[int, int] = (1280, 720),
    ) -> None:
        from carom_visualizer.window.app import App  # it needs DISPLAY as it is imported

        from carom_visualizer.window.widgets import places  # isort: skip

        from pyglet.app import platform_event_loop

        self._event_loop = platform_event_loop
        places.clear()
        self.places = places
        opened = open_source(source) if isinstance(source, str) else source
        self.app = App(opened, opened.solver(solver), size)
        self.bench, self.window = self.app.bench, self.app.host.window
        # As the real loop does. Windows sends a paint message again for as long as it is queued.
        self.window.dispatch_events()
        self.window._enable_event_queue = False
        self.window.set_location(0, 0)
        self.frames(3)
        self.focus()
        self.xdo("mousemove", size[0] // 2, 8)

    def close(self) -> None:
        desktop.send(self.window, ["mouseup", "1", "keyup", "shift"])
        self.app.close()

    def frames(self, count: int = 1) -> None:
        for _ in range(count):
            self._event_loop.step(0)  # as the real loop does: it also answers for the clipboard
            self.window.dispatch_events()
            self.app.poll()
            self.app.frame()

    def until(self, condition: Callable[[], object], seconds: float = 60) -> None:
        wait_for(condition, self.frames, self.app.controller, seconds)
        self.frames(2)

    def xdo(self, *words: object, frames: int = 4) -> None:
        """The words are xdotool's, on Windows too."""
        desktop.send(self.window, [str(word) for word in words])
        self.frames(frames)

    def focus(self) -> None:
        desktop.focus(self.window)

    def resize(self, width: int, height: int) -> None:
        """From outside, as a user does. pyglet treats its own `set_size` differently."""
        scale = self.window.scale
        desktop.resize(self.window, round(width * scale), round(height * scale))
        self.until(lambda: self.window.get_size() == (width, height))

    def hide_and_show(self) -> None:
        for shown in (False, True):
            desktop.show(self.window, shown)
            self.frames(4)

    def copy_elsewhere(self, text: str) -> None:
        """Copy as another program would."""
        desktop.copy(text)
        self.until(lambda: self.app.host.clipboard() == text)

    def paste_elsewhere(self) -> str:
        """What another program would get from the clipboard."""
        return desktop.paste(self.until)

    def place(self, target: str | Point) -> Vec:
        """The middle of a named control, or a point of the window."""
        return self.places[target].centre if isinstance(target, str) else Vec(*target)

    def at(self, point: Point) -> Vec:
        """Where a point of the scene is in the window."""
        return self.bench.camera.to_screen(point)

    def move(self, target: str | Point, frames: int = 3) -> None:
        x, y = self.place(target)
        self.xdo("mousemove", round(x), round(y), frames=frames)

    def click(self, target: str | Point, button: int = 1) -> None:
        self.move(target)
        self.xdo("click", button, frames=6)

    def press(self, target: str | Point, button: int = 1) -> None:
        self.move(target)
        self.xdo("mousedown", button, frames=2)

    def release(self, button: int = 1) -> None:
        self.xdo("mouseup", button)

    def drag(self, start: str | Point, end: Point, button: int = 1, shift: bool = False) -> None:
        origin = self.place(start)
        self.press(origin, button)
        if shift:
            self.xdo("keydown", "shift")
        self.move((origin + end) / 2)
        self.move(end)
        self.release(button)
        if shift:
            self.xdo("keyup", "shift")

    def key(self, *chords: str) -> None:
        for chord in chords:
            self.xdo("key", chord, frames=4 + 2 * chord.count("+"))

    def type(self, text: str) -> None:
        self.xdo("type", "--delay", 1, "--", text, frames=3 * len(text) + 4)

    def enter(self, field: str, text: str) -> None:
        self.click(field)
        self.type(text)
        self.key("Return")

    def pick(self, choice: str, option: str) -> None:
        self.click(choice)
        self.click(f"{choice}:{option}")

    def screenshot(self) -> Image.Image:
        return desktop.screenshot(self.window, lambda: self.frames(2))
