"""Which part of the scene to show."""

from collections.abc import Collection

from carom.geometry import Point, Rect, clamp_point
from carom.names import WHOLE_RUN_NOTES
from carom.run import Run
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.slow_bounce import is_slow_bounce
from carom_visualizer.figure.solid_map import MAP_LAYERS, find_cause
from carom_visualizer.figure.story import story_of

_MOST_OF_A_BLOCK = 10
"""In widths of the ball."""
_ARROW = 1.1
"""In widths of the ball: the room for an arrow that stands outside it."""


def scene_area(run: Run, frame: int = 0) -> Rect:
    """The arena, or else every block and ball."""
    points: list[Point] = []
    if arena := run.scene.arena:
        points += arena.rect.corners()
    else:
        for ball in run.balls_at(max(0, frame - 1)) + run.balls_at(frame):
            points += ball.at(ball.position).rect.grown(ball.width).corners()
    for part in run.parts:
        if not part.blocks[0:1] or part.blocks[0].wall:
            continue
        rects = part.rects
        points += [
            rects[:, :2].min(axis=0).tolist(),
            (rects[:, :2] + rects[:, 2:]).max(axis=0).tolist(),
        ]
    area = Rect.around(*points) if points else Rect(0, 0, 100, 100)
    return area.grown(max(area.width, area.height) * (0.045 if arena else 0.12))


def contact_area(moment: Moment, layers: Collection[str]) -> Rect:
    """Frame the contact, and the solid map of its block if that is the cause of a fault."""
    area, ball = _story_or_step(moment, layers), moment.before(moment.ball)
    cause = None if MAP_LAYERS.isdisjoint(layers) else find_cause(moment)
    if not (cause and ball):
        return area
    size, solid = max(ball.width, ball.height), cause.area
    # Of a very long block, take only so much that the ball stays large enough to read.
    near = ball.rect.grown(_MOST_OF_A_BLOCK * size)
    corners = [clamp_point(corner, near) for corner in solid.grown(size).corners()]
    return Rect.around(*area.corners(), *corners)


def _story_or_step(moment: Moment, layers: Collection[str]) -> Rect:
    """A fault's story, or else the ball's step and what it meets; with room for the labels."""
    before, after = moment.before(moment.ball), moment.after(moment.ball)
    ball = before or after
    if ball is None:
        return scene_area(moment.run, moment.frame)
    size = max(ball.width, ball.height)
    story = story_of(moment) if "story" in layers else None
    if story and not story.is_whole_path and story.finding.point:
        point = Rect(*story.finding.point, 0, 0).grown(size * 0.9)
        is_near = (point.centre - ball.position).length < 3 * size + ball.velocity.length
        area = Rect.around(*story.area.corners(), *(point.corners() if is_near else ()))
        return _with_room(area.grown(size * 0.25), size)
    places = [waypoint.at for waypoint in moment.waypoints(moment.ball)] + [ball.position]
    places += [stage.ball.position for stage in moment.stages]
    places[:0] = [corner for _, other in moment.meetings[:1] for corner in other.rect.corners()]
    if after and is_slow_bounce(moment, layers):
        ways = -ball.velocity.unit(), after.velocity.unit()
        ends = ball.position, moment.leaves_from or after.position
        places[:0] = [end + way * (_ARROW * size) for end, way in zip(ends, ways, strict=True)]
    if after is None or moment.bounces:
        last = after or ball
        places.append(last.position + last.velocity)
    if moment.finding and moment.finding.point:
        places.append(moment.finding.point)
        if (
            "expected" in layers
            and (step := story_of(moment, reach=1.3))
            and not step.is_whole_path
        ):
            places += [stop.at for stop in step.should]
    if block := moment.blocks.nearest(places[-1], within=2 * size + ball.velocity.length):
        nearest = block.nearest(places[-1])
        inward = nearest - places[-1] if block.outline else block.rect.centre - nearest
        places += [nearest, block.nearest(nearest + inward.unit() * size)]
    return _with_room(Rect.around(*places).grown(size * 0.7), size)


def _with_room(area: Rect, size: float) -> Rect:
    area = area.grown(max(0.0, size * 1.9 - area.width / 2), max(0.0, size * 1.6 - area.height / 2))
    return area.grown(max(area.width, area.height) * 0.08)


def has_contact(moment: Moment) -> bool:
    """Is there something here that is worth a close look?"""
    finding = moment.finding
    if finding and finding.kind in WHOLE_RUN_NOTES and finding.key_frame == moment.frame:
        return False  # this frame stands for a whole path
    local = finding and finding.kind not in WHOLE_RUN_NOTES
    return bool(moment.run.hits.get(moment.frame) or moment.bounces or local)
