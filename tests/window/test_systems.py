"""Scaling, screens, the clipboard and the loop, on whichever system runs the tests."""

import copy
import ctypes
import sys

import pytest

import carom
import helpers
from carom import Rect, Vec
from carom_visualizer import system
from carom_visualizer.window import display, win32
from carom_visualizer.workbench.settings import Settings

only_windows = pytest.mark.skipif(sys.platform != "win32", reason="it calls Windows itself")


@pytest.fixture
def monitor(screen):
    """pyglet's screen. Importing the host first sets pyglet's options."""
    from carom_visualizer.window.host import pyglet

    return pyglet.display.get_display().get_default_screen()


@pytest.fixture
def scale_by(monitor, monkeypatch):
    if sys.platform == "win32":  # the title bar and the borders keep the desktop's true scale
        from pyglet.window.win32 import Win32Window

        with_borders, dpi = Win32Window._client_to_window_size, monitor.get_dpi()
        monkeypatch.setattr(
            Win32Window,
            "_client_to_window_size",
            lambda window, width, height, _: with_borders(window, width, height, dpi),
        )
    return lambda scale: monkeypatch.setattr(type(monitor), "get_dpi", lambda _: int(96 * scale))


@pytest.fixture
def run_loop(monkeypatch):
    """Runs the real loop, which turns off pyglet's queue of events for every later window."""

    def run(w, tick):
        monkeypatch.setattr("pyglet.window.Window._enable_event_queue", True)
        w.app.host.run(tick)

    return run


@pytest.mark.parametrize("scale", [1, 1.5])
def test_the_wheel_and_the_buttons_act_under_the_pointer(window, scale_by, scale):
    scale_by(scale)
    w = window(size=(800, 480))
    w.key("Tab", "f")
    units = 1 if system.is_windows() else scale  # on X11 the driver counts pixels
    pointer, zoom = w.at((100, 100)), w.bench.camera.zoom
    w.move(pointer * units)
    w.xdo("click", "--repeat", 2, 4, frames=8)
    assert w.bench.camera.zoom > 1.2 * zoom
    assert (w.at((100, 100)) - pointer).length < 1.5
    w.key("f")
    w.drag(w.at((52, 57)) * units, w.at((40, 70)) * units)
    assert w.bench.scene.balls[0].position == pytest.approx((40, 70), abs=1)


@pytest.mark.parametrize("scale", [1, 1.25, 1.5])
def test_code_of_many_tokens_is_as_wide_as_a_comment(window, scale_by, scale, monkeypatch):
    from imgui_bundle import imgui

    from carom_visualizer.window.panels.source_view import SourceView

    scale_by(scale)
    w, view = window(size=(800, 480)), SourceView()
    lines = ["velocity.y = -velocity.y * speed[0]", "# velocity.y = -velocity.y *spee[0]"]

    def draw_code(*_):
        imgui.set_next_window_size((600, 200))
        imgui.begin("code", flags=imgui.WindowFlags_.no_decoration)
        view.draw(lines, ("game.py", 1), {})
        imgui.end()

    monkeypatch.setattr(w.app, "_debugger_frame", draw_code)
    w.frames(4)

    def right_end(number):
        row = w.places[f"line {number}"]
        box = row.left, row.top + 3, row.left + 500, row.bottom - 3
        pixels = w.screenshot().crop([round(edge * scale) for edge in box]).convert("L")
        return pixels.point(lambda level: 255 * (level > 70)).getbbox()[2]

    assert right_end(1) > 250 * scale
    assert right_end(1) == pytest.approx(right_end(2), abs=2)


def test_the_wheel_tilted_to_the_right_scrolls_to_the_right(window, monkeypatch):
    w, turns = window(), []
    end_frame, io = w.app.host.end_frame, w.app.host.io
    monkeypatch.setattr(
        w.app.host, "end_frame", lambda draw: (turns.append(io.mouse_wheel_h), end_frame(draw))
    )
    w.window.dispatch_event("on_mouse_scroll", 600, 300, 1, 0)
    w.frames(3)
    assert sum(turns) == -1  # ImGui counts left as positive


@pytest.mark.parametrize("scale", [1, 1.5])
def test_leaving_full_screen_gives_back_the_size_and_the_place(window, scale_by, scale):
    scale_by(scale)
    w = window(size=(800, 460))
    w.window.set_location(40, 60)
    w.resize(700, 420)
    for _ in range(2):
        w.key("F5")
        assert w.window.get_framebuffer_size() == (w.window.screen.width, w.window.screen.height)
        w.focus()
        w.key("F5")
        assert (w.window.get_size(), w.window.get_location()) == ((700, 420), (40, 60))
        w.focus()


def test_quitting_from_full_screen_keeps_the_size_of_the_window(window):
    w = window(size=(800, 460))
    w.resize(700, 420)
    w.key("F5")
    assert w.window.fullscreen
    window()
    assert tuple(Settings.load().size) == (700, 420)


