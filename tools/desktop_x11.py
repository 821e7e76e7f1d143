"""Input, pixels and the clipboard of an X server, through xdotool and xclip."""

import os
import subprocess
from collections.abc import Callable
from typing import Any

from PIL import Image, ImageGrab

_XCLIP = ["xclip", "-selection", "clipboard"]


def _xdotool(*words: object) -> None:
    subprocess.run(["xdotool", *map(str, words)], check=True, timeout=60)


def send(window: Any, words: list[str]) -> None:
    _xdotool(*words)


def focus(window: Any) -> None:
    _xdotool("windowfocus", window._window)


def resize(window: Any, width: int, height: int) -> None:
    _xdotool("windowsize", window._window, width, height)


def show(window: Any, shown: bool) -> None:
    """With no window manager, a window is minimised by unmapping it."""
    _xdotool("windowmap" if shown else "windowunmap", window._window)


def press_in(title: str, chord: str) -> None:
    """Wait for another process's window, and press a key in it."""
    found = ["search", "--sync", "--onlyvisible", "--name", title]
    _xdotool(*found, "windowfocus", "--sync", "key", chord)


def copy(text: str) -> None:
    # xclip stays behind to hold the text, and must not keep our output open.
    hidden = subprocess.DEVNULL
    subprocess.run(_XCLIP, input=text.encode(), check=True, stdout=hidden, stderr=hidden)


def paste(until: Callable[[Callable[[], object]], None]) -> str:
    """`until` keeps the window running, since it is the window that answers."""
    reader = subprocess.Popen([*_XCLIP, "-o"], stdout=subprocess.PIPE)
    until(lambda: reader.poll() is not None)
    return reader.communicate()[0].decode()


def screenshot(window: Any, draw: Callable[[], None]) -> Image.Image:
    """From the X server: what a person would see."""
    draw()
    area = (0, 0, *window.get_framebuffer_size())
    return ImageGrab.grab(area, xdisplay=os.environ["DISPLAY"]).convert("RGB")
