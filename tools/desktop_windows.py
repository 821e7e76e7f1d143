"""Input, pixels and the clipboard of a Windows desktop, with the functions of `desktop_x11`.

Input goes through the system, so this takes over the pointer and the keyboard. Places and
pictures are in the window's units, whatever the desktop's scale.
"""

import ctypes
import os
import time
from collections.abc import Callable
from ctypes import wintypes
from itertools import takewhile
from typing import Any
from unittest import mock

from PIL import Image

from carom_visualizer.window import win32

_user32, _kernel32 = ctypes.WinDLL("user32"), ctypes.WinDLL("kernel32")
_user32.VkKeyScanW.restype = ctypes.c_short
for _function in (
    _user32.FindWindowW,
    _user32.GetClipboardData,
    _user32.GetForegroundWindow,
    _kernel32.GlobalAlloc,
    _kernel32.GlobalLock,
):
    _function.restype = ctypes.c_void_p

_KEYS = {
    **{"BackSpace": 0x08, "Tab": 0x09, "Return": 0x0D, "Escape": 0x1B},
    **{"shift": 0x10, "ctrl": 0x11, "alt": 0x12},
    **{f"F{n}": 0x6F + n for n in range(1, 13)},
}
_EXTENDED_KEYS = {
    **{"Prior": 0x21, "Page_Up": 0x21, "Next": 0x22, "Page_Down": 0x22, "End": 0x23, "Home": 0x24},
    **{"Left": 0x25, "Up": 0x26, "Right": 0x27, "Down": 0x28, "Insert": 0x2D, "Delete": 0x2E},
}
_SIGNS = {
    **{"space": " ", "comma": ",", "period": ".", "slash": "/", "question": "?"},
    **{"minus": "-", "plus": "+", "equal": "="},
}
_BUTTON_DOWN = {"1": 0x02, "2": 0x20, "3": 0x08}
"""The flag for letting a button go is twice this."""
_WHEEL_TURN = {"4": 120, "5": -120}
_WHEEL, _KEY_UP, _UNICODE, _UNICODE_TEXT, _MOVEABLE = 0x800, 2, 4, 13, 2
_COMMANDS = {"mousemove", "mousedown", "mouseup", "click", "key", "keydown", "keyup", "type"}


class _KeyInput(ctypes.Structure):
    """INPUT, holding a KEYBDINPUT."""

    class Key(ctypes.Structure):
        _fields_ = (
            ("code", wintypes.WORD),
            ("scan", wintypes.WORD),
            ("flags", wintypes.DWORD),
            ("time", wintypes.DWORD),
            ("extra", ctypes.c_void_p),
        )

    _fields_ = (("kind", wintypes.DWORD), ("key", Key), ("unused", ctypes.c_byte * 8))


def _need_consent() -> None:
    if not os.environ.get("CAROM_TAKE_POINTER"):
        raise RuntimeError("set CAROM_TAKE_POINTER=1 to let the driver use this desktop")


def _key_event(code: int, scan: int, flags: int) -> None:
    event = _KeyInput(1, _KeyInput.Key(code, scan, flags))
    _user32.SendInput(1, ctypes.byref(event), ctypes.sizeof(event))


def _set_keys(chord: str, down: bool) -> None:
    codes = []
    for name in chord.split("+"):
        if code := (_KEYS | _EXTENDED_KEYS).get(name):
            codes.append(code)
        else:
            shifted, code = divmod(_user32.VkKeyScanW(ord(_SIGNS.get(name, name))), 256)
            codes += [_KEYS["shift"]] * (shifted & 1) + [code]
    for code in codes if down else reversed(codes):
        flags = (code in _EXTENDED_KEYS.values()) | (0 if down else _KEY_UP)
        _key_event(code, _user32.MapVirtualKeyW(code, 0), flags)


def _press(chord: str) -> None:
    _set_keys(chord, True)
    _set_keys(chord, False)


def _type(text: str) -> None:
    for unit in memoryview(text.encode("utf-16-le")).cast("H"):
        _key_event(0, unit, _UNICODE)
        _key_event(0, unit, _UNICODE | _KEY_UP)


def _set_button(button: str, down: bool) -> None:
    if button in _BUTTON_DOWN:
        _user32.mouse_event(_BUTTON_DOWN[button] * (1 if down else 2), 0, 0, 0, None)
    elif down:
        _user32.mouse_event(_WHEEL, 0, 0, _WHEEL_TURN[button], None)


