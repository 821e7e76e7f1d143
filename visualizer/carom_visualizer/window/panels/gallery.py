"""The presets, in groups, with a search."""

from imgui_bundle import imgui

from carom_visualizer.controller.files import Files
from carom_visualizer.presets import OPENING, presets
from carom_visualizer.sources import Source
from carom_visualizer.window import widgets
from carom_visualizer.window.style import Icon


class Gallery:
    def __init__(self, files: Files) -> None:
        self._files = files
        self.search = ""
        self._scrolled_for = OPENING
        self._heights: dict[str, float] = {}
        """Of the list, for the last search: with it, the rows below the panel can be left out."""

    def draw(self) -> None:
        imgui.set_next_item_width(-1)
        self.search = imgui.input_text_with_hint(
            "##search", f"{Icon.HUNT}  Search the presets", self.search
        )[1]
        widgets.mark("search")
        source, group = self._files.source, None
        found = [
            preset
            for preset in presets().values()
            if not self.search or preset.matches(self.search)
        ]
        if imgui.begin_child("presets"):
            is_plain = self._scrolled_for == source.name or source.name not in presets()
            foot = imgui.get_scroll_y() + imgui.get_window_height()
            for preset in found:
                if is_plain and self.search in self._heights and imgui.get_cursor_pos_y() > foot:
                    break
                if preset.group != group:
                    widgets.heading(group := preset.group)
                current = source.path is None and source.name == preset.name
                if current and self._scrolled_for != preset.name and imgui.get_frame_count() > 3:
                    self._scrolled_for = preset.name
                    if not imgui.is_rect_visible((10, 1)):
                        imgui.set_scroll_here_y(0.4)
                # Each is read from its file only when it scrolls into view.
                if not imgui.is_rect_visible((10, 30)):
                    imgui.new_line()
                    continue
                if widgets.row(f"preset {preset.name}", preset.scene.title, current):
                    self._files.replace(Source(preset.name, preset.scene))
                widgets.tooltip(f"{preset.scene.description}\n\ncarom {preset.name}")
            else:
                self._heights = {self.search: imgui.get_cursor_pos_y()}
            imgui.set_cursor_pos_y(self._heights[self.search])
            imgui.dummy((0, 0))
            if not found:
                widgets.text("No preset matches that.", "muted")
        imgui.end_child()
