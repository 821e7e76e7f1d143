"""A story's three paths, and the few words on them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from carom.geometry import Rect, Vec
from carom.run import Run
from carom_visualizer.figure.moment import Moment, in_step
from carom_visualizer.figure.pen import DASHED, DOTTED
from carom_visualizer.figure.primitives import Spot
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.story import Path, Stop, Story, length_of, path_of, reversals
from carom_visualizer.figure.story_words import what_happened
from carom_visualizer.figure.text import Span

LEAST_REACH = 56
"""Of a path, in the picture's pixels."""
_DOT_SPACING = 7
_TURN_ARROW = 16
"""How far it stands out of the ball."""
_BESIDE = 7
_APART = 0.5
"""In widths of the ball. Any nearer, and a second ball is not drawn."""
_SMALLEST_ZIGZAG = 8


def draw_expected(sketch: Sketch, story: Story) -> None:
    if len(story.should) > 1:
        with sketch.mark("expected", "expected"):
            points = _draw_path(sketch, story.should, "reference", story.came, DASHED)
            _draw_end(sketch, story, story.should, points, "reference", "should go here", DASHED)


def draw_story(sketch: Sketch, moment: Moment, story: Story) -> None:
    _draw_came(sketch, moment, story)
    if story.finding.cause == "balls-cling":
        with sketch.mark("went-other", "went"):
            _draw_partner(sketch, moment.run, story)
    with sketch.mark("went", "went"):
        if story.is_whole_path:
            _draw_whole_path(sketch, story)
        else:
            _draw_went(sketch, moment, story)


