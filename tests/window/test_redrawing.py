"""Drawing only what has changed gives the same pixels as drawing everything."""

import sys

import numpy as np
import pytest


def that_keeps_pixels(w):
    if not (w.app.renderer.keeps_pixels and w.window.scale in (1, 2)):
        assert sys.platform != "linux", "under Xvfb and Mesa only the changes should be drawn"
        pytest.skip("a graphics card, or a scale such as 150%, draws every frame whole")
    return w


def pixels_differ_from_a_full_redraw(w):
    """Both are drawn from the same triangles, so nothing that moves by itself can differ."""
    from imgui_bundle import imgui

    from carom_visualizer.window import gl_screen

    renderer, seen = w.app.renderer, []

    def twice(grounds):
        data = imgui.get_draw_data()
        draws = list(data.cmd_lists)
        commands = [
            [(c.idx_offset, c.elem_count, tuple(c.clip_rect)) for c in draw.cmd_buffer]
            for draw in draws
        ]
        renderer._retained.end_frame, end_frame = lambda: None, renderer._retained.end_frame
        type(renderer).draw(renderer, grounds)
        seen.extend([gl_screen.pixels()[1], renderer.redrawn])
        data.cmd_lists.clear()
        for draw, own in zip(draws, commands, strict=True):
            data.cmd_lists.push_back(draw)
            for place, (first, count, clip) in enumerate(own):
                command = draw.cmd_buffer[place]
                command.idx_offset, command.elem_count = first, count
                command.clip_rect = imgui.ImVec4(*clip)
        renderer._retained.end_frame, renderer.keeps_pixels = end_frame, False
        type(renderer).draw(renderer, grounds)
        renderer.keeps_pixels = True
        seen.append(gl_screen.pixels()[1])

    renderer.draw = twice
    w.frames()
    del renderer.draw
    partial, full = (np.frombuffer(data, np.uint8).reshape(-1, 4)[:, :3] for data in seen[::2])
    return int((np.abs(partial.astype(int) - full) > 2).any(axis=1).sum()), seen[1]


@pytest.mark.parametrize("preset", ["corner", "level", "joggle"])
def test_a_drag_redraws_a_small_part_and_leaves_no_stale_pixel(window, preset):
    w = that_keeps_pixels(window(preset))
    start, shares = w.at(w.bench.chosen_ball.position), []
    w.press(start)
    for count in range(1, 40):
        w.app.host.on_mouse_motion(start.x - 3 * count, 720 - start.y + count % 7 * 5)
        stale, redrawn = pixels_differ_from_a_full_redraw(w)
        assert stale == 0
        shares.append(1 if redrawn is None else sum(r.width * r.height for r in redrawn) / 921_600)
    assert 0 < np.median(shares) < 0.5


def test_menus_tooltips_and_dialogs_leave_no_stale_pixel(window):
    w = that_keeps_pixels(window())
    for words in (
        ("mousemove", *map(round, w.place("menu View"))),
        ("click", 1),
        ("mousemove", 150, 90),
        ("mousemove", 150, 160),
        ("key", "Escape"),
        ("mousemove", 120, 200),
        ("click", 5),
        ("key", "F1"),
        ("key", "Escape"),
        ("key", "Right"),
        ("key", "g"),
        ("key", "space"),
    ):
        w.xdo(*words, frames=0)
        assert [pixels_differ_from_a_full_redraw(w)[0] for _ in range(6)] == [0] * 6
