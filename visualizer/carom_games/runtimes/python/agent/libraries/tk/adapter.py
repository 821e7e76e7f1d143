"""tkinter, on which turtle is built too: its loop, timers, bindings and dialogs."""

from __future__ import annotations

import os
import re
import sys
from functools import partial
from itertools import count
from typing import Any

from ...controls import Controls
from ...own_code import describe, hide_agent, is_from_closed_window, is_own
from ...session import Session
from ...wrapping import ignore
from ..callbacks import Timer, callbacks_of, name_of
from .canvas import adapt_canvas

_EVENT_FIELDS = (
    *("keysym", "keysym_num", "char", "keycode", "state"),
    *("x", "y", "x_root", "y_root", "num", "delta", "width", "height"),
)
_ON_SCREEN = ("pointerx", "pointery", "pointerxy", "rootx", "rooty", "x", "y")
_KEYSYMS = {"left": "Left", "right": "Right", "up": "Up", "down": "Down", "return": "Return"}
_SEQUENCE = re.compile(
    r"<(?:Any-)?(Key(?:Press|Release)?|Button(?:Press|Release)?|Motion)?-?(\w*)>"
)
_OTHER_EVENTS = re.compile(r"Configure|Destroy|Expose|Map|Unmap|Focus|Enter|Leave|Visibility")


def adapt(session: Session, module: Any) -> None:
    name = module.__name__.rpartition(".")[2]
    if name == "tkinter":
        _adapt_loop(session, module)
        _adapt_timers(session, module)
        _Bindings(session, module)
        _adapt_sizes(session, module)
        _tape_readings(session, module)
        adapt_canvas(session, module)
    if name in ("tkinter", "ttk"):
        _adapt_button(session, module.Button)
    elif name == "messagebox":
        _adapt_question(session, module, "_show", lambda *a, **k: "ok" if "ok" in a else "yes")
    else:
        _adapt_question(session, module, "askstring", lambda *a, **k: "1")
        for ask in ("askinteger", "askfloat"):
            _adapt_question(session, module, ask, _any_number)


def _any_number(*args: Any, **options: Any) -> Any:
    return options.get("initialvalue") or options.get("minvalue") or 1


def _adapt_question(session: Session, module: Any, name: str, automatic: Any) -> None:
    real = getattr(module, name)

    def ask(*args: Any, **options: Any) -> Any:
        def by_hand() -> Any:
            with callbacks_of(session).deferring():
                return real(*args, **options)

        return session.ask(by_hand, partial(automatic, *args, **options))

    setattr(module, name, ask)


def _adapt_loop(session: Session, tk: Any) -> None:
    callbacks, misc = callbacks_of(session), tk.Misc
    update, tidy, mainloop = misc.update, misc.update_idletasks, misc.mainloop
    start, destroy, report = tk.Tk.__init__, tk.Tk.destroy, tk.Tk.report_callback_exception
    roots: list[Any] = []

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
        elif roots:
            callbacks.loop()

    def guarded(call: Any) -> None:
        if roots:
            tk.CallWrapper(call, None, roots[-1])()

    def reporting(root: Any, kind: Any, error: BaseException, traceback: Any) -> None:
        is_fault = isinstance(error, Exception) and not is_from_closed_window(error)
        if is_fault:
            session.report_error(describe(error))
        hide_agent(error)
        report(root, kind, error, error.__traceback__)
        # Tk would leave the window open, with nothing in it that moves.
        if is_fault and not (session.by_hand or callbacks.can_go_on):
            session.stop("crash", describe(error), 1)

    def destroying(root: Any) -> None:
        with callbacks.deferring():
            destroy(root)
        roots[:] = [other for other in roots if other is not root]
        if not roots:
            callbacks.forget()

    def starting(root: Any, *args: Any, **options: Any) -> None:
        start(root, *args, **options)
        roots.append(root)
        callbacks.is_quitting = False
        if session.by_hand:
            root.tk.call("bind", "all", "<F9>", root.register(session.note_f9))
        else:
            root.withdraw()

    default_loop, tk.mainloop = tk.mainloop, lambda n=0: looping(None, n)
    misc.update, misc.update_idletasks, misc.mainloop = updating, tidying, looping
    tk.Tk.__init__, tk.Tk.destroy, tk.Tk.report_callback_exception = starting, destroying, reporting
    callbacks.guarded = guarded
    if session.by_hand:
        return

    def quitting(widget: Any) -> None:
        callbacks.is_quitting = True

    misc.quit, misc.bell, tk.Wm.deiconify = quitting, ignore, ignore


