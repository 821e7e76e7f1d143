"""The window as a whole: its parts, its modes, and one frame of it."""

from pathlib import Path

from carom_visualizer.window.host import Host  # isort: skip (it sets pyglet's options)

from imgui_bundle import imgui

from carom import Rect
from carom.plugin import Picked
from carom_visualizer.figure.theme import THEMES
from carom_visualizer.lessons.course import Course
from carom_visualizer.lessons.reading import open_lesson
from carom_visualizer.presets import presets
from carom_visualizer.sources import Source
from carom_visualizer.window import banners, dialogs, gl_screen, style
from carom_visualizer.window.canvas import Canvas
from carom_visualizer.window.commands import Shortcuts, commands_of
from carom_visualizer.window.docking import Panels, begin_fixed
from carom_visualizer.window.documents import Documents
from carom_visualizer.window.exporting import Exports
from carom_visualizer.window.fields import Fields
from carom_visualizer.window.menus import draw_menu_bar
from carom_visualizer.window.painter import paint
from carom_visualizer.window.panels.lesson import draw_lesson
from carom_visualizer.window.panels.timeline import Timeline
from carom_visualizer.window.play_screen import PlayScreen
from carom_visualizer.window.retained import Retained
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.code_walk import CodeWalk
from carom_visualizer.workbench.exploring import Explorer
from carom_visualizer.workbench.recovery import Recovery
from carom_visualizer.workbench.settings import Settings
from carom_visualizer.workbench.watching import Watcher

_TIMELINE_HEIGHT = 80
_LESSON_WIDTH = 360
_PRESENTING_HEIGHT = 450
"""In a presentation, type is as large as if the screen were this high."""


