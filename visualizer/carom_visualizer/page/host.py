"""What the page's worker calls. Messages are JSON both ways."""

import json
import tempfile
from collections import deque
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from carom_visualizer.figure import fonts, maths
from carom_visualizer.lessons.progress import Record
from carom_visualizer.lessons.reading import read_lesson
from carom_visualizer.page.in_process import InProcessSolver
from carom_visualizer.page.session import Session
from carom_visualizer.page.spec import Spec


class Start(msgspec.Struct):
    """It opens a figure, as the page first shows it."""

    spec: Spec
    glyphs: dict[str, fonts.Glyph]
    formulas: dict[str, maths.Formula | None]


class Request(msgspec.Struct):
    id: str
    layout: str
    events: list[list[Any]]
    seconds: float = 0.0
    start: Start | None = None
    record: dict[str, Any] | None = None
    """The lesson's progress, as the browser has kept it."""


class _Figure(NamedTuple):
    session: Session
    waiting: deque[list[Any]]
    """The events that it has yet to come to."""
    shown: dict[str, str]
    """The regions that the page now shows."""


_figures: dict[str, _Figure] = {}


def respond(message: str) -> str:
    request = msgspec.json.decode(message, type=Request)
    if request.start:
        _figures[request.id] = _Figure(_open(request.start), deque(), {})
    session, waiting, shown = _figures[request.id]
    session.layout, course = request.layout, session.course
    if course:
        _restore(session, course.lesson.key, request.record)
    waiting += request.events
    # However many events come at once, a task that one of them meets must count.
    while waiting and (waiting[0][0] == "move" or not session.is_judging()):
        session.handle(*waiting.popleft())
    is_busy, regions = session.tick(request.seconds), session.regions()
    changed = {name: html for name, html in regions.items() if shown.get(name) != html}
    shown |= changed
    pointer, record = session.controller.pointer, course and course.record
    return json.dumps(
        {
            "regions": changed,
            "waiting": len(waiting),
            "busy": is_busy or bool(waiting),
            "game": session.controller.play.active,
            "watching": session.bench.playhead.playing,
            "cursor": pointer.cursor or "",
            "tip": pointer.tip,
            "record": msgspec.to_builtins(record) if record and record.results else None,
        }
    )


def _open(start: Start) -> Session:
    fonts.carry(start.glyphs)
    maths.carry(start.formulas)
    place = start.spec.lesson
    lesson = read_lesson(place.data or {}, place.name, place.key, Path()) if place else None
    own = start.spec.opening and start.spec.opening.solver
    solver = own.unpack(Path(tempfile.mkdtemp(), "solver"), InProcessSolver) if own else None
    return Session(start.spec, lesson, solver)


def _restore(session: Session, key: str, record: dict[str, Any] | None) -> None:
    """Take the browser's word for the progress, which may have been cleared or loaded since."""
    lessons = session.store.progress.lessons
    try:
        lessons[key] = msgspec.convert(record, Record)
    except msgspec.ValidationError:
        lessons.pop(key, None)  # it is written afresh at the next result
