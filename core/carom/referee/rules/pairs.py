"""The rule on balls that collide with each other."""

from collections.abc import Iterator

from carom.referee import messages
from carom.referee.records import Encounter
from carom.referee.rules.ruling import Ruling
from carom.tolerances import TOLERANCES


def cling(encounter: Encounter) -> Iterator[Ruling]:
    """Two balls turn each other again and again. It is reported for the first of the two."""
    later = [meeting for meeting in encounter.meetings if meeting.other > encounter.number]
    wrong = [meeting for meeting in later if meeting.turns_back or meeting.has_clung]
    # Beside a block, it may be that which turned a ball back.
    is_sure = any(meeting.turns_back and not meeting.step.near for meeting in wrong)
    if not (is_sure or len(wrong) >= TOLERANCES.several):
        return
    meeting = wrong[0]
    steps = [m.step for m in encounter.meetings if m.other == meeting.other and m.step.turned]
    if len(steps) > 1:
        message = messages.cling(steps, meeting.other)
        yield Ruling(
            "stuck", steps[0].frame, meeting.step, [], meeting.step.p1, message, clarity=len(steps)
        )
