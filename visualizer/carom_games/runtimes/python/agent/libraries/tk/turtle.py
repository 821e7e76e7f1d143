"""turtle. A frame ends at `update()`; or, while turtles are animated, when a move comes again."""

from __future__ import annotations

import sys
from functools import partial, wraps
from typing import Any

from ...own_code import own_frames
from ...session import Session
from ...values.fields import SHAPES, Field, Shape
from ...values.tables import Row
from ...wrapping import ignore
from ..callbacks import callbacks_of
from .desktop import desktop_of
from .pen_lines import note_pen_lines
from .rewinding import add_turtle
from .windows import to_pixels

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
    (width, height), screen = _sizes[key], turtle.screen
    is_round = name == "circle" and width == height
    if screen._mode == "world":  # a shape's size is in pixels
        width, height = abs(width / screen.xscale), abs(height / screen.yscale)
    return (*turtle._position, width, height, is_round, turtle._shown)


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


class _Frames:
    """Finds where frames end in a game that leaves the drawing to turtle."""

    def __init__(self, session: Session) -> None:
        self._session, self._callbacks = session, callbacks_of(session)
        self._steps: set[tuple[int, ...]] = set()
        self._frame = self._drawings = self._drawings_frame = 0

    def note_step(self, actor: Any) -> None:
        """End the frame if the game has already been at this point of its code in it."""
        if self._callbacks.is_in_timer:
            return
        frames = own_frames(sys._getframe())
        step = id(actor), *(n for frame in frames for n in (id(frame.f_code), frame.f_lasti))
        if self._session.frame == self._frame and step in self._steps:
            self._callbacks.update(ignore)
        if self._session.frame != self._frame:
            self._steps.clear()
            self._frame = self._session.frame
        self._steps.add(step)

    def note_drawing(self) -> None:
        """A game may wait for a key in a loop that only turns a turtle, or writes."""
        if self._callbacks.is_in_timer:
            return
        frame = self._session.frame
        self._drawings = self._drawings + 1 if self._drawings_frame == frame else 0
        self._drawings_frame = frame
        if self._drawings > _MOST_DRAWINGS:
            self._callbacks.update(ignore)


def adapt(session: Session, module: Any) -> None:
    SHAPES.append(Shape(module.RawTurtle, _read, _move, (_HEADING,), frozenset(_HIDDEN.split())))
    _adapt_frames(session, module)
    _adapt_window(session, module)
    note_pen_lines(session, module.RawTurtle)
    module.TurtleScreenBase.mainloop = lambda self: self.cv.winfo_toplevel().mainloop()
    if not session.by_hand:
        module.TurtleScreenBase._drawline = ignore
        add_turtle(session, module)


def _adapt_frames(session: Session, module: Any) -> None:
    callbacks, desktop, frames = callbacks_of(session), desktop_of(session), _Frames(session)
    screen, turtle = module.TurtleScreen, module.RawTurtle
    update, draw = screen.update, turtle._update
    desktop.parts.append(frames)

    def updating(self: Any) -> None:
        if session.by_hand:
            update(self)
        caller = sys._getframe(1).f_code
        if caller.co_filename != module.__file__:
            callbacks.update(ignore)
        elif caller.co_name == "tracer" and not desktop.is_first_edition:  # as in `no_animation`
            frames.note_step(self)

    def moving(real: Any) -> Any:
        @wraps(real)
        def move(self: Any, *args: Any, **options: Any) -> None:
            if self.screen._tracing:
                frames.note_step(self)
            real(self, *args, **options)

        return move

    def drawing(self: Any) -> None:
        if self.screen._tracing:
            frames.note_drawing()
        if session.by_hand:
            draw(self)

    screen.update, turtle._goto, turtle._update = updating, moving(turtle._goto), drawing
    if hasattr(turtle, "teleport") and not desktop.is_first_edition:
        turtle.teleport = moving(turtle.teleport)


def _adapt_window(session: Session, module: Any) -> None:
    desktop, screen = desktop_of(session), module.TurtleScreen
    start, set_world = screen.__init__, screen.setworldcoordinates
    set_geometry, size = module._Root.set_geometry, screen._window_size

    def open_window(left: float, bottom: float, width: float, height: float) -> None:
        session.open_window([left, bottom, width, height], True)

    def starting(self: Any, cv: Any, *args: Any, **options: Any) -> None:
        start(self, cv, *args, **options)
        desktop.field, desktop.turtle_scale = getattr(cv, "_canvas", cv), (1.0, 1.0)
        desktop.parts.append(self)
        desktop.turtle_box = partial(_find_box, session, self)
        if not isinstance(self, module._Screen):  # on the game's own canvas
            width, height = (cv.winfo_pixels(cv.cget(side)) for side in ("width", "height"))
            open_window(-width / 2, -height / 2, width, height)

    def placing(root: Any, width: float, height: float, *place: Any) -> None:
        width, height = session.tape.state("window", lambda: [int(width), int(height)])
        set_geometry(root, width, height, *place)
        open_window(-width / 2, -height / 2, width, height)

    def measuring(self: Any) -> tuple[int, int]:
        is_whole_window = isinstance(self, module._Screen) and not session.by_hand
        read = (lambda: desktop.sizes["."]) if is_whole_window else partial(size, self)
        return tuple(session.tape.state("size", lambda: list(map(int, read()))))

    def setting_world(self: Any, llx: float, lly: float, urx: float, ury: float) -> None:
        set_world(self, llx, lly, urx, ury)
        desktop.turtle_scale = self.xscale, self.yscale
        open_window(min(llx, urx), min(lly, ury), abs(urx - llx), abs(ury - lly))

    screen.__init__, module._Root.set_geometry = starting, placing
    screen._window_size, screen.setworldcoordinates = measuring, setting_world


def _find_box(session: Session, screen: Any, item: int) -> tuple[int, ...] | None:
    for turtle in screen.turtles():
        if turtle.turtle._item == item and turtle._shown:
            x, y, width, height, *_ = _read(turtle)
            corner = to_pixels(session, x - width / 2, y + height / 2)
            return (*corner, *to_pixels(session, x + width / 2, y - height / 2))
    return None
