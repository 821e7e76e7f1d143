"""pygame, pygame-ce and Pygame Zero. A frame ends at `display.flip` or `display.update`."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

from .fields import SHAPES, Shape
from .file_guard import ignore
from .pygame_drawing import Drawing
from .pygame_input import Input
from .session import Session


def adapt(session: Session, module: Any) -> None:
    if module.__name__ == "pgzero.actor":
        SHAPES.append(Shape(module.Actor, _read_actor, _move_actor))
        return
    _adapt_display(session, module, Drawing(session, module), _adapt_time(session, module))
    Input(session, module).install()
    _adapt_sound(session, module)
    if not session.by_hand:
        save = module.image.save
        module.image.save = lambda surface, file, *rest: save(
            surface, session.guard.to_write(file), *rest
        )


def _read_actor(actor: Any) -> tuple[Any, ...]:
    x, y, width, height = actor._rect
    return x + width / 2, y + height / 2, width, height, False, True


def _move_actor(actor: Any, x: float, y: float) -> None:
    actor.left, actor.top = actor.left + x, actor.top + y


def _adapt_display(session: Session, pygame: Any, drawing: Drawing, ticks: list[int]) -> None:
    display, tape = pygame.display, session.tape
    set_mode, info = display.set_mode, display.Info

    def show(real: Any) -> Any:
        def flip(*args: Any, **options: Any) -> None:
            if session.by_hand:
                real(*args, **options)
            is_paced, ticks[0] = ticks[0] > 0, 0
            session.end_frame(is_paced)
            drawing.begin_frame(draws_parts=bool(args))

        return flip

    def open_window(size: Any = (0, 0), *args: Any, **options: Any) -> Any:
        if session.by_hand:
            surface = set_mode(size, *args, **options)
            tape.state("window", lambda: list(surface.get_size()))
        else:
            # A full-screen game keeps the size that it had.
            taped = tape.state("window", lambda: None) if tape.plays and not all(size) else None
            surface = set_mode(taped or size)
        session.open_window("pygame", [0, 0, *surface.get_size()], False)
        return surface

    def screen_info() -> Any:
        real = info()
        width, height = tape.state("screen", lambda: [real.current_w, real.current_h])
        if not tape.plays:
            return real
        others = {name: getattr(real, name) for name in dir(real) if not name.startswith("_")}
        return SimpleNamespace(**{**others, "current_w": width, "current_h": height})

    display.flip, display.update = show(display.flip), show(display.update)
    display.set_mode, display.Info = open_window, screen_info


def _adapt_time(session: Session, pygame: Any) -> list[int]:
    """Gives a count of the ticks in this frame."""
    clock, time, ticks = session.clock, pygame.time, [0]
    real_clock, real_ticks = time.Clock, time.get_ticks

    class Clock:
        def __init__(self) -> None:
            self._real, self._last, self._ticked_at = real_clock(), 0, clock.now

        def tick(self, framerate: float = 0) -> int:
            return self._tick(self._real.tick, framerate)

        def tick_busy_loop(self, framerate: float = 0) -> int:
            return self._tick(self._real.tick_busy_loop, framerate)

        def _tick(self, real: Any, framerate: float) -> int:
            least = max(1, round(1000 / (framerate or 60)))
            counted = max(least, round(1000 * (clock.now - self._ticked_at)))
            self._last = int(clock.measure("tick", lambda: real(framerate), counted))
            clock.wait(self._ticked_at + counted / 1000 - clock.now)
            self._ticked_at, clock.seconds_in_tick = clock.now, self._last / 1000
            ticks[0] += 1
            return self._last

        def get_time(self) -> int:
            return self._last

        def get_rawtime(self) -> int:
            return int(clock.measure("raw time", self._real.get_rawtime, self._last))

        def get_fps(self) -> float:
            return float(clock.measure("fps", self._real.get_fps, 1000 / (self._last or 17)))

    def wait(real: Any) -> Any:
        def waiting(milliseconds: int) -> int:
            clock.wait(milliseconds / 1000)
            return int(clock.measure("wait", lambda: real(milliseconds), milliseconds))

        return waiting

    time.Clock, time.wait, time.delay = Clock, wait(time.wait), wait(time.delay)
    time.get_ticks = lambda: round(1000 * clock.read("ticks", lambda: real_ticks() / 1000))
    if hasattr(pygame, "Clock"):
        pygame.Clock = Clock
    return ticks


def _adapt_sound(session: Session, pygame: Any) -> None:
    mixer = pygame.mixer
    if not mixer:
        return
    for channel, owner in (("sound", mixer), ("music", mixer.music)):
        busy = owner.get_busy if session.by_hand else bool
        owner.get_busy = lambda c=channel, read=busy: session.tape.state(c, read)
    if session.by_hand:
        return

    # Playing takes a lock that the mixer's thread may hold, and a forked copy has no such thread.
    class Sound(mixer.Sound):  # type: ignore[misc,name-defined]
        def play(self, *args: Any, **options: Any) -> Any:
            return mixer.Channel(0)

    mixer.Sound, mixer.music.play = Sound, ignore
