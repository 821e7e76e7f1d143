"""Every choice about an exported picture, beside a live preview of it."""

from __future__ import annotations

import dataclasses
import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from imgui_bundle import imgui
from PIL import Image

from carom import CaromError, Rect
from carom_visualizer.export.gif import Animation
from carom_visualizer.export.options import DEFAULT_SIZE, Options
from carom_visualizer.export.raster import rasterise
from carom_visualizer.export.svg import to_svg
from carom_visualizer.figure.theme import THEMES
from carom_visualizer.window import widgets
from carom_visualizer.window.dialogs import FilePicker
from carom_visualizer.window.panels.layers import draw_layers
from carom_visualizer.window.style import Icon, ink
from carom_visualizer.workbench import objects
from carom_visualizer.workbench.background import Background

if TYPE_CHECKING:
    from carom_visualizer.window.app import App

_KINDS = {
    "This frame": None,
    "Animation (GIF)": None,
    "Filmstrip of frames": "frames",
    "Filmstrip of stages": "stages",
}
_CROPS = {"As on the canvas": "view", "Fit the contact": "contact", "Fit the scene": "scene"}
_BOX = "A box that I drag…"
_SETTINGS_WIDTH = 290


class ExportPanel:
    def __init__(self) -> None:
        self.kind = "This frame"
        self.pixels: np.ndarray | None = None
        self._previewed: object = None
        self._work: Background | None = None
        self._made_size = DEFAULT_SIZE

    def draw(self, app: App) -> None:
        if imgui.begin_child("choices", (_SETTINGS_WIDTH, 0)):
            self._choices(app)
            self._actions(app)
        imgui.end_child()
        imgui.same_line(0, 14)
        if imgui.begin_child("preview"):
            self._preview(app)
        imgui.end_child()

    @property
    def _animated(self) -> bool:
        return "GIF" in self.kind

    def _options(self, app: App) -> Options:
        options, ranged = app.exports.options, self._animated or _KINDS[self.kind] == "frames"
        return dataclasses.replace(
            options,
            strip=_KINDS[self.kind],
            frames=options.frames if ranged else None,
            transparent=options.transparent and not self._animated,
        )

    @staticmethod
    def _set(app: App, **changes: Any) -> None:
        with app.bench.reporting():
            app.exports.options = dataclasses.replace(app.exports.options, **changes)

    def _pair(
        self, app: App, caption: str, values: dict[str, float], step: float
    ) -> tuple[int, int] | None:
        widgets.caption(caption)
        width, new = (imgui.get_content_region_avail().x - 6) / 2, dict(values)
        for name, value in values.items():
            with app.bench.reporting():
                typed = app.fields.number(f"export {name}", value, width, step, name)
                new[name] = value if typed is None else round(typed)
            imgui.same_line()
        imgui.new_line()
        first, second = map(int, new.values())
        return (first, second) if new != values else None

    def _choices(self, app: App) -> None:
        exports, bench, options = app.exports, app.bench, app.exports.options
        widgets.caption("What")
        self.kind = widgets.choice("export kind", self.kind, list(_KINDS)) or self.kind
        if self._animated or _KINDS[self.kind] == "frames":
            if widgets.checkbox("Choose the frames", options.frames is not None) != (
                options.frames is not None
            ):
                self._set(
                    app,
                    frames=None
                    if options.frames
                    else (bench.start_frame, min(bench.length, bench.frame + 2)),
                )
            if options.frames and (
                span := self._pair(
                    app, "Frames", dict(zip(("from", "to"), options.frames, strict=True)), 0.1
                )
            ):
                self._set(app, frames=span)
        if size := self._pair(
            app, "Size", dict(zip("wh", options.size or self._made_size, strict=True)), 4
        ):
            self._set(app, size=size)
        widgets.caption("Scale")
        if scale := widgets.choice(
            "export scale", f"{options.scale:g}×", ("1×", "1.5×", "2×", "3×", "4×")
        ):
            self._set(app, scale=float(scale[:-1]))
        widgets.caption("Theme")
        if theme := widgets.choice(
            "export theme",
            options.theme if exports.own_theme else bench.look.theme.name,
            list(THEMES),
        ):
            exports.own_theme = True
            self._set(app, theme=theme)
        widgets.caption("Crop")
        now = next((label for label, crop in _CROPS.items() if crop == options.crop), _BOX)
        if (crop := widgets.choice("export crop", now, [*_CROPS, _BOX])) == _BOX:
            app.canvas.take_box = partial(self._take_box, app)
        elif crop:
            self._set(app, crop=_CROPS[crop])
        widgets.caption("Caption")
        imgui.set_next_item_width(-1)
        caption = imgui.input_text("##caption", options.caption)[1]
        widgets.mark("export caption")
        widgets.caption("Decimals")
        imgui.set_next_item_width(-1)
        decimals = imgui.slider_int(
            "##decimals", options.decimals, 0, 6, flags=imgui.SliderFlags_.no_input
        )[1]
        legend = widgets.checkbox("Legend", options.legend)
        imgui.same_line(0, 14)
        table = widgets.checkbox("Table", options.table, "The dot products, as an inset")
        imgui.same_line(0, 14)
        transparent = widgets.checkbox("Transparent", options.transparent)
        self._set(
            app,
            caption=caption,
            decimals=decimals,
            legend=legend,
            table=table,
            transparent=transparent,
        )
        if widgets.button("Layers…", "The picture has the layers of the canvas"):
            imgui.open_popup("layers")
        if imgui.begin_popup("layers"):
            imgui.dummy((230, 0))
            draw_layers(app)
            imgui.end_popup()
        imgui.same_line()
        if widgets.button("Add a note", "Then drag it, and the tip of its arrow, on the canvas"):
            objects.add_note(bench)
            app.panels.toggle("Export")
            app.panels.reveal("Edit")
        imgui.same_line()
        if widgets.button("Solvers…", "Tick solvers to put them side by side"):
            app.panels.toggle("Export")
            app.panels.reveal("Compare")

    def _take_box(self, app: App, box: Rect | None) -> None:
        if box:
            self._set(app, crop=box)

    def _actions(self, app: App) -> None:
        imgui.separator()
        endings = [".gif"] if self._animated else [".png", ".svg"]
        width = (imgui.get_content_region_avail().x + 6) / len(endings) - 6
        for ending in endings:
            if widgets.button(f"Save {ending[1:].upper()}…", width=width, primary=True):
                start = app.documents.folder / f"{Path(app.bench.source.name).stem}{ending}"
                save = partial(app.exports.save_as, options=self._options(app))
                app.ask(FilePicker("Export the picture", [ending], save, start, saving=True))
            imgui.same_line()
        imgui.new_line()
        if widgets.button(f"{Icon.CAMERA}  The whole window", "Panels and all (Shift+F12)", -1):
            app.panels.toggle("Export")
            app.exports.save_window()
        for count, export in enumerate(app.exports.running):
            if widgets.button(f"{Icon.STOP}##cancel {count}", "Cancel"):
                export.cancel()
            imgui.same_line()
            imgui.progress_bar(export.progress, (-1, 0), "")

    def _preview(self, app: App) -> None:
        """The export itself, rasterised small on a thread: what is seen is what is saved."""
        bench, room = app.bench, imgui.get_content_region_avail()
        fault_map = app.explorer.fault_map
        wanted = (
            self._options(app),
            app.exports.own_theme,
            bench.analysis,
            bench.analysis.settled,
            bench.view(),
            bench.look,
            bench.split,
            bench.ball,
            tuple(room),
            fault_map and fault_map.version,
            id(app.explorer.rays),
            self.kind,
        )
        busy = self._work is not None and self._work.running
        if wanted != self._previewed and not busy:
            self._previewed, busy = wanted, True
            self._start_preview(app, max(16.0, room.x), max(16.0, room.y - 24))
        if busy:
            app.host.wake()
        if self._work and self._work.error:
            widgets.text(self._work.error, "fail")
        elif self.pixels is not None:
            density = imgui.get_io().display_framebuffer_scale.x
            size, (x, y) = (
                (self.pixels.shape[1] / density, self.pixels.shape[0] / density),
                imgui.get_cursor_screen_pos(),
            )
            imgui.get_window_draw_list().add_rect_filled(
                (x, y), (x + size[0], y + size[1]), ink("muted", 0.5)
            )
            imgui.image(app.retained.texture(self.pixels, smooth=True), size)
            widgets.mark("preview")
            width, height = (round(side * app.exports.options.scale) for side in self._made_size)
            kept = (
                "The GIF pauses on this picture."
                if self._animated
                else "It carries its scene, and opens again in Carom."
            )
            widgets.text(f"{width} × {height}. {kept}", "muted")

    def _start_preview(self, app: App, width: float, height: float) -> None:
        options, density, animated = (
            self._options(app),
            imgui.get_io().display_framebuffer_scale.x,
            self._animated,
        )
        try:
            picture = app.exports.picture(options)
        except CaromError as error:
            picture, problem = None, error

        def work() -> Iterator[None]:
            if picture is None:
                raise problem
            if animated:
                animation = Animation(picture)
                figure = picture.draw(picture.moments, animation.size, animation.area)
            else:
                figure = picture.figure
            self._made_size = int(figure.width), int(figure.height)
            fit = min(width / figure.width, height / figure.height) * density
            png = rasterise(
                to_svg(
                    figure,
                    options.transparent,
                    scale=max(fit, 1 / min(figure.width, figure.height)),
                )
            )
            self.pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))
            yield None

        self._work = Background(work())
