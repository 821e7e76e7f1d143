"""Trace a shot's hit, and tie each line that ran to its statement and to its callers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from carom_games.blame.steps import Step, steps_of
from carom_games.boxes import boxes
from carom_games.capture import Capture
from carom_games.lab.results import add_to
from carom_games.patches import Editor, Node
from carom_games.protocol import Scope
from carom_games.repair.trials import Fired
from carom_games.replay.shooter import Shooter

Branch = tuple[Node, bool]
"""A test or a loop, and whether its first branch was taken."""


@dataclass(eq=False)
class Ran:
    """One run of a statement."""

    node: Node
    hit: "Hit" = field(repr=False)
    start: Step = field(repr=False)
    """The line before it, which has the ball as this one found it."""
    step: Step = field(repr=False)
    caller: "Ran | None" = field(repr=False)
    called: list["Ran"] = field(default_factory=list, repr=False)
    turns: set[int] = field(default_factory=set)
    """The axes on which it reversed the ball. These four leave out what it called."""
    pushes: bool = False
    moves: set[int] = field(default_factory=set)
    damages: bool = False

    @property
    def stack(self) -> list["Ran"]:
        """Its callers, the outermost first, and then itself."""
        return [*(self.caller.stack if self.caller else ()), self]

    @property
    def way(self) -> tuple[Node, ...]:
        """The statements that called it."""
        return tuple(ran.node for ran in self.stack[:-1])

    @property
    def scope(self) -> Scope | None:
        return self.hit.scopes.get(self.step.place)

    def branches(self) -> Iterator[tuple["Ran", Branch]]:
        """Yield the branches that led here, the outermost first, with the run inside each."""
        for ran in self.stack:
            yield from ((ran, branch) for branch in branches_to(ran.node))

    def walk(self) -> Iterator["Ran"]:
        yield self
        for inner in self.called:
            yield from inner.walk()

    def run_of(self, node: Node) -> "Ran | None":
        """Find the latest run of a statement in the same call, up to this one."""
        earlier = (r for r in reversed(self.hit.lines) if r.step.place <= self.step.place)
        return next(
            (r for r in earlier if r.node.line == node.line and r.caller is self.caller), None
        )


def branches_to(node: Node) -> list[Branch]:
    """List those in its function. What follows `if missed: return` is its other branch."""
    found: list[Branch] = []
    while node.parent:
        earlier = node.block[: node.block.index(node)]
        exits = (n for n in reversed(earlier) if n.kind == "test" and not n.orelse)
        found += [(n, False) for n in exits if n.body[-1].kind in ("exit", "return")]
        if node.parent.kind == "function":
            break
        if node.parent.kind in ("test", "loop"):
            found.append((node.parent, node in node.parent.body))
        node = node.parent
    return found[::-1]


class Hit:
    """The frame in which a shot struck, and the free flight before it."""

    def __init__(self, shooter: Shooter, editor: Editor, fired: Fired, frame: int) -> None:
        self._shooter, self._editor, self.fired, self.frame = shooter, editor, fired, frame
        self.shot = fired.shot
        self.scopes: dict[int, Scope] = {}
        """By place in the frame's trace."""
        self.resized: Collection[str] = ()
        """The surfaces that change their size in play."""
        self.lines: list[Ran] = []
        self.flight: list[Ran] = []

    def trace(self, frames_per_step: int, flight: Sequence[Ran] = ()) -> None:
        """Trace the hit. The step before it is added to `flight`, which is one in the open."""
        shooter, capture = self._shooter, Capture()
        frames = range(max(1, self.frame - frames_per_step), self.frame + 1)
        plain = shooter.replayer.tracing([0], False)
        add_to(capture, shooter.trace(self.shot, dict.fromkeys(frames, plain)))
        *earlier, self.lines = (self._read(steps_of(capture, shooter.layout, n, 0)) for n in frames)
        self.flight = [*flight, *(ran for lines in earlier for ran in lines)]

    @cached_property
    def usual(self) -> set[tuple[tuple[Node, ...], Branch]]:
        """The branches that free flight takes, each with the calls that lead to it."""
        last = {(ran.way, ran.node): ran for ran in self.flight}
        return {(ran.way, branch) for line in last.values() for ran, branch in line.branches()}

    def inspect(self, tests: Mapping[int, Sequence[str]]) -> None:
        """Fire it again, for the scopes of the lines at these places."""
        tracing = replace(self._shooter.replayer.tracing([0], False), inspects=dict(tests))
        lines = self._shooter.trace(self.shot, {self.frame: tracing}).traces.get(self.frame, ())
        self.scopes |= {place: line.scope for place, line in enumerate(lines) if line.scope}

    @property
    def targets(self) -> list[Sequence[float]]:
        """Where the struck thing was before the frame, and after it. A paddle may have moved."""
        target, states = self.shot.target, self.fired.effects.states[self.frame : self.frame + 2]
        if target is None or self.shot.surface != "paddle":
            return [target, target] if target else []
        bodies, axis = self._shooter.layout.paddles, self.shot.axis
        found = ([box for body in bodies for box in boxes(state, body)] for state in states)
        return [
            min(own, key=lambda b: abs(b[axis] - target[axis]), default=target) for own in found
        ]

    def _read(self, steps: list[Step]) -> list[Ran]:
        lines: list[Ran] = []
        running: dict[int, Ran] = {}
        for before, step, after in zip(
            [*steps[:1], *steps], steps, [*steps[1:], None], strict=False
        ):
            line, ran = step.line, running.get(step.line.depth)
            node = self._editor.node_at(line.file, line.number)
            if node is None:
                continue
            if not (line.is_resumed and ran and ran.node.line == line.number):
                callee = after.line.function if after and after.line.depth > line.depth else ""
                caller = running.get(line.depth - 1)
                ran = Ran(_statement_that_acts(node, step, callee), self, before, step, caller)
                running = {d: r for d, r in running.items() if d < line.depth} | {line.depth: ran}
                lines.append(ran)
                if caller:
                    caller.called.append(ran)
            if line.is_resumed and ran.node.kind == "test":
                ran.node = _statement_that_acts(node, step, "")
            ran.turns.update(step.flips)
            ran.moves.update(axis for axis in (0, 1) if abs(step.shift[axis]) > 0)
            ran.pushes |= step.is_push or bool(step.flips)
            ran.damages |= line.changes_blocks
        return lines


def _statement_that_acts(first: Node, step: Step, callee: str) -> Node:
    """A line may hold several statements, as `if hit: dy = -dy` does."""
    own = [n for top in first.block for n in top.walk() if n.line == first.line and n.text]
    if callee:
        return next((n for n in (first, *own) if n.value and callee in n.value.calls), first)
    if not (step.is_push or step.flips or step.moved or step.line.changes_blocks):
        return first
    changes = step.line.assigned.items()
    flipped = {
        name for name, c in changes for a, b in zip(c.before, c.after, strict=False) if a * b < 0
    }
    named = [n for n in own if any(name in n.text.partition("=")[0] for name in flipped)]
    return next(iter(named or own), first)
