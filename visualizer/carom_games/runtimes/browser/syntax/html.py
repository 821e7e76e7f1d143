"""Find the scripts in a page."""

import re
from html.parser import HTMLParser
from itertools import accumulate
from typing import NamedTuple

_SCRIPT_TYPE = re.compile(r"|module|(text|application)/(x-)?(java|ecma)script.*", re.IGNORECASE)


class Script(NamedTuple):
    start: int
    """In bytes, as is `end`. They enclose the text between its tags."""
    end: int
    src: str


class _Finder(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self._starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._open: tuple[int, str] | None = None
        self.scripts: list[Script] = []
        self.feed(text)

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = dict(attrs)
        if tag == "script" and _SCRIPT_TYPE.fullmatch((named.get("type") or "").strip()):
            self._open = (
                self._offset() + len(self.get_starttag_text() or ""),
                named.get("src") or "",
            )

    def handle_endtag(self, tag: str) -> None:
        if tag == "script" and self._open:
            start, src = self._open
            self.scripts.append(Script(start, max(start, self._offset()), src))
            self._open = None


def find_scripts(page: bytes) -> list[Script]:
    """List those in JavaScript, and not shaders, templates or import maps."""
    return _Finder(page.decode("latin-1")).scripts  # a character for each byte


def only_scripts(page: bytes) -> bytes:
    """Blank all but its inline scripts, so that each keeps its offsets and its lines."""
    code = bytearray(re.sub(rb"[^\r\n]", b" ", page))
    for start, end, src in find_scripts(page):
        if not src:
            code[start:end] = page[start:end]
    return bytes(code)
