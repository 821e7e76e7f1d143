"""Is there a screen to open a window on? This module imports no GUI library."""

import os
import sys

from carom import CaromError
from carom_visualizer import system
from carom_visualizer.window import win32

WAY_OUT = "Without a window, `carom shot`, `carom run` and `carom check` still work."
DEBIAN_PACKAGES = "libgl1 libglx-mesa0 libgl1-mesa-dri libglu1-mesa libegl1 libfontconfig1"


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


def no_display() -> CaromError:
    named = os.environ.get("DISPLAY")
    cause = (
        f"cannot reach the display {named!r}"
        if named
        else "there is no display (DISPLAY is not set)"
    )
    return CaromError(f"{cause}. Run Carom on a desktop, or over `ssh -X`. {WAY_OUT}")


def not_loaded(error: Exception) -> CaromError:
    """For an error in importing ImGui or OpenGL."""
    if system.is_windows() and not win32.has_cpp_runtime():
        return CaromError(
            "the window needs MSVCP140.dll, which is not here. Install the Microsoft Visual C++ "
            f"Redistributable (`winget install Microsoft.VCRedist.2015+.x64`). {WAY_OUT}"
        )
    # Windows and macOS always have OpenGL's library, even with no driver behind it.
    if isinstance(error, ModuleNotFoundError) or system.is_windows() or system.is_macos():
        return CaromError(
            f"a library of the window did not load ({error}). Install Carom again. {WAY_OUT}"
        )
    return no_opengl(error)


def no_opengl(detail: object) -> CaromError:
    cure = "Update your graphics driver."
    if sys.platform == "linux":
        cure = (
            f"Install Mesa (`apt-get install {DEBIAN_PACKAGES}`), or try LIBGL_ALWAYS_SOFTWARE=1."
        )
    return CaromError(
        f"the window needs OpenGL 3.3, which is not here ({detail}). {cure} {WAY_OUT}"
    )
