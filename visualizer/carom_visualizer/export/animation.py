"""The pictures of an animation, and how long each is shown."""

import dataclasses
import io
import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from carom import CaromError, Rect, Run, limits
from carom_visualizer.export.composition import Composition
from carom_visualizer.export.options import check_pixels
from carom_visualizer.export.raster import rasterise
from carom_visualizer.export.svg import to_svg
from carom_visualizer.figure import framing
from carom_visualizer.figure.compose import Memory
from carom_visualizer.figure.moment import Moment, side_by_side
from carom_visualizer.figure.run_parts import part_at
from carom_visualizer.figure.story import story_of
from carom_visualizer.sources import contact_frames, finding_at

_SIZE = (800, 450)
PICTURE_MS = 40
USUAL_PAUSE = 1.8
"""Seconds."""
_CROSSING_MS = 2000
"""How long the ball takes to cross the view, unless that would be faster than the game."""
_MOST_LONG_PAUSES = 4
_SHORT_PAUSE_MS = 120
_TURN_MS, _TURN_HOLD_MS, _SLOW_TURNS = 600, 240, 6
"""The first frames of a `stuck` are slow, and stop at each turn, or it would seem to slide."""


class Shot(NamedTuple):
    frame: int
    t: float | None
    milliseconds: int
    paused: bool = False
    stage: int | None = None


