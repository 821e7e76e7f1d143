"""Words over the canvas: the scene's title and verdict, the first hint, and messages."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from carom import Rect, Run
from carom.run.run import is_waiting
from carom.solvers.contacts import sunk_in
from carom_visualizer.figure.notation import number
from carom_visualizer.figure.primitives import Box, Clip, Primitive
from carom_visualizer.figure.run_parts import part_at
from carom_visualizer.figure.text import (
    LINE_HEIGHT,
    Span,
    block_size,
    line_width,
    set_lines,
    text_width,
    wrap,
)
from carom_visualizer.sources import verdict
from carom_visualizer.workbench.analysis import Analysis
from carom_visualizer.workbench.bench import Workbench

_HINT = "Drag the ball, the tip of its arrow, or a block. Space plays, and F1 lists the keys."
_SEEN_TO_SINK = 0.2
"""Of the ball's width."""


class Banner(NamedTuple):
    items: Sequence[Primitive]
    covers: list[Rect]


def verdict_of(bench: Workbench, analysis: Analysis) -> Span:
    """It claims no more than has been judged."""
    if analysis.faults:
        is_in_a_shot = bool(part_at(analysis.run, analysis.faults[0].frame).aim)
        return Span(verdict(analysis.faults, is_in_a_shot), "fail", True)
    if analysis.judged_nothing:
        return Span("not judged", "muted", True)
    if (measured := analysis.run.house_rules.measured) and measured.untested:
        return Span("not fully tested", "normal", True)
    is_whole = analysis.has_judged(bench.length)
    if not (is_whole or bench.gesture):
        return Span("judging…", "muted", True)
    if depth := _depth_sunk(bench, analysis.run):
        return Span(f"sinks {number(depth, 1)} px into the block", "normal", True)
    return Span("no fault" if is_whole else "no fault so far", "pass", True)


def _depth_sunk(bench: Workbench, run: Run) -> float:
    """A ball that sinks in and gets away is no fault. But green over that picture would mislead."""
    frame = min(bench.frame, run.last_frame)
    if bench.playhead.playing or (ball := run.ball_at(frame, bench.selection.ball)) is None:
        return 0.0
    holders = sunk_in(ball, run.blocks_at(frame))
    depth = max((-block.grown_by(ball).distance(ball.position) for block in holders), default=0.0)
    return depth if depth > _SEEN_TO_SINK * ball.width else 0.0


def header(bench: Workbench, rect: Rect, in_a_lesson: bool) -> Banner:
    """Along the top of `rect`. A lesson has its own title, and shows only a fault."""
    scene, said, scale = bench.scene, verdict_of(bench, bench.analysis), bench.look.scale
    if in_a_lesson:
        return heading(None, (), said if bench.analysis.faults else None, "", rect, scale)
    aside = "" if "story" in bench.look.layers else "W shows only the fault"
    if not aside and bench.fault_on_show and bench.playhead.stage is None:
        aside = "W shows the tests"
    title = scene.title or bench.document.source.name
    words: tuple[Span, ...] = (Span(scene.description or _HINT, "muted"),)
    if aim := bench.part.aim:
        words = Span("A test shot, not play. ", "solid", True), Span(f"Carom fired at {aim}.")
    return heading(title, words, said, aside, rect, scale)


@lru_cache(maxsize=8)
def heading(
    title: str | None,
    words: tuple[Span, ...],
    said: Span | None,
    aside: str,
    rect: Rect,
    scale: float,
    lines: int = 0,
) -> Banner:
    """`aside` stands by the verdict, if the title leaves room. `lines` fixes the words' height."""
    least = lines * 13.5 * LINE_HEIGHT * scale
    margin, height = 16 * scale, 42 * scale
    items: list[Primitive] = []
    chip_width = line_width([said], 13 * scale) + 20 * scale if said else 0.0
    chip = Rect(rect.right - margin - chip_width, rect.y + 11 * scale, chip_width, 24 * scale)
    if said:
        items.append(Box(*chip, 12 * scale, said.role, 0.15))
        items += set_lines([[said]], chip.x + 10 * scale, chip.y + 3.5 * scale, 13 * scale)
    if title is not None:
        room = max(60, chip.x - rect.x - 2 * margin)
        set_out = wrap([Span(title, "text", True)], 17 * scale, room, 1)
        items += set_lines(set_out, rect.x + margin, rect.y + 12 * scale, 17 * scale)
        wide = text_width(aside, 13 * scale) + 10 * scale
        if wide < room - block_size(set_out, 17 * scale)[0]:
            top = chip.y + 3.5 * scale
            items += set_lines([[Span(aside, "muted")]], chip.x - wide, top, 13 * scale)
        set_out = wrap(words, 13.5 * scale, max(60, rect.width - 2 * margin), lines or 3)
        items += set_lines(set_out, rect.x + margin, rect.y + 38 * scale, 13.5 * scale)
        height += max(least, block_size(set_out, 13.5 * scale)[1])
    place = rect._replace(height=min(height, rect.height / 2))
    return Banner([Clip(place), *items], [place])


def status(bench: Workbench) -> list[Span]:
    """The message, and what is wrong with the run or awaited from it."""
    run, said = bench.run, []
    if message := bench.messages.current:
        said.append(Span(message.text, "fail" if message.is_error else "ball"))
    if run.error:
        said.append(Span(f"Frame {run.last_frame + 1} failed. {run.error}", "fail"))
    elif is_waiting(run) and bench.frame < bench.playhead.frame:
        said.append(Span(f"Running {run.solver}…", "muted"))
    return said + [Span(warning, "normal") for warning in run.warnings]


@lru_cache(maxsize=8)
def notices(said: tuple[Span, ...], rect: Rect, scale: float) -> Banner:
    """Stacked up from the foot of `rect`. Each span's role is the colour of its outline."""
    items: list[Primitive] = []
    covers, bottom, size = [], rect.bottom - 8, 14 * scale
    for words, role, *_ in said:
        lines = wrap([Span(words[:1500])], size, max(80, min(rect.width - 70, 640 * scale)), 6)
        width, height = block_size(lines, size)
        place = Rect(rect.centre.x - width / 2 - 14, bottom - height - 16, width + 28, height + 16)
        items.append(Box(*place, 6, "panel", 0.97, role, 1.2))
        items += set_lines(lines, place.x + 14, place.y + 8, size)
        covers.append(place)
        bottom = place.y - 6
    return Banner(items, covers)
