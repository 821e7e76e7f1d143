"""Which panels there are, which are open, and where each docks."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from imgui_bundle import imgui

from carom import Rect
from carom_visualizer.window import widgets
from carom_visualizer.window.panels.code import CodePanel
from carom_visualizer.window.panels.compare import draw_compare
from carom_visualizer.window.panels.editor import draw_editor
from carom_visualizer.window.panels.export import ExportPanel
from carom_visualizer.window.panels.findings import FindingsPanel
from carom_visualizer.window.panels.gallery import Gallery
from carom_visualizer.window.panels.hunt import HuntPanel
from carom_visualizer.window.panels.inspector import Inspector
from carom_visualizer.window.panels.layers import draw_layers
from carom_visualizer.window.panels.plot import Plot

if TYPE_CHECKING:
    from carom_visualizer.window.app import App

_OPEN_AT_FIRST = ("Presets", "Layers", "Edit", "Inspector", "Findings")
_GROUNDS = imgui.Col_.window_bg, imgui.Col_.title_bg, imgui.Col_.title_bg_active
_BARE = (
    imgui.WindowFlags_.no_decoration
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_docking
    | imgui.WindowFlags_.no_background
    | imgui.WindowFlags_.no_saved_settings
    | imgui.WindowFlags_.no_bring_to_front_on_focus
    | imgui.WindowFlags_.no_focus_on_appearing
)


class Panel(NamedTuple):
    draw: Callable[[App], None]
    home: str
    """"left", "lower left", "right", "lower right", "below"; or "" to float."""


def begin_fixed(name: str, rect: Rect, scrolls: bool = False) -> bool:
    """A window with no frame of its own, at a place that the app gives it."""
    imgui.set_next_window_pos(rect[:2])
    imgui.set_next_window_size((max(1.0, rect.width), max(1.0, rect.height)))
    return imgui.begin(name, None, _BARE & ~imgui.WindowFlags_.no_scrollbar if scrolls else _BARE)[
        0
    ]


class Panels:
    def __init__(self, app: App) -> None:
        self.app = app
        self._findings = FindingsPanel()
        self._panels = {
            "Presets": Panel(Gallery().draw, "left"),
            "Layers": Panel(draw_layers, "left"),
            "Edit": Panel(draw_editor, "lower left"),
            "Inspector": Panel(Inspector().draw, "right"),
            "Compare": Panel(draw_compare, "right"),
            "Hunt": Panel(HuntPanel().draw, "right"),
            "Findings": Panel(self._findings.draw, "lower right"),
            "Code": Panel(CodePanel().draw, "below"),
            "Plot": Panel(Plot().draw, "below"),
            "Export": Panel(ExportPanel().draw, ""),
        }
        self.names = list(self._panels)
        saved = app.settings.panels
        self.open = {
            name for name in (_OPEN_AT_FIRST if saved is None else saved) if name in self._panels
        }
        self.hidden = False
        self.visible: set[str] = set()
        self._floating: set[str] = set()
        self._bring_forward: list[str] = []
        imgui.load_ini_settings_from_memory(app.settings.layout)
        self._needs_layout = "[Docking]" not in app.settings.layout

    def toggle(self, name: str) -> None:
        if name in self.visible:
            self.open.discard(name)
        else:
            self.reveal(name)

    def reveal(self, name: str) -> None:
        self.open.add(name)
        self.hidden = False
        self._bring_forward.append(name)

    def toggle_hidden(self) -> None:
        self.hidden = not self.hidden

    def reset(self) -> None:
        self.open, self.hidden, self._needs_layout = set(_OPEN_AT_FIRST), False, True

    def remember(self) -> None:
        self._findings.height.restore()
        self.app.settings.panels = sorted(self.open - {"Export"})
        self.app.settings.layout = imgui.save_ini_settings_to_memory()

    def dock(self, rect: Rect, shown: bool) -> Rect:
        """Share out `rect`, and give the part that the panels leave to the canvas."""
        imgui.push_style_var(imgui.StyleVar_.window_padding, (0, 0))
        begin_fixed("dock", rect if shown else Rect(-10, -10, 1, 1))
        imgui.pop_style_var()
        space = imgui.get_id("space")
        if shown and (self._needs_layout or imgui.internal.dock_builder_get_node(space) is None):
            self._lay_out(space, rect)
        flags = (
            imgui.DockNodeFlags_.passthru_central_node
            | imgui.DockNodeFlags_.no_docking_over_central_node
        )
        # The window is cleared to the panels' colour, so they need paint no ground of their own.
        for ground in _GROUNDS:
            imgui.push_style_color(ground, 0)
        imgui.dock_space(
            space, (0, 0), flags if shown else flags | imgui.DockNodeFlags_.keep_alive_only
        )
        imgui.pop_style_color(len(_GROUNDS))
        imgui.end()
        centre = imgui.internal.dock_builder_get_central_node(space)
        if not (shown and centre):
            self.visible = set()
            return rect
        return Rect(centre.pos.x, centre.pos.y, max(1.0, centre.size.x), max(1.0, centre.size.y))

    def _lay_out(self, space: int, rect: Rect) -> None:
        builder, way = imgui.internal, imgui.Dir
        width, height = max(rect.width, 1000), max(rect.height, 500)
        builder.dock_builder_remove_node(space)
        builder.dock_builder_add_node(space, builder.DockNodeFlagsPrivate_.dock_space)
        builder.dock_builder_set_node_size(space, (width, height))
        _, left, middle = builder.dock_builder_split_node_py(space, way.left, 272 / width)
        _, below, middle = builder.dock_builder_split_node_py(middle, way.down, 0.4)
        _, right, middle = builder.dock_builder_split_node_py(
            middle, way.right, 336 / (width - 272)
        )
        _, lower_left, left = builder.dock_builder_split_node_py(left, way.down, 0.41)
        _, lower_right, right = builder.dock_builder_split_node_py(right, way.down, 0.23)
        homes = {
            "left": left,
            "lower left": lower_left,
            "right": right,
            "lower right": lower_right,
            "below": below,
        }
        for name, panel in self._panels.items():
            builder.dock_builder_dock_window(name, homes.get(panel.home, 0))
        builder.dock_builder_finish(space)
        self._needs_layout = False
        self._bring_forward = ["Presets", "Inspector", *self._bring_forward]

    def draw(self) -> None:
        app, self.visible = self.app, set()
        forward = (
            self._bring_forward.pop(0)
            if self._bring_forward and imgui.get_frame_count() > 1
            else None
        )
        for name, panel in self._panels.items():
            if name not in self.open or self._makes_way(name, panel):
                continue
            if name == forward:
                imgui.set_next_window_focus()
            flags = imgui.WindowFlags_.no_collapse | imgui.WindowFlags_.no_focus_on_appearing * (
                name in _OPEN_AT_FIRST
            )
            if not panel.home:
                self._place_afloat()
                flags |= imgui.WindowFlags_.no_docking
            elif name not in self._floating:
                imgui.set_next_window_bg_alpha(0)
            imgui.push_style_var(imgui.StyleVar_.window_border_size, float(name in self._floating))
            shown, stays = imgui.begin(name, None if name in _OPEN_AT_FIRST else True, flags)
            imgui.pop_style_var()
            widgets.mark(f"tab {name}")
            (self._floating.discard if imgui.is_window_docked() else self._floating.add)(name)
            if shown:
                self.visible.add(name)
                panel.draw(app)
            imgui.end()
            if stays is False:
                self.open.discard(name)

    def _makes_way(self, name: str, panel: Panel) -> bool:
        app = self.app
        if not panel.home:
            return app.canvas.take_box is not None
        # A lesson's text takes the left side. With nothing to hit, there is nothing to inspect.
        idle = name in ("Inspector", "Findings") and not app.bench.scene.all_blocks.parts
        return app.course is not None and ("left" in panel.home or idle)

    @staticmethod
    def _place_afloat() -> None:
        size = imgui.get_io().display_size
        imgui.set_next_window_pos((size.x / 2, size.y / 2 - 20), imgui.Cond_.appearing, (0.5, 0.5))
        imgui.set_next_window_size(
            (min(1020, size.x * 0.94), min(470, size.y * 0.86)), imgui.Cond_.appearing
        )
