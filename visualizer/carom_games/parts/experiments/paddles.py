"""Find the paddles: what an input moves and the ball bounces off, and others like them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from carom.geometry import Vec
from carom.run.game_log import Floats
from carom_games.boxes import Box, around, boxes, read
from carom_games.game import Game
from carom_games.key_names import KEYS, RISKY_KEYS, USUAL_KEYS
from carom_games.lab.results import State
from carom_games.layout import Body, PaddleControl, Ref, Sum
from carom_games.parts.candidates import Trust
from carom_games.parts.experiments.bench import Bench, along
from carom_games.parts.experiments.controls import Inputs
from carom_games.parts.experiments.hits import Gun
from carom_games.parts.experiments.overlap import gap, is_alike, is_near, is_same_place
from carom_games.parts.experiments.things import Thing, things_in
from carom_games.parts.obstacles import LONG, single_bodies
from carom_games.parts.proposal import Proposal
from carom_games.parts.values import Values
from carom_games.parts.variables import name_of
from carom_games.parts.velocity import kinship
from carom_games.parts.words import suggests

_ROUNDING = 1.01
_OUTER = 0.2
"""A paddle stands at least this share of the field from its middle."""
_LURE_FRAMES = 8
_LONGEST = 0.6
"""Of the field. What is longer, and never moves, is a wall."""


class Paddle(NamedTuple):
    body: Body
    box: Box
    places: list[Ref]
    controls: list[PaddleControl]
    picture: Body | None
    """If its size was taken from this."""
    plays_itself: bool = False

    def lane(self, field: Box) -> Box:
        """Give the box in which it slides."""
        axis, lane = self.side(field)[0], list(field)
        lane[axis::2] = self.box[axis::2]
        return lane

    def side(self, field: Box) -> tuple[int, int]:
        """Give the axis and the way of the side that it guards."""
        box = self.box
        if len(self.controls) == 1:
            axis = 1 - self.controls[0].axis
        elif max(box[2:]) >= LONG * min(box[2:]):
            axis = int(box[3] < box[2])
        else:
            axis = max((0, 1), key=lambda a: abs(box[a] - field[a]) / field[2 + a])
        return axis, 1 if box[axis] > field[axis] else -1


class _Group(NamedTuple):
    """One thing under all its names, and with all the parts of its picture."""

    things: list[Thing]
    controls: list[PaddleControl]

    @property
    def shown(self) -> Thing:
        """The game's own box if that is about what is drawn, and else the picture."""
        drawn = [thing for thing in self.things if thing.is_drawn]
        pictures = [thing.boxes[0] for thing in drawn]
        for thing in self.things:
            shapes = (*pictures, around(pictures)) if drawn else thing.boxes
            if not thing.is_drawn and any(is_alike(thing.boxes[0], shape) for shape in shapes):
                return thing
        return max(drawn, key=lambda t: math.prod(t.boxes[0][2:])) if drawn else self.things[0]

    @property
    def box(self) -> Box:
        return self.shown.boxes[0]

    @property
    def trust(self) -> Trust:
        return min(max(thing.candidate.trust for thing in self.things), Trust.DRAWN)


