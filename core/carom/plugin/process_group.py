"""Start a process that ends when this one does, however this one ends.

The child cannot be asked to watch for that: a loop in C keeps all its Python threads from running.
So it is killed from outside, along with any process that it has started.
"""

import contextlib
import os
import signal
import subprocess
import sys
from typing import Any

_PIPES: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _EXTENDED_LIMIT_INFORMATION = 9
    _KILL_ON_JOB_CLOSE = 0x2000

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("most_processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = wintypes.HANDLE

    class ProcessGroup:
        """A job object. Windows kills its members when our handle to it closes."""

        def __init__(self, command: list[str], **options: Any) -> None:
            self.process = subprocess.Popen(command, **_PIPES | options)
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
            # If Windows refuses these, a worker still ends at its deadline or when its pipe closes.
            _kernel.SetInformationJobObject(
                self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
            handle = wintypes.HANDLE(self.process._handle)  # type: ignore[attr-defined]
            _kernel.AssignProcessToJobObject(self._job, handle)

        def kill(self) -> None:
            self.process.kill()
            self.process.wait()
            if self._job:
                _kernel.CloseHandle(self._job)
                self._job = wintypes.HANDLE()

else:

    class ProcessGroup:
        """Its leader is a shell that kills the group when our end of a pipe closes.

        Linux's PR_SET_PDEATHSIG would not do: macOS lacks it, and it fires when a thread ends.
        """

        def __init__(self, command: list[str], **options: Any) -> None:
            self._leader = subprocess.Popen(
                ["/bin/sh", "-c", "read line; kill -s KILL 0"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
            try:
                self.process = subprocess.Popen(
                    command, process_group=self._leader.pid, **_PIPES | options
                )
            except OSError:
                self.release()
                self._leader.wait()
                raise

        def kill(self) -> None:
            if self._leader.returncode is None:  # after that, its id may be another's
                with contextlib.suppress(OSError):
                    os.killpg(self._leader.pid, signal.SIGKILL)
                self._leader.wait()
                self.release()
            self.process.kill()
            self.process.wait()

        def release(self) -> None:
            """Close our end of the pipe. A forked copy of this process must not hold it open."""
            assert self._leader.stdin
            self._leader.stdin.close()
