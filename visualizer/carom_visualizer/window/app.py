"""The window: a thin shell that gives the controller its input, and draws what that gives back."""

import gc
import time
from pathlib import Path

from carom.run.run import is_waiting

from carom_visualizer.window.host import Host  # isort: skip (it sets pyglet's options)

from imgui_bundle import imgui

from carom import Rect, Vec
from carom.plugin import Picked
from carom_visualizer.controller.controller import Controller
from carom_visualizer.controller.presenting import Presenter
from carom_visualizer.controller.prompts import Prompt
from carom_visualizer.play.drawing import game_figure
from carom_visualizer.sources import Source
from carom_visualizer.window import formula_textures, gl_screen, play_screen, style
from carom_visualizer.window.canvas_input import feed_picker, feed_pointer
from carom_visualizer.window.dialogs import Dialogs
from carom_visualizer.window.docking import Dock
from carom_visualizer.window.fields import Fields
from carom_visualizer.window.game_bars import BAR_HEIGHT, ViewBar, draw_bar
from carom_visualizer.window.keyboard import Keyboard
from carom_visualizer.window.menus import MenuBar
from carom_visualizer.window.painter import paint
from carom_visualizer.window.panels.catalogue import make_panels
from carom_visualizer.window.panels.lesson import LessonPanel, lesson_columns
from carom_visualizer.window.panels.timeline import Timeline
from carom_visualizer.window.renderer import Grounds, Renderer
from carom_visualizer.window.retained import Retained
from carom_visualizer.workbench.settings import Settings

_TIMELINE_HEIGHT = 80
_BAR_TICK = 0.08


