"""What is said about a run: the referee's finding, other solvers' paths, and the author's notes."""

import math

from carom.geometry import Rect, Vec, clamp_point
from carom.referee.expected import expected
from carom.run.comparing import first_difference
from carom.scene import Block
from carom_visualizer.figure.clipping import clip_polygon
from carom_visualizer.figure.draw_blocks import short_name
from carom_visualizer.figure.draw_motion import draw_path
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.primitives import Box, Spot
from carom_visualizer.figure.sketch import DASHED, Sketch
from carom_visualizer.figure.text import Span, block_size, wrap
from carom_visualizer.figure.theme import series

_RIVAL_DASHES = (7.0, 4.0), (2.0, 3.0), (12.0, 4.0), None


def shows_expected(moment: Moment) -> bool:
    finding = moment.finding
    return bool(finding and finding.severity == "fault" and finding.point and moment.stage is None)


def draw_expected(sketch: Sketch, moment: Moment) -> None:
    finding, ball = moment.finding, moment.before(moment.finding.ball if moment.finding else 0)
    if finding is None or ball is None or not shows_expected(moment):
        return
    if finding.kind == "wrong-block":
        damaged, struck = map(moment.blocks.get, finding.blocks)
        _point_out(sketch, struck, " was struck", "reference")
        _point_out(sketch, damaged, " took the damage", "fail")
        return
    # Far enough for the two ways to part visibly, and near enough to stay in view.
    far = min(3 * ball.width, min(sketch.camera.area[2:]) / 3)
    frames = min(60, max(1, math.ceil(far / (ball.velocity.length or 1))))
    should = expected(moment.run, finding, frames + 1)
    if should is None:
        return
    room = sketch.view.grown(-ball.width * sketch.camera.zoom / 2 - 8)
    places = should.states[:, 0, :2].tolist()
    last = max((f for f in range(1, frames + 2) if room.contains(sketch.at(places[f]))), default=1)
    draw_path(sketch, should, 0, 0, last, "reference", 0.95, 1.8, DASHED)
    end = should.balls_at(last)[0]
    sketch.ball(
        end, fill="reference", fill_alpha=0.1, edge="reference", width=1.5, dash=DASHED, ink=0.8
    )
    reach = min(end.width * sketch.camera.zoom / 2, 60 * sketch.scale)
    sketch.label(
        "expected", "should go here", sketch.at(end.position), "reference", rank=3, clearance=reach
    )


def _point_out(sketch: Sketch, block: Block | None, words: str, role: str) -> None:
    if block is None:
        return
    rect = sketch.camera.rect_to_screen(block.rect)
    rect = rect.grown(-min(4 * sketch.scale, rect.width / 4, rect.height / 4))
    radius = rect.width / 2 if block.shape == "round" else 0.0
    sketch.box(rect, radius, role, 0.08, role, dash=DASHED)
    if seen := clip_polygon(rect.corners(), sketch.view):
        key, lines = ("block", block.id), [[Span(short_name(block), role, True), Span(words, role)]]
        sketch.drop_label(key)
        sketch.label(key, lines, Rect.around(*seen).centre, rank=2, optional=True)


def draw_finding(sketch: Sketch, moment: Moment) -> None:
    finding = moment.finding
    if finding and finding.point and shows_expected(moment):
        at = sketch.at(finding.point)
        ring = Rect(*at, 0, 0).grown(10 * sketch.scale)
        sketch.box(ring, ring.width / 2, edge="fail", width=2.0)
        sketch.keep_clear(ring)
        sketch.label(
            "finding", [[Span(finding.kind, "fail", True)]], at, rank=1, clearance=11 * sketch.scale
        )


def draw_rivals(sketch: Sketch, moment: Moment) -> None:
    """Each other solver in its own colour and dash, named at its ball."""
    look, runs = sketch.look, [moment.run, *moment.rivals]
    for count, run in enumerate(runs):
        frame, role = min(moment.frame, run.last_frame), series(count)
        ball = run.ball_at(frame, moment.ball)
        if ball is None:
            continue
        if count:
            first = max(0, frame - look.trail)
            last = frame + look.path_ahead * sketch.shows("ahead")
            draw_path(
                sketch,
                run,
                moment.ball,
                first,
                last,
                role,
                0.8,
                1.5,
                _RIVAL_DASHES[(count - 1) % 4],
            )
            if moment.t is not None:
                ball = ball.at(
                    Moment(run, frame, traced=False).place_at(moment.ball, moment.t)
                    or ball.position
                )
            sketch.ball(ball, fill=role, fill_alpha=0.12, edge=role, width=1.6, ink=0.8)
        reach = min(ball.width * sketch.camera.zoom / 2, 60 * sketch.scale)
        name = [[Span(run.solver, role, True)]]
        sketch.label(("solver", count), name, sketch.at(ball.position), rank=2, clearance=reach)
    parted = first_difference(runs)
    if parted and (ball := moment.run.ball_at(parted - 1, moment.ball)):
        sketch.diamond(sketch.at(ball.position), "text")
        sketch.label(
            "parted",
            f"they differ from frame {parted}",
            sketch.at(ball.position),
            "muted",
            True,
            clearance=min(ball.width * sketch.camera.zoom / 2, 60 * sketch.scale),
        )


def draw_notes(sketch: Sketch, moment: Moment) -> None:
    """A note lies where its author put it. The labels make way."""
    scale, view = sketch.scale, sketch.view.grown(-4 * sketch.scale)
    for count, note in enumerate(moment.run.scene.notes[:200]):
        lines = wrap(
            [Span(note.text or " ")], sketch.size, min(230 * scale, view.width - 20), most_lines=12
        )
        width, height = block_size(lines, sketch.size)
        centre = sketch.at(note.at)
        if not sketch.view.grown(width / 2, height / 2).contains(centre):
            continue
        half = Vec(width / 2 + 7 * scale, height / 2 + 4 * scale)
        rect = Rect(*clamp_point(centre, view.grown(*-half)), 0, 0).grown(*half)
        if note.arrow and not rect.contains(tip := sketch.at(note.arrow)):
            sketch.arrow(clamp_point(tip, rect), tip, "text", 1.4)
        sketch.add(Box(*rect, 5 * scale, "background", 0.92, "muted", scale))
        sketch.write(lines, rect.x + 7 * scale, rect.y + 4 * scale, sketch.size)
        sketch.keep_clear(rect)
        sketch.figure.labels.append(rect)
        sketch.figure.spots.append(Spot(("note", count), rect))
