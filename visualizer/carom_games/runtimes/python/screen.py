"""A virtual screen, for the libraries that need a display even when they show no window."""

import atexit
import os
import shutil
import subprocess
import sys
import threading
from functools import cache

from carom.plugin.process_group import ProcessGroup

_lock = threading.Lock()


def find_screen() -> dict[str, str]:
    """Give the environment variables that such a game needs."""
    if sys.platform in ("win32", "darwin") or os.getenv("DISPLAY"):
        return {}
    with _lock:
        return _private_screen()


@cache
def _private_screen() -> dict[str, str]:
    """Start one that ends with this process. With no Xvfb, the game's library will complain."""
    if not shutil.which("Xvfb"):
        return {}
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp"]
    server = ProcessGroup([*command, "-noreset"], stderr=subprocess.DEVNULL)
    atexit.register(_stop_screen, server)
    assert server.process.stdout
    number = server.process.stdout.readline().decode().strip()
    return {"DISPLAY": f":{number}"} if number else {}


def _stop_screen(server: ProcessGroup) -> None:
    server.process.terminate()  # so that it removes its lock file
    server.process.communicate()
    server.kill()
