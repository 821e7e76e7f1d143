"""The fault map, the aim fan, and a hunt whose faults open at a click."""

from imgui_bundle import imgui

from carom.hunt.search import DEFAULT_SHOTS
from carom_visualizer.controller.files import Files
from carom_visualizer.sources import Source
from carom_visualizer.window import widgets
from carom_visualizer.window.fields import Fields
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench.exploring import MAP_MODES, Explorer
from carom_visualizer.workbench.messages import Messages

_MAP_TIPS = ("", "For this velocity, colour every start", "For this start, colour every velocity")


class HuntPanel:
    def __init__(
        self, explorer: Explorer, fields: Fields, files: Files, messages: Messages
    ) -> None:
        self._explorer, self._fields, self._files = explorer, fields, files
        self._messages = messages
        self.in_this_scene = False
        self.shots, self.seed = DEFAULT_SHOTS, 0

    def draw(self) -> None:
        explorer = self._explorer
        widgets.heading("Fault map")
        for mode, tip in zip(MAP_MODES, _MAP_TIPS, strict=True):
            if imgui.radio_button(mode.title(), explorer.map_mode == mode):
                explorer.show_map(mode)
            widgets.mark(f"map {mode}")
            widgets.tooltip(tip)
            imgui.same_line(0, 14)
        imgui.new_line()
        if explorer.fault_map:
            imgui.progress_bar(explorer.fault_map.progress, (-1, 4), "")
            widgets.text("Click the map to take that shot. F12 exports it.", "muted")
        fan_on = widgets.checkbox(
            "Aim fan", explorer.fan_on, "A spread of angles, and where each leads"
        )
        imgui.same_line()
        imgui.set_next_item_width(-1)
        spread = imgui.slider_float(
            "##spread", explorer.fan_spread, 2, 360, "%.0f°", imgui.SliderFlags_.no_input
        )[1]
        explorer.show_fan(fan_on, spread)
        widgets.heading("Hunt")
        self._controls()
        self._results()

    def _controls(self) -> None:
        explorer = self._explorer
        self.in_this_scene = widgets.checkbox(
            "Keep to this scene",
            self.in_this_scene,
            "Its blocks, its ball and its speed. Otherwise: seams, "
            "corners, gaps and paddles of all sorts",
        )
        half = (imgui.get_content_region_avail().x - 6) / 2
        with self._messages.reporting():
            self.shots = max(
                1,
                min(
                    10_000_000,
                    round(
                        self._fields.number("shots", self.shots, half, 50, "shots") or self.shots
                    ),
                ),
            )
        imgui.same_line()
        with self._messages.reporting():
            seed = self._fields.number("seed", self.seed, half, 0.1, "seed")
            self.seed = self.seed if seed is None else round(seed)
        work = explorer.hunt_work
        if work and work.running:
            if widgets.button(f"{Icon.STOP}  Stop", "What has been found is kept"):
                work.cancel()
            imgui.same_line()
            imgui.progress_bar(work.progress, (-1, 0), "")
        elif widgets.button(f"{Icon.HUNT}  Hunt for faults##start hunt", width=-1, primary=True):
            explorer.start_hunt(self.in_this_scene, self.shots, self.seed)

    def _results(self) -> None:
        hunt, work = self._explorer.hunt, self._explorer.hunt_work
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
        for found in self._explorer.found_faults:
            source = Source(f"hunt-{found.kind}", found.scene)
            if widgets.row(
                f"found {found.kind}",
                found.kind,
                self._files.source.scene is found.scene,
                "fail",
                Icon.FAULT,
                f"{found.count:,}",
            ):
                self._files.replace(source, hunt.solver)
            widgets.tooltip(
                f"{found.finding.message}\n\nClick to open the smallest scene that shows it."
            )
