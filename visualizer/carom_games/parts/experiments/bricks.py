"""Find the bricks: what a hit changes."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from carom_games.boxes import Box, boxes
from carom_games.lab.results import State, TableNow
from carom_games.layout import Body
from carom_games.parts.candidates import Trust
from carom_games.parts.experiments.bench import Shot
from carom_games.parts.experiments.hits import Gun
from carom_games.parts.experiments.overlap import gap, is_alike, is_near, is_same_place
from carom_games.parts.experiments.things import Thing
from carom_games.parts.words import suggests
from carom_games.protocol import RunOn

_MOST_SITES = 150
_MOST_KINDS = 3
"""Of the rows of one list, that are tried because their other numbers differ."""
_DROPS = ((0, 0), (-0.4, -0.4), (0.4, 0.4), (0.4, -0.4), (-0.4, 0.4))
_MOST_HITS = 10
_FEW = 5
"""Rows. A game has no more lives, or paddles, than this."""
_AFTER = 3
"""Frames after each hit, in which a brick is taken away and the picture catches up."""
_SHRUNK = 0.5
"""Pixels."""
Numbers = dict[str, float]
"""A row's, by column."""


class _Site(NamedTuple):
    """A place that was hit, again and again if that changed anything."""

    box: Box
    shot: Shot
    states: list[State]
    """After each hit."""
    turns: list[bool]
    hits: list[list[State]]
    """Each frame of each hit."""


