"""Drag the ball, or its arrow, in the user's own game."""

from carom import Vec
from carom_games.moved_ball import Move
from carom_visualizer.figure.camera import Camera
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.handles import Drag, Handle
from carom_visualizer.workbench.own_game import OwnGame


def begin_drag(
    bench: Workbench, own: OwnGame, handle: Handle, camera: Camera, pointer: Vec
) -> Drag:
    if own.is_live and handle.kind in ("ball", "rim", "tip"):
        # The game's code sets the ball's size, so its rim moves it too.
        handle = Handle("tip" if handle.kind == "tip" else "ball", handle.number)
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
        if self._ball is None or not self._own.is_live:
            return
        moved = self.camera.to_scene(pointer) - self._grabbed
        ball = self._changed_ball(self._blocks, self._ball, moved, snap)
        velocity = ball.velocity if self.handle.kind == "tip" else None
        move = Move(self._frame, self.handle.number, ball.position - self._ball.position, velocity)
        self._own.move(self._before, move, ball, self)
