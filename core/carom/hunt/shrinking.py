"""Make a scene as small and as round as it can be while it still shows its fault."""

import dataclasses
from collections.abc import Iterator

from carom.errors import CaromError
from carom.geometry import Rect, Vec, rect_hits_rect
from carom.hunt.parallel import first_fault
from carom.plugin import FileSolver, Picked
from carom.referee import Finding
from carom.run import simulate
from carom.scene import Block, Scene, View
from carom.scene.model import replace_unchecked
from carom.solvers.contacts import sunk_in

_MOST_TRIES = 900
_MOST_TRIES_OF_A_HANG = 8
_QUICK_DEADLINE = 0.2
_ROUND_TO = (10, 5, 1, 0.5, 0.1, 0.01)


class Shrinker:
    """`scene` is always the smallest so far, so it can be stopped at any time."""

    def __init__(self, scene: Scene, solver: Picked, fault: Finding) -> None:
        self.scene, self.fault, self._solver = scene, fault, solver
        self._tries = _MOST_TRIES
        if isinstance(solver, FileSolver) and "endless loop" in fault.message:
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
        yield from self._fewer_blocks()
        yield from self._later_starts()
        yield from self._plainer()
        yield from self._moved_to_origin()
        yield from self._rounder()

    def finish(self) -> Scene:
        """With no more frames than it needs, and opening on the one that shows the fault."""
        if self.fault.kind != "error":
            self._tries = 1_000
            any(
                self._try(self.scene.replace(frames=n))
                for n in range(self.fault.frame, self.scene.frames)
            )
        frames = self.fault.frame if self.fault.kind == "error" else self.scene.frames
        own = isinstance(self._solver, FileSolver)
        return self.scene.replace(
            title=f"{self.fault.kind} under {'a solver file' if own else self._solver.name}",
            description="",
            solver="exact" if own else self._solver.name,
            frames=frames,
            view=View(
                frame=min(self.fault.key_frame, frames), made_by="solver-file" if own else None
            ),
            notes=(),
        )

    def _try(self, scene: Scene) -> bool:
        self._tries -= 1
        try:
            scene = Scene.from_dict(scene.to_dict())  # what is judged is what will be saved
        except CaromError:
            return False
        fault = first_fault(scene, self._solver)
        if fault is None or fault.kind != self.fault.kind:
            return False
        # A ball that starts inside a block shows another bug than the one that was found.
        if _starts_inside(scene) and not _starts_inside(self.scene):
            return False
        self.scene = scene
        self.fault = (
            dataclasses.replace(fault, message=self.fault.message)
            if fault.kind == "error"
            else fault
        )
        return True

    def _later_starts(self) -> Iterator[Scene]:
        if (last := self.fault.frame - 1) > 0:
            run = simulate(self.scene, self._solver, last)
            yield from (
                run.scene_at(frame) for frame in range(run.last_frame, max(0, last - 3), -1)
            )

    def _fewer_blocks(self) -> Iterator[Scene]:
        scene, ball = self.scene, self.scene.balls[0]
        blocks = [block for block in scene.all_blocks if not block.wall]
        if scene.grid or len(blocks) > 8:
            for frames in (2, scene.frames):
                near = scene.all_blocks.near(Rect(*ball.rect), ball.velocity.length * frames)
                yield scene.replace(blocks=tuple(b for b in near if not b.wall), grid=None)
        if scene.arena:
            yield scene.replace(arena=None)
        for size in (len(blocks) >> halvings for halvings in range(len(blocks).bit_length())):
            for at in range(0, len(blocks), size):
                yield scene.replace(blocks=(*blocks[:at], *blocks[at + size :]), grid=None)

    def _plainer(self) -> Iterator[Scene]:
        yield self.scene.replace(rounding="none")
        for change in ({"vx": 0.0, "vy": 0.0}, {"paddle": False, "steer": 0.0}, {"color": None}):
            for block in self.scene.blocks:
                yield self._with(block.replace(**change))

    def _moved_to_origin(self) -> Iterator[Scene]:
        scene = self.scene
        if scene.blocks and not (scene.arena or scene.grid):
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
                    yield scene.replace(balls=(ball.replace(**rounded),))
            for block in scene.blocks[:4]:
                sizes = (
                    [("width", "height")] if block.shape == "round" else [("width",), ("height",)]
                )
                for names in (*sizes, ("x",), ("y",), ("vx",), ("vy",)):
                    for rounded in _roundings({name: getattr(block, name) for name in names}, unit):
                        if not _overlaps_more(scene, block, changed := block.replace(**rounded)):
                            yield self._with(changed)

    def _with(self, block: Block) -> Scene:
        """Rounding may leave the block with no size. `_try` then refuses the scene."""
        blocks = tuple(block if b.id == block.id else b for b in self.scene.blocks)
        return replace_unchecked(self.scene, blocks=blocks)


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