class PaddleSearch:
    def __init__(self, game: Game, bench: Bench, proposal: Proposal, balls: Sequence[Box]) -> None:
        self._game, self._bench, self._values = game, bench, proposal.values
        x, y, width, height = proposal.field.tolist()
        self._field = [x + width / 2, y + height / 2, width, height]
        hinted = [c for c in proposal.candidates if c.hint == "paddles"]
        options = hinted or [c for c in proposal.candidates if not c.hint]
        singles = (one for c in options for one in single_bodies(c, proposal.values))
        things = things_in(bench.state, singles, balls)
        self._things = [thing for thing in things if is_near(thing.boxes[0], self._field)]
        window = bench.lab.window
        self._inputs = Inputs(bench, window.rect if window else (x, y, width, height))
        self._lured: list[State] = []

    def find_steered(self, gun: Gun | None, is_thorough: bool = False) -> list[Paddle]:
        """Find what the inputs move. Only if thorough are all keys tried: some end the game."""
        game, inputs, named = self._game, self._inputs, self._game.inputs.keys
        starts = 2 if self._bench.ball else len(USUAL_KEYS)
        if not self._things:
            return []
        if is_thorough:
            rest = (*named, *KEYS) if self._bench.ball else named
            inputs.try_keys(game.keys or sorted(rest, key=lambda key: key in RISKY_KEYS), 2)
        else:
            if game.inputs.uses_mouse and not game.keys:
                inputs.try_mouse(starts)
            # A game may know its keys only by their numbers.
            keys = named or (() if game.inputs.uses_mouse else USUAL_KEYS)
            safe = (key for key in keys if key not in RISKY_KEYS)
            inputs.try_keys(game.keys or sorted(safe, key=lambda k: k not in USUAL_KEYS), starts)
        moved = [(thing, found) for thing in self._things if (found := inputs.controls_of(thing))]
        groups = _grouped(moved)
        solid = [not groups[1:]] * len(groups)
        if gun and groups[1:]:
            solid = gun.find_solid([group.box for group in groups], [], self._grown_field(gun))
        # A paddle's hitbox may be at fault, but beside a real paddle a pointer is none.
        paddles = [group for group, is_solid in zip(groups, solid, strict=True) if is_solid]
        for group in sorted(groups, key=lambda g: (-g.trust, -math.prod(g.box[2:]))):
            is_copy = any(_inputs_of(group) & _inputs_of(other) for other in paddles)
            is_twin = any(_has_size_of(group.box, other.box) for other in paddles)
            if not any(group is other for other in paddles) and (is_twin or not is_copy):
                paddles.append(group)
        return [self._paddle(group) for group in paddles]

    def find_others(
        self, found: list[Paddle], taken: Sequence[Box], gun: Gun | None
    ) -> list[Paddle]:
        """Find the paddles that no input moves, such as the computer's. `taken` are the bricks."""
        self._lure(found)
        known = [*(paddle.box for paddle in found), *taken]
        free = (t for t in self._things if not any(is_same_place(t.boxes[0], b) for b in known))
        groups = [g for g in _grouped([(t, []) for t in free], by_size=True) if self._may_guard(g)]
        solid = [False] * len(groups)
        if gun:
            solid = gun.find_solid([group.box for group in groups], taken, self._grown_field(gun))
        others: list[Paddle] = []
        tested = zip(groups, solid, [self._moves(group.shown) for group in groups], strict=True)
        for group, is_solid, moves in sorted(tested, key=lambda one: (not one[2], not one[1])):
            candidate, box = group.shown.candidate, group.box
            is_twin = any(_has_size_of(box, paddle.box) for paddle in found or others)
            is_named = candidate.suggests("paddle") and not candidate.suggests("scenery")
            is_opposite = any(self._is_opposite(box, paddle) for paddle in found or others)
            # What stands still in a paddle's lane may be only the place that it starts from.
            axis = int(box[3] < box[2])
            is_in_a_lane = any(gap(box, other.box, axis) < 0 for other in (*found, *others))
            if is_in_a_lane and not (moves or candidate.hint):
                continue
            is_paddle = (
                (moves and (is_solid or is_twin or is_opposite))
                or (is_solid and (is_named or (is_twin and is_opposite)))
                or (is_twin and is_opposite and candidate.trust >= Trust.DRAWN)
            )
            if (candidate.hint or is_paddle) and not any(is_same_place(box, o.box) for o in others):
                plays_itself = self._moves_by_itself(group.shown)
                others.append(self._paddle(group)._replace(plays_itself=plays_itself))
        return others

    def _grown_field(self, gun: Gun) -> Box:
        """A paddle may stand against a wall, so a shot at it may end a little beyond that."""
        x, y, width, height = self._field
        return [x, y, width + 2 * gun.ball.size.x, height + 2 * gun.ball.size.y]

    def _lure(self, found: Sequence[Paddle]) -> None:
        """Hold the ball to each side, flying each way, so that a computer's paddle follows it."""
        bench, ball = self._bench, self._bench.ball
        if ball is None or self._lured:
            return
        axis = found[0].side(self._field)[0] if found else 0
        trials = []
        for way, side in ((1, 1), (-1, -1), (1, -1), (-1, 1)):
            across = self._field[1 - axis] + side * self._field[3 - axis] * _OUTER
            at: Vec = along(axis, bench.home[axis], across)
            writes = ball.put(at, along(axis, 4 * way, 2 * side))
            trials.append([replace(bench.park(_LURE_FRAMES), writes=writes)])
        self._lured = [result.frames[-1] for result in bench.run(trials) if result.frames]

    def _may_guard(self, group: _Group) -> bool:
        """It is long, and lies along one side of the field."""
        box, field = group.box, self._field
        axis = int(box[3] < box[2])
        is_long = LONG * box[2 + axis] <= box[3 - axis] <= _LONGEST * field[3 - axis]
        is_outer = abs(box[axis] - field[axis]) >= _OUTER * field[2 + axis]
        return bool(group.shown.candidate.hint) or (is_long and is_outer)

    def _is_opposite(self, box: Box, paddle: Paddle) -> bool:
        axis = paddle.side(self._field)[0]
        off_centre = (box[axis] + paddle.box[axis]) / 2 - self._field[axis]
        return abs(off_centre) <= paddle.box[2 + axis] and box[2 + axis] < box[3 - axis]

    def _moves_by_itself(self, thing: Thing) -> bool:
        states = (*self._lured, *self._inputs.usual.frames)
        seen = [box for state in states for box in boxes(state, thing.body)]
        return _slides(thing.boxes[0], np.reshape(seen, (-1, 4)))

    def _moves(self, thing: Thing) -> bool:
        watched = self._values.boxes(thing.body)[:, 0]
        return _slides(thing.boxes[0], watched) or self._moves_by_itself(thing)

    def _paddle(self, group: _Group) -> Paddle:
        shown, state = group.shown, self._bench.state
        moved = [*self._inputs.states(shown), *self._inputs.usual.frames[-1:], *self._lured]
        places = [_following(shown, axis, state, moved, self._values) for axis in (0, 1)]
        if self._bench.ball:  # a computer's paddle may move just as the ball does
            of_ball = {*self._bench.ball.offsets} - {*_own_places(shown.body)}
            places = [[ref for ref in some if ref not in of_ball] for some in places]
        body, picture = shown.body, None
        if shown.is_drawn and not body.is_joined and any(places):
            body, picture = _in_variables(shown, places, state, self._values), body
        refs = [ref for some in places for ref in some]
        own = _own_places(body)
        table = self._values.capture.tables[body.table]
        if not refs and (table.kind != "drawn" or table.info.can_move):
            refs = [own[int(group.box[3] >= group.box[2])]] if own[1:] else own
        paddle = Paddle(body, group.box, refs, group.controls, picture)
        across = paddle.side(self._field)[0]
        return paddle._replace(controls=sorted(group.controls, key=lambda c: c.axis == across))


