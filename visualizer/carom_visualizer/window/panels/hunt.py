"""The fault map, the aim fan, and a hunt whose catches open at a click."""

from __future__ import annotations

from typing import TYPE_CHECKING

from imgui_bundle import imgui

from carom.hunt.search import DEFAULT_SHOTS
from carom_visualizer.sources import Source
from carom_visualizer.window import widgets
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench.exploring import MAP_MODES

if TYPE_CHECKING:
    from carom_visualizer.window.app import App

_MAP_TIPS = ("", "For this velocity, colour every start", "For this start, colour every velocity")


class HuntPanel:
    def __init__(self) -> None:
        self.in_this_scene = False
        self.shots, self.seed = DEFAULT_SHOTS, 0

    def draw(self, app: App) -> None:
        explorer = app.explorer
        widgets.heading("Fault map")
        for mode, tip in zip(MAP_MODES, _MAP_TIPS, strict=True):
            if imgui.radio_button(mode.title(), explorer.map_mode == mode):
                explorer.map_mode = mode
            widgets.mark(f"map {mode}")
            widgets.tooltip(tip)
            imgui.same_line(0, 14)
        imgui.new_line()
        if explorer.fault_map:
            imgui.progress_bar(explorer.fault_map.progress, (-1, 4), "")
            widgets.text("Click the map to take that shot. F12 exports it.", "muted")
        explorer.fan_on = widgets.checkbox(
            "Aim fan", explorer.fan_on, "A spread of angles, and where each leads"
        )
        imgui.same_line()
        imgui.set_next_item_width(-1)
        explorer.fan_spread = imgui.slider_float(
            "##spread", explorer.fan_spread, 2, 360, "%.0f°", imgui.SliderFlags_.no_input
        )[1]
        widgets.heading("Hunt")
        self._controls(app)
        self._results(app)

    def _controls(self, app: App) -> None:
        explorer = app.explorer
        self.in_this_scene = widgets.checkbox(
            "Keep to this scene",
            self.in_this_scene,
            "Its blocks, its ball and its speed. Otherwise: seams, "
            "corners, gaps and paddles of all sorts",
        )
        half = (imgui.get_content_region_avail().x - 6) / 2
        with app.bench.reporting():
            self.shots = max(
                1,
                min(
                    10_000_000,
                    round(app.fields.number("shots", self.shots, half, 50, "shots") or self.shots),
                ),
            )
        imgui.same_line()
        with app.bench.reporting():
            seed = app.fields.number("seed", self.seed, half, 0.1, "seed")
            self.seed = self.seed if seed is None else round(seed)
        work = explorer.hunt_work
        if work and work.running:
            if widgets.button(f"{Icon.STOP}  Stop", "What has been found is kept"):
                work.cancel()
            imgui.same_line()
            imgui.progress_bar(work.progress, (-1, 0), "")
        elif widgets.button(f"{Icon.HUNT}  Hunt for faults##start hunt", width=-1, primary=True):
            explorer.start_hunt(self.in_this_scene, self.shots, self.seed)

    @staticmethod
    def _results(app: App) -> None:
        hunt, work = app.explorer.hunt, app.explorer.hunt_work
        if hunt is None or work is None:
            return
        widgets.text(
            f"{hunt.fired:,} shots at {hunt.solver.name}"
            + ("" if hunt.counts or work.running else ": no fault."),
            "muted",
        )
        if work.running:
            for kind, count in sorted(dict(hunt.counts).items()):
                widgets.row(f"caught {kind}", kind, False, "muted", Icon.FAULT, f"{count:,}")
        for catch in app.explorer.catches:
            source = Source(f"hunt-{catch.kind}", catch.scene)
            if widgets.row(
                f"catch {catch.kind}",
                catch.kind,
                app.bench.source.scene is catch.scene,
                "fail",
                Icon.FAULT,
                f"{catch.count:,}",
            ):
                app.documents.replace(source, hunt.solver)
            widgets.tooltip(
                f"{catch.finding.message}\n\nClick to open the smallest scene that shows it."
            )
