"""The game, and the ways between it and the debugger."""

from collections.abc import Callable, Sequence

from carom import Rect, Scene, Vec
from carom.plugin import FileSolver, Picked, pick_solver
from carom.plugin.live import make_world
from carom_visualizer.controller.lesson_mode import LessonMode
from carom_visualizer.controller.prompts import Action
from carom_visualizer.figure.camera import Camera
from carom_visualizer.play.game import Game
from carom_visualizer.play.setup import levels
from carom_visualizer.play.tape import Played
from carom_visualizer.sources import Source
from carom_visualizer.workbench import editing, navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import Document

_KEY_CROSSING = 0.9
"""Seconds that the keys take to carry the paddle across the arena."""


class GameMode:
    def __init__(
        self, bench: Workbench, leave_for: Callable[[Action], None], lessons: LessonMode
    ) -> None:
        """`leave_for` asks about the open work, and keeps the way back to it."""
        self._bench, self._leave_for, self._lessons = bench, leave_for, lessons
        self.game: Game | None = None
        self.active = self.freezes_at_fault = False
        self._frozen: Played | None = None

    def set_freezing(self, at_fault: bool) -> None:
        self.freezes_at_fault = at_fault

    def start(self, scenes: Sequence[Scene], solver: Picked) -> None:
        self._lessons.leave()
        self.game, self.active, self._frozen = Game(scenes, solver, make_world), True, None
        self._bench.document.mark_saved()
        self._bench.messages.clear()
        self._bench.set_playhead(playing=False)

    def try_exercise(self, scenes: Sequence[Scene]) -> None:
        """Play with the code that has just passed. The lesson stays, to come back to."""
        course = self._lessons.course
        if course and course.trial and course.met:
            self.game, self.active = Game(scenes, course.trial.solver, make_world), True

    @property
    def is_in_a_lesson(self) -> bool:
        return self._lessons.course is not None

    def leave(self) -> None:
        self.active = False

    @property
    def _is_frozen_here(self) -> bool:
        return self._frozen is not None and self._bench.document.source.recording is self._frozen

    def enter(self) -> None:
        """Back into the game if it is frozen, and else into a new one."""
        self.play_on() if self._is_frozen_here else self.new_game()

    def new_game(self) -> None:
        solver = self._bench.revision.plugin or pick_solver("exact")
        self._leave_for(lambda: self.start(levels(), solver))

    def play_on(self) -> None:
        bench, game = self._bench, self.game
        bench.messages.clear()
        with bench.messages.reporting():
            if game and self._frozen and bench.run is self._frozen:
                game.resume(self._frozen, bench.frame)
                self.active = True
                return
            scene = bench.run.scene_at(bench.frame)
            solver = bench.revision.plugin or pick_solver(editing.scene_on_show(bench).solver)
            if game and self._is_frozen_here:  # a frozen game that has been edited
                game.restart_from(scene, solver)
                self.active = True
            else:
                self._leave_for(lambda: self.start([scene], solver))

    def freeze(self) -> None:
        """Open the last minute in the debugger: at the fault, if there was one."""
        game, bench = self.game, self._bench
        assert game
        if self.is_in_a_lesson:
            self.active = False
            if game.error:
                bench.messages.say(f"Your code failed in the game. {game.error}", is_error=True)
            return
        self.active, played = False, game.played()
        self._frozen, plugin = played, game.solver if isinstance(game.solver, FileSolver) else None
        bench.open(Document(Source("game", played.scene, played), plugin))
        bench.go(played.last_frame)
        bench.analysis.work(played.last_frame, played.last_frame, 1.0)
        navigation.fit(bench)
        if game.fault and bench.analysis.faults:
            navigation.go_to_finding(bench, bench.analysis.faults[-1])
        if game.error:
            bench.messages.say(f"The solver failed. {game.error}", is_error=True)
        else:
            bench.messages.say(
                f"Frozen{' at a fault' * bool(game.fault)}. Scrub the last minute; "
                "P plays on from the frame on show."
            )

    def camera(self, rect: Rect) -> Camera:
        assert self.game
        area = self.game.arena.rect
        return Camera.showing(
            area.grown(max(area[2:]) * 0.04), rect, self.game.scene.y_axis == "up"
        )

    def steer(self, camera: Camera, pointer: Vec | None, keys: Vec, seconds: float) -> None:
        """`pointer` is where it has just moved to, and `keys` the way that the arrows point."""
        game = self.game
        assert game
        target = camera.to_scene(pointer)[game.axis] if pointer else game.target
        across = game.arena.rect[2 + game.axis]
        game.target = target + camera.turned(keys)[game.axis] * across * seconds / _KEY_CROSSING

    def serve(self) -> None:
        assert self.game
        self.game.serve()

    def advance(self, seconds: float) -> None:
        game = self.game
        assert game
        game.watching = self.freezes_at_fault and not self.is_in_a_lesson
        game.advance(seconds)
        if game.fault or game.error:
            self.freeze()
