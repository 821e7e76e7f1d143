"""The parts, put together. Keys and the pointer go in; a Figure and the panels' rows come out."""

from functools import partial

from carom import Rect
from carom.files.home import home
from carom.plugin import Picked
from carom_visualizer.controller import banners, commands
from carom_visualizer.controller.banners import Banner
from carom_visualizer.controller.canvas_controller import CanvasController
from carom_visualizer.controller.exports import Exports
from carom_visualizer.controller.files import Files
from carom_visualizer.controller.keys import Command, Menu, bindings, key_of
from carom_visualizer.controller.mark_menu import MarkMenu
from carom_visualizer.controller.modes import Modes
from carom_visualizer.controller.panel_set import PanelSet
from carom_visualizer.controller.prompts import Action, Prompts
from carom_visualizer.controller.shell import Shell
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.figure.text import Span
from carom_visualizer.figure.theme import THEMES
from carom_visualizer.lessons.desk import Desk
from carom_visualizer.lessons.progress import ProgressStore
from carom_visualizer.sources import Source
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import Document
from carom_visualizer.workbench.hunting import Hunter
from carom_visualizer.workbench.settings import Settings
from carom_visualizer.workbench.watching import Watcher

_PRESENTING_HEIGHT = 450
"""In a presentation, type is as large as if the screen were this high."""


class Controller(CanvasController):
    def __init__(
        self, source: Source, solver: Picked | None, shell: Shell, settings: Settings
    ) -> None:
        self.settings, bench = settings, Workbench(Document(source, solver))
        store = ProgressStore(home() / "progress.json", partial(bench.messages.say, is_error=True))
        super().__init__(bench, store, Desk(home() / "exercises"))
        own, self.hunter = self.own_game, Hunter(bench)
        self.prompts, self.panels = Prompts(self.pointer.let_go), PanelSet(settings.panels)
        self.marks = MarkMenu(bench, self.canvas, self.pointer.tool, self.prompts)
        self.files = Files(bench, self.prompts, settings, shell, self.leave_modes)
        self.watcher = Watcher(bench, self._notice_change, own)
        self.exports = Exports(bench, self.explorer, self.lessons, own)
        self.modes = Modes(self.files, self.lessons, self.play, self.prompts, bench.messages, shell)
        self.menus: dict[str, Menu] = {
            "File": commands.file_menu(self.files, self.exports, self.panels, self.modes, settings),
            "Edit": commands.edit_menu(bench, self.files, self.marks),
            "View": commands.view_menu(bench, self.panels, self.modes, own),
            "Go": commands.go_menu(bench, self.panels, self.walk, self.lessons),
            "Tools": commands.tools_menu(self.panels, self.play),
            "Lessons": commands.lessons_menu(self.modes),
            "Help": [Command("Keys", ("F1",), self._list_keys)],
        }
        self._in_the_game = commands.game_keys(self.play, self.exports, self.modes)
        self._game_keys = bindings([self._in_the_game])
        self._keys = bindings([*self.menus.values(), [Command("Back", ("Esc",), self._escape)]])
        bench.restyle(theme=THEMES[settings.theme])
        if source.path:
            settings.note_recent(source.path)
        self.files.offer_recovery()
        own.poll()

    def _on_game_start(self) -> None:
        self.panels.reveal("Code")

    def _unless_unsaved(self, then: Action) -> None:
        self.files.unless_unsaved(then)

    def close(self) -> None:
        self.exports.finish()
        self.explorer.close()
        self.hunter.close()
        self.own_game.close()
        self.settings.theme = self.bench.look.theme.name  # type: ignore[assignment]
        self.settings.panels = sorted(
            self.panels.open - {"Export", *["Code"] * bool(self.own_game.game)}
        )
        self.settings.save()
        self.files.recovery.forget()

    # Input

    @property
    def key_names(self) -> set[str]:
        """Every key that is part of a command."""
        return {key_of(chord) for chord in (*self._keys, *self._game_keys)}

    def key(self, chord: str, is_repeat: bool = False) -> None:
        command = (self._game_keys if self.play.active else self._keys).get(chord)
        if self.pointer.is_down:
            if key_of(chord) == "Esc":
                self.pointer.cancel_drag()
        elif command and not self.prompts.current and (command.repeats or not is_repeat):
            command.action()

    def _escape(self) -> None:
        """Back out of the innermost thing."""
        if self.pointer.wants_box:
            self.pointer.ask_for_box(None)
        elif self.pointer.tool.kind:
            self.pointer.tool.stop()
        elif "Export" in self.panels.visible:
            self.panels.close("Export")
        elif self.modes.presenting:
            self.modes.toggle_presenting()
        else:
            self.bench.select(block=None, note=None)
            self.bench.set_playhead(stage=None, t=None)
            self.bench.messages.clear()
            self.walk.stop()

    def canvas_menu(self) -> Menu:
        """For the place where it was last asked for."""
        pointer = self.pointer
        menu: Menu = [*self.marks.of(pointer.menu_mark), None] if pointer.menu_mark else []
        menu += commands.canvas_menu(self.bench, pointer.menu_at, self.marks)
        return menu + commands.selection_menu(self.bench) * pointer.is_menu_on_the_selection

    def _list_keys(self) -> None:
        self.prompts.ask(commands.key_list(self.menus, self._in_the_game))

    def leave_modes(self) -> None:
        self.lessons.leave()
        self.play.leave()
        self.pointer.tool.stop()
        self.pointer.let_go()

    # Time

    def poll(self) -> bool:
        """Look for what changes with no input. True if the picture must be drawn again."""
        has_changed = self.watcher.look() | self.own_game.poll() | self.lessons.poll()
        return has_changed | self.bench.messages.expire()

    def _notice_change(self) -> bool:
        return not (self.play.active or self.pointer.is_down) and self.files.notice_change()

    def tick(self, seconds: float) -> bool:
        if "Code" not in self.panels.visible:
            self.walk.stop()
        busy = self.exports.tick()
        if not (self.play.active and self.prompts.current):
            busy |= super().tick(seconds)
        if not self.play.active:
            busy |= self.hunter.tick("Hunt" in self.panels.visible)
        self.files.recovery.keep(self.bench)
        return busy

    # Output

    @property
    def title(self) -> str:
        return f"{'• ' * self.bench.unsaved}{self.bench.document.source.name} - Carom"

    def resize(self, width: float, height: float) -> None:
        """Of the whole window."""
        large = max(1.0, min(width / 1.6, height) / _PRESENTING_HEIGHT)
        self.bench.restyle(scale=large if self.modes.presenting else 1.0)

    def place(self, rect: Rect) -> Banner:
        """Share `rect` between the header, which it gives, and the canvas."""
        header = banners.header(self.bench, rect, self.lessons.course is not None, self.own_game)
        top = header.covers[0].bottom
        self.canvas.place(Rect(rect.x, top, rect.width, max(1.0, rect.bottom - top)))
        return header

    def notices(self, rect: Rect) -> Banner:
        said = banners.status(self.bench) + [Span(e.words, "ball") for e in self.exports.running]
        if self.pointer.wants_box:
            said.insert(0, Span("Drag a box about what the picture should show.", "ball"))
        if self.pointer.tool.kind:
            said.insert(0, Span(self.pointer.tool.hint, "ball"))
        return banners.notices(tuple(said), rect, self.bench.look.scale)

    def figure(self) -> Figure:
        covered = self.notices(self.canvas.above_legend).covers
        return self.canvas.compose(self.pointer.highlights, covered)
