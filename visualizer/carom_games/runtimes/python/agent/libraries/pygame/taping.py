"""Calls whose result comes from outside the game, and calls that only a real window can take."""

from __future__ import annotations

import contextlib
import sys
from typing import Any, Callable

from ...session import Session
from ...tape import Privacy, has_text, never
from ...wrapping import Builtin

_RAISED = "pygame.error"


def as_lists(value: Any) -> Any:
    return list(map(as_lists, value)) if isinstance(value, (tuple, list)) else value


def as_tuples(value: Any) -> Any:
    return tuple(map(as_tuples, value)) if isinstance(value, (tuple, list)) else value


def ask_outside(
    session: Session,
    channel: str,
    real: Callable[[], Any],
    automatic: Callable[[], Any],
    private: Privacy = has_text,
) -> Any:
    """Return the real result by hand, the taped one in a replay, and else the automatic one.

    A `pygame.error` is taped too, since games use it to learn what the machine has.
    """
    tape = session.tape
    try:
        if session.by_hand:
            result = real()
            tape.state(channel, lambda: as_lists(result), private)
            return result
        taped = tape.state(channel, lambda: as_lists(automatic()), never)
    except sys.modules["pygame"].error as error:
        if session.by_hand:
            message = str(error)
            tape.state(channel, lambda: {_RAISED: message}, never)
        raise
    if isinstance(taped, dict) and _RAISED in taped:
        raise sys.modules["pygame"].error(taped[_RAISED])
    return as_tuples(taped)


def tape_function(
    session: Session,
    module: Any,
    name: str,
    channel: str,
    automatic: Callable[..., Any] | None = None,
    private: Privacy = has_text,
    kind: Callable[[Any], Any] | None = None,
) -> None:
    """Tape a function, if this pygame has it.

    `automatic` takes the same arguments, and is the function itself by default. `kind` converts
    a result that is neither plain nor a tuple.
    """
    real = getattr(module, name, None)
    if real is None:
        return
    unattended = automatic or real

    def call(*args: Any, **options: Any) -> Any:
        result = ask_outside(
            session,
            channel,
            lambda: real(*args, **options),
            lambda: unattended(*args, **options),
            private,
        )
        return kind(result) if kind else result

    setattr(module, name, Builtin(call, real))


def tape_command(
    session: Session, module: Any, name: str, channel: str, effect: Callable[..., Any]
) -> None:
    """Tape the result of a function that changes something. Unattended, `effect` changes it."""
    real = getattr(module, name, None)

    def call(*args: Any) -> Any:
        result = None if session.by_hand else effect(*args)
        return ask_outside(session, channel, lambda: real and real(*args), lambda: result)

    replace_function(module, name, call)


def replace_function(module: Any, name: str, function: Callable[..., Any]) -> None:
    """Replace a function, if this pygame has it."""
    if hasattr(module, name):
        setattr(module, name, Builtin(function, getattr(module, name)))


def constant(value: Any) -> Callable[..., Any]:
    return lambda *args, **options: value


def forgiving(real: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a call that has no result, and that SDL refuses when there is no screen."""

    def call(*args: Any, **options: Any) -> None:
        with contextlib.suppress(sys.modules["pygame"].error):
            real(*args, **options)

    return call