class BrickSearch:
    def __init__(self, gun: Gun, things: Sequence[Thing]) -> None:
        self._gun, self._bench, self._things = gun, gun.bench, things
        self._before = gun.bench.state
        self._usual: list[State] = []
        self._boxes: dict[tuple[int, Body], tuple[TableNow, list[Box]]] = {}

    def find(self) -> list[Thing]:
        """List the bricks, each under its best name. A hit brick is out of play once it is gone."""
        sites = self._hit_all()
        found: list[Thing] = []
        for thing in self._things:
            bodies = [body for site in sites for body in self._read(thing, site)]
            if not bodies:
                continue
            body = max(bodies, key=lambda b: (len(b.alive), bool(b.health), bool(b.size)))
            health = next((b.health for b in bodies if b.health and not body.size), None)
            brick = Thing(thing.candidate._replace(body=replace(body, health=health)), thing.boxes)
            found = _with(found, brick)
        drawn = [brick for brick in found if brick.is_drawn]
        return found + [
            other for brick in drawn for other in self._other_looks(brick, sites, found)
        ]

    # Hitting

    def _hit_all(self) -> list[_Site]:
        gun, places = self._gun, self._pick_sites()
        crowd = [box for thing in self._things if thing.boxes[1:] for box in thing.boxes]
        aimed = []
        for box in places:
            others = [
                b
                for b in crowd
                if is_near(b, box, 3 * max(gun.ball.size)) and not is_same_place(b, box)
            ]
            shots = gun.at_faces(box)
            aimed.append((box, next((s for s in shots if gun.is_clear(s, others)), shots[0])))
        sites = [site for site in self._hit(aimed, 1) if self._has_changed(site)]
        # A brick may have no free face, and its hitbox may be only a part of it.
        for shares in _DROPS:
            missed = (box for box in places if not any(site.box is box for site in sites))
            missed = (box for box in missed if not any(shares) or self._is_among_many(box))
            dropped = self._hit([(box, gun.onto(box, shares)) for box in missed], 1)
            sites += filter(self._has_changed, dropped)
        tough = [site for site in sites if self._is_still_there(site)]
        again = self._hit([(site.box, site.shot) for site in tough], _MOST_HITS)
        return [site for site in sites if not self._is_still_there(site)] + again

    def _pick_sites(self) -> list[Box]:
        sites: list[Box] = []
        for thing in self._things:
            for box in self._pick_rows(thing):
                if not any(is_alike(box, site) for site in sites):
                    sites.append(box)
        return sites[:_MOST_SITES]

    def _pick_rows(self, thing: Thing) -> list[Box]:
        """Pick the row that is nearest the ball, and others whose numbers differ from its own."""
        home = self._bench.parked
        rows = sorted(thing.boxes, key=lambda box: max(gap(box, home, 0), gap(box, home, 1)))
        rows = [box for box in rows if not is_near(box, home)]
        if thing.is_drawn or len(rows) < 2:
            return rows[:1] + rows[1:][-1:]
        kinds: dict[tuple[float, ...], Box] = {}
        for box, numbers in self._rows(thing.body, self._before):
            kind = tuple(n for c, n in numbers.items() if n == round(n) and not _is_place(c))
            if box in rows and (kind not in kinds or rows.index(box) < rows.index(kinds[kind])):
                kinds[kind] = box
        ordered = [kinds[kind] for kind in sorted(kinds)]
        return [rows[0], *ordered[:1], *ordered[1:][1 - _MOST_KINDS :]]

    def _hit(self, aimed: Sequence[tuple[Box, Shot]], times: int) -> list[_Site]:
        bench, sites = self._bench, []
        if not aimed:
            return []
        longest = times * (max(shot.frames for _, shot in aimed) + _AFTER)
        trials: list[list[RunOn]] = [
            [*bench.steps(s), bench.park(_AFTER)] * times for _, s in aimed
        ]
        if longest > len(self._usual):
            self._usual = bench.run([[bench.park(longest)]])[0].frames or self._usual
        for (box, shot), result in zip(aimed, bench.run(trials), strict=True):
            length = shot.frames + _AFTER
            hits = [result.frames[n : n + length] for n in range(0, len(result.frames), length)]
            hits = [
                hit
                for n, hit in enumerate(hits, 1)
                if len(hit) == length and n * length <= len(self._usual)
            ]
            kinds = [self._gun.read(shot, hit).kind for hit in hits]
            # A lost ball may cost a life, whose picture then goes.
            if hits and (kinds[0] != "lost" or self._is_among_many(box)):
                turns = [kind == "turned" for kind in kinds]
                sites.append(_Site(box, shot, [hit[-1] for hit in hits], turns, hits))
        return sites

    def _is_among_many(self, box: Box) -> bool:
        return any(len(t.boxes) > _FEW and box in t.boxes for t in self._things)

    # Reading

    def _usual_after(self, site: _Site, hits: int) -> State:
        return self._usual[hits * (site.shot.frames + _AFTER) - 1]

    def _boxes_of(self, body: Body, state: State) -> list[Box]:
        if (table := state.get(body.table)) is None:
            return []
        if (key := (id(table), body)) not in self._boxes:
            self._boxes[key] = table, boxes(state, body)
        return self._boxes[key][1]

    def _rows(self, body: Body, state: State) -> Iterator[tuple[Box, Numbers]]:
        if body.table not in state:
            return
        info, rows = state[body.table]
        for row in rows:
            for box in boxes({body.table: TableNow(info, [row])}, body):
                pairs = zip(info.columns, row, strict=False)
                yield box, {c: float(n) for c, n in pairs if n is not None and math.isfinite(n)}

    def _row_at(self, body: Body, state: State, box: Box) -> tuple[Box, Numbers] | None:
        """Find the row that stands where this box did. It may have drifted, or shrunk."""
        near = [
            b
            for b in self._boxes_of(body, state)
            if all(abs(b[a] - box[a]) < box[2 + a] / 2 for a in (0, 1))
        ]
        if not near:
            return None
        best = min(near, key=lambda b: math.dist(b, box))
        return next(pair for pair in self._rows(body, state) if pair[0] == best)

    def _own_box(self, thing: Thing, site: _Site) -> Box | None:
        return next((box for box in thing.boxes if is_alike(box, site.box)), None)

    def _is_changed(self, thing: Thing, site: _Site) -> bool:
        body, after, usual = thing.body, site.states[0], self._usual_after(site, 1)
        if after.get(body.table) == usual.get(body.table) or not (
            box := self._own_box(thing, site)
        ):
            return False
        unhit, hit = (self._row_at(body, state, box) for state in (usual, after))
        if unhit is None or hit is None:
            # A computer's paddle, or the variable of a loop, has only gone elsewhere.
            is_fewer = len(self._boxes_of(body, after)) < len(self._boxes_of(body, usual))
            return unhit is not None and (is_fewer or len(thing.boxes) > _FEW)
        # A scope's numbers are those of all things, and a computer's paddle follows the ball.
        is_changed = any(hit[1].get(c) != n for c, n in unhit[1].items() if not _is_place(c))
        is_shared = thing.candidate.table.kind == "names" or self._is_the_balls(thing)
        is_own = not is_shared and hit[0][:2] == unhit[0][:2]
        return (is_changed and is_own) or _has_shrunk(hit[0], unhit[0])

    def _is_the_balls(self, thing: Thing) -> bool:
        """A ball may keep another place, such as where it starts."""
        is_one = thing.candidate.table.kind == "one"
        return is_one and thing.body.table == self._gun.ball.layout.body.table

    def _has_changed(self, site: _Site) -> bool:
        return any(self._is_changed(thing, site) for thing in self._things)

    def _is_still_there(self, site: _Site) -> bool:
        rows = (
            self._row_at(t.body, site.states[0], site.box)
            for t in self._things
            if self._is_changed(t, site)
        )
        return any(rows) or self._is_shown(site.box, site.states[0])

    def _pictures(self, box: Box, state: State) -> Iterator[tuple[Body, Box]]:
        """Find what is drawn at a place, by any line."""
        like = next((thing.body for thing in self._things if thing.is_drawn), None)
        for key, (info, _) in state.items() if like else ():
            if like and info.kind == "drawn" and info.holds not in ("text", "shape"):
                is_round = info.holds == "round" and box[2] == box[3]
                body = replace(
                    like, table=key, name=info.name, size=None, within=None, is_round=is_round
                )
                yield from ((body, b) for b in self._boxes_of(body, state) if is_same_place(b, box))

    def _is_shown(self, box: Box, state: State) -> bool:
        """Tell whether the picture that a brick had is still drawn, at its full size."""
        old = [b for _, b in self._pictures(box, self._before) if is_alike(b, box)]
        now = [b for _, b in self._pictures(box, state) if is_alike(b, box)]
        return any(not _has_shrunk(b, a) for a in old for b in now)

    def _read(self, thing: Thing, site: _Site) -> Iterator[Body]:
        """Give the thing's body if the hits changed it, and it can tell when the brick is gone."""
        body, box = thing.body, self._own_box(thing, site)
        if box is None or not self._is_changed(thing, site):
            return
        is_pictured = self._is_shown(box, self._before)
        if not is_pictured and any(
            t.is_drawn and self._lies_on(t, box, site) for t in self._things
        ):
            return  # what is drawn there has another size, or another place
        rows = [self._row_at(body, state, box) for state in (self._before, *site.states)]
        end = self._last_hit(site, box, rows, is_pictured)
        numbers = [row[1] for row in rows[: end + 1] if row]
        if len(thing.boxes) <= _FEW and site.turns[-1] and self._stays(thing, site, is_pictured):
            return  # a paddle may count its hits, or flash
        if not (thing.boxes[1:] or any(site.turns) or thing.candidate.suggests("brick")):
            return  # a prize, which the ball picks up as it flies through
        if thing.is_drawn:
            body = self._named_by_its_list(body, site, box)
        else:
            body = replace(body, health=_health(numbers))
        last = rows[min(end, len(rows) - 1)]
        if last is None or end == len(rows):
            yield body
        elif flag := _flag(numbers, [n for _, n in self._rows(body, self._before)]):
            yield replace(body, alive=(*body.alive, flag))
        elif _has_shrunk(last[0], box):
            yield replace(body, size=(box[2], box[3]), health=None)
        elif not is_pictured:
            yield body

    def _stays(self, thing: Thing, site: _Site, is_pictured: bool) -> bool:
        """Tell whether all of it is still there after the last hit."""
        left = self._boxes_of(thing.body, site.states[-1])
        is_shown = not is_pictured or all(any(self._pictures(b, site.states[-1])) for b in left)
        return len(left) == len(thing.boxes) and is_shown

    def _lies_on(self, picture: Thing, box: Box, site: _Site) -> bool:
        """Tell whether it draws something at this box that the hit takes away."""
        left = self._boxes_of(picture.body, site.states[-1])
        return any(is_same_place(b, box) and b not in left for b in picture.boxes)

    def _last_hit(
        self, site: _Site, box: Box, rows: Sequence[tuple[Box, Numbers] | None], is_pictured: bool
    ) -> int:
        """Count the hits that take the brick out of its list, the picture or the ball's way."""
        for hits, (row, state) in enumerate(zip(rows[1:], site.states, strict=True), 1):
            is_passed = hits < len(site.turns) and site.turns[0] and not any(site.turns[hits:])
            is_hidden = is_pictured and not self._is_shown(box, state)
            if row is None or _has_shrunk(row[0], box) or is_hidden or is_passed:
                return hits
        # No hit turned the ball, or those behind it did. Then the last change is its end.
        changes = [n for n, (a, b) in enumerate(pairwise(rows), 1) if a != b]
        return changes[-1] if changes and changes[-1] < len(site.states) else len(rows)

    def _named_by_its_list(self, body: Body, site: _Site, box: Box) -> Body:
        """Give drawn bricks the name, and the timing, of the list that the hit changed."""
        usual, count = self._usual, len(boxes(self._before, body))
        # Only the hit that takes its picture away shows how late that is.
        last = next((n for n, s in enumerate(site.states) if not self._row_at(body, s, box)), 0)
        frames, before = site.hits[last], (self._before, *site.states)[last]
        gone_at = next((n for n, s in enumerate(frames) if not self._row_at(body, s, box)), -1)

        def last_change(key: str) -> int:
            """One shot may hit a tough brick in two frames running."""
            steps = enumerate(pairwise((before, *frames)))
            changes = [n for n, (old, new) in steps if old.get(key) != new.get(key)]
            return max((n for n in changes if n <= gone_at), default=changes[0])

        lists = [
            (last_change(key), table.info.name)
            for key, table in before.items()
            if table.info.kind == "many"
            and len(table.rows) >= count
            and not key.startswith("hints:")
            if frames[-1].get(key) != table
            and usual[len(frames) - 1].get(key) == self._before.get(key)
        ]
        if not lists:
            kept = (
                t.body
                for t in self._things
                if t.boxes[1:] and not t.is_drawn and self._own_box(t, site)
            )
            return replace(body, name=next(kept, body).name)
        changed_at, name = min(lists, key=lambda pair: not suggests("brick", pair[1]))
        lag = gone_at - changed_at
        return replace(body, name=name, lag=lag if lag in (0, 1) else body.lag)

    def _other_looks(self, brick: Thing, sites: Sequence[_Site], found: list[Thing]) -> list[Thing]:
        """Find the other lines that draw a brick, once a hit has damaged it."""
        known = {thing.body.table for thing in found}
        looks = {
            body.table: replace(brick.body, table=body.table)
            for site in sites
            if (box := self._own_box(brick, site))
            for state, is_solid in zip(site.states, site.turns[1:], strict=False)
            if is_solid and not self._row_at(brick.body, state, box)
            for body, other in self._pictures(box, state)
            if other == box and body.table not in known
        }
        return [Thing(brick.candidate._replace(body=body), []) for body in looks.values()]


