"""Random use of the real window. scripts/soak makes it 10,000 actions."""

import threading
from random import Random

import pytest

from carom_visualizer.presets import presets
from helpers import LONG

ACTIONS = 1000 if LONG else 150
SIZES = [
    (1, 1),
    (40, 700),
    (1280, 30),
    (300, 200),
    (900, 600),
    (1280, 720),
    (1280, 720),
    (1280, 720),
]
TYPED = ["0", "1", "-3", "1e6", "1e-3", "0.5", "300", "nan", "", "é##%s", "1e5"]
# Saving is tested elsewhere. Here it would only litter, or wander over the disk.
LEFT_ALONE = {
    "up",
    "choose",
    "Save",
    "Save as…",
    "Quit",
    "Save a PNG of the figure",
    "Save a PNG of the window",
    "The whole window",
    "Open in my editor",
    "Save my progress…",
    # These start a game, pip or a browser.
    "Debug my game…",
    "go to Debug",
    "The manual",
}


class Monkey:
    """Its events go straight to pyglet's window: through the X server, this would take an hour."""

    def __init__(self, driver, seed):
        from pyglet.window import key, mouse

        self.w, self.random, self.key, self.mouse = driver, Random(seed), key, mouse
        plain = (
            "SPACE LEFT RIGHT RIGHT UP DOWN N N R F Z G M B T C H L P D TAB DELETE ESCAPE "
            "ESCAPE END EQUAL MINUS PAGEDOWN PAGEUP F1"
        )
        self.chords = [(getattr(key, name), 0) for name in plain.split()]
        self.chords += [(getattr(key, name), key.MOD_CTRL) for name in "ZZZYDDECVN"]
        self.chords += [(getattr(key, name), key.MOD_SHIFT) for name in ("N", "B", "LEFT", "RIGHT")]

    def send(self, event, *arguments, frames=1):
        self.w.window.dispatch_event(event, *arguments)
        self.w.frames(frames)

    def pointer(self, event, place, *more):
        self.send(event, place[0], self.w.window.get_size()[1] - place[1], *more)

    def somewhere(self):
        bench, random = self.w.bench, self.random
        ball, rect = bench.chosen_ball, self.w.app.controller.canvas.rect
        places = [(rect.x + random.random() * rect.width, rect.y + random.random() * rect.height)]
        if ball:
            places += map(
                self.w.at,
                (
                    ball.position,
                    ball.position + (ball.radius, 0),
                    ball.position + ball.velocity * bench.stretch_of(bench.selection.ball, ball),
                ),
            )
            if block := bench.run.blocks_at(bench.start_frame).nearest(ball.position):
                places += map(self.w.at, (block.rect.centre, block.rect.corners()[2]))
        return random.choice(places)

    def stroke(self, start, end, button, modifiers=0):
        self.pointer("on_mouse_motion", start, 0, 0)
        self.pointer("on_mouse_press", start, button, modifiers)
        self.pointer("on_mouse_drag", end, 0, 0, button, modifiers)
        if start != end and self.random.random() < 0.1:
            self.press_a_key()
        self.pointer("on_mouse_release", end, button, 0)

    def drag(self):
        button = self.random.choice([self.mouse.LEFT] * 6 + [self.mouse.RIGHT, self.mouse.MIDDLE])
        self.stroke(
            self.somewhere(), self.somewhere(), button, self.random.choice([0, self.key.MOD_SHIFT])
        )

    def click_a_control(self):
        self.w.places.clear()
        self.w.frames()
        if names := sorted(
            name for name in self.w.places.keys() - LEFT_ALONE if not name.startswith("file ")
        ):
            name = self.random.choice(names)
            place = self.w.place(name)
            self.stroke(place, self.random.choice([place, place, place + (60, 0)]), self.mouse.LEFT)
            self.w.frames(2)
            if self.w.app.host.io.want_text_input and not self.w.app.dialog:
                self.send("on_text", self.random.choice(TYPED))
                self.tap(self.key.RETURN)

    def tap(self, symbol, modifiers=0):
        self.send("on_key_press", symbol, modifiers)
        self.send("on_key_release", symbol, 0)

    def press_a_key(self):
        self.tap(*self.random.choice(self.chords))

    def scroll(self):
        self.pointer(
            "on_mouse_scroll", self.somewhere(), 0, self.random.choice([-20, -1, 1, 3, 20])
        )

    def resize(self):
        if not self.w.window.fullscreen:
            self.w.window.set_size(*self.random.choice(SIZES))
        if self.random.random() < 0.2:
            self.w.hide_and_show()

    def change_mode(self):
        app = self.w.app.controller
        self.random.choice(
            [
                app.modes.toggle_presenting,
                lambda: app.modes.learn(str(self.random.randint(1, 9))),
                app.leave_modes,
                app.leave_modes,
                app.panels.reset,
            ]
        )()

    def act(self):
        actions = (
            self.drag,
            self.click_a_control,
            self.press_a_key,
            self.scroll,
            self.resize,
            self.change_mode,
        )
        self.random.choices(actions, (28, 30, 34, 3, 3, 2))[0]()
        if self.w.app.dialog and self.random.random() < 0.6:
            self.tap(self.key.ESCAPE)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(10 if LONG else 2))
def test_no_exception_and_undoing_everything_gives_back_the_first_scene(window, seed, monkeypatch):
    errors = []
    monkeypatch.setattr(threading, "excepthook", errors.append)
    w = window(Random(seed).choice(list(presets())) if seed else "level")
    monkey, bench, undone = Monkey(w, seed), w.bench, 0
    document, first = bench.document, bench.scene
    for count in range(1, ACTIONS + 1):
        monkey.act()
        if bench.document is not document:  # another scene was opened
            document, done = bench.document, bench.document.undo_stack.done
            first = (done[0].revision if done else bench.revision).scene
        if count % 50 == 0:
            while bench.document.undo_stack.done:
                bench.undo()
                undone += 1
            assert bench.scene == first
    assert undone > 10
    assert errors == []
