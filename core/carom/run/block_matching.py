"""Which block of one list is which in the next, told by their places alone."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from carom.geometry import Rect
from carom.scene import Block
from carom.scene.shaping import own_rect

Step = tuple[float, float]
Pairs = dict[int, int]
"""From a block's place in the new list to its place in the old."""

# Distances are in the block's own width and height.
_ON_THE_SPOT = 0.1  # leaves room for rounded numbers
_NEAR = 0.5  # any further, and a neighbour may be nearer
_LONGEST_SHIFT = 2.5  # in its longer side
_SHIFTS_TRIED = 4
_SAME_SPAN = 0.05  # a polygon's points may be rounded, and differently as it moves or turns
_STILL = (0.0, 0.0)


def upright(block: Block) -> Block:
    """Give a stand-in for matching, with a rect that stays the same while the block turns."""
    if not block.outline:
        return block
    rect = own_rect(block)
    if rect is None:
        points = block.points
        x, y = (sum(axis) / len(points) for axis in zip(*points, strict=True))
        reach = max((point - (x, y)).length for point in points) + block.radius
        rect = Rect(x - reach, y - reach, 2 * reach, 2 * reach)
    return block.replace(**rect._asdict())


def exact_place(block: Block) -> object:
    """Give a key that two blocks share only if they cover the same ground."""
    return block.x, block.y, block.width, block.height, block.outline


def stay_near(old: Sequence[Block], new: Sequence[Block]) -> bool:
    """Is each block near the one that had its place in the list? Most frames are so."""
    if len(old) != len(new):
        return False
    for a, b in zip(old, new, strict=True):
        if a is not b and not (
            abs(a.x - b.x) < _NEAR * a.width
            and abs(a.y - b.y) < _NEAR * a.height
            and ((a.width == b.width and a.height == b.height) or same_size(a, b))
        ):
            return False
    return True


def same_size(a: Block, b: Block) -> bool:
    share = _SAME_SPAN if a.outline and not a.outline.rect else 1e-6
    return abs(a.width - b.width) + abs(a.height - b.height) <= share * a.width


def match(old: Sequence[Block], new: Sequence[Block], steps: Sequence[Step]) -> Pairs:
    """The reading that leaves the fewest blocks broken or new; of equals, the simplest.

    `steps` is the latest move of each old block.
    """
    most = min(len(old), len(new))
    best = _in_place({}, old, new)
    # When a full wall descends and gains a row, only the health tells it from a row added below.
    if len(best) == most and (
        len(new) <= len(old) or all(new[n].health == old[o].health for n, o in best.items())
    ):
        return best
    places, best_score = _Places(new), (-1, 0)
    # Most often each goes on as before, or turns back at the same speed.
    for sign in (1, -1) if any(step != _STILL for step in steps) else ():
        moves = {number: (sign * dx, sign * dy) for number, (dx, dy) in enumerate(steps)}
        if len(pairs := _in_place(places.pair({}, old, moves, _ON_THE_SPOT), old, new)) == most:
            return pairs
    for moves in _likely_moves(old, new, steps, places):
        pairs = _in_place(places.pair({}, old, moves, _ON_THE_SPOT), old, new)
        pairs = places.pair(pairs, old, dict.fromkeys(range(len(old)), _STILL), _NEAR)
        score = len(pairs), sum(new[n].health == old[o].health for n, o in pairs.items())
        if score > best_score:
            best, best_score = pairs, score
        if score == (most, most):
            break
    return best


def _in_place(pairs: Pairs, old: Sequence[Block], new: Sequence[Block]) -> Pairs:
    """Add to `pairs` the blocks that have not moved at all."""
    taken = set(pairs.values())
    free: dict[object, list[int]] = {}
    for number in reversed(range(len(old))):
        if number not in taken:
            free.setdefault(exact_place(old[number]), []).append(number)
    for number, b in enumerate(new):
        if number not in pairs and (numbers := free.get(exact_place(b))):
            pairs[number] = numbers.pop()
    return pairs