def draw_fault(sketch: Sketch, moment: Moment, story: Story | None) -> None:
    """A ring where the referee found it, with its kind; and in a story, what that means."""
    finding = moment.finding
    if finding is None or finding.point is None:
        return
    lines, at = [[Span(finding.kind, "fail", True)]], sketch.at(finding.point)
    if story and (words := what_happened(sketch.look, moment.run, story)):
        lines.append([Span(words)])
    value = "".join(re.findall(r"\d[\d,.]*", lines[-1][0].text)[-1:])
    with sketch.mark("fault", "fault"):
        if story and (story.is_whole_path or not sketch.view.contains(at)):
            places = (sketch.at(stop.at) for stop in story.went[len(story.went) // 3 :])
            sketch.tag(lines, next(filter(sketch.view.contains, places), None), value=value, rank=0)
            return
        ring = Rect(*at, 0, 0).grown(7 * sketch.scale)
        sketch.box(ring, ring.width / 2, edge="fail", width=2.0)
        sketch.keep_clear(ring)
        sketch.tag(lines, at, value=value, rank=0, clearance=8 * sketch.scale)


def _draw_path(
    sketch: Sketch,
    path: Path,
    role: str,
    came: Sequence[Stop] = (),
    dash: tuple[float, float] | None = None,
) -> list[Vec]:
    """With a dot for each frame. One that goes back the way the ball `came` lies beside that."""
    points = [sketch.at(stop.at) for stop in path]
    if len(points) < 2:
        return points
    if len(came) > 1:
        back, ahead = (came[0].at - came[-1].at).unit(), (path[-1].at - path[0].at).unit()
        if back.dot(ahead) > 0.998:
            side = sketch.camera.turned(back).perpendicular() * (_BESIDE * sketch.scale)
            points = [point + side for point in points]
    sketch.stroke(points, role, 2.2, dash=dash, ink=1.5)
    frames = [at for at, stop in zip(points, path, strict=True) if stop.frame is not None]
    gaps = [(b - a).length for a, b in pairwise(frames)]
    if not dash and gaps and max(gaps) > _DOT_SPACING * sketch.scale:
        sketch.dots([at for at in frames if sketch.view.contains(at)], role, 2.9)
    return points


def _along(points: Sequence[Vec], length: float) -> tuple[Vec, Vec]:
    """The place so far along a path, and the way that it goes there."""
    way = Vec(1, 0)
    for a, b in pairwise(points):
        if leg := (b - a).length:
            way = (b - a) / leg
            if length <= leg:
                return a + way * length, way
        length -= leg
    return points[-1], way


def _draw_heading(sketch: Sketch, points: Sequence[Vec], length: float, role: str) -> Vec:
    """An arrowhead so far along a path. Gives its place."""
    place, way = _along(points, length)
    sketch.arrowhead(place, way, 12 * sketch.scale, role)
    return place


def _draw_came(sketch: Sketch, moment: Moment, story: Story) -> None:
    anchor, rim = sketch.at(story.ball.position), sketch.rim(story.ball)
    with sketch.mark("came", "came"):
        if place := _draw_way_in(sketch, story, anchor, rim):
            anchor, rim = place, 4 * sketch.scale
    frames = sorted({stop.frame for stop in story.came if stop.frame is not None})[-2:]
    first = moment.run.ball_at(frames[0], moment.ball) if frames else story.ball
    if first and sketch.shows("velocity") and sketch.rim(first) > 4 * sketch.scale:
        with sketch.mark("v", "velocity"):
            sketch.term(
                "v", in_step(moment.run, first).velocity, anchor, "ball", rank=3, clearance=rim
            )


def _draw_way_in(sketch: Sketch, story: Story, ball: Vec, rim: float) -> Vec | None:
    """Gives the place of its arrowhead, which keeps clear of the ball."""
    if len(story.came) < 2:
        return None
    points = _draw_path(sketch, story.came, "ball")
    whole, room = length_of(points), sketch.view.grown(-16 * sketch.scale)
    places = {n * whole / 12: _along(points, n * whole / 12)[0] for n in range(2, 12)}
    free = [n for n, at in places.items() if (at - ball).length > rim + 12 * sketch.scale]
    free = [length for length in free if room.contains(places[length])]
    return _draw_heading(sketch, points, free[len(free) // 2], "ball") if free else None


def _draw_went(sketch: Sketch, moment: Moment, story: Story) -> None:
    words, went, role = "went here", story.went, "fail" if story.is_fault else "after"
    if moment.is_outdated:
        words, role = "before the fix", "muted"
    if story.finding.kind == "teleport":
        # The jump is the step that ends in the fault's frame.
        start = max((n for n, stop in enumerate(went[:-1]) if stop.frame is not None), default=0)
        _draw_path(sketch, went[: start + 1], "fail")
        points = _bow(sketch.at(went[start].at), sketch.at(went[-1].at))
        sketch.stroke(points, "fail", 2.2, dash=DOTTED, ink=1.5)
    else:
        points = _draw_path(sketch, went, role, story.came)
    if story.finding.kind == "stuck":
        _draw_turns(sketch, moment.run, story)
        words = "still stuck" if story.last_frame < story.finding.last_frame else words
    elif (went[-1].at - story.ball.position).length <= _APART * story.ball.width:
        words = "stayed here"
    _draw_end(sketch, story, story.went, points, role, words)


def _draw_partner(sketch: Sketch, run: Run, story: Story) -> None:
    """Draw the way of the ball that it clings to, faintly, and where that is at the end."""
    own, last = story.finding.ball, story.last_frame
    numbers = (number for number in range(run.states.shape[1]) if number != own)
    others = {n: ball for n in numbers if (ball := run.ball_at(last, n))}
    if not others:
        return
    number = min(others, key=lambda n: (others[n].position - story.went[-1].at).length)
    first = next(stop.frame for stop in (*story.came, *story.went) if stop.frame is not None)
    if len(path := path_of(run, number, first, last)) > 1:
        sketch.stroke([sketch.at(stop.at) for stop in path], "fail", 1.4, 0.55, ink=0.5)
    sketch.ball(others[number], fill="fail", fill_alpha=0.05, edge="fail", alpha=0.55, ink=0.6)


def _bow(a: Vec, b: Vec) -> list[Vec]:
    """An arc that bulges upward, so that a jump is not taken for a flight."""
    side = (b - a).perpendicular()
    side = -side if side.y > 0 else side
    return [a + (b - a) * t + side * (t * (1 - t)) for t in (n / 16 for n in range(17))]


def _draw_turns(sketch: Sketch, run: Run, story: Story) -> None:
    """Where the path does not show the jitter, an arrow for each frame's velocity does."""
    axis, times = reversals(run, story.finding)
    frames = range(story.finding.frame, story.finding.last_frame + 1)
    stops = [(sketch.at(at), frame) for at, frame in story.went if frame and frame in frames]
    steps = [b[axis] - a[axis] for (a, _), (b, _) in pairwise(stops)]
    least = (_SMALLEST_ZIGZAG * sketch.scale) ** 2
    if times < 2 or sum(a * b < -least for a, b in pairwise(steps)) > 1:
        return
    drawn: list[tuple[Vec, bool]] = []
    length = sketch.rim(story.ball) + _TURN_ARROW * sketch.scale
    for at, frame in stops:
        velocity = sketch.camera.turned(run.states[frame, story.finding.ball, 2:].tolist())
        sign = velocity[axis] > 0
        if all(sign != side or (at - other).length > 12 * sketch.scale for other, side in drawn):
            drawn.append((at, sign))
            sketch.arrow(at, at + velocity.unit() * length, "fail", 1.8)


def _draw_end(
    sketch: Sketch,
    story: Story,
    path: Path,
    points: Sequence[Vec],
    role: str,
    words: str,
    dash: tuple[float, float] | None = None,
) -> None:
    ball, is_jitter = story.ball.at(path[-1].at), story.finding.kind == "stuck" and not dash
    is_apart = (ball.position - story.ball.position).length > _APART * ball.width
    if is_apart:
        sketch.ball(ball, fill=role, fill_alpha=0.1, edge=role, width=1.7, dash=dash, ink=0.9)
        sketch.figure.spots.append(
            Spot(("ball", story.finding.ball), sketch.camera.rect_to_screen(ball.rect))
        )
    if not is_jitter and length_of(points) > 12 * sketch.scale:
        _draw_heading(sketch, points, length_of(points), role)
    inside = sketch.view.grown(-8 * sketch.scale)
    anchor = next(filter(inside.contains, reversed(points)), None)
    if anchor is None and len(points) > 1:
        anchor = sketch.visible_middle(points[0], points[1], 0.8)
    onward = (points[-1] - sketch.at(story.ball.position)).unit()
    rim = sketch.rim(ball) if anchor == points[-1] else 0.0
    sketch.tag(words, anchor, role, rank=2, clearance=rim, toward=onward * 2)


def _draw_whole_path(sketch: Sketch, story: Story) -> None:
    points = [sketch.at(stop.at) for stop in story.went]
    corners = [
        b
        for a, b, c in zip(points, points[1:], points[2:], strict=False)
        if abs((b - a).cross(c - b)) > 1e-3 or (b - a).dot(c - b) <= 0
    ]
    corners = [points[0], *corners, points[-1]]
    is_dense = len(corners) > 24
    sketch.stroke(corners, "fail", 1.3 if is_dense else 2.2, ink=0.5 if is_dense else 1.5)
    for a, b in pairwise(corners) if not is_dense else ():
        if (b - a).length > 40 * sketch.scale:
            _draw_heading(sketch, [a, b], (b - a).length * 0.45, "fail")
    if story.should:
        _draw_end(sketch, story, story.went, points, "fail", "went here")
