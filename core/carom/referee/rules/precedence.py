"""One cause gives one fault: an encounter reports only the first thing that went wrong in it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from carom.referee.records import Encounter
from carom.referee.rules import damage, moving, pairs, passes, turning
from carom.referee.rules.ruling import Ruling

Rule = Callable[[Encounter], Iterator[Ruling]]


class Row(NamedTuple):
    rule: Rule
    replaces: tuple[str, ...] = ()
    """Kinds that it stands for on the same block, or that show only after it has begun."""


# The fault that begins first is reported. Of those that begin together, the one higher here.
FAULT_RULES = (
    Row(turning.wrong_side),
    Row(moving.teleport, replaces=("wrong-side",)),
    Row(turning.phantom),
    Row(turning.slide),
    Row(passes.escape),
    Row(turning.stuck, replaces=("wrong-side", "phantom", "no-bounce", "tunnel")),
    Row(turning.frozen, replaces=("no-bounce",)),
    Row(pairs.cling),
    Row(passes.tunnel),
    Row(passes.no_bounce),
    Row(damage.phantom_damage),
    Row(damage.wrong_block),
    Row(damage.broke_with_no_turn),
    Row(moving.speed),
)

# With no fault, the first note of each kind is reported.
NOTE_RULES: tuple[Rule, ...] = (
    moving.wedged,
    moving.crowded,
    turning.corner,
    damage.seam,
    passes.late,
    passes.graze,
    passes.ends_inside,
)


def rule_on(encounter: Encounter, ignore: tuple[str, ...]) -> list[Ruling]:
    """Its one fault, or else its notes. An ignored `speed` does not stand for what follows it."""
    faults = [(row, ruling) for row in FAULT_RULES for ruling in row.rule(encounter)]
    replacing = [(row.replaces, ruling) for row, ruling in faults if row.replaces]
    standing = [
        ruling
        for _, ruling in faults
        if not any(ruling.kind in kinds and _is_part_of(ruling, r) for kinds, r in replacing)
        and not (ruling.kind == "speed" and "speed" in ignore)
    ]
    if standing:
        return [min(standing, key=lambda ruling: ruling.frame)]
    notes: dict[str, Ruling] = {}
    for rule in NOTE_RULES:
        for note in rule(encounter):
            notes.setdefault(note.kind, note)
    return list(notes.values())


def _is_part_of(ruling: Ruling, whole: Ruling) -> bool:
    is_later = ruling.step.frame >= whole.frame
    return is_later or any(a.id == b.id for a in ruling.blocks for b in whole.blocks)
