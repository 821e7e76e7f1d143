"""Tk's ready-made dialogs. The player's answer is taped; with no player, a likely one is given."""

from __future__ import annotations

import re
from functools import partial
from typing import Any, Callable, Sequence

from ...own_code import current_line
from ...session import Session
from ...tape import Privacy, always, never
from ..callbacks import callbacks_of
from .desktop import desktop_of
from .readings import from_plain, to_plain

_BUTTONS = {
    "ok": ("ok",),
    "okcancel": ("ok", "cancel"),
    "yesno": ("yes", "no"),
    "yesnocancel": ("yes", "no", "cancel"),
    "retrycancel": ("retry", "cancel"),
    "abortretryignore": ("ignore", "retry", "abort"),
}
_MOST_QUESTIONS = 200
"""In one frame. A game that asks more often takes none of Carom's answers."""


def _ask(
    session: Session, real: Callable[[], Any], text: Any, answers: Sequence[Any], private: Privacy
) -> Any:
    """Ask the player. With none, a question that comes again in a frame gets the next answer."""
    tape, desktop = session.tape, desktop_of(session)

    def by_hand() -> list[Any]:
        before, desktop.is_asking = desktop.is_asking, True
        try:
            with callbacks_of(session).deferring():
                return [to_plain(real())]
        finally:
            desktop.is_asking = before

    if desktop.is_asking:  # a dialog's own warning
        return real()
    taped = tape.once("answers", by_hand if session.by_hand else list, private)
    if taped:
        return from_plain(taped[0], None)
    line = current_line()
    if tape.count("answers") > _MOST_QUESTIONS:
        session.stop("waits", line)
    question = line + re.sub(r"\d", "", str(text))
    turn = tape.count(question)
    tape.once(question, list)  # only to count it
    return answers[turn % len(answers)]


def adapt_common_dialogs(session: Session, module: Any) -> None:
    """Adapt messagebox, filedialog and colorchooser, which all show their dialogs here."""
    show = module.Dialog.show

    def showing(dialog: Any, **options: Any) -> Any:
        settings = {**dialog.options, **options}
        ask = partial(_ask, session, partial(show, dialog, **options), settings.get("message"))
        if dialog.command == "tk_messageBox":
            return ask(_BUTTONS.get(settings.get("type", ""), ("ok",)), never)
        if dialog.command == "tk_chooseColor":
            return ask([((128, 128, 128), "#808080")], never)
        return ask([""], always)  # no file is chosen

    module.Dialog.show = showing


def adapt_simple_dialogs(session: Session, module: Any) -> None:
    def asking(real: Any, guess: Callable[..., list[Any]]) -> Any:
        def ask(title: Any, prompt: Any, **options: Any) -> Any:
            answers = [*guess(str(prompt), options), None]
            return _ask(session, partial(real, title, prompt, **options), prompt, answers, always)

        return ask

    module.askstring = asking(module.askstring, _guess_texts)
    module.askinteger = asking(module.askinteger, partial(_guess_numbers, int))
    module.askfloat = asking(module.askfloat, partial(_guess_numbers, float))


def _guess_texts(prompt: str, options: dict[str, Any]) -> list[Any]:
    """Offer the prompt's words too, since it often lists the choices."""
    return [str(options.get("initialvalue") or 1), *re.findall(r"\w+", prompt)]


def _guess_numbers(kind: type, prompt: str, options: dict[str, Any]) -> list[Any]:
    least, most = options.get("minvalue"), options.get("maxvalue")
    numbers = [options.get("initialvalue") or least or 1, *re.findall(r"\d+", prompt)]
    numbers = [kind(n) if least is None else max(kind(n), kind(least)) for n in numbers]
    return [n if most is None else min(n, kind(most)) for n in numbers]
