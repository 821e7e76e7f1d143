"""Tell the rewinder of Tk's state. What Tcl holds is put back from the journal."""

from __future__ import annotations

import weakref
from functools import wraps
from typing import Any

from ...rewind.savers import CannotRewind, Undo
from ...session import Session
from .desktop import desktop_of
from .interpreter import Interpreter
from .journal import Journal


def add_tk(session: Session, tk: Any) -> None:
    desktop, rewinder, start = desktop_of(session), session.rewinder, tk.Variable.__init__
    journal = desktop.journal

    def save() -> Undo:
        mark, roots, variables = journal.mark(), desktop.roots[:], tk._varnum

        def undo() -> None:
            if desktop.roots != roots:
                raise CannotRewind("it has opened or closed its window")
            with desktop.muted():
                journal.undo(mark)
            tk._varnum = variables

        return undo

    @wraps(start)
    def starting(variable: Any, *args: Any, **options: Any) -> None:
        start(variable, *args, **options)
        if journal.is_on:
            journal.add(_disown, weakref.ref(variable))

    tk.Variable.__init__ = starting
    rewinder.keep(desktop)
    rewinder.add_parts(save)
    rewinder.skip(Interpreter, Journal)
    rewinder.trust("_tkinter")


def _disown(reference: Any) -> None:
    """Keep a dropped variable's `__del__` from unsetting the next one that gets its name."""
    if (variable := reference()) is not None:
        variable._tk = None


def add_turtle(session: Session, turtle: Any) -> None:
    """Each turtle keeps its last thousand steps, so those are saved only when they change."""
    journal, history = desktop_of(session).journal, turtle.Tbuffer

    def save() -> Undo:
        pen = turtle.Turtle._pen
        return lambda: setattr(turtle.Turtle, "_pen", pen)

    def note(steps: Any) -> None:
        if steps is not None and journal.is_new((id(steps), "steps")):
            journal.add(vars(steps).update, {**vars(steps), "buffer": steps.buffer[:]})

    def before(owner: Any, name: str, call: Any) -> None:
        real = getattr(owner, name)

        @wraps(real)
        def method(self: Any, *args: Any, **options: Any) -> Any:
            call(self)
            return real(self, *args, **options)

        setattr(owner, name, method)

    before(history, "__init__", lambda steps: journal.is_new((id(steps), "steps")))
    before(history, "push", note)
    before(history, "reset", note)
    before(turtle.RawTurtle, "_clearstamp", lambda pen: note(pen.undobuffer))
    before(turtle.RawTurtle, "undo", lambda pen: journal.give_up("a turtle's `undo`"))
    session.rewinder.add_parts(save)
    session.rewinder.keep(turtle.RawTurtle.screens)
    session.rewinder.skip(history)
