"""How much of a run was judged, and what was not and why."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from carom.referee.records import Encounter
from carom.referee.screening import judged_steps
from carom.referee.turns import reversals
from carom.run import Run
from carom.wording import counted, listed

_FRAMES_AT_ONCE = 65_536


class Coverage(NamedTuple):
    frames: int
    frames_judged: int
    """Those in which some ball flew, left to itself."""
    bounces_judged: int
    bounces_not_judged: dict[str, int]
    """How many for each reason."""

    @property
    def is_empty(self) -> bool:
        """There was no flight to judge, or there were bounces and none of them could be."""
        return not self.frames_judged or bool(self.bounces_not_judged and not self.bounces_judged)

    def __str__(self) -> str:
        judged = f"Judged {counted(self.bounces_judged, 'bounce')}."
        if not (self.bounces_judged or self.bounces_not_judged):
            judged = "There was no bounce to judge."
        parts = [f"{counted(n, 'bounce')} {why}" for why, n in self.bounces_not_judged.items()]
        if idle := self.frames - self.frames_judged:
            parts.append(f"{counted(idle, 'frame')} with no ball in free flight")
        return f"{judged} Not judged: {listed(parts)}." if parts else judged


def measure_coverage(run: Run, first: int, last: int, encounters: list[Encounter]) -> Coverage:
    excused = run.house_rules.excused_turns
    reasons = Counter(
        why
        for (frame, ball), why in excused.items()
        if first < frame <= last and not run.placed(frame, frame)[0, ball]
    )
    if crowded := sum(count for encounter in encounters for _, count in encounter.crowded):
        reasons["in steps that held several"] = crowded
    bounces = sum(
        len(turn.answered) if turn.is_exact else bool(turn.answered or reversals(turn.step))
        for encounter in encounters
        for turn in encounter.turns
        if (turn.step.frame, turn.step.number) not in excused
    )
    frames = 0
    for start in range(first + 1, last + 1, _FRAMES_AT_ONCE):
        end = min(last, start + _FRAMES_AT_ONCE - 1)
        frames += int(np.count_nonzero(judged_steps(run, start, end).any(axis=1)))
    return Coverage(last - first, frames, bounces, dict(reasons))
