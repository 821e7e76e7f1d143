"""A spread of angles from the ball, with where each leads."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from carom.geometry import Point, Vec, sweep_many
from carom.hunt.parallel import CLEAN
from carom.plugin import Picked
from carom.referee import judge
from carom.run import simulate
from carom.scene import Scene

_HORIZON = 120


class Ray(NamedTuple):
    velocity: Vec
    path: list[Point]
    verdict: str


def aim_fan(scene: Scene, solver: Picked, spread: float = 60.0, rays: int = 21) -> Iterator[Ray]:
    """Each ray runs to its first block, and a little beyond. `spread` is in degrees."""
    ball = scene.balls[0]
    speed = ball.velocity.length
    if not speed:
        return
    velocities = [
        Vec.polar(speed, ball.velocity.angle + turn)
        for turn in np.linspace(-spread / 2, spread / 2, rays).tolist()
    ]
    boxes = [block.grown_by(ball) for block in scene.all_blocks.near(ball, speed * _HORIZON)]
    arrivals = sweep_many(ball.position, velocities, boxes, _HORIZON).t
    if any(scene.gravity):  # the rays are arcs
        runs = (
            simulate(scene.replace(balls=(ball.going(v),)), "exact", _HORIZON) for v in velocities
        )
        arrivals = np.array([min(run.bends, default=np.inf) for run in runs])
    usual = float(np.median(arrivals[arrivals < np.inf])) if (arrivals < np.inf).any() else 10.0
    for velocity, arrival in zip(velocities, arrivals.tolist(), strict=True):
        frames = min(arrival, usual) if arrival == np.inf else arrival
        frames += min(40, 3 + (3 * ball.width + 16) / speed)
        run = simulate(scene.replace(balls=(ball.going(velocity),)), solver, int(frames))
        fault = next((finding.kind for finding in judge(run) if finding.severity == "fault"), CLEAN)
        yield Ray(velocity, run.path(0, 0, run.last_frame), fault)
        if run.error:
            return
