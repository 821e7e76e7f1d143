"""Tk's event loop: `mainloop`, `update` and the waits, and the errors that it catches."""

from __future__ import annotations

import sys
from functools import partial
from typing import Any, Callable

from ...own_code import describe, hide_agent, is_from_closed_window, is_own
from ...session import Session
from ..callbacks import callbacks_of
from .desktop import desktop_of, exists
from .interpreter import Interpreter
from .windows import keep_hidden


def adapt_loop(session: Session, tk: Any) -> None:
    _adapt_lifetime(session, tk)
    _adapt_pumping(session, tk)
    _adapt_waits(session, tk)
    _adapt_errors(session, tk)


def _adapt_lifetime(session: Session, tk: Any) -> None:
    callbacks, desktop = callbacks_of(session), desktop_of(session)
    start, destroy, forget = tk.Tk.__init__, tk.Tk.destroy, tk.Misc.destroy
    register = tk.Misc._register

    def starting(root: Any, *args: Any, **options: Any) -> None:
        start(root, *args, **options)
        if not root._tkloaded:  # `tkinter.Tcl()` has no window
            return
        desktop.roots.append(root)
        callbacks.is_quitting = False
        if session.by_hand:
            root.tk.call("bind", "all", "<F9>", register(root, session.note_f9))
        else:
            keep_hidden(root)
            root.tk = Interpreter(root.tk, desktop)

    def destroying(root: Any) -> None:
        with callbacks.deferring():
            destroy(root)
        desktop.roots[:] = filter(exists, desktop.roots)
        if not desktop.roots:
            callbacks.forget()

    def forgetting(widget: Any) -> None:
        widget._carom_is_gone = True
        forget(widget)

    tk.Tk.__init__, tk.Tk.destroy, tk.Misc.destroy = starting, destroying, forgetting


def _adapt_pumping(session: Session, tk: Any) -> None:
    callbacks, desktop, misc = callbacks_of(session), desktop_of(session), tk.Misc
    update, tidy, mainloop = misc.update, misc.update_idletasks, misc.mainloop

    def updating(widget: Any) -> None:
        if is_own(sys._getframe(1).f_code.co_filename):
            callbacks.update(partial(update, widget))
        elif session.by_hand:
            with callbacks.deferring():
                update(widget)

    def tidying(widget: Any) -> None:
        with callbacks.deferring():
            tidy(widget)

    def looping(widget: Any = None, n: int = 0) -> None:
        if session.by_hand:
            callbacks.fire_deferred()
            mainloop(widget, n) if widget else default_loop(n)
        elif desktop.roots:
            callbacks.loop()
            callbacks.is_quitting = not desktop.roots  # an outer loop ends with the last window

    def quitting(widget: Any) -> None:
        callbacks.is_quitting = True

    default_loop, tk.mainloop = tk.mainloop, lambda n=0: looping(None, n)
    misc.update, misc.update_idletasks, misc.mainloop = updating, tidying, looping
    if not session.by_hand:
        misc.quit = quitting


def _adapt_waits(session: Session, tk: Any) -> None:
    callbacks, desktop, misc = callbacks_of(session), desktop_of(session), tk.Misc
    for_window, for_variable = misc.wait_window, misc.wait_variable
    for_visibility = misc.wait_visibility

    def wait(real: Callable[[], object], is_over: Callable[[], bool]) -> None:
        if desktop.is_asking:
            real()
        else:
            callbacks.wait(real, lambda: not desktop.roots or is_over())

    def waiting_for_window(widget: Any, window: Any = None) -> None:
        window = widget if window is None else window
        wait(partial(for_window, widget, window), lambda: not exists(window))

    def waiting_for_variable(widget: Any, name: Any = "PY_VAR") -> None:
        before = desktop.awaited.setdefault(str(name), 0)
        wait(partial(for_variable, widget, name), lambda: desktop.awaited.get(str(name)) != before)
        desktop.awaited.pop(str(name), None)

    def waiting_for_visibility(widget: Any, window: Any = None) -> None:
        wait(partial(for_visibility, widget, window), lambda: True)

    misc.wait_window, misc.wait_visibility = waiting_for_window, waiting_for_visibility
    misc.wait_variable = misc.waitvar = waiting_for_variable


def _adapt_errors(session: Session, tk: Any) -> None:
    callbacks, desktop = callbacks_of(session), desktop_of(session)
    report = tk.Tk.report_callback_exception

    def guarded(call: Callable[[], object]) -> object:
        return tk.CallWrapper(call, None, desktop.roots[-1])() if desktop.roots else None

    def reporting(root: Any, kind: Any, error: BaseException, traceback: Any) -> None:
        is_fault = isinstance(error, Exception) and not is_from_closed_window(error)
        if is_fault:
            session.report_error(describe(error))
        hide_agent(error)
        report(root, kind, error, error.__traceback__)
        # Tk would leave the window open, with nothing in it that moves.
        if is_fault and not (session.by_hand or callbacks.can_go_on):
            session.stop("crash", describe(error), 1)

    callbacks.guarded, tk.Tk.report_callback_exception = guarded, reporting
