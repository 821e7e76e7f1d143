"""Functions that Tk calls when a widget is used: a `command`, a menu's entry, a trace, a close.

A call that comes out of the event loop is the player's doing, and is taped. One that the game
causes itself, as with `invoke()` or `set()`, happens again in a replay with no help.
"""

from __future__ import annotations

import sys
from functools import partial, wraps
from typing import Any, Callable

from ...session import Session
from ..callbacks import callbacks_of
from .desktop import desktop_of

_EVENT_LOOPS = (
    *("mainloop", "update", "update_idletasks", "post", "tk_popup"),
    *("wait_window", "wait_variable", "wait_visibility"),
)
_SCROLLING = ("Scrollbar.set", "XView.xview", "YView.yview")


def adapt_commands(session: Session, tk: Any) -> None:
    callbacks, desktop = callbacks_of(session), desktop_of(session)
    options_of, protocol = tk.Misc._options, tk.Wm.wm_protocol

    def taped(name: str, function: Any) -> Any:
        if desktop.is_asking or getattr(function, "__qualname__", "") in _SCROLLING:
            return function

        def fire(args: list[Any] | None) -> Any:
            return callbacks.fire(name, args, partial(function, *args or ()), False)

        @wraps(function, updated=())
        def command(*args: Any) -> Any:
            if desktop.is_muted:
                return True  # a validation must not refuse Carom's value
            caller = sys._getframe(2)  # past tkinter's CallWrapper
            is_from_loop = caller.f_code.co_name in _EVENT_LOOPS and caller.f_globals is vars(tk)
            if desktop.is_asking or not is_from_loop:
                return function(*args)
            return fire(list(map(str, args)) or None) if session.by_hand else None

        callbacks.handlers[name] = fire
        return command

    def numbered(name: str) -> str:
        desktop.counts[name] = desktop.counts.get(name, 0) + 1
        return f"{name} {desktop.counts[name]}"

    def converting(widget: Any, cnf: Any, kw: Any = None) -> Any:
        options = tk._cnfmerge((cnf, kw) if kw else cnf)
        for key in [key for key, value in options.items() if callable(value)]:
            name = f"command {widget} {key}"
            name = numbered(name) if isinstance(widget, tk.Menu) else name
            options = {**options, key: taped(name, options[key])}
            if key == "command" and getattr(widget, "widgetName", "") in ("button", "ttk::button"):
                desktop.buttons[name] = widget
                if desktop.is_first_edition:  # which knows a button by its text
                    text = options.get("text", "")
                    callbacks.handlers[f"button {text}"] = callbacks.handlers[name]
        return options_of(widget, options)

    def setting_protocol(window: Any, name: Any = None, func: Any = None) -> Any:
        return protocol(
            window, name, taped(f"command {window} {name}", func) if callable(func) else func
        )

    def registering(real: Callable[..., str]) -> Callable[..., str]:
        def register(owner: Any, func: Any, *args: Any, **options: Any) -> str:
            return real(owner, taped(numbered(f"command {owner}"), func), *args, **options)

        return register

    tk.Misc._options = converting
    tk.Wm.wm_protocol = tk.Wm.protocol = setting_protocol
    tk.Misc.register = registering(tk.Misc.register)
    tk.Variable._register = registering(tk.Variable._register)
