"""Where each panel docks, and the room that they leave to the canvas."""

from collections.abc import Callable
from typing import NamedTuple

from imgui_bundle import imgui

from carom import Rect
from carom_visualizer.controller.panel_set import OPEN_AT_FIRST, Layout, PanelSet
from carom_visualizer.window import widgets

_GROUNDS = imgui.Col_.window_bg, imgui.Col_.title_bg, imgui.Col_.title_bg_active


class Panel(NamedTuple):
    draw: Callable[[], None]
    home: str
    """"left", "lower left", "right", "lower right", "below"; or "" to float."""
    makes_way: Callable[[], bool] | None = None
    """While this holds it is not shown, though it is open."""
    before_saving: Callable[[], None] | None = None


class _Plan(NamedTuple):
    space: str
    suffix: str
    """Of its windows' ids, since both layouts have a panel called Code."""
    first_tabs: tuple[str, ...]


_PLANS: dict[Layout, _Plan] = {
    "scene": _Plan("space", "", ("Inspector", "Presets")),
    "game": _Plan("game space", "##game", ("Faults", "Code")),
}


def _side_widths(layout: Layout, width: float) -> tuple[float, float]:
    """A game's columns grow with the window, since its code and its list need the room."""
    if layout == "scene":
        return 272, 336
    return min(360, max(210, width * 0.215)), min(720, width * 0.345)


class Dock:
    """Shows the layout that its `state` names."""

    def __init__(self, panels: dict[Layout, dict[str, Panel]], state: PanelSet, saved: str) -> None:
        self._all, self._state = panels, state
        self._floating: set[str] = set()
        self._first_tabs: list[str] = []
        self._laid_out: dict[Layout, object] = {}
        """What each was last laid out for."""
        if "[Docking]" in saved:
            self._laid_out["scene"] = state.resets["scene"], 0
        imgui.load_ini_settings_from_memory(saved)

    def layout(self) -> str:
        for panel in self._all["scene"].values():
            if panel.before_saving:
                panel.before_saving()
        return imgui.save_ini_settings_to_memory()

    def place(self, rect: Rect, shown: bool) -> Rect:
        """Share out `rect`, and give the part that the panels leave to the canvas."""
        imgui.push_style_var(imgui.StyleVar_.window_padding, (0, 0))
        widgets.begin_fixed("dock", rect if shown else Rect(-10, -10, 1, 1))
        imgui.pop_style_var()
        layout = self._state.layout
        space = imgui.get_id(_PLANS[layout].space)
        wanted = self._state.resets[layout], rect.width if layout == "game" else 0
        was = self._laid_out.get(layout)
        if shown and (was != wanted or imgui.internal.dock_builder_get_node(space) is None):
            self._laid_out[layout] = wanted
            self._lay_out(space, rect)
        for other in (imgui.get_id(plan.space) for plan in _PLANS.values()):
            if other != space and imgui.internal.dock_builder_get_node(other):
                imgui.dock_space(other, (0, 0), imgui.DockNodeFlags_.keep_alive_only)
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
            self._state.note_visible(set())
            return rect
        return Rect(centre.pos.x, centre.pos.y, max(1.0, centre.size.x), max(1.0, centre.size.y))

    def _lay_out(self, space: int, rect: Rect) -> None:
        builder, way = imgui.internal, imgui.Dir
        state, plan = self._state, _PLANS[self._state.layout]
        width, height = (
            max(rect.width, 1000 if state.layout == "scene" else 600),
            max(rect.height, 500),
        )
        on_left, on_right = _side_widths(state.layout, width)
        builder.dock_builder_remove_node(space)
        builder.dock_builder_add_node(space, builder.DockNodeFlagsPrivate_.dock_space)
        builder.dock_builder_set_node_size(space, (width, height))
        _, left, middle = builder.dock_builder_split_node_py(space, way.left, on_left / width)
        if state.layout == "scene":
            _, below, middle = builder.dock_builder_split_node_py(middle, way.down, 0.4)
        share = on_right / (width - on_left)
        _, right, middle = builder.dock_builder_split_node_py(middle, way.right, share)
        if state.layout == "game":
            _, below, middle = builder.dock_builder_split_node_py(middle, way.down, 0.35)
        _, lower_left, left = builder.dock_builder_split_node_py(left, way.down, 0.41)
        _, lower_right, right = builder.dock_builder_split_node_py(right, way.down, 0.23)
        homes = {
            "left": left,
            "lower left": lower_left,
            "right": right,
            "lower right": lower_right,
            "below": below,
        }
        for name, panel in self._all[state.layout].items():
            builder.dock_builder_dock_window(name + plan.suffix, homes.get(panel.home, 0))
        builder.dock_builder_finish(space)
        # A new width lays a game's panels out again, and the same tabs should stay in front.
        kept = sorted(state.visible) if state.layout == "game" else []
        self._first_tabs = kept or list(plan.first_tabs)

    def draw(self) -> None:
        state, visible, forward = self._state, set[str](), None
        if imgui.get_frame_count() > 1:
            forward = self._first_tabs.pop() if self._first_tabs else state.next_to_bring_forward()
        layout, plan, stay_open = state.layout, _PLANS[state.layout], OPEN_AT_FIRST[state.layout]
        for name, panel in self._all[layout].items():
            if name not in state.open or (panel.makes_way and panel.makes_way()):
                continue
            if name == forward:
                imgui.set_next_window_focus()
            flags = imgui.WindowFlags_.no_collapse | imgui.WindowFlags_.no_focus_on_appearing * (
                name in stay_open
            )
            if not panel.home:
                self._place_afloat()
                flags |= imgui.WindowFlags_.no_docking
            elif name not in self._floating:
                imgui.set_next_window_bg_alpha(0)
                # A layout that was saved before this panel existed has no place for it.
                imgui.set_next_window_size((320, 460), imgui.Cond_.first_use_ever)
            imgui.push_style_var(imgui.StyleVar_.window_border_size, float(name in self._floating))
            shown, stays = imgui.begin(
                name + plan.suffix, None if name in stay_open else True, flags
            )
            imgui.pop_style_var()
            widgets.mark(f"tab {name}")
            (self._floating.discard if imgui.is_window_docked() else self._floating.add)(name)
            if shown:
                visible.add(name)
                panel.draw()
            imgui.end()
            if stays is False:
                state.close(name)
        state.note_visible(visible & state.open)

    @staticmethod
    def _place_afloat() -> None:
        size = imgui.get_io().display_size
        imgui.set_next_window_pos((size.x / 2, size.y / 2 - 20), imgui.Cond_.appearing, (0.5, 0.5))
        imgui.set_next_window_size(
            (min(1020, size.x * 0.94), min(560, size.y * 0.86)), imgui.Cond_.appearing
        )
