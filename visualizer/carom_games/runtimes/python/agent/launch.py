"""Run the game as `python GAME.py` would, with its output, tracebacks and exit status."""

from __future__ import annotations

import atexit
import builtins
import json
import os
import sys
from functools import partial
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any, Callable

from .dates import tape_dates
from .entropy import Entropy
from .guarding import install_guard
from .imports import Namesakes, after_import, compile_own_modules_afresh
from .libraries import ADAPTERS
from .overlay import install_overlay, read_source
from .own_code import current_line, describe, hide_agent, is_from_closed_window
from .rewind.iterators import use_plain_iterators
from .seeds import seed_random
from .session import Session
from .typed_input import tape_typed_input

_kept: list[ModuleType] = []


def main(job_file: str, at_start: set[str]) -> None:
    """`at_start` are the modules that Python itself had loaded."""
    with open(job_file, encoding="utf-8") as file:
        job = json.load(file)
    session, folder = Session(job), os.path.dirname(os.path.realpath(job["game"]))
    session.begin()
    namesakes = Namesakes(folder, at_start)
    _prepare(session, namesakes, folder)
    namesakes.make_way()
    if not getattr(sys.flags, "safe_path", False):
        sys.path.insert(0, folder)
    atexit.register(session.report_late_end)
    try:
        _run(job)
    except SystemExit:
        session.report_end("exit")
        raise
    except BaseException as caught:
        error = caught
    else:
        session.report_end("exit")
        return
    _crash(session, error)


def _prepare(session: Session, namesakes: Namesakes, folder: str) -> None:
    adapters: dict[str, Callable[[Any], object]] = {
        library: partial(_adapt, session, namesakes, name) for library, name in ADAPTERS.items()
    }
    adapters["numpy.random"] = seed_random(session.job["seed"], session.rewinder)
    session.clock.install()
    tape_dates(session.clock)
    Entropy(session, session.job["seed"]).install()
    tape_typed_input(session)
    install_overlay(session.job["overlay"])
    compile_own_modules_afresh()
    if session.may_rewind:
        use_plain_iterators()
    install_guard(session, folder)
    after_import(adapters)


def _adapt(session: Session, namesakes: Namesakes, name: str, module: ModuleType) -> None:
    with namesakes.aside():
        adapter = import_module(f".libraries.{name}", __package__)
    adapter.adapt(session, module)


def _run(job: dict[str, Any]) -> None:
    path = job["game"]
    module = ModuleType("__main__")
    module.__file__, module.__loader__ = path, SourceFileLoader("__main__", path)
    vars(module).update(__builtins__=builtins, __cached__=None)
    if "__annotations__" in vars(sys.modules["__main__"]):
        vars(module)["__annotations__"] = {}
    _kept.append(sys.modules["__main__"])
    sys.modules["__main__"], sys.argv = module, job["argv"]
    if hasattr(sys, "orig_argv"):
        sys.orig_argv[1:] = sys.argv
    code = compile(read_source(path), path, "exec", dont_inherit=True)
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
    if isinstance(error, KeyboardInterrupt):
        session.report_end("interrupt", current_line(error))
    elif is_from_closed_window(error):
        session.report_end("closed")
    else:
        session.report_end("crash", describe(error))
    hide_agent(error)
    sys.excepthook(type(error), error, error.__traceback__)
    sys.exit(130 if isinstance(error, KeyboardInterrupt) else 1)
