"""Going into full screen and out of it, on the screen that the window is on."""

from typing import Any

from carom import Rect, Vec
from carom.geometry import distance_to_rect
from carom_visualizer import system
from carom_visualizer.window import cocoa, x11


def screen_of(window: Any) -> Any:
    """The screen nearest to the window's centre. `window.screen` is only where it first opened."""
    if cocoa.is_in_use():
        centre = cocoa.centre_of(window)
    else:
        centre = Vec(*window.get_location()) + Vec(*window.get_framebuffer_size()) / 2

    def distance(screen: Any) -> float:
        return distance_to_rect(centre, Rect(screen.x, screen.y, screen.width, screen.height))

    return min(window.display.get_screens(), key=distance)


def enter_fullscreen(window: Any) -> None:
    # pyglet comes back to this size, which it does not change when the user resizes the window.
    window._requested_width, window._requested_height = window.get_size()
    screen = screen_of(window)
    if cocoa.is_in_use():
        cocoa.cover_screen(window, screen)
    elif system.is_windows():
        window.set_fullscreen(True, screen)
    else:
        x11.cover_screen(window, screen)
