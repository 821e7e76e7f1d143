"""Name the game's own lines for each fault, from a replay that traces its frames."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from carom.referee import Finding
from carom.referee.findings import group_by_cause
from carom.run.recording import Recording
from carom.run.run import get_steps
from carom_games.blame.bounces import Bounce, Face, good_bounces, struck_in
from carom_games.blame.flow import Flow
from carom_games.blame.rules import Blamed, Case, lines_at_fault
from carom_games.blame.steps import Place, Sources, Step, steps_of
from carom_games.blame.tracing import Changed, trace
from carom_games.capture import Capture
from carom_games.recording.watched_run import Code, CodeLine, key_of
from carom_games.replay.replayer import Replayer

MOST_FAULTS = 300
_MOST_LINES = 4
_FRAMES_AFTER = 3
_NEEDS_A_GOOD_BOUNCE = ("tunnel", "no-bounce", "escape", "slide", "wrong-side", "wrong-block")
_NOTES_WITH_LINES = ("drift", "stall")


def can_have_lines(finding: Finding) -> bool:
    """Say whether `blame` looks for this finding's lines."""
    return finding.severity == "fault" or finding.kind in _NOTES_WITH_LINES


def blame(
    replayer: Replayer,
    recording: Recording,
    findings: Sequence[Finding],
    wanted: Sequence[Finding] | None = None,
    changed: Changed | None = None,
) -> tuple[Code, list[str]]:
    """Name the lines of the `wanted` findings, or of all that can have any. Also list problems.

    With `changed`, `recording` is of that replay.
    """
    problems = []
    faults = [finding for finding in findings if finding.severity == "fault"]
    if wanted is None:
        wanted = [diagnosis.clearest for diagnosis in group_by_cause(faults)]
        wanted += [note for note in findings if note.kind in _NOTES_WITH_LINES]
        wanted += [fault for fault in faults if fault not in wanted]
    if not wanted:
        return {}, []
    if len(wanted) > MOST_FAULTS:
        problems.append(f"lines are named for {MOST_FAULTS} of the {len(wanted):,} faults")
    wanted = wanted[:MOST_FAULTS]
    passes = [fault for fault in wanted if fault.kind in _NEEDS_A_GOOD_BOUNCE]
    faces = [struck[1] for fault in passes if (struck := struck_in(recording, fault))]
    bounces = [
        bounce
        for bounce in (good_bounces(recording, faults) if faces else ())
        if any(bounce.face.likeness(face) for face in faces)
    ]
    frames = {frame for fault in wanted for frame in _frames(fault, recording)}
    frames |= {bounce.frame + step for bounce in bounces for step in (-1, 0, 1)}
    capture = trace(replayer, frames, changed, problems)
    blamer = _Blamer(replayer, recording, capture, bounces)
    return {key_of(fault): blamer.lines(fault) for fault in wanted}, problems


def _frames(fault: Finding, recording: Recording) -> list[int]:
    """Its first few, and those of its first two turns."""
    last = min(fault.last_frame + 1, recording.last_frame)
    span = max(1, fault.frame), last
    steps = get_steps(recording)
    turns = np.flatnonzero((steps.turned(*span) & ~steps.placed(*span))[:, fault.ball])[:2]
    frames = range(fault.frame - 1, min(last, fault.frame + _FRAMES_AFTER) + 1)
    return sorted({*frames, fault.key_frame, *(turns + span[0]).tolist()})


def _last_name(target: str) -> str:
    return target.rpartition(".")[2].replace('"', "'")


class _Blamer:
    def __init__(
        self, replayer: Replayer, recording: Recording, capture: Capture, bounces: list[Bounce]
    ) -> None:
        self._layout, self._recording, self._capture = replayer.layout, recording, capture
        self._sources = Sources(replayer.game.runtime)
        self._good = [(b.face, path) for b in bounces for path in self._path_of(b)]
        self._written = [list(self._paths_in_the_source(axis)) for axis in (0, 1)]

    def _flows(self, frames: Iterable[int], ball: int) -> dict[int, Flow]:
        steps = {frame: steps_of(self._capture, self._layout, frame, ball) for frame in frames}
        return {frame: Flow(own, self._sources) for frame, own in steps.items() if own}

    def _path_of(self, bounce: Bounce) -> Iterator[list[Place]]:
        frames = bounce.frame, bounce.frame - 1, bounce.frame + 1
        for flow in self._flows(frames, bounce.ball).values():
            for step in flow.steps:
                if bounce.face.axis in step.flips:
                    for cause in flow.causes_of(step):
                        yield [other.where for other in (*reversed(flow.path_to(cause)), cause)]
                    return

    def _paths_in_the_source(self, axis: int) -> Iterator[list[Place]]:
        """To each line that assigns the ball's velocity along this axis."""
        tables, names = self._capture.tables, set()
        for key, column in (b.velocity[axis].value for b in self._layout.balls if b.velocity):
            whole = tables[key].name if key in tables else ""
            names |= {_last_name(whole + column), _last_name(whole)}
        for file in sorted(self._capture.traced_files):
            for statement in dict.fromkeys(self._sources.statements(file).values()):
                if not names.isdisjoint(map(_last_name, statement.assigns)):
                    yield [(file, line) for line in (*statement.guards, statement.line)]

    def _paths_for(self, face: Face | None) -> tuple[list[list[Place]], list[list[Place]]]:
        """Those of good bounces on this surface, the most alike first; and all that may apply."""
        alike = [(face.likeness(good), path) for good, path in self._good if face]
        alike.sort(key=lambda pair: -pair[0])
        others = [path for likeness, path in alike if likeness == 1]
        others += self._written[face.axis] if face else []
        return [path for likeness, path in alike if likeness > 1], others

    def lines(self, fault: Finding) -> list[CodeLine]:
        flows = self._flows(_frames(fault, self._recording), fault.ball)
        if not flows:
            return []
        block, face = struck_in(self._recording, fault) or (None, None)
        case = Case(fault, flows, block, face, *self._paths_for(face))
        first: dict[Place, Blamed] = {}
        for blamed in lines_at_fault(case):
            first.setdefault(blamed.step.where, blamed)
        return [self._as_code(*blamed) for blamed in list(first.values())[:_MOST_LINES]]

    def _as_code(self, step: Step, why: str) -> CodeLine:
        text, rest = self._sources.text(step.where), self._sources.rest(step.where)
        return CodeLine(*step.where, text, step.line.values, why, step.frame, step.place, rest)
