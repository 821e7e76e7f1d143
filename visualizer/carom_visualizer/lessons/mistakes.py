"""Judge one shot of a learner's solver, and frame the picture that shows its mistake."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import carom
from carom import Ball, Blocks, Rect, Run, Scene, SolverError, Vec, View
from carom.geometry import sweep
from carom.scene.markup import restyled
from carom_visualizer.figure.look import DEFAULT_LAYERS
from carom_visualizer.figure.notation import shown
from carom_visualizer.workbench.analysis import Analysis

_TOLERANCE = 1e-3
_PUSH = 0.002
"""In radii. Code may push the ball so far off a face at each bounce, which nobody can see."""
_TURN = 0.005
"""The share of v by which such a push may change a later bounce, off a curve."""
_ENOUGH_BOUNCES = 4
"""After so many in one frame, code may leave the ball where it is until the next."""
_PLAIN_GAP = 0.9
"""In radii: how far apart two balls must end, for the eye to see at once that they differ."""
_MOST_DRAWN = 12


class Failure(NamedTuple):
    shot: Scene
    """Its view is at the frame that went wrong."""
    words: str
    error: SolverError | None = None
    is_plain: bool = True
    """Its picture shows the mistake at a glance."""


class _Step(NamedTuple):
    """What the ball did in one frame."""

    ball: Ball
    hits: Sequence[str]
    path: list[Vec]


def failure_in(shot: Scene, analysis: Analysis, like: str | None) -> Failure | None:
    """Compare the run with the solver that it should be `like`. With none, ask the referee."""
    run = analysis.run
    if run.error:
        return Failure(shot, run.error.cause, run.error)
    fault = None if like else next(iter(analysis.faults), None)
    for frame in range(1, fault.frame if fault else shot.frames + 1):
        # From the learner's own last frame, so that differences too small to count do not add up.
        wanted = carom.simulate(run.scene_at(frame - 1), like or "exact", frames=1)
        if wanted.hits and not like:
            break  # the referee allows a game many ways to bounce, and to move after it
        got, right = _step_of(run, frame), _step_of(wanted, 1)
        if got and right and (words := _difference(got, right)):
            blocks = wanted.blocks_at(0)
            drawn = _at(shot, frame, _area(got, right, blocks))
            drawn = _with_the_right_path(drawn, like or "exact", len(right.hits))
            return Failure(drawn, f"In frame {frame}, {words}", None, _is_plain(got, right, blocks))
    if fault:
        words = f"The referee says {fault.kind}. {fault.message}"
        return Failure(_at(shot, fault.key_frame), words)
    return None


def _step_of(run: Run, frame: int) -> _Step | None:
    path = [Vec(*point) for point in run.path(0, frame - 1, frame)]
    ball = run.ball_at(frame, 0)
    return _Step(ball, run.hits.get(frame, ()), path) if ball else None


def _difference(got: _Step, right: _Step) -> str:
    if _has_stopped_safely(got, right):
        return ""
    ball, wanted, bounces = got.ball, right.ball, len(right.hits)
    turn = _TURN * wanted.velocity.length * (bounces > 1)
    slack = _PUSH * ball.radius * bounces + min(turn, ball.radius / 10)
    is_turned = (ball.velocity - wanted.velocity).length <= _TOLERANCE + turn
    is_placed = (ball.position - wanted.position).length <= _TOLERANCE + slack
    extra, missing = Counter(got.hits) - Counter(right.hits), len(got.hits) < bounces
    if is_turned and is_placed and not extra and set(got.hits) == set(right.hits):
        return ""  # a block that is hit twice may be named once
    if is_turned and is_placed:
        said, true = _listed(got.hits), _listed(right.hits)
        return f"your ball goes the right way, but your code says that it hit {said}, not {true}."
    if extra or missing:
        return _wrong_hit(got, right)
    if not is_turned:
        return "your ball leaves with v = {}, not {}.".format(
            *_apart(ball.velocity, wanted.velocity)
        )
    return "your ball ends at {}, not at {}.".format(*_apart(ball.position, wanted.position))


def _is_plain(got: _Step, right: _Step, blocks: Blocks) -> bool:
    """Tell whether the difference is easy to see: in the ball's place, its arrow, or the block."""
    ball, wanted, count = got.ball, right.ball, len(got.hits)
    if count < len(right.hits) and (missed := blocks.get(right.hits[count])):
        start, core = got.path[-2], ball.replace(width=ball.width / 4, height=ball.height / 4)
        touch = sweep(start, ball.position - start, missed.grown_by(core))
        return touch is not None and touch.t <= 1  # it does more than graze what it should hit
    is_turned = (ball.velocity - wanted.velocity).length > wanted.velocity.length / 4
    return (
        (ball.position - wanted.position).length > _PLAIN_GAP * ball.radius
        or (is_turned and got.hits == right.hits)
        or not set(got.hits) <= set(right.hits)
    )


