"""The yardstick: pyglet and ImGui with one small panel, at 1280 × 720.

`stock` draws through imgui-bundle's own pyglet backend, as its examples do. `native` draws through
ImGui's C++ renderer, as Carom does. Each line on stdin asks for so many frames, and is answered
with their median time.
"""

import statistics
import sys
import time

import pyglet

pyglet.options.debug_gl = False
pyglet.options.shadow_window = False

from imgui_bundle import imgui  # noqa: E402


def main(backend: str) -> None:
    window = pyglet.window.Window(1280, 720, vsync=False)  # type: ignore[abstract]
    imgui.create_context()
    io = imgui.get_io()
    io.set_ini_filename("")
    io.display_size = imgui.ImVec2(1280, 720)
    if backend == "stock":
        from imgui_bundle.python_backends.pyglet_backend import create_renderer  # type: ignore[attr-defined]

        render = create_renderer(window).render
    else:
        imgui.backends.opengl3_init("#version 330")
        imgui.backends.opengl3_new_frame()
        render = imgui.backends.opengl3_render_draw_data

    def frame() -> float:
        began = time.perf_counter()
        window.dispatch_events()
        imgui.new_frame()
        imgui.set_next_window_size((300, 200))
        imgui.begin("Ball")
        imgui.text("A bare frame")
        for name in ("x", "y", "vx", "vy"):
            imgui.drag_float(name, 1.0)
        imgui.end()
        imgui.render()
        window.clear()
        render(imgui.get_draw_data())
        window.flip()
        pyglet.gl.glFinish()
        return time.perf_counter() - began

    frame()
    print("shown", flush=True)
    for line in sys.stdin:
        print(statistics.median(frame() for _ in range(int(line))), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
