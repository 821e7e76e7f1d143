"""What only Windows needs, and pyglet does not do. It can be imported on any system."""

import ctypes
from ctypes import wintypes
from typing import Any

from carom import Rect

_NEAREST_MONITOR = 2


class _MonitorInfo(ctypes.Structure):
    _fields_ = (
        ("size", wintypes.DWORD),
        ("whole", wintypes.RECT),
        ("work", wintypes.RECT),
        ("flags", wintypes.DWORD),
    )


def _library(name: str) -> Any:
    """A copy of our own, since pyglet sets its types on the functions of the shared one."""
    return ctypes.WinDLL(name)  # type: ignore[attr-defined, unused-ignore]


def _rect(sides: wintypes.RECT) -> Rect:
    return Rect(sides.left, sides.top, sides.right - sides.left, sides.bottom - sides.top)


def has_cpp_runtime() -> bool:
    """imgui-bundle needs it. Neither Windows nor Python brings it."""
    try:
        _library("msvcp140.dll")
    except OSError:
        return False
    return True


def outline(window: Any) -> Rect:
    """The window with its title bar and borders, in pixels of the desktop."""
    sides = wintypes.RECT()
    _library("user32").GetWindowRect(wintypes.HWND(window._hwnd), ctypes.byref(sides))
    return _rect(sides)


def work_area(window: Any) -> Rect:
    """The window's screen without the task bar, in pixels of the desktop."""
    user32, info = _library("user32"), _MonitorInfo(size=ctypes.sizeof(_MonitorInfo))
    user32.MonitorFromWindow.restype = wintypes.HMONITOR
    monitor = user32.MonitorFromWindow(wintypes.HWND(window._hwnd), _NEAREST_MONITOR)
    user32.GetMonitorInfoW(wintypes.HMONITOR(monitor), ctypes.byref(info))
    return _rect(info.work)


def fit_on_screen(window: Any) -> None:
    """Windows puts each new window a step below the last, whether it fits there or not."""
    now, area = outline(window), work_area(window)
    width, height = min(now.width, area.width), min(now.height, area.height)
    x = max(area.x, min(now.x, area.right - width))
    y = max(area.y, min(now.y, area.bottom - height))
    _library("user32").MoveWindow(
        wintypes.HWND(window._hwnd), *map(int, (x, y, width, height)), True
    )
