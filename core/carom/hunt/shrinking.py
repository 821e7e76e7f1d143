"""Make a scene as small and as round as it can be while it still shows its fault."""

import dataclasses
from collections.abc import Iterator

from carom.errors import CaromError
from carom.geometry import Rect, Vec, rect_hits_rect
from carom.hunt.shots import Shot
from carom.hunt.verdicts import ORBITS, Outcome, outcome_of
from carom.plugin import FileSolver, Picked
from carom.referee import Finding
from carom.run import simulate
from carom.scene import Ball, Block, Scene, View
from carom.scene.model import replace_unchecked
from carom.solvers.contacts import sunk_in

_MOST_TRIES = 900
_MOST_TRIES_OF_A_HANG = 8
_MOST_TRIES_OF_AN_ORBIT = 12
_QUICK_DEADLINE = 0.2
_MOST_TO_SEE = 60
"""Frames after a fault in which the referee may still be making sure of it."""
_ROUND_TO = (10, 5, 1, 0.5, 0.1, 0.01)
_SPEED_CHANGE, _TURN = 0.09, 8.0
"""The most that the ball's speed may change, as a share, and in a court its heading, in degrees."""


class Shrinker:
    """`scene` is always the smallest so far, so it can be stopped at any time.

    It keeps the cause, the walls, the paddles, every flag, and nearly the speed. It keeps the
    scene clean under the solver `sound`, if there is one.
    """

    def __init__(self, found: Outcome, solver: Picked, sound: Picked | None = None) -> None:
        self._shot, self._cause, self.fault = found
        self.scene, self._solver, self._sound = found.shot.scene, solver, sound
        self._tries = _MOST_TRIES_OF_AN_ORBIT if self._cause.kind in ORBITS else _MOST_TRIES
        if isinstance(solver, FileSolver) and "endless loop" in self.fault.message:
            self._solver = dataclasses.replace(solver, deadline=_QUICK_DEADLINE)
            self._tries = _MOST_TRIES_OF_A_HANG

    def run(self) -> Iterator[None]:
        """Yields after each try."""
        tried = {repr(self.scene)}
        while self._tries > 0:
            for smaller in self._candidates():
                if self._tries > 0 and (key := repr(smaller)) not in tried:
                    tried.add(key)
                    kept = self._try(smaller)
                    yield None
                    if kept:
                        break
            else:
                return

    def _candidates(self) -> Iterator[Scene]:
        """The largest changes first. After each success the list starts again."""
        if self._cause.kind in ORBITS:  # the blocks that it never gets to are part of the fault
            yield from self._later_starts()
            return
        yield from self._fewer_blocks()
        yield from self._later_starts()
        yield from self._plainer()
        if not self._shot.is_in_a_level:
            yield from self._moved_to_origin()
        yield from self._rounder()

    def finish(self) -> tuple[Scene, Finding]:
        """With no more frames than it needs, and opening on the one that shows the fault."""
        fault = self.fault
        if fault.kind not in ("error", *ORBITS):
            frames = range(fault.frame, min(self.scene.frames, fault.last_frame + _MOST_TO_SEE))
            any(self._try(self.scene.replace(frames=count)) for count in frames)
        elif fault.kind == "error":
            self.scene = self.scene.replace(frames=fault.frame)
        return as_example(self._shot._replace(scene=self.scene), self.fault, self._solver)

    def _try(self, scene: Scene) -> bool:
        if not self._could_be_the_shot(scene):
            return False
        self._tries -= 1
        try:
            scene = Scene.from_dict(scene.to_dict())  # what is judged is what will be saved
        except CaromError:
            return False
        is_flight = self._cause.kind in ORBITS
        found = outcome_of(self._shot._replace(scene=scene, is_flight=is_flight), self._solver)
        if found is None or found.cause != self._cause:
            return False
        if not is_flight and found.shot.scene.frames > self.scene.frames:
            return False
        other = self._sound and outcome_of(found.shot, self._sound)
        if other and not other.cause.is_note:
            return False
        self.scene, fault = found.shot.scene, found.finding
        is_error = fault.kind == "error"
        self.fault = dataclasses.replace(fault, message=self.fault.message) if is_error else fault
        return True

    def _could_be_the_shot(self, scene: Scene) -> bool:
        first, ball = self._shot.scene.balls[0], scene.balls[0]
        if (
            abs(ball.velocity.length - first.velocity.length)
            > _SPEED_CHANGE * first.velocity.length
        ):
            return False
        if scene.rounding != "none" and _is_on_whole_pixels(first) > _is_on_whole_pixels(ball):
            return False
        # A ball that starts inside a block shows another bug than the one that was found.
        return self._shot.admits(scene) and _starts_inside(scene) <= _starts_inside(self.scene)

    def _later_starts(self) -> Iterator[Scene]:
        if (last := self.fault.frame - 1) > 0:
            run = simulate(self.scene, self._solver, last)
            for frame in (run.last_frame - back for back in (0, 1, 2, 4, 8, 16, 32)):
                if frame > 0:
                    yield run.scene_at(frame).replace(frames=self.scene.frames - frame)

    def _fewer_blocks(self) -> Iterator[Scene]:
        scene, ball = self.scene, self.scene.balls[0]
        blocks = [block for block in scene.all_blocks if not block.wall]
        spare = [b.id for b in blocks if not (b.paddle or b.id in self._shot.walls)]

        def without(ids: set[str]) -> Scene:
            kept = tuple(block for block in blocks if block.id not in ids)
            return replace_unchecked(scene, blocks=kept, grid=None)

        if len(spare) > 8:
            for frames in (2, scene.frames):
                near = scene.all_blocks.near(Rect(*ball.rect), ball.velocity.length * frames)
                yield without({*spare} - {block.id for block in near})
        for size in (len(spare) >> halvings for halvings in range(len(spare).bit_length())):
            for at in range(0, len(spare), size):
                yield without({*spare[at : at + size]})

    def _plainer(self) -> Iterator[Scene]:
        for block in self.scene.blocks:
            if block.moves:
                yield self._with(block.replace(vx=0.0, vy=0.0))
                yield self._with(block.after(self.fault.frame).replace(vx=0.0, vy=0.0))

    def _moved_to_origin(self) -> Iterator[Scene]:
        scene = self.scene
        if scene.blocks:
            shift = Vec(100, 100) - min((block.x, block.y) for block in scene.blocks)
            blocks = (
                block.replace(x=block.x + shift.x, y=block.y + shift.y) for block in scene.blocks
            )
            ball = scene.balls[0]
            yield scene.replace(blocks=tuple(blocks), balls=(ball.at(ball.position + shift),))

    def _rounder(self) -> Iterator[Scene]:
        scene, ball = self.scene, self.scene.balls[0]
        for unit in _ROUND_TO:
            for names in (
                ("x", "y", "vx", "vy"),
                ("vx", "vy"),
                ("x", "y"),
                ("vx",),
                ("vy",),
                ("x",),
                ("y",),
            ):
                for rounded in _roundings({name: getattr(ball, name) for name in names}, unit):
                    if self._keeps_its_heading(moved := ball.replace(**rounded)):
                        yield scene.replace(balls=(moved,))
            for block in scene.blocks:
                for free in self._free_numbers(block):
                    for rounded in _roundings({name: getattr(block, name) for name in free}, unit):
                        if not _overlaps_more(scene, block, changed := block.replace(**rounded)):
                            yield self._with(changed)

    def _keeps_its_heading(self, ball: Ball) -> bool:
        turn = abs((ball.velocity.angle - self.scene.balls[0].velocity.angle + 180) % 360 - 180)
        return self._shot.court is None or turn <= _TURN

    def _free_numbers(self, block: Block) -> list[tuple[str, ...]]:
        """In the user's level, only a paddle's place along its lane may change."""
        if self._shot.is_in_a_level:
            lanes = self._shot.court.lanes if self._shot.court else ()
            return [("xy"[lane.along],) for lane in lanes if lane.paddle.id == block.id]
        sizes = [("width", "height")] if block.shape == "round" else [("width",), ("height",)]
        return [*sizes, ("x",), ("y",), ("vx",), ("vy",)]

    def _with(self, block: Block) -> Scene:
        """Rounding may leave the block with no size. `_try` then refuses the scene."""
        blocks = tuple(block if b.id == block.id else b for b in self.scene.blocks)
        return replace_unchecked(self.scene, blocks=blocks)


