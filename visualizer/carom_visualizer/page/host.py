"""What the page's worker calls. Messages are JSON both ways."""

import json
from pathlib import Path
from typing import Any

import msgspec

from carom_visualizer.figure import fonts, maths
from carom_visualizer.lessons.progress import Record
from carom_visualizer.lessons.reading import read_lesson
from carom_visualizer.page.session import Session
from carom_visualizer.page.spec import Opening, Spec


class Start(msgspec.Struct):
    """It opens a figure, at the still that is on show."""

    spec: Spec
    act: str
    glyphs: dict[str, fonts.Glyph]
    formulas: dict[str, maths.Formula | None]
    opening: Opening | None = None
    """In place of the spec's own, for a frame of a run that cannot be made again."""


class Request(msgspec.Struct):
    id: str
    layout: str
    events: list[list[Any]]
    seconds: float = 0.0
    start: Start | None = None
    record: dict[str, Any] | None = None
    """The lesson's progress, as the browser has kept it."""


_sessions: dict[str, tuple[Session, dict[str, str]]] = {}
"""Each with the regions that the page now shows."""


def respond(message: str) -> str:
    request = msgspec.json.decode(message, type=Request)
    if request.start:
        _sessions[request.id] = _open(request.start, request.layout), {}
    session, shown = _sessions[request.id]
    session.layout, course = request.layout, session.controller.lessons.course
    if course and request.record:
        _restore(session, course.lesson.key, request.record)
    for event in request.events:
        with session.bench.messages.reporting():
            session.handle(*event)
    is_busy, regions = session.tick(request.seconds), session.regions()
    changed = {name: html for name, html in regions.items() if shown.get(name) != html}
    shown |= changed
    pointer, record = session.controller.pointer, course and course.record
    return json.dumps(
        {
            "regions": changed,
            "busy": is_busy,
            "playing": session.controller.play.active,
            "cursor": pointer.cursor or "",
            "tip": pointer.tip,
            "progress": record and record.results and _kept(record),
        }
    )


def _open(start: Start, layout: str) -> Session:
    fonts.carry(start.glyphs)
    maths.carry(start.formulas)
    start.spec.opening = start.opening or start.spec.opening
    place = start.spec.lesson
    lesson = read_lesson(place.data or {}, place.name, place.key, Path()) if place else None
    session = Session(start.spec, lesson=lesson)
    session.layout = layout
    if start.act != "reset":
        session.act(start.act)
    session.is_live = True
    if start.spec.caveat:
        session.bench.messages.say(start.spec.caveat)
    return session


def _restore(session: Session, key: str, record: dict[str, Any]) -> None:
    try:
        session.store.progress.lessons[key] = msgspec.convert(record, Record)
    except msgspec.ValidationError:
        return  # it is written afresh at the next result


def _kept(record: Record) -> dict[str, Any]:
    """With the words that the list of lessons shows, since that page has no Python."""
    words, is_finished = record.in_words, record.is_finished
    return {"record": msgspec.to_builtins(record), "words": words, "finished": is_finished}
