"""What a game reads from Tk that depends on the screen, or on what the player did to a widget."""

from __future__ import annotations

import sys
from functools import partial
from tkinter import TclError
from typing import Any, Callable

from ...own_code import is_own
from ...session import Session
from .desktop import desktop_of

_WINDOW = (
    "pointerx pointery pointerxy containing rootx rooty x y geometry ismapped viewable "
    "reqwidth reqheight fpixels pixels depth screenwidth screenheight screenmmwidth "
    "screenmmheight screendepth vrootwidth vrootheight"
)
_CONTENTS = {
    "Misc": "clipboard_get selection_get getvar",
    "Entry": "get index selection_present select_present",
    "Spinbox": "get index selection_present",
    "Scale": "get",
    "Text": "get index count search compare dump tag_ranges edit_modified",
    "Listbox": "curselection selection_includes select_includes index get",
}
_THEMED_CONTENTS = {
    "Widget": "state instate",
    "Combobox": "current",
    "Scale": "get",
    "Notebook": "select index",
    "Treeview": "selection focus",
}
_NOT_TAPED = object()


def adapt_readings(session: Session, tk: Any) -> None:
    of_screen = partial(_take, session, False)
    for name in _WINDOW.split():
        _tape_method(tk.Misc, f"winfo_{name}", of_screen)
    for name in ("focus_get", "focus_displayof", "focus_lastfor"):
        _tape_method(tk.Misc, name, of_screen)
    for side in ("width", "height"):
        _tape_method(tk.Misc, f"winfo_{side}", of_screen, side)
    for name in ("geometry", "state", "wm_geometry", "wm_state"):
        _tape_method(tk.Wm, name, of_screen, is_asking=lambda args: not args)
    for name in ("canvasx", "canvasy"):  # turtle finds the place of a click with these
        _tape_method(tk.Canvas, name, of_screen, is_for_all=True)
    _tape_contents(session, tk, _CONTENTS)
    _tape_variables(session, tk)


def adapt_themed_readings(session: Session, ttk: Any) -> None:
    _tape_contents(session, ttk, _THEMED_CONTENTS)


def _tape_contents(session: Session, module: Any, methods: dict[str, str]) -> None:
    for owner, names in methods.items():
        for name in names.split():
            _tape_method(getattr(module, owner), name, partial(_take, session, True))


def _take(session: Session, is_content: bool, channel: str, value: Any) -> Any:
    """Tape a reading, or give the taped one in its place."""
    tape, last = session.tape, desktop_of(session).last_readings
    taped = tape.state(channel, lambda: _NOT_TAPED) if tape.plays else _NOT_TAPED
    if taped is not _NOT_TAPED:
        last[channel] = value, taped
        return taped
    if channel in last and last[channel][0] == value:  # nothing has changed it since the tape
        return last[channel][1]
    # The autopilot puts nothing in a widget.
    if session.by_hand or not (tape.plays or is_content):
        tape.state(channel, lambda: value, lambda value: is_content)
    return value


def _tape_method(
    owner: Any,
    name: str,
    take: Callable[[str, Any], Any],
    channel: str = "",
    is_asking: Callable[[Any], bool] = lambda args: not any(map(callable, args)),
    is_for_all: bool = False,
) -> None:
    real = getattr(owner, name)

    def get(widget: Any, *args: Any, **options: Any) -> Any:
        is_the_game = is_for_all or is_own(sys._getframe(1).f_code.co_filename)
        if not (is_the_game and is_asking((*args, *options.values()))):
            return real(widget, *args, **options)
        try:
            value = to_plain(real(widget, *args, **options))
        except TclError as error:
            value = {"error": str(error)}
        return from_plain(take(f"{channel or name} {widget}", value), widget)

    setattr(owner, name, get)


def to_plain(value: Any) -> Any:
    """Make a result of Tk's fit for JSON."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (tuple, list)):
        return list(map(to_plain, value))
    return {"widget": str(value)} if hasattr(value, "nametowidget") else str(value)


def from_plain(value: Any, widget: Any) -> Any:
    if isinstance(value, list):
        return tuple(from_plain(item, widget) for item in value)
    if not isinstance(value, dict):
        return value
    if "error" in value:
        raise TclError(value["error"])
    return widget.nametowidget(value["widget"])


def _tape_variables(session: Session, tk: Any) -> None:
    """Tape only the player's changes, so that a game may keep its own numbers in variables."""
    tape, desktop = session.tape, desktop_of(session)

    def value_of(variable: Any) -> str:
        return str(variable._tk.call("format", "%s", variable._tk.globalgetvar(variable._name)))

    def setting(real: Callable[..., Any]) -> Callable[..., Any]:
        def set(variable: Any, value: Any) -> Any:
            variable._carom_known = None  # a trace reads it before `real` returns
            try:
                return real(variable, value)
            finally:
                variable._carom_known = value_of(variable)

        return set

    def note_change(variable: Any) -> Any:
        """Give the count of the player's changes, and the last of them."""
        value, change = value_of(variable), getattr(variable, "_carom_change", None)
        known = getattr(variable, "_carom_known", "")
        if known is not None and value != known:
            variable._carom_known = value
            change = variable._carom_change = [change[0] + 1 if change else 1, value]
        return change

    def getting(real: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def get(variable: Any) -> Any:
            channel = f"variable {variable}"
            if session.by_hand:
                tape.state(channel, partial(note_change, variable), bool)
            elif tape.plays:
                change = tape.state(channel, lambda: None)
                if change and change != getattr(variable, "_carom_change", None):
                    variable._carom_change = change
                    with desktop.muted():
                        variable._tk.globalsetvar(variable._name, change[1])
            return real(variable)

        return get

    for kind in (tk.Variable, tk.StringVar, tk.IntVar, tk.DoubleVar, tk.BooleanVar):
        kind.get = getting(vars(kind)["get"])
        if session.by_hand and "set" in vars(kind):
            kind.set = kind.initialize = setting(kind.set)
