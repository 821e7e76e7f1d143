"""The lines at fault, set in a band under a picture."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from carom.wording import counted
from carom_games.recording.watched_run import CodeLine
from carom_visualizer.figure.code_listing import INDENT, Statement, list_statements
from carom_visualizer.figure.primitives import Box, Primitive, Text
from carom_visualizer.figure.text import CELL, Line, Span, cells, line_width, set_lines, wrap

_TYPE, _WORDS, _ROW = 15.0, 13.0, 19.5
"""The sizes of code and of remarks, and the height of a row."""
_MARGIN, _PADDING, _LEADING = 10.0, 12.0, 3.5
_GAP = 6.0
"""Between two values."""
_MOST_ROWS = 4
"""For one long line."""
_SMALLER = (1.0, 0.9, 0.8, 0.72)


class CodeBand:
    def __init__(
        self, lines: Sequence[CodeLine], width: float, scale: float, most_height: float
    ) -> None:
        """To fit `most_height`, the type is made smaller, and then the last lines are left out."""
        self._width, kept = width, len(lines)
        trials = [(count, share) for count in range(kept, 0, -1) for share in _SMALLER]
        trials += [(1, _SMALLER[-1] * 0.85**times) for times in range(1, 40)]
        for kept, share in trials:
            self._lay_out(lines[:kept], scale * share)
            if self.height <= most_height:
                break
        self.left_out: list[str] = []
        if missing := len(lines) - kept:
            what = counted(missing, "more line")
            self.left_out.append(f"There is no room for {what} of code. Make the picture taller.")

    def items(self, top: float) -> list[Primitive]:
        drawn: list[Box | Text] = [*self._boxes, *self._texts]
        return [item._replace(y=item.y + top) for item in drawn]

    def _lay_out(self, lines: Sequence[CodeLine], scale: float) -> None:
        statements = list_statements(lines)
        self._scale, self._cell = scale, _TYPE * CELL * scale
        self._boxes: list[Box] = []
        self._texts: list[Text] = []
        margin = _MARGIN * scale
        self._left, self._right = margin, self._width - margin
        digits = max(len(str(statement.rows[-1].number)) for statement in statements)
        self._code_left = margin + _PADDING * scale + (digits + 2) * self._cell
        self._code_right = self._right - _PADDING * scale
        self._columns = max(4 * INDENT, int((self._code_right - self._code_left) / self._cell))
        self._y = top = 4 * scale
        self._y += _LEADING * scale
        for statement in statements:
            self._add(statement)
        self._y += 2 * _LEADING * scale
        panel = Box(margin, top, self._right - margin, self._y - top, 6 * scale, "panel")
        self._boxes.insert(0, panel)
        self.height = 2 * math.ceil((self._y + margin) / 2)  # a video's sides are even

    def _add(self, statement: Statement) -> None:
        scale, left, wide = self._scale, self._left, self._right - self._left
        if statement.file:
            self._y += _LEADING * scale
            name = _wrapped([Span(statement.file, "muted")], self._columns, 0)[0]
            self._set_code(name, left + _PADDING * scale, _TYPE * scale)
            self._y += (_ROW + _LEADING / 2) * scale
        top, under = self._y, len(self._boxes)
        if statement.is_apart:
            self._boxes.append(Box(left, top - scale / 2, wide, scale, 0, "control"))
        self._y += (_LEADING - _ROW) * scale
        size, end = _TYPE * scale, self._code_left
        for number, indent, spans in statement.rows:
            label = Span(str(number), "fail" if statement.is_lit else "muted")
            rows = _wrapped([Span(" " * indent), *spans], self._columns, indent + 2 * INDENT)
            for count, row in enumerate(rows):
                self._y += _ROW * scale
                if not count:
                    self._set_code(
                        [label], self._code_left - (len(label.text) + 2) * self._cell, size
                    )
                end = self._set_code(row, self._code_left, size)
        self._add_remarks(statement, end)
        self._y += (_ROW + _LEADING) * scale
        if statement.is_lit:
            lit = Box(left, top, wide, self._y - top, 0, "background")
            tint = lit._replace(fill="fail", fill_alpha=0.13)
            self._boxes[under:under] = lit, tint, lit._replace(width=3 * scale, fill="fail")

    def _add_remarks(self, statement: Statement, end: float) -> None:
        """Set its values and its part in the fault: beside its `end` if they fit, or under it."""
        scale, right = self._scale, self._code_right
        size, row, gap = _WORDS * scale, _ROW * scale, _GAP * scale
        left = self._code_left + statement.rows[0].indent * self._cell
        columns = max(4 * INDENT, int((right - left) / (size * CELL)) - 2)
        values = [part for value in statement.values for part in _wrapped(value, columns, 0)]
        widths = [(_cells_in(value) + 1.5) * size * CELL for value in values]
        end += 3 * gap
        if statement.why and not statement.is_lit:
            aside = wrap([Span(statement.why, "muted")], size, right - left, 1)[0]
            right -= line_width(aside, size)
            if right < end:
                self._y, end = self._y + row, left
            self._set_words(aside, right)
            right -= 2 * gap
        x = right - sum(widths) - gap * (len(widths) - 1)
        for count, (value, width) in enumerate(zip(values, widths, strict=True)):
            if x + width > self._code_right + 1e-6 if count else x < end:
                self._y, x = self._y + row + scale, left
            # Each has a ground of its own, or it would read as one more line of code.
            place = x, self._y + 1.5 * scale, width, row - 2 * scale
            self._boxes.append(Box(*place, 4 * scale, "background", 1.0, "control", scale / 2))
            self._set_code(value, x + 0.75 * size * CELL, size)
            x += width + gap
        if statement.why and statement.is_lit:
            for words in wrap([Span(statement.why, "fail")], size, right - left, _MOST_ROWS):
                self._y += row + scale
                self._set_words(words, left)

    @property
    def _baseline(self) -> float:
        return self._y + 0.73 * _ROW * self._scale

    def _set_words(self, line: Line, x: float) -> None:
        for item in set_lines([line], x, 0, _WORDS * self._scale):
            assert isinstance(item, Text)
            self._texts.append(item._replace(y=self._baseline))

    def _set_code(self, line: Line, x: float, size: float) -> float:
        """Set one row, and give the x of its end."""
        for role, spans in groupby(line, lambda span: span.role):
            # Other letters get a run of their own, so that only they may change font.
            for _, letters in groupby("".join(span.text for span in spans), str.isascii):
                run = "".join(letters)
                if bare := run.strip(" "):
                    left = x + run.index(bare) * size * CELL
                    self._texts.append(Text(left, self._baseline, bare, role, size, mono=True))
                x += cells(run) * size * CELL
        return x


def _cells_in(line: Line) -> int:
    return sum(cells(span.text) for span in line)


def _wrapped(line: Line, columns: int, hang: int) -> list[Line]:
    """Break after a space, and elsewhere only if a word is longer than a row."""
    rows: list[Line] = [[]]
    hang = min(hang, columns // 2)
    for word in _words(line, columns - hang - 1):
        spaces = len(word[-1].text) - len(word[-1].text.rstrip(" "))
        if rows[-1] and _cells_in(rows[-1]) + _cells_in(word) - spaces > columns:
            if len(rows) == _MOST_ROWS:
                rows[-1].append(Span("…", "muted"))
                break
            rows.append([Span(" " * hang)])
        rows[-1] += word
    return rows


def _words(line: Line, longest: int) -> Iterator[Line]:
    word: Line = []
    for span in line:
        for piece in re.findall(rf"[^ ]{{1,{max(1, longest // 2)}}} *| +", span.text):
            if word and _cells_in(word) + cells(piece.rstrip(" ")) > longest:
                yield word
                word = []
            word.append(span._replace(text=piece))
            if piece.endswith(" "):
                yield word
                word = []
    if word:
        yield word