def _slides(box: Box, seen: Floats) -> bool:
    """Tell whether it was seen elsewhere along its length, with the same size."""
    axis = int(box[3] >= box[2])
    apart = np.abs(seen - box)
    return bool((apart[(apart[:, [1 - axis, 2, 3]] < _ROUNDING).all(axis=1), axis] > 0).any())


def _own_places(body: Body) -> list[Ref]:
    return [(body.table, part.terms[0][0]) for part in body.box[:2] if part.terms]


def _inputs_of(group: _Group) -> set[tuple[int, tuple[str, ...]]]:
    return {(control.axis, control.keys) for control in group.controls}


def _has_size_of(box: Box, other: Box) -> bool:
    return math.dist(sorted(box[2:]), sorted(other[2:])) <= _ROUNDING


def _grouped(
    moved: Sequence[tuple[Thing, list[PaddleControl]]], by_size: bool = False
) -> list[_Group]:
    """Group the things that lie on one another. `by_size` parts a panel from what is on it."""
    groups: list[_Group] = []
    for thing, controls in moved:
        box = thing.boxes[0]
        for group in groups:
            first = group.things[0].boxes[0]
            is_comparable = not by_size or max(box[2:]) <= 2 * max(first[2:]) <= 4 * max(box[2:])
            if is_comparable and any(is_same_place(box, t.boxes[0]) for t in group.things):
                group.things.append(thing)
                break
        else:
            groups.append(_Group([thing], controls))
    return groups


def _following(
    thing: Thing, axis: int, state: State, moved: Sequence[State], values: Values
) -> list[Ref]:
    """List the values that move just as the thing does, its own first."""
    body, start = thing.body, thing.boxes[0][axis]
    shifts = [
        (after, some[0][axis] - start)
        for after in moved
        if (some := boxes(after, body)) and some[0][axis] != start
    ]
    if not shifts:
        return []
    after, furthest = max(shifts, key=lambda pair: abs(pair[1]))
    # A picture may be a step behind a paddle that still moves.
    slack = abs(furthest) / 3 if body.lag else 0.0
    found = []
    for key, (info, rows) in after.items():
        is_own = key == body.table
        row = (body.row or 0) if is_own and not body.size else 0
        is_kept = info.kind != "drawn" or (info.can_move and is_own and not body.size)
        if not is_kept or after[key] is state.get(key) or key not in values.capture.tables:
            continue
        if key.startswith("hints:") or (len(rows) > 1 and not is_own and not body.is_joined):
            continue
        for ref in ((key, column) for column in info.columns):
            old = read(state, ref, row)
            errors = (abs(read(one, ref, row) - old - shift) for one, shift in shifts)
            if read(after, ref, row) != old and all(e <= _ROUNDING + slack for e in errors):
                found.append((ref, abs(old - start) <= max(thing.boxes[0][2:])))

    def rank(ref: Ref) -> tuple[object, ...]:
        name = values.name(ref)
        return suggests("old", name), -kinship(ref, body.table), not suggests("paddle", name)

    # A speed may grow as the place does for a few frames, but it is nowhere near the place.
    near = [ref for ref, is_near_it in found if is_near_it] or [ref for ref, _ in found]
    # The game may draw it anew in each frame, from its variables.
    return sorted(near, key=lambda ref: (ref[0].startswith("drawn:"), *rank(ref)))


def _in_variables(thing: Thing, places: list[list[Ref]], state: State, values: Values) -> Body:
    """Give the drawn box, read from the variables that move with it."""
    box, key = thing.boxes[0], next(some[0][0] for some in places if some)
    refs = [next((ref for ref in some if ref[0] == key), None) for some in places]
    if key.startswith("drawn:") or any(
        some and not ref for some, ref in zip(places, refs, strict=True)
    ):
        return thing.body
    x, y = (
        Sum(round(2 * (box[a] - read(state, ref))) / 2, ((ref[1], 1.0),)) if ref else Sum(box[a])
        for a, ref in enumerate(refs)
    )
    name = name_of([ref for ref in refs if ref], values)
    return Body(key, name, (x, y, Sum(box[2]), Sum(box[3])), thing.body.is_round)
