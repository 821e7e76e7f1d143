"""How the game came to a line: the tests that let it run, and the calls that led there."""

from collections.abc import Iterator, Sequence

from carom_games.blame.steps import Sources, Step


class Flow:
    """Of the steps of one frame."""

    def __init__(self, steps: Sequence[Step], sources: Sources) -> None:
        self.steps, self._sources = steps, sources

    def _before(self, step: Step) -> Iterator[Step]:
        """The earlier lines of the same call, the latest first."""
        for place in range(step.place - 1, -1, -1):
            earlier = self.steps[place]
            if earlier.line.depth < step.line.depth:
                return
            if earlier.line.depth == step.line.depth:
                yield earlier

    def guards(self, step: Step) -> list[Step]:
        """As they last ran, the innermost first."""
        wanted, found = set(self._sources.statement(step.where).guards), []
        for earlier in self._before(step) if wanted else ():
            if earlier.line.number in wanted and earlier.line.file == step.line.file:
                wanted.remove(earlier.line.number)
                found.append(earlier)
        return sorted(found, key=lambda guard: -guard.line.number)

    def caller(self, step: Step) -> Step | None:
        earlier = (self.steps[place] for place in range(step.place - 1, -1, -1))
        return next((other for other in earlier if other.line.depth < step.line.depth), None)

    def path_to(self, step: Step) -> list[Step]:
        """Its guards, then its caller and the guards of that, and so on outward."""
        caller = self.caller(step)
        return [*self.guards(step), *([caller, *self.path_to(caller)] if caller else ())]

    def answer_to(self, step: Step) -> Step | None:
        """If it called one of the game's functions: the line that returned a value to it."""
        last = self.steps[step.place - 1] if step.line.is_resumed and step.place else None
        is_answer = last and last.line.depth > step.line.depth and last.line.has_returned
        return last if is_answer else None

    def origin_of(self, answer: Step) -> Step:
        """For a plain `return angle`, the line that changed that variable the most."""
        names = set(self._sources.statement(answer.where).returns)

        def change(step: Step) -> float:
            values = (step.line.assigned[name] for name in names & step.line.assigned.keys())
            return sum(abs(a - b) for v in values for a, b in zip(v.before, v.after, strict=False))

        assigning = (step for step in self._before(answer) if names & step.line.assigned.keys())
        return max(assigning, key=change, default=answer)

    def causes_of(self, step: Step, depth: int = 3) -> list[Step]:
        """The lines that gave its tests their values, and so on back, in their order."""
        found = {step.place: step}
        for test in self.path_to(step) if depth else ():
            for source in filter(None, (self.answer_to(test), self.source_of(test))):
                found |= {cause.place: cause for cause in self.causes_of(source, depth - 1)}
        for source in filter(None, (self.answer_to(step), self.source_of(step))):
            if depth and not step.flips:
                found |= {cause.place: cause for cause in self.causes_of(source, depth - 1)}
        return [found[place] for place in sorted(found)]

    def source_of(self, test: Step) -> Step | None:
        """The nearest earlier line that worked out a variable which this one reads."""
        statement = self._sources.statement(test.where)
        reads = set(statement.reads)
        if statement.needs_all:  # then the one that is false decides
            reads = reads.intersection(test.line.false_names) or reads
        for earlier in self._before(test):
            is_loop = self._sources.statement(earlier.where).kind == "loop"
            # In `if a: b = 1`, the assignment may not have run.
            assigned = {
                name
                for name, change in earlier.line.assigned.items()
                if change.before != change.after or not self.is_test(earlier)
            }
            if reads & assigned and not (is_loop or earlier.moved or earlier.flips):
                return earlier
        return None

    def text(self, step: Step) -> str:
        return self._sources.text(step.where)

    def is_test(self, step: Step) -> bool:
        return self._sources.statement(step.where).kind == "test"
