"""Name the game's own lines for each fault, from a replay that traces its frames."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from carom.referee import Finding
from carom.referee.findings import group_by_cause
from carom.run.measured import find_test_shots
from carom.run.recording import Recording
from carom.run.run import get_steps
from carom_games.blame.advice import advise
from carom_games.blame.block_names import name_blocks_of_fault
from carom_games.blame.bounces import Bounce, Face, good_bounces, struck_in
from carom_games.blame.case import Blamed, Case
from carom_games.blame.flow import Flow, build_flow
from carom_games.blame.hit_tests import calls_a_hit_test, find_tested_paddle
from carom_games.blame.matching import own_values
from carom_games.blame.names import Names, last_name
from carom_games.blame.rules import lines_at_fault
from carom_games.blame.steps import Place, Sources, drop_steady_forces, steps_of
from carom_games.blame.tracing import Changed, trace
from carom_games.capture import Capture
from carom_games.recording.watched_run import Code, CodeLine, key_of
from carom_games.replay.replayer import Replayer

MOST_FAULTS = 300
_MOST_LINES = 4
_FRAMES_AFTER = 3
_TURNS_TRACED = 3


def can_have_lines(finding: Finding) -> bool:
    """Say whether `blame` looks for this finding's lines. A stall has one if a wall began it."""
    if finding.kind == "stall":
        return bool(finding.blocks)
    return finding.severity == "fault" or finding.kind == "drift"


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
        wanted += [note for note in findings if note.severity == "note" and can_have_lines(note)]
        wanted = list(dict.fromkeys([*wanted, *faults]))
    if not wanted:
        return {}, []
    if len(wanted) > MOST_FAULTS:
        problems.append(f"lines are named for {MOST_FAULTS} of the {len(wanted):,} faults")
    wanted = wanted[:MOST_FAULTS]
    has_struck = any(fault.severity == "fault" and fault.blocks for fault in wanted)
    bounces = list(good_bounces(recording, faults)) if has_struck else []
    frames = {frame for fault in wanted for frame in _frames(fault, recording)}
    frames |= {bounce.frame + step for bounce in bounces for step in (-1, 0, 1)}
    capture = trace(replayer, frames, changed, problems)
    blamer = _Blamer(replayer, recording, capture, bounces)
    return {key_of(fault): blamer.lines(fault) for fault in wanted}, problems


def _frames(fault: Finding, recording: Recording) -> list[int]:
    """List the frames to trace: its first few, and those of its first turns."""
    shots = find_test_shots(recording.events)
    first = max((frame for frame in shots if frame < fault.frame), default=-1) + 1
    end = min((frame - 1 for frame in shots if frame > fault.frame), default=recording.last_frame)
    if fault.severity == "note":
        return list(range(max(first, fault.frame - 1), min(fault.frame + 1, end) + 1))
    span = max(1, fault.frame), min(fault.last_frame + 1, end)
    steps = get_steps(recording)
    turns = np.flatnonzero((steps.turned(*span) & ~steps.placed(*span))[:, fault.ball])
    frames = range(max(first, fault.frame - 1), min(span[1], fault.frame + _FRAMES_AFTER) + 1)
    return sorted({*frames, fault.key_frame, *(turns[:_TURNS_TRACED] + span[0]).tolist()})


class _Blamer:
    def __init__(
        self, replayer: Replayer, recording: Recording, capture: Capture, bounces: list[Bounce]
    ) -> None:
        self._layout, self._recording, self._capture = replayer.layout, recording, capture
        self._sources = Sources(replayer.game.runtime)
        self._names = Names(self._layout, capture.tables, self._sources.join(capture.traced_files))
        self._good: list[tuple[Face, list[Place]]] = []
        self._tests: list[tuple[Face, Place]] = []
        """Of each good bounce, the tests that it passed."""
        for bounce in bounces:
            self._learn(bounce)
        self._written = [list(self._paths_in_the_source(axis)) for axis in (0, 1)]

    def _flows(self, frames: Iterable[int], ball: int) -> dict[int, Flow]:
        steps = {frame: steps_of(self._capture, self._layout, frame, ball) for frame in frames}
        steps = drop_steady_forces({frame: own for frame, own in steps.items() if own})
        return {frame: build_flow(own, self._sources) for frame, own in steps.items()}

    def _learn(self, bounce: Bounce) -> None:
        """Note the way that the game takes in a good bounce."""
        frames = bounce.frame, bounce.frame - 1, bounce.frame + 1
        for flow in self._flows(frames, bounce.ball).values():
            for step in (step for step in flow.steps if bounce.face.axis in step.flips):
                for cause in flow.causes_of(step):
                    path = [other.where for other in (*reversed(flow.path_to(cause)), cause)]
                    self._good.append((bounce.face, path))
                self._tests += [(bounce.face, test.where) for test in flow.tests_passed(step)]
                return

    def _paths_in_the_source(self, axis: int) -> Iterator[list[Place]]:
        """List the way to each line that assigns the ball's velocity along this axis."""
        tables, names = self._capture.tables, set()
        for key, column in (b.velocity[axis].value for b in self._layout.balls if b.velocity):
            whole = tables[key].name if key in tables else ""
            names |= {last_name(whole + column), last_name(whole)}
        for file in sorted(self._capture.traced_files):
            for statement in dict.fromkeys(self._sources.statements(file).values()):
                if not names.isdisjoint(map(last_name, statement.assigns)):
                    yield [(file, line) for line in (*statement.guards, statement.line)]

    def _paths_for(self, face: Face | None) -> tuple[list[list[Place]], list[list[Place]]]:
        """List the paths of good bounces here, the most alike first; and others that may apply."""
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
        shared = {test for good, test in self._tests if face and good.surface != face.surface}
        files, paths = self._capture.traced_files, self._paths_for(face)
        case = Case(fault, self._recording, flows, files, block, face, *paths, shared)
        found = lines_at_fault(case)
        # Between a wall and a paddle, the line that rattles may be the paddle's.
        turn = found[0].turn if found and fault.kind == "stuck" and block and block.wall else None
        if turn and (paddle := find_tested_paddle(case, turn)):
            found = lines_at_fault(case := dataclasses.replace(case, block=paddle))
        first: dict[Place, Blamed] = {}
        for blamed in found:
            first.setdefault(blamed.step.where, blamed)
        lines = list(first.values())
        if any(step.moved and not step.line.file for step in case.steps):
            # A library's physics moves the ball. The author's only part is in what turns it.
            lines = [one for one in lines if one.step.is_push or calls_a_hit_test(case, one.step)]
        lines = [one for one in lines if one.step.line.file][:_MOST_LINES]
        code = [self._as_code(case, line) for line in lines]
        if code:
            blocks = name_blocks_of_fault(
                self._capture, self._layout, code[0].frame, self._recording, fault
            )
            code[0] = replace(code[0], advice=advise(case, lines, self._names), blocks=blocks)
        return code

    def _as_code(self, case: Case, blamed: Blamed) -> CodeLine:
        step = blamed.step
        text, rest = self._sources.text(step.where), self._sources.rest(step.where)
        # A test that missed was picked from its loop by its values, so it may be another brick's.
        values = own_values(case, step) if blamed.is_picked else step.line.values
        return CodeLine(*step.where, text, values, blamed.why, step.frame, step.place, rest)
