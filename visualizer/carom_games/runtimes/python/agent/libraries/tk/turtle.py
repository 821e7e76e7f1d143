"""turtle. A frame ends at `update()`; or, while turtles are animated, when a move comes again."""

from __future__ import annotations

import sys
from functools import partial
from typing import Any

from ...own_code import own_frames
from ...session import Session
from ...values.fields import SHAPES, Field, Shape
from ...values.tables import Row
from ...wrapping import ignore
from ..callbacks import callbacks_of

_HIDDEN = "screen drawingLineItem turtle currentLineItem currentLine items stampItems undobuffer"
_HEADING = Field("*{}._orient", ("._orient[0]", "._orient[1]"))
_MOST_DRAWINGS = 300
"""In a frame. The slowest move across the window takes fewer."""
_sizes: dict[tuple[Any, ...], tuple[float, float]] = {}


def _read(turtle: Any) -> Row:
    name, (east, north) = turtle.turtle.shapeIndex, turtle._orient
    key = name, turtle._shapetrafo, turtle._resizemode, abs(north) > abs(east) + 1e-6
    if key not in _sizes:
        _sizes[key] = _size(turtle, key[-1])
    width, height = _sizes[key]
    return (*turtle._position, width, height, name == "circle" and width == height, turtle._shown)


def _size(turtle: Any, is_upright: bool) -> tuple[float, float]:
    """Of its shape, turned to the nearest quarter."""
    shape = turtle.screen._shapes[turtle.turtle.shapeIndex]
    if shape._type == "image":
        return shape._data.width(), shape._data.height()
    outline = shape._data if shape._type == "polygon" else [p for c in shape._data for p in c[0]]
    across, along = (max(n) - min(n) for n in zip(*turtle._getshapepoly(outline, True)))
    return (across, along) if is_upright else (along, across)


def _move(turtle: Any, x: float, y: float) -> None:
    turtle._position += type(turtle._position)(x, y)


def adapt(session: Session, module: Any) -> None:
    callbacks, screen, turtle = callbacks_of(session), module.TurtleScreen, module.RawTurtle
    SHAPES.append(Shape(turtle, _read, _move, (_HEADING,), frozenset(_HIDDEN.split())))
    update, goto, set_geometry = screen.update, turtle._goto, module._Root.set_geometry
    moves: set[tuple[int, ...]] = set()
    moves_frame, drawings, draw = [0], [0, 0], turtle._update

    def updating(self: Any) -> None:
        if session.by_hand:
            update(self)
        if sys._getframe(1).f_code.co_filename != module.__file__:  # `tracer` calls it too
            callbacks.update(ignore)

    def going(self: Any, end: Any) -> None:
        if self.screen._tracing and not callbacks.is_in_timer:
            frames = own_frames(sys._getframe())
            move = id(self), *(n for frame in frames for n in (id(frame.f_code), frame.f_lasti))
            if session.frame == moves_frame[0] and move in moves:
                callbacks.update(ignore)
            if session.frame != moves_frame[0]:
                moves.clear()
                moves_frame[0] = session.frame
            moves.add(move)
        goto(self, end)

    def drawing(self: Any) -> None:
        """A game may wait for a key in a loop that only turns a turtle, or writes."""
        if self.screen._tracing and not callbacks.is_in_timer:
            drawings[:] = session.frame, drawings[1] + 1 if drawings[0] == session.frame else 0
            if drawings[1] > _MOST_DRAWINGS:
                callbacks.update(ignore)
        if session.by_hand:
            draw(self)

    def placing(root: Any, width: float, height: float, *place: Any) -> None:
        width, height = session.tape.state("window", lambda: [int(width), int(height)])
        set_geometry(root, width, height, *place)
        session.open_window([-width / 2, -height / 2, width, height], True)

    screen.update, turtle._goto, module._Root.set_geometry = updating, going, placing
    module.TurtleScreenBase.mainloop = lambda self: self.cv.winfo_toplevel().mainloop()
    size = module.TurtleScreenBase._window_size

    def window_size(self: Any) -> tuple[int, int]:
        read = partial(size, self) if session.by_hand else lambda: session.window[2:]
        return tuple(session.tape.state("size", lambda: list(read())))

    module.TurtleScreenBase._window_size = window_size
    turtle._update = drawing
    if not session.by_hand:
        module.TurtleScreenBase._drawline = ignore
