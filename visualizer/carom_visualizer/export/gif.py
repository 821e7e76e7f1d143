"""An animated GIF, written a picture at a time so that its memory does not grow."""

from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops

from carom_visualizer.export.animation import Animation

_MOST_SAMPLES = 12


def write_gif(animation: Animation, file: BinaryIO) -> Iterator[float]:
    shots = animation.shots
    # One palette for all, so that no colour flickers.
    samples = (shots[0], *animation.pauses[:_MOST_SAMPLES], shots[-1])
    palette, previous = _palette([animation.paint(shot) for shot in samples]), None
    for count, shot in enumerate(shots, start=1):
        image = animation.paint(shot)
        box = (0, 0, *image.size)
        if previous:
            box = ImageChops.difference(image, previous).getbbox() or (0, 0, 1, 1)
        part = palette.apply(image.crop(box))
        if previous is None:
            file.writelines(GifImagePlugin.getheader(part, None, {"loop": 0, "optimize": False})[0])
        file.writelines(
            GifImagePlugin.getdata(part, box[:2], duration=shot.milliseconds, disposal=1)
        )
        previous = image
        yield count / len(shots)
    file.write(b";")


class _Palette(NamedTuple):
    colours: np.ndarray

    def apply(self, image: Image.Image) -> Image.Image:
        """The truly nearest colour. Pillow's own lookup is coarse, and turns white to grey."""
        red, green, blue = np.asarray(image).astype(np.int32).transpose(2, 0, 1)
        used, places = np.unique(red << 16 | green << 8 | blue, return_inverse=True)
        wanted = np.column_stack([used >> 16, used >> 8 & 255, used & 255])
        nearest = ((self.colours**2).sum(axis=1) - 2 * wanted @ self.colours.T).argmin(axis=1)
        indexed = Image.fromarray(nearest.astype(np.uint8)[places].reshape(red.shape))
        indexed.putpalette(self.colours.astype(np.uint8).tobytes())
        return indexed


def _palette(samples: list[Image.Image]) -> _Palette:
    """The commonest colours exactly, and a spread of the rest for the soft edges."""
    counted: dict[tuple[int, ...], int] = {}
    for image in samples:
        for count, colour in image.getcolors(1 << 24) or ():
            assert isinstance(colour, tuple)
            counted[colour] = counted.get(colour, 0) + count
    ranked = np.array(
        sorted(counted, key=lambda colour: (-counted[colour], colour)), dtype=np.uint8
    )
    spread = Image.fromarray(ranked[None]).quantize(192).getpalette() or []
    colours = np.vstack([ranked[:64], np.reshape(spread, (-1, 3))])
    return _Palette(np.resize(colours, (256, 3)).astype(np.int64))
