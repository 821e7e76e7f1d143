"""What only X11 needs, and pyglet does not do. It can be imported on any system."""

import ctypes
from typing import Any


def cover_screen(window: Any, screen: Any) -> None:
    """pyglet makes a new window there, which a window manager would move to a screen of its choice.

    It does not move one whose hints, as it is first shown, say that the user chose the place.
    """
    from pyglet.libs.x11 import xlib

    window._visible = False  # to hide the old window would move it, and pyglet notes its place
    try:
        window.set_fullscreen(True, screen)
        hints = xlib.XSizeHints(flags=xlib.USPosition, x=screen.x, y=screen.y)
        xlib.XSetWMNormalHints(window._x_display, window._window, ctypes.byref(hints))
    finally:
        window.set_visible(True)
