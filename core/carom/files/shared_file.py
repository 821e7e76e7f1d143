"""Write a file that can be renamed while it is open. On Windows, `open` does not allow that."""

import os
import sys
from pathlib import Path
from typing import BinaryIO

if sys.platform == "win32":
    _GENERIC_WRITE = 0x40000000
    _SHARE_READ_WRITE_DELETE = 7

    def _open(name: str, flags: int) -> int:
        import ctypes
        import msvcrt
        from ctypes import wintypes

        reopen = ctypes.WinDLL("kernel32", use_last_error=True).ReOpenFile
        reopen.argtypes = wintypes.HANDLE, wintypes.DWORD, wintypes.DWORD, wintypes.DWORD
        reopen.restype = ctypes.c_ssize_t
        # Python opens it first, since a replayed game gets its temporary copy only from Python.
        first = os.open(name, flags, 0o666)
        try:
            handle = reopen(
                msvcrt.get_osfhandle(first), _GENERIC_WRITE, _SHARE_READ_WRITE_DELETE, 0
            )
        finally:
            os.close(first)
        if handle == -1:
            raise ctypes.WinError(ctypes.get_last_error())
        return msvcrt.open_osfhandle(handle, os.O_WRONLY | os.O_NOINHERIT)

else:

    def _open(name: str, flags: int) -> int:
        return os.open(name, flags, 0o666)


def open_movable(path: Path, appends: bool = False) -> BinaryIO:
    """Open a file to write or append to, with no buffer."""
    return open(os.fspath(path), "ab" if appends else "wb", buffering=0, opener=_open)
