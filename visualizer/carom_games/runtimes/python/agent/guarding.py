"""Set the guard up, before the game's first line."""

from __future__ import annotations

import sys
from functools import lru_cache, partial
from typing import Any, Callable

from .guard import media
from .guard.backstop import install_backstop
from .guard.databases import guard_dbm, guard_sqlite
from .guard.file_calls import guard_file_calls
from .guard.network import Network
from .guard.programs import Programs
from .guard.replacing import StandIn, replace, replace_references
from .guard.rewinding import rewind_files
from .guard.saved_files import SavedFiles, restore
from .imports import after_import
from .session import Session


def install_guard(session: Session, folder: str) -> None:
    """Guard an unattended game. By hand, only note what its files held. `folder` is the game's."""
    if session.by_hand:
        saved = SavedFiles(session.report_saved_file, folder)
        saved.install()
        after_import({"sqlite3": saved.watch_sqlite})
        return
    sys.dont_write_bytecode = True
    guard = session.guard
    report = guard.report = lru_cache(maxsize=None)(session.report_held_back)  # once for each

    def report_program(what: str) -> None:
        report(what)
        session.report_sound(what)

    programs, network = Programs(report_program, partial(session.stop, "exit")), Network(report)
    # A tape of format 1 may hold them in its first frame.
    saved_files = session.tape.frame.pop("files", [*session.job.get("saved_files", {}).items()])
    restore(guard, folder, saved_files)
    replace_references({**guard_file_calls(guard), **programs.guard_os()})
    adapters: dict[str, Callable[[Any], object]] = {
        "_sqlite3": partial(guard_sqlite, guard, session.rewinder),
        "_dbm": partial(guard_dbm, guard),
        "_gdbm": partial(guard_dbm, guard),
        "pygame.image": partial(media.guard_pygame_image, guard),
        "pygame.mixer": partial(media.guard_pygame_sound, guard),
        "pygame.mixer_music": partial(media.guard_pygame_music, guard),
        "pygame.system": media.guard_pygame_system,
        "soundfile": partial(media.guard_soundfile, guard),
        "tkinter": partial(media.guard_tk, guard),
        "cv2": partial(media.guard_opencv, guard),
        "subprocess": programs.guard_subprocess,
        "asyncio.base_events": programs.guard_asyncio,
        "multiprocessing.process": programs.guard_process,
        "multiprocessing.pool": programs.guard_pool,
        "multiprocessing.managers": programs.guard_managers,
        "concurrent.futures.process": programs.guard_executor,
        "pty": programs.guard_pty,
        "webbrowser": partial(programs.silence, "a web browser", True, ("open",)),
        "playsound": partial(programs.silence, "a sound player", None, ("playsound",)),
        "winsound": partial(_silence_beeps, session),
        "socket": network.guard_socket,
        "asyncio.windows_events": network.guard_proactor,
    }
    after_import(adapters)
    rewind_files(session.rewinder, guard, session.job.get("tape_file"))
    session.rewinder.skip(StandIn, Programs)
    install_backstop(guard, network, report)


def _silence_beeps(session: Session, winsound: Any) -> None:
    def beep(*_: Any, **options: Any) -> None:
        session.report_sound("a beep")

    replace(winsound, dict.fromkeys(("Beep", "PlaySound", "MessageBeep"), beep))
