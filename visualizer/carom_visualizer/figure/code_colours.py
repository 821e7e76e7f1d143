"""A line of Python or JavaScript in the theme's colours."""

import keyword
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from carom_visualizer.figure.text import Span, printable


class _Language(NamedTuple):
    comment: str
    """A pattern."""
    keywords: Collection[str]


_PYTHON = _Language("#.*", keyword.kwlist)
_JAVASCRIPT = _Language(
    r"//.*|/\*.*?(?:\*/|$)|^\s*\*(?:/|\s.*|$)",
    """as async await break case catch class const continue default delete do else export extends
    false finally for from function if import in instanceof interface let new null of private
    public readonly return static switch this throw true try typeof undefined var while""".split(),  # noqa: SIM905
)
_TOKEN = r"""|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|\d[\w.]*|\w+|[^\w#"'`/]+|."""


def coloured(line: str, file: str = ".py") -> Iterator[Span]:
    language = _JAVASCRIPT if re.search(r"(?i)\.(html?|m?[jt]sx?)$", file) else _PYTHON
    for found in re.finditer(f"({language.comment}){_TOKEN}", printable(line)):
        yield Span(found[0], "muted" if found[1] else _role(found[0], language))


def _role(token: str, language: _Language) -> str:
    if token[0] in "\"'`":
        return "pass"
    return "normal" if token[0].isdigit() else "dot2" if token in language.keywords else "text"
