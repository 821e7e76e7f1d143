"""`pygame.Window`, and the `Window` and `Renderer` of `pygame._sdl2.video`."""

from __future__ import annotations

import sys
import weakref
from functools import partial, wraps
from importlib import import_module
from typing import Any

from ...session import Session
from ...wrapping import replace_method
from .display import Display, choose_default_button
from .event_data import EventData
from .taping import ask_outside, forgiving, tape_function

_FULL_SCREEN = ("fullscreen", "fullscreen_desktop")
_NEED_A_SCREEN = ("flash", "focus", "set_modal_for")


class Windows:
    def __init__(self, session: Session, display: Display, data: EventData) -> None:
        self._session, self._display, self._data = session, display, data
        self._surfaces: dict[int, Any] = {}
        """By a window's id, its surface or its renderer."""

    def install(self, pygame: Any) -> None:
        try:  # first, since it checks the size of the class that it finds
            video: Any = import_module("pygame._sdl2.video")
        except ImportError:
            return
        self._real = video.Window
        classes = {"Window": self._window_class(), "Renderer": self._renderer_class(video.Renderer)}
        for module in (pygame, getattr(pygame, "window", None), pygame._sdl2, video):
            for name, kind in classes.items():
                if getattr(module, name, None) is kind.__base__:
                    setattr(module, name, kind)
        channel = "display message_box"
        tape_function(self._session, video, "messagebox", channel, choose_default_button)

    def _window_class(self) -> type:
        session, windows, real = self._session, self, self._real

        class Window(real):  # type: ignore[misc,valid-type]
            def __init__(self, *args: Any, **options: Any) -> None:
                if options.get("opengl"):
                    windows._display.refuse_opengl()
                if not session.by_hand:
                    options = {n: v for n, v in options.items() if n not in _FULL_SCREEN}
                super().__init__(*args, **options)
                windows._data.windows.append(weakref.ref(self))
                windows._follow_size(self)
                windows._offer(self.id, real.size.__get__(self))

            def destroy(self) -> None:
                windows._surfaces.pop(self.id, None)
                windows._data.windows[:] = [
                    _gone if one() is self else one for one in windows._data.windows
                ]
                super().destroy()

        Window.__module__, Window.__qualname__ = real.__module__, real.__qualname__
        if hasattr(real, "flip"):
            self._adapt_surface(real)
        for name, usual in (("position", None), ("focused", True), ("opacity", None)):
            if hasattr(real, name):
                setattr(Window, name, self._taped_property(getattr(real, name), name, usual))
        for name in () if session.by_hand else _NEED_A_SCREEN:
            if hasattr(real, name):
                setattr(Window, name, forgiving(getattr(real, name)))
        for name in ("set_fullscreen", "set_windowed", "maximize", "restore"):
            setattr(Window, name, self._resizing(getattr(real, name)))
        return Window

    def _adapt_surface(self, real: Any) -> None:
        real_flip, real_surface = real.flip, real.get_surface

        @wraps(real_flip)
        def flip(window: Any) -> None:
            if self._session.by_hand:
                real_flip(window)
            self._display.note_shown(sys._getframe(1))

        @wraps(real_surface)
        def get_surface(window: Any) -> Any:
            self._surfaces[window.id] = real_surface(window)
            return self._surfaces[window.id]

        replace_method(real, "flip", flip)
        replace_method(real, "get_surface", get_surface)

    def _taped_property(self, real: Any, name: str, usual: Any) -> property:
        def get(window: Any) -> Any:
            read = partial(real.__get__, window)
            return ask_outside(self._session, f"Window {name}", read, lambda: usual or read())

        return property(get, real.__set__ if self._session.by_hand else forgiving(real.__set__))

    def _resizing(self, real: Any) -> Any:
        @wraps(real)
        def resize(window: Any, *args: Any, **options: Any) -> None:
            if self._session.by_hand:
                real(window, *args, **options)
            self._follow_size(window)

        return resize

    def follow_sizes(self) -> None:
        for window in self._data.open_windows():
            self._follow_size(window)

    def sizes(self) -> list[tuple[int, Any]]:
        """List the id and the size of each open window."""
        return [(one.id, self._real.size.__get__(one)) for one in self._data.open_windows()]

    def _follow_size(self, window: Any) -> None:
        """Give a replayed window the size that the player's had."""
        real = self._real
        size = real.size.__get__(window)
        taped = tuple(self._session.tape.state("Window size", lambda: list(size)))
        if taped != size:
            real.size.__set__(window, taped)
            if hasattr(self._surfaces.get(window.id), "blits"):
                window.get_surface()

    def _offer(self, window_id: int, size: Any) -> None:
        is_only = len(self._data.open_windows()) == 1
        is_wanted = is_only and sys.modules["pygame"].display.get_surface() is None
        self._display.offer_window(size, partial(self._surfaces.get, window_id), is_wanted)

    def _renderer_class(self, real: Any) -> type:
        session, windows, real_present = self._session, self, real.present

        class Renderer(real):  # type: ignore[misc]
            def __init__(self, window: Any, *args: Any, **options: Any) -> None:
                if not session.by_hand:  # there is only the software one, and it must not wait
                    args, options = (), {"target_texture": True}
                super().__init__(window, *args, **options)
                windows._surfaces[window.id] = self

            @classmethod
            def from_window(cls, window: Any) -> Any:
                if session.by_hand:
                    return super().from_window(window)
                # With no screen, the window of `set_mode` has no renderer.
                own = windows._real(size=window.size)
                windows._offer(own.id, own.size)
                return windows._surfaces.get(window.id) or cls(own)

        def present(renderer: Any) -> None:
            real_present(renderer)
            size = list(renderer.logical_size)
            if all(size) and size != session.window[2:]:
                self._display.offer_window(size, lambda: renderer, True)
            self._display.note_shown(sys._getframe(1))

        Renderer.__module__, Renderer.__qualname__ = real.__module__, real.__qualname__
        replace_method(real, "present", present)
        return Renderer


def _gone() -> None:
    """Stand in for the weak reference to a window that is destroyed."""
