"""The events that pyglet's Cocoa code sends, given to a real window on another system."""

import signal
import sys
from types import SimpleNamespace

import pytest

import carom
from carom_visualizer import system
from carom_visualizer.presets import find_preset


class Mac:
    def __init__(self, driver):
        from pyglet.window import key

        self.w, self.key, self.modifiers = driver, key, 0
        self.flags = {
            "LCOMMAND": key.MOD_COMMAND,
            "LSHIFT": key.MOD_SHIFT,
            "LCTRL": key.MOD_CTRL,
            "CAPSLOCK": key.MOD_CAPSLOCK,
        }

    def send(self, *event):
        self.w.window.dispatch_event(*event)
        self.w.frames(4)

    def down(self, *names):
        for name in names:
            self.modifiers |= self.flags.get(name, 0)
            self.send("on_key_press", getattr(self.key, name), self.modifiers)

    def up(self, *names):
        for name in names:
            self.modifiers &= ~self.flags.get(name, 0)
            if name in self.flags or not self.modifiers & self.key.MOD_COMMAND:
                self.send("on_key_release", getattr(self.key, name), self.modifiers)

    def chord(self, *names):
        self.down(*names)
        self.up(*reversed(names))

    def is_idle(self):
        """Whether drawing stops, once the pause after the last input is over."""
        host = self.w.app.host
        self.w.frames(4)
        host._awake_until = 0
        self.w.frames(4)
        return not host.awake


@pytest.fixture
def mac(window, monkeypatch):
    monkeypatch.setattr(system, "is_macos", lambda: True)
    carom.save(find_preset("corner").scene, "a.toml")
    return Mac(window("a.toml"))


def test_each_cmd_s_saves(mac):
    for x in (50, 55):
        mac.w.enter("ball x", str(x))
        mac.chord("LCOMMAND", "S")
        assert (carom.load("a.toml").balls[0].x, mac.w.bench.unsaved) == (x, False)


def test_each_z_undoes_one_edit_however_long_cmd_is_held(mac):
    from imgui_bundle import imgui

    for x in (41, 42, 43, 44):
        mac.w.enter("ball x", str(x))
    mac.down("LCOMMAND")
    for expected in (43, 42):
        mac.chord("Z")
        until = imgui.get_time() + 2 * mac.w.app.host.io.key_repeat_delay
        mac.w.until(lambda until=until: imgui.get_time() > until)
        assert mac.w.bench.scene.balls[0].x == expected
    mac.chord("LSHIFT", "Z")
    mac.up("LCOMMAND")
    assert mac.w.bench.scene.balls[0].x == 43
    assert mac.is_idle()


def test_cmd_is_imguis_ctrl_and_ctrl_is_not(mac):
    io = mac.w.app.host.io
    mac.down("LCOMMAND")
    assert (io.key_ctrl, io.key_super) == (True, False)
    mac.up("LCOMMAND")
    mac.down("LCTRL")
    assert (io.key_ctrl, io.key_super) == (False, True)


def test_cmd_selects_copies_and_pastes_in_a_text_field(mac):
    mac.chord("T")
    mac.send("on_text", "ab")
    for letter in "ACVV":
        mac.chord("LCOMMAND", letter)
    assert (mac.w.app.host.clipboard(), mac.w.bench.scene.notes[0].text) == ("ab", "abab")


def test_a_key_that_is_let_go_after_cmd_goes_down_does_not_stay_held(mac):
    mac.down("RIGHT")
    assert not mac.is_idle()
    mac.down("LCOMMAND")
    mac.up("RIGHT", "LCOMMAND")
    assert mac.is_idle()


def test_a_sign_is_known_by_its_shifted_name(mac):
    before = mac.w.bench.frame
    mac.down("LSHIFT")
    mac.w.window.dispatch_event("on_key_press", mac.key.GREATER, mac.modifiers)
    mac.up("GREATER", "LSHIFT")
    assert mac.w.bench.frame == before + 10


