"""The numbers of the chosen ball, block or note, and of the scene: to drag, or to type."""

import dataclasses

from imgui_bundle import imgui

from carom import Arena, Ball, Block, Rect, Rules, Scene, Vec, limits
from carom.scene.shaping import own_rect
from carom.wording import side_name, wall_name
from carom_visualizer.key_labels import key_label
from carom_visualizer.window import widgets
from carom_visualizer.window.fields import Fields, gesture
from carom_visualizer.window.panels.annotations import draw_drawing, draw_note
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench import editing, edits, marking, navigation, objects, reshaping
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.own_game import OwnGame
from carom_visualizer.workbench.reshaping import form_of
from carom_visualizer.workbench.snapping import snap_angle

_CAPTION = 62
_MOST_POINTS = 32


def _lasting(scene: Scene, frames: int) -> Scene:
    limits.check_frames(frames, len(scene.balls))
    return scene.replace(frames=frames)


class Editor:
    def __init__(self, bench: Workbench, fields: Fields, own: OwnGame) -> None:
        self._bench, self._fields, self._own = bench, fields, own

    def draw(self) -> None:
        bench = self._bench
        is_a_game = self._own.is_on_show
        if not is_a_game:
            self._buttons()
        if bench.selection.note is not None:
            draw_note(bench, bench.selection.note)
        elif drawing := marking.drawing_named(bench, bench.selection.drawing):
            draw_drawing(bench, drawing)
        elif (block := bench.chosen_block) and not is_a_game:
            self._block(block)
        if ball := bench.chosen_ball:
            dragged = self._own.paths.dragged
            imgui.begin_disabled(is_a_game and not self._own.is_live)
            self._ball(dragged if isinstance(dragged, Ball) else ball)
            imgui.end_disabled()
        if bench.run.can_rerun:
            self._scene()

    def _buttons(self) -> None:
        bench = self._bench
        what = bench.selection.kind
        for label, tip, action in (
            (
                f"{Icon.ADD} Block##add block",
                "Add a block (B). A right click on the canvas offers more",
                objects.add_block,
            ),
            (f"{Icon.ADD} Ball##add ball", "Add a ball (Shift+B)", objects.add_ball),
            (
                f"{Icon.COPY}##duplicate",
                f"Duplicate the {what} ({key_label('Ctrl+D')})",
                objects.duplicate,
            ),
            (f"{Icon.DELETE}##delete", f"Delete the {what} (Delete)", objects.delete),
        ):
            if widgets.button(label, tip):
                action(bench)
            imgui.same_line()
        imgui.new_line()

    def _numbers(
        self, caption: str, owner: str, values: dict[str, float], step: float = 0.0
    ) -> dict[str, float]:
        """A line of fields. Gives the one that changed, by name."""
        widgets.caption(caption, _CAPTION)
        width = max(30.0, (imgui.get_content_region_avail().x - 6) / 2)
        changed: dict[str, float] = {}
        for count, (name, value) in enumerate(values.items()):
            if count:
                imgui.same_line()
            with self._bench.messages.reporting():
                prefix = (
                    name[0]
                    if name in ("width", "height")
                    else ""
                    if name == caption.lower()
                    else name
                )
                new = self._fields.number(
                    f"{owner} {name}",
                    value,
                    width,
                    step or min(1.0, 1 / self._bench.camera.zoom),
                    prefix,
                )
                changed |= {} if new is None else {name: float(new)}
        return changed

    def _ball(self, ball: Ball) -> None:
        bench, count = self._bench, self._bench.run.states.shape[1]
        which = f"Ball {bench.selection.ball + 1} of {count}" if count > 1 else "Ball"
        widgets.heading(which + (", before this step" if bench.frame > bench.start_frame else ""))
        new = ball.replace(**self._numbers("Position", "ball", {"x": ball.x, "y": ball.y}))
        new = new.replace(**self._numbers("Velocity", "ball", {"vx": ball.vx, "vy": ball.vy}, 0.1))
        speed, angle = ball.velocity.length, ball.velocity.angle
        if polar := self._numbers("Speed", "ball", {"speed": speed}, 0.1):
            new = new.going(
                (ball.velocity.unit() if speed else Vec(1, 0)) * max(0.0, polar["speed"])
            )
        imgui.same_line()
        with bench.messages.reporting():
            turned = self._fields.number(
                "ball angle",
                angle,
                imgui.get_content_region_avail().x,
                1.0,
                "angle",
                "Degrees from +x toward +y",
            )
            new = new if turned is None else new.going(Vec.polar(speed, turned))
        if self._own.is_on_show:  # its code sets the size
            if new != ball:
                self._own.put_ball(new, gesture())
            return
        if ball.shape == "round":
            if size := self._numbers("Radius", "ball", {"radius": ball.radius}, 0.1):
                new = new.replace(width=2 * size["radius"], height=2 * size["radius"])
            imgui.same_line()
        else:
            new = new.replace(
                **self._numbers("Size", "ball", {"width": ball.width, "height": ball.height}, 0.1)
            )
            widgets.caption("Shape", _CAPTION)
        if shape := widgets.choice("ball shape", ball.shape, ("round", "box")):
            new = new.replace(shape=shape, height=new.width if shape == "round" else new.height)
        if new != ball:
            editing.edit(
                bench, lambda scene: edits.with_ball(scene, bench.selection.ball, new), gesture()
            )
            if not imgui.is_any_mouse_down():
                navigation.keep_ball_in_view(bench)

    def _block(self, block: Block) -> None:
        bench = self._bench
        widgets.heading("Block")
        widgets.caption("Id", _CAPTION)
        imgui.set_next_item_width(-1)
        entered, name = imgui.input_text(
            "##block id", block.id, imgui.InputTextFlags_.enter_returns_true
        )
        widgets.mark("block id")
        new = block.replace(id=name) if entered or imgui.is_item_deactivated_after_edit() else block
        with bench.messages.reporting():
            new = self._shape(new)
        new = new.replace(
            **self._numbers("Velocity", "block", {"vx": block.vx, "vy": block.vy}, 0.1)
        )
        if health := self._numbers("Health", "block", {"health": block.health or 0}, 0.05):
            new = new.replace(health=max(0, round(health["health"])) or None)
        imgui.same_line()
        if widgets.checkbox("Breaks", block.health is not None, "Off, it is unbreakable") != (
            block.health is not None
        ):
            new = new.replace(health=None if block.health else 1)
        new = new.replace(**self._numbers("Steer", "block", {"steer": block.steer}, 1.0))
        imgui.same_line()
        paddle = widgets.checkbox(
            "Paddle", block.paddle, "A paddle steers by so many degrees at its ends"
        )
        new = new.replace(paddle=paddle or bool(new.steer and not block.steer))
        widgets.caption("Shape", _CAPTION)
        if form := widgets.choice("block shape", form_of(block), reshaping.FORMS, width=-36):
            with bench.messages.reporting():
                new = reshaping.with_form(new, form)
        imgui.same_line()
        colour = [channel / 255 for channel in bench.look.theme.rgb(block.color or "block-edge")]
        tinted, colour = imgui.color_edit3("##colour", colour, imgui.ColorEditFlags_.no_inputs)
        if tinted:
            new = new.replace(
                color="#" + bytes(max(0, min(255, round(c * 255))) for c in colour).hex()
            )
        if reshaping.has_points(block):
            new = self._points(new) if new == block else new
        if new != block:
            editing.edit(bench, lambda scene: edits.with_block(scene, new, block.id), gesture())
            if new.id != block.id and bench.chosen_block is None:
                bench.select(block=new.id)

    def _shape(self, block: Block) -> Block:
        """Draw every field before any change is made, since a change may be refused."""
        if block.shape == "round":
            circle = dict(
                zip(("x", "y", "radius"), (*block.rect.centre, block.width / 2), strict=True)
            )
            changed = self._numbers("Centre", "block", {"x": circle["x"], "y": circle["y"]})
            if changed := changed | self._numbers("Radius", "block", {"radius": circle["radius"]}):
                x, y, radius = (circle | changed).values()
                return block.replace(
                    x=x - radius, y=y - radius, width=2 * radius, height=2 * radius
                )
            return block
        changed = {}
        if rect := own_rect(block):
            changed = self._numbers("Corner", "block", {"x": rect.x, "y": rect.y})
            changed |= self._numbers("Size", "block", {"width": rect.width, "height": rect.height})
        turned = self._numbers("Angle", "block", {"angle": reshaping.angle_of(block)}, 1.0)
        imgui.same_line()
        tip = "It rounds the corners" if rect else "It adds this much all round"
        room = imgui.get_content_region_avail().x
        rounded = self._fields.number("block radius", block.radius, room, 0.1, "radius", tip)
        if rect and changed:
            return reshaping.with_own_rect(block, rect._replace(**changed))
        if turned:
            is_snapped = imgui.get_io().key_shift and imgui.is_any_mouse_down()
            angle = snap_angle(turned["angle"]) if is_snapped else turned["angle"]
            return reshaping.with_angle(block, angle)
        return block if rounded is None else reshaping.with_radius(block, max(0.0, rounded))

    def _points(self, block: Block) -> Block:
        new, points = block, block.points
        widgets.heading("Points")
        for number, point in enumerate(points[:_MOST_POINTS]):
            changed = self._numbers(str(number + 1), f"point {number + 1}", point._asdict())
            with self._bench.messages.reporting():
                if changed:
                    new = reshaping.with_point(block, number, point._replace(**changed))
        if len(points) > _MOST_POINTS:
            imgui.text_disabled(f"And {len(points) - _MOST_POINTS} more, on the canvas")
        with self._bench.messages.reporting():
            if widgets.button(f"{Icon.ADD} Point##add point", "Add one after the last"):
                new = reshaping.with_edge_split(block, len(points) - 1)
        imgui.same_line()
        with self._bench.messages.reporting():
            tip = "A right click on the canvas removes any other"
            if widgets.button("Remove the last##remove point", tip, enabled=len(points) > 2):
                new = reshaping.without_point(block, len(points) - 1)
        return new

    def _scene(self) -> None:
        bench, scene = self._bench, self._bench.scene
        widgets.heading("Scene")
        widgets.caption("Title", _CAPTION)
        imgui.set_next_item_width(-1)
        retitled, title = imgui.input_text("##title", scene.title)
        widgets.mark("title")
        if retitled:
            editing.amend(bench, lambda scene: scene.replace(title=title), gesture())
        if length := self._numbers("Frames", "scene", {"frames": scene.frames}, 1.0):
            editing.amend(bench, lambda scene: _lasting(scene, round(length["frames"])), gesture())
        imgui.same_line()
        if widgets.checkbox(
            "y is up", scene.y_axis == "up", "Flips the drawing, and nothing else"
        ) != (scene.y_axis == "up"):
            editing.amend(
                bench, lambda scene: scene.replace(y_axis="down" if scene.y_axis == "up" else "up")
            )
        if widgets.checkbox("Speed may change", scene.rules.speed == "free", "For the referee") != (
            scene.rules.speed == "free"
        ):
            speed = "constant" if scene.rules.speed == "free" else "free"
            editing.amend(
                bench, lambda scene: scene.replace(rules=Rules(speed, scene.rules.ignore))
            )
        self._arena()
        if changed := self._numbers("Gravity", "gravity", scene.gravity._asdict(), 0.01):
            gravity = scene.gravity._replace(**changed)
            editing.edit(bench, lambda scene: edits.with_gravity(scene, gravity), gesture())
        if len(scene.balls) > 1 or scene.balls_collide:
            collide = widgets.checkbox("Balls collide", scene.balls_collide)
            if collide != scene.balls_collide:
                editing.edit(bench, lambda scene: scene.replace(balls_collide=collide))

    def _arena(self) -> None:
        bench, arena = self._bench, self._bench.scene.arena
        new, y_up = arena, bench.camera.y_up
        if widgets.checkbox("Walls", arena is not None) != (arena is not None):
            view = bench.camera.area.grown(-bench.camera.area.width * 0.08)
            new = None if arena else Arena(Rect(*(float(round(number)) or 1.0 for number in view)))
        if arena and new:
            for side in ("left", "right", "top", "bottom"):
                imgui.same_line()
                letter, name = side_name(side, y_up)[0].upper(), wall_name(side, y_up).capitalize()
                is_closed = side not in arena.open
                if widgets.checkbox(f"{letter}##{side}", is_closed, name) != is_closed:
                    new = dataclasses.replace(arena, open=tuple(sorted({*arena.open} ^ {side})))
            changed = self._numbers("Corner", "arena", {"x": arena.rect.x, "y": arena.rect.y})
            changed |= self._numbers(
                "Size", "arena", {"width": arena.rect.width, "height": arena.rect.height}
            )
            thick = self._numbers("Walls", "arena", {"thick": arena.thickness})
            rect, thickness = arena.rect._replace(**changed), thick.get("thick", new.thickness)
            new = Arena(rect, new.open, thickness)
        if new != arena:
            editing.edit(bench, lambda scene: edits.with_arena(scene, new), gesture())
