"""Let the user click a game's ball, bricks or paddles in its picture, if Carom took others."""

import dataclasses
from collections.abc import Callable
from typing import NamedTuple

from carom import Rect, Vec
from carom_games.game import Game
from carom_games.recording.watched_run import WatchedRun
from carom_games.things import Thing, find_things, hint_for
from carom_visualizer.controller.debugging.jobs import Bar, Job, Jobs
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.draw_game import draw_game_picture
from carom_visualizer.figure.kept_labels import LabelMemory
from carom_visualizer.figure.look import Look
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.figure.text import without_maths
from carom_visualizer.workbench.game_answers import GamePicture
from carom_visualizer.workbench.game_link import picture_of

ROLES = {
    "ball": ("the ball", "ball"),
    "blocks": ("a brick", "bricks"),
    "paddles": ("each paddle", "paddles"),
}
"""By the name of its hint: what to click, and what that is then taken for."""
_REACH = 5
"""On the screen, so that a thin thing can be clicked."""


class _Scene(NamedTuple):
    role: str
    game: Game
    things: list[Thing]
    window: Rect
    y_up: bool
    picture: GamePicture | None
    by_hand: bool


class PartPicker:
    def __init__(self, jobs: Jobs, play: Callable[[Game, bool], None]) -> None:
        self._jobs, self._play = jobs, play
        self._scene: _Scene | None = None
        self.chosen: list[Thing] = []
        self.hovered: Thing | None = None
        self._rect = Rect(0, 0, 800, 600)

    @property
    def is_active(self) -> bool:
        return self._scene is not None

    @property
    def things(self) -> list[Thing]:
        return self._scene.things if self._scene else []

    @property
    def prompt(self) -> str:
        assert self._scene
        return f"Click {ROLES[self._scene.role][0]} of {self._scene.game.name}"

    def start(self, role: str, run: WatchedRun, game: Game, frame: int) -> None:
        def work(job: Job) -> _Scene:
            things, capture = find_things(run, job.game, frame)
            assert capture.window
            window, picture = Rect(*capture.window.rect), picture_of(capture, run.layout)
            return _Scene(role, game, things, window, capture.window.y_up, picture, run.by_hand)

        self._jobs.start(game, f"Looking at {game.name}…", work, self._begin)

    def _begin(self, scene: _Scene | None = None) -> None:
        self._scene, self.chosen, self.hovered = scene, [], None

    def cancel(self) -> None:
        self._begin()

    @property
    def bar(self) -> Bar | None:
        if (scene := self._scene) is None:
            return None
        if not self.chosen:
            return Bar("Click one of the things that are outlined.", {"Cancel": self.cancel})
        words = f"The {ROLES[scene.role][1]}: {hint_for(self.chosen)}"
        return Bar(words, {"Play again with this": self._use, "Cancel": self.cancel})

    def _use(self) -> None:
        scene, hint = self._scene, hint_for(self.chosen)
        assert scene
        self.cancel()
        game = dataclasses.replace(scene.game, hints={**scene.game.hints, scene.role: hint})
        self._play(game, scene.by_hand)

    @property
    def camera(self) -> Camera:
        assert self._scene
        window = self._scene.window
        return Camera.showing(window.grown(window.width * 0.02), self._rect, self._scene.y_up)

    def point_at(self, at: Vec | None) -> None:
        """Take the smallest thing that is there."""
        camera = self.camera
        there = (
            thing
            for thing in self.things
            if at and camera.rect_to_screen(thing.rect).grown(_REACH).contains(at)
        )
        self.hovered = min(there, key=lambda t: t.rect.width * t.rect.height, default=None)

    def click(self) -> None:
        if thing := self.hovered:
            others = [other for other in self.chosen if other.hint != thing.hint]
            self.chosen = others if len(others) < len(self.chosen) else [*others, thing]

    def figure(self, rect: Rect, look: Look) -> Figure:
        scene, self._rect = self._scene, rect
        assert scene
        sketch = Sketch(Figure(rect.right, rect.bottom, look.theme), self.camera, look)
        on_screen, chosen = sketch.camera.rect_to_screen, {thing.hint for thing in self.chosen}
        if scene.picture:
            draw_game_picture(sketch, *scene.picture)
        sketch.box(on_screen(scene.window), edge="block-edge", width=1.0)
        for thing in scene.things:
            is_lit = self.hovered is not None and thing.hint == self.hovered.hint
            role = "pass" if thing.hint in chosen else "ball" if is_lit else None
            sketch.box(on_screen(thing.rect), 0, role, 0.4, role or "text", 2.4 if role else 1.0)
        if self.hovered:
            place = on_screen(self.hovered.rect)
            with sketch.mark("name", "game"):
                sketch.tag(without_maths(self.hovered.hint), place.centre, clearance=place.height)
        sketch.finish(LabelMemory())
        return sketch.figure