class Animation:
    def __init__(self, picture: Composition, kind: str = "GIF") -> None:
        options, self.picture, self._kind = picture.options, picture, kind
        if options.strip:
            raise CaromError("strip: a filmstrip is a still picture; save it as .png or .svg")
        if options.transparent:
            raise CaromError(
                f"transparent: a {kind} cannot be partly transparent; use .png or .svg"
            )
        self.size = picture.size_for(len(picture.runs), _SIZE)
        check_pixels(kind, self.size, options.scale, limits.GIF_PIXELS)
        self.area = picture.area
        self.first, self.last = options.frames or self._frames_in_view()
        if options.frames and options.crop == "view":
            self.area = self._area_for_range()
        stuck = [found for found in picture.findings(picture.run) if found.kind == "stuck"]
        self._turns = {
            frame
            for found in stuck[:_MOST_LONG_PAUSES]
            for frame in range(found.frame, min(found.last_frame + 1, found.frame + _SLOW_TURNS))
            if found.ball == picture.ball
        }
        self._fault = finding_at(picture.findings(picture.run), picture.frame, picture.ball)
        self.shots = self._plan()
        self.pauses = [shot for shot in self.shots if shot.paused]
        self.left_out: dict[str, None] = {}
        """What the pauses that have been drawn had no room for, in order."""
        self._memory: Memory = {}
        keyed = self.moments((self.pauses or self.shots)[-1])
        self._legend = picture.legend(keyed, self.size, self.area)

    def _frames_in_view(self) -> tuple[int, int]:
        """Around the chosen frame, for as long as the ball can be seen."""
        run, frame = self.picture.run, self.picture.frame
        seen = self.area.grown(self.area.width * 0.2, 0)

        def edge(frames: range) -> int:
            places = ((n, run.states[n, self.picture.ball, :2].tolist()) for n in frames)
            return next((n for n, place in places if not seen.contains(place)), frames[-1])

        part = part_at(run, frame)
        last = min(max(run.scene.frames, frame), part.last, frame + 180)
        first = max(part.first, frame - 60)
        ends = edge(range(frame, first - 1, -1)), edge(range(frame, last + 1))
        pauses = self._chosen_pauses() or []
        return max(run.first_frame, min([ends[0], *(n - 1 for n in pauses)])), max(
            [ends[1], *pauses]
        )

    def _area_for_range(self) -> Rect:
        run = self.picture.run
        places = run.states[self.first : self.last + 1, self.picture.ball, :2].tolist()
        if sum(map(self.area.contains, places)) >= 0.4 * len(places) or not run.scene.arena:
            return self.area
        return framing.scene_area(run, self.first)

    def _frame_times(self) -> list[float]:
        """The milliseconds at which each frame ends, not counting pauses."""
        run, ball, speed = self.picture.run, self.picture.ball, self.picture.markup.speed
        moves = np.diff(run.states[self.first : self.last + 1, ball, :2], axis=0)
        step = float(np.median(np.nan_to_num(np.hypot(*moves.T)))) if len(moves) else 0.0
        usual = max(1000 / 60, min(1200, _CROSSING_MS * step / self.area.width))
        lengths = np.full(self.last - self.first, 1000 / speed if speed else usual)
        for frame in () if speed else self._turns:
            if self.first < frame <= self.last:
                lengths[frame - self.first - 1] = max(usual, _TURN_MS)
        return [0.0, *np.cumsum(lengths).tolist()]

    def _plan(self) -> list[Shot]:
        ends = self._frame_times()
        if (count := ends[-1] / PICTURE_MS) > limits.GIF_PICTURES:
            raise CaromError(
                f"frames: {self.first}-{self.last} would take {count:,.0f} pictures, past the "
                f"limit of {limits.GIF_PICTURES:,} for a {self._kind}; pick a shorter range"
                + ", or a higher speed"
                * bool(self.picture.markup.speed)
            )
        stops = self._stops()
        shots = [Shot(self.first, 1.0 if self.first > self.picture.run.first_frame else None, 400)]
        clock = np.linspace(0, ends[-1], math.ceil(count) + 1)
        times = np.interp(clock, ends, np.arange(self.first, self.last + 1)).tolist()
        for now in times[1:]:
            while stops and stops[0].frame - 1 + (stops[0].t or 0) <= now + 1e-9:
                shots += self._staged(stops.pop(0))
            frame = max(self.first + 1, math.ceil(now - 1e-9))
            shots.append(Shot(frame, min(1.0, now - frame + 1), PICTURE_MS))
        while (
            not self.picture.options.frames and len(shots) > 2 and not self._shows_ball(shots[-1])
        ):
            shots.pop()
        if not shots[-1].paused:
            shots[-1] = shots[-1]._replace(milliseconds=700)
        return shots

    def _shows_ball(self, shot: Shot) -> bool:
        moment = self.moments(shot)[0]
        place, ball = moment.place_at(moment.ball, shot.t or 0), moment.before(moment.ball)
        return shot.paused or bool(place and ball and self.area.grown(-ball.radius).contains(place))

    def _chosen_pauses(self) -> list[int] | None:
        run, chosen = self.picture.run, self.picture.markup.pause_at
        if chosen is None:
            return None
        frames = sorted({run.first_frame + frame for frame in chosen})
        if frames and frames[-1] > run.last_frame:
            raise CaromError(
                f"pause_at: there is no frame {frames[-1]}; "
                f"this run has frames 0 to {run.last_frame}"
            )
        return frames

    def _stops(self) -> list[Shot]:
        """In order. Unless they are chosen, one for each contact and each fault."""
        picture, run, seconds = self.picture, self.picture.run, self.picture.markup.pause
        if (frames := self._chosen_pauses()) is None:
            faults = [found for found in picture.findings(run) if found.severity == "fault"]
            hits = contact_frames(run)
            hits = {f for f in hits if not any(x.frame <= f <= x.last_frame for x in faults)}
            frames = sorted(hits | {found.key_frame for found in faults})
        for frame in picture.options.pause_at or ():
            if not self.first < frame <= self.last:
                raise CaromError(
                    f"pause_at: the steps of this animation are {self.first + 1} to {self.last}, "
                    f"so it cannot pause at {frame}"
                )
        frames = [n for n in frames if self.first < n <= self.last][: limits.GIF_PICTURES // 3]
        is_chosen = seconds is not None or picture.markup.pause_at is not None
        if len(frames) > _MOST_LONG_PAUSES and not is_chosen:
            stops = [Shot(frame, 1.0, _SHORT_PAUSE_MS) for frame in frames]
        else:
            length = round(1000 * (USUAL_PAUSE if seconds is None else seconds))
            stops = [Shot(frame, self._time_of(frame), length, True) for frame in frames if length]
        turns = [frame for frame in self._turns if self.first < frame <= self.last]
        holds = [Shot(frame, 1.0, _TURN_HOLD_MS) for frame in turns if seconds != 0]
        return sorted(holds + stops, key=lambda shot: (shot.frame, shot.t, shot.paused))

    def _time_of(self, frame: int) -> float:
        """Of its contact. A fault's story begins where its step does."""
        moment = self.picture.moment(self.picture.run, frame)
        if story_of(moment) and "story" in self.picture.layers:
            return 0.0
        return min(moment.bounces[0].t, 0.999) if moment.bounces else 1.0

    def _staged(self, stop: Shot) -> list[Shot]:
        if not (stop.paused and self.picture.markup.stages):
            return [stop]
        count = len(self.picture.moment(self.picture.run, stop.frame).stages)
        return [*(stop._replace(stage=n) for n in range(min(count, limits.PANES))), stop]

    def moments(self, shot: Shot) -> list[Moment]:
        return side_by_side([self._moment(run, shot) for run in self.picture.runs])

    def _moment(self, run: Run, shot: Shot) -> Moment:
        picture, is_own = self.picture, run is self.picture.run
        if shot.stage is not None and is_own:
            moment = picture.moment(run, shot.frame, shot.stage)
            name = f"{shot.stage + 1}. {moment.stages[-1].name}"
            solver = moment.heading.partition("\t")[0]
            return dataclasses.replace(moment, heading=f"{solver}\t{name}" if solver else name)
        if shot.paused:
            return picture.moment(run, shot.frame, t=shot.t or None)
        moment = picture.moment(run, shot.frame, t=shot.t, traced=False)
        moment = dataclasses.replace(moment, explains=self._fault if is_own else None)
        if not (is_own and shot.frame in self._turns):
            return dataclasses.replace(moment, arrow="bare")
        # A solver that moves first and then puts the ball back is shown doing just that.
        first = picture.moment(run, shot.frame, 0).after(moment.ball)
        before = moment.before(moment.ball)
        posed = first if first and before and first.position != before.position else None
        return dataclasses.replace(moment, arrow="labelled", posed=posed)

    def paint(self, shot: Shot) -> Image.Image:
        picture = self.picture
        figure = picture.draw(self.moments(shot), self.size, self.area, self._legend, self._memory)
        self.left_out |= dict.fromkeys(figure.dropped if shot.paused and shot.stage is None else ())
        png = rasterise(to_svg(figure, scale=picture.options.scale))
        return Image.open(io.BytesIO(png)).convert("RGB")
