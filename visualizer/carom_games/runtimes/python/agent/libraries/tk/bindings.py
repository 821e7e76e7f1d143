"""The game's bindings. By hand Tk picks the one to run. With no window, that is done here."""

from __future__ import annotations

import re
from functools import partial
from typing import Any, Callable, Iterable, NamedTuple, Sequence, Tuple

from ...own_code import is_own
from ...session import Session
from ...wrapping import as_method
from ..callbacks import callbacks_of
from . import events
from .desktop import desktop_of, exists
from .events import Pattern, Values

Place = Tuple[str, ...]
"""As Tk is told: ("bind", a widget, a class or "all"), or (a canvas, "bind", a tag or an item)."""

_SPARE_TAG = "CaromSequence"
_WINDOW_EVENTS = re.compile("Configure|Expose|Map|Unmap|Focus|Enter|Leave|Visibility")


class Binding(NamedTuple):
    name: str
    """On the tape."""
    function: Callable[[Any], object]
    widget: Any
    patterns: tuple[Pattern, ...]
    identity: str
    """What `bind` gave the game."""


class Bindings:
    def __init__(self, session: Session, tk: Any) -> None:
        self._session, self._tk = session, tk
        self._callbacks, self._desktop = callbacks_of(session), desktop_of(session)
        self.places: dict[Place, dict[str, list[Binding]]] = {}
        """By Tk's spelling of the sequence."""
        self.on_bind: Callable[[Place, Binding], None] = lambda place, binding: None
        self.held: dict[str, Values] = {}
        """The presses on the tape that have had no release, by key or button."""
        self.is_generating = False
        """The game is making an event itself. It will do so in a replay too."""
        self._spellings: dict[str, str] = {}
        self._bind, self._generate = tk.Misc._bind, tk.Misc.event_generate
        tk.Misc._bind = as_method(self.bind)
        if session.by_hand:
            tk.Misc.event_generate = as_method(self._generate_by_hand)
        self._adapt_unbinding(tk.Misc, "unbind", lambda widget: ("bind", widget))
        self._adapt_unbinding(tk.Misc, "unbind_all", lambda widget: ("bind", "all"))
        self._adapt_unbinding(tk.Misc, "unbind_class", lambda widget, name: ("bind", name))
        self._adapt_unbinding(tk.Canvas, "tag_unbind", lambda canvas, tag: (canvas, "bind", tag))
        self._desktop.parts.append(self)

    def spell(self, widget: Any, sequence: str) -> str:
        """Let Tk check a sequence, and give its one spelling of it."""
        if sequence not in self._spellings:
            tcl = getattr(widget.tk, "real", widget.tk)
            tcl.call("bind", _SPARE_TAG, sequence, "#")
            self._spellings[sequence] = str(tcl.splitlist(tcl.call("bind", _SPARE_TAG))[0])
            tcl.call("bind", _SPARE_TAG, sequence, "")
        return self._spellings[sequence]

    def bind(
        self, widget: Any, what: Any, sequence: Any, func: Any, add: Any, *rest: Any, **options: Any
    ) -> Any:
        place, by_hand = tuple(map(str, what)), self._session.by_hand
        real = partial(self._bind, widget, what, sequence)
        if not sequence or not (func or func == ""):
            found = real(func, add, *rest, **options)
            return found if by_hand else self._describe(widget, place, sequence, found)
        if not callable(func) or not self._is_taped(sequence, func):
            if isinstance(func, str) and not func.startswith("+"):
                self._forget(place, self.spell(widget, sequence))
            return real(func, add, *rest, **options)
        spelling = self.spell(widget, sequence)
        if not add:
            self._forget(place, spelling)
        bound = self.places.setdefault(place, {}).setdefault(spelling, [])
        name = " ".join((*place, sequence))
        while any(name == other.name for other in bound):
            name += "+"
        self._callbacks.keep_owner(func)
        identity = name
        if by_hand:
            identity = real(partial(self._handle, name, func), add, *rest, **options)
        binding = Binding(name, func, widget, events.parse_sequence(self._tk, spelling), identity)
        bound.append(binding)
        # It stays after an unbind, since a call that was put off may still be on the tape.
        self._callbacks.handlers[name] = partial(self._deliver, binding)
        self.on_bind(place, binding)
        return identity

    def _is_taped(self, sequence: str, function: Any) -> bool:
        """Leave to Tk what happens with no player too, and a library's care for its window."""
        file = getattr(getattr(function, "__code__", None), "co_filename", None)
        is_upkeep = file and not is_own(file) and _WINDOW_EVENTS.search(sequence)
        return not (is_upkeep or self._desktop.is_asking or "Destroy" in sequence)

    def _describe(self, widget: Any, place: Place, sequence: str | None, in_tk: Any) -> Any:
        """Answer `bind()` with the sequences, and `bind(sequence)` with a script's stand-in."""
        bound = self.places.get(place, {})
        if not sequence:
            return (*reversed(bound), *in_tk)
        return in_tk or "\n".join(b.name for b in bound.get(self.spell(widget, sequence), ()))

    def _adapt_unbinding(self, owner: Any, name: str, place_of: Callable[..., Any]) -> None:
        real, count = getattr(owner, name), place_of.__code__.co_argcount
        names = real.__code__.co_varnames[: real.__code__.co_argcount]
        takes_one = hasattr(self._tk.Misc, "_unbind")  # an older tkinter takes them all

        def unbind(*args: Any, **options: Any) -> None:
            given = {**dict(zip(names, args)), **options}
            first = [given[name] for name in names[:count]]
            if self._session.by_hand:
                real(*args, **options)
            elif "Destroy" in given["sequence"] or _WINDOW_EVENTS.search(given["sequence"]):
                real(*first, given["sequence"])
            place, spelling = (
                tuple(map(str, place_of(*first))),
                self.spell(args[0], given["sequence"]),
            )
            self._forget(place, spelling, given.get("funcid") if takes_one else None)

        setattr(owner, name, unbind)

    def _forget(self, place: Place, spelling: str, identity: str | None = None) -> None:
        bound = self.places.get(place, {})
        kept = [one for one in bound.pop(spelling, ()) if identity and one.identity != identity]
        if kept:
            bound[spelling] = kept

    def _handle(self, name: str, function: Callable[[Any], object], event: Any) -> Any:
        """Take an event from Tk."""
        if self.is_generating:
            self.is_generating = False  # the function may let Tk bring the player's events
            try:
                return function(event)
            finally:
                self.is_generating = True
        values, is_private = events.read_event(event), events.is_typing(self._tk, event)
        if isinstance(event.widget, self._tk.Canvas) and exists(event.widget):
            values.update(("current", item) for item in event.widget.find_withtag("current"))
        return self._callbacks.fire(name, values, partial(function, event), False, is_private)

    def _generate_by_hand(self, widget: Any, sequence: str, **options: Any) -> None:
        before, self.is_generating = self.is_generating, True
        try:
            self._generate(widget, sequence, **options)
        finally:
            self.is_generating = before

    def _deliver(self, binding: Binding, values: Values) -> Any:
        """Take an event from the tape."""
        kind, key = values.get("type", binding.patterns[-1].type), values.get("keysym")
        if kind in (events.KEY, events.BUTTON):
            self.held[key or "button"] = {**values, "type": kind}
        elif kind in (events.KEY_RELEASE, events.BUTTON_RELEASE):
            self.held.pop(key or "button", None)
        return self.run(binding, values, True)

    def run(self, binding: Binding, values: Values, is_taped: bool) -> Any:
        event = events.make_event(self._tk, values, binding.widget, binding.patterns[-1])
        if is_taped:
            self._desktop.current[str(event.widget)] = vars(event).pop("current", 0)
        call = partial(binding.function, event)
        return (
            self._callbacks.fire(binding.name, values, call, False, False) if is_taped else call()
        )

    def match(self, places: Iterable[Place], history: Sequence[Values]) -> list[list[Binding]]:
        """Find, at each place that has any, the bindings that the last of these events runs."""
        found = []
        for place in places:
            ranked = [
                ((*events.rank_sequence(patterns), patterns is bound[0].patterns, n), bound)
                for n, bound in enumerate(self.places.get(place, {}).values())
                if exists(bound[0].widget)
                for patterns in self._sequences(bound[0])
                if events.matches(patterns, history)
            ]
            if ranked:
                found.append(max(ranked)[1][:])
        return found

    def _sequences(self, binding: Binding) -> list[tuple[Pattern, ...]]:
        """List its own sequence and, for a virtual event, those that stand for it."""
        last = binding.patterns[-1]
        is_virtual = last.type == events.VIRTUAL
        others = binding.widget.event_info(f"<<{last.detail}>>") if is_virtual else ()
        return [binding.patterns, *(events.parse_sequence(self._tk, str(s)) for s in others)]
