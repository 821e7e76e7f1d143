"""Rewrite what Python, JavaScript and C print as strict JSON. Nothing is ever evaluated."""

import json
import re

_TOKEN = re.compile(
    r"""
    (?P<fine>(?:
        "(?:[^"\\\n]|\\.)*+" | [\s\[\]{}:] | ,(?!(?:\s|//.*+)*+[\]})])
        | -?(?:0|[1-9]\d*+)(?:\.\d++)?+(?:[eE][-+]?\d++)?+(?![\w.\#]|\s*+:)
    )++)
    | '(?P<text>(?:[^'\\\n]|\\.)*+)'
    | (?P<nothing>,|//.*+)
    | (?P<key>[\w$]++)(?=\s*+:)
    | (?P<nan>[-+]?(?i:nan(?:\(\w*+\))?|1\.\#(?:ind|[qs]nan)\d*+))(?!\w)
    | (?P<infinity>[-+]?(?i:inf(?:inity)?|1\.\#inf\d*+|∞))(?!\w)
    | (?:np|numpy)\.(?:float|u?int)\d++\((?P<numpy>[-+.\w]++)\)
    | (?P<number>[-+]?(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?\d++)?+)
    | (?P<open>(?:<?(?:F?[Rr]ect|Vec(?:tor)?2?[dD]?))?\()
    | (?P<close>\)>?)
    | (?P<word>\w++)
    """,
    re.VERBOSE,
)
_ESCAPE = re.compile(r'\\.|"')
_ESCAPES = {"\\'": "'", '"': '\\"', "\\x": "\\u00"}
_WORDS = {"true": "true", "false": "false"} | dict.fromkeys(
    ("null", "none", "nil", "undefined"), "null"
)
_MARKS = {"nothing": "", "nan": '"NaN"', "open": "[", "close": "]"}
_DECIMAL_COMMA = re.compile(r":\s*+-?\d++,\d++\s*+[,}]")
_FOLDED = re.compile(r"\[(?:Object|Array)\]|Array\(\d+\)|\{(?:…|\.\.\.)\}|\d more items?")
DECIMAL_COMMA_HINT = "; if these are decimal commas, write them as points"


def repaired(text: str) -> str:
    """Line ends stay where they are. What is not understood is left for the parser to refuse."""
    if '"' not in text and "\\" not in text:
        text = text.replace("'", '"')  # far quicker than token by token
    return _TOKEN.sub(_as_json, text)


def problem_in(text: str) -> tuple[int, str]:
    """For text that is not JSON even when repaired: how many lines down it fails, and why."""
    try:
        json.loads(repaired(text))
    except RecursionError:
        return 0, "it is nested too deeply"
    except json.JSONDecodeError as error:
        line = text.split("\n")[error.lineno - 1]
        cause = error.msg.lower().removesuffix(" at")
        near = error.doc[max(0, error.pos - 20) : error.pos + 20].strip()
        return error.lineno - 1, f"not valid JSON: {cause}, near {near!r}{hint_for(line)}"
    except ValueError:
        return 0, "it has a number that is too long to read"
    return 0, "not valid JSON"


def hint_for(line: str) -> str:
    if _FOLDED.search(line):
        return "; the console has left parts out, so log JSON.stringify(frame)"
    if re.search("[“”‘’]", line):
        return "; use straight quotes"
    return DECIMAL_COMMA_HINT if _DECIMAL_COMMA.search(line) else ""


def _as_json(token: re.Match[str]) -> str:
    kind = token.lastgroup or ""
    text = token[kind]
    if kind == "fine":
        return text
    if kind in ("text", "key"):
        return '"' + _ESCAPE.sub(lambda escape: _ESCAPES.get(escape[0], escape[0]), text) + '"'
    if kind == "infinity":
        return '"-Infinity"' if text[0] == "-" else '"Infinity"'
    if kind == "numpy":
        return repaired(text)
    if kind == "number":
        return repr(float(text))
    return _MARKS[kind] if kind in _MARKS else _WORDS.get(text.lower(), text)
