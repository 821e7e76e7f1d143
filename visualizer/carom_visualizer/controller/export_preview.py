"""The export itself, rasterised small on a thread: what is seen is what is saved."""

import io
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from carom import CaromError
from carom_visualizer.controller.exports import PictureRequest
from carom_visualizer.export.animation import Animation
from carom_visualizer.export.options import DEFAULT_SIZE
from carom_visualizer.export.picture import Picture
from carom_visualizer.export.raster import rasterise
from carom_visualizer.export.svg import to_svg
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.workbench.background import Background
from carom_visualizer.workbench.memo import Memo


class ExportPreview:
    def __init__(self) -> None:
        self.pixels: NDArray[np.uint8] | None = None
        self.size = DEFAULT_SIZE
        """Of the export, before its scale."""
        self.left_out: list[str] = []
        self.panes = 1
        self.figure: Figure | None = None
        self.type_growth = 1.0
        self._work: Background | None = None
        self._start_once = Memo(self._start)
        self._refusal: str | None = None

    @property
    def error(self) -> str | None:
        return self._refusal or (self._work.error if self._work else None)

    @property
    def busy(self) -> bool:
        return self._work is not None and self._work.running

    def update(self, request: PictureRequest, animated: bool, room: tuple[float, float]) -> None:
        """`room` is in pixels."""
        if not self.busy:
            self._start_once(request, animated, room)

    def _start(self, request: PictureRequest, animated: bool, room: tuple[float, float]) -> None:
        try:
            self._work, self._refusal = (
                Background(self._paint(request.picture(), animated, room)),
                None,
            )
        except CaromError as error:
            self._refusal = str(error)

    def _paint(self, picture: Picture, animated: bool, room: tuple[float, float]) -> Iterator[None]:
        if animated:
            animation = Animation(picture)
            figure = picture.draw(picture.moments, animation.size, animation.area)
        else:
            figure = picture.figure
        self.left_out, self.panes = list(dict.fromkeys(figure.dropped)), len(picture.moments)
        self.size = int(figure.width), int(figure.height)
        fit = min(room[0] / figure.width, room[1] / figure.height)
        scale = max(fit, 1 / min(figure.width, figure.height))
        png = rasterise(to_svg(figure, picture.options.transparent, scale=scale))
        pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))
        self.figure, self.type_growth, self.pixels = figure, picture.type_growth, pixels
        yield None
