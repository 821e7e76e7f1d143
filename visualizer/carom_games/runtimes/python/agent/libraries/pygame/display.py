"""`pygame.display`. A frame ends at `flip` or `update`."""

from __future__ import annotations

import sys
from functools import wraps
from types import FrameType, SimpleNamespace
from typing import Any, Callable

from ...session import Session
from ...tape import never
from ...wrapping import Builtin, ignore, replace_method
from .drawing import Drawing
from .event_data import EventData
from .frame_boundaries import boundaries_of
from .taping import ask_outside, constant, replace_function, tape_command, tape_function

_ANSWERED_WITH_NO_SCREEN = (
    *("get_driver", "get_num_displays", "get_current_refresh_rate", "is_vsync"),
    *("get_window_size", "get_window_position"),
)
_TRUE_WITH_A_SCREEN = ("get_active", "iconify", "set_gamma", "set_gamma_ramp")


class Display:
    def __init__(self, session: Session, pygame: Any, drawing: Drawing, data: EventData) -> None:
        self._data = data
        self._session, self._pygame, self._drawing = session, pygame, drawing
        self._real_set_mode = pygame.display.set_mode
        self._flags = 0
        """Those that the game gave to `set_mode`."""
        self.after_showing: Callable[[], object] = ignore
        self.after_opening: Callable[[], object] = ignore

    def install(self) -> None:
        display = self._pygame.display
        display.flip, display.update = self._showing(display.flip), self._showing(display.update)
        replace_function(display, "set_mode", self._set_mode)
        self._tape_questions(display)
        self._tape_info(display.Info)
        self._tape_flags(self._pygame.Surface.get_flags)

    def _showing(self, real: Any) -> Builtin:
        def flip(*args: Any, **options: Any) -> None:
            if self._session.by_hand:
                real(*args, **options)
            self.note_shown(sys._getframe(2), draws_parts=bool(args))

        return Builtin(flip, real)

    def note_shown(self, caller: FrameType, draws_parts: bool = False) -> None:
        """End the frame, if the picture that the game has shown is the last of its lap."""
        session = self._session
        self.after_showing()
        if boundaries_of(session).ends_at(caller):
            session.end_frame(is_paced=boundaries_of(session).has_done("tick"))
            self._drawing.begin_frame(draws_parts)

    def offer_window(self, size: Any, surface: Callable[[], Any], is_wanted: bool) -> None:
        """Take a window as the game's field if it is wanted, or is no smaller than the last."""
        _, _, width, height = self._session.window
        if is_wanted or size[0] * size[1] >= width * height:
            self._drawing.get_screen = surface
            self._session.open_window([0, 0, *size], False)

    def refuse_opengl(self) -> None:
        if not self._session.by_hand:
            self._session.stop("unsupported", "pygame with OpenGL")

    def _set_mode(self, size: Any = (0, 0), flags: int = 0, *args: Any, **options: Any) -> Any:
        tape, get_surface = self._session.tape, self._pygame.display.get_surface
        if flags & self._pygame.OPENGL:
            self.refuse_opengl()
        is_wanted = self._drawing.get_screen is get_surface or not self._data.open_windows()
        if self._session.by_hand:
            surface = self._real_set_mode(size, flags, *args, **options)
            got = list(surface.get_size())
            tape.state("window", lambda: got if got != list(size) else None)
        else:
            # A full-screen game keeps the size that it had.
            surface = self._real_set_mode(tape.state("window", lambda: None) or size)
        self._flags = flags
        self.offer_window(surface.get_size(), get_surface, is_wanted)
        self.after_opening()
        return surface

    def follow_size(self, events: Any = ()) -> None:
        """Tape the size of the surface, which changes when the player resizes the window."""
        pygame = self._pygame
        is_resizable = self._flags & pygame.RESIZABLE and not self._flags & pygame.SCALED
        surface = is_resizable and pygame.display.get_surface()
        if not surface:
            return
        sizes = [surface.get_size(), *(e.size for e in events if e.type == pygame.VIDEORESIZE)]
        size = tuple(self._session.tape.state("window size", lambda: list(sizes[-1])))
        if size != sizes[0]:
            self._real_set_mode(size)

    def _toggle_fullscreen(self) -> int:
        self._flags ^= self._pygame.FULLSCREEN
        return 1

    def _tape_questions(self, display: Any) -> None:
        session = self._session
        answers: dict[str, Any] = {
            **dict.fromkeys(_ANSWERED_WITH_NO_SCREEN),
            **dict.fromkeys(_TRUE_WITH_A_SCREEN, constant(True)),
            "mode_ok": constant(32),
            "is_fullscreen": lambda: bool(self._flags & self._pygame.FULLSCREEN),
            "message_box": choose_default_button,
        }
        for name, automatic in answers.items():
            tape_function(session, display, name, f"display {name}", automatic, never)
        tape_command(session, display, "toggle_fullscreen", "full screen", self._toggle_fullscreen)
        tape_function(session, display, "get_desktop_sizes", "desktops", kind=list)
        for name in ("list_modes", "get_desktop_refresh_rates"):
            tape_function(session, display, name, f"display {name}", kind=list)
        if not session.by_hand:
            replace_function(display, "get_wm_info", lambda: {"window": 0})
            replace_function(display, "set_palette", constant(None))

    def _tape_info(self, real_info: Any) -> None:
        def info() -> Any:
            real = real_info()
            size = [real.current_w, real.current_h]
            width, height = self._session.tape.state("screen", lambda: size)
            if [width, height] == size:
                return real
            others = {name: getattr(real, name) for name in dir(real) if not name.startswith("_")}
            return SimpleNamespace(**{**others, "current_w": width, "current_h": height})

        replace_function(self._pygame.display, "Info", info)

    def _tape_flags(self, real: Any) -> None:
        pygame = self._pygame
        shown = pygame.FULLSCREEN | pygame.RESIZABLE | pygame.NOFRAME

        @wraps(real)
        def get_flags(surface: Any) -> Any:
            flags = real(surface)
            if surface is not pygame.display.get_surface():
                return flags
            automatic = flags & ~shown | self._flags & shown & 0xFFFFFFFF
            return ask_outside(self._session, "window flags", lambda: flags, lambda: automatic)

        replace_method(pygame.Surface, "get_flags", get_flags)


def choose_default_button(*args: Any, return_button: int = 0, **options: Any) -> int:
    """Answer a message box as the return key does."""
    return return_button
