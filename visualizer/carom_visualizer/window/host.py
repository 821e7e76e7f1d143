"""A pyglet window that feeds ImGui its input, and shows what ImGui draws."""

import contextlib
import time
from collections.abc import Callable
from typing import Any

import pyglet

from carom_visualizer import system
from carom_visualizer.window import clipboard, cocoa, display, screens, win32

pyglet.options.dpi_scaling = "stretch"
pyglet.options.debug_gl = False
pyglet.options.shadow_window = False

try:
    from imgui_bundle import imgui, implot
    from pyglet import gl

    from carom_visualizer.window.input_queue import InputQueue
except (ImportError, OSError) as error:
    raise display.not_loaded(error) from None

PREFERRED_SIZE = (1440, 860)
_TICK = 1 / 60
_LINGER = 0.7
"""Seconds of drawing after the last input: long enough for a tooltip to come up."""
_SETTLING_FRAMES = 3
"""However slow they are: ImGui needs so many to lay out what has just appeared."""

_CURSORS = {
    imgui.MouseCursor_.text_input: "text",
    imgui.MouseCursor_.resize_all: "size",
    imgui.MouseCursor_.resize_ns: "size_up_down",
    imgui.MouseCursor_.resize_ew: "size_left_right",
    imgui.MouseCursor_.resize_nesw: "size_down_left",
    imgui.MouseCursor_.resize_nwse: "size_down_right",
    imgui.MouseCursor_.hand: "hand",
}


def _open_window(size: tuple[int, int] | None) -> Any:
    try:
        screen = pyglet.display.get_display().get_default_screen()
    except Exception:
        raise display.no_display() from None
    try:
        scale = 1 if cocoa.is_in_use() else screen.get_scale()
        wanted = size or PREFERRED_SIZE
        width, height = (
            min(wanted[0], int(screen.width / scale)),
            min(wanted[1], int(screen.height / scale)),
        )
        config = gl.Config(  # type: ignore[abstract]
            major_version=3,
            minor_version=3,
            forward_compatible=True,
            double_buffer=True,
            depth_size=0,
        )
        window = pyglet.window.Window(
            width,
            height,
            "Carom",
            resizable=True,
            visible=not system.is_windows(),
            file_drops=True,
            config=config,
        )
    except Exception as error:  # each platform has errors of its own for this
        raise display.no_opengl(str(error) or type(error).__name__) from None
    if not window.context.get_info().have_version(3, 3):
        version = window.context.get_info().get_version_string()
        window.close()
        raise display.no_opengl(f"this is {version}")
    if system.is_windows():  # elsewhere the desktop does this
        win32.fit_on_screen(window)
        window.set_visible()
    return window


