"""Find the code that handles each kind of hit: its tests, and the statements that turn the ball."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from carom.geometry import Vec
from carom_games.patches import Clause, Editor, Node
from carom_games.recording.stored_shots import Shot
from carom_games.repair.tracing import Branch, Hit, Ran, branches_to
from carom_games.repair.trials import Fired
from carom_games.shots.rig import Rig

_LINES_BEFORE = 14
"""A cure may begin so many statements before the turn."""
Thing = tuple[str, int, int]
"""A surface. Then a brick's kind; or the axis and the sign of the way out past a paddle or wall."""


def thing_of(rig: Rig, shot: Shot) -> Thing:
    if shot.surface == "brick":
        bricks = rig.field(shot.setup).bricks
        return "brick", next((brick.kind for brick in bricks if brick.box == shot.target), 0), 0
    if shot.surface == "paddle" and shot.target:
        target, paddles = shot.target, rig.field(shot.setup).paddles
        paddle = min(paddles, key=lambda p: abs(p.box[p.across] - target[p.across]))
        return "paddle", paddle.across, paddle.out
    return "wall", shot.axis, 1 if shot.placement.velocity[shot.axis] > 0 else -1


def operands(clause: Clause) -> tuple[Clause, ...]:
    return clause.parts if clause.joins == "or" else (clause,)


@dataclass(eq=False)
class Contact:
    """The hits that one piece of code handles. A test may serve two paddles, or a wall too."""

    things: dict[Hit, Thing]
    shared: set[Node]
    """The statements that turn the ball at other contacts."""

    @property
    def surface(self) -> str:
        return min(thing[0] for thing in self.things.values())

    @cached_property
    def turns(self) -> list[Ran]:
        return [ran for hit in self.things for ran in hit.lines if ran.pushes and entry_of(ran)]

    @property
    def turns_one_axis(self) -> bool:
        return any(
            all(any(axis in t.turns for t in self.turns if t.hit is hit) for hit in self.things)
            for axis in (0, 1)
        )

    @cached_property
    def acts(self) -> list[Ran]:
        """The runs that turn the ball, or damage a brick."""
        damage = (r for hit in self.things for r in hit.lines if r.damages and entry_of(r))
        return [*self.turns, *damage]

    @cached_property
    def entries(self) -> dict[Branch, list[Ran]]:
        """The first test on the way to each turn that free flight does not pass, and its runs."""
        return _runs_by_branch([pair for turn in self.turns if (pair := entry_of(turn))])

    @cached_property
    def tests(self) -> dict[Branch, list[Ran]]:
        """The tests that every hit passes, the outermost first. Those that pick a side are not."""
        ways = [[branch for _, branch in act.branches()] for act in self.acts]
        alike = takewhile(lambda branches: len(set(branches)) == 1, zip(*ways, strict=False))
        common, found = {branches[0] for branches in alike}, []
        for act in self.acts:
            inside, entry = entry_of(act) or (act, None)
            for ran, branch in act.branches():
                is_near = len(ran.stack) >= len(inside.stack) and branch in common
                is_near &= (
                    branch[1] or (ran.way, branch) not in act.hit.usual
                )  # not an earlier `if`
                is_near &= _decides_the_hit(branch) or (ran.way, branch) in act.hit.usual
                if branch[0].kind == "test" and (branch == entry or is_near):
                    found.append((ran, branch))
        return _runs_by_branch(found)

    @cached_property
    def helpers(self) -> dict[Branch, list[Ran]]:
        """The tests and the `return`s of the functions that `tests` call."""
        pending, found = [ran for runs in self.tests.values() for ran in runs], []
        for test in pending:
            if last := _answer_to(test):
                own = [(last, b) for b in branches_to(last.node) if b[0].kind == "test"]
                own = [(ran, branch) for ran, branch in own if _decides_the_hit(branch)]
                own += [(last, (last.node, True))] * (last.node.kind == "return")
                found += own
                pending += [run for ran, (node, _) in own if (run := ran.run_of(node))]
        return {b: runs for b, runs in _runs_by_branch(found).items() if b not in self.tests}

    @cached_property
    def nodes(self) -> set[Node]:
        turns = (
            ran.node for turn in self.turns for ran in turn.stack if ran.node not in self.shared
        )
        return {*turns, *(node for node, _ in (*self.entries, *self.tests, *self.helpers))}

    @property
    def scratch(self) -> set[str]:
        """The variables that only point at a brick or a ball for a while, as a loop's does."""
        hits = list(self.things)
        nodes = {ran.node for hit in hits for ran in hit.flight if not ran.node.adds}
        picked = {text for node in nodes for text in node.assigns}
        of_hits = (ran.node for hit in hits for ran in hit.lines if not ran.node.adds)
        nodes |= {
            n
            for n in of_hits
            if n.kind == "loop" or picked & {r.partition("[")[0] for r in n.reads}
        }
        return {text for node in nodes for text in node.assigns if text.isidentifier()}

    def inspect(self) -> None:
        """Get the scopes of the lines where a cure may be written, unless that has been done."""
        if any(hit.scopes for hit in self.things):
            return
        groups = self.entries, self.tests, self.helpers
        tests = [ran for group in groups for runs in group.values() for ran in runs]
        for hit in self.things:
            wanted: dict[int, list[str]] = {}
            for act in (act for act in self.acts if act.hit is hit):
                callers = {ran.caller for ran in act.stack}
                before = [r for r in hit.lines[: hit.lines.index(act)] if r.caller in callers]
                wanted |= {ran.step.place: [] for ran in (*before[-_LINES_BEFORE:], *act.stack)}
            for ran in (ran for ran in tests if ran.hit is hit):
                test = _test_on_line(ran.node)
                wanted[ran.step.place] = [c.text for c in test.parts] if test.joins == "or" else []
            hit.inspect(wanted)


