"""The clipboard, and what `pygame.system` says of the machine."""

from __future__ import annotations

import sys
from functools import partial
from typing import Any

from ...session import Session
from ...tape import always
from .taping import ask_outside, constant, replace_function, tape_command, tape_function

_TEXT = "text/plain;charset=utf-8"


class Clipboard:
    """An unattended game gets one of its own, and never sees or changes the user's."""

    def __init__(self, session: Session, scrap: Any) -> None:
        self._session, self._scrap = session, scrap
        self._contents: dict[str, bytes] = {}
        self._is_ready = False

    def install(self) -> None:
        if not self._session.by_hand:  # on Windows, the real ones need a real window
            replace_function(self._scrap, "init", partial(setattr, self, "_is_ready", True))
            replace_function(self._scrap, "get_init", lambda: self._is_ready)
            replace_function(self._scrap, "set_mode", constant(None))
        for name, own in (
            ("get", lambda kind: self._contents.get(kind)),
            ("get_types", lambda: list(self._contents)),
            ("contains", lambda kind: kind in self._contents),
            ("lost", lambda: not self._contents),
            ("get_text", lambda: self._contents.get(_TEXT, b"").decode(errors="replace")),
            ("has_text", lambda: bool(self._contents.get(_TEXT))),
        ):
            real = getattr(self._scrap, name, None)
            replace_function(self._scrap, name, partial(self._read, name, real, own))
        # Some systems refuse these, and a replay must see that too.
        tape_command(self._session, self._scrap, "put", "clipboard put", self._put)
        tape_command(self._session, self._scrap, "put_text", "clipboard put", self._put_text)

    def _put_text(self, text: str) -> None:
        self._put(_TEXT, text.encode())

    def _put(self, kind: str, data: Any) -> None:
        kinds = (kind, _TEXT) if kind.startswith("text/plain") else (kind,)
        self._contents = dict.fromkeys(kinds, bytes(data))

    def _read(self, name: str, real: Any, own: Any, *args: Any) -> Any:
        session = self._session
        if not (session.by_hand or session.tape.plays):
            return own(*args)

        def read() -> Any:
            value = (real if session.by_hand else own)(*args)
            return value.hex() if isinstance(value, bytes) else value

        value = session.tape.state(f"clipboard {name}", read, always)
        if name == "get" and value is not None:
            return bytes.fromhex(value)
        return list(value) if name == "get_types" else value


def adapt_system(session: Session, system: Any) -> None:
    tape_function(session, system, "get_total_ram", "memory")
    tape_function(session, system, "get_cpu_instruction_sets", "processor", kind=dict)
    english = constant([{"language": "en", "country": "US"}])
    tape_function(session, system, "get_pref_locales", "locales", english, kind=_copy_dicts)
    if hasattr(system, "get_power_state"):
        replace_function(
            system, "get_power_state", partial(_power_state, session, system.get_power_state)
        )


def _copy_dicts(dicts: Any) -> list[Any]:
    return list(map(dict, dicts))


def _power_state(session: Session, real: Any) -> Any:
    def read() -> Any:
        state = real()
        return state and vars(state)

    values = ask_outside(session, "power", read, read)
    return values and sys.modules["pygame._data_classes"].PowerState(**values)
