"""Run the game as `python GAME.py` would, with its output, tracebacks and exit status."""

from __future__ import annotations

import builtins
import json
import os
import random
import sys
from functools import partial
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any, Callable

from .file_guard import ignore
from .imports import after_import, compile_own_modules_afresh
from .own_code import current_line, describe, without_agent
from .session import Session

_ADAPTERS = {
    "pygame": "for_pygame",
    "pgzero.actor": "for_pygame",
    "tkinter": "for_tkinter",
    "tkinter.ttk": "for_tkinter",
    "tkinter.messagebox": "for_tkinter",
    "tkinter.simpledialog": "for_tkinter",
    "turtle": "for_turtle",
    "pyglet": "for_pyglet",
    "pyglet.app": "for_pyglet",
    "pyglet.clock": "for_pyglet",
    "pyglet.window": "for_pyglet",
    "pyglet.shapes": "for_pyglet",
    "pyglet.sprite": "for_pyglet",
}
_kept: list[ModuleType] = []


def main(job_file: str) -> None:
    with open(job_file, encoding="utf-8") as file:
        job = json.load(file)
    job["trace"]["frames"] = set(job["trace"]["frames"])
    session = Session(job)
    _prepare(session)
    try:
        _run(job)
    except SystemExit:
        session.report_end("exit")
        raise
    except BaseException as error:
        _crash(session, error)
    session.report_end("exit")


def _prepare(session: Session) -> None:
    adapters: dict[str, Callable[[Any], object]] = {
        library: partial(_adapt, session, name) for library, name in _ADAPTERS.items()
    }
    adapters["numpy.random"] = _seed(session.job["seed"])
    session.clock.install()
    _tape_typed_input(session)
    compile_own_modules_afresh()
    if not session.by_hand:
        sys.dont_write_bytecode = True
        guard = session.guard
        guard.install()
        adapters.update(sqlite3=guard.guard_sqlite, dbm=guard.guard_dbm)
        silenced = {
            "winsound": ("Beep", "PlaySound", "MessageBeep"),
            "playsound": ("playsound",),
            "webbrowser": ("open", "open_new", "open_new_tab"),
        }
        adapters.update({name: partial(_silence, calls) for name, calls in silenced.items()})
    after_import(adapters)


def _adapt(session: Session, adapter: str, module: ModuleType) -> None:
    import_module(f".{adapter}", __package__).adapt(session, module)


def _silence(names: tuple[str, ...], module: ModuleType) -> None:
    for name in names:
        setattr(module, name, ignore)


def _seed(seed: int) -> Callable[[Any], None]:
    """A seed that the game gives is kept. Where it asks for a fresh one, that comes from ours.

    Gives the function that does the same for numpy.
    """
    seeds, real = random.Random(f"seeds {seed}"), random.Random.seed

    def seeded(self: random.Random, a: Any = None, *args: Any, **options: Any) -> None:
        real(self, seeds.getrandbits(64) if a is None else a, *args, **options)

    random.Random.seed = seeded  # type: ignore[method-assign]
    random.seed = partial(seeded, random._inst)
    random.seed(seed)

    def for_numpy(module: Any) -> None:
        fresh = module.default_rng
        module.seed(seeds.getrandbits(32))
        module.default_rng = lambda seed=None: fresh(
            seeds.getrandbits(64) if seed is None else seed
        )

    return for_numpy


def _tape_typed_input(session: Session) -> None:
    real, lines = builtins.input, list(session.job["typed"])

    def piped(prompt: object) -> str:
        if not lines:
            session.stop("typed", current_line())
        print(prompt, end="")
        return str(lines.pop(0))

    builtins.input = lambda prompt="": session.ask(lambda: real(prompt), lambda: piped(prompt))


def _run(job: dict[str, Any]) -> None:
    path = job["game"]
    module = ModuleType("__main__")
    module.__file__, module.__loader__ = path, SourceFileLoader("__main__", path)
    vars(module).update(__builtins__=builtins, __cached__=None)
    _kept.append(sys.modules["__main__"])
    sys.modules["__main__"], sys.argv = module, job["argv"]
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    if job["needs_pgzrun"]:
        runner = import_module("pgzero.runner")
        sys._pgzrun = True  # type: ignore[attr-defined]
        runner.prepare_mod(module)
        module.__file__ = path
        exec(code, vars(module))
        runner.run_mod(module)
    else:
        exec(code, vars(module))


def _crash(session: Session, error: BaseException) -> None:
    is_interrupt = isinstance(error, KeyboardInterrupt)
    session.report_end("interrupt" if is_interrupt else "crash", describe(error))
    traceback = without_agent(error.__traceback__)
    sys.excepthook(type(error), error.with_traceback(traceback), traceback)
    sys.exit(130 if is_interrupt else 1)
