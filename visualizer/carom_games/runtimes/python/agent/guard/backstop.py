"""An audit hook that refuses what got past the stand-ins, so that nothing is let through."""

from __future__ import annotations

import errno
import os
import sys
from typing import Any, Callable

from .databases import file_of
from .file_calls import WRITES
from .files import FileGuard
from .network import Network
from .paths import fail, is_path
from .programs import is_look_up, is_own_process, name_program

_CHANGED_PATHS = {
    **dict.fromkeys(("os.remove", "os.rmdir", "os.mkdir"), (0,)),
    **dict.fromkeys(("os.chmod", "os.chown", "os.chflags", "os.utime"), (0,)),
    **dict.fromkeys(("os.setxattr", "os.removexattr"), (0,)),
    **dict.fromkeys(("os.rename", "os.link"), (0, 1)),
    **dict.fromkeys(("os.symlink", "_winapi.CopyFile2", "_winapi.CreateJunction"), (1,)),
}
"""By event, which of its arguments are changed."""
_PROGRAMS = {
    **dict.fromkeys(("os.system", "os.exec", "os.posix_spawn", "os.startfile"), 0),
    **dict.fromkeys(("os.spawn", "subprocess.Popen", "_winapi.CreateProcess"), 1),
    **dict.fromkeys(("os.fork", "os.forkpty"), 0),
}
"""By event, which of its arguments names the program."""


def install_backstop(guard: FileGuard, network: Network, report: Callable[[str], object]) -> None:
    def check_path(path: Any, follows: bool = True) -> None:
        if not is_path(path):  # an open file may be one that was opened only to be read
            fail(errno.EACCES, str(path))
        if not guard.is_free(path, follows):
            guard.tell("writing", guard.resolve(path, follows))
            fail(errno.EACCES, path)

    def check_write(path: Any, *_: Any) -> None:
        if is_path(path) and not guard.is_device(path):
            check_path(path)

    def check_open(path: Any, mode: Any, flags: int) -> None:
        if flags & WRITES or (mode and mode[0] in "wa"):  # C's `fopen` gives only a mode
            check_write(path)

    def checking_paths(positions: tuple[int, ...]) -> Callable[..., object]:
        def check(*args: Any) -> None:
            for position in positions:
                check_path(args[position], follows=False)

        return check

    def checking_program(position: int) -> Callable[..., None]:
        def check(*args: Any) -> None:
            if not is_look_up():
                name = name_program(args[position] or "" if args else "", is_line=True)
                report(f"starting {name}")
                fail(errno.EACCES, name)

        return check

    def check_signal(process: int, number: int) -> None:
        if not (is_own_process(process, number) or is_look_up()):
            report("stopping another program")
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))

    def note_map(number: int, *_: Any) -> None:
        """Count a mapped file as open for good, since the map outlives the file object."""
        place = guard.copies.place_of(number)
        if place:
            guard.copies.add_writer(("map", place), place, lambda: True)

    checks: dict[str, Callable[..., object]] = {
        **{event: checking_paths(positions) for event, positions in _CHANGED_PATHS.items()},
        **{event: checking_program(position) for event, position in _PROGRAMS.items()},
        "open": check_open,
        "os.truncate": check_write,
        "sqlite3.connect": lambda name: check_write(file_of(name) or None),
        "mmap.__new__": note_map,
        "os.kill": check_signal,
        "os.killpg": lambda group, number: check_signal(-group, number),
        "socket.connect": lambda _, address: network.check_connect(address),
        "socket.sendto": lambda _, address: network.check_send(address),
        "socket.sendmsg": lambda _, address: network.check_send(address),
        "socket.bind": lambda _, address: network.check_listen(address),
        "socket.getaddrinfo": lambda host, port, *_: network.check_name(host, port),
        "socket.gethostbyname": network.check_name,
        "socket.gethostbyaddr": network.check_address,
        "socket.getnameinfo": lambda address: network.check_address(address[0]),
    }

    def hook(event: str, args: tuple[Any, ...]) -> None:
        # `id`, `sys._getframe` and `f_code` raise events too, so this runs often in every frame.
        if event in checks:
            checks[event](*args)

    sys.addaudithook(hook)
