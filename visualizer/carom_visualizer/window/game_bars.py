"""The strips above and below the picture: a game's views, and work that is under way."""

from imgui_bundle import imgui

from carom import Rect
from carom_visualizer.controller.debugging.debugger import Debugger
from carom_visualizer.controller.debugging.jobs import Bar
from carom_visualizer.window import widgets
from carom_visualizer.window.style import Icon, ink
from carom_visualizer.workbench.game_views import View

_ROW, _MARGIN = 29, 12
_VIEWS: dict[View, tuple[str, str]] = {
    "fault": ("Path", "What the ball did, and what it should have done"),
    "solid": ("Solid map", "What is drawn, against what your code tests (S)"),
    "shots": ("Test shots", "Each test shot, in the colour of its result (X)"),
}


class ViewBar:
    def __init__(self, debugger: Debugger) -> None:
        self._debugger, self._rows = debugger, 1

    @property
    def height(self) -> float:
        """As it was last drawn. In a narrow window it takes more rows."""
        return self._rows * _ROW + _MARGIN

    def draw(self, rect: Rect) -> None:
        debugger, self._rows = self._debugger, 1
        own, views = debugger.own, debugger.views
        if widgets.begin_fixed("views", rect):
            for view, (label, tip) in _VIEWS.items():
                why_not, is_on = views.why_not(view), view == views.current
                self._place(label, 2 if view != "fault" else None)
                if widgets.toggle(f"{label}##view {view}", is_on, why_not or tip, not why_not):
                    views.show(view)
            if views.current == "shots":
                self._targets()
            elif own.is_live and not debugger.fixer.is_on_offer:
                if not own.traces.has_no_picture:
                    self._place("Picture   ", 10)
                    tip = "The game's own, under the drawing, as the step begins (I)"
                    own.set_picture(widgets.checkbox("Picture", own.shows_picture, tip))
                if own.paths.on_show:
                    self._place(label := f"{Icon.RESET}  Recording", 14)
                    if widgets.button(label, "Back to the run as it was recorded"):
                        own.show_recorded()
        imgui.end()

    def _targets(self) -> None:
        views = self._debugger.views
        for count, target in enumerate(views.targets):
            label = f"{target.surface.capitalize()}s"
            self._place(label, 2 if count else 14)
            imgui.push_style_color(imgui.Col_.text, ink("fail" if target.failed else "pass"))
            is_pressed = widgets.button(f"{label}##aim {target.surface}")
            imgui.pop_style_color()
            widgets.tooltip(f"{target.failed:,} of {target.fired:,} shots fail")
            if is_pressed:
                views.aim_at(target)

    def _place(self, label: str, gap: float | None) -> None:
        """Put the next control beside the last if it fits."""
        if gap is None:
            return
        right = imgui.get_window_pos().x + imgui.get_window_width() - _MARGIN
        if imgui.get_item_rect_max().x + gap + imgui.calc_text_size(label).x + 16 <= right:
            imgui.same_line(0, gap)
        else:
            self._rows += 1


BAR_HEIGHT = 72


def draw_bar(bar: Bar, rect: Rect) -> None:
    if widgets.begin_fixed("work", rect):
        draw = imgui.get_window_draw_list()
        draw.add_rect_filled(rect[:2], (rect.right, rect.bottom), ink("panel"))
        widgets.one_row(bar.words)
        widgets.tooltip(bar.words)
        for count, (label, action) in enumerate(bar.buttons.items()):
            if widgets.button(label, primary=len(bar.buttons) > 1 and not count):
                action()
            imgui.same_line()
        if bar.progress is not None:
            # ImGui moves a bar to and fro as a fraction below 0 changes.
            imgui.progress_bar(bar.progress if bar.progress > 0 else -imgui.get_time(), (-1, 0), "")
    imgui.end()