class App:
    def __init__(
        self, source: Source, solver: Picked | None = None, size: tuple[int, int] | None = None
    ) -> None:
        self._settings = settings = Settings.load()
        remembered = settings.size and (max(640, settings.size[0]), max(400, settings.size[1]))
        self.host = Host(size or remembered)
        style.load_fonts()
        self.controller = controller = Controller(source, solver, self.host, settings)
        self.bench = bench = controller.bench
        self._presenter = Presenter(bench, controller.canvas)
        self._retained, self._fields = Retained(), Fields()
        self.renderer = Renderer(self._retained, self.host.window.flip)
        self._keyboard = Keyboard(controller.key_names, controller.key)
        self._menus = MenuBar(
            controller.menus,
            controller.panels,
            controller.modes,
            controller.play,
            controller.files,
            controller.debugger,
        )
        self._views = ViewBar(controller.debugger)
        panels = make_panels(controller, self._fields, self._retained, self.host.wake)
        self._dock = Dock(panels, controller.panels, settings.layout)
        self._timeline, self._dialogs = (
            Timeline(bench, self._fields, controller.debugger),
            Dialogs(controller.prompts),
        )
        self._lesson = LessonPanel(controller.modes, controller.files.go_back)
        self._busy, self._title, self._ground = False, "", Rect(0, 0, 0, 0)
        self._drawn_at = 0.0
        style.apply_theme(bench.look.theme)

    @property
    def dialog(self) -> Prompt | None:
        return self.controller.prompts.current

    @property
    def presenting(self) -> bool:
        return self.controller.modes.presenting

    @property
    def quitting(self) -> bool:
        return self.controller.modes.quitting

    def run(self) -> None:
        gc.freeze()  # so that a full collection, in the middle of a drag, has little to look at
        self.host.run(self._tick)
        self.close()

    def close(self) -> None:
        self._settings.size = self.host.windowed_size
        self._settings.layout = self._dock.layout()
        self.controller.close()
        formula_textures.forget_all()
        self.host.close()

    def poll(self) -> None:
        if self.controller.poll():
            self.host.wake()

    def _tick(self) -> bool:
        """Paused and untouched, nothing is drawn."""
        self.poll()
        # A progress bar needs few frames, and the work needs the processor.
        is_bar_due = self.controller.debugger.bar and time.monotonic() > self._drawn_at + _BAR_TICK
        if self._busy or self.host.awake or is_bar_due:
            self._drawn_at = time.monotonic()
            self.frame()
        return not self.quitting

    def frame(self) -> None:
        controller, theme = self.controller, self.bench.look.theme
        if theme is not style.Skin.theme:
            style.apply_theme(theme)
        seconds = self.host.begin_frame(hold_input=self._fields.opening)
        whole = Rect(0, 0, *self.host.io.display_size)
        # Tab hides the panels, so it must not also walk through their fields.
        imgui.push_item_flag(imgui.ItemFlags_.no_tab_stop, True)
        style.sharpen_fonts()
        self._fields.begin_frame()
        self._take_requests()
        self._presenter.size_type(whole, self.presenting)
        if controller.play.active:
            self._game_frame(seconds, whole)
        else:
            self._debugger_frame(seconds, whole)
        self._dialogs.draw()
        imgui.pop_item_flag()
        self.host.end_frame(self._draw)
        if self._title != (title := controller.title):
            self._title = title
            self.host.set_title(title)

    def _take_requests(self) -> None:
        host, controller = self.host, self.controller
        if host.asked_to_close:
            host.asked_to_close = False
            controller.modes.ask_to_quit()
        if host.dropped and not self.dialog:
            controller.files.open(Path(host.dropped.pop()))
        if not self.dialog:
            self._keyboard.feed()

    def _game_frame(self, seconds: float, whole: Rect) -> None:
        play, look, bar = self.controller.play, self.bench.look, play_screen.BAR_HEIGHT
        assert play.game
        self._ground = self._dock.place(whole, shown=False)
        camera = play.camera(Rect(0, bar, whole.width, max(1.0, whole.height - bar)))
        play_screen.draw_bar(
            play, play.game, whole._replace(height=bar), self.controller.leave_play
        )
        if not self.dialog:
            play_screen.steer(play, camera, seconds)
        self.controller.tick(seconds)
        self._busy = True
        figure = game_figure(play.game, camera, look)
        paint(figure.items, look.theme, imgui.get_background_draw_list())
        if self.bench.messages.current:
            self._paint_notices(camera.viewport)

    def _debugger_frame(self, seconds: float, whole: Rect) -> None:
        controller, bench = self.controller, self.bench
        shown = not (controller.panels.hidden or self.presenting)
        if shown:
            self._menus.draw()
            viewport = imgui.get_main_viewport()
            whole = Rect(*viewport.work_pos, *viewport.work_size)
        above = whole._replace(height=max(1.0, whole.height - _TIMELINE_HEIGHT * shown))
        course = controller.lessons.course
        text = code = 0.0
        if course:
            has_panel = bool(controller.panels.visible - {"Code", "Plot", "Export"})
            text, code = lesson_columns(course, above.width, self.presenting, has_panel)
        beside = Rect(above.x + text, above.y, above.width - text - code, above.height)
        self._ground = self._dock.place(beside, shown)

        io = self.host.io
        is_over_canvas = controller.canvas.rect.contains(Vec(*io.mouse_pos))
        if controller.debugger.picker.is_active:
            feed_picker(controller.debugger.picker, is_over_canvas)
        else:
            feed_pointer(controller.pointer, is_over_canvas, controller.canvas_menu)
        if not (imgui.is_any_mouse_down() or io.want_text_input):
            bench.end_gesture()
        self._busy = controller.tick(seconds)
        controller.pointer.light(None)
        if course := controller.lessons.course:
            right = above._replace(x=beside.right, width=code)
            self._lesson.draw(course, above._replace(width=text), right)
        if shown:
            self._dock.draw()
            self._timeline.draw(Rect(whole.x, above.bottom, whole.width, _TIMELINE_HEIGHT))
        self._busy |= is_waiting(bench.run)

        header, draw = controller.place(self._draw_bars(shown)), imgui.get_background_draw_list()
        self._presenter.fit_panes(self._ground)
        paint(header.items, bench.look.theme, draw)
        paint(controller.figure().items, bench.look.theme, draw, self._retained)
        self._paint_notices(controller.canvas.above_legend)

    def _draw_bars(self, shows_panels: bool) -> Rect:
        """Give the part of the ground that they leave to the picture."""
        debugger, rect = self.controller.debugger, self._ground
        if bar := debugger.bar:
            draw_bar(bar, Rect(rect.x, rect.bottom - BAR_HEIGHT, rect.width, BAR_HEIGHT))
            if debugger.picker.is_active:  # any other lies over the legend, and moves nothing
                rect = rect._replace(height=max(1.0, rect.height - BAR_HEIGHT))
        if shows_panels and debugger.own.is_on_show and not debugger.picker.is_active:
            height = self._views.height
            self._views.draw(rect._replace(height=height))
            rect = Rect(rect.x, rect.y + height - 8, rect.width, max(1.0, rect.height - height + 8))
        return rect

    def _paint_notices(self, rect: Rect) -> None:
        items = self.controller.notices(rect).items
        paint(items, self.bench.look.theme, imgui.get_foreground_draw_list())

    def _draw(self) -> None:
        theme = self.bench.look.theme
        self.renderer.draw(Grounds(theme.rgb("panel"), theme.rgb("background"), self._ground))
        self.controller.exports.offer_window(gl_screen.pixels)
