"""Turn a moment of a recording into a scene, under a solver that has the same fault."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from carom.geometry import rect_hits_rect
from carom.referee import Finding, judge
from carom.referee.screening import judged_steps
from carom.referee.solver_match import SolverMatch, rank_solvers, tuning_in_words
from carom.run import Run, simulate
from carom.run.run import get_steps
from carom.scene import Block, Scene
from carom.solvers import BUILT_IN

_LEAD = 3
"""Frames of approach, so that the contact is seen coming and no solver starts too late."""
_FARTHEST_BACK = 40
_FRAME_SLACK = 2
_FRAMES_AFTER = 20
"""Beyond the first frame of the fault: enough for the referee to name it."""


@dataclass(frozen=True)
class Fork:
    scene: Scene
    start: int
    """The frame of the recording that is the scene's frame 0."""
    frame: int
    """The frame of the scene to show."""
    ball: int = 0
    """The number, in the scene, of the ball to watch."""
    fault: Finding | None = None
    """The recording's fault, if the fork was made at one."""
    reproduced: bool = False

    @property
    def solver(self) -> str:
        """Its name, with the constants that it runs under."""
        settings = ", ".join(tuning_in_words(self.scene.solver, self.scene.tuning))
        return self.scene.solver + (f" ({settings})" if settings else "")

    @property
    def verdict(self) -> str:
        """Whether the fault comes back. Empty if there was none."""
        if self.fault is None:
            return ""
        if self.reproduced:
            return f"From frame {self.start}, {self.solver} gives the same {self.fault.kind} fault."
        return f"No built-in solver gives this {self.fault.kind} fault."

    def __str__(self) -> str:
        words = f"Copied from frame {self.start} of the recording, under {self.solver}"
        if self.fault and self.reproduced:
            return f"{words}, which gives the same {self.fault.kind} fault."
        return f"{words}. {self.verdict}".strip()


def fork(
    run: Run,
    frame: int,
    finding: Finding | None = None,
    ranking: Sequence[SolverMatch] | None = None,
) -> Fork:
    """The step into `frame` as a scene; or, if `finding` is a fault, the approach to that.

    Solvers are tried in the order of `ranking`, which is `rank_solvers(run)` unless given. If none
    has the fault, the scene is under the first, and `reproduced` is false.
    """
    if run.solver in BUILT_IN:
        ranking = []  # it was played here, so its solver is known
    elif ranking is None:
        ranking = rank_solvers(run)
    if finding is None or finding.severity != "fault":
        start = max(0, frame - 1)
        return Fork(next(_under_each(run, run.scene_at(start), ranking)), start, frame - start)

    setups = list(_setups(run, finding))
    tried: set[tuple[int, bytes]] = set()
    for scenes in zip(*(_under_each(run, scene, ranking) for _, scene in setups), strict=True):
        for number, ((start, _), scene) in enumerate(zip(setups, scenes, strict=True)):
            trial = simulate(scene, frames=finding.frame - start + _FRAMES_AFTER)
            # Many solvers do the same in one contact, and judging is the larger cost.
            if (key := (number, trial.states.tobytes() + repr(trial.hits).encode())) in tried:
                continue
            tried.add(key)
            ball = _number_in_scene(run, start, finding.ball)
            if not _stays_near(trial, ball, run, finding, start):
                continue
            same = _same_fault(judge(trial), finding, start, ball)
            if same and _flips_alike(trial, same, run, finding):
                return Fork(scene, start, same.key_frame or same.frame, ball, finding, True)
    start, scene = setups[0]
    shown = min(max(1, (finding.key_frame or finding.frame) - start), scene.frames)
    ball = _number_in_scene(run, start, finding.ball)
    return Fork(next(_under_each(run, scene, ranking)), start, shown, ball, finding)


def _under_each(run: Run, scene: Scene, ranking: Sequence[SolverMatch]) -> Iterator[Scene]:
    if ranking:
        yield from (match.applied_to(scene) for match in ranking)
    elif run.solver in BUILT_IN:
        yield scene.replace(solver=run.solver)
    else:
        yield from (scene.replace(solver=name) for name in BUILT_IN)


def _number_in_scene(run: Run, start: int, ball: int) -> int:
    """A scene leaves out the balls that are not in play."""
    return sum(run.ball_at(start, number) is not None for number in range(ball))


def _stays_near(trial: Run, ball: int, run: Run, fault: Finding, start: int) -> bool:
    """Is its ball about where the game's is, just after the fault begins? Cheaper than judging."""
    frame = min(fault.frame + _FRAME_SLACK, run.last_frame)
    ours, theirs = trial.ball_at(frame - start, ball), run.ball_at(frame, fault.ball)
    if ours is None or theirs is None or not _is_judged(run, frame, fault.ball):
        return True
    allowed = _FRAME_SLACK * ours.velocity.length + ours.width / 2
    return (ours.position - theirs.position).length <= allowed


