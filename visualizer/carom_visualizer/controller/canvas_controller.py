"""The parts that the window and a web page share: the canvas, the pointer, lessons and the game."""

from carom_visualizer.controller.canvas import Canvas
from carom_visualizer.controller.game_mode import GameMode
from carom_visualizer.controller.lesson_mode import LessonMode
from carom_visualizer.controller.pointer import Pointer
from carom_visualizer.controller.prompts import Action
from carom_visualizer.lessons.desk import Desk
from carom_visualizer.lessons.progress import ProgressStore
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.code_walk import CodeWalk
from carom_visualizer.workbench.exploring import Explorer
from carom_visualizer.workbench.game_views import GameViews
from carom_visualizer.workbench.own_game import OwnGame


class CanvasController:
    def __init__(self, bench: Workbench, store: ProgressStore, desk: Desk) -> None:
        self.bench = bench
        self.own_game = own = OwnGame(bench)
        self.views = views = GameViews(bench, own)
        self.explorer, self.lessons = Explorer(bench), LessonMode(bench, store, desk)
        self.walk = CodeWalk(bench, own)
        self.canvas = Canvas(bench, self.explorer, self.walk, self.lessons, own, views)
        self.pointer = Pointer(bench, self.canvas, self.explorer, own, views)
        self.play = GameMode(bench, self._leave_for, self.lessons)

    def _leave_for(self, then: Action) -> None:
        """Only the window has files, and so work to lose."""
        then()

    def tick(self, seconds: float) -> bool:
        """Let time pass. True while the picture will go on changing by itself."""
        if self.play.active:
            self.play.advance(seconds)
            return True
        return navigation.play(self.bench, seconds) | self.explorer.tick() | self.lessons.tick()
