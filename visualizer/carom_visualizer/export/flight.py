"""One ball's way through a run, for an animation. The time 2.5 is half way through step 3."""

import math
from collections.abc import Iterator

from carom import Ball, Block, Finding, Rect, Run, Vec
from carom_visualizer.figure.clipping import all_inside
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.story import story_of

_SAMPLES = 20
"""Places that are looked at in each step."""
_MOST_FRAMES_BACK = 120
_RUN_UP = 3.0
"""In widths of the ball."""


def step_at(time: float) -> tuple[int, float]:
    """Give the frame that a time belongs to, and the time within its step.

    >>> step_at(2.5), step_at(3)
    ((3, 0.5), (3, 1.0))
    """
    frame = math.ceil(time - 1e-9)
    return frame, min(1.0, time - frame + 1)


class Flight:
    def __init__(self, run: Run, ball: int) -> None:
        self._run, self._ball = run, ball

    def _step(self, frame: int) -> Moment:
        return Moment(self._run, frame, ball=self._ball, traced=False)

    def ball_at(self, time: float) -> Ball | None:
        frame, t = step_at(time)
        step = self._step(frame)
        ball, place = step.before(self._ball), step.place_at(self._ball, t)
        return ball.at(place) if ball and place else None

    def time_at(self, frame: int, place: Vec) -> float:
        return frame - 1 + self._step(frame).time_at(self._ball, place)

    def time_of_contact(self, moment: Moment) -> float:
        """Give the time of the step's first bounce, or else of its end."""
        bounces = moment.bounces
        return self.time_at(moment.frame, bounces[0].centre) if bounces else moment.frame

    def time_of_fault(self, fault: Finding) -> float | None:
        """Give the time at which the ball leaves the path that it should take."""
        story = story_of(Moment(self._run, fault.key_frame, ball=self._ball, finding=fault))
        if story is None or story.is_whole_path:
            return None
        frame = next((stop.frame for stop in story.went if stop.frame is not None), fault.key_frame)
        return max(self._step(frame).part.first, self.time_at(frame, story.went[0].at))

    def _way_back(self, time: float, first: int) -> Iterator[tuple[float, Ball]]:
        earliest = max(first, time - _MOST_FRAMES_BACK)
        for count in range(math.ceil((time - earliest) * _SAMPLES) + 1):
            now = max(earliest, time - count / _SAMPLES)
            if (ball := self.ball_at(now)) is None:
                return
            yield now, ball

    def run_up(self, time: float, first: int) -> Rect | None:
        """Give the box about the last few widths of the way, from frame `first` at the earliest."""
        balls: list[Ball] = []
        for _, ball in self._way_back(time, first):
            size = max(ball.width, ball.height)
            if balls and (ball.position - balls[0].position).length > _RUN_UP * size:
                break
            balls.append(ball)
        corners = [at for ball in balls for at in ball.rect.grown(ball.width / 4).corners()]
        return Rect.around(*corners) if corners else None

    def in_view_since(self, time: float, first: int, view: Rect) -> float | None:
        """Give the time from which all of the ball is in view until `time`, if it is then."""
        since = None
        for now, ball in self._way_back(time, first):
            if not all_inside(ball.rect.corners(), view):
                break
            since = now
        return since


def list_breaks(run: Run, first: int, last: int) -> list[tuple[float, Block]]:
    """List the blocks that break in these steps, each with the time of the bounce that does it."""
    breaks = []
    for frame in filter(run.hits.__contains__, range(first + 1, min(last, run.last_frame) + 1)):
        before, after = run.blocks_at(frame - 1), run.blocks_at(frame)
        for block in filter(None, map(before.get, dict.fromkeys(run.hits[frame]))):
            if after.get(block.id) is None:
                breaks.append((frame - 1 + _time_of_touch(run, frame, block), block))
    return breaks


def _time_of_touch(run: Run, frame: int, block: Block) -> float:
    """Give the time in the step of the bend, or the end, that is nearest to the block."""
    step = Moment(run, frame, traced=False)
    stops = (stop for ball in range(run.states.shape[1]) for stop in step.waypoints(ball)[1:])
    nearest = min(stops, key=lambda stop: (block.nearest(stop.at) - stop.at).length, default=None)
    return nearest.t if nearest else 1.0
