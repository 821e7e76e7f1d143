"""How much of a run was judged, and what was not and why."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from carom.referee.records import Encounter, Turn
from carom.referee.screening import judged_steps
from carom.referee.turns import ways_of
from carom.run import Run
from carom.run.house_rules.record import UNREAD_SHAPE
from carom.run.run import get_steps
from carom.wording import counted, listed

_FRAMES_AT_ONCE = 65_536


class Coverage(NamedTuple):
    frames: int
    frames_judged: int
    """Those in which some ball flew, left to itself."""
    bounces_judged: int
    bounces_not_judged: dict[str, int]
    frames_not_judged: dict[str, int]
    """Both give how many for each reason."""

    @property
    def is_empty(self) -> bool:
        """There was no flight to judge, or there were bounces and none of them could be."""
        return not self.frames_judged or bool(self.bounces_not_judged and not self.bounces_judged)

    def __str__(self) -> str:
        judged = f"Judged {counted(self.bounces_judged, 'bounce')}."
        if not (self.bounces_judged or self.bounces_not_judged):
            judged = "The ball never bounced."
        parts = [f"{counted(n, 'bounce')} {why}" for why, n in self.bounces_not_judged.items()]
        parts += [f"{counted(n, 'frame')} {why}" for why, n in self.frames_not_judged.items()]
        return f"{judged} Not judged: {listed(parts)}." if parts else judged


def measure_coverage(run: Run, first: int, last: int, encounters: list[Encounter]) -> Coverage:
    excused = run.house_rules.excused_turns
    reasons = Counter(
        why
        for (frame, ball), why in excused.items()
        if first < frame <= last and not get_steps(run).placed(frame, frame)[0, ball]
    )
    if crowded := sum(count for encounter in encounters for _, count in encounter.crowded):
        reasons["in steps that held several"] = crowded
    bounces = sum(
        _bounces_in(turn)
        for encounter in encounters
        for turn in encounter.turns
        if (turn.step.frame, turn.step.number) not in excused
    )
    bounces += len({m.step for e in encounters for m in e.meetings if m.step.turned})
    frames = skipped = 0
    for start in range(first + 1, last + 1, _FRAMES_AT_ONCE):
        end = min(last, start + _FRAMES_AT_ONCE - 1)
        judged = judged_steps(run, start, end).any(axis=1)
        frames += int(np.count_nonzero(judged))
        skipped += int(np.count_nonzero(get_steps(run).skipped(start, end).any(axis=1) & ~judged))
    others = {UNREAD_SHAPE: skipped, "with no ball in free flight": last - first - frames - skipped}
    others = {why: count for why, count in others.items() if count}
    return Coverage(last - first, frames, bounces, dict(reasons), others)


def _bounces_in(turn: Turn) -> int:
    """A jitter on one block is one bounce."""
    if turn.is_exact:
        return len(turn.bounced_off)
    faces = turn.bounced_off or turn.reached
    is_new = not faces or any(not face.turns for face in faces)
    return is_new and bool(turn.bounced_off or ways_of(turn))
