"""A picture of a run, as a PNG, an SVG, a GIF or a video."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from carom import CaromError, Run, Scene, limits
from carom.files import backups, disk
from carom.names import SOLVERS
from carom.run.run import take_snapshot
from carom.scene import View
from carom.scene.model import replace_unchecked
from carom_visualizer import embedding
from carom_visualizer.export.arranging import arrangement_of
from carom_visualizer.export.composition import Composition
from carom_visualizer.export.options import check_pixels
from carom_visualizer.export.portable import portable_scene, runnable_scene
from carom_visualizer.export.raster import rasterise
from carom_visualizer.export.svg import to_svg
from carom_visualizer.figure.fonts import can_draw
from carom_visualizer.figure.look import DEFAULT_LAYERS
from carom_visualizer.figure.primitives import Text

STILL_ENDINGS = (".png", ".svg")
VIDEO_ENDINGS = (".mp4", ".webm")
PAGE_ENDING = ".html"
ENDINGS = (*STILL_ENDINGS, PAGE_ENDING, ".gif", *VIDEO_ENDINGS)


class Picture(Composition):
    """A composition as a file. `shots.PictureOrPage` also writes pages."""

    _left_out_of_file: list[str] | None = None
    codec = ""
    """Of the video that was last saved."""

    @cached_property
    def scene(self) -> Scene:
        """The scene that is stored in the file, so that it opens as the picture looks."""
        shown = [*(moment.frame for moment in self.moments), *(self.options.frames or ())]
        return portable_scene(self._marked_run(), self._view(), self.findings(self.run), shown)

    @cached_property
    def runnable_scene(self) -> Scene:
        """The same view in a scene that a built-in solver runs, for a page's reader to drag."""
        return runnable_scene(self._marked_run(), self._view(), self.findings(self.run))

    def _marked_run(self) -> Run:
        run = take_snapshot(self.run)
        run.scene = replace_unchecked(run.scene, markup=self.options.stored_in(self.markup))
        return run

    def _view(self) -> View:
        layers = self.layers
        compare = tuple(run.solver for run in self.rivals if run.solver in SOLVERS)
        area, figure, arrangement = self.area, self.figure, None
        if len(self.runs) == 1 + len(compare) and not self.options.strip:
            room = self.title_room(figure.panes[0].viewport, figure.pane_scale)
            if self.arrangement and self.options.size:  # it may show more than was arranged
                area, room = figure.panes[0].area, 0.0
            arrangement = arrangement_of(figure, room)
        return View(
            self.frame,
            area,
            None if layers == DEFAULT_LAYERS else tuple(sorted(layers)),
            compare,
            self.stage,
            self.t,
            arrangement=arrangement,
        )

    def foreign_letters(self) -> list[str]:
        """The characters in the picture that Carom's own fonts do not have."""
        words = "".join(item.text for item in self.figure.items if isinstance(item, Text))
        return sorted(letter for letter in set(words) if not can_draw(letter))

    def left_out(self) -> list[str]:
        """A sentence on each note, drawing or label that is not in the picture, and why."""
        if self._left_out_of_file is not None:
            return self._left_out_of_file
        return list(dict.fromkeys(self.figure.dropped))

    def svg(self) -> str:
        """The text of an SVG file, with the scene stored in it."""
        options = self.options
        return to_svg(
            self.figure, options.transparent, embedding.svg_metadata(self.scene), options.scale
        )

    def png(self) -> bytes:
        """The bytes of a PNG file of size × scale pixels, with the scene stored in it.

        Raises:
            CaromError: It has more pixels than 8192 × 8192.
        """
        size = self.size_for(len(self.moments))
        check_pixels("PNG", size, self.options.scale, limits.PNG_PIXELS)
        svg = to_svg(self.figure, self.options.transparent, scale=self.options.scale)
        return embedding.png_with_scene(rasterise(svg), self.scene)

    def saving(
        self, path: disk.PathLike, warn: backups.Warn = backups.warn_caller
    ) -> Iterator[float]:
        """As `save`, a step at a time. Closing the iterator early leaves the file as it was.

        Args:
            path: The file to write.
            warn: Is told of a backup. Default: it is a Python warning.

        Yields:
            The fraction that is done, from 0 to 1.
        """
        ending, self.codec = check_ending(path), ""
        with backups.replacing(path, warn) as file:
            if ending in STILL_ENDINGS:
                file.write(self.png() if ending == ".png" else self.svg().encode())
                self._left_out_of_file = None
                yield 1.0
            else:
                yield from self._animating(file, ending)

    def _animating(self, file: BinaryIO, ending: str) -> Iterator[float]:
        # Only an animation pays for importing Pillow's encoder.
        from carom_visualizer.export.animation import Animation
        from carom_visualizer.export.gif import write_gif
        from carom_visualizer.export.video import write_video

        if self.options.hide or self.options.symbols:
            _ = self.figure  # which checks their names
        if ending == ".gif":
            yield from write_gif(animation := Animation(self), file)
            embedding.add_to_gif(file, self.scene)
        else:
            animation = Animation(self, "video")
            self.codec = yield from write_video(animation, file, ending)
        self._left_out_of_file = list(animation.left_out)

    def save(self, path: disk.PathLike) -> Path:
        for _ in self.saving(path):
            pass
        return Path(path)


def check_ending(path: disk.PathLike) -> str:
    ending = Path(path).suffix.lower()
    if ending not in ENDINGS:
        raise CaromError(
            f"{path}: cannot export to "
            f"{ending or 'a name with no extension'}; use .png, .svg, .html, .gif, .mp4 or .webm"
        )
    if ending in VIDEO_ENDINGS:
        from carom_visualizer.export.video import find_ffmpeg

        find_ffmpeg(ending)
    return ending
