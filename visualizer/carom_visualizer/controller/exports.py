"""Pictures from the window. They are made in the background, and each says where it went."""

import dataclasses
import io
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from carom import Finding, Run, Scene
from carom.run.run import take_snapshot
from carom.scene.arrangement import Arrangement
from carom_games.recording.watched_run import Code, key_of
from carom_visualizer.controller.canvas import Canvas
from carom_visualizer.controller.drawings import Drawings, drawings_of
from carom_visualizer.controller.lesson_mode import LessonMode
from carom_visualizer.embedding import png_with_scene
from carom_visualizer.export.options import Options, stored_choices
from carom_visualizer.export.picture import Picture, check_ending
from carom_visualizer.workbench import marking, saving
from carom_visualizer.workbench.analysis import Analysis
from carom_visualizer.workbench.background import Background
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.document import Document
from carom_visualizer.workbench.exploring import Explorer
from carom_visualizer.workbench.game_views import GameViews
from carom_visualizer.workbench.own_game import OwnGame

_FRAMES_TO_CLOSE_A_MENU = 3


class Export(Background):
    def __init__(
        self, path: Path, work: Iterator[object], picture: Picture | None, said: Sequence[str] = ()
    ) -> None:
        """`said` is where the work tells of a backup."""
        super().__init__(work)
        self.path, self.picture, self.said = path, picture, said

    @property
    def words(self) -> str:
        return f"Exporting {self.path.name}… {self.progress:.0%}"


class PictureRequest(NamedTuple):
    """All that a picture is made from, so two that are equal give the same picture."""

    run: Run
    scene: Scene
    options: Options
    findings: list[Finding]
    rivals: list[Run]
    drawings: Drawings
    code: Code
    arrangement: Arrangement | None

    def picture(self, kind: type[Picture] = Picture) -> Picture:
        """It can go to another thread."""
        picture = kind(
            take_snapshot(self.run),
            self.options,
            findings=self.findings,
            rivals=[take_snapshot(run) for run in self.rivals],
            underlay=self.drawings.under,
            overlay=self.drawings.over,
            adjust=self.drawings.adjust,
            key=self.drawings.legend(),
            code=self.code,
            arrangement=self.arrangement,
        )
        picture.enlarge_small_type()
        return picture


