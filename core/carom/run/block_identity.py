"""Give each block one id for the whole run, whatever ids the log gives it."""

import re
from collections.abc import Callable, Iterable, Sequence

from carom.run.block_matching import Pairs, Step, exact_place, match, same_size, stay_near, upright
from carom.scene import Block

_FIRST_PLACE = re.compile(r"(\D*)([01])")


class BlockIdentity:
    """True ids are kept. Blocks with the id "", or with list places for ids, go by their rects."""

    def __init__(self, last_step: Callable[[str], Step]) -> None:
        self.ids_are_places = False
        self.slides_without_ids = False
        self._last_step = last_step
        self._logged: Sequence[Block] = ()
        self._names: list[str] = []
        """The lasting id of each of `_logged`; "" for a copy of another."""
        self._first_rects: dict[str, tuple[float, ...]] = {}
        self._upright: dict[int, tuple[Block, Block]] = {}
        """By `id()`, each of the latest blocks that has an outline, and its stand-in."""

    def start_afresh(self) -> None:
        """The next list has nothing to do with the last."""
        self._logged, self._names = (), []

    def names_of(self, logged_ids: Iterable[str]) -> set[str]:
        """The lasting ids of blocks of the latest list."""
        names = {block.id: name for block, name in zip(self._logged, self._names, strict=True)}
        return {names.get(logged_id, logged_id) for logged_id in logged_ids}

    def name_at(self, number: int) -> str:
        return self._names[number]

    def follow(self, logged: Sequence[Block]) -> dict[str, Block]:
        """The next list, by lasting id. Each block still carries its logged id."""
        blocks = self._stand_ins(logged)
        ids = [block.id for block in blocks]
        if not self.ids_are_places and all(ids) and not self._shows_places(blocks, ids):
            names = ids
        elif ids == [block.id for block in self._logged] and stay_near(self._logged, blocks):
            names = self._names
            if not (self.slides_without_ids or all(ids)):
                self._note_slides(blocks, {n: n for n in range(len(blocks))})
        else:
            names = self._by_rects(blocks, ids)
        self._logged, self._names = blocks, names
        named = dict(zip(names, logged, strict=True))
        named.pop("", None)
        return named

    def _stand_ins(self, blocks: Sequence[Block]) -> Sequence[Block]:
        """Make each one `upright`. Most are the very objects that the last list had."""
        known = self._upright
        self._upright = {id(b): known.get(id(b)) or (b, upright(b)) for b in blocks if b.outline}
        if not self._upright:
            return blocks
        return [self._upright[id(b)][1] if b.outline else b for b in blocks]

    def _shows_places(self, new: Sequence[Block], ids: list[str]) -> bool:
        """Did a numbered list shrink, and do its blocks move less if the ids are disregarded?"""
        old = self._logged
        if not (0 < len(new) < len(old) and _counts_up(ids)):
            return False
        if not _counts_up([block.id for block in old]) or stay_near(old[: len(new)], new):
            return False
        pairs = match(old, new, [self._last_step(name) for name in self._names])
        by_ids = {number: number for number in range(len(new))}
        if len(pairs) == len(new) and _travel(old, new, pairs) < _travel(old, new, by_ids):
            self.ids_are_places = True
            for name, block in zip(self._names, old, strict=True):
                self._first_rects[name] = block.rect
        return self.ids_are_places

    def _by_rects(self, blocks: Sequence[Block], ids: list[str]) -> list[str]:
        names = [""] * len(ids) if self.ids_are_places else list(ids)
        true_ids = set(names)
        before = [n for n, name in enumerate(self._names) if name and name not in true_ids]
        now = [n for n, name in enumerate(names) if not name]
        old, new = [self._logged[n] for n in before], [blocks[n] for n in now]
        steps = [self._last_step(self._names[n]) for n in before]
        pairs = match(old, new, steps)
        if len(old) == len(new):
            _pair_jumps(pairs, old, new, steps)
        pairs = {now[n]: before[o] for n, o in pairs.items()}
        self._note_slides(blocks, pairs)
        for number, earlier in pairs.items():
            names[number] = self._names[earlier]
        taken = {*names, *self._names}
        places = {exact_place(blocks[number]) for number in pairs}
        for number in now:
            block = blocks[number]
            if not names[number] and (block.id or exact_place(block) not in places):
                names[number] = self._new_name(block, taken)
                taken.add(names[number])
                places.add(exact_place(block))
        return names

    def _note_slides(self, blocks: Sequence[Block], pairs: Pairs) -> None:
        moves = ((self._logged[earlier], blocks[number]) for number, earlier in pairs.items())
        self.slides_without_ids |= any(not b.id and (a.x != b.x or a.y != b.y) for a, b in moves)

    def _new_name(self, block: Block, taken: set[str]) -> str:
        """Its logged id if no other block has had that, or else the place where it appears."""
        free = block.id and block.id not in taken
        if free and self._first_rects.setdefault(block.id, block.rect) == block.rect:
            return block.id
        place: tuple[float, ...] = block.rect
        if block.shape == "round":
            place = (*block.rect.centre, block.width / 2)
        elif block.outline and not block.outline.rect:
            place = (*block.outline.points[0], *block.outline.points[1])
        name = stem = ",".join(f"{n:.10g}" for n in place)
        copies = 1
        while name in taken:
            copies += 1
            name = f"{stem} #{copies}"
        return name


def _counts_up(ids: list[str]) -> bool:
    """Are they 0, 1, 2… or 1, 2, 3…, perhaps after a word?"""
    first = _FIRST_PLACE.fullmatch(ids[0]) if ids else None
    return bool(first and all(n == f"{first[1]}{i}" for i, n in enumerate(ids, int(first[2]))))


def _travel(old: Sequence[Block], new: Sequence[Block], pairs: Pairs) -> float:
    return sum(
        abs(a - b)
        for number, earlier in sorted(pairs.items())
        for a, b in zip(old[earlier].rect, new[number].rect, strict=True)
    )


def _pair_jumps(
    pairs: Pairs, old: Sequence[Block], new: Sequence[Block], steps: Sequence[Step]
) -> None:
    """Add those that kept their place in the list and have an id, or wrapped round the screen."""
    taken = set(pairs.values())
    for number, (a, b, (dx, dy)) in enumerate(zip(old, new, steps, strict=True)):
        if number not in pairs and number not in taken:
            went_back = dx * (b.x - a.x) + dy * (b.y - a.y) < 0 and (a.x == b.x or a.y == b.y)
            if b.id or (went_back and same_size(a, b)):
                pairs[number] = number
