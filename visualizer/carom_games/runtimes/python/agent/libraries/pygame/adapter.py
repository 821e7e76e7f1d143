"""pygame, pygame-ce and Pygame Zero. A frame ends at `display.flip` or `display.update`."""

from __future__ import annotations

import sys
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from ...session import Session
from ...values.fields import SHAPES, Shape
from ...wrapping import Builtin, ignore
from .drawing import Drawing
from .frame_boundaries import boundaries_of
from .input import Input
from .rewinding import add_types

_ZERO_STATE = ("clock", "keyboard", "animation")
"""The modules in which Pygame Zero keeps a part of a game's state."""


def adapt(session: Session, module: Any) -> None:
    if module.__name__ == "pgzero.actor":
        SHAPES.append(Shape(module.Actor, _read_actor, _move_actor))
        return
    if module.__name__ == "pgzero.screen":
        _skip_painting(session, module.SurfacePainter)
        session.rewinder.keep(*(vars(import_module(f"pgzero.{name}")) for name in _ZERO_STATE))
        return
    player = Input(session, module)
    player.install()
    drawing = Drawing(session, module)
    add_types(session.rewinder, module, drawing)
    session.rewinder.keep(player, boundaries_of(session))
    _adapt_display(session, module, drawing, player)
    _adapt_time(session, module)
    _adapt_sound(session, module)


def _skip_painting(session: Session, painter: Any) -> None:
    """Where nothing shows and nothing that is drawn is read. It takes most of a replay's time."""
    tables = session.wanted_tables
    if tables is None or any(key.startswith("drawn:") for key in tables):
        return

    def skipping(real: Any) -> Any:
        def paint(self: Any, *args: Any, **options: Any) -> None:
            if self._surf.get_clip().width > 1:
                real(self, *args, **options)

        return paint

    for name in ("line", "circle", "filled_circle", "rect", "filled_rect", "text", "textbox"):
        setattr(painter, name, skipping(getattr(painter, name)))


def _read_actor(actor: Any) -> tuple[Any, ...]:
    x, y, width, height = actor._rect
    return x + width / 2, y + height / 2, width, height, False, True


def _move_actor(actor: Any, x: float, y: float) -> None:
    actor.left, actor.top = actor.left + x, actor.top + y


def _adapt_display(session: Session, pygame: Any, drawing: Drawing, player: Input) -> None:
    display, tape = pygame.display, session.tape
    set_mode, info = display.set_mode, display.Info

    def show(real: Any) -> Any:
        def flip(*args: Any, **options: Any) -> None:
            if session.by_hand:
                real(*args, **options)
                player.look_for_f9()
            if boundaries_of(session).ends_at(sys._getframe(2)):
                session.end_frame(is_paced=boundaries_of(session).has_done("tick"))
                drawing.begin_frame(draws_parts=bool(args))

        return Builtin(flip, real)

    def open_window(size: Any = (0, 0), *args: Any, **options: Any) -> Any:
        if session.by_hand:
            surface = set_mode(size, *args, **options)
            got = list(surface.get_size())
            tape.state("window", lambda: got if got != list(size) else None)
        else:
            # A full-screen game keeps the size that it had.
            surface = set_mode(tape.state("window", lambda: None) or size)
        session.open_window([0, 0, *surface.get_size()], False)
        return surface

    def screen_info() -> Any:
        real = info()
        width, height = tape.state("screen", lambda: [real.current_w, real.current_h])
        if not tape.plays:
            return real
        others = {name: getattr(real, name) for name in dir(real) if not name.startswith("_")}
        return SimpleNamespace(**{**others, "current_w": width, "current_h": height})

    display.flip, display.update = show(display.flip), show(display.update)
    display.set_mode, display.Info = Builtin(open_window, set_mode), Builtin(screen_info, info)
    player.resize = set_mode
    if hasattr(display, "get_desktop_sizes"):
        sizes = display.get_desktop_sizes
        display.get_desktop_sizes = lambda: [
            tuple(size) for size in tape.state("desktops", lambda: [list(s) for s in sizes()])
        ]


def _adapt_time(session: Session, pygame: Any) -> None:
    clock, time = session.clock, pygame.time
    real_clock, real_ticks = time.Clock, time.get_ticks

    class Clock:
        """Its names are private, and it needs no __init__, for the sake of a game's subclass."""

        __real: Any
        __last: int
        __ticked_at: float

        def __new__(cls, *args: Any, **options: Any) -> Any:
            self = super().__new__(cls)
            self.__real, self.__last, self.__ticked_at = real_clock(), 0, clock.now
            return self

        def __repr__(self) -> str:
            return f"<Clock(fps={self.get_fps():.2f})>"

        def tick(self, framerate: float = 0) -> int:
            return self.__tick(self.__real.tick, framerate)

        def tick_busy_loop(self, framerate: float = 0) -> int:
            return self.__tick(self.__real.tick_busy_loop, framerate)

        def __tick(self, real: Any, framerate: float) -> int:
            if session.frame and not clock.is_games_thread():
                return int(real(framerate))
            least = max(1, round(1000 / (framerate or 60)))
            counted = max(least, round(1000 * (clock.now - self.__ticked_at)))
            self.__last = int(clock.measure("tick", lambda: real(framerate), counted))
            clock.wait(self.__ticked_at + counted / 1000 - clock.now)
            self.__ticked_at, clock.seconds_in_tick = clock.now, self.__last / 1000
            boundaries_of(session).note("tick")
            return self.__last

        def get_time(self) -> int:
            return self.__last

        def get_rawtime(self) -> int:
            return int(clock.measure("raw time", self.__real.get_rawtime, self.__last))

        def get_fps(self) -> float:
            counted = 1000 / self.__last if self.__last else 0
            return float(clock.measure("fps", self.__real.get_fps, counted))

    def get_ticks() -> int:
        if not clock.is_games_thread():
            return int(real_ticks())
        return round(1000 * clock.read("ticks", lambda: real_ticks() / 1000))

    def wait(real: Any) -> Any:
        def waiting(milliseconds: int) -> int:
            if not clock.is_games_thread():
                return int(real(milliseconds))
            clock.wait(milliseconds / 1000)
            return int(clock.measure("wait", lambda: real(milliseconds), milliseconds))

        return Builtin(waiting, real)

    time.Clock, time.wait, time.delay = Clock, wait(time.wait), wait(time.delay)
    time.get_ticks = Builtin(get_ticks, real_ticks)
    if hasattr(pygame, "Clock"):
        pygame.Clock = Clock


def _adapt_sound(session: Session, pygame: Any) -> None:
    mixer = pygame.mixer
    if not mixer:
        return
    for channel, owner in (("sound", mixer), ("music", mixer.music)):
        busy = owner.get_busy if session.by_hand else bool
        owner.get_busy = lambda c=channel, read=busy: session.tape.state(c, read)
    if session.by_hand:
        return

    # Nobody listens, and a sound that plays takes time and a channel.
    class Sound(mixer.Sound):  # type: ignore[misc,name-defined]
        def play(self, *args: Any, **options: Any) -> Any:
            return mixer.Channel(0)

    mixer.Sound, mixer.music.play = Sound, ignore
