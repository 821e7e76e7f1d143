"""The system's clipboard, for text with any letters in it."""

import contextlib
from typing import Any

from carom_visualizer import system
from carom_visualizer.window import cocoa


class _Measured(str):
    """Its length is in the units that are sent: UTF-16's on Windows, and bytes on X11.

    pyglet sends `len(text)` of them, which would drop the end of a text with an emoji in it.
    """

    def __len__(self) -> int:
        if system.is_windows():
            return len(self.encode("utf-16-le")) // 2
        return len(self.encode())


def without_surrogates(text: str) -> str:
    """They come from file names and from Windows' clipboard, and cannot be passed on as UTF-8."""
    return text.encode("utf-8", "replace").decode()


def read(window: Any) -> str:
    # On macOS, pyglet raises AttributeError if the clipboard lists no kind of content.
    with contextlib.suppress(UnicodeError, AttributeError):
        return without_surrogates(window.get_clipboard_text())
    return ""


def write(window: Any, text: str) -> None:
    text = without_surrogates(text)
    window.set_clipboard_text(text if cocoa.is_in_use() else _Measured(text))


def offer_again(window: Any) -> None:
    """On X11 a window holds what was copied from it, and full screen replaces the window."""
    if text := getattr(window, "_clipboard_str", None):
        write(window, text)
