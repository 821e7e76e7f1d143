"""Make a rewind undo what the game wrote, or refuse if it has used a file that it keeps open."""

from __future__ import annotations

import io
import os
from functools import partial
from typing import Any

from ..rewind.rewinder import Rewinder
from ..rewind.savers import CannotRewind, Undo, refuse_change
from .copies import position_of
from .files import FileGuard

_READERS = (io.TextIOWrapper, io.BufferedReader, io.FileIO)


def rewind_files(rewinder: Rewinder, guard: FileGuard, tape_file: str | None) -> None:
    def save() -> Undo:
        view = guard.save_view()

        def undo() -> None:
            changed = guard.copies.find_changed(view.open_files)
            if changed:
                raise CannotRewind(f"it has changed {changed}, which it keeps open")
            guard.restore_view(view)

        return undo

    rewinder.add_parts(save)
    for kind in _READERS:
        rewinder.add_type(kind, partial(_watch_reader, tape_file))


def _watch_reader(tape_file: str | None, file: Any) -> Undo | None:
    """Watch a file that is open to be read. The tape keeps its own place."""
    name = str(getattr(file, "name", "a file"))
    if name == tape_file or file.closed or file.writable() or not file.seekable():
        return None
    return refuse_change(partial(position_of, file), f"it has read on in {os.path.basename(name)}")
