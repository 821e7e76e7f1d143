"""A private X server, so that nothing here touches the desktop or its pointer."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterator


@contextlib.contextmanager
def virtual_screen(size: str = "1280x720") -> Iterator[str]:
    """Sets DISPLAY, and gives Carom an empty home, until it ends."""
    read, write = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(write),
        "-screen",
        "0",
        f"{size}x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    server = subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL)
    os.close(write)
    before = dict(os.environ)
    try:
        with os.fdopen(read) as pipe, tempfile.TemporaryDirectory() as home:
            number = pipe.readline().strip()
            if not number:
                raise RuntimeError("Xvfb did not start")
            os.environ.update(DISPLAY=f":{number}", CAROM_HOME=home)
            yield f":{number}"
    finally:
        for name in ("DISPLAY", "CAROM_HOME"):
            os.environ.pop(name, None)
            os.environ.update({name: before[name]} if name in before else {})
        server.terminate()
        server.wait()
