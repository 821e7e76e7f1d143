"""Every choice about an exported picture, beside a live preview of it."""

import dataclasses
from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from carom_visualizer.controller.exports import Exports
from carom_visualizer.controller.files import Files
from carom_visualizer.controller.panel_set import PanelSet
from carom_visualizer.controller.pointer import Pointer
from carom_visualizer.controller.prompts import FileRequest, Prompts
from carom_visualizer.export.options import Options
from carom_visualizer.export.picture import PAGE_ENDING, check_ending
from carom_visualizer.figure.theme import THEMES
from carom_visualizer.shots import PictureOrPage
from carom_visualizer.window import widgets
from carom_visualizer.window.fields import Fields, gesture
from carom_visualizer.window.panels.export_direction import draw_panes, draw_timing
from carom_visualizer.window.panels.export_preview import PreviewPane
from carom_visualizer.window.panels.layers import draw_layers
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench import objects
from carom_visualizer.workbench.bench import Workbench

_AUTO_THEME = "As the reader's system"
_PAGE = "Web page to drag"
_KINDS = {
    "This frame": None,
    "Animation": None,
    _PAGE: None,
    "Filmstrip of frames": "frames",
    "Filmstrip of stages": "stages",
}
_CROPS = {"As on the canvas": "view", "Fit the contact": "contact", "Fit the scene": "scene"}
_BOX = "A box that I drag…"
_SETTINGS_WIDTH = 290


