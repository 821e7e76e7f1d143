"""Drag the ball, its arrow, a brick or a paddle in the user's own game."""

from carom import Vec
from carom_games.moves import BallMove, BlockMove
from carom_visualizer.figure.camera import Camera
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.handles import Drag, Handle
from carom_visualizer.workbench.own_game import OwnGame

_AS_A_WHOLE = {"rim": "ball", "edge": "block"}
"""The game's code sets the sizes, so an edge moves the whole thing."""


def in_the_game(handle: Handle) -> Handle:
    return Handle(_AS_A_WHOLE.get(handle.kind, handle.kind), handle.number, handle.block)


def begin_drag(
    bench: Workbench, own: OwnGame, handle: Handle, camera: Camera, pointer: Vec
) -> Drag:
    if own.is_on_show and not handle.kind.startswith("note"):
        return _GameDrag(bench, own, handle, camera, pointer)
    return Drag(bench, handle, camera, pointer)


class _GameDrag(Drag):
    def __init__(
        self, bench: Workbench, own: OwnGame, handle: Handle, camera: Camera, pointer: Vec
    ) -> None:
        super().__init__(bench, handle, camera, pointer)
        self._own, self._before, self._frame = own, bench.revision, bench.start_frame
        self._ball, self._blocks = bench.chosen_ball, bench.run.blocks_at(self._frame)

    def move(self, pointer: Vec, snap: bool) -> None:
        if not self._own.is_live:
            self.bench.messages.say("Your code answers a drag. Click Run, to let Carom run it.")
            return
        moved, paths = self.camera.to_scene(pointer) - self._grabbed, self._own.paths
        if block := self._blocks.get(self.handle.block):
            by = Vec(round(moved.x), round(moved.y))  # most games keep these in whole pixels
            shown = block.replace(x=block.x + by.x, y=block.y + by.y)
            paths.move(self._before, BlockMove(self._frame, block, by), shown, self)
        elif self._ball:
            ball = self._changed_ball(self._blocks, self._ball, moved, snap)
            velocity = ball.velocity if self.handle.kind == "tip" else None
            by = ball.position - self._ball.position
            move = BallMove(self._frame, self.handle.number, by, velocity)
            paths.move(self._before, move, ball, self)
