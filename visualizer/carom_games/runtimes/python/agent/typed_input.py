"""What the game reads from the terminal: taped by hand, and else taken from the piped lines."""

from __future__ import annotations

import builtins
import getpass
import sys
import threading
from typing import Any, Callable

from .own_code import current_line
from .session import Session
from .wrapping import Builtin


def tape_typed_input(session: Session) -> None:
    lines, is_asking = list(session.job.get("typed", ())), [False]
    session.rewinder.keep(lines)

    def piped_line() -> str:
        if not lines:
            session.stop("typed", current_line())
        return str(lines.pop(0))

    def piped_input(prompt: object = "") -> str:
        print(prompt, end="", flush=True)
        return piped_line()

    def piped_text(size: int = -1) -> str:
        return "".join(piped_line() + "\n" for _ in range(len(lines)))

    def taped(real: Callable[..., str], piped: Callable[..., str]) -> Builtin:
        def by_hand(args: Any, options: Any) -> str | None:
            is_asking[0] = True  # `input` may call `readline`
            try:
                return real(*args, **options)
            except EOFError:
                return None
            finally:
                is_asking[0] = False

        def ask(*args: Any, **options: Any) -> str:
            if is_asking[0] or not session.clock.is_games_thread():
                if not session.by_hand:
                    threading.Event().wait()  # nothing is ever typed
                return real(*args, **options)
            answer: str | None = session.ask(
                lambda: by_hand(args, options), lambda: piped(*args, **options)
            )
            if answer is None:
                raise EOFError("EOF when reading a line")
            return answer

        return Builtin(ask, real)

    builtins.input = taped(builtins.input, piped_input)
    password = taped(getpass.getpass, lambda *args, **options: piped_line())
    # A tape may have the answer as a line of standard input, which getpass falls back on.
    getpass.getpass = Builtin(lambda *args, **kw: password(*args, **kw).rstrip("\n"), password)
    stdin: Any = sys.stdin
    if stdin is not None:
        stdin.readline = taped(stdin.readline, lambda size=-1: piped_line() + "\n")
        stdin.read = taped(stdin.read, piped_text)
