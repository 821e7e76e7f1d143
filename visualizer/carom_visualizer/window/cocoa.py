"""What only macOS needs, and pyglet does not do. It can be imported on any system."""

import signal
from collections.abc import Callable
from typing import Any

import pyglet

from carom import Vec

_TERMINATE_CANCEL = 0
_quit_handlers: list[Callable[[], object]] = []


def is_in_use() -> bool:
    """Unlike `system.is_macos`, this stays false in a test on another system."""
    return pyglet.compat_platform == "darwin"


def on_quit(handler: Callable[[], object]) -> None:
    """Call `handler` in place of ending the process, on Cmd+Q or Quit in the menu or the Dock.

    Each of those asks the application's delegate first. pyglet's delegate has no answer, and
    that counts as yes.
    """
    from pyglet.app.cocoa import _AppDelegate_Implementation

    def applicationShouldTerminate_(delegate: Any, sender: Any) -> int:
        _quit_handlers[-1]()
        return _TERMINATE_CANCEL

    if not _quit_handlers:  # a class takes a method only once
        _AppDelegate_Implementation._AppDelegate.method("Q@")(applicationShouldTerminate_)
    _quit_handlers[:] = [handler]
    # pyglet turns these into Quit, after stopping the timer that would draw the question.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def centre_of(window: Any) -> Vec:
    """Measured as pyglet's screens are: down from the top of the main screen.

    Cocoa measures up from its bottom, and pyglet's `get_location` is right only on that screen.
    """
    frame = window._nswindow.frame()
    top = window.display.get_default_screen().height
    return Vec(frame.origin.x + frame.size.width / 2, top - frame.origin.y - frame.size.height / 2)


def cover_screen(window: Any, screen: Any) -> None:
    """pyglet misplaces a full-screen window, unless its screen is level with the main one."""
    window.set_fullscreen(True, screen)
    window._nswindow.setFrameOrigin_(screen.get_nsscreen().frame().origin)
