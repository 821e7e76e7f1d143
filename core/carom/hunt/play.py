"""What a game produces: its levels, its ball's speeds and its paddles' motion."""

import dataclasses
import math
from dataclasses import dataclass

import numpy as np

from carom.errors import CaromError
from carom.geometry import Vec
from carom.hunt.court import Court, Lane, court_of, walls_of
from carom.hunt.shots import speeds_in
from carom.referee.screening import judged_steps
from carom.referee.solver_match import rank_solvers
from carom.run import Run
from carom.run.game_log import Floats, lengths
from carom.run.run import get_steps
from carom.scene import Ball, Block, Rules, Scene
from carom.scene.model import replace_unchecked
from carom.tolerances import TOLERANCES

_RALLY_GAIN = 6.0
"""A long rally multiplies the speed by so much: about 20 returns, at 10% each."""
_QUICKEST_BALL, _QUICKEST_PADDLE = 20, 30
"""The fewest frames in which a ball crosses the court, or a paddle its lane, in a playable game."""
_PADDLE_PACE = 1.5
"""Of the serve's speed: a paddle must keep up with the ball."""
_STEEPEST = 65.0
_LEVELS = 8
_ENOUGH_TURNS = 10
_MOST_VELOCITIES = 200


@dataclass(frozen=True)
class Level:
    scene: Scene
    court: Court
    walls: frozenset[str]


@dataclass(frozen=True)
class Play:
    levels: tuple[Level, ...]
    speeds: tuple[float, float]
    velocities: tuple[Vec, ...] = ()
    """All that the ball is known to take, but for their signs. Empty if it may take any."""
    steepest: float = _STEEPEST
    """Degrees off the court's main axis, for a ball that comes to a paddle."""
    on_whole_pixels: bool = False
    longest_frame: float = 1.0
    """In usual frames."""
    is_rally_assumed: bool = False
    is_paddle_assumed: bool = False


def play_of_scene(scene: Scene) -> Play:
    speeds = speeds_in(scene) or [0.0]
    court, top = court_of(scene), max(speeds)
    if is_free := scene.rules.speed == "free":
        axis = court.main_axis
        across = max(court.bounds[2:]) if axis is None else court.bounds[2 + axis]
        most = across / _QUICKEST_BALL if court.is_closed or len(court.lanes) > 1 else math.inf
        top = max(top, min(_RALLY_GAIN * min(speeds), most))
    given = {b.id: b.velocity.length for b in scene.all_blocks if b.paddle and b.moves}

    def with_speeds(lane: Lane) -> Lane:
        if known := given.get(lane.paddle.id) or max(given.values(), default=0.0):
            return lane._replace(speeds=(known,))
        room = lane.ends[1] - lane.ends[0] - lane.length
        most = min(_PADDLE_PACE * min(speeds), room / _QUICKEST_PADDLE)
        shares = (most * share for share in (0.25, 0.5, 0.75, 1.0))
        return lane._replace(speeds=tuple(sorted({_rounded(speed) for speed in shares} - {0.0})))

    court = dataclasses.replace(court, lanes=tuple(map(with_speeds, court.lanes)))
    return Play(
        (Level(scene, court, walls_of(scene)),),
        (min(speeds), top),
        steepest=_steepest(court, [ball.velocity for ball in scene.balls]),
        on_whole_pixels=scene.rounding != "none",
        is_rally_assumed=is_free and top > max(speeds),
        is_paddle_assumed=not given,
    )


def _rounded(speed: float) -> float:
    return float(math.floor(speed)) if speed >= 1 else float(f"{speed:.1g}")


def _steepest(court: Court, velocities: list[Vec]) -> float:
    steers = (abs(lane.paddle.steer) for lane in court.lanes)
    angles = (off_axis(velocity, court.main_axis) for velocity in velocities)
    return min(85.0, max(_STEEPEST, *steers, *angles))


def off_axis(velocity: Vec, axis: int | None) -> float:
    """In degrees, from 0 to 90."""
    if axis is None:
        return 0.0
    return math.degrees(math.atan2(abs(velocity[1 - axis]), abs(velocity[axis])))


