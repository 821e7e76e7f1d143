"""Which system this is. Call these through the module, so that a test can stand in for one."""

import sys


def is_macos() -> bool:
    return sys.platform == "darwin"


def is_windows() -> bool:
    return sys.platform == "win32"