class ExportPanel:
    def __init__(
        self,
        bench: Workbench,
        fields: Fields,
        exports: Exports,
        preview: PreviewPane,
        files: Files,
        prompts: Prompts,
        panels: PanelSet,
        pointer: Pointer,
    ) -> None:
        self._bench, self._fields, self._exports, self._pane = bench, fields, exports, preview
        self._files, self._prompts, self._panels, self._pointer = files, prompts, panels, pointer
        self.kind = "This frame"

    def draw(self) -> None:
        if imgui.begin_child("choices", (_SETTINGS_WIDTH, 0)):
            self._choices()
            self._actions()
        imgui.end_child()
        imgui.same_line(0, 14)
        if imgui.begin_child("preview"):
            self._pane.draw(self._bench, self._exports.request(self._options()), self._animated)
        imgui.end_child()

    @property
    def _animated(self) -> bool:
        return self.kind == "Animation"

    @property
    def _has_frames(self) -> bool:
        return self.kind in ("Animation", _PAGE) or _KINDS[self.kind] == "frames"

    def _options(self) -> Options:
        options = self._exports.options
        return dataclasses.replace(
            options,
            strip=_KINDS[self.kind],
            frames=options.frames if self._has_frames else None,
            transparent=options.transparent and not self._animated,
        )

    def _pair(self, caption: str, values: dict[str, float], step: float) -> tuple[int, int] | None:
        widgets.caption(caption)
        width, new = (imgui.get_content_region_avail().x - 6) / 2, dict(values)
        for name, value in values.items():
            with self._bench.messages.reporting():
                typed = self._fields.number(f"export {name}", value, width, step, name)
                new[name] = value if typed is None else round(typed)
            imgui.same_line()
        imgui.new_line()
        first, second = map(int, new.values())
        return (first, second) if new != values else None

    def _choices(self) -> None:
        exports, bench, options = self._exports, self._bench, self._exports.options
        widgets.caption("What")
        self.kind = widgets.choice("export kind", self.kind, list(_KINDS)) or self.kind
        if self._has_frames:
            if widgets.checkbox("Choose the frames", options.frames is not None) != (
                options.frames is not None
            ):
                exports.choose(
                    frames=None
                    if options.frames
                    else (bench.start_frame, min(bench.length, bench.frame + 2)),
                )
            if options.frames and (
                span := self._pair(
                    "Frames", dict(zip(("from", "to"), options.frames, strict=True)), 0.1
                )
            ):
                exports.choose(frames=span)
        if self._animated:
            draw_timing(bench, self._fields)
        if self.kind == _PAGE:
            self._page_choices()
        draw_panes(bench, self._pane.preview.panes)
        if size := self._pair(
            "Size", dict(zip("wh", options.size or self._pane.preview.size, strict=True)), 4
        ):
            exports.choose(size=size)
        is_page = self.kind == _PAGE
        if not is_page:
            widgets.caption("Scale")
            scales = ("1×", "1.5×", "2×", "3×", "4×")
            if scale := widgets.choice("export scale", f"{options.scale:g}×", scales):
                exports.choose(scale=float(scale[:-1]))
        widgets.caption("Theme")
        now = _AUTO_THEME if is_page and options.auto_theme else options.theme
        if theme := widgets.choice("export theme", now, [*[_AUTO_THEME] * is_page, *THEMES]):
            exports.forget_theme() if theme == _AUTO_THEME else exports.choose(theme=theme)
        widgets.caption("Crop")
        now = next((label for label, crop in _CROPS.items() if crop == options.crop), _BOX)
        if (crop := widgets.choice("export crop", now, [*_CROPS, _BOX])) == _BOX:
            self._pointer.ask_for_box(lambda box: exports.choose(crop=box))
        elif crop:
            exports.choose(crop=_CROPS[crop])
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
        transparent = options.transparent
        if not is_page:
            imgui.same_line(0, 14)
            transparent = widgets.checkbox("Transparent", transparent)
        exports.choose(
            gesture(),
            caption=caption,
            decimals=decimals,
            legend=legend,
            table=table,
            transparent=transparent,
        )
        if exports.code:
            tip = "The lines at fault and their values, under the picture"
            exports.choose(code=widgets.checkbox("Code", options.code, tip))
        if widgets.button("Layers…", "The picture has the layers of the canvas"):
            imgui.open_popup("layers")
        if imgui.begin_popup("layers"):
            imgui.dummy((230, 0))
            draw_layers(bench)
            imgui.end_popup()
        imgui.same_line()
        if widgets.button(
            "Note##Add a note", "Add one. Then drag it, and the tip of its arrow, on the canvas"
        ):
            objects.add_note(bench)
            self._panels.close("Export")
            self._panels.reveal("Edit")
        imgui.same_line()
        if widgets.button("Marks…", "Hide, rename and recolour them, and draw your own"):
            self._panels.close("Export")
            self._panels.reveal("Figure")
        if not bench.run.can_rerun:
            return
        imgui.same_line()
        if widgets.button("Solvers…", "Tick solvers to put them side by side"):
            self._panels.close("Export")
            self._panels.reveal("Compare")

    def _page_choices(self) -> None:
        widgets.caption("Runtime")
        imgui.set_next_item_width(-1)
        typed = self._exports.options.runtime or ""
        typed = imgui.input_text_with_hint("##runtime", "Pyodide's public address", typed)[1]
        widgets.mark("export runtime")
        widgets.tooltip("The folder from which the page loads Python, if you host a copy")
        self._exports.choose(runtime=typed or None)
        if self._bench.revision.plugin:
            tip = "Readers can then run it and step through it. They can also read and copy it"
            is_in = widgets.checkbox("Include my solver", self._exports.options.solver_source, tip)
            self._exports.choose(solver_source=is_in)

    def _embed_line(self) -> None:
        path = self._exports.last_saved
        if self.kind == _PAGE and path and path.suffix.lower() == PAGE_ENDING:
            from carom_visualizer.page.figure_page import embed_line

            tip = "An <iframe>, to paste into your post"
            if widgets.button(f"{Icon.COPY}  Copy the line that embeds it", tip, -1):
                with self._bench.messages.reporting():
                    imgui.set_clipboard_text(line := embed_line(path, self._bench.scene.title))
                    self._bench.messages.say(f"Copied {line}")

    def _actions(self) -> None:
        imgui.separator()
        endings = [".gif", ".mp4", ".webm"] if self._animated else [".png", ".svg"]
        endings = [PAGE_ENDING] if self.kind == _PAGE else endings
        width = (imgui.get_content_region_avail().x + 6) / len(endings) - 6
        for ending in endings:
            kind = "WebM" if ending == ".webm" else ending[1:].upper()
            label = f"{'Save ' * (len(endings) < 3)}{kind}…##Save {kind}…"
            if widgets.button(label, width=width, primary=True):
                with self._bench.messages.reporting():
                    self._ask_for_file(ending)
            imgui.same_line()
        imgui.new_line()
        self._embed_line()
        if widgets.button(f"{Icon.CAMERA}  The whole window", "Panels and all (Shift+F12)", -1):
            self._panels.close("Export")
            self._exports.save_window()
        if widgets.button("Close##close Export", width=-1):
            self._panels.close("Export")
        for count, export in enumerate(self._exports.running):
            if widgets.button(f"{Icon.STOP}##cancel {count}", "Cancel"):
                export.cancel()
            imgui.same_line()
            imgui.progress_bar(export.progress, (-1, 0), "")

    def _ask_for_file(self, ending: str) -> None:
        check_ending(f"picture{ending}")
        start = self._files.folder / f"{Path(self._files.source.name).stem}{ending}"
        save = partial(self._exports.save_as, options=self._options(), kind=PictureOrPage)
        self._prompts.ask(FileRequest("Export the picture", [ending], save, start, saving=True))