def _adapt_timers(session: Session, tk: Any) -> None:
    callbacks, after, numbers = callbacks_of(session), tk.Misc.after, count()
    by_id: dict[str, Timer] = {}

    def setting(widget: Any, ms: Any, func: Any = None, *args: Any, **options: Any) -> Any:
        seconds = 0.0 if ms == "idle" else float(ms) / 1000
        if func is None:
            return after(widget, ms) if session.by_hand else session.clock.wait(seconds)
        callbacks.keep_owner(func)
        name, call = name_of(func), partial(func, *args, **options)

        def run(seconds: float) -> None:
            del by_id[identity]
            call()

        timer = Timer(name, run, seconds, session.clock.now + seconds)
        if session.by_hand:
            identity = after(widget, ms, lambda: callbacks.fire_timer(timer))
        else:
            identity = f"after#{next(numbers)}"
        by_id[identity] = timer
        callbacks.timers.append(timer)
        return identity

    def cancelling(widget: Any, id: str) -> None:
        timer = by_id.pop(id, None)
        callbacks.timers[:] = [other for other in callbacks.timers if other is not timer]
        if session.by_hand or not id:
            cancel(widget, id)

    cancel, tk.Misc.after, tk.Misc.after_cancel = tk.Misc.after_cancel, setting, cancelling


def _meaning(sequence: str) -> tuple[str, str] | None:
    """The kind of input, and its key or button if it names one. None if it is not input."""
    match = _SEQUENCE.fullmatch(sequence if sequence.startswith("<") else f"<Key-{sequence}>")
    if match is None or _OTHER_EVENTS.match(match[2]):
        return ("Other", "") if "Motion" in sequence or "Key" in sequence else None
    kind = match[1] or ("Button" if match[2].isdigit() else "Key")
    return kind.replace("Press", ""), match[2]


class _Bindings:
    def __init__(self, session: Session, tk: Any) -> None:
        self._session, self._callbacks, self._tk = session, callbacks_of(session), tk
        self._meanings: dict[str, tuple[str, str]] = {}
        self._real, unbind, unbind_all = tk.Misc._bind, tk.Misc.unbind, tk.Misc.unbind_all

        def unbinding(widget: Any, sequence: str, *rest: Any) -> None:
            self._forget(f"bind {widget} {sequence}")
            unbind(widget, sequence, *rest if session.by_hand else ())

        def unbinding_all(widget: Any, sequence: str) -> None:
            self._forget(f"bind all {sequence}")
            unbind_all(widget, sequence)

        tk.Misc._bind = lambda *args, **options: self._bind(*args, **options)
        tk.Misc.unbind, tk.Misc.unbind_all = unbinding, unbinding_all
        session.on_controls = self._make_inputs

    def _forget(self, name: str) -> None:
        while self._meanings.pop(name, None):
            del self._callbacks.handlers[name]
            name += "+"

    def _bind(
        self, widget: Any, what: Any, sequence: Any, func: Any, add: Any, *rest: Any, **options: Any
    ) -> Any:
        meaning = _meaning(sequence) if sequence and callable(func) else None
        file = getattr(getattr(func, "__code__", None), "co_filename", "<")
        if meaning is None and is_own(file) and not re.search("<<|Destroy", sequence):
            meaning = "Other", ""
        is_of_dialog = os.path.dirname(file) == os.path.dirname(self._tk.__file__)
        if meaning is None or is_of_dialog:
            return self._real(widget, what, sequence, func, add, *rest, **options)
        callbacks, name = self._callbacks, " ".join(map(str, (*what, sequence)))
        if not add:
            self._forget(name)
        while name in self._meanings:
            name += "+"
        callbacks.keep_owner(func)

        def handle(event: Any) -> Any:
            values = {field: getattr(event, field, 0) for field in _EVENT_FIELDS}
            values = {f: v for f, v in values.items() if type(v) in (int, str) and v and v != "??"}
            return callbacks.fire(name, values, partial(func, event), False)

        def deliver(values: dict[str, Any]) -> None:
            event = self._tk.Event()
            vars(event).update(dict.fromkeys(_EVENT_FIELDS, 0), keysym="??", char="", widget=widget)
            vars(event).update(values)
            handle(event)

        self._meanings[name], callbacks.handlers[name] = meaning, deliver
        if self._session.by_hand:
            return self._real(widget, what, sequence, handle, add, *rest, **options)
        return name

    def _send(self, kind: str, detail: str, values: dict[str, Any]) -> bool:
        names = [n for n, m in self._meanings.items() if m in ((kind, detail), (kind, ""))]
        self._callbacks.inputs += [(name, values) for name in names]
        return bool(names)

    def _make_inputs(self, old: Controls, new: Controls) -> None:
        for key in sorted(old.keys | new.keys):
            keysym = _KEYSYMS.get(key, key)
            values = {"keysym": keysym, "char": {"space": " "}.get(key, key * (len(key) == 1))}
            # A held key repeats. A game that hears only of releases is sent those.
            repeats = key in new.keys and (key not in old.keys or key not in ("space", "return"))
            is_heard = repeats and self._send("Key", keysym, values)
            if key not in new.keys or (repeats and not is_heard and key in old.keys):
                self._send("KeyRelease", keysym, values)
        if new.mouse:
            left, top, _, height = self._session.window
            x, y = new.mouse
            # turtle's origin is the middle of the window, with y up.
            place = {"x": round(x - left), "y": round(top + height - y if top else y), "num": 1}
            if new.mouse != old.mouse:
                self._send("Motion", "", place)
            if new.button != old.button:
                self._send("Button" if new.button else "ButtonRelease", "1", place)
        if new.button and not old.button:
            buttons = [name for name in self._callbacks.handlers if name.startswith("button ")]
            self._callbacks.inputs += [(name, None) for name in buttons[:1]]