def _same_fault(found: list[Finding], fault: Finding, start: int, ball: int) -> Finding | None:
    for other in found:
        same_block = set(other.blocks) & set(fault.blocks) or other.blocks == fault.blocks
        first, last = other.frame + start, other.last_frame + start
        in_time = first <= fault.last_frame + _FRAME_SLACK and fault.frame - _FRAME_SLACK <= last
        if (other.kind, other.ball) == (fault.kind, ball) and same_block and in_time:
            return other
    return None


def _flips_alike(trial: Run, ours: Finding, run: Run, theirs: Finding) -> bool:
    """A jitter in x is not a jitter in y. The axis that the game flips most must flip here too."""

    def flips(of: Run, fault: Finding) -> np.ndarray:
        velocities = of.states[max(0, fault.frame - 1) : fault.last_frame + 1, fault.ball, 2:]
        return np.asarray(np.count_nonzero(velocities[1:] * velocities[:-1] < 0, axis=0))

    if theirs.kind not in ("stuck", "wrong-side"):
        return True
    wanted = flips(run, theirs)
    return bool(flips(trial, ours)[wanted == wanted.max()].any())


def _setups(run: Run, fault: Finding) -> Iterator[tuple[int, Scene]]:
    """Each start that is worth trying, with its scene. The most natural comes first."""
    first, last = fault.frame, min(fault.last_frame, fault.frame + 10)
    # A scene's paddle has one velocity, and a game may move it before or after it tests the ball.
    # Each pair is the frame whose place the paddle makes for, and the frame when it gets there.
    courses = [(n + shift, n) for shift in (0, -1, 1) for n in (first, first + 1)]
    courses += [(first - 1, first - 1), (last, last)]
    for start in _starts(run, fault):
        scene = run.scene_at(start)
        scene = scene.replace(frames=max(scene.frames, first - start + _FRAMES_AFTER))
        moved = (_moving_to(run, scene.blocks, there, when - start) for there, when in courses)
        for blocks in dict.fromkeys(moved):
            yield start, scene.replace(blocks=blocks)


def _starts(run: Run, fault: Finding) -> list[int]:
    clear = early = _last_clear_frame(run, fault, max(0, fault.frame - 1))
    earliest = max(0, clear + 1 - _LEAD)
    while early > earliest and _flies_straight(run, early, fault.ball):
        early -= 1
    # Where frames are uneven, only the last start has the length of the step into the contact.
    starts = [early, clear]
    if early > earliest and judged_steps(run, earliest + 1, early)[:, fault.ball].all():
        # The turn just before may be where the fault began.
        starts.append(_last_clear_frame(run, fault, earliest))
    return list(dict.fromkeys(starts))


def _last_clear_frame(run: Run, fault: Finding, frame: int) -> int:
    """With the ball clear of the fault's blocks; or else as far back as it flew by itself."""
    earliest = max(0, frame - _FARTHEST_BACK)
    while frame > earliest and _touches(run, frame, fault) and _is_judged(run, frame, fault.ball):
        frame -= 1
    return frame


def _touches(run: Run, frame: int, fault: Finding) -> bool:
    ball, blocks = run.ball_at(frame, fault.ball), run.blocks_at(frame)
    return ball is not None and any(
        block.grown_by(ball).distance(ball.position) < 0
        if block.outline
        else rect_hits_rect(ball.rect, block.rect)
        for block in filter(None, map(blocks.get, fault.blocks))
    )


def _is_judged(run: Run, frame: int, ball: int) -> bool:
    return bool(judged_steps(run, frame, frame)[0, ball])


def _flies_straight(run: Run, frame: int, ball: int) -> bool:
    """In the step into this frame. An earlier bounce would be one more for a solver to copy."""
    before, after = run.states[frame - 1 : frame + 1, ball, 2:]
    before = before + get_steps(run).falls(frame - 1, frame - 1)[0, 0]
    return bool((before * after >= 0).all()) and _is_judged(run, frame, ball)


def _moving_to(run: Run, blocks: tuple[Block, ...], frame: int, steps: int) -> tuple[Block, ...]:
    """Each at the steady velocity that takes it to where it was in `frame`, in so many steps."""
    later = run.blocks_at(min(max(0, frame), run.last_frame))

    def moving(block: Block) -> Block:
        there = later.get(block.id) if block.paddle or block.moves else None
        if there is None or steps < 1:
            return block
        vx, vy = (there.rect.centre - block.rect.centre) / steps
        return block.replace(vx=vx, vy=vy)

    return tuple(map(moving, blocks))
