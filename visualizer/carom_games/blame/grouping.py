"""Group faults by the line at fault, so that each line is reported once."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable

from carom.referee.findings import Diagnosis, Finding
from carom_games.recording.watched_run import Code, key_of


def group_by_line(
    faults: Iterable[Finding], code: Code, first_shot: int | None = None
) -> list[Diagnosis]:
    """Make one group for each first line. Notes are left out.

    A fault with no line joins the line that has most faults of its cause and surface, if there
    is one. `first_shot` is the frame at which the test shots begin. They follow all the play, so
    the groups that play met come first.
    """
    ordered = sorted((f for f in faults if f.severity == "fault"), key=lambda fault: fault.frame)
    lines = {f: (named[0].file, named[0].line) for f in ordered if (named := code.get(key_of(f)))}
    usual_lines: dict[Hashable, Hashable] = {}
    for (cause, line), _ in Counter((_cause(f), line) for f, line in lines.items()).most_common():
        usual_lines.setdefault(cause, line)
    groups: dict[Hashable, list[Finding]] = {}
    for fault in ordered:
        key = lines.get(fault) or usual_lines.get(_cause(fault), _cause(fault))
        groups.setdefault(key, []).append(fault)
    end_of_play = math.inf if first_shot is None else first_shot
    return [Diagnosis(group, _clearest(group, code, end_of_play)) for group in groups.values()]


def _cause(fault: Finding) -> tuple[str, str]:
    return fault.cause or fault.kind, fault.surface


def _clearest(group: list[Finding], code: Code, end_of_play: float) -> Finding:
    """Pick an example of the commonest kind, since clarity compares only faults of one kind."""
    counts = Counter(fault.kind for fault in group)
    return max(
        group,
        key=lambda fault: (
            bool(code.get(key_of(fault))),
            fault.frame < end_of_play,
            counts[fault.kind],
            bool(fault.cause),
            fault.clarity,
        ),
    )