def _answer_to(test: Ran) -> Ran | None:
    """Find the last line of the function that said yes: one that it calls, or that fed it."""
    if test.called:
        return test.called[-1]
    earlier = (
        ran for ran in test.hit.lines[: test.hit.lines.index(test)] if ran.caller is test.caller
    )
    feeds = [ran for ran in earlier if set(ran.node.assigns) & set(test.node.reads)][-1:]
    yes = (
        r
        for feed in feeds
        for r in feed.called
        if "true" in r.step.line.values.get("returns", "").lower()
    )
    return next(yes, None)


def _test_on_line(node: Node) -> Clause:
    is_inline = node.text and node.parent and node.parent.line == node.line
    return (node.parent.value if is_inline and node.parent else node.value) or Clause("", (), ())


def _runs_by_branch(inside: Sequence[tuple[Ran, Branch]]) -> dict[Branch, list[Ran]]:
    found: dict[Branch, dict[Hit, Ran]] = {}
    for ran, branch in inside:
        if run := ran.run_of(branch[0]):
            found.setdefault(branch, {}).setdefault(run.hit, run)
    return {branch: list(runs.values()) for branch, runs in found.items()}


def entry_of(act: Ran) -> tuple[Ran, Branch] | None:
    """Find the first branch on the way here that free flight does not take."""
    for ran, branch in act.branches():
        if (ran.way, branch) not in act.hit.usual:
            return ran, branch
    return None


def inside_the_hit(act: Ran) -> list[Ran]:
    """List the calls that lead to it from the hit's test on, and then itself."""
    entry = entry_of(act)
    return act.stack[act.stack.index(entry[0]) :] if entry else []


def turns_in(hit: Hit) -> list[Ran]:
    """List the runs that turn the ball. One that only slows it or speeds it up is left alone."""

    def only_scales(ran: Ran) -> bool:
        before, after = Vec(*ran.start.velocity).unit(), Vec(*ran.step.velocity).unit()
        return (after - before).length < 1e-9

    return [ran for ran in hit.lines if ran.pushes and inside_the_hit(ran) and not only_scales(ran)]


def _decides_the_hit(branch: Branch) -> bool:
    """Tell a test whose other branch does nothing from one that picks between two responses."""
    test, is_true = branch
    return all(node.gives_up for node in (test.orelse if is_true else test.body[-1:]))


def trace_flight(rig: Rig, editor: Editor, fired: Fired) -> list[Ran]:
    """List the lines of a whole step in which the ball meets nothing."""
    hit = Hit(rig.shooter, editor, fired, 2 * rig.frames_per_step)
    hit.trace(rig.frames_per_step)
    return [*hit.flight, *hit.lines]


def find_contacts(
    rig: Rig, editor: Editor, plain: Sequence[Fired], flight: Sequence[Ran]
) -> list[Contact]:
    """Trace these hits. Those that pass through one test belong to one contact."""
    groups: list[Contact] = []
    for things in _traced(rig, editor, plain, flight):
        new = Contact(things, set())
        for other in [g for g in groups if _have_one_test(g, new)]:
            groups.remove(other)
            new = Contact(other.things | new.things, set())
        groups.append(new)
    for contact in groups:
        turns = (turn for other in groups if other is not contact for turn in other.turns)
        contact.shared.update(ran.node for turn in turns for ran in turn.stack)
    return [contact for contact in groups if contact.turns]


def _have_one_test(a: Contact, b: Contact) -> bool:
    are_alike = (a.surface == "brick") == (b.surface == "brick")
    return are_alike and any(node.kind == "test" for node, _ in a.entries.keys() & b.entries.keys())


def _traced(
    rig: Rig, editor: Editor, plain: Sequence[Fired], flight: Sequence[Ran]
) -> Iterator[dict[Hit, Thing]]:
    by_thing: dict[Thing, list[Hit]] = {}
    do_break = any(fired.effects.damaged for fired in plain)
    for fired in plain:
        shot, frame, damaged = fired.shot, fired.effects.frame, fired.effects.damaged
        if shot.surface == "brick" and do_break:
            # A tough brick may show no damage.
            is_on_target = damaged == {shot.target} or (not damaged and bool(fired.effects.turned))
        else:
            is_on_target = not damaged and (
                shot.axis in fired.effects.turned or shot.surface == "brick"
            )
        if frame and is_on_target and not shot.normal:
            hit = Hit(rig.shooter, editor, fired, frame)
            hit.trace(rig.frames_per_step, flight)
            by_thing.setdefault(thing_of(rig, shot), []).append(hit)
    return (dict.fromkeys(hits, thing) for thing, hits in by_thing.items())
