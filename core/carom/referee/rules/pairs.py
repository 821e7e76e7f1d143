"""The rule on balls that collide with each other."""

from collections.abc import Iterator

from carom.referee import messages
from carom.referee.records import Encounter
from carom.referee.rules.ruling import Ruling
from carom.tolerances import TOLERANCES


def cling(encounter: Encounter) -> Iterator[Ruling]:
    """Two balls turn each other again and again. It is reported for the first of the two."""
    later = [meeting for meeting in encounter.meetings if meeting.other > encounter.number]
    clung = [meeting for meeting in later if meeting.has_clung][TOLERANCES.several - 1 :]
    if (meeting := next((m for m in later if m.turns_back), clung[0] if clung else None)) is None:
        return
    steps = [m.step for m in encounter.meetings if m.other == meeting.other and m.step.turned]
    if len(steps) > 1:
        message = messages.cling(steps, meeting.other)
        yield Ruling(
            "stuck", steps[0].frame, meeting.step, [], meeting.step.p1, message, clarity=len(steps)
        )