def as_example(shot: Shot, fault: Finding, solver: Picked) -> tuple[Scene, Finding]:
    is_own, description = isinstance(solver, FileSolver), ""
    if shot.long_frame > 1:
        description = f"A frame here is {shot.long_frame:.2g} times as long as usual."
        fault = dataclasses.replace(fault, message=f"{description} {fault.message}")
    frame, made_by = min(fault.key_frame, shot.scene.frames), "solver-file" if is_own else None
    scene = shot.scene.replace(
        title=f"{fault.kind} under {'a solver file' if is_own else solver.name}",
        description=description,
        solver="exact" if is_own else solver.name,
        view=View(frame=frame, made_by=made_by),
        notes=(),
    )
    return scene, fault


def _roundings(values: dict[str, float], unit: float) -> Iterator[dict[str, float]]:
    """To the nearest multiple; and a lone number to the other side too."""

    def is_round(value: float) -> bool:
        return any(value == round(round(value / u) * u, 2) for u in _ROUND_TO if u >= unit)

    if all(map(is_round, values.values())):
        return
    nearest = {
        name: v if is_round(v) else round(round(v / unit) * unit, 2) + 0.0
        for name, v in values.items()
    }
    yield nearest
    if len(values) == 1 and unit <= 1:
        yield {
            name: round(nearest[name] + (unit if v > nearest[name] else -unit), 2)
            for name, v in values.items()
        }


def _overlaps_more(scene: Scene, old: Block, new: Block) -> bool:
    others = [block.rect for block in scene.blocks if block is not old]
    return any(
        rect_hits_rect(new.rect, other) and not rect_hits_rect(old.rect, other) for other in others
    )


def _starts_inside(scene: Scene) -> bool:
    return bool(sunk_in(scene.balls[0], scene.all_blocks))


def _is_on_whole_pixels(ball: Ball) -> bool:
    return all(corner == round(corner) for corner in ball.rect[:2])
