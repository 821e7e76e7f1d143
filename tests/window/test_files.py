import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

import carom
from carom.files.home import home
from carom_visualizer import shot
from carom_visualizer.presets import find_preset
from carom_visualizer.sources import open_source
from carom_visualizer.workbench import recovery
from carom_visualizer.workbench.settings import Settings
from helpers import write
from tools.driver import desktop


def edited(window, source="corner"):
    w = window(source)
    w.enter("ball x", "50")
    return w


def drop(w, path):
    w.window.dispatch_event("on_file_drop", 400, 300, [str(Path(path).absolute())])
    w.frames(4)


def test_save_and_open_through_the_picker(window):
    w = edited(window)
    w.key("ctrl+s")
    w.type("my scene")
    w.key("Return")
    assert (carom.load("my scene.toml").balls[0].x, w.bench.unsaved) == (50, False)
    w.click("preset face-hit")
    w.key("ctrl+o")
    w.click("file 0")
    w.click("choose")
    assert (w.bench.scene.balls[0].x, w.bench.frame) == (50, 1)


def test_saving_over_another_file_asks_first(window):
    write("corner.toml", "# theirs")
    w = edited(window)
    w.key("ctrl+s", "Return")
    assert Path("corner.toml").read_text() == "# theirs"
    w.click("choose")
    assert carom.load("corner.toml").balls[0].x == 50


def test_replacing_or_closing_unsaved_work_asks_first(window):
    w = edited(window)
    w.click("preset face-hit")
    w.click("Cancel")
    assert w.bench.scene.balls[0].x == 50
    w.window.dispatch_event("on_close")
    w.frames(4)
    assert not w.app.quitting
    w.click("Don't save")
    assert w.app.quitting


def test_a_save_that_fails_loses_nothing_and_does_not_quit(window):
    os.mkdir("gone")
    carom.save(find_preset("corner").scene, "gone/a.toml")
    w = edited(window, "gone/a.toml")
    os.rename("gone", "elsewhere")
    w.key("ctrl+q", "Return")
    assert (w.app.quitting, w.bench.unsaved, w.bench.messages.current.is_error) == (
        False,
        True,
        True,
    )


def test_a_dropped_picture_opens_and_a_bad_file_leaves_the_work(window):
    w = window()
    shot("seam", "figure.png", solver="exact", frame=3)
    drop(w, "figure.png")
    assert (w.bench.scene.title, w.bench.run.solver, w.bench.frame) == ("The seam", "exact", 3)
    drop(w, write("bad.toml", "title = \n"))
    assert "bad.toml: line 1" in w.bench.messages.current.text
    drop(w, write("trap.py", "open('ran', 'w')"))
    w.key("Escape")
    assert (w.bench.scene.title, os.path.exists("ran")) == ("The seam", False)


def test_copy_and_paste_through_the_systems_clipboard(window):
    w = window()
    w.key("ctrl+c")
    text = w.paste_elsewhere()
    assert carom.loads(text).balls == w.bench.scene.balls
    for pasted in ("not a scene", text.replace("radius = 12", "radius = 9")):
        w.copy_elsewhere(pasted)
        w.key("ctrl+v")
        assert w.bench.scene.balls[0].radius == (9 if "radius" in pasted else 12)


def test_f12_saves_a_figure_says_where_and_never_overwrites(window):
    write("carom-corner-1.png", "mine")
    w = window()
    pane = w.app.controller.canvas.panes[0]
    legend = 48
    for key, name, size in (
        ("F12", "carom-corner-2.png", (1200, round(1200 * pane.height / pane.width + legend))),
        ("shift+F12", "carom-corner-1-window.png", w.window.get_framebuffer_size()),
    ):
        w.key(key)
        w.until(
            lambda name=name: (
                w.bench.messages.current
                and w.bench.messages.current.text == f"Saved {Path(name).absolute()}"
            )
        )
        assert Image.open(name).size == size
        assert open_source(name).scene.balls == w.bench.scene.balls
    assert Path("carom-corner-1.png").read_text() == "mine"


def test_the_export_panel_previews_crops_to_a_dragged_box_and_stays_live(window):
    w = window()
    w.key("ctrl+e")
    w.pick("export theme", "light")
    w.until(lambda: "preview" in w.places)
    corner = w.places["preview"]
    w.until(
        lambda: (
            w.screenshot().getpixel((round(corner.x + 5), round(corner.y + 5))) == (255, 255, 255)
        )
    )
    w.pick("export crop", "A box that I drag…")
    w.drag(w.at((60, 50)), w.at((140, 120)))
    assert w.app.controller.exports.options.crop == pytest.approx((60, 50, 80, 70), abs=0.5)
    w.pick("export kind", "Animation")
    w.click("Save GIF…")
    w.key("Return")
    w.key("Right")
    assert (w.bench.frame, len(w.app.controller.exports.running)) == (2, 1)
    w.until(lambda: not w.app.controller.exports.running)
    assert Image.open("corner.gif").n_frames > 10


def test_a_note_is_placed_typed_dragged_and_saved(window):
    carom.save(find_preset("face-hit").scene, "a.toml")
    w = window("a.toml")
    w.key("t")
    w.frames(3)
    w.type("50% ##id")
    w.drag(w.at(w.bench.scene.notes[0].at), w.at((160, 70)))
    w.key("ctrl+s")
    saved = carom.load("a.toml")
    assert (saved.notes[0].text, saved.view.frame) == ("50% ##id", 2)
    assert saved.notes[0].at == pytest.approx((160, 70), abs=0.5)


def test_theme_panels_and_recent_files_are_remembered_and_damage_resets_them(window, monkeypatch):
    carom.save(find_preset("seam").scene, "a.toml")
    w = window("a.toml")
    w.key("l")
    for control in ("menu View", "menu Theme", "Light"):
        w.click(control)
    w.drag((w.app.controller.canvas.rect.x - 1, 200), (340, 200))
    left = w.app.controller.canvas.rect.x
    w = window()
    assert (w.bench.look.theme.name, w.app.controller.settings.recent) == (
        "light",
        [str(Path("a.toml").absolute())],
    )
    assert ("Code" in w.app.controller.panels.visible, w.app.controller.canvas.rect.x) == (
        True,
        left,
    )
    assert left > 320
    monkeypatch.setattr(Settings, "save", lambda _: write(home() / "settings.json", '{"theme": 3'))
    w = window()
    assert (w.bench.look.theme.name, w.app.controller.canvas.rect.x < 300) == ("dark", True)


def test_unsaved_work_survives_a_kill(window):
    other = subprocess.Popen([sys.executable, "-m", "carom_visualizer"])
    try:
        desktop.press_in("corner - Carom", "b")
        deadline = time.monotonic() + 30
        while not list(home().glob("unsaved/*.json")) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert recovery.abandoned() is None  # its owner is still running
    finally:
        other.kill()
        other.wait()
    w = window()
    assert not w.app.controller.settings.layout  # as after a first start that never ended well
    w.click("Open it")
    assert (len(w.bench.scene.blocks), w.bench.unsaved) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="only Mesa can be told to be an old OpenGL")
def test_without_opengl_3_3_there_is_a_short_message(screen):
    environment = os.environ | {"MESA_GL_VERSION_OVERRIDE": "2.1"}
    done = subprocess.run(
        [sys.executable, "-m", "carom_visualizer"],
        env=environment,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 2
    assert "needs OpenGL 3.3" in done.stderr
    assert "Traceback" not in done.stderr
