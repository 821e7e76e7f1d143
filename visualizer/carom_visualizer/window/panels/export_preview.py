"""The right side of the Export panel."""

from collections.abc import Callable

from imgui_bundle import imgui

from carom_visualizer.controller.export_preview import ExportPreview
from carom_visualizer.controller.exports import PictureRequest
from carom_visualizer.window import widgets
from carom_visualizer.window.retained import Retained
from carom_visualizer.window.style import ink


class PreviewPane:
    def __init__(self, retained: Retained, wake: Callable[[], None]) -> None:
        self._retained, self._wake = retained, wake
        self.preview = ExportPreview()

    def draw(self, request: PictureRequest, animated: bool) -> None:
        preview, room = self.preview, imgui.get_content_region_avail()
        left_out = preview.left_out[:3]
        density = imgui.get_io().display_framebuffer_scale.x
        pixels = max(16.0, room.x) * density, max(16.0, room.y - 24 - 21 * len(left_out)) * density
        preview.update(request, animated, pixels)
        if preview.busy:
            self._wake()
        if preview.error:
            widgets.text(preview.error, "fail")
        elif (image := preview.pixels) is not None:
            x, y = imgui.get_cursor_screen_pos()
            size = image.shape[1] / density, image.shape[0] / density
            draw = imgui.get_window_draw_list()
            draw.add_rect_filled((x, y), (x + size[0], y + size[1]), ink("muted", 0.5))
            imgui.image(self._retained.texture(image, smooth=True), size)
            widgets.mark("preview")
            width, height = (round(side * request.options.scale) for side in preview.size)
            kept = "It contains its scene, and opens again in Carom."
            words = "It pauses on this picture." if animated else kept
            widgets.text(f"{width} × {height}. {words}", "muted")
            for sentence in left_out:
                widgets.text(sentence, "normal")