def _perform(window: Any, command: str, words: list[str]) -> None:
    if command == "mousemove":
        corner = zip(window.get_location(), words, strict=True)
        _user32.SetCursorPos(*(start + round(int(n) * window.scale) for start, n in corner))
    elif command in ("mousedown", "mouseup"):
        _set_button(words[0], command == "mousedown")
    elif command == "click":
        _set_button(words[0], True)
        _set_button(words[0], False)
    elif command in ("keydown", "keyup"):
        for chord in words:
            _set_keys(chord, command == "keydown")
    elif command == "key":
        for chord in words:
            _press(chord)
    elif command == "type":
        _type("".join(words))
    else:
        raise ValueError(f"on Windows the driver has only {', '.join(sorted(_COMMANDS))}")


def send(window: Any, words: list[str]) -> None:
    """Carry out a chain of xdotool's commands."""
    focus(window)
    while words:
        command, *words = words
        options = {}
        while words[0] in ("--repeat", "--delay"):
            options[words[0]], words = int(words[1]), words[2:]
        if words[0] == "--":
            arguments, words = words[1:], []
        else:
            arguments = list(takewhile(lambda word: word not in _COMMANDS, words))
            words = words[len(arguments) :]
        for _ in range(options.get("--repeat", 1)):
            _perform(window, command, arguments)


def focus(window: Any) -> None:
    _need_consent()
    if _user32.GetForegroundWindow() != window._hwnd:
        window.activate()
    if _user32.GetForegroundWindow() != window._hwnd:
        raise RuntimeError("another window has the keyboard, and would get the keys")


def resize(window: Any, width: int, height: int) -> None:
    """To so many pixels inside its borders."""
    handle, outline, inside = wintypes.HWND(window._hwnd), win32.outline(window), wintypes.RECT()
    _user32.GetClientRect(handle, ctypes.byref(inside))
    size = outline.width + width - inside.right, outline.height + height - inside.bottom
    _user32.MoveWindow(handle, *map(int, (*outline[:2], *size)), True)


def show(window: Any, shown: bool) -> None:
    restore, minimise = 9, 6
    _user32.ShowWindow(wintypes.HWND(window._hwnd), restore if shown else minimise)


def press_in(title: str, chord: str) -> None:
    """Wait for another process's window, and press a key in it."""
    _need_consent()
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        if found := _user32.FindWindowW(None, title):
            _user32.SetForegroundWindow(wintypes.HWND(found))
            if _user32.GetForegroundWindow() == found:
                return _press(chord)
        time.sleep(0.05)
    raise TimeoutError(f"no window named {title!r} came to the front")


def _with_clipboard(action: Callable[[], Any]) -> Any:
    _need_consent()
    deadline = time.monotonic() + 10
    while not _user32.OpenClipboard(None):  # a clipboard viewer opens it after each change
        if time.monotonic() > deadline:
            raise TimeoutError("another program keeps the clipboard open")
        time.sleep(0.01)
    try:
        return action()
    finally:
        _user32.CloseClipboard()


def copy(text: str) -> None:
    data = (text + "\0").encode("utf-16-le", "surrogatepass")
    memory = ctypes.c_void_p(_kernel32.GlobalAlloc(_MOVEABLE, len(data)))
    ctypes.memmove(_kernel32.GlobalLock(memory), data, len(data))
    _kernel32.GlobalUnlock(memory)
    _with_clipboard(
        lambda: (_user32.EmptyClipboard(), _user32.SetClipboardData(_UNICODE_TEXT, memory))
    )


def paste(until: Callable[[Callable[[], object]], None]) -> str:
    """Windows itself holds the text, so there is nothing to wait for."""

    def read() -> str:
        memory = ctypes.c_void_p(_user32.GetClipboardData(_UNICODE_TEXT))
        text = ctypes.wstring_at(_kernel32.GlobalLock(memory))
        _kernel32.GlobalUnlock(memory)
        return text

    return _with_clipboard(read)


def screenshot(window: Any, draw: Callable[[], None]) -> Image.Image:
    """From each buffer as it is swapped in: Wine shows the window black on its screen."""
    from carom_visualizer.window import gl_screen

    pictures, flip = [], window.flip

    def read_and_flip() -> None:
        pictures.append(Image.frombytes("RGB", *gl_screen.pixels(), "raw", "RGBX", 0, -1))
        flip()

    with mock.patch.object(window, "flip", read_and_flip):
        draw()
    return pictures[-1].resize(window.get_size(), Image.Resampling.NEAREST)
