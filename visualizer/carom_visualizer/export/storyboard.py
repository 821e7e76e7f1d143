"""The plan of an animation: its view, the instants that it shows, and how long each is held."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carom import CaromError, Rect, limits
from carom.geometry import clamp
from carom_visualizer.export.composition import Composition
from carom_visualizer.export.flight import Flight, step_at
from carom_visualizer.figure import framing
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.clipping import all_inside
from carom_visualizer.figure.compose import lay_out
from carom_visualizer.figure.draw_pane import TITLE_HEIGHT
from carom_visualizer.figure.run_parts import part_at
from carom_visualizer.figure.story import story_of
from carom_visualizer.sources import contact_frames, finding_at

Floats = NDArray[np.float64]

PICTURE_MS = 40
USUAL_PAUSE = 1.8
"""Seconds."""
_CROSSING_MS = 2000
"""How long the ball takes to cross the view, unless that would be faster than the game."""
_COMING_MS = 1000
"""The least time for which the ball is seen on its way to the contact."""
_MOST_SLOWING = 2
_OPENING_MS, _CLOSING_MS = 400, 700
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

    @property
    def time(self) -> float:
        return self.frame if self.t is None else self.frame - 1 + self.t


class Storyboard:
    def __init__(self, picture: Composition, size: tuple[int, int], kind: str) -> None:
        options, self.picture, self.size, self._kind = picture.options, picture, size, kind
        self.flight = Flight(picture.run, picture.ball)
        self.fault = finding_at(picture.findings(picture.run), picture.frame, picture.ball)
        self._event = self._time_of_event()
        self.area = self._area_with_run_up()
        self.first, self.last = options.frames or self._frames_in_view()
        if options.frames and options.crop == "view":
            self.area = self._area_for_range()
        stuck = [found for found in picture.findings(picture.run) if found.kind == "stuck"]
        self.turns = {
            frame
            for found in stuck[:_MOST_LONG_PAUSES]
            for frame in range(found.frame, min(found.last_frame + 1, found.frame + _SLOW_TURNS))
            if found.ball == picture.ball
        }
        self.shots = self._plan()

    def _time_of_event(self) -> float | None:
        """Give the time of the fault or the bounce that the chosen frame shows, if it has one."""
        moment, fault = self.picture.moment(self.picture.run, self.picture.frame), self.fault
        time = self.flight.time_of_fault(fault) if fault else None
        if time is None and moment.has_step and (framing.has_contact(moment) or story_of(moment)):
            return self.flight.time_of_contact(moment)
        return time

    def _area_with_run_up(self) -> Rect:
        """Widen a view that Carom chose, so that the ball has some way to come."""
        picture, area = self.picture, self.picture.area
        is_chosen = not isinstance(picture.options.crop, str) or area == picture.run.scene.view.area
        if is_chosen or self._event is None:
            return area
        run_up = self.flight.run_up(self._event, part_at(picture.run, picture.frame).first)
        return Rect.around(*area.corners(), *run_up.corners()) if run_up else area

    def _seen(self) -> Rect:
        """Give all that a pane shows of the scene, which is `area` and more on two sides."""
        picture, panes = self.picture, len(self.picture.runs)
        legend = picture.legend(picture.moments, self.size, self.area)
        look, band = picture.look_for(self.size, panes), picture.band_for(self.size[0])
        pane = lay_out(self.size, panes, look, legend, picture.columns_for(panes), band).panes[0]
        # The legend may yet gain a row, and a title takes one.
        seen = Camera.showing(self.area, pane.grown(0, -TITLE_HEIGHT * look.scale / 2)).area
        width = Camera.showing(self.area, pane).area.width
        return Rect(*seen.centre, 0, 0).grown(width / 2, seen.height / 2)

    def _frames_in_view(self) -> tuple[int, int]:
        """Around the chosen frame, for as long as the ball can be seen."""
        run, frame, seen = self.picture.run, self.picture.frame, self._seen()

        def edge(frames: range) -> int:
            places = ((n, run.states[n, self.picture.ball, :2].tolist()) for n in frames)
            return next((n for n, place in places if not seen.contains(place)), frames[-1])

        part = part_at(run, frame)
        last = min(max(run.scene.frames, frame), part.last, frame + 180)
        before = frame if self._event is None else min(frame, math.floor(self._event))
        first = max(part.first, before - 60)
        ends = edge(range(before, first - 1, -1)), edge(range(frame, last + 1))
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

    def _clock(self, start: float, coming: tuple[float, float]) -> tuple[Floats, Floats]:
        """Give times in the run, and the milliseconds at which they are shown, less the pauses.

        The ball is slowed down, if need be, between the two times of `coming`.
        """
        picture, speed = self.picture, self.picture.markup.speed
        moves = np.diff(picture.run.states[self.first : self.last + 1, picture.ball, :2], axis=0)
        step = float(np.median(np.nan_to_num(np.hypot(*moves.T)))) if len(moves) else 0.0
        usual = max(1000 / 60, min(1200, _CROSSING_MS * step / self.area.width))
        slow = max(usual, _COMING_MS / (coming[1] - coming[0])) if coming[1] > coming[0] else usual
        times = np.unique([start, *coming, *range(math.ceil(start), self.last + 1)]).astype(float)
        # A pace that changed much at the bounce would look like a fault.
        rest = usual if picture.options.frames else min(slow, _MOST_SLOWING * usual)
        paces = np.where((times[1:] > coming[0]) & (times[1:] <= coming[1]), slow, rest)
        is_a_turn = np.isin(np.ceil(times[1:]), list(self.turns))
        paces = np.where(is_a_turn, np.maximum(paces, _TURN_MS), paces)
        lengths = np.diff(times) * (1000 / speed if speed else paces)
        return times, np.concatenate([[0.0], np.cumsum(lengths)])

    def _plan(self) -> list[Shot]:
        stops, seen, is_ranged = self._stops(), self._seen(), bool(self.picture.options.frames)
        event = self._event
        if event is None or not self.first <= event <= self.last:
            event = stops[0].time if stops else None
        since = None if event is None else self.flight.in_view_since(event, self.first, seen)
        coming = (self.first, self.last) if since is None or event is None else (since, event)
        start = self.first if is_ranged else min([coming[0], *(stop.time for stop in stops)])
        times, ends = self._clock(start, coming)
        if (count := ends[-1] / PICTURE_MS) > limits.GIF_PICTURES:
            raise CaromError(
                f"frames: {self.first}-{self.last} would take {count:,.0f} pictures, past the "
                f"limit of {limits.GIF_PICTURES:,} for a {self._kind}; pick a shorter range"
                + ", or a higher speed"
                * bool(self.picture.markup.speed)
            )
        frame, t = step_at(start)
        # A ball that starts at its contact has no way to come, so it waits there.
        wait = _COMING_MS if event == start else _OPENING_MS
        shots = [Shot(frame, t if frame > self.picture.run.first_frame else None, wait)]
        clock = np.linspace(0, ends[-1], math.ceil(count - 1e-9) + 1)
        for now in np.interp(clock, ends, times).tolist()[1:]:
            while stops and stops[0].time <= now + 1e-9:
                shots += self._staged(stops.pop(0))
            shots.append(Shot(*step_at(now), PICTURE_MS))
        while not is_ranged and len(shots) > 2 and not self._shows_ball(shots[-1], seen):
            shots.pop()
        if not shots[-1].paused:
            shots[-1] = shots[-1]._replace(milliseconds=_CLOSING_MS)
        return shots

    def _shows_ball(self, shot: Shot, seen: Rect) -> bool:
        ball = self.flight.ball_at(shot.time)
        return shot.paused or bool(ball and all_inside(ball.rect.corners(), seen))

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
            frames = sorted(hits | {found.key_frame for found in faults} | self._own_frames())
            if self._event is not None and not picture.options.frames:
                # Nothing holds the ball up on its way to what the picture is of.
                frames = [n for n in frames if n >= min(self._event, *self._own_frames())]
        for frame in picture.options.pause_at or ():
            if not self.first < frame <= self.last:
                raise CaromError(
                    f"pause_at: the steps of this animation are {self.first + 1} to {self.last}, "
                    f"so it cannot pause at {frame}"
                )
        frames = [n for n in frames if self.first < n <= self.last][: limits.GIF_PICTURES // 3]
        is_chosen = seconds is not None or picture.markup.pause_at is not None
        are_many = len(frames) > _MOST_LONG_PAUSES and not is_chosen
        short = set(frames) - self._own_frames() if are_many else set()
        length = round(1000 * (USUAL_PAUSE if seconds is None else seconds))
        stops = [Shot(frame, 1.0, _SHORT_PAUSE_MS) for frame in short]
        stops += [
            Shot(n, self._time_of(n), length, True) for n in frames if length and n not in short
        ]
        turns = [frame for frame in self.turns if self.first < frame <= self.last]
        holds = [Shot(frame, 1.0, _TURN_HOLD_MS) for frame in turns if seconds != 0]
        return sorted(holds + stops, key=lambda shot: (shot.frame, shot.t, shot.paused))

    def _own_frames(self) -> set[int]:
        """Give the frame that tells what the picture is of, if it is of a fault or a bounce."""
        if self._event is None:
            return set()
        fault = self.fault
        return {fault.key_frame if fault and fault.severity == "fault" else self.picture.frame}

    def _time_of(self, frame: int) -> float:
        """Give the time in this step of its contact, or of the start of its fault."""
        moment = self.picture.moment(self.picture.run, frame)
        is_told = moment.finding and story_of(moment) and "story" in self.picture.layers
        time = self.flight.time_of_fault(moment.finding) if moment.finding and is_told else None
        time = self.flight.time_of_contact(moment) if time is None else time
        return clamp(time - (frame - 1), 0.0, 1.0)

    def _staged(self, stop: Shot) -> list[Shot]:
        if not (stop.paused and self.picture.markup.stages):
            return [stop]
        count = len(self.picture.moment(self.picture.run, stop.frame).stages)
        return [*(stop._replace(stage=n) for n in range(min(count, limits.PANES))), stop]