class App:
    def __init__(
        self, source: Source, solver: Picked | None = None, size: tuple[int, int] | None = None
    ) -> None:
        self.settings = Settings.load()
        remembered = self.settings.size and (
            max(640, self.settings.size[0]),
            max(400, self.settings.size[1]),
        )
        self.host = Host(size or remembered)
        style.load_fonts()
        self.bench = Workbench(source, solver)
        self.explorer, self.walk = Explorer(self.bench), CodeWalk(self.bench)
        self.watcher, self.recovery = Watcher(), Recovery()
        self.retained, self.fields = Retained(), Fields()
        self.documents, self.exports = Documents(self), Exports(self)
        self.canvas, self.timeline = Canvas(self), Timeline()
        self.panels, self.play = Panels(self), PlayScreen(self)
        self.commands = commands_of(self)
        self.course: Course | None = None
        self.dialog: dialogs.Dialog | None = None
        self.presenting = self.quitting = False
        self._shortcuts = Shortcuts(self.commands)
        self._dialog_is_new = self._busy = False
        self._ground = Rect(0, 0, 0, 0)
        self._caption = ""
        self.use_theme(self.settings.theme)
        if source.path:
            self.settings.note_recent(source.path)
        self.documents.offer_recovery()

    def run(self) -> None:
        self.host.run(self._tick)
        self.close()

    def close(self) -> None:
        self.exports.finish()
        self.explorer.close()
        self.settings.size = self.host.windowed_size or self.settings.size
        self.panels.remember()
        self.settings.save()
        self.recovery.forget()
        self.host.close()

    def poll(self) -> None:
        """Notice what changes with no input: files on disk, and a message that has had its time."""
        message = self.bench.message
        if self.watcher.look(self.bench) or (message and message.has_expired):
            self.host.wake()

    def _tick(self) -> bool:
        """Paused and untouched, nothing is drawn."""
        self.poll()
        if self._busy or self.host.awake:
            self.frame()
        return not self.quitting

    # Commands

    def ask(self, dialog: dialogs.Dialog) -> None:
        self.dialog, self._dialog_is_new = dialog, True
        self.canvas.let_go()
        self.host.wake()

    def ask_to_quit(self) -> None:
        self.documents.unless_unsaved(lambda: setattr(self, "quitting", True))

    def use_theme(self, name: str) -> None:
        self.bench.restyle(theme=THEMES[name])
        self.settings.theme = name  # type: ignore[assignment]
        style.apply_theme(THEMES[name])

    def step_within(self, by: int) -> None:
        if "Code" in self.panels.visible:
            self.walk.step(by)
        else:
            navigation.step_stage(self.bench, by)

    def learn(self, which: str) -> None:
        with self.bench.reporting():
            lesson = open_lesson(which)

            def begin() -> None:
                self.leave_modes()
                self.course = Course(self.bench, lesson)

            self.documents.unless_unsaved(begin)

    def turn_page(self, by: int) -> None:
        """A clicker turns a lesson's steps, or else the gallery's presets."""
        names = list(presets())
        if self.course:
            self.course.turn(by)
        elif self.bench.source.name in names and self.bench.source.path is None:
            self.documents.open(names[(names.index(self.bench.source.name) + by) % len(names)])

    def leave_modes(self) -> None:
        self.course = None
        self.play.leave()
        self.canvas.let_go()

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self.host.set_fullscreen(self.presenting)

    # One frame

    def frame(self) -> None:
        seconds = self.host.begin_frame(hold_input=self.fields.opening)
        size = self.host.io.display_size
        self.bench.restyle(
            scale=max(1.0, min(size.x / 1.6, size.y) / _PRESENTING_HEIGHT)
            if self.presenting
            else 1.0
        )
        # Tab hides the panels, so it must not also walk through their fields.
        imgui.push_item_flag(imgui.ItemFlags_.no_tab_stop, True)
        style.sharpen_fonts()
        self.fields.begin_frame()
        self._take_requests()
        if self.play.active:
            self.panels.dock(Rect(0, 0, size.x, size.y), shown=False)
            self._ground, self._busy = Rect(0, 0, size.x, size.y), True
            self.play.frame(seconds, self._ground)
        else:
            self._debugger_frame(seconds)
        self._show_dialog()
        imgui.pop_item_flag()
        self.host.end_frame(self._paint_ground)

    def _take_requests(self) -> None:
        host = self.host
        if host.asked_to_close:
            host.asked_to_close = False
            self.ask_to_quit()
        if host.dropped and not self.dialog:
            self.documents.dropped(Path(host.dropped.pop()))
        if host.io.want_text_input or self.dialog or self.play.active or imgui.is_any_mouse_down():
            return
        if imgui.is_key_pressed(imgui.Key.escape, False):
            self._escape()
        elif command := self._shortcuts.pressed():
            command.action()

    def _escape(self) -> None:
        """Back out of the innermost thing."""
        bench = self.bench
        if imgui.is_popup_open("", imgui.PopupFlags_.any_popup):
            imgui.internal.close_popups_except_modals()
        elif self.canvas.take_box:
            self.canvas.take_box = None
        elif "Export" in self.panels.visible:
            self.panels.toggle("Export")
        elif self.presenting:
            self.toggle_presenting()
        else:
            bench.block = bench.note = bench.message = bench.playhead.stage = bench.playhead.t = (
                None
            )
            self.walk.active = False

    def _debugger_frame(self, seconds: float) -> None:
        bench, shown = self.bench, not (self.panels.hidden or self.presenting)
        if shown:
            draw_menu_bar(self)
        viewport = imgui.get_main_viewport()
        whole = (
            Rect(*viewport.work_pos, *viewport.work_size) if shown else Rect(0, 0, *viewport.size)
        )
        above = whole._replace(height=max(1.0, whole.height - _TIMELINE_HEIGHT * shown))
        column = 0.0
        if self.course:
            column = min(above.width * 0.37, _LESSON_WIDTH * (4 if self.presenting else 1))
        self._ground = self.panels.dock(
            Rect(above.x + column, above.y, above.width - column, above.height), shown
        )
        self.canvas.place(banners.draw_header(self, self._ground))

        self.canvas.take_input()
        if not (imgui.is_any_mouse_down() or self.host.io.want_text_input):
            bench.end_gesture()
        was_playing = bench.playhead.playing
        self._busy = bench.tick(seconds)
        if was_playing and not bench.playhead.playing:
            navigation.keep_ball_in_view(bench)
            self._busy = True
        self.canvas.lit = None
        if self.course:
            if begin_fixed("lesson", above._replace(width=column), scrolls=True):
                draw_lesson(self, self.course)
            imgui.end()
        if shown:
            self.panels.draw()
            if begin_fixed("timeline", Rect(whole.x, above.bottom, whole.width, _TIMELINE_HEIGHT)):
                self.timeline.draw(self)
            imgui.end()
        self.walk.active &= "Code" in self.panels.visible
        self._busy |= self.explorer.tick() | self.exports.tick() | bench.run.waiting

        notices, covered = banners.notices(self, self.canvas.rect)
        self.canvas.draw(covered)
        paint(notices, bench.look.theme, imgui.get_foreground_draw_list())
        self.recovery.keep(bench)
        caption = f"{'• ' * bench.unsaved}{bench.source.name} - Carom"
        if caption != self._caption:
            self._caption = caption
            self.host.set_title(caption)

    def _show_dialog(self) -> None:
        if self.dialog:
            fresh, self._dialog_is_new = self._dialog_is_new, False
            if action := dialogs.show(self.dialog, fresh):
                self.dialog = None
                action()

    def _paint_ground(self) -> None:
        theme = self.bench.look.theme
        gl_screen.clear(theme.rgb("panel"))
        gl_screen.clear(theme.rgb("background"), self._ground)
        self.retained.draw()
        imgui.backends.opengl3_render_draw_data(imgui.get_draw_data())
        self.exports.capture_window()
