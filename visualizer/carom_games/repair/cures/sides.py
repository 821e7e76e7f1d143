"""Make the ball bounce off the face of a brick that it struck."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from carom_games.patches import (
    Assign,
    CannotSpell,
    Code,
    Copy,
    Expr,
    If,
    Insert,
    Keep,
    Local,
    Name,
    Negate,
    Node,
    Replace,
    op,
)
from carom_games.repair.contacts import Contact, inside_the_hit
from carom_games.repair.cures import overlaps
from carom_games.repair.cures.cure import Draft, Reason, run_of, where_they_part
from carom_games.repair.cures.guards import place_variable
from carom_games.repair.cures.hitboxes import near_names
from carom_games.repair.places import holder_of
from carom_games.repair.terms import Terms
from carom_games.repair.tracing import Ran
from carom_games.shots.rig import Rig

Rule = Literal["", "level", "depth"]
"""How the face is told: by where the ball was a step ago, or by how deep it is on each axis."""
Turn = Literal["alike", "plain", "after"]
"""How a side hit turns the ball: as the game's own code does, by a change of sign, or by running
the old turn with all else that it does, and then putting the direction right."""


class Site(NamedTuple):
    """The statements, side by side, that hold all of a contact's turns."""

    first: Node
    last: Node
    runs: list[Ran]
    """For each hit, the run of `first`."""
    turns: list[Ran]
    """The runs in these statements that turn the ball, or call what does."""


def find_sites(contact: Contact) -> Iterator[Site]:
    """Yield one for each function between the turn and the hit's test, the innermost first."""
    stacks = [inside_the_hit(turn) for turn in contact.turns if turn.turns]
    for level in reversed(range(min(map(len, stacks), default=0))):
        turns = [stack[level] for stack in stacks]
        if len({t.node.function for t in turns}) > 1 or {t.node for t in turns} & contact.shared:
            continue
        apart = where_they_part(turn.node for turn in turns) or {turns[0].node}
        nodes = sorted(apart, key=lambda node: node.line)
        if nodes[0].block is not nodes[-1].block and nodes[0].parent:
            nodes = [nodes[0].parent]
        while len({t.node for t in turns}) > 1 and _is_a_choice(outer := nodes[0].parent, contact):
            nodes = [outer or nodes[0]]
        runs = {turn.hit: run for turn in turns if (run := turn.run_of(nodes[0]))}
        yield Site(nodes[0], nodes[-1], list(runs.values()), turns)


def _is_a_choice(node: Node | None, contact: Contact) -> bool:
    """Tell whether it is the `if` before an `elif`, and no test of the hit itself."""
    is_test = node is not None and node.kind == "test" and node not in contact.nodes
    return is_test and bool(node and node.orelse)


def choose_side(
    draft: Draft,
    rig: Rig,
    contact: Contact,
    rule: Rule,
    how: Turn,
    steps_back: bool,
    others: Sequence[Contact],
) -> None:
    """Write it in the innermost function that has the brick at hand."""
    error = CannotSpell("no statement of its own turns the ball")
    sites = list(find_sites(contact))
    for site, is_early in [(site, False) for site in sites] + [(site, True) for site in sites[-1:]]:
        try:
            writer = _Writer(rig, contact, site, others)
            return writer.write(draft, rule, how, steps_back, is_early)
        except CannotSpell as why:
            error = why
    raise error


def first_runs(contact: Contact) -> tuple[Node, list[Ran]]:
    """Find the first statement that every hit runs, once its tests are passed."""
    (test, is_true), runs = list((contact.tests or contact.entries).items())[-1]
    block = test.body if is_true else test.orelse or test.block[test.block.index(test) + 1 :]
    later = ([r for r in ran.hit.lines if r.step.place >= ran.step.place] for ran in runs)
    found = [
        next((r for r in own if block and r.node.line == block[0].line), None) for own in later
    ]
    if not any(found):
        raise CannotSpell("the hit has no block of its own")
    return block[0], [ran for ran in found if ran]