def play_of_recording(run: Run) -> Play:
    last = run.last_frame
    paces = get_steps(run).paces(0, last)[:-1]
    steps = run.states[:-1, :, 2:] * paces[:, None, None]
    in_flight = judged_steps(run, 1, last) & ~get_steps(run).idle(1, last) & (lengths(steps) > 0)
    if not in_flight.any():
        raise CaromError(
            "this recording has no frame of flight that can be judged, so there is no speed to "
            "shoot at. carom check says why"
        )
    played = paces[in_flight.any(axis=1)]
    usual = float(np.median(played))
    in_flight &= (paces < TOLERANCES.long_frame * usual)[:, None]
    frames, numbers = np.nonzero(in_flight)
    # A velocity that was fitted to the path may be far out in a frame or two.
    speeds = lengths(steps[in_flight])
    trimmed = 1.0 * bool(run.velocity_error)
    low, high = np.percentile(speeds, [trimmed, 100 - trimmed], method="nearest").tolist()
    taken = np.abs(steps[in_flight][(speeds >= low) & (speeds <= high)])
    velocities = [Vec(*pair) for pair in _spread(np.unique(taken, axis=0), _MOST_VELOCITIES)]

    settings = _settings(run, is_steady=high <= low * (1 + TOLERANCES.speed))
    moments = _spread(np.column_stack([frames, numbers]), _LEVELS)
    levels = tuple(_level_at(run, settings, int(frame), int(ball)) for frame, ball in moments)
    corners = run.states[:-1, :, :2][in_flight] - get_steps(run).sizes(0, last - 1)[in_flight] / 2
    return Play(
        levels,
        (low, high),
        tuple(velocities) if len(run.turns()) >= _ENOUGH_TURNS else (),
        _steepest(levels[0].court, velocities),
        bool((corners == corners.round()).all()),
        float(played.max()) / usual,
    )


def _spread(rows: Floats, most: int) -> list[list[float]]:
    """Evenly spaced rows, with the first and the last."""
    chosen = np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)
    picked: list[list[float]] = rows[chosen].tolist()
    return picked


def _settings(run: Run, is_steady: bool) -> Scene:
    scene = run.scene
    if run.house_rules.speed_may_change and not is_steady:
        scene = scene.replace(rules=Rules("free", scene.rules.ignore))
    ranking = rank_solvers(run)
    return ranking[0].applied_to(scene) if ranking and ranking[0].fits else scene


def _level_at(run: Run, settings: Scene, frame: int, number: int) -> Level:
    ball, now = run.ball_at(frame, number), run.scene_at(frame)
    assert isinstance(ball, Ball)
    # A log need not give health, so a brick of the same size as one that broke can break too.
    broke = {name for names in run.history.damaged.values() for name in names}
    sizes = {b.rect[2:] for part in run.parts for b in part.blocks if b.id in broke}

    def in_play(block: Block) -> Block:
        can_break = block.health is None and block.rect[2:] in sizes and not block.paddle
        return block.replace(health=1) if can_break else block

    blocks = tuple(map(in_play, now.blocks))
    scene = replace_unchecked(settings, balls=(ball,), blocks=blocks, frames=now.frames)
    court = court_of(scene)
    lanes = tuple(_as_recorded(lane, run) for lane in court.lanes)
    return Level(scene, dataclasses.replace(court, lanes=lanes), walls_of(scene))


def _as_recorded(lane: Lane, run: Run) -> Lane:
    paddle = next(b for part in run.parts for b in part.blocks if b.id == lane.paddle.id)
    rects = run.history.rects(paddle, 0, run.last_frame)
    starts, sizes = rects[:, lane.along], rects[:, 2 + lane.along]
    moves = np.abs(np.diff(starts))
    # Where the game serves, or changes the paddle's size, it places the paddle.
    is_played = (np.diff(sizes) == 0) & ~get_steps(run).placed(1, run.last_frame).any(axis=1)
    moves = np.sort(moves[is_played & (moves > 0)])
    usual = moves[: math.ceil(0.98 * len(moves))]
    speeds = tuple(speed for (speed,) in _spread(usual[:, None], 20))
    ends = float(np.nanmin(starts)), float(np.nanmax(starts + sizes))
    return lane._replace(ends=ends, speeds=speeds)
