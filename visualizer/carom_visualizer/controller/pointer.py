"""What the pointer does on the canvas: hover, drag, pan, zoom, and mark out a box."""

from collections.abc import Callable

from carom import Rect, Vec
from carom.geometry import nearest_on_segment, rotate
from carom.hunt.fault_map import UNKNOWN
from carom_visualizer.controller.canvas import Canvas
from carom_visualizer.controller.drawing_tool import DrawingTool
from carom_visualizer.controller.grips import Highlights
from carom_visualizer.figure import picking
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.draw_shots import SHOT
from carom_visualizer.figure.moment import CheckKey
from carom_visualizer.figure.primitives import Figure, Spot
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.exploring import Explorer
from carom_visualizer.workbench.game_drag import begin_drag, in_the_game
from carom_visualizer.workbench.game_views import GameViews
from carom_visualizer.workbench.handles import GRIP, Drag, Handle, handle_at
from carom_visualizer.workbench.mark_drags import DrawingDrag, LabelDrag, drawing_at, end_at
from carom_visualizer.workbench.own_game import OwnGame

LEFT, RIGHT, MIDDLE = range(3)
_WHEEL_ZOOM = 1.18
_CLICK = 3
"""A press and a release that are closer than this are a click."""
_TIPS = {
    "turn": "Drag to turn it. Shift snaps to 15°",
    "new-point": "Drag to add a point. To remove one, drop it on the next",
}