def _adapt_button(session: Session, button: Any) -> None:
    callbacks, start = callbacks_of(session), button.__init__

    def making(widget: Any, *args: Any, **options: Any) -> None:
        command = options.get("command")
        if callable(command) and is_own(sys._getframe(1).f_code.co_filename):
            name = f"button {options.get('text', '')}"
            options["command"] = lambda: callbacks.fire(name, None, command, False)
            callbacks.handlers[name] = lambda _: widget.winfo_exists() and widget.invoke()
        start(widget, *args, **options)

    button.__init__ = making


def _adapt_sizes(session: Session, tk: Any) -> None:
    """A hidden window has no size, so the one that was asked for is given."""
    asked: dict[str, int] = {}
    geometry = tk.Wm.wm_geometry

    def placing(window: Any, wanted: str | None = None) -> Any:
        match = re.match(r"(\d+)x(\d+)", wanted or "")
        if match:
            asked.update(width=int(match[1]), height=int(match[2]))
        return geometry(window, wanted)

    def size(side: str) -> Any:
        real, required = (getattr(tk.Misc, f"winfo_{name}") for name in (side, f"req{side}"))

        def automatic(widget: Any) -> int:
            manager = widget.winfo_manager()
            fills = manager == "wm" or (manager == "pack" and widget.pack_info()["fill"] == "both")
            return int(asked[side] if fills and asked else required(widget))

        read = real if session.by_hand else automatic

        def get(widget: Any) -> Any:
            if is_own(sys._getframe(1).f_code.co_filename):
                return session.tape.state(f"{side} {widget}", partial(read, widget))
            return read(widget)

        return get

    tk.Wm.wm_geometry = tk.Wm.geometry = placing
    tk.Misc.winfo_width, tk.Misc.winfo_height = size("width"), size("height")


def _tape_readings(session: Session, tk: Any) -> None:
    """What depends on the real window, on the screen, or on what the player has typed."""

    def tape(owner: Any, name: str) -> None:
        real = getattr(owner, name)

        def get(widget: Any, *args: Any, **options: Any) -> Any:
            read = partial(real, widget, *args, **options)
            if not (owner is tk.Canvas or is_own(sys._getframe(1).f_code.co_filename)):
                return read()
            value = session.tape.state(f"{name} {widget}", read)
            return tuple(value) if isinstance(value, list) else value

        setattr(owner, name, get)

    for name in (*_ON_SCREEN, "screenwidth", "screenheight"):
        tape(tk.Misc, f"winfo_{name}")
    for kind in (tk.Entry, tk.Scale, tk.Spinbox):
        tape(kind, "get")
    tape(tk.Canvas, "canvasx")  # turtle finds the place of a click with these
    tape(tk.Canvas, "canvasy")
