"""A picture of a run, as a PNG, an SVG or a GIF."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from carom import CaromError, Scene, limits
from carom.files import disk
from carom.names import SOLVERS
from carom.scene import View
from carom_visualizer import embedding
from carom_visualizer.export.composition import Composition
from carom_visualizer.export.options import DEFAULT_SIZE, check_pixels
from carom_visualizer.export.portable import portable_scene
from carom_visualizer.export.raster import rasterise
from carom_visualizer.export.svg import to_svg
from carom_visualizer.figure.look import DEFAULT_LAYERS
from carom_visualizer.figure.primitives import Text
from carom_visualizer.figure.text import can_draw

ENDINGS = (".png", ".svg", ".gif")


class Picture(Composition):
    """A picture of a run. Make one with `carom_visualizer.shot`. A notebook displays it.

    `save(path)` writes it, and `svg()` and `png()` return it.

    Args:
        run: The run to draw.
        options: The frame, size, theme and the rest, as `shot` lists them.
        findings: The referee's findings for `run`. Default: it is judged here.
        rivals: Runs to compare it with. Default: those that `options` or the scene name.
        underlay: A function that draws under the blocks and balls.
        overlay: A function that draws over them.
        key: The entries of the legend. Default: one for each kind of mark that is drawn.

    Raises:
        CaromError: The run has no such frame or ball, or the comparison is past a limit.
    """

    @cached_property
    def scene(self) -> Scene:
        """The scene that is stored in a PNG or an SVG, so that it opens at the same view."""
        layers = self.look_for(DEFAULT_SIZE, 1).layers
        compare = tuple(run.solver for run in self.rivals if run.solver in SOLVERS)
        view = View(
            self.frame,
            self.area,
            None if layers == DEFAULT_LAYERS else tuple(sorted(layers)),
            compare,
            self.stage,
            self.t,
        )
        return portable_scene(self.run, view, self.findings(self.run))

    def foreign_letters(self) -> list[str]:
        """The characters in the picture that Carom's own fonts do not have."""
        words = "".join(item.text for item in self.figure.items if isinstance(item, Text))
        return sorted(letter for letter in set(words) if not can_draw(letter))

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

    def saving(self, path: disk.PathLike) -> Iterator[float]:
        """As `save`, a step at a time. Closing the iterator early leaves the file as it was.

        Yields:
            The fraction that is done, from 0 to 1.
        """
        ending = check_ending(path)
        with disk.replacing(path) as file:
            if ending == ".gif":
                # Only a GIF pays for importing Pillow's encoder.
                from carom_visualizer.export.gif import Animation

                yield from Animation(self).write(file)
            else:
                file.write(self.png() if ending == ".png" else self.svg().encode())
                yield 1.0

    def save(self, path: disk.PathLike) -> Path:
        """Write the picture. The save is atomic.

        Args:
            path: Ends in .png or .svg, or in .gif for an animation.

        Returns:
            The same path.

        Raises:
            CaromError: The file cannot be written, or the picture is past a limit.
        """
        for _ in self.saving(path):
            pass
        return Path(path)

    def _repr_svg_(self) -> str:
        return self.svg()

    def _repr_png_(self) -> bytes | None:
        try:
            return self.png()
        except CaromError:  # too large, so the notebook shows the SVG
            return None


def check_ending(path: disk.PathLike) -> str:
    ending = Path(path).suffix.lower()
    if ending not in ENDINGS:
        raise CaromError(
            f"{path}: cannot export to "
            f"{ending or 'a name with no extension'}; use .png, .svg or .gif"
        )
    return ending
