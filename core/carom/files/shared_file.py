"""Write a file that can be renamed while it is open. On Windows, `open` does not allow that."""

import os
import sys
from pathlib import Path
from typing import BinaryIO

if sys.platform == "win32":
    _GENERIC_WRITE = 0x40000000
    _SHARE_READ_WRITE_DELETE = 7
    _OPEN_ALWAYS = 4
    _NORMAL = 0x80

    def _open(name: str, flags: int) -> int:
        import ctypes
        import msvcrt
        from ctypes import wintypes

        create = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
        dword, pointer = wintypes.DWORD, wintypes.LPVOID
        create.argtypes = wintypes.LPCWSTR, dword, dword, pointer, dword, dword, wintypes.HANDLE
        create.restype = ctypes.c_ssize_t
        handle = create(
            name, _GENERIC_WRITE, _SHARE_READ_WRITE_DELETE, None, _OPEN_ALWAYS, _NORMAL, None
        )
        if handle == -1:
            raise ctypes.WinError(ctypes.get_last_error())
        descriptor = msvcrt.open_osfhandle(handle, os.O_WRONLY | os.O_NOINHERIT)
        try:
            if flags & os.O_TRUNC:
                os.ftruncate(descriptor, 0)
        except OSError:
            os.close(descriptor)
            raise
        return descriptor

else:

    def _open(name: str, flags: int) -> int:
        return os.open(name, flags, 0o666)


def open_movable(path: Path, appends: bool = False) -> BinaryIO:
    """Open a file to write or append to, with no buffer."""
    return open(os.fspath(path), "ab" if appends else "wb", buffering=0, opener=_open)
