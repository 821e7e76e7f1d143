"""The balls, and where they come from and go."""

from itertools import pairwise

import numpy as np

from carom.geometry import Point, Vec
from carom.run import Run
from carom.scene import Ball
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.formulas import number, shown
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.sketch import DASHED, DOTTED, Sketch

_MOST_WITH_PATHS = 12
_MOST_LEGS = 24
_SHORTEST_ARROW = 44


def arrow_stretch(ball: Ball, camera: Camera, scale: float = 1.0) -> float:
    """A velocity is drawn true to length if it shows, and else so many frames long."""
    wanted = max(_SHORTEST_ARROW * scale / camera.zoom, ball.width / 2 + 14 * scale / camera.zoom)
    speed = ball.velocity.length
    stretches = (digit * 10.0**power for power in range(12) for digit in (1, 2, 3, 5))
    return next((k for k in stretches if k * speed >= wanted), 1.0) if speed else 1.0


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
    broken = np.isnan(lengths) | run.placed(first + 1, last)[:, ball]
    # Straight stretches need only their ends.
    is_straight, ends = np.abs(steps[1:] - steps[:-1]) < 0.05, broken.copy()
    ends[:-1] |= ~(is_straight[:, 0] & is_straight[:, 1])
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


def draw_paths(sketch: Sketch, moment: Moment) -> None:
    run, look = moment.run, sketch.look
    count = run.states.shape[1]
    for ball in range(count) if count <= _MOST_WITH_PATHS else [min(moment.ball, count - 1)]:
        if sketch.shows("trail"):
            start = moment.start_frame
            draw_path(
                sketch, run, ball, max(run.first_frame, start - look.trail), start, "muted", 0.45
            )
        if sketch.shows("ahead") and moment.stage is None and not moment.posed:
            draw_path(sketch, run, ball, moment.frame, moment.frame + look.path_ahead, "ball", 0.38)


def draw_earlier_path(sketch: Sketch, run: Run, first: int, last: int) -> None:
    """The way that the balls had come when an edit took over, and where they then were."""
    if last < first:
        return
    for number_ in range(min(run.states.shape[1], _MOST_WITH_PATHS)):
        draw_path(sketch, run, number_, max(first, run.first_frame), last, "muted", 0.4)
        if ball := run.ball_at(last, number_):
            sketch.ball(ball, edge="muted", width=1.2, alpha=0.55, dash=DOTTED)


def draw_sweeps(sketch: Sketch, moment: Moment) -> None:
    for ball in range(min(moment.run.states.shape[1], _MOST_WITH_PATHS)):
        body = moment.before(ball)
        for count, (a, b) in enumerate(pairwise(moment.waypoints(ball) if body else [])):
            if body is None or a.at == b.at:
                continue
            if b.t > a.t and count < _MOST_LEGS and moment.traced:
                sketch.sweep(body, a.at, b.at, "ball", 0.09)
            dash = None if b.t > a.t else DOTTED
            sketch.stroke(
                [sketch.at(a.at), sketch.at(b.at)],
                "ball",
                1.3,
                0.75 if moment.traced else 0.38,
                dash,
            )


def draw_balls(sketch: Sketch, moment: Moment) -> None:
    count = moment.run.states.shape[1]
    for number_ in range(count):
        before, after = moment.before(number_), moment.after(number_)
        chosen = number_ == moment.ball
        detailed = moment.traced and (chosen or count <= _MOST_WITH_PATHS)
        if detailed and after and sketch.shows("after"):
            _draw_after(sketch, moment, after, chosen)
        body = before or after
        if body is None or not sketch.shows("ball"):
            continue
        if moment.t is not None and (place := moment.place_at(number_, moment.t)):
            if detailed:
                sketch.ball(body, edge="ball", width=1.2, alpha=0.5)
            body = body.at(place)
        tint = 0.16 if sketch.look.theme.name == "light" else 0.3
        sketch.ball(
            body,
            fill="ball",
            fill_alpha=tint if moment.traced else 0.85,
            edge="ball",
            width=2.0,
            ink=float(detailed),
        )
        if detailed:
            rect = sketch.camera.rect_to_screen(body.rect)
            sketch.obstacles.areas.append((rect.grown(-rect.width / 7), 0.12))
            if rect.width > 14 * sketch.scale:
                sketch.dot(sketch.at(body.position), "ball", 2.6)
        if detailed and before and sketch.shows("velocity"):
            _draw_velocity(sketch, moment, before, chosen)


