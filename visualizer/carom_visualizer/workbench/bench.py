"""The workbench: a document, a selection and a viewport, with the frame on show and its look.

Its state is read through properties and changed only by its methods. The modules beside it build
the user's commands from those.
"""

import dataclasses
import time
from collections.abc import Hashable
from functools import partial
from typing import Any

from carom import Ball, Block, Finding, Recording, Rect, Run, Scene, limits
from carom.run.run import is_waiting
from carom.scene import View
from carom.scene.annotations import with_annotations
from carom_visualizer.export.options import known_layers
from carom_visualizer.figure import framing
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.draw_velocity import arrow_stretch
from carom_visualizer.figure.look import DEFAULT_LAYERS, Look
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.run_parts import RunPart, part_at
from carom_visualizer.sources import finding_at, opening_frame
from carom_visualizer.workbench.analysis import Analysis
from carom_visualizer.workbench.derived import Derived
from carom_visualizer.workbench.document import Document
from carom_visualizer.workbench.horizon import SLICE, Horizon
from carom_visualizer.workbench.memo import Memo
from carom_visualizer.workbench.messages import Messages
from carom_visualizer.workbench.playhead import Playhead, watchable_rate
from carom_visualizer.workbench.revision import Revision
from carom_visualizer.workbench.selection import Selection
from carom_visualizer.workbench.viewport import Viewport

_LONGEST_OPENING = 1.5
_LONGEST_DESCRIPTION = 250
"""Characters that fit above the canvas, where a level says what was assumed."""
_TRACED_RATE = 1 / 15
_REST = 1.0
"""Seconds without a change after which a drag is at rest. Less, and a slow one would flicker."""


