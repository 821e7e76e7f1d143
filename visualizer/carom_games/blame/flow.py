"""How the game came to a line: the tests that let it run, and the calls that led there."""

import operator
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from carom_games.blame.steps import Place, Sources, Step
from carom_games.protocol import Statement


class _Links(NamedTuple):
    caller: Step | None
    guards: list[Step]
    setters: dict[str, Step]
    """For each variable that it reads, the line of the same call that last assigned it."""


class _Call(NamedTuple):
    """A call that is running, with the latest run of each line and of each assignment."""

    depth: int
    caller: Step | None
    lines: dict[Place, Step]
    setters: dict[str, Step]


class Flow:
    """The steps of one frame, and the links between them."""

    def __init__(self, steps: Sequence[Step], sources: Sources) -> None:
        self.steps, self.sources = steps, sources

    @cached_property
    def _links(self) -> list[_Links]:
        links: list[_Links] = []
        calls: list[_Call] = []
        for step in self.steps:
            depth, statement = step.line.depth, self.statement(step)
            while calls and calls[-1].depth > depth:
                calls.pop()
            if not calls or calls[-1].depth < depth:
                calls.append(_Call(depth, self._last_outer_line(step), {}, {}))
            _, caller, lines, setters = calls[-1]
            guards = (lines.get((step.line.file, line)) for line in reversed(statement.guards))
            read = {name: setters[name] for name in statement.reads if name in setters}
            links.append(_Links(caller, [guard for guard in guards if guard], read))
            lines[step.where] = step
            for name, change in step.line.assigned.items():
                # In `if a: b = 1`, the assignment may not have run.
                if change.before != change.after or statement.kind != "test":
                    setters[name] = step
        return links

    @cached_property
    def _runs(self) -> dict[Place, list[Step]]:
        runs: dict[Place, list[Step]] = {}
        for step in self.steps:
            if not self.is_calling(step):
                runs.setdefault(step.where, []).append(step)
        return runs

    def _last_outer_line(self, step: Step) -> Step | None:
        earlier = (self.steps[place] for place in range(step.place - 1, -1, -1))
        return next((other for other in earlier if other.line.depth < step.line.depth), None)

    def _before(self, step: Step) -> Iterator[Step]:
        """List the earlier lines of the same call, the latest first."""
        for place in range(step.place - 1, -1, -1):
            earlier = self.steps[place]
            if earlier.line.depth < step.line.depth:
                return
            if earlier.line.depth == step.line.depth:
                yield earlier

    def guards(self, step: Step) -> list[Step]:
        """List its tests and loops as they last ran, the innermost first."""
        return self._links[step.place].guards

    def caller(self, step: Step) -> Step | None:
        return self._links[step.place].caller

    def path_to(self, step: Step) -> list[Step]:
        """List its guards, then its caller and the guards of that, and so on outward."""
        caller = self.caller(step)
        return [*self.guards(step), *([caller, *self.path_to(caller)] if caller else ())]

    def tests_passed(self, step: Step) -> list[Step]:
        """List the tests on its path, itself too, but not those whose other branch was taken."""
        path = [step, *self.path_to(step)]
        failed = {(s.line.file, line) for s in path for line in self.statement(s).if_false}
        return [other for other in path if self.is_test(other) and other.where not in failed]

    def called_by(self, step: Step) -> list[Step]:
        """List the lines of the game's functions that it called directly, in their order."""
        first = step.place
        while step.line.is_resumed and first and self.steps[first - 1].line.depth > step.line.depth:
            first -= 1
        return [s for s in self.steps[first : step.place] if s.line.depth == step.line.depth + 1]

    def answer_to(self, step: Step) -> Step | None:
        """Find the line that returned a value to it, if it called one of the game's functions."""
        last = self.steps[step.place - 1] if step.line.is_resumed and step.place else None
        is_answer = last and last.line.depth > step.line.depth and last.line.has_returned
        return last if is_answer else None

    def origin_of(self, answer: Step) -> Step:
        """For a plain `return angle`, find the line that changed that variable the most."""
        names = set(self.statement(answer).returns)

        def change(step: Step) -> float:
            values = (step.line.assigned[name] for name in names & step.line.assigned.keys())
            return sum(abs(a - b) for v in values for a, b in zip(v.before, v.after, strict=False))

        assigning = (step for step in self._before(answer) if names & step.line.assigned.keys())
        return max(assigning, key=change, default=answer)

    def causes_of(self, step: Step, depth: int = 3) -> list[Step]:
        """List the lines that gave its tests their values, and so on back, in their order."""
        found = {step.place: step}
        for test in self.path_to(step) if depth else ():
            for source in filter(None, (self.answer_to(test), self.source_of(test))):
                found |= {cause.place: cause for cause in self.causes_of(source, depth - 1)}
        for source in filter(None, (self.answer_to(step), self.source_of(step))):
            if depth and not step.flips:
                found |= {cause.place: cause for cause in self.causes_of(source, depth - 1)}
        return [found[place] for place in sorted(found)]

    def sources_of(self, step: Step) -> list[Step]:
        """List the lines that worked out the variables which it reads, the nearest first.

        Those that moved or pushed the ball are left out: they work nothing out.
        """
        setters = self._links[step.place].setters
        names = set(setters)
        if self.statement(step).needs_all:  # then the one that is false decides
            names = names.intersection(step.line.false_names) or names
        found = {setters[name].place: setters[name] for name in names}
        return [
            source
            for _, source in sorted(found.items(), reverse=True)
            if self.statement(source).kind != "loop"
            and not (source.moved or source.flips or source.line.ball_rows)
        ]

    def source_of(self, step: Step) -> Step | None:
        return next(iter(self.sources_of(step)), None)

    def runs_of(self, place: Place) -> list[Step]:
        """List each run of a line once: after any function that it called."""
        return self._runs.get(place, [])

    def is_calling(self, step: Step) -> bool:
        """Say whether it is listed here before a function that it calls, and again after."""
        later = self.steps[step.place + 1 : step.place + 2]
        return bool(later and later[0].line.depth > step.line.depth)

    def statement(self, step: Step) -> Statement:
        return self.sources.statement(step.where)

    def is_test(self, step: Step) -> bool:
        return self.statement(step).kind == "test"


def build_flow(steps: Sequence[Step], sources: Sources) -> Flow:
    """Link a frame's steps, and move each turn to the line that worked it out.

    A game may change a copy of its angle under a test, and store that copy in every frame.
    """
    flow, moved = Flow(steps, sources), list(steps)
    for turn in (step for step in steps if step.flips):
        if flow.is_test(turn) or any(map(flow.is_test, flow.guards(turn))):
            continue
        for source in flow.sources_of(turn):
            read = (source.line.assigned.get(name) for name in flow.statement(turn).reads)
            is_changed = any(copy and copy.before and copy.before != copy.after for copy in read)
            if is_changed and any(map(flow.is_test, (source, *flow.guards(source)))):
                moved[source.place] = source._replace(flips=turn.flips)
                moved[turn.place] = turn._replace(flips=())
                break
    return flow if all(map(operator.is_, steps, moved)) else Flow(moved, sources)
