"""`after` and its kin. By hand Tk keeps the time; with no window the timers are only Carom's."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from ...own_code import AGENT
from ...session import Session
from ...wrapping import as_method
from ..callbacks import Timer, callbacks_of, name_of
from .desktop import desktop_of


class _Pending(NamedTuple):
    timer: Timer
    widget: Any
    kind: str


class Timers:
    def __init__(self, session: Session, tk: Any) -> None:
        self._session, self._callbacks, self._tk = session, callbacks_of(session), tk
        self._pending: dict[str, _Pending] = {}
        self._count = 0
        misc = tk.Misc
        self._after, self._cancel, self._destroy = misc.after, misc.after_cancel, misc.destroy
        misc.after, misc.after_cancel = as_method(self.after), as_method(self.after_cancel)
        if not session.by_hand:
            misc.destroy = as_method(self.destroy)
            if hasattr(misc, "after_info"):
                misc.after_info = as_method(self.after_info)
        desktop_of(session).parts.append(self)

    def after(self, widget: Any, /, ms: Any, func: Any = None, *args: Any, **options: Any) -> Any:
        session, callbacks = self._session, self._callbacks
        seconds = 0.0 if ms == "idle" else float(ms) / 1000
        if func is None:
            return self._after(widget, ms) if session.by_hand else session.clock.wait(seconds)
        callbacks.keep_owner(func)

        def run(seconds: float) -> None:
            del self._pending[identity]
            func(*args, **options)

        timer = Timer(self._name(func), run, seconds, session.clock.now + seconds)
        if session.by_hand:
            identity = self._after(widget, ms, lambda: callbacks.fire_timer(timer))
        else:
            identity = f"after#{self._count}"
            self._count += 1
        self._pending[identity] = _Pending(timer, widget, "idle" if ms == "idle" else "timer")
        callbacks.timers.append(timer)
        return identity

    def _name(self, function: Any) -> str:
        """Give Tk's own methods one name, since a replay has stand-ins for some, as for `quit`."""
        file = getattr(getattr(function, "__code__", None), "co_filename", "")
        is_tks = file.startswith(AGENT) or file == self._tk.__file__
        is_first_edition = desktop_of(self._session).is_first_edition
        return "timer tkinter" if is_tks and not is_first_edition else name_of(function)

    def after_cancel(self, widget: Any, id: str) -> None:
        pending = self._pending.pop(id, None)
        if pending and pending.timer in self._callbacks.timers:
            self._callbacks.timers.remove(pending.timer)
        if self._session.by_hand or not id:
            self._cancel(widget, id)

    def after_info(self, widget: Any, id: str | None = None) -> tuple[str, ...]:
        if id is None:
            return tuple(reversed(self._pending))
        if id not in self._pending:
            raise self._tk.TclError(f'event "{id}" doesn\'t exist')
        return self._pending[id].timer.name, self._pending[id].kind

    def destroy(self, widget: Any) -> None:
        """Stop a widget's timers. They stay listed, since the tape counts those of one name."""
        self._destroy(widget)
        for pending in self._pending.values():
            if pending.widget is widget and not desktop_of(self._session).is_first_edition:
                pending.timer.due = math.inf
