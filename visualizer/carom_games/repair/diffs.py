"""A patch as a unified diff, in which each cure has a hunk of its own."""

import difflib
import io
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

_CONTEXT = 3


class _Edit(NamedTuple):
    """The old lines from `start` to `stop` become the new ones from `new_start` to `new_stop`."""

    start: int
    stop: int
    new_start: int
    new_stop: int


def _lines(text: str) -> list[str]:
    """Split as Git does, at line feeds alone."""
    return io.StringIO(text, newline="\n").readlines()


def _edits(old: Sequence[str], new: Sequence[str]) -> list[_Edit]:
    codes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [_Edit(*span) for tag, *span in codes if tag != "equal"]


def old_line(old: str, new: str, line: int) -> int:
    """Find the line of the old text that stands where this line of the new text does."""
    shift = 0
    for edit in _edits(_lines(old), _lines(new)):
        if edit.new_start < line <= edit.new_stop:
            return min(edit.start + line - edit.new_start, max(edit.stop, edit.start + 1))
        shift = edit.stop - edit.new_stop if edit.new_stop < line else shift
    return line + shift


def unified(name: str, old: str, new: str, alone: Sequence[str] = ()) -> str:
    """Write one file's diff. `alone` has its text with each of the cures by itself."""
    before, after = _lines(old), _lines(new)
    places = [[edit.start for edit in _edits(before, _lines(text))] for text in alone]

    def cure_of(edit: _Edit) -> int:
        gaps = [min((abs(edit.start - at) for at in own), default=len(before)) for own in places]
        return gaps.index(min(gaps)) if gaps else 0

    groups: list[list[_Edit]] = []
    for edit in _edits(before, after):
        last = groups[-1][-1] if groups else None
        # Each hunk needs a line of context on each side, which no other may share.
        if last and edit.start - last.stop <= (
            2 * _CONTEXT if cure_of(edit) == cure_of(last) else 1
        ):
            groups[-1].append(edit)
        else:
            groups.append([edit])
    rooms = [_CONTEXT, *((b[0].start - a[-1].stop) // 2 for a, b in pairwise(groups)), _CONTEXT]
    tab = "\t" * (" " in name)
    lines = [f"--- a/{name}{tab}\n", f"+++ b/{name}{tab}\n"]
    for group, room in zip(groups, pairwise(rooms), strict=True):
        lines += _hunk(before, after, group, min(_CONTEXT, *room))
    return "".join(
        line if line[-1] == "\n" else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _hunk(before: list[str], after: list[str], edits: list[_Edit], context: int) -> Iterator[str]:
    first, last = edits[0], edits[-1]
    lead, tail = min(context, first.start), min(context, len(before) - last.stop)
    at, new_at = first.start - lead, first.new_start - lead
    yield f"@@ -{at + 1},{last.stop + tail - at} +{new_at + 1},{last.new_stop + tail - new_at} @@\n"
    for edit in edits:
        yield from (f" {line}" for line in before[at : edit.start])
        yield from (f"-{line}" for line in before[edit.start : edit.stop])
        yield from (f"+{line}" for line in after[edit.new_start : edit.new_stop])
        at = edit.stop
    yield from (f" {line}" for line in before[at : at + tail])
