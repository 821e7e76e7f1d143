"""The game on screen, and the ways between it and the debugger."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from carom import Block, Rect, Scene, Vec
from carom.plugin import FileSolver, Picked, pick_solver
from carom.plugin.live import make_world
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.draw_blocks import draw_arena
from carom_visualizer.figure.primitives import Box, Figure
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.text import Span, line_width
from carom_visualizer.play.game import Game
from carom_visualizer.play.setup import levels
from carom_visualizer.play.tape import Played
from carom_visualizer.sources import Source
from carom_visualizer.window import banners, widgets
from carom_visualizer.window.docking import begin_fixed
from carom_visualizer.window.painter import paint
from carom_visualizer.window.panels.inspector import solver_choice
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench import navigation

if TYPE_CHECKING:
    from carom_visualizer.window.app import App

_BAR = 46
_KEY_CROSSING = 0.9
"""Seconds that the keys take to carry the paddle across the arena."""
_PROMPTS = {
    "serve": ("Space to serve", "Move with the mouse, or Left and Right"),
    "cleared": ("Level cleared", "Space for the next"),
    "won": ("You cleared it all", "Space to play again"),
    "over": ("Game over", "Space to play again, or Esc to look back"),
}


def _draw_brick(sketch: Sketch, block: Block) -> None:
    """Bolder than in the debugger, where lines go over them. Pips count a tough one's health."""
    rect = sketch.camera.rect_to_screen(block.rect)
    rect = rect.grown(-min(1.5, rect.width / 8, rect.height / 8))
    radius = rect.width / 2 if block.shape == "round" else min(3.0, rect.height / 4)
    if block.health is None:
        sketch.box(rect, radius, "block", 1.0, "block-edge", 2.0)
        return
    sketch.box(rect, radius, block.color or "muted", 0.9)
    if 1 < block.health < rect.width / 8:
        pips = [
            rect.centre + (8 * (count - (block.health - 1) / 2), 0) for count in range(block.health)
        ]
        sketch.dots(pips, "background", 2.2, 0.8)


