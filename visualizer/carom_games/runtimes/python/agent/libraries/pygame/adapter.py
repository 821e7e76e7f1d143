"""pygame, pygame-ce and Pygame Zero. This puts the parts of the adapter together."""

from __future__ import annotations

from functools import lru_cache, partial
from importlib import import_module
from typing import Any

from ...controls import Controls
from ...session import Session
from ...values.fields import SHAPES, Shape
from .display import Display
from .drawing import Drawing
from .event_data import EventData
from .events import EventQueue
from .frame_boundaries import boundaries_of
from .held_input import HeldInput
from .joysticks import adapt_controllers, adapt_joysticks, adapt_touch
from .keyboard import Keyboard, RealKeyboard
from .mouse import Mouse, tape_mouse
from .real_events import tape_events
from .rewinding import add_types, save_mixer, save_windows
from .silent_mixer import SilentMixer
from .sound import Sounds
from .system import Clipboard, adapt_system
from .taping import replace_function
from .timing import adapt_time
from .windows import Windows

_ZERO_STATE = ("clock", "keyboard", "animation")
"""The modules in which Pygame Zero keeps a part of a game's state."""


def adapt(session: Session, module: Any) -> None:
    name = module.__name__
    if name == "pgzero.actor":
        SHAPES.append(Shape(module.Actor, _read_actor, _move_actor))
    elif name == "pgzero.screen":
        _skip_painting(session, module.SurfacePainter)
        session.rewinder.keep(*(vars(import_module(f"pgzero.{part}")) for part in _ZERO_STATE))
    elif name == "pygame._sdl2.controller":
        adapt_controllers(session, module, _adapter_of(session).joysticks)
    elif name == "pygame._sdl2.touch":
        adapt_touch(session, module)
    else:
        _adapter_of(session).install(module)


class _Adapter:
    def __init__(self, session: Session) -> None:
        self._session = session

    def install(self, pygame: Any) -> None:
        session = self._session
        self._data = data = EventData(pygame)
        drawing = Drawing(session, pygame)
        self.display = Display(session, pygame, drawing, data)
        self.display.install()
        self.windows = Windows(session, self.display, data)
        self.windows.install(pygame)
        self.joysticks = adapt_joysticks(session, pygame.joystick)
        adapt_time(session, pygame)
        if pygame.scrap:  # a module that could not be loaded is false
            self.clipboard = Clipboard(session, pygame.scrap)
            self.clipboard.install()
        if hasattr(pygame, "system"):
            adapt_system(session, pygame.system)
        if session.by_hand:
            self._tape_input(pygame, data)
        else:
            self._give_input(pygame, data)
        if pygame.mixer:
            self.mixer = None if session.by_hand else SilentMixer(session, pygame, self.queue)
            Sounds(session, pygame, self.mixer).install()
            session.rewinder.add_parts(partial(save_mixer, pygame.mixer))
        session.rewinder.add_parts(partial(save_windows, pygame, self.windows))
        add_types(session.rewinder, pygame, drawing)
        session.rewinder.keep(self, boundaries_of(session))

    def _follow_sizes(self, events: Any = ()) -> None:
        self.display.follow_size(events)
        if self._data.windows:
            self.windows.follow_sizes()

    def _tape_input(self, pygame: Any, data: EventData) -> None:
        keyboard = RealKeyboard(self._session, pygame)
        keyboard.install()
        tape_mouse(self._session, pygame)
        tape_events(self._session, pygame, data, keyboard.note_key, self._follow_sizes)
        self.display.after_showing = keyboard.look_for_f9

    def _give_input(self, pygame: Any, data: EventData) -> None:
        session, real_quit = self._session, pygame.quit
        self.queue = queue = EventQueue(session, pygame, data)
        self.keyboard, self.mouse = Keyboard(session, pygame, queue), Mouse(session, pygame, queue)
        for part in (queue, self.keyboard, self.mouse):
            part.install()
        queue.listeners.append(self._follow_sizes)
        # A real window has events from the start, and some games count on one.
        self.display.after_opening = partial(queue.add, pygame.ACTIVEEVENT, gain=1, state=2)
        held = HeldInput(pygame, queue)
        queue.listeners.append(held.note_events)
        session.on_take_over += [held.release_all, self.mouse.forget_motion]
        session.on_controls = self._change_controls

        def quit_pygame() -> None:
            queue.reset()
            real_quit()

        replace_function(pygame, "quit", quit_pygame)

    def _change_controls(self, old: Controls, new: Controls) -> None:
        self.keyboard.change_controls(old, new)
        self.mouse.change_controls(old, new)


@lru_cache(maxsize=None)
def _adapter_of(session: Session) -> _Adapter:
    return _Adapter(session)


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
