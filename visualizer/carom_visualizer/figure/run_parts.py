"""The parts of a run: the play, and then each test shot. No step leads from one to the next."""

from typing import NamedTuple

from carom.run import Run
from carom.run.measured import find_test_shots
from carom.run.recording import Recording


class RunPart(NamedTuple):
    first: int
    last: int
    aim: str = ""
    """What a test shot was fired at. Empty for the play."""


def list_shots(run: Run) -> list[RunPart]:
    aims = find_test_shots(run.events) if isinstance(run, Recording) else {}
    firsts = sorted(aims)
    ends = [*firsts[1:], run.last_frame + 1]
    return [RunPart(n, end - 1, aims[n]) for n, end in zip(firsts, ends, strict=False)]


def part_at(run: Run, frame: int) -> RunPart:
    """Find the part that has this frame. A run with no test shots is all play."""
    shots = list_shots(run)
    play = RunPart(run.first_frame, shots[0].first - 1 if shots else run.last_frame)
    return next((shot for shot in reversed(shots) if shot.first <= frame), play)
