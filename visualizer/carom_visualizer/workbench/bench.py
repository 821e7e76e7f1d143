"""The workbench: a document, the frame on show, and the view of it."""

import contextlib
import dataclasses
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

from carom import Ball, Block, CaromError, Finding, Rect, Run, Scene, Vec, limits
from carom.plugin import FileSolver, Picked
from carom.referee.fork import Fork
from carom.referee.solver_match import SolverMatch
from carom.scene import View
from carom.solvers import find_solver
from carom_visualizer.export.options import known_layers
from carom_visualizer.figure import framing
from carom_visualizer.figure.camera import Camera
from carom_visualizer.figure.draw_motion import arrow_stretch
from carom_visualizer.figure.look import DEFAULT_LAYERS, Look
from carom_visualizer.figure.moment import Moment
from carom_visualizer.sources import Source, finding_at, opening_frame
from carom_visualizer.workbench.analysis import Analysis
from carom_visualizer.workbench.forking import Forks
from carom_visualizer.workbench.history import Document, Entry, History
from carom_visualizer.workbench.playhead import Playhead, watchable_rate

_SLICE = 0.008
_LONGEST_OPENING = 1.5
_TRACED_RATE = 1 / 15
_UNDO_HINT = "Ctrl+Z brings the rest back."


class Message(NamedTuple):
    text: str
    is_error: bool
    until: float

    @property
    def has_expired(self) -> bool:
        return time.monotonic() > self.until


def _check(scene: Scene) -> None:
    """A run may reach numbers that no scene file could hold."""
    Scene.from_dict(scene.replace(blocks=scene.blocks[:50], grid=None).to_dict())