class Exports:
    def __init__(
        self,
        bench: Workbench,
        explorer: Explorer,
        lessons: LessonMode,
        own: OwnGame,
        views: GameViews,
        canvas: Canvas,
    ) -> None:
        self._own, self._views, self._canvas = own, views, canvas
        self._bench, self._explorer, self._lessons = bench, explorer, lessons
        self.patched: Analysis | None = None
        """The path on show under a patch. It gets a second pane."""
        self._options = Options()
        self._has_own_theme = False
        self._document: Document | None = None
        self.running: list[Export] = []
        self._waiting: list[Callable[[], None]] = []
        self._capture_in = 0
        self.last_saved: Path | None = None

    @property
    def options(self) -> Options:
        """Until the user or the scene picks a theme for pictures, it is that of the window."""
        bench = self._bench
        stored = stored_choices(bench.scene.markup)
        theme = self._options.theme if self._has_own_theme else bench.look.theme.name
        is_auto = not (self._has_own_theme or "theme" in stored)
        choices = {"theme": theme, **stored, "decimals": bench.look.decimals}
        return dataclasses.replace(self._options, auto_theme=is_auto, **choices)

    def choose(self, gesture: Hashable | None = None, **changes: Any) -> None:
        """Change options. One that the scene holds is changed there, as a step to undo."""
        bench, now = self._bench, self.options
        with bench.messages.reporting():
            dataclasses.replace(now, **changes)  # which checks them
            held = stored_choices(bench.scene.markup).keys() & changes.keys()
            edits = {name: changes[name] for name in held if changes[name] != getattr(now, name)}
            if edits:
                marking.choose(bench, gesture, **edits)
            own = {name: value for name, value in changes.items() if name not in held}
            self._options = dataclasses.replace(self._options, **own)
            self._has_own_theme |= "theme" in own
            bench.restyle(decimals=changes.get("decimals", now.decimals))
        self._show_on_the_canvas()

    def forget_theme(self) -> None:
        self._has_own_theme = False
        marking.choose(self._bench, theme=None)

    def _show_on_the_canvas(self) -> None:
        bench, markup = self._bench, self._bench.scene.markup
        bench.restyle(caption=markup.caption, table=markup.table)
        if self._document is not bench.document and markup.decimals is not None:
            bench.restyle(decimals=markup.decimals)
        self._document = bench.document

    @property
    def code(self) -> Code:
        """The lines of the fault on show. Empty if it has none."""
        fault = self._bench.fault_on_show
        lines = list(self._own.code(fault))
        return {key_of(fault): lines} if fault and lines else {}

    def request(self, options: Options) -> PictureRequest:
        """For the frame on show."""
        bench, code = self._bench, self.code if options.code else {}
        self._show_on_the_canvas()
        is_as_arranged = options.crop == "view" and not options.strip
        arrangement = self._canvas.arrangement() if is_as_arranged else None
        view = bench.view()
        has_stage = view.stage is not None and view.stage < len(bench.moment().stages)
        options = dataclasses.replace(
            options,
            frame=view.frame,
            stage=view.stage if has_stage else None,
            t=view.t,
            ball=bench.selection.ball,
            layers=bench.look.layers,
            overlay=not bench.split,
            code=bool(code),
            crop=view.area if options.crop == "view" and view.area else options.crop,
        )
        rivals = [rival.run for rival in bench.rivals]
        if self.patched:
            rivals = [self.patched.run]
            titles = bench.scene.markup.titles or ("Before", "After")
            options = dataclasses.replace(options, titles=titles, overlay=False)
        drawings = drawings_of(bench, self._explorer, self._lessons.course, self._own, self._views)
        return PictureRequest(
            bench.run, bench.scene, options, bench.findings, rivals, drawings, code, arrangement
        )

    def quick_save(self) -> None:
        """One key press, to a new file."""
        if not self._waits(self.quick_save):
            with self._bench.messages.reporting():
                options = dataclasses.replace(self.options, strip=None, frames=None)
                picture = self.request(options).picture()
                self._start_new("", picture.png, picture)

    def save_as(self, path: Path, options: Options, kind: type[Picture] = Picture) -> None:
        """`kind` is one that can write such a file."""
        if not self._waits(partial(self.save_as, path, options, kind)):
            with self._bench.messages.reporting():
                check_ending(path)
                picture = self.request(options).picture(kind)
                said: list[str] = []
                self.running.append(Export(path, picture.saving(path, said.append), picture, said))

    def _waits(self, export: Callable[[], None]) -> bool:
        """Put it off until all that the picture shows or stores has been worked out."""
        bench, fault_map = self._bench, self._explorer.fault_map
        if fault_map and fault_map.progress < 1:
            awaited = "the fault map is finished"
        elif not (bench.run.has_solver or bench.analysis.has_judged(bench.length)):
            awaited = "the recording has been judged"
        else:
            return False
        self._waiting.append(export)
        bench.messages.say(f"The picture will be saved when {awaited}.")
        return True

    def save_window(self) -> None:
        self._capture_in = _FRAMES_TO_CLOSE_A_MENU

    def offer_window(self, read: Callable[[], tuple[tuple[int, int], bytes]]) -> None:
        """Call it with each finished frame. `read` gives its size, and RGBA from the bottom up."""
        self._capture_in -= 1
        if self._capture_in == 0:
            with self._bench.messages.reporting():
                scene = saving.scene_to_save(self._bench)
                self._start_new("-window", partial(_window_png, *read(), scene))

    def _start_new(
        self, suffix: str, make: Callable[[], bytes], picture: Picture | None = None
    ) -> None:
        taken = [export.path for export in self.running]
        path = saving.picture_name(self._bench.document.source, f"{suffix}.png", taken)

        def work() -> Iterator[float]:
            saving.write_new(path, make())
            yield 1.0

        self.running.append(Export(path, work(), picture))

    def tick(self) -> bool:
        """True while there is more to come."""
        self._show_on_the_canvas()
        waiting, self._waiting = self._waiting, []
        for start in waiting:
            start()
        finished = [export for export in self.running if not export.running]
        for export in finished:
            self.running.remove(export)
            done = "The export was cancelled." if export.cancelled else f"Saved {export.path}"
            if export.picture and not (export.cancelled or export.error):
                self.last_saved = export.path
                done += f", as {export.picture.codec}" * bool(export.picture.codec)
                done = "\n".join([done, *export.picture.left_out()[:3]])
            words = "\n".join([export.error or done, *export.said])
            self._bench.messages.say(words, is_error=bool(export.error))
        return bool(self.running or self._waiting or finished or self._capture_in > 0)

    def finish(self) -> None:
        for export in self.running:
            export.wait()


def _window_png(size: tuple[int, int], pixels: bytes, scene: Scene) -> bytes:
    from PIL import Image

    Image.frombytes("RGB", size, pixels, "raw", "RGBX", 0, -1).save(png := io.BytesIO(), "PNG")
    return png_with_scene(png.getvalue(), scene)
