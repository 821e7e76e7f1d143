"""The HTML about a picture: its controls, verdict, legend and numbers."""

from functools import lru_cache

from carom import Rect, Vec
from carom.names import SOLVERS
from carom_visualizer.controller.banners import status, verdict_of
from carom_visualizer.controller.rows.stages import stage_rows
from carom_visualizer.export.svg import svg_body
from carom_visualizer.figure import insets
from carom_visualizer.figure.glossary import Entry
from carom_visualizer.figure.pen import Pen
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.figure.shown_checks import deciding_checks
from carom_visualizer.figure.text import Span
from carom_visualizer.figure.theme import Theme
from carom_visualizer.page.markup import button, escaped, spans_html
from carom_visualizer.workbench.bench import Workbench

_MOST_TESTS = 4


def stepper(name: str, words: str, acts: tuple[str, str], keys: tuple[str, str]) -> str:
    """Two buttons, with what they step between them. `keys` press them too."""
    back, on = (
        button(act, sign, f"{way} {name}", id=f"{way} {name}", key=key)
        for act, sign, way, key in zip(acts, "‹›", ("Previous", "Next"), keys, strict=True)
    )
    return f'<span class="stepper {name}">{back}<span>{escaped(words)}</span>{on}</span>'


def frame_stepper(bench: Workbench, first: int, last: int) -> str:
    frame = bench.frame
    back, on = (f"go {n}" if first <= n <= last else "" for n in (frame - 1, frame + 1))
    return stepper("frame", f"Frame {frame}", (back, on), ("ArrowLeft", "ArrowRight"))


def stage_stepper(bench: Workbench) -> str:
    """Past either end is the whole step, as in the window."""
    trace, now = bench.moment().trace, bench.playhead.stage
    names = [stage.name for stage in trace.stages] if trace else []
    stops = [None, *range(len(names))]
    place = stops.index(now) if now in stops else 0
    back, on = (
        f"go {bench.frame} {'all' if stop is None else stop}" if names else ""
        for stop in (stops[place - 1], stops[(place + 1) % len(stops)])
    )
    words = f"{place}. {names[place - 1]}" if place else "All stages"
    return stepper("stage", words, (back, on), ("ArrowUp", "ArrowDown"))


def solver_choice(current: str) -> str:
    options = "".join(
        f"<option{' selected' * (name == current)}{' disabled' * (name not in SOLVERS)}>"
        f"{escaped(name)}</option>"
        for name in dict.fromkeys([*[current] * (current not in SOLVERS), *SOLVERS])
    )
    return f'<select data-id="solver" aria-label="Solver" title="Solver">{options}</select>'


def verdict_html(bench: Workbench, only_a_fault: bool) -> str:
    if only_a_fault and not bench.analysis.faults:
        return ""
    said = verdict_of(bench, bench.analysis)
    return f'<span class="chip" style="color:var(--{said.role})">{escaped(said.text)}</span>'


def notices_html(bench: Workbench) -> str:
    return "".join(f"<p>{spans_html([span])}</p>" for span in status(bench))


def legend_html(figure: Figure) -> str:
    return "".join(_entry(entry, figure.theme) for entry in figure.key)


@lru_cache(maxsize=32)
def _entry(entry: Entry, theme: Theme) -> str:
    pen = Pen(Figure(0, 0, theme), Rect(0, 0, insets.SWATCH + 2, 18), 1.0)
    insets.draw_swatch(pen, entry, Vec(1, 9))
    return (
        f'<span title="{escaped(entry.help)}"><svg width="{insets.SWATCH + 2}" height="18" '
        f'fill="none" aria-hidden="true">{svg_body(pen.figure.items, theme)}</svg>'
        f"{escaped(entry.title)}</span>"
    )


def numbers_html(bench: Workbench) -> str:
    """The referee's words, and the working of the stage on show or of the test that decided."""
    moment, lines = bench.moment(), []
    if (fault := bench.fault_on_show) and moment.stage is None:
        lines.append(spans_html([Span(f"{fault.kind}. ", "fail", True), Span(fault.message)]))
    wanted = deciding_checks(moment).keys()
    for row in stage_rows(moment, bench.look.notation, ()):
        lines += [spans_html([Span(row.note, "muted")])] * (row.selected and bool(row.note))
        chosen = [
            c for c in row.checks if (row.selected if moment.stage is not None else c.key in wanted)
        ]
        for check in chosen[:_MOST_TESTS]:
            heading = [[Span(check.heading, check.role, True)]] if check.heading else []
            lines.append("<br>".join(map(spans_html, [*heading, *check.working])))
    return "".join(f"<p>{line}</p>" for line in lines)
