"""Use the controller as a window would, with no window."""

from carom import Rect, Vec
from carom_visualizer.controller.controller import Controller
from carom_visualizer.sources import open_source
from carom_visualizer.workbench.settings import Settings
from tools.waiting import wait_for


class Shell:
    def __init__(self):
        self.text, self.fullscreen = "", False

    def clipboard(self):
        return self.text

    def set_clipboard(self, text):
        self.text = text

    def set_fullscreen(self, on):
        self.fullscreen = on


class Hands(Controller):
    def __init__(self, source="corner", solver=None):
        opened = open_source(source) if isinstance(source, str) else source
        self.shell = Shell()
        super().__init__(opened, opened.solver(solver), self.shell, Settings())
        self.frame()

    def frame(self, seconds=1 / 60):
        self.place(Rect(0, 0, 680, 610))
        self.poll()
        self.tick(seconds)
        return self.figure()

    def until(self, condition, seconds=60):
        wait_for(condition, self.frame, self, seconds)

    def rest(self):
        """Wait until the user's game has answered everything."""
        own, jobs = self.own_game, self.debugger.jobs
        for _ in range(2):  # an answer may lead to another question
            self.frame()
            self.until(lambda: not (own.is_busy or own.paths.dragged or jobs.current))

    def saved(self, edit, *arguments):
        """Edit the game's code, and wait for the check."""
        link = self.own_game.link
        edit(*arguments)
        self.until(lambda: self.own_game.link is not link)
        self.rest()

    def looks(self, count=3):
        """Let the watcher look at the disk so many times."""
        for _ in range(count):
            self.watcher._next_look = 0
            self.frame()

    def keys(self, *chords):
        for chord in chords:
            self.key(chord)
            self.frame()

    def at(self, point):
        return self.bench.camera.to_screen(point)

    def drag(self, start, end, release=True):
        """From one point of the scene to another."""
        start, end = self.at(start), self.at(end)
        self.pointer.press(start)
        for place in ((start + end) / 2, end):
            self.pointer.move(place)
            self.frame()
        if release:
            self.pointer.release()
            self.frame()

    def move_ball(self, by=(-10, -5), release=True):
        place = self.bench.chosen_ball.position
        self.drag(place, place + Vec(*by), release)

    def click(self, place, button=0):
        """At a place on the canvas."""
        self.pointer.press(place, button)
        self.pointer.release()
        self.frame()

    def choose(self, *titles):
        """From the canvas's menu, and then from each submenu."""
        menu = self.canvas_menu()
        for title in titles:
            command = next(one for one in menu if one and one.title == title)
            menu = command.submenu() if command.submenu else command.action()
        self.frame()

    @property
    def said(self):
        message = self.bench.messages.current
        return message.text if message else ""

    @property
    def asked(self):
        return self.prompts.current and self.prompts.current.title
