"""Where in its run a page's figure is, and the acts that lead from there.

An act names a place, so that it can also name a still: `go FRAME`, or `near FAULT FRAME` for a
close look about the fault of that frame. A stage may follow either, as a number or `all`; or a
place among the lines that the author's solver ran, as `line3`.
"""

from typing import NamedTuple

from carom import Finding
from carom_visualizer.figure import framing
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.playhead import watchable_rate
from carom_visualizer.workbench.revision import Revision
from carom_visualizer.workbench.viewport import Outlook

_NEAR = 3
"""Frames on each side of a fault, in which the view stays close to it."""
_WORTH_A_ZOOM = 2.0


class Place(NamedTuple):
    frame: int
    stage: str = ""
    fault: int | None = None

    @classmethod
    def of(cls, act: str) -> "Place":
        word, *rest = act.split(" ")
        fault = int(rest.pop(0)) if word == "near" else None
        return cls(int(rest[0]), "".join(rest[1:]), fault)

    @property
    def act(self) -> str:
        start = "go" if self.fault is None else f"near {self.fault}"
        return f"{start} {self.frame} {self.stage}".rstrip()

    @property
    def number(self) -> int | None:
        """Give the number of its stage or line, or None for the whole step."""
        return int(self.stage) if self.stage.isdigit() else None

    @property
    def line(self) -> int | None:
        """Give its place among the lines that the author's solver ran."""
        return int(self.stage.removeprefix("line")) if self.stage.startswith("line") else None


class _CloseLook(NamedTuple):
    """A look at a fault, with what to go back to."""

    fault: int
    revision: Revision
    outlook: Outlook
    ball: int


class Stepper:
    def __init__(self, bench: Workbench, kept: tuple[int, int] | None, looks_closely: bool) -> None:
        """`kept` are the first and last frames of a run that the page cannot make again."""
        self._bench, self._kept, self._looks_closely = bench, kept, looks_closely
        self._opened, self._home = bench.revision, bench.viewport.area
        self._opening = bench.frame
        self._look: _CloseLook | None = None

    @property
    def frames(self) -> range:
        """List the frames that the reader can go to."""
        bench = self._bench
        first, last = (bench.revision.recording and self._kept) or (0, bench.length)
        return range(max(first, bench.run.first_frame), min(last, bench.length) + 1)

    def faults_of(self, faults: list[Finding]) -> list[Finding]:
        """Keep those that the reader can go to."""
        frames = self.frames
        return [fault for fault in faults if fault.key_frame in frames]

    # Acts. An empty one leads nowhere.

    def frame_acts(self) -> tuple[str, str]:
        frames, frame = self.frames, self._bench.frame
        back, on = (self._place(n).act if n in frames else "" for n in (frame - 1, frame + 1))
        return back, on

    def stage_names(self) -> list[str]:
        trace = self._bench.moment().trace
        return [stage.name for stage in trace.stages] if trace else []

    def stage_acts(self) -> tuple[str, str]:
        """Past either end is the whole step, as in the window."""
        if not (count := len(self.stage_names())):
            return "", ""
        now, here = self._bench.playhead.stage, self._place(self._bench.frame)
        stages = (navigation.place_after(now, by, count) for by in (-1, 1))
        back, on = (here._replace(stage="all" if n is None else str(n)).act for n in stages)
        return back, on

    def act_to_line(self, line: int | None) -> str:
        return self._place(self._bench.frame)._replace(stage=f"line{line}" * (line is not None)).act

    def act_to(self, fault: Finding) -> str:
        """The frame that the page opens at keeps its author's view."""
        frame = fault.key_frame
        is_framed = frame == self._opening and self._bench.revision == self._opened
        return Place(frame, fault=frame if self._looks_closely and not is_framed else None).act

    def _place(self, frame: int) -> Place:
        fault = self._look and self._look.fault
        return Place(frame, fault=None if fault is None or abs(frame - fault) > _NEAR else fault)

    # Moving

    def go(self, place: Place) -> None:
        bench, frames = self._bench, self.frames
        frame = max(frames[0], min(place.frame, frames[-1]))
        bench.run.extend(frame)
        self._look_away()
        if bench.revision == self._opened and bench.viewport.is_framed:
            bench.show(self._home)  # so that the picture is its still, whatever the way to it
        if place.fault is not None:
            self._look_at(place.fault)
        bench.go(frame)
        is_opening = frame == bench.run.first_frame + (bench.scene.view.frame or 0)
        if is_opening:
            navigation.show_stage(bench, bench.scene.view.stage)
        if not (is_opening and navigation.is_ball_in_view(bench)):
            navigation.go_to_frame(bench, frame)
        if place.stage:
            navigation.show_stage(bench, place.number)

    def _look_at(self, frame: int) -> None:
        bench = self._bench
        for fault in [one for one in bench.analysis.faults if one.key_frame == frame][:1]:
            outlook = bench.viewport.outlook
            self._look = _CloseLook(frame, bench.revision, outlook, bench.selection.ball)
            bench.go(frame)
            bench.select(ball=fault.ball)
            area = framing.contact_area(bench.moment(), bench.look.layers)
            seen = bench.camera.area
            if min(seen.width / area.width, seen.height / area.height) > _WORTH_A_ZOOM:
                bench.show(area)

    def _look_away(self) -> None:
        """A view in which the reader has since made a change is theirs, and stays."""
        bench, look, self._look = self._bench, self._look, None
        if look and look.revision is bench.revision and bench.viewport.is_framed:
            bench.viewport.return_to(look.outlook)
            bench.select(ball=look.ball)

    def watch(self) -> None:
        """Play on from the frame on show, or from the first if that is the last."""
        bench, frames = self._bench, self.frames
        if not bench.playhead.playing:
            self.go(Place(bench.frame if bench.frame < frames[-1] else frames[0]))
            bench.set_playhead(rate=self.rate)
            navigation.toggle_play(bench)

    @property
    def rate(self) -> float:
        """Give the speed of playback, as a share of real time."""
        bench = self._bench
        area = self._look.outlook.home if self._look else bench.viewport.outlook.home
        ball = bench.chosen_ball
        return watchable_rate(ball.velocity.length if ball else 0, area.width)

    def pause(self) -> None:
        if self._bench.playhead.playing:
            self.go(Place(self._bench.frame))

    def tick(self) -> None:
        if self._bench.frame > self.frames[-1]:
            self.pause()
