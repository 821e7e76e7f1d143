"""Start no program. To the game, each one seems to end at once, with status 0 and no output."""

from __future__ import annotations

import os
import re
import threading
from functools import partial
from typing import Any, Callable

from ..wrapping import ignore
from .callers import is_called_by
from .replacing import replace

NO_PROCESS = 2**22 + 1
"""The id of every program that was held back. No system gives it to a process."""
_LOOK_UPS = (
    *("ctypes.util", "platform", "uuid", "_osx_support"),
    *("pygame.sysfont", "matplotlib.font_manager", "glfw.library", "darkdetect", "distro"),
)
"""These run programs only to ask about the machine, and a game may need the answer to start."""
_FIRST_WORD = r"""[\s(]*(?:\w+=(?:"[^"]*"|'[^']*'|\S)*\s+)*(?:"([^"]*)"|'([^']*)'|([^\s;&|<>]*))"""
_PAUSE = 0.01


def is_look_up() -> bool:
    return is_called_by(*_LOOK_UPS)


def name_program(command: Any, is_line: bool = False) -> str:
    """Give a program's name from its path, its list of arguments, or a shell's command line."""
    if isinstance(command, (list, tuple)):
        command = command[0] if command else ""
    text = os.fsdecode(command)
    word = re.match(_FIRST_WORD, text) if is_line else None
    if word:
        text = word[1] or word[2] or word[3] or ""
    return "a web browser" if "://" in text else os.path.basename(text) or "a program"


def is_own_process(process: int, number: int) -> bool:
    """Say whether a signal touches no other process. Except on Windows, 0 only asks after one."""
    return process == os.getpid() or (number == 0 and os.name != "nt")


