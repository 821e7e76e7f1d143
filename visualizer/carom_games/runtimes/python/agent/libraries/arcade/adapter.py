"""arcade 2.6 and 3. Its loop, input and sound are pyglet's, whose adapter does most of the work."""

from __future__ import annotations

import sys
from functools import partial
from typing import Any

from ...own_code import is_own_class
from ...session import Session
from ...values.fields import hide_attributes
from ..pyglet.loop import loop_of
from ..pyglet.timers import is_own_function, timers_of
from .drawing import Drawing
from .sprites import adapt_sprites

_UPDATES = ("on_update", "update", "on_fixed_update")


def adapt(session: Session, arcade: Any) -> None:
    if not hasattr(arcade, "SpriteList"):  # another package of this name
        return
    timers, windows = timers_of(session), loop_of(session).windows
    timers.handles_updates = lambda: any(map(_handles_updates, windows))
    hide_attributes(arcade.Window, "key", "flip_count", "textbox_time", "static_display", "closed")
    hide_attributes(arcade.View, "key", "window")
    _follow_views(session, arcade)
    adapt_sprites(session, arcade)
    Drawing(session).install(arcade)
    arcade.get_fps = timers.measuring(arcade.get_fps, 60.0)
    if not session.by_hand and hasattr(arcade, "pause"):
        arcade.pause = session.clock.wait
    session.rewinder.add_parts(
        lambda: partial(arcade.set_window, sys.modules["arcade.window_commands"]._window)
    )
    if clock := sys.modules.get("arcade.clock"):
        session.rewinder.keep(clock.GLOBAL_CLOCK, clock.GLOBAL_FIXED_CLOCK)


def _handles_updates(window: Any) -> bool:
    holders = window, getattr(window, "current_view", None)
    handlers = [getattr(holder, name, None) for holder in holders for name in _UPDATES]
    handlers += [pushed.get(name) for pushed in window._event_stack for name in _UPDATES]
    return any(map(is_own_function, filter(None, handlers)))


def _follow_views(session: Session, arcade: Any) -> None:
    """Watch each view under the name of its class, since it is often in no variable."""
    roots, make, show = session.variables.roots, arcade.View.__init__, arcade.Window.show_view

    def making(view: Any, *args: Any, **options: Any) -> None:
        make(view, *args, **options)
        if is_own_class(type(view)):
            roots.setdefault(type(view).__name__, view)

    def showing(window: Any, new_view: Any) -> None:
        if is_own_class(type(new_view)):
            # In a hint, `self` is the first root.
            others = {n: root for n, root in roots.items() if n != type(new_view).__name__}
            roots.clear()
            roots.update({type(new_view).__name__: new_view}, **others)
        show(window, new_view)

    arcade.View.__init__, arcade.Window.show_view = making, showing