def _likely_moves(
    old: Sequence[Block], new: Sequence[Block], steps: Sequence[Step], places: "_Places"
) -> Iterator[dict[int, Step]]:
    """Each goes on as before; none goes far; all go together; each row goes its own way."""
    if moving := {number: step for number, step in enumerate(steps) if step != _STILL}:
        yield moving
    yield {}
    everything = range(len(old))
    corners = [
        (
            end(b.x for b in new) - end(a.x for a in old),
            end(b.y for b in new) - end(a.y for a in old),
        )
        for end in (min, max)
    ]
    shifts = [*corners, *_shifts_by_order(old, new, everything)]
    yield dict.fromkeys(everything, places.best_shift(old, everything, shifts))
    rows: dict[tuple[float, float], list[int]] = {}
    for number, block in enumerate(old):
        rows.setdefault((block.y, block.height), []).append(number)
    moves: dict[int, Step] = {}
    for row in rows.values():
        moves |= dict.fromkeys(row, places.best_shift(old, row, _shifts_by_order(old, new, row)))
    yield moves


def _shifts_by_order(
    old: Sequence[Block], new: Sequence[Block], group: Sequence[int]
) -> list[Step]:
    """How far the ends of a group went, if the list has kept its order."""
    growth = len(new) - len(old)
    slips = {growth, *range(0, -min(_SHIFTS_TRIED, max(1, 1 - growth)), -1)}
    return [
        (new[number + slip].x - old[number].x, new[number + slip].y - old[number].y)
        for number in (group[0], group[-1])
        for slip in slips
        if 0 <= number + slip < len(new)
    ]


def _bend_between(a: Block, b: Block) -> float:
    """Measure how unlike two outlines are, which tells apart shapes about one centre."""
    if not (a.outline and b.outline):
        return 0.0
    old, new = a.outline.points, b.outline.points
    return ((old[-1] - old[0]) - (new[-1] - new[0])).length


class _Places:
    """The new list, hashed by place."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self._width = sorted(block.width for block in blocks)[len(blocks) // 2]
        self._height = sorted(block.height for block in blocks)[len(blocks) // 2]
        self._cells: dict[tuple[float, float], list[int]] = {}
        for number, block in enumerate(blocks):
            cell = block.x // self._width, block.y // self._height
            self._cells.setdefault(cell, []).append(number)

    def pair(
        self, pairs: Pairs, old: Sequence[Block], moves: dict[int, Step], reach: float
    ) -> Pairs:
        """Add to `pairs` the blocks that end within `reach` after their moves, nearest first."""
        taken = set(pairs.values())
        options = sorted(
            (distance, number, found)
            for number, move in moves.items()
            if number not in taken
            for distance, found in self._around(old[number], move, reach)
        )
        for _, number, found in options:
            if number not in taken and found not in pairs:
                pairs[found] = number
                taken.add(number)
        return pairs

    def best_shift(
        self, old: Sequence[Block], group: Sequence[int], shifts: Iterable[Step]
    ) -> Step:
        """The shift that lands the most of a group on blocks. One block alone proves nothing."""
        longest = _LONGEST_SHIFT * max(old[group[0]].width, old[group[0]].height)
        best, most = _STILL, (max(2, len(group) // 2 + 1), -1)
        for shift in sorted(set(shifts), key=lambda step: (abs(step[0]) + abs(step[1]), step)):
            if max(map(abs, shift)) <= longest:
                same_health = [
                    self._blocks[found].health == old[number].health
                    for number in group
                    for _, found in self._around(old[number], shift, _ON_THE_SPOT)[:1]
                ]
                if (landed := (len(same_health), sum(same_health))) > most:
                    best, most = shift, landed
        return best

    def _around(self, block: Block, move: Step, reach: float) -> list[tuple[float, int]]:
        x, y = block.x + move[0], block.y + move[1]
        # A large block gets the reach of a usual one, so that four cells cover it.
        wide, high = reach * min(block.width, self._width), reach * min(block.height, self._height)
        columns = {(x - wide) // self._width, (x + wide) // self._width}
        rows = {(y - high) // self._height, (y + high) // self._height}
        found = []
        for cell in product(columns, rows):
            for number in self._cells.get(cell, ()):
                other = self._blocks[number]
                dx, dy = abs(other.x - x), abs(other.y - y)
                if dx <= wide and dy <= high and same_size(block, other):
                    found.append((dx + dy + _bend_between(block, other), number))
        return found
