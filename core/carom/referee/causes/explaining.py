"""From rulings to findings. A fault gets a cause only where the run gives evidence of one."""

from collections.abc import Iterator

from carom.referee.causes.catalogue import CAUSES, centre_distance, centre_only, misses_the_ends
from carom.referee.causes.evidence import Case, Evidence, surface_of
from carom.referee.causes.normals import find_snag
from carom.referee.causes.solid_map import hitbox_cause
from carom.referee.findings import Finding
from carom.referee.records import Encounter
from carom.referee.rules import Ruling

_GUESSED_HITBOXES = (centre_only, centre_distance, misses_the_ends)
"""These are only for a game that could not be asked."""


def explain(cases: list[Case]) -> Iterator[Finding]:
    evidence = {surface: Evidence(surface, cases) for surface in ("brick", "paddle", "wall", "")}
    for case in cases:
        for ruling in case.rulings:
            surface = surface_of(ruling.blocks[0]) if ruling.blocks else ""
            cause, words = "", ""
            if case.fault:
                cause, words = _cause_of(ruling, case.encounter, evidence[surface])
            snag = find_snag(ruling) if cause == "snag-at-a-join" else None
            yield Finding(
                ruling.kind,
                ruling.frame,
                max(ruling.frame, case.encounter.last_frame),
                list(dict.fromkeys(block.id for block in ruling.blocks)),
                f"{ruling.message} {words}" if words else ruling.message,
                case.encounter.number,
                ruling.key_frame or ruling.step.frame,
                snag[1] if snag else ruling.point,
                cause,
                surface,
                ruling.clarity,
            )


def _cause_of(fault: Ruling, encounter: Encounter, evidence: Evidence) -> tuple[str, str]:
    measured = fault.step.run.house_rules.measured
    if measured and (found := hitbox_cause(fault, evidence, measured)):
        return found
    for cause in CAUSES:
        if not (measured and cause in _GUESSED_HITBOXES) and (
            words := cause(fault, encounter, evidence)
        ):
            return cause.__name__.replace("_", "-"), words
    return "", ""
