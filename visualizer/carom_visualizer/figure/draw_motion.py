"""The balls, and where they come from and go."""

from itertools import pairwise

import numpy as np

from carom.geometry import Point, Vec
from carom.run import Run
from carom.run.run import get_steps
from carom.scene import Ball
from carom_visualizer.figure.draw_velocity import draw_plain_velocity, draw_velocities
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.pen import DASHED, DOTTED
from carom_visualizer.figure.run_parts import part_at
from carom_visualizer.figure.sketch import Sketch

_MOST_WITH_PATHS = 12
_MOST_LEGS = 24
_MOST_MEETINGS = 2
_CLEAR = 0.9
"""In widths of the ball."""


def draw_path(
    sketch: Sketch,
    run: Run,
    ball: int,
    first: int,
    last: int,
    role: str,
    alpha: float,
    width: float = 1.2,
    dash: tuple[float, float] | None = None,
) -> None:
    """A line through the bounces, with a dot at each frame if there is room for dots."""
    last = min(last, run.last_frame)
    if last <= first:
        return
    camera, view = sketch.camera, sketch.bounds
    flip = (camera.zoom, -camera.zoom if camera.y_up else camera.zoom)
    places = run.states[first : last + 1, ball, :2] * flip + camera.to_screen((0, 0))
    steps = places[1:] - places[:-1]
    lengths = np.hypot(steps[:, 0], steps[:, 1])
    broken = np.isnan(lengths) | get_steps(run).placed(first + 1, last)[:, ball]
    # Straight stretches need only their ends.
    change, ends = np.abs(steps[1:] - steps[:-1]).max(axis=1), broken.copy()
    ends[:-1] |= ~(change < 0.05)
    ends[:-1:4] |= change[::4] > 1e-6  # weak gravity bends a path by too little to see in one step
    corners = {*ends.nonzero()[0].tolist(), len(steps) - 1}
    bent = {
        frame - first - 1 for frame in filter(run.bends.__contains__, range(first + 1, last + 1))
    }
    points: list[Point] = [tuple(places[0].tolist())]
    budget = 2000
    for step in sorted(corners | bent | {step - 1 for step in bent if step}):
        if broken[step]:
            _stroke(sketch, points, role, width, alpha, dash)
            points = []
        elif step in bent and budget > 0:
            bends = run.bends[first + step + 1].get(ball, ())
            budget -= len(bends)
            points += map(sketch.at, bends)
        points.append(tuple(places[step + 1].tolist()))
    _stroke(sketch, points, role, width, alpha, dash)
    if len(spaced := places[1:][lengths > 9 * sketch.scale]):
        x, y = spaced.T
        seen = (x > view.left) & (x < view.right) & (y > view.top) & (y < view.bottom)
        sketch.dots(spaced[seen].tolist(), role, 2.0, min(1.0, alpha * 1.6))


def _stroke(
    sketch: Sketch,
    points: list[Point],
    role: str,
    width: float,
    alpha: float,
    dash: tuple[float, float] | None,
) -> None:
    if len(points) > 1 and points[0][0] == points[0][0]:
        sketch.stroke(points, role, width, alpha, dash, ink=0.5)


def _name(mark: str, ball: int, moment: Moment) -> str:
    """The chosen ball's marks have the plain names."""
    return mark if ball == moment.ball else f"{mark}.{ball}"


def draw_paths(sketch: Sketch, moment: Moment) -> None:
    run, look, start = moment.run, sketch.look, moment.start_frame
    count, part = run.states.shape[1], moment.part
    for ball in range(count) if count <= _MOST_WITH_PATHS else [min(moment.ball, count - 1)]:
        if sketch.shows("trail"):
            with sketch.mark(_name("trail", ball, moment), "trail"):
                first = max(part.first, start - look.trail)
                draw_path(sketch, run, ball, first, start, "muted", 0.45)
        if sketch.shows("ahead") and moment.stage is None and not moment.posed:
            with sketch.mark(_name("ahead", ball, moment), "ahead"):
                last = min(part.last, moment.frame + look.path_ahead)
                draw_path(sketch, run, ball, moment.frame, last, "after", 0.38)


def draw_earlier_path(sketch: Sketch, run: Run, first: int, last: int) -> None:
    """The way that the balls had come when an edit took over, and where they then were."""
    if last < first:
        return
    first = max(first, part_at(run, last).first)
    with sketch.mark("earlier", "trail"):
        for number in range(min(run.states.shape[1], _MOST_WITH_PATHS)):
            draw_path(sketch, run, number, first, last, "muted", 0.4)
            if ball := run.ball_at(last, number):
                sketch.ball(ball, edge="muted", width=1.2, alpha=0.55, dash=DOTTED)


def draw_sweeps(sketch: Sketch, moment: Moment) -> None:
    for ball in range(min(moment.run.states.shape[1], _MOST_WITH_PATHS)):
        if body := moment.before(ball):
            has_band = moment.traced and not _is_left_out(sketch, moment, ball, "sweep")
            with sketch.mark(_name("sweep", ball, moment), "sweep" if has_band else "trail"):
                _draw_sweep(sketch, moment, ball, body, has_band)