def test_a_sign_that_goes_up_under_another_name_does_not_stay_held(mac):
    mac.down("LSHIFT", "EQUAL")  # on a German keyboard, = is Shift+0
    mac.up("LSHIFT", "_0")
    assert mac.is_idle()


def test_caps_lock_which_stays_down_while_it_is_on_does_not_keep_the_window_drawing(mac):
    mac.down("CAPSLOCK")
    mac.send("on_key_press", None, mac.modifiers)  # a letter that pyglet has no name for
    assert mac.is_idle()


def test_cmd_is_let_go_when_cmd_tab_takes_the_keyboard_away(mac):
    mac.down("LCOMMAND")
    mac.send("on_deactivate")
    assert not mac.w.app.host.io.key_ctrl


def test_scrolling_up_zooms_in(mac):
    mac.w.move(mac.w.at((100, 100)))
    zoom, (x, y) = mac.w.bench.camera.zoom, mac.w.at((100, 100))
    mac.send("on_mouse_scroll", x, mac.w.window.height - y, 0.0, -1.0)  # it is -deltaY
    assert mac.w.bench.camera.zoom > zoom


def test_the_loop_is_given_an_interval_for_its_timer(mac, monkeypatch):
    intervals = []
    monkeypatch.setattr("pyglet.app.run", intervals.append)
    mac.w.app.host.run(lambda: False)
    assert intervals == [1 / 60]


@pytest.fixture
def app_delegate(screen, monkeypatch):
    """Stands in for pyglet's Objective-C class. Gives its methods, by selector and encoding."""
    from carom_visualizer.window import cocoa

    methods = {}

    def method(encoding):
        return lambda code: methods.setdefault((code.__name__.replace("_", ":"), encoding), code)

    implementation = SimpleNamespace(_AppDelegate=SimpleNamespace(method=method))
    module = SimpleNamespace(_AppDelegate_Implementation=implementation)
    monkeypatch.setitem(sys.modules, "pyglet.app.cocoa", module)
    monkeypatch.setattr(cocoa, "is_in_use", lambda: True)
    monkeypatch.setattr(cocoa, "_quit_handlers", [])
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    yield methods
    for number, handler in handlers.items():
        signal.signal(number, handler)


def test_quit_asks_about_unsaved_work_in_the_latest_window(app_delegate, window):
    window()
    w = window()
    w.enter("ball x", "50")
    assert app_delegate["applicationShouldTerminate:", "Q@"](None, None) == 0  # NSTerminateCancel
    w.frames(4)
    assert (bool(w.app.dialog), w.app.quitting) == (True, False)
    w.click("Don't save")
    assert w.app.quitting
    assert signal.getsignal(signal.SIGINT) == signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def frame(x, y, width, height):
    size = SimpleNamespace(width=width, height=height)
    return lambda: SimpleNamespace(origin=SimpleNamespace(x=x, y=y), size=size)


def test_f5_covers_a_screen_that_is_above_the_main_one(app_delegate):
    from carom_visualizer.window import screens

    main = SimpleNamespace(x=0, y=0, width=1440, height=900)
    above = SimpleNamespace(x=-200, y=-1080, width=1920, height=1080)
    above.get_nsscreen = lambda: SimpleNamespace(frame=frame(-200, 900, 1920, 1080))
    origins = []
    window = SimpleNamespace(
        _nswindow=SimpleNamespace(frame=frame(100, 1000, 800, 600), setFrameOrigin_=origins.append),
        display=SimpleNamespace(get_screens=lambda: [main, above], get_default_screen=lambda: main),
        get_size=lambda: (800, 600),
        set_fullscreen=lambda _, screen: setattr(window, "screen", screen),
    )
    screens.enter_fullscreen(window)
    assert window.screen is above
    assert [(origin.x, origin.y) for origin in origins] == [(-200, 900)]
