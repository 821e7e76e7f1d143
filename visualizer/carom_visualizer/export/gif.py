"""An animated GIF, written a picture at a time so that its memory does not grow."""

import io
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops

from carom import CaromError, Rect, limits
from carom_visualizer.export.composition import Composition
from carom_visualizer.export.options import check_pixels
from carom_visualizer.export.raster import rasterise
from carom_visualizer.export.svg import to_svg
from carom_visualizer.figure import framing
from carom_visualizer.figure.compose import Memory
from carom_visualizer.figure.moment import Moment

SIZE = (800, 450)
_PICTURE_MS = 40
"""Milliseconds a picture."""
_CROSSING_MS = 2000
"""Milliseconds that the ball takes to cross the view, unless that would be faster than the game."""
_MOST_LONG_PAUSES = 4


class _GifFrame(NamedTuple):
    frame: int
    t: float | None
    milliseconds: int
    paused: bool = False


class Animation:
    def __init__(self, picture: Composition) -> None:
        options, self.picture = picture.options, picture
        if options.strip:
            raise CaromError("strip: a filmstrip is a still picture; save it as .png or .svg")
        if options.transparent:
            raise CaromError("transparent: a GIF cannot be partly transparent; use .png or .svg")
        self.size = picture.size_for(len(picture.runs), SIZE)
        check_pixels("GIF", self.size, options.scale, limits.GIF_PIXELS)
        self.area = picture.area
        self.first, self.last = options.frames or self._frames_in_view()
        if options.frames and options.crop == "view":
            self.area = self._area_for_range()
        self.gif_frames = self._plan()

    def _frames_in_view(self) -> tuple[int, int]:
        """Around the chosen frame, for as long as the ball can be seen."""
        run, frame = self.picture.run, self.picture.frame
        seen = self.area.grown(self.area.width * 0.2, 0)

        def edge(frames: range) -> int:
            places = ((n, run.states[n, self.picture.options.ball, :2].tolist()) for n in frames)
            return next((n for n, place in places if not seen.contains(place)), frames[-1])

        last = min(max(run.scene.frames, frame), run.last_frame, frame + 180)
        first = max(run.first_frame, frame - 60)
        return edge(range(frame, first - 1, -1)), edge(range(frame, last + 1))

    def _area_for_range(self) -> Rect:
        run = self.picture.run
        places = run.states[self.first : self.last + 1, self.picture.options.ball, :2].tolist()
        if sum(map(self.area.contains, places)) >= 0.4 * len(places) or not run.scene.arena:
            return self.area
        return framing.scene_area(run, self.first)

    def _plan(self) -> list[_GifFrame]:
        run, ball = self.picture.run, self.picture.options.ball
        moves = np.diff(run.states[self.first : self.last + 1, ball, :2], axis=0)
        speed = float(np.median(np.nan_to_num(np.hypot(*moves.T)))) if len(moves) else 0.0
        per_frame = max(1000 / 60, min(1200, _CROSSING_MS * speed / self.area.width))
        count = (self.last - self.first) * per_frame / _PICTURE_MS
        if count > limits.GIF_PICTURES:
            raise CaromError(
                f"frames: {self.first}-{self.last} would take "
                f"{count:,.0f} pictures, past the limit "
                f"of {limits.GIF_PICTURES:,} for a GIF; pick a shorter range"
            )
        stops = self._stops()
        pause = 1800 if len(stops) <= _MOST_LONG_PAUSES else 120
        planned = [_GifFrame(self.first, 1.0 if self.first > run.first_frame else None, 400)]
        times = np.linspace(self.first, self.last, math.ceil(count) + 1).tolist()
        for before, now in pairwise(times):
            while stops and before <= stops[0][0] - 1 + stops[0][1] <= now:
                planned.append(_GifFrame(*stops.pop(0), pause, paused=pause > 1000))
            frame = max(self.first + 1, math.ceil(now - 1e-9))
            planned.append(_GifFrame(frame, min(1.0, now - frame + 1), _PICTURE_MS))
        while (
            not self.picture.options.frames
            and len(planned) > 2
            and not self._shows_ball(planned[-1])
        ):
            planned.pop()
        if not planned[-1].paused:
            planned[-1] = planned[-1]._replace(milliseconds=700)
        return planned

    def _shows_ball(self, shown: _GifFrame) -> bool:
        moment = self._moments(shown)[0]
        place, ball = moment.place_at(moment.ball, shown.t or 0), moment.before(moment.ball)
        return shown.paused or bool(
            place and ball and self.area.grown(-ball.radius).contains(place)
        )

    def _stops(self) -> list[tuple[int, float]]:
        """Each contact and each fault, with its time within the frame."""
        picture, run = self.picture, self.picture.run
        faults = [finding for finding in picture.findings(run) if finding.severity == "fault"]
        frames = {f for f in run.hits if not any(x.frame <= f <= x.last_frame for x in faults)}
        frames |= {finding.key_frame for finding in faults}
        frames = {frame for frame in frames if self.first < frame <= self.last}
        if len(frames) > _MOST_LONG_PAUSES:
            return [(frame, 1.0) for frame in sorted(frames)[: limits.GIF_PICTURES // 3]]
        bounces = {frame: picture.moment(run, frame).bounces for frame in sorted(frames)}
        return [
            (frame, min(found[0].t, 0.999) if found else 1.0) for frame, found in bounces.items()
        ]

    def _moments(self, shown: _GifFrame) -> list[Moment]:
        return [
            self.picture.moment(run, shown.frame, t=shown.t, traced=shown.paused)
            for run in self.picture.runs
        ]

    def write(self, file: BinaryIO) -> Iterator[float]:
        pauses = [shown for shown in self.gif_frames if shown.paused]
        keyed = [
            moment for shown in pauses or self.gif_frames[-1:] for moment in self._moments(shown)
        ]
        memory: Memory = {}

        def paint(shown: _GifFrame) -> Image.Image:
            figure = self.picture.draw(self._moments(shown), self.size, self.area, keyed, memory)
            png = rasterise(to_svg(figure, scale=self.picture.options.scale))
            return Image.open(io.BytesIO(png)).convert("RGB")

        # One palette for all, so that no colour flickers.
        palette = _palette(
            [paint(shown) for shown in (self.gif_frames[0], *pauses, self.gif_frames[-1])]
        )
        previous = None
        for count, shown in enumerate(self.gif_frames, start=1):
            image = paint(shown)
            box = (0, 0, *image.size)
            if previous:
                box = ImageChops.difference(image, previous).getbbox() or (0, 0, 1, 1)
            part = palette.apply(image.crop(box))
            if previous is None:
                file.writelines(
                    GifImagePlugin.getheader(part, None, {"loop": 0, "optimize": False})[0]
                )
            file.writelines(
                GifImagePlugin.getdata(part, box[:2], duration=shown.milliseconds, disposal=1)
            )
            previous = image
            yield count / len(self.gif_frames)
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