def find_passed_bricks(
    things: Sequence[Thing], solid: Sequence[Box], ball_size: Sequence[float], arena: Box, lane: Box
) -> Body | None:
    """Find what is drawn as bricks would be, and is not `solid`. Prefer its list."""
    drawn = (box for thing in things if thing.is_drawn for box in thing.boxes)
    pictures = [box for box in drawn if not any(is_same_place(box, other) for other in solid)]

    def looks_like_bricks(thing: Thing) -> bool:
        large = [b for b in thing.boxes if max(b[2:]) > max(ball_size) and is_same_place(b, arena)]
        if any(is_near(box, lane) for box in large):  # a background
            return False
        shown = (any(is_alike(box, one) for one in pictures) for box in large[:_MOST_SITES])
        return sum(shown) > _FEW

    found = (thing.body for thing in things if looks_like_bricks(thing))
    return min(found, key=lambda body: body.is_drawn, default=None)


def _with(found: list[Thing], new: Thing) -> list[Thing]:
    """Add a thing unless it is another name for those found. It replaces its own parts."""

    def share(thing: Thing, others: Sequence[Thing]) -> float:
        taken = [box for other in others for box in other.boxes]
        some = thing.boxes[:: 1 + len(thing.boxes) // _MOST_SITES]
        return sum(any(is_same_place(a, b) for b in taken) for a in some) / len(some)

    if share(new, found) == 1 or (new.candidate.trust < Trust.DRAWN and share(new, found) > 0.5):
        return found
    return [*(old for old in found if share(old, [new]) < 1), new]


def _is_place(column: str) -> bool:
    return suggests("place", column)


def _has_shrunk(box: Box, full: Box) -> bool:
    return max(full[2] - box[2], full[3] - box[3]) > _SHRUNK


def _health(numbers: Sequence[Numbers]) -> str | None:
    """Find the column that counts down with the hits."""
    found = [
        column
        for column, start in numbers[0].items()
        if start > 1 and numbers[1:] and not _is_place(column)
        if numbers[1].get(column, start) < start
        if suggests("health", column) or start - numbers[1][column] in (1, 2)
    ]
    return min(found, key=lambda column: not suggests("health", column), default=None)


def _flag(numbers: Sequence[Numbers], wall: Sequence[Numbers]) -> tuple[str, bool] | None:
    """Find the column that passed 0 at the last hit. `wall` has the rows before any."""
    first, last = numbers[0], numbers[-1]
    found = [c for c in first if c in last and (first[c] > 0) != (last[c] > 0) and not _is_place(c)]

    def rank(column: str) -> tuple[object, ...]:
        is_on = first[column] > 0
        held_for = sum((row.get(column, 0) > 0) == is_on for row in numbers)
        standing = sum((row.get(column, 0) > 0) == is_on for row in wall)
        is_named = any(suggests(role, column) for role in ("alive", "dead", "health"))
        return held_for, is_named, standing

    return (best := max(found, key=rank), first[best] > 0) if found else None
