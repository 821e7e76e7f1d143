"""The author's own marks: notes, points, lines, arrows, dimensions and angles."""

import math
from collections.abc import Iterator
from itertools import pairwise

from carom.geometry import Rect, Vec, clamp_point
from carom.scene import Drawing, Markup, Note
from carom_visualizer.figure import clipping
from carom_visualizer.figure.anchors import place_of
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.notation import number, shown
from carom_visualizer.figure.pen import DOTTED
from carom_visualizer.figure.primitives import Box, Spot
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.text import Span

ARC_RADIUS = 40.0
_MOST_NOTES = 200


def belongs(item: Note | Drawing, moment: Moment, pane: int) -> bool:
    """Its frame is counted from the start of its scene."""
    frame = moment.frame - moment.run.first_frame
    wanted = (item.frame, frame), (item.stage, moment.stage), (item.pane, pane)
    return all(own is None or own == shown for own, shown in wanted)


def own_places(moment: Moment, markup: Markup, pane: int) -> Iterator[Vec]:
    """Where this pane's notes and drawings lie."""
    yield from (note.at for note in moment.run.scene.notes if belongs(note, moment, pane))
    for drawing in markup.drawings:
        points = drawing.points if belongs(drawing, moment, pane) else ()
        yield from filter(None, (place_of(moment, point) for point in points))


def draw_notes(sketch: Sketch, moment: Moment) -> None:
    """A note lies where its author put it. The labels make way."""
    for count, note in enumerate(moment.run.scene.notes[:_MOST_NOTES]):
        if belongs(note, moment, sketch.pane):
            with sketch.mark(name := f"note-{count + 1}", "note"):
                sketch.figure.marks[name] = "note"
                _draw_note(sketch, count, note)


def _draw_note(sketch: Sketch, count: int, note: Note) -> None:
    scale, view = sketch.scale, sketch.view.grown(-4 * sketch.scale)
    room = min(230 * scale, view.width - 20 * scale)
    lines = sketch.set_in([Span(note.text or " ")], sketch.size, room, 12)
    width, height = sketch.measure(lines, sketch.size)
    centre, tip = sketch.at(note.at), note.arrow and sketch.at(note.arrow)
    # One that points at something in view is moved in. Any other would lose its meaning there.
    if not (
        sketch.view.grown(width / 2, height / 2).contains(centre) or (tip and view.contains(tip))
    ):
        words = " ".join(note.text.split())
        sketch.figure.dropped.append(f"The note {words[:40]!r} lies outside the picture.")
        return
    half = Vec(width / 2 + 7 * scale, height / 2 + 4 * scale)
    rect = Rect(*clamp_point(centre, view.grown(*-half)), 0, 0).grown(*half)
    if tip and not rect.contains(tip):
        sketch.arrow(clamp_point(tip, rect), tip, "text", 1.4)
        sketch.obstacles.leaders.append((clamp_point(tip, rect), tip))
    sketch.add(Box(*rect, 5 * scale, "background", 0.92, "muted", scale))
    sketch.write_scaled(lines, rect.x + 7 * scale, rect.y + 4 * scale, sketch.size)
    sketch.take_room(rect)
    sketch.figure.spots.append(Spot(("note", count), rect))


def draw_drawings(sketch: Sketch, moment: Moment) -> None:
    for drawing in sketch.look.markup.drawings:
        # In flight there is no contact to be tied to, and a drawing would flicker.
        is_live = any(isinstance(point, str) for point in drawing.points)
        if belongs(drawing, moment, sketch.pane) and (moment.traced or not is_live):
            with sketch.mark(drawing.name, "drawing"):
                sketch.figure.marks[drawing.name] = "drawing"
                draw_drawing(sketch, moment, drawing)


