"""The author's solver in a page: its source, and the steps through the lines that ran."""

from pathlib import Path

from carom import FileSolver
from carom.plugin.jobs import Stopped
from carom_visualizer.figure.notation import rounded_numbers
from carom_visualizer.figure.text import Span
from carom_visualizer.page.controls import line_stepper
from carom_visualizer.page.markup import escaped, python_html, spans_html
from carom_visualizer.page.stepping import Stepper
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.code_walk import CodeWalk
from carom_visualizer.workbench.navigation import place_after

_MOST_VALUES, _LONGEST_VALUE = 12, 60
_MOST_ROWS = 400
"""Of a file. A longer one is shown about the line that runs."""


class SolverLines:
    def __init__(
        self, solver: FileSolver, bench: Workbench, walk: CodeWalk, steps: Stepper
    ) -> None:
        self.solver, self._bench, self._walk, self._steps = solver, bench, walk, steps

    @property
    def is_running(self) -> bool:
        """The reader may have chosen another solver."""
        return self._bench.revision.plugin is not None

    def _count(self) -> int:
        """Count the lines that ran. None are traced during a drag, which would slow it."""
        bench = self._bench
        # Tracing replaces the watch on the time, so a frame that hung would hang for good.
        has_hung = isinstance(bench.run.error, Stopped) and self._walk.frame > bench.frame
        if not self.is_running or bench.gesture or has_hung:
            return 0
        self._walk.refresh()
        return len(self._walk.lines)

    def show(self, place: int | None) -> None:
        """Light the line that ran at this place in the frame; or with None, show the whole step."""
        self._walk.stop()
        if place is not None and self._count():
            self._walk.step(place - self._walk.place)

    @property
    def _place(self) -> int | None:
        return self._walk.place if self._walk.active and self._count() else None

    def acts(self) -> tuple[str, str]:
        """Past either end is the whole step."""
        if not (count := self._count()):
            return "", ""
        back, on = (self._steps.act_to_line(place_after(self._place, by, count)) for by in (-1, 1))
        return back, on

    def stepper_html(self) -> str:
        return line_stepper(self._place, self._count(), self.acts())

    def source_html(self) -> str:
        """Write the file that runs. A click on a line goes to the next time that it ran."""
        walk, place, error = self._walk, self._place, self._bench.run.error
        lines = walk.lines if self._count() else []
        file = self.solver.file if place is None else lines[place].file
        times: dict[int, list[int]] = {}
        for at, line in enumerate(lines):
            times.setdefault(line.number if line.file == file else 0, []).append(at)
        marks = {} if place is None else {lines[place].number: "lit"}
        if error and error.file == file and walk.frame > self._bench.frame:
            marks[error.line or 0] = "lit failed"
        # With no line lit, it opens at the first that ran, and not at the imports.
        start = next(iter(marks), None) or next(filter(None, times), 1)
        source, first = walk.source(file), max(0, start - _MOST_ROWS // 2)
        rows = []
        for number, text in enumerate("\n".join(source).rstrip().split("\n"), 1):
            if first < number <= first + _MOST_ROWS:
                ran = times.get(number, [])
                to = next(
                    (at for at in ran if place is None or at > place), ran[0] if ran else None
                )
                is_skipped = lines and not ran and not text.lstrip().startswith(("#", "def "))
                kind = marks.get(number) or ("" if is_skipped else "ran")
                more = "" if to is None else f' data-act="{self._steps.act_to_line(to)}"'
                rows.append(_row(number, text, kind, more + " data-in-sight" * (number == start)))
        note = "" if self.is_running else f"is not running: you chose {self._bench.run.solver}"
        hint = "Choose a line that ran, to see its values." * bool(lines)
        return (
            f'<p class="file"><code>{escaped(Path(file).name)}</code> {escaped(note)}</p>'
            f'<pre class="solver-lines{" idle" * bool(note)}" tabindex="0">{"".join(rows)}</pre>'
            f'<p class="locals">{hint if place is None else self._values_html()}</p>'
        )

    def _values_html(self) -> str:
        """Write the variables as the lit line leaves them. Those that it changed come first."""
        values = [one for one in self._walk.values() if one[0] not in ("blocks", "trace")]
        values.sort(key=lambda one: not one[2])
        html = []
        for name, value, has_changed in values[:_MOST_VALUES]:
            text = rounded_numbers(value.removeprefix("block "), self._bench.look.decimals)
            text = text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…"
            spans = [Span(f"{name} ", "ball"), Span(text, bold=has_changed)]
            html.append(f"<span>{spans_html(spans)}</span>")
        return "".join(html)


def _row(number: int, text: str, kind: str, more: str) -> str:
    indent = len(text) - len(text.lstrip())
    return (
        f'<span class="{kind}" data-number="{number}" style="--indent:{indent}"{more}>'
        f"{python_html(text)}</span>"
    )
