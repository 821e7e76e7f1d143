"""The HTML about a picture: its notices, legend and numbers."""

from functools import lru_cache

from carom import Recording, Rect, Vec
from carom.names import SOLVERS
from carom_visualizer.controller.banners import status
from carom_visualizer.controller.rows.stages import stage_rows, where_line
from carom_visualizer.export.svg import svg_body
from carom_visualizer.figure import insets
from carom_visualizer.figure.glossary import Entry
from carom_visualizer.figure.pen import Pen
from carom_visualizer.figure.primitives import Figure
from carom_visualizer.figure.shown_checks import deciding_checks
from carom_visualizer.figure.story import story_of
from carom_visualizer.figure.text import Span
from carom_visualizer.figure.theme import Theme
from carom_visualizer.page.markup import escaped, spans_html
from carom_visualizer.workbench.bench import Workbench

_MOST_TESTS = 4


def notices_html(bench: Workbench, kept: Recording | None) -> str:
    """Say what an edit has done, for as long as it holds. `kept` is the run that the page had."""
    run, html = bench.run, ""
    if kept and run is not kept:
        is_authors = kept.has_solver and kept.solver not in SOLVERS
        made_by = f"the solver {kept.solver}" if is_authors else "the recorded game"
        words = (
            f"This is no longer {made_by}. Since your change, the built-in solver {run.solver} "
            "runs in its place. Undo or Reset brings it back."
        )
        html = f'<p class="stand-in">{escaped(words)}</p>'
    elif bench.revision.earlier:
        words = f"The run now goes on from your edit at frame {run.first_frame}."
        html = f"<p>{words} Undo takes it back.</p>"
    return html + "".join(f"<p>{spans_html([span])}</p>" for span in status(bench))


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
    moment, lines, shown = bench.moment(), [], []
    if (fault := bench.fault_on_show) and moment.stage is None:
        lines.append(spans_html([Span(f"{fault.kind}. ", "fail", True), Span(fault.message)]))
    # The picture of a fault draws no test, so its symbols would have no marks. A stage has both.
    is_of_a_fault = "story" in bench.look.layers and story_of(moment) is not None
    wanted = () if is_of_a_fault else deciding_checks(moment).keys()
    for row in stage_rows(moment, bench.look.notation, ()):
        lines += [spans_html([Span(row.note, "muted")])] * (row.selected and bool(row.note))
        chosen = [
            c for c in row.checks if (row.selected if moment.stage is not None else c.key in wanted)
        ]
        shown += chosen[:_MOST_TESTS]
        for check in chosen[:_MOST_TESTS]:
            heading = [[Span(check.heading, check.role, True)]] if check.heading else []
            lines.append("<br>".join(map(spans_html, [*heading, *check.working])))
    lines += [spans_html(where)] if (where := where_line(shown)) else []
    return "".join(f"<p>{line}</p>" for line in lines)
