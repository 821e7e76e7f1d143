"""Text, Markdown and code as HTML. Every word of a user's is escaped here."""

import html
import re
from collections.abc import Iterable

from carom_visualizer.figure.code_colours import coloured
from carom_visualizer.figure.maths import EM, typeset
from carom_visualizer.figure.text import Span, printable
from carom_visualizer.lessons.prose import Paragraph, Prose, Words

# A browser would let a line begin with the full stop after a formula.
_MATHS_AND_STOP = re.compile(r'<svg class="maths"[^>]*><path[^>]*></svg>[.,;:!?)]+')


def escaped(text: str) -> str:
    return html.escape(printable(text))


def button(act: str, label: str, tip: str = "", **more: str | bool) -> str:
    """With no `act` it is disabled, but keeps the focus. Each of `more` is a data attribute."""
    given = {"act": act, **{name: value for name, value in more.items() if value}}
    data = "".join(f' data-{name}="{escaped(str(value))}"' for name, value in given.items())
    name = f' aria-label="{escaped(tip)}"' * (len(label) == 1)
    rest = f' title="{escaped(tip)}"' * bool(tip) + ' aria-disabled="true"' * (not act)
    return f'<button type="button"{data}{name}{rest}>{escaped(label)}</button>'


def spans_html(spans: Iterable[Span]) -> str:
    kinds = (
        Words(s.text, s.role, s.bold, kind="maths" if s.formula else "code" if s.is_code else "")
        for s in spans
    )
    return "".join(map(_words, kinds))


def python_html(line: str) -> str:
    return spans_html(coloured(line[:300]))


def inline_html(prose: Prose) -> str:
    """For inside a button, where there can be no paragraph and no link."""
    return " ".join("".join(_words(w._replace(link="")) for w in one.words) for one in prose)


def prose_html(prose: Prose) -> str:
    parts: list[str] = []
    lists: list[str] = []
    for paragraph in prose:
        tag = "ul" if paragraph.marker == "•" else "ol"
        is_another_kind = bool(paragraph.marker) and lists[paragraph.depth - 1 :][:1] != [tag]
        while len(lists) > paragraph.depth - is_another_kind:
            parts.append(f"</li></{lists.pop()}>")
        value = f' value="{paragraph.marker[:-1]}"' * (tag == "ol" and bool(paragraph.marker))
        if paragraph.marker and len(lists) == paragraph.depth:
            parts.append(f"</li><li{value}>")
        while len(lists) < paragraph.depth:
            lists.append(tag)
            parts.append(f"<{tag}><li{value}>")
        parts.append(_paragraph(paragraph))
    return "".join([*parts, *(f"</li></{tag}>" for tag in reversed(lists))])


def _paragraph(paragraph: Paragraph) -> str:
    if paragraph.kind == "code":
        lines = "".join(words.text for words in paragraph.words).split("\n")
        return '<pre tabindex="0">' + "\n".join(map(python_html, lines)) + "</pre>"
    tag = {"heading": "h3", "quote": "blockquote"}.get(paragraph.kind, "p")
    inner = _MATHS_AND_STOP.sub(
        r'<span class="whole">\g<0></span>', "".join(map(_words, paragraph.words))
    )
    return f"<{tag}>{inner}</{tag}>"


def _words(words: Words) -> str:
    text = _maths(words.text) if words.kind == "maths" else escaped(words.text)
    for tag, is_on in (("code", words.kind == "code"), ("i", words.italic), ("b", words.bold)):
        text = f"<{tag}>{text}</{tag}>" if is_on else text
    if words.role != "text":
        text = f'<span style="color:var(--{escaped(words.role)})">{text}</span>'
    return f'<a href="{escaped(words.link)}" target="_top">{text}</a>' if words.link else text


def _maths(tex: str) -> str:
    if (formula := typeset(tex)) is None:
        return escaped(f"${tex}$")
    path, width, ascent, descent = formula
    return (
        f'<svg class="maths" role="img" aria-label="{escaped(tex)}" '
        f'viewBox="0 {-ascent:.1f} {width:.1f} {ascent + descent:.1f}" '
        f'style="width:{width / EM:.3f}em;vertical-align:{-descent / EM:.3f}em">'
        f'<path d="{path}"/></svg>'
    )
