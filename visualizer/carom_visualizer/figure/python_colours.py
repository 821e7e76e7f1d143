"""A line of Python in the theme's colours."""

import keyword
import re
from collections.abc import Iterator

from carom_visualizer.figure.text import Span, printable

_TOKEN = re.compile(r"""#.*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\d[\w.]*|\w+|[^\w#"']+|.""")


def coloured(line: str) -> Iterator[Span]:
    return (Span(token, _role(token)) for token in _TOKEN.findall(printable(line)))


def _role(token: str) -> str:
    if token[0] == "#":
        return "muted"
    if token[0] in "\"'":
        return "pass"
    return "normal" if token[0].isdigit() else "dot2" if keyword.iskeyword(token) else "text"