def _is_left_out(sketch: Sketch, moment: Moment, ball: int, mark: str) -> bool:
    """Tell whether it would only lie on a slow ball. One that the author has styled is kept."""
    return ball == moment.ball and mark not in sketch.styles and sketch.is_spread


def _draw_sweep(sketch: Sketch, moment: Moment, ball: int, body: Ball, has_band: bool) -> None:
    role = "ball"
    for count, (a, b) in enumerate(pairwise(moment.waypoints(ball))):
        if a.at != b.at:
            if b.t > a.t and count < _MOST_LEGS and has_band:
                sketch.sweep(body, a.at, b.at, role, 0.1)
            ends, alpha = [sketch.at(a.at), sketch.at(b.at)], 0.75 if has_band else 0.38
            sketch.stroke(ends, role, 1.3, alpha, None if b.t > a.t else DOTTED)
        role = "after" if b.t > 0 else role


def draw_balls(sketch: Sketch, moment: Moment, in_a_story: bool = False) -> None:
    count = moment.run.states.shape[1]
    for number in range(count):
        before, after = moment.setting_out(number), moment.after(number)
        chosen = number == moment.ball
        detailed = moment.traced and (chosen or count <= _MOST_WITH_PATHS)
        if detailed and chosen and sketch.shows("after") and not in_a_story:
            _draw_meetings(sketch, moment)
        has_ghost = not (in_a_story or _is_left_out(sketch, moment, number, "ball-after"))
        if after and moment.t is not None and has_ghost:
            has_ghost = _is_clear_of(after, moment.place_at(number, moment.t))
        if detailed and after and sketch.shows("after") and has_ghost:
            _draw_after(sketch, moment, number, after)
        body = before or after
        if body is None or not sketch.shows("ball"):
            continue
        with sketch.mark(_name("ball", number, moment), "ball"):
            body = _draw_ball(sketch, moment, number, body, detailed)
        if not (before and sketch.shows("velocity")) or in_a_story:
            continue
        if detailed and chosen:
            draw_velocities(sketch, moment, before)
        elif detailed or (chosen and moment.arrow):
            with sketch.mark(_name("v", number, moment), "velocity"):
                shown = before if detailed else body.going(moment.velocity_at(number))
                draw_plain_velocity(sketch, shown, chosen and moment.arrow == "labelled")


def _is_clear_of(ghost: Ball, place: Vec | None) -> bool:
    """Tell whether the ball at `place` would leave this ghost of it free."""
    return place is None or (place - ghost.position).length > _CLEAR * ghost.width


def _draw_ball(sketch: Sketch, moment: Moment, number: int, body: Ball, detailed: bool) -> Ball:
    """Gives it as it is drawn."""
    if moment.t is not None and (place := moment.place_at(number, moment.t)):
        is_alone = sketch.tells_a_story or sketch.is_spread
        if detailed and not is_alone and _is_clear_of(body, place):
            sketch.ball(body, edge="ball", width=1.2, alpha=0.5, ink=0.6)
        body = body.at(place)
    tint = 0.3 if sketch.look.theme.name == "dark" else 0.2
    tint = tint if moment.traced else 0.4 if moment.arrow else 0.85
    sketch.ball(body, fill="ball", fill_alpha=tint, edge="ball", width=2.0, ink=float(detailed))
    if detailed:
        rect = sketch.camera.rect_to_screen(body.rect)
        sketch.obstacles.areas.append((rect.grown(-rect.width / 7), 0.12))
        if rect.width > 14 * sketch.scale:
            sketch.dot(sketch.at(body.position), "ball", 2.6)
    return body


def _draw_meetings(sketch: Sketch, moment: Moment) -> None:
    """Draw both balls as they touch, which is neither where they begin nor where they end."""
    for pair in moment.meetings[:_MOST_MEETINGS]:
        with sketch.mark("ball-met", "met"):
            for body in pair:
                sketch.ball(body, edge="muted", width=1.2, dash=DASHED, ink=0.6)


def _draw_after(sketch: Sketch, moment: Moment, number: int, after: Ball) -> None:
    start = moment.before(number)
    if number == moment.ball and start and (moment.stage is not None or not sketch.shows("story")):
        visited = [stage.ball.position for stage in moment.stages]
        visited += [bounce.centre for bounce in moment.bounces]
        with sketch.mark("ball-tested", "tested"):
            for place in list(dict.fromkeys(visited))[:_MOST_LEGS]:
                if place not in (after.position, start.position):
                    sketch.ball(after.at(place), edge="muted", width=1.2, dash=DASHED, ink=0.6)
    with sketch.mark(_name("ball-after", number, moment), "after"):
        sketch.ball(after, edge="after", width=1.7, ink=0.8)
        if after.width * sketch.camera.zoom > 14 * sketch.scale:
            sketch.dot(sketch.at(after.position), "after", 2.0)
