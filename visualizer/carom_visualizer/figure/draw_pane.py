"""One pane, from the ground up: a fault's story, or else a step."""

import math
from collections.abc import Hashable

from carom.geometry import Rect, Vec, rect_overlap
from carom_visualizer.figure import insets
from carom_visualizer.figure.clipping import clip_segment
from carom_visualizer.figure.draw_blocks import draw_blocks, draw_courses, draw_grid, draw_grown
from carom_visualizer.figure.draw_drawings import draw_drawings, draw_notes
from carom_visualizer.figure.draw_gravity import draw_gravity
from carom_visualizer.figure.draw_motion import draw_balls, draw_paths, draw_sweeps
from carom_visualizer.figure.draw_rivals import draw_rivals
from carom_visualizer.figure.draw_solid_map import draw_solid_map
from carom_visualizer.figure.draw_story import (
    LEAST_REACH,
    draw_expected,
    draw_fault,
    draw_story,
)
from carom_visualizer.figure.draw_trace import draw_trace
from carom_visualizer.figure.draw_velocity import is_spread
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.primitives import Box
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.story import Story, story_of
from carom_visualizer.figure.story_words import remarks_on_blocks
from carom_visualizer.figure.text import Span

TITLE_HEIGHT = 32


def draw_pane(sketch: Sketch, moment: Moment, memory: dict[Hashable, int]) -> dict[str, str]:
    """Gives the kinds of mark that need a legend, each with the author's colour for it, or ""."""
    found = None
    if sketch.shows("story") or sketch.shows("expected"):
        pixel = sketch.scale / sketch.camera.zoom
        found = story_of(moment, LEAST_REACH * pixel, sketch.camera.area.grown(-4 * pixel))
    story = found if sketch.shows("story") else None
    if found and not story and (found.is_whole_path or not found.is_fault):
        found = None
    sketch.tells_a_story = story is not None
    sketch.is_spread = is_spread(sketch, moment)
    _draw_ground(sketch, moment, found, story)
    if story is None:
        draw_paths(sketch, moment)
        if sketch.shows("sweep"):
            draw_sweeps(sketch, moment)
    if moment.rivals:
        draw_rivals(sketch, moment)
    if found and sketch.shows("expected"):
        draw_expected(sketch, found)
    if story:
        draw_story(sketch, moment, story)
    draw_balls(sketch, moment, story is not None)
    draw_trace(sketch, moment, story is not None)
    if sketch.shows("velocity") and any(moment.run.scene.gravity):
        draw_gravity(sketch, moment.run.scene.gravity)
    if found and found.is_fault:
        draw_fault(sketch, moment, story)
    if sketch.shows("notes"):
        draw_drawings(sketch, moment)
    if moment.overlay:
        moment.overlay(sketch)
    _draw_title(sketch, moment.heading)
    if sketch.shows("notes"):
        draw_notes(sketch, moment)
    if sketch.look.table:
        _draw_table(sketch, moment, memory)
    return {} if story else sketch.roles


def _draw_ground(sketch: Sketch, moment: Moment, found: Story | None, story: Story | None) -> None:
    if moment.underlay:
        moment.underlay(sketch)
    if sketch.shows("blocks"):
        remarks = remarks_on_blocks(found) if found else {}
        draw_blocks(sketch, moment, remarks, names_others=story is None or story.is_whole_path)
        if story and not story.is_whole_path:
            draw_courses(sketch, moment, (story.last_frame, moment.frame, story.finding.frame - 1))
        elif moment.has_step and moment.t is None:
            draw_courses(sketch, moment, ())
    if sketch.shows("grown"):
        with sketch.mark("grown", "grown"):
            draw_grown(sketch, moment)
    draw_solid_map(sketch, moment, found)
    if sketch.shows("grid"):
        with sketch.mark("grid", "grid"):
            draw_grid(sketch)


def _draw_title(sketch: Sketch, heading: str) -> None:
    """The author's title for this pane, or else `heading`, in which a tab begins an aside."""
    scale, view, titles = sketch.scale, sketch.view, sketch.look.markup.titles
    own = titles[sketch.pane] if sketch.pane < len(titles) else ""
    if not (own or heading):
        return
    name, _, rest = (own or heading).partition("\t")
    spans = [Span(name, "text", True), Span(f"  {rest}" if rest else "", "muted")]
    lines = sketch.set_in(spans, sketch.size, view.width - 28 * scale, 2)
    width, height = sketch.measure(lines, sketch.size)
    rect = Rect(view.x + 6 * scale, view.y + 6 * scale, width + 12 * scale, height + 6 * scale)
    with sketch.mark("title", "inset"):
        sketch.add(Box(*rect, 4 * scale, "background", 0.88))
        sketch.write_scaled(lines, rect.x + 6 * scale, rect.y + 3 * scale, sketch.size)
        sketch.take_room(rect)


def _draw_table(sketch: Sketch, moment: Moment, memory: dict[Hashable, int]) -> None:
    if not (rows := insets.table_rows(moment, sketch.look.notation)):
        return
    if rect := _emptiest_corner(sketch, insets.table_size(rows, sketch.scale), memory):
        with sketch.mark("table", "inset"):
            insets.draw_table(sketch, rows, rect)
            sketch.take_room(rect)
            sketch.note_box("table", sketch.view.centre, rect)
    else:
        sketch.figure.dropped.append("There is no room for the table.")


def _emptiest_corner(sketch: Sketch, size: Vec, memory: dict[Hashable, int]) -> Rect | None:
    view = sketch.view.grown(-10 * sketch.scale)
    if size.x > view.width or size.y > view.height:
        return None
    corners = [
        Rect(x, y, *size)
        for y in (view.top, view.bottom - size.y)
        for x in (view.right - size.x, view.left)
    ]

    if box := sketch.earlier_box("table", sketch.view.centre):
        memory["table"] = min(range(4), key=lambda n: (corners[n].centre - box.centre).length)

    def price(corner: int) -> float:
        rect = corners[corner]
        parts = (
            (clip_segment(line[:2], line[2:4], rect), line[4]) for line in sketch.obstacles.lines
        )
        ink = sum(math.dist(*part) * weight for part, weight in parts if part)
        blocked = any(min(rect_overlap(rect, other)) > 0 for other in sketch.obstacles.forbidden)
        return ink + 1e6 * blocked - (1e5 if box else 200) * (memory.get("table") == corner)

    memory["table"] = min(range(4), key=price)
    return corners[memory["table"]]