class PlayScreen:
    def __init__(self, app: App) -> None:
        self.app = app
        self.game: Game | None = None
        self.active = self.watching = False
        self._frozen: Source | None = None

    def start(self, scenes: Sequence[Scene], solver: Picked) -> None:
        self.game, self.active, self._frozen = Game(scenes, solver, make_world), True, None
        self.app.course = self.app.bench.message = None
        self.app.bench.playhead.playing = False

    def enter(self) -> None:
        """Back into the game if it is frozen, and else into a new one."""
        self.play_on() if self.app.bench.source is self._frozen else self.new_game()

    def new_game(self) -> None:
        solver = self.app.bench.document.plugin or pick_solver("exact")
        self.app.documents.unless_unsaved(lambda: self._drop_work_and_start(levels(), solver))

    def _drop_work_and_start(self, scenes: Sequence[Scene], solver: Picked) -> None:
        self.app.bench.saved, self.app.bench.never_saved = self.app.bench.document, False
        self.start(scenes, solver)

    def leave(self) -> None:
        self.active = False

    def freeze(self) -> None:
        """Open the last minute in the debugger: at the fault, if there was one."""
        game, bench = self.game, self.app.bench
        assert game
        played = game.played()
        self.active, self._frozen = False, Source("game", played.scene, played)
        bench.open(self._frozen, game.solver if isinstance(game.solver, FileSolver) else None)
        bench.go(played.last_frame)
        bench.analysis.work(played.last_frame, played.last_frame, 1.0)
        navigation.fit(bench)
        faults = [finding for finding in bench.findings if finding.severity == "fault"]
        if game.fault and faults:
            navigation.go_to_finding(bench, faults[-1])
        if game.error:
            bench.say(f"The solver failed. {game.error}", is_error=True)
        else:
            bench.say(
                f"Frozen{' at a fault' * bool(game.fault)}. Scrub the last minute; "
                "P plays on from the frame on show."
            )

    def play_on(self) -> None:
        bench, game = self.app.bench, self.game
        bench.message = None
        with bench.reporting():
            if game and isinstance(bench.run, Played):
                game.resume(bench.run, bench.frame)
                self.active = True
                return
            scene = bench.run.scene_at(bench.frame)
            solver = bench.document.plugin or pick_solver(bench.editable().solver)
            if game and bench.source is self._frozen:  # a frozen game that has been edited
                game.solver, game.fault, game.error = solver, None, None
                game.tape.clear()
                game.begin(scene)
                self.active = True
            else:
                self.app.documents.unless_unsaved(
                    lambda: self._drop_work_and_start([scene], solver)
                )

    def frame(self, seconds: float, rect: Rect) -> None:
        game = self.game
        assert game
        field = Rect(rect.x, rect.y + _BAR, rect.width, max(1.0, rect.height - _BAR))
        area = game.arena.rect
        camera = Camera.showing(area.grown(max(area[2:]) * 0.04), field, game.scene.y_axis == "up")
        frozen = self._bar(game, rect._replace(height=_BAR))
        if not self.app.dialog:
            frozen |= self._take_input(game, camera, seconds)
            game.watching = self.watching
            game.advance(seconds)
        self._draw(game, camera)
        self.app.exports.tick()
        if frozen or game.fault or game.error:
            self.freeze()

    def _take_input(self, game: Game, camera: Camera, seconds: float) -> bool:
        io, down, pressed = imgui.get_io(), imgui.is_key_down, imgui.is_key_pressed
        if (
            (io.mouse_delta.x or io.mouse_delta.y)
            and imgui.is_mouse_pos_valid()
            and not io.want_capture_mouse
        ):
            game.target = camera.to_scene((io.mouse_pos.x, io.mouse_pos.y))[game.axis]
        keys = Vec(
            down(imgui.Key.right_arrow) - down(imgui.Key.left_arrow),
            down(imgui.Key.down_arrow) - down(imgui.Key.up_arrow),
        )
        game.target += (
            camera.turned(keys)[game.axis]
            * game.arena.rect[2 + game.axis]
            * seconds
            / _KEY_CROSSING
        )
        if pressed(imgui.Key.space, False) or (
            imgui.is_mouse_clicked(0) and not io.want_capture_mouse
        ):
            game.serve()
        if pressed(imgui.Key.f12, False):
            self.app.exports.save_window()
        if pressed(imgui.Key.f5, False) or pressed(imgui.Key.f11, False):
            self.app.toggle_presenting()
        if io.key_ctrl and pressed(imgui.Key.q, False):
            self.app.ask_to_quit()
        return pressed(imgui.Key.escape, False) or pressed(imgui.Key.d, False)

    def _bar(self, game: Game, rect: Rect) -> bool:
        frozen = False
        if begin_fixed("game bar", rect):
            frozen = widgets.button(
                f"{Icon.PAUSE}  Freeze and debug (Esc)##Freeze",
                "Open the last minute in the debugger",
            )
            imgui.same_line(0, 16)
            widgets.caption("Solver", 48)
            if (
                picked := solver_choice(game.solver.name, 170, with_files=False)
            ) and picked != game.solver.name:
                game.change_solver(pick_solver(picked))
            imgui.same_line(0, 16)
            self.watching = widgets.checkbox(
                "Freeze at a fault", self.watching, "Try it under clamp-dot"
            )
            score, lives, level = game.tally
            words = (
                f"Level {level + 1} of {len(game.levels)}       Lives {lives}       Score {score:,}"
            )
            imgui.same_line(
                max(
                    imgui.get_item_rect_max().x + 16,
                    rect.width - imgui.calc_text_size(words).x - 28,
                )
            )
            widgets.text(words, bold=True, wrapped=False)
        imgui.end()
        return frozen

    def _draw(self, game: Game, camera: Camera) -> None:
        look = self.app.bench.look
        figure = Figure(camera.viewport.right, camera.viewport.bottom, look.theme)
        sketch = Sketch(figure, camera, look)
        draw_arena(sketch, game.arena)
        takes = game.tape.latest(9)
        now = takes[-1]
        smooth = (
            game.state == "play"
            and len(takes) > 1
            and not now.event
            and len(takes[-2].balls) == len(now.balls)
        )
        before, share = takes[-2] if smooth else now, game.share_of_step
        for block in now.bricks:
            _draw_brick(sketch, block)
        for was, paddle in zip(before.paddles, now.paddles, strict=False):
            place = camera.rect_to_screen(
                paddle.rect._replace(
                    x=was.x + (paddle.x - was.x) * share, y=was.y + (paddle.y - was.y) * share
                )
            )
            sketch.box(place, min(place[2:]) / 2 if paddle.shape == "round" else 2, "ball")
        for count, take in enumerate(takes[:-1] if smooth else []):
            for ball in take.balls[:12]:
                sketch.ball(ball, fill="ball", fill_alpha=0.02 * (count + 1))
        for was_ball, ball in zip(before.balls, now.balls, strict=True):
            sketch.ball(
                ball.at(was_ball.position + (ball.position - was_ball.position) * share),
                fill="text",
            )
        if game.state in _PROMPTS:
            self._prompt(sketch, game)
        paint(figure.items, look.theme, imgui.get_background_draw_list())
        if (message := self.app.bench.message) and not message.has_expired:
            paint(
                banners.notices(self.app, camera.viewport)[0],
                look.theme,
                imgui.get_foreground_draw_list(),
            )

    @staticmethod
    def _prompt(sketch: Sketch, game: Game) -> None:
        (big, small), view, scale = _PROMPTS[game.state], sketch.view, sketch.scale
        if game.state == "serve" and not game.held:
            big = "Space to play on"
        top = view.y + view.height * 0.6
        sketch.add(
            Box(
                view.centre.x - 190 * scale,
                top - 10 * scale,
                380 * scale,
                98 * scale,
                8,
                "background",
                0.8,
            )
        )
        for span, size, y in (
            (Span(game.scene.title[:40], "ball", True), 14, 0),
            (Span(big, "text", True), 26, 20),
            (Span(small, "muted"), 15, 56),
        ):
            sketch.write(
                [[span]],
                view.centre.x - line_width([span], size * scale) / 2,
                top + y * scale,
                size * scale,
            )
