"""The proposed bodies, as they stand on the bench."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from carom_games.boxes import Box, Tables, boxes
from carom_games.layout import Body
from carom_games.parts.candidates import Candidate, Trust
from carom_games.parts.experiments.overlap import is_alike

_THINNEST = 2.0


class Thing(NamedTuple):
    candidate: Candidate
    boxes: list[Box]

    @property
    def body(self) -> Body:
        return self.candidate.body

    @property
    def is_drawn(self) -> bool:
        return self.candidate.trust == Trust.DRAWN

    @property
    def rank(self) -> tuple[object, ...]:
        """Of several names for one thing, the least is the best."""
        candidate = self.candidate
        return (
            candidate.suggests("old"),
            candidate.trust != Trust.RECT,
            self.is_drawn,
            bool(self.body.size),
            -len(self.boxes),
            candidate.table.array.shape[1],
            candidate.table.kind == "many",
            len(self.body.name),
        )


def things_in(state: Tables, candidates: Iterable[Candidate], but: Sequence[Box]) -> list[Thing]:
    """List those that are there, the best first. Leave out any that holds one of these boxes."""
    things = [Thing(candidate, boxes(state, candidate.body)) for candidate in candidates]

    def is_taken(box: Box) -> bool:
        return any(is_alike(box, other) for other in but)

    # In a list of balls, any other box is only a note, such as where each one started.
    own_lists = {
        thing.body.table
        for thing in things
        if thing.candidate.table.kind == "many"
        and thing.boxes
        and sum(map(is_taken, thing.boxes)) == len(state[thing.body.table].rows)
    }
    wanted = (
        thing
        for thing in things
        if any(thing.candidate.hint or min(box[2:]) >= _THINNEST for box in thing.boxes)
        and not any(map(is_taken, thing.boxes))
        and thing.body.table not in own_lists
    )
    return sorted(wanted, key=lambda thing: thing.rank)
