"""Stands between tkinter and Tcl in a game with no window, and sees every change to Tk.

A command either only reads, or is noted in the journal, or makes a rewind impossible. One that is
not named here is of the last kind.
"""

from __future__ import annotations

import contextlib
from tkinter import TclError
from typing import Any

from .canvas_items import CanvasItems
from .desktop import Desktop

_HARMLESS = {"winfo", "info", "update", "bell", "format", "tk_focusNext", "tk_focusPrev"}
_HARMLESS_WORDS = {
    *("cget", "get", "info", "index", "bbox", "size", "curselection", "instate", "count"),
    *("compare", "search", "slaves", "names", "width", "height", "type", "types", "inuse", "data"),
    *("measure", "metrics", "actual", "families", "windowingsystem", "entrycget", "itemcget"),
}
_QUERIES = {"bindtags": 2, "bind": 3, "wm": 3, "focus": 1}
"""These only read if they have at most so many words."""
_SIDE_EFFECTS = ("variable", "-from", "-to", "-scrollregion", "-values")
"""Options that change more than themselves."""


class Interpreter:
    def __init__(self, real: Any, desktop: Desktop) -> None:
        self.real, self._desktop = real, desktop
        self.splitlist, self.getint, self.getdouble = real.splitlist, real.getint, real.getdouble
        self.journal = desktop.journal
        self._canvases: dict[str, CanvasItems] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)

    def call(self, *words: Any) -> Any:
        if len(words) == 1 and isinstance(words[0], (tuple, list)):
            words = tuple(words[0])
        command = str(words[0])
        items = self._canvases.get(command)
        if items and words[1] in items.COMMANDS:
            return items.call(*words[1:])
        if command == "canvas":
            self._canvases[str(words[1])] = CanvasItems(self.real, str(words[1]), self._desktop)
        elif command == "destroy":
            self._canvases.pop(str(words[1]), None)
        if self.journal.is_on and command not in _HARMLESS:
            self._note(command, words[: next((n for n, w in enumerate(words) if w is None), None)])
        return self.real.call(words)

    def _note(self, command: str, words: tuple[Any, ...]) -> None:
        journal, call, verb = self.journal, self.real.call, str(words[1]) if words[1:] else ""
        if verb in _HARMLESS_WORDS or len(words) <= _QUERIES.get(command, 0):
            return
        if command in ("image", "font") and verb in ("create", "delete"):
            if command == "image" and words[3:]:
                journal.is_new((str(words[3]), "made"))
        elif command == "wm" and verb == "title":
            if journal.is_new((str(words[2]), "title")):
                journal.add(call, *words[:3], call(words[:3]))
        elif verb == "configure" and command.startswith("."):
            for option in words[2:-1:2]:
                if option.endswith(_SIDE_EFFECTS):
                    journal.give_up(f"Tk's option `{option}`")
                elif journal.is_new((command, option)):
                    with contextlib.suppress(TclError):  # the real call will say what is wrong
                        journal.add(call, command, verb, option, call(command, "cget", option))
        elif journal.is_new((command, "made")):  # else it is a picture that a rewind drops
            journal.give_up(f"Tk's `{command} {verb}`")

    def eval(self, script: str) -> Any:
        self.journal.give_up("Tk's `eval`")
        return self.real.eval(script)

    def globalsetvar(self, name: Any, value: Any) -> None:
        self._note_variable(str(name))
        self.real.globalsetvar(name, value)

    def globalunsetvar(self, name: Any) -> None:
        self._note_variable(str(name))
        self.real.globalunsetvar(name)

    setvar, unsetvar = globalsetvar, globalunsetvar

    def _note_variable(self, name: str) -> None:
        real, waits = self.real, self._desktop.awaited
        if name in waits:
            waits[name] += 1
        if self.journal.is_new((name, "value")):
            try:
                self.journal.add(real.globalsetvar, name, real.globalgetvar(name))
            except TclError:
                self.journal.add(real.call, "unset", "-nocomplain", f"::{name}")