def _has_stopped_safely(got: _Step, right: _Step) -> bool:
    """Tell whether a loop ran out at a bounce, and did not go on into the block."""
    reach = _TOLERANCE + _PUSH * got.ball.radius * len(got.hits)
    has_speed = abs(got.ball.velocity.length - right.ball.velocity.length) <= _TOLERANCE
    return has_speed and any(
        (got.ball.position - bend).length <= reach and 0 < len(got.hits) <= count <= len(right.hits)
        for count, bend in enumerate(right.path[_ENOUGH_BOUNCES:-1], _ENOUGH_BOUNCES)
    )


def _wrong_hit(got: _Step, right: _Step) -> str:
    """Name only the first hit that differs, since the two paths are one until then."""
    pairs = zip(got.hits, right.hits, strict=False)
    same = next((n for n, (a, b) in enumerate(pairs) if a != b), None)
    same = min(len(got.hits), len(right.hits)) if same is None else same
    own, true = got.hits[same : same + 1], right.hits[same : same + 1]
    if not same:
        return f"your ball hits {_listed(own)}, but it should hit {_listed(true)}."
    before = f"hits {_listed(got.hits[:same])}" if same < 3 else f"bounces {same} times"
    if own:
        return (
            f"your ball {before}. Then it hits {_listed(own)}, but it should hit {_listed(true)}."
        )
    return f"your ball {before}. Then it should bounce off {_listed(true)}, but it does not."


def _listed(names: Sequence[str]) -> str:
    if len(names) > 3:
        return f"{len(names)} blocks"
    return " and ".join(f"“{name}”" for name in names) or "nothing"


def _apart(a: Vec, b: Vec) -> tuple[str, str]:
    """Spell two pairs with enough decimals to tell them apart."""
    decimals = 2 if (a - b).length > 0.05 else 4
    return shown(a, decimals), shown(b, decimals)


def _area(got: _Step, right: _Step, blocks: Blocks) -> Rect:
    """Frame both paths, and the blocks that they hit. A ball that flies far off is let go."""
    r, named = right.ball.radius, filter(None, map(blocks.get, {*got.hits, *right.hits}))
    area = Rect.around(*right.path, *(block.nearest(right.path[0]) for block in named))
    reach = area.grown(max(*area[2:], 4 * r))
    own = (point for point in got.path if reach.contains(point))
    return Rect.around(*area.corners(), *own).grown(5 * r)


def _at(shot: Scene, frame: int, area: Rect | None = None) -> Scene:
    """Give the shot a view of this frame, with the blocks' names and the referee's path."""
    layers = tuple(sorted({*(shot.view.layers or DEFAULT_LAYERS), "blocks", "names", "expected"}))
    return shot.replace(view=View(frame, area, layers))


def _with_the_right_path(shot: Scene, like: str, bounces: int) -> Scene:
    """Draw the solver `like` over the learner's, unless its bounces would fill the picture."""
    is_busy = bounces > _MOST_DRAWN
    hidden = {"expected", "story", "ahead", *("contact", "normals") * is_busy}
    if bounces > 2:  # so long an arrow crosses the walls, and would be taken for the path
        hidden.add("velocity")
    layers = tuple(layer for layer in shot.view.layers or () if layer not in hidden)
    view = replace(shot.view, layers=layers, compare=() if is_busy else (like,))
    markup = restyled(shot.markup, "parted", hidden=True)
    return shot.replace(view=view, markup=restyled(markup, "ball-tested", hidden=is_busy))