class Pointer:
    """Places are in the canvas's own units, from the top left of the window."""

    def __init__(
        self, bench: Workbench, canvas: Canvas, explorer: Explorer, own: OwnGame, views: GameViews
    ) -> None:
        self._own, self._views = own, views
        self._bench, self._canvas, self._explorer = bench, canvas, explorer
        self.tool = DrawingTool(bench)
        self.menu_at, self.menu_mark = Vec(0, 0), ""
        """The place in the scene where the menu was asked for, and the mark there."""
        self.is_menu_on_the_selection = True
        self.menu_point: int | None = None
        """The number of the chosen block's point, if the menu was asked for on one."""
        self.hover: Handle | None = None
        self.pointed_at: CheckKey | None = None
        """The test whose geometry is under the pointer."""
        self.lit: CheckKey | None = None
        """The test whose row in the inspector is under the pointer."""
        self.tip = ""
        self._drag: Drag | None = None
        self._take_box: Callable[[Rect], None] | None = None
        self._box: Rect | None = None
        self._pressed_at: Vec | None = None
        self._at = Vec(0, 0)
        self._button, self._snaps, self._pans = LEFT, False, False

    @property
    def is_down(self) -> bool:
        return self._pressed_at is not None

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None and self._drag.has_begun

    @property
    def wants_box(self) -> bool:
        return self._take_box is not None

    @property
    def highlights(self) -> Highlights:
        stretch = self._drag.stretch if self._drag else self._bench.viewport.held_stretch
        is_tying = self._drag is not None and self._drag.handle.kind == "drawing-end"
        shows_places = bool(self.tool.kind) or (is_tying and self.is_dragging)
        # More marks could move a label from under the pointer, so on one only its row is lit.
        is_on_label = self.hover is not None and self.hover.kind == "label"
        check = self.lit or (None if is_on_label else self.pointed_at)
        return Highlights(self.hover, check, stretch, self._box, self.tool.draft, shows_places)

    @property
    def cursor(self) -> str | None:
        """Its name in CSS."""
        if self._pans and self._travel > _CLICK:
            return "move"
        if self.hover is None:
            return None
        block = self._bench.moment().blocks.get(self.hover.block)
        way = rotate(self.hover.side, block.angle if block else 0.0).unit()
        x, y = (
            round(part * 1.3) for part in self._bench.camera.turned(way)
        )  # in eighths of a turn
        if x and y:
            return "nwse-resize" if x * y > 0 else "nesw-resize"
        return "ew-resize" if x else "ns-resize" if y else "pointer"

    @property
    def _travel(self) -> float:
        return (self._at - (self._pressed_at or self._at)).length

    def light(self, check: CheckKey | None) -> None:
        self.lit = check

    def ask_for_box(self, take: Callable[[Rect], None] | None) -> None:
        """The next drag marks out a box of the scene, and `take` is given it."""
        self._take_box = take

    def leave(self) -> None:
        self.hover, self.pointed_at, self.tip = None, None, ""

    def move(self, at: Vec, shift: bool = False) -> None:
        if self._pressed_at is None:
            self._at = at
            self._look_under(at)
            return
        if (at, shift) == (self._at, self._snaps):
            return
        moved, self._at, self._snaps = at - self._at, at, shift
        if self._drag and (self._drag.has_begun or self._travel >= 2):
            self._drag.move(at, snap=shift)
        elif self._pans and moved.length:
            self._bench.viewport.move(self._bench.camera.panned(moved))
        elif self._take_box and not self._pans:
            camera = self._canvas.camera_at(self._pressed_at)
            self._box = Rect.around(camera.to_scene(self._pressed_at), camera.to_scene(at))

    def press(self, at: Vec, button: int = LEFT, handle: Handle | None = None) -> None:
        """A finger or a key cannot aim so well, and names the `handle` that it takes."""
        self.move(at)
        self.hover = handle or self.hover
        self._pressed_at, self._button, self.tip = at, button, ""
        if self.hover and self.hover.kind != SHOT and button != MIDDLE:
            drag = self._begin_drag(self.hover, at)
            self._drag = drag if button == LEFT else None
        self._pans = self._drag is None and not (button == LEFT and self._take_box)

    def _begin_drag(self, handle: Handle, at: Vec) -> Drag:
        bench, canvas, camera = self._bench, self._canvas, self._canvas.camera_at(at)
        if (
            handle.kind == "label"
            and canvas.figure
            and (label := picking.label_at(canvas.figure, at))
        ):
            return LabelDrag(
                bench, label, label.pane if len(canvas.panes) > 1 else None, camera, at
            )
        if handle.mark:
            return DrawingDrag(bench, handle, camera, at)
        return begin_drag(bench, self._own, handle, camera, at)

    def release(self) -> bool:
        """True if it asks for the menu."""
        camera = self._canvas.camera_at(self._pressed_at or self._at)
        is_click = self.is_down and self._travel < _CLICK
        if self._take_box and not self._pans:
            take, self._take_box = self._take_box, None
            if self._box and min(self._box[2:]) * camera.zoom > 8:
                take(self._box)
        elif is_click and self.tool.kind and self._button == LEFT:
            self.tool.click(camera, self._at)
        elif is_click and self._button == LEFT and (shot := self.highlights.shot) is not None:
            self._views.open_shot(shot)
        elif is_click and self._pans and self._button == LEFT:
            self._bench.select(block=None, note=None)
            self._explorer.put_ball(camera.to_scene(self._at))
        if wants_menu := is_click and self._button == RIGHT:
            figure, self.menu_at = self._canvas.figure, camera.to_scene(self._at)
            self.menu_mark = (figure and picking.mark_at(figure, self._at)) or ""
            kind = self.hover.kind if self.hover else ""
            self.menu_point = self.hover.number if self.hover and kind == "point" else None
            is_chosen = kind not in ("", "label") or self._bench.selection.drawing == self.menu_mark
            self.is_menu_on_the_selection = is_chosen or not self.menu_mark
            self.tool.stop()
        self.let_go()
        return wants_menu

    def wheel(self, at: Vec, notches: float) -> None:
        if not self._drag:
            factor = _WHEEL_ZOOM ** max(-20, min(20, notches))
            self._bench.viewport.move(self._canvas.camera_at(at).zoomed(factor, at))

    def cancel_drag(self) -> None:
        if self._drag:
            self._drag.cancel()
            self._drag = None

    def let_go(self) -> None:
        """End whatever the pointer was doing."""
        if self.is_dragging:
            self._bench.end_gesture()
        self._drag = self._pressed_at = self._box = self.hover = None
        self._pans = False

    def _look_under(self, at: Vec) -> None:
        self.leave()
        figure, camera = self._canvas.figure, self._canvas.camera_at(at)
        if figure is None or self._take_box or not self._canvas.rect.contains(at):
            return
        if self.tool.kind:
            self.tool.move(camera, at)
            self.tip = self.tool.tip
            return
        if self._views.current == "shots":
            if (shot := _shot_at(at, figure.spots)) is not None:
                self.hover, self.tip = Handle(SHOT, shot), self._views.describe_shot(shot)
            return
        self.hover = self._handle_at(figure, camera, at)
        if self.hover and self._own.is_on_show and self.hover.kind in ("rim", "edge"):
            self.hover = in_the_game(self.hover)
        is_free = self.hover is None or self.hover.kind in ("block", "edge", "label")
        if is_free and self._canvas.panes[0].contains(at):
            self.pointed_at = _check_at(at, figure.spots)
        sample = None if self.hover else self._explorer.sample_at(camera.to_scene(at))
        if sample and sample[1] != UNKNOWN:
            self.tip = f"{sample[1]}: click to try ({sample[0].x:g}, {sample[0].y:g})"
        elif self.hover and self.hover.kind in _TIPS:
            self.tip = _TIPS[self.hover.kind]
        elif is_free:
            self.tip = picking.explanation_at(figure, at, self._bench.look.notation)

    def _handle_at(self, figure: Figure, camera: Camera, at: Vec) -> Handle | None:
        """A label or a drawing lies over a ball or a block, but under the small handles."""
        bench = self._bench
        handle = end_at(bench, camera, at) or handle_at(
            bench, bench.moment(), camera, at, figure.spots, not self._own.is_on_show
        )
        if handle and handle.kind not in ("ball", "rim", "block", "edge"):
            return handle
        ball = handle and handle.kind in ("ball", "rim") and bench.moment().before(handle.number)
        if ball and (camera.to_screen(ball.position) - at).length <= GRIP:
            return handle
        if label := picking.label_at(figure, at):
            return Handle("label", mark=label.mark)
        return drawing_at(at, figure.spots) or handle


def _shot_at(at: Vec, spots: list[Spot]) -> int | None:
    """Find the nearest test shot's arrow. Of those that lie together, take the topmost."""
    near = [
        (round((nearest_on_segment(at, *line) - at).length / 2), key[1])
        for key, _, line in reversed(spots)
        if line and isinstance(key, tuple) and key[0] == SHOT
    ]
    gap, number = min(near, key=lambda pair: pair[0], default=(GRIP, 0))
    return number if 2 * gap < GRIP else None


def _check_at(at: Vec, spots: list[Spot]) -> CheckKey | None:
    """The topmost test whose line or label is there."""
    for key, rect, line in reversed(spots):
        is_there = (line and (nearest_on_segment(at, *line) - at).length < 5) or (
            rect and rect.contains(at)
        )
        if is_there and isinstance(key, tuple) and isinstance(key[0], int):
            return key[0], key[1]
    return None
