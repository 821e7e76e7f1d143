"""Words over the canvas: the scene's title and verdict, the first hint, and messages."""

from __future__ import annotations

from typing import TYPE_CHECKING

from imgui_bundle import imgui

from carom import Rect
from carom_visualizer.figure.primitives import Box, Primitive
from carom_visualizer.figure.text import Line, Span, block_size, line_width, set_lines, wrap
from carom_visualizer.sources import verdict
from carom_visualizer.window.painter import paint
from carom_visualizer.window.style import Skin

if TYPE_CHECKING:
    from carom_visualizer.window.app import App

_HINT = "Drag the ball, the tip of its arrow, or a block. Space plays, and F1 lists the keys."


def draw_header(app: App, rect: Rect) -> Rect:
    """Gives what is left of `rect` below it."""
    bench, scale = app.bench, app.bench.look.scale
    scene, margin = bench.scene, 16 * scale
    faulty = any(finding.severity == "fault" for finding in bench.findings)
    said = (
        verdict(bench.findings)
        if faulty or bench.analysis.settled or bench.history.gesture
        else "judging…"
    )
    said = "not judged" if not faulty and bench.analysis.judged_nothing else said
    chip = [Span(said, "fail" if faulty else "pass" if said == "no fault" else "muted", True)]
    chip_width = line_width(chip, 13 * scale) + 20 * scale
    place = Rect(rect.right - margin - chip_width, rect.y + 11 * scale, chip_width, 24 * scale)
    items: list[Primitive] = [Box(*place, 12 * scale, chip[0].role, 0.15)]
    items += set_lines([chip], place.x + 10 * scale, place.y + 3.5 * scale, 13 * scale)
    items = items if faulty or not app.course else []
    height = 42 * scale
    if not app.course:
        title = wrap(
            [Span(scene.title or bench.source.name, "text", True)],
            17 * scale,
            max(60, place.x - rect.x - 2 * margin),
            1,
        )
        items += set_lines(title, rect.x + margin, rect.y + 12 * scale, 17 * scale)
        words = scene.description or _HINT
        lines = wrap([Span(words, "muted")], 13.5 * scale, max(60, rect.width - 2 * margin), 3)
        items += set_lines(lines, rect.x + margin, rect.y + 38 * scale, 13.5 * scale)
        height += block_size(lines, 13.5 * scale)[1]
    height = min(height, rect.height / 2)
    draw = imgui.get_background_draw_list()
    draw.push_clip_rect(rect[:2], (rect.right, rect.y + height), True)
    paint(items, Skin.theme, draw)
    draw.pop_clip_rect()
    return Rect(rect.x, rect.y + height, rect.width, max(1.0, rect.height - height))


def notices(app: App, rect: Rect) -> tuple[list[Primitive], list[Rect]]:
    """What to paint over the foot of the canvas, and the places that it covers."""
    bench, said = app.bench, []
    if app.canvas.take_box:
        said.append(("Drag a box about what the picture should show.", "ball"))
    if bench.message:
        said.append((bench.message.text, "fail" if bench.message.is_error else "ball"))
    if bench.run.error:
        said.append((f"Frame {bench.run.last_frame + 1} failed. {bench.run.error}", "fail"))
    elif bench.run.waiting and bench.frame < bench.playhead.frame:
        said.append((f"Running {bench.run.solver}…", "muted"))
    said += [(warning, "normal") for warning in bench.run.warnings]
    said += [(work.words, "ball") for work in app.exports.running]
    items: list[Primitive] = []
    covered, bottom = [], rect.bottom - 8
    for words, role in said:
        size = 14 * bench.look.scale
        lines: list[Line] = wrap(
            [Span(words[:1500])], size, max(80, min(rect.width - 70, 640 * bench.look.scale)), 6
        )
        width, height = block_size(lines, size)
        place = Rect(rect.centre.x - width / 2 - 14, bottom - height - 16, width + 28, height + 16)
        items += [
            Box(*place, 6, "panel", 0.97, role, 1.2),
            *set_lines(lines, place.x + 14, place.y + 8, size),
        ]
        covered.append(place)
        bottom = place.y - 6
    return items, covered
