"""The parts, put together. Keys and the pointer go in; a Figure and the panels' rows come out."""

from functools import partial
from pathlib import Path

from carom import Rect
from carom.files.home import home
from carom.plugin import Picked
from carom_visualizer.controller import banners, commands
from carom_visualizer.controller.banners import Banner
from carom_visualizer.controller.canvas_controller import CanvasController
from carom_visualizer.controller.debugging.debugger import Debugger
from carom_visualizer.controller.exports import Exports
from carom_visualizer.controller.files import Files
from carom_visualizer.controller.game_header import game_header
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
from carom_visualizer.workbench.watching import Saves, Watcher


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
        self.files = Files(bench, self.prompts, settings, shell, self)
        lesson_saves = Saves(self.lessons.files, self.lessons.reload)
        self.watcher = Watcher(bench, self._notice_change, own, lesson_saves)
        self.exports = Exports(bench, self.explorer, self.lessons, own, self.views, self.canvas)
        self.modes = Modes(self.files, self.lessons, self.play, self.prompts, bench.messages, shell)
        self.debugger = debugger = Debugger(
            bench, own, self.views, self.files, self.prompts, self.panels
        )
        self.menus: dict[str, Menu] = {
            "File": commands.file_menu(
                self.files, self.exports, self.panels, self.modes, settings, debugger
            ),
            "Edit": commands.edit_menu(bench, self.files, self.marks, self.panels),
            "View": commands.view_menu(bench, self.panels, self.modes, debugger),
            "Go": commands.go_menu(bench, self.panels, self.walk, self.lessons, self.files),
            "Tools": commands.tools_menu(self.panels, self.play, debugger),
            "Lessons": commands.lessons_menu(self.modes),
            "Help": [
                Command("The manual", (), self.modes.open_manual),
                Command("Keys", ("F1",), self._list_keys),
            ],
        }
        self._in_the_game = commands.game_keys(self.play, self.exports, self.modes)
        self._game_keys = bindings([self._in_the_game])
        self._keys = bindings([*self.menus.values(), [Command("Back", ("Esc",), self._escape)]])
        bench.restyle(theme=THEMES[settings.theme])
        if source.path:
            settings.note_recent(source.path)
        self.files.offer_recovery()
        self._laid_out_for: Document | None = None
        self.poll()

    def _leave_for(self, then: Action) -> None:
        self.files.leave_for(then)

    def name_place(self) -> str:
        if self.lessons.course or self.play.active:
            return ""
        if self.views.current == "shots":  # it is of no frame, and has put the layers away
            self.views.show("fault")
        bench = self.bench
        return self.own_game.name or bench.scene.title or bench.document.source.name

    def open_game(self, file: Path) -> None:
        self.debugger.open_game(file)

    def leave_play(self) -> None:
        """Go back to where the user was before the game, which has changed nothing there."""
        self.play.leave()
        self.files.history.go_back()

    def close(self) -> None:
        self.exports.finish()
        self.explorer.close()
        self.hunter.close()
        self.debugger.close()
        self.own_game.close()
        self.settings.theme = self.bench.look.theme.name  # type: ignore[assignment]
        self.settings.panels = sorted(self.panels.open_in["scene"] - {"Export"})
        self.settings.save()
        self.files.recovery.forget()

    # Input

    @property
    def key_names(self) -> set[str]:
        """Every key that is part of a command."""
        return {key_of(chord) for chord in (*self._keys, *self._game_keys)}

    def key(self, chord: str, is_repeat: bool = False) -> None:
        command = (self._game_keys if self.play.active else self._keys).get(chord)
        command = command if command and command.is_offered else None
        if self.pointer.is_down:
            if key_of(chord) == "Esc":
                self.pointer.cancel_drag()
        elif self.debugger.picker.is_active and chord not in ("Esc", "Ctrl+Q"):
            return
        elif command and not self.prompts.current and (command.repeats or not is_repeat):
            command.action()

    def _escape(self) -> None:
        """Back out of the innermost thing."""
        if self.pointer.wants_box:
            self.pointer.ask_for_box(None)
        elif self.pointer.tool.kind:
            self.pointer.tool.stop()
        elif self.debugger.picker.is_active:
            self.debugger.picker.cancel()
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
        menu += commands.canvas_menu(self.bench, pointer.menu_at, self.marks, self.panels)
        is_editable = pointer.is_menu_on_the_selection and commands.may_edit(
            self.bench, self.panels
        )
        own = commands.selection_menu(self.bench, pointer.menu_at, pointer.menu_point)
        return menu + own * is_editable

    def _list_keys(self) -> None:
        self.prompts.ask(commands.key_list(self.menus, self._in_the_game))

    def leave_modes(self) -> None:
        self.lessons.leave()
        self.play.leave()
        self.debugger.picker.cancel()
        self.pointer.tool.stop()
        self.pointer.let_go()

    # Time

    def poll(self) -> bool:
        """Look for what changes with no input. True if the picture must be drawn again."""
        has_changed = self.watcher.look() | self.own_game.poll() | self.lessons.poll()
        has_changed |= self.debugger.poll(not (self.prompts.current or self.pointer.is_down))
        self._follow_layout()
        return has_changed | self.bench.messages.expire()

    def _follow_layout(self) -> None:
        is_of_a_game = self.own_game.is_on_show
        self.panels.use("game" if is_of_a_game else "scene")
        if is_of_a_game and self._laid_out_for is not self.bench.document:
            self.panels.reveal("Faults")
        self._laid_out_for = self.bench.document
        patched = self.debugger.fixer.after if self.views.current != "shots" else None
        self.canvas.patched = self.exports.patched = patched
        if is_of_a_game and self.bench.selection.note_is_new and "Edit" not in self.panels.visible:
            self.panels.reveal("Edit")

    def _notice_change(self) -> bool:
        return not (self.play.active or self.pointer.is_down) and self.files.notice_change()

    def tick(self, seconds: float) -> bool:
        if "Code" not in self.panels.visible:
            self.walk.stop()
        busy = self.exports.tick()
        if not (self.play.active and self.prompts.current):
            busy |= super().tick(seconds)
        if not self.play.active:
            busy |= self.hunter.tick(
                self.panels.layout == "scene" and "Hunt" in self.panels.visible
            )
        self.files.recovery.keep(self.bench)
        return busy

    # Output

    @property
    def title(self) -> str:
        return f"{'• ' * self.bench.unsaved}{self.bench.document.source.name} - Carom"

    def place(self, rect: Rect) -> Banner:
        """Share `rect` between the header, which it gives, and the canvas."""
        if self.own_game.is_on_show or self.debugger.picker.is_active:
            header = game_header(self.bench, self.debugger, rect)
        else:
            header = banners.header(self.bench, rect, self.lessons.course is not None)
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
        if self.debugger.picker.is_active:
            return self.debugger.picker.figure(self.canvas.rect, self.bench.look)
        covered = self.notices(self.canvas.above_legend).covers
        return self.canvas.compose(self.pointer.highlights, covered)