def draw_drawing(sketch: Sketch, moment: Moment, drawing: Drawing) -> None:
    found, dropped = [place_of(moment, point) for point in drawing.points], sketch.figure.dropped
    places = [place for place in found if place is not None]
    if len(places) < len(found):
        missing = drawing.points[found.index(None)]
        why = f"frame {moment.frame} has no place called {missing!r}"
        sketch.figure.unplaced[drawing.name] = f"{drawing.name} is not drawn: {why}."
        return
    points = [sketch.at(place) for place in places]
    if not all(abs(x) + abs(y) < 1e15 for x, y in points):
        return
    decimals, offset = sketch.look.decimals, (drawing.offset or 0) * sketch.scale
    if drawing.kind == "point":
        sketch.dot(points[0], "text", 3.6)
        line, toward, value = points * 2, Vec(1, -1), shown(places[0], decimals)
    elif drawing.kind == "angle":
        line = _draw_angle(sketch, points, abs(offset) or ARC_RADIUS * sketch.scale)
        toward = (line[len(line) // 2] - points[1]).unit() * 5
        turn = _turn(places[0] - places[1], places[2] - places[1])
        value = f"{number(abs(math.degrees(turn)), min(decimals, 1))}°"
    else:
        line, toward = _draw_length(sketch, drawing.kind, points[0], points[1], offset)
        value = number((places[1] - places[0]).length, decimals)
    sketch.figure.spots += [Spot(("drawing", drawing.name), line=leg) for leg in pairwise(line)]
    half = (len(line) - 1) // 2
    if (anchor := sketch.visible_middle(line[half], line[-1 - half])) is None:
        dropped.append(f"{drawing.name} lies outside the picture.")
    elif text := _with_coordinates(drawing.text, places, decimals):
        text = sketch.look.notation.filled(text, value)
        sketch.tag(text, anchor, value=value, toward=toward, rank=1, clearance=2 * sketch.scale)


def _with_coordinates(text: str, places: list[Vec], decimals: int) -> str:
    """ "{x1}" is the x of the first point."""
    for count, place in enumerate(places, start=1):
        for axis, value in zip("xy", place, strict=True):
            text = text.replace(f"{{{axis}{count}}}", number(value, decimals))
    return text


def _turn(a: Vec, b: Vec) -> float:
    return math.atan2(a.cross(b), a.dot(b))


def _draw_angle(sketch: Sketch, points: list[Vec], radius: float) -> list[Vec]:
    """The smaller of the two, with its arms drawn as far as the arc."""
    a, corner, b = points
    start, turn = math.atan2(*(a - corner)[::-1]), _turn(a - corner, b - corner)
    along = clipping.arc(corner, radius, start + min(0.0, turn), abs(turn), sketch.view)
    arc = [Vec(*point) for point in along]
    sketch.fill([corner, *arc], "text", 0.07)
    sketch.stroke(arc, "text", 1.5)
    for end in (arc[0], arc[-1]):
        beyond = end + (end - corner).unit() * (7 * sketch.scale)
        sketch.stroke([corner, beyond], "text", 1.0, 0.5, DOTTED, ink=0.4)
    return arc


def _draw_length(sketch: Sketch, kind: str, a: Vec, b: Vec, offset: float) -> tuple[list[Vec], Vec]:
    """Gives its ends, and the side for its label."""
    along = (b - a).unit()
    side = along.perpendicular()
    if kind == "line":
        sketch.stroke([a, b], "text", 1.5, ink=1.5)
    elif kind == "arrow":
        sketch.arrow(a, b, "text", 1.8)
    else:
        past = side * math.copysign(4 * sketch.scale, offset)
        for end in (a, b):
            start = end if offset else end - past
            sketch.stroke([start, end + side * offset + past], "text", 1.0, 0.6, ink=0.6)
        a, b = a + side * offset, b + side * offset
        sketch.stroke([a, b], "text", 1.3, ink=1.5)
        head = min(8 * sketch.scale, (b - a).length / 3)
        sketch.arrowhead(a, -along, head, "text")
        sketch.arrowhead(b, along, head, "text")
    return [a, b], side * math.copysign(3 if offset else 1, offset)