@pytest.mark.parametrize(("share", "expected"), [(0.05, 0), (0.3, 0), (0.4, 1), (0.95, 1)])
def test_f5_presents_on_the_screen_that_holds_most_of_the_window(
    window, monitor, monkeypatch, share, expected
):
    """Xvfb has one output, so its two halves stand in for two screens."""
    halves = [copy.copy(monitor), copy.copy(monitor)]
    for number, half in enumerate(halves):
        half.width = monitor.width // 2
        half.x = number * half.width
    w = window(size=(int(0.3 * monitor.width / monitor.get_scale()), 400))
    monkeypatch.setattr(w.window.display, "get_screens", lambda: halves)
    w.window.set_location(int(share * monitor.width), 60)
    w.frames(3)
    w.app.host.set_fullscreen(True)
    w.frames(3)
    assert w.window.get_location() == (halves[expected].x, 0)
    assert w.window.get_framebuffer_size() == (monitor.width // 2, monitor.height)


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 has window managers")
def test_a_window_manager_is_told_not_to_move_the_full_screen_window(window):
    from pyglet.libs.x11 import xlib

    w, hints = window(), xlib.XSizeHints()
    w.key("F5")
    xlib.XGetWMNormalHints(w.window._x_display, w.window._window, hints, ctypes.c_long())
    assert (hints.flags & xlib.USPosition, w.window.visible) == (xlib.USPosition, True)


@only_windows
@pytest.mark.parametrize("scale", [1, 1.5, 2])
@pytest.mark.parametrize("task_bar", ["bottom", "left"])
def test_the_first_window_and_its_title_bar_fit_beside_the_task_bar(
    monitor, scale_by, monkeypatch, scale, task_bar
):
    from carom_visualizer.window.host import Host

    scale_by(scale)
    free = {
        "bottom": Rect(0, 0, monitor.width, monitor.height - 72),
        "left": Rect(90, 0, monitor.width - 90, monitor.height),
    }[task_bar]
    monkeypatch.setattr(win32, "work_area", lambda _: free)
    host = Host()
    try:
        host.window.dispatch_events()
        outline, inside = win32.outline(host.window), Vec(*host.window.get_framebuffer_size())
        assert all(map(free.contains, outline.corners()))
        assert 0 < outline.height - inside.y < 100
        assert inside.x > min(1440 * scale, free.width) - 50
    finally:
        host.close()


@only_windows
def test_a_window_that_fits_keeps_its_size(window):
    w = window(size=(800, 500))
    assert w.window.get_size() == (800, 500)
    area = win32.work_area(w.window)
    assert 0.8 * w.window.screen.height < area.height <= w.window.screen.height


def test_no_buffer_is_swapped_in_undrawn_while_the_window_is_resized(window, run_loop, monkeypatch):
    import pyglet

    w, swaps = window(), []
    monkeypatch.setattr(w.window, "flip", lambda: swaps.append(1))
    monkeypatch.setattr(pyglet.app.platform_event_loop, "set_timer", lambda *_: None)
    run_loop(w, lambda: False)
    pyglet.app.event_loop._blocking_timer()  # Windows calls this while an edge is held
    assert swaps == []
    w.frames()
    assert swaps == [1]


def test_an_error_in_a_frame_ends_the_loop_though_the_system_called_for_it(
    window, run_loop, monkeypatch
):
    import pyglet

    w, loop, lost = window(), pyglet.app.event_loop, []
    idle = loop.idle

    def idle_as_a_callback():
        try:
            return idle()
        except ZeroDivisionError as error:  # ctypes would print it, and go on
            lost.append(error)
            loop.exit()
            return 0

    monkeypatch.setattr(loop, "idle", idle_as_a_callback)
    with pytest.raises(ZeroDivisionError):
        run_loop(w, lambda: 1 / 0)
    assert lost == []


def test_a_scene_with_emoji_is_copied_and_pasted_whole(window):
    title = "Bricks " + "🧱" * 20
    scene = helpers.scene([1, 2], [3, 4], title=title)
    carom.save(scene, "a.toml")
    w = window("a.toml")
    w.app.host.set_clipboard(title + "!")
    assert w.paste_elsewhere() == title + "!"
    w.key("ctrl+c")
    text = w.paste_elsewhere()
    assert (carom.loads(text).title, carom.loads(text).balls) == (title, scene.balls)
    w.copy_elsewhere(text.replace("Bricks", "🎾 Balls").replace("\n", "\r\n"))
    w.key("ctrl+v")
    assert w.bench.scene.title == title.replace("Bricks", "🎾 Balls")


def test_what_was_copied_can_be_pasted_after_f5(window):
    w = window()
    w.app.host.set_clipboard("café")
    w.key("F5")
    assert w.paste_elsewhere() == "café"
    w.copy_elsewhere("newer")


def test_half_an_emoji_does_not_reach_the_clipboard_or_come_from_it(window, monkeypatch):
    w = window()
    w.app.host.set_clipboard("a\ud83eb")
    assert w.paste_elsewhere() == "a?b"
    monkeypatch.setattr(w.window, "get_clipboard_text", lambda: "c\ud83ed")
    assert w.app.host.clipboard() == "c?d"


def test_an_emoji_is_typed_though_windows_sends_it_in_halves(window):
    w = window()
    w.key("t")
    w.frames(3)
    for unit in "a\ud83e\uddf1\uddf1b\ud83ec":
        w.window.dispatch_event("on_text", unit)
    w.frames(3)
    assert w.bench.scene.notes[0].text == "a🧱bc"


@pytest.mark.parametrize(
    ("name", "has_runtime", "error", "said"),
    [
        ("windows", False, ImportError("DLL load failed"), "Visual C++"),
        ("windows", True, ImportError("DLL load failed"), "(DLL load failed). Install Carom again"),
        ("macos", True, ImportError("wrong architecture"), "Install Carom again"),
        ("linux", True, ModuleNotFoundError("No module named 'imgui_bundle'"), "Install Carom"),
        ("linux", True, ImportError("libGL.so.1"), "needs OpenGL 3.3"),
    ],
)
def test_a_library_that_does_not_load_is_not_blamed_on_the_graphics_driver(
    monkeypatch, name, has_runtime, error, said
):
    monkeypatch.setattr(system, "is_windows", lambda: name == "windows")
    monkeypatch.setattr(system, "is_macos", lambda: name == "macos")
    monkeypatch.setattr(win32, "has_cpp_runtime", lambda: has_runtime)
    message = str(display.not_loaded(error))
    assert said in message
    assert ("OpenGL" in message) == ("OpenGL" in said)
