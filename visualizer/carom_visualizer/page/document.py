"""The HTML file about one or more figures: its style, its script and its data."""

import re
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from carom import CaromError
from carom_visualizer.page import bundle
from carom_visualizer.page.colours import style_sheet
from carom_visualizer.page.markup import escaped
from carom_visualizer.page.spec import Spec
from carom_visualizer.page.stills import Still

PYODIDE_VERSION = "314.0.8"
PUBLIC_RUNTIME = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
_FIGURE_SCRIPTS = ("runtime.js", "display.js", "talk.js", "reading.js", "figure.js")
_COURSE_SCRIPTS = ("storage.js", "progress.js", "progress_file.js", "code_box.js")


def runtime_url(given: str | None) -> str:
    """Of a folder. One with no host is found from the page's own address."""
    if given is None:
        return PUBLIC_RUNTIME
    url = re.sub(r"(^|/)pyodide\.m?js$", r"\1", given.strip().replace("\\", "/")) or "."
    is_sound = re.fullmatch(r"https?://[^/?#]+[^?#]*|[^:?#]+", url, re.IGNORECASE)
    if not (is_sound and given.strip() and url.isprintable()):
        raise CaromError(
            "runtime: must be the web address of a folder, such as https://example.org/runtime/, "
            f"or a path from the page, such as runtime/; not {given[:80]!r}"
        )
    return url.removesuffix("/") + "/"


@cache
def _asset(name: str) -> str:
    return (Path(__file__).parent / "assets" / name).read_text("utf-8")


def region(still: Still, name: str, tag: str = "div", more: str = "") -> str:
    return f'<{tag} class="{name}" data-region="{name}"{more}>{still.get(name, "")}</{tag}>'


def picture_html(still: Still, label: str, caption: str = "", code: str = "") -> str:
    """All that a figure has in any page. `caption` and `code` are HTML."""
    live = ' aria-live="polite"'
    return f"""<figure>
<div class="bar"><div class="status" role="status"></div>{region(still, "verdict")}</div>
<div class="view" tabindex="0" role="group" aria-label="{escaped(label)}">
{region(still, "wide")}{region(still, "narrow")}</div>
{code}{f"<figcaption>{caption}</figcaption>" * bool(caption)}
{region(still, "controls")}<p class="failure" role="alert"></p>
{region(still, "solver") * ("solver" in still)}
{region(still, "notices", more=live)}{region(still, "legend")}{region(still, "numbers")}
<details><summary>Description<span class="with-keys"> and keys</span></summary>
{region(still, "description", "p", live)}{region(still, "keys", "p")}</details>
</figure>"""


def figure_data(spec: Spec, stills: dict[str, Still], texts: dict[str, int]) -> dict[str, Any]:
    """Many stills share a region, so each is a number in `texts`."""
    numbered = {
        act: {name: texts.setdefault(html, len(texts)) for name, html in still.items()}
        for act, still in stills.items()
    }
    return {"spec": spec, "stills": numbered}


def document(
    title: str,
    body: str,
    kind: str,
    theme: str | None = None,
    data: dict[str, Any] | None = None,
    code: Sequence[str] = (),
) -> str:
    """`data` and `code` are for its figures, if it has any."""
    is_course = kind != "figure"
    scripts, carried = [_asset(name) for name in _COURSE_SCRIPTS if is_course], ""
    styles = _asset("page.css") + (_asset("lesson.css") if is_course else "")
    if data:
        packed = bundle.packed(data | {"version": f"{zlib.crc32(code[0].encode()):08x}"})
        parts = [
            ("data", packed),
            *(("code", one) for one in code),
            ("worker", _asset("worker.js")),
        ]
        for name, text in parts:
            carried += f'<script type="text/plain" class="carom-{name}">{text}</script>\n'
        scripts += map(_asset, _FIGURE_SCRIPTS)
    script = "\n".join([*scripts, 'document.documentElement.classList.add("scripted");\n'])
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Carom">
<link rel="icon" href="data:,">
<title>{escaped(title)}</title>
<style>
{style_sheet(theme)}
{styles}</style>
</head>
<body class="{kind}-page">
{body}
{carried}<script type="module">
{script}</script>
</body>
</html>"""
