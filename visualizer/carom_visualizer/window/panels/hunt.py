"""The fault map, the aim fan, and a hunt whose faults open at a click."""

from itertools import groupby

from imgui_bundle import imgui

from carom.hunt.search import DEFAULT_SHOTS, Example
from carom.plugin import FileSolver, Picked
from carom_visualizer.controller.files import Files
from carom_visualizer.window import widgets
from carom_visualizer.window.fields import Fields
from carom_visualizer.window.style import Icon
from carom_visualizer.workbench.exploring import MAP_MODES, Explorer
from carom_visualizer.workbench.hunting import Hunter
from carom_visualizer.workbench.messages import Messages

_MAP_TIPS = ("", "For this velocity, colour every start", "For this start, colour every velocity")
_HEADINGS = {"new": "New", "still": "Still there", "mended": "Fixed"}


class HuntPanel:
    def __init__(
        self, explorer: Explorer, hunter: Hunter, fields: Fields, files: Files, messages: Messages
    ) -> None:
        self._explorer, self._fields, self._files = explorer, fields, files
        self._hunter, self._messages = hunter, messages
        self.in_this_scene: bool | None = None
        """Until the user chooses, a hunt keeps to a file of theirs, and not to a preset."""
        self.shots, self.seed, self.long_frames = DEFAULT_SHOTS, 0, False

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
        hunter, chosen = self._hunter, self.in_this_scene
        was = self._files.source.path is not None if chosen is None else chosen
        in_this_scene = widgets.checkbox(
            "Keep to this scene",
            was,
            "The shots that play here can produce. Otherwise: seams, "
            "corners, gaps and paddles of all sorts",
        )
        self.in_this_scene = chosen if in_this_scene == was else in_this_scene
        imgui.same_line(0, 14)
        self.long_frames = widgets.checkbox(
            "Long frames", self.long_frames, "Also try frames up to 6 times as long"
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
        if hunter.work and hunter.is_running:
            if widgets.button(f"{Icon.STOP}  Stop", "What has been found is kept"):
                hunter.work.cancel()
            imgui.same_line()
            imgui.progress_bar(hunter.work.progress, (-1, 0), "")
        elif widgets.button(f"{Icon.HUNT}  Hunt for faults##start hunt", width=-1, primary=True):
            self.in_this_scene = in_this_scene
            hunter.start(in_this_scene, self.shots, self.seed, self.long_frames)

    def _results(self) -> None:
        hunter, hunt = self._hunter, self._hunter.hunt
        if hunter.work and hunter.work.error:
            widgets.text(f"The hunt stopped: {hunter.work.error}", "fail")
        if hunt is None or not hunt.fired:
            return
        faulty = f"{hunt.counts.total():,} faulty" if hunt.counts else "no fault"
        widgets.text(f"{hunt.fired:,} shots at {hunt.solver.name}: {faulty}.", "muted")
        widgets.tooltip("\n".join(hunter.remarks))
        if hunt.before:
            widgets.text(f"Since the last save: {hunt.changes_in_words}.", bold=True)
        elif isinstance(hunt.solver, FileSolver) and hunt.counts and not hunter.is_running:
            widgets.text("Save the file to see what a change fixes.", "muted")
        if hunter.is_running:
            for kind, count in sorted(dict(hunt.counts).items()):
                widgets.row(f"caught {kind}", kind, False, "muted", Icon.FAULT, f"{count:,}")
        for status, examples in groupby(hunter.examples, lambda example: example.status):
            if status:
                widgets.heading(_HEADINGS[status])
            for example in examples:
                self._example(example, hunt.solver)

    def _example(self, example: Example, solver: Picked) -> None:
        cause, role, icon = example.cause, "fail", Icon.FAULT
        if not example.is_a_fault:
            role, icon = ("muted", Icon.NOTE) if cause.is_note else ("pass", Icon.PASS)
        words = ": ".join(filter(None, (cause.kind, cause.in_words)))
        is_open = self._files.source.scene is example.scene
        if widgets.row(f"found {example.name}", words, is_open, role, icon, f"{example.shots:,}"):
            self._files.replace(self._hunter.source_for(example), solver)
        if example.status == "mended":
            widgets.tooltip(f"{words}\n{example.finding.message}\n\nClick to see it as it is now.")
        else:
            widgets.tooltip(
                f"{words}\n{example.finding.message}\n\n"
                "Click to open the smallest scene that shows it."
            )
