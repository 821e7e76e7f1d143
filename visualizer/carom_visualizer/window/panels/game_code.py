"""The user's own source at full height, with the current line's values under it."""

from pathlib import Path

from imgui_bundle import imgui

from carom_games.exit_messages import as_typed
from carom_visualizer.controller.debugging.debugger import Debugger
from carom_visualizer.controller.rows.game_findings import place_of
from carom_visualizer.window import widgets
from carom_visualizer.window.panels.code import draw_stepper, draw_values
from carom_visualizer.window.panels.source_view import SIZE, SourceView
from carom_visualizer.window.style import Icon, Skin
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.code_walk import CodeWalk
from carom_visualizer.workbench.messages import as_sentence
from carom_visualizer.workbench.own_game import OwnGame

_VALUES_SHARE, _MOST_FOR_VALUES = 0.27, 170


class GameCodePanel:
    def __init__(self, bench: Workbench, walk: CodeWalk, debugger: Debugger) -> None:
        self._bench, self._walk, self._debugger, self._own = bench, walk, debugger, debugger.own
        self._view = SourceView()

    def draw(self) -> None:
        walk, own = self._walk, self._own
        if not own.is_live:
            self._stored_lines()
            return
        walk.refresh()
        file, number = self._focus()
        if widgets.button(f"{Icon.EDIT}  Edit", f"Open {Path(file).name} in your editor"):
            self._debugger.edit(file, number or 1)
        imgui.same_line(0, 14)
        draw_stepper(walk, -1)
        room = imgui.get_content_region_avail().y
        if imgui.begin_child("source", (0, room - min(_MOST_FOR_VALUES, room * _VALUES_SHARE))):
            self._source(file, number)
        imgui.end_child()
        imgui.separator()
        if imgui.begin_child("values"):
            self._values(file)
        imgui.end_child()

    def _focus(self) -> tuple[str, int]:
        """Give the file on show, and its line to keep in sight."""
        walk, own = self._walk, self._own
        assert own.game
        if own.trouble and own.trouble.place and not (walk.active and walk.line):
            return own.trouble.place
        if line := walk.last_line:
            return line.file, line.number
        return str(own.game.file), 0

    def _source(self, file: str, number: int) -> None:
        walk, trouble = self._walk, self._own.trouble
        blamed = [code.line if code.file == file else 0 for code in walk.at_fault]
        lit = {walk.line.number: "ball"} if walk.line and walk.line.file == file else {}
        lit |= dict.fromkeys(blamed[:1], "fail")
        if trouble and trouble.place and trouble.place[0] == file:
            lit[trouble.place[1]] = "fail"
        ran = {line.number for line in walk.lines if line.file == file}
        click = self._view.draw(walk.source(file), (file, number), lit, ran, blamed)
        if (hovered := self._view.hovered) and hovered.is_on_number:
            imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
            widgets.tooltip(f"Open line {hovered.line} in your editor")
        if click and click.is_on_number:
            self._debugger.edit(file, click.line)
        elif click:
            walk.go_to_line(file, click.line)

    def _values(self, file: str) -> None:
        walk, own, line = self._walk, self._own, self._walk.line
        if own.trouble:
            widgets.text(as_sentence(own.trouble.words), "fail")
        if line is None:
            if not own.trouble:
                widgets.text(self._why_empty(), "muted")
            return
        widgets.text(f"{Path(file).name}, after line {line.number}, in {line.function}", "muted")
        for code in walk.at_fault:
            if (code.file, code.line, code.frame) == (line.file, line.number, walk.frame):
                widgets.text(f"This line {code.why}.", "fail")
        draw_values(walk)

    def _why_empty(self) -> str:
        if self._own.is_busy and not self._bench.playhead.playing:
            return "Replaying the game to this frame…"
        return "Pause on a frame with a ball in play, to step through its lines."

    def _stored_lines(self) -> None:
        """Until the game may run, show only what its recording holds."""
        widgets.text("To step through the game's lines and to drag its ball, Carom has to run it.")
        draw_allow_button(self._own, "Run the game for its code")
        for code in self._own.code(self._bench.fault_on_show):
            imgui.spacing()
            widgets.text(f"{place_of(code)} {code.why}", "muted")
            with widgets.font(Skin.mono, SIZE):
                widgets.text("\n    ".join((code.text, *code.rest)))
                for name, value in code.values.items():
                    widgets.text(f"  {name} = {value}", "ball")


def draw_allow_button(own: OwnGame, name: str, width: float = 0) -> None:
    """`name` tells this button from the same one in another panel."""
    assert own.run
    game = own.run.game
    words = game.name.replace("#", "# ")[:40]
    if widgets.button(f"{Icon.PLAY}  Run {words}##{name}", width=width, primary=True):
        own.allow()
    command = as_typed([game.runtime.program or "chrome", game.entry, *game.args])
    widgets.tooltip(f"This runs its code, with no window. It changes no file:\n{command}")
