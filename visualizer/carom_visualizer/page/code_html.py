"""The lines at fault as HTML, under a page's picture."""

import re
from collections.abc import Sequence

from carom_games.recording.watched_run import CodeLine
from carom_visualizer.figure.code_listing import Statement, list_statements
from carom_visualizer.page.markup import escaped, spans_html

_ROW_HEIGHT = 24


def code_html(lines: Sequence[CodeLine]) -> str:
    """Give "" if there are none."""
    if not (statements := list_statements(lines)):
        return ""
    gutter = 2 + max(len(str(statement.rows[-1].number)) for statement in statements)
    return (
        f'<div class="fault-code" style="--gutter:{gutter}ch" role="group" '
        f'aria-label="The lines at fault">{"".join(map(_statement, statements))}</div>\n'
    )


def height_of_code(page: bytes) -> int:
    """Estimate it in pixels, for a page that has been written."""
    return _ROW_HEIGHT * len(re.findall(rb'<\w+ class="(?:file|number|remarks|why)"', page))


def _statement(statement: Statement) -> str:
    file, rows, values, why, is_lit, is_apart = statement
    source = "".join(
        f'<code style="--indent:{indent}ch"><span class="number">{number}</span>'
        f"{spans_html(spans)}</code>"
        for number, indent, spans in rows
    )
    remarks = "".join(f"<code>{spans_html(value)}</code>" for value in values)
    remarks += f"<span>{escaped(why)}</span>" * (not is_lit)
    parts = [
        f'<code class="file">{escaped(file)}</code>' * bool(file),
        f'<div class="statement{" lit" * is_lit}{" apart" * is_apart}">',
        f'<div class="source">{source}</div><div class="remarks">{remarks}</div>',
        f'<div class="why">{escaped(why)}</div>' * is_lit,
    ]
    return "".join([*parts, "</div>"])
