"""pyglet 1.5, 2.0 and 2.1: adapt each of its modules as the game imports it."""

from __future__ import annotations

import os
from functools import lru_cache
from typing import Any

from ...clock import FRAME
from ...session import Session
from ...wrapping import ignore
from ..callbacks import callbacks_of
from .events import Events
from .loop import loop_of
from .rewinding import add_rules
from .timers import timers_of
from .window import adapt_screen, adapt_window

_DEVICE_LISTS = ("get_devices", "get_joysticks", "get_controllers", "get_tablets")


@lru_cache(maxsize=None)
def _events_of(session: Session) -> Events:
    return Events(session)


def adapt(session: Session, module: Any) -> None:
    name = module.__name__.rpartition(".")[2]
    if name == "pyglet" and not session.by_hand:
        module.options["audio"] = ("silent",)
        os.environ["ARCADE_SOUND_BACKENDS"] = "silent"  # arcade sets the option again, from this
        add_rules(session.rewinder)
    elif name == "clock":
        timers_of(session).install(module)
    elif name == "window":
        adapt_window(session, module)
        _events_of(session).install(module)
    elif name == "base":
        adapt_screen(session, module.Screen)
    elif name == "app":
        _adapt_app(session, module)
    elif name == "input" and not session.by_hand:
        _unplug_devices(module)


def _unplug_devices(module: Any) -> None:
    def no_devices(*args: Any, **options: Any) -> list[Any]:
        return []

    for name in _DEVICE_LISTS:
        if hasattr(module, name):
            setattr(module, name, no_devices)
    if hasattr(module, "ControllerManager"):
        methods = {"get_controllers": no_devices}
        module.ControllerManager = type(
            "ControllerManager", (module.base.ControllerManager,), methods
        )


def _adapt_app(session: Session, app: Any) -> None:
    callbacks, loop = callbacks_of(session), loop_of(session)
    run, step = app.EventLoop.run, app.PlatformEventLoop.step

    def run_unattended(event_loop: Any, interval: float | None = FRAME) -> None:
        event_loop.has_exit = False
        _events_of(session).begin_unattended(draws=interval is not None)
        event_loop.dispatch_event("on_enter")
        event_loop.is_running = True
        callbacks.loop()
        event_loop.is_running = False
        event_loop.dispatch_event("on_exit")
        callbacks.is_quitting = True  # pyglet has one flag, which ends an outer loop too

    def running(event_loop: Any, *args: Any, **options: Any) -> None:
        loop.report_window()
        with loop.running():
            (run if session.by_hand else run_unattended)(event_loop, *args, **options)

    def stepping(platform_loop: Any, *args: Any, **options: Any) -> Any:
        if not loop.is_running:
            session.stop("unsupported", "a pyglet loop that calls platform_event_loop.step")
        return step(platform_loop, *args, **options)

    app.EventLoop.run, app.PlatformEventLoop.step = running, stepping
    if not session.by_hand:
        session.rewinder.keep(app.windows, app.event_loop)
        app.EventLoop.has_exit = property(
            lambda _: callbacks.is_quitting, lambda _, ends: setattr(callbacks, "is_quitting", ends)
        )
        app.EventLoop.exit = lambda event_loop: setattr(event_loop, "has_exit", True)
        app.EventLoop.sleep = lambda _, timeout: session.clock.wait(timeout or 0)
        app.PlatformEventLoop.notify = ignore