class Workbench:
    def __init__(self, source: Source, solver: Picked | None = None) -> None:
        self.look = Look()
        self.camera = Camera(Vec(0, 0), 1.0, Rect(0, 0, 800, 600))
        self.playhead = Playhead()
        self.message: Message | None = None
        self.reloads = 0
        """How often the solver's file has changed."""
        self.split = True
        """Compared solvers get a view each, or else are drawn in one."""
        self.stretch: float | None = None
        """Holds the length of the chosen ball's arrow, in frames, while a map is drawn to it."""
        self.open(source, solver)

    # What is on the bench

    def open(self, source: Source, solver: Picked | None = None) -> None:
        scene, view = source.scene, source.scene.view
        plugin = solver if isinstance(solver, FileSolver) else None
        if solver and not plugin:
            scene = scene.replace(solver=solver.name)
        self.source = source
        self.saved = self.document = Document(scene, source.recording, plugin)
        self.history = History()
        self.never_saved = False
        """It is on no disk even as it was opened."""
        self.scratch = False
        """Changes are a lesson's exercises, and nobody will miss them."""
        self.ball = 0
        self.block: str | None = None
        self.note: int | None = None
        self.note_is_new = False
        """Its words are yet to be typed."""
        self.compare = list(view.compare)
        self.look = dataclasses.replace(self.look, layers=known_layers(view.layers))
        self.playhead.stop_at_block = None
        self.playhead.go(view.frame or 0)
        self._reached = 0
        self._forks: Forks | None = None
        self._last_fork: Fork | None = None
        self.analyse()
        self.opening = view.frame is None
        """The telling frame is still being looked for."""
        self._open_view(_LONGEST_OPENING if self.opening else _SLICE)
        self.playhead.stage, self.playhead.t = view.stage, view.t
        self.message = None
        if source.caveat and not plugin and scene.solver == source.scene.solver:
            self.say(source.caveat)

    def _open_view(self, seconds: float) -> None:
        self.analysis.work(max(self.length, self.playhead.frame), self.length, seconds)
        if self.opening:
            self.playhead.go(opening_frame(self.run, self.findings))
            faulty = any(finding.severity == "fault" for finding in self.findings)
            self.opening = not (self.analysis.settled or faulty)
        if finding := finding_at(self.findings, self.frame):
            self.ball = finding.ball
        moment = self.moment()
        close = self.scene.view.frame != 0 and framing.has_contact(moment)
        self.show(
            self.scene.view.area
            or (framing.contact_area(moment) if close else framing.scene_area(self.run, self.frame))
        )

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def solver(self) -> Picked:
        return self.document.plugin or find_solver(self.scene.solver)

    @property
    def run(self) -> Run:
        return self.analysis.run

    @property
    def findings(self) -> list[Finding]:
        return self.analysis.findings

    @property
    def unsaved(self) -> bool:
        """Trying another solver on a preset is not work that could be lost."""
        scene, saved = self.scene, self.saved.scene
        if scene is saved or self.document.recording or self.scratch:
            return self.never_saved
        if not self.source.saves_in_place:
            scene = scene.replace(solver=saved.solver, rounding=saved.rounding, tuning=saved.tuning)
        return self.never_saved or scene != saved

    def analyse(self) -> None:
        """Start again from the document, and get as far as the picture needs."""
        document = self.document
        self.analysis = Analysis.of(document.scene, document.plugin, document.recording)
        self._others: dict[str, Analysis] = {}
        self._wanted: set[str] = set()
        self.ball = min(self.ball, self.run.states.shape[1] - 1)
        if self.note is not None and self.note >= len(self.scene.notes):
            self.note = None
        self._work(self.analysis, whole=False)

    def other(self, solver: str) -> Analysis:
        """The same scene under another solver. It is worked on for as long as it is asked for."""
        if solver == self.run.solver:
            return self.analysis
        if solver not in self._others:
            self._others[solver] = Analysis.of(self.scene, solver)
            if solver in self.compare:
                self._work(self._others[solver], whole=False)
        self._wanted.add(solver)
        return self._others[solver]

    @property
    def rivals(self) -> list[Analysis]:
        names = [] if self.run.recorded else [n for n in self.compare if n != self.run.solver]
        return [self.other(name) for name in names]

    # Time

    @property
    def length(self) -> int:
        """The timeline's last frame. Stepping past the scene's end makes it longer."""
        if self.run.recorded or self.run.error:
            return self.run.last_frame
        return max(self.scene.frames, self.playhead.frame, self._reached)

    @property
    def frame(self) -> int:
        return min(self.playhead.frame, self.run.last_frame)

    @property
    def start_frame(self) -> int:
        """The state that is on show as "before", and that an edit changes."""
        return max(0, self.frame - 1)

    def go(self, frame: int) -> None:
        self.opening = False
        ends = self.run.recorded or self.run.error
        self.playhead.go(
            min(frame, self.run.last_frame if ends else limits.BALL_FRAMES // len(self.scene.balls))
        )
        self._reached = max(self._reached, self.playhead.frame)
        self._work(self.analysis, whole=False)

    def _work(self, analysis: Analysis, whole: bool) -> bool:
        ahead = self.playhead.frame + self.look.path_ahead
        frames = max(ahead, self.length) if whole else ahead
        if self.document.plugin and analysis is self.analysis:
            # In large steps, since a worker starts from frame 0 each time that more is asked for.
            frames = (max(ahead, self.length) // self.look.path_ahead + 1) * self.look.path_ahead
        judged = self.length if whole else min(ahead, self.length)
        if self.history.gesture and analysis.run.solver == "exact" and not analysis.run.recorded:
            judged = min(judged, self.playhead.frame)  # it has no faults, and its notes can wait
        return analysis.work(frames, judged, _SLICE)

    def tick(self, seconds: float) -> bool:
        """Let time pass. True while the picture will go on changing by itself."""
        head, whole = self.playhead, self.history.gesture is None
        if self.opening:
            self._open_view(4 * _SLICE)
        busy = self._work(self.analysis, whole)
        wanted, self._wanted = self._wanted, set()
        for name in sorted(wanted, key=lambda name: (name not in self.compare, name)):
            if self._work(self._others[name], whole):
                busy = True
                if name not in self.compare:
                    break
        if head.playing:
            head.advance(seconds, min(self.length, self.run.last_frame), self._stops_at)
            if head.playing and head.frame >= self.length and head.t == 1:
                head.go(self.length)
        if self.message and self.message.has_expired:
            self.message, busy = None, True
        return busy or head.playing or self.run.waiting

    def _stops_at(self, frame: int) -> bool:
        head, hits = self.playhead, self.run.hits.get(frame, ())
        faults = (finding for finding in self.findings if finding.severity == "fault")
        return (
            (head.stop_at_hit and bool(hits or frame in self.run.turns(frame, frame)))
            or head.stop_at_block in hits
            or (head.stop_at_fault and any(fault.key_frame == frame for fault in faults))
        )

    # The view

    def moment(self, analysis: Analysis | None = None, **extras: Any) -> Moment:
        head, own = self.playhead, analysis is None or analysis is self.analysis
        analysis = analysis or self.analysis
        frame = min(head.frame, analysis.run.last_frame)
        slow = head.rate <= _TRACED_RATE and not self.document.plugin
        traced = not head.playing or slow
        return Moment(
            analysis.run,
            frame,
            head.stage if own else None,
            head.t if frame else None,
            self.ball,
            traced,
            analysis.traces(frame) if traced else None,
            finding=finding_at(analysis.findings, frame, self.ball) if traced else None,
            **extras,
        )

    def show(self, area: Rect) -> None:
        self.home = area
        self.framed: Rect | None = area
        """What the camera keeps in view as the window is resized, until the user moves it."""
        self.camera = Camera.showing(area, self.camera.viewport, self.scene.y_axis == "up")
        ball = self.run.ball_at(self.start_frame, self.ball)
        self.playhead.rate = watchable_rate(ball.velocity.length if ball else 0, area.width)

    def move_camera(self, camera: Camera) -> None:
        self.camera, self.framed = camera, None

    def set_viewport(self, viewport: Rect) -> None:
        y_up = self.scene.y_axis == "up"
        if self.framed:
            self.camera = Camera.showing(self.framed, viewport, y_up)
        else:
            self.camera = self.camera._replace(viewport=viewport, y_up=y_up)

    @property
    def area(self) -> Rect:
        return self.framed or self.camera.area

    def view(self) -> View:
        """What to save with the scene, so that it opens as it looks now."""
        head, layers = self.playhead, self.look.layers
        digits = max(1, round(2 + len(str(int(self.camera.zoom)))))
        x, y, width, height = (
            max(-limits.COORDINATE, min(limits.COORDINATE, round(n, digits))) for n in self.area
        )
        return View(
            self.frame,
            Rect(x, y, width, height),
            None if layers == DEFAULT_LAYERS else tuple(sorted(layers)),
            tuple(self.compare),
            head.stage,
            None if head.playing or head.t is None else round(head.t, 3),
        )

    def stretch_of(self, number: int, ball: Ball) -> float:
        held = self.stretch if number == self.ball else None
        return held or arrow_stretch(ball, self.camera, self.look.scale)

    def restyle(self, **changes: Any) -> None:
        self.look = dataclasses.replace(self.look, **changes)

    # Editing

    @property
    def chosen_ball(self) -> Ball | None:
        return self.run.ball_at(self.start_frame, self.ball)

    @property
    def chosen_block(self) -> Block | None:
        return self.run.blocks_at(self.start_frame).get(self.block) if self.block else None

    def editable(self) -> Scene:
        """The state on show as a scene. A recording gets the solver that its fork would.

        It does not get the fork's earlier start, which would move the ball from under the pointer.
        """
        scene = self.run.scene_at(self.start_frame)
        if self.run.solver == "recording":
            like = self.planned_fork().scene
            scene = scene.replace(solver=like.solver, rounding=like.rounding, tuning=like.tuning)
        return scene

    def edit(self, change: Callable[[Scene], Scene], gesture: Hashable | None = None) -> None:
        """The state on show becomes frame 0 of a new scene, and `change` is made to that."""
        with self.reporting():
            before = self.editable()
            scene, forked = change(before), self.start_frame or self.run.recorded
            if forked:
                _check(scene)
                self.say(f"{self._new_start()} {_UNDO_HINT}")
            if scene != before or (self.run.recorded and gesture is None):
                self._commit(
                    Document(scene, None, self.document.plugin),
                    gesture,
                    min(self.playhead.frame, 1),
                )

    def _new_start(self) -> str:
        what = "The recording is now a scene" if self.run.recorded else "The scene now starts"
        words = f"{what} from frame {self.start_frame}"
        if self.run.solver != "recording":
            return f"{words}."
        forked = self.planned_fork()
        return (
            f"{words}, under {forked.solver}. {'' if forked.reproduced else forked.verdict}".strip()
        )

    def amend(self, change: Callable[[Scene], Scene], gesture: Hashable | None = None) -> None:
        """A change that holds for the whole run, such as its solver or a note. The frame stays."""
        if self.run.recorded:
            self.edit(change, gesture)
            return
        with self.reporting():
            if (scene := change(self.scene)) != self.scene:
                self._commit(
                    dataclasses.replace(self.document, scene=scene), gesture, self.playhead.frame
                )

    def use_solver(self, solver: Picked) -> None:
        plugin = solver if isinstance(solver, FileSolver) else None
        with self.reporting():
            scene = self.editable() if self.run.recorded else self.scene
            document = Document(
                scene if plugin else scene.replace(solver=solver.name), None, plugin
            )
            if document != self.document:
                self._commit(
                    document, None, min(self.frame, 1) if self.run.recorded else self.playhead.frame
                )

    def _commit(self, document: Document, gesture: Hashable | None, frame: int) -> None:
        self.history.remember((self.document, self.playhead.frame), gesture)
        stage, t = self.playhead.stage, None if self.playhead.playing else self.playhead.t
        self._restore((document, frame))
        self.playhead.stage, self.playhead.t = stage, t

    def end_gesture(self) -> None:
        self.history.gesture = None

    def undo(self) -> None:
        self._restore(self.history.undo((self.document, self.playhead.frame)))

    def redo(self) -> None:
        self._restore(self.history.redo((self.document, self.playhead.frame)))

    def _restore(self, entry: Entry | None) -> None:
        if entry:
            self.document, self.opening, self._reached = entry[0], False, 0
            self.playhead.go(entry[1])
            self.analyse()

    # Forking a recording

    @property
    def forks(self) -> Forks:
        if self._forks is None or self._forks.run is not self.run:
            self._forks = Forks(self.run)
        return self._forks

    @property
    def solver_match(self) -> SolverMatch | None:
        return next(iter(self.forks.ranking), None)

    @property
    def fault_on_show(self) -> Finding | None:
        finding = finding_at(self.findings, self.frame, self.ball)
        return finding if finding and finding.severity == "fault" else None

    @property
    def forked_from(self) -> Fork | None:
        """The fork that made this scene, until the scene is changed."""
        return self._last_fork if self._last_fork and self._last_fork.scene is self.scene else None

    def planned_fork(self) -> Fork:
        """What `fork` would make of the frame on show."""
        return self.forks.at(self.frame, self.fault_on_show)

    def fork(self, solver: str | None = None) -> None:
        """Make a scene of the fault on show, or else of the step; under `solver`, if given."""
        if self.document.plugin and not solver:
            self.edit(lambda scene: scene)  # the file that played it goes on
            return
        with self.reporting():
            forked = self.planned_fork()
            if solver:
                scene = forked.scene.replace(solver=solver)
                forked = Fork(scene, forked.start, forked.frame, forked.ball)
            _check(forked.scene)
            self._last_fork, self.ball = forked, forked.ball
            self._commit(Document(forked.scene), None, forked.frame)
            self.playhead.stage = self.playhead.t = None
            self.say(f"{forked} {_UNDO_HINT}")

    # Words for the user

    def say(self, text: str, is_error: bool = False) -> None:
        seconds = 4 + len(text) / 20 + 4 * is_error
        self.message = Message(text, is_error, time.monotonic() + seconds)

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """Bad input becomes a message, and the work stays as it was."""
        try:
            yield
        except CaromError as error:
            self.say(str(error), is_error=True)