class Host:
    def __init__(self, size: tuple[int, int] | None = None) -> None:
        self.window = _open_window(size)
        self._context, self._plots = imgui.create_context(), implot.create_context()
        self.io = imgui.get_io()
        self.io.set_ini_filename("")
        self.io.config_flags |= imgui.ConfigFlags_.docking_enable
        self.io.backend_flags |= imgui.BackendFlags_.has_mouse_cursors
        self.io.config_windows_move_from_title_bar_only = True
        platform = imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn = lambda _: self.clipboard()
        platform.platform_set_clipboard_text_fn = lambda _, text: self.set_clipboard(text)
        if not imgui.backends.opengl3_init("#version 330"):
            raise display.no_opengl("ImGui could not use it")
        self.asked_to_close = False
        self.dropped: list[str] = []
        self._input = InputQueue(self.io)
        self._cursor: str | None = None
        self._last_frame = self._awake_until = time.perf_counter()
        self._frames_owed = _SETTLING_FRAMES
        self._size_before_fullscreen = (1, 1)
        self.window.push_handlers(self)
        # pyglet calls this of its own accord, and would swap in a buffer that nothing has drawn.
        self.window.draw = lambda _: None
        if cocoa.is_in_use():
            cocoa.on_quit(self.on_close)

    def close(self) -> None:
        self.window.switch_to()
        imgui.backends.opengl3_shutdown()
        implot.destroy_context(self._plots)
        imgui.destroy_context(self._context)
        self.window.close()

    def clipboard(self) -> str:
        return clipboard.read(self.window)

    def set_clipboard(self, text: str) -> None:
        clipboard.write(self.window, text)

    def set_title(self, title: str) -> None:
        self.window.set_caption(clipboard.without_surrogates(title))

    def set_fullscreen(self, on: bool) -> None:
        if on == self.window.fullscreen:
            return
        self._size_before_fullscreen = self.windowed_size
        with contextlib.suppress(pyglet.window.WindowException):
            if on:
                screens.enter_fullscreen(self.window)
            else:
                self.window.set_fullscreen(False)
        clipboard.offer_again(self.window)
        self._input.release_keys()  # the system's window may be a new one, which gets no key-up
        self.wake()

    @property
    def windowed_size(self) -> tuple[int, int]:
        """The size to open at the next time."""
        if self.window.fullscreen:
            return self._size_before_fullscreen
        width, height = self.window.get_size()
        return max(1, int(width)), max(1, int(height))

    def run(self, tick: Callable[[], bool]) -> None:
        """Call `tick` 60 times a second, until it gives False. It draws a frame if one is due."""
        errors: list[BaseException] = []

        def on_timer(_: float) -> None:
            # The system itself calls this on some Macs, and on Windows during a resize. An error
            # cannot pass through it: it would be printed, and the loop would go on.
            try:
                if tick():
                    return
            except BaseException as error:
                errors.append(error)
            pyglet.clock.unschedule(on_timer)
            pyglet.app.exit()

        pyglet.clock.schedule_interval(on_timer, _TICK)
        # Given no interval, pyglet's loop for Apple's processors wakes 10,000 times a second.
        pyglet.app.run(_TICK if system.is_macos() else None)
        pyglet.clock.unschedule(on_timer)
        if errors:
            raise errors[0]

    def wake(self) -> None:
        self._frames_owed = _SETTLING_FRAMES
        self._awake_until = time.perf_counter() + _LINGER

    @property
    def awake(self) -> bool:
        held = imgui.is_any_mouse_down()
        return held or self._frames_owed > 0 or time.perf_counter() < self._awake_until

    def begin_frame(self, hold_input: bool = False) -> float:
        """Gives the seconds since the last frame. Input that is held waits for a later frame."""
        if self._input.busy:
            self.wake()
        if not hold_input:
            self._input.feed_one_frame()
        now = time.perf_counter()
        seconds, self._last_frame = min(now - self._last_frame, 0.25), now
        self._frames_owed = max(0, self._frames_owed - 1)
        self.window.switch_to()
        width, height = (max(1, side) for side in self.window.get_size())
        pixels = self.window.get_framebuffer_size()
        self.io.display_size = imgui.ImVec2(width, height)
        self.io.display_framebuffer_scale = imgui.ImVec2(
            max(1, pixels[0]) / width, max(1, pixels[1]) / height
        )
        self.io.delta_time = max(seconds, 1e-4)
        imgui.backends.opengl3_new_frame()
        imgui.new_frame()
        return seconds

    def end_frame(self, draw: Callable[[], None]) -> None:
        """`draw` puts ImGui's draw data, and all else, into the back buffer."""
        imgui.render()
        gl.glViewport(0, 0, *self.window.get_framebuffer_size())
        draw()
        self.window.flip()
        cursor = _CURSORS.get(imgui.MouseCursor_(imgui.get_mouse_cursor()))
        if cursor != self._cursor:
            self._cursor = cursor
            self.window.set_mouse_cursor(self.window.get_system_mouse_cursor(cursor))

    # pyglet's events. True ends an event there: left to itself, pyglet closes the window on Esc.

    def on_key_press(self, symbol: int, modifiers: int, down: bool = True) -> bool:
        self._input.key(symbol, modifiers, down)
        self.wake()
        return True

    def on_key_release(self, symbol: int, modifiers: int) -> bool:
        return self.on_key_press(symbol, modifiers, down=False)

    def on_text(self, text: str) -> None:
        self._input.text(text)
        self.wake()

    def on_mouse_motion(self, x: float, y: float, dx: float = 0, dy: float = 0) -> None:
        self._input.pointer(x, self.window.get_size()[1] - y)
        self.wake()

    def on_mouse_drag(
        self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int
    ) -> None:
        self.on_mouse_motion(x, y)

    def on_mouse_press(
        self, x: float, y: float, button: int, modifiers: int, down: bool = True
    ) -> None:
        self.on_mouse_motion(x, y)
        self._input.button(button, modifiers, down)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.on_mouse_press(x, y, button, modifiers, down=False)

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> None:
        # On Windows this is the place of the last motion again, but not scaled.
        if not system.is_windows():
            self.on_mouse_motion(x, y)
        self._input.wheel(across, up)
        self.wake()

    def on_mouse_leave(self, x: float, y: float) -> None:
        if not imgui.is_any_mouse_down():
            self._input.pointer(-imgui.FLT_MAX, -imgui.FLT_MAX)
        self.wake()

    def on_deactivate(self) -> None:
        # The release of a key that is held now goes to another window.
        self._input.release_keys()
        self.wake()

    def on_expose(self) -> None:
        self.wake()

    def on_resize(self, width: int, height: int) -> None:
        self.wake()

    def on_file_drop(self, x: float, y: float, paths: list[str]) -> None:
        self.dropped += paths[:1]
        self.wake()

    def on_close(self) -> bool:
        self.asked_to_close = True
        self.wake()
        return True