def _draw_after(sketch: Sketch, moment: Moment, after: Ball, chosen: bool) -> None:
    if chosen:
        start = moment.before(moment.ball)
        visited = [stage.ball.position for stage in moment.stages] + [
            b.centre for b in moment.bounces
        ]
        for place in list(dict.fromkeys(visited))[:_MOST_LEGS]:
            if place != after.position and start and place != start.position:
                sketch.ball(
                    after.at(place), edge="ball", width=1.2, alpha=0.75, dash=DASHED, ink=0.6
                )
    sketch.ball(after, edge="ball", width=1.6, ink=0.8)
    if after.width * sketch.camera.zoom > 14 * sketch.scale:
        sketch.dot(sketch.at(after.position), "ball", 2.0)


def _draw_velocity(sketch: Sketch, moment: Moment, before: Ball, chosen: bool) -> None:
    stretch = (chosen and moment.stretch) or arrow_stretch(before, sketch.camera, sketch.scale)
    arrows = [("v", before, moment.bounces[:1])]
    after = moment.after(moment.ball)
    if chosen and after and after.velocity.unit() != before.velocity.unit():
        arrows.append(("v'", after, moment.bounces[-1:]))
    for name, ball, bounces in arrows:
        tail, tip = sketch.at(ball.position), sketch.at(ball.position + ball.velocity * stretch)
        if not chosen:
            sketch.arrow(tail, tip, "ball", 1.6, 0.8)
            continue
        side = (tip - tail).unit().perpendicular()
        if bounces and sketch.shows("split"):
            side = _draw_split(sketch, name, ball, bounces[0].normal, stretch) or side
        sketch.arrow(tail, tip, "ball", 2.4)
        text = f"{name} = {shown(ball.velocity, sketch.look.decimals)}"
        text += f"  drawn ×{stretch:g}" if stretch != 1 and name == "v" else ""
        sketch.label(name, text, sketch.visible_middle(tail, tip, 0.6), "ball", toward=side, rank=3)
        if name == "v":
            rim = min(max(ball.width, ball.height) * sketch.camera.zoom / 2, 90 * sketch.scale)
            behind = (tail - tip).unit()
            sketch.label(
                name,
                text,
                tail,
                "ball",
                toward=behind + (0, -1),
                rank=3,
                clearance=rim,
                second_choice=True,
            )


def _draw_split(sketch: Sketch, name: str, ball: Ball, n: Vec, stretch: float) -> Vec | None:
    """The right triangle under a velocity. Gives the side of the arrow that it leaves free."""
    along = ball.velocity.dot(n)
    # Both triangles lie on the side away from the face, where there is room.
    first = n * along if along > 0 else ball.velocity - n * along
    tail, knee, tip = (
        sketch.at(ball.position + v * stretch) for v in (Vec(0, 0), first, ball.velocity)
    )
    if min((knee - tail).length, (tip - knee).length) < 8 * sketch.scale:
        return None
    sketch.stroke([tail, knee, tip], "ball", 1.1, 0.65, (3.0, 3.0), ink=0.6)
    inward = ((tail + tip) / 2 - knee).unit()
    if stretch > 1:
        return inward  # a slow ball has its labels close enough together as it is
    leg = (tail, knee) if along > 0 else (knee, tip)
    text = f"{name}·n = {number(along, sketch.look.decimals)}"
    sketch.label(
        (name, "n"),
        text,
        sketch.visible_middle(*leg, 0.7 if along > 0 else 0.3),
        "ball",
        True,
        toward=-inward,
        rank=7,
        optional=True,
    )
    return inward
