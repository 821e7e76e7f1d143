"""pyglet. A frame ends with each function that the game has scheduled, or else with `on_draw`."""

from __future__ import annotations

import sys
from functools import partial
from typing import Any

from ...clock import FRAME
from ...controls import Controls
from ...own_code import is_own
from ...session import Session
from ...values.fields import SHAPES, Shape
from ...values.tables import Row
from ...wrapping import ignore
from ..callbacks import Timer, callbacks_of, name_of

_KEY_INPUTS = ("key_press", "key_release", "text", "text_motion", "deactivate")
_MOUSE_INPUTS = ("mouse_motion", "mouse_drag", "mouse_press", "mouse_release", "mouse_scroll")
_INPUTS = frozenset(f"on_{name}" for name in (*_KEY_INPUTS, *_MOUSE_INPUTS))
_BOXES = ("Rectangle", "BorderedRectangle", "RoundedRectangle", "Box")
_scheduled: list[Any] = []


def adapt(session: Session, module: Any) -> None:
    name = module.__name__.rpartition(".")[2]
    if name == "pyglet" and not session.by_hand:
        module.options["audio"] = ("silent",)
    elif name == "shapes":
        SHAPES.append(Shape(module.Circle, _read_circle, _move))
        SHAPES.extend(
            Shape(getattr(module, n), _read_box, _move) for n in _BOXES if hasattr(module, n)
        )
    elif name == "sprite":
        SHAPES.append(Shape(module.Sprite, _read_sprite, _move))
    elif name == "clock":
        _adapt_clock(session, module.Clock)
    elif name == "window":
        _adapt_window(session, module)
    elif name == "app":
        _adapt_app(session, module)


def _read_circle(shape: Any) -> Row:
    size = 2 * shape._radius
    return shape._x, shape._y, size, size, True, shape._visible


def _read_box(shape: Any) -> Row:
    width, height = shape._width, shape._height
    x, y = shape._x - shape._anchor_x + width / 2, shape._y - shape._anchor_y + height / 2
    return x, y, width, height, False, shape._visible


def _read_sprite(sprite: Any) -> Row:
    image, width, height = sprite._texture, sprite.width, sprite.height
    x = sprite.x + width * (0.5 - image.anchor_x / image.width)
    y = sprite.y + height * (0.5 - image.anchor_y / image.height)
    return x, y, width, height, False, sprite.visible


def _move(shape: Any, x: float, y: float) -> None:
    shape.x, shape.y = shape.x + x, shape.y + y


def _adapt_clock(session: Session, clock: Any) -> None:
    callbacks, unschedule = callbacks_of(session), clock.unschedule
    timers: list[tuple[Any, Timer, Any]] = []
    """The game's function, its timer, and what pyglet's own clock was given."""

    def scheduling(real: Any, has_time: bool, repeats: bool) -> Any:
        def schedule(self: Any, func: Any, *args: Any, **options: Any) -> None:
            if not is_own(getattr(getattr(func, "__code__", None), "co_filename", "<")):
                real(self, func, *args, **options)
                return
            times = [options.pop(name) for name in ("interval", "delay") if name in options]
            if has_time and not times:
                times, args = [args[0]], args[1:]
            callbacks.keep_owner(func)
            _scheduled[:] = [func] if repeats else _scheduled
            seconds = (times[0] if times else 0) or FRAME
            due = session.clock.now + seconds
            timer = Timer(
                name_of(func), lambda dt: func(dt, *args, **options), seconds, due, repeats
            )
            fire = partial(callbacks.fire_timer, timer)
            timers[:] = [one for one in timers if one[1] in callbacks.timers] + [
                (func, timer, fire)
            ]
            callbacks.timers.append(timer)
            if session.by_hand:
                real(self, fire, *times)

        return schedule

    def unscheduling(self: Any, func: Any) -> None:
        unschedule(self, func)
        for function, timer, fire in timers:
            if function == func and timer in callbacks.timers:
                callbacks.timers.remove(timer)
                unschedule(self, fire)

    clock.schedule = scheduling(clock.schedule, False, True)
    clock.schedule_once = scheduling(clock.schedule_once, True, False)
    for name in ("schedule_interval", "schedule_interval_soft"):
        setattr(clock, name, scheduling(getattr(clock, name), True, True))
    clock.unschedule = unscheduling


def _adapt_window(session: Session, module: Any) -> None:
    callbacks, dispatcher = callbacks_of(session), sys.modules["pyglet.event"].EventDispatcher
    dispatch = dispatcher.dispatch_event

    def dispatching(self: Any, event: str, *args: Any) -> Any:
        if (event not in _INPUTS and event != "on_draw") or not isinstance(self, module.BaseWindow):
            return dispatch(self, event, *args)
        call = partial(dispatch, self, event, *args)
        if event == "on_draw":
            if not session.by_hand:
                return call()
            return callbacks.fire("timer on_draw", None, call, not _scheduled)
        if event == "on_key_press" and args[0] == module.key.F9:
            session.note_f9()
        return callbacks.fire(event, list(args), call, False)

    def make_inputs(old: Controls, new: Controls) -> None:
        for event, keys in (("release", old.keys - new.keys), ("press", new.keys - old.keys)):
            names = (f"_{key}" if key.isdigit() else key.upper() for key in sorted(keys))
            symbols = (getattr(module.key, name, None) for name in names)
            callbacks.inputs += [(f"on_key_{event}", [s, 0]) for s in symbols if s]
        if new.mouse and new.mouse != old.mouse:
            by = [now - then for now, then in zip(new.mouse, old.mouse or new.mouse)]
            callbacks.inputs.append(("on_mouse_motion", [*new.mouse, *by]))
        if new.mouse and new.button != old.button:
            event = "on_mouse_press" if new.button else "on_mouse_release"
            callbacks.inputs.append((event, [*new.mouse, module.mouse.LEFT, 0]))

    dispatcher.dispatch_event, session.on_controls = dispatching, make_inputs
    if not session.by_hand:
        window = module.Window
        window.set_visible = window.activate = window.flip = module.BaseWindow.clear = ignore
        close = window.close

        def closing(self: Any) -> None:
            close(self)
            callbacks.is_quitting = not list(sys.modules["pyglet.app"].windows)

        window.close = closing


def _adapt_app(session: Session, app: Any) -> None:
    callbacks, run = callbacks_of(session), app.EventLoop.run

    def running(loop: Any, *args: Any, **options: Any) -> None:
        window = next(iter(app.windows), None)
        if window:
            session.open_window([0, 0, window.width, window.height], True)
            callbacks.keep_owner(window.get_size)
        if session.by_hand or window is None:
            run(loop, *args, **options)
            return
        dispatch = partial(sys.modules["pyglet.event"].EventDispatcher.dispatch_event, window)
        for event in _INPUTS:
            callbacks.handlers[event] = partial(lambda name, values: dispatch(name, *values), event)
        if "pyglet.graphics" in sys.modules:
            sys.modules["pyglet.graphics"].Batch.draw = ignore
        due = session.clock.now + FRAME
        draw = Timer(
            "timer on_draw", lambda _: dispatch("on_draw"), FRAME, due, True, not _scheduled
        )
        callbacks.timers.append(draw)
        callbacks.loop()

    def leaving(loop: Any) -> None:
        callbacks.is_quitting = True

    app.EventLoop.run = running
    if not session.by_hand:
        app.EventLoop.exit = leaving
