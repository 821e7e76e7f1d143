"""How the game came to a line: the tests that let it run, and the calls that led there."""

from collections.abc import Iterator, Sequence

from carom.watch.blame.steps import Sources, Step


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
        is_answer = last and last.line.depth > step.line.depth and "return" in last.line.assigned
        return last if is_answer else None

    def source_of(self, test: Step) -> Step | None:
        """The nearest earlier line that worked out a variable which this one reads."""
        reads = {name for name in self._sources.statement(test.where).reads if name.isidentifier()}
        for earlier in self._before(test):
            is_loop = self._sources.text(earlier.where).startswith("for ")
            if reads & earlier.line.assigned.keys() and not is_loop:
                return earlier
        return None

    def is_test(self, step: Step) -> bool:
        return self._sources.statement(step.where).is_test
