"""The right side of the Export panel."""

from collections.abc import Callable

from imgui_bundle import imgui

from carom import Rect, Vec
from carom_visualizer.controller.export_preview import ExportPreview
from carom_visualizer.controller.exports import PictureRequest
from carom_visualizer.controller.preview_drags import PreviewDrag, drag_at
from carom_visualizer.window import widgets
from carom_visualizer.window.retained import Retained
from carom_visualizer.window.style import ink
from carom_visualizer.workbench.bench import Workbench


class PreviewPane:
    def __init__(self, retained: Retained, wake: Callable[[], None]) -> None:
        self._retained, self._wake = retained, wake
        self.preview = ExportPreview()
        self._drag: PreviewDrag | None = None

    def draw(self, bench: Workbench, request: PictureRequest, animated: bool) -> None:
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
            texture = self._retained.texture(image, smooth=True)
            draw.add_image(texture, (x, y), (x + size[0], y + size[1]))
            imgui.invisible_button("##preview", size)
            widgets.mark("preview")
            self._follow_pointer(bench, Rect(x, y, *size))
            width, height = (round(side * request.options.scale) for side in preview.size)
            words = "It pauses on this picture." if animated else "It opens again in Carom."
            widgets.text(f"{width} × {height}. {words} You can drag labels and notes.", "muted")
            for sentence in left_out:
                widgets.text(sentence, "normal")

    def _follow_pointer(self, bench: Workbench, shown: Rect) -> None:
        """The picture follows a drag a little late, so a frame shows where the text is going."""
        if (figure := self.preview.figure) is None:
            return
        fit = shown.width / figure.width
        at = (Vec(*imgui.get_io().mouse_pos) - shown[:2]) / fit
        under = drag_at(bench, figure, self.preview.type_growth, at)
        if imgui.is_item_activated():
            self._drag = under
        elif not imgui.is_item_active():
            self._drag = None
        elif self._drag and imgui.is_mouse_pos_valid():
            self._drag.move(at)
        if lit := self._drag or (under if imgui.is_item_hovered() else None):
            imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
            rect = Rect(*(length * fit for length in lit.rect)).grown(2)
            corner = Vec(*shown[:2]) + rect[:2]
            imgui.get_window_draw_list().add_rect(corner, corner + rect[2:], ink("ball"), 3)
