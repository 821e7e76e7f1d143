"""The pictures of an animation."""

import dataclasses
import io

from PIL import Image

from carom import CaromError, Run, limits
from carom_visualizer.export.composition import Composition
from carom_visualizer.export.flight import list_breaks
from carom_visualizer.export.options import check_pixels
from carom_visualizer.export.raster import rasterise
from carom_visualizer.export.storyboard import Shot, Storyboard
from carom_visualizer.export.svg import to_svg
from carom_visualizer.figure.compose import Memory
from carom_visualizer.figure.moment import Moment, side_by_side
from carom_visualizer.figure.primitives import Figure

_SIZE = (800, 450)


class Animation:
    def __init__(self, picture: Composition, kind: str = "GIF") -> None:
        options, self.picture = picture.options, picture
        if options.strip:
            raise CaromError("strip: a filmstrip is a still picture; save it as .png or .svg")
        if options.transparent:
            raise CaromError(
                f"transparent: a {kind} cannot be partly transparent; use .png or .svg"
            )
        self.size = picture.size_for(len(picture.runs), _SIZE)
        check_pixels(kind, self.size, options.scale, limits.GIF_PIXELS)
        self._plan = plan = Storyboard(picture, self.size, kind)
        self.area, self.shots = plan.area, plan.shots
        self._breaks = {run: list_breaks(run, plan.first, plan.last) for run in picture.runs}
        self.pauses = [shot for shot in self.shots if shot.paused]
        self.left_out: dict[str, None] = {}
        """What the pauses that have been drawn had no room for, in order."""
        self._memory: Memory = {}
        keyed = self.moments((self.pauses or self.shots)[-1])
        self._legend = picture.legend(keyed, self.size, self.area)

    def moments(self, shot: Shot) -> list[Moment]:
        runs = self.picture.runs
        return side_by_side([self._with_breaks(self._moment(run, shot), shot) for run in runs])

    def _with_breaks(self, moment: Moment, shot: Shot) -> Moment:
        """Add the blocks that have broken so far. In a pause, those of its own step still stand."""
        now = shot.frame - 1 if shot.paused else shot.time
        standing = moment.run.blocks_at(moment.frame)  # a new level may bring one back
        broken = [b for time, b in self._breaks[moment.run] if time <= now + 1e-9]
        return dataclasses.replace(moment, broken=[b for b in broken if not standing.get(b.id)])

    def _moment(self, run: Run, shot: Shot) -> Moment:
        picture, is_own = self.picture, run is self.picture.run
        if shot.stage is not None and is_own:
            moment = picture.moment(run, shot.frame, shot.stage)
            name = f"{shot.stage + 1}. {moment.stages[-1].name}"
            solver = moment.heading.partition("\t")[0]
            return dataclasses.replace(moment, heading=f"{solver}\t{name}" if solver else name)
        if shot.paused:
            # In flight the ball goes evenly along its path. A trace has the solver's own times.
            moment, ball = picture.moment(run, shot.frame), self._plan.flight.ball_at(shot.time)
            t = min(moment.time_at(moment.ball, ball.position), 0.999) if ball and shot.t else None
            return dataclasses.replace(moment, t=t)
        moment = picture.moment(run, shot.frame, t=shot.t, traced=False)
        moment = dataclasses.replace(moment, explains=self._plan.fault if is_own else None)
        if not (is_own and shot.frame in self._plan.turns):
            return dataclasses.replace(moment, arrow="bare")
        # A solver that moves first and then puts the ball back is shown doing just that.
        first = picture.moment(run, shot.frame, 0).after(moment.ball)
        before = moment.before(moment.ball)
        posed = first if first and before and first.position != before.position else None
        return dataclasses.replace(moment, arrow="labelled", posed=posed)

    def figure(self, shot: Shot) -> Figure:
        moments = self.moments(shot)
        return self.picture.draw(moments, self.size, self.area, self._legend, self._memory)

    def paint(self, shot: Shot) -> Image.Image:
        picture, figure = self.picture, self.figure(shot)
        self.left_out |= dict.fromkeys(figure.dropped if shot.paused and shot.stage is None else ())
        png = rasterise(to_svg(figure, scale=picture.options.scale))
        return Image.open(io.BytesIO(png)).convert("RGB")
