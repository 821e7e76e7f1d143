"""From rulings to findings. A fault gets a cause only where the run gives evidence of one."""

from collections.abc import Iterator

from carom.referee.causes.catalogue import CAUSES
from carom.referee.causes.evidence import Case, Evidence, surface_of
from carom.referee.findings import Finding
from carom.referee.records import Encounter
from carom.referee.rules import Ruling


def explain(cases: list[Case]) -> Iterator[Finding]:
    evidence = {surface: Evidence(surface, cases) for surface in ("brick", "paddle", "wall", "")}
    for case in cases:
        for ruling in case.rulings:
            surface = surface_of(ruling.blocks[0]) if ruling.blocks else ""
            cause, words = "", ""
            if case.fault:
                cause, words = _cause_of(ruling, case.encounter, evidence[surface])
            yield Finding(
                ruling.kind,
                ruling.frame,
                max(ruling.frame, case.encounter.last_frame),
                list(dict.fromkeys(block.id for block in ruling.blocks)),
                f"{ruling.message} {words}" if words else ruling.message,
                case.encounter.number,
                ruling.key_frame or ruling.step.frame,
                ruling.point,
                cause,
                surface,
                ruling.clarity,
            )


def _cause_of(fault: Ruling, encounter: Encounter, evidence: Evidence) -> tuple[str, str]:
    for cause in CAUSES:
        if words := cause(fault, encounter, evidence):
            return cause.__name__.replace("_", "-"), words
    return "", ""