class Programs:
    def __init__(self, report: Callable[[str], object], end_game: Callable[[], object]) -> None:
        self._report, self._end_game = report, end_game

    def hold_back(self, name: str, result: Any = 0) -> Any:
        self._report(f"starting {name}")
        if threading.current_thread() is not threading.main_thread():
            threading.Event().wait(_PAUSE)  # a thread that plays a tune in a loop must not spin
        return result

    def guard_os(self) -> dict[Any, Any]:
        """Replace the functions. Map each old one to its stand-in."""
        hold_back, real = self.hold_back, dict(vars(os))

        def spawn(mode: int, file: Any, *args: Any) -> Any:
            return hold_back(name_program(file), 0 if mode == os.P_WAIT else NO_PROCESS)

        def posix_spawn(name: str, path: Any, *args: Any, **options: Any) -> Any:
            if is_look_up():
                return real[name](path, *args, **options)
            return hold_back(name_program(path), NO_PROCESS)

        def execute(path: Any, *args: Any, **options: Any) -> None:
            hold_back(name_program(path))
            self._end_game()

        def kill(process: int, number: int) -> None:
            if process != NO_PROCESS and (is_own_process(process, number) or is_look_up()):
                real["kill"](process, number)
            elif process in (0, -os.getpid()):
                real["kill"](os.getpid(), number)
            elif abs(process) != NO_PROCESS:
                self._report("stopping another program")

        def wait() -> Any:
            try:
                return real["wait"]()
            except ChildProcessError:
                return NO_PROCESS, 0

        def answering(name: str, answer: Any) -> Any:
            return lambda pid, *args: answer if pid == NO_PROCESS else real[name](pid, *args)

        copy = "a copy of the game"
        stand_ins = {
            **dict.fromkeys(("spawnv", "spawnve", "spawnvp", "spawnvpe"), spawn),
            **{name: partial(posix_spawn, name) for name in ("posix_spawn", "posix_spawnp")},
            **dict.fromkeys(("execv", "execve"), execute),
            "system": lambda command: hold_back(name_program(command, is_line=True)),
            "startfile": lambda filepath, *args, **options: hold_back(name_program(filepath), None),
            "fork": lambda: hold_back(copy, NO_PROCESS),
            "forkpty": lambda: hold_back(copy, (NO_PROCESS, os.open(os.devnull, os.O_RDWR))),
            "kill": kill,
            "killpg": lambda group, number: kill(
                0 if group == real["getpgrp"]() else -group, number
            ),
            "wait": wait,
            "waitpid": answering("waitpid", (NO_PROCESS, 0)),
            "getpgid": answering("getpgid", NO_PROCESS),
        }
        return replace(os, stand_ins)

    def guard_subprocess(self, subprocess: Any) -> None:
        real = subprocess.Popen._execute_child
        names = real.__code__.co_varnames[1:]  # they differ from one Python to the next

        def start(process: Any, *args: Any) -> None:
            if is_look_up():
                real(process, *args)
                return
            given = dict(zip(names, args))
            is_line = given["shell"] or isinstance(given["args"], str)
            self.hold_back(name_program(given["args"], is_line))
            process.pid, process.returncode = NO_PROCESS, 0
            if process.stdin:  # the game may go on sending it commands
                with open(os.devnull, "wb") as nothing:
                    os.dup2(nothing.fileno(), process.stdin.fileno())
            pipes = ("p2cread", "p2cwrite", "c2pread", "c2pwrite", "errread", "errwrite")
            process._close_pipe_fds(*(given[name] for name in pipes))

        subprocess.Popen._execute_child = start

    def guard_asyncio(self, events: Any) -> None:
        def starting(is_line: bool) -> Any:
            async def start(
                loop: Any, factory: Any, command: Any, *args: Any, **options: Any
            ) -> Any:
                self.hold_back(name_program(command, is_line))
                pipe, protocol = events.subprocess.PIPE, factory()
                streams = enumerate(("stdin", "stdout", "stderr"))
                pipes = [n for n, name in streams if options.get(name, pipe) == pipe]
                return _EndedTransport(protocol, pipes), protocol

            return start

        events.BaseEventLoop.subprocess_exec = starting(False)
        events.BaseEventLoop.subprocess_shell = starting(True)

    def guard_process(self, module: Any) -> None:
        """Guard `multiprocessing.Process`."""
        real = module.BaseProcess.start

        def start(process: Any) -> None:
            process._Popen = lambda _: self.hold_back("a child process", _EndedProcess())
            real(process)

        module.BaseProcess.start = start

    def guard_pool(self, module: Any) -> None:
        """Give a pool threads for workers, since the game waits for their results."""
        for name, value in vars(module.ThreadPool).items():
            if not name.startswith(("__", "_wait_for_updates")):  # a ThreadPool never calls that
                setattr(module.Pool, name, value)

    def guard_executor(self, module: Any) -> None:
        from concurrent.futures import ThreadPoolExecutor

        def start(
            pool: Any, max_workers: Any = None, mp_context: Any = None, *args: Any, **options: Any
        ) -> None:
            options.pop("max_tasks_per_child", None)
            ThreadPoolExecutor.__init__(pool, max_workers, "", *args, **options)

        bases = (ThreadPoolExecutor,)
        module.ProcessPoolExecutor = type("ProcessPoolExecutor", bases, {"__init__": start})

    def guard_managers(self, module: Any) -> None:
        """Let a manager hand out plain objects, as there is no process to share them with."""
        kinds = {name: entry[0] for name, entry in module.SyncManager._registry.items() if entry[0]}
        for name, kind in kinds.items():
            setattr(module.SyncManager, name, staticmethod(kind))
        module.SyncManager.start = module.SyncManager.shutdown = module.SyncManager.__exit__ = (
            ignore
        )
        module.SyncManager.__enter__ = lambda manager: manager

    def guard_pty(self, pty: Any) -> None:
        replace(pty, {"spawn": lambda argv, *args, **options: self.hold_back(name_program(argv))})

    def silence(self, program: str, result: Any, names: tuple[str, ...], module: Any) -> None:
        """Make a module's functions seem to run a program."""
        replace(module, dict.fromkeys(names, lambda *a, **k: self.hold_back(program, result)))


class _EndedProcess:
    """What `multiprocessing` keeps of a process."""

    pid, returncode = NO_PROCESS, 0
    poll = wait = terminate = kill = interrupt = close = staticmethod(ignore)
    sentinel = -1


class _EndedTransport:
    """What asyncio keeps of a program, and of each of its pipes."""

    write = writelines = write_eof = pause_reading = resume_reading = staticmethod(ignore)
    send_signal = terminate = kill = close = get_returncode = is_closing = staticmethod(ignore)

    def __init__(self, protocol: Any, pipes: list[int]) -> None:
        self._pipes = pipes
        protocol.connection_made(self)
        for number in pipes:
            if number:  # the game may go on writing to its input
                protocol.pipe_connection_lost(number, None)
        protocol.process_exited()
        protocol.connection_lost(None)

    def get_pid(self) -> int:
        return NO_PROCESS

    def get_pipe_transport(self, number: int) -> _EndedTransport | None:
        return self if number in self._pipes else None

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return default

    async def _wait(self) -> int:
        return 0
