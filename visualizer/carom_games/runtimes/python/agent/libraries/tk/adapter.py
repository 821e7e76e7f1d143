"""tkinter, on which turtle is built too. Each part of it has a module of its own here."""

from __future__ import annotations

from typing import Any

from ...session import Session
from .bindings import Bindings
from .canvas import adapt_canvas
from .commands import adapt_commands
from .dialogs import adapt_common_dialogs, adapt_simple_dialogs
from .loop import adapt_loop
from .player import Player
from .readings import adapt_readings, adapt_themed_readings
from .rewinding import add_tk
from .timers import Timers
from .windows import adapt_windows


def adapt(session: Session, module: Any) -> None:
    adapters = {
        "tkinter": _adapt_tkinter,
        "tkinter.ttk": adapt_themed_readings,
        "tkinter.commondialog": adapt_common_dialogs,
        "tkinter.simpledialog": adapt_simple_dialogs,
    }
    adapters[module.__name__](session, module)


def _adapt_tkinter(session: Session, tk: Any) -> None:
    adapt_loop(session, tk)
    Timers(session, tk)
    adapt_commands(session, tk)
    bindings = Bindings(session, tk)
    if not session.by_hand:
        adapt_windows(session, tk)
        Player(session, tk, bindings)
        add_tk(session, tk)
    adapt_readings(session, tk)
    adapt_canvas(session, tk)