class _Writer:
    def __init__(self, rig: Rig, contact: Contact, site: Site, others: Sequence[Contact]) -> None:
        self._rig, self._contact, self._site, self._others = rig, contact, site, others
        self._near = near_names(contact)
        self._terms = Terms(rig, site.runs, self._near)
        by_hit: dict[object, set[int]] = {}
        for turn in site.turns:
            by_hit.setdefault(turn.hit, set()).update(a for ran in turn.walk() for a in ran.turns)
        always = set.intersection(*by_hit.values())
        self._is_single = len(always) == 1 and all(n.text for n in run_of(site.first, site.last))
        """The old code has no choice in it, and always turns the same axis."""
        self._axis = 1 - min(always) if self._is_single else 0
        """The axis of the new test: the one that it does not turn."""

    def write(self, draft: Draft, rule: Rule, how: Turn, steps_back: bool, is_early: bool) -> None:
        """With `is_early`, the face is worked out first, before the brick is taken away."""
        site, axis = self._site, self._axis
        start, runs = first_runs(self._contact) if is_early else (site.first, site.runs)
        # A scope is read as its line begins, before `remove(brick); dy = -dy` takes the brick.
        is_late = any(n.line == start.line for n in start.block[: start.block.index(start)])
        if is_late or start.function is not site.first.function:
            raise CannotSpell("the brick is not at hand")
        terms = Terms(self._rig, runs, self._near)
        before, test = (
            ([], overlaps.was_level(terms, axis))
            if rule == "level"
            else overlaps.entered_last(terms, axis)
        )
        if start is not site.first or how == "after":
            named = Local("hit side" if axis == 0 else "hit face")
            before, test = [*before, Assign(named, test)], named
        if start is not site.first:
            draft.changes.append(Insert(start, before))
            before = []
        if self._has_two_branches and how == "alike" and not steps_back:
            if before:
                draft.changes.append(Insert(site.first, before))
            draft.tests[site.first] = test if self._turns_x_first else op("not", test)
        else:
            code = self._response(test, axis, how, steps_back)
            draft.changes.append(Replace(site.first, site.last, [*before, *code]))
        draft.reasons.append((self._reason(rule), start))

    def _axes_in(self, block: list[Node]) -> set[int]:
        nodes = {node for top in block for node in top.walk()}
        turns = (turn for turn in self._site.turns if turn.node in nodes)
        return {axis for turn in turns for ran in turn.walk() for axis in ran.turns}

    @property
    def _has_two_branches(self) -> bool:
        """Only its test is wrong: one branch turns x, and the other y."""
        node = self._site.first
        is_flat = all(inner.text for inner in (*node.body, *node.orelse))
        axes = sorted(map(sorted, map(self._axes_in, (node.body, node.orelse))))
        return node is self._site.last and is_flat and axes == [[0], [1]]

    @property
    def _turns_x_first(self) -> bool:
        return self._axes_in(self._site.first.body) == {0}

    def _response(self, test: Expr, axis: int, how: Turn, steps_back: bool) -> list[Code]:
        site = self._site
        old = Keep(site.first, site.last)
        back = [[self._step_back(n)] if steps_back else [] for n in (axis, 1 - axis)]
        if how == "after":
            if not self._is_single or steps_back:
                raise CannotSpell("the old turn is not one statement")
            return [old, If(test, [self._reverse(0), self._reverse(1)])]
        if self._is_single:
            turn = self._alike(axis) if how == "alike" else self._reverse(axis)
            return [If(test, [*back[0], turn], [*back[1], old])]
        self._check_only_turns()
        turns = [
            self._own_turn(n) if how == "alike" else self._reverse(n) for n in (axis, 1 - axis)
        ]
        return [If(test, [*back[0], turns[0]], [*back[1], turns[1]])]

    def _check_only_turns(self) -> None:
        """The statements may be replaced only if they do nothing but steer and place the ball."""
        site, terms = self._site, self._terms
        own = {*terms.ball[0].names, *terms.ball[1].names}
        with suppress(CannotSpell):
            own |= (
                {terms.angle.name.text}
                if terms.angle
                else {terms.velocity(n)[0].text for n in (0, 1)}
            )
        own |= set(map(holder_of, own))  # as in `velocity *= -1`
        callers = (turn.node.value for turn in site.turns if turn.called)
        calls = {name for value in callers if value for name in value.calls}
        for node in (n for top in run_of(site.first, site.last) for n in top.walk() if n.text):
            is_turn = node.kind == "call" and node.value and calls.intersection(node.value.calls)
            if not (is_turn or (node.kind == "assign" and own.issuperset(node.assigns))):
                raise CannotSpell(f"line {node.line} does more than turn the ball")

    def _step_back(self, axis: int) -> Code:
        name = place_variable(self._terms, self._site.runs, axis)
        step = self._terms.step(axis)
        is_plain = step.terms[0][1] > 0
        return Assign(name, (step if is_plain else step * -1).expr, "-=" if is_plain else "+=")

    def _reverse(self, axis: int) -> Code:
        if angle := self._terms.angle:
            return Assign(angle.name, angle.mirrored(axis))
        name = self._terms.velocity(axis)[0]
        return Assign(name, op("not", name)) if self._terms.is_flag(axis) else Negate(name)

    def _own_turn(self, axis: int) -> Code:
        """Reuse one of the old statements, if one only reverses this axis."""
        turns = (t for t in self._site.turns if t.turns == {axis} and len(t.node.assigns) == 1)
        plain = (t.node for t in turns if not (t.node.value and t.node.value.calls))
        return next((Copy(node) for node in plain), None) or self._reverse(axis)

    def _alike(self, axis: int) -> Code:
        """Mirror the old statement. If it cannot be, copy the like one of a wall."""
        node = self._site.first
        if not self._terms.angle and node.assigns == (self._terms.velocity(1 - axis)[0].text,):
            return Copy(node, (Name(node.assigns[0]), self._terms.velocity(axis)[0]))
        walls = (other for other in self._others if other.surface == "wall")
        for turn in (turn for wall in walls for turn in wall.turns if turn.turns == {axis}):
            for other in (ran.node for ran in inside_the_hit(turn)):
                is_alike = other.kind == node.kind and other.function is node.function
                if is_alike and (other.assigns or other.reads[1:2]) == (
                    node.assigns or node.reads[1:2]
                ):
                    return Copy(other)
        return self._reverse(axis)

    def _reason(self, rule: Rule) -> Reason:
        was = (
            f"Every hit on a brick reversed {'yx'[self._axis]}, so a ball that struck another face "
            "went on into the bricks."
            if self._is_single
            else "The old rule could pick a face that the ball had not struck."
        )
        if rule == "level":
            comment = "A ball that was already level with the brick has struck its side."
            now = "Where the ball was a step ago tells which face it came through."
            if self._is_single and self._axis:
                comment = (
                    "A ball that was already in line with the brick has struck its top or bottom."
                )
        else:
            comment = "The ball struck the face that it has had the least time to sink through."
            now = "On each axis, the ball's depth over its speed tells how lately it came in."
        return Reason("Bounce off the face that was struck", comment, f"{was} {now}", 3)
