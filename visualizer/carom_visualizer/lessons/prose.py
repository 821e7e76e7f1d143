"""Markdown as plain blocks, which the window, a page and a post each set in their own way."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from carom_visualizer.figure.maths import FORMULA

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_SAFE_LINK = re.compile(r"https?://|mailto:|[^:]*(?:[/?#]|$)", re.IGNORECASE)


class Words(NamedTuple):
    """A run of text in one style. `role` is its colour."""

    text: str
    role: str = "text"
    bold: bool = False
    italic: bool = False
    kind: Literal["", "code", "maths"] = ""
    link: str = ""


class Paragraph(NamedTuple):
    words: tuple[Words, ...]
    kind: Literal["", "heading", "quote", "code"] = ""
    depth: int = 0
    """How many lists it is in."""
    marker: str = ""
    """Of the first paragraph of a list's item: "•", or its number and a full stop."""


Prose = Sequence[Paragraph]


def plain(text: str, role: str = "text", bold: bool = False) -> list[Paragraph]:
    return [Paragraph((Words(text, role, bold),))]


def led_by(lead: str, role: str, prose: Prose) -> list[Paragraph]:
    """With a few bold words in front, such as "Try it."."""
    if prose and prose[0][1:] == ("", 0, ""):
        return [Paragraph((Words(f"{lead} ", role, True), *prose[0].words)), *prose[1:]]
    return [*plain(lead, role, True), *prose]


@lru_cache(maxsize=256)
def parse_markdown(text: str) -> Prose:
    return tuple(_paragraphs(_parser().parse(text)))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Indented lines and rows of dashes are ordinary in a TOML string, so they mean nothing here.
    parser = MarkdownIt("commonmark", {"html": False})
    parser.disable(["code", "lheading", "hr", "image", "reference", "entity"])
    parser.validateLink = lambda url: bool(_SAFE_LINK.match(url.strip()))  # type: ignore[method-assign]
    parser.inline.ruler.before("escape", "maths", _read_maths)
    parser.inline.ruler.before("emphasis", "times", _read_times)
    return parser


def _read_maths(state: "StateInline", silent: bool) -> bool:
    found = FORMULA.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("maths", "", 0).content = found[1]
        state.pos = found.end()
    return bool(found)


def _read_times(state: "StateInline", silent: bool) -> bool:
    """In "vx*nx + vy*ny" the stars are not emphasis."""
    is_times = re.fullmatch(r"[\w')]\*[\w(]", state.src[max(0, state.pos - 1) : state.pos + 2])
    if is_times:
        state.pending += "" if silent else "*"
        state.pos += 1
    return bool(is_times)


def _paragraphs(tokens: Sequence["Token"]) -> Iterator[Paragraph]:
    numbers: list[int | None] = []
    marker, quotes, is_heading = "", 0, False
    for token in tokens:
        if token.type.endswith("list_open"):
            numbers.append(int(token.attrs.get("start", 1)) if token.tag == "ol" else None)
        elif token.type.endswith("list_close"):
            numbers.pop()
        elif token.type == "list_item_open":
            number = numbers[-1]
            marker, numbers[-1] = ("•", None) if number is None else (f"{number}.", number + 1)
        elif token.tag == "blockquote":
            quotes += token.nesting
        elif token.type.startswith("heading"):
            is_heading = token.nesting > 0
        elif token.type == "fence":
            code = Words(token.content.rstrip("\n").expandtabs(4), kind="code")
            yield Paragraph((code,), "code", len(numbers), marker)
            marker = ""
        elif token.type == "inline":
            kind: Literal["", "heading", "quote"]
            kind = "heading" if is_heading else "quote" if quotes else ""
            yield Paragraph(tuple(_words(token.children or ())), kind, len(numbers), marker)
            marker = ""


def _words(tokens: Sequence["Token"]) -> Iterator[Words]:
    bold, italic, link = 0, 0, ""
    for token in tokens:
        style = Words(token.content, "text", bold > 0, italic > 0, "", link)
        if token.tag == "strong":
            bold += token.nesting
        elif token.tag == "em":
            italic += token.nesting
        elif token.tag == "a":
            link = str(token.attrs.get("href", ""))
        elif token.type == "code_inline":
            yield style._replace(kind="code")
        elif token.type == "maths":
            yield style._replace(kind="maths")
        elif token.type.endswith("break"):
            yield style._replace(text=" ")
        elif token.content:
            yield style._replace(text=re.sub(r"[ \t]+", " ", token.content))
