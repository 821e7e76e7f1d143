"""pyglet's windows and screens. An unattended window stays hidden, and leaves the desktop alone."""

from __future__ import annotations

import sys
from functools import wraps
from typing import Any

from ...session import Session
from ...tape import always
from ...values.fields import hide_attributes
from ...wrapping import ignore
from ..callbacks import callbacks_of
from .drawing import skip_drawing
from .loop import loop_of

_TOUCH_THE_DESKTOP = (
    *("activate", "minimize", "maximize", "set_location", "set_icon"),
    *("set_exclusive_mouse", "set_exclusive_keyboard", "_update_exclusivity"),
    *("set_mouse_position", "set_mouse_platform_visible", "set_mouse_passthrough"),
)


def adapt_screen(session: Session, screen: Any) -> None:
    """Tape the size of each screen, since a game may lay itself out by it."""
    make = screen.__init__

    def making(self: Any, *args: Any, **options: Any) -> None:
        make(self, *args, **options)
        size = session.tape.state(f"screen {self.x} {self.y}", lambda: [self.width, self.height])
        self.width, self.height = size

    screen.__init__ = making


def set_hidden_size(window: Any, width: int, height: int) -> None:
    window._hidden_size = width, height


def adapt_window(session: Session, module: Any) -> None:
    loop, tape, kind = loop_of(session), session.tape, module.Window
    hide_attributes(kind, "_hidden_size", "pressed_keys", "has_exit", "invalid")
    if not session.by_hand:
        _hide_windows(module)
        skip_drawing(session, module.BaseWindow, "clear")
    make, close, flip, locate = kind.__init__, kind.close, kind.flip, kind.get_location

    @wraps(make)
    def making(window: Any, *args: Any, **options: Any) -> None:
        make(window, *args, **options)
        size = tape.state("window size", lambda: list(kind.get_size(window)))
        if not session.by_hand:
            set_hidden_size(window, *size)
        loop.windows.insert(0, window)
        callbacks_of(session).keep_owner(window.get_size)

    def closing(window: Any) -> None:
        if window in loop.windows:
            loop.windows.remove(window)
        close(window)

    def flipping(window: Any) -> None:
        flip(window)
        # A tape that lacks this mark had no frames before `app.run`.
        if not loop.is_running and tape.state("own loop", lambda: not tape.plays):
            loop.report_window()
            session.end_frame()

    def locating(window: Any) -> tuple[int, ...]:
        return tuple(session.clock.measure("window place", lambda: list(locate(window)), [0, 0]))

    kind.__init__, kind.close, kind.flip, kind.get_location = making, closing, flipping, locating
    if hasattr(kind, "get_clipboard_text"):
        _adapt_clipboard(session, kind)


def _adapt_clipboard(session: Session, kind: Any) -> None:
    paste, copied = kind.get_clipboard_text, [""]

    def pasting(window: Any) -> Any:
        if session.by_hand:
            return session.tape.state("clipboard", lambda: paste(window), always)
        return session.clock.measure("clipboard", lambda: "", copied[0])

    kind.get_clipboard_text = pasting
    if not session.by_hand:
        session.rewinder.keep(copied)
        kind.set_clipboard_text = lambda window, text: copied.__setitem__(0, text)


def _hide_windows(module: Any) -> None:
    kind, create = module.Window, module.Window._create

    def creating(window: Any) -> None:
        set_hidden_size(window, window._width, window._height)
        is_full, window._fullscreen = window._fullscreen, False
        create(window)
        window._fullscreen = is_full

    def full_size(window: Any, mode: Any, width: int | None, height: int | None) -> Any:
        screen = mode or window.screen
        return width or screen.width, height or screen.height

    def resize(window: Any, width: int, height: int) -> None:
        set_hidden_size(window, width, height)
        window.dispatch_event("on_resize", width, height)

    def set_fullscreen(
        window: Any,
        fullscreen: bool = True,
        screen: Any = None,
        mode: Any = None,
        width: int | None = None,
        height: int | None = None,
    ) -> None:
        if fullscreen == window._fullscreen and not (width or height):
            return
        if not window._fullscreen:
            window._windowed_size = window.get_size()
        window._fullscreen = fullscreen
        usual = full_size(window, mode or screen, 0, 0) if fullscreen else window._windowed_size
        resize(window, width or usual[0], height or usual[1])

    def set_visible(window: Any, visible: bool = True) -> None:
        was_visible, window._visible = window._visible, visible
        if visible and not was_visible:
            window.dispatch_event("on_resize", *window._hidden_size)
            window.dispatch_event("on_show")
            window.dispatch_event("on_expose")
            if window._enable_event_queue:  # a later one comes from the system, and is taped
                window.dispatch_event("on_activate")

    def close(window: Any) -> None:
        """Keep the OpenGL context, so that a rewind can open the window again."""
        app = sys.modules["pyglet.app"]
        if window in app.windows:
            app.windows.remove(window)
            app.event_loop.dispatch_event("on_window_close", window)

    kind._create, kind._set_fullscreen_mode = creating, full_size
    kind.set_size, kind.set_fullscreen = resize, set_fullscreen
    kind.set_visible, kind.close, kind.flip = set_visible, close, ignore
    kind.get_size = lambda window: getattr(window, "_hidden_size", (window._width, window._height))
    for name in _TOUCH_THE_DESKTOP:
        if hasattr(kind, name):
            setattr(kind, name, ignore)