class Workbench:
    def __init__(self, document: Document) -> None:
        self._viewport, self._messages = Viewport(), Messages()
        self._playhead, self._look, self._split = Playhead(), Look(), True
        self._code_version, self._changed_at = 0, 0.0
        self._moment = Memo(Moment)
        self.open(document)

    # State

    @property
    def document(self) -> Document:
        return self._document

    @property
    def selection(self) -> Selection:
        return self._selection

    @property
    def viewport(self) -> Viewport:
        return self._viewport

    @property
    def playhead(self) -> Playhead:
        return self._playhead

    @property
    def look(self) -> Look:
        return self._look

    @property
    def compared(self) -> tuple[str, ...]:
        return self._compared

    @property
    def split(self) -> bool:
        """Compared solvers get a view each, or else are drawn in one."""
        return self._split

    @property
    def messages(self) -> Messages:
        return self._messages

    @property
    def derived(self) -> Derived:
        return self._derived

    # Short names for what is read most

    @property
    def revision(self) -> Revision:
        return self._document.revision

    @property
    def scene(self) -> Scene:
        return self._document.revision.scene

    @property
    def unsaved(self) -> bool:
        return self._document.unsaved

    @property
    def gesture(self) -> Hashable | None:
        return self._document.undo_stack.gesture

    @property
    def camera(self) -> Camera:
        return self._viewport.camera

    @property
    def analysis(self) -> Analysis:
        return self._derived.analysis

    @property
    def run(self) -> Run:
        return self._derived.analysis.run

    @property
    def findings(self) -> list[Finding]:
        return self._derived.analysis.findings

    @property
    def rivals(self) -> list[Analysis]:
        names = self._compared if self.run.can_rerun else ()
        return [self._derived.other(name) for name in names if name != self.run.solver]

    # The frame on show

    @property
    def length(self) -> int:
        """The timeline's last frame. Stepping past the scene's end makes it longer."""
        if not self.run.can_extend:
            return self.run.last_frame
        return min(max(self.run.first_frame + self.scene.frames, self._reached), self._most_frames)

    @property
    def _most_frames(self) -> int:
        return limits.BALL_FRAMES // len(self.scene.balls)

    @property
    def frame(self) -> int:
        return min(self._playhead.frame, self.run.last_frame)

    @property
    def part(self) -> RunPart:
        """The play, or the test shot, that the frame on show belongs to."""
        return part_at(self.run, self.frame)

    @property
    def last_to_play(self) -> int:
        """Playback ends here. It does not go on from the play to a test shot, or to the next."""
        return self.length if self.run.can_extend else self.part.last

    @property
    def start_frame(self) -> int:
        """The state that is on show as "before", and that an edit changes."""
        return max(self.part.first, self.frame - 1)

    @property
    def chosen_ball(self) -> Ball | None:
        return self.run.ball_at(self.start_frame, self._selection.ball)

    @property
    def chosen_block(self) -> Block | None:
        name = self._selection.block
        return self.run.blocks_at(self.start_frame).get(name) if name else None

    @property
    def fault_on_show(self) -> Finding | None:
        return finding_at(self.analysis.faults, self.frame, self._selection.ball)

    def moment(self, analysis: Analysis | None = None) -> Moment:
        """Of another solver's run, if its analysis is given."""
        head, ball, analysis = self._playhead, self._selection.ball, analysis or self.analysis
        own, run = analysis is self.analysis, analysis.run
        frame = min(head.frame, run.last_frame)
        traced = not head.playing or (head.rate <= _TRACED_RATE and not self.revision.plugin)
        return (self._moment if own else Moment)(
            run,
            frame,
            head.stage if own else None,
            head.t if frame > run.first_frame else None,
            ball,
            traced,
            analysis.traces(frame) if traced else None,
            finding=finding_at(analysis.findings, frame, ball) if traced else None,
        )

    def view(self) -> View:
        """What to save with the scene, so that it opens as it looks now."""
        head, layers = self._playhead, self._look.layers
        digits, most = 2 + len(str(int(self.camera.zoom))), limits.COORDINATE
        area = (max(-most, min(most, round(n, digits))) for n in self._viewport.area)
        return View(
            self.frame,
            Rect(*area),
            None if layers == DEFAULT_LAYERS else tuple(sorted(layers)),
            self._compared,
            head.stage,
            None if head.playing or head.t is None else round(head.t, 3),
        )

    def stretch_of(self, number: int, ball: Ball) -> float:
        """How many frames long a ball's arrow is drawn."""
        held = self._viewport.held_stretch if number == self._selection.ball else None
        return held or arrow_stretch(ball, self.camera, self._look.scale)

    # Changing the document

    def open(self, document: Document) -> None:
        self._document, self._selection = document, Selection()
        revision, source = document.revision, document.source
        self._derived = Derived(revision.key(self._code_version), revision.scene)
        self._label_run()
        self.set_playhead(stops=self._playhead.stops._replace(at_block=None))
        self.open_view()
        self._messages.clear()
        if source.caveat and not revision.plugin and self.scene.solver == source.scene.solver:
            self._messages.say(source.caveat)
        elif len(source.assumed) > _LONGEST_DESCRIPTION:
            self._messages.say(source.assumed)

    def commit(self, revision: Revision, frame: int, gesture: Hashable | None = None) -> None:
        """A step to undo. `frame` is then on show, at the same stage and time."""
        head = self._playhead
        self._document.commit(revision, head.frame, gesture)
        if gesture is not None and revision.key(self._code_version) != self._derived.key:
            self._changed_at = time.monotonic()
        self._show_revision(frame)
        self.set_playhead(stage=head.stage, t=None if head.playing else head.t)

    def revise(self, revision: Revision) -> None:
        """In place of the last commit, whose result has only now come."""
        self._document.revise(revision)
        self._derive()

    def undo(self) -> None:
        self._show_revision(self._document.undo(self._playhead.frame))

    def redo(self) -> None:
        self._show_revision(self._document.redo(self._playhead.frame))

    def end_gesture(self) -> None:
        self._document.undo_stack.end_gesture()

    def cancel_gesture(self) -> None:
        self._show_revision(self._document.cancel_gesture())

    def rerun(self) -> None:
        """The solver's file has changed."""
        self._code_version += 1
        self._derive()

    def follow(self, recording: Recording) -> None:
        """The game has written more, or has started again."""
        has_grown = recording is self.run
        self._document.follow(recording)
        self._moment = Memo(Moment)
        if has_grown:
            self.analysis.judge_again(recording.changed_from)
        self._derive()

    def _show_revision(self, frame: int | None) -> None:
        if frame is not None:
            self._playhead, self._reached, self._opening = self._playhead.at(frame), frame, False
            self._derive()

    def _derive(self) -> None:
        revision = self.revision
        if (key := revision.key(self._code_version)) != self._derived.key:
            self._derived = Derived(key, revision.scene)
        self._label_run()
        self._selection = self._selection.within(self.run.states.shape[1], self.scene)
        self._work_on_the_picture()

    def _label_run(self) -> None:
        """Give the run and the look what the scene has besides its physics."""
        if self.run.can_rerun:
            self._derived.relabel(self.scene)
        else:
            self.run.scene = with_annotations(self.run.scene, self.scene)
        self.restyle(markup=self.scene.markup)

    # Changing what is on show

    def open_view(self) -> None:
        """Show the scene as its `[view]` says; or else at its first fault, or its first hit."""
        view = self.scene.view
        self._compared, self._reached = view.compare, self.run.first_frame + (view.frame or 0)
        self.restyle(layers=known_layers(view.layers))
        self._playhead, self._opening = self._playhead.at(self._reached), view.frame is None
        self._find_opening(_LONGEST_OPENING if self._opening else SLICE)
        self.set_playhead(stage=view.stage, t=view.t)

    def _find_opening(self, seconds: float) -> None:
        analysis, view = self.analysis, self.scene.view
        analysis.work(self.length, self.length, seconds)
        if self._opening:
            self._playhead = self._playhead.at(opening_frame(self.run, self.findings))
            self._opening = not (analysis.settled or analysis.faults)
        if finding := finding_at(self.findings, self.frame):
            self.select(ball=finding.ball)
        moment = self.moment()
        close = view.frame != 0 and framing.has_contact(moment)
        if close and not view.area:
            self.show(framing.contact_area(moment, self._look.layers))
        else:
            self.show(view.area or framing.scene_area(self.run, self.frame))

    def go(self, frame: int) -> None:
        last = self._most_frames if self.run.can_extend else self.run.last_frame
        frame = max(self.run.first_frame, min(frame, last))
        self._playhead, self._opening = self._playhead.at(frame), False
        self._reached = max(self._reached, frame)
        self._work_on_the_picture()

    def set_playhead(self, **changes: Any) -> None:
        """Anything but the frame, which `go` changes."""
        self._playhead = self._playhead._replace(**changes)
        if self._playhead.playing:
            self._opening = False

    def select(self, **changes: Any) -> None:
        if "block" in changes or "note" in changes:
            changes.setdefault("drawing", None)
        self._selection = self._selection._replace(**changes)

    def show(self, area: Rect) -> None:
        self._viewport.place(self.camera.viewport, self.scene.y_axis == "up")
        self._viewport.show(area)
        speed = ball.velocity.length if (ball := self.chosen_ball) else 0
        self.set_playhead(rate=watchable_rate(speed, area.width))

    def restyle(self, **changes: Any) -> None:
        if any(getattr(self._look, name) != value for name, value in changes.items()):
            self._look = dataclasses.replace(self._look, **changes)

    def compare(self, solvers: tuple[str, ...], split: bool) -> None:
        self._compared, self._split = solvers, split
        self._work_on_the_picture()

    # Work

    @property
    def is_changing(self) -> bool:
        """Is a drag under way, and not at rest?"""
        return self.gesture is not None and time.monotonic() < self._changed_at + _REST

    def tick(self, seconds: float) -> bool:
        """Let time pass. True while the picture will go on changing by itself."""
        if self._opening:
            self._find_opening(4 * SLICE)
        horizon, busy = self._horizon(), self.is_changing
        work = (
            partial(horizon.work_during_a_drag, seen=self.camera.area)
            if busy
            else horizon.work_on_all
        )
        busy = busy or work(self.analysis)
        busy |= self._derived.work_on_others(work, [rival.run.solver for rival in self.rivals])
        if self._playhead.playing:
            first, end = self.part.first, self.last_to_play
            last = min(end, self.run.last_frame)
            head = self._playhead.advanced(seconds, first, last, self._stops_at)
            is_at_the_end = head.frame >= end and head.t == 1
            self._playhead, busy = head.at(end) if is_at_the_end else head, True
        return busy or is_waiting(self.run)

    def _horizon(self) -> Horizon:
        in_a_worker = self.analysis if self.revision.plugin else None
        return Horizon(self._playhead.frame, self.length, self._look.path_ahead, in_a_worker)

    def _work_on_the_picture(self) -> None:
        horizon = self._horizon()
        for analysis in (self.analysis, *self.rivals):
            if self.is_changing:
                horizon.work_during_a_drag(analysis, self.camera.area)
            else:
                horizon.work_on_the_picture(analysis)

    def _stops_at(self, frame: int) -> bool:
        stops, hits = self._playhead.stops, self.run.hits.get(frame, ())
        return (
            (stops.at_hit and bool(hits or self.run.turns(frame, frame)))
            or stops.at_block in hits
            or (stops.at_fault and any(fault.key_frame == frame for fault in self.analysis.faults))
        )
