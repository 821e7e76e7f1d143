"""Show the manual in the user's web browser, with no network."""

import html
import posixpath
import re
import webbrowser
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

import carom
from carom.files import disk
from carom.files.home import home

_PICTURES = (".png", ".gif", ".svg", ".jpg")
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
<nav><a href="{front}">Carom's manual</a></nav>
<main>{body}</main>
</html>
"""
_STYLE = """
:root { color-scheme: light dark; --line: #8885; --shade: #8882 }
body { max-width: 54rem; margin: 0 auto; padding: 1rem 1.5rem 4rem }
body { font: 16px/1.55 system-ui, sans-serif }
h1, h2 { border-bottom: 1px solid var(--line); padding-bottom: .2em; margin-top: 1.4em }
a { color: #0b62c4 }
img { max-width: 100% }
code { font: .88em ui-monospace, Consolas, monospace; background: var(--shade); padding: .1em .3em }
pre { background: var(--shade); padding: .8em 1em; overflow-x: auto; line-height: 1.35 }
pre code { background: none; padding: 0 }
code, pre { border-radius: 4px }
table { border-collapse: collapse; display: block; overflow-x: auto; margin: 1em 0 }
th, td { border: 1px solid var(--line); padding: .35em .7em; text-align: left; vertical-align: top }
@media (prefers-color-scheme: dark) {
  body { background: #14171c; color: #dde1e7 }
  a { color: #6cb6ff }
}
"""


def open_manual(page: str = "README") -> None:
    """Open a page, such as "own-game", or a section of one, such as "own-game#limits"."""
    name, mark, anchor = page.partition("#")
    file = write_manual() / _written_as("README.md" if name == "README" else f"docs/{name}.md")
    if not file.is_file():
        raise carom.CaromError(f"the manual has no page {name!r}")
    try:
        has_started = webbrowser.open(file.as_uri() + mark + anchor)
    except (webbrowser.Error, OSError):
        has_started = False
    if not has_started:
        raise carom.CaromError(f"No web browser could be started. Open {file} yourself.")


def write_manual() -> Path:
    """Write the pages, and all that they link to, into a folder of Carom's own. Give the folder."""
    folder = home().absolute() / "manual"
    names = ["README.md", *(f"docs/{file.name}" for file in _find_source("docs").glob("*.md"))]
    for name in names:  # it grows with the links
        with disk.naming(f"cannot read the manual's {name}"):
            data = _find_source(name).read_bytes()
        if not name.endswith(_PICTURES):
            text, linked = _render(name, disk.decode(data))
            data = text.encode()
            names += sorted(linked.difference(names))
        file = folder / _written_as(name)
        with disk.naming(f"cannot write {file}"):
            file.parent.mkdir(parents=True, exist_ok=True)
            is_current = file.is_file() and file.read_bytes() == data
        if not is_current:
            with disk.replacing(file, sync=False) as draft:
                draft.write(data)
    return folder


def _find_source(name: str) -> Path:
    """Find a file by its path in the repository. A wheel has the manual beside its packages."""
    if name.startswith("core/"):
        return Path(carom.__file__).parents[1] / name.removeprefix("core/")
    packages = Path(__file__).resolve().parents[1]
    shipped = packages / "carom_manual"
    return (shipped if shipped.is_dir() else packages.parent) / name


def _written_as(name: str) -> str:
    """Code becomes a page too, since a browser would only offer to save it."""
    return name if name.endswith(_PICTURES) else f"{name.removesuffix('.md')}.html"


def _render(name: str, text: str) -> tuple[str, set[str]]:
    """Give a file as a web page, and the files that it links to."""
    markdown, folder = MarkdownIt().enable(["table", "strikethrough"]), posixpath.dirname(name)
    tokens = markdown.parse(text if name.endswith(".md") else f"# `{name}`\n~~~~\n{text}\n~~~~")
    titles = list(_add_anchors(tokens))
    linked = {posixpath.normpath(posixpath.join(folder, path)) for path in _point_links(tokens)}
    page = _PAGE.format(
        title=html.escape(titles[0] if titles else name),
        style=_STYLE,
        front="../" * name.count("/") + "README.html",
        body=markdown.renderer.render(tokens, markdown.options, {}),
    )
    return page, linked


def _add_anchors(tokens: list[Token]) -> Iterator[str]:
    """Give each heading the id that GitHub does, and yield its text."""
    seen = Counter[str]()
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            words = (t.content for t in inline.children or () if t.type in ("text", "code_inline"))
            title = "".join(words)
            anchor = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            opening.attrSet("id", f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1
            yield title


def _point_links(tokens: list[Token]) -> Iterator[str]:
    """Point each link and picture at the file that is written for it, and yield its old path."""
    for token in (child for parent in tokens for child in parent.children or ()):
        key = "src" if token.type == "image" else "href"
        url = urlsplit(str(token.attrGet(key) or ""))
        if url.path and not (url.scheme or url.netloc):
            token.attrSet(key, url._replace(path=_written_as(url.path)).geturl())
            yield unquote(url.path)
